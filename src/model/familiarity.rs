//! Tells text that a model was built for from text that it was not.
//!
//! The measure is the share of a text's term weights that lies in the latent space, |xV| / |x|, times the root
//! of the share of its words that are known, as if unknown words were terms outside that space. It grows with length, so a text is compared with training documents cut to
//! its own length, each scored as if it had been left out of the fit.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::locator::Locator;
use crate::linalg::Row;
use crate::linalg::kernels::{add_scaled, dot};
use crate::lsa::Reader;
use crate::text::spread;

/// The share of a model's own kind of text that it may refuse.
pub(super) const USUAL_REFUSALS: f32 = 0.05;
/// A text that measures more is never refused, however uniform the corpus: a good part of it is understood.
const HIGHEST_FLOOR: f32 = 0.35;
/// Enough documents to place that quantile within a point.
const SAMPLE: usize = 400;
/// Norms are kept for 1, 2, 4 … words, up to two to this power; longer texts only score higher.
const LONGEST: usize = 8;

/// What is usual for some kind of text.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Norm {
    median: f32,
    /// A text at or below this is refused.
    floor: f32,
}

impl Norm {
    /// `leeway` keeps the floor below a share of the median, for corpora more uniform than the texts to come.
    fn of(mut values: Vec<f32>, leeway: f32) -> Self {
        values.sort_by(f32::total_cmp);
        let quantile = |share: f32| values.get((share * values.len() as f32) as usize).copied().unwrap_or(0.0);
        let median = quantile(0.5);
        Self { median, floor: quantile(USUAL_REFUSALS).min((1.0 - leeway) * median).clamp(0.0, HIGHEST_FLOOR) }
    }

