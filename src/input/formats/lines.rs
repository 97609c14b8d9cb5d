//! Text with one document a line.

use std::ops::Range;

use crate::Document;
use crate::input::limits::{BATCH_BYTES, BATCH_ROWS};
use crate::input::source::{Batch, Source, place};
use crate::input::window::Window;
use crate::input::{Cause, Fault};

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

    /// Gives each record's text by its index. One check of the whole cut is much quicker than one a record.
    pub fn text<'a>(&'a self, window: &'a Window) -> impl Fn(usize) -> Result<&'a str, Cause> + Sync {
        let whole = window.decode(&window.rest()[..self.length]).unwrap_or_default();
        move |index| {
            let range = &self.records[index].1;
            whole.get(range.clone()).map_or_else(|| window.decode(&window.rest()[range.clone()]), Ok)
        }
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
    fn next_records(&mut self) -> Result<Option<Batch>, Fault> {
        let window = &mut self.0;
        let Some(cut) = Cut::wait(window, |window| Ok(Cut::lines(window)))? else { return Ok(None) };
        let text = cut.text(window);
        let read = |_: &mut (), index: usize| {
            let line = cut.records[index].0;
            let text = text(index).map_err(|cause| cause.at(&window.name, line))?;
            Ok(Document::new(place(&window.name, line), text.trim_start_matches('\u{feff}').trim()))
        };
        let records = Batch::parse(cut.records.len(), || (), read);
        drop(text);
        window.consume(cut.length);
        Ok(Some(records))
    }
}
