//! RIS, and the tagged text exports of Web of Science and PubMed: a record is its title and its abstract.
//!
//! All three put a short tag at the start of a line, and go on with a long value on lines that have none.

use std::collections::BTreeSet;

use crate::Document;
use crate::input::limits::{DOCUMENT_BYTES, check_size};
use crate::input::source::{Batch, Source, place};
use crate::input::window::Window;
use crate::input::{Cause, Fault, InputOptions, TableColumns, date, tidy};

/// The tags that open a record in RIS, PubMed and Web of Science. PubMed alone has none to close it.
const RIS: &str = "TY";
const PUBMED: &str = "PMID";
const WEB_OF_SCIENCE: &str = "PT";

/// The tags of each part of a record, best first.
const TITLE: &str = "TI T1 BTI CT BT";
const ABSTRACT: &str = "AB N2 OAB";
/// The same few columns are kept of every record, since a table of results needs one header.
const COLUMNS: [(&str, &str); 4] =
    [("title", TITLE), ("abstract", ABSTRACT), ("authors", "AU A1"), ("source", "JT JF JO T2 SO")];

/// The tags that a column option means: those of a kept column, or else itself.
fn tags_of(name: &str) -> &str {
    COLUMNS.into_iter().find(|(column, _)| column.eq_ignore_ascii_case(name)).map_or(name, |(_, tags)| tags)
}

/// Whether text starts like one of the exports. Some databases put a few lines about themselves above RIS.
pub(super) fn starts(text: &str) -> bool {
    const LINES: usize = 12;
    let lines = Vec::from_iter(text.split(['\r', '\n']).filter(|line| !line.trim().is_empty()).take(LINES));
    let is_opening = |pair: &[&str]| match tagged(pair[0]) {
        Some((RIS | PUBMED, _)) => has_dash(pair[0]) && has_dash(pair[1]),
        Some(("FN", _)) => pair[1].starts_with("VR 1"),
        Some((WEB_OF_SCIENCE, kind)) => kind.len() == 1 && tagged(pair[1]).is_some(),
        _ => false,
    };
    lines.windows(2).any(is_opening)
}

fn has_dash(line: &str) -> bool {
    tagged(line).is_some_and(|(tag, _)| line[tag.len()..].trim_start().starts_with('-'))
}

/// The tag and the value of a line such as "TI  - Tea", "PMID- 7" or "TI Tea".
fn tagged(line: &str) -> Option<(&str, &str)> {
    let length = line.bytes().take_while(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit()).count();
    let (tag, rest) = line.split_at(length);
    let is_tag = (2..=4).contains(&length) && tag.starts_with(char::is_alphabetic);
    match rest.trim_start().strip_prefix('-').filter(|value| value.is_empty() || value.starts_with(char::is_whitespace))
    {
        Some(value) => is_tag.then(|| (tag, value.trim())),
        None => (is_tag && length == 2 && (rest.is_empty() || rest.starts_with(char::is_whitespace)))
            .then(|| (tag, rest.trim())),
    }
}

pub(super) struct Bibliography {
    window: Window,
    options: InputOptions,
    /// The record being read.
    entry: Option<Entry>,
    /// The tags of the records so far.
    tags: BTreeSet<String>,
}

/// The tags and values of one record, in order.
struct Entry {
    line: u64,
    bytes: usize,
    fields: Vec<(String, String)>,
}

impl Bibliography {
    pub fn new(window: Window, options: &InputOptions) -> Self {
        if !options.text_fields.is_empty() {
            let (file, text_fields) = (window.name.clone(), options.text_fields.clone());
            options.columns_read.add(TableColumns { file, text_fields, left_out: Vec::new(), missing: Vec::new() });
        }
        Self { window, options: options.clone(), entry: None, tags: BTreeSet::new() }
    }

    pub fn next_document(&mut self) -> Result<Option<Document>, Fault> {
        loop {
            let rest = self.window.rest();
            let length = match memchr::memchr(self.window.newline, rest) {
                Some(end) => end + 1,
                None if !self.window.ended => {
                    self.window.fill()?;
                    continue;
                }
                None if rest.is_empty() => return self.finish(),
                None => rest.len(),
            };
            let (name, number) = (&self.window.name, self.window.line);
            let line = self.window.decode(&rest[..length]).map_err(|cause| cause.at(name, number))?;
            // Files joined end to end keep their byte-order marks.
            let ended = add_line(&mut self.entry, line.trim_start_matches('\u{feff}').trim_end(), number);
            let size = self.entry.as_ref().map_or(0, |entry| entry.bytes);
            check_size(size, DOCUMENT_BYTES).map_err(|cause| cause.at(name, number))?;
            self.window.consume(length);
            if let Some(entry) = ended {
                return Ok(Some(self.accept(&entry)));
            }
        }
    }

    fn finish(&mut self) -> Result<Option<Document>, Fault> {
        if let Some(entry) = self.entry.take() {
            return Ok(Some(self.accept(&entry)));
        }
        // A record may lack a tag, but one that no record has is a mistake in the options.
        let is_missing =
            |(name, _): &(&str, _)| !tags_of(name).split(' ').any(|tag| self.tags.contains(&tag.to_uppercase()));
        let cause = match self.options.named_fields().find(is_missing) {
            _ if self.tags.is_empty() && self.window.line > 1 => Cause::damaged("bibliography", "it has no record"),
            Some((name, flag)) => {
                Cause::MissingColumn { name: name.into(), flag, columns: Vec::from_iter(self.tags.clone()) }
            }
            None => return Ok(None),
        };
        Err(cause.at(&self.window.name, None))
    }

