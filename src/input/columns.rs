//! Which columns of a row make a document.

use std::borrow::Cow;

use icu_normalizer::ComposingNormalizerBorrowed;

use super::source::place;
use super::{Cause, InputOptions, UnreadDates};
use crate::Document;

// The usual names, best first, as `fold` spells them.
const BODY: &str = "text body content fulltext contenttext bodytext article articletext document message review \
                    reviewtext comment commenttext feedback tweet sentence description abstract summary \
                    shortdescription";
const TITLE: &str = "title headline subject";
const ID: &str = "id docid documentid guid uuid uid";
const LABEL: &str = "label category class topic section";
const URL: &str = "url link permalink";
const DATE: &str = "date published publishedat datepublished pubdate created createdat timestamp";

/// Positions in a row.
#[derive(Clone, Debug, Default)]
pub(super) struct Columns {
    /// Joined in this order.
    pub texts: Vec<usize>,
    title: Option<usize>,
    id: Option<usize>,
    label: Option<usize>,
    url: Option<usize>,
    date: Option<usize>,
    unread_dates: UnreadDates,
}

impl Columns {
    /// The columns of a table, which must have every one that was asked for.
    pub fn of_table(names: &[impl AsRef<str>], options: &InputOptions) -> Result<Self, Cause> {
        match options.named_fields().find(|(name, _)| !has(names, name)) {
            Some((name, flag)) => Err(Cause::MissingColumn { name: name.into(), flag, columns: owned(names) }),
            None => Self::of_row(names, options),
        }
    }

    /// The columns of one JSON row, which needs only some text.
    pub fn of_row(names: &[impl AsRef<str>], options: &InputOptions) -> Result<Self, Cause> {
        let folded: Vec<_> = names.iter().map(|name| fold(name.as_ref())).collect();
        // An exact spelling settles a tie between, say, "Text" and "text".
        let find = |wanted: &str, key: &str| {
            let mut found: Vec<_> = (0..names.len()).filter(|&column| folded[column] == key).collect();
            if found.len() > 1 {
                found.retain(|&column| names[column].as_ref().trim() == wanted);
                if found.len() != 1 {
                    return Err(Cause::AmbiguousColumn(wanted.into()));
                }
            }
            Ok(found.pop())
        };
        let named = |name: &String| find(name, &fold(name));
        let usual = |names: &str| names.split(' ').find_map(|name| find(name, name).transpose()).transpose();
        let chosen = |name: &Option<String>, names| name.as_ref().map_or_else(|| usual(names), named);

        let (id, label) = (chosen(&options.id_field, ID)?, chosen(&options.label_field, LABEL)?);
        // A "subject" named as the label must not reach the text.
        let is_free = |column: &usize| Some(*column) != label;
        let title = usual(TITLE).unwrap_or(None).filter(is_free);
        let texts: Vec<_> = if options.text_fields.is_empty() {
            title.into_iter().chain(usual(BODY)?.filter(is_free)).collect()
        } else {
            options.text_fields.iter().filter_map(|name| named(name).transpose()).collect::<Result<_, _>>()?
        };
        if texts.is_empty() {
            return Err(Cause::NoTextColumn(owned(names)));
        }
        let (url, date) = (usual(URL).unwrap_or(None), usual(DATE).unwrap_or(None).filter(|_| !options.ignore_dates));
        let label = label.filter(|_| !options.ignore_labels);
        Ok(Self { texts, title, id, label, url, date, unread_dates: options.unread_dates.clone() })
    }

    pub fn uses(&self, column: usize) -> bool {
        self.texts.contains(&column) || [self.title, self.id, self.label, self.url, self.date].contains(&Some(column))
    }

    /// Builds a document from a row's cells, moving rather than copying those that own their text.
    #[inline]
    pub fn document(&self, cells: &mut [Cow<'_, str>], name: &str, line: u64) -> Document {
        let cell = |column: Option<usize>| cells.get(column?).map(|cell| &**cell).filter(|cell| !is_blank(cell));
        let id = cell(self.id).map_or_else(|| place(name, line), str::to_owned);
        let (label, title) = (cell(self.label).map(label), cell(self.title).map(|cell| tidy(cell.into())));
        let url = cell(self.url).map(|cell| cell.trim().into());
        let date = cell(self.date).and_then(|cell| self.unread_dates.parse(cell, name, line));
        let parts = self.texts.iter().filter_map(|&column| Some(tidy(std::mem::take(cells.get_mut(column)?))));
        Document { id, text: parts.reduce(join).unwrap_or_default(), label, title, url, date, ..Document::default() }
    }
}

pub(super) fn is_blank(cell: &str) -> bool {
    cell.chars().all(char::is_whitespace)
}

pub(super) fn has(names: &[impl AsRef<str>], wanted: &str) -> bool {
    let wanted = fold(wanted);
    names.iter().any(|name| fold(name.as_ref()) == wanted)
}

pub(super) fn owned(names: &[impl AsRef<str>]) -> Vec<String> {
    names.iter().map(|name| name.as_ref().trim().to_owned()).collect()
}

/// A name without its case, spacing or way of writing accents.
pub(super) fn fold(name: &str) -> String {
    let mut name = ComposingNormalizerBorrowed::new_nfc().normalize(name).to_lowercase();
    name.retain(|letter| !letter.is_whitespace() && !matches!(letter, '_' | '-' | '\u{feff}'));
    name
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

/// A document, still without an id, from a title and a body.
pub(crate) fn titled(title: &str, body: &str) -> Document {
    let title = tidy(title.into());
    let text = join(title.clone(), tidy(body.into()));
    Document { text, title: (!title.is_empty()).then_some(title), ..Document::default() }
}
