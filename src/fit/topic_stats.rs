//! Classifies the whole corpus with a new predictor, so that sizes and examples are those of its real answers.

use std::collections::BTreeMap;

use super::fitted::Assignment;
use crate::corpus::Corpus;
use crate::features::Encoder;
use crate::model::predict::{Prediction, Predictor, Scratch};
use crate::{Document, Progress, Reason, Result, Stage};

/// The typical documents kept for each topic, in which its phrases are looked for, and how much of each.
const TYPICAL: usize = 32;
const TYPICAL_BYTES: usize = 1500;

/// A topic's place in the model, and that of one of its subtopics.
pub(super) type Place = (usize, Option<usize>);

#[derive(Default)]
pub(super) struct Members {
    pub size: usize,
    /// The place in the corpus of the first of them.
    pub first: usize,
    /// The most typical documents, best first, with their typicality.
    pub typical: Vec<(f32, Document)>,
}

impl Members {
    fn add(&mut self, document: &Document, place: usize, typicality: f32) {
        if self.size == 0 {
            self.first = place;
        }
        self.size += 1;
        let rank = self.typical.partition_point(|(other, _)| *other >= typicality);
        let text = &document.text[..document.text.floor_char_boundary(TYPICAL_BYTES)];
        let is_copy = |(other, original): &(f32, Document)| *other == typicality && original.text == text;
        if rank < TYPICAL && !self.typical[..rank].iter().any(is_copy) {
            self.typical.insert(rank, (typicality, Document::new(&document.id, text)));
            self.typical.truncate(TYPICAL);
        }
    }
}

/// The members of every topic and subtopic.
#[derive(Default)]
pub(super) struct TopicStats {
    pub members: BTreeMap<Place, Members>,
    pub unmatched: usize,
    /// For each document.
    pub assignments: Vec<Assignment>,
    /// The cluster and the hash of each labelled text whose best topic is its own, and which is refused all the same.
    pub exceptions: Vec<(usize, u32)>,
}

impl TopicStats {
    /// `encoder` stands in for the predictor's own. A document for which `labelled` gives a place gets that one.
    pub fn count(
        predictor: &Predictor,
        encoder: Option<&dyn Encoder>,
        corpus: &Corpus,
        labelled: &dyn Fn(&Document) -> Option<Place>,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let assign = |scratch: &mut Scratch| {
            let prediction = predictor.predict(scratch);
            let others = scratch
                .topics
                .iter()
                .copied()
                .enumerate()
                .filter(|&(topic, share)| topic != prediction.topic && share > 0.0);
            let hash = (prediction.reason == Some(Reason::Unfamiliar)).then(|| scratch.vectorizer.hash());
            ((prediction, others.rev().max_by(|a, b| a.1.total_cmp(&b.1))), hash)
        };
        let mut stats = Self::default();
        for batch in corpus.batches() {
            progress.reach(Stage::Assign, stats.assignments.len(), corpus.len())?;
            let batch = batch?;
            for (document, (assignment, hash)) in batch.iter().zip(predictor.map_with(encoder, &batch, assign)?) {
                let (place, prediction) = (labelled(document), assignment.0);
                let is_right = place.is_some_and(|place| place.0 == prediction.topic);
                stats.exceptions.extend(hash.filter(|_| is_right).map(|hash| (prediction.cluster, hash)));
                stats.add(document, place.map_or(assignment, |place| (prediction.as_labelled(place), None)));
            }
        }
        Ok(stats)
    }

    fn add(&mut self, document: &Document, assignment: Assignment) {
        let Prediction { topic, confidence, similarity, subtopic, reason, .. } = assignment.0;
        let place = self.assignments.len();
        self.assignments.push(assignment);
        if reason.is_some() {
            self.unmatched += 1;
            return;
        }
        self.members.entry((topic, None)).or_default().add(document, place, similarity * confidence);
        if let Some(below) = subtopic {
            self.members.entry((topic, Some(below.subtopic))).or_default().add(
                document,
                place,
                below.similarity * below.confidence,
            );
        }
    }
}
