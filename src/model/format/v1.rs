//! Format 1, and its migration to the present format. Its options, topics and summary have the present shapes.
//!
//! Its sections are: where each word ends; the idf; the column of each hash; the column of each pair; the latent axes; and
//! for each classifier its centres and ln p.

use serde::Deserialize;

use super::container::{Section, Sections};
use super::{convert, stored};
use crate::cluster::{ScoreWeights, Sums};
use crate::linalg::SparseVector;
use crate::linalg::kernels::padded;
use crate::model::predict::{self, Calibration, Cluster, ClusterStats, Linear, Temperature};
use crate::text::Analyzer;
use crate::vectorize::{self, Word};

// The constants that format 1 did not store, as release 0.1 had them.
const TEMPERATURE: Temperature = Temperature { base: 2.1, per_log_term: 0.4, max_terms: 30 };
const SENTENCE_SHARE: f32 = 0.8;
const SMOOTHING: (f32, f32) = (0.03, 0.06);
/// It refused no text for its unknown words alone, and gave seeds no part in refusals.
const MAX_UNKNOWN: (f32, f32) = (0.0, 1.0);
const MIN_SEED_SHARE: f32 = 1.0;

/// Format 1 kept only the direction of a cluster's positions. Their mean usually has about this length.
const MEAN_LENGTH: f32 = 0.4;
/// A term's sum, recovered from its logarithm, is rounding error below this.
const LEAST_SUM: f32 = 1e-3;

const WORD_ENDS: Section = Section(0);
const IDF: Section = Section(1);
const COLUMNS: Section = Section(2);
const AXES: Section = Section(4);
const FIRST_CLASSIFIER: usize = 5;

#[derive(Deserialize)]
pub(super) struct Head {
    params: stored::Params,
    locator: Locator,
    classifier: Classifier,
    parts: Vec<Part>,
    familiarity: Familiarity,
    topics: Vec<stored::Topic>,
    summary: stored::Summary,
    next_id: u32,
    lineage: u64,
    edited: bool,
}

#[derive(Deserialize)]
struct Locator {
    vocabulary: Vocabulary,
    space: Space,
    emphasis: Vec<f32>,
    sentences: Option<Sentences>,
    origins: Vec<f32>,
}

#[derive(Deserialize)]
struct Vocabulary {
    analyzer: AnalyzerSettings,
    boilerplate: Vec<u64>,
    filler: Vec<u32>,
    quoted_weight: f32,
    weighting: String,
    words: String,
    single_words: usize,
}

#[derive(Deserialize)]
struct AnalyzerSettings {
    language: String,
    stop_words: Vec<String>,
}

#[derive(Deserialize)]
struct Space {
    origin: Option<Vec<f32>>,
    scale: Option<Vec<f32>>,
    values: Vec<f32>,
    dims: usize,
    energy: f64,
    documents: usize,
}

#[derive(Deserialize)]
struct Sentences {
    /// The name and the hash.
    embedder: Option<(String, String)>,
    dims: usize,
}

#[derive(Deserialize)]
struct Classifier {
    origin: Vec<f32>,
    bias: Vec<f32>,
    /// Each cluster's number of documents, and the smoothed sum of their term weights.
    extents: Vec<(f32, f32)>,
    blend: Blend,
    calibration: Trust,
}

#[derive(Deserialize)]
struct Blend {
    position: f32,
    terms: f32,
    prior: f32,
}

#[derive(Deserialize)]
struct Trust {
    trust: Vec<f32>,
}

#[derive(Deserialize)]
struct Part {
    topic: Option<usize>,
    subtopics: Option<Subtopics>,
}

#[derive(Deserialize)]
struct Subtopics {
    classifier: Classifier,
    ids: Vec<u32>,
}

#[derive(Deserialize)]
struct Familiarity {
    by_length: Vec<Norm>,
    by_meaning: Option<Norm>,
}

#[derive(Deserialize)]
struct Norm {
    floor: f32,
}

