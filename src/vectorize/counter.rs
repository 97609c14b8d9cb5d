//! Counts the terms of one text. Fitting and classifying share it, so their rows are the same.

use crate::linalg::Row;
use crate::text::{KeyMap, mix};

/// A word as counting sees it: a term or one of the constants below, and a bit for quoted lines.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Word(pub u32);

impl Word {
    const QUOTED: u32 = 1 << 31;
    /// A stop word, a number or boilerplate.
    pub const IGNORED: Self = Self(Self::QUOTED - 1);
    /// A word that could be a term, but isn't in the vocabulary.
    pub const UNKNOWN: Self = Self(Self::QUOTED - 2);

    pub fn new(id: u32, quoted: bool) -> Self {
        Self(id | u32::from(quoted) << 31)
    }

    pub fn id(self) -> u32 {
        self.0 & !Self::QUOTED
    }

    pub fn is_quoted(self) -> bool {
        self.0 & Self::QUOTED != 0
    }
}

/// The key under which a pair of terms is looked up.
pub(super) fn pair_key((first, second): (u32, u32)) -> u64 {
    mix(u64::from(first), u64::from(second))
}

/// The pairs of terms that follow each other, with at most stop words between them.
pub(super) fn neighbours(words: &[Word]) -> impl Iterator<Item = (u32, u32)> {
    let mut previous = Word::UNKNOWN.0;
    words.iter().map(|word| word.id()).filter(|&id| id != Word::IGNORED.0).filter_map(move |id| {
        let first = std::mem::replace(&mut previous, id);
        (first < Word::UNKNOWN.0 && id < Word::UNKNOWN.0 && first != id).then_some((first, id))
    })
}

/// What is no term is counted in these slots by turns, since additions to one slot would wait for each other.
const SPARE: usize = 8;

/// Reusable space for counting.
#[derive(Default)]
pub(super) struct Counter {
    /// The count of each term, all zero between texts; then the spare slots.
    tally: Vec<f32>,
    pub columns: Vec<u32>,
    pub counts: Vec<f32>,
}

impl Counter {
    pub fn new(terms: usize) -> Self {
        Self { tally: vec![0.0; terms + SPARE], ..Self::default() }
    }

    /// Sets `columns` to the distinct terms and listed `pairs` of a text, as they first occur, and `counts`.
    pub fn count(&mut self, words: &[Word], pairs: &KeyMap<[u32; 3]>, quoted_weight: f32) {
        let Self { tally, columns, counts } = self;
        let spare = tally.len() - SPARE;
        tally[spare..].fill(1.0);
        columns.resize((2 * words.len()).min(spare) + 1, 0);
        let (mut distinct, mut turn) = (0, 0);
        // No branches here: whether a word is new, or a stop word, can't be predicted.
        let mut add = |id: u32, weight: f32| {
            turn = (turn + 1) % SPARE;
            let count = &mut tally[(spare + turn).min(id as usize)];
            columns[distinct] = id;
            distinct += usize::from(count.to_bits() == 0);
            *count += weight;
        };
        words.iter().for_each(|word| add(word.id(), [1.0, quoted_weight][usize::from(word.is_quoted())]));
        if !pairs.is_empty() {
            neighbours(words).filter_map(|pair| pairs.get(&pair_key(pair))).for_each(|&[.., id]| add(id, 1.0));
        }
        columns.truncate(distinct);
        counts.clear();
        counts.extend(columns.iter().map(|&column| std::mem::take(&mut tally[column as usize])));
    }

    pub fn row(&self) -> Row<'_> {
        Row { columns: &self.columns, values: &self.counts }
    }
}
