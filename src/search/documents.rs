//! Ranks a stream of documents.

use rayon::prelude::*;

use super::query::Query;
use super::{Hit, Ranking, SearchError};
use crate::{AsText, Corpus, Document, Model};

/// Finds the documents that match a query best, in memory that does not grow with their number.
pub struct Search<'m> {
    model: &'m Model,
    top: usize,
    state: State,
}

enum State {
    /// The document to start from has not come yet. A pipe can't be read twice, so those before it are put by.
    Waiting {
        id: String,
        earlier: Corpus,
    },
    Ranking(Query, Ranking<Document>),
}

impl<'m> Search<'m> {
    /// A search for the `top` documents: those that have all the words of `query`, and then the nearest in meaning.
    pub fn new(model: &'m Model, query: impl AsText, top: usize) -> Result<Self, SearchError> {
        let query = Query::new(Some(model), query)?;
        let ranking = query.ranking(top);
        Ok(Self { model, top, state: State::Ranking(query, ranking) })
    }

    /// A search for the `top` documents nearest to the first one with this id, which is not itself a result.
    pub fn like(model: &'m Model, id: impl Into<String>, top: usize) -> Self {
        Self { model, top, state: State::Waiting { id: id.into(), earlier: Corpus::new() } }
    }

    /// Ranks the next documents.
    pub fn add(&mut self, documents: &[Document]) -> Result<(), SearchError> {
        let (id, earlier) = match &mut self.state {
            State::Ranking(query, ranking) => return rank(self.model, query, ranking, documents),
            State::Waiting { id, earlier } => (id, earlier),
        };
        let Some(at) = documents.iter().position(|document| document.id == *id) else {
            return Ok(earlier.extend(documents.iter().cloned())?);
        };
        let query = Query::like(self.model, &documents[at])?.ok_or_else(|| SearchError::BlankDocument(id.clone()))?;
        let mut ranking = query.ranking(self.top);
        for batch in earlier.batches() {
            rank(self.model, &query, &mut ranking, &batch?)?;
        }
        rank(self.model, &query, &mut ranking, &documents[..at])?;
        rank(self.model, &query, &mut ranking, &documents[at + 1..])?;
        self.state = State::Ranking(query, ranking);
        Ok(())
    }

    /// The results, best first. A document with no known word is one only by having words of the query.
    pub fn finish(self) -> Result<Vec<Hit<Document>>, SearchError> {
        match self.state {
            State::Ranking(query, ranking) => match ranking.finish() {
                hits if hits.is_empty() && query.vector.is_empty() => Err(SearchError::NoKnownWords),
                hits => Ok(hits),
            },
            State::Waiting { id, .. } => Err(SearchError::UnknownId(id)),
        }
    }
}

fn rank(
    model: &Model,
    query: &Query,
    ranking: &mut Ranking<Document>,
    documents: &[Document],
) -> Result<(), SearchError> {
    let vectors = model.vectors(documents)?;
    let cosines = Vec::from_iter(vectors.rows().into_iter().map(|vector| ranking.cosine(vector.as_slice()?)));
    let matches: Vec<_> =
        documents.par_iter().zip(cosines).map(|(document, cosine)| query.compare(&document.text, cosine)).collect();
    for (document, found) in documents.iter().zip(matches) {
        found.into_iter().for_each(|found| ranking.add_match(found, || document.clone()));
    }
    Ok(())
}
