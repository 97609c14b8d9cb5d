//! Topics by the values of a column.

use super::changes::{ChangeList, Name};
use crate::evaluate::Level;
use crate::trends::{Slice, TrendCounter};
use crate::{Model, Result};

/// As many groups as fit across a printed page.
const MAX_COLUMNS: usize = 12;

pub struct GroupTable<'r> {
    pub by: &'r str,
    pub changes: Option<ChangeList<'r>>,
    /// The largest groups in their order, and any others together.
    pub columns: Vec<(String, Slice)>,
    pub all: Slice,
    /// Each topic with its column in a slice, largest first.
    pub rows: Vec<(Name<'r>, usize)>,
    /// If the column holds numbers, how many of its cells don't.
    pub not_numbers: Option<usize>,
}

impl<'r> GroupTable<'r> {
    pub fn new(model: &'r Model, by: &'r str, counter: &TrendCounter<'r>) -> Result<Self> {
        let trends = counter.trends(None, Level::Topics)?;
        let subtopics = model.has_subtopics().then(|| counter.trends(None, Level::Subtopics)).transpose()?;
        let fine_changes = subtopics.map(|trends| trends.changes).unwrap_or_default();
        // A bare number doesn't read as the name of a group.
        let label = |name: &str| if name.contains(char::is_alphabetic) { name.into() } else { format!("{by} {name}") };
        let changes = ChangeList::new(model, &trends.changes, &fine_changes, label);

        let (topics, mut slices) = (trends.topics.len(), Vec::from_iter(&trends.slices));
        slices.sort_by_key(|slice| std::cmp::Reverse(slice.documents));
        let others = if slices.len() > MAX_COLUMNS { slices.split_off(MAX_COLUMNS - 1) } else { Vec::new() };
        slices.sort_by_key(|slice| slice.group);
        let name = |slice: &Slice| trends.groups[slice.group].clone().unwrap_or_else(|| "(blank)".into());
        let mut columns = Vec::from_iter(slices.into_iter().map(|slice| (name(slice), slice.clone())));
        columns.extend((!others.is_empty()).then(|| (format!("{} others", others.len()), Slice::sum(others, topics))));

        let all = Slice::sum(&trends.slices, topics);
        let rows = trends.topics.iter().enumerate().filter(|&(column, _)| all.of(column).count > 0);
        let mut rows =
            Vec::from_iter(rows.map(|(column, topic)| (Name::new(model, topic.map(|topic| topic.id)), column)));
        rows.sort_by_key(|(name, column)| (name.id.is_none(), std::cmp::Reverse(all.of(*column).count)));
        Ok(Self { by, changes, columns, all, rows, not_numbers: trends.not_numbers })
    }
}
