//! Results as rows: JSON Lines, a JSON array, CSV, TSV, xlsx or a table, written a batch at a time in constant memory.

mod cells;
mod delimited;
pub(super) mod table;
mod workbook;

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use rayon::prelude::*;
use serde::Serialize;

use super::console::{Console, printable};
use crate::atomic::AtomicFile;
use cells::{Cell, Columns, Splitter};
use table::Table;
use workbook::Workbook;

/// Rows that one thread serialises at a time.
const CHUNK: usize = 512;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Format {
    Table,
    Jsonl,
    Json,
    Csv,
    Tsv,
}

impl Format {
    /// The format for `output` when none is asked for.
    fn of(output: Option<&Path>) -> Result<Self> {
        let Some(path) = output else { return Ok(if io::stdout().is_terminal() { Self::Table } else { Self::Jsonl }) };
        Ok(match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("jsonl" | "ndjson") => Self::Jsonl,
            Some("json") => Self::Json,
            // A workbook holds the same cells as CSV.
            Some("csv" | "xlsx") => Self::Csv,
            Some("tsv") => Self::Tsv,
            _ if path.starts_with("/dev") => Self::Jsonl,
            _ => bail!(
                "the name {} gives no format to write; end it in .jsonl, .json, .csv, .tsv or .xlsx",
                path.display()
            ),
        })
    }
}

/// Starts a file of results that appears only when committed, with an error that names it.
pub(super) fn create_file(path: &Path) -> Result<AtomicFile> {
    AtomicFile::create(path).and_then(AtomicFile::for_results).map_err(|error| unwritable(path, &error))
}

/// Refuses, before any work is done, a file that could not be written after it.
pub(super) fn check_writable(path: &Path) -> Result<()> {
    ensure!(path != Path::new("-"), "this output can't go to standard output; name a file");
    // Opening a pipe and closing it again would end it.
    let is_special = path.exists() && !path.is_file() && !path.is_dir();
    if is_special { Ok(()) } else { AtomicFile::create(path).map(drop).map_err(|error| unwritable(path, &error)) }
}

fn unwritable(path: &Path, error: &io::Error) -> anyhow::Error {
    let path = path.display();
    // Unlike the system's errors, our own refusals come with a remedy.
    match error.get_ref().filter(|_| error.kind() == ErrorKind::AlreadyExists) {
        Some(refusal) => anyhow!("can't write {path}: {refusal}"),
        None => anyhow!(
            "can't write {path}: {}; name a file in a folder that exists and that you can write to",
            error.kind()
        ),
    }
}

/// A writer of rows: structs or maps. A file appears only on [`finish`](Self::finish).
///
/// In a cell, a list of plain values is joined by commas, and anything deeper stays JSON.
pub(super) struct Rows {
    format: Format,
    file: Option<(AtomicFile, PathBuf)>,
    console: Console,
    columns: Columns,
    table: Table,
    workbook: Option<Box<Workbook>>,
    /// How many cells of CSV or TSV got an apostrophe, so as not to run as formulas.
    guarded: usize,
    is_started: bool,
}

