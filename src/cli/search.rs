//! `latenta search`.

use anyhow::{Result, bail};

use super::Context;

/// Rank documents by how near they are in meaning to a query
#[derive(clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_args: Args, _context: &Context) -> Result<()> {
    bail!("`search` is not built yet")
}
