//! The map: a seeded sample of the documents, each with a place on a plane.

mod layout;
mod neighbours;
mod sample;

use std::collections::BTreeMap;

use serde::Serialize;

use super::entry::Entry;
use crate::linalg::dense::Dense;
use crate::linalg::kernels::{add_scaled, normalize};
use crate::{Model, Result};
pub use sample::{MAX_DOTS, Sample};

/// Where the model put a document.
#[derive(Clone, Copy)]
struct Membership {
    /// The best topic's id, even for a document that was refused it.
    topic: u32,
    subtopic: Option<u32>,
    /// How firmly, from 0 to 1. The root of the confidence, so that even a doubtful model's topics show.
    hold: f32,
}

pub struct Map {
    pub dots: usize,
    pub candidates: usize,
    /// For the page's script; safe inside a `script` element.
    pub json: String,
}

#[derive(Serialize)]
struct Data<'a> {
    subtopics: BTreeMap<u32, &'a str>,
    dots: Vec<Dot<'a>>,
}

#[derive(Serialize)]
struct Dot<'a> {
    /// From 0 to 10,000.
    x: u16,
    y: u16,
    #[serde(flatten)]
    entry: &'a Entry<'a>,
    words: &'a str,
}

impl Map {
    /// None if no document has a known word.
    pub fn new(sample: &Sample, model: &Model) -> Result<Option<Self>> {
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
        let subtopics = model.topics().iter().flat_map(|topic| &topic.subtopics);
        let data = Data { subtopics: subtopics.map(|topic| (topic.id, &*topic.name)).collect(), dots: dots.collect() };
        let json = serde_json::to_string(&data).expect("strings and numbers always serialise");
        // Without a "<", no text can end the element or open a comment in it.
        Ok(Some(Self { dots: data.dots.len(), candidates: sample.candidates, json: json.replace('<', "\\u003c") }))
    }
}
