//! What a model makes of the documents that it is to be updated with.

use std::collections::BTreeSet;

use super::categories::name_key;
use super::corpus::Sample;
use super::sentences::Sentences;
use super::verdict::Verdict;
use super::{Corpus, Model, Part, Progress};
use crate::Result;
use crate::text::key_of;

/// Where a document is in the old model: a part, and a cluster of its subtopics.
pub(super) type Leaf = (usize, usize);

pub(super) struct Survey<'a> {
    pub sample: Sample<'a>,
    /// For each document of the sample.
    pub verdicts: Vec<Verdict>,
    /// The leaf that each document's label names, if labels are used.
    pub pins: Vec<Option<Leaf>>,
    /// Where each document is: by its label, or else by the model's answer.
    pub leaves: Vec<Leaf>,
    /// For each leaf of each part, how many distinct documents show that it is alive.
    pub present: Vec<Vec<usize>>,
    /// The model's source of sentence vectors, which remembers those of the sample.
    pub sentences: Option<Sentences>,
}

impl<'a> Survey<'a> {
    pub fn take(model: &Model, corpus: &'a Corpus, use_labels: bool, progress: &dyn Progress) -> Result<Self> {
        let sample = corpus.sample(model.params.0.sample_size, use_labels, model.params.0.seed)?;
        let documents: Vec<_> = sample.documents().collect();
        let mut model = model.clone();
        if let Some(sentences) = &mut model.locator.sentences {
            let vectors = sentences.vectors(&documents, progress)?;
            sentences.remember(&documents, vectors);
        }
        let verdicts = model.map_texts(&documents, |workspace| model.judge(workspace))?;
        let labels = documents.iter().map(|document| document.usable_label().filter(|_| use_labels));
        let pins: Vec<_> = labels.zip(&verdicts).map(|(label, verdict)| leaf_named(&model, label?, verdict)).collect();
        let leaf = |(pin, verdict): (&Option<Leaf>, &Verdict)| pin.unwrap_or(leaf_in(verdict.cluster, verdict));
        let leaves: Vec<_> = pins.iter().zip(&verdicts).map(leaf).collect();

        let none = |part: &Part| vec![0; part.subtopics.as_ref().map_or(1, |subtopics| subtopics.ids.len())];
        let (mut present, mut seen) = (Vec::from_iter(model.parts.iter().map(none)), BTreeSet::new());
        for (index, &(part, leaf)) in leaves.iter().enumerate() {
            // A document that fits poorly may belong to a new theme.
            let fits = pins[index].is_some() || verdicts[index].familiarity > 0.5;
            present[part][leaf] += usize::from(fits && seen.insert(key_of(documents[index].text.as_bytes())));
        }
        Ok(Self { sample, verdicts, pins, leaves, present, sentences: model.locator.sentences })
    }
}

/// The leaf of `part` that `verdict` chose, or the first if it chose another part.
fn leaf_in(part: usize, verdict: &Verdict) -> Leaf {
    (part, verdict.subtopic.filter(|_| part == verdict.part).map_or(0, |subtopic| subtopic.cluster))
}

/// The leaf of the topic or subtopic called `label`, as near the document's own `verdict` as possible.
fn leaf_named(model: &Model, label: &str, verdict: &Verdict) -> Option<Leaf> {
    let key = name_key(label);
    let id = model.all_topics().find(|topic| name_key(&topic.name) == key)?.id;
    let leaf = |index: usize| {
        let Part { topic, subtopics } = &model.parts[index];
        let named = || Some((index, subtopics.as_ref()?.ids.iter().position(|&other| other == id)?));
        if model.topics[(*topic)?].id == id { Some(leaf_in(index, verdict)) } else { named() }
    };
    std::iter::once(verdict.part).chain(0..model.parts.len()).find_map(leaf)
}
