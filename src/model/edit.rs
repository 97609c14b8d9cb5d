//! Reviewing topics: renaming, merging, splitting and dropping them, and adding words, all without the corpus.

use std::collections::BTreeSet;

use super::Model;
use super::owners::Owner;
use super::predict::{Classifier, Cluster, ClusterStats, Predictor, seed_evidence};
use super::topic::Topic;
use crate::linalg::SparseVector;
use crate::linalg::dense::Dense;
use crate::linalg::kernels::{dot, recentre};
use crate::params::name_key;
use crate::vectorize::Vectorizer;
use crate::{Error, Result};

/// Centres are seen from the corpus's mean, so unrelated topics lie at or below zero. The halves of a theme that was cut
/// in two lie above this.
const LOOKALIKE_COSINE: f32 = 0.45;

impl Model {
    /// Whether a person has edited its topics, which a new fit would lose.
    pub fn is_edited(&self) -> bool {
        self.history.is_edited
    }

    /// Gives a topic or subtopic another name. Updates then hold it to what it means now.
    pub fn rename(&mut self, id: u32, name: &str) -> Result<()> {
        let (id, name) = (self.known_topic(id)?.id, name.trim());
        if name.is_empty() {
            return Err(Error::invalid("the name", "empty", "at least one character"));
        }
        if let Some(other) = self.all_topics().find(|other| other.id != id && name_key(&other.name) == name_key(name)) {
            return Err(Error::NameTaken { id: other.id, name: other.name.clone() });
        }
        self.change_topic(id, |topic| (topic.name, topic.has_given_name) = (name.to_owned(), true));
        Ok(())
    }

    /// Makes one topic of several, with the id and name of the first. It gets every text that any of them got,
    /// and the sum of their confidence. Subtopics of one topic merge in the same way.
    pub fn merge(&mut self, ids: &[u32]) -> Result<()> {
        let mut distinct = Vec::new();
        for &id in ids {
            let id = self.known_topic(id)?.id;
            distinct.extend((!distinct.contains(&id)).then_some(id));
        }
        let owners = self.predictor.owner_ids(&self.topics);
        let holds_all = |topics: &[Topic]| distinct.iter().all(|&id| topics.iter().any(|topic| topic.id == id));
        let siblings = match holds_all(&self.topics) {
            true => Some(&mut self.topics),
            false => self.topics.iter_mut().map(|topic| &mut topic.subtopics).find(|topics| holds_all(topics)),
        };
        let (Some(siblings), [kept, absorbed @ ..], 2..) = (siblings, &distinct[..], distinct.len()) else {
            let rule = "two or more different topics, or subtopics of one topic";
            return Err(Error::invalid("what to merge", format!("{ids:?}"), rule));
        };
        let others: Vec<_> = siblings.extract_if(.., |topic| absorbed.contains(&topic.id)).collect();
        if let Some(topic) = siblings.iter_mut().find(|topic| topic.id == *kept) {
            others.into_iter().for_each(|other| topic.absorb(other));
        }
        self.predictor.set_owner_ids(&owners, &self.topics);
        self.change_topic(*kept, |_| {});
        Ok(())
    }

    /// Removes a topic or subtopic. Its texts get none, in this model and its updates.
    pub fn drop_topic(&mut self, id: u32) -> Result<()> {
        let (id, owners) = (self.known_topic(id)?.id, self.predictor.owner_ids(&self.topics));
        if matches!(&self.topics[..], [only] if only.id == id) {
            return Err(Error::invalid("the topic to drop", id, "another than the model's only one"));
        }
        self.topics.retain(|topic| topic.id != id);
        self.topics.iter_mut().for_each(|topic| topic.subtopics.retain(|subtopic| subtopic.id != id));
        self.predictor.set_owner_ids(&owners, &self.topics);
        self.mark_edited();
        Ok(())
    }

