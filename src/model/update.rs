//! Refitting a model on new documents, starting from its topics.

use std::collections::BTreeSet;
use std::ops::Range;

use super::categories::name_key;
use super::changes::changes;
use super::classify::Verdict;
use super::plan::Plan;
use super::training::{Material, Training};
use super::{Corpus, Fitted, Model, Part, Progress, Subtopics, Topic, Trend};
use crate::text::key_of;
use crate::topics::{self, Membership, Partition};
use crate::{Document, Result};

/// How to update a model. Everything else stays as it was fitted.
#[derive(Clone, Copy, Debug, Default)]
pub struct UpdateOptions {
    /// Drops the topics that are absent from the documents.
    pub prune: bool,
    /// Keeps each document whose label is the name of a topic or subtopic in that topic.
    pub use_labels: bool,
}

/// Where a document is in the old model: a part, and a cluster of its subtopics.
pub(super) type Leaf = (usize, usize);

impl Model {
    /// Refits on `corpus`: old and new documents, or a recent window. Topics keep their ids, names, seeds and
    /// merges, and a new theme becomes a topic with a new id.
    pub fn update(&self, corpus: &Corpus, options: UpdateOptions, progress: &dyn Progress) -> Result<Fitted> {
        let all: Vec<_> = (0..self.topics.len()).collect();
        let fitted = self.refit(corpus, &all, options, progress)?;
        // Only a refit tells a topic's own documents from those of a new theme that it would have been given.
        let active = all.into_iter().filter(|&index| fitted.changes[index].change != Trend::Quiet);
        match Vec::from_iter(active) {
            active if options.prune && active.len() < self.topics.len() => {
                self.refit(corpus, &active, options, progress)
            }
            _ => Ok(fitted),
        }
    }

    /// Updates the topics at the places `kept_topics`, and drops the others.
    fn refit(
        &self,
        corpus: &Corpus,
        kept_topics: &[usize],
        options: UpdateOptions,
        progress: &dyn Progress,
    ) -> Result<Fitted> {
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
        let mut seen = BTreeSet::new();
        let distinct = fitting.filter(|&index| seen.insert(key_of(documents[index].text.as_bytes())));
        distinct.for_each(|index| present[leaves[index].0][leaves[index].1] += 1);
        let is_kept = |&part: &usize| self.parts[part].topic.is_none_or(|topic| kept_topics.contains(&topic));
        let kept: Vec<_> = (0..self.parts.len()).filter(is_kept).collect();
        let (memory_leaves, memories) = self.memories(&kept, &present);
        pinned.extend(memory_leaves.iter().copied().map(Some));
        leaves.extend(memory_leaves);
        documents.extend(&memories);

        let cluster = |leaf: Leaf| kept.iter().position(|&part| part == leaf.0);
        let pins = pinned.iter().map(|pin| pin.and_then(cluster)).collect();
        let seeds = self.topics.iter().flat_map(|topic| &topic.seeds).map(String::as_str).collect();
        let (sentences, categories) = (old.locator.sentences, self.summary.categories);
        let languages = self.summary.languages.iter().map(|language| language.0).collect();
        let material = Material { documents, real: sample.len(), pins, seeds, sentences, categories, languages };
        let training = Training::new(params, &material, progress)?;

        let starts = training.sources.iter().map(|&source| cluster(leaves[source]).unwrap_or(0));
        let mut partition = Partition::hard(starts, kept.len());
        let familiarity = |&source: &usize| match cluster(leaves[source]) {
            _ if kept.is_empty() => Some(f32::MIN),
            Some(_) if pinned[source].is_some() => None,
            _ => verdicts.get(source).map(|verdict| verdict.familiarity),
        };
        let mut familiarity: Vec<_> = training.sources.iter().map(familiarity).collect();
        let mut pins = training.pins.clone();
        // A refrain is a new topic as it stands, unless it already lies at a topic's centre.
        let is_new = |rows: &&Range<usize>| {
            verdicts.get(training.sources[rows.start]).is_some_and(|verdict| verdict.similarity < 0.9)
        };
        for rows in training.refrains.iter().filter(is_new) {
            partition.members[rows.clone()].fill(Membership::only(partition.count));
            familiarity[rows.clone()].fill(None);
            pins[rows.clone()].fill(Some(partition.count));
            partition.count += 1;
        }
        topics::add_new_themes(&training.points, &mut partition, &familiarity, params.min_topic_size, params.seed);
        let found = topics::continued(&training.points, partition, pins);

        let owner = |&part: &usize| kept_topics.iter().position(|&topic| Some(topic) == self.parts[part].topic);
        let mut owners: Vec<_> = kept.iter().map(owner).collect();
        let mut topics: Vec<_> = kept_topics.iter().map(|&topic| self.topics[topic].clone()).collect();
        for rows in &found.partition.groups()[kept.len()..] {
            // A category that was empty takes the new theme that uses its seeds.
            let is_waiting =
                |topic: &usize| !owners.contains(&Some(*topic)) && training.uses(rows, &topics[*topic].seeds);
            let topic = (0..topics.len()).find(is_waiting).unwrap_or_else(|| {
                topics.push(Topic::default());
                topics.len() - 1
            });
            owners.push(Some(topic));
        }
        let mut plan = Plan::new(found, topics, owners);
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
}
