//! One JSON object to one document, without building a tree.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use serde::de::{Deserializer as _, Error as _, MapAccess, Visitor};
use serde_json::value::RawValue;
use serde_json::{Deserializer, Value};

use super::json::value_length;
use crate::Document;
use crate::input::columns::{Columns, fold};
use crate::input::limits::JSON_DEPTH;
use crate::input::{Cause, InputOptions};

/// Parses rows, remembering the keys of the last: nearly always the next has the same.
pub(super) struct RowParser<'a> {
    options: &'a InputOptions,
    name: &'a str,
    keys: Vec<String>,
    columns: Columns,
    /// Whether rows are needed whole, or may be read in one pass.
    is_whole: bool,
    cells: Vec<Cow<'a, str>>,
}

impl<'a> RowParser<'a> {
    pub fn new(options: &'a InputOptions, name: &'a str) -> Self {
        let is_whole = options.keep_fields || options.named_fields().any(|(name, _)| name.contains('.'));
        Self { options, name, keys: Vec::new(), columns: Columns::default(), is_whole, cells: Vec::new() }
    }

    pub fn parse(&mut self, row: &'a str, number: u64) -> Result<Document, Cause> {
        // Files joined end to end keep their byte-order marks.
        let row = row.trim_start_matches('\u{feff}');
        if !self.is_whole && !self.keys.is_empty() {
            let mut parser = Deserializer::from_str(row);
            if parser.deserialize_map(&mut *self).and_then(|()| parser.end()).is_ok() {
                return Ok(self.columns.document(&mut self.cells, self.name, number));
            }
        }
        self.parse_any(row, number)
    }

    /// Reads a row of any shape, and explains one that is wrong.
    fn parse_any(&mut self, row: &'a str, number: u64) -> Result<Document, Cause> {
        value_length(row.as_bytes())?;
        let mut members = members(row).map_err(malformed)?;
        let mut fields = serde_json::Map::new();
        for (key, value) in members.iter().filter(|_| self.options.keep_fields) {
            fields.insert(key.to_string(), field(value).map_err(malformed)?);
        }
        add_paths(&mut members, self.options);
        if self.keys.is_empty() || !members.iter().map(|(key, _)| key).eq(&self.keys) {
            let keys: Vec<_> = members.iter().map(|(key, _)| key.to_string()).collect();
            self.columns = Columns::of_row(&keys, self.options)?;
            self.keys = keys;
        }
        self.cells.clear();
        for (column, (key, value)) in members.iter().enumerate() {
            if self.columns.texts.contains(&column) && value.get().starts_with('{') {
                let remedy = format!("name the text inside it, as in --text-field {key}.text");
                return Err(Cause::Malformed(format!("{key:?} is an object; {remedy}")));
            }
            self.cells.push(if self.columns.uses(column) { cell(value).map_err(malformed)? } else { "".into() });
        }
        Ok(Document { fields, ..self.columns.document(&mut self.cells, self.name, number) })
    }
}

/// The one-pass reading of a row with the remembered keys and plain strings as text. It gives up on any other.
impl<'a> Visitor<'a> for &mut RowParser<'a> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object like the last")
    }

    fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<(), M::Error> {
        let unlike = || M::Error::custom("");
        self.cells.clear();
        for (column, expected) in self.keys.iter().enumerate() {
            map.next_key::<Text>()?.filter(|key| key.0 == *expected).ok_or_else(unlike)?;
            self.cells.push(if self.columns.texts.contains(&column) {
                map.next_value::<Text>()?.0
            } else {
                let value: &RawValue = map.next_value()?;
                if value.get().len() > JSON_DEPTH {
                    value_length(value.get().as_bytes()).map_err(|_| unlike())?;
                }
                if self.columns.uses(column) { cell(value).map_err(|_| unlike())? } else { "".into() }
            });
        }
        Ok(())
    }
}

/// A string that is copied only if it has escapes.
#[derive(serde::Deserialize)]
#[serde(transparent)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

type Members<'a> = Vec<(Cow<'a, str>, &'a RawValue)>;

