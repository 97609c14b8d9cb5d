//! Divides a cluster into subtopics.

use super::calibrate::{Assessment, Taught};
use crate::cluster::{ClusterParams, Clustering, Effort, Mixture, Points, Sums, fold_small};
use crate::params::ValidParams;

/// A subtopic needs about this many documents to be more than chance, and one that was not asked for this many, so that a
/// small corpus stays simple.
const SUBTOPIC_SIZE: usize = 10;
const AUTOMATIC_SIZE: usize = 25;
// The next three were chosen for macro-F1 at the better level. Too many subtopics cost less than too few.
/// Below natural topics there are this many subtopics for each, or this many times √n for n documents if that is more.
const PER_NATURAL_TOPIC: f32 = 3.0;
const NATURAL_PER_ROOT: f32 = 0.4;
/// Below broad topics they hold all the detail, and are this many times √n.
const BROAD_PER_ROOT: f32 = 2.0;
/// A subtopic is left out unless a resample puts this share of its documents together again, beyond chance.
const MIN_STABILITY: f32 = 0.25;
/// Their number comes from a rule and not from the documents, which lowers the trust in them. Chosen for calibration.
const AUTOMATIC_TRUST: f32 = 0.85;

/// How many subtopics a cluster gets.
#[derive(Clone, Copy)]
pub(super) enum Wanted {
    /// This many, as far as its documents go.
    Exactly(usize),
    /// Up to one for every so many documents, as far as resamples find them again.
    OneIn { documents: f32, are_topics_broad: bool },
}

impl Wanted {
    /// For so many `topics` of so many `documents`.
    pub fn automatic(documents: usize, topics: usize, are_broad: bool) -> Self {
        let subtopics = if are_broad {
            BROAD_PER_ROOT * (documents as f32).sqrt()
        } else {
            (PER_NATURAL_TOPIC * topics as f32).max(NATURAL_PER_ROOT * (documents as f32).sqrt())
        };
        Self::OneIn { documents: documents as f32 / subtopics, are_topics_broad: are_broad }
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
    let most = |size: usize| points.len() / size.max(params.min_topic_size);
    let (count, effort) = match wanted {
        Wanted::Exactly(count) => (count.min(most(SUBTOPIC_SIZE)), Effort::Full),
        Wanted::OneIn { documents, .. } => {
            (((points.len() as f32 / documents).round() as usize).max(2).min(most(AUTOMATIC_SIZE)), Effort::Quick)
        }
    };
    if count < 2 {
        return None;
    }
    let compact = points.compact();
    let cluster =
        |count| ClusterParams { count: Some(count), method: params.method, effort, seed: params.seed }.fit(&compact);
    let mut clustering = cluster(count);
    // Two that use the same words are one subject, which a rule asked to have cut in two.
    if matches!(wanted, Wanted::OneIn { .. }) {
        let sums = Sums::of_each(&compact, &clustering.partition);
        match (0..count).filter(|&index| !sums[..index].iter().any(|earlier| earlier.is_like(&sums[index]))).count() {
            1 => return None,
            distinct if distinct < count => clustering = cluster(distinct),
            _ => {}
        }
    }
    let Clustering { mut partition, resamples, .. } = clustering;
    fold_small(&compact, &mut partition, copies, params.min_topic_size);
    let mut assessment = Assessment::of(&compact, &mut Mixture::of(&compact, &partition), &partition, &resamples);
    if let Wanted::OneIn { are_topics_broad, .. } = wanted {
        assessment.calibration.stands_alone = are_topics_broad;
        assessment.calibration.trust.iter_mut().for_each(|trust| *trust *= AUTOMATIC_TRUST);
    }
    let is_kept = |stability: &f32| matches!(wanted, Wanted::Exactly(_)) || *stability >= MIN_STABILITY;
    let mut places = 0..;
    let owners = Vec::from_iter(
        assessment.stability.iter().map(|stability| if is_kept(stability) { places.next() } else { None }),
    );
    (places.start > 1).then(|| assessment.teach(points, partition, |cluster| owners[cluster]))
}
