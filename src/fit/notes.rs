//! What a person should hear about a fit.

use std::fmt;

use super::seeds::THIN;
use crate::corpus::Corpus;
use crate::params::Category;
use crate::{Document, Language, Model};

/// A note lists this many ids or words, and counts the rest.
const LISTED: usize = 5;
/// A seed that never occurs is worth a note in a list of up to this many. A longer one is a general vocabulary.
const SHORT_LIST: usize = 20;
/// Twice the standard error, which holds the truth 95 times in 100.
const STANDARD_ERRORS: f32 = 2.0;

/// Something that fitting chose, left out or doubts. `Display` gives a line for people.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "`Display` describes the variants")]
pub enum Note {
    Sampled {
        sample: usize,
        documents: usize,
    },
    MixedLanguages(Vec<(Language, f32)>),
    Copies(usize),
    Boilerplate,
    Strays(usize),
    /// `close` are other numbers that fit almost as well.
    ChoseCount {
        topics: usize,
        is_natural: bool,
        close: Vec<usize>,
    },
    Folded {
        topics: usize,
        min_topic_size: usize,
    },
    UnusedSeed {
        category: String,
        seed: String,
    },
    EmptyCategory(String),
    /// `words` are the commonest of the documents that the category got.
    ThinSeeds {
        category: String,
        words: Vec<String>,
    },
    UsedLabels {
        used: usize,
        given: usize,
    },
    /// The ids of labelled documents that have no usable word.
    UnusableLabels(Vec<String>),
    /// The ids that labels were given for, and that no document has.
    UnmatchedLabels(Vec<String>),
    /// From cross-validation, with the half-width of a 95% interval.
    ExpectedAccuracy {
        accuracy: f32,
        margin: f32,
    },
    Unmatched {
        unmatched: usize,
        documents: usize,
    },
    Unstable {
        confidence: f32,
    },
    TryEmbedder {
        few: bool,
    },
}

impl Note {
    /// Whether it says that something which was asked for had no effect, or can't be relied on.
    pub fn is_warning(&self) -> bool {
        matches!(
            self,
            Self::UnusedSeed { .. }
                | Self::EmptyCategory(_)
                | Self::ThinSeeds { .. }
                | Self::UnusableLabels(_)
                | Self::UnmatchedLabels(_)
        )
    }

    /// The interval is that of Agresti and Coull (1998), for so many `held_out` labels.
    pub(super) fn expected_accuracy(accuracy: f32, held_out: usize) -> Self {
        let added = STANDARD_ERRORS * STANDARD_ERRORS;
        let (count, share) =
            (held_out as f32 + added, (accuracy * held_out as f32 + added / 2.0) / (held_out as f32 + added));
        Self::ExpectedAccuracy { accuracy, margin: STANDARD_ERRORS * (share * (1.0 - share) / count).sqrt() }
    }
}

/// What became of the labels of `corpus`, of which `used` were. `is_unusable` tells by its index a document of the `sample`
/// whose label could not be.
pub(super) fn label_notes(
    corpus: &Corpus,
    sample: &[&Document],
    used: usize,
    is_unusable: impl Fn(usize) -> bool,
) -> Vec<Note> {
    let unusable =
        Vec::from_iter((0..sample.len()).filter(|&index| is_unusable(index)).map(|index| sample[index].id.clone()));
    let unmatched = corpus.unmatched_labels();
    let notes = [
        Some(Note::UsedLabels { used, given: corpus.labelled() + unmatched.len() }),
        (!unusable.is_empty()).then_some(Note::UnusableLabels(unusable)),
        (!unmatched.is_empty()).then_some(Note::UnmatchedLabels(unmatched)),
    ];
    notes.into_iter().flatten().collect()
}

