//! `latenta library correct` and `corrections`.

use std::path::Path;

use anyhow::Result;

use super::files::Files;
use super::records;
use crate::cli::Context;
use crate::cli::model_args::load_without_embedder;
use crate::library::Library;

/// File a document under the right topic, for good and as an example for `update`
#[derive(clap::Args)]
pub(super) struct Args {
    /// The document, as `list` names it
    id: String,

    /// The topic's id, its name, or "uncategorised"
    #[arg(required_unless_present = "undo")]
    topic: Option<String>,

    /// Give the document back to the model
    #[arg(long, conflicts_with = "topic")]
    undo: bool,
}

pub(super) fn run(args: &Args, files: &Files, context: &Context) -> Result<()> {
    let mut library = files.open_to_change(context)?;
    let topic = args.topic.as_ref().map(|topic| library.find_topic(topic)).transpose()?;
    records::show(&[library.correct(&args.id, topic)?], context)
}

pub(super) fn list(detached_by: Option<&Path>, files: &Files, context: &Context) -> Result<()> {
    let mut rows = context.rows(None)?.columns(["id", "topic", "matched"]);
    rows.write(&match detached_by {
        Some(model) => {
            Library::open(&files.library)?.detached_by(&load_without_embedder(model)?)?.unwrap_or_default().corrections
        }
        None => files.open(context)?.corrections()?,
    })?;
    rows.finish()
}
