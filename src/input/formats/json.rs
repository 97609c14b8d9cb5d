//! JSON Lines and JSON arrays: cut into rows on one thread, parsed on all.

use std::sync::Arc;

use super::json_keys::{self, Keys};
use super::json_row::RowParser;
use super::json_syntax::value_length;
use super::lines::Cut;
use crate::input::columns::Settings;
use crate::input::source::{Batch, Source};
use crate::input::window::Window;
use crate::input::{Cause, Fault};

pub(super) struct Json {
    window: Window,
    settings: Arc<Settings>,
    /// `None` for JSON Lines.
    values: Option<Values>,
    keys: Keys,
    /// The rows that `keys` was learnt from, until they are read.
    first: Option<Cut>,
    /// How many rows have been read.
    count: u64,
}

impl Json {
    pub fn lines(window: Window, settings: Arc<Settings>) -> Result<Self, Fault> {
        Self::open(window, settings, None)
    }

    /// Rows in an array or one after another, with line breaks anywhere.
    pub fn values(window: Window, settings: Arc<Settings>) -> Result<Self, Fault> {
        Self::open(window, settings, Some(Values::default()))
    }

    fn open(window: Window, settings: Arc<Settings>, values: Option<Values>) -> Result<Self, Fault> {
        let mut json = Self { window, settings, values, keys: Keys::default(), first: None, count: 0 };
        while let Some(cut) = json.next_cut()? {
            if cut.records.is_empty() {
                json.window.consume(cut.length);
                continue;
            }
            let window = &json.window;
            let rows = cut.records.iter().filter_map(|(_, range)| window.decode(&window.rest()[range.clone()]).ok());
            json.keys = Keys::learn(rows, &json.settings).map_err(|cause| cause.at(&window.name, None))?;
            json.first = Some(cut);
            break;
        }
        Ok(json)
    }

    fn next_cut(&mut self) -> Result<Option<Cut>, Fault> {
        match &mut self.values {
            _ if self.first.is_some() => Ok(self.first.take()),
            Some(values) => Cut::wait(&mut self.window, |window| values.cut(window, &self.settings)),
            None => Cut::wait(&mut self.window, |window| Ok(Cut::lines(window))),
        }
    }
}

impl Source for Json {
    fn next_records(&mut self) -> Result<Option<Batch>, Fault> {
        let Some(cut) = self.next_cut()? else { return Ok(None) };
        let window = &self.window;
        // Many rows of an array can share a line, so they are named by their number.
        let is_array = self.values.as_ref().is_some_and(|values| values.has_array);
        let text = cut.text(window);
        let read = |parser: &mut _, index: usize| {
            let line = cut.records[index].0;
            let number = if is_array { self.count + index as u64 + 1 } else { line };
            text(index)
                .and_then(|row| RowParser::parse(parser, row, number))
                .map_err(|cause| cause.at(&window.name, line))
        };
        let records = Batch::parse(cut.records.len(), || RowParser::new(&self.settings, &self.keys), read);
        drop(text);
        self.count += cut.records.len() as u64;
        self.window.consume(cut.length);
        Ok(Some(records))
    }
}

/// Finds where values start and end, leaving their contents to the parser.
#[derive(Default)]
struct Values {
    in_array: bool,
    has_array: bool,
    has_rows: bool,
    /// The length of what follows the array in the object that wraps it.
    wrapper_tail: usize,
}

impl Values {
    fn cut(&mut self, window: &Window, settings: &Settings) -> Result<Cut, Fault> {
        let (rest, mut line, mut cut) = (window.rest(), window.line, Cut::default());
        let cut_short = |line| Cause::Malformed("the JSON is cut short; save it again".into()).at(&window.name, line);
        if rest.is_empty() && window.ended && self.in_array {
            return Err(cut_short(line));
        }
        while !cut.is_full()
            && let Some(&byte) = rest.get(cut.length)
        {
            let mut length = 1;
            match byte {
                b'[' if !self.in_array => (self.in_array, self.has_array) = (true, true),
                b']' if self.in_array => (self.in_array, length) = (false, 1 + std::mem::take(&mut self.wrapper_tail)),
                b',' | b' ' | b'\t' | b'\r' | b'\n' => {}
                _ => {
                    length = match value_length(&rest[cut.length..]).map_err(|cause| cause.at(&window.name, line))? {
                        Some(length) => length,
                        None if window.ended => return Err(cut_short(line)),
                        None => break,
                    };
                    let (value, after) = rest[cut.length..].split_at(length);
                    let is_first = !std::mem::replace(&mut self.has_rows, true) && !self.in_array;
                    if is_first
                        && after.trim_ascii().is_empty()
                        && let Some(rows) = window
                            .decode(value)
                            .ok()
                            .and_then(|value| json_keys::wrapped_rows(value, &settings.options))
                    {
                        (length, self.wrapper_tail) = (rows.start, length - rows.end);
                    } else {
                        cut.records.push((line, cut.length..cut.length + length));
                    }
                }
            }
            line += window.count_lines(&rest[cut.length..][..length]);
            cut.length += length;
        }
        Ok(cut)
    }
}
