//! A query in, the documents that have its words, and the documents or terms nearest to it in the latent space, out.
//!
//! A [`Search`] takes documents a batch at a time and keeps only the best. It is a layer over [`Ranking`], which
//! does the same for vectors from anywhere. [`nearest_terms`] ranks the model's own vocabulary.
//!
//! ```
//! use latenta::lsa::Dims;
//! use latenta::search::Search;
//! use latenta::{Document, Model};
//!
//! let texts = [
//!     "rocket orbit", "rocket planet", "rocket orbit planet", "recipe oven", "recipe bake", "recipe oven bake",
//! ];
//! let model = Model::params().topics(2).dims(Dims::Fixed(2)).fit(texts)?;
//!
//! let mut search = Search::new(&model, "rocket", 1)?;
//! search.add(&[Document::new("a", "Bake it in the oven"), Document::new("b", "A planet in orbit")])?;
//! assert_eq!(search.finish()?[0].item.id, "b");
//! # Ok::<(), latenta::search::SearchError>(())
//! ```

mod documents;
mod query;
mod ranking;
mod terms;
mod words;

pub use documents::Search;
pub use query::NEAR;
#[cfg(feature = "library")]
pub(crate) use query::Query;
pub use ranking::{Hit, Ranking};
pub use terms::nearest_terms;
#[cfg(feature = "library")]
pub(crate) use words::for_each_word;

/// Why there are no results. Each message gives the cause and then the remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SearchError {
    /// The query has no place in the latent space, and nothing has its words.
    #[error("nothing matches the query as it is spelled, and the model knows no word of it; try other words")]
    NoKnownWords,
    /// The document to start from has no place in the latent space.
    #[error("the model knows no word of the document {0:?}; start from another")]
    BlankDocument(String),
    /// The document to start from never came.
    #[error("no document has the id {0:?}; give an id as `classify` prints it for the same input")]
    UnknownId(String),
    /// The model could not give a vector.
    #[error(transparent)]
    Engine(#[from] crate::Error),
}
