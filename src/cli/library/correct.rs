//! `latenta library correct` and `corrections`.

use anyhow::Result;

use super::{Files, records};
use crate::cli::Context;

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
    let mut library = files.open(context)?;
    let topic = args.topic.as_ref().map(|topic| library.find_topic(topic)).transpose()?;
    records::show(&[library.correct(&args.id, topic)?], context)
}

pub(super) fn list(files: &Files, context: &Context) -> Result<()> {
    let mut rows = context.rows(None)?.columns(["id", "topic", "matched"]);
    rows.write(&files.open(context)?.corrections()?)?;
    rows.finish()
}
