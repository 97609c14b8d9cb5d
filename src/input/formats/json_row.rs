//! One JSON object to one document, without building a tree.

use std::borrow::Cow;

use serde_json::Value;
use serde_json::value::RawValue;

use super::json_keys::{Keys, add_paths};
use super::json_syntax::{
    Text, cell, check_values, first_value, members, plain_string, span, value_length, without_nan,
};
use crate::Document;
use crate::input::Cause;
use crate::input::columns::{Columns, Settings};
use crate::input::limits::JSON_DEPTH;

/// Parses rows, remembering the layout of the last: nearly always the next differs only in its values.
pub(super) struct RowParser<'a> {
    settings: &'a Settings,
    file_keys: &'a Keys,
    keys: Vec<String>,
    columns: Columns,
    /// Whether rows are needed whole, so that the layout is no help.
    is_whole: bool,
    /// What comes before each value, key included, and after the last.
    layout: Vec<&'a str>,
    cells: Vec<Cow<'a, str>>,
}

impl<'a> RowParser<'a> {
    pub fn new(settings: &'a Settings, file_keys: &'a Keys) -> Self {
        let options = &settings.options;
        let is_whole = options.keep_fields || options.paths().next().is_some();
        Self {
            settings,
            file_keys,
            keys: Vec::new(),
            columns: Columns::default(),
            is_whole,
            layout: Vec::new(),
            cells: Vec::new(),
        }
    }

    #[inline]
    pub fn parse(&mut self, row: &'a str, number: u64) -> Result<Document, Cause> {
        check_values(row)?;
        if self.parse_alike(row).is_some() {
            return Ok(self.columns.document(&mut self.cells, &self.settings.name, number));
        }
        // Files joined end to end keep their byte-order marks.
        let row = row.trim_start_matches('\u{feff}');
        self.parse_any(row, number).or_else(|cause| {
            RowParser::new(self.settings, self.file_keys).parse_any(&without_nan(row).ok_or(cause)?, number)
        })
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
            } else if self.columns.texts().contains(&column) {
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
        for (key, value) in members.iter().filter(|_| self.settings.options.keep_fields) {
            fields.insert(key.to_string(), field(value).map_err(malformed)?);
        }
        add_paths(&mut members, &self.settings.options);
        if self.keys.is_empty() || !members.iter().map(|(key, _)| key).eq(&self.keys) {
            let keys: Vec<_> = members.iter().map(|(key, _)| key.to_string()).collect();
            self.columns = self.file_keys.columns(&keys, self.settings)?;
            self.keys = keys;
        }
        if !self.is_whole {
            let spans = members.iter().map(|(_, value)| span(value, row)).chain(std::iter::once(row.len()..row.len()));
            self.layout =
                spans.scan(0, |end, value| Some(&row[std::mem::replace(end, value.end)..value.start])).collect();
        }
        self.cells.clear();
        for (column, (key, value)) in members.iter().enumerate() {
            if self.columns.texts().contains(&column) && value.get().starts_with('{') {
                let remedy = format!("name the text inside it, as in --text-field {key}.text");
                return Err(Cause::Malformed(format!("{key:?} is an object; {remedy}")));
            }
            self.cells.push(if self.columns.uses(column) { cell(value).map_err(malformed)? } else { "".into() });
        }
        let document = self.columns.document(&mut self.cells, &self.settings.name, number);
        Ok(if self.settings.options.keep_fields { Document { fields, ..document } } else { document })
    }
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
