//! JSON Lines and JSON arrays: cut into rows on one thread, parsed on all.

use std::sync::Arc;

use super::json_row::{self, RowParser};
use super::json_syntax::value_length;
use super::lines::Cut;
use crate::input::source::{Batch, Source};
use crate::input::window::Window;
use crate::input::{Cause, Fault, InputOptions, columns};

pub(super) struct Json {
    window: Window,
    options: Arc<InputOptions>,
    /// `None` for JSON Lines.
    values: Option<Values>,
    /// How many rows have been read.
    count: u64,
}

impl Json {
    pub fn lines(window: Window, options: Arc<InputOptions>) -> Self {
        Self { window, options, values: None, count: 0 }
    }

    /// Rows in an array or one after another, with line breaks anywhere.
    pub fn values(window: Window, options: Arc<InputOptions>) -> Self {
        Self { values: Some(Values::default()), ..Self::lines(window, options) }
    }

    fn next_cut(&mut self) -> Result<Option<Cut>, Fault> {
        match &mut self.values {
            Some(values) => Cut::wait(&mut self.window, |window| values.cut(window, &self.options)),
            None => Cut::wait(&mut self.window, |window| Ok(Cut::lines(window))),
        }
    }

    /// A row may lack a column, but one that no row of the first batch has is a mistake in the options.
    fn check_columns(&self, cut: &Cut) -> Result<(), Cause> {
        let (window, options) = (&self.window, &*self.options);
        let texts = cut.records.iter().filter_map(|(_, range)| window.decode(&window.rest()[range.clone()]).ok());
        let rows = texts.filter_map(|row| json_row::names(row, options));
        let Some(first) = rows.clone().next() else { return Ok(()) };
        for (name, flag) in options.named_fields() {
            if !rows.clone().any(|names| columns::has(&names, name)) {
                return Err(Cause::MissingColumn { name: name.into(), flag, columns: first });
            }
        }
        if rows.clone().any(|names| columns::Columns::of_row(&names, options).is_ok()) {
            return Ok(());
        }
        columns::Columns::of_row(&first, options).map(drop)
    }
}

impl Source for Json {
    fn next_records(&mut self) -> Result<Option<Batch>, Fault> {
        let Some(cut) = self.next_cut()? else { return Ok(None) };
        if self.count == 0 {
            self.check_columns(&cut).map_err(|cause| cause.at(&self.window.name, None))?;
        }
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
        let records = Batch::parse(cut.records.len(), || RowParser::new(&self.options, &window.name), read);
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
    fn cut(&mut self, window: &Window, options: &InputOptions) -> Result<Cut, Fault> {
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
                        && let Some(rows) =
                            window.decode(value).ok().and_then(|value| json_row::wrapped_rows(value, options))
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
