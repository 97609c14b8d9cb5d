//! One JSON object to one document, without building a tree.

use std::borrow::Cow;
use std::ops::Range;

use serde_json::Value;
use serde_json::value::RawValue;

use super::json_syntax::{Members, Text, first_value, items, members, plain_string, span, value_length, without_nan};
use crate::Document;
use crate::input::columns::{Columns, fold, has};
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
    ///
    /// On rows of a few sentences this is twice as fast as a serde_json visitor that borrows the same cells (2.6 against
    /// 1.2 GB/s on AG News). On long texts with escapes the two are level.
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

/// Where the rows are in an export such as `{"message": "ok", "articles": [...]}`: the one array of objects with
/// text, unless the outer object is plainly a document itself.
pub(super) fn wrapped_rows(outer: &str, options: &InputOptions) -> Option<Range<usize>> {
    let has_text = |names: &Vec<String>| Columns::of_row(names, options).is_ok();
    let keys = names(outer, options)?;
    let has_body = !options.text_fields.is_empty() || ["text", "body", "content"].iter().any(|key| has(&keys, key));
    if has_body && has_text(&keys) {
        return None;
    }
    let first_row = |value| names(items(value)?.first()?.get(), options);
    let mut tables =
        members(outer).ok()?.into_iter().filter(|(_, value)| first_row(value).as_ref().is_some_and(has_text));
    let (_, rows) = tables.next().filter(|_| tables.next().is_none())?;
    Some(span(rows, outer))
}
