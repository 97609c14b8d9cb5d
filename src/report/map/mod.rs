//! The map: a seeded sample of the documents, each with a place on a plane.

mod layout;
mod neighbours;
mod sample;

use serde::Serialize;

use super::entry::Entry;
use crate::linalg::dense::Dense;
use crate::linalg::kernels::{add_scaled, normalize};
use crate::{Model, Result};
pub use sample::{MAX_DOTS, Sample};

pub struct Map<'r> {
    pub dots: Vec<Dot<'r>>,
    /// How many documents could have been on the map.
    pub candidates: usize,
}

#[derive(Serialize)]
pub struct Dot<'r> {
    /// From 0 to 10,000.
    x: u16,
    y: u16,
    #[serde(flatten)]
    pub entry: &'r Entry<'r>,
    pub words: &'r str,
}

impl<'r> Map<'r> {
    /// None if no document has a known word.
    pub fn new(sample: &'r Sample, model: &Model) -> Result<Option<Self>> {
        if sample.kept.is_empty() {
            return Ok(None);
        }
        let mut vectors = Dense::from_rows(sample.kept.values().map(|sampled| &sampled.vector[..]), model.dims());
        vectors.values.chunks_exact_mut(vectors.width).for_each(|row| _ = normalize(row));
        // What all documents share says nothing about which are alike.
        let mean = vectors.mean();
        for row in vectors.values.chunks_exact_mut(vectors.width) {
            add_scaled(row, -1.0, &mean);
            normalize(row);
        }

        let memberships = Vec::from_iter(sample.kept.values().map(|sampled| sampled.membership));
        let places = layout::lay_out(&vectors, &memberships)?;
        let whole = |share: f32| (share * 1e4).round() as u16;
        let dots = sample.kept.values().zip(places).map(|(sampled, [x, y])| Dot {
            x: whole(x),
            y: whole(y),
            entry: &sampled.entry,
            words: &sampled.words,
        });
        Ok(Some(Self { dots: dots.collect(), candidates: sample.candidates }))
    }
}
