//! What counting gives.

use jiff::civil::Date;
use serde::Serialize;

use super::changes::{Peak, TopicChange};
use super::period::Period;
use super::slices::Slice;
use crate::Topic;

/// Each topic's documents by period, by group or by both, and what changed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trends<'m> {
    /// How many documents were counted.
    pub documents: usize,
    /// The length of the periods; none if dates were not used, or no document has one.
    pub period: Option<Period>,
    /// The comparison of two periods or groups, ranked.
    pub changes: Vec<TopicChange<'m>>,
    /// The peaks over time, clearest first.
    pub peaks: Vec<Peak<'m>>,
    /// How many documents are in no period because they have no date.
    pub undated: usize,
    /// How many are in none because their date is a placeholder, such as 1970-01-01, or lies far from all the rest.
    pub stray_dates: usize,
    /// If the column holds numbers, how many of its filled cells don't, and so are left out of the means.
    pub not_numbers: Option<usize>,
    /// The last is none, for no topic.
    pub(crate) topics: Vec<Option<&'m Topic>>,
    /// The groups' names, with none for the blank cells; empty without a column.
    pub(crate) groups: Vec<Option<String>>,
    pub(crate) slices: Vec<Slice>,
}

/// One topic in one period, one group, or one period of one group.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TrendRow<'t> {
    /// If counted by a column, its value, which is none for a blank cell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<Option<&'t str>>,
    /// If counted by period, its name, such as `2024-W09`, which is none for the documents without a usable date.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub period: Option<Option<String>>,
    /// The period's first day.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<Option<Date>>,
    /// The topic's name; none for the documents with no topic.
    pub topic: Option<&'t str>,
    /// Its id.
    pub topic_id: Option<u32>,
    /// Its documents there.
    pub count: usize,
    /// All documents there.
    pub total: usize,
    /// `count / total`.
    pub share: f64,
    /// If the column holds numbers, their mean in this topic and period, over all groups.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean: Option<Option<f64>>,
}

impl Trends<'_> {
    /// A row for every topic, and for no topic, in each group and period that has documents.
    pub fn rows(&self) -> impl Iterator<Item = TrendRow<'_>> {
        let periods = Slice::by_period(&self.slices, self.topics.len());
        let cells =
            self.slices.iter().flat_map(|slice| self.topics.iter().enumerate().map(move |topic| (slice, topic)));
        cells.map(move |(slice, (column, topic))| TrendRow {
            group: self.groups.get(slice.group).map(Option::as_deref),
            period: self.period.map(|period| slice.period.map(|index| period.name(index))),
            start: self.period.map(|period| slice.period.map(|index| period.first_day(index))),
            topic: topic.map(|topic| &*topic.name),
            topic_id: topic.map(|topic| topic.id),
            count: slice.of(column).count,
            total: slice.documents,
            share: slice.of(column).share(),
            mean: self.not_numbers.map(|_| periods[&slice.period].mean(column)),
        })
    }
}