fn members(object: &str) -> serde_json::Result<Members<'_>> {
    struct Collect;
    impl<'a> Visitor<'a> for Collect {
        type Value = Members<'a>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("an object such as {\"text\": \"...\"}")
        }

        fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<Members<'a>, M::Error> {
            let entries = std::iter::from_fn(|| map.next_entry::<Text, &RawValue>().transpose());
            entries.map(|entry| entry.map(|(key, value)| (key.0, value))).collect()
        }
    }
    let mut parser = Deserializer::from_str(object);
    let members = parser.deserialize_map(Collect)?;
    parser.end().map(|()| members)
}

/// Appends the value at each dotted path that was asked for, unless a key is spelt that way.
fn add_paths<'a>(row: &mut Members<'a>, options: &InputOptions) {
    fn member<'a>(members: &Members<'a>, name: &str) -> Option<&'a RawValue> {
        let exact = members.iter().find(|(key, _)| key == name);
        exact.or_else(|| members.iter().find(|(key, _)| fold(key) == fold(name))).map(|(_, value)| *value)
    }
    let step = |value: &'a RawValue, name: &str| match members(value.get()) {
        Ok(inner) => member(&inner, name),
        Err(_) => items(value)?.get(name.parse::<usize>().ok()?).copied(),
    };
    for (path, _) in options.named_fields() {
        if let Some((first, rest)) = path.split_once('.')
            && !row.iter().any(|(key, _)| key == path)
            && let Some(value) = member(row, first).and_then(|start| rest.split('.').try_fold(start, step))
        {
            row.push((path.to_owned().into(), value));
        }
    }
}

fn items(array: &RawValue) -> Option<Vec<&RawValue>> {
    serde_json::from_str(array.get()).ok()
}

/// A value as text: a number with the digits it was written in, a list one item a line.
fn cell(value: &RawValue) -> serde_json::Result<Cow<'_, str>> {
    let json = value.get();
    Ok(match json.as_bytes()[0] {
        b'"' if !json.contains('\\') => json[1..json.len() - 1].into(),
        b'"' => serde_json::from_str::<String>(json)?.into(),
        b'[' => items(value).into_iter().flatten().map(cell).collect::<Result<Vec<_>, _>>()?.join("\n").into(),
        b'n' => "".into(),
        _ => json.into(),
    })
}

/// A value to carry through. An integer too long for 64 bits keeps its digits as a string.
fn field(value: &RawValue) -> serde_json::Result<Value> {
    let parsed: Value = serde_json::from_str(value.get())?;
    Ok(if parsed.is_f64() && !value.get().contains(['.', 'e', 'E']) { value.get().into() } else { parsed })
}

fn malformed(error: serde_json::Error) -> Cause {
    // The parser counts lines from the start of the row, not of the file.
    let message = error.to_string();
    let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
    Cause::Malformed(format!("not a valid JSON row: {message:.200}"))
}

/// The keys of a row, and the dotted paths asked for that it has.
pub(super) fn names(row: &str, options: &InputOptions) -> Option<Vec<String>> {
    let mut members = members(row).ok()?;
    add_paths(&mut members, options);
    Some(members.into_iter().map(|(key, _)| key.into_owned()).collect())
}

/// Where the rows are in an export such as `{"status": "ok", "articles": [...]}`: the one array of objects with
/// text in an object that has none of its own.
pub(super) fn wrapped_rows(outer: &str, options: &InputOptions) -> Option<Vec<Range<usize>>> {
    let has_text = |row: &str| names(row, options).is_some_and(|names| Columns::of_row(&names, options).is_ok());
    if has_text(outer) {
        return None;
    }
    let arrays = members(outer).ok()?.into_iter().filter_map(|(_, value)| items(value));
    let mut tables = arrays.filter(|rows| rows.first().is_some_and(|row| has_text(row.get())));
    let rows = tables.next().filter(|_| tables.next().is_none())?;
    let start = |row: &str| row.as_ptr().addr() - outer.as_ptr().addr();
    Some(rows.iter().map(|row| start(row.get())..start(row.get()) + row.get().len()).collect())
}
