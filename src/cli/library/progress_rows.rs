//! The rows of a command that stores things.

use anyhow::Result;
use serde::Serialize;

use crate::cli::is_closed_pipe;
use crate::cli::rows::Rows;

/// Rows whose reader may leave, as `head` does, without stopping the storing halfway.
pub(super) struct ProgressRows(pub Rows);

impl ProgressRows {
    pub fn write(&mut self, rows: &[impl Serialize + Sync]) -> Result<()> {
        self.0.write(rows).or_else(|error| if is_closed_pipe(&error) { Ok(()) } else { Err(error) })
    }
}