impl Head {
    pub fn sections(&self) -> usize {
        FIRST_CLASSIFIER + 2 * (1 + self.parts.iter().filter(|part| part.subtopics.is_some()).count())
    }
}

/// None if the parts of the file disagree.
pub(super) fn migrate(head: Head, old: Sections) -> Option<(stored::Head, Sections)> {
    let Head { locator, parts, familiarity, mut topics, summary, edited, .. } = head;
    let mut sections = Sections::default();
    let languages = summary.languages.iter().map(|(code, _)| code.parse().ok()).collect::<Option<Vec<_>>>()?;
    let seeds = Vec::from_iter(topics.iter().flat_map(|topic| &topic.seeds).map(String::as_str));
    let vocabulary = vocabulary(locator.vocabulary, &languages, &seeds, &old)?;

    let mut tables = (FIRST_CLASSIFIER..).step_by(2);
    let mut migrate_classifier = |old_classifier: Classifier, owners: Vec<Option<usize>>| {
        let migrated = classifier(old_classifier, owners, vocabulary.len(), tables.next()?, &old)?;
        Some(convert::store_classifier(&migrated, &mut sections))
    };
    let classifier = migrate_classifier(head.classifier, parts.iter().map(|part| part.topic).collect())?;
    let mut subclassifiers = Vec::new();
    for Part { topic, subtopics } in parts {
        let place = |id: &u32| topics.get(topic?)?.subtopics.iter().position(|subtopic| subtopic.id == *id);
        subclassifiers.push(match subtopics {
            Some(Subtopics { classifier, ids }) => {
                Some(migrate_classifier(classifier, ids.iter().map(place).collect())?)
            }
            None => None,
        });
    }
    // Format 1 doesn't say which names a person gave, so all are kept that may be.
    for topic in &mut topics {
        topic.has_given_name = edited || (topic.id as usize) < summary.categories;
        topic.subtopics.iter_mut().for_each(|subtopic| subtopic.has_given_name = edited);
    }
    let novelty = stored::Novelty {
        min_familiarity: familiarity.by_length.iter().map(|norm| norm.floor).collect(),
        max_unknown: MAX_UNKNOWN,
        clear_familiarity: 0.0,
        min_similarity: familiarity.by_meaning.map(|norm| norm.floor),
        min_seed_share: MIN_SEED_SHARE,
    };
    let Space { origin, scale, values, dims, energy, documents } = locator.space;
    let axes = stored::Table { values: sections.share(&old.shared(AXES)?), width: padded(dims.min(values.len())) };
    let head = stored::Head {
        params: head.params,
        vocabulary: convert::store_vocabulary(&vocabulary, &mut sections),
        space: stored::Space {
            axes,
            dims,
            values,
            later_axes: None,
            later_values: Vec::new(),
            origin,
            scale,
            energy,
            documents,
        },
        axis_weights: locator.emphasis,
        sentences: locator.sentences.map(|Sentences { embedder, dims }| stored::Sentences {
            embedder: embedder.map(|(name, hash)| stored::Embedder { name, revision: None, hash }),
            dims,
            share: SENTENCE_SHARE,
            origins: locator.origins,
        }),
        classifier,
        novelty: vec![novelty; subclassifiers.len()],
        subclassifiers,
        topics,
        summary,
        next_id: head.next_id,
        lineage: head.lineage,
        edited,
        seen: sections.add::<u32>(&[]),
        text_fields: Vec::new(),
        sections: sections.len(),
    };
    Some((head, sections))
}

