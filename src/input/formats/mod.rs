//! One file a format.

mod archive;
mod csv;
mod docx;
pub(super) mod feed;
mod html;
mod json;
mod json_row;
mod json_syntax;
mod lines;
mod mail;
mod markdown;
mod parquet;
mod pdf;
mod pdf_font;
mod xlsx;

use std::path::Path;
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8};

use super::guard::guard;
use super::limits::{DOCUMENT_BYTES, FILE_BYTES, check_size};
use super::source::{Record, Source};
use super::stream::{self, Stream};
use super::window::Window;
use super::{Cause, Fault, Format, InputOptions, Progress, columns, decode, format};
use crate::Document;

/// Opens a file or pipe that was named as an input.
pub(super) fn open(path: &Path, options: &Arc<InputOptions>, progress: &Progress) -> Result<Box<dyn Source>, Fault> {
    let name = &stream::name(path);
    let fault = |cause: Cause| cause.at(name, None);
    let named = match format::extension(path).filter(|_| options.format.is_none()) {
        Some(extension) => Some(Format::from_extension(&extension).ok_or_else(|| fault(Cause::Unsupported))?),
        None => options.format,
    };
    let stream = Stream::open(path, progress).map_err(|error| fault(error.into()))?;
    let start = options.encoding.unwrap_or(UTF_8).decode(&stream.head).0;
    let format = match Format::from_start(&start, named) {
        Format::Text if options.format.is_none() && starts_with_header(&start, options) => Format::Csv,
        format => format,
    };
    let text = |stream| Window::text(name, stream, options.encoding);
    let whole =
        |records: Result<Vec<Record>, Cause>| records.map(|records| Box::new(records.into_iter())).map_err(fault);
    Ok(match format {
        Format::Jsonl => Box::new(json::Json::lines(text(stream)?, options.clone())),
        Format::Json => Box::new(json::Json::values(text(stream)?, options.clone())),
        Format::Csv => csv::open(text(stream)?, options)?,
        Format::Text => Box::new(lines::Lines(text(stream)?)),
        Format::Mbox => Box::new(mail::Mailbox { window: Window::raw(name, stream), encoding: options.encoding }),
        Format::Parquet => {
            Box::new(guard("Parquet", || parquet::open(path, stream, options, progress)).map_err(fault)?)
        }
        Format::Xlsx => whole(guard("xlsx", || xlsx::read(name, &stream.read_whole(FILE_BYTES)?, options)))?,
        Format::Feed => whole(feed::read(stream, options.encoding))?,
        Format::Markdown | Format::Html | Format::Pdf | Format::Docx | Format::Eml => {
            let document = single(format, stream, options.encoding);
            whole(document.map(|document| vec![Ok(Document { id: name.clone(), ..document })]))?
        }
    })
}

/// Whether the first line names columns, one of them the text's. Prose has a space after its commas.
fn starts_with_header(start: &str, options: &InputOptions) -> bool {
    let line = start.trim_start().lines().next().unwrap_or_default();
    let names = Vec::from_iter(line.split([',', '\t', ';', '|']).map(|name| name.trim_matches('"')));
    let is_table = names.len() > 1 && !names.iter().any(|name| name.starts_with(' '));
    !options.text_fields.is_empty() || (is_table && columns::Columns::of_row(&names, options).is_ok())
}

/// Reads a whole file as one document, which has no id yet.
pub(super) fn single(format: Format, stream: Stream, encoding: Option<&'static Encoding>) -> Result<Document, Cause> {
    let limit = if matches!(format, Format::Pdf | Format::Docx) { FILE_BYTES } else { DOCUMENT_BYTES };
    let bytes = &stream.read_whole(limit)?;
    let document = match format {
        Format::Html => guard("HTML", || html::read(bytes, encoding))?,
        Format::Pdf => columns::titled("", &guard("PDF", || pdf::text(bytes))?),
        Format::Docx => columns::titled("", &guard("docx", || docx::text(bytes))?),
        Format::Eml => mail::message(bytes, encoding)?,
        Format::Markdown => markdown::read(&decode::text(bytes, &[encoding])?),
        _ => columns::titled("", &decode::text(bytes, &[encoding])?),
    };
    check_size(document.text.len(), DOCUMENT_BYTES)?;
    if document.text.is_empty() { Err(Cause::NoText) } else { Ok(document) }
}
