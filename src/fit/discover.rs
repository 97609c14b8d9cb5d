//! The teacher of a free fit: the clustering.

use super::calibrate::{Assessment, Taught};
use super::notes::Note;
use super::training::TrainingSet;
use crate::cluster::{ClusterParams, Clustering, CountScore, Effort, Mixture, fold_small, strays};
use crate::params::ValidParams;
use crate::{Error, Result};

/// Another count is worth naming if it scores this share of the chosen one.
const CLOSE_SCORE: f32 = 0.95;

pub(super) struct Discovered {
    pub taught: Taught,
    pub topics: usize,
    /// If the number of topics was chosen, the score of each number.
    pub counts: Vec<CountScore>,
    /// Whether the topics are a few broad ones, for want of a number that stands out.
    pub are_broad: bool,
}

pub(super) fn discover(params: &ValidParams, set: &TrainingSet, notes: &mut Vec<Note>) -> Result<Discovered> {
    let all = &set.points;
    // Each repeated text is a topic as it stands, as long as that leaves one for the other documents.
    let room = params.topics.fixed().map_or(usize::MAX, |count| count - 1);
    let repeated = all.weights[1..].iter().filter(|&&weight| weight > 1.0).count().min(room);
    let some = (repeated > 0).then(|| all.select(&Vec::from_iter(0..all.len() - repeated)));
    let points = some.as_ref().unwrap_or(all);
    let count = params.topics.fixed().map(|count| count - repeated);
    if let Some(count) = count.filter(|&count| count > points.len()) {
        return Err(Error::TooFewDocuments { topics: count + repeated, documents: all.len() });
    }

    let Clustering { mut partition, resamples, mut scores, is_natural } =
        ClusterParams { count, method: params.method, effort: Effort::Full, seed: params.seed }.fit(points);
    let before = partition.count;
    fold_small(points, &mut partition, |row| set.copies[row], params.min_topic_size);
    let folded = before - partition.count;
    partition.members.resize(all.len(), Default::default());
    (points.len()..all.len()).for_each(|row| partition.add_cluster([row]));
    let (topics, mut mixture) = (partition.count, Mixture::of(all, &partition));
    let strays = strays(all, &mixture, &partition);
    if !strays.is_empty() {
        notes.push(Note::Strays(strays.iter().map(|&row| set.copies[row] as usize).sum()));
        partition.add_cluster(strays);
        mixture.update(all, &partition);
    }

    scores.iter_mut().for_each(|count| count.topics += repeated);
    if count.is_none() {
        let is_close =
            |count: &&CountScore| is_natural && count.topics != before + repeated && count.score >= CLOSE_SCORE;
        let close = scores.iter().filter(is_close).map(|count| count.topics).collect();
        notes.push(Note::ChoseCount { topics, is_natural, close });
    }
    notes.extend((folded > 0).then_some(Note::Folded { topics: folded, min_topic_size: params.min_topic_size }));
    let taught = Assessment::of(all, &mut mixture, &partition, &resamples)
        .teach(all, partition, |cluster| (cluster < topics).then_some(cluster));
    Ok(Discovered { taught, topics, counts: scores, are_broad: count.is_none() && !is_natural })
}
