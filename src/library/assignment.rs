//! A model's answer as the library stores it, and as it shows it once corrections are applied.

use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

use crate::{Answer, AnswerField, ClassifyOptions};

/// The fields of an [`Answer`] that the tables have columns for, because lists select by them or a correction
/// changes them. Every other is stored by name, so that a new one needs no new format.
const COLUMNS: [&str; 5] = ["topic", "topic_id", "confidence", "subtopic", "subtopic_id"];

/// A stored document's topic: the model's [`Answer`], unless a person has corrected it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Assignment {
    /// The topic's name; none if the document is uncategorised.
    pub topic: Option<String>,
    /// The topic's id.
    pub topic_id: Option<u32>,
    /// The probability that the topic is right; 1 if a person chose it.
    pub confidence: f32,
    /// Whether a person chose it.
    pub corrected: bool,
    /// The subtopic's name, if the topic has subtopics.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subtopic: Option<String>,
    /// The subtopic's id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subtopic_id: Option<u32>,
    /// The answer's other fields, such as `reason` and `subtopic_confidence`.
    #[serde(flatten)]
    pub details: Map<String, Value>,
}

impl Assignment {
    /// The fields of an [`Answer`] that the library keeps. In its rows, `similarity` is that to a search's query.
    pub fn fields() -> impl Iterator<Item = &'static AnswerField> + Clone {
        let is_kept = |field: &&AnswerField| {
            field.name != "similarity" && field.presence.is_possible(true, &ClassifyOptions::default())
        };
        Answer::FIELDS.iter().filter(is_kept)
    }

    /// Why the document has no topic.
    pub fn reason(&self) -> Option<&str> {
        self.details.get("reason")?.as_str()
    }
}

/// What is stored of a model's answer. The default is that of a document still to be classified.
#[derive(Default)]
pub(super) struct StoredAnswer {
    pub topic: Option<u32>,
    pub subtopic: Option<u32>,
    pub confidence: f32,
    /// [`Assignment::details`] as JSON, unless there are none.
    pub details: Option<String>,
    pub vector: Vec<i16>,
}

impl StoredAnswer {
    pub fn new(answer: &Answer, vector: Vec<i16>) -> Self {
        let others = Assignment::fields().filter(|field| !COLUMNS.contains(&field.name));
        let details = others.map(|field| (field.name, field.value(answer))).filter(|(_, value)| !value.is_empty());
        Self {
            topic: answer.topic_id,
            subtopic: answer.subtopic_id,
            confidence: answer.confidence,
            details: json_object(details),
            vector,
        }
    }
}

/// The `entries` as a JSON object, written without copying them; none if there are none.
pub(super) fn json_object<K: Serialize>(entries: impl Iterator<Item = (K, impl Serialize)>) -> Option<String> {
    let (mut entries, mut json) = (entries.peekable(), Vec::new());
    entries.peek()?;
    serde_json::Serializer::new(&mut json).collect_map(entries).expect("the keys are strings");
    String::from_utf8(json).ok()
}
