//! Chooses the texts that get a row of the matrix: one for each group of copies, and several for a refrain.

use std::ops::Range;

use crate::linalg::Row;

/// The texts to learn from.
pub(super) struct Distinct {
    /// The text of each row. The rows of the refrains come last.
    pub sources: Vec<usize>,
    /// In how many rows each term occurs.
    pub frequency: Vec<u32>,
    /// Texts of one word that are repeated very often, like "none" or "test". They get no row.
    pub filler: Vec<usize>,
    /// Texts that are repeated very often and say something, like "reset my password": each deserves a topic.
    refrains: Vec<usize>,
    /// The rows that each refrain gets.
    repeats: usize,
    /// For each text, how many it stands for; none if it is a copy.
    copies: Vec<usize>,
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

        // Repetition matters only where no other texts would form a topic for the same words.
        let has_company = |term: &&u32| frequency[**term as usize] as usize > (sources.len() / 20).max(2);
        let (mut refrains, mut filler) = (Vec::new(), Vec::new());
        for &text in sources.iter().filter(|&&text| copies[text] >= 5) {
            let terms = rows[text].columns;
            match terms.len() {
                _ if terms.iter().filter(has_company).count() * 2 > terms.len() => {}
                1 if copies[text] >= rows.len() / 100 && sources.len() > 10 => filler.push(text),
                2.. if copies[text] >= (rows.len() / 20).max(20) => refrains.push(text),
                _ => {}
            }
        }

        // Enough rows to pass the frequency bounds and to win an axis of the latent space.
        let repeats = (sources.len() / 50).max(3);
        sources.retain(|text| !refrains.contains(text) && !filler.contains(text));
        filler.iter().for_each(|&text| tally(&mut frequency, text, -1));
        for &text in &refrains {
            sources.extend(std::iter::repeat_n(text, repeats));
            tally(&mut frequency, text, repeats as i32 - 1);
        }
        Self { sources, frequency, filler, refrains, repeats, copies }
    }

    pub fn is_copy(&self, text: usize) -> bool {
        self.copies[text] == 0
    }

    /// How many texts a row of `text` stands for.
    pub fn copies_per_row(&self, text: usize) -> f32 {
        self.copies[text] as f32 / if self.refrains.contains(&text) { self.repeats as f32 } else { 1.0 }
    }

    /// The rows of each refrain among `sources`.
    pub fn refrain_rows(&self, sources: &[usize]) -> Vec<Range<usize>> {
        let first_row = |text| sources.iter().position(|source| source == text);
        self.refrains.iter().filter_map(first_row).map(|first| first..first + self.repeats).collect()
    }
}
