//! `latenta library topics`, `list`, `search`, `similar` and `export`.

use std::io::Write;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use jiff::Timestamp;
use serde_json::json;

use super::Files;
use crate::cli::Context;
use crate::cli::model_args::DEFAULT_MODEL;
use crate::cli::reading::check_outputs;
use crate::cli::rows::{Format, Rows, create_file};
use crate::library::{FEED_ENTRIES, Filter, Library, LibraryError, Order, Record, SEARCH_RESULTS, feed_file};

/// What fits on a screen.
const TABLE_ROWS: u32 = 40;
const TOP: NonZeroU32 = NonZeroU32::new(SEARCH_RESULTS).expect("it is above zero");

/// List documents by topic, date and confidence
#[derive(clap::Args)]
pub(super) struct List {
    #[command(flatten)]
    selection: Selection,

    /// The order
    #[arg(long, value_name = "ORDER", default_value = "newest")]
    sort: Order,

    /// The most documents to list [default: all; 40 in a table]
    #[arg(long, value_name = "N")]
    limit: Option<u32>,

    /// How many to pass over first
    #[arg(long, value_name = "N", default_value = "0")]
    offset: u32,
}

/// Find the documents nearest in meaning to a query
#[derive(clap::Args)]
pub(super) struct Search {
    /// What to look for
    #[arg(required = true)]
    query: Vec<String>,

    /// How many results to give
    #[arg(long, value_name = "N", default_value_t = TOP)]
    top: NonZeroU32,
}

/// Find the documents nearest in meaning to a stored one
#[derive(clap::Args)]
pub(super) struct Similar {
    /// The document, as `list` names it
    id: String,

    /// How many results to give
    #[arg(long, value_name = "N", default_value_t = TOP)]
    top: NonZeroU32,
}

/// Write out the documents, or one Atom feed a topic
#[derive(clap::Args)]
pub(super) struct Export {
    /// Write the documents to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Write a feed for each topic into this folder instead
    #[arg(long, value_name = "FOLDER", conflicts_with_all = ["output", "since", "until", "min_confidence", "max_confidence"])]
    atom: Option<PathBuf>,

    /// The most documents to write [default: all; the newest 200 in a feed]
    #[arg(long, value_name = "N")]
    limit: Option<u32>,

    #[command(flatten)]
    selection: Selection,
}

#[derive(clap::Args)]
struct Selection {
    /// Only this topic: its id, its name, or "uncategorised"
    #[arg(long)]
    topic: Option<String>,

    /// Only documents of this date or later, such as 2024-03-01
    #[arg(long, value_name = "DATE", value_parser = Filter::date)]
    since: Option<Timestamp>,

    /// Only documents before this date
    #[arg(long, value_name = "DATE", value_parser = Filter::date)]
    until: Option<Timestamp>,

    /// Only documents with at least this confidence
    #[arg(long, value_name = "P")]
    min_confidence: Option<f32>,

    /// Only documents with at most this confidence
    #[arg(long, value_name = "P")]
    max_confidence: Option<f32>,
}

impl Selection {
    fn filter(&self, library: &Library) -> Result<Filter> {
        let Self { ref topic, since, until, min_confidence, max_confidence } = *self;
        let shelf = topic.as_ref().map(|topic| library.shelf(topic)).transpose()?;
        Ok(Filter { shelf, since, until, min_confidence, max_confidence, ..Filter::default() })
    }
}

pub(super) fn topics(files: &Files, context: &Context) -> Result<()> {
    let shelves = files.open(context)?.shelves()?;
    let mut rows = context.rows(None)?.columns(["id", "name", "size", "terms"]);
    rows.write(&shelves.topics)?;
    context.console.note(format_args!("{} document(s), {} uncategorised", shelves.documents, shelves.uncategorised));
    rows.finish()
}

pub(super) fn list(args: &List, files: &Files, context: &Context) -> Result<()> {
    let library = files.open(context)?;
    let rows = context.rows(None)?;
    let cut = (args.limit.is_none() && rows.format() == Format::Table).then_some(TABLE_ROWS);
    let filter =
        Filter { order: args.sort, offset: args.offset, limit: args.limit.or(cut), ..args.selection.filter(&library)? };
    match stream(&library, &filter, rows)? {
        0 => context.console.note("no document matches"),
        count if Some(count) == cut => {
            context.console.note(format_args!("these are the first {count}; --limit gives more"))
        }
        _ => {}
    }
    Ok(())
}

