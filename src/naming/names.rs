//! Gives topics names that differ.

use std::collections::BTreeSet;

use super::phrases::Phrase;
use crate::linalg::Row;
use crate::vectorize::{Vectorizer, Vocabulary};

/// The words or phrases in a name.
const NAME_PARTS: usize = 3;
const SEPARATOR: &str = ", ";

/// Hands out names, no two of which are the same words in any order.
pub(crate) struct Namer {
    taken: BTreeSet<BTreeSet<String>>,
}

impl Namer {
    /// `given` are the names that exist already.
    pub fn new<'a>(given: impl Iterator<Item = &'a str>) -> Self {
        Self { taken: given.map(words).collect() }
    }

    /// The first few of `phrases`. If that name is taken, its last part gives way to a later phrase.
    pub fn name(&mut self, phrases: &[(Phrase, f32)]) -> String {
        let parts = Vec::from_iter(phrases.iter().map(|(phrase, _)| phrase.text.as_str()));
        let (head, rest) = parts.split_at(parts.len().saturating_sub(1).min(NAME_PARTS - 1));
        let usual = rest.iter().map(|last| [head, &[last]].concat().join(SEPARATOR));
        // Topics that have only the same few words differ by how many of them they show.
        let shorter = (1..=head.len()).rev().map(|length| head[..length].join(SEPARATOR));
        let single = parts.iter().map(|&part| part.to_owned());
        let numbered = (1..).map(|number| format!("topic {number}"));
        let mut candidates = usual.chain(shorter).chain(single).chain(numbered);
        candidates.find(|name| self.taken.insert(words(name))).unwrap_or_default()
    }
}

/// Whether a name that was made of a topic's terms still describes it: most of its parts are among today's `terms`, in
/// any inflection.
pub(crate) fn is_still_true(name: &str, terms: &[String], vocabulary: &Vocabulary) -> bool {
    let (listed, parts) = (terms.join(SEPARATOR), Vec::from_iter(name.split(SEPARATOR)));
    let (columns, of_parts) = (Vectorizer::matrix(vocabulary, &[&listed]), Vectorizer::matrix(vocabulary, &parts));
    let is_listed = |part: &Row| part.columns.iter().any(|term| columns.row(0).columns.contains(term));
    of_parts.rows().filter(is_listed).count() * 2 > parts.len() && !words(name).is_disjoint(&words(&listed))
}

fn words(text: &str) -> BTreeSet<String> {
    text.split([',', ' ']).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}
