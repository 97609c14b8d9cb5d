//! The best few of a stream of vectors, by cosine.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use super::query::Match;
use super::{NEAR, SearchError};
use crate::linalg::kernels::dot;

/// One result.
#[derive(Clone, Debug, PartialEq)]
pub struct Hit<T> {
    /// What was found.
    pub item: T,
    /// Its cosine to the query, to four decimals; 0 if it was found by its words and one of the two has no vector.
    pub similarity: f32,
    /// Whether it is a document that has every word of the query, or one that the model does not know.
    pub literal: bool,
}

impl<T> Hit<T> {
    /// Whether it matches literally, or has a similarity of [`NEAR`] or more. A search gives its best however far they are.
    pub fn is_near(&self) -> bool {
        self.literal || self.similarity >= NEAR
    }
}

/// Keeps the `top` items whose vectors are nearest to a query. Of equals, the earlier comes first.
///
/// ```
/// let mut ranking = latenta::search::Ranking::new(&[1.0, 0.0], 1)?;
/// ranking.add(&[0.0, 2.0], || "across");
/// ranking.add(&[3.0, 4.0], || "aslant");
/// let best = ranking.finish().remove(0);
/// assert_eq!((best.item, best.similarity), ("aslant", 0.6));
/// # Ok::<(), latenta::search::SearchError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Ranking<T> {
    query: Vec<f32>,
    query_length: f32,
    top: usize,
    /// The worst is at the root.
    kept: BinaryHeap<Entry<T>>,
    arrivals: u64,
}

impl<T> Ranking<T> {
    /// An empty ranking. A `query` of zeros, which is what a text with no known word gives, is refused.
    pub fn new(query: &[f32], top: usize) -> Result<Self, SearchError> {
        Some(Self::of_any(query, top))
            .filter(|ranking| ranking.query_length.is_normal())
            .ok_or(SearchError::NoKnownWords)
    }

    /// An empty ranking, even for a query that has no vector.
    pub(crate) fn of_any(query: &[f32], top: usize) -> Self {
        Self {
            query: query.to_vec(),
            query_length: dot(query, query).sqrt(),
            top,
            kept: BinaryHeap::new(),
            arrivals: 0,
        }
    }

    /// Offers one vector, and calls `item` only if it is among the best so far. A vector that has no angle to the
    /// query, being all zeros or of another length, is never a result.
    pub fn add(&mut self, vector: &[f32], item: impl FnOnce() -> T) {
        if let Some(cosine) = self.cosine(vector) {
            self.add_match(Match { score: cosine, cosine, literal: false }, item);
        }
    }

    pub(crate) fn cosine(&self, vector: &[f32]) -> Option<f32> {
        let cosine = || dot(&self.query, vector) / (self.query_length * dot(vector, vector).sqrt());
        (vector.len() == self.query.len()).then(cosine).filter(|cosine| cosine.is_finite())
    }

    pub(crate) fn add_match(&mut self, found: Match, item: impl FnOnce() -> T) {
        if self.kept.len() == self.top {
            if self.kept.peek().is_none_or(|worst| found.score <= worst.found.score) {
                return;
            }
            self.kept.pop();
        }
        self.arrivals += 1;
        self.kept.push(Entry { found, arrival: self.arrivals, item: item() });
    }

    #[cfg(feature = "library")]
    pub(crate) fn query(&self) -> &[f32] {
        &self.query
    }

    /// The cosine that a vector must beat to be among the best so far.
    #[cfg(feature = "library")]
    pub(crate) fn threshold(&self) -> f32 {
        if self.kept.len() < self.top {
            f32::NEG_INFINITY
        } else {
            self.kept.peek().map_or(f32::INFINITY, |worst| worst.found.score)
        }
    }

    /// The results, best first.
    pub fn finish(self) -> Vec<Hit<T>> {
        // Adding zero turns −0 into 0.
        let hit = |Entry { found, item, .. }| Hit {
            item,
            similarity: (found.cosine * 1e4).round() / 1e4 + 0.0,
            literal: found.literal,
        };
        self.kept.into_sorted_vec().into_iter().map(hit).collect()
    }
}

/// Ordered from best to worst.
#[derive(Clone, Debug)]
struct Entry<T> {
    found: Match,
    arrival: u64,
    item: T,
}

impl<T> Ord for Entry<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        other.found.score.total_cmp(&self.found.score).then(self.arrival.cmp(&other.arrival))
    }
}

impl<T> PartialOrd for Entry<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> PartialEq for Entry<T> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<T> Eq for Entry<T> {}