pub(super) fn search(args: &Search, files: &Files, context: &Context) -> Result<()> {
    let mut library = Library::open(&files.library)?;
    let sorter = files.adopt(&mut library, context)?;
    show(
        &library.search(&sorter.ok_or(LibraryError::NoModel)?, args.query.join(" "), args.top.get() as usize)?,
        context,
    )
}

pub(super) fn similar(args: &Similar, files: &Files, context: &Context) -> Result<()> {
    show(&files.open(context)?.similar(&args.id, args.top.get() as usize)?, context)
}

pub(super) fn export(args: &Export, files: &Files, context: &Context) -> Result<()> {
    let output = args.output.as_deref();
    check_outputs(output.as_slice(), &[&files.library])?;
    let library = files.open(context)?;
    check_outputs(output.as_slice(), &[&library.model_path()?.unwrap_or_else(|| DEFAULT_MODEL.into())])?;
    let filter = Filter { order: Order::Added, limit: args.limit, ..args.selection.filter(&library)? };
    if let Some(folder) = &args.atom {
        return write_feeds(&library, &filter, folder, context);
    }
    let count = stream(&library, &filter, context.rows(output)?)?;
    context.console.note(format_args!("exported {count} document(s)"));
    Ok(())
}

fn write_feeds(library: &Library, filter: &Filter, folder: &Path, context: &Context) -> Result<()> {
    ensure!(!folder.is_file(), "{} is a file; name a folder for the feeds", folder.display());
    std::fs::create_dir_all(folder).with_context(|| format!("can't make the folder {}", folder.display()))?;
    let shelves = library.shelves()?;
    let mut written = Vec::new();
    for shelf in filter.shelf.map_or_else(|| shelves.named().map(|(shelf, _)| shelf).collect(), |shelf| vec![shelf]) {
        let (path, feed) =
            (folder.join(feed_file(shelf)), library.atom(shelf, filter.limit.unwrap_or(FEED_ENTRIES), None)?);
        let mut file = create_file(&path)?;
        file.write_all(feed.as_bytes())
            .and_then(|()| file.commit())
            .with_context(|| format!("can't write {}", path.display()))?;
        written.push(json!({ "file": path.to_string_lossy(), "topic": library.shelf_name(shelf)? }));
    }
    let mut rows = context.rows(None)?;
    rows.write(&written)?;
    rows.finish()
}

/// Prints a few documents.
pub(super) fn show(records: &[Record], context: &Context) -> Result<()> {
    let mut rows = with_columns(context.rows(None)?, records.iter().any(|record| record.similarity.is_some()));
    write(records, &mut rows)?;
    rows.finish()
}

/// Prints any number of documents, and counts them.
fn stream(library: &Library, filter: &Filter, rows: Rows) -> Result<u32> {
    let (mut rows, mut batch, mut count) = (with_columns(rows, false), Vec::new(), 0);
    library.for_each(filter, |record| {
        batch.push(record);
        count += 1;
        if count % 512 == 0 { write(&std::mem::take(&mut batch), &mut rows) } else { Ok(()) }
    })?;
    write(&batch, &mut rows)?;
    rows.finish().map(|()| count)
}

fn with_columns(rows: Rows, is_ranked: bool) -> Rows {
    let names = match rows.format() {
        Format::Table => "id similarity date topic confidence title",
        _ => "id similarity date topic topic_id subtopic confidence corrected title url source label text fields",
    };
    rows.columns(names.split(' ').filter(|&name| is_ranked || name != "similarity"))
}

fn write(records: &[Record], rows: &mut Rows) -> Result<()> {
    if rows.format() != Format::Table {
        return rows.write(records);
    }
    let line = |record: &Record| {
        let Record { id, similarity, verdict, date, number, .. } = record;
        // A table would cut a long id, which could then not be copied.
        let id = if id.len() > 12 { format!("@{number}") } else { id.clone() };
        let (day, topic) = (date.strftime("%F").to_string(), verdict.topic.as_deref().unwrap_or("-"));
        let (confidence, similarity) =
            (format!("{:.2}", verdict.confidence), similarity.map(|value| format!("{value:.2}")));
        json!({ "id": id, "similarity": similarity, "date": day, "topic": topic, "confidence": confidence, "title": record.heading() })
    };
    rows.write(&Vec::from_iter(records.iter().map(line)))
}
