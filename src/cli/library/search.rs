//! `latenta library search` and `similar`.

use std::num::NonZeroU32;

use anyhow::Result;

use super::files::Files;
use super::records::show;
use crate::cli::Context;
use crate::cli::search::NOTHING_NEAR;
use crate::library::{Library, Record, SEARCH_RESULTS};

const TOP: NonZeroU32 = NonZeroU32::new(SEARCH_RESULTS).expect("it is above zero");

/// Find the documents that have the words of a query, and those nearest to it in meaning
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

pub(super) fn search(args: &Search, files: &Files, context: &Context) -> Result<()> {
    let mut library = Library::open(&files.library)?;
    let (query, top) = (args.query.join(" "), args.top.get() as usize);
    let found = match files.load_model(&mut library, context)? {
        Some(loaded) => library.search(&loaded, query, top)?,
        None => {
            context.console.note("there is no model yet, so only the words themselves are looked for");
            library.search_words(&query, top)?
        }
    };
    if found.is_empty() {
        context.console.note("no document matches");
    } else if !found.iter().any(Record::is_near) {
        context.console.note(NOTHING_NEAR);
    }
    show(&found, context)
}

pub(super) fn similar(args: &Similar, files: &Files, context: &Context) -> Result<()> {
    show(&files.open(context)?.similar(&args.id, args.top.get() as usize)?, context)
}
