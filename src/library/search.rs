//! Searching by words and by meaning.

use super::generations::Generations;
use super::{Library, LibraryError, LoadedModel, Record, Result, vectors, word_index};
use crate::AsText;
use crate::search::{Query, Ranking, SearchError};

/// How many results a search gives unless told.
#[cfg(feature = "server")]
pub const SEARCH_RESULTS: u32 = 10;

/// Of the documents that have the query's words, the latest this many are ranked, so that a common word costs no more
/// than a rare one. An earlier one is still found if it is among the nearest in meaning.
const LITERAL_CANDIDATES: usize = 300;

impl Library {
    /// The `top` documents that match `query` best: those that have all its words, and then the nearest in meaning.
    /// `loaded` must be the library's model.
    pub fn search(&self, loaded: &LoadedModel, query: impl AsText, top: usize) -> Result<Vec<Record>> {
        let query = Query::new(Some(loaded.model()), query)?;
        let found = self.snapshot(|| {
            if self.is_classified_by(loaded)? { self.best_matches(&query, top) } else { Err(LibraryError::OtherModel) }
        })?;
        if found.is_empty() && query.vector.is_empty() { Err(SearchError::NoKnownWords.into()) } else { Ok(found) }
    }

    /// Like [`search`](Self::search) by the words alone, which needs no model.
    pub fn search_words(&self, query: &str, top: usize) -> Result<Vec<Record>> {
        self.snapshot(|| self.best_matches(&Query::new(None, query)?, top))
    }

    /// The `top` documents nearest to the one with this id, other than itself.
    pub fn similar(&self, id: &str, top: usize) -> Result<Vec<Record>> {
        self.snapshot(|| {
            let (number, generation) = (self.number_of(id)?, Generations::read(&self.db)?.current);
            if self.db.query_row("SELECT pending FROM answers WHERE document = ?", [number], |row| row.get(0))? {
                return Err(LibraryError::NoModel);
            }
            let vector = vectors::read(&self.db, generation, number)?;
            let mut ranking = Ranking::new(&vector, top).map_err(|_| SearchError::BlankDocument(id.into()))?;
            vectors::rank(&self.db, generation, &mut ranking, Some(number))?;
            let hits = ranking.finish().into_iter();
            hits.map(|hit| Ok(Record { similarity: Some(hit.similarity), ..self.record_at(hit.item)? })).collect()
        })
    }

    fn best_matches(&self, query: &Query, top: usize) -> Result<Vec<Record>> {
        let (generation, limit) = (Generations::read(&self.db)?.current, top.max(LITERAL_CANDIDATES));
        let mut candidates = word_index::find(&self.db, query.words.iter().map(|word| &*word.form), limit)?;
        let unknown = Vec::from_iter(query.words.iter().filter(|word| word.is_unknown && query.words.len() > 1));
        for word in &unknown {
            candidates.extend(word_index::find(&self.db, [&*word.form].into_iter(), limit.div_ceil(unknown.len()))?);
        }
        if !query.vector.is_empty() {
            let mut nearest = query.ranking(top);
            vectors::rank(&self.db, generation, &mut nearest, None)?;
            candidates.extend(nearest.finish().into_iter().map(|hit| hit.item));
        }
        // Of equal matches, the later document comes first.
        candidates.sort_unstable_by(|a, b| b.cmp(a));
        candidates.dedup();

        let mut ranking = query.ranking(top);
        let mut read_text = self.db.prepare_cached("SELECT text FROM documents WHERE number = ?")?;
        for number in candidates {
            let cosine = ranking.cosine(&vectors::read(&self.db, generation, number)?);
            let found = read_text.query_row([number], |row| Ok(query.compare(row.get_ref(0)?.as_str()?, cosine)))?;
            found.into_iter().for_each(|found| ranking.add_match(found, || number));
        }
        let hits = ranking.finish().into_iter();
        hits.map(|hit| {
            Ok(Record { similarity: Some(hit.similarity), literal: Some(hit.literal), ..self.record_at(hit.item)? })
        })
        .collect()
    }
}
