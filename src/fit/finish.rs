//! The last step of every fit and update: from a predictor to a model with counted and named topics.

use super::describe::{Outline, describe};
use super::fitted::Fitted;
use super::notes::Note;
use super::topic_stats::{Place, TopicStats};
use crate::corpus::Corpus;
use crate::features::Encoder;
use crate::model::History;
use crate::model::predict::Predictor;
use crate::params::{Params, ValidParams, name_key};
use crate::{Document, Model, Progress, Result, Summary, Topic};

/// It is usual for some documents to have no topic. More than this share is worth a note.
const NOTED_UNMATCHED: f32 = 0.1;

/// Everything of a model but its topics.
pub(super) struct Draft<'a> {
    pub params: &'a ValidParams,
    pub predictor: Predictor,
    pub outlines: Vec<Outline>,
    /// Without the number of unmatched documents.
    pub summary: Summary,
    pub history: History,
    pub notes: Vec<Note>,
}

/// The place of each topic and subtopic that has a name, by that name's key.
pub(super) fn places_by_name(outlines: &[Outline]) -> foldhash::HashMap<String, Place> {
    let named = |outline: &Outline, place: Place| Some((name_key(&outline.known.as_ref()?.name), place));
    let each = outlines.iter().enumerate().flat_map(|(topic, outline)| {
        let below = outline
            .subtopics
            .iter()
            .enumerate()
            .map(move |(subtopic, outline)| named(outline, (topic, Some(subtopic))));
        below.chain([named(outline, (topic, None))])
    });
    each.flatten().collect()
}

impl Draft<'_> {
    /// Counts the documents of `corpus`, with an `encoder` that knows those of the sample.
    pub fn finish(
        self,
        corpus: &Corpus,
        encoder: Option<&dyn Encoder>,
        use_labels: bool,
        progress: &dyn Progress,
    ) -> Result<Fitted> {
        let Self { params, mut predictor, outlines, summary, mut history, mut notes } = self;
        let places = places_by_name(&outlines);
        let labelled =
            |document: &Document| places.get(&name_key(document.usable_label().filter(|_| use_labels)?)).copied();
        let mut stats = TopicStats::count(&predictor, encoder, corpus, &labelled, progress)?;
        for &(cluster, hash) in &stats.exceptions {
            predictor.classifier.clusters[cluster].stats_mut().exceptions.insert(hash);
        }
        let topics = describe(&mut predictor, outlines, &mut stats, &mut history.next_id);

        let mut saved = topics.clone();
        if !params.keep_examples {
            let mut forget = |topic: &mut Topic| topic.examples.iter_mut().for_each(|example| example.text = None);
            saved.iter_mut().for_each(|topic| topic.for_each_mut(&mut forget));
        }
        let (unmatched, documents) = (stats.unmatched, corpus.len());
        notes.extend(
            (unmatched as f32 > NOTED_UNMATCHED * documents as f32).then_some(Note::Unmatched { unmatched, documents }),
        );
        let (params, summary) =
            (Params(ValidParams { categories: Vec::new(), ..params.clone() }), Summary { unmatched, ..summary });
        let model = Model { params, predictor, topics: saved, summary, history, fingerprint: Default::default() };
        Ok(Fitted { model, topics, notes, changes: Vec::new(), assignments: stats.assignments })
    }
}
