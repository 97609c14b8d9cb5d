//! Refitting a model on new documents, starting from its topics.

use std::ops::Range;

use super::changes::changes;
use super::plan::Plan;
use super::survey::{Leaf, Survey};
use super::training::{Material, Training};
use super::{Corpus, Fitted, Model, Progress, Subtopics, Topic, Trend};
use crate::Result;
use crate::lsa::Reader;
use crate::topics::{self, Found, Membership, Partition};

/// How to update a model. Everything else stays as it was fitted.
#[derive(Clone, Copy, Debug, Default)]
pub struct UpdateOptions {
    /// Drops the topics that are absent from the documents.
    pub prune: bool,
    /// Keeps each document whose label is the name of a topic or subtopic in that topic.
    pub use_labels: bool,
}

impl Model {
    /// Refits on `corpus`: old and new documents, or a recent window. Topics keep their ids, names, seeds and
    /// merges, and a new theme becomes a topic with a new id.
    pub fn update(&self, corpus: &Corpus, options: UpdateOptions, progress: &dyn Progress) -> Result<Fitted> {
        let survey = Survey::take(self, corpus, options.use_labels, progress)?;
        let refit = |topics| Refit::new(self, &survey, topics).run(corpus, progress);
        let all = 0..self.topics.len();
        let fitted = refit(all.clone().collect())?;
        // Only a refit tells a topic's own documents from those of a new theme that it would have been given.
        let active = Vec::from_iter(all.filter(|&index| fitted.changes[index].change != Trend::Quiet));
        if options.prune && active.len() < self.topics.len() { refit(active) } else { Ok(fitted) }
    }
}

/// An update of some of a model's topics, which drops the others.
struct Refit<'a> {
    old: &'a Model,
    survey: &'a Survey<'a>,
    /// The places in the old model of the topics that stay.
    topics: Vec<usize>,
    /// The old part of each cluster.
    parts: Vec<usize>,
    /// For each document of the sample, and then each memory.
    leaves: Vec<Leaf>,
}

impl<'a> Refit<'a> {
    fn new(old: &'a Model, survey: &'a Survey, topics: Vec<usize>) -> Self {
        let is_kept = |&part: &usize| old.parts[part].topic.is_none_or(|topic| topics.contains(&topic));
        let parts = (0..old.parts.len()).filter(is_kept).collect();
        Self { old, survey, topics, parts, leaves: survey.leaves.clone() }
    }

    fn run(mut self, corpus: &Corpus, progress: &dyn Progress) -> Result<Fitted> {
        let Self { old, survey: survey @ Survey { sample, .. }, .. } = self;
        let (leaves, memories) = old.memories(&self.parts, &survey.present);
        self.leaves.extend(leaves);
        let is_pinned = |source: usize| survey.pins.get(source).is_none_or(Option::is_some);
        let material = Material {
            documents: sample.documents().chain(&memories).collect(),
            real: sample.len(),
            languages: old.summary.languages.iter().map(|language| language.0).collect(),
            pins: (0..self.leaves.len()).map(|source| self.cluster(source).filter(|_| is_pinned(source))).collect(),
            seeds: old.topics.iter().flat_map(|topic| &topic.seeds).map(String::as_str).collect(),
            sentences: survey.sentences.clone(),
            categories: old.summary.categories,
        };
        let training = Training::new(&old.params.0, &material, progress)?;
        let mut plan = self.plan(self.clusters(&training), &training);
        self.carry_subtopics(&mut plan, &training);

        let mut fitted = old.params.0.finish(training, plan, old.next_id, corpus, sample, progress)?;
        (fitted.model.lineage, fitted.model.edited) = (old.lineage, old.edited);
        fitted.changes = changes(old, &fitted.model);
        Ok(fitted)
    }

    /// Where a document starts; nowhere if its topic is dropped.
    fn cluster(&self, source: usize) -> Option<usize> {
        self.parts.iter().position(|&part| part == self.leaves[source].0)
    }

