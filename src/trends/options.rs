//! What to count by, and what to compare.

use super::period::Period;
use crate::evaluate::Level;

/// The default counts topics by a period that suits the dates, and compares the latest period with the one before.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TrendOptions {
    /// Counts by the values of this key of [`Document::fields`](crate::Document::fields), or of a dotted path there.
    /// Where there is no such key, `label` is the document's label and `site` the host of its link.
    pub by: Option<String>,
    /// The length of a period. With `by`, documents are counted by period only if this is set.
    pub period: Option<Period>,
    /// Whether to count topics or subtopics.
    pub level: Level,
    /// The two periods to compare, such as `2024-Q1` and `2024-04..2024-05`; with `by` and no `period`, the two groups.
    pub compare: Option<[String; 2]>,
    /// Gives no topic where the confidence is lower.
    pub min_confidence: f32,
    /// Counts a document whose label is a topic's name under that topic, as a library's corrections require.
    pub use_labels: bool,
}

impl TrendOptions {
    /// Whether the documents' dates are needed.
    pub fn uses_dates(&self) -> bool {
        self.by.is_none() || self.period.is_some()
    }
}
