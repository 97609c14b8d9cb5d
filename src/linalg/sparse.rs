//! A matrix in compressed sparse rows.

use ndarray::ArrayView2;

use super::dense::Dense;
use super::kernels::sparse_times;
use crate::Error;

/// The entries of one row, in any order.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Row<'a> {
    pub columns: &'a [u32],
    pub values: &'a [f32],
}

impl<'a> Row<'a> {
    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = (usize, f32)> + Clone + 'a {
        self.columns.iter().zip(self.values).map(|(&column, &value)| (column as usize, value))
    }
}

/// A sparse matrix with a row for each document and a column for each term.
#[derive(Clone, Debug, PartialEq)]
pub struct SparseMatrix {
    starts: Vec<usize>,
    columns: Vec<u32>,
    values: Vec<f32>,
    width: usize,
}

impl SparseMatrix {
    /// A matrix of `width` columns from each row's `(column, value)` entries. Entries in one cell add up.
    pub fn from_rows<R>(width: usize, rows: impl IntoIterator<Item = R>) -> Result<Self, Error>
    where
        R: IntoIterator<Item = (usize, f32)>,
    {
        let mut matrix = Self::new(width);
        for row in rows {
            let mut entries: Vec<_> = row.into_iter().collect();
            entries.sort_by_key(|entry| entry.0);
            for cell in entries.chunk_by(|a, b| a.0 == b.0) {
                let (column, value) = (cell[0].0, cell.iter().map(|entry| entry.1).sum::<f32>());
                if column >= width.min(u32::MAX as usize) {
                    return Err(Error::invalid("a column", column, format!("below the width, {width}")));
                }
                // Squares of larger values overflow.
                if value.is_nan() || value.abs() > 1e12 {
                    return Err(Error::invalid("a matrix entry", value, "a number within ±1e12"));
                }
                matrix.columns.push(column as u32);
                matrix.values.push(value);
            }
            matrix.starts.push(matrix.columns.len());
        }
        Ok(matrix)
    }

    /// The non-zero entries of an array.
    pub fn from_dense(array: ArrayView2<f32>) -> Result<Self, Error> {
        let rows = array.rows().into_iter();
        Self::from_rows(
            array.ncols(),
            rows.map(|row| row.into_iter().copied().enumerate().filter(|entry| entry.1 != 0.0)),
        )
    }

    /// The numbers of rows and columns.
    pub fn shape(&self) -> (usize, usize) {
        (self.len(), self.width)
    }

    pub(crate) fn new(width: usize) -> Self {
        Self { starts: vec![0], columns: Vec::new(), values: Vec::new(), width }
    }

    pub(crate) fn with_capacity(width: usize, entries: usize) -> Self {
        Self { columns: Vec::with_capacity(entries), values: Vec::with_capacity(entries), ..Self::new(width) }
    }

    pub(crate) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub(crate) fn width(&self) -> usize {
        self.width
    }

    /// The entries of all rows.
    pub(crate) fn entries(&self) -> Row<'_> {
        Row { columns: &self.columns, values: &self.values }
    }

    #[inline]
    pub(crate) fn row(&self, index: usize) -> Row<'_> {
        let range = self.starts[index]..self.starts[index + 1];
        Row { columns: &self.columns[range.clone()], values: &self.values[range] }
    }

    pub(crate) fn row_values_mut(&mut self, index: usize) -> &mut [f32] {
        &mut self.values[self.starts[index]..self.starts[index + 1]]
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        (0..self.len()).map(|index| self.row(index))
    }

    pub(crate) fn push(&mut self, row: Row) {
        self.columns.extend_from_slice(row.columns);
        self.values.extend_from_slice(row.values);
        self.starts.push(self.columns.len());
    }

    pub(crate) fn select(&self, rows: &[usize]) -> Self {
        let mut out = Self::with_capacity(self.width, rows.iter().map(|&row| self.row(row).columns.len()).sum());
        rows.iter().for_each(|&row| out.push(self.row(row)));
        out
    }

    pub(crate) fn with_columns_scaled(&self, factors: &[f32]) -> Self {
        let values = self.entries().iter().map(|(column, value)| value * factors[column]).collect();
        Self { starts: self.starts.clone(), columns: self.columns.clone(), values, width: self.width }
    }

    /// With the entries of each row multiplied by its factor.
    pub(crate) fn with_rows_scaled(&self, factor: impl Fn(usize) -> f32) -> Self {
        let mut scaled = self.clone();
        (0..self.len()).for_each(|row| scaled.row_values_mut(row).iter_mut().for_each(|value| *value *= factor(row)));
        scaled
    }

    /// Without the columns from `width` on.
    pub(crate) fn with_columns_below(&self, width: usize) -> Self {
        let mut out = Self::with_capacity(width, self.values.len());
        for row in self.rows() {
            let kept = row.iter().filter(|(column, _)| *column < width);
            out.columns.extend(kept.clone().map(|(column, _)| column as u32));
            out.values.extend(kept.map(|(_, value)| value));
            out.starts.push(out.columns.len());
        }
        out
    }

    /// With empty columns added, up to this `width`.
    pub(crate) fn widened(self, width: usize) -> Self {
        Self { width: width.max(self.width), ..self }
    }

    /// With the columns that have entries renumbered in order; at least one column stays.
    pub(crate) fn without_empty_columns(&self) -> Self {
        let mut numbers = vec![0; self.width];
        self.columns.iter().for_each(|&column| numbers[column as usize] = 1);
        let width = numbers.iter_mut().fold(0, |next, number| next + std::mem::replace(number, next));
        let columns = self.columns.iter().map(|&column| numbers[column as usize]).collect();
        Self { starts: self.starts.clone(), columns, values: self.values.clone(), width: width.max(1) as usize }
    }

    pub(crate) fn transposed(&self) -> Self {
        let mut starts = vec![0; self.width + 1];
        self.columns.iter().for_each(|&column| starts[column as usize + 1] += 1);
        (0..self.width).for_each(|column| starts[column + 1] += starts[column]);
        let mut next = starts.clone();
        let (mut columns, mut values) = (vec![0; self.columns.len()], vec![0.0; self.values.len()]);
        for (index, row) in self.rows().enumerate() {
            for (column, value) in row.iter() {
                (columns[next[column]], values[next[column]]) = (index as u32, value);
                next[column] += 1;
            }
        }
        Self { starts, columns, values, width: self.len() }
    }

    /// Writes self · `right` into `out`.
    pub(crate) fn times(&self, right: &Dense, out: &mut Dense) {
        let right = &right.values[..];
        out.for_each_row(&|index, out| sparse_times(self.row(index), right, out));
    }
}
