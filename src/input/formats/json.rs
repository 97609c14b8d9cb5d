//! JSON Lines and JSON arrays: cut into rows on one thread, parsed on all.

use std::sync::Arc;

use rayon::prelude::*;

use super::json_row::{self, RowParser};
use super::lines::Cut;
use crate::input::limits::{JSON_DEPTH, check_depth};
use crate::input::source::{Record, Source};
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
    fn next_records(&mut self) -> Result<Option<Vec<Record>>, Fault> {
        let Some(cut) = self.next_cut()? else { return Ok(None) };
        if self.count == 0 {
            self.check_columns(&cut).map_err(|cause| cause.at(&self.window.name, None))?;
        }
        let window = &self.window;
        // Many rows of an array can share a line, so they are named by their number.
        let is_array = self.values.as_ref().is_some_and(|values| values.has_array);
        // Enough rows to a task to repay working out their columns.
        let rows = cut.records.par_iter().enumerate().with_min_len(cut.records.len().div_ceil(32).max(16));
        let records = rows.map_init(
            || RowParser::new(&self.options, &window.name),
            |parser, (index, (line, range))| {
                let number = if is_array { self.count + index as u64 + 1 } else { *line };
                let row = window.decode(&window.rest()[range.clone()]);
                row.and_then(|row| parser.parse(row, number)).map_err(|cause| cause.at(&window.name, *line))
            },
        );
        let records = records.collect();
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
                b']' if self.in_array => self.in_array = false,
                b',' | b' ' | b'\t' | b'\r' | b'\n' => {}
                _ => {
                    length = match value_length(&rest[cut.length..]).map_err(|cause| cause.at(&window.name, line))? {
                        Some(length) => length,
                        None if window.ended => return Err(cut_short(line)),
                        None => break,
                    };
                    let value = &rest[cut.length..][..length];
                    let is_first = !std::mem::replace(&mut self.has_rows, true) && !self.in_array;
                    let wrapped = is_first.then(|| json_row::wrapped_rows(window.decode(value).ok()?, options));
                    for row in wrapped.flatten().inspect(|_| self.has_array = true).unwrap_or_else(|| vec![0..length]) {
                        cut.records.push((line, cut.length + row.start..cut.length + row.end));
                    }
                }
            }
            line += window.count_lines(&rest[cut.length..][..length]);
            cut.length += length;
        }
        Ok(cut)
    }
}

/// The length of the value that `json` starts with, if all of it is there. Refuses one that nests too deep.
pub(super) fn value_length(json: &[u8]) -> Result<Option<usize>, Cause> {
    let (mut depth, mut at) = (0usize, 0);
    while let Some(&byte) = json.get(at) {
        at += 1;
        match byte {
            b'"' => loop {
                let Some(next) = json.get(at..).and_then(|rest| memchr::memchr2(b'"', b'\\', rest)) else {
                    return Ok(None);
                };
                at += next + 1;
                if json[at - 1] == b'"' {
                    break;
                }
                at += 1;
            },
            b'{' | b'[' => {
                depth += 1;
                check_depth(depth, JSON_DEPTH)?;
            }
            b'}' | b']' if depth == 1 => return Ok(Some(at)),
            b'}' | b']' | b',' | b'\n' if depth == 0 => return Ok(Some((at - 1).max(1))),
            b'}' | b']' => depth -= 1,
            _ => {}
        }
    }
    Ok(None)
}
