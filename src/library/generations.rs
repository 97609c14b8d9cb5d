//! Writing answers. Readers see the current generation of them; while the model changes there is also a next one,
//! which every change to a document must reach.

use rusqlite::{Connection, OptionalExtension, Result, params};

use super::assignment::StoredAnswer;
use super::vectors;

#[derive(Clone, Copy)]
pub(super) struct Generations {
    pub current: i64,
    pub next: Option<i64>,
}

/// What the answers of every generation say alike about a document.
#[derive(Clone, Copy)]
pub(super) struct DocumentState {
    pub number: i64,
    /// Counts its edits.
    pub revision: i64,
    /// The time by which it is [listed](super::Record::listed).
    pub date: i64,
}

impl DocumentState {
    /// None if the document has been removed.
    pub fn read(db: &Connection, number: i64) -> Result<Option<Self>> {
        let mut query = db.prepare_cached("SELECT revision, date FROM answers WHERE document = ?")?;
        query.query_row([number], |row| Ok(Self { number, revision: row.get(0)?, date: row.get(1)? })).optional()
    }

    /// Stores the document's answer in one generation, or marks it as still to be classified. A correction stays.
    pub fn write(self, db: &Connection, generation: i64, answer: Option<&StoredAnswer>) -> Result<()> {
        let pending = StoredAnswer::default();
        let StoredAnswer { topic, subtopic, confidence, details, .. } = answer.unwrap_or(&pending);
        let Self { number, revision, date } = self;
        db.prepare_cached(
            "INSERT INTO all_answers
                 (generation, document, revision, date, pending, model_topic, model_subtopic, model_confidence, details)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9) ON CONFLICT DO UPDATE
             SET revision = ?3, date = ?4, pending = ?5, model_topic = ?6, model_subtopic = ?7, model_confidence = ?8,
                 details = ?9",
        )?
        .execute(params![generation, number, revision, date, answer.is_none(), topic, subtopic, confidence, details])
        .map(drop)
    }
}

impl Generations {
    pub fn read(db: &Connection) -> Result<Self> {
        let mut query = db.prepare_cached("SELECT generation, next_generation FROM library")?;
        query.query_row([], |row| Ok(Self { current: row.get(0)?, next: row.get(1)? }))
    }

    fn both(self) -> impl Iterator<Item = i64> {
        std::iter::once(self.current).chain(self.next)
    }

    /// Stores the current model's answer for a new text, which the next model is then still to classify.
    pub fn write_answer(self, db: &Connection, state: DocumentState, answer: Option<&StoredAnswer>) -> Result<()> {
        state.write(db, self.current, answer)?;
        self.next.map_or(Ok(()), |next| state.write(db, next, None))
    }

    pub fn write_date(self, db: &Connection, number: i64, date: i64) -> Result<()> {
        let sql = "UPDATE all_answers SET date = ? WHERE generation = ? AND document = ?";
        self.both().try_for_each(|generation| db.prepare_cached(sql)?.execute([date, generation, number]).map(drop))
    }

    /// Deletes the answers and vectors of these documents.
    pub fn delete(self, db: &Connection, numbers: &[i64]) -> Result<()> {
        let mut delete = db.prepare_cached("DELETE FROM all_answers WHERE generation = ? AND document = ?")?;
        for generation in self.both() {
            numbers.iter().try_for_each(|&number| delete.execute([generation, number]).map(drop))?;
            vectors::write(db, generation, numbers.iter().map(|&number| (number, &[][..])))?;
        }
        Ok(())
    }

    /// A generation that has been replaced or given up, and is still to be deleted.
    pub fn obsolete(self, db: &Connection) -> Result<Option<i64>> {
        let sql = "SELECT min(generation) FROM all_sizes WHERE generation != ? AND generation IS NOT ?";
        db.query_row(sql, params![self.current, self.next], |row| row.get(0))
    }
}

/// Deletes the first `count` answers of a generation, with their vectors, and says whether that was all of them.
pub(super) fn delete_some(db: &Connection, generation: i64, count: usize) -> Result<bool> {
    let sql = "SELECT document FROM all_answers WHERE generation = ? ORDER BY document LIMIT 1 OFFSET ?";
    let last: Option<i64> = db.query_row(sql, [generation, count as i64], |row| row.get(0)).optional()?;
    let last_or_all = last.unwrap_or(u32::MAX.into());
    db.execute("DELETE FROM all_answers WHERE generation = ? AND document <= ?", [generation, last_or_all])?;
    vectors::delete_up_to(db, generation, last_or_all)?;
    if last.is_none() {
        db.execute("DELETE FROM all_sizes WHERE generation = ?", [generation])?;
    }
    Ok(last.is_none())
}
