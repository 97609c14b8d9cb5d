//! Which documents belong to which topics, and how much.

use wide::f32x4;

use crate::linalg::kernels::{exp, ln, max};

/// The most topics that one document belongs to. Further ones hold next to nothing.
pub(crate) const SLOTS: usize = 3;
/// A topic this far below the best score would get under 3%, and is dropped to keep re-estimation sparse.
const REACH: f32 = 3.5;

/// A document's topics with their weights, largest first. Unused slots weigh nothing.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Membership([(u32, f32); SLOTS]);

impl Membership {
    pub fn only(topic: usize) -> Self {
        let mut membership = Self::default();
        membership.0[0] = (topic as u32, 1.0);
        membership
    }

    /// The softmax of the leading `scores`, which are padded to whole registers, and their log-sum-exp.
    #[inline]
    pub fn from_scores(scores: &[f32]) -> (Self, f32) {
        let (top, mut membership) = (max(scores), Self::default());
        for (first, group) in (0..).step_by(64).zip(scores.chunks(64)) {
            let is_near =
                |&chunk: &[f32; 4]| u64::from(f32x4::from(chunk).simd_ge(f32x4::splat(top - REACH)).to_bitmask());
            let mut near = group.as_chunks().0.iter().rev().fold(0, |near, chunk| near << 4 | is_near(chunk));
            while near != 0 {
                let topic = first + near.trailing_zeros();
                membership.insert(topic, exp(scores[topic as usize] - top));
                near &= near - 1;
            }
        }
        let sum: f32 = membership.0.iter().map(|slot| slot.1).sum();
        membership.0.iter_mut().for_each(|slot| slot.1 /= sum);
        (membership, top + ln(sum))
    }

    /// The leading `probabilities`.
    pub fn from_probabilities(probabilities: &[f32]) -> Self {
        Self::from_scores(&Vec::from_iter(
            probabilities.iter().map(|&probability| ln(probability.max(f32::MIN_POSITIVE))),
        ))
        .0
    }

    #[inline]
    fn insert(&mut self, topic: u32, weight: f32) {
        let mut entry = (topic, weight);
        for slot in &mut self.0 {
            if entry.1 > slot.1 {
                std::mem::swap(slot, &mut entry);
            }
        }
    }

    pub fn best(&self) -> usize {
        self.0[0].0 as usize
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, f32)> {
        self.0.iter().take_while(|slot| slot.1 > 0.0).map(|&(topic, weight)| (topic as usize, weight))
    }

    /// With each topic renumbered; topics that get one number add up.
    pub fn renumbered(&self, mut number: impl FnMut(usize) -> usize) -> Self {
        let mut slots =
            self.0.map(|(topic, weight)| (if weight > 0.0 { number(topic as usize) as u32 } else { 0 }, weight));
        let mut renumbered = Self::default();
        for index in 0..SLOTS {
            let (topic, weight) = slots[index];
            match slots[index + 1..].iter_mut().find(|later| later.0 == topic && later.1 > 0.0) {
                Some(later) => later.1 += weight,
                None => renumbered.insert(topic, weight),
            }
        }
        renumbered
    }
}

/// A soft division of documents into `count` topics.
#[derive(Clone, Debug)]
pub(crate) struct Partition {
    pub members: Vec<Membership>,
    pub count: usize,
}

impl Partition {
    pub fn hard(topics: impl IntoIterator<Item = usize>, count: usize) -> Self {
        Self { members: topics.into_iter().map(Membership::only).collect(), count }
    }

    /// The documents of each topic, by their largest membership.
    pub fn groups(&self) -> Vec<Vec<usize>> {
        let mut groups = vec![Vec::new(); self.count];
        self.members.iter().enumerate().for_each(|(row, member)| groups[member.best()].push(row));
        groups
    }

    /// Moves `rows` into a new cluster.
    pub fn add_cluster(&mut self, rows: impl IntoIterator<Item = usize>) {
        rows.into_iter().for_each(|row| self.members[row] = Membership::only(self.count));
        self.count += 1;
    }

    /// Gives topic t the number `numbers[t]`.
    pub fn renumber(&mut self, numbers: &[usize]) {
        self.members.iter_mut().for_each(|member| *member = member.renumbered(|topic| numbers[topic]));
        self.count = numbers.iter().max().map_or(0, |last| last + 1);
    }

    /// How many documents each topic here shares with each topic of `other`.
    pub fn overlaps(&self, other: &Self) -> Vec<Vec<usize>> {
        let mut table = vec![vec![0; other.count]; self.count];
        self.members.iter().zip(&other.members).for_each(|(ours, theirs)| table[ours.best()][theirs.best()] += 1);
        table
    }
}
