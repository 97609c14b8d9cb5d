//! Ranks the vocabulary.

use ndarray::Array1;

use super::{Hit, Ranking, SearchError};
use crate::Model;

/// The `top` terms nearest to the words of `query`, other than those words, by the cosine between rows of V · S
/// (Deerwester et al. 1990, "comparing two terms").
pub fn nearest_terms<'m>(model: &'m Model, query: &str, top: usize) -> Result<Vec<Hit<&'m str>>, SearchError> {
    let (own, vectors) = (model.term_weights(query), model.space().term_vectors());
    let mut sum = Array1::zeros(vectors.ncols());
    for &(term, weight) in &own {
        // At unit length, or a common word would drown a rare one.
        let vector = vectors.row(term);
        sum.scaled_add(weight / vector.dot(&vector).sqrt().max(f32::EPSILON), &vector);
    }
    let mut ranking = Ranking::new(&sum.to_vec(), top)?;
    for (index, (term, vector)) in model.terms().zip(vectors.rows()).enumerate() {
        if own.iter().all(|&(own, _)| own != index) {
            ranking.add(vector.as_slice().unwrap_or_default(), || term);
        }
    }
    Ok(ranking.finish())
}
