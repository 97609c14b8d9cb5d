//! Passages that recur word for word, such as footers, known by the hashes of their runs of words.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::mix;

/// Words in a run. Shorter runs are ordinary phrases.
const RUN: usize = 4;
/// Bits of the filter for each known run, so that at most one other run in this many needs a search.
const FILTER_BITS: usize = 256;

/// Visits the hash of each run of words, and the positions that it covers. The start and the end of the text
/// count as a word each, so that a sign-off of three words is a run.
#[inline]
pub(crate) fn for_each_run(keys: impl Iterator<Item = u64>, mut visit: impl FnMut(u64, Range<usize>)) {
    let mut window = [0; RUN];
    for (at, key) in keys.chain([0]).enumerate() {
        window = [window[1], window[2], window[3], key];
        if at + 2 >= RUN {
            let hash = mix(window[0] ^ window[1].rotate_left(21), window[2] ^ window[3].rotate_left(21));
            visit(hash, (at + 1).saturating_sub(RUN)..at + usize::from(key != 0));
        }
    }
}

/// The runs to leave out of every text. Only hashes are kept, so a model doesn't give the passages away.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Vec<u64>", into = "Vec<u64>")]
pub(crate) struct Boilerplate {
    /// In order.
    hashes: Vec<u64>,
    /// A Bloom filter with one bit for each of `hashes`. It rules out nearly every other run without a search.
    filter: Vec<u64>,
}

impl From<Vec<u64>> for Boilerplate {
    fn from(mut hashes: Vec<u64>) -> Self {
        hashes.sort_unstable();
        let mut filter = vec![0; (FILTER_BITS / 64 * hashes.len()).next_power_of_two()];
        for &hash in &hashes {
            let (word, bit) = place(hash, &filter);
            filter[word] |= bit;
        }
        Self { hashes, filter }
    }
}

impl From<Boilerplate> for Vec<u64> {
    fn from(boilerplate: Boilerplate) -> Self {
        boilerplate.hashes
    }
}

/// The word of `filter` that has the bit for `hash`, and that bit.
#[inline]
fn place(hash: u64, filter: &[u64]) -> (usize, u64) {
    ((hash >> 6) as usize & (filter.len() - 1), 1 << (hash & 63))
}

impl Boilerplate {
    pub fn is_empty(&self) -> bool {
        self.hashes.is_empty()
    }

    /// Overwrites with `blank` each of `items` whose word, given by `keys`, is part of a known run.
    pub fn blank<T: Copy>(&self, keys: impl Iterator<Item = u64>, items: &mut [T], blank: T) {
        if !self.is_empty() {
            for_each_run(keys, |hash, covered| {
                let (word, bit) = place(hash, &self.filter);
                if self.filter[word] & bit != 0 && self.hashes.binary_search(&hash).is_ok() {
                    items[covered].fill(blank);
                }
            });
        }
    }
}
