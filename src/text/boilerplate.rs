//! Passages that recur word for word, such as footers, known by the hashes of their runs of words.

use serde::{Deserialize, Serialize};

use super::{KeyMap, mix};

/// Words in a run. Shorter runs are ordinary phrases.
const RUN: usize = 4;

/// The hash of each run of words, with the positions that it covers. The start and the end of the text
/// count as a word each, so that a sign-off of three words is a run.
pub(crate) fn shingles(keys: impl Iterator<Item = u64>) -> impl Iterator<Item = (u64, std::ops::Range<usize>)> {
    let mut window = [0; RUN];
    keys.chain([0]).enumerate().filter_map(move |(at, key)| {
        window = [window[1], window[2], window[3], key];
        let hash = mix(window[0] ^ window[1].rotate_left(21), window[2] ^ window[3].rotate_left(21));
        (at + 2 >= RUN).then(|| (hash, (at + 1).saturating_sub(RUN)..at + usize::from(key != 0)))
    })
}

/// The runs to leave out of every text. Only hashes are kept, so a model doesn't give the passages away.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Vec<u64>", into = "Vec<u64>")]
pub(crate) struct Boilerplate(KeyMap<()>);

impl From<Vec<u64>> for Boilerplate {
    fn from(hashes: Vec<u64>) -> Self {
        Self(hashes.into_iter().map(|hash| (hash, ())).collect())
    }
}

impl From<Boilerplate> for Vec<u64> {
    fn from(boilerplate: Boilerplate) -> Self {
        let mut hashes: Vec<_> = boilerplate.0.into_keys().collect();
        hashes.sort_unstable();
        hashes
    }
}

impl Boilerplate {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether there is more than a stock phrase or two, such as "for the first time".
    pub fn is_worth_a_note(&self) -> bool {
        self.0.len() > 2
    }

    /// Overwrites with `blank` each of `items` whose word, given by `keys`, is part of a known run.
    pub fn blank<T: Copy>(&self, keys: impl Iterator<Item = u64>, items: &mut [T], blank: T) {
        if !self.is_empty() {
            for (_, covered) in shingles(keys).filter(|(hash, _)| self.0.contains_key(hash)) {
                items[covered].fill(blank);
            }
        }
    }
}
