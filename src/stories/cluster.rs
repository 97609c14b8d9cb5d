//! A group of documents, and how alike two groups are.

use jiff::Timestamp;

use super::vectors::Vector;

/// The least [`similarity`](Cluster::similarity) at which two clusters are one story. From 0.20 to 0.23, grouped
/// headlines had their best F1 at a precision above 0.8; the groups of a real feed read better at the upper end.
pub(super) const THRESHOLD: f32 = 0.22;
/// Similarity falls by a factor of e over this many days. It is 94% after one day, when most follow-ups come, and
/// too low to matter after a week, when a column or a fixture comes round again.
const DECAY_DAYS: f32 = 4.0;
/// A cluster keeps only its heaviest terms, so that the cost of a merge is bounded. It is several times the number
/// in one document.
const MAX_TERMS: usize = 256;
const SECONDS_PER_DAY: f64 = 86_400.0;

#[derive(Default)]
pub(super) struct Cluster {
    /// The sum of its documents' vectors.
    pub terms: Vector,
    /// The squared length of that sum, with the terms that were dropped from it.
    square: f32,
    /// Its documents; 0 once it has been merged into another.
    pub size: u32,
    /// How many of them have a date, and the sum of those dates in days.
    dated: u32,
    days: f64,
    /// The story that it must remain, if any.
    pub story_id: Option<u64>,
}

impl Cluster {
    /// One document.
    pub fn new(terms: Vector, date: Option<Timestamp>, story_id: Option<u64>) -> Self {
        let days = date.map_or(0.0, |date| date.as_second() as f64 / SECONDS_PER_DAY);
        Self {
            square: if terms.is_empty() { 0.0 } else { 1.0 },
            terms,
            size: 1,
            dated: date.is_some().into(),
            days,
            story_id,
        }
    }

    /// The mean of its dates, in days.
    pub fn day(&self) -> Option<f64> {
        (self.dated > 0).then(|| self.days / f64::from(self.dated))
    }

    /// The days between two clusters beyond which even the same words are below the threshold.
    pub fn max_gap() -> f64 {
        (DECAY_DAYS * (-THRESHOLD.ln()).sqrt()).into()
    }

    pub fn length(&self) -> f32 {
        self.square.sqrt().max(f32::MIN_POSITIVE)
    }

    /// The [`discounted`] cosine of the two centroids, lowered for the time between them.
    pub fn similarity(&self, other: &Self) -> f32 {
        if self.story_id.is_some() && other.story_id.is_some() {
            return 0.0;
        }
        let (mut product, mut strongest) = (0.0, 0.0f32);
        for_each_term(&self.terms, &other.terms, |_, a, b| {
            product += a * b;
            strongest = strongest.max(a * b);
        });
        let cosine = discounted(product, strongest, [self.size, other.size]) / self.length() / other.length();
        let gap = self.day().zip(other.day()).map_or(0.0, |(a, b)| (a - b) as f32);
        cosine * (-(gap / DECAY_DAYS).powi(2)).exp()
    }

    pub fn absorb(&mut self, other: Self) {
        let mut terms = Vec::with_capacity(self.terms.len() + other.terms.len());
        self.square += other.square;
        for_each_term(&self.terms, &other.terms, |term, a, b| {
            terms.push((term, a + b));
            self.square += 2.0 * a * b;
        });
        if terms.len() > MAX_TERMS {
            keep_heaviest(&mut terms, MAX_TERMS);
            terms.sort_unstable_by_key(|&(term, _)| term);
        }
        self.terms = terms;
        self.size += other.size;
        self.dated += other.dated;
        self.days += other.days;
        self.story_id = self.story_id.or(other.story_id);
    }
}

/// The dot `product` of two clusters, less part of what its `strongest` term gives. One word in common may be chance, so
/// that part is the share of one pair of documents: all of it for two documents, and hardly any for two large stories.
pub(super) fn discounted(product: f32, strongest: f32, sizes: [u32; 2]) -> f32 {
    product - strongest / (sizes[0] as f32 * sizes[1] as f32)
}

/// Leaves the `count` entries with the greatest weights, in no particular order. Ties go to the lower number.
pub(super) fn keep_heaviest(entries: &mut Vec<(u32, f32)>, count: usize) {
    if entries.len() > count {
        entries.select_nth_unstable_by(count, |a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        entries.truncate(count);
    }
}

/// Visits each term of either vector, in order, with its weight in both.
fn for_each_term(mut a: &[(u32, f32)], mut b: &[(u32, f32)], mut visit: impl FnMut(u32, f32, f32)) {
    while let ([x, after_x @ ..], [y, after_y @ ..]) = (a, b) {
        let term = x.0.min(y.0);
        let (in_a, in_b) = (x.0 == term, y.0 == term);
        visit(term, if in_a { x.1 } else { 0.0 }, if in_b { y.1 } else { 0.0 });
        (a, b) = (if in_a { after_x } else { a }, if in_b { after_y } else { b });
    }
    a.iter().for_each(|&(term, weight)| visit(term, weight, 0.0));
    b.iter().for_each(|&(term, weight)| visit(term, 0.0, weight));
}
