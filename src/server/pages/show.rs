//! How the templates write values. They pass everything by reference or by value as they see fit.

use std::borrow::Borrow;

use crate::library::{Record, TopicRef, TopicSize};
use crate::report::format;

/// The classes that give a topic's mark its colour and shape.
pub fn class(topic: impl Into<TopicRef>) -> String {
    match topic.into() {
        TopicRef::Id(id) => crate::report::topic_class(id),
        TopicRef::Uncategorised => String::new(),
    }
}

pub fn count(count: impl Borrow<u32>) -> String {
    format::count(*count.borrow() as usize)
}

pub fn documents(count: impl Borrow<u32>) -> String {
    format::counted(*count.borrow() as usize, "document")
}

pub fn percent(share: impl Borrow<f32>) -> String {
    format::percent(f64::from(*share.borrow()))
}

pub fn terms(topic: &TopicSize) -> String {
    topic.terms[..topic.terms.len().min(10)].join(", ")
}

/// The start of what follows the heading.
pub fn summary(record: &Record) -> String {
    record.title.as_ref().map(|_| crate::excerpt(record.body())).unwrap_or_default()
}

/// A message as a sentence.
pub fn sentence(message: &str) -> String {
    let mut letters = message.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}
