//! The documents of each topic, and its card on the page.

use std::collections::BTreeMap;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::entry::{Entry, Shortlist, runner_up};
use super::style::topic_class;
use crate::stats::share;
use crate::{Answer, Choice, Document, Topic};

/// The bars of the histogram of confidence.
const BANDS: usize = 20;
/// The typical documents of a topic, and the borderline ones.
const EXAMPLES: usize = 3;
/// The documents with no topic that are shown: four rows of three.
const UNMATCHED_EXAMPLES: usize = 12;
/// The bars in a topic's chart.
const TERMS: usize = 10;

/// All the documents, counted by topic.
pub struct Members<'m> {
    pub documents: usize,
    /// By the id of each topic and subtopic that has any.
    topics: BTreeMap<u32, TopicMembers<'m>>,
    /// The documents with no topic: how many for each reason, and a random few.
    pub reasons: BTreeMap<&'static str, usize>,
    pub unmatched: Shortlist<'m>,
    pub confidences: [usize; BANDS],
    random: Xoshiro256PlusPlus,
}

#[derive(Default)]
struct TopicMembers<'m> {
    size: usize,
    confidence_sum: f64,
    typical: Shortlist<'m>,
    borderline: Shortlist<'m>,
}

impl Default for Members<'_> {
    fn default() -> Self {
        Self {
            documents: 0,
            topics: BTreeMap::new(),
            reasons: BTreeMap::new(),
            unmatched: Shortlist::default(),
            confidences: [0; BANDS],
            random: Xoshiro256PlusPlus::seed_from_u64(0),
        }
    }
}

impl<'m> Members<'m> {
    pub fn add(&mut self, document: &Document, answer: &Answer<'m>) {
        self.documents += 1;
        let entry = || Entry::new(document, answer);
        if let Some(reason) = answer.reason {
            *self.reasons.entry(reason.as_str()).or_default() += 1;
            return self.unmatched.offer(UNMATCHED_EXAMPLES, self.random.r#gen(), entry);
        }
        self.confidences[((answer.confidence * BANDS as f32) as usize).min(BANDS - 1)] += 1;
        let topic = (answer.best.topic_id, answer.confidence);
        for (id, confidence) in std::iter::once(topic).chain(answer.subtopic_id.zip(answer.subtopic_confidence)) {
            let members = self.topics.entry(id).or_default();
            members.size += 1;
            members.confidence_sum += f64::from(confidence);
            members.typical.offer(EXAMPLES, answer.similarity * confidence, entry);
        }
        // Highest for a text torn between two topics, rather than one that is vague among many. Below all of those
        // come the texts that lie furthest from the centre.
        let torn = |other: Choice| other.confidence * other.confidence / answer.confidence;
        let doubt = runner_up(answer).map_or(-1.0 - answer.similarity, torn);
        self.topics.entry(topic.0).or_default().borderline.offer(EXAMPLES, doubt, entry);
    }
}

/// A topic or subtopic with its documents.
pub struct Card<'r> {
    pub topic: &'r Topic,
    pub size: usize,
    /// Of all documents, or for a subtopic of its topic's.
    pub share: f64,
    /// Its size as a percentage of the largest beside it.
    pub length: f64,
    pub confidence: f64,
    /// Each with its weight as a percentage of the highest.
    pub terms: Vec<(&'r str, f32)>,
    pub typical: Vec<&'r Entry<'r>>,
    pub borderline: Vec<&'r Entry<'r>>,
    pub subtopics: Vec<Card<'r>>,
}

impl<'r> Card<'r> {
    /// The cards of `topics`, which divide `whole` documents, largest first.
    pub fn all(all: &'r Members<'r>, topics: &'r [Topic], whole: usize) -> Vec<Self> {
        let members = |topic: &Topic| all.topics.get(&topic.id);
        let largest = topics.iter().filter_map(members).map(|members| members.size).max().unwrap_or(0);
        let card = |topic: &'r Topic| {
            let members: Option<&'r TopicMembers> = members(topic);
            let size = members.map_or(0, |members| members.size);
            let highest = topic.weights.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
            let terms = topic.terms.iter().zip(&topic.weights).take(TERMS);
            let typical = Vec::from_iter(members.iter().flat_map(|members| members.typical.entries()));
            let mut borderline = Vec::from_iter(members.iter().flat_map(|members| members.borderline.entries()));
            borderline.retain(|entry| !typical.iter().any(|other| entry.reads_like(other)));
            Self {
                topic,
                size,
                share: share(size, whole),
                length: 100.0 * share(size, largest),
                confidence: members.map_or(0.0, |members| members.confidence_sum / size as f64),
                terms: terms.map(|(term, weight)| (&**term, 100.0 * weight / highest)).collect(),
                typical,
                borderline,
                subtopics: Self::all(all, &topic.subtopics, size),
            }
        };
        let mut cards: Vec<_> = topics.iter().map(card).collect();
        cards.sort_by_key(|card| std::cmp::Reverse(card.size));
        cards
    }

    pub fn class(&self) -> String {
        topic_class(self.topic.id)
    }
}
