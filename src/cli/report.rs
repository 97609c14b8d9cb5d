//! `latenta report`.

use anyhow::{Result, bail};

use super::Context;

/// Write an HTML report on a model and its documents
#[derive(clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_args: Args, _context: &Context) -> Result<()> {
    bail!("`report` is not built yet")
}
