//! `latenta suggest`.

use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use super::Context;
use super::input_args::InputArgs;
use super::labels;
use super::rows::Format;
use crate::input::InputOptions;
use crate::{Document, Model, excerpt};

/// Choose the rows that are most worth labelling; needs no model
#[derive(clap::Args)]
#[command(after_help = "Examples:
  latenta suggest tickets.csv --count 40 -o first.xlsx
  latenta suggest tickets.csv --count 40 --labels first.xlsx -o second.xlsx
  latenta fit tickets.csv --labels first.xlsx --labels second.xlsx")]
pub(super) struct Args {
    /// Files or folders; - is standard input. Rows that have a label count as done
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,

    /// How many rows to choose
    #[arg(short = 'n', long, value_name = "N", default_value_t = 30)]
    count: usize,

    /// Write them to a sheet, with an empty label column to fill in
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// A sheet that is filled in already; repeat for several
    #[arg(long, value_name = "FILE")]
    labels: Vec<PathBuf>,

    /// Also compare the texts by sentence vectors from a model such as all-MiniLM-L6-v2
    #[arg(long, value_name = "NAME|FOLDER")]
    embedder: Option<String>,

    /// The seed of every random choice
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    #[command(flatten)]
    input: InputArgs,
}

#[derive(Serialize)]
struct Row<'a> {
    id: &'a str,
    label: Option<&'a str>,
    text: String,
}

pub(super) fn run(args: Args, context: &Context) -> Result<()> {
    let params = args.embedder.iter().fold(Model::params().seed(args.seed), |params, name| params.embedder(name));
    let (outputs, sheets) =
        (Vec::from_iter(args.output.as_deref()), Vec::from_iter(args.labels.iter().map(PathBuf::as_path)));
    let mut corpus = labels::corpus(&args.labels, &args.input)?;
    let reading = InputOptions { ignore_dates: true, ..args.input.options() };
    context.open(&args.inputs, &reading, &outputs, &sheets)?.read_into(&mut corpus)?;

    let mut rows = context.rows(args.output.as_deref())?.columns(["id", "label", "text"]);
    let chosen = params.suggest(&corpus, args.count, &context.console.bar("choosing"))?;
    let text = |document: &Document| {
        if rows.format() == Format::Table { excerpt(&document.text) } else { document.text.clone() }
    };
    let lines =
        Vec::from_iter(chosen.iter().map(|document| Row { id: &document.id, label: None, text: text(document) }));
    rows.write(&lines)?;
    rows.finish()?;
    if chosen.len() < args.count {
        context.console.note(format_args!("only {} distinct, usable row(s) have no label", chosen.len()));
    }
    if let Some(path) = &args.output {
        context.console.note(format_args!(
            "fill in the label column of {0}, and give `--labels {0}` to fit or suggest",
            path.display()
        ));
    }
    Ok(())
}
