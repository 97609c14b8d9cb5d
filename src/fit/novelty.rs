//! Learns the bounds of a [`NoveltyDetector`] from training documents, each measured as if it had been left out.

use rayon::prelude::*;

use crate::features::Featurizer;
use crate::linalg::Row;
use crate::linalg::kernels::{add_scaled, dot};
use crate::model::predict::{Evidence, NoveltyDetector};
use crate::text::spread;
use crate::vectorize::Vectorizer;

/// The share of a model's own kind of text that it may refuse for too little familiarity, and for too many unknown words.
const USUAL_REFUSALS: f32 = 0.04;
const UNKNOWN_REFUSALS: f32 = 0.02;
/// A text must stay this many words below that share, so that a short one, which proves little, needs nearly all its words
/// known. Chosen for refusing short texts of other fields.
const UNKNOWN_MARGIN: f32 = 0.3;
/// Among a few documents one stranger would set that share, so it is at most this far above the median.
const UNKNOWN_ABOVE_MEDIAN: f32 = 0.35;
/// However uniform the corpus, this share of a text's words may be unknown,
const LEAST_UNKNOWN_SHARE: f32 = 0.25;
/// and a text with this familiarity is never refused for too little: a good part of it is understood.
const HIGHEST_BOUND: f32 = 0.35;
/// A bound also stays below the median, for corpora more uniform than the texts to come: by this share for long texts,
/// and by more for short ones, since a mean over n words strays from its expectation by about 1 / √n.
const LEEWAY: f32 = 0.1;
const SIMILARITY_LEEWAY: f32 = 0.4;
/// The best of a few random directions in the 384 dimensions of a small embedder has about this cosine. Among a few texts
/// the worst fit is no fit at all, so the bound on similarity is kept above it, or at least near the median.
const CHANCE_SIMILARITY: f32 = 0.12;
const NEAR_MEDIAN: f32 = 0.8;
/// A headline with one of a category's seeds has about this share of them, and a long text on another subject has less.
const MIN_SEED_SHARE: f32 = 0.06;
/// Enough documents to place those quantiles within a point.
const SAMPLE: usize = 400;
/// Bounds are kept for 1, 2, 4 … words, up to two to this power; longer texts only score higher.
const LONGEST: usize = 8;
/// A length gets a bound if one document in this many reaches it.
const REACHED_BY: usize = 8;
/// This many bytes hold a content word and its stop words in any language.
const BYTES_PER_WORD: usize = 20;

/// What a detector is fitted on.
pub(super) struct NoveltyInput<'a> {
    pub featurizer: &'a Featurizer,
    /// For each term, whether it would be unknown without any one of the documents that have it.
    pub is_marginal: &'a [bool],
    /// Whether the documents helped to make the latent space, as they do in a fit and don't in an update.
    pub are_in_space: bool,
}

impl NoveltyInput<'_> {
    /// The bounds for texts like `documents`. `similarities` are their left-out cosines to their centres, if the model has
    /// sentence vectors.
    pub fn fit(&self, documents: &[&str], similarities: Option<Vec<f32>>) -> NoveltyDetector {
        let texts: Vec<_> = spread(documents.len(), SAMPLE).map(|index| documents[index]).collect();
        let start = || LeftOut {
            input: self,
            vectorizer: Vectorizer::new(&self.featurizer.vocabulary),
            own: vec![0.0; self.is_marginal.len()],
        };
        let measures: Vec<_> = texts
            .par_iter()
            .with_min_len(SAMPLE / 8)
            .map_init(start, |left_out, text| left_out.measure(text))
            .collect();
        let bound = |power: usize| {
            let values: Vec<_> = measures.iter().filter_map(|(_, by_length)| by_length.get(power).copied()).collect();
            let leeway = LEEWAY + (1.0 - LEEWAY) / 2_f32.powi(power as i32).sqrt();
            (power == 0 || values.len() * REACHED_BY >= texts.len()).then(|| lower_bound(values, leeway).0)
        };
        let mut unknown = Vec::from_iter(measures.iter().map(|(share, _)| *share));
        let min_similarity = similarities.map(|similarities| {
            let (bound, median) = lower_bound(similarities, SIMILARITY_LEEWAY);
            if documents.is_empty() {
                CHANCE_SIMILARITY
            } else {
                bound.max(CHANCE_SIMILARITY.min(NEAR_MEDIAN * median))
            }
        });
        NoveltyDetector {
            min_familiarity: (0..=LONGEST).map_while(bound).collect(),
            max_unknown: (
                -UNKNOWN_MARGIN,
                quantile(&mut unknown, 1.0 - UNKNOWN_REFUSALS)
                    .min(quantile(&mut unknown, 0.5) + UNKNOWN_ABOVE_MEDIAN)
                    .max(LEAST_UNKNOWN_SHARE),
            ),
            clear_familiarity: HIGHEST_BOUND,
            min_similarity,
            min_seed_share: MIN_SEED_SHARE,
        }
    }
}

