//! Some columns of a Parquet file, row by row. Strings, which are nearly all the bytes, come straight from their pages;
//! columns of other types come through the row reader, which knows all but intervals.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::fs::File;
use std::sync::Arc;

use parquet::basic::{ConvertedType, Repetition, Type as Physical};
use parquet::column::reader::ColumnReader;
use parquet::data_type::ByteArray;
use parquet::errors::{ParquetError, Result};
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;
use parquet::record::reader::RowIter;
use parquet::schema::types::{Type, TypePtr};
use serde_json::Value;

use super::values;
use crate::input::Cause;
use crate::input::limits::{DOCUMENT_BYTES, check_size};

pub struct Rows {
    file: Arc<SerializedFileReader<File>>,
    pub types: Vec<TypePtr>,
    paged: Vec<PagedColumn>,
    /// The positions of the other columns, their rows, and their values in the current one.
    others: Vec<usize>,
    other_rows: Option<RowIter<'static>>,
    other_values: Vec<(String, Field)>,
}

impl Rows {
    /// Reads the `wanted` columns of `file`, which `raw` holds too. Older writers leave text unmarked, so plain bytes
    /// count as a string where text `is_expected`.
    pub fn new(
        file: &Arc<SerializedFileReader<File>>,
        raw: &File,
        wanted: impl Fn(usize) -> bool,
        is_expected: impl Fn(usize) -> bool,
    ) -> Result<Self> {
        let schema = file.metadata().file_metadata().schema_descr_ptr();
        let types = schema.root_schema().get_fields().to_vec();
        let mut leaves = vec![0; types.len()];
        (0..schema.num_columns()).for_each(|leaf| leaves[schema.get_column_root_idx(leaf)] = leaf);
        let (mut paged, mut others) = (Vec::new(), Vec::new());
        for column in (0..types.len()).filter(|&column| wanted(column)) {
            if is_string(&types[column], is_expected(column)) || is_interval(&types[column]) {
                paged.push(PagedColumn {
                    column,
                    leaf: leaves[column],
                    group: 0,
                    reader: None,
                    values: VecDeque::new(),
                });
            } else {
                others.push(column);
            }
        }
        let mut other_rows = None;
        if !others.is_empty() {
            let fields = others.iter().map(|&column| Arc::clone(&types[column])).collect();
            let projection = Type::group_type_builder(schema.name()).with_fields(fields).build()?;
            let second = SerializedFileReader::new(raw.try_clone()?)?;
            other_rows = Some(RowIter::from_file_into(Box::new(second)).project(Some(projection))?);
        }
        Ok(Self { file: file.clone(), types, paged, others, other_rows, other_values: Vec::new() })
    }

    /// Moves to the next row, which the file must have.
    pub fn advance(&mut self) -> Result<()> {
        self.paged.iter_mut().try_for_each(|column| column.advance(&self.file))?;
        if let Some(rows) = &mut self.other_rows {
            self.other_values = rows.next().unwrap_or_else(|| Err(too_few_rows()))?.into_columns();
        }
        Ok(())
    }

    /// The current row as text. Its values are also put in `kept`, unless that is empty.
    pub fn cells(&self, kept: &mut [Value]) -> Result<Vec<Cow<'_, str>>, Cause> {
        let mut cells = vec![Cow::from(""); self.types.len()];
        for (column, bytes) in self.paged.iter().filter_map(|paged| Some((paged.column, paged.current()?))) {
            check_size(bytes.len(), DOCUMENT_BYTES)?;
            let not_text = |_| Cause::Malformed(format!("column {:?} is not UTF-8 text", self.types[column].name()));
            cells[column] = match is_interval(&self.types[column]) {
                true => values::interval(bytes).into(),
                false => str::from_utf8(bytes).map_err(not_text)?.into(),
            };
            kept.get_mut(column).into_iter().for_each(|field| *field = cells[column].as_ref().into());
        }
        for (&column, (_, field)) in self.others.iter().zip(&self.other_values) {
            let value = values::of_field(field, &self.types[column]);
            cells[column] = values::cell(&value).into();
            kept.get_mut(column).into_iter().for_each(|field| *field = value.clone());
        }
        Ok(cells)
    }
}

fn is_single(column: &Type) -> bool {
    column.is_primitive() && column.get_basic_info().repetition() != Repetition::REPEATED
}

pub fn is_string(column: &Type, expects_text: bool) -> bool {
    let marked = column.get_basic_info().converted_type();
    is_single(column)
        && column.get_physical_type() == Physical::BYTE_ARRAY
        && (marked == ConvertedType::UTF8 || (expects_text && marked == ConvertedType::NONE))
}

fn is_interval(column: &Type) -> bool {
    is_single(column) && column.get_basic_info().converted_type() == ConvertedType::INTERVAL
}

/// One column of strings or intervals, across the row groups.
struct PagedColumn {
    column: usize,
    leaf: usize,
    group: usize,
    reader: Option<ColumnReader>,
    values: VecDeque<Option<ByteArray>>,
}

impl PagedColumn {
    fn current(&self) -> Option<&[u8]> {
        self.values.front()?.as_ref().map(ByteArray::data)
    }

    fn advance(&mut self, file: &SerializedFileReader<File>) -> Result<()> {
        // Few at a time, because each value keeps its whole page in memory.
        const STEP: usize = 128;
        self.values.pop_front();
        while self.values.is_empty() {
            let (mut levels, mut values) = (Vec::new(), Vec::new());
            let rows = match &mut self.reader {
                Some(ColumnReader::ByteArrayColumnReader(reader)) => {
                    reader.read_records(STEP, Some(&mut levels), None, &mut values)?.0
                }
                Some(ColumnReader::FixedLenByteArrayColumnReader(reader)) => {
                    let mut fixed = Vec::new();
                    let (rows, ..) = reader.read_records(STEP, Some(&mut levels), None, &mut fixed)?;
                    values.extend(fixed.into_iter().map(ByteArray::from));
                    rows
                }
                _ => 0,
            };
            // Level 0 is a null; a column that allows none has no levels.
            let mut values = values.into_iter();
            self.values.extend((0..rows).map(|row| if levels.get(row) == Some(&0) { None } else { values.next() }));
            if rows == 0 {
                if self.group == file.num_row_groups() {
                    return Err(too_few_rows());
                }
                let reader = file.get_row_group(self.group)?.get_column_reader(self.leaf)?;
                (self.reader, self.group) = (Some(reader), self.group + 1);
            }
        }
        Ok(())
    }
}

fn too_few_rows() -> ParquetError {
    ParquetError::General("a column has too few rows".into())
}
