//! The counts as a table: a slice for each group and period, with a column for each topic.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::counts::{Count, Key};
use crate::evaluate::Level;
use crate::stats::Proportion;
use crate::{Error, Model, Result, Topic};

/// Ten times the rows of a spreadsheet, and about 240 MB.
const MAX_ROWS: usize = 10_000_000;

/// The documents of one group in one period.
#[derive(Clone, Debug)]
pub(crate) struct Slice {
    /// The group's place; 0 without a column.
    pub group: usize,
    /// The period's index; none for documents with no date, or where dates are not used.
    pub period: Option<i64>,
    pub documents: usize,
    /// For each topic.
    pub(super) counts: Vec<Count>,
}

impl Slice {
    /// The documents of the topic in this column, out of all.
    pub fn of(&self, topic: usize) -> Proportion {
        Proportion { count: self.counts[topic].documents, total: self.documents }
    }

    /// The mean of the column's numbers in a topic.
    pub fn mean(&self, topic: usize) -> Option<f64> {
        self.counts[topic].mean()
    }

    /// All of `slices` together, with this many topics.
    pub fn sum<'s>(slices: impl IntoIterator<Item = &'s Self>, topics: usize) -> Self {
        let mut sum = Self::empty(0, None, topics);
        slices.into_iter().for_each(|slice| sum.add(slice));
        sum
    }

    /// The groups of each period together.
    pub(super) fn by_period(slices: &[Self], topics: usize) -> BTreeMap<Option<i64>, Self> {
        let mut periods = BTreeMap::new();
        for slice in slices {
            periods.entry(slice.period).or_insert_with(|| Self::empty(0, slice.period, topics)).add(slice);
        }
        periods
    }

    fn empty(group: usize, period: Option<i64>, topics: usize) -> Self {
        Self { group, period, documents: 0, counts: vec![Count::default(); topics] }
    }

    fn add(&mut self, other: &Self) {
        self.documents += other.documents;
        self.counts.iter_mut().zip(&other.counts).for_each(|(sum, count)| sum.add(*count));
    }

    /// These documents without those of `part`. Only the numbers of documents are right.
    pub(super) fn without(&self, part: &Self) -> Self {
        let less =
            |(all, own): (&Count, &Count)| Count { documents: all.documents - own.documents, ..Count::default() };
        let counts = self.counts.iter().zip(&part.counts).map(less).collect();
        Self { documents: self.documents - part.documents, counts, ..*self }
    }
}

/// The counted cells, with the column of each topic.
pub(super) struct Table<'m> {
    /// The last is none, for no topic.
    pub topics: Vec<Option<&'m Topic>>,
    columns: HashMap<Option<u32>, usize>,
    cells: Vec<(Key, Count)>,
}

impl<'m> Table<'m> {
    pub fn new(model: &'m Model, level: Level, cells: Vec<(Key, Count)>) -> Self {
        let seen = foldhash::HashSet::from_iter(cells.iter().filter_map(|(key, _)| key.topic));
        let (mut topics, mut columns) = (Vec::new(), HashMap::default());
        for topic in model.topics() {
            if level == Level::Topics || topic.subtopics.is_empty() || seen.contains(&topic.id) {
                topics.push(Some(topic));
                columns.insert(Some(topic.id), topics.len() - 1);
            }
            for subtopic in &topic.subtopics {
                topics.extend((level == Level::Subtopics).then_some(Some(subtopic)));
                columns.insert(Some(subtopic.id), topics.len() - 1);
            }
        }
        topics.push(None);
        Self { topics, columns, cells }
    }

    /// A slice for each group and period that `place` gives a cell, in their order, with the undated last in a group.
    pub fn slices(&self, place: impl Fn(&Key) -> Option<(usize, Option<i64>)>) -> Result<Vec<Slice>> {
        let (mut slices, width) = (BTreeMap::new(), self.topics.len());
        for (key, count) in &self.cells {
            let Some((group, period)) = place(key) else { continue };
            let empty = || Slice::empty(group, period, width);
            let slice = slices.entry((group, period.is_none(), period)).or_insert_with(empty);
            slice.documents += count.documents;
            slice.counts[self.columns.get(&key.topic).copied().unwrap_or(width - 1)].add(*count);
            if slices.len() * width > MAX_ROWS {
                let rule = "less: take a longer period, a column with fewer values, or topics instead of subtopics";
                return Err(Error::invalid("the number of rows", format!("over {MAX_ROWS}"), rule));
            }
        }
        Ok(slices.into_values().collect())
    }
}
