//! What CSV files and spreadsheets share: finding the header, and turning the rows below it into documents.

use std::borrow::Cow;
use std::collections::HashSet;

use super::columns::{self, Columns};
use super::{Cause, InputOptions};
use crate::Document;

/// How many rows with content are searched for the header: room for a title and a block of notes above it.
pub(super) const HEADER_ROWS: usize = 12;

pub(super) struct Table {
    header: Vec<String>,
    columns: Columns,
    /// A distinct name for each column, if the columns are kept.
    kept: Vec<String>,
}

impl Table {
    /// Finds the header among a table's first rows with content, and says which row it is.
    pub fn find(rows: &[Vec<String>], options: &InputOptions) -> Result<(Self, usize), Cause> {
        let mut found: Option<(Columns, usize)> = None;
        let mut widest = 0;
        for (index, row) in rows.iter().enumerate() {
            // Notes are narrower than a header, or a name and a value; a row below anything else is data. A lone
            // "Summary" may be the header, or a title above it.
            let width = filled(row);
            let may_be_header = match &found {
                Some((_, earlier)) => filled(&rows[*earlier]) == 1 && widest <= 2 && width > 1,
                None => width > widest || widest <= 2,
            };
            if may_be_header && let Ok(columns) = Columns::of_table(row, options) {
                found = Some((columns, index));
            }
            widest = widest.max(width);
        }
        let (columns, index) = match found {
            Some(found) => found,
            None => {
                let index = likely_header(rows);
                (Columns::of_table(rows.get(index).map_or(&[][..], Vec::as_slice), options)?, index)
            }
        };
        let header = columns::owned(&rows[index]);
        let kept = if options.keep_fields { distinct(&header) } else { Vec::new() };
        Ok((Self { header, columns, kept }, index))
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
        let lacks_text = self.columns.texts.iter().any(|&column| column >= cells.len());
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

/// The row to show the user when none has the names wanted: the first of several cells.
pub(super) fn likely_header(rows: &[Vec<String>]) -> usize {
    rows.iter().position(|row| filled(row) > 1).unwrap_or(0)
}

pub(super) fn filled(cells: &[impl AsRef<str>]) -> usize {
    cells.iter().filter(|cell| !columns::is_blank(cell.as_ref())).count()
}

pub(super) fn is_blank(cells: &[impl AsRef<str>]) -> bool {
    cells.iter().all(|cell| columns::is_blank(cell.as_ref()))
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
