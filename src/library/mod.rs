//! Documents and feeds in; one SQLite file that keeps them sorted by topic.
//!
//! A [`Library`] stores documents with or without a model. Once it has [one](Library::set_model), given as a
//! [`LoadedModel`], every document has a topic or is uncategorised, and can be listed, searched and corrected. Any number
//! of processes may use one file at a time.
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
mod assignment;
mod atom;
mod corrections;
mod download;
mod error;
mod fetch;
mod file;
mod identity;
mod list;
mod loaded_model;
mod model_file;
mod opml;
mod reader;
mod reclassify;
mod record;
mod search;
mod subscriptions;
mod topics;

pub use add::{Added, Outcome};
pub use assignment::Assignment;
#[cfg(feature = "server")]
pub(crate) use atom::{FEED_ENTRIES, feed_file, xml_text};
pub use corrections::Correction;
pub use download::FetchOptions;
pub use error::LibraryError;
pub use fetch::{FetchStatus, Fetched};
pub use file::{FORMAT_VERSION, is_library};
pub use list::{Filter, Order};
pub use loaded_model::LoadedModel;
pub use model_file::ModelFile;
pub use opml::read_opml;
pub use reader::{Labels, LibraryReader};
pub use reclassify::Reclassified;
pub use record::Record;
#[cfg(feature = "server")]
pub(crate) use search::SEARCH_RESULTS;
pub use subscriptions::Subscription;
pub(crate) use subscriptions::web_url;
pub use topics::{Overview, TopicRef, TopicSize};

/// One connection to a library. Each thread opens its own.
#[derive(Debug)]
pub struct Library {
    db: rusqlite::Connection,
}

type Result<T, E = LibraryError> = std::result::Result<T, E>;

/// A stored time.
fn timestamp(seconds: i64) -> jiff::Timestamp {
    jiff::Timestamp::from_second(seconds).unwrap_or_default()
}

fn now() -> i64 {
    jiff::Timestamp::now().as_second()
}

/// The number of the newest document; 0 if there is none.
fn last_number(db: &rusqlite::Connection) -> Result<i64> {
    Ok(db.query_row("SELECT ifnull(max(number), 0) FROM documents", [], |row| row.get(0))?)
}
