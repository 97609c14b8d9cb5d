//! What a person should hear about a fit.

use std::fmt;

use crate::Language;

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
    /// The best counts with their scores, as shares of the first's.
    ChoseCount(Vec<(usize, f32)>),
    Folded {
        topics: usize,
        min_topic_size: usize,
    },
    UnusedSeed {
        category: String,
        seed: String,
    },
    EmptyCategory(String),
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

impl fmt::Display for Note {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sampled { sample, documents } => {
                write!(
                    out,
                    "learned from a seeded sample of {sample} documents; all {documents} are counted and assigned"
                )
            }
            Self::MixedLanguages(languages) => {
                let shares: Vec<_> =
                    languages.iter().map(|(code, share)| format!("{code} {:.0}%", 100.0 * share)).collect();
                write!(out, "the documents mix languages ({}), so topics may divide by language", shares.join(", "))
            }
            Self::Copies(count) => {
                write!(out, "{count} document(s) repeat others: they count in the sizes, but shape no topic")
            }
            Self::Boilerplate => write!(out, "passages that many documents repeat, such as footers, are ignored"),
            Self::ChoseCount(best) => {
                let next: Vec<_> = best.iter().skip(1).map(|(count, score)| format!("{count} ({score:.2})")).collect();
                write!(
                    out,
                    "chose {} topic(s), scoring 1.00 for fit against number",
                    best.first().map_or(0, |best| best.0)
                )?;
                if next.is_empty() { Ok(()) } else { write!(out, "; next came {}", next.join(", ")) }
            }
            Self::Folded { topics, min_topic_size } => {
                write!(out, "folded {topics} topic(s) of fewer than {min_topic_size} documents into their neighbours")
            }
            Self::UnusedSeed { category, seed } => write!(out, "the seed {seed:?} of {category:?} never occurs"),
            Self::EmptyCategory(name) => {
                write!(
                    out,
                    "the category {name:?} matches no document and stays empty; give it other words or examples"
                )
            }
            Self::Unmatched { unmatched, documents } => {
                write!(out, "{unmatched} of {documents} documents have no matching topic")
            }
            Self::Unstable { confidence } => write!(
                out,
                "these topics are unstable, so confidence is low (about {confidence:.2}); more documents, fewer topics or \
                 named categories would help"
            ),
            Self::TryEmbedder { few } => write!(
                out,
                "the texts are too {} for LSA alone; try the embedder sentence-transformers/all-MiniLM-L6-v2 (--embedder)",
                if *few { "few" } else { "short" }
            ),
        }
    }
}
