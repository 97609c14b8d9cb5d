//! The index of literal search: an FTS5 table that leads from a word to the documents that have it.
//!
//! It is given the words already cut and folded, since SQLite's own tokenizers can't cut Chinese or Thai.

use rusqlite::{Connection, Result, params};

use crate::search::for_each_word;

/// Makes these texts the ones by which their documents are found.
pub(super) fn write<'t>(db: &Connection, texts: impl IntoIterator<Item = (i64, &'t str)>) -> Result<()> {
    let mut insert = db.prepare_cached("INSERT INTO words (rowid, forms) VALUES (?, ?)")?;
    let (mut tokens, mut words) = (Vec::new(), String::new());
    for (number, text) in texts {
        words.clear();
        for_each_word(text, &mut tokens, |_, form| words.extend([form, " "]));
        insert.execute(params![number, words])?;
    }
    Ok(())
}

pub(super) fn delete(db: &Connection, numbers: &[i64]) -> Result<()> {
    let mut delete = db.prepare_cached("DELETE FROM words WHERE rowid = ?")?;
    numbers.iter().try_for_each(|number| delete.execute([number]).map(drop))
}

/// Rewrites the index, which until then only marks a deleted document and keeps its words.
pub(super) fn purge(db: &Connection) -> Result<()> {
    db.execute_batch("INSERT INTO words (words) VALUES ('optimize')")
}

/// The last `limit` documents to arrive that have all of these `forms`.
pub(super) fn find<'f>(db: &Connection, forms: impl Iterator<Item = &'f str>, limit: usize) -> Result<Vec<i64>> {
    // A form has no quotation mark, so none can be read as an operator.
    let expression = Vec::from_iter(forms.map(|form| format!("\"{form}\""))).join(" ");
    if expression.is_empty() {
        return Ok(Vec::new());
    }
    let mut query = db.prepare_cached("SELECT rowid FROM words WHERE words MATCH ? ORDER BY rowid DESC LIMIT ?")?;
    query.query_map(params![expression, i64::try_from(limit).unwrap_or(-1)], |row| row.get(0))?.collect()
}
