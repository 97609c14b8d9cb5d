//! Chooses the texts that get a row of the matrix: one for each group of copies.

use crate::linalg::Row;

// A text's repetition matters only where it is heavy, and no other texts would form a topic for the same words. These
// bounds were set by judgement, and are tested on logs of tickets and survey answers.
/// Fewer copies than this happen by chance.
const MIN_COPIES: usize = 5;
/// A term is in general use if more than one text in this many has it.
const COMMON_TERM: usize = 20;
/// One word is filler if it is one text in this many, in a corpus of more than [`MIN_TEXTS_FOR_FILLER`] others.
const FILLER: usize = 100;
const MIN_TEXTS_FOR_FILLER: usize = 10;
/// A longer text is a topic if it is one text in this many, and has this many copies.
const REPEATED: usize = 20;
/// Its row weighs one text in this many, and at least [`MIN_WEIGHT`]: enough to pass the document frequency bounds and
/// to win an axis of the latent space, but not to dominate it as thousands of copies would.
const WEIGHT: usize = 50;
const MIN_WEIGHT: usize = 3;

/// The texts to learn from.
pub(crate) struct Distinct {
    /// The text of each row. The repeated texts come last.
    pub sources: Vec<usize>,
    /// In how many rows each term occurs, counting each row by its weight.
    pub frequency: Vec<u32>,
    /// Texts of one word that are repeated very often, like "none" or "test". They get no row.
    pub filler: Vec<usize>,
    /// Texts that are repeated very often and say something, like "reset my password": each deserves a topic.
    pub repeated: Vec<usize>,
    /// The sample weight of each of those.
    repeated_weight: usize,
    /// For each text, how many it stands for; 0 if it is a copy.
    pub copies: Vec<usize>,
}

impl Distinct {
    /// `originals` gives the text that stands for each of `rows`, and `is_usable` whether a text can be placed at all.
    pub fn find(rows: &[Row], originals: &[usize], terms: usize, is_usable: impl Fn(usize) -> bool) -> Self {
        let mut copies = vec![0; rows.len()];
        originals.iter().for_each(|&original| copies[original] += 1);
        let mut sources = Vec::from_iter((0..rows.len()).filter(|&text| copies[text] > 0 && is_usable(text)));
        let mut frequency = vec![0_u32; terms];
        let tally = |frequency: &mut [u32], text: usize, times: i32| {
            for &term in rows[text].columns {
                frequency[term as usize] = frequency[term as usize].saturating_add_signed(times);
            }
        };
        sources.iter().for_each(|&text| tally(&mut frequency, text, 1));

        let is_common = |term: &&u32| frequency[**term as usize] as usize > (sources.len() / COMMON_TERM).max(2);
        let (mut repeated, mut filler) = (Vec::new(), Vec::new());
        for &text in sources.iter().filter(|&&text| copies[text] >= MIN_COPIES) {
            let terms = rows[text].columns;
            match terms.len() {
                _ if terms.iter().filter(is_common).count() * 2 > terms.len() => {}
                1 if copies[text] >= rows.len() / FILLER && sources.len() > MIN_TEXTS_FOR_FILLER => filler.push(text),
                2.. if copies[text] >= (rows.len() / REPEATED).max(REPEATED) => repeated.push(text),
                _ => {}
            }
        }

        let repeated_weight = (sources.len() / WEIGHT).max(MIN_WEIGHT);
        sources.retain(|text| !repeated.contains(text) && !filler.contains(text));
        sources.extend(&repeated);
        filler.iter().for_each(|&text| tally(&mut frequency, text, -1));
        repeated.iter().for_each(|&text| tally(&mut frequency, text, repeated_weight as i32 - 1));
        Self { sources, frequency, filler, repeated, repeated_weight, copies }
    }

    /// The sample weight of a text's row.
    pub fn weight(&self, text: usize) -> usize {
        if self.repeated.contains(&text) { self.repeated_weight } else { 1 }
    }
}