    /// Replaces a topic by its subtopics, which keep their ids and names, and returns those ids. If some of its texts
    /// have no subtopic, the topic stays for them. [`split_with`](Self::split_with) divides a topic that has no subtopics.
    pub fn split(&mut self, id: u32) -> Result<Vec<u32>> {
        let place = self.place_to_split(id)?;
        if self.topics[place].subtopics.is_empty() {
            return Err(Error::NoSubtopics { id });
        }
        let (id, old_owners, old) = (self.topics[place].id, self.predictor.owner_ids(&self.topics), &self.predictor);
        let (mut clusters, mut subclassifiers, mut novelty, mut owners) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (index, (inherited, owner)) in old.classifier.inherited().into_iter().zip(old_owners).enumerate() {
            let below = old.subclassifiers[index].clone();
            match below.as_ref().filter(|_| owner.0 == Some(id)) {
                Some(below) => {
                    for (subcluster, subtopic) in below.clusters.iter().zip(owner.1) {
                        let stats = ClusterStats::new(subcluster.stats.sums().seen_from_parent(&below.origin));
                        let stats =
                            ClusterStats { seeds: inherited.0.stats.seeds.plus(1.0, &subcluster.stats.seeds), ..stats };
                        clusters.push((Cluster::new(None, stats), inherited.1, inherited.2));
                        owners.push((subtopic.or(Some(id)), Vec::new()));
                        subclassifiers.push(None);
                    }
                }
                None => {
                    clusters.push(inherited);
                    owners.push(owner);
                    subclassifiers.push(below);
                }
            }
            novelty.resize(clusters.len(), old.novelty[index].clone());
        }
        let terms = Vec::from_iter((0..old.featurizer.vocabulary.len()).map(Some));
        let classifier = old.classifier.rebuilt(clusters, old.classifier.score_weights, &terms);
        self.predictor = Predictor::new(old.featurizer.clone(), classifier, subclassifiers, novelty, old.topics);

        let promoted = std::mem::take(&mut self.topics[place].subtopics);
        let ids = Vec::from_iter(promoted.iter().map(|topic| topic.id));
        self.topics[place].size = self.topics[place].size.saturating_sub(promoted.iter().map(|topic| topic.size).sum());
        self.topics.retain(|topic| topic.id != id || owners.iter().any(|owner| owner.0 == Some(id)));
        self.topics.extend(promoted);
        self.topics.sort_by_key(|topic| topic.id);
        self.predictor.set_owner_ids(&owners, &self.topics);
        self.mark_edited();
        Ok(ids)
    }

    /// The place of the topic `id`, which must not be a subtopic.
    pub(crate) fn place_to_split(&self, id: u32) -> Result<usize> {
        let known = self.known_topic(id)?.id;
        let place = self.topics.iter().position(|topic| topic.id == known);
        place.ok_or_else(|| {
            Error::invalid("the topic to split", format!("the subtopic {id}"), "a topic; split its topic first")
        })
    }

