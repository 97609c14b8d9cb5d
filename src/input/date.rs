//! Dates in any spelling that can mean only one day.

use std::sync::{Arc, Mutex, PoisonError};

use jiff::Timestamp;
use jiff::fmt::{rfc2822, strtime};

/// The cells of date columns that gave no date. Clones share the count.
#[derive(Clone, Debug, Default)]
pub struct UnreadDates(Arc<Mutex<Option<Unread>>>);

/// How many there are, and the first.
#[derive(Debug)]
struct Unread {
    count: u64,
    file: String,
    line: u64,
    cell: String,
}

impl UnreadDates {
    /// One line on all of them, if there are any.
    pub fn message(&self) -> Option<String> {
        let unread = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let Unread { count, file, line, cell } = unread.as_ref()?;
        Some(format!(
            "{count} document(s) get no date, because theirs is ambiguous or not a date, first {cell:?} in {file}, line \
             {line}; write dates as 2024-03-31"
        ))
    }

    /// The date in `cell`, counting it if there is none.
    pub(super) fn parse(&self, cell: &str, file: &str, line: u64) -> Option<Timestamp> {
        parse(cell).or_else(|| {
            let mut unread = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            let count = unread.as_ref().map_or(0, |first| first.count) + 1;
            match &mut *unread {
                // The rows of a file are parsed in any order.
                Some(first) if first.line < line || first.file != file => first.count = count,
                _ => *unread = Some(Unread { count, file: file.into(), line, cell: format!("{:.40}", cell.trim()) }),
            }
            None
        })
    }
}

/// A time without an offset is in UTC. "01/02/2024" is ambiguous and gives no date.
pub(crate) fn parse(cell: &str) -> Option<Timestamp> {
    let cell = cell.trim();
    // Failing to parse is slow, so the shape picks the parser.
    let patterns: &[&str] = match cell.as_bytes() {
        digits if digits.iter().all(u8::is_ascii_digit) => match digits.len() {
            9 | 10 => return Timestamp::from_second(cell.parse().ok()?).ok(),
            12 | 13 => return Timestamp::from_millisecond(cell.parse().ok()?).ok(),
            _ => &["%Y%m%d"],
        },
        [b'0'..=b'9', _, _, _, b'-' | b'/', _, _, b'-' | b'/', _, _, time @ ..] => {
            let has_offset = time.iter().any(|byte| b"Zz+-".contains(byte));
            let missing = if time.is_empty() {
                "T00:00Z"
            } else if has_offset {
                ""
            } else {
                "Z"
            };
            return (cell.trim_end_matches(" UTC").replacen('/', "-", 2) + missing).parse().ok();
        }
        _ if cell.contains('/') => &[],
        _ if cell.contains(':') => return Some(rfc2822::parse(cell).ok()?.timestamp()),
        _ => &["%d.%m.%Y", "%d %B %Y", "%d %b %Y", "%d-%b-%Y", "%B %d, %Y", "%b %d, %Y"],
    };
    let day = patterns.iter().find_map(|pattern| strtime::parse(pattern, cell).ok()?.to_date().ok())?;
    format!("{day}T00:00Z").parse().ok()
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_clear_spelling_gives_the_same_moment() {
        let spellings = "2024-03-01|2024/03/01|20240301|2024-03-01 00:00:00|2024-03-01 00:00:00 UTC|1709251200|\
                         2024-03-01T01:00:00+01:00|1709251200000|Fri, 01 Mar 2024 00:00:00 GMT|01.03.2024|\
                         1 March 2024|Mar 1, 2024|01-Mar-2024";
        for spelling in spellings.split('|') {
            assert_eq!(super::parse(spelling).map(|date| date.as_second()), Some(1_709_251_200), "{spelling}");
        }
        assert_eq!(["01/03/2024", "soon", "7"].map(super::parse), [None; 3]);
    }
}
