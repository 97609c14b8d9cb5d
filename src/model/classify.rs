//! Sorting texts into a model's topics.

use std::sync::{Mutex, PoisonError};

use ndarray::Array2;
use rayon::prelude::*;

use super::familiarity::Evidence;
use super::{Answer, Choice, ClassifyOptions, Model, Reason};
use crate::evaluate::{Evaluation, Evaluator};
use crate::linalg::kernels::argmax;
use crate::lsa::Reader;
use crate::topics::Scores;
use crate::{AsText, Document, Error, Result};

/// The most words in an explanation.
const EXPLAINED: usize = 5;

/// One thread's buffers, which hold all that is known about the text last read.
pub(super) struct Workspace {
    pub reader: Reader,
    /// The position; from the classifier's origin once scored.
    pub position: Vec<f32>,
    /// The share of the text's weights that lies in the latent space.
    in_space: f32,
    pub scores: Scores,
    pub sub_scores: Scores,
    /// The probability of each topic.
    probabilities: Vec<f32>,
}

/// Workspaces that are not in use. Reusing them keeps the cost of a single text low.
#[derive(Default)]
pub(super) struct Pool(Mutex<Vec<Workspace>>);

impl Clone for Pool {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// An answer in the model's own terms.
#[derive(Clone, Copy)]
pub(super) struct Verdict {
    /// The best topic's place in the model, and its best part.
    pub topic: usize,
    pub part: usize,
    pub confidence: f32,
    pub similarity: f32,
    /// The best part of all, which may have no topic.
    pub cluster: usize,
    pub subtopic: Option<SubVerdict>,
    /// 1 for a typical text, and 0 or less for one unlike any topic.
    pub familiarity: f32,
    pub reason: Option<Reason>,
}

/// The best of a part's subtopics.
#[derive(Clone, Copy)]
pub(super) struct SubVerdict {
    pub cluster: usize,
    pub id: u32,
    /// Within the part.
    pub probability: f32,
    pub similarity: f32,
}

impl Model {
    /// The topic of one text, by the default options.
    pub fn classify(&self, text: impl AsText) -> Result<Answer<'_>> {
        Ok(self.classify_batch(&[text], &ClassifyOptions::default())?.swap_remove(0))
    }

