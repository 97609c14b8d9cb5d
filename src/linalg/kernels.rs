//! The inner loops. They are plain loops over fixed-width arrays, compiled for each instruction set and
//! picked at run time. None fuses a multiplication with an addition, so all processors give the same bits.

use multiversion::multiversion;
use prefetch_index::prefetch_index;
use wide::f32x4;

use super::Row;

/// Floats in a vector register. Dense rows are padded with zeros to a multiple of this.
pub const LANES: usize = 8;

/// `width` rounded up to whole registers.
pub fn padded(width: usize) -> usize {
    width.max(1).next_multiple_of(LANES)
}

/// Starts fetching `values` into the cache.
#[inline(always)]
pub fn prefetch<T>(values: &[T]) {
    (0..values.len()).step_by(64 / size_of::<T>()).for_each(|index| prefetch_index(values, index));
}

/// Sets `out` to Σ weight · `table[index]`, where `table` has rows as wide as `out`. The rows that are `coming` are
/// fetched meanwhile, one with each item.
#[inline(always)]
fn combine(items: impl Iterator<Item = (usize, f32)> + Clone, coming: &[u32], table: &[f32], out: &mut [f32]) {
    let (stride, mut at) = (out.len(), 0);
    macro_rules! block {
        ($width:literal) => {{
            // A fixed width keeps the sums in registers.
            let (mut sums, mut coming, table) = ([0.0; $width], coming.iter(), &table[at..]);
            for (index, weight) in items.clone() {
                if $width > 32
                    && let Some(&next) = coming.next()
                {
                    (0..$width).step_by(16).for_each(|line| prefetch_index(table, next as usize * stride + line));
                }
                let row = &table[index * stride..][..$width];
                for lane in 0..$width {
                    sums[lane] += weight * row[lane];
                }
            }
            out[at..][..$width].copy_from_slice(&sums);
            $width
        }};
    }
    macro_rules! widest {
        ($($width:literal)*) => {
            match stride - at {
                // Fourteen sums and what they need would not fit the registers.
                112 => block!(64),
                $($width.. => block!($width),)*
                _ => unreachable!("dense rows are padded to whole registers"),
            }
        };
    }
    while at < stride {
        at += widest!(104 80 64 56 48 40 32 24 16 8);
    }
}

/// A sparse row times a dense table with rows as wide as `out`.
#[multiversion(targets("x86_64+avx+avx2"))]
pub fn sparse_times(row: Row, table: &[f32], out: &mut [f32]) {
    // About as many entries as pass while a row comes from the last cache.
    const AHEAD: usize = 8;
    combine(row.iter(), row.columns.get(AHEAD..).unwrap_or_default(), table, out);
}

/// A dense row times a dense table with rows as wide as `out`.
#[multiversion(targets("x86_64+avx+avx2"))]
pub fn dense_times(row: &[f32], table: &[f32], out: &mut [f32]) {
    combine(row.iter().copied().enumerate(), &[], table, out);
}

#[inline(always)]
fn total(lanes: [f32; LANES]) -> f32 {
    ((lanes[0] + lanes[4]) + (lanes[2] + lanes[6])) + ((lanes[1] + lanes[5]) + (lanes[3] + lanes[7]))
}

/// Σ `term(a[i], b[i])`, a register at a time.
#[inline(always)]
fn sum_pairs(a: &[f32], b: &[f32], term: impl Fn(f32, f32) -> f32) -> f32 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..LANES {
            sums[lane] += term(a[lane], b[lane]);
        }
    }
    // Seeing the total, the optimiser would work back from it and fill only a quarter of each register.
    let mut sum = total(std::hint::black_box(sums));
    for (&a, &b) in a_rest.iter().zip(b_rest) {
        sum += term(a, b);
    }
    sum
}

#[multiversion(targets("x86_64+avx+avx2"))]
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    sum_pairs(a, b, |a, b| a * b)
}

#[multiversion(targets("x86_64+avx+avx2"))]
pub fn squared_distance(a: &[f32], b: &[f32]) -> f32 {
    sum_pairs(a, b, |a, b| (a - b) * (a - b))
}

