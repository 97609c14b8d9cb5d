//! Files, folders and pipes in; batches of [`Document`]s out.
//!
//! [`read`] collects one file or folder. [`open`] streams any number of them as [`Inputs`], which is a [`Reader`]
//! like any other source of documents.
//!
//! ```no_run
//! use latenta::input::{self, InputOptions, Reader};
//!
//! let news = input::read("news.jsonl")?;
//!
//! let options = InputOptions { text_fields: vec!["Review".into()], skip_bad: true, ..Default::default() };
//! let mut inputs = input::open(["reviews.csv.gz", "letters/"], &options)?;
//! inputs.on_skip(|skip| eprintln!("skipped {skip}"));
//! while let Some(batch) = inputs.next_batch()? {
//!     println!("{} documents", batch.len());
//! }
//! # Ok::<(), input::InputError>(())
//! ```

mod columns;
mod date;
mod decode;
mod error;
mod folder;
mod format;
mod formats;
mod guard;
mod inputs;
pub(crate) mod limits;
mod markup;
mod options;
mod origin;
#[cfg(feature = "cli")]
mod overwrite;
mod progress;
mod source;
mod stream;
mod table;
mod tidy;
mod window;

use std::path::Path;

pub use columns::read::{ColumnsRead, TableColumns};
pub use date::{UnreadDates, parse as parse_date};
pub use encoding_rs::Encoding;
pub use error::{Cause, Fault, InputError};
pub use format::Format;
#[cfg(feature = "library")]
pub(crate) use formats::feed::{Feed, parse_feed};
pub use guard::is_catching_panics;
pub use inputs::Inputs;
#[cfg(feature = "library")]
pub(crate) use markup::parse_html;
pub use options::InputOptions;
#[cfg(feature = "cli")]
pub(crate) use overwrite::check_output;
pub use progress::Progress;
pub use tidy::join_fields;
#[cfg(feature = "server")]
pub(crate) use tidy::titled;

use crate::Document;

/// A source of documents.
pub trait Reader: Send {
    /// The next documents in order, about a megabyte of text, or `None` at the end.
    fn next_batch(&mut self) -> Result<Option<Vec<Document>>, InputError>;

    /// All the documents that are left.
    fn read_all(&mut self) -> Result<Vec<Document>, InputError> {
        let mut documents = Vec::new();
        while let Some(batch) = self.next_batch()? {
            documents.extend(batch);
        }
        Ok(documents)
    }
}

/// Streams files and folders in the order given. `-` is standard input.
pub fn open<P: AsRef<Path>>(paths: impl IntoIterator<Item = P>, options: &InputOptions) -> Result<Inputs, InputError> {
    let mut inputs = Inputs::new(options);
    for path in paths {
        inputs.add_path(path)?;
    }
    Ok(inputs)
}

/// Every document of one file or folder. To learn which files of a folder were left out, use [`open`].
pub fn read(path: impl AsRef<Path>) -> Result<Vec<Document>, InputError> {
    open([path], &InputOptions::default())?.read_all()
}
