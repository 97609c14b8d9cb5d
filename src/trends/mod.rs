//! Documents in; each topic's count and share by period or by group, and what rose and fell, out.
//!
//! [`Model::trends`](crate::Model::trends) counts documents that are in memory, and a [`TrendCounter`] takes them a batch
//! at a time. Both give [`Trends`].
//!
//! ```
//! use latenta::trends::{Direction, Period, TrendOptions};
//! use latenta::{Document, Model};
//!
//! let texts = ["A late goal won the match", "The match had no goal", "Bake the bread", "Bread is slow to bake"];
//! let model = Model::params().topics(2).fit(texts)?;
//! let dated = |text, date: &str| vec![Document { date: date.parse().ok(), ..Document::new("", text) }; 10];
//! let documents = [dated("A goal", "2024-01-15T12:00Z"), dated("Fresh bread", "2024-02-15T12:00Z")].concat();
//!
//! let trends = model.trends(&documents, &TrendOptions { period: Some(Period::Month), ..Default::default() })?;
//! let risen = trends.changes.iter().find(|change| change.change == Direction::Rose).unwrap();
//! assert!(risen.topic.unwrap().contains("read") && risen.to == "2024-02");
//! # Ok::<(), latenta::Error>(())
//! ```

mod changes;
mod column;
mod counter;
mod counts;
mod dates;
mod groups;
mod options;
mod pairs;
mod period;
mod result;
mod slices;

pub use changes::{Direction, Peak, TopicChange};
pub use counter::TrendCounter;
pub use options::TrendOptions;
pub use period::Period;
pub use result::{TrendRow, Trends};
#[cfg(feature = "report")]
pub(crate) use slices::Slice;
