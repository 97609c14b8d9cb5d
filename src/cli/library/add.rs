//! `latenta library add`.

use std::path::PathBuf;

use anyhow::Result;

use super::files::Files;
use super::progress_rows::ProgressRows;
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

    /// Take a document whose id is stored with another text for an edit of that; the earlier version is kept
    #[arg(long)]
    replace: bool,

    #[command(flatten)]
    input: InputArgs,
}

pub(super) fn run(args: Args, files: &Files, context: &Context) -> Result<()> {
    // The inputs are opened first, so that a mistyped one starts no library.
    let model = files.peek_model()?;
    let options = model.as_ref().map_or_else(|| args.input.options(), |model| args.input.options_for(model));
    let options = InputOptions { keep_fields: true, ..options };
    drop(model);
    let mut documents = context.open(&args.inputs, &options, &[&files.library], &[])?;
    let mut library = Library::create(&files.library)?;
    let loaded = files.load_model(&mut library, context)?;
    let mut rows = ProgressRows(with_answer_columns(
        context.rows(None)?,
        vec!["id", "outcome", "topic", "topic_id", "confidence"],
    ));
    let (mut outcomes, mut renamed, mut updated) = ([0; 3], 0, 0);
    library.in_bulk(|library| {
        while let Some(batch) = documents.next_batch()? {
            let store = if args.replace { Library::replace } else { Library::add };
            let added = store(library, &batch, loaded.as_ref())?;
            rows.write(&added)?;
            for (document, added) in batch.iter().zip(&added) {
                outcomes[added.outcome as usize] += 1;
                renamed +=
                    usize::from(added.outcome == Outcome::New && added.id != document.id && added.id.contains('~'));
                updated += usize::from(added.updated);
            }
        }
        anyhow::Ok(())
    })?;
    let [new, edited, known]: [usize; 3] = outcomes;
    context.console.note(format_args!("{new} new document(s), {edited} edited, {known} already stored"));
    if updated > 0 {
        context.console.note(format_args!("{updated} of those already stored got a new label, date, link or column"));
    }
    if renamed > 0 {
        context.console.note(format_args!(
            "{renamed} had the id of a different text, so theirs got a suffix; --replace stores such documents as edits"
        ));
    }
    if loaded.is_none() && new > 0 {
        context.console.note(files.advice());
    }
    rows.0.finish()
}
