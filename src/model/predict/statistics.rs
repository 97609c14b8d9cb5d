//! What a model remembers of each cluster, so that it can be updated and edited without the documents.

use std::collections::BTreeSet;

use crate::cluster::Sums;
use crate::linalg::SparseVector;
use crate::vectorize::Vocabulary;

/// What a seed adds to its category's score, for each unit of its weight in a text. Chosen for accuracy on news sections
/// and on the corpora with named categories.
const SEED_WEIGHT: f32 = 15.0;
/// Later documents may weigh this many, however few founded the cluster.
const MIN_RECENT: f32 = 30.0;
/// And this many for each seed, since seeds hold a category to its subject as documents do.
const RECENT_PER_SEED: f32 = 2.0;

#[derive(Clone, Debug, Default)]
pub(crate) struct ClusterStats {
    /// The documents that define it: those that it was found in or had when a person last edited it, and labelled ones.
    pub founding: Sums,
    /// Those that updates have added. They never outweigh the definition, so a topic can't drift by small steps.
    pub recent: Sums,
    /// What each seed term adds to its score.
    pub seeds: SparseVector,
    /// Hashes of the labelled texts that it would otherwise refuse as unfamiliar.
    pub exceptions: BTreeSet<u32>,
}

impl ClusterStats {
    pub fn new(founding: Sums) -> Self {
        Self { founding, ..Self::default() }
    }

    /// All its documents.
    pub fn sums(&self) -> std::borrow::Cow<'_, Sums> {
        use std::borrow::Cow;
        if self.recent.size == 0.0 {
            Cow::Borrowed(&self.founding)
        } else {
            Cow::Owned(self.founding.plus(1.0, &self.recent))
        }
    }

    /// Adds the documents of an update. Where that passes the bound, all the added ones fade alike.
    pub fn add_recent(&mut self, sums: &Sums) {
        let most = self.founding.size.max(MIN_RECENT).max(RECENT_PER_SEED * self.seeds.columns.len() as f32);
        let all = self.recent.plus(1.0, sums);
        self.recent = if all.size > most { Sums::default().plus(most / all.size, &all) } else { all };
    }

    /// Makes what the cluster is now its definition.
    pub fn settle(&mut self) {
        self.founding = self.founding.plus(1.0, &std::mem::take(&mut self.recent));
    }

    /// With each term under its new number, or left out.
    pub fn renumbered(&self, numbers: &[Option<u32>]) -> Self {
        let sums = |sums: &Sums| Sums {
            size: sums.size,
            terms: sums.terms.renumbered(numbers),
            position: sums.position.clone(),
        };
        Self {
            founding: sums(&self.founding),
            recent: sums(&self.recent),
            seeds: self.seeds.renumbered(numbers),
            exceptions: self.exceptions.clone(),
        }
    }

    pub fn is_consistent(&self, terms: usize, width: usize) -> bool {
        let is_sound = |sums: &Sums| sums.terms.is_consistent(terms) && [0, width].contains(&sums.position.len());
        is_sound(&self.founding) && is_sound(&self.recent) && self.seeds.is_consistent(terms)
    }
}

/// What the terms of `seeds` add to a score.
pub(crate) fn seed_evidence(vocabulary: &Vocabulary, seeds: &[String]) -> SparseVector {
    let weight = SEED_WEIGHT;
    // A category that is known by its name alone, such as "Food and drink", can't wait for the whole phrase.
    let words = seeds.iter().filter(|_| seeds.len() == 1).flat_map(|name| name.split([' ', '/', ',', '-', '_']));
    let terms = seeds.iter().map(String::as_str).chain(words).flat_map(|seed| vocabulary.seed_terms(seed));
    SparseVector::of_entries(terms.map(|(term, share)| (term, weight * share)).collect(), f32::max)
}
