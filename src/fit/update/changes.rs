//! What became of each topic in an update.

use std::fmt;

use serde::Serialize;

use crate::{Model, Topic};

/// A topic with less than this part of its former share is absent; the few documents that it still gets are mistakes.
const QUIET: f64 = 0.1;
/// A share has changed if it is this many times the former one, or that is this many times it,
const CHANGED: f64 = 1.25;
/// and the two differ by this many standard errors.
const STANDARD_ERRORS: f64 = 2.0;

/// What became of a topic in an update, judged by its share of the documents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Trend {
    /// It is new.
    Appeared,
    /// Its share rose by a quarter or more, and by more than chance.
    Grew,
    /// Its share is about the same.
    Steady,
    /// Its share fell by a fifth or more, and by more than chance.
    Shrank,
    /// It has less than a tenth of its share, and is kept.
    Quiet,
    /// It was absent, and is dropped.
    Pruned,
}

impl fmt::Display for Trend {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// One topic before and after an update; or a subtopic that is new, pruned or renamed.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// The topic's id.
    pub id: u32,
    /// Its name.
    pub name: String,
    /// What became of it.
    pub change: Trend,
    /// Its size before.
    pub previous_size: usize,
    /// Its size now.
    pub size: usize,
    /// Its share of the documents of the previous fit or update.
    pub previous_share: f32,
    /// Its share of this update's documents.
    pub share: f32,
    /// The name that it had, if that was made of its terms and no longer described it.
    pub previous_name: Option<String>,
    /// For a subtopic, the id of its topic.
    pub parent_id: Option<u32>,
}

/// The trend from `before` to `now`, each a size and the number of all documents.
pub(super) fn trend(before: (usize, usize), now: (usize, usize)) -> Trend {
    let [(was, of), (is, all)] = [before, now].map(|(size, all)| (size as f64, all.max(1) as f64));
    let (ratio, pooled) = ((is / all) / (was / of), (was + is) / (of + all));
    let is_clear =
        (is / all - was / of).abs() > STANDARD_ERRORS * (pooled * (1.0 - pooled) * (1.0 / of + 1.0 / all)).sqrt();
    match ratio {
        // A topic that is merely outnumbered, among old and new documents together, has not lost its documents.
        _ if is == 0.0 || (ratio <= QUIET && 2.0 * is < was) => Trend::Quiet,
        CHANGED.. if is_clear || before.1 == 0 => Trend::Grew,
        _ if is_clear && ratio * CHANGED <= 1.0 => Trend::Shrank,
        _ => Trend::Steady,
    }
}

pub(super) fn changes(old: &Model, new: &Model) -> Vec<Change> {
    let (of, all) = (old.summary.documents, new.summary.documents);
    let row = |before: Option<&Topic>, now: Option<&Topic>, parent_id| {
        let (topic, [previous_size, size]) =
            (now.or(before)?, [before, now].map(|topic| topic.map_or(0, |topic| topic.size)));
        let change = match (before, now) {
            (None, _) => Trend::Appeared,
            (_, None) => Trend::Pruned,
            _ => trend((previous_size, of), (size, all)),
        };
        let previous_name = before.map(|before| before.name.clone()).filter(|name| *name != topic.name);
        let [previous_share, share] =
            [(previous_size, of), (size, all)].map(|(size, all)| (size as f32 / all.max(1) as f32 * 1e4).round() / 1e4);
        Some(Change {
            id: topic.id,
            name: topic.name.clone(),
            change,
            previous_size,
            size,
            previous_share,
            share,
            previous_name,
            parent_id,
        })
    };
    let mut changes = Vec::new();
    for topic in &new.topics {
        let before = old.topic(topic.id);
        changes.extend(row(before, Some(topic), None));
        let kept =
            topic.subtopics.iter().filter_map(|subtopic| row(old.topic(subtopic.id), Some(subtopic), Some(topic.id)));
        changes.extend(kept.filter(|change| change.change == Trend::Appeared || change.previous_name.is_some()));
        let gone =
            before.iter().flat_map(|before| &before.subtopics).filter(|subtopic| new.topic(subtopic.id).is_none());
        changes.extend(gone.filter_map(|subtopic| row(Some(subtopic), None, Some(topic.id))));
    }
    changes.extend(
        old.topics
            .iter()
            .filter(|topic| new.topic(topic.id).is_none())
            .filter_map(|topic| row(Some(topic), None, None)),
    );
    changes
}
