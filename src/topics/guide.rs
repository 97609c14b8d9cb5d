//! Topics that are steered: each is held near an anchor while it is refined.

use super::Found;
use super::discover::Quest;
use super::partition::{Membership, Partition};
use super::points::Points;
use super::refine::{Estimate, Guide};
use crate::evaluate::best_match;
use crate::linalg::Row;
use crate::linalg::dense::{Dense, multiply};
use crate::linalg::kernels::{add_scaled, normalize, padded};

/// What one standard deviation of cosine to an anchor adds to a score: enough to stop drift, little enough that
/// a document's own words can overrule a loose seed.
const PULL: f32 = 2.5;
/// What the seed words themselves add at most, and the weight in a document at which they add half of that.
const SEED_BONUS: f32 = 5.0;
const HALF_BONUS_AT: f32 = 0.2;
/// What the logarithm of a category's apparent size adds.
const SIZE_WEIGHT: f32 = 1.3;
/// What a document's present topic adds in an update, so that only clear cases move.
const LOYALTY: f32 = 4.0;

/// Where a topic should be.
pub(crate) struct Anchor {
    direction: Vec<f32>,
    /// How much each document uses the seeds; empty if there are none.
    hits: Vec<f32>,
}

impl Anchor {
    /// At the centre of some documents.
    pub fn of_rows(points: &Points, rows: &[usize]) -> Self {
        let mut direction = points.positions.select(rows).mean();
        normalize(&mut direction);
        Self { direction, hits: Vec::new() }
    }

    /// Between the seeds' own centred `position`, the documents that use the `seeds`, and the `examples`.
    pub fn of_seeds(points: &Points, seeds: Row, position: &[f32], examples: &[usize]) -> Self {
        let mut weights = vec![0.0; points.terms.width()];
        seeds.iter().for_each(|(term, weight)| weights[term] = weight);
        normalize(&mut weights);
        let hits: Vec<f32> =
            points.terms.rows().map(|row| row.iter().map(|(term, value)| value * weights[term]).sum()).collect();
        let mut direction = points.positions.weighted_sum(|row| hits[row]);
        normalize(&mut direction);
        add_scaled(&mut direction, 1.0, position);
        add_scaled(&mut direction, 1.0, &Self::of_rows(points, examples).direction);
        normalize(&mut direction);
        Self { direction, hits }
    }

    /// Whether `rows` use the seeds far more rarely than the corpus does, and so are about something else.
    pub fn is_foreign(&self, rows: &[usize]) -> bool {
        let rate = |users: usize, all: usize| users as f32 / all as f32;
        let here = rows.iter().filter(|&&row| self.hits.get(row).is_some_and(|&hit| hit > 0.0)).count();
        self.hits.is_empty() || rate(here, rows.len()) <= 0.5 * rate(self.users(), self.hits.len())
    }

    /// How many documents use the seeds.
    fn users(&self) -> usize {
        self.hits.iter().filter(|&&hit| hit > 0.0).count()
    }

    /// ln of how many documents use the seeds, a rough measure of the category's size.
    fn log_size(&self) -> Option<f32> {
        let users = self.users();
        (users > 0).then(|| (users as f32 + 1.0).ln())
    }
}

/// What each anchor adds to each document's score: the cosine standardised over the corpus, a bonus for using the
/// seeds, and the category's apparent size, without which a rare one would be filled up with strangers.
fn guess(points: &Points, anchors: &[Anchor]) -> Dense {
    let width = padded(anchors.len());
    let directions = Dense::from_rows(anchors.iter().map(|anchor| &anchor.direction[..]), points.positions.width);
    let mut guess = Dense::zeros(points.len(), width);
    multiply(points.positions.view(), directions.transposed(width).view(), &mut guess.values);
    let log_sizes: Vec<_> = anchors.iter().filter_map(Anchor::log_size).collect();
    let usual_size = log_sizes.iter().sum::<f32>() / log_sizes.len() as f32;
    for (index, (anchor, mean)) in anchors.iter().zip(guess.mean()).enumerate() {
        let variance = guess.rows().map(|row| (row[index] - mean).powi(2)).sum::<f32>() / points.len() as f32;
        let (factor, prior) =
            (PULL / variance.sqrt().max(1e-3), anchor.log_size().map_or(0.0, |size| size - usual_size));
        for (row, scores) in guess.values.chunks_exact_mut(width).enumerate() {
            let bonus = anchor.hits.get(row).map_or(0.0, |hit| SEED_BONUS * hit / (hit + HALF_BONUS_AT));
            scores[index] = factor * (scores[index] - mean) + bonus + SIZE_WEIGHT * prior;
        }
    }
    guess
}

/// The documents of `total` discovered topics, but for the topic that each anchor resembles most.
pub(crate) fn beside(points: &Points, anchors: &[Anchor], total: usize, seed: u64) -> Vec<Vec<usize>> {
    let groups = Quest::new(Some(total), seed).divide(points).groups();
    let guess = guess(points, anchors);
    let affinity = |anchor: usize, rows: &Vec<usize>| {
        let mean = rows.iter().map(|&row| guess.row(row)[anchor]).sum::<f32>() / rows.len().max(1) as f32;
        // The matching takes whole numbers above zero.
        (1e3 * (mean + 100.0)) as usize
    };
    let table: Vec<Vec<_>> =
        (0..anchors.len()).map(|anchor| groups.iter().map(|rows| affinity(anchor, rows)).collect()).collect();
    let taken = best_match(&table);
    let free =
        groups.into_iter().enumerate().filter(|(group, rows)| !taken.contains(&Some(*group)) && !rows.is_empty());
    free.map(|(_, rows)| rows).collect()
}

/// A topic for each anchor, and then one for each group of rows that was discovered `beside` them.
pub(crate) fn anchored(
    points: &Points,
    mut anchors: Vec<Anchor>,
    beside: &[Vec<usize>],
    pinned: Vec<Option<usize>>,
) -> Found {
    anchors.extend(beside.iter().map(|rows| Anchor::of_rows(points, rows)));
    let (count, guess) = (anchors.len(), guess(points, &anchors));
    let start = |(row, pin): (&[f32], &Option<usize>)| {
        let mut scores = row.to_vec();
        scores[count..].fill(f32::MIN);
        pin.map_or_else(|| Membership::from_scores(&scores).0, Membership::only)
    };
    let mut partition = Partition { members: guess.rows().zip(&pinned).map(start).collect(), count };
    Estimate::default().refine(points, &mut partition, &Guide { guess: Some(guess), pinned }, 8);
    Found { partition, rivals: Vec::new() }
}

/// Refines a division that exists already, with each document leaning towards where it is now.
pub(crate) fn continued(points: &Points, mut partition: Partition, pinned: Vec<Option<usize>>) -> Found {
    let mut guess = Dense::zeros(points.len(), padded(partition.count));
    for (row, member) in partition.members.iter().enumerate() {
        guess.row_mut(row)[member.best()] = LOYALTY;
    }
    Estimate::default().refine(points, &mut partition, &Guide { guess: Some(guess), pinned }, 5);
    Found { partition, rivals: Vec::new() }
}
