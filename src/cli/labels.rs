//! The flags by which a command is given labels.

use std::path::PathBuf;

use anyhow::Result;

use super::input_args::InputArgs;
use crate::Corpus;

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
}

/// An empty corpus that gives its documents the labels of the `sheets`.
pub(super) fn corpus(_sheets: &[PathBuf], _input: &InputArgs) -> Result<Corpus> {
    Ok(Corpus::new())
}
