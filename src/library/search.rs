//! Searching by meaning.

use super::generations::Generations;
use super::{Library, LibraryError, LoadedModel, Record, Result, vectors};
use crate::AsText;
use crate::search::{Ranking, SearchError, query_vector};

/// How many results a search gives unless told.
#[cfg(feature = "server")]
pub const SEARCH_RESULTS: u32 = 10;

impl Library {
    /// The `top` documents nearest in meaning to `query`, best first. `loaded` must be the library's model.
    pub fn search(&self, loaded: &LoadedModel, query: impl AsText, top: usize) -> Result<Vec<Record>> {
        let ranking = Ranking::new(&query_vector(loaded.model(), query)?, top)?;
        self.snapshot(|| {
            if self.is_classified_by(loaded)? { self.rank(ranking, None) } else { Err(LibraryError::OtherModel) }
        })
    }

    /// The `top` documents nearest to the one with this id, other than itself.
    pub fn similar(&self, id: &str, top: usize) -> Result<Vec<Record>> {
        self.snapshot(|| {
            let number = self.number_of(id)?;
            if self.db.query_row("SELECT pending FROM answers WHERE document = ?", [number], |row| row.get(0))? {
                return Err(LibraryError::NoModel);
            }
            let vector = vectors::read(&self.db, Generations::read(&self.db)?.current, number)?;
            self.rank(Ranking::new(&vector, top).map_err(|_| SearchError::BlankDocument(id.into()))?, Some(number))
        })
    }

    fn rank(&self, mut ranking: Ranking<i64>, except: Option<i64>) -> Result<Vec<Record>> {
        vectors::rank(&self.db, Generations::read(&self.db)?.current, &mut ranking, except)?;
        let hits = ranking.finish().into_iter();
        hits.map(|hit| Ok(Record { similarity: Some(hit.similarity), ..self.record_at(hit.item)? })).collect()
    }
}
