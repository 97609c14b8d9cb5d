//! `latenta stories`.

use std::cmp::Reverse;
use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use super::Context;
use super::input_args::InputArgs;
use super::rows::Format;
use crate::input::Reader;
use crate::stories::Stories;
use crate::{Document, Language, excerpt};

/// Rows that are serialised at a time.
const BATCH: usize = 1 << 14;

/// Group the documents that report one event
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  latenta stories news.jsonl\n  latenta stories feeds/ -o stories.csv")]
pub(super) struct Args {
    /// Files, folders or libraries; - or none is standard input
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,

    /// Language of the documents, as a code or an English name [default: detected]
    #[arg(long, value_name = "LANGUAGE")]
    language: Option<Language>,

    /// Write a row for each document to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    input: InputArgs,
}

#[derive(Serialize)]
struct Row<'a> {
    id: &'a str,
    story_id: u64,
    story_size: usize,
}

pub(super) fn run(args: Args, context: &Context) -> Result<()> {
    let output = args.output.as_deref();
    let mut documents = context.open(&args.inputs, &args.input.options(), output.as_slice(), &[])?;
    let mut rows = context.rows(output)?.columns(["id", "story_id", "story_size"]);
    let is_for_reading = rows.format() == Format::Table;

    let mut stories = args.language.into_iter().fold(Stories::new(), Stories::language);
    // What stands for each document in the output.
    let mut names = Vec::new();
    while let Some(batch) = documents.next_batch()? {
        for document in batch {
            stories.add(&document);
            names.push(if is_for_reading { headline(&document) } else { document.id });
        }
    }
    documents.tell_columns();
    let story_ids = stories.finish();
    let mut sizes = vec![0; story_ids.iter().max().map_or(0, |&last| last as usize + 1)];
    story_ids.iter().for_each(|&story_id| sizes[story_id as usize] += 1);
    let row = |(id, &story_id)| Row { id: String::as_str(id), story_id, story_size: sizes[story_id as usize] };
    let all: Vec<_> = names.iter().zip(&story_ids).map(row).collect();

    if is_for_reading {
        rows.lines(listing(all))?;
    } else {
        all.chunks(BATCH).try_for_each(|batch| rows.write(batch))?;
    }
    rows.finish()?;
    let alone = sizes.iter().filter(|&&size| size == 1).count();
    let (shared, grouped) = (sizes.len() - alone, names.len() - alone);
    context.console.note(format_args!(
        "documents: {}; in {shared} shared {}: {grouped}; in a story of their own: {alone}",
        names.len(),
        if shared == 1 { "story" } else { "stories" }
    ));
    Ok(())
}

/// A document's date and title, or else the start of its text.
fn headline(document: &Document) -> String {
    let date = document.date.map(|date| date.strftime("%F  ").to_string()).unwrap_or_default();
    date + &excerpt(document.title.as_deref().unwrap_or(&document.text))
}

/// The stories of more than one document, largest first.
fn listing(mut rows: Vec<Row>) -> Vec<String> {
    rows.retain(|row| row.story_size > 1);
    rows.sort_by_key(|row| (Reverse(row.story_size), row.story_id));
    let mut lines = Vec::new();
    for story in rows.chunk_by(|a, b| a.story_id == b.story_id) {
        lines.push(format!("Story {}: {} documents", story[0].story_id, story.len()));
        lines.extend(story.iter().map(|row| format!("  {}", row.id)));
        lines.push(String::new());
    }
    lines
}
