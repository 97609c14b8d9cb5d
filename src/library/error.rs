//! Why the library could not do what was asked.

use std::path::PathBuf;

use rusqlite::ErrorCode;

use crate::input::InputError;
use crate::search::SearchError;

/// Each message gives the cause and then the remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum LibraryError {
    #[error("there is no library at {}; `library add` or `library subscribe` starts one", .0.display())]
    Missing(PathBuf),

    #[error("{} is not a Latenta library; name another file", .0.display())]
    Foreign(PathBuf),

    #[error("can't open the library {}; check that its folder exists and can be written to", .0.display())]
    Unopenable(PathBuf),

    #[error(
        "{} is from a newer release (library format {found}; this one reads up to {supported}); upgrade Latenta",
        path.display()
    )]
    Newer { path: PathBuf, found: u32, supported: u32 },

    #[error("the library is damaged ({0}); restore it from a copy")]
    Damaged(rusqlite::Error),

    #[error("another program has kept the library locked for a minute; try again when it has finished")]
    Busy,

    #[error("the library can't be read or written: {0}")]
    Database(rusqlite::Error),

    #[error("no document has the id {0:?}; give an id as the library lists it")]
    UnknownDocument(String),

    #[error("there is no topic {name:?}; the library's topics are {known}")]
    UnknownTopic { name: String, known: String },

    #[error("the library has no topics yet; fit a model on it, and name that with --model")]
    NoModel,

    #[error("the library is being sorted with another model; try again shortly")]
    OtherModel,

    #[error("{0:?} is not an http or https address; give a feed's full address, or an OPML file")]
    NotAFeedUrl(String),

    #[error("there is no subscription to {0:?}; give an address as `library subscriptions` prints it")]
    NotSubscribed(String),

    #[error("{} can't be read as OPML ({cause}); export the subscriptions again", path.display())]
    Opml { path: PathBuf, cause: String },

    #[error(transparent)]
    Search(#[from] SearchError),

    #[error(transparent)]
    Engine(#[from] crate::Error),
}

impl From<rusqlite::Error> for LibraryError {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseBusy) => Self::Busy,
            Some(ErrorCode::DatabaseCorrupt) => Self::Damaged(error),
            _ => Self::Database(error),
        }
    }
}

impl From<LibraryError> for InputError {
    fn from(error: LibraryError) -> Self {
        Self::Other(Box::new(error))
    }
}
