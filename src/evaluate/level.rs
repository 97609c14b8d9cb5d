//! Topics or subtopics.

use crate::spelled::spelled;
use crate::{Answer, Topic};

/// One of a model's two levels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Level {
    /// The broad topics.
    #[default]
    Topics,
    /// Their subtopics. A topic that has none stands for itself.
    Subtopics,
}

spelled!(Level as "level" { "topics" => Topics, "subtopics" => Subtopics });

impl Level {
    /// The name of an answer's topic at this level.
    pub(crate) fn name<'m>(self, answer: &Answer<'m>) -> Option<&'m str> {
        answer.subtopic.filter(|_| self == Self::Subtopics).or(answer.topic)
    }

    /// The id of an answer's topic at this level.
    pub(crate) fn id(self, answer: &Answer) -> Option<u32> {
        answer.subtopic_id.filter(|_| self == Self::Subtopics).or(answer.topic_id)
    }
}

/// Each of `topics`, followed by its subtopics.
pub(crate) fn both_levels(topics: &[Topic]) -> impl Iterator<Item = &Topic> {
    topics.iter().flat_map(|topic| std::iter::once(topic).chain(&topic.subtopics))
}
