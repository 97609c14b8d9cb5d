//! What a running server reports.

use std::fmt;
use std::net::SocketAddr;

use crate::library::{Detached, Reclassified};
use crate::{Change, Error, Trend};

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
    /// It has fetched the library's feeds.
    Fetched {
        /// How many are followed.
        feeds: usize,
        /// How many entries were new.
        new: usize,
        /// How many feeds could not be read.
        failed: usize,
    },
    /// It has updated the model.
    Updated {
        /// On how many documents.
        documents: usize,
        /// What became of each topic.
        changes: Vec<Change>,
    },
    /// It has removed this many old documents.
    Removed(usize),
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
            Self::Fetched { feeds: 0, .. } => {
                write!(out, "there are no feeds to fetch; follow some with `library subscribe`")
            }
            Self::Fetched { feeds, new, failed } => {
                write!(out, "{new} new document(s) from {feeds} feed(s); {failed} failed")
            }
            Self::Updated { documents, changes } => {
                write!(out, "updated the model on {documents} document(s)")?;
                changes.iter().try_for_each(|Change { name, change, previous_name, .. }| match previous_name {
                    _ if *change == Trend::Appeared => write!(out, "; {name:?} is new"),
                    Some(before) => write!(out, "; {before:?} is now {name:?}"),
                    None => Ok(()),
                })
            }
            Self::Removed(count) => write!(out, "removed {count} old document(s)"),
            Self::Fault(message) => message.fmt(out),
            Self::Stopping => write!(out, "finishing the requests in progress, then stopping"),
        }
    }
}
