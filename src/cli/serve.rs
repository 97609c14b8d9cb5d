//! `latenta serve`.

use anyhow::{Result, bail};

use super::Context;

/// Serve the model over HTTP
#[derive(clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_args: Args, _context: &Context) -> Result<()> {
    bail!("`serve` is not built yet")
}
