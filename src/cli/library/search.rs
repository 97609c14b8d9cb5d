//! `latenta library search` and `similar`.

use std::num::NonZeroU32;

use anyhow::Result;

use super::files::Files;
use super::records::show;
use crate::cli::Context;
use crate::library::{Library, LibraryError, SEARCH_RESULTS};

const TOP: NonZeroU32 = NonZeroU32::new(SEARCH_RESULTS).expect("it is above zero");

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

pub(super) fn search(args: &Search, files: &Files, context: &Context) -> Result<()> {
    let mut library = Library::open(&files.library)?;
    let loaded = files.load_model(&mut library, context)?.ok_or(LibraryError::NoModel)?;
    show(&library.search(&loaded, args.query.join(" "), args.top.get() as usize)?, context)
}

pub(super) fn similar(args: &Similar, files: &Files, context: &Context) -> Result<()> {
    show(&files.open(context)?.similar(&args.id, args.top.get() as usize)?, context)
}