/// `out += weight · row`.
#[multiversion(targets("x86_64+avx+avx2"))]
pub fn add_scaled(out: &mut [f32], weight: f32, row: &[f32]) {
    for (out, value) in out.iter_mut().zip(row) {
        *out += weight * value;
    }
}

/// Adds `weight · delta` to the row of `table` for each of `entries`: a rank-one update.
#[inline(always)]
fn add_outer(entries: impl Iterator<Item = (usize, f32)>, delta: &[f32], table: &mut [f32]) {
    let lanes = delta.as_chunks::<LANES>().0;
    for (index, weight) in entries {
        for (out, delta) in table[index * delta.len()..][..delta.len()].as_chunks_mut::<LANES>().0.iter_mut().zip(lanes)
        {
            *out = std::array::from_fn(|lane| out[lane] + weight * delta[lane]);
        }
    }
}

/// `table += rowᵀ · delta`, for a sparse row and a table with rows as wide as `delta`.
#[multiversion(targets("x86_64+avx+avx2"))]
pub fn add_sparse_outer(row: Row, delta: &[f32], table: &mut [f32]) {
    add_outer(row.iter(), delta, table);
}

/// `table += rowᵀ · delta`, for a dense row and a table with rows as wide as `delta`.
#[multiversion(targets("x86_64+avx+avx2"))]
pub fn add_dense_outer(row: &[f32], delta: &[f32], table: &mut [f32]) {
    add_outer(row.iter().copied().enumerate(), delta, table);
}

/// Makes a unit vector into the unit vector that points to it from `origin`.
#[inline]
pub fn recentre(position: &mut [f32], origin: &[f32]) {
    // A text with nothing known has no position, from any origin.
    if position.iter().any(|&value| value != 0.0) {
        add_scaled(position, -1.0, origin);
        normalize(position);
    }
}

/// Scales `row` to unit length and returns the length that it had. A row of zeros stays as it is.
#[multiversion(targets("x86_64+avx+avx2"))]
pub fn normalize(row: &mut [f32]) -> f32 {
    let length = sum_pairs(row, row, |a, b| a * b).sqrt();
    // Below this, a direction is rounding noise.
    let factor = if length > 1e-6 { length.recip() } else { 0.0 };
    row.iter_mut().for_each(|value| *value *= factor);
    length
}

/// ln x for a positive normal x, to 1e-6, without branches so that loops over it vectorise.
/// With x = 2^e · m and s = (m − 1) / (m + 1), ln m = 2 (s + s³/3 + s⁵/5 + …).
#[inline(always)]
pub fn ln(x: f32) -> f32 {
    let offset = std::f32::consts::FRAC_1_SQRT_2.to_bits();
    let exponent = x.to_bits().wrapping_sub(offset) as i32 >> 23;
    let m = f32::from_bits(x.to_bits().wrapping_sub((exponent << 23) as u32));
    let s = (m - 1.0) / (m + 1.0);
    let square = s * s;
    exponent as f32 * std::f32::consts::LN_2 + s * (2.0 + square * (2.0 / 3.0 + square * (0.4 + square * (2.0 / 7.0))))
}

/// e^x for x ≤ 0, to a relative 1e-5: a power of two times the Taylor series of the remainder.
#[inline(always)]
pub fn exp(x: f32) -> f32 {
    // Adding 1.5 · 2²³ rounds to an integer and leaves it in the low bits.
    const ROUND: f32 = 12_582_912.0;
    let x = if x > -80.0 { x } else { -80.0 };
    let shifted = x * std::f32::consts::LOG2_E + ROUND;
    let r = x - (shifted - ROUND) * std::f32::consts::LN_2;
    let series = 1.0 + r * (1.0 + r * (0.5 + r * (1.0 / 6.0 + r * (1.0 / 24.0 + r * (1.0 / 120.0)))));
    f32::from_bits(series.to_bits().wrapping_add(shifted.to_bits() << 23))
}

