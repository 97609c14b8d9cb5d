//! CSV and its relatives. The separator is the one under which the header makes sense.

use std::borrow::Cow;
use std::cmp::Reverse;

use csv_core::ReadRecordResult;

use crate::input::limits::COLUMNS;
use crate::input::source::{Batch, Record, Source};
use crate::input::table::{self, HEADER_ROWS, Table};
use crate::input::window::Window;
use crate::input::{Cause, Fault, InputOptions};

const SEPARATORS: [u8; 4] = [b',', b'\t', b';', b'|'];

/// For a table of one column, whose commas are only commas. UTF-8 never has this byte.
const NO_SEPARATOR: u8 = 0xfe;

struct Csv {
    window: Window,
    splitter: Splitter,
    table: Table,
}

pub(super) fn open(mut window: Window, options: &InputOptions) -> Result<Box<dyn Source>, Fault> {
    loop {
        let samples = SEPARATORS.map(|separator| Sample::new(&window, separator));
        let tables = samples.iter().filter_map(|sample| Some((Table::find(&sample.rows, options).ok()?, sample)));
        let best = tables.min_by_key(|((_, row), sample)| Reverse(table::filled(&sample.rows[*row])));
        if let Some(((table, row), sample)) = best {
            window.decode(&window.rest()[..sample.ends[row]]).map_err(|cause| cause.at(&window.name, None))?;
            window.consume(sample.ends[row]);
            let splitter = Splitter::new(if table.width() == 1 { NO_SEPARATOR } else { sample.separator });
            return Ok(Box::new(Csv { window, splitter, table }));
        }
        let [likely, ..] = sorted(samples);
        if window.ended && window.rest().trim_ascii().is_empty() {
            return Ok(Box::new(Vec::<Record>::new().into_iter()));
        }
        if window.ended || likely.rows.len() == HEADER_ROWS {
            let header =
                likely.ends.get(table::likely_header(&likely.rows)).map_or(&[][..], |&end| &window.rest()[..end]);
            let cause = window.decode(header).and_then(|_| Table::find(&likely.rows, options)).err();
            return Err(cause.unwrap_or(Cause::Unsupported).at(&window.name, None));
        }
        window.fill()?;
    }
}

/// Puts first the sample that is soonest split into the most cells.
fn sorted(mut samples: [Sample; 4]) -> [Sample; 4] {
    samples.sort_by_key(|sample| {
        let row = table::likely_header(&sample.rows);
        let width = sample.rows.get(row).map_or(0, |row| table::filled(row));
        (width < 2, row, Reverse(width))
    });
    samples
}

/// The first rows with content, as one separator splits them.
struct Sample {
    separator: u8,
    rows: Vec<Vec<String>>,
    ends: Vec<usize>,
}

impl Sample {
    fn new(window: &Window, separator: u8) -> Self {
        let mut sample = Self { separator, rows: Vec::new(), ends: Vec::new() };
        let (mut splitter, mut end) = (Splitter::new(separator), 0);
        while sample.rows.len() < HEADER_ROWS
            && let Some((length, _)) = splitter.split(&window.rest()[end..], window.ended)
        {
            end += length;
            let cells = splitter.cells().map(|cell| String::from_utf8_lossy(&splitter.text[cell]).into_owned());
            let row: Vec<_> = cells.collect();
            if !table::is_blank(&row) {
                sample.rows.push(row);
                sample.ends.push(end);
            }
        }
        sample
    }
}

impl Csv {
    /// The record in the row just split.
    fn record(&self) -> Option<Result<crate::Document, Cause>> {
        let Splitter { text, ends, count, .. } = &self.splitter;
        // One check of the row is quicker than one a cell.
        let row = self.window.decode(&text[..ends[count - 1]]).unwrap_or_default();
        let mut cells = Vec::with_capacity(*count);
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

/// Splits one row at a time into cells.
struct Splitter {
    parser: csv_core::Reader,
    separator: u8,
    text: Vec<u8>,
    ends: Vec<usize>,
    count: usize,
}

impl Splitter {
    fn new(separator: u8) -> Self {
        let parser = csv_core::ReaderBuilder::new().delimiter(separator).build();
        Self { parser, separator, text: vec![0; 4096], ends: vec![0; 64], count: 0 }
    }

    fn cells(&self) -> impl Iterator<Item = std::ops::Range<usize>> {
        self.ends[..self.count].iter().scan(0, |start, &end| Some(std::mem::replace(start, end)..end))
    }

    /// The length of the first row, if all of it has arrived, and any flaw in it. A row with a stray
    /// quote is cut at its first line, so that it doesn't swallow those below.
    fn split(&mut self, input: &[u8], ended: bool) -> Option<(usize, Option<Cause>)> {
        let start = input.iter().position(|byte| !matches!(byte, b'\r' | b'\n'))?;
        let first_line = memchr::memchr2(b'\r', b'\n', &input[start..]).map_or(input.len(), |end| start + end + 1);
        let (mut read, mut written) = (0, 0);
        self.parser.reset();
        self.count = 0;
        loop {
            // The last line may lack its break.
            let is_past = read == input.len();
            let bytes = if is_past { ended.then_some(&b"\n"[..])? } else { &input[read..] };
            let (result, taken, given, cells) =
                self.parser.read_record(bytes, &mut self.text[written..], &mut self.ends[self.count..]);
            (read, written, self.count) = (input.len().min(read + taken), written + given, self.count + cells);
            match result {
                ReadRecordResult::OutputFull => self.text.resize(2 * self.text.len(), 0),
                _ if self.count > COLUMNS => {
                    let line = memchr::memchr2(b'\r', b'\n', &input[read - 1..]).map(|end| read + end);
                    let cause = Cause::Malformed(format!("more cells than the limit of {COLUMNS}; drop some columns"));
                    return Some((line.or(ended.then_some(input.len()))?, Some(cause)));
                }
                ReadRecordResult::OutputEndsFull => self.ends.resize(2 * self.ends.len(), 0),
                ReadRecordResult::InputEmpty if !is_past => {}
                ReadRecordResult::Record if read <= first_line || self.is_well_quoted(&input[start..read]) => {
                    return Some((read, None));
                }
                _ => {
                    let unclosed = "a quoted cell is not closed properly; inside one, write each quote twice";
                    return Some((first_line, Some(Cause::Malformed(unclosed.into()))));
                }
            }
        }
    }

    /// Whether each quoted cell ends at a separator. The parser accepts anything after a closing quote.
    fn is_well_quoted(&self, row: &[u8]) -> bool {
        let (mut is_open, mut closed_at) = (false, usize::MAX);
        memchr::memchr_iter(b'"', row).all(|at| {
            if !is_open {
                is_open = at == 0 || row[at - 1] == self.separator || closed_at == at - 1;
                return true;
            }
            (is_open, closed_at) = (false, at);
            let next = row[at + 1..].iter().find(|&&byte| byte != b' ');
            next.is_none_or(|next| [self.separator, b'"', b'\r', b'\n'].contains(next))
        })
    }
}
