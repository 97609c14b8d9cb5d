//! `latenta library topics`, `list` and `versions`.

use anyhow::Result;

use super::files::Files;
use super::records::stream;
use super::selection::Selection;
use crate::cli::Context;
use crate::cli::rows::Format;
use crate::library::{Filter, Library, Order, Record, Version};

/// What fits on a screen.
const TABLE_ROWS: u32 = 40;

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

pub(super) fn topics(files: &Files, context: &Context) -> Result<()> {
    let overview = files.open(context)?.overview()?;
    let mut rows = context.rows(None)?.columns(["id", "name", "size", "terms"]);
    rows.write(&overview.topics)?;
    context.console.note(format_args!("{} document(s), {} uncategorised", overview.documents, overview.uncategorised));
    rows.finish()
}

pub(super) fn versions(id: &str, files: &Files, context: &Context) -> Result<()> {
    let Record { mut versions, stored, title, text, .. } = Library::open(&files.library)?.record(id)?;
    versions.push(Version { stored, title, text });
    let mut rows = context.rows(None)?;
    rows.write(&versions)?;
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
