//! `latenta categories`.

use std::io::{self, Write};

use anyhow::Result;

use crate::Category;

/// Print a built-in set of categories, to edit and give to `fit --categories`
#[derive(clap::Args)]
#[command(after_help = "Example:\n  latenta categories news > sections.toml")]
pub(super) struct Args {
    /// The set: news
    name: String,
}

pub(super) fn run(args: Args) -> Result<()> {
    Ok(io::stdout().write_all(Category::built_in_file(&args.name)?.as_bytes())?)
}
