//! A document as the page shows it, and the best few of many.

use serde::Serialize;

use super::format::percent;
use crate::{Answer, Choice, Document, excerpt};

/// Longer ids and addresses are no use to a reader, and would swell the page.
const MAX_ID_BYTES: usize = 120;
const MAX_URL_BYTES: usize = 500;
const MAX_HEADING_BYTES: usize = 120;
/// The topics to list in an answer: the document's own, and the runner-up.
pub const TOP: usize = 2;
/// A topic that is less likely than this is not worth naming.
const LEAST_RIVAL: f32 = 0.01;

#[derive(Serialize)]
pub struct Entry<'m> {
    pub id: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub title: String,
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    pub topic_id: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subtopic_id: Option<u32>,
    /// The confidence in words, or why there is no topic.
    pub verdict: String,
    #[serde(skip)]
    pub rival: Option<Choice<'m>>,
}

impl<'m> Entry<'m> {
    pub fn new(document: &Document, answer: &Answer<'m>) -> Self {
        let title = document.title.as_deref().or_else(|| heading(&document.text)).unwrap_or_default().trim();
        // Any other scheme could run a script when followed.
        let is_web = |url: &&String| url.starts_with("https://") || url.starts_with("http://");
        Self {
            id: shortened(&document.id),
            title: excerpt(title),
            text: excerpt(body(&document.text, title)),
            url: document.url.as_ref().filter(is_web).filter(|url| url.len() <= MAX_URL_BYTES).cloned(),
            topic_id: answer.topic_id,
            subtopic_id: answer.subtopic_id,
            verdict: match answer.reason {
                Some(reason) => reason.to_string(),
                None => format!("{} confidence", percent(f64::from(answer.confidence))),
            },
            rival: rival(answer),
        }
    }

    pub fn reads_like(&self, other: &Self) -> bool {
        self.text == other.text && self.title == other.title
    }
}

/// The best topic that a document did not get, if that had a chance.
pub fn rival<'m>(answer: &Answer<'m>) -> Option<Choice<'m>> {
    let mut others = answer.top.iter().filter(|choice| Some(choice.topic_id) != answer.topic_id);
    others.next().filter(|choice| choice.confidence >= LEAST_RIVAL).copied()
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

/// Keeps the end, where paths and addresses differ.
fn shortened(id: &str) -> String {
    match id.len().saturating_sub(MAX_ID_BYTES) {
        0 => id.to_owned(),
        excess => format!("…{}", &id[id.ceil_char_boundary(excess)..]),
    }
}

/// The `N` entries with the highest scores, no two of which read alike. Of equals, the earlier wins.
#[derive(Default)]
pub struct Shortlist<'m, const N: usize>(Vec<(f32, Entry<'m>)>);

impl<'m, const N: usize> Shortlist<'m, N> {
    pub fn offer(&mut self, score: f32, entry: impl FnOnce() -> Entry<'m>) {
        let place = self.0.partition_point(|(kept, _)| *kept >= score);
        if place == N {
            return;
        }
        let entry = entry();
        if !self.0[..place].iter().any(|(_, kept)| kept.reads_like(&entry)) {
            self.0.retain(|(_, kept)| !kept.reads_like(&entry));
            self.0.insert(place, (score, entry));
            self.0.truncate(N);
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry<'m>> {
        self.0.iter().map(|(_, entry)| entry)
    }
}
