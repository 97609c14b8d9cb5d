//! Splits a topic that has no subtopics, by finding them in documents.

use super::describe::Outline;
use super::finish::Draft;
use super::subtopics::{Wanted, divide};
use super::training::with_unit_rows;
use crate::cluster::{ClusterParams, Points, ScoreWeights};
use crate::corpus::Corpus;
use crate::features::Cached;
use crate::params::{Count, check_count};
use crate::vectorize::Vectorizer;
use crate::{Error, Model, Progress, Result, Topic};

impl Model {
    /// Like [`split`](Self::split), for any topic. If it has no subtopics, `count` of them are found in those documents of
    /// `corpus` that it gets: by default the number that stands out, or else two.
    pub fn split_with(&mut self, id: u32, corpus: &Corpus, count: Count, progress: &dyn Progress) -> Result<Vec<u32>> {
        let (place, params) = (self.place_to_split(id)?, &self.params.0);
        if !self.topics[place].subtopics.is_empty() {
            return self.split(id);
        }
        count.fixed().map(|count| check_count("the number of parts", count, 2)).transpose()?;
        let sample = corpus.sample(params.sample_size, false, params.seed)?;
        let (old, documents) = (&self.predictor, Vec::from_iter(sample.documents()));
        let vectors = old.featurizer.encoder().map(|encoder| encoder.encode(&documents, progress)).transpose()?;
        let texts = Vec::from_iter(documents.iter().map(|document| document.text.as_str()));
        let predictions = old.map_encoded(&texts, vectors.as_ref(), &|_, scratch| old.predict(scratch));

        let (mut predictor, mut outlines) = (old.clone(), Vec::from_iter(self.topics.iter().map(Outline::of)));
        let own = Vec::from_iter(
            (0..old.classifier.len()).filter(|&cluster| old.classifier.clusters[cluster].owner == Some(place)),
        );
        for &cluster in &own {
            let rows = Vec::from_iter(
                (0..texts.len())
                    .filter(|&row| predictions[row].cluster == cluster && predictions[row].reason.is_none()),
            );
            if rows.is_empty() {
                continue;
            }
            let matrix =
                Vectorizer::matrix(&old.featurizer.vocabulary, &Vec::from_iter(rows.iter().map(|&row| texts[row])));
            let positions = old.featurizer.positions(&matrix, vectors.as_ref().map(|all| all.select(&rows)).as_ref());
            let (terms, weights) =
                (with_unit_rows(matrix, params.weighting), ScoreWeights::new(vectors.is_some(), false));
            let points = Points::assemble(terms, positions, vec![1.0; rows.len()], weights, vectors.is_some());
            let points = points.seen_from(old.classifier.origin.clone()).select_centred(&Vec::from_iter(0..rows.len()));
            let parts = count
                .fixed()
                .unwrap_or_else(|| ClusterParams::new(None, params.seed).natural_count(&points.compact()).unwrap_or(2));
            predictor.subclassifiers[cluster] =
                divide(params, &points, |_| 1.0, Wanted::Exactly(parts)).map(|taught| taught.classifier);
            predictor.subclassifiers[cluster].iter_mut().for_each(|below| outlines[place].add_subtopics(below));
        }
        if outlines[place].subtopics.is_empty() {
            let documents = predictions
                .iter()
                .filter(|prediction| prediction.topic == place && prediction.reason.is_none())
                .count();
            return Err(Error::TooFewToSplit { id, documents });
        }
        let draft = Draft {
            params,
            predictor,
            outlines,
            summary: self.summary.clone(),
            history: self.history.clone(),
            notes: Vec::new(),
        };
        let cached =
            old.featurizer.encoder().zip(vectors.as_ref()).map(|(encoder, all)| Cached::new(encoder, &documents, all));
        let counted = draft.finish(corpus, cached.as_ref().map(|cached| cached as _), false, progress)?.model;
        // The other topics keep the sizes and examples of their own fit, and the parts share the size of theirs.
        let (mut topics, found) = (self.topics.clone(), &counted.topics[place]);
        let part = |subtopic: &Topic| Topic {
            size: subtopic.size * topics[place].size / found.size.max(1),
            ..subtopic.clone()
        };
        topics[place].subtopics = found.subtopics.iter().map(part).collect();
        *self = Self { topics, summary: self.summary.clone(), ..counted };
        self.split(id)
    }
}