    /// The topic of each text, on all threads. An answer never depends on the rest of the batch.
    pub fn classify_batch(&self, texts: &[impl AsText], options: &ClassifyOptions) -> Result<Vec<Answer<'_>>> {
        options.check()?;
        self.map_texts(texts, |workspace| self.answer(workspace, options))
    }

    /// The probability of each topic for each text: a row adds up to one, in the order of [`topics`](Self::topics).
    pub fn probabilities(&self, texts: &[impl AsText]) -> Result<Array2<f32>> {
        let rows = self.map_texts(texts, |workspace| {
            self.judge(workspace);
            let sum: f32 = workspace.probabilities.iter().sum();
            workspace.probabilities.iter().map(|probability| probability / sum).collect::<Vec<_>>()
        })?;
        Ok(Array2::from_shape_fn((rows.len(), self.topics.len()), |(row, topic)| rows[row][topic]))
    }

    /// Scores the model against the labels of `documents`, each of which must have one.
    pub fn evaluate(&self, documents: &[Document]) -> Result<Evaluation> {
        let mut evaluator = Evaluator::default();
        self.evaluate_batch(documents, &ClassifyOptions::default(), &mut evaluator)?;
        Ok(evaluator.finish(self.topics.iter().map(|topic| &topic.name))?)
    }

    /// Classifies labelled `documents` and adds them to a running evaluation.
    pub fn evaluate_batch(
        &self,
        documents: &[Document],
        options: &ClassifyOptions,
        evaluator: &mut Evaluator,
    ) -> Result<Vec<Answer<'_>>> {
        let answers = self.classify_batch(documents, options)?;
        for (document, answer) in documents.iter().zip(&answers) {
            let label = document.usable_label().ok_or_else(|| Error::Unlabelled { id: document.id.clone() })?;
            evaluator.add(label, answer.topic, Some(answer.best.topic), answer.best.confidence);
        }
        Ok(answers)
    }

    /// Reads and locates each text, and collects what `visit` makes of it.
    pub(super) fn map_texts<T: Send>(
        &self,
        texts: &[impl AsText],
        visit: impl Fn(&mut Workspace) -> T + Sync,
    ) -> Result<Vec<T>> {
        let vectors = self.locator.sentence_vectors(texts, &())?;
        let one = |lease: &mut Lease, index: usize| {
            let workspace = lease.workspace();
            workspace.reader.read(&self.locator.vocabulary, texts[index].text());
            let vector = vectors.as_ref().map(|vectors| vectors.row(index));
            workspace.in_space = self.locator.locate(workspace.reader.row(), vector, &mut workspace.position);
            visit(workspace)
        };
        let lease = || Lease { model: self, workspace: None };
        // Waking other threads costs as much as a few short texts.
        if texts.len() == 1 || (texts.len() < 32 && texts.iter().map(|text| text.text().len()).sum::<usize>() < 8192) {
            let mut lease = lease();
            return Ok((0..texts.len()).map(|index| one(&mut lease, index)).collect());
        }
        Ok((0..texts.len()).into_par_iter().with_max_len(128).map_init(lease, one).collect())
    }

    /// Scores the text in `workspace`.
    pub(super) fn judge(&self, workspace: &mut Workspace) -> Verdict {
        let Workspace { reader, position, in_space, scores, sub_scores, probabilities } = workspace;
        let row = reader.row();
        let is_blank =
            row.columns.is_empty() && position[self.locator.space.axes.width..].iter().all(|&value| value == 0.0);
        self.classifier.score(row, position, scores);
        probabilities.clear();
        probabilities.resize(self.topics.len(), 0.0);
        let mut outside = 0.0;
        for (part, probability) in self.parts.iter().zip(&scores.probabilities) {
            *part.topic.map_or(&mut outside, |topic| &mut probabilities[topic]) += probability;
        }
        let topic = argmax(probabilities);
        let own = (0..self.parts.len()).rev().filter(|&part| self.parts[part].topic == Some(topic));
        let part = own.max_by(|&a, &b| scores.probabilities[a].total_cmp(&scores.probabilities[b])).unwrap_or(0);

        let (known, unknown) = reader.known_and_unknown();
        let evidence = Evidence { known, unknown, in_space: *in_space, similarity: scores.cosines[part] };
        let familiarity = if is_blank { f32::MIN } else { self.familiarity.of(&evidence) };
        let reason = match () {
            () if is_blank => Some(Reason::NoKnownWords),
            () if familiarity <= 0.0 || outside > probabilities[topic] => Some(Reason::Unfamiliar),
            () => None,
        };
        let subtopic = self.parts[part].subtopics.as_ref().map(|subtopics| {
            subtopics.classifier.score(row, position, sub_scores);
            let cluster = argmax(&sub_scores.probabilities);
            let id = subtopics.ids[cluster];
            let own = subtopics.ids.iter().zip(&sub_scores.probabilities).filter(|(other, _)| **other == id);
            SubVerdict {
                cluster,
                id,
                probability: own.map(|(_, share)| share).sum(),
                similarity: sub_scores.cosines[cluster],
            }
        });
        let cluster = if outside > probabilities[topic] { argmax(&scores.probabilities) } else { part };
        Verdict {
            topic,
            part,
            cluster,
            confidence: probabilities[topic],
            similarity: scores.cosines[part],
            subtopic,
            familiarity,
            reason,
        }
    }

    pub(super) fn answer(&self, workspace: &mut Workspace, options: &ClassifyOptions) -> Answer<'_> {
        let verdict = &self.judge(workspace);
        let choice = |topic: usize| Choice {
            topic: &self.topics[topic].name,
            topic_id: self.topics[topic].id,
            confidence: rounded(workspace.probabilities[topic]),
        };
        let best = choice(verdict.topic);
        let doubt = (best.confidence < options.min_confidence).then_some(Reason::LowConfidence);
        let reason = verdict.reason.or(doubt).filter(|_| !options.force);
        let given = reason.is_none().then_some(best);
        let found = given.and(verdict.subtopic);
        let subtopic =
            found.and_then(|found| self.topics[verdict.topic].subtopics.iter().find(|topic| topic.id == found.id));
        let mut top = Vec::new();
        if options.top > 0 && reason != Some(Reason::NoKnownWords) {
            let probabilities = &workspace.probabilities;
            let mut order: Vec<_> = (0..probabilities.len()).filter(|&topic| probabilities[topic] > 0.0).collect();
            order.sort_by(|&a, &b| probabilities[b].total_cmp(&probabilities[a]));
            top.extend(order.into_iter().take(options.top).map(choice));
        }
        Answer {
            topic: given.map(|choice| choice.topic),
            topic_id: given.map(|choice| choice.topic_id),
            confidence: if reason.is_none() || verdict.reason.is_none() { best.confidence } else { 0.0 },
            similarity: rounded(verdict.similarity),
            reason,
            subtopic: subtopic.map(|subtopic| subtopic.name.as_str()),
            subtopic_id: subtopic.map(|subtopic| subtopic.id),
            subtopic_confidence: found
                .map(|found| rounded(workspace.scores.probabilities[verdict.part] * found.probability)),
            top,
            words: if options.explain && given.is_some() { self.explain(verdict, workspace) } else { Vec::new() },
            best,
        }
    }

    /// The text's terms that are likelier in the chosen part than in the corpus, by how much they add to its score.
    fn explain(&self, verdict: &Verdict, workspace: &Workspace) -> Vec<&str> {
        let support = |(term, weight): (usize, f32)| (term, weight * self.classifier.lift(term, verdict.part));
        let mut terms: Vec<_> =
            workspace.reader.row().iter().map(support).filter(|(_, support)| *support > 0.0).collect();
        terms.sort_by(|a, b| b.1.total_cmp(&a.1));
        terms.iter().take(EXPLAINED).map(|&(term, _)| self.locator.vocabulary.word(term)).collect()
    }
}

/// Four decimals are all that the figures mean.
fn rounded(value: f32) -> f32 {
    ((value * 1e4 + 0.5_f32.copysign(value)) as i32).clamp(-10_000, 10_000) as f32 / 1e4
}

/// A workspace that goes back to the model's pool.
struct Lease<'m> {
    model: &'m Model,
    workspace: Option<Workspace>,
}

impl Lease<'_> {
    fn workspace(&mut self) -> &mut Workspace {
        let model = self.model;
        self.workspace.get_or_insert_with(|| {
            let idle = model.workspaces.0.lock().unwrap_or_else(PoisonError::into_inner).pop();
            idle.unwrap_or_else(|| Workspace {
                reader: Reader::new(&model.locator.vocabulary),
                position: vec![0.0; model.locator.width()],
                in_space: 0.0,
                scores: Scores::default(),
                sub_scores: Scores::default(),
                probabilities: Vec::new(),
            })
        })
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        self.model.workspaces.0.lock().unwrap_or_else(PoisonError::into_inner).extend(self.workspace.take());
    }
}
