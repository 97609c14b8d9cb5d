//! A record of which columns were read as the text, for telling the user and for a model to remember.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::input::error::list;

/// The text columns of the tables read so far. Clones share the record.
#[derive(Clone, Debug, Default)]
pub struct ColumnsRead(Arc<Mutex<Vec<TableColumns>>>);

/// What was read of one table, and of any others that were read in the same way.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TableColumns {
    /// The first such table.
    pub file: String,
    /// The columns that were joined into the text, in order.
    pub text_fields: Vec<String>,
    /// Columns of prose that were not read.
    pub left_out: Vec<String>,
    /// The [`remembered_fields`](crate::input::InputOptions::remembered_fields) that the table lacks.
    pub missing: Vec<String>,
}

impl ColumnsRead {
    /// Each different choice of columns, in the order met.
    pub fn tables(&self) -> Vec<TableColumns> {
        self.lock().clone()
    }

    /// The columns for a model to remember: those of the first table, or none if no input had columns.
    pub fn text_fields(&self) -> Vec<String> {
        self.lock().first().map(|table| table.text_fields.clone()).unwrap_or_default()
    }

    pub(in crate::input) fn add(&self, table: TableColumns) {
        let mut tables = self.lock();
        let is_same = |known: &TableColumns| {
            known.text_fields == table.text_fields && known.left_out == table.left_out && known.missing == table.missing
        };
        if !tables.iter().any(is_same) {
            tables.push(table);
        }
    }

    fn lock(&self) -> MutexGuard<'_, Vec<TableColumns>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl TableColumns {
    /// A line that says which columns were read.
    pub fn note(&self) -> String {
        format!("read the text of {} from {}", self.file, list(&self.text_fields))
    }

    /// A warning of the prose that was left out, if any was.
    pub fn left_out_warning(&self) -> Option<String> {
        let (file, left_out) = (&self.file, list(&self.left_out));
        (!self.left_out.is_empty()).then(|| {
            format!("{file} also has prose in {left_out}, which was not read; to read it, name each column with --text-field")
        })
    }

    /// A warning that the table lacks remembered columns, if it does.
    pub fn missing_warning(&self) -> Option<String> {
        let (file, missing, read) = (&self.file, list(&self.missing), list(&self.text_fields));
        (!self.missing.is_empty()).then(|| {
            format!(
                "the model was fitted on {missing}, which {file} lacks; reading {read}, or choose with --text-field"
            )
        })
    }
}
