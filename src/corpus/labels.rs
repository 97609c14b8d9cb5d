//! Labels that come apart from their documents, and are joined to them by id.

use std::collections::BTreeMap;

use xxhash_rust::xxh3::xxh3_64;

use crate::{Document, Error, Result};

/// Each id's label, and a hash of the text that it has been joined to.
#[derive(Debug)]
pub(super) struct LabelsById(BTreeMap<String, (String, Option<u64>)>);

impl LabelsById {
    pub fn new(labels: impl IntoIterator<Item = (String, String)>) -> Result<Self> {
        let mut by_id = BTreeMap::new();
        for (id, label) in labels.into_iter().filter(|(_, label)| !label.trim().is_empty()) {
            let (first, _) = by_id.entry(id.trim().to_owned()).or_insert_with(|| (label.clone(), None));
            if first.trim().to_lowercase() != label.trim().to_lowercase() {
                return Err(Error::AmbiguousLabel { id, problem: "is given two different labels; keep one" });
            }
        }
        Ok(Self(by_id))
    }

    pub fn apply(&mut self, document: &mut Document) -> Result<()> {
        if let Some((label, joined)) = self.0.get_mut(document.id.trim()) {
            let text = xxh3_64(document.text.as_bytes());
            if joined.replace(text).is_some_and(|other| other != text) {
                let problem = "has a label, but belongs to several documents; give each its own id";
                return Err(Error::AmbiguousLabel { id: document.id.clone(), problem });
            }
            document.label = Some(label.clone());
        }
        Ok(())
    }

    pub fn unmatched(&self) -> Vec<String> {
        self.0.iter().filter(|(_, (_, joined))| joined.is_none()).map(|(id, _)| id.clone()).collect()
    }
}
