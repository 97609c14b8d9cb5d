//! Stock phrases, such as "follow live text updates". They recur for longer than any story lasts, so they say what kind
//! of item a document is and not which event it reports.

use std::collections::HashSet;
use std::ops::Range;

use jiff::Timestamp;
use rayon::prelude::*;

use crate::text::{Token, for_each_run, tokenize};

/// A stock phrase occurs on at least this many days, so that a story's one late follow-up doesn't make one.
const MIN_DAYS: usize = 4;
/// And its first and last days are further apart than this, which is as long as a story lasts.
const MIN_SPAN_DAYS: u64 = 7;
/// A run's hash and its day share one number, to halve the memory. These bits count 179 years of days.
const DAY_MASK: u64 = 0xffff;

/// The runs of words that are stock phrases.
pub(super) struct StockPhrases(HashSet<u64, foldhash::fast::RandomState>);

impl StockPhrases {
    /// Finds those of the dated `texts`.
    pub fn new(texts: &[Box<str>], dates: &[Option<Timestamp>]) -> Self {
        let day = |date: Timestamp| date.as_second().div_euclid(24 * 60 * 60) as u64 & DAY_MASK;
        let (mut uses, mut tokens) = (Vec::new(), Vec::new());
        for (text, day) in texts.iter().zip(dates).filter_map(|(text, date)| Some((text, day((*date)?)))) {
            tokenize(text, &mut tokens);
            for_each_run(tokens.iter().map(|token| token.key), |hash, _| uses.push(run_key(hash) | day));
        }
        uses.par_sort_unstable();
        uses.dedup();
        let is_stock = |days: &&[u64]| days.len() >= MIN_DAYS && days[days.len() - 1] - days[0] > MIN_SPAN_DAYS;
        Self(uses.chunk_by(|&a, &b| run_key(a) == run_key(b)).filter(is_stock).map(|days| run_key(days[0])).collect())
    }

    /// Visits the positions of each stock phrase in `tokens`.
    pub fn for_each(&self, tokens: &[Token], mut visit: impl FnMut(Range<usize>)) {
        for_each_run(tokens.iter().map(|token| token.key), |hash, covered| {
            if self.0.contains(&run_key(hash)) {
                visit(covered);
            }
        });
    }
}

fn run_key(hash: u64) -> u64 {
    hash & !DAY_MASK
}
