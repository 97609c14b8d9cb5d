//! `latenta update`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use jiff::Timestamp;

use super::Context;
use super::input_args::InputArgs;
use super::labels::{self, LabelArgs};
use super::library::durations;
use super::model_args::ModelArgs;
use super::reading::check_outputs;
use super::rows::Format;
use super::saving::{self, Extras};
use crate::input::InputOptions;
use crate::library::{Filter, Labels, Library, is_library};
use crate::model::file::ModelLock;
use crate::{Change, Document, Model, UpdateOptions};

/// Teach a model new documents; each topic keeps its id and subject, and new themes are added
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

    /// Let -o replace another model even if its topics have been edited
    #[arg(long)]
    overwrite: bool,

    /// Drop the topics that are absent from the documents
    #[arg(long)]
    prune: bool,

    /// Show what would change, and save nothing
    #[arg(long, conflicts_with_all = ["assignments", "report"])]
    dry_run: bool,

    /// Use only the documents dated from then on: a date, or a time ago such as 30d or 4w
    #[arg(long, value_name = "DATE|AGE", value_parser = since)]
    since: Option<Timestamp>,

    #[command(flatten)]
    labels: LabelArgs,

    #[command(flatten)]
    extras: Extras,

    #[command(flatten)]
    input: InputArgs,
}

pub(super) fn run(args: Args, context: &Context) -> Result<()> {
    let mut model = args.model.load(context)?;
    let output = args.output.as_ref().unwrap_or(&args.model.model);
    let is_in_place = output.canonicalize().ok() == args.model.model.canonicalize().ok();
    if !is_in_place {
        saving::check_replaceable(output, args.overwrite)?;
    }
    let outputs = args.extras.check_with(output)?;
    let keep = Vec::from_iter(
        (!is_in_place)
            .then_some(args.model.model.as_path())
            .into_iter()
            .chain(args.labels.labels.iter().map(PathBuf::as_path)),
    );
    // The corrections in a library always count; the labels in files only if asked for.
    let has_library = args.inputs.iter().any(is_library);
    let ignore_dates = !args.extras.needs_dates() && args.since.is_none();
    let reading = InputOptions { ignore_dates, ..args.labels.reading(args.input.options_for(&model)) };
    super::library::warn_of_unusable_corrections(&model, &args.inputs, context);
    let mut corpus = labels::corpus(&args.labels.labels, &args.input)?;
    let open = |inputs: &[PathBuf]| context.open_with(Labels::Corrections(&model), inputs, &reading, &outputs, &keep);
    match args.since {
        None => open(&args.inputs)?.read_into(&mut corpus)?,
        Some(since) => {
            let (libraries, files): (Vec<_>, Vec<_>) = args.inputs.iter().cloned().partition(|path| is_library(path));
            check_outputs(
                &outputs,
                &Vec::from_iter(libraries.iter().map(PathBuf::as_path).chain(keep.iter().copied())),
            )?;
            libraries.iter().try_for_each(|path| Library::open(path)?.add_window_to(&mut corpus, &model, since))?;
            let mut undated = 0;
            let is_recent = |document: &Document| {
                undated += usize::from(document.date.is_none());
                document.date >= Some(since)
            };
            (!files.is_empty()).then(|| open(&files)?.read_into_if(&mut corpus, is_recent)).transpose()?;
            if undated > 0 {
                context.console.warn(format_args!(
                    "left out {undated} document(s) that have no date; --date-field names its column"
                ));
            }
            ensure!(!corpus.is_empty(), "no document is dated {since} or later, so the model is unchanged");
            context.console.note(format_args!("using the {} document(s) since {since}", corpus.len()));
        }
    }

    // From here other writers wait. What they did while the documents were read is kept.
    let lock = (!args.dry_run).then(|| ModelLock::acquire(output)).transpose()?;
    if !is_in_place {
        saving::check_replaceable(output, args.overwrite)?;
    } else if Model::saved_fingerprint(output) != Some(model.fingerprint()) {
        model = args.model.load(context)?;
    }
    let options = UpdateOptions { prune: args.prune, use_labels: args.labels.are_used() || has_library };
    let fitted = model.update(&corpus, options, &context.console.bar("updating"))?;
    lock.map(|lock| args.extras.save_with(&fitted, lock, corpus, &args.inputs, context)).transpose()?;
    let mut rows = context.rows(None)?;
    match rows.format() {
        Format::Table => rows.write(&Vec::from_iter(fitted.changes.iter().map(Line::of)))?,
        _ => rows.write(&fitted.changes)?,
    }
    rows.finish()?;
    for Change { id, name, previous_name, .. } in &fitted.changes {
        previous_name.iter().for_each(|before| {
            context.console.note(format_args!("note: topic {id}, \"{before}\", is now called \"{name}\""))
        });
    }
    if args.dry_run {
        saving::tell_notes(&fitted, context);
        context.console.note(format_args!("this was a dry run; {} is unchanged", output.display()));
    } else {
        saving::tell(&fitted, output, context);
    }
    Ok(())
}

fn since(given: &str) -> Result<Timestamp, &'static str> {
    let ago = || Timestamp::now().checked_sub(durations::period(given).ok()?).ok();
    Filter::date(given).ok().or_else(ago).ok_or("give a date such as 2024-03-01, or a time ago such as 30d, 4w or 6mo")
}

/// A change in a table. Shares stand before counts, since a window may be smaller than the one before.
#[derive(serde::Serialize)]
struct Line {
    id: u32,
    name: String,
    change: String,
    before: String,
    now: String,
}

impl Line {
    fn of(change: &Change) -> Self {
        let part = |share: f32, size: usize| format!("{:>5.1}% ({size})", 100.0 * share);
        Self {
            id: change.id,
            name: format!("{}{}", if change.parent_id.is_some() { "└ " } else { "" }, change.name),
            change: change.change.to_string(),
            before: part(change.previous_share, change.previous_size),
            now: part(change.share, change.size),
        }
    }
}
