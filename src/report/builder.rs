//! Gathers what the page shows from a stream of documents.

use std::collections::BTreeMap;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::entry::{Entry, Shortlist, TOP, rival};
use super::labels::Labels;
use super::map::{MAX_DOTS, Map, Sample};
use super::page::Page;
use super::timeline::Timeline;
use crate::{Answer, Choice, ClassifyOptions, Document, Error, Model, Result};

/// The bars of the histogram of confidence.
pub(super) const BANDS: usize = 20;

/// An HTML report in the making. The same model and documents give the same page, however they are batched.
pub struct Report<'m> {
    pub(super) model: &'m Model,
    pub(super) title: String,
    pub(super) documents: usize,
    /// By the id of each topic and subtopic that has any.
    pub(super) members: BTreeMap<u32, Members<'m>>,
    /// The documents with no topic: how many for each reason, and a random few.
    pub(super) reasons: BTreeMap<&'static str, usize>,
    pub(super) unmatched: Shortlist<'m, 12>,
    pub(super) confidences: [usize; BANDS],
    sample: Sample<'m>,
    pub(super) timeline: Timeline,
    labels: Labels,
    random: Xoshiro256PlusPlus,
}

/// The documents of one topic.
#[derive(Default)]
pub(super) struct Members<'m> {
    pub size: usize,
    pub confidence_sum: f64,
    pub typical: Shortlist<'m, 3>,
    pub borderline: Shortlist<'m, 3>,
}

impl<'m> Report<'m> {
    /// A report of no documents yet.
    pub fn new(model: &'m Model) -> Self {
        Self {
            model,
            title: "Topics".into(),
            documents: 0,
            members: BTreeMap::new(),
            reasons: BTreeMap::new(),
            unmatched: Shortlist::default(),
            confidences: [0; BANDS],
            sample: Sample::default(),
            timeline: Timeline::default(),
            labels: Labels::default(),
            random: Xoshiro256PlusPlus::seed_from_u64(0),
        }
    }

    /// Sets the page's heading.
    #[must_use]
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Classifies the next documents and counts them in.
    pub fn add(&mut self, documents: &[Document]) -> Result<()> {
        let options = ClassifyOptions { top: TOP, ..ClassifyOptions::default() };
        // In parts, so that the sample fills early and few documents need a vector.
        for documents in documents.chunks(MAX_DOTS) {
            let known = self.sample.add(self.model, documents)?;
            let others = documents.iter().zip(&known).filter(|(_, answer)| answer.is_none());
            let others = Vec::from_iter(others.map(|(document, _)| document));
            let mut others = self.model.classify_batch(&others, &options)?.into_iter();
            let answers = Vec::from_iter(known.into_iter().filter_map(|answer| answer.or_else(|| others.next())));
            self.count_all(documents, &answers)?;
        }
        Ok(())
    }

    /// Like [`add`](Self::add), for documents that the model has classified already, with `top: 2` and otherwise the
    /// default options. Only those that enter the map's sample are read again, for their vectors.
    pub fn add_answers(&mut self, documents: &[Document], answers: &[Answer<'m>]) -> Result<()> {
        if answers.len() != documents.len() {
            let rule = format!("{}, one for each document", documents.len());
            return Err(Error::invalid("the number of answers", answers.len(), rule));
        }
        for (documents, answers) in documents.chunks(MAX_DOTS).zip(answers.chunks(MAX_DOTS)) {
            self.sample.add(self.model, documents)?;
            self.count_all(documents, answers)?;
        }
        Ok(())
    }

    fn count_all(&mut self, documents: &[Document], answers: &[Answer<'m>]) -> Result<()> {
        for (document, answer) in documents.iter().zip(answers) {
            self.count(document, answer);
            self.sample.count(answer);
            self.timeline.add(document.date, answer.topic_id);
            self.labels.add(document, answer);
        }
        Ok(())
    }

    /// Lays out the map and gives the page.
    pub fn finish(mut self) -> Result<String> {
        let labels = std::mem::take(&mut self.labels).finish(self.model)?;
        let map = Map::new(&self.sample, self.model)?;
        Ok(Page::new(&self, map, labels).to_string())
    }

    fn count(&mut self, document: &Document, answer: &Answer<'m>) {
        self.documents += 1;
        let entry = || Entry::new(document, answer);
        if let Some(reason) = answer.reason {
            *self.reasons.entry(reason.as_str()).or_default() += 1;
            return self.unmatched.offer(self.random.r#gen(), entry);
        }
        self.confidences[((answer.confidence * BANDS as f32) as usize).min(BANDS - 1)] += 1;
        let topic = (answer.best.topic_id, answer.confidence);
        for (id, confidence) in std::iter::once(topic).chain(answer.subtopic_id.zip(answer.subtopic_confidence)) {
            let members = self.members.entry(id).or_default();
            members.size += 1;
            members.confidence_sum += f64::from(confidence);
            members.typical.offer(answer.similarity * confidence, entry);
        }
        // Highest for a text torn between two topics, rather than one that is vague among many. Below all of those
        // come the texts that lie furthest from the centre.
        let torn = |rival: Choice| rival.confidence * rival.confidence / answer.confidence;
        let doubt = rival(answer).map_or(-1.0 - answer.similarity, torn);
        self.members.entry(topic.0).or_default().borderline.offer(doubt, entry);
    }
}
