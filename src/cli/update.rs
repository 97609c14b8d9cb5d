//! `latenta update`.

use std::path::PathBuf;

use anyhow::Result;

use super::Context;
use super::input_args::InputArgs;
use super::model_args::ModelArgs;
use super::saving::{self, Extras};
use crate::UpdateOptions;
use crate::input::InputOptions;
use crate::library::{Labels, is_library};

/// Refit a model on new documents, keeping its topics' ids and names
#[derive(clap::Args)]
#[command(after_help = "Examples:
  latenta update archive/ this-week.jsonl
  latenta update -m news.latenta last-month.jsonl --prune -o recent.latenta")]
pub(super) struct Args {
    /// Old and new documents together, or a recent window of them; - is standard input
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,

    #[command(flatten)]
    model: ModelArgs,

    /// Where to save the new model [default: over the old one]
    #[arg(short, long, value_name = "MODEL")]
    output: Option<PathBuf>,

    /// Let -o replace another model even if its topics have been renamed or merged
    #[arg(long)]
    overwrite: bool,

    /// Drop the topics that are absent from the documents
    #[arg(long)]
    prune: bool,

    /// Keep each row whose label is a topic's name in that topic
    #[arg(long)]
    use_labels: bool,

    #[command(flatten)]
    extras: Extras,

    #[command(flatten)]
    input: InputArgs,
}

pub(super) fn run(args: Args, context: &Context) -> Result<()> {
    let model = args.model.load(context)?;
    let output = args.output.as_ref().unwrap_or(&args.model.model);
    let is_in_place = output.canonicalize().ok() == args.model.model.canonicalize().ok();
    if !is_in_place {
        saving::check_replaceable(output, args.overwrite)?;
    }
    let outputs = args.extras.check_with(output)?;
    let keep = Vec::from_iter((!is_in_place).then_some(args.model.model.as_path()));
    // The corrections in a library always count; the labels in files only if asked for.
    let has_library = args.inputs.iter().any(is_library);
    let (ignore_dates, ignore_labels) = (!args.extras.needs_dates(), has_library && !args.use_labels);
    let reading = InputOptions { ignore_dates, ignore_labels, ..args.input.options() };
    let corpus =
        context.open_with(Labels::Corrections(&model), &args.inputs, &reading, &outputs, &keep)?.into_corpus()?;

    let options = UpdateOptions { prune: args.prune, use_labels: args.use_labels || has_library };
    let fitted = model.update(&corpus, options, &context.console.bar("updating"))?;
    args.extras.save_with(&fitted.model, output, corpus, &args.inputs, context)?;
    let mut rows = context.rows(None)?;
    rows.write(&fitted.changes)?;
    rows.finish()?;
    saving::tell(&fitted, output, context);
    Ok(())
}