/// The same columns, reached by today's rules for words: each term is also found under today's stem of its spelling.
fn vocabulary(
    old: Vocabulary,
    languages: &[crate::Language],
    seeds: &[&str],
    sections: &Sections,
) -> Option<vectorize::Vocabulary> {
    let analyzer = Analyzer::with_stop_words(old.analyzer.language.parse().ok()?, old.analyzer.stop_words)
        .extended(languages, seeds);
    let mut vocabulary = vectorize::Vocabulary {
        boilerplate: old.boilerplate.into(),
        filler: old.filler,
        quoted_weight: old.quoted_weight,
        words: old.words,
        word_ends: sections.get(WORD_ENDS)?.into(),
        idf: sections.get(IDF)?.into(),
        columns: sections.get(COLUMNS)?.iter().map(convert::column_entry).collect(),
        ..vectorize::Vocabulary::new(analyzer, old.weighting.parse().ok()?)
    };
    if !vocabulary.is_consistent() || old.single_words > vocabulary.len() {
        return None;
    }
    let terms = Vec::from_iter((0..old.single_words).map(|column| vocabulary.analyzer.term(vocabulary.word(column))));
    for (column, term) in (0..).zip(&terms) {
        term.iter().for_each(|&term| _ = vocabulary.columns.entry(term).or_insert(column));
    }
    // What has become a stop word is ignored, under all its spellings.
    vocabulary
        .columns
        .values_mut()
        .filter(|column| terms.get(**column as usize) == Some(&None))
        .for_each(|column| *column = Word::IGNORED.0);
    for column in old.single_words..vocabulary.len() {
        let part = |word: &str| vocabulary.columns.get(&vocabulary.analyzer.term(word)?).copied();
        if let Some((Some(first), Some(second))) =
            vocabulary.word(column).split_once(' ').map(|(a, b)| (part(a), part(b)))
        {
            vocabulary.insert_pair([first, second, column as u32]);
        }
    }
    Some(vocabulary)
}

/// The same scores, and the statistics that they were made from. Its centres are in the section `first`, and ln p in the next.
fn classifier(
    old: Classifier,
    owners: Vec<Option<usize>>,
    terms: usize,
    first: usize,
    sections: &Sections,
) -> Option<predict::Classifier> {
    let (count, width, Blend { position, terms: term_weight, prior }) = (owners.len(), old.origin.len(), old.blend);
    let table = |section, columns| {
        convert::restore_table(stored::Table { values: Section(section), width: padded(columns) }, sections)
    };
    let (centres, log_p) = (table(first, count)?, table(first + 1, count + 1)?);
    let counts = [old.bias.len(), old.extents.len(), old.calibration.trust.len()];
    if counts != [count; 3] || width == 0 || centres.len() != width || log_p.len() != terms {
        return None;
    }
    let (mut linear, mut clusters) = (Linear { bias: old.bias, ..Linear::zeros(count, terms, width) }, Vec::new());
    let every_term = Vec::from_iter(0..terms as u32);
    for (cluster, (owner, (size, total))) in owners.into_iter().zip(old.extents).enumerate() {
        let centre = Vec::from_iter(centres.rows().map(|row| row[cluster]));
        // The last column is that of the whole corpus.
        let relative = Vec::from_iter(log_p.rows().map(|row| row[cluster] - row[count]));
        linear.add_position(cluster, position, &centre);
        linear.add_terms(cluster, term_weight, crate::linalg::Row { columns: &every_term, values: &relative });
        let sum =
            |row: &[f32]| row[cluster].exp() * total - SMOOTHING.0 - SMOOTHING.1 * row[count].exp() * terms as f32;
        let sums = Vec::from_iter(log_p.rows().map(sum).map(|sum| if sum > LEAST_SUM { sum } else { 0.0 }));
        let position = centre.iter().map(|value| value * size * MEAN_LENGTH).collect();
        clusters.push(Cluster::new(
            owner,
            ClusterStats::new(Sums { size, terms: SparseVector::of_dense(&sums), position }),
        ));
    }
    let calibration =
        Calibration { temperature: TEMPERATURE, word_doubt: 0.0, trust: old.calibration.trust, stands_alone: false };
    Some(predict::Classifier::new(
        old.origin,
        clusters,
        ScoreWeights { position, terms: term_weight, prior },
        linear,
        calibration,
    ))
}
