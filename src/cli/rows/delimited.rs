//! CSV and TSV (RFC 4180) that are safe to open in a spreadsheet.

use super::Format;
use super::cells::Cell;

pub(super) fn write_row<'a>(cells: impl Iterator<Item = Cell<'a>>, format: Format, out: &mut Vec<u8>) {
    for (index, cell) in cells.enumerate() {
        if index > 0 {
            out.push(if format == Format::Tsv { b'\t' } else { b',' });
        }
        match cell {
            Cell::Plain(bytes) => out.extend_from_slice(bytes),
            _ => write_text(&cell.bytes(), format, out),
        }
    }
    out.extend_from_slice(b"\r\n");
}

fn write_text(text: &[u8], format: Format, out: &mut Vec<u8>) {
    // Many locales' spreadsheets split a CSV file at semicolons.
    let splits = |byte: u8| (format == Format::Csv) & ((byte == b',') | (byte == b';'));
    let is_quoted = text.iter().fold(false, |found, &byte| found | splits(byte) | (byte == b'"') | (byte < b' '));
    out.extend(is_quoted.then_some(b'"'));
    out.extend(is_formula(text).then_some(b'\''));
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