    /// The old clusters, and after them those of new themes.
    fn clusters(&self, training: &Training) -> Found {
        let (Training { points, sources, refrains, .. }, params) = (training, &self.old.params.0);
        let (verdict, mut pins) = (|row: usize| self.survey.verdicts.get(sources[row]), training.pins.clone());
        let starts = sources.iter().map(|&source| self.cluster(source).unwrap_or(0));
        let mut partition = Partition::hard(starts, self.parts.len());
        let familiarity = |row: usize| match pins[row] {
            _ if self.parts.is_empty() => Some(f32::MIN),
            Some(_) => None,
            None => verdict(row).map(|verdict| verdict.familiarity),
        };
        let mut familiarity: Vec<_> = (0..sources.len()).map(familiarity).collect();
        // A refrain is a new topic as it stands, unless it already lies at a topic's centre.
        let is_new = |rows: &&Range<usize>| verdict(rows.start).is_some_and(|verdict| verdict.similarity < 0.9);
        for rows in refrains.iter().filter(is_new) {
            partition.members[rows.clone()].fill(Membership::only(partition.count));
            familiarity[rows.clone()].fill(None);
            pins[rows.clone()].fill(Some(partition.count));
            partition.count += 1;
        }
        topics::add_new_themes(points, &mut partition, &familiarity, params.min_topic_size, params.seed);
        topics::continued(points, partition, pins)
    }

    /// Gives each cluster its topic.
    fn plan(&self, found: Found, training: &Training) -> Plan {
        let owner = |&part: &usize| self.topics.iter().position(|&topic| Some(topic) == self.old.parts[part].topic);
        let mut owners: Vec<_> = self.parts.iter().map(owner).collect();
        let mut topics: Vec<_> = self.topics.iter().map(|&topic| self.old.topics[topic].clone()).collect();
        for rows in &found.partition.groups()[self.parts.len()..] {
            // A category that was empty takes the new theme that uses its seeds.
            let is_waiting = |&topic: &usize| !owners.contains(&Some(topic)) && uses(training, rows, &topics[topic]);
            let topic = (0..topics.len()).find(is_waiting).unwrap_or_else(|| {
                topics.push(Topic::default());
                topics.len() - 1
            });
            owners.push(Some(topic));
        }
        Plan::new(found, topics, owners)
    }

    /// Refines the subtopics of each old part on its new documents.
    fn carry_subtopics(&self, plan: &mut Plan, training: &Training) {
        for ((part, &old_part), rows) in plan.parts.iter_mut().zip(&self.parts).zip(plan.found.partition.groups()) {
            part.subtopics = self.old.parts[old_part].subtopics.as_ref().map(|Subtopics { ids, .. }| {
                let leaves = rows.iter().map(|&row| training.sources[row]).map(|source| (source, self.leaves[source]));
                let start = leaves.clone().map(|(_, (part, leaf))| if part == old_part { leaf } else { 0 });
                let pins = leaves.map(|(source, (_, leaf))| (source >= self.survey.sample.len()).then_some(leaf));
                let points = training.points.zoom(&rows);
                let found = topics::continued(&points, Partition::hard(start, ids.len()), pins.collect());
                Subtopics { classifier: found.classifier(&points), ids: ids.clone() }
            });
        }
    }
}

/// Whether one in ten of `rows` holds a seed of `topic`, which is more than chance.
fn uses(Training { locator, points, .. }: &Training, rows: &[usize], topic: &Topic) -> bool {
    let mut reader = Reader::new(&locator.vocabulary);
    reader.read(&locator.vocabulary, &topic.seeds.join(", "));
    let has_seed =
        |row: &&usize| points.terms.row(**row).columns.iter().any(|term| reader.row().columns.contains(term));
    rows.iter().filter(has_seed).count() * 10 > rows.len()
}
