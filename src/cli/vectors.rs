//! `latenta vectors`.

use anyhow::{Result, bail};

use super::Context;

/// Export the vectors of documents or terms
#[derive(clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_args: Args, _context: &Context) -> Result<()> {
    bail!("`vectors` is not built yet")
}
