//! What CSV files and spreadsheets share: finding the header, and turning the rows below it into documents.

mod header;

use std::borrow::Cow;
use std::collections::HashSet;

use super::columns::{Columns, Sample, Settings, names};
use super::{Cause, tidy};
use crate::Document;
pub(super) use header::{EVIDENCE_ROWS, FirstRow, Start};

pub(super) struct Table {
    header: Vec<String>,
    pub columns: Columns,
    /// A distinct name for each column, if the columns are kept.
    pub kept: Vec<String>,
}

impl Table {
    /// Chooses the columns by a table's first rows with content.
    pub fn new(rows: &[Vec<String>], start: Start, settings: &Settings) -> Result<Self, Cause> {
        let first = &rows[start.row];
        let header = match start.kind {
            FirstRow::Data => Vec::from_iter((0..first.len()).map(names::unnamed)),
            _ => names::owned(first),
        };
        let sample = Sample::of_rows(header, &rows[start.data()..]);
        let columns = Columns::of_table(&sample, settings)?;
        let kept = if settings.options.keep_fields { distinct(&sample.names) } else { Vec::new() };
        Ok(Self { header: sample.names, columns, kept })
    }

    pub fn width(&self) -> usize {
        self.header.len()
    }

    /// The document in a row; none if the row is empty or repeats the header, as joined files do.
    #[inline]
    pub fn document(&self, cells: &mut [Cow<'_, str>], name: &str, line: u64) -> Option<Result<Document, Cause>> {
        if is_blank(cells) || (self.width() > 1 && cells.iter().map(|cell| cell.trim()).eq(&self.header)) {
            return None;
        }
        let lacks_text = self.columns.texts().iter().any(|&column| column >= cells.len());
        if lacks_text || cells.get(self.width()..).is_some_and(|extra| !is_blank(extra)) {
            let counts = format!("{} cells, but the header has {}", cells.len(), self.width());
            let remedy = "name every column, and quote any cell that holds a separator or a line break";
            return Some(Err(Cause::Malformed(format!("{counts}; {remedy}"))));
        }
        if self.kept.is_empty() {
            return Some(Ok(self.columns.document(cells, name, line)));
        }
        let values = cells.iter().map(|cell| &**cell).chain(std::iter::repeat(""));
        let fields = self.kept.iter().zip(values).map(|(name, value)| (name.clone(), value.into())).collect();
        Some(Ok(Document { fields, ..self.columns.document(cells, name, line) }))
    }
}

pub(super) fn is_blank(cells: &[impl AsRef<str>]) -> bool {
    cells.iter().all(|cell| tidy::is_blank(cell.as_ref()))
}

/// Numbers a repeated name by its column, so that no column hides another.
fn distinct(names: &[String]) -> Vec<String> {
    let given: HashSet<_> = names.iter().collect();
    let mut seen = HashSet::new();
    let rename = |(column, name): (usize, &String)| {
        let mut unique = name.clone();
        if !seen.insert(name.clone()) {
            while given.contains(&unique) {
                unique = format!("{unique}_{}", column + 1);
            }
        }
        unique
    };
    names.iter().enumerate().map(rename).collect()
}
