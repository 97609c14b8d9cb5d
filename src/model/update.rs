//! Refitting a model on new documents, starting from its topics.

use std::fmt;

use rand::SeedableRng;
use rand::distributions::{Distribution, WeightedIndex};
use serde::Serialize;

use super::categories::name_key;
use super::classify::Verdict;
use super::plan::Plan;
use super::training::{Material, Training};
use super::{Corpus, Fitted, Model, Part, Progress, Subtopics, Topic};
use crate::topics::{self, Classifier, Partition, Random};
use crate::{Document, Result};

/// How to update a model. Everything else stays as it was fitted.
#[derive(Clone, Copy, Debug, Default)]
pub struct UpdateOptions {
    /// Drops the topics that are absent from the documents.
    pub prune: bool,
    /// Keeps each document whose label is the name of a topic or subtopic in that topic.
    pub use_labels: bool,
}

/// What became of a topic in an update, judged by its share of the documents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Trend {
    /// It is new.
    Appeared,
    /// Its share rose by a quarter or more.
    Grew,
    /// Its share is about the same.
    Steady,
    /// Its share fell by a fifth or more.
    Shrank,
    /// It has less than a tenth of its share, and is kept.
    Quiet,
    /// It was absent, and is dropped.
    Pruned,
}

impl fmt::Display for Trend {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// One topic before and after an update.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Change {
    /// The topic's id.
    pub id: u32,
    /// Its name.
    pub name: String,
    /// What became of it.
    pub change: Trend,
    /// Its size before.
    pub previous_size: usize,
    /// Its size now.
    pub size: usize,
}

/// A topic with less than this part of its former share is absent; what it still gets are strays.
const QUIET: f64 = 0.1;

/// Where a document is in the old model: a part, and a cluster of its subtopics.
type Leaf = (usize, usize);

impl Model {
    /// Refits on `corpus`: old and new documents, or a recent window. Topics keep their ids, names, seeds and
    /// merges, and a new theme becomes a topic with a new id.
    pub fn update(&self, corpus: &Corpus, options: UpdateOptions, progress: &dyn Progress) -> Result<Fitted> {
        let params = &self.params.0;
        let sample = corpus.sample(params.sample_size, options.use_labels, params.seed)?;
        let mut documents: Vec<_> = sample.iter().map(|(_, document)| &**document).collect();
        let mut old = self.clone();
        if let Some(sentences) = &mut old.locator.sentences {
            let vectors = sentences.vectors(&documents, progress)?;
            sentences.remember(&documents, vectors);
        }
        let verdicts = old.map_texts(&documents, |workspace| old.judge(workspace))?;
        let labelled = |(document, verdict): (&&Document, &Verdict)| {
            document.usable_label().filter(|_| options.use_labels).and_then(|label| self.leaf_named(label, verdict))
        };
        let mut pinned: Vec<_> = documents.iter().zip(&verdicts).map(labelled).collect();
        let answered = |verdict: &Verdict| {
            (verdict.cluster, verdict.subtopic.filter(|_| verdict.cluster == verdict.part).map_or(0, |sub| sub.cluster))
        };
        let mut leaves: Vec<_> =
            pinned.iter().zip(&verdicts).map(|(pin, verdict)| pin.unwrap_or(answered(verdict))).collect();

        // Documents that fit poorly may belong to a new theme, so they don't show that a topic is alive.
        let mut present: Vec<_> =
            self.parts.iter().map(|part| vec![0; part.subtopics.as_ref().map_or(1, |sub| sub.ids.len())]).collect();
        let fitting = (0..leaves.len()).filter(|&index| pinned[index].is_some() || verdicts[index].familiarity > 0.5);
        fitting.for_each(|index| present[leaves[index].0][leaves[index].1] += 1);
        let scale = documents.len() as f64 / self.summary.documents.max(1) as f64;
        let is_absent = |index: usize| {
            let count: usize = self
                .parts
                .iter()
                .zip(&present)
                .filter(|(part, _)| part.topic == Some(index))
                .flat_map(|(_, counts)| counts)
                .sum();
            count as f64 <= QUIET * scale * self.topics[index].size as f64
        };
        let kept_topics: Vec<_> =
            (0..self.topics.len()).filter(|&index| !(options.prune && is_absent(index))).collect();
        let is_kept = |&part: &usize| self.parts[part].topic.is_none_or(|topic| kept_topics.contains(&topic));
        let kept: Vec<_> = (0..self.parts.len()).filter(is_kept).collect();
        let (memory_leaves, memories) = self.memories(&kept, &present, documents.len());
        pinned.extend(memory_leaves.iter().copied().map(Some));
        leaves.extend(memory_leaves);
        documents.extend(&memories);

        let cluster = |leaf: Leaf| kept.iter().position(|&part| part == leaf.0);
        let pins = pinned.iter().map(|pin| pin.and_then(cluster)).collect();
        let seeds = self.topics.iter().flat_map(|topic| &topic.seeds).map(String::as_str).collect();
        let training = Training::new(
            params,
            &Material { documents, pins, seeds, sentences: old.locator.sentences, categories: self.summary.categories },
            progress,
        )?;

        let starts = training.sources.iter().map(|&source| cluster(leaves[source]).unwrap_or(0));
        let mut partition = Partition::hard(starts, kept.len());
        let familiarity = |&source: &usize| match cluster(leaves[source]) {
            _ if kept.is_empty() => Some(f32::MIN),
            Some(_) if pinned[source].is_some() => None,
            _ => verdicts.get(source).map(|verdict| verdict.familiarity),
        };
        let familiarity: Vec<_> = training.sources.iter().map(familiarity).collect();
        topics::add_new_themes(&training.points, &mut partition, &familiarity, params.min_topic_size, params.seed);
        let found = topics::continued(&training.points, partition, training.pins.clone());

        let owners = kept
            .iter()
            .map(|&part| kept_topics.iter().position(|&topic| Some(topic) == self.parts[part].topic))
            .collect();
        let mut plan = Plan::new(found, kept_topics.iter().map(|&topic| self.topics[topic].clone()).collect(), owners);
        for ((part, &old_part), rows) in plan.parts.iter_mut().zip(&kept).zip(plan.found.partition.groups()) {
            part.subtopics = self.parts[old_part].subtopics.as_ref().map(|Subtopics { ids, .. }| {
                let sources = rows.iter().map(|&row| training.sources[row]);
                let start =
                    sources.clone().map(|source| if leaves[source].0 == old_part { leaves[source].1 } else { 0 });
                let pins = sources
                    .map(|source| pinned[source].filter(|_| source >= sample.len()).map(|leaf| leaf.1))
                    .collect();
                let points = training.points.zoom(&rows);
                let found = topics::continued(&points, Partition::hard(start, ids.len()), pins);
                Subtopics { classifier: found.classifier(&points), ids: ids.clone() }
            });
        }
        let mut fitted = params.finish(training, plan, self.next_id, corpus, &sample, progress)?;
        (fitted.model.lineage, fitted.model.edited) = (self.lineage, self.edited);
        fitted.model.summary.categories = self.summary.categories;
        fitted.changes = changes(self, &fitted.model);
        Ok(fitted)
    }

