//! What a running server reports.

use std::fmt;
use std::net::SocketAddr;

use crate::Error;
use crate::library::{Detached, Reclassified};

/// What the person who runs the server should hear. `Display` gives one line.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event {
    /// It takes requests at this address.
    Listening(SocketAddr),
    /// It has loaded the replaced model file.
    Reloaded,
    /// The replaced model file is bad.
    KeptModel(Error),
    /// It is about to classify the library with a model that lacks the topics of some corrections.
    Detaching(Detached),
    /// It has classified documents of the library.
    Reclassified(Reclassified),
    /// Something failed that was not a client's fault.
    Fault(String),
    /// It is finishing the requests in progress.
    Stopping,
}

impl Event {
    /// Whether something needs putting right.
    pub fn is_warning(&self) -> bool {
        matches!(
            self,
            Self::KeptModel(_)
                | Self::Detaching(_)
                | Self::Fault(_)
                | Self::Reclassified(Reclassified { unmatched: 1.., .. })
        )
    }
}

impl fmt::Display for Event {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Listening(address) => write!(out, "listening on http://{address}"),
            Self::Reloaded => write!(out, "loaded the new model"),
            Self::KeptModel(error) => write!(out, "kept the old model: {error}"),
            Self::Reclassified(reclassified) => reclassified.fmt(out),
            Self::Detaching(detached) => detached.fmt(out),
            Self::Fault(message) => message.fmt(out),
            Self::Stopping => write!(out, "finishing the requests in progress, then stopping"),
        }
    }
}
