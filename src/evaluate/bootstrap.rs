//! How much a figure would vary on other documents of the same kind.

use std::collections::BTreeMap;

use rand::SeedableRng;
use rand::distributions::{Distribution, WeightedIndex};
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;

use crate::stats::{Discrete, SIGNIFICANCE};

/// The usual number for a percentile interval: its ends then vary by about 2% of its width.
const MAX_RESAMPLES: usize = 1000;
/// A table with very many cells gets fewer resamples, so that the work stays near this many draws, about a second.
const MAX_DRAWS: usize = 30_000_000;
const MIN_RESAMPLES: usize = 200;

/// The 95% interval of each figure that `figures` computes from a table of `counts`. A figure that a resample doesn't
/// define is NaN there.
///
/// This is the Poisson bootstrap (Hanley and MacGibbon 2006): each document is repeated a Poisson(1) number of times,
/// so a cell of n documents becomes Poisson(n), and the documents themselves aren't needed. The percentiles are shifted
/// to put the resamples' median on the estimate, because repeats inflate NMI, purity and the calibration error.
pub(super) fn intervals(counts: &[usize], figures: &(dyn Fn(&[usize]) -> Vec<f64> + Sync)) -> Vec<[f64; 2]> {
    let mut by_count = BTreeMap::new();
    for &count in counts {
        by_count.entry(count).or_insert_with(|| {
            let Discrete { first, weights } = Discrete::poisson(count);
            (first, WeightedIndex::new(weights).expect("the weights are positive"))
        });
    }
    let cells = Vec::from_iter(counts.iter().map(|count| &by_count[count]));
    let resample = |seed: usize| {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed as u64);
        let counts = Vec::from_iter(cells.iter().map(|(first, table)| first + table.sample(&mut random)));
        counts.iter().any(|&count| count > 0).then(|| figures(&counts))
    };
    let resamples = (MAX_DRAWS / counts.len().max(1)).clamp(MIN_RESAMPLES, MAX_RESAMPLES);
    let resamples: Vec<Vec<f64>> = (0..resamples).into_par_iter().filter_map(resample).collect();

    let interval = |(figure, estimate): (usize, f64)| {
        let mut values = Vec::from_iter(resamples.iter().map(|values| values[figure]).filter(|value| !value.is_nan()));
        values.sort_by(f64::total_cmp);
        let quantile = |share: f64| values.get((share * values.len() as f64) as usize).copied().unwrap_or(estimate);
        [SIGNIFICANCE / 2.0, 1.0 - SIGNIFICANCE / 2.0].map(|share| estimate + (quantile(share) - quantile(0.5)))
    };
    figures(counts).into_iter().enumerate().map(interval).collect()
}
