//! Markup that exports leave in a text: the tags of HTML, BBCode and Jira, attachments, and transcribers' notes.

use std::cell::{Cell, OnceCell};
use std::ops::Range;

/// A note or the name of an attachment is no longer; the limit keeps the search for its end short.
const MAX_NOTE_BYTES: usize = 200;

/// Tags that are often the only markup of a text, and have no closing tag.
const UNCLOSED_TAGS: [&str; 4] = ["br", "hr", "li", "p"];
/// Elements whose content is not shown.
const HIDDEN_ELEMENTS: [&str; 2] = ["script", "style"];
/// The elements with which editors and help desks start a piece of HTML.
const OUTER_ELEMENTS: &str = "doctype html body div p span table ul ol h1 h2 h3";
const JIRA_MACROS: [&str; 5] = ["code", "color", "noformat", "panel", "quote"];
const IMAGE_EXTENSIONS: [&str; 7] = ["png", "jpg", "jpeg", "gif", "bmp", "svg", "webp"];
/// In brackets, alone or before a colon or a number, these stand for something that is not in the text.
#[rustfmt::skip]
const NOTES: [&str; 19] = [
    "applause", "attached", "attachment", "cid", "crosstalk", "deleted", "image", "inaudible", "indiscernible", "laughs",
    "laughter", "music", "noise", "pause", "redacted", "removed", "silence", "sticker", "unintelligible",
];
/// In capitals and brackets, as in `<PERSON>` or `[EMAIL_ADDRESS]`, these start what an anonymiser leaves.
const PLACEHOLDERS: [&str; 9] = ["ADDRESS", "DATE", "EMAIL", "LOCATION", "NAME", "PERSON", "PHONE", "URL", "USER"];

/// The ways to enclose a tag: HTML, escaped HTML and BBCode.
const BRACKETS: [(&str, &str); 3] = [("<", ">"), ("&lt;", "&gt;"), ("[", "]")];

/// Whether `text` is a piece of HTML, and not prose that has tags in it.
pub(super) fn is_html(text: &str) -> bool {
    let tag = text.trim_start().strip_prefix('<').unwrap_or_default().trim_start_matches('!');
    is_one_of(split_name(tag).0, OUTER_ELEMENTS.split(' ')) && text.contains("</")
}

/// Finds the markup in one text. Its methods take positions as those of `addresses` do.
pub(super) struct Markup<'a> {
    text: &'a str,
    /// For each of [`BRACKETS`], whether the text has a closing tag. Without one, `<select>` is what it is about.
    has_closing_tag: [OnceCell<bool>; BRACKETS.len()],
    /// Whether a comment, script or style sheet had no end. Searching again for each would take quadratic time.
    lacks_an_end: Cell<bool>,
}

