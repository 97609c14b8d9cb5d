//! How the templates write values. They pass everything by reference or by value as they see fit.

use std::borrow::Borrow;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;

use super::numbers::spell;
use crate::library::{Assignment, Overview, Record, Story, TopicRef};
use crate::report::format;

/// The words of an untitled document's text that head its page.
const TITLE_WORDS: usize = 10;
const TITLE_CHARS: usize = 80;

/// The sources that are named above a story's folded reports.
const NAMED_SOURCES: usize = 3;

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

pub fn feeds(count: impl Borrow<usize>) -> String {
    format::counted(count, "feed")
}

pub fn reports(count: impl Borrow<u32>) -> String {
    format::counted(*count.borrow() as usize, "other report")
}

pub fn terms(terms: &[String]) -> String {
    terms[..terms.len().min(10)].join(", ")
}

/// Where a document can be filed, with each subtopic after its topic.
pub fn targets(overview: &Overview) -> Vec<(TopicRef, String)> {
    let mut targets = Vec::new();
    for (place, (target, name)) in overview.named().enumerate() {
        targets.push((target, name.to_owned()));
        let subtopics = overview.topics.get(place).into_iter().flat_map(|topic| &topic.subtopics);
        targets.extend(subtopics.map(|subtopic| (TopicRef::Id(subtopic.id), format!("\u{2003}› {}", subtopic.name))));
    }
    targets
}

/// Where a document is filed now. The model's subtopic is left out, so that confirming its topic claims no more.
pub fn target(record: &Record) -> TopicRef {
    let Assignment { topic_id, subtopic_id, corrected, .. } = record.assignment;
    subtopic_id.filter(|_| corrected).or(topic_id).into()
}

/// Such as "3 other reports: The Gazette, The Post".
pub fn other_reports(story: &Story) -> String {
    let mut sources = Vec::new();
    for source in story.others.iter().filter_map(Record::publisher) {
        sources.extend((!sources.contains(&source)).then_some(source));
    }
    let (count, unnamed) = (reports(story.others.len() as u32), sources.len().saturating_sub(NAMED_SOURCES));
    match sources[..sources.len() - unnamed].join(", ") {
        named if named.is_empty() => count,
        named if unnamed == 0 => format!("{count}: {named}"),
        named => format!("{count}: {named} and {unnamed} more"),
    }
}

pub fn other_numbers(story: &Story) -> String {
    spell(story.others.iter().map(|record| record.number))
}

/// The number of the document that leads the story after `place`; 0 after the last.
pub fn number_after(stories: &[Story], place: impl Borrow<usize>) -> i64 {
    stories.get(place.borrow() + 1).map_or(0, |story| story.lead.number)
}

/// A document's title, or else its first words.
pub fn title(record: &Record) -> String {
    let whole = record.heading();
    let start = String::from_iter(whole.split_inclusive(' ').take(TITLE_WORDS).flat_map(str::chars).take(TITLE_CHARS));
    match whole {
        whole if whole.is_empty() => "Untitled".into(),
        whole if record.title.is_some() || start == whole => whole,
        _ => format!("{}…", start.trim_end()),
    }
}

/// The zone in which to show a time: the server's, except for midnight in UTC, which stands for a day with no time.
fn zone_of(time: &Timestamp) -> Option<TimeZone> {
    (time.as_second() % 86_400 != 0).then(TimeZone::system)
}

fn written(time: &Timestamp, form: &str) -> String {
    time.to_zoned_datetime(zone_of(time).unwrap_or(TimeZone::UTC)).strftime(form).to_string()
}

/// Without what goes without saying today.
pub fn time(time: &Timestamp) -> String {
    let is_now = |form| written(time, form) == written(&Timestamp::now(), form);
    let day =
        if is_now("%F") { "today".into() } else { written(time, if is_now("%Y") { "%-d %b" } else { "%-d %b %Y" }) };
    if zone_of(time).is_some() { day + &written(time, ", %H:%M") } else { day }
}

pub fn full_time(time: &Timestamp) -> String {
    written(time, if zone_of(time).is_some() { "%A %-d %B %Y, %H:%M %Z" } else { "%A %-d %B %Y" })
}

pub fn day(time: &Timestamp) -> String {
    written(time, "%F")
}

pub fn zone() -> String {
    Timestamp::now().to_zoned_datetime(TimeZone::system()).strftime("%Z").to_string()
}

/// The first moment after a day, in the server's zone.
pub fn end_of_day(day: Date) -> Option<Timestamp> {
    Some(day.tomorrow().ok()?.to_zoned_datetime(TimeZone::system()).ok()?.timestamp())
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
