//! A topic's name with its mark, and a ranked list of changes.

use askama::Template;

use super::format;
use super::style::class_of;
use crate::Model;
use crate::trends::{Direction, TopicChange};

/// The changes that a list shows at most.
const MOST: usize = 10;
/// Differences that could be chance fill a list of topics up to this length, so that it is never empty.
const FEWEST: usize = 3;

/// A topic, a subtopic or "No topic", as a button that lists its documents.
#[derive(Template)]
#[template(path = "name.html", config = "src/report/askama.toml")]
pub struct Name<'m> {
    pub id: Option<u32>,
    pub text: &'m str,
    /// For a subtopic, its topic's.
    pub class: String,
}

impl<'m> Name<'m> {
    pub fn new(model: &'m Model, id: Option<u32>) -> Self {
        let parent = model.topics().iter().find(|topic| topic.subtopics.iter().any(|sub| Some(sub.id) == id));
        let text = id.and_then(|id| model.topic(id)).map_or("No topic", |topic| &topic.name);
        Self { id, text, class: class_of(parent.map(|topic| topic.id).or(id)) }
    }
}

pub fn is_subtopic(model: &Model, id: Option<u32>) -> bool {
    id.is_some_and(|id| model.topics().iter().all(|topic| topic.id != id))
}

#[derive(Template)]
#[template(path = "changes.html", config = "src/report/askama.toml")]
pub struct ChangeList<'m> {
    /// What the two sides are called. The second is none if each row has its own group.
    pub from: String,
    pub to: Option<String>,
    /// The topics, and then any subtopics.
    parts: Vec<Part<'m>>,
    /// The difference that fills half a row's bar.
    widest: f64,
}

struct Part<'m> {
    heading: &'static str,
    rows: Vec<(Name<'m>, TopicChange<'m>)>,
    /// How many differ by more than chance, listed or not.
    clear: usize,
}

impl<'m> ChangeList<'m> {
    /// The top of two rankings; none if nothing was compared. `label` rewords the name of a side.
    pub fn new(
        model: &'m Model,
        topics: &[TopicChange<'m>],
        subtopics: &[TopicChange<'m>],
        label: impl Fn(&str) -> String,
    ) -> Option<Self> {
        let first = topics.first()?;
        let part = |heading, changes: Vec<&TopicChange<'m>>, fewest: usize| {
            let clear = changes.iter().filter(|change| change.change != Direction::Steady).count();
            let listed = changes.into_iter().take(clear.clamp(fewest, MOST));
            let mut rows = Vec::from_iter(listed.map(|change| {
                (Name::new(model, change.topic_id), TopicChange { to: label(&change.to), ..change.clone() })
            }));
            let is_steady = |change: &TopicChange| change.change == Direction::Steady;
            rows.sort_by(|(_, a), (_, b)| is_steady(a).cmp(&is_steady(b)).then(b.difference.total_cmp(&a.difference)));
            Part { heading, rows, clear }
        };
        let subtopics = subtopics.iter().filter(|change| is_subtopic(model, change.topic_id));
        let mut parts = vec![part("Topic", topics.iter().collect(), FEWEST), part("Subtopic", subtopics.collect(), 0)];
        parts.retain(|part| !part.rows.is_empty());
        let differences = parts.iter().flat_map(|part| &part.rows).map(|(_, change)| change.difference.abs());
        Some(Self {
            from: label(&first.from),
            to: topics.iter().all(|change| change.to == first.to).then(|| label(&first.to)),
            widest: differences.fold(f64::MIN_POSITIVE, f64::max),
            parts,
        })
    }
}
