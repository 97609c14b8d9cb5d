//! Makes the topics of a new predictor: their terms, examples, names and ids.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::topic_stats::{Members, Place, TopicStats};
use crate::linalg::SparseVector;
use crate::model::predict::{Classifier, Predictor};
use crate::model::topic::EXAMPLES;
use crate::naming::{Namer, Phrase, TERMS, distinctive_terms, is_still_true, phrases};
use crate::text::{excerpt, without_private_parts};
use crate::vectorize::{Vectorizer, Vocabulary};
use crate::{Document, Example, Topic};

/// A topic that exists already is described anew only from this many documents, which show its phrases.
const MIN_TO_REDESCRIBE: usize = 5;
/// Two examples are near copies if they share more than this share of their terms (Jaccard's index).
const NEAR_COPY: f32 = 0.7;

/// What is known of a topic before its documents are counted.
#[derive(Clone, Default)]
pub(super) struct Outline {
    /// The topic as it is so far, without its subtopics; none if it is new.
    pub known: Option<Topic>,
    pub subtopics: Vec<Outline>,
}

impl Outline {
    pub fn of(topic: &Topic) -> Self {
        Self {
            known: Some(Topic { subtopics: Vec::new(), ..topic.clone() }),
            subtopics: topic.subtopics.iter().map(Self::of).collect(),
        }
    }

    /// Makes room for the subtopics of a cluster, and moves their places behind those that the topic has.
    pub fn add_subtopics(&mut self, classifier: &mut Classifier) {
        for owner in classifier.clusters.iter_mut().filter_map(|cluster| cluster.owner.as_mut()) {
            *owner = self.subtopics.len();
            self.subtopics.push(Self::default());
        }
    }
}

type Description = (Vec<(Phrase, f32)>, Vec<Example>);

/// The topics by id. New ones get ids from `next_id` by falling size and then as they first occur, and the places in `predictor` and `stats` follow.
pub(super) fn describe(
    predictor: &mut Predictor,
    outlines: Vec<Outline>,
    stats: &mut TopicStats,
    next_id: &mut u32,
) -> Vec<Topic> {
    let mut descriptions = descriptions(predictor, &outlines, stats);
    let known = outlines
        .iter()
        .flat_map(|outline| [outline].into_iter().chain(&outline.subtopics))
        .filter_map(|outline| outline.known.as_ref());
    let mut namer = Namer::new(known.map(|topic| topic.name.as_str()));
    let mut family = |known: Vec<Option<Topic>>, place: &dyn Fn(usize) -> Place| {
        let size = |index: usize| stats.members.get(&place(index)).map_or(0, |members| members.size);
        let mut by_size = Vec::from_iter(known.into_iter().enumerate());
        let first = |index: usize| stats.members.get(&place(index)).map(|members| members.first);
        by_size.sort_by_key(|(index, _)| (std::cmp::Reverse(size(*index)), first(*index)));
        let mut make = |(index, known)| {
            (
                index,
                topic(
                    known,
                    size(index),
                    descriptions.remove(&place(index)).unwrap_or_default(),
                    &predictor.featurizer.vocabulary,
                    &mut namer,
                    next_id,
                ),
            )
        };
        Vec::from_iter(BTreeMap::from_iter(by_size.into_iter().map(&mut make)).into_values())
    };
    let (known, below): (Vec<_>, Vec<_>) =
        outlines.into_iter().map(|outline| (outline.known, outline.subtopics)).unzip();
    let mut topics = family(known, &|index| (index, None));
    let mut by_id = Vec::from_iter(topics.iter_mut().zip(below).enumerate());
    by_id.sort_by_key(|(_, (topic, _))| topic.id);
    for (index, (topic, below)) in by_id {
        topic.subtopics =
            family(below.into_iter().map(|outline| outline.known).collect(), &|subtopic| (index, Some(subtopic)));
    }

    let rank = |topics: &[Topic]| {
        Vec::from_iter(topics.iter().map(|topic| topics.iter().filter(|other| other.id < topic.id).count()))
    };
    let (ranks, subranks) = (rank(&topics), Vec::from_iter(topics.iter().map(|topic| rank(&topic.subtopics))));
    for (prediction, second) in &mut stats.assignments {
        prediction.subtopic.iter_mut().for_each(|below| below.subtopic = subranks[prediction.topic][below.subtopic]);
        prediction.topic = ranks[prediction.topic];
        second.iter_mut().for_each(|second| second.0 = ranks[second.0]);
    }
    let owners = predictor.owner_ids(&topics);
    topics.sort_by_key(|topic| topic.id);
    topics.iter_mut().for_each(|topic| topic.subtopics.sort_by_key(|subtopic| subtopic.id));
    predictor.set_owner_ids(&owners, &topics);
    topics
}