impl<'a> Markup<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, has_closing_tag: Default::default(), lacks_an_end: Cell::new(false) }
    }

    /// The markup whose bracket is at `at`.
    pub fn starting_at(&self, floor: usize, at: usize) -> Option<Range<usize>> {
        let rest = &self.text[at..];
        if self.text[floor..at].ends_with('!')
            && let Some(length) = markdown_image(rest)
        {
            return Some(at - 1..at + length);
        }
        let length = (0..BRACKETS.len()).find_map(|style| self.tag(rest, style)).or_else(|| note(rest))?;
        Some(at..at + length)
    }

    /// Jira's `!shot.png!` or `!shot.png|thumbnail!`, whose last dot is at `at`.
    pub fn embedded_image(&self, floor: usize, at: usize) -> Option<Range<usize>> {
        let (extension, rest) = split_name(&self.text[at + 1..]);
        if !rest.starts_with(['!', '|']) || !is_one_of(extension, IMAGE_EXTENSIONS) {
            return None;
        }
        let from = self.text.ceil_char_boundary(at.saturating_sub(MAX_NOTE_BYTES)).max(floor);
        let start = from + self.text[from..at].rfind(['!', '\n'])?;
        let end = self.text.len() - rest.len() + until(rest, '!')?.len() + 1;
        // An exclamation mark that ends a sentence has a space after it.
        self.text[start..].strip_prefix('!').is_some_and(|name| !name.starts_with(' ')).then_some(start..end)
    }

    /// The length of the tag at the start of `rest`, with the content of a comment, script or style sheet.
    fn tag(&self, rest: &str, style: usize) -> Option<usize> {
        let (open, close) = BRACKETS[style];
        let inner = rest.strip_prefix(open)?;
        let is_html = open != "[";
        if is_html && inner.starts_with("!--") {
            let end = self.find_end(inner, close, |at| inner[..at].ends_with("--"))?;
            return Some(open.len() + end + close.len());
        }
        let (name, attributes) = split_name(inner.strip_prefix(['/', '!', '?']).unwrap_or(inner));
        if !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
            return None;
        }
        // Stopping at the next opening bracket keeps the whole search linear.
        let is_bracket = |&at: &usize| [open, close].iter().any(|bracket| attributes[at..].starts_with(bracket));
        let end =
            memchr::memchr2_iter(open.as_bytes()[0], close.as_bytes()[0], attributes.as_bytes()).find(is_bracket)?;
        let length = rest.len() - attributes[end..].strip_prefix(close)?.len();
        let attributes = &attributes[..end];
        let is_closed = || {
            let is_closing = |(at, _)| self.text[..at].ends_with(open);
            *self.has_closing_tag[style].get_or_init(|| self.text.match_indices('/').any(is_closing))
        };
        let has_values = attributes.starts_with(|c: char| c.is_whitespace() || c == '=') && attributes.contains('=');
        let is_tag = match attributes.trim() {
            _ if inner.starts_with(['!', '?']) => is_html,
            "" => (is_html && is_one_of(name, UNCLOSED_TAGS)) || is_closed(),
            "/" => is_html,
            _ => {
                let is_quoted = attributes.contains(['"', '\'', '&']);
                has_values && ((is_html && (is_quoted || attributes.split_whitespace().count() == 1)) || is_closed())
            }
        };
        if is_tag && is_one_of(name, HIDDEN_ELEMENTS) && !inner.starts_with('/') && is_closed() {
            let content = &rest[length..];
            let closes = |after: &str| after.strip_prefix('/').is_some_and(|tag| is_one_of(split_name(tag).0, [name]));
            return Some(length + self.find_end(content, open, |at| closes(&content[at + open.len()..])).unwrap_or(0));
        }
        is_tag.then_some(length)
    }

    /// The first `bracket` in `content` that `is_end`. Unlike a browser, we read on as prose if there is none.
    fn find_end(&self, content: &str, bracket: &str, is_end: impl Fn(usize) -> bool) -> Option<usize> {
        if self.lacks_an_end.get() {
            return None;
        }
        let end = content.match_indices(bracket).map(|(at, _)| at).find(|&at| is_end(at));
        self.lacks_an_end.set(end.is_none());
        end
    }
}

/// The length of `[description](address)` at the start of `rest`.
fn markdown_image(rest: &str) -> Option<usize> {
    let description = until(rest.strip_prefix('[')?, ']')?;
    let address = until(rest[description.len() + 1..].strip_prefix("](")?, ')')?;
    Some(description.len() + address.len() + "[]()".len())
}

/// The length of a note at the start of `rest`, such as `[inaudible 01:02]`, `<Media omitted>` or Jira's `{code:java}`.
fn note(rest: &str) -> Option<usize> {
    let close = [('[', ']'), ('<', '>'), ('{', '}')].into_iter().find(|&(open, _)| rest.starts_with(open))?.1;
    let inner = until(&rest[1..], close)?;
    let (word, detail) = inner.split_at(inner.find(|c: char| !c.is_alphabetic()).unwrap_or(inner.len()));
    let stands_alone = detail.starts_with(':') || !detail.contains(char::is_alphabetic);
    let is_note = match close {
        _ if PLACEHOLDERS.contains(&word) && !detail.contains(|c: char| c.is_lowercase() || c == ' ') => true,
        '}' => stands_alone && JIRA_MACROS.contains(&word),
        // Jira's `[^file]` and `[~person]`.
        ']' if inner.starts_with(['^', '~']) => true,
        _ => inner.ends_with(" omitted") || (stands_alone && is_one_of(word, NOTES)),
    };
    is_note.then_some(inner.len() + 2)
}

/// The start of `text` up to the ASCII sign `close`, if that is near and on the same line.
fn until(text: &str, close: char) -> Option<&str> {
    let end = memchr::memchr2(close as u8, b'\n', &text.as_bytes()[..text.len().min(MAX_NOTE_BYTES)])?;
    text[end..].starts_with(close).then(|| &text[..end])
}

/// Divides `text` after the name of a tag, which may have a namespace, as Word's `o:p` does.
fn split_name(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_ascii_alphanumeric() && !":-".contains(c)).unwrap_or(text.len()))
}

fn is_one_of<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> bool {
    known.into_iter().any(|known| known.eq_ignore_ascii_case(name))
}
