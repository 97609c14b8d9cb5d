//! The map: a seeded sample of the documents, each with a place on a plane.

mod layout;
mod neighbours;

use std::collections::BTreeMap;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;
use serde::Serialize;

use super::entry::Entry;
use crate::linalg::dense::Dense;
use crate::linalg::kernels::{add_scaled, normalize};
use crate::{Answer, Document, Model, Reason, Result};

/// More would only overlap on a screen, and finding neighbours takes time in the square of this.
const MAX_DOTS: usize = 4000;

/// The documents that drew the lowest random keys: a uniform sample, in random order.
pub struct Sample<'m> {
    kept: BTreeMap<u64, (Entry<'m>, Membership, Vec<f32>)>,
    /// How many documents could have been on the map.
    candidates: usize,
    random: Xoshiro256PlusPlus,
}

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
struct Dot<'m> {
    /// From 0 to 10,000.
    x: u16,
    y: u16,
    #[serde(flatten)]
    entry: Entry<'m>,
}

impl Default for Sample<'_> {
    fn default() -> Self {
        Self { kept: BTreeMap::new(), candidates: 0, random: Xoshiro256PlusPlus::seed_from_u64(1) }
    }
}

impl<'m> Sample<'m> {
    pub fn add(&mut self, model: &Model, documents: &[Document], answers: &[Answer<'m>]) -> Result<()> {
        let placeable = (0..documents.len()).filter(|&index| answers[index].reason != Some(Reason::NoKnownWords));
        let mut entrants: Vec<(u64, usize)> = placeable.map(|index| (self.random.r#gen(), index)).collect();
        self.candidates += entrants.len();
        let mut keys: Vec<u64> = self.kept.keys().copied().chain(entrants.iter().map(|&(key, _)| key)).collect();
        if keys.len() > MAX_DOTS {
            let cut = *keys.select_nth_unstable(MAX_DOTS).1;
            self.kept.split_off(&cut);
            entrants.retain(|&(key, _)| key < cut);
        }
        let vectors = model.vectors(&Vec::from_iter(entrants.iter().map(|&(_, index)| &documents[index])))?;
        self.kept.par_extend(entrants.par_iter().enumerate().with_min_len(64).map(|(row, &(key, index))| {
            let answer = &answers[index];
            let membership = Membership {
                topic: answer.best.topic_id,
                subtopic: answer.subtopic_id,
                hold: answer.confidence.sqrt(),
            };
            (key, (Entry::new(&documents[index], answer), membership, vectors.row(row).to_vec()))
        }));
        Ok(())
    }

    /// None if no document has a known word.
    pub fn into_map(self, model: &Model) -> Result<Option<Map>> {
        if self.kept.is_empty() {
            return Ok(None);
        }
        let mut vectors = Dense::from_rows(self.kept.values().map(|(.., vector)| &vector[..]), model.dims());
        vectors.for_each_row(&|_, row| _ = normalize(row));
        let (entries, memberships): (Vec<_>, Vec<_>) =
            self.kept.into_values().map(|(entry, membership, _)| (entry, membership)).unzip();
        // What all documents share says nothing about which are alike.
        let mean = vectors.mean();
        vectors.for_each_row(&|_, row| {
            add_scaled(row, -1.0, &mean);
            normalize(row);
        });

        let places = layout::lay_out(&vectors, &memberships)?;
        let whole = |share: f32| (share * 1e4).round() as u16;
        let dots = entries.into_iter().zip(places).map(|(entry, [x, y])| Dot { x: whole(x), y: whole(y), entry });
        let subtopics = model.topics().iter().flat_map(|topic| &topic.subtopics);
        let data = Data { subtopics: subtopics.map(|topic| (topic.id, &*topic.name)).collect(), dots: dots.collect() };
        let json = serde_json::to_string(&data).expect("strings and numbers always serialise");
        // Without a "<", no text can end the element or open a comment in it.
        Ok(Some(Map { dots: data.dots.len(), candidates: self.candidates, json: json.replace('<', "\\u003c") }))
    }
}
