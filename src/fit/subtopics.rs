//! Divides a cluster into subtopics.

use super::calibrate::{Assessment, Taught};
use crate::cluster::{ClusterParams, Clustering, Effort, Mixture, Points, fold_small};
use crate::params::ValidParams;
use crate::random::knob;

/// A subtopic needs about this many documents to be more than chance.
const SUBTOPIC_SIZE: usize = 10;
/// Below natural topics, there are this many subtopics for each on average.
const PER_NATURAL_TOPIC: f32 = 3.0;
/// Below broad topics they hold all the detail, and are this many times √n for n documents. Chosen for macro-F1: too many
/// cost less than too few.
const PER_ROOT: f32 = 1.3;
/// A subtopic is left out unless a resample puts this share of its documents together again.
const MIN_STABILITY: f32 = 0.4;

/// How many subtopics a cluster gets.
#[derive(Clone, Copy)]
pub(super) enum Wanted {
    /// This many, as far as its documents go.
    Exactly(usize),
    /// Up to one for every so many documents, as far as resamples find them again.
    OneIn(f32),
}

impl Wanted {
    /// For so many `topics` of so many `documents`.
    pub fn automatic(documents: usize, topics: usize, are_broad: bool) -> Self {
        let subtopics = if are_broad {
            knob("PERROOT", PER_ROOT) * (documents as f32).sqrt()
        } else {
            (knob("PERNAT", PER_NATURAL_TOPIC) * topics as f32).max(knob("NATROOT", 0.4) * (documents as f32).sqrt())
        };
        Self::OneIn(documents as f32 / subtopics)
    }
}

/// The subtopics of the documents of one cluster, with places from 0; none if they are too few or make no stable ones.
/// `points` are centred on their own mean, and `copies` gives how many documents each stands for.
pub(super) fn divide(
    params: &ValidParams,
    points: &Points,
    copies: impl Fn(usize) -> f32,
    wanted: Wanted,
) -> Option<Taught> {
    let most = points.len() / SUBTOPIC_SIZE.max(params.min_topic_size);
    let (count, effort) = match wanted {
        Wanted::Exactly(count) => (count.min(most), Effort::Full),
        Wanted::OneIn(documents) => {
            (((points.len() as f32 / documents).round() as usize).max(2).min(most), Effort::Quick)
        }
    };
    if count < 2 {
        return None;
    }
    let compact = points.compact();
    let Clustering { mut partition, resamples, .. } =
        ClusterParams { count: Some(count), method: params.method, effort, seed: params.seed }.fit(&compact);
    fold_small(&compact, &mut partition, copies, params.min_topic_size);
    let assessment = Assessment::of(&compact, &mut Mixture::of(&compact, &partition), &partition, &resamples);
    let is_kept =
        |stability: &f32| matches!(wanted, Wanted::Exactly(_)) || *stability >= knob("MINSTAB", MIN_STABILITY);
    let mut places = 0..;
    let owners = Vec::from_iter(
        assessment.stability.iter().map(|stability| if is_kept(stability) { places.next() } else { None }),
    );
    (places.start > 1).then(|| assessment.teach(points, partition, |cluster| owners[cluster]))
}
