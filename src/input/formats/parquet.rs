//! Parquet: only the columns needed are read. Strings, which are nearly all the bytes, come straight from their
//! pages; columns of other types come through the row reader, which knows them all.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;
use std::sync::Arc;

use jiff::Timestamp;
use parquet::basic::{ConvertedType, LogicalType, Repetition, TimeUnit, Type as Physical};
use parquet::column::reader::{ColumnReaderImpl, get_typed_column_reader};
use parquet::data_type::{ByteArray, ByteArrayType};
use parquet::errors::ParquetError;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;
use parquet::record::reader::RowIter;
use parquet::schema::types::{Type, TypePtr};
use serde_json::Value;

use crate::Document;
use crate::input::columns::Columns;
use crate::input::guard::guard;
use crate::input::limits::{DOCUMENT_BYTES, FILE_BYTES, check_size};
use crate::input::source::{Batch, Record, Source};
use crate::input::stream::{self, Stream};
use crate::input::{Cause, Fault, InputOptions, Progress};

pub(super) struct Parquet {
    name: String,
    file: SerializedFileReader<File>,
    types: Vec<TypePtr>,
    columns: Columns,
    keep_fields: bool,
    strings: Vec<Strings>,
    /// The positions of the other columns, and their rows.
    others: Vec<usize>,
    other_rows: RowIter<'static>,
    row: u64,
    rows: u64,
    progress: Progress,
    /// Bytes not yet counted as read.
    unread: u64,
}

fn damaged(error: ParquetError) -> Cause {
    Cause::damaged("Parquet", error)
}

