//! One file a format.

mod archive;
mod bibliography;
mod csv;
mod csv_row;
mod docx;
pub(super) mod feed;
mod html;
mod json;
mod json_keys;
mod json_row;
mod json_syntax;
mod lines;
mod mail;
mod mailbox;
mod markdown;
mod parquet;
mod pdf;
mod xlsx;

use std::path::Path;
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8};

use super::columns::{Settings, names};
use super::date::DateColumn;
use super::guard::guard;
use super::limits::{DOCUMENT_BYTES, FILE_BYTES, check_size};
use super::source::{Record, Source};
use super::stream::{self, Stream};
use super::tidy::titled;
use super::window::Window;
use super::{Cause, Fault, Format, InputOptions, Progress, decode, format};
use crate::Document;

/// Opens a file or pipe that was named as an input, or a file of many documents that was `found` in a folder.
pub(super) fn open(
    path: &Path,
    found: Option<Format>,
    options: &InputOptions,
    progress: &Progress,
) -> Result<Box<dyn Source>, Fault> {
    let name = stream::name(path);
    let named = match (options.format.or(found), format::extension(path)) {
        (None, Some(extension)) => {
            Some(Format::from_extension(&extension).ok_or_else(|| Cause::Unsupported.at(&name, None))?)
        }
        (named, _) => named,
    };
    let settings = Arc::new(Settings { name, options: options.clone(), dates: DateColumn::new(&options.unread_dates) });
    let source = open_as(path, named, &settings, progress)?;
    // The first date that shows the order of day and month may be far down. A pipe can't be read twice.
    if settings.dates.is_undecided() && !stream::is_stdin(path) && path.is_file() {
        let looking_ahead = Settings { dates: settings.dates.for_looking_ahead(), ..Settings::clone(&settings) };
        let mut ahead = open_as(path, named, &Arc::new(looking_ahead), &Progress::default())?;
        while settings.dates.is_undecided() && matches!(ahead.next_records(), Ok(Some(_))) {}
    }
    Ok(source)
}

fn open_as(
    path: &Path,
    named: Option<Format>,
    settings: &Arc<Settings>,
    progress: &Progress,
) -> Result<Box<dyn Source>, Fault> {
    let Settings { name, options, .. } = &**settings;
    let fault = |cause: Cause| cause.at(name, None);
    let stream = Stream::open(path, progress).map_err(|error| fault(error.into()))?;
    let start = options.encoding.unwrap_or(UTF_8).decode(&stream.head).0;
    let format = match Format::from_start(&start, named) {
        Format::Text if options.format.is_none() && bibliography::starts(&start) => Format::Bibliography,
        Format::Text if options.format.is_none() && starts_with_header(&start, options) => Format::Csv,
        format => format,
    };
    let text = |stream| Window::text(name, stream, options.encoding);
    let whole =
        |records: Result<Vec<Record>, Cause>| records.map(|records| Box::new(records.into_iter())).map_err(fault);
    Ok(match format {
        Format::Jsonl => Box::new(json::Json::lines(text(stream)?, settings.clone())?),
        Format::Json => Box::new(json::Json::values(text(stream)?, settings.clone())?),
        Format::Csv => csv::open(text(stream)?, settings)?,
        Format::Text => Box::new(lines::Lines(text(stream)?)),
        Format::Bibliography => Box::new(bibliography::Bibliography::new(text(stream)?, options)),
        Format::Mbox => Box::new(mailbox::Mailbox { window: Window::raw(name, stream), encoding: options.encoding }),
        Format::Parquet => {
            Box::new(guard("Parquet", || parquet::open(path, stream, settings, progress)).map_err(fault)?)
        }
        Format::Xlsx => whole(guard("xlsx", || xlsx::read(&stream.read_whole(FILE_BYTES)?, settings)))?,
        Format::Feed => whole(feed::read(name, stream, options))?,
        Format::Markdown | Format::Html | Format::Pdf | Format::Docx | Format::Eml => {
            let document = single(format, stream, options.encoding);
            whole(document.map(|document| vec![Ok(Document { id: name.clone(), ..document })]))?
        }
    })
}

/// Whether the first line names columns, one of them the text's. Prose has a space after its commas.
fn starts_with_header(start: &str, options: &InputOptions) -> bool {
    let line = start.trim_start().lines().next().unwrap_or_default();
    let cells = Vec::from_iter(line.split([',', '\t', ';', '|']).map(|name| name.trim_matches('"')));
    let is_table = cells.len() > 1 && !cells.iter().any(|name| name.starts_with(' '));
    let is_remembered = options.remembered_fields.iter().any(|name| names::has(&cells, name));
    !options.text_fields.is_empty() || (is_table && (is_remembered || cells.iter().any(|name| names::is_text(name))))
}

/// Reads a file of a folder that should be one document. A text file may turn out to be a bibliography of many.
pub(super) fn read_in_folder(
    path: &Path,
    format: Format,
    options: &InputOptions,
    progress: &Progress,
) -> Result<Vec<Record>, Fault> {
    let name = stream::name(path);
    let stream = Stream::open(path, progress).map_err(|error| Cause::Io(error).at(path, None))?;
    let is_bibliography = || bibliography::starts(&options.encoding.unwrap_or(UTF_8).decode(&stream.head).0);
    if format == Format::Text && options.format.is_none() && is_bibliography() {
        let mut source = bibliography::Bibliography::new(Window::text(&name, stream, options.encoding)?, options);
        return std::iter::from_fn(|| source.next_document().transpose()).map(|document| document.map(Ok)).collect();
    }
    let document = single(format, stream, options.encoding).map_err(|cause| cause.at(path, None))?;
    Ok(vec![Ok(Document { id: name, ..document })])
}

/// Reads a whole file as one document, which has no id yet.
fn single(format: Format, stream: Stream, encoding: Option<&'static Encoding>) -> Result<Document, Cause> {
    let limit = if matches!(format, Format::Pdf | Format::Docx) { FILE_BYTES } else { DOCUMENT_BYTES };
    let bytes = &stream.read_whole(limit)?;
    let document = match format {
        Format::Html => guard("HTML", || html::read(bytes, encoding))?,
        Format::Pdf => titled("", &guard("PDF", || pdf::text(bytes))?),
        Format::Docx => titled("", &guard("docx", || docx::text(bytes))?),
        Format::Eml => mail::message(bytes, encoding)?,
        Format::Markdown => markdown::read(&decode::text(bytes, &[encoding])?),
        _ => titled("", &decode::text(bytes, &[encoding])?),
    };
    check_size(document.text.len(), DOCUMENT_BYTES)?;
    if document.text.is_empty() { Err(Cause::NoText) } else { Ok(document) }
}
