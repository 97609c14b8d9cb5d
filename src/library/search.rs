//! Searching the stored vectors.

use rusqlite::OptionalExtension;

use super::loaded_model::unpack;
use super::{Library, LibraryError, LoadedModel, Record, Result};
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
            if self.is_classified_by(loaded)? { self.rank(ranking, 0) } else { Err(LibraryError::OtherModel) }
        })
    }

    /// The `top` documents nearest to the one with this id, other than itself.
    pub fn similar(&self, id: &str, top: usize) -> Result<Vec<Record>> {
        self.snapshot(|| {
            let (number, mut vector) = (self.number_of(id)?, Vec::new());
            let mut query = self.db.prepare_cached("SELECT vector FROM vectors WHERE document = ?")?;
            let bytes: Option<Vec<u8>> = query.query_row([number], |row| row.get(0)).optional()?;
            unpack(&bytes.filter(|bytes| !bytes.is_empty()).ok_or(LibraryError::NoModel)?, &mut vector);
            self.rank(Ranking::new(&vector, top).map_err(|_| SearchError::BlankDocument(id.into()))?, number)
        })
    }

    fn rank(&self, mut ranking: Ranking<i64>, except: i64) -> Result<Vec<Record>> {
        let mut query = self.db.prepare_cached("SELECT vector, document FROM vectors WHERE document != ?")?;
        let (mut rows, mut vector) = (query.query([except])?, Vec::new());
        while let Some(row) = rows.next()? {
            unpack(row.get_ref(0)?.as_blob().unwrap_or_default(), &mut vector);
            ranking.add(&vector, || row.get(1).unwrap_or_default());
        }
        let hits = ranking.finish().into_iter();
        hits.map(|hit| Ok(Record { similarity: Some(hit.similarity), ..self.record_at(hit.item)? })).collect()
    }
}