pub(super) fn open(path: &Path, stream: Stream, options: &InputOptions, progress: &Progress) -> Result<Parquet, Cause> {
    let (file, unread) = seekable(path, stream)?;
    let second = SerializedFileReader::new(file.try_clone()?).map_err(damaged)?;
    let file = SerializedFileReader::new(file).map_err(damaged)?;
    let metadata = file.metadata().file_metadata();
    let (schema, rows) = (metadata.schema_descr_ptr(), metadata.num_rows().max(0) as u64);
    let types = schema.root_schema().get_fields().to_vec();
    let columns = Columns::of_table(&types.iter().map(|column| column.name()).collect::<Vec<_>>(), options)?;

    let (mut strings, mut others) = (Vec::new(), Vec::new());
    for column in (0..types.len()).filter(|&column| options.keep_fields || columns.uses(column)) {
        let leaf = (0..schema.num_columns()).find(|&leaf| schema.get_column_root_idx(leaf) == column);
        match leaf.filter(|_| is_string(&types[column], columns.uses(column))) {
            Some(leaf) => strings.push(Strings { column, leaf, group: 0, reader: None, values: VecDeque::new() }),
            None => others.push(column),
        }
    }
    let projection = Type::group_type_builder(schema.name());
    let projection = projection.with_fields(others.iter().map(|&column| Arc::clone(&types[column])).collect()).build();
    let other_rows = RowIter::from_file_into(Box::new(second)).project(Some(projection.map_err(damaged)?));
    let (name, keep_fields, progress) = (stream::name(path), options.keep_fields, progress.clone());
    let other_rows = other_rows.map_err(damaged)?;
    Ok(Parquet { name, file, types, columns, keep_fields, strings, others, other_rows, row: 0, rows, progress, unread })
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

/// Older writers leave text unmarked, so plain bytes count too where text is expected.
fn is_string(column: &Type, expects_text: bool) -> bool {
    let info = column.get_basic_info();
    column.is_primitive()
        && column.get_physical_type() == Physical::BYTE_ARRAY
        && info.repetition() != Repetition::REPEATED
        && (info.converted_type() == ConvertedType::UTF8
            || (expects_text && info.converted_type() == ConvertedType::NONE))
}

impl Parquet {
    fn next_record(&mut self) -> Result<Record, Cause> {
        self.row += 1;
        self.strings.iter_mut().try_for_each(|strings| strings.advance(&self.file)).map_err(damaged)?;
        let mut others = Vec::new();
        if !self.others.is_empty() {
            others = self.other_rows.next().unwrap_or_else(|| Err(too_few_rows())).map_err(damaged)?.into_columns();
        }
        Ok(self.document(others).map_err(|cause| cause.at(&self.name, self.row)))
    }

    fn document(&self, others: Vec<(String, Field)>) -> Result<Document, Cause> {
        let mut cells = vec![Cow::from(""); self.types.len()];
        let mut kept = vec![Value::Null; if self.keep_fields { self.types.len() } else { 0 }];
        for (column, bytes) in self.strings.iter().filter_map(|strings| Some((strings.column, strings.current()?))) {
            check_size(bytes.len(), DOCUMENT_BYTES)?;
            let not_text = |_| Cause::Malformed(format!("column {:?} is not UTF-8 text", self.types[column].name()));
            let text = str::from_utf8(bytes).map_err(not_text)?;
            cells[column] = text.into();
            kept.get_mut(column).into_iter().for_each(|field| *field = text.into());
        }
        for (&column, (_, field)) in self.others.iter().zip(others) {
            let value = timestamp(&field, &self.types[column]).map_or_else(|| json(&field), |at| at.to_string().into());
            cells[column] = cell(&value).into();
            kept.get_mut(column).into_iter().for_each(|field| *field = value.clone());
        }
        if !self.keep_fields {
            return Ok(self.columns.document(&mut cells, &self.name, self.row));
        }
        let fields = self.types.iter().zip(kept).map(|(column, value)| (column.name().to_owned(), value)).collect();
        Ok(Document { fields, ..self.columns.document(&mut cells, &self.name, self.row) })
    }
}

impl Source for Parquet {
    fn next_records(&mut self) -> Result<Option<Batch>, Fault> {
        let (mut batch, left) = (Batch::default(), self.rows - self.row);
        let read = guard("Parquet", || {
            while !batch.is_full() && self.row < self.rows {
                batch.push(self.next_record()?);
            }
            Ok(())
        });
        read.map_err(|cause| cause.at(&self.name, self.row))?;
        let unread = (u128::from(self.unread) * u128::from(self.rows - self.row) / u128::from(left.max(1))) as u64;
        self.progress.advance(std::mem::replace(&mut self.unread, unread) - unread);
        Ok(batch.finish())
    }
}

/// One column of strings, across the row groups.
struct Strings {
    column: usize,
    leaf: usize,
    group: usize,
    reader: Option<ColumnReaderImpl<ByteArrayType>>,
    values: VecDeque<Option<ByteArray>>,
}

impl Strings {
    fn current(&self) -> Option<&[u8]> {
        self.values.front()?.as_ref().map(ByteArray::data)
    }

    fn advance(&mut self, file: &SerializedFileReader<File>) -> Result<(), ParquetError> {
        // Few at a time, because each value keeps its whole page in memory.
        const STEP: usize = 128;
        self.values.pop_front();
        while self.values.is_empty() {
            let (mut levels, mut values) = (Vec::new(), Vec::new());
            let read =
                self.reader.as_mut().map(|reader| reader.read_records(STEP, Some(&mut levels), None, &mut values));
            let rows = read.transpose()?.map_or(0, |(rows, ..)| rows);
            // Level 0 is a null; a column that allows none has no levels.
            let mut values = values.into_iter();
            self.values.extend((0..rows).map(|row| if levels.get(row) == Some(&0) { None } else { values.next() }));
            if rows == 0 {
                if self.group == file.num_row_groups() {
                    return Err(too_few_rows());
                }
                let reader = file.get_row_group(self.group)?.get_column_reader(self.leaf)?;
                (self.reader, self.group) = (Some(get_typed_column_reader(reader)), self.group + 1);
            }
        }
        Ok(())
    }
}

fn too_few_rows() -> ParquetError {
    ParquetError::General("a column has too few rows".into())
}

/// The row reader takes nanoseconds, which pandas writes, for plain numbers.
fn timestamp(field: &Field, column: &Type) -> Option<Timestamp> {
    let nanoseconds = match (field, column.get_basic_info().logical_type_ref()) {
        (&Field::TimestampMillis(count), _) => i128::from(count) * 1_000_000,
        (&Field::TimestampMicros(count), _) => i128::from(count) * 1_000,
        (&Field::Long(count), Some(LogicalType::Timestamp(time))) => {
            let scale = match time.unit {
                TimeUnit::MILLIS => 1_000_000,
                TimeUnit::MICROS => 1_000,
                TimeUnit::NANOS => 1,
            };
            i128::from(count) * scale
        }
        _ => return None,
    };
    Timestamp::from_nanosecond(nanoseconds).ok()
}

fn json(field: &Field) -> Value {
    match field {
        Field::Null => Value::Null,
        Field::Str(text) => text.as_str().into(),
        &Field::Long(number) => number.into(),
        &Field::Double(number) => number.into(),
        Field::Decimal(_) => field.to_string().into(),
        Field::Group(row) => row.get_column_iter().map(|(name, field)| (name.clone(), json(field))).collect(),
        Field::ListInternal(list) => list.elements().iter().map(json).collect(),
        Field::MapInternal(map) => map.entries().iter().map(|(key, field)| (cell(&json(key)), json(field))).collect(),
        // Other numbers and booleans print as JSON; dates and times print as text.
        _ => serde_json::from_str(&field.to_string()).unwrap_or_else(|_| field.to_string().into()),
    }
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(cell).collect::<Vec<_>>().join("\n"),
        _ => value.to_string(),
    }
}