/// One topic, without its subtopics.
fn topic(
    known: Option<Topic>,
    size: usize,
    (phrases, examples): Description,
    vocabulary: &Vocabulary,
    namer: &mut Namer,
    next_id: &mut u32,
) -> Topic {
    let (terms, weights): (Vec<_>, Vec<_>) =
        phrases.iter().take(TERMS).map(|(phrase, weight)| (phrase.text.clone(), *weight)).unzip();
    match known {
        None => {
            *next_id += 1;
            Topic { id: *next_id - 1, name: namer.name(&phrases), size, terms, weights, examples, ..Topic::default() }
        }
        Some(known) if size < MIN_TO_REDESCRIBE && !known.terms.is_empty() => Topic { size, ..known },
        Some(known) if known.has_given_name || is_still_true(&known.name, &terms, vocabulary) => {
            Topic { size, terms, weights, examples, ..known }
        }
        Some(known) => Topic { name: namer.name(&phrases), size, terms, weights, examples, ..known },
    }
}

/// Topics are told apart from each other, and subtopics from their siblings.
fn descriptions(predictor: &Predictor, outlines: &[Outline], stats: &TopicStats) -> BTreeMap<Place, Description> {
    let (vocabulary, none) = (&predictor.featurizer.vocabulary, Members::default());
    let describe_family = |parent: Option<usize>| {
        let (classifiers, count) = match parent {
            None => (vec![&predictor.classifier], outlines.len()),
            Some(topic) => {
                let clusters = predictor.classifier.clusters.iter().zip(&predictor.subclassifiers);
                let own =
                    clusters.filter(|(cluster, _)| cluster.owner == parent).filter_map(|(_, below)| below.as_ref());
                (own.collect(), outlines[topic].subtopics.len())
            }
        };
        // The documents that have no topic come last, and only set the others off.
        let mut sums = vec![SparseVector::default(); count + 1];
        for cluster in classifiers.into_iter().flat_map(|classifier| &classifier.clusters) {
            let own = &mut sums[cluster.owner.unwrap_or(count)];
            *own = own.plus(1.0, &cluster.stats.sums().terms);
        }
        let describe = |vectorizer: &mut Vectorizer, (index, best): (usize, Vec<_>)| {
            let place = parent.map_or((index, None), |topic| (topic, Some(index)));
            let typical = &stats.members.get(&place).unwrap_or(&none).typical;
            let texts: Vec<_> = typical.iter().map(|(_, document)| document.text.as_str()).collect();
            (place, (phrases(&best, &texts, vocabulary, vectorizer), examples(typical, vocabulary, vectorizer)))
        };
        let best = distinctive_terms(&sums, vocabulary).into_par_iter().take(count).enumerate();
        best.map_init(|| Vectorizer::new(vocabulary), describe).collect::<Vec<_>>()
    };
    let parents = (0..outlines.len()).filter(|&topic| !outlines[topic].subtopics.is_empty()).map(Some);
    Vec::from_iter([None].into_iter().chain(parents)).into_par_iter().flat_map(describe_family).collect()
}

/// The most typical documents that are not near copies of each other. An id that is an address is left blank.
fn examples(typical: &[(f32, Document)], vocabulary: &Vocabulary, vectorizer: &mut Vectorizer) -> Vec<Example> {
    let mut chosen: Vec<BTreeSet<u32>> = Vec::new();
    let is_fresh = |document: &&Document| {
        vectorizer.read(vocabulary, &document.text);
        let terms: BTreeSet<_> = vectorizer.row().columns.iter().copied().collect();
        let is_fresh = chosen
            .iter()
            .all(|other| terms.intersection(other).count() as f32 <= NEAR_COPY * terms.union(other).count() as f32);
        chosen.extend(is_fresh.then_some(terms));
        is_fresh
    };
    let example = |Document { id, text, .. }: &Document| Example {
        id: without_private_parts(id).unwrap_or_default(),
        text: Some(excerpt(text)),
    };
    typical.iter().map(|(_, document)| document).filter(is_fresh).take(EXAMPLES).map(example).collect()
}
