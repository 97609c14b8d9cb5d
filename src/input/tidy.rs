//! The one spelling of texts and labels, whatever format they came in.

use std::borrow::Cow;

use icu_normalizer::ComposingNormalizerBorrowed;

use crate::Document;

pub(super) fn is_blank(cell: &str) -> bool {
    cell.chars().all(char::is_whitespace)
}

/// Labels are compared as strings, so each has one spelling.
pub(super) fn label(cell: &str) -> String {
    let cell = cell.trim();
    if cell.is_ascii() { cell.into() } else { ComposingNormalizerBorrowed::new_nfc().normalize(cell).into() }
}

/// Text without surrounding space, and with one kind of line break.
pub(super) fn tidy(text: Cow<'_, str>) -> String {
    if memchr::memchr(b'\r', text.as_bytes()).is_some() {
        text.trim().replace("\r\n", "\n").replace('\r', "\n")
    } else if text.trim().len() == text.len() {
        text.into_owned()
    } else {
        text.trim().to_owned()
    }
}

/// A title and its body, unless the body's first line is that title already.
pub(super) fn join(title: String, body: String) -> String {
    if title.is_empty() || body.strip_prefix(&title).is_some_and(|rest| rest.is_empty() || rest.starts_with('\n')) {
        body
    } else if body.is_empty() {
        title
    } else {
        [title.as_str(), &body].join("\n\n")
    }
}

/// The text of a row, from the cells of its text columns in order, as every reader of tables joins them.
#[inline]
pub fn join_fields<'a>(cells: impl Iterator<Item = Cow<'a, str>>) -> String {
    cells.map(tidy).reduce(join).unwrap_or_default()
}

/// A document, still without an id, from a title and a body.
pub(crate) fn titled(title: &str, body: &str) -> Document {
    let title = tidy(title.into());
    let text = join(title.clone(), tidy(body.into()));
    Document { text, title: (!title.is_empty()).then_some(title), ..Document::default() }
}