    /// Adds seed words or phrases to a topic or subtopic. Each is evidence for it from now on, and gets it when alone.
    pub fn add_words(&mut self, id: u32, words: impl IntoIterator<Item: Into<String>>) -> Result<()> {
        let (id, words) =
            (self.known_topic(id)?.id, Vec::from_iter(words.into_iter().map(|word| word.into().trim().to_owned())));
        let mut featurizer = self.predictor.featurizer.clone();
        let (old_terms, seeds) = (featurizer.vocabulary.len(), Vec::from_iter(words.iter().map(String::as_str)));
        featurizer.vocabulary.add_seeds(&seeds, featurizer.space.documents);
        if let Some(word) = words.iter().find(|word| featurizer.vocabulary.seed_terms(word).is_empty()) {
            return Err(Error::invalid("a word", format!("{word:?}"), "two or more letters, and no number or address"));
        }
        let terms = Vec::from_iter((0..featurizer.vocabulary.len()).map(|term| (term < old_terms).then_some(term)));
        featurizer.space = featurizer.space.with_terms(&terms);
        self.change_topic(id, |topic| {
            let new = Vec::from_iter(words.iter().filter(|word| !topic.seeds.contains(word)).cloned());
            topic.seeds.extend(new);
        });

        let (owners, old) = (self.predictor.owner_ids(&self.topics), &self.predictor);
        let evidence = seed_evidence(&featurizer.vocabulary, &words);
        let matrix = Vectorizer::matrix(&featurizer.vocabulary, &seeds);
        let mut positions = featurizer.positions(&matrix, None);
        let taught = |classifier: &Classifier, is_own: &dyn Fn(usize) -> bool, positions: &mut Dense| {
            let mut clusters = classifier.inherited();
            let own = Vec::from_iter((0..clusters.len()).filter(|&cluster| is_own(cluster)));
            for &cluster in &own {
                let seeds = &mut clusters[cluster].0.stats_mut().seeds;
                let both = seeds.row().iter().chain(evidence.row().iter()).map(|(term, weight)| (term as u32, weight));
                *seeds = SparseVector::of_entries(both.collect(), f32::max);
            }
            let mut classifier = classifier.rebuilt(clusters, classifier.score_weights, &terms);
            positions.for_each_row(&|_, position| recentre(position, &classifier.origin));
            let examples = own
                .first()
                .map(|&cluster| matrix.rows().zip(positions.rows()).map(move |(row, at)| (row, at, cluster)));
            classifier.hold(&Vec::from_iter(examples.into_iter().flatten()));
            classifier
        };
        let is_own = |cluster: usize| owners[cluster].0 == Some(id) || owners[cluster].1.contains(&Some(id));
        let classifier = taught(&old.classifier, &is_own, &mut positions);
        let below = |(below, owner): (&Option<Classifier>, &Owner)| {
            Some(taught(below.as_ref()?, &|subcluster| owner.1[subcluster] == Some(id), &mut positions.clone()))
        };
        let subclassifiers = old.subclassifiers.iter().zip(&owners).map(below).collect();
        self.predictor = Predictor::new(featurizer, classifier, subclassifiers, old.novelty.clone(), old.topics);
        self.summary.terms = terms.len();
        Ok(())
    }

    /// The pairs of topics that look like one, most alike first: their ids and the cosine of their centres.
    pub fn lookalikes(&self) -> Vec<(u32, u32, f32)> {
        let Classifier { clusters, centres, .. } = &self.predictor.classifier;
        let owned = || {
            clusters
                .iter()
                .zip(centres.rows())
                .filter_map(|(cluster, centre)| Some((self.topics[cluster.owner?].id, centre)))
        };
        let pairs = owned().flat_map(|a| owned().filter(move |b| a.0 < b.0).map(move |b| (a.0, b.0, dot(a.1, b.1))));
        let mut found = Vec::from_iter(pairs.filter(|pair| pair.2 >= LOOKALIKE_COSINE));
        found.sort_by(|a, b| b.2.total_cmp(&a.2));
        let mut seen = BTreeSet::new();
        found.retain(|pair| seen.insert((pair.0, pair.1)));
        found
    }

    /// Applies `change` to the topic or subtopic `id`, and makes what its clusters are now their definition.
    fn change_topic(&mut self, id: u32, mut change: impl FnMut(&mut Topic)) {
        let mut visit = |topic: &mut Topic| {
            if topic.id == id {
                change(topic);
            }
        };
        self.topics.iter_mut().for_each(|topic| topic.for_each_mut(&mut visit));
        let (owners, Predictor { classifier, subclassifiers, .. }) =
            (self.predictor.owner_ids(&self.topics), &mut self.predictor);
        for ((cluster, below), (topic, subtopics)) in classifier.clusters.iter_mut().zip(subclassifiers).zip(owners) {
            let below = below.iter_mut().flat_map(|below| &mut below.clusters).zip(subtopics);
            let own = below.chain([(cluster, topic)]).filter(|(_, owner)| *owner == Some(id));
            own.for_each(|(cluster, _)| cluster.stats_mut().settle());
        }
        self.mark_edited();
    }

    fn mark_edited(&mut self) {
        self.history.is_edited = true;
        self.fingerprint.take();
    }
}
