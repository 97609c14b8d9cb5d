//! What became of each topic in an update.

use std::fmt;

use serde::Serialize;

use super::{Model, Topic};

/// What became of a topic in an update, judged by its share of the documents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Trend {
    /// It is new.
    Appeared,
    /// Its share rose by a quarter or more.
    Grew,
    /// Its share is about the same.
    Steady,
    /// Its share fell by a fifth or more.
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

/// One topic before and after an update.
#[derive(Clone, Debug, PartialEq, Serialize)]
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
}

/// A topic with less than this part of its former share is absent; what it still gets are strays.
const QUIET: f64 = 0.1;

/// Whether a topic that had `before` documents is absent with `now`, in a corpus `scale` times as large. It must
/// have lost documents too, not just share.
fn is_absent(before: usize, now: usize, scale: f64) -> bool {
    now == 0 || (now as f64 <= QUIET * scale * before as f64 && now * 2 < before)
}

pub(super) fn changes(old: &Model, new: &Model) -> Vec<Change> {
    let scale = new.summary.documents as f64 / old.summary.documents.max(1) as f64;
    let change = |topic: &Topic, change, previous_size, size| Change {
        id: topic.id,
        name: topic.name.clone(),
        change,
        previous_size,
        size,
    };
    let of_new = |topic: &Topic| {
        let Some(before) = old.topic(topic.id) else { return change(topic, Trend::Appeared, 0, topic.size) };
        // With old and new documents together, a topic can lose share without losing a document, or the reverse.
        let trend = match topic.size as f64 / (scale * before.size as f64) {
            _ if is_absent(before.size, topic.size, scale) => Trend::Quiet,
            1.25.. => Trend::Grew,
            ..0.8 if topic.size * 10 < before.size * 9 => Trend::Shrank,
            _ => Trend::Steady,
        };
        change(topic, trend, before.size, topic.size)
    };
    let pruned = old
        .topics
        .iter()
        .filter(|topic| new.topic(topic.id).is_none())
        .map(|topic| change(topic, Trend::Pruned, topic.size, 0));
    new.topics.iter().map(of_new).chain(pruned).collect()
}
