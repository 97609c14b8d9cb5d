//! One JSON object to one document, without building a tree.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use serde::de::{Deserializer as _, MapAccess, Visitor};
use serde_json::value::RawValue;
use serde_json::{Deserializer, Value};
use wide::u8x16;

use super::json::{string_length, value_length};
use crate::Document;
use crate::input::columns::{Columns, fold};
use crate::input::limits::JSON_DEPTH;
use crate::input::{Cause, InputOptions};

/// Parses rows, remembering the layout of the last: nearly always the next differs only in its values.
pub(super) struct RowParser<'a> {
    options: &'a InputOptions,
    name: &'a str,
    keys: Vec<String>,
    columns: Columns,
    /// Whether rows are needed whole, so that the layout is no help.
    is_whole: bool,
    /// What comes before each value, key included, and after the last.
    layout: Vec<&'a str>,
    cells: Vec<Cow<'a, str>>,
}

impl<'a> RowParser<'a> {
    pub fn new(options: &'a InputOptions, name: &'a str) -> Self {
        let is_whole = options.keep_fields || options.named_fields().any(|(name, _)| name.contains('.'));
        Self {
            options,
            name,
            keys: Vec::new(),
            columns: Columns::default(),
            is_whole,
            layout: Vec::new(),
            cells: Vec::new(),
        }
    }

    #[inline]
    pub fn parse(&mut self, row: &'a str, number: u64) -> Result<Document, Cause> {
        if self.parse_alike(row).is_some() {
            return Ok(self.columns.document(&mut self.cells, self.name, number));
        }
        // Files joined end to end keep their byte-order marks.
        let row = row.trim_start_matches('\u{feff}');
        self.parse_any(row, number)
            .or_else(|cause| RowParser::new(self.options, self.name).parse_any(&without_nan(row).ok_or(cause)?, number))
    }

    /// Reads the cells of a row with the remembered layout in one pass. Gives up on any other.
    fn parse_alike(&mut self, mut rest: &'a str) -> Option<()> {
        let (end, before_values) = self.layout.split_last()?;
        self.cells.clear();
        for (column, before) in before_values.iter().enumerate() {
            rest = rest.strip_prefix(before)?;
            let (value, length) = if let Some(text) = plain_string(rest) {
                (text.into(), text.len() + 2)
            } else if self.columns.texts.contains(&column) {
                first_value::<Text>(rest).map(|(text, length)| (text.0, length))?
            } else {
                let (value, length) = first_value::<&RawValue>(rest)?;
                if length > JSON_DEPTH {
                    value_length(value.get().as_bytes()).ok()?;
                }
                (if self.columns.uses(column) { cell(value).ok()? } else { "".into() }, length)
            };
            self.cells.push(value);
            rest = &rest[length..];
        }
        (rest == *end).then_some(())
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
        if !self.is_whole {
            let spans = members.iter().map(|(_, value)| span(value, row)).chain(std::iter::once(row.len()..row.len()));
            self.layout =
                spans.scan(0, |end, value| Some(&row[std::mem::replace(end, value.end)..value.start])).collect();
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

/// The contents of the string that `json` starts with, if it has no escapes.
fn plain_string(json: &str) -> Option<&str> {
    let contents = json.strip_prefix('"')?;
    let (blocks, _) = contents.as_bytes().as_chunks::<16>();
    let mut end = 0;
    for &block in blocks {
        let block = u8x16::from_array(block);
        let is_control = block.min(u8x16::splat(b' ' - 1)).simd_eq(block);
        let stops = (is_control | block.simd_eq(u8x16::splat(b'"')) | block.simd_eq(u8x16::splat(b'\\'))).to_bitmask();
        end += stops.trailing_zeros().min(16) as usize;
        if stops != 0 {
            break;
        }
    }
    end += contents.as_bytes()[end..].iter().position(|byte| matches!(byte, b'"' | b'\\' | ..b' '))?;
    (contents.as_bytes()[end] == b'"').then(|| &contents[..end])
}

/// The value that `json` starts with, and its length.
fn first_value<'a, T: serde::Deserialize<'a>>(json: &'a str) -> Option<(T, usize)> {
    let mut values = Deserializer::from_str(json).into_iter();
    Some((values.next()?.ok()?, values.byte_offset()))
}

/// Where a value is in the text that it was parsed from.
fn span(value: &RawValue, json: &str) -> Range<usize> {
    let start = value.get().as_ptr().addr() - json.as_ptr().addr();
    start..start + value.get().len()
}

/// The row with null for each NaN and Infinity, if it has any. Python writes them for missing values.
fn without_nan(row: &str) -> Option<String> {
    let (mut mended, mut rest) = (String::new(), row);
    while !rest.is_empty() {
        let (outside, string) = rest.split_at(rest.find('"').unwrap_or(rest.len()));
        let length = if string.is_empty() { 0 } else { 1 + string_length(&string.as_bytes()[1..])? };
        mended +=
            &["NaN", "-Infinity", "Infinity"].iter().fold(outside.to_owned(), |json, word| json.replace(word, "null"));
        mended += &string[..length];
        rest = &string[length..];
    }
    (mended != row).then_some(mended)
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
    let mended = members(row).err().and_then(|_| without_nan(row));
    let mut members = members(mended.as_deref().unwrap_or(row)).ok()?;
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
    Some(rows.iter().map(|row| span(row, outer)).collect())
}
