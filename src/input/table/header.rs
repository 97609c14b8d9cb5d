//! Finds a table's header: below any title and notes, and never a row of data.

use crate::input::InputOptions;
use crate::input::columns::names;
use crate::input::columns::profile::{Profile, is_date, is_number, is_sentence};
use crate::input::tidy::is_blank;

/// How many rows with content are searched for the header: room for a title and a block of notes above it.
const HEADER_ROWS: usize = 12;

/// How many rows are enough to tell a header from the data below it.
pub const EVIDENCE_ROWS: usize = 60;

/// Where a table starts among the rows with content.
#[derive(Clone, Copy)]
pub struct Start {
    pub row: usize,
    pub kind: FirstRow,
    /// The rows below the header that describe its columns.
    descriptions: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FirstRow {
    /// A header with a usual name for the text, or with the names asked for.
    KnownHeader,
    Header,
    /// The table has no header.
    Data,
}

impl Start {
    /// `rows` must not be empty.
    pub fn find(rows: &[Vec<String>], options: &InputOptions) -> Self {
        let rows = &rows[..rows.len().min(EVIDENCE_ROWS)];
        let head = 0..rows.len().min(HEADER_ROWS);
        let is_header = |&row: &usize| {
            is_known(&rows[row], options) && rows[..row].iter().all(|above| is_note(above, &rows[row], options))
        };
        let mut known = head.clone().filter(is_header);
        // A lone "Summary" may be the header, or a title above it.
        let (first, second) = (known.next(), known.next());
        let is_title = |row: usize| filled(&rows[row]) == 1 && second.is_some_and(|second| filled(&rows[second]) > 1);
        if let Some(row) = if first.is_some_and(is_title) { second } else { first }
            && !is_title_of_wider_table(&rows[row..])
        {
            return Self::new(rows, row, FirstRow::KnownHeader);
        }

        // Otherwise the table starts at the first row that is as wide as most.
        let mut extents = Vec::from_iter(rows.iter().map(|row| extent(row)));
        extents.sort_unstable();
        let usual = extents[extents.len() / 2];
        let is_above = |row: usize| {
            is_captioned(&rows[row]) || rows.get(row + 1).is_some_and(|next| is_grouping(&rows[row], next))
        };
        let row = head.into_iter().find(|&row| extent(&rows[row]) >= usual && !is_above(row)).unwrap_or(0);
        Self::new(rows, row, if is_data(&rows[row], &rows[row + 1..]) { FirstRow::Data } else { FirstRow::Header })
    }

    fn new(rows: &[Vec<String>], row: usize, kind: FirstRow) -> Self {
        // Qualtrics follows the names with a row of questions and a row of its own ids for them.
        let has_ids = |ids: &Vec<String>| ids.iter().all(|cell| cell.starts_with("{\"ImportId\""));
        let descriptions = rows[row..].iter().take(3).position(has_ids).unwrap_or(0);
        let kind = if descriptions > 0 && kind == FirstRow::Data { FirstRow::Header } else { kind };
        Self { row, kind, descriptions }
    }

    /// The first row of data.
    pub fn data(self) -> usize {
        self.row + usize::from(self.kind != FirstRow::Data) + self.descriptions
    }
}

fn filled(row: &[String]) -> usize {
    row.iter().filter(|cell| !is_blank(cell)).count()
}

/// How far a row's content reaches.
fn extent(row: &[String]) -> usize {
    row.iter().rposition(|cell| !is_blank(cell)).map_or(0, |last| last + 1)
}

/// Whether a row names the text. A row of data may hold a word such as "feedback" too, but then beside a sentence.
fn is_known(row: &[String], options: &InputOptions) -> bool {
    let has_all = |wanted: &[String]| !wanted.is_empty() && wanted.iter().all(|name| names::has(row, name));
    if !options.text_fields.is_empty() {
        return has_all(&options.text_fields);
    }
    let usual = row.iter().filter(|cell| names::is_usual(cell)).count();
    (has_all(&options.remembered_fields) || row.iter().any(|cell| names::is_text(cell)))
        && (usual > 1 || !row.iter().any(|cell| is_value(cell)))
}

fn is_value(cell: &str) -> bool {
    is_number(cell) || is_date(cell) || (is_sentence(cell) && !is_question(cell))
}

fn is_question(cell: &str) -> bool {
    cell.trim_end().ends_with(['?', ':', '？', '؟'])
}

/// Whether a row starts like "Exported:".
fn is_captioned(row: &[String]) -> bool {
    match row {
        [name, value, ..] if filled(row) <= 2 => {
            name.trim_end().ends_with(':') && !is_question(value) && !is_sentence(name)
        }
        _ => false,
    }
}

/// Notes are narrower than a header, or a name and a value; a row below anything else is data.
fn is_note(row: &[String], header: &[String], options: &InputOptions) -> bool {
    // Above a table of one or two columns, notes look like rows, so the header must be beyond doubt.
    let is_surely_header = || {
        !options.text_fields.is_empty()
            || header.iter().filter(|cell| names::is_usual(cell)).count() > 1
            || header.iter().any(|cell| names::is_among(cell, "text"))
    };
    extent(row) < extent(header)
        || is_grouping(row, header)
        || is_captioned(row)
        || (filled(row) <= 2 && is_surely_header())
}

/// Whether a row has a few names that each span several of the next row's, as merged cells do.
fn is_grouping(row: &[String], next: &[String]) -> bool {
    let is_sparse = row.first().is_some_and(|cell| !is_blank(cell)) && 2 * filled(row) <= filled(next);
    is_sparse && extent(row) > 1 && !next.iter().any(|cell| is_value(cell))
}

/// Whether a lone cell is followed by a row of names and then by rows just as wide.
fn is_title_of_wider_table(rows: &[Vec<String>]) -> bool {
    let [title, header, data @ ..] = rows else { return false };
    let is_name = |cell: &String| !cell.starts_with(' ') && !is_value(cell);
    let is_table = filled(header) > 1 && data.len() > 1 && data.iter().all(|row| row.len() == header.len());
    extent(title) == 1 && is_table && header.iter().all(is_name)
}

/// Whether a row is like those below it. Columns of numbers, dates and categories vote, and prose breaks a tie.
fn is_data(row: &[String], below: &[Vec<String>]) -> bool {
    let (mut votes, mut prose_votes) = (0, 0);
    let vote = |is_alike: bool| if is_alike { 1 } else { -1 };
    for (column, cell) in row.iter().enumerate().filter(|(_, cell)| !is_blank(cell)) {
        // Files joined end to end repeat their header.
        let mut cells =
            below.iter().filter(|other| *other != row).filter_map(|row| row.get(column)).map(String::as_str);
        let profile = Profile::new(cells.clone());
        if profile.is_numeric || profile.is_dates {
            votes += vote(is_number(cell) || is_date(cell));
        } else if profile.is_sentences() && !profile.is_categories() {
            prose_votes += vote(is_sentence(cell) && !is_question(cell));
        } else if cells.any(|other| other == cell) {
            votes += 1;
        } else if profile.is_categories() {
            votes -= 1;
        }
    }
    // pandas numbers the columns of a table that has no names.
    let is_numbered = row.len() > 1 && row.iter().enumerate().all(|(column, cell)| *cell == column.to_string());
    !is_numbered && (votes, prose_votes) > (0, 0)
}
