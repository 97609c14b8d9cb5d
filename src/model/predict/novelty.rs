//! Tells text that a model was built for from text that it was not.
//!
//! A text is unfamiliar if too many of its words are unknown, or if too little of it lies in the latent space. That share
//! grows with length, so a text is compared with training documents cut to its own length.

/// What a text shows of itself.
#[derive(Clone, Copy)]
pub(crate) struct Evidence {
    /// How many of its words are terms, and how many could be but are not.
    pub known: usize,
    pub unknown: usize,
    /// |xV| / |x|.
    pub in_space: f32,
}

impl Evidence {
    /// The few axes of a tiny corpus can miss a text whose words are all known, so every text has this much in the space.
    const LEAST_IN_SPACE: f32 = 0.02;

    fn words(self) -> usize {
        (self.known + self.unknown).max(1)
    }

    /// The share of the text that lies in the latent space, as if unknown words were terms outside it.
    pub fn familiarity(self) -> f32 {
        self.in_space.max(Self::LEAST_IN_SPACE) * (self.known as f32 / self.words() as f32).sqrt()
    }
}

/// The bounds for the texts of one cluster.
#[derive(Clone, Debug, Default)]
pub(crate) struct NoveltyDetector {
    /// The familiarity that a text must exceed, for 1, 2, 4 … words that are not stop words.
    pub min_familiarity: Vec<f32>,
    /// A text of n such words may have `max_unknown.0 + max_unknown.1 · n` unknown ones.
    pub max_unknown: (f32, f32),
    /// One with this familiarity may have more, as long as half of its words are known.
    pub clear_familiarity: f32,
    /// With sentence vectors, which need no known word: a text with a greater cosine to the centre is familiar.
    pub min_similarity: Option<f32>,
    /// So is a text in which at least this share of the words are seeds.
    pub min_seed_share: f32,
}

impl NoveltyDetector {
    /// `similarity` is the text's cosine to the cluster's centre, and `seeds` counts the seeds in it. `later` counts those of
    /// its terms that an update taught to the cluster: they lie outside the latent space, and are familiar all the same.
    pub fn is_familiar(
        &self,
        evidence: Evidence,
        similarity: f32,
        seeds: impl FnOnce() -> usize,
        later: impl FnOnce() -> usize,
    ) -> bool {
        let words = evidence.words();
        let bound =
            |power: usize| self.min_familiarity.get(power).or(self.min_familiarity.last()).copied().unwrap_or(0.0);
        let power = words.ilog2() as usize;
        let part = words as f32 / (1_usize << power) as f32 - 1.0;
        let is_clear = evidence.known >= evidence.unknown && evidence.familiarity() >= self.clear_familiarity;
        let allowed = (self.max_unknown.0 + self.max_unknown.1 * words as f32).max(0.0);
        let by_words = evidence.familiarity() > bound(power) + part * (bound(power + 1) - bound(power))
            && (is_clear || evidence.unknown as f32 <= allowed);
        by_words
            || self.min_similarity.is_some_and(|least| similarity > least)
            || seeds() as f32 >= self.min_seed_share * words as f32
            || 2 * later() > words
    }

    /// The bounds for texts of which the `share` is like those of `other`.
    pub fn blended(&self, other: &Self, share: f32) -> Self {
        let blend = |ours: f32, theirs: f32| ours + share * (theirs - ours);
        let theirs = |power: usize| other.min_familiarity.get(power).copied();
        let known =
            self.min_familiarity.iter().enumerate().map(|(power, &ours)| blend(ours, theirs(power).unwrap_or(ours)));
        Self {
            min_familiarity: known.collect(),
            max_unknown: (
                blend(self.max_unknown.0, other.max_unknown.0),
                blend(self.max_unknown.1, other.max_unknown.1),
            ),
            clear_familiarity: other.clear_familiarity,
            min_seed_share: other.min_seed_share,
            min_similarity: self
                .min_similarity
                .zip(other.min_similarity)
                .map(|(a, b)| blend(a, b))
                .or(self.min_similarity),
        }
    }
}
