//! `latenta library`.

use anyhow::{Result, bail};

use super::Context;

/// Keep, fetch and search a library of classified documents
#[derive(clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_args: Args, _context: &Context) -> Result<()> {
    bail!("`library` is not built yet")
}