    fn accept(&mut self, entry: &Entry) -> Document {
        self.tags.extend(entry.fields.iter().map(|(tag, _)| tag.clone()));
        entry.document(&self.window.name, &self.options)
    }
}

/// Adds a line to the record being read, and returns the record that it ends, if any.
fn add_line(current: &mut Option<Entry>, line: &str, number: u64) -> Option<Entry> {
    // In RIS, a line that goes on with a value isn't indented, and may start with a word such as "UK".
    let kind = current.as_ref().map(|entry| entry.fields[0].0.as_str());
    let field = tagged(line)
        .filter(|(tag, _)| has_dash(line) || kind.is_none_or(|kind| kind == WEB_OF_SCIENCE) || line == *tag);
    match field {
        Some(("ER", _)) => current.take(),
        // PubMed has a PT of its own.
        Some((tag @ (RIS | PUBMED | WEB_OF_SCIENCE), value)) if kind.is_none_or(|kind| kind == tag) => {
            current.replace(Entry { line: number, bytes: 0, fields: vec![(tag.into(), value.into())] })
        }
        _ => {
            let entry = current.as_mut()?;
            // A field costs its two strings, however short its line.
            entry.bytes += line.len() + size_of::<(String, String)>();
            match field {
                Some((tag, value)) => entry.fields.push((tag.into(), value.into())),
                None if line.is_empty() => {}
                None => {
                    // Web of Science lists its authors one a line.
                    let (tag, value) = entry.fields.last_mut()?;
                    value.extend([if tag == "AU" { "; " } else { " " }, line.trim_start()]);
                }
            }
            None
        }
    }
}

impl Entry {
    fn values<'a>(&'a self, tag: &'a str) -> impl Iterator<Item = &'a str> {
        let fields =
            self.fields.iter().filter(move |(name, value)| name.eq_ignore_ascii_case(tag) && !value.is_empty());
        fields.map(|(_, value)| value.trim())
    }

    /// The first value of the first of `tags` that the record has.
    fn first<'a>(&'a self, tags: &'a str) -> Option<&'a str> {
        tags.split(' ').find_map(|tag| self.values(tag).next())
    }

    /// All the values of the first of `tags` that the record has.
    fn joined(&self, tags: &str, separator: &str) -> String {
        let mut texts = tags.split(' ').map(|tag| Vec::from_iter(self.values(tag)).join(separator));
        texts.find(|text| !text.is_empty()).unwrap_or_default()
    }

    /// The options' columns are tags here.
    fn document(&self, name: &str, options: &InputOptions) -> Document {
        let kind = self.fields[0].0.as_str();
        let mut document = tidy::titled(self.first(TITLE).unwrap_or_default(), &self.joined(ABSTRACT, "\n"));
        let is_named = !options.text_fields.is_empty();
        let fields = if is_named { &options.text_fields } else { &options.remembered_fields };
        let parts = Vec::from_iter(fields.iter().map(|name| self.joined(tags_of(name), "\n")));
        // A model's columns may be those of some other kind of file.
        if is_named || parts.iter().any(|part| !part.is_empty()) {
            document.text = parts.into_iter().reduce(tidy::join).unwrap_or_default();
        }
        let doi = match kind {
            PUBMED => self.values("AID").chain(self.values("LID")).find_map(|id| id.strip_suffix(" [doi]")),
            _ => self.first("DO DI"),
        };
        let id =
            options.id_field.as_deref().map_or_else(|| self.first("PMID UT").or(doi), |name| self.first(tags_of(name)));
        document.id = id.map_or_else(|| place(name, self.line), str::to_owned);
        document.label = options.label_field.as_deref().and_then(|name| self.first(tags_of(name))).map(tidy::label);
        let link = doi.map(|doi| if doi.contains("://") { doi.to_owned() } else { format!("https://doi.org/{doi}") });
        document.url = self.first("UR").map(str::to_owned).or(link);
        document.date = self.date(kind, options);
        let kept = COLUMNS.into_iter().map(|(name, _)| name).filter(|_| options.keep_fields);
        let column = |name: &str| (name.to_owned(), self.joined(tags_of(name), "; ").into());
        document.fields = kept.chain(options.group_field.as_deref()).map(column).collect();
        document
    }

    /// The day of publication, or as much of it as is given: "2024/03//", "2024 Mar-Apr" and "2024 Spring" all occur.
    fn date(&self, kind: &str, options: &InputOptions) -> Option<jiff::Timestamp> {
        let written = match (&options.date_field, kind) {
            (Some(tag), _) => vec![self.first(tag)?.to_owned()],
            (None, PUBMED) => vec![self.first("DP")?.to_owned()],
            (None, WEB_OF_SCIENCE) => {
                let year = self.first("PY")?;
                vec![format!("{} {year}", self.first("PD").unwrap_or_default().trim_end_matches(year)), year.to_owned()]
            }
            _ => ["DA", "Y1", "PY"].into_iter().filter_map(|tag| self.first(tag)).map(str::to_owned).collect(),
        };
        let whole = written.iter().find_map(|text| date::parse(text.trim_end_matches('/')));
        whole.or_else(|| written.iter().find_map(|text| date::parse(text.get(..4)?)))
    }
}

impl Source for Bibliography {
    fn next_records(&mut self) -> Result<Option<Batch>, Fault> {
        let mut batch = Batch::default();
        while !batch.is_full()
            && let Some(document) = self.next_document()?
        {
            batch.push(Ok(document));
        }
        Ok(batch.finish())
    }
}
