//! `latenta search`.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use super::Context;
use super::input_args::InputArgs;
use super::model_args::{ModelArgs, load_without_embedder};
use super::reading::check_outputs;
use crate::input::{InputOptions, Reader};
use crate::search::{Search, nearest_terms};
use crate::{Document, excerpt};

pub(super) const NOTHING_NEAR: &str =
    "no document has all the words, and none is near in meaning; these are only the least far";

/// Find the documents that have the words of a query, and those nearest to it in meaning
#[derive(clap::Args)]
#[command(
    override_usage = "latenta search [OPTIONS] <QUERY> [INPUT]...\n       latenta search [OPTIONS] --like <ID> [INPUT]...",
    after_help = "Examples:\n  latenta search \"interest rates\" news.jsonl --top 5\n  \
                  latenta search --like news-042 news.jsonl\n  latenta search election --terms"
)]
pub(super) struct Args {
    /// What to look for
    #[arg(required_unless_present = "like")]
    query: Option<OsString>,

    /// Files or folders to search; - is standard input. With none, the model's terms are searched
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,

    #[command(flatten)]
    model: ModelArgs,

    /// Instead of a query, start from the document with this id
    #[arg(long, value_name = "ID")]
    like: Option<String>,

    /// List the terms nearest to the query, instead of documents
    #[arg(long, conflicts_with_all = ["like", "inputs"])]
    terms: bool,

    /// How many results to give
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = at_least_one)]
    top: usize,

    /// Write the results to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    input: InputArgs,
}

#[derive(Serialize)]
struct DocumentRow<'a> {
    id: &'a str,
    similarity: f32,
    text: String,
    literal: bool,
}

#[derive(Serialize)]
struct TermRow<'a> {
    term: &'a str,
    similarity: f32,
}

fn at_least_one(given: &str) -> Result<usize, &'static str> {
    given.parse().ok().filter(|&count| count > 0).ok_or("it must be a whole number, at least 1")
}

impl Args {
    fn query(&self) -> String {
        self.query.as_deref().unwrap_or_default().to_string_lossy().into_owned()
    }
}

pub(super) fn run(mut args: Args, context: &Context) -> Result<()> {
    if args.like.is_some() {
        // There is no query, so the first argument is an input too.
        args.inputs.splice(..0, args.query.take().map(PathBuf::from));
    } else if args.inputs.is_empty() {
        return search_terms(&args, context);
    }
    let (model, top) = (args.model.load(context)?, args.top);
    let mut search = match &args.like {
        Some(id) => Search::like(&model, id, top),
        None => Search::new(&model, args.query(), top)?,
    };
    let output = args.output.as_deref();
    let reading = InputOptions { ignore_dates: true, ..args.input.options_for(&model) };
    let mut documents = context.open(&args.inputs, &reading, output.as_slice(), &[&args.model.model])?;
    let mut rows = context.rows(output)?.columns(["id", "similarity", "text", "literal"]);
    while let Some(batch) = documents.next_batch()? {
        search.add(&batch)?;
    }
    let hits = search.finish()?;
    if hits.is_empty() {
        context.console.note("nothing was found: no document to rank has a word that the model knows");
    } else if hits.iter().all(|hit| !hit.is_near()) {
        context.console.note(NOTHING_NEAR);
    }
    rows.write(&Vec::from_iter(hits.iter().map(|hit| {
        let Document { id, text, .. } = &hit.item;
        DocumentRow { id, similarity: hit.similarity, text: excerpt(text), literal: hit.literal }
    })))?;
    rows.finish()
}

fn search_terms(args: &Args, context: &Context) -> Result<()> {
    check_outputs(args.output.as_deref().as_slice(), &[&args.model.model])?;
    let model = load_without_embedder(&args.model.model)?;
    let hits = nearest_terms(&model, &args.query(), args.top)?;
    if !args.terms {
        context.console.note("these are the nearest terms; to search documents, name files, or - for standard input");
    }
    let mut rows = context.rows(args.output.as_deref())?.columns(["term", "similarity"]);
    rows.write(&Vec::from_iter(hits.iter().map(|hit| TermRow { term: hit.item, similarity: hit.similarity })))?;
    rows.finish()
}