/// The value below which this `share` of `values` lie; 0 if there are none.
pub(super) fn quantile(values: &mut [f32], share: f32) -> f32 {
    values.sort_by(f32::total_cmp);
    values.get((share * values.len() as f32) as usize).copied().unwrap_or(0.0)
}

/// The bound that few `values` fall below, and their median.
fn lower_bound(mut values: Vec<f32>, leeway: f32) -> (f32, f32) {
    let median = quantile(&mut values, 0.5);
    (quantile(&mut values, USUAL_REFUSALS).min((1.0 - leeway) * median).clamp(0.0, HIGHEST_BOUND), median)
}

/// Measures training documents as if they were new.
struct LeftOut<'a> {
    input: &'a NoveltyInput<'a>,
    vectorizer: Vectorizer,
    /// The weights of the document in hand; all zero between documents.
    own: Vec<f32>,
}

impl LeftOut<'_> {
    /// The share of unknown words that the text needs to be allowed, and the familiarity of its first 1, 2, 4 … words.
    fn measure(&mut self, text: &str) -> (f32, Vec<f32>) {
        let NoveltyInput { featurizer: Featurizer { vocabulary, space, .. }, is_marginal, are_in_space } = *self.input;
        self.vectorizer.read(vocabulary, text);
        let (row, terms) = (self.vectorizer.row(), self.vectorizer.row().columns.to_vec());
        // An axis is v = Σ x (x · v) / s² over the documents x, so this document's part in it is x times `pull`.
        let (mut pull, mut projection) = (vec![0.0; space.axes.width], vec![0.0; space.axes.width]);
        if are_in_space {
            space.project(row, &mut pull);
            pull.iter_mut().zip(space.singular_values()).for_each(|(pull, value)| *pull /= value * value);
        }
        row.iter().for_each(|(term, weight)| self.own[term] = weight);
        let is_known = |column: Option<u32>| column.is_some_and(|term| !is_marginal[term as usize]);
        let words: Vec<_> =
            self.vectorizer.content_words().map(|(token, column)| (token.span().end, is_known(column))).collect();
        let unknown = |words: &[(usize, bool)]| words.iter().filter(|word| !word.1).count();

        let near = &words[..words.partition_point(|word| word.0 <= BYTES_PER_WORD << LONGEST)];
        let mut of_first = |length: usize| {
            let words = &near[..length.min(near.len())];
            self.vectorizer.read(vocabulary, &text[..words[words.len() - 1].0]);
            let kept = self.vectorizer.row().iter().filter(|(term, _)| !is_marginal[*term]);
            let (columns, values): (Vec<_>, Vec<_>) = kept.map(|(term, weight)| (term as u32, weight)).unzip();
            let kept = Row { columns: &columns, values: &values };
            space.project(kept, &mut projection);
            add_scaled(&mut projection, -kept.iter().map(|(term, weight)| weight * self.own[term]).sum::<f32>(), &pull);
            let in_space = (dot(&projection, &projection) / dot(&values, &values).max(f32::MIN_POSITIVE)).sqrt();
            Evidence { known: words.len() - unknown(words), unknown: unknown(words), in_space }.familiarity()
        };
        // A text stands for a length if it has three quarters of it.
        let lengths = (0..=LONGEST).map(|power| 1 << power).take_while(|length| 3 * length <= 4 * near.len());
        let by_length = lengths.map(&mut of_first).collect();
        terms.iter().for_each(|&term| self.own[term as usize] = 0.0);
        ((unknown(&words) as f32 + UNKNOWN_MARGIN) / words.len().max(1) as f32, by_length)
    }
}
