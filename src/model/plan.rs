//! Decides which clusters a fit has and which topics they make: discovered ones, or named categories.

use rayon::prelude::*;

use super::training::Training;
use super::{Category, Count, Note, Part, Subtopics, Topic, ValidParams};
use crate::linalg::kernels::dot;
use crate::lsa::Reader;
use crate::topics::{self, Anchor, CountScore, Found, Membership, Points, Quest};
use crate::{Error, Result};

/// A subtopic needs about this many documents to be more than chance.
const SUBTOPIC_SIZE: usize = 10;

/// Clusters and their topics, before documents are counted. A topic with an empty name is yet to be named and
/// numbered, and its id is a stand-in.
pub(super) struct Plan {
    pub found: Found,
    pub parts: Vec<Part>,
    pub topics: Vec<Topic>,
    pub counts: Vec<CountScore>,
    pub notes: Vec<Note>,
}

impl Plan {
    /// The topics so far own the clusters given by `owners`; each further cluster becomes a topic.
    pub fn new(found: Found, mut topics: Vec<Topic>, owners: Vec<Option<usize>>) -> Self {
        let mut parts: Vec<_> = owners.into_iter().map(|topic| Part { topic, subtopics: None }).collect();
        while parts.len() < found.partition.count {
            parts.push(Part { topic: Some(topics.len()), subtopics: None });
            topics.push(Topic::default());
        }
        Self { found, parts, topics, counts: Vec::new(), notes: Vec::new() }
    }

    pub fn discovered(params: &ValidParams, training: &Training) -> Result<Self> {
        let all = &training.points;
        // Each refrain is a topic as it stands, as long as that leaves one for the other documents.
        let room = params.topics.fixed().map_or(usize::MAX, |count| count - 1);
        let refrains: Vec<_> = training.refrains.iter().rev().filter(|rows| rows.start > 0).take(room).collect();
        let some = refrains.last().map(|first| all.select(&Vec::from_iter(0..first.start)));
        let points = some.as_ref().unwrap_or(all);
        let count = match params.topics {
            Count::Fixed(count) if count - refrains.len() > points.len() => {
                return Err(Error::TooFewDocuments { topics: count, documents: points.len() + refrains.len() });
            }
            Count::Fixed(count) => Count::Fixed(count - refrains.len()),
            Count::Auto => Count::Auto,
        };
        let (mut found, mut counts, folded) = divide(params, points, count, false, |row| training.copies[row]);
        for rows in refrains.iter().rev() {
            found.partition.members.resize(rows.end, Membership::only(found.partition.count));
            found.partition.count += 1;
        }
        counts.iter_mut().for_each(|count| count.topics += refrains.len());

        let mut best: Vec<_> = counts.iter().map(|count| (count.topics, count.score)).collect();
        best.sort_by(|a, b| b.1.total_cmp(&a.1));
        best.truncate(4);
        let notes = [
            (!best.is_empty()).then_some(Note::ChoseCount(best)),
            (folded > 0).then_some(Note::Folded { topics: folded, min_topic_size: params.min_topic_size }),
        ];
        Ok(Self { counts, notes: notes.into_iter().flatten().collect(), ..Self::new(found, Vec::new(), Vec::new()) })
    }

    /// The training's pins are places in `categories`.
    pub fn named(params: &ValidParams, training: &Training, categories: &[Category]) -> Result<Self> {
        let Training { points, pins, .. } = training;
        let extra = match params.topics {
            Count::Fixed(count) if count < categories.len() => {
                return Err(Error::invalid(
                    "topics",
                    count,
                    format!("at least the number of categories, {}", categories.len()),
                ));
            }
            Count::Fixed(count) => count - categories.len(),
            Count::Auto => 0,
        };
        let mut examples = vec![Vec::new(); categories.len()];
        pins.iter().enumerate().for_each(|(row, pin)| pin.iter().for_each(|&category| examples[category].push(row)));
        let (mut anchors, mut owners, mut notes) = (Vec::new(), Vec::new(), Vec::new());
        for (index, (category, examples)) in categories.iter().zip(&examples).enumerate() {
            match anchor(training, category, examples, &mut notes)? {
                Some(anchor) => {
                    anchors.push(anchor);
                    owners.push(Some(index));
                }
                None => notes.push(Note::EmptyCategory(category.name.clone())),
            }
        }
        if anchors.is_empty() {
            return Err(Error::NoCategoryMatches);
        }
        let pins = pins.iter().map(|pin| pin.and_then(|_| owners.iter().position(|owner| owner == pin))).collect();
        let total = match (extra, anchors.len()) {
            // One category has nothing to be told apart from, so the rest of the corpus becomes clusters without a topic.
            (0, 1) => Quest::new(None, params.seed).count(points).0,
            (_, live) if live + extra > points.len() && extra > 0 => {
                return Err(Error::TooFewDocuments { topics: categories.len() + extra, documents: points.len() });
            }
            (_, live) => live + extra,
        };
        let mut beside =
            if total > anchors.len() { topics::beside(points, &anchors, total, params.seed) } else { Vec::new() };
        beside.retain(|rows| extra > 0 || anchors[0].is_foreign(rows));
        let found = topics::anchored(points, anchors, &beside, pins);
        if extra == 0 {
            owners.resize(found.partition.count, None);
        }
        let topic = |(id, category): (u32, &Category)| Topic {
            id,
            name: category.name.clone(),
            seeds: category.seeds(),
            ..Topic::default()
        };
        Ok(Self { notes, ..Self::new(found, (0..).zip(categories).map(topic).collect(), owners) })
    }