    /// The leaf of the topic or subtopic called `label`, as near the document's own `verdict` as possible.
    fn leaf_named(&self, label: &str, verdict: &Verdict) -> Option<Leaf> {
        let key = name_key(label);
        let id = self.all_topics().find(|topic| name_key(&topic.name) == key)?.id;
        let leaf = |index: usize| {
            let Part { topic, subtopics } = &self.parts[index];
            let own = verdict.subtopic.filter(|_| index == verdict.part).map_or(0, |subtopic| subtopic.cluster);
            let named = || subtopics.as_ref()?.ids.iter().position(|&other| other == id);
            Some((index, if self.topics[(*topic)?].id == id { own } else { named()? }))
        };
        std::iter::once(verdict.part).chain(0..self.parts.len()).find_map(leaf)
    }

    /// A model holds no documents, so a leaf with too few in the input is kept alive by texts drawn from its
    /// own distribution of terms. They shape the fit, and are never counted or shown.
    fn memories(&self, parts: &[usize], present: &[Vec<usize>], documents: usize) -> (Vec<Leaf>, Vec<Document>) {
        let enough = (documents / present.iter().map(Vec::len).sum::<usize>() / 3).clamp(5, 100);
        let mut random = Random::seed_from_u64(self.params.0.seed);
        let mut memories = (Vec::new(), Vec::new());
        for &part in parts {
            for (leaf, &count) in present[part].iter().enumerate().filter(|(_, count)| **count < enough) {
                let (classifier, cluster) =
                    self.parts[part].subtopics.as_ref().map_or((&self.classifier, part), |sub| (&sub.classifier, leaf));
                let vector = self.locator.sentence_at(self.classifier.centre(part));
                let texts = self.draw_texts(classifier, cluster, enough - count, &mut random);
                memories.extend(
                    texts
                        .into_iter()
                        .map(|text| ((part, leaf), Document { text, vector: vector.clone(), ..Document::default() })),
                );
            }
        }
        memories
    }

    fn draw_texts(&self, classifier: &Classifier, cluster: usize, count: usize, random: &mut Random) -> Vec<String> {
        let vocabulary = &self.locator.vocabulary;
        // Only terms that lean to the cluster, so that its smoothing doesn't become noise. Weighting adds the idf again.
        let weight = |term: usize| match classifier.lift(term, cluster) {
            0.0.. => classifier.term_probability(term, cluster) / vocabulary.idf()[term],
            _ => 1e-12,
        };
        let Ok(terms) = WeightedIndex::new((0..vocabulary.single_words()).map(weight)) else { return Vec::new() };
        let length = self.summary.terms_per_document.max(4);
        (0..count)
            .map(|_| Vec::from_iter((0..length).map(|_| vocabulary.word(terms.sample(random)))).join(" "))
            .collect()
    }
}

fn changes(old: &Model, new: &Model) -> Vec<Change> {
    let share = |topic: &Topic, model: &Model| topic.size as f64 / model.summary.documents.max(1) as f64;
    let change = |topic: &Topic, change, previous_size, size| Change {
        id: topic.id,
        name: topic.name.clone(),
        change,
        previous_size,
        size,
    };
    let of_new = |topic: &Topic| {
        let Some(before) = old.topic(topic.id) else { return change(topic, Trend::Appeared, 0, topic.size) };
        // With old and new documents together, a topic can lose share without losing a document, or the reverse.
        let trend = match share(topic, new) / share(before, old) {
            ratio if topic.size == 0 || (ratio < QUIET && topic.size * 2 < before.size) => Trend::Quiet,
            1.25.. => Trend::Grew,
            ..0.8 if topic.size * 10 < before.size * 9 => Trend::Shrank,
            _ => Trend::Steady,
        };
        change(topic, trend, before.size, topic.size)
    };
    let pruned = old
        .topics
        .iter()
        .filter(|topic| new.topic(topic.id).is_none())
        .map(|topic| change(topic, Trend::Pruned, topic.size, 0));
    new.topics.iter().map(of_new).chain(pruned).collect()
}
