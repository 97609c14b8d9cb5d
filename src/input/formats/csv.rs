//! CSV and its relatives. The separator is the one under which the first rows make a table.

use std::borrow::Cow;
use std::cmp::Reverse;

use super::csv_row::Splitter;
use crate::input::columns::{SAMPLE_ROWS, Settings};
use crate::input::limits::BATCH_BYTES;
use crate::input::source::{Batch, Record, Source};
use crate::input::table::{self, EVIDENCE_ROWS, FirstRow, Start, Table};
use crate::input::window::Window;
use crate::input::{Cause, Fault, InputOptions};

/// For a table of one column, whose commas are only commas. UTF-8 never has this byte.
const NO_SEPARATOR: u8 = 0xfe;

const SEPARATORS: [u8; 5] = [NO_SEPARATOR, b',', b'\t', b';', b'|'];

struct Csv {
    window: Window,
    splitter: Splitter,
    table: Table,
}

pub(super) fn open(mut window: Window, settings: &Settings) -> Result<Box<dyn Source>, Fault> {
    loop {
        let layouts = SEPARATORS.into_iter().filter_map(|separator| Layout::new(&window, separator, &settings.options));
        let Some(Layout { separator, start, width, .. }) = layouts.min_by_key(|layout| Reverse(layout.rank())) else {
            if window.ended {
                return Ok(Box::new(Vec::<Record>::new().into_iter()));
            }
            window.fill()?;
            continue;
        };
        let head = Head::new(&window, &mut Splitter::new(separator, width), SAMPLE_ROWS);
        // A slow pipe has to bring a row of data first and, if the header tells nothing, enough rows to judge by.
        let wanted = if start.kind == FirstRow::KnownHeader { start.data() + 1 } else { EVIDENCE_ROWS };
        if !window.ended && head.rows.len() < wanted && window.rest().len() < BATCH_BYTES {
            window.fill()?;
            continue;
        }
        let before_data = head.ends[..start.data()].last().copied().unwrap_or(0);
        let fault = |cause: Cause| cause.at(&settings.name, None);
        window.decode(&window.rest()[..before_data]).map_err(fault)?;
        let splitter = Splitter::new(separator, width);
        let table = Table::new(&head.rows, start, settings).map_err(fault)?;
        window.consume(before_data);
        return Ok(Box::new(Csv { window, splitter, table }));
    }
}

/// The table that one separator makes of the first rows.
struct Layout {
    separator: u8,
    start: Start,
    width: usize,
    /// How many rows have as many cells as the first, if that is most of them.
    regular_rows: usize,
}

impl Layout {
    fn new(window: &Window, separator: u8, options: &InputOptions) -> Option<Self> {
        let rows = Some(Head::new(window, &mut Splitter::new(separator, 0), EVIDENCE_ROWS).rows)
            .filter(|rows| !rows.is_empty())?;
        let start = Start::find(&rows, options);
        let (rows, width) = (&rows[start.row..], rows[start.row].len());
        let regular = rows.iter().filter(|row| row.len() == width).count();
        let is_table = width > 1 && 3 * regular > 2 * rows.len();
        let regular_rows = if is_table { regular } else { 0 };
        (width > 1 || separator == NO_SEPARATOR).then_some(Self { separator, start, width, regular_rows })
    }

    /// Names that we know count most, then rows of one width. Of equals, the earlier separator wins.
    fn rank(&self) -> (bool, usize, usize) {
        let is_known = self.start.kind == FirstRow::KnownHeader && self.width > 1;
        (is_known, self.regular_rows, if is_known || self.regular_rows > 0 { self.width } else { 0 })
    }
}

/// The first rows with content, and where each ends.
struct Head {
    rows: Vec<Vec<String>>,
    ends: Vec<usize>,
}

impl Head {
    fn new(window: &Window, splitter: &mut Splitter, most: usize) -> Self {
        let (mut head, mut end) = (Self { rows: Vec::new(), ends: Vec::new() }, 0);
        while head.rows.len() < most
            && (end < BATCH_BYTES || head.rows.len() < EVIDENCE_ROWS)
            && let Some((length, _)) = splitter.split(&window.rest()[end..], window.ended)
        {
            end += length;
            let row =
                Vec::from_iter(splitter.cells().map(|cell| String::from_utf8_lossy(&splitter.text[cell]).into_owned()));
            if !table::is_blank(&row) {
                head.rows.push(row);
                head.ends.push(end);
            }
        }
        head
    }
}

impl Csv {
    /// The record in the row just split.
    fn record(&self) -> Option<Result<crate::Document, Cause>> {
        let text = &self.splitter.text;
        // One check of the row is quicker than one a cell.
        let row = self.window.decode(self.splitter.row()).unwrap_or_default();
        let mut cells = Vec::with_capacity(self.table.width());
        for cell in self.splitter.cells() {
            match row.get(cell.clone()).map_or_else(|| self.window.decode(&text[cell]), Ok) {
                Ok(cell) => cells.push(Cow::from(cell)),
                Err(cause) => return Some(Err(cause)),
            }
        }
        self.table.document(&mut cells, &self.window.name, self.window.line)
    }
}

impl Source for Csv {
    fn next_records(&mut self) -> Result<Option<Batch>, Fault> {
        let mut batch = Batch::default();
        while !batch.is_full() {
            let breaks = self.window.rest().iter().take_while(|byte| matches!(byte, b'\r' | b'\n')).count();
            if breaks > 0 {
                self.window.consume(breaks);
            }
            match self.splitter.split(self.window.rest(), self.window.ended) {
                Some((length, flaw)) => {
                    let record = flaw.map_or_else(|| self.record(), |cause| Some(Err(cause)));
                    if let Some(record) = record {
                        batch.push(record.map_err(|cause| cause.at(&self.window.name, self.window.line)));
                    }
                    // Taking the line feed of a CRLF now saves a step for each row.
                    let has_feed = self.window.rest().get(length) == Some(&b'\n');
                    self.window.consume(length + usize::from(has_feed));
                }
                None if self.window.ended || !batch.is_empty() => break,
                None => self.window.fill()?,
            }
        }
        Ok(batch.finish())
    }
}
