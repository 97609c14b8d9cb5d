//! Excel workbooks: every visible sheet that has a text column.

use std::borrow::Cow;
use std::io::Cursor;

use calamine::{Data, DataRef, Reader, SheetType, SheetVisible, Xlsx};
use serde_json::Value;

use super::archive;
use crate::input::columns::{SAMPLE_ROWS, Settings};
use crate::input::limits::{BATCH_BYTES, COLUMNS, FILE_BYTES, check_size};
use crate::input::source::{Record, weight};
use crate::input::table::{self, EVIDENCE_ROWS, Start, Table};
use crate::input::{Cause, date};

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

fn damaged(error: impl std::fmt::Display) -> Cause {
    Cause::damaged("xlsx", error)
}

pub(super) fn read(bytes: &[u8], settings: &Settings) -> Result<Vec<Record>, Cause> {
    let name = &settings.name;
    archive::open(bytes, "xlsx")?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let (mut records, mut size, mut has_table, mut first_failure) = (Vec::new(), 0, false, None);
    for sheet in workbook.sheets_metadata().to_vec() {
        if sheet.typ != SheetType::WorkSheet || sheet.visible != SheetVisible::Visible {
            continue;
        }
        let head = first_rows(&mut workbook, &sheet.name)?;
        if head.is_empty() {
            continue;
        }
        let start = Start::find(&head, &settings.options);
        let table = match Table::new(&head, start, settings) {
            Ok(table) => table,
            Err(cause) => {
                first_failure.get_or_insert(cause);
                records.push(Err(Cause::UnusedSheet(sheet.name).at(name, None)));
                continue;
            }
        };
        let name = if has_table { format!("{name}:{}", sheet.name) } else { name.to_owned() };
        has_table = true;
        if let Some(column) = table.columns.date().filter(|_| settings.dates.is_undecided()) {
            for row in rows(&mut workbook, &sheet.name)?.skip(start.data()) {
                settings.dates.learn(row?.cells.get(column).and_then(|cell| date::read(cell)).as_slice());
            }
        }
        for row in rows(&mut workbook, &sheet.name)?.skip(start.data()) {
            let Row { line, mut cells, values } = row?;
            // Cells can't slip here as in CSV, so one beside the table is only a note.
            cells.resize(table.width(), "".into());
            let mut record = table.document(&mut cells, &name, line);
            if let Some(Ok(document)) = &mut record {
                let kept =
                    values.into_iter().filter_map(|(column, value)| Some((table.kept.get(column)?.clone(), value)));
                document.fields.extend(kept);
            }
            // Many cells can share one long string, so the archive's size doesn't bound theirs.
            size += record.iter().flatten().map(weight).sum::<usize>();
            check_size(size, FILE_BYTES)?;
            records.extend(record.map(|record| record.map_err(|cause| cause.at(&name, line))));
        }
    }
    first_failure.filter(|_| !has_table).map_or(Ok(records), Err)
}

/// The rows to choose a header and columns by.
fn first_rows(workbook: &mut Workbook<'_>, sheet: &str) -> Result<Vec<Vec<String>>, Cause> {
    let (mut head, mut bytes) = (Vec::new(), 0);
    for row in rows(workbook, sheet)?.take(SAMPLE_ROWS) {
        let cells = row?.cells;
        bytes += cells.iter().map(|cell| cell.len() + 1).sum::<usize>();
        check_size(bytes, FILE_BYTES)?;
        head.push(cells.into_iter().map(Cow::into_owned).collect());
        if bytes > BATCH_BYTES && head.len() >= EVIDENCE_ROWS {
            break;
        }
    }
    Ok(head)
}

struct Row<'a> {
    line: u64,
    cells: Vec<Cow<'a, str>>,
    /// The numbers and booleans among the cells, by column, so that they can be kept as such.
    values: Vec<(usize, Value)>,
}

/// The rows with content and their numbers. Read cell by cell: one cell in the far corner makes a range enormous.
fn rows<'a>(
    workbook: &'a mut Workbook<'_>,
    sheet: &str,
) -> Result<impl Iterator<Item = Result<Row<'a>, Cause>>, Cause> {
    let mut reader = workbook.worksheet_cells_reader(sheet).map_err(damaged)?;
    let mut cells = std::iter::from_fn(move || reader.next_cell().transpose()).fuse().peekable();
    let rows = std::iter::from_fn(move || {
        let (mut number, mut row, mut values) = (None, Vec::new(), Vec::new());
        while let Some(cell) =
            cells.next_if(|cell| cell.as_ref().ok().zip(number).is_none_or(|(cell, row)| cell.get_position().0 == row))
        {
            let cell = match cell {
                Ok(cell) => cell,
                Err(error) => return Some(Err(damaged(error))),
            };
            number = Some(cell.get_position().0);
            let (column, text) = (cell.get_position().1 as usize, text(cell.get_value()));
            if !text.is_empty() && column < COLUMNS {
                row.resize(row.len().max(column + 1), Cow::from(""));
                if matches!(cell.get_value(), DataRef::Int(_) | DataRef::Float(_) | DataRef::Bool(_)) {
                    values.extend(text.parse().ok().map(|value| (column, value)));
                }
                row[column] = text;
            }
        }
        Some(Ok(Row { line: u64::from(number?) + 1, cells: row, values }))
    });
    Ok(rows.filter(|row| !row.as_ref().is_ok_and(|row| table::is_blank(&row.cells))))
}

fn text<'a>(value: &DataRef<'a>) -> Cow<'a, str> {
    match value {
        DataRef::SharedString(text) => Cow::Borrowed(text),
        DataRef::DateTime(date) if date.is_datetime() => match date.to_ymd_hms_milli() {
            (.., hour, minute, second, _) if date.as_f64() < 1.0 => format!("{hour:02}:{minute:02}:{second:02}").into(),
            (year, month, day, 0, 0, 0, _) => format!("{year:04}-{month:02}-{day:02}").into(),
            (year, month, day, hour, minute, second, _) => {
                format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}").into()
            }
        },
        other => Data::from(other.clone()).to_string().into(),
    }
}
