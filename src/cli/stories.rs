//! `latenta stories`.

use anyhow::{Result, bail};

use super::Context;

/// Group the documents that report one event
#[derive(clap::Args)]
#[command(after_help = "Example:\n  latenta stories news.jsonl")]
pub(super) struct Args {}

pub(super) fn run(_: Args, _: &Context) -> Result<()> {
    bail!("`stories` is not built yet")
}
