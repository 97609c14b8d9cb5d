//! `latenta library add`.

use std::path::PathBuf;

use anyhow::Result;

use super::Files;
use super::receipts::Receipts;
use super::records::with_answer_columns;
use crate::cli::Context;
use crate::cli::input_args::InputArgs;
use crate::input::{InputOptions, Reader};
use crate::library::{Library, Outcome};

/// Classify and store documents; a row is printed for each once it is on the disk
#[derive(clap::Args)]
pub(super) struct Args {
    /// Files or folders; - is standard input
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,

    #[command(flatten)]
    input: InputArgs,
}

pub(super) fn run(args: Args, files: &Files, context: &Context) -> Result<()> {
    let options = InputOptions { keep_fields: true, ..args.input.options() };
    let mut documents = context.open(&args.inputs, &options, &[&files.library], &[])?;
    let mut library = Library::create(&files.library)?;
    let loaded = files.load_model(&mut library, context)?;
    let mut receipts =
        Receipts(with_answer_columns(context.rows(None)?, vec!["id", "outcome", "topic", "topic_id", "confidence"]));
    let (mut outcomes, mut renamed) = ([0; 3], 0);
    while let Some(batch) = documents.next_batch()? {
        let added = library.add(&batch, loaded.as_ref())?;
        receipts.write(&added)?;
        for (document, added) in batch.iter().zip(&added) {
            outcomes[added.outcome as usize] += 1;
            renamed += usize::from(added.outcome == Outcome::New && added.id != document.id);
        }
    }
    let [new, edited, known]: [usize; 3] = outcomes;
    context.console.note(format_args!("{new} new document(s), {edited} edited, {known} already stored"));
    if renamed > 0 {
        context.console.note(format_args!("{renamed} had the id of a different document, so theirs got a suffix"));
    }
    if loaded.is_none() && new > 0 {
        context.console.note(files.advice());
    }
    receipts.0.finish()
}
