//! Documents and feeds in; one SQLite file that keeps them sorted by topic.
//!
//! A [`Library`] stores documents with or without a model. Once it has [one](Library::set_model), given as a
//! [`LoadedModel`], every document has a topic or is uncategorised, and can be listed, searched and corrected. Any
//! number of processes may use one file at a time.
//!
//! ```
//! use latenta::library::{Filter, Library, LoadedModel};
//! use latenta::{Document, Model};
//!
//! let texts = ["goal striker", "goal match", "striker match", "bread oven", "bread dough", "oven dough"];
//! let loaded = LoadedModel::new(Model::params().topics(2).fit(texts)?);
//!
//! # let folder = tempfile::tempdir().unwrap();
//! # let path = folder.path().join("news.sqlite");
//! let mut library = Library::create(&path)?;
//! library.set_model(&loaded, &())?;
//! library.add(&[Document::new("a", "A late goal"), Document::new("b", "Bread from the oven")], Some(&loaded))?;
//!
//! assert_eq!(library.list(&Filter::default())?.len(), 2);
//! assert_eq!(library.search(&loaded, "oven", 1)?[0].id, "b");
//! # Ok::<(), latenta::library::LibraryError>(())
//! ```

mod add;
mod address;
mod assignment;
mod atom;
mod columns;
mod corrections;
mod discovery;
mod doubt;
mod download;
mod error;
mod feed_link;
mod fetch;
mod file;
mod generations;
mod grouping;
mod identity;
mod list;
mod loaded_model;
mod migration;
mod model_file;
mod opml;
mod proxy;
mod reader;
mod reclassify;
mod record;
mod remove;
mod search;
mod server_lock;
mod stories;
mod subscriptions;
mod topics;
mod update;
mod vectors;
mod word_index;

pub use add::{Added, Outcome};
#[cfg(feature = "cli")]
pub(crate) use address::{feed_url, shown};
pub use assignment::Assignment;
pub use atom::AtomOptions;
#[cfg(feature = "server")]
pub(crate) use atom::{FEED_ENTRIES, feed_file, xml_text};
pub use corrections::{Correction, Detached};
pub use discovery::discover_feed;
pub use download::FetchOptions;
pub use error::LibraryError;
pub use fetch::{FetchStatus, Fetched};
pub use file::is_library;
pub use list::{Filter, Order};
pub use loaded_model::LoadedModel;
pub use migration::FORMAT_VERSION;
pub use model_file::ModelFile;
pub use opml::read_opml;
pub use reader::{Labels, LibraryReader};
pub use reclassify::Reclassified;
pub use record::{Record, Version};
pub use remove::Removed;
#[cfg(feature = "server")]
pub(crate) use search::SEARCH_RESULTS;
#[cfg(feature = "server")]
pub(crate) use server_lock::ServerLock;
pub use stories::Story;
#[cfg(feature = "server")]
pub(crate) use stories::{Position, Start};
pub use subscriptions::{Subscribed, Subscription};
pub use topics::{Overview, Subtopic, TopicRef, TopicSize};

/// One connection to a library. Each thread opens its own.
#[derive(Debug)]
pub struct Library {
    db: rusqlite::Connection,
    /// Absolute, with links resolved.
    path: std::path::PathBuf,
    /// If it could only be opened for reading, the state of its file then.
    read_only_since: Option<file::Stamp>,
    defers_stories: bool,
}

type Result<T, E = LibraryError> = std::result::Result<T, E>;

/// A stored time.
fn timestamp(seconds: i64) -> jiff::Timestamp {
    jiff::Timestamp::from_second(seconds).unwrap_or_default()
}

fn now() -> i64 {
    jiff::Timestamp::now().as_second()
}

/// The highest number that a document has had; 0 if there has been none.
fn last_number(db: &rusqlite::Connection) -> rusqlite::Result<i64> {
    let sql = "SELECT max(last_removed, ifnull((SELECT max(number) FROM documents), 0)) FROM library";
    db.prepare_cached(sql)?.query_row([], |row| row.get(0))
}
