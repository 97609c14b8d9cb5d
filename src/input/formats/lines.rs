//! Text with one document a line.

use std::ops::Range;

use crate::Document;
use crate::input::Fault;
use crate::input::limits::{BATCH_BYTES, BATCH_ROWS};
use crate::input::source::{Record, Source, place};
use crate::input::window::Window;

/// The whole records that have arrived in a window.
#[derive(Default)]
pub(super) struct Cut {
    /// Each record's first line and its bytes.
    pub records: Vec<(u64, Range<usize>)>,
    /// How many bytes to consume after them.
    pub length: usize,
}

impl Cut {
    pub fn is_full(&self) -> bool {
        self.length >= BATCH_BYTES || self.records.len() >= BATCH_ROWS
    }

    /// Reads until `cut` gets somewhere, or the input ends.
    pub fn wait(
        window: &mut Window,
        mut cut: impl FnMut(&Window) -> Result<Self, Fault>,
    ) -> Result<Option<Self>, Fault> {
        loop {
            match cut(window)? {
                cut if cut.length > 0 => return Ok(Some(cut)),
                _ if window.ended => return Ok(None),
                _ => window.fill()?,
            }
        }
    }

    /// The lines that are not blank.
    pub fn lines(window: &Window) -> Self {
        let rest = window.rest();
        let ends =
            memchr::memchr_iter(window.newline, rest).map(|end| end + 1).chain(window.ended.then_some(rest.len()));
        let mut cut = Self::default();
        for (line, end) in (window.line..).zip(ends) {
            if !rest[cut.length..end].trim_ascii_start().is_empty() {
                cut.records.push((line, cut.length..end));
            }
            cut.length = end;
            if cut.is_full() {
                break;
            }
        }
        cut
    }
}

pub(super) struct Lines(pub Window);

impl Source for Lines {
    fn next_records(&mut self) -> Result<Option<Vec<Record>>, Fault> {
        let window = &mut self.0;
        let Some(cut) = Cut::wait(window, |window| Ok(Cut::lines(window)))? else { return Ok(None) };
        let read = |(line, range): (u64, Range<usize>)| match window.decode(&window.rest()[range]) {
            Ok(text) => Ok(Document::new(place(&window.name, line), text.trim_start_matches('\u{feff}').trim())),
            Err(cause) => Err(cause.at(&window.name, line)),
        };
        let records = cut.records.into_iter().map(read).collect();
        window.consume(cut.length);
        Ok(Some(records))
    }
}
