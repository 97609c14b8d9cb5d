//! Following a long fit, and stopping it.

use std::fmt;

use crate::{Error, Result};

/// A step of fitting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "`Display` describes the variants")]
pub enum Stage {
    Download,
    Embed,
    Vocabulary,
    Lsa,
    Topics,
    Assign,
}

impl fmt::Display for Stage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Download => "downloading the embedder",
            Self::Embed => "embedding sentences",
            Self::Vocabulary => "counting terms",
            Self::Lsa => "finding the latent space",
            Self::Topics => "finding topics",
            Self::Assign => "assigning documents",
        })
    }
}

/// Hears how a fit is going. `()` hears nothing.
pub trait Progress: Sync {
    /// `done` of the stage's `total` bytes or documents; both are 0 for a stage that isn't counted.
    fn report(&self, _stage: Stage, _done: u64, _total: u64) {}

    /// Asked at each report; true ends the work with [`Error::Cancelled`].
    fn is_cancelled(&self) -> bool {
        false
    }
}

impl Progress for () {}

impl dyn Progress + '_ {
    pub(crate) fn reach(&self, stage: Stage, done: usize, total: usize) -> Result<()> {
        self.report(stage, done as u64, total as u64);
        if self.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }
}
