//! Classifies the whole corpus with a new model, so that sizes, examples and names are those of its real answers.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::{Corpus, Example, Model, Progress, Stage, Topic};
use crate::linalg::SparseMatrix;
use crate::lsa::Reader;
use crate::text::excerpt;
use crate::topics::{EXAMPLES, Namer, TERMS, distinctive_terms, phrases};
use crate::{Document, Result};

/// The typical documents kept for each topic, in which its phrases are looked for.
const TYPICAL: usize = 32;
const TYPICAL_BYTES: usize = 1500;

/// A topic's place in the model, and the id of one of its subtopics.
type Place = (usize, Option<u32>);

#[derive(Default)]
struct Members {
    size: usize,
    /// The most typical documents, best first, with their typicality.
    typical: Vec<(f32, Document)>,
    /// Its rows of the training matrix.
    rows: Vec<usize>,
}

impl Members {
    fn add(&mut self, document: &Document, typicality: f32, rows: &[usize]) {
        self.size += 1;
        self.rows.extend(rows);
        let rank = self.typical.partition_point(|(other, _)| *other >= typicality);
        let text = &document.text[..document.text.floor_char_boundary(TYPICAL_BYTES)];
        let is_copy = |(other, original): &(f32, Document)| *other == typicality && original.text == text;
        if rank < TYPICAL && !self.typical[..rank].iter().any(is_copy) {
            self.typical.insert(rank, (typicality, Document::new(&document.id, text)));
            self.typical.truncate(TYPICAL);
        }
    }
}

/// The members of every topic and subtopic.
pub(super) struct Census {
    members: BTreeMap<Place, Members>,
    pub unmatched: usize,
}

impl Census {
    /// `positions` gives the place in `corpus` of each training row's document.
    pub fn take(model: &Model, corpus: &Corpus, positions: &[Option<usize>], progress: &dyn Progress) -> Result<Self> {
        let mut rows: Vec<_> =
            positions.iter().enumerate().filter_map(|(row, position)| Some(((*position)?, row))).collect();
        rows.sort_unstable();
        let (positions, rows): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
        let (mut census, mut position, mut next) = (Self { members: BTreeMap::new(), unmatched: 0 }, 0, 0);
        for batch in corpus.batches() {
            progress.reach(Stage::Assign, position, corpus.len())?;
            let batch = batch?;
            let verdicts = model.map_texts(&batch, |workspace| model.judge(workspace))?;
            for (document, verdict) in batch.iter().zip(verdicts) {
                let first = next;
                next += positions[first..].iter().take_while(|&&at| at == position).count();
                position += 1;
                if verdict.reason.is_some() {
                    census.unmatched += 1;
                    continue;
                }
                let mut add = |place, typicality| {
                    census.members.entry(place).or_default().add(document, typicality, &rows[first..next])
                };
                add((verdict.topic, None), verdict.similarity * verdict.confidence);
                if let Some(subtopic) = verdict.subtopic {
                    add((verdict.topic, Some(subtopic.id)), subtopic.similarity * subtopic.probability);
                }
            }
        }
        Ok(census)
    }

    /// Fills in the model's topics. New ones get names, and ids by falling size. One with no documents keeps its terms.
    pub fn describe(self, model: &mut Model, terms: &SparseMatrix) {
        let none = Members::default();
        let members = |place: Place| self.members.get(&place).unwrap_or(&none);
        let vocabulary = &model.locator.vocabulary;
        // Topics are told apart from each other, and subtopics from their siblings.
        let subtopics =
            |(index, topic): (usize, &Topic)| topic.subtopics.iter().map(|sub| (index, Some(sub.id))).collect();
        let mut families: Vec<Vec<Place>> = vec![(0..model.topics.len()).map(|index| (index, None)).collect()];
        families.extend(model.topics.iter().enumerate().map(subtopics).filter(|family: &Vec<_>| !family.is_empty()));
        let describe_family = |family: &Vec<Place>| {
            let best = distinctive_terms(
                terms,
                &Vec::from_iter(family.iter().map(|&place| &members(place).rows[..])),
                vocabulary,
            );
            let describe = |reader: &mut Reader, (&place, best): (&Place, Vec<_>)| {
                let typical = &members(place).typical;
                let texts: Vec<_> = typical.iter().map(|(_, document)| document.text.as_str()).collect();
                (place, (phrases(&best, &texts, vocabulary, reader), examples(typical, model, reader)))
            };
            family.par_iter().zip(best).map_init(|| Reader::new(vocabulary), describe).collect::<Vec<_>>()
        };
        let mut descriptions: BTreeMap<_, _> = families.par_iter().flat_map(describe_family).collect();

        let mut namer = Namer::new(model.all_topics().map(|topic| topic.name.as_str()));
        let (mut new_ids, next_id) = (BTreeMap::new(), &mut model.next_id);
        let mut fill = |topics: &mut [Topic], place: &dyn Fn(usize, &Topic) -> Place| {
            let mut order: Vec<_> =
                topics.iter_mut().enumerate().map(|(index, topic)| (place(index, topic), topic)).collect();
            order.sort_by_key(|(place, _)| std::cmp::Reverse(members(*place).size));
            for (place, topic) in order {
                let (phrases, examples) = descriptions.remove(&place).unwrap_or_default();
                (topic.size, topic.examples) = (members(place).size, examples);
                if !phrases.is_empty() {
                    (topic.terms, topic.weights) =
                        phrases.iter().take(TERMS).map(|(phrase, weight)| (phrase.text.clone(), *weight)).unzip();
                }
                if topic.name.is_empty() {
                    new_ids.insert(topic.id, *next_id);
                    (topic.id, topic.name) = (*next_id, namer.name(&phrases, *next_id));
                    *next_id += 1;
                }
            }
        };
        fill(&mut model.topics, &|index, _| (index, None));
        let mut order: Vec<_> = (0..model.topics.len()).collect();
        order.sort_by_key(|&index| model.topics[index].id);
        for &index in &order {
            fill(&mut model.topics[index].subtopics, &|_, subtopic| (index, Some(subtopic.id)));
            model.topics[index].subtopics.sort_by_key(|subtopic| subtopic.id);
        }
        for part in &mut model.parts {
            part.topic = part.topic.and_then(|topic| order.iter().position(|&index| index == topic));
            let ids = part.subtopics.iter_mut().flat_map(|subtopics| &mut subtopics.ids);
            ids.for_each(|id| *id = if *id < *next_id { *id } else { new_ids.get(id).copied().unwrap_or(*id) });
        }
        model.topics.sort_by_key(|topic| topic.id);
    }
}

/// The most typical documents that are not near copies of each other.
fn examples(typical: &[(f32, Document)], model: &Model, reader: &mut Reader) -> Vec<Example> {
    let mut chosen: Vec<BTreeSet<u32>> = Vec::new();
    let is_fresh = |document: &&Document| {
        reader.read(&model.locator.vocabulary, &document.text);
        let terms: BTreeSet<_> = reader.row().columns.iter().copied().collect();
        let is_fresh =
            chosen.iter().all(|other| terms.intersection(other).count() * 10 <= terms.union(other).count() * 7);
        chosen.extend(is_fresh.then_some(terms));
        is_fresh
    };
    let example = |document: &Document| Example { id: document.id.clone(), text: Some(excerpt(&document.text)) };
    typical.iter().map(|(_, document)| document).filter(is_fresh).take(EXAMPLES).map(example).collect()
}