impl Rows {
    /// Writes to `output`; to standard output if that is `None` or `-`.
    pub fn create(output: Option<&Path>, format: Option<Format>, console: &Console) -> Result<Self> {
        let output = output.filter(|&path| path != Path::new("-"));
        let is_xlsx = |path: &Path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("xlsx"));
        let workbook = (format.is_none() && output.is_some_and(is_xlsx)).then(Workbook::new).transpose()?.map(Box::new);
        let format = format.map_or_else(|| Format::of(output), Ok)?;
        let file = output.map(|path| create_file(path).map(|file| (file, path.to_owned()))).transpose()?;
        let table = if file.is_some() { Table::default() } else { Table::for_terminal() };
        let (console, columns) = (console.clone(), Columns::default());
        Ok(Self { format, file, console, columns, table, workbook, guarded: 0, is_started: false })
    }

    /// Refuses a file that rows could not be written to later.
    pub fn check(path: &Path) -> Result<()> {
        check_writable(path)?;
        Format::of(Some(path))?;
        if path.is_file() { create_file(path).map(drop) } else { Ok(()) }
    }

    /// The columns of a table, CSV, TSV or xlsx, leaving out any other key. By default, the keys of the first batch.
    #[must_use]
    pub fn columns(self, names: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { columns: Columns::declared(names.into_iter().map(Into::into).collect()), ..self }
    }

    pub fn format(&self) -> Format {
        self.format
    }

    /// Whether rows become cells, so that a caller may want to spread a list over several keys.
    pub fn is_flat(&self) -> bool {
        !matches!(self.format, Format::Jsonl | Format::Json)
    }

    pub fn write<T: Serialize + Sync>(&mut self, rows: &[T]) -> Result<()> {
        if rows.is_empty() {
            return Ok(());
        }
        if self.is_flat() && !self.is_started {
            self.columns.learn(rows)?;
        }
        let is_first = self.start()?;
        if let Some(workbook) = &mut self.workbook {
            let (mut splitter, columns) = (Splitter::default(), &self.columns);
            return rows.iter().try_for_each(|row| workbook.write_row(splitter.cells(row, columns)?, columns.names()));
        }
        if self.format == Format::Table {
            return rows.chunks(CHUNK).try_for_each(|rows| {
                let (mut splitter, mut page) = (Splitter::default(), Vec::new());
                for row in rows {
                    page.push(splitter.cells(row, &self.columns)?.map(Cell::shown).collect());
                }
                let text = self.table.page(self.columns.names(), &page);
                self.put(text.as_bytes())
            });
        }
        let (format, columns) = (self.format, &self.columns);
        let chunks = in_chunks(rows.len(), &|chunk| encode(&rows[chunk], format, columns))?;
        // Each element of an array follows a comma, but for the first.
        let mut skip = usize::from(is_first && format == Format::Json);
        self.guarded += chunks.iter().map(|chunk| chunk.guarded).sum::<usize>();
        chunks.iter().try_for_each(|chunk| self.put(&chunk.bytes[std::mem::take(&mut skip)..]))
    }

    /// Writes lines for a person, in place of a table.
    pub fn lines(&mut self, lines: impl IntoIterator<Item = String>) -> Result<()> {
        self.put(String::from_iter(lines.into_iter().map(|line| printable(&line) + "\n")).as_bytes())
    }

    /// Ends the output, and puts a file in place.
    pub fn finish(mut self) -> Result<()> {
        self.start()?;
        if self.format == Format::Json {
            self.put(b"\n]\n")?;
        }
        if let Some(workbook) = self.workbook.take() {
            self.put(&workbook.into_bytes()?)?;
        }
        if let Some((file, path)) = self.file {
            file.commit().with_context(|| format!("can't write {}", path.display()))?;
        }
        if self.guarded > 0 {
            self.console.warn(format_args!(
                "{} cell(s) got a leading apostrophe, so that a spreadsheet won't run them as formulas; write .xlsx or \
                 .jsonl to keep every cell unchanged",
                self.guarded
            ));
        }
        Ok(())
    }

    /// Writes what comes before the rows, and says whether that was still to do.
    fn start(&mut self) -> Result<bool> {
        if std::mem::replace(&mut self.is_started, true) {
            return Ok(false);
        }
        let mut head = Vec::new();
        let names = self.columns.names().iter().map(|name| Cell::Text(name.as_bytes()));
        match self.format {
            _ if let Some(workbook) = &mut self.workbook => workbook.write_row(names, self.columns.names())?,
            Format::Json => head.push(b'['),
            Format::Csv | Format::Tsv if !self.columns.names().is_empty() => {
                // Excel needs the mark to read UTF-8; the next program in a pipe would take it for text.
                let is_file = self.file.as_ref().is_some_and(|(file, _)| !file.is_stream());
                head.extend(if is_file { "\u{feff}" } else { "" }.bytes());
                self.guarded += delimited::write_row(names, self.format, &mut head);
            }
            _ => {}
        }
        self.put(&head).map(|()| true)
    }

    fn put(&mut self, bytes: &[u8]) -> Result<()> {
        match &mut self.file {
            Some((file, path)) => file.write_all(bytes).with_context(|| format!("can't write {}", path.display())),
            None => self.console.print(bytes).context("can't write to standard output"),
        }
    }
}

/// Some rows as text.
struct Chunk {
    bytes: Vec<u8>,
    /// How many cells were guarded against being run as formulas.
    guarded: usize,
}

/// What `encode` makes of each chunk of so many rows. `dyn` has the thread pool compiled once for all kinds of row.
fn in_chunks(rows: usize, encode: &(dyn Fn(Range<usize>) -> Result<Chunk> + Sync)) -> Result<Vec<Chunk>> {
    let chunks = (0..rows.div_ceil(CHUNK)).into_par_iter();
    let encode = |chunk: usize| encode(chunk * CHUNK..rows.min((chunk + 1) * CHUNK));
    if rows <= CHUNK { Ok(vec![encode(0)?]) } else { chunks.map(encode).collect() }
}

fn encode(rows: &[impl Serialize], format: Format, columns: &Columns) -> Result<Chunk> {
    let (mut out, mut splitter, mut guarded) = (Vec::with_capacity(128 * rows.len()), Splitter::default(), 0);
    for row in rows {
        match format {
            Format::Jsonl => {
                serde_json::to_writer(&mut out, row)?;
                out.push(b'\n');
            }
            Format::Json => {
                out.extend(b",\n");
                serde_json::to_writer(&mut out, row)?;
            }
            _ => guarded += delimited::write_row(splitter.cells(row, columns)?, format, &mut out),
        }
    }
    Ok(Chunk { bytes: out, guarded })
}
