//! `latenta trends`.

mod readable;

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::Context;
use super::input_args::{InputArgs, with_group};
use super::model_args::ModelArgs;
use super::rows::Format;
use crate::evaluate::Level;
use crate::input::{InputOptions, Reader};
use crate::library::Labels;
use crate::trends::{Period, TrendCounter, TrendOptions, Trends};

/// Rows that are written at a time.
const BATCH_ROWS: usize = 10_000;

/// Count each topic by period or by a column, and rank what rose and fell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  latenta trends tickets.xlsx --period month -o monthly.csv
  latenta trends tickets.xlsx --compare 2024-Q1 2024-Q2
  latenta trends reviews.csv --by rating")]
pub(super) struct Args {
    /// Files, folders or a library [default: standard input]
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,

    #[command(flatten)]
    model: ModelArgs,

    /// Write the rows to a .jsonl, .json, .csv, .tsv or .xlsx file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Count by this column, such as product or rating; by period as well only with --period
    #[arg(long, value_name = "FIELD")]
    by: Option<String>,

    /// hour, day, week, month, quarter or year [default: one that suits the dates]
    #[arg(long, value_name = "PERIOD")]
    period: Option<Period>,

    /// Count topics or subtopics
    #[arg(long, value_name = "LEVEL", default_value_t)]
    level: Level,

    /// Give the ranked changes instead of the counts
    #[arg(long)]
    changes: bool,

    /// Rank the changes between these periods (2024-03, 2024-W09, 2024-01..2024-03) or, with --by, these groups
    /// [default: the last two periods; each group and the rest]
    #[arg(long, num_args = 2, value_names = ["FROM", "TO"], action = clap::ArgAction::Set)]
    compare: Option<Vec<String>>,

    /// Give no topic where the confidence is lower than this, from 0 to 1
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    min_confidence: Option<f32>,

    #[command(flatten)]
    input: InputArgs,
}

pub(super) fn run(args: Args, context: &Context) -> Result<()> {
    // A library gives either its documents' labels or its corrections, which count unless the labels are asked for.
    let needs_labels = args.by.as_ref().is_some_and(|by| by.trim().eq_ignore_ascii_case("label"));
    let options = TrendOptions {
        by: args.by,
        period: args.period,
        level: args.level,
        compare: args.compare.and_then(|sides| sides.try_into().ok()),
        min_confidence: args.min_confidence.unwrap_or_default(),
        use_labels: !needs_labels,
    };
    let model = args.model.load(context)?;
    let mut counter = TrendCounter::new(&model, &options)?;
    let reading = InputOptions {
        ignore_dates: !options.uses_dates(),
        ignore_labels: !needs_labels,
        ..with_group(args.input.options_for(&model), options.by.as_deref())
    };
    let labels = if needs_labels { Labels::Given } else { Labels::Corrections(&model) };
    let outputs = Vec::from_iter(args.output.as_deref());
    let mut documents = context.open_with(labels, &args.inputs, &reading, &outputs, &[&args.model.model])?;
    let mut rows = context.rows(args.output.as_deref())?;
    while let Some(batch) = documents.next_batch()? {
        counter.add(&batch)?;
    }
    let trends = counter.finish()?;
    check(&trends, &options, context)?;

    let wants_changes = args.changes || options.compare.is_some();
    if rows.format() == Format::Table {
        rows.lines(readable::report(&trends, &options, wants_changes).lines().map(str::to_owned))?;
    } else if wants_changes {
        ensure!(!trends.changes.is_empty(), "{}", readable::NOTHING_TO_COMPARE);
        rows.write(&trends.changes)?;
    } else {
        let mut all = trends.rows().peekable();
        while all.peek().is_some() {
            rows.write(&Vec::from_iter(all.by_ref().take(BATCH_ROWS)))?;
        }
    }
    rows.finish()
}

/// Refuses a count that says nothing, and warns of the documents that are in no period or mean.
fn check(trends: &Trends, options: &TrendOptions, context: &Context) -> Result<()> {
    let Trends { documents, undated, stray_dates, .. } = trends;
    ensure!(*documents > 0, "there are no documents to count; give files that have some");
    ensure!(
        trends.period.is_some() || !options.uses_dates(),
        "none of the {documents} document(s) has a date; name the date column with --date-field, or count by another \
         column with --by and no --period"
    );
    if *undated > 0 {
        context.console.warn(format_args!("{undated} of {documents} documents have no date, and are in no period"));
    }
    if *stray_dates > 0 {
        context.console.warn(format_args!(
            "{stray_dates} of {documents} documents have a placeholder date or one far from the rest, and are in no period"
        ));
    }
    if let Some(cells @ 1..) = trends.not_numbers {
        context
            .console
            .warn(format_args!("{cells} cell(s) of the column hold no number, and are left out of the means"));
    }
    Ok(())
}
