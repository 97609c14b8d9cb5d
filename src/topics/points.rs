//! The documents as clustering sees them.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::linalg::SparseMatrix;
use crate::linalg::dense::Dense;
use crate::linalg::kernels::{add_scaled, normalize};

/// What the cosine to a topic's centre and the likelihood of the terms each count in a score.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Blend {
    pub position: f32,
    pub terms: f32,
    pub prior: f32,
}

impl Blend {
    pub fn lexical() -> Self {
        Self { position: crate::knob("WZ", 15.0), terms: crate::knob("WX", 2.0), prior: crate::knob("WP", 1.0) }
    }

    pub fn with_sentences() -> Self {
        Self { position: crate::knob("SWZ", 30.0), terms: crate::knob("SWX", 1.0), prior: 1.0 }
    }

    pub fn nearest_centre() -> Self {
        Self { terms: 0.0, prior: 0.0, ..Self::lexical() }
    }
}

/// Two views of each document: its terms, and its position in the latent space.
pub(crate) struct Points {
    /// Rows of unit length.
    pub terms: SparseMatrix,
    /// The sum of each row of `terms`.
    pub mass: Vec<f32>,
    /// Unit vectors, seen from `origin`.
    pub positions: Dense,
    pub origin: Vec<f32>,
    pub blend: Blend,
    pub background: Vec<f32>,
}

/// Makes a unit vector into the unit vector that points to it from `origin`.
#[inline]
pub(crate) fn recentre(position: &mut [f32], origin: &[f32]) {
    // A text with nothing known has no position, from any origin.
    if position.iter().any(|&value| value != 0.0) {
        add_scaled(position, -1.0, origin);
        normalize(position);
    }
}

impl Points {
    /// Centres `positions` on their mean, since what all documents share would otherwise dominate every cosine.
    pub fn new(terms: SparseMatrix, mut positions: Dense, blend: Blend) -> Self {
        let mut origin = positions.mean();
        // Positions that all coincide would be left with no direction.
        if crate::linalg::kernels::dot(&origin, &origin) > 0.999 {
            origin.fill(0.0);
        }
        positions.par_rows_mut().for_each(|position| recentre(position, &origin));
        Self { origin, ..Self::centred(terms, positions, blend) }
    }

    fn centred(terms: SparseMatrix, positions: Dense, blend: Blend) -> Self {
        let origin = Vec::new();
        let mass = terms.rows().map(|row| row.values.iter().sum()).collect();
        let mut background = vec![0.0f32; terms.width()];
        terms.entries().iter().for_each(|(t, v)| background[t] += v);
        background.iter_mut().for_each(|b| *b = b.powf(crate::knob_static!("BGP", 1.0)) + 1e-4);
        let total: f32 = background.iter().sum();
        background.iter_mut().for_each(|b| *b /= total);
        Self { terms, mass, positions, origin, blend, background }
    }

    pub fn len(&self) -> usize {
        self.mass.len()
    }

    /// Some of the documents, seen from the same origin.
    pub fn select(&self, rows: &[usize]) -> Self {
        Self {
            terms: self.terms.select(rows),
            mass: rows.iter().map(|&row| self.mass[row]).collect(),
            positions: self.positions.select(rows.iter().copied()),
            origin: self.origin.clone(),
            blend: self.blend, background: self.background.clone(),
        }
    }

    /// The same without the terms that no document has, which only cost time.
    pub fn compact(&self) -> Self {
        Self { origin: self.origin.clone(), ..Self::centred(self.terms.without_empty_columns(), self.positions.clone(), self.blend) }
    }

    /// Some of the documents, centred on their own mean.
    pub fn zoom(&self, rows: &[usize]) -> Self {
        Self::new(self.terms.select(rows), self.positions.select(rows.iter().copied()), self.blend)
    }
}
