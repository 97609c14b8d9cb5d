//! Removing documents for good.

use std::time::Duration;

use serde::Serialize;

use super::file::BUSY_TIMEOUT;
use super::generations::Generations;
use super::{Filter, Library, Result, last_number, word_index};

/// How long to wait for readers that still see the removed documents. Writers wait too meanwhile.
const READERS_TIMEOUT: Duration = Duration::from_secs(5);

/// What a removal did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Removed {
    /// How many documents were removed.
    pub removed: usize,
    /// Whether the file has been rewritten without them. If the disk is full or a reader is in the way, traces may
    /// stay in it until the next removal.
    pub erased: bool,
}

impl Removed {
    /// The warning for a removal that is not [`erased`](Self::erased).
    pub const NOT_ERASED: &str = "the library could not be rewritten, because the disk is full or another program is \
                                  reading it; traces of the removed text may stay in its files until the next removal";
}

impl Library {
    /// Removes all of these documents or none, with their earlier versions and corrections. No feed brings them back.
    pub fn remove(&mut self, ids: &[impl AsRef<str>]) -> Result<Removed> {
        self.remove_numbers(|| ids.iter().map(|id| self.number_of(id.as_ref())).collect())
    }

    /// Removes in the same way every document that [`list`](Self::list) gives for `filter`.
    pub fn remove_matching(&mut self, filter: &Filter) -> Result<Removed> {
        self.remove_numbers(|| self.numbers(filter))
    }

    fn remove_numbers(&self, select: impl FnOnce() -> Result<Vec<i64>>) -> Result<Removed> {
        let db = self.write()?;
        let mut numbers = select()?;
        numbers.sort_unstable();
        numbers.dedup();
        if numbers.is_empty() {
            return Ok(Removed { removed: 0, erased: true });
        }
        db.execute("UPDATE library SET last_removed = ?", [last_number(&db)?])?;
        Generations::read(&db)?.delete(&db, &numbers)?;
        word_index::delete(&db, &numbers)?;
        let parts = ["corrections", "earlier_corrections", "versions", "stories"]
            .map(|table| format!("{table} WHERE document"));
        for rows in parts.into_iter().chain(["documents WHERE number".into()]) {
            let mut delete = db.prepare(&format!("DELETE FROM {rows} = ?"))?;
            numbers.iter().try_for_each(|number| delete.execute([number]).map(drop))?;
        }
        db.commit()?;
        Ok(Removed { removed: numbers.len(), erased: self.rewrite().unwrap_or(false) })
    }

    /// Rewrites the file and empties the log. SQLite's `secure_delete` alone is not enough, since it misses the copies
    /// that a row leaves behind when it moves between pages.
    fn rewrite(&self) -> Result<bool> {
        self.delete_obsolete_generations(&())?;
        word_index::purge(&self.db)?;
        self.db.execute_batch("VACUUM")?;
        self.db.busy_timeout(READERS_TIMEOUT)?;
        let is_blocked = self.db.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get::<_, bool>(0));
        self.db.busy_timeout(BUSY_TIMEOUT)?;
        Ok(!is_blocked?)
    }
}
