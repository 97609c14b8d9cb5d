//! Parquet: only the columns needed are read.

mod rows;
mod values;

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;
use std::sync::Arc;

use parquet::basic::{ConvertedType, LogicalType, Type as Physical};
use parquet::errors::ParquetError;
use parquet::file::metadata::FileMetaData;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::schema::types::Type;
use serde_json::Value;

use crate::Document;
use crate::input::columns::{Columns, SAMPLE_ROWS, Sample, Settings, names};
use crate::input::guard::guard;
use crate::input::limits::{BATCH_BYTES, FILE_BYTES, check_size};
use crate::input::source::{Batch, Source};
use crate::input::stream::Stream;
use crate::input::{Cause, Fault, Progress, tidy};
use rows::Rows;

pub(super) struct Parquet {
    name: String,
    reader: Rows,
    columns: Columns,
    /// The name of each class, where labels are numbers that stand for them.
    classes: Option<Vec<String>>,
    keep_fields: bool,
    row: u64,
    rows: u64,
    progress: Progress,
    /// Bytes not yet counted as read.
    unread: u64,
}

fn damaged(error: ParquetError) -> Cause {
    Cause::damaged("Parquet", error)
}

pub(super) fn open(path: &Path, stream: Stream, settings: &Settings, progress: &Progress) -> Result<Parquet, Cause> {
    let (raw, unread) = seekable(path, stream)?;
    let file = Arc::new(SerializedFileReader::new(raw.try_clone()?).map_err(damaged)?);
    let metadata = file.metadata().file_metadata();
    let (types, rows) = (metadata.schema().get_fields(), metadata.num_rows().max(0) as u64);

    let sampled = Rows::new(&file, &raw, |column| is_worth_sampling(&types[column]), |_| false).map_err(damaged)?;
    let names = types.iter().map(|column| column.name().to_owned()).collect();
    let columns = Columns::of_table(&Sample::of_rows(names, &first_rows(sampled, rows)), settings)?;

    let keep_fields = settings.options.keep_fields;
    let is_used = |column| columns.uses(column);
    let reader = Rows::new(&file, &raw, |column| keep_fields || is_used(column), is_used).map_err(damaged)?;
    let classes = columns.label().and_then(|column| class_names(metadata, types[column].name()));
    let (name, progress) = (settings.name.clone(), progress.clone());
    Ok(Parquet { name, reader, columns, classes, keep_fields, row: 0, rows, progress, unread })
}

/// Whether a column may hold text or dates. Each column that is sampled takes a page of memory.
fn is_worth_sampling(column: &Type) -> bool {
    let (info, name) = (column.get_basic_info(), column.name());
    let is_time = || {
        matches!(info.logical_type_ref(), Some(LogicalType::Timestamp(_)))
            || matches!(
                info.converted_type(),
                ConvertedType::DATE | ConvertedType::TIMESTAMP_MILLIS | ConvertedType::TIMESTAMP_MICROS
            )
            || column.get_physical_type() == Physical::INT96
    };
    rows::is_string(column, false)
        || (column.is_primitive() && (is_time() || names::is_text(name) || names::mentions(name, names::DATE_WORDS)))
}

/// As many of the first rows as can be read. A fault in a column that turns out to be needed is met again later.
fn first_rows(mut reader: Rows, rows: u64) -> Vec<Vec<String>> {
    let (mut head, mut bytes) = (Vec::new(), 0);
    while head.len() < SAMPLE_ROWS.min(rows as usize)
        && bytes < BATCH_BYTES
        && reader.advance().is_ok()
        && let Ok(cells) = reader.cells(&mut [])
    {
        bytes += cells.iter().map(|cell| cell.len() + 1).sum::<usize>();
        head.push(cells.into_iter().map(Into::into).collect());
    }
    head
}

/// The names that Hugging Face's `datasets` stores for a `ClassLabel` column.
fn class_names(metadata: &FileMetaData, column: &str) -> Option<Vec<String>> {
    let entry = metadata.key_value_metadata()?.iter().find(|entry| entry.key == "huggingface")?;
    let description: Value = serde_json::from_str(entry.value.as_deref()?).ok()?;
    let names = description["info"]["features"][column]["names"].as_array()?;
    names.iter().map(|name| name.as_str().map(tidy::label)).collect()
}

/// The index is at the end, so a pipe or a compressed file is copied to disk first. Also gives the bytes unread.
fn seekable(path: &Path, stream: Stream) -> Result<(File, u64), Cause> {
    if !stream.is_pipe {
        let (mut file, mut magic) = (File::open(path)?, Vec::new());
        if file.by_ref().take(4).read_to_end(&mut magic).is_ok() && magic == b"PAR1" {
            let unread = file.metadata()?.len().saturating_sub(stream.head.len() as u64);
            return Ok((file, unread));
        }
    }
    let mut file = tempfile::tempfile()?;
    check_size(io::copy(&mut stream.into_bytes().take(FILE_BYTES as u64 + 1), &mut file)? as usize, FILE_BYTES)?;
    file.rewind()?;
    Ok((file, 0))
}

impl Parquet {
    /// The document in the current row.
    fn document(&self) -> Result<Document, Cause> {
        let types = &self.reader.types;
        let mut kept = vec![Value::Null; if self.keep_fields { types.len() } else { 0 }];
        let mut document = self.columns.document(&mut self.reader.cells(&mut kept)?, &self.name, self.row);
        if let Some(classes) = &self.classes
            && let Some(Ok(class)) = document.label.as_deref().map(str::parse::<i64>)
        {
            // An unlabelled row has -1.
            document.label = usize::try_from(class).ok().and_then(|class| classes.get(class).cloned());
        }
        if self.keep_fields {
            document.fields = types.iter().map(|column| column.name().to_owned()).zip(kept).collect();
        }
        Ok(document)
    }
}

impl Source for Parquet {
    fn next_records(&mut self) -> Result<Option<Batch>, Fault> {
        let (mut batch, left) = (Batch::default(), self.rows - self.row);
        let read = guard("Parquet", || {
            while !batch.is_full() && self.row < self.rows {
                self.row += 1;
                self.reader.advance().map_err(damaged)?;
                batch.push(self.document().map_err(|cause| cause.at(&self.name, self.row)));
            }
            Ok(())
        });
        read.map_err(|cause| cause.at(&self.name, self.row))?;
        let unread = (u128::from(self.unread) * u128::from(self.rows - self.row) / u128::from(left.max(1))) as u64;
        self.progress.advance(std::mem::replace(&mut self.unread, unread) - unread);
        Ok(batch.finish())
    }
}
