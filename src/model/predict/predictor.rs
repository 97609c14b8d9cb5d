//! From a text to its topic and subtopic, before any option is applied.

use super::classifier::{Classifier, Cluster};
use super::novelty::{Evidence, NoveltyDetector};
use super::scratch::{Pool, Scratch};
use crate::features::{Encoder, Featurizer};
use crate::linalg::dense::Dense;
use crate::linalg::kernels::{argmax, dot, recentre};
use crate::{AsText, Reason, Result};

#[derive(Clone)]
pub(crate) struct Predictor {
    pub featurizer: Featurizer,
    pub classifier: Classifier,
    /// For each of its clusters, the classifier of the subtopics, if there are any.
    pub subclassifiers: Vec<Option<Classifier>>,
    /// For each of its clusters.
    pub novelty: Vec<NoveltyDetector>,
    /// The number of topics.
    pub topics: usize,
    pool: Pool,
}

/// An answer, with topics given by their places.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Prediction {
    /// The best topic, and its best cluster.
    pub topic: usize,
    pub cluster: usize,
    pub confidence: f32,
    pub similarity: f32,
    pub subtopic: Option<SubtopicPrediction>,
    pub reason: Option<Reason>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct SubtopicPrediction {
    /// Its place among its topic's subtopics.
    pub subtopic: usize,
    /// The probability that it is right.
    pub confidence: f32,
    pub similarity: f32,
}

impl Prediction {
    /// The same for a text that is known to have this topic, and perhaps this subtopic.
    pub fn as_labelled(self, (topic, subtopic): (usize, Option<usize>)) -> Self {
        let own = self.subtopic.filter(|_| topic == self.topic);
        let similarity = if topic == self.topic { self.similarity } else { 0.0 };
        let named = subtopic.map(|subtopic| SubtopicPrediction { subtopic, confidence: 1.0, similarity });
        Self { topic, confidence: 1.0, similarity, subtopic: named.or(own), reason: None, ..self }
    }
}

impl Predictor {
    pub fn new(
        featurizer: Featurizer,
        classifier: Classifier,
        subclassifiers: Vec<Option<Classifier>>,
        novelty: Vec<NoveltyDetector>,
        topics: usize,
    ) -> Self {
        Self { featurizer, classifier, subclassifiers, novelty, topics, pool: Pool::default() }
    }

    /// Reads each text, and collects what `visit` makes of it.
    pub fn map<T: Send>(&self, texts: &[impl AsText], visit: impl Fn(&mut Scratch) -> T + Sync) -> Result<Vec<T>> {
        self.map_with(self.featurizer.encoder(), texts, visit)
    }

    /// Like [`map`](Self::map), with an `encoder` that stands in for the model's own.
    pub fn map_with<T: Send>(
        &self,
        encoder: Option<&dyn Encoder>,
        texts: &[impl AsText],
        visit: impl Fn(&mut Scratch) -> T + Sync,
    ) -> Result<Vec<T>> {
        let vectors = encoder.map(|encoder| encoder.encode(texts, &())).transpose()?;
        let texts = Vec::from_iter(texts.iter().map(AsText::text));
        Ok(self.map_encoded(&texts, vectors.as_ref(), &|_, scratch| visit(scratch)))
    }

    /// Like [`map`](Self::map), for texts whose sentence `vectors` are known. `visit` is also given the text's index.
    pub fn map_encoded<T: Send>(
        &self,
        texts: &[&str],
        vectors: Option<&Dense>,
        visit: &(dyn Fn(usize, &mut Scratch) -> T + Sync),
    ) -> Vec<T> {
        self.pool.map(&self.featurizer, texts, vectors, visit)
    }

