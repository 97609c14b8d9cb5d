//! The order in which documents are most worth reviewing, by the rule of [`Params::suggest`](crate::Params::suggest):
//! a spread of the least certain. The very least certain alone are mostly oddities, and alike.

use super::generations::Generations;
use super::{Library, Result, vectors};
use crate::fit::suggest::{CANDIDATES, spread};
use crate::linalg::dense::Dense;
use crate::linalg::kernels::{normalize, padded};

/// Documents are chosen this many at a time, a page of them, so that the order doesn't depend on how many are asked for.
const ROUND: usize = 30;

/// After this many rounds, more than anyone reviews at a sitting, the rest follow by confidence alone.
const ROUNDS: usize = 10;

/// How many of the least certain documents [`Library::spread_doubts`] needs to see.
pub(super) const NEEDED: usize = 2 * CANDIDATES * ROUND * ROUNDS;

impl Library {
    /// Reorders `numbers`, which are from the least certain up, so that the first `count` are in their final order.
    pub(super) fn spread_doubts(&self, numbers: Vec<i64>, count: usize) -> Result<Vec<i64>> {
        let generation = Generations::read(&self.db)?.current;
        let (mut chosen, mut candidates, mut reached) = (Vec::new(), Vec::<(i64, Vec<f32>)>::new(), 0);
        for round in 1..=count.div_ceil(ROUND).min(ROUNDS) {
            // In a short list, the more certain half is not in doubt.
            let end = (CANDIDATES * ROUND * round).min(numbers.len() / 2).max(ROUND * round).min(numbers.len());
            for &number in &numbers[reached..end] {
                // Nothing can be learned from a text with no known word, which has no vector.
                let mut vector = vectors::read(&self.db, generation, number)?;
                if vector.iter().any(|&value| value != 0.0) {
                    normalize(&mut vector);
                    candidates.push((number, vector));
                }
            }
            reached = end;
            let width = candidates.iter().map(|(_, vector)| vector.len()).max().unwrap_or(0);
            let mut points = Dense::zeros(candidates.len(), padded(width));
            for (row, (_, vector)) in candidates.iter().enumerate() {
                points.row_mut(row)[..vector.len()].copy_from_slice(vector);
            }
            let picked = Vec::from_iter(spread(&points, ROUND, round as u64).into_iter().map(|row| candidates[row].0));
            candidates.retain(|(number, _)| !picked.contains(number));
            chosen.extend(picked);
        }
        let taken = foldhash::HashSet::from_iter(chosen.iter().copied());
        chosen.extend(numbers.into_iter().filter(|number| !taken.contains(number)));
        Ok(chosen)
    }
}
