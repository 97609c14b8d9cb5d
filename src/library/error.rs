//! Why the library could not do what was asked.

use std::path::PathBuf;

use rusqlite::{ErrorCode, ffi};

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

    #[error("the library can't be written ({0}); make room on the disk, or check that it and its folder are writable")]
    Unwritable(String),

    #[error("another program changed the library while it was being read without write access; try again")]
    Changed,

    #[error(
        "a server is keeping the library classified with {}; use that model, or stop the server first",
        model.display()
    )]
    Served { model: PathBuf },

    #[error("the library can't be read or written: {0}")]
    Database(rusqlite::Error),

    #[error("no document has the id {0:?}; give an id as the library lists it")]
    UnknownDocument(String),

    #[error("there is no topic {name:?}; the library's topics are {known}")]
    UnknownTopic { name: String, known: String },

    #[error("the library has no topics yet; fit a model on it, and name that with --model")]
    NoModel,

    #[error("the library is being classified with another model; try again shortly")]
    OtherModel,

    #[error(
        "{0:?} is not an http or https address; give a feed's full address or an OPML file, and in a password write / \
         as %2F, ? as %3F and # as %23"
    )]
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

/// How SQLite reports a full disk or a quota, other than as such.
const WRITE_ERRORS: [i32; 4] =
    [ffi::SQLITE_IOERR_WRITE, ffi::SQLITE_IOERR_TRUNCATE, ffi::SQLITE_IOERR_SHMOPEN, ffi::SQLITE_IOERR_SHMSIZE];

impl From<rusqlite::Error> for LibraryError {
    fn from(error: rusqlite::Error) -> Self {
        let is_write = |error: &ffi::Error| WRITE_ERRORS.contains(&error.extended_code);
        match error.sqlite_error_code() {
            Some(ErrorCode::ReadOnly | ErrorCode::DiskFull) => Self::Unwritable(error.to_string()),
            _ if error.sqlite_error().is_some_and(is_write) => Self::Unwritable(error.to_string()),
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
