//! Reviewing topics: renaming and merging them, without the corpus.

use super::categories::name_key;
use super::{Model, Topic};
use crate::{Error, Result};

/// Centres are seen from the corpus's mean, so unrelated topics lie at or below zero.
const LOOKALIKE_COSINE: f32 = 0.45;

impl Model {
    /// Whether a person has renamed or merged topics, which a new fit would lose.
    pub fn is_edited(&self) -> bool {
        self.edited
    }

    /// Gives a topic or subtopic another name.
    pub fn rename(&mut self, id: u32, name: &str) -> Result<()> {
        let (id, name) = (self.known_topic(id)?.id, name.trim());
        if name.is_empty() {
            return Err(Error::invalid("the name", "empty", "at least one character"));
        }
        if let Some(other) = self.all_topics().find(|other| other.id != id && name_key(&other.name) == name_key(name)) {
            return Err(Error::NameTaken { id: other.id, name: other.name.clone() });
        }
        let mut rename = |topic: &mut Topic| {
            if topic.id == id {
                topic.name = name.to_owned();
            }
        };
        self.topics.iter_mut().for_each(|topic| topic.for_each_mut(&mut rename));
        self.edited = true;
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
        let holds_all = |topics: &[Topic]| distinct.iter().all(|&id| topics.iter().any(|topic| topic.id == id));
        let owners: Vec<_> = self.parts.iter().map(|part| part.topic.map(|topic| self.topics[topic].id)).collect();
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
        let now = |id: u32| if absorbed.contains(&id) { *kept } else { id };
        for (part, owner) in self.parts.iter_mut().zip(owners) {
            part.topic = owner.and_then(|id| self.topics.iter().position(|topic| topic.id == now(id)));
            part.subtopics.iter_mut().flat_map(|subtopics| &mut subtopics.ids).for_each(|id| *id = now(*id));
        }
        self.edited = true;
        Ok(())
    }

    /// The pairs of topics that look like one, most alike first: their ids and the cosine of their centres.
    pub fn lookalikes(&self) -> Vec<(u32, u32, f32)> {
        let owned =
            || self.parts.iter().enumerate().filter_map(|(index, part)| Some((index, self.topics[part.topic?].id)));
        let pairs = owned().flat_map(|a| owned().filter(move |b| a.1 < b.1).map(move |b| (a, b)));
        let mut found: Vec<_> = pairs.map(|(a, b)| (a.1, b.1, self.classifier.likeness(a.0, b.0))).collect();
        found.retain(|pair| pair.2 >= LOOKALIKE_COSINE);
        found.sort_by(|a, b| b.2.total_cmp(&a.2));
        let mut seen = std::collections::BTreeSet::new();
        found.retain(|pair| seen.insert((pair.0, pair.1)));
        found
    }

    /// Like [`topic`](Self::topic), with an error that lists the ids.
    pub fn known_topic(&self, id: u32) -> Result<&Topic> {
        let known = || Vec::from_iter(self.all_topics().map(|topic| topic.id.to_string())).join(", ");
        self.topic(id).ok_or_else(|| Error::UnknownTopic { id, known: known() })
    }
}

impl Topic {
    fn absorb(&mut self, other: Topic) {
        let total = (self.size + other.size).max(1) as f32;
        let mut terms: Vec<(String, f32)> = Vec::new();
        for topic in [&*self, &other] {
            for (term, weight) in topic.terms.iter().zip(&topic.weights) {
                let weight = weight * topic.size as f32 / total;
                match terms.iter_mut().find(|known| known.0 == *term) {
                    Some(known) => known.1 += weight,
                    None => terms.push((term.clone(), weight)),
                }
            }
        }
        terms.sort_by(|a, b| b.1.total_cmp(&a.1));
        (self.terms, self.weights) = terms.into_iter().take(crate::topics::TERMS).unzip();
        // Each side shows in the examples.
        self.examples
            .splice(self.examples.len().min(1)..self.examples.len().min(1), other.examples.into_iter().take(1));
        self.examples.truncate(crate::topics::EXAMPLES);
        self.size += other.size;
        self.seeds.extend(other.seeds);
        self.merged.extend(other.merged.into_iter().chain([other.id]));
        self.subtopics.extend(other.subtopics);
    }
}
