//! A sparse vector that owns its entries.

use super::kernels::dot;
use super::sparse::Row;

/// Entries by rising column.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct SparseVector {
    pub columns: Vec<u32>,
    pub values: Vec<f32>,
}

impl SparseVector {
    /// The entries above zero.
    pub fn of_dense(dense: &[f32]) -> Self {
        // Without a branch, since which entries are zero can't be predicted.
        let (mut columns, mut found) = (vec![0; dense.len() + 1], 0);
        for (column, &value) in (0..).zip(dense) {
            columns[found] = column;
            found += usize::from(value > 0.0);
        }
        let values = columns[..found].iter().map(|&column| dense[column as usize]).collect();
        Self { columns: columns[..found].to_vec(), values }
    }

    /// From entries in any order, joining those of one column with `join`.
    pub fn of_entries(mut entries: Vec<(u32, f32)>, join: impl Fn(f32, f32) -> f32) -> Self {
        entries.sort_by_key(|entry| entry.0);
        let cell = |same: &[(u32, f32)]| (same[0].0, same[1..].iter().fold(same[0].1, |sum, entry| join(sum, entry.1)));
        let (columns, values) = entries.chunk_by(|a, b| a.0 == b.0).map(cell).unzip();
        Self { columns, values }
    }

    pub fn row(&self) -> Row<'_> {
        Row { columns: &self.columns, values: &self.values }
    }

    pub fn length(&self) -> f32 {
        dot(&self.values, &self.values).sqrt()
    }

    pub fn sum(&self) -> f32 {
        self.values.iter().sum()
    }

    /// self + `factor` · `other`.
    pub fn plus(&self, factor: f32, other: &Self) -> Self {
        let scaled = other.row().iter().map(|(column, value)| (column, factor * value));
        Self::of_entries(
            self.row().iter().chain(scaled).map(|(column, value)| (column as u32, value)).collect(),
            |a, b| a + b,
        )
    }

    /// With each column under its new number, or left out if it has none. The numbers keep the order.
    pub fn renumbered(&self, numbers: &[Option<u32>]) -> Self {
        let (columns, values) = self.row().iter().filter_map(|(column, value)| Some((numbers[column]?, value))).unzip();
        Self { columns, values }
    }

    /// Whether it is a vector of this `width`.
    pub fn is_consistent(&self, width: usize) -> bool {
        self.columns.len() == self.values.len() && self.columns.iter().max().is_none_or(|&last| (last as usize) < width)
    }
}
