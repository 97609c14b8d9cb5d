//! A document as the page shows it, and the best few of many.

use serde::Serialize;

use super::format::percent;
use super::privacy::{shown_id, shown_link};
use crate::{Answer, Choice, Document, excerpt};

/// A longer first line is a sentence, not a heading.
const MAX_HEADING_BYTES: usize = 120;
/// A longer label is free text, and would swell the page.
const MAX_LABEL_CHARS: usize = 80;
/// The topics to list in an answer: the document's own, and the runner-up.
pub const TOP: usize = 2;
/// A topic that is less likely than this is not worth naming.
const MIN_RUNNER_UP: f32 = 0.01;

#[derive(Serialize)]
pub struct Entry<'m> {
    pub id: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub title: String,
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    pub topic_id: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subtopic_id: Option<u32>,
    /// The confidence in words, or why there is no topic.
    pub confidence: String,
    #[serde(skip)]
    pub runner_up: Option<Choice<'m>>,
}

impl<'m> Entry<'m> {
    pub fn new(document: &Document, answer: &Answer<'m>) -> Self {
        let title = document.title.as_deref().or_else(|| heading(&document.text)).unwrap_or_default().trim();
        Self {
            id: shown_id(&document.id),
            title: excerpt(title),
            text: excerpt(body(&document.text, title)),
            url: document.url.as_deref().and_then(shown_link),
            label: document.usable_label().map(|label| label.chars().take(MAX_LABEL_CHARS).collect()),
            topic_id: answer.topic_id,
            subtopic_id: answer.subtopic_id,
            confidence: match answer.reason {
                Some(reason) => reason.to_string(),
                None => format!("{} confidence", percent(f64::from(answer.confidence))),
            },
            runner_up: runner_up(answer),
        }
    }

    pub fn reads_like(&self, other: &Self) -> bool {
        self.text == other.text && self.title == other.title
    }
}

/// The best topic that a document did not get, if that had a chance.
pub fn runner_up<'m>(answer: &Answer<'m>) -> Option<Choice<'m>> {
    let mut others = answer.top.iter().filter(|choice| Some(choice.topic_id) != answer.topic_id);
    others.next().filter(|choice| choice.confidence >= MIN_RUNNER_UP).copied()
}

/// A short first line that stands apart from the text below it, and is no sentence or greeting.
fn heading(text: &str) -> Option<&str> {
    let mut lines = text[..text.floor_char_boundary(2 * MAX_HEADING_BYTES)].lines().map(str::trim_end);
    let (first, gap, _) = (lines.next()?, lines.next()?, lines.next()?);
    (gap.is_empty() && first.len() <= MAX_HEADING_BYTES && !first.ends_with(['.', ',', ':', '。'])).then_some(first)
}

/// `text` without the line that repeats its title.
fn body<'t>(text: &'t str, title: &str) -> &'t str {
    let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
    if first.trim() == title { rest } else { text }
}

/// The entries with the highest scores, no two of which read alike. Of equals, the earlier wins.
#[derive(Default)]
pub struct Shortlist<'m>(Vec<(f32, Entry<'m>)>);

impl<'m> Shortlist<'m> {
    /// Keeps `most` entries at most.
    pub fn offer(&mut self, most: usize, score: f32, entry: impl FnOnce() -> Entry<'m>) {
        let place = self.0.partition_point(|(kept, _)| *kept >= score);
        if place >= most {
            return;
        }
        let entry = entry();
        if !self.0[..place].iter().any(|(_, kept)| kept.reads_like(&entry)) {
            self.0.retain(|(_, kept)| !kept.reads_like(&entry));
            self.0.insert(place, (score, entry));
            self.truncate(most);
        }
    }

    pub fn truncate(&mut self, most: usize) {
        self.0.truncate(most);
    }

    pub fn entries(&self) -> impl ExactSizeIterator<Item = &Entry<'m>> {
        self.0.iter().map(|(_, entry)| entry)
    }
}
