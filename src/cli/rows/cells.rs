//! Any serialisable row as cells under columns, without building a tree of values.

use std::borrow::Cow;
use std::io::{self, Write};
use std::ops::Range;

use anyhow::{Result, bail};
use foldhash::HashMap;
use serde::Serialize;
use serde_json::Value;
use serde_json::ser::{CharEscape, CompactFormatter, Formatter};

/// Ends each key and value of a row. No UTF-8 text holds this byte.
const END: u8 = 0xff;

#[derive(Clone, Copy)]
pub(super) enum Cell<'a> {
    Text(&'a [u8]),
    /// A number, a boolean, or nothing.
    Plain(&'a [u8]),
    /// A list or an object, as JSON.
    Nested(&'a [u8]),
}

impl<'a> Cell<'a> {
    fn new(value: &'a [u8]) -> Self {
        match value {
            [b'"', text @ ..] => Self::Text(text),
            [b'[' | b'{', ..] => Self::Nested(value),
            b"null" => Self::Plain(b""),
            _ => Self::Plain(value),
        }
    }

    pub fn bytes(self) -> Cow<'a, [u8]> {
        match self {
            Self::Text(bytes) | Self::Plain(bytes) => bytes.into(),
            Self::Nested(json) => joined(json).map_or(json.into(), |list| list.into_bytes().into()),
        }
    }

    /// As a table shows it: fractions to three decimals, so that they line up.
    pub fn shown(self) -> String {
        let text = String::from_utf8_lossy(&self.bytes()).into_owned();
        match (self, text.parse::<f64>()) {
            (Self::Plain(_), Ok(number)) if text.contains(['.', 'e']) => format!("{number:.3}"),
            _ => text,
        }
    }
}

fn joined(json: &[u8]) -> Option<String> {
    let plain = |value| match value {
        Value::String(text) => Some(text),
        Value::Array(_) | Value::Object(_) => None,
        other => Some(other.to_string()),
    };
    let items: Option<Vec<_>> = serde_json::from_slice::<Vec<Value>>(json).ok()?.into_iter().map(plain).collect();
    Some(items?.join(", "))
}

#[derive(Default)]
pub(super) struct Columns {
    names: Vec<String>,
    positions: HashMap<Vec<u8>, usize>,
    is_declared: bool,
}

impl Columns {
    pub fn declared(names: Vec<String>) -> Self {
        let positions = names.iter().map(|name| name.as_bytes().to_vec()).zip(0..).collect();
        Self { names, positions, is_declared: true }
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Unless the columns were declared, makes one of each key in `rows`.
    pub fn learn(&mut self, rows: &[impl Serialize]) -> Result<()> {
        let mut line = Vec::new();
        for row in if self.is_declared { &[] } else { rows } {
            for (index, (key, _)) in entries(row, &mut line)?.enumerate() {
                if self.find(key, index).is_none() {
                    self.positions.insert(key.to_vec(), self.names.len());
                    self.names.push(String::from_utf8_lossy(key).into_owned());
                }
            }
        }
        Ok(())
    }

    /// Keys mostly come in the columns' order, so `likely` is tried first.
    fn find(&self, key: &[u8], likely: usize) -> Option<usize> {
        let is_likely = self.names.get(likely).is_some_and(|name| name.as_bytes() == key);
        if is_likely { Some(likely) } else { self.positions.get(key).copied() }
    }
}

/// Buffers for taking rows apart.
#[derive(Default)]
pub(super) struct Splitter {
    line: Vec<u8>,
    values: Vec<Range<usize>>,
}

impl Splitter {
    /// The cell of `row` in each column.
    pub fn cells(&mut self, row: &impl Serialize, columns: &Columns) -> Result<impl Iterator<Item = Cell<'_>>> {
        self.values.clear();
        self.values.resize(columns.names.len(), 0..0);
        let mut next = 0;
        for (key, value) in entries(row, &mut self.line)? {
            match columns.find(key, next) {
                Some(column) => (self.values[column], next) = (value, column + 1),
                None if columns.is_declared => {}
                None => bail!(
                    "the column {:?} first appears after the header was written; write JSON Lines, which needs no header",
                    String::from_utf8_lossy(key)
                ),
            }
        }
        Ok(self.values.iter().map(|value| Cell::new(&self.line[value.clone()])))
    }
}

/// Each key of `row`, and where in `line` its value is.
fn entries<'a>(row: &impl Serialize, line: &'a mut Vec<u8>) -> Result<impl Iterator<Item = (&'a [u8], Range<usize>)>> {
    line.clear();
    row.serialize(&mut serde_json::Serializer::with_formatter(&mut *line, Flat { depth: 0 }))?;
    let line = &line[..];
    let (mut ends, mut start) = (memchr::memchr_iter(END, line), 0);
    Ok(std::iter::from_fn(move || {
        let (key_end, end) = (ends.next()?, ends.next()?);
        let key = &line[start + 1..key_end];
        start = end + 1;
        Some((key, key_end + 1..end))
    }))
}

/// Writes the outer object as keys and values that each stop at `END`, a string as its opening quote and raw text.
/// What is nested stays JSON.
struct Flat {
    depth: usize,
}

impl Flat {
    #[inline]
    fn write(&self, out: &mut (impl Write + ?Sized), outer: &[u8], nested: &[u8]) -> io::Result<()> {
        if self.depth <= 1 { out.write_all(outer) } else { out.write_all(nested) }
    }
}

impl Formatter for Flat {
    fn begin_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.depth += 1;
        self.write(out, b"", b"{")
    }

    fn end_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.write(out, b"", b"}").map(|()| self.depth -= 1)
    }

    fn begin_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.depth += 1;
        out.write_all(b"[")
    }

    fn end_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.depth -= 1;
        out.write_all(b"]")
    }

    fn begin_object_key<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.write(out, b"", if first { b"" } else { b"," })
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.write(out, &[END], b":")
    }

    fn end_object_value<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.write(out, &[END], b"")
    }

    fn end_string<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.write(out, b"", b"\"")
    }

    fn write_char_escape<W: Write + ?Sized>(&mut self, out: &mut W, escape: CharEscape) -> io::Result<()> {
        if self.depth > 1 {
            return CompactFormatter.write_char_escape(out, escape);
        }
        out.write_all(&[match escape {
            CharEscape::Quote => b'"',
            CharEscape::ReverseSolidus => b'\\',
            CharEscape::Solidus => b'/',
            CharEscape::Backspace => 0x08,
            CharEscape::FormFeed => 0x0c,
            CharEscape::LineFeed => b'\n',
            CharEscape::CarriageReturn => b'\r',
            CharEscape::Tab => b'\t',
            CharEscape::AsciiControl(byte) => byte,
        }])
    }
}