    /// Scores the text in `scratch`, and leaves the probabilities there.
    pub fn predict(&self, scratch: &mut Scratch) -> Prediction {
        let Scratch { vectorizer, position, in_space, clusters, subclusters, topics, spare } = scratch;
        let (row, classifier) = (vectorizer.row(), &self.classifier);
        let is_blank =
            row.columns.is_empty() && position[self.featurizer.space.axes.width..].iter().all(|&value| value == 0.0);
        recentre(position, &classifier.origin);
        classifier.predict(row, position, clusters, spare);
        let (topic, cluster, outside) = best_owner(classifier, clusters, self.topics, topics);
        let similarity = dot(position, classifier.centres.row(cluster));

        let (known, unknown) = vectorizer.known_and_unknown();
        let evidence = Evidence { known, unknown, in_space: *in_space };
        let stats = &classifier.clusters[cluster].stats;
        let seeds = || row.columns.iter().filter(|term| stats.seeds.columns.binary_search(term).is_ok()).count();
        let is_later = |term: u32| self.featurizer.space.axes.row(term as usize).iter().all(|&value| value == 0.0);
        let later = || {
            row.columns
                .iter()
                .filter(|&term| is_later(*term) && stats.founding.terms.columns.binary_search(term).is_ok())
                .count()
        };
        let is_unfamiliar =
            outside > topics[topic] || !self.novelty[cluster].is_familiar(evidence, similarity, seeds, later);
        let reason = if is_blank {
            Some(Reason::NoKnownWords)
        } else if is_unfamiliar && !stats.exceptions.contains(&vectorizer.hash()) {
            Some(Reason::Unfamiliar)
        } else {
            None
        };

        let subtopic = self.subclassifiers[cluster].as_ref().and_then(|classifier| {
            recentre(position, &classifier.origin);
            classifier.predict(row, position, subclusters, spare);
            let subcluster = argmax(subclusters);
            let owner = classifier.clusters[subcluster].owner;
            let own = classifier.clusters.iter().zip(&*subclusters).filter(|(other, _)| other.owner == owner);
            let above = match classifier.calibration.stands_alone {
                true => self.classifier.calibration.without_doubt(clusters[cluster], cluster, row.columns.len()),
                false => clusters[cluster],
            };
            Some(SubtopicPrediction {
                subtopic: owner?,
                confidence: above * own.map(|(_, probability)| probability).sum::<f32>(),
                similarity: dot(position, classifier.centres.row(subcluster)),
            })
        });
        Prediction { topic, cluster, confidence: topics[topic], similarity, subtopic, reason }
    }

    /// Whether every index is in range, so that using it can't panic. `subtopics` gives their number in each topic.
    pub fn is_consistent(&self, subtopics: &[usize]) -> bool {
        let (terms, width) = (self.featurizer.vocabulary.len(), self.featurizer.width());
        let is_sound = |(cluster, below): (&Cluster, &Option<Classifier>)| {
            let owners = cluster.owner.map_or(0, |owner| subtopics[owner]);
            below.as_ref().is_none_or(|below| below.is_consistent(owners, terms, width))
        };
        self.topics > 0
            && self.topics == subtopics.len()
            && self.featurizer.is_consistent()
            && self.classifier.is_consistent(self.topics, terms, width)
            && [self.subclassifiers.len(), self.novelty.len()] == [self.classifier.len(); 2]
            && self.classifier.clusters.iter().zip(&self.subclassifiers).all(is_sound)
    }
}

/// Adds up the `probabilities` of the clusters into those of so many `owners`, in `sums`. Returns the best owner, its best
/// cluster, and the probability of the clusters that have no owner.
fn best_owner(
    classifier: &Classifier,
    probabilities: &[f32],
    owners: usize,
    sums: &mut Vec<f32>,
) -> (usize, usize, f32) {
    sums.clear();
    sums.resize(owners, 0.0);
    let mut outside = 0.0;
    for (cluster, probability) in classifier.clusters.iter().zip(probabilities) {
        *cluster.owner.map_or(&mut outside, |owner| &mut sums[owner]) += probability;
    }
    let owner = argmax(sums);
    let own = (0..classifier.len()).rev().filter(|&cluster| classifier.clusters[cluster].owner == Some(owner));
    (owner, own.max_by(|&a, &b| probabilities[a].total_cmp(&probabilities[b])).unwrap_or(0), outside)
}
