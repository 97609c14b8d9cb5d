//! The significance tests and intervals that `evaluate` and `trends` share.

use std::ops::RangeInclusive;

/// The usual level of significance: a p-value under it counts as more than chance, and intervals cover the other 95%.
pub const SIGNIFICANCE: f64 = 0.05;
/// The standard normal quantile at 1 − `SIGNIFICANCE` / 2.
const Z: f64 = 1.959_963_984_540_054;
/// Values that are less likely than this, relative to the mode, are left out, so a smaller p-value is given as 0.
const NEGLIGIBLE: f64 = 1e-100;
/// Probabilities this close are equal but for rounding.
const TIE: f64 = 1e-7;

/// `part / whole`, or 0 of nothing, as scikit-learn has it.
pub fn share(part: usize, whole: usize) -> f64 {
    if whole == 0 { 0.0 } else { part as f64 / whole as f64 }
}

/// `count` successes in `total` trials.
#[derive(Clone, Copy, Debug)]
pub struct Proportion {
    pub count: usize,
    pub total: usize,
}

impl Proportion {
    pub fn share(self) -> f64 {
        share(self.count, self.total)
    }

    /// The 95% score interval (Wilson 1927), which stays sound at 0% and 100%. `total` must not be 0.
    pub fn interval(self) -> [f64; 2] {
        let (p, n) = (self.share(), self.total as f64);
        let (centre, reach) = (p + Z * Z / (2.0 * n), Z * (p * (1.0 - p) / n + Z * Z / (4.0 * n * n)).sqrt());
        [centre - reach, centre + reach].map(|end| (end / (1.0 + Z * Z / n)).clamp(0.0, 1.0))
    }

    /// The 95% interval of `self − other`, from the two score intervals (Newcombe 1998, method 10).
    pub fn difference_interval(self, other: Self) -> [f64; 2] {
        let (p, q, [p_low, p_high], [q_low, q_high]) = (self.share(), other.share(), self.interval(), other.interval());
        [p - q - (p - p_low).hypot(q_high - q), p - q + (p_high - p).hypot(q - q_low)]
    }

    /// `self − other` in pooled standard errors. It ranks differences whose p-values are too small to tell apart.
    pub fn z_score(self, other: Self) -> f64 {
        let pooled = share(self.count + other.count, self.total + other.total);
        let variance = pooled * (1.0 - pooled) * (1.0 / self.total as f64 + 1.0 / other.total as f64);
        if variance > 0.0 { (self.share() - other.share()) / variance.sqrt() } else { 0.0 }
    }

    /// The two-sided p-value of Fisher's exact test: given the totals, `count` is hypergeometric.
    pub fn fisher_p_value(self, other: Self) -> f64 {
        let both = self.count + other.count;
        let range = both.saturating_sub(other.total)..=both.min(self.total);
        let mode = (both + 1) as f64 * share(self.total + 1, self.total + other.total + 2);
        let ratio = |k: usize| share(both - k, k + 1) * share(self.total - k, other.total + k + 1 - both);
        Discrete::new(range, mode as usize, ratio).p_value(self.count)
    }
}

/// The two-sided p-value of McNemar's exact test, from how often only one of two classifiers was right.
pub fn mcnemar_p_value(only_first: usize, only_second: usize) -> f64 {
    let n = only_first + only_second;
    Discrete::new(0..=n, n / 2, |k| share(n - k, k + 1)).p_value(only_first)
}

/// Adjusts p-values for the number of tests, by their false discovery rate (Benjamini and Hochberg 1995).
pub fn adjust_p_values(p_values: &mut [f64]) {
    let mut order = Vec::from_iter(0..p_values.len());
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let mut least = 1.0_f64;
    for (rank, &test) in order.iter().enumerate().rev() {
        least = least.min(p_values[test] * share(order.len(), rank + 1));
        p_values[test] = least;
    }
}

/// A distribution over whole numbers with one mode, as a table.
pub struct Discrete {
    /// The value of the first weight.
    pub first: usize,
    /// Probabilities relative to the mode's.
    pub weights: Vec<f64>,
}

impl Discrete {
    /// `ratio(k)` is P(k + 1) / P(k). Working outwards from the mode needs no factorials, and can't overflow.
    fn new(range: RangeInclusive<usize>, mode: usize, ratio: impl Fn(usize) -> f64) -> Self {
        let mode = mode.clamp(*range.start(), *range.end());
        let step = |weight: &mut f64, factor: f64| {
            *weight *= factor;
            Some(*weight).filter(|&weight| weight > NEGLIGIBLE)
        };
        let mut weights = Vec::from_iter((*range.start()..mode).rev().map(|k| 1.0 / ratio(k)).scan(1.0, step));
        let first = mode - weights.len();
        weights.reverse();
        weights.push(1.0);
        weights.extend((mode..*range.end()).map(&ratio).scan(1.0, step));
        Self { first, weights }
    }

    pub fn poisson(mean: usize) -> Self {
        Self::new(0..=usize::MAX, mean, |k| share(mean, k + 1))
    }

    /// The probability of a value that is no likelier than `observed`.
    fn p_value(&self, observed: usize) -> f64 {
        let Some(own) = observed.checked_sub(self.first).and_then(|at| self.weights.get(at)) else { return 0.0 };
        let as_rare = self.weights.iter().filter(|&&weight| weight <= own * (1.0 + TIE));
        as_rare.sum::<f64>() / self.weights.iter().sum::<f64>()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_close(found: &[f64], expected: &[f64]) {
        assert!(
            found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= 1e-5 * b.abs()),
            "{found:?} is not {expected:?}"
        );
    }

    fn of(count: usize, total: usize) -> Proportion {
        Proportion { count, total }
    }

    /// The values are from SciPy's `fisher_exact`, `binomtest` and `false_discovery_control`.
    #[test]
    fn p_values_agree_with_scipy() {
        let tables =
            [(8, 10, 1, 6), (0, 40, 9, 35), (5, 10, 5, 10), (0, 3, 0, 9), (50_600, 1_000_000, 99_000, 2_000_000)];
        assert_close(
            &tables.map(|(a, m, b, n)| of(a, m).fisher_p_value(of(b, n))),
            &[0.034965, 0.000562181, 1.0, 1.0, 3.76358e-05],
        );
        assert_close(
            &[(0, 0), (3, 12), (7, 7), (5200, 4900)].map(|(a, b)| mcnemar_p_value(a, b)),
            &[1.0, 0.0351562, 1.0, 0.00292651],
        );
        let mut p_values = [0.04, 0.001, 0.9, 0.03, 0.2];
        adjust_p_values(&mut p_values);
        assert_close(&p_values, &[0.0666667, 0.005, 0.9, 0.0666667, 0.25]);
    }

    /// The values are from SciPy's Wilson interval, and statsmodels' `confint_proportions_2indep`.
    #[test]
    fn intervals_agree_with_scipy_and_statsmodels() {
        assert_close(&of(81, 263).interval(), &[0.255289, 0.36621]);
        assert_close(&of(56, 70).difference_interval(of(48, 80)), &[0.0524315, 0.333873]);
    }
}