/// Replaces each value v by `ln v − offset`, with one offset for each column of the rows in `values`.
#[multiversion(targets("x86_64+avx+avx2"))]
pub fn ln_less(values: &mut [f32], offsets: &[f32]) {
    for row in values.chunks_exact_mut(offsets.len()) {
        for (values, offsets) in row.as_chunks_mut::<LANES>().0.iter_mut().zip(offsets.as_chunks::<LANES>().0) {
            for lane in 0..LANES {
                values[lane] = ln(values[lane]) - offsets[lane];
            }
        }
    }
}

/// Copies `rows` into four adjoining columns of `out`, from the column `first`, as far as `out` has rows.
#[inline]
pub fn transpose_four(rows: [&[f32]; 4], out: &mut [f32], width: usize, first: usize) {
    let mut squares = out.chunks_exact_mut(4 * width);
    let mut at = 0;
    for square in &mut squares {
        let columns = f32x4::transpose(rows.map(|row| f32x4::from(&row[at..at + 4])));
        for (row, column) in columns.iter().enumerate() {
            square[row * width + first..][..4].copy_from_slice(column.as_array());
        }
        at += 4;
    }
    for (at, out) in (at..).zip(squares.into_remainder().chunks_exact_mut(width)) {
        out[first..first + 4].copy_from_slice(&rows.map(|row| row[at]));
    }
}

/// Replaces each value by its logarithm.
#[multiversion(targets("x86_64+avx+avx2"))]
pub fn ln_each(values: &mut [f32]) {
    values.iter_mut().for_each(|value| *value = ln(*value));
}

/// Σ (a + b) ln(a + b) − a ln a − b ln b over pairs of weights: the entropy of mixing them.
#[multiversion(targets("x86_64+avx+avx2"))]
pub fn mixing_entropy(a: &[f32], b: &[f32]) -> f32 {
    const TINY: f32 = 1e-20;
    sum_pairs(
        a,
        b,
        #[inline(always)]
        |a, b| {
            let both = ln(a + b + TINY);
            a * (both - ln(a + TINY)) + b * (both - ln(b + TINY))
        },
    )
}

/// The largest value.
#[inline(always)]
pub fn max(values: &[f32]) -> f32 {
    let (chunks, rest) = values.as_chunks::<4>();
    let tops = chunks.iter().fold(f32x4::splat(f32::MIN), |tops, &chunk| tops.fast_max(chunk.into()));
    tops.to_array().iter().chain(rest).fold(f32::MIN, |top, &value| if value > top { value } else { top })
}

/// Replaces `scores` by the softmax of `factor` times them.
#[multiversion(targets("x86_64+avx+avx2"))]
pub fn softmax(scores: &mut [f32], factor: f32) {
    let top = max(scores);
    let (chunks, rest) = scores.as_chunks_mut::<4>();
    for chunk in chunks {
        for score in chunk {
            *score = exp(factor * (*score - top));
        }
    }
    rest.iter_mut().for_each(|score| *score = exp(factor * (*score - top)));
    let factor = sum_pairs(scores, scores, |value, _| value).recip();
    scores.iter_mut().for_each(|value| *value *= factor);
}

/// The position of the largest value; the first of equals.
#[inline]
pub fn argmax(values: &[f32]) -> usize {
    let top = max(values);
    values.iter().position(|&value| value == top).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ln_and_exp_agree_with_the_standard_library() {
        for step in -3000..3000 {
            let x = 1.01_f32.powi(step);
            assert!((ln(x) - x.ln()).abs() < 1e-6 * x.ln().abs().max(1.0), "ln {x}");
            assert!((exp(-x.min(70.0)) / (-x.min(70.0)).exp() - 1.0).abs() < 2e-5, "exp {x}");
        }
    }

    #[test]
    fn a_row_times_a_table_is_the_weighted_sum_at_every_width() {
        for width in (LANES..300).step_by(LANES) {
            let table: Vec<f32> = (0..3 * width).map(|i| i as f32).collect();
            let mut out = vec![f32::NAN; width];
            sparse_times(Row { columns: &[2, 0], values: &[0.5, 2.0] }, &table, &mut out);
            let expected: Vec<f32> = (0..width).map(|i| 0.5 * (2 * width + i) as f32 + 2.0 * i as f32).collect();
            assert_eq!(out, expected);
        }
    }
}
