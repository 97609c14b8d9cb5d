//! CSV and TSV (RFC 4180) that are safe to open in a spreadsheet.

use super::Format;
use super::cells::Cell;

/// Returns how many cells got an apostrophe, which keeps a spreadsheet from running them.
pub(super) fn write_row<'a>(cells: impl Iterator<Item = Cell<'a>>, format: Format, out: &mut Vec<u8>) -> usize {
    let mut guarded = 0;
    for (index, cell) in cells.enumerate() {
        if index > 0 {
            out.push(if format == Format::Tsv { b'\t' } else { b',' });
        }
        match cell {
            Cell::Plain(bytes) => out.extend_from_slice(bytes),
            _ => {
                let text = cell.bytes();
                let is_guarded = is_formula(&text);
                guarded += usize::from(is_guarded);
                write_text(&text, is_guarded, format, out);
            }
        }
    }
    out.extend_from_slice(b"\r\n");
    guarded
}

fn write_text(text: &[u8], is_guarded: bool, format: Format, out: &mut Vec<u8>) {
    // Many locales' spreadsheets split a CSV file at semicolons.
    let splits = |byte: u8| (format == Format::Csv) & ((byte == b',') | (byte == b';'));
    let is_quoted = text.iter().fold(false, |found, &byte| found | splits(byte) | (byte == b'"') | (byte < b' '));
    out.extend(is_quoted.then_some(b'"'));
    out.extend(is_guarded.then_some(b'\''));
    let mut start = 0;
    if is_quoted {
        for quote in memchr::memchr_iter(b'"', text) {
            out.extend_from_slice(&text[start..=quote]);
            start = quote;
        }
    }
    out.extend_from_slice(&text[start..]);
    out.extend(is_quoted.then_some(b'"'));
}

/// Whether a spreadsheet would run `text`. A signed number, such as "-1,250.5" or "+3%", is only a number.
fn is_formula(text: &[u8]) -> bool {
    match text.trim_ascii() {
        [b'=' | b'@', ..] => true,
        [b'+' | b'-', rest @ ..] => {
            let is_float =
                || rest[0].is_ascii_digit() && str::from_utf8(rest).is_ok_and(|rest| rest.parse::<f64>().is_ok());
            !(rest.iter().all(|byte| byte.is_ascii_digit() || b".,%".contains(byte)) || is_float())
        }
        _ => false,
    }
}