    fn scale(self, value: f32) -> f32 {
        (value - self.floor) / (self.median - self.floor).max(0.01)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Familiarity {
    /// For texts of 2^i words that are not stop words.
    by_length: Vec<Norm>,
    /// With sentence vectors, which need no known word: the cosine to the nearest centre.
    by_meaning: Option<Norm>,
}

/// What a text shows of itself.
pub(super) struct Evidence {
    /// How many of its words are terms, and how many could be but are not.
    pub known: usize,
    pub unknown: usize,
    /// |xV| / |x|.
    pub in_space: f32,
    pub similarity: f32,
}

fn measure(in_space: f32, known: usize, words: usize) -> f32 {
    // The few axes of a tiny corpus can miss a text whose words are all known.
    in_space.max(0.02) * (known as f32 / words as f32).sqrt()
}

impl Familiarity {
    /// `documents` are the rows and texts of the real documents, which are the `real_share` of all that were fitted
    /// on. `is_marginal` tells the terms that one row fewer would lose.
    pub fn fit(locator: &Locator, documents: &[(Row, &str)], real_share: f32, is_marginal: &[bool]) -> Self {
        let rows: Vec<_> = spread(documents.len(), SAMPLE).map(|index| documents[index]).collect();
        let own = vec![0.0; is_marginal.len()];
        let start = || LeftOut { locator, is_marginal, reader: Reader::new(&locator.vocabulary), own: own.clone() };
        let measure = |left_out: &mut LeftOut, &(row, text): &(Row, &str)| left_out.measures(text, row);
        let measures: Vec<_> = rows.par_iter().with_min_len(50).map_init(start, measure).collect();
        // The space knows a topic that is only remembered less well, so its texts measure less than these do.
        let allowance = 0.35 + 0.65 * real_share;
        let norm = |power: usize| {
            let values: Vec<_> =
                measures.iter().filter_map(|measures| Some(measures.get(power)? * allowance)).collect();
            // A mean over n words strays from its expectation by about 1 / √n.
            let leeway = 0.1 + 0.9 / 2_f32.powi(power as i32).sqrt();
            (power == 0 || values.len() * 8 >= rows.len()).then(|| Norm::of(values, leeway))
        };
        Self { by_length: (0..=LONGEST).map_while(norm).collect(), by_meaning: None }
    }

    /// Adds the norm for sentence vectors, from each training document's cosine to its centre without it.
    pub fn with_cosines(self, cosines: Vec<f32>) -> Self {
        // Among a few texts the worst fit is no fit at all, so the floor is also kept above chance: the best of a few
        // random directions in the 384 dimensions of a small embedder has about this cosine.
        const CHANCE: f32 = 0.12;
        let Norm { median, floor } = Norm::of(cosines, 0.4);
        Self { by_meaning: Some(Norm { median, floor: floor.max(CHANCE.min(0.8 * median)) }), ..self }
    }

    /// 1 for a typical text, and 0 or less for one to refuse.
    pub fn of(&self, evidence: &Evidence) -> f32 {
        let words = (evidence.known + evidence.unknown).max(1);
        let norm = |power: usize| self.by_length.get(power).or(self.by_length.last()).copied().unwrap_or_default();
        let power = words.ilog2() as usize;
        let (shorter, longer, part) = (norm(power), norm(power + 1), words as f32 / (1_usize << power) as f32 - 1.0);
        let between = |a: f32, b: f32| a + part * (b - a);
        let norm = Norm { median: between(shorter.median, longer.median), floor: between(shorter.floor, longer.floor) };
        let by_words = norm.scale(measure(evidence.in_space, evidence.known, words));
        self.by_meaning.map_or(by_words, |norm| by_words.max(norm.scale(evidence.similarity)))
    }
}

/// Measures training documents as if they were new.
struct LeftOut<'a> {
    locator: &'a Locator,
    is_marginal: &'a [bool],
    reader: Reader,
    /// The weights of the document in hand; all zero between documents.
    own: Vec<f32>,
}

impl LeftOut<'_> {
    /// The measure of the first 1, 2, 4 … words of `text`, whose row is `row`.
    fn measures(&mut self, text: &str, row: Row) -> Vec<f32> {
        let Locator { vocabulary, space, .. } = self.locator;
        // Twenty bytes hold a content word and its stop words in any language.
        let text = &text[..text.floor_char_boundary(20 << LONGEST)];
        self.reader.read(vocabulary, text);
        let words: Vec<_> = self.reader.content_words().map(|(token, column)| (token.span().end, column)).collect();
        // An axis is v = Σ x (x · v) / s² over the documents x, so this document's part in it is x times `pull`.
        let (mut pull, mut projection) = (vec![0.0; space.axes.width], vec![0.0; space.axes.width]);
        space.project(row, &mut pull);
        pull.iter_mut().zip(space.singular_values()).for_each(|(pull, value)| *pull /= value * value);
        row.iter().for_each(|(term, weight)| self.own[term] = weight);

        let mut of_first = |length: usize| {
            let words = &words[..length.min(words.len())];
            self.reader.read(vocabulary, &text[..words[words.len() - 1].0]);
            let kept = self.reader.row().iter().filter(|(term, _)| !self.is_marginal[*term]);
            let (columns, values): (Vec<_>, Vec<_>) = kept.map(|(term, weight)| (term as u32, weight)).unzip();
            let kept = Row { columns: &columns, values: &values };
            space.project(kept, &mut projection);
            add_scaled(&mut projection, -kept.iter().map(|(term, weight)| weight * self.own[term]).sum::<f32>(), &pull);
            let known =
                words.iter().filter(|(_, column)| column.is_some_and(|term| !self.is_marginal[term as usize])).count();
            measure((dot(&projection, &projection) / dot(&values, &values).max(1e-12)).sqrt(), known, words.len())
        };
        let lengths = (0..=LONGEST).map(|power| 1 << power).take_while(|length| 3 * length <= 4 * words.len());
        let measures = lengths.map(&mut of_first).collect();
        row.iter().for_each(|(term, _)| self.own[term] = 0.0);
        measures
    }
}
