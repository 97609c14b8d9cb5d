//! The flags by which a command is given labels.

use std::path::PathBuf;

use anyhow::Result;

use super::input_args::InputArgs;
use crate::Corpus;
use crate::input::{self, InputOptions, Reader};

#[derive(clap::Args)]
pub(super) struct LabelArgs {
    /// Learn from the rows' own labels; each is the name of a topic
    #[arg(long, help_heading = "Topics")]
    pub use_labels: bool,

    /// Learn from the labels in this file, joined to the documents by id, such as a sheet from `suggest`; repeat for several
    #[arg(long, value_name = "FILE", help_heading = "Topics")]
    pub labels: Vec<PathBuf>,
}

impl LabelArgs {
    pub fn are_used(&self) -> bool {
        self.use_labels || !self.labels.is_empty()
    }

    /// The `options` for reading the documents. Their own labels are read only if they were asked for.
    pub fn reading(&self, options: InputOptions) -> InputOptions {
        // Beside sheets, --label-field names their column.
        let is_for_sheets = !self.use_labels && !self.labels.is_empty();
        InputOptions {
            ignore_labels: !self.use_labels,
            label_field: options.label_field.filter(|_| !is_for_sheets),
            ..options
        }
    }
}

/// An empty corpus that gives its documents the labels of the `sheets`.
pub(super) fn corpus(sheets: &[PathBuf], input: &InputArgs) -> Result<Corpus> {
    if sheets.is_empty() {
        return Ok(Corpus::new());
    }
    let InputOptions { id_field, label_field, encoding, .. } = input.options();
    let mut labels = Vec::new();
    for sheet in sheets {
        let read = |id_field: Option<&String>, label_field: Option<&String>| {
            let (id_field, label_field) = (id_field.cloned(), label_field.cloned());
            let options = InputOptions {
                id_field,
                label_field,
                encoding,
                ignore_text: true,
                ignore_dates: true,
                ..InputOptions::default()
            };
            input::open([sheet], &options)?.read_all()
        };
        // A sheet from `suggest` has `id` and `label`, whatever the documents' own columns are called.
        let rows = read(id_field.as_ref(), label_field.as_ref())
            .or_else(|_| read(None, label_field.as_ref()))
            .or_else(|_| read(None, None))?;
        labels.extend(rows.into_iter().filter_map(|row| Some((unguarded(&row.id).to_owned(), row.label?))));
    }
    Ok(Corpus::with_labels(labels)?)
}

/// An id without the apostrophe that keeps a spreadsheet from running it as a formula.
fn unguarded(id: &str) -> &str {
    id.strip_prefix('\'').filter(|rest| rest.starts_with(['=', '@', '+', '-'])).unwrap_or(id)
}
