//! A model and documents in, one self-contained HTML page out.
//!
//! A [`Report`] classifies documents a batch at a time. It counts all of them but keeps only a few examples and a
//! seeded sample for the map, so neither its memory nor the page grows with their number.
//!
//! ```
//! use latenta::report::Report;
//! use latenta::{Document, Model};
//!
//! let texts = ["A late goal won the match", "The match had no goal", "Bake the bread", "Bread is slow to bake"];
//! let model = Model::params().topics(2).fit(texts)?;
//!
//! let mut report = Report::new(&model).title("Notes");
//! report.add(&[Document::new("a", "Who scored the goal?"), Document::new("b", "Bake it for an hour")])?;
//! assert!(report.finish()?.contains("<title>Notes</title>"));
//! # Ok::<(), latenta::Error>(())
//! ```

mod builder;
mod changes;
mod chart;
mod data;
mod entry;
pub(crate) mod format;
mod groups;
mod labels;
mod map;
mod matrix;
mod page;
mod privacy;
mod style;
mod timeline;
mod topics;

pub use builder::{Report, ReportOptions};
pub(crate) use style::{STYLESHEET, topic_class};