/// The seeds and `categories` that the documents of a new model gave no hold to. The categories are its first topics.
pub(super) fn category_notes(model: &Model, categories: &[Category]) -> Vec<Note> {
    let (classifier, vocabulary) = (&model.predictor.classifier, &model.predictor.featurizer.vocabulary);
    let occurs = |term: &(u32, f32)| {
        classifier.clusters.iter().any(|cluster| cluster.stats.founding.terms.columns.binary_search(&term.0).is_ok())
    };
    let mut notes = Vec::new();
    for (topic, trust) in model
        .topics
        .iter()
        .zip(&classifier.calibration.trust)
        .take(categories.len())
        .filter(|_| model.summary.documents > 0)
    {
        let category = || topic.name.clone();
        if topic.seeds.len() <= SHORT_LIST && model.embedder().is_none() {
            let is_unused = |seed: &&String| {
                Some(vocabulary.seed_terms(seed)).is_some_and(|terms| terms.is_empty() || !terms.iter().all(occurs))
            };
            notes.extend(
                topic
                    .seeds
                    .iter()
                    .filter(is_unused)
                    .map(|seed| Note::UnusedSeed { category: category(), seed: seed.clone() }),
            );
        }
        if topic.size == 0 {
            notes.push(Note::EmptyCategory(category()));
        } else if *trust < THIN && !model.params.0.use_labels {
            let is_new = |term: &&String| !topic.seeds.iter().any(|seed| seed.eq_ignore_ascii_case(term));
            notes.push(Note::ThinSeeds {
                category: category(),
                words: topic.terms.iter().filter(is_new).take(LISTED).cloned().collect(),
            });
        }
    }
    notes
}

/// The first few `items`, and how many more there are.
fn listed(items: &[String]) -> String {
    let shown = Vec::from_iter(items.iter().take(LISTED).map(|item| format!("{item:?}"))).join(", ");
    if items.len() > LISTED { format!("{shown} and {} more", items.len() - LISTED) } else { shown }
}

impl fmt::Display for Note {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let percent = |share: f32| format!("{:.0}%", 100.0 * share);
        out.write_str(&match self {
            Self::Sampled { sample, documents } => format!("learned from a sample of {sample} documents; all {documents} are counted and assigned"),
            Self::MixedLanguages(languages) => {
                let shares = Vec::from_iter(languages.iter().map(|(code, share)| format!("{code} {}", percent(*share))));
                format!("the documents mix languages ({}), so topics may divide by language", shares.join(", "))
            }
            Self::Copies(count) => format!("{count} document(s) repeat others: they count in the sizes, but shape no topic"),
            Self::Boilerplate => "passages that many documents repeat, such as footers, are ignored".into(),
            Self::Strays(count) => format!("{count} document(s) share next to nothing with the others; they and texts like them get no topic"),
            Self::ChoseCount { topics, is_natural: false, .. } => format!("no number of topics stands out, so these are {topics} broad one(s); use --topics to choose"),
            Self::ChoseCount { topics, close, .. } if close.is_empty() => format!("found {topics} topics; use --topics to choose another number"),
            Self::ChoseCount { topics, close, .. } => {
                let close = Vec::from_iter(close.iter().take(2).map(usize::to_string)).join(" or ");
                format!("found {topics} topics; {close} would fit almost as well; use --topics to choose")
            }
            Self::Folded { topics, min_topic_size } => format!("folded {topics} topic(s) of fewer than {min_topic_size} documents into their neighbours"),
            Self::UnusedSeed { category, seed } => format!("no document uses the seed {seed:?} of {category:?}"),
            Self::EmptyCategory(name) => format!("no document belongs to the category {name:?} so far"),
            Self::ThinSeeds { category, words } => format!(
                "too few documents use the seeds of {category:?} to place it, so its confidence is low; give it more words or \
                 examples, or use --embedder. Its documents now use {}: add those that fit", listed(words)
            ),
            Self::UsedLabels { used, given } if used == given => format!("used all {used} label(s)"),
            Self::UsedLabels { used, given } => format!("used {used} of {given} labels"),
            Self::UnusableLabels(ids) => format!("can't learn from the label(s) of {}, whose text has no usable word", listed(ids)),
            Self::UnmatchedLabels(ids) => format!("can't use the label(s) of {}: no document has that id", listed(ids)),
            Self::ExpectedAccuracy { accuracy, margin } => format!("expect an accuracy of {} ± {} on new documents, by cross-validation", percent(*accuracy), percent(*margin)),
            Self::Unmatched { unmatched, documents } => format!("{unmatched} of {documents} documents have no matching topic"),
            Self::Unstable { confidence } => format!(
                "these topics are unstable, so confidence is low (about {confidence:.2}); more documents, fewer topics or named \
                 categories would help"
            ),
            Self::TryEmbedder { few } => format!(
                "the texts are too {} to learn much from their words alone; try --embedder all-MiniLM-L6-v2", if *few { "few" } else { "short" }
            ),
        })
    }
}