    /// Divides each part that has no subtopics yet and is large enough.
    pub fn subdivide(&mut self, params: &ValidParams, training: &Training, count: Count) {
        let groups = self.found.partition.groups();
        let divide = |(part, rows): (&Part, &Vec<usize>)| {
            let most = rows.len() / SUBTOPIC_SIZE.max(params.min_topic_size);
            let is_refrain =
                rows.first().is_some_and(|row| training.refrains.iter().any(|refrain| refrain.contains(row)));
            if most < 2 || is_refrain || part.topic.is_none() || part.subtopics.is_some() {
                return None;
            }
            let count = count.fixed().map_or(count, |count| count.min(most).into());
            let (found, ..) =
                divide(params, &training.points.zoom(rows).compact(), count, true, |row| training.copies[rows[row]]);
            (found.partition.count > 1).then(|| found.classifier(&training.points.zoom(rows)))
        };
        let classifiers: Vec<_> = self.parts.par_iter().zip(&groups).map(divide).collect();
        // Stand-ins count down from the top, clear of real ids.
        let mut stand_ins = (0..u32::MAX).rev();
        for (part, classifier) in self.parts.iter_mut().zip(classifiers) {
            if let (Some(topic), Some(classifier)) = (part.topic, classifier) {
                let ids: Vec<_> = stand_ins.by_ref().take(classifier.len()).collect();
                self.topics[topic].subtopics.extend(ids.iter().map(|&id| Topic { id, ..Topic::default() }));
                part.subtopics = Some(Subtopics { classifier, ids });
            }
        }
    }
}

/// Clusters `points`. Also gives the scores of the counts, if one was chosen, and how many small clusters were folded.
fn divide(
    params: &ValidParams,
    points: &Points,
    count: Count,
    is_for_subtopics: bool,
    copies: impl Fn(usize) -> f32,
) -> (Found, Vec<CountScore>, usize) {
    let (mut found, scores) =
        Quest { count: count.fixed(), refine: params.refine, is_for_subtopics, seed: params.seed }.pursue(points);
    let before = found.partition.count;
    topics::fold_small(points, &mut found.partition, copies, params.min_topic_size);
    let folded = before - found.partition.count;
    (found, scores, folded)
}

/// Where a category should be; none if nothing in the corpus points to it.
fn anchor(
    training: &Training,
    category: &Category,
    examples: &[usize],
    notes: &mut Vec<Note>,
) -> Result<Option<Anchor>> {
    let Training { locator, points, .. } = training;
    let (seeds, mut reader) = (category.seeds(), Reader::new(&locator.vocabulary));
    for seed in &seeds {
        reader.read(&locator.vocabulary, seed);
        let (words, unknown) = reader.known_and_unknown();
        // A phrase that occurs adds a term for each pair of its words.
        if words == 0 || unknown > 0 || (words > 1 && reader.row().columns.len() == words) {
            notes.push(Note::UnusedSeed { category: category.name.clone(), seed: seed.clone() });
        }
    }
    let text = seeds.join(", ");
    reader.read(&locator.vocabulary, &text);
    let embedder = locator.sentences.as_ref().filter(|sentences| sentences.name().is_some());
    let vector = embedder.map(|sentences| sentences.vectors(&[&text], &())).transpose()?;
    let mut position = vec![0.0; locator.width()];
    locator.locate(reader.row(), vector.as_ref().map(|vector| vector.row(0)), &mut position);
    topics::recentre(&mut position, &points.origin);
    // An embedder knows what a seed means even if no document says it. Unrelated texts stay below this cosine.
    let is_near = || vector.is_some() && points.positions.rows().any(|other| dot(other, &position) > 0.2);
    Ok(if !reader.row().columns.is_empty() || is_near() {
        Some(Anchor::of_seeds(points, reader.row(), &position, examples))
    } else {
        (!examples.is_empty()).then(|| Anchor::of_rows(points, examples))
    })
}
