//! Splits one row of CSV into cells, and notices a stray quote that would join it to the rows below.

use csv_core::ReadRecordResult;

use crate::input::Cause;
use crate::input::columns::profile::is_number;
use crate::input::limits::COLUMNS;

pub(super) struct Splitter {
    parser: csv_core::Reader,
    separator: u8,
    /// How many cells the header has; 0 until that is known.
    width: usize,
    pub text: Vec<u8>,
    ends: Vec<usize>,
    count: usize,
}

impl Splitter {
    pub fn new(separator: u8, width: usize) -> Self {
        let parser = csv_core::ReaderBuilder::new().delimiter(separator).build();
        Self { parser, separator, width, text: vec![0; 4096], ends: vec![0; 64], count: 0 }
    }

    pub fn cells(&self) -> impl Iterator<Item = std::ops::Range<usize>> {
        self.ends[..self.count].iter().scan(0, |start, &end| Some(std::mem::replace(start, end)..end))
    }

    /// The bytes of all the cells.
    pub fn row(&self) -> &[u8] {
        &self.text[..self.ends[self.count - 1]]
    }

    /// The length of the first row, if all of it has arrived, and any flaw in it. A row with a stray
    /// quote is cut at its first line, so that it doesn't swallow those below.
    pub fn split(&mut self, input: &[u8], ended: bool) -> Option<(usize, Option<Cause>)> {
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
                ReadRecordResult::Record if read <= first_line => return Some((read, None)),
                ReadRecordResult::Record if self.is_well_quoted(&input[start..read]) => {
                    if !self.is_several_rows(&input[start..read]) {
                        return Some((read, None));
                    }
                    let joined = "a quote opens a cell that takes in the rows below; put that cell in quotes, and write \
                                  its own quote twice";
                    return Some((first_line, Some(Cause::Malformed(joined.into()))));
                }
                // Many programs write tab-separated cells without ever quoting them, so a quote is only a quote.
                _ if self.separator == b'\t' && self.take_literally(&input[start..first_line]) => {
                    return Some((first_line, None));
                }
                _ => {
                    let unclosed = "a quoted cell is not closed properly; inside one, write each quote twice";
                    return Some((first_line, Some(Cause::Malformed(unclosed.into()))));
                }
            }
        }
    }

    /// Splits a line at every separator, if that gives a cell for each column.
    fn take_literally(&mut self, line: &[u8]) -> bool {
        let line = line.strip_suffix(b"\n").or(line.strip_suffix(b"\r")).unwrap_or(line);
        let cells = Vec::from_iter(line.split(|&byte| byte == self.separator).take(self.width + 1));
        if cells.len() != self.width {
            return false;
        }
        self.text = cells.concat();
        let ends = cells.iter().scan(0, |end, cell| {
            *end += cell.len();
            Some(*end)
        });
        (self.ends, self.count) = (ends.collect(), self.width);
        true
    }

    /// Whether each line of a well-quoted row would be a row of the table by itself, as when one stray quote is
    /// closed by another. Such lines have numbers in the same columns and, unlike prose, no space after a separator.
    fn is_several_rows(&self, row: &[u8]) -> bool {
        let numbers = |line: &[u8]| {
            let cells = Vec::from_iter(line.split(|&byte| byte == self.separator).take(self.width + 1));
            let is_row = cells.len() == self.width && !cells[1..].iter().any(|cell| cell.starts_with(b" "));
            is_row.then(|| Vec::from_iter(cells.iter().map(|cell| str::from_utf8(cell).is_ok_and(is_number))))
        };
        let mut lines = row.split(|byte| matches!(byte, b'\r' | b'\n')).filter(|line| !line.is_empty()).map(numbers);
        self.width > 1 && lines.next().flatten().is_some_and(|first| lines.all(|line| line.as_ref() == Some(&first)))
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
