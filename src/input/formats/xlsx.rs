//! Excel workbooks: every visible sheet that has a text column.

use std::borrow::Cow;
use std::io::Cursor;

use calamine::{Data, DataRef, Reader, SheetType, SheetVisible, Xlsx};

use super::archive;
use crate::input::limits::{COLUMNS, FILE_BYTES, check_size};
use crate::input::source::{Record, weight};
use crate::input::table::{self, HEADER_ROWS, Table};
use crate::input::{Cause, InputOptions};

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

fn damaged(error: impl std::fmt::Display) -> Cause {
    Cause::damaged("xlsx", error)
}

pub(super) fn read(name: &str, bytes: &[u8], options: &InputOptions) -> Result<Vec<Record>, Cause> {
    archive::open(bytes, "xlsx")?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let (mut records, mut size, mut has_table, mut first_failure) = (Vec::new(), 0, false, None);
    for sheet in workbook.sheets_metadata().to_vec() {
        if sheet.typ != SheetType::WorkSheet || sheet.visible != SheetVisible::Visible {
            continue;
        }
        let start: Vec<_> = rows(&mut workbook, &sheet.name)?.take(HEADER_ROWS).collect::<Result<_, _>>()?;
        let start: Vec<_> = start.iter().map(|(_, cells)| cells.iter().map(Cow::to_string).collect()).collect();
        let (table, header) = match Table::find(&start, options) {
            Ok(found) => found,
            Err(_) if start.is_empty() => continue,
            Err(cause) => {
                first_failure.get_or_insert(cause);
                records.push(Err(Cause::UnusedSheet(sheet.name).at(name, None)));
                continue;
            }
        };
        let name = if has_table { format!("{name}:{}", sheet.name) } else { name.to_owned() };
        has_table = true;
        for row in rows(&mut workbook, &sheet.name)?.skip(header + 1) {
            let (line, mut cells) = row?;
            // Cells can't slip here as in CSV, so one beside the table is only a note.
            cells.resize(table.width(), "".into());
            let record = table.document(&mut cells, &name, line);
            // Many cells can share one long string, so the archive's size doesn't bound theirs.
            size += record.iter().flatten().map(weight).sum::<usize>();
            check_size(size, FILE_BYTES)?;
            records.extend(record.map(|record| record.map_err(|cause| cause.at(&name, line))));
        }
    }
    first_failure.filter(|_| !has_table).map_or(Ok(records), Err)
}

type Row<'a> = (u64, Vec<Cow<'a, str>>);

/// The rows with content and their numbers. Read cell by cell: one cell in the far corner makes a range enormous.
fn rows<'a>(
    workbook: &'a mut Workbook<'_>,
    sheet: &str,
) -> Result<impl Iterator<Item = Result<Row<'a>, Cause>>, Cause> {
    let mut reader = workbook.worksheet_cells_reader(sheet).map_err(damaged)?;
    let mut cells = std::iter::from_fn(move || reader.next_cell().transpose()).fuse().peekable();
    let rows = std::iter::from_fn(move || {
        let (mut number, mut row) = (None, Vec::new());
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
                row[column] = text;
            }
        }
        Some(Ok((u64::from(number?) + 1, row)))
    });
    Ok(rows.filter(|row| !row.as_ref().is_ok_and(|(_, cells)| table::is_blank(cells))))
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
