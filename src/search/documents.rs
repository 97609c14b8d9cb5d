//! Ranks a stream of documents.

use super::{Hit, Ranking, SearchError};
use crate::{AsText, Corpus, Document, Model};

/// The vector of a query, to give to a [`Ranking`] of vectors from [`Model::vectors`].
pub fn query_vector(model: &Model, query: impl AsText) -> Result<Vec<f32>, SearchError> {
    Ok(model.vectors(&[query])?.into_iter().collect())
}

/// Finds the documents nearest to a query, in memory that does not grow with their number.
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
    Ranking(Ranking<Document>),
}

impl<'m> Search<'m> {
    /// A search for the `top` documents nearest to a text.
    pub fn new(model: &'m Model, query: impl AsText, top: usize) -> Result<Self, SearchError> {
        Ok(Self { model, top, state: State::Ranking(Ranking::new(&query_vector(model, query)?, top)?) })
    }

    /// A search for the `top` documents nearest to the first one with this id, which is not itself a result.
    pub fn like(model: &'m Model, id: impl Into<String>, top: usize) -> Self {
        Self { model, top, state: State::Waiting { id: id.into(), earlier: Corpus::new() } }
    }

    /// Ranks the next documents.
    pub fn add(&mut self, documents: &[Document]) -> Result<(), SearchError> {
        let (id, earlier) = match &mut self.state {
            State::Ranking(ranking) => return rank(self.model, ranking, documents),
            State::Waiting { id, earlier } => (id, earlier),
        };
        let Some(at) = documents.iter().position(|document| document.id == *id) else {
            return Ok(earlier.extend(documents.iter().cloned())?);
        };
        let query = query_vector(self.model, &documents[at])?;
        let mut ranking = Ranking::new(&query, self.top).map_err(|_| SearchError::BlankDocument(id.clone()))?;
        for batch in earlier.batches() {
            rank(self.model, &mut ranking, &batch?)?;
        }
        rank(self.model, &mut ranking, &documents[..at])?;
        rank(self.model, &mut ranking, &documents[at + 1..])?;
        self.state = State::Ranking(ranking);
        Ok(())
    }

    /// The results, best first. A document with no known word is never one.
    pub fn finish(self) -> Result<Vec<Hit<Document>>, SearchError> {
        match self.state {
            State::Ranking(ranking) => Ok(ranking.finish()),
            State::Waiting { id, .. } => Err(SearchError::UnknownId(id)),
        }
    }
}

fn rank(model: &Model, ranking: &mut Ranking<Document>, documents: &[Document]) -> Result<(), SearchError> {
    let vectors = model.vectors(documents)?;
    for (document, vector) in documents.iter().zip(vectors.rows()) {
        ranking.add(vector.as_slice().unwrap_or_default(), || document.clone());
    }
    Ok(())
}
