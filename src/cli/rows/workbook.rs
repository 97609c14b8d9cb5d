//! Excel workbooks, in which text stays text whatever it starts with.

use anyhow::{Result, anyhow, ensure};
use rust_xlsxwriter::{Worksheet, XlsxError};

use super::cells::Cell;

/// The most rows and columns that a sheet has.
const ROWS: u32 = 1 << 20;
const COLUMNS: usize = 1 << 14;

/// Excel keeps 15 digits of a number, so a longer integer, such as an id, is written as text.
const EXACT_DIGITS: usize = 15;

/// One sheet, whose rows wait in a temporary file.
pub(super) struct Workbook {
    book: rust_xlsxwriter::Workbook,
    rows: u32,
}

impl Workbook {
    pub fn new() -> Result<Self> {
        let mut book = rust_xlsxwriter::Workbook::new();
        book.add_worksheet_with_constant_memory()?.set_freeze_panes(1, 0)?;
        Ok(Self { book, rows: 0 })
    }

    pub fn write_row<'a>(&mut self, cells: impl Iterator<Item = Cell<'a>>, names: &[String]) -> Result<()> {
        const REMEDY: &str = "write .jsonl or .csv instead";
        ensure!(self.rows < ROWS, "a sheet holds at most {ROWS} rows; {REMEDY}");
        ensure!(names.len() <= COLUMNS, "a sheet holds at most {COLUMNS} columns; {REMEDY}");
        let (sheet, row) = (self.book.worksheet_from_index(0)?, self.rows);
        for ((column, cell), name) in (0..).zip(cells).zip(names) {
            write_cell(sheet, row, column, cell).map_err(|error| match error {
                XlsxError::MaxStringLengthExceeded => {
                    anyhow!("{name:?} in row {} is longer than the 32,767 characters of a cell; {REMEDY}", row + 1)
                }
                error => error.into(),
            })?;
        }
        self.rows += 1;
        Ok(())
    }

    pub fn into_bytes(mut self) -> Result<Vec<u8>> {
        Ok(self.book.save_to_buffer()?)
    }
}

fn write_cell(sheet: &mut Worksheet, row: u32, column: u16, cell: Cell) -> Result<(), XlsxError> {
    let bytes = cell.bytes();
    let text = String::from_utf8_lossy(&bytes);
    let is_exact = || text.contains(['.', 'e']) || text.trim_start_matches('-').len() <= EXACT_DIGITS;
    match cell {
        Cell::Plain(b"true" | b"false") => sheet.write_boolean(row, column, text == "true"),
        Cell::Plain(_) if let Some(number) = text.parse::<f64>().ok().filter(|_| is_exact()) => {
            sheet.write_number(row, column, number)
        }
        _ => sheet.write_string(row, column, text),
    }
    .map(drop)
}
