//! Which documents a model has learned from, so that an update on overlapping windows counts each once.

use std::sync::Arc;

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// As many as one fit learns from by default. Older documents are forgotten, and would count again.
const CAPACITY: usize = 100_000;

/// Hashes of texts, oldest first. With 32 bits, one new text in 40,000 is taken for an old one and teaches nothing.
#[derive(Clone, Default)]
pub(crate) struct SeenDocuments(pub Arc<[u32]>);

impl SeenDocuments {
    /// A text with a label is new again when the label changes.
    pub fn hash(text: &str, label: Option<u32>) -> u32 {
        match label {
            Some(id) => xxh3_64_with_seed(text.as_bytes(), u64::from(id) + 1) as u32,
            None => xxh3_64(text.as_bytes()) as u32,
        }
    }

    pub fn to_set(&self) -> foldhash::HashSet<u32> {
        self.0.iter().copied().collect()
    }

    /// With `new` hashes after the old ones.
    pub fn with(&self, new: impl IntoIterator<Item = u32>) -> Self {
        let all = Vec::from_iter(self.0.iter().copied().chain(new));
        Self(all[all.len().saturating_sub(CAPACITY)..].into())
    }
}
