//! What classifying is asked, and what it answers.

use std::fmt;

use serde::Serialize;

use super::Model;
use crate::{Error, Result};

/// How to classify. The default gives one topic, or none for text that the model was not built for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ClassifyOptions {
    /// Lists this many topics, best first, in [`Answer::top`].
    pub top: usize,
    /// Gives no topic where the confidence is lower.
    pub min_confidence: f32,
    /// Always names the best topic.
    pub force: bool,
    /// Lists the words that decided the answer in [`Answer::words`].
    pub explain: bool,
}

impl ClassifyOptions {
    /// Refuses a minimum confidence that is no probability.
    pub fn check(&self) -> Result<()> {
        match self.min_confidence {
            0.0..=1.0 => Ok(()),
            other => Err(Error::invalid("min-confidence", other, "from 0 to 1")),
        }
    }
}

/// Why a text has no topic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// It is empty, or none of its words is in the vocabulary.
    NoKnownWords,
    /// It fits its best topic worse than almost all documents of its length did.
    Unfamiliar,
    /// The confidence is below [`ClassifyOptions::min_confidence`].
    LowConfidence,
}

impl Reason {
    const ALL: [Self; 3] = [Self::NoKnownWords, Self::Unfamiliar, Self::LowConfidence];

    /// The words that every interface uses for it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::NoKnownWords => "no known words",
            Self::Unfamiliar => "unlike any topic",
            Self::LowConfidence => "low confidence",
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.as_str())
    }
}

impl Serialize for Reason {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

/// One topic that a text could have.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Choice<'m> {
    /// The topic's name.
    pub topic: &'m str,
    /// Its id.
    pub topic_id: u32,
    /// The probability that it is the right one.
    pub confidence: f32,
}

/// The topic of one text. It serialises as the row that every interface gives, without the id.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Answer<'m> {
    /// The topic's name; none if there is no matching topic.
    pub topic: Option<&'m str>,
    /// The topic's id.
    pub topic_id: Option<u32>,
    /// The probability that the topic is right, to four decimals; 0 for text unlike any topic.
    pub confidence: f32,
    /// The cosine to the best topic's centre in the latent space, to four decimals.
    pub similarity: f32,
    /// Why there is no topic.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
    /// The subtopic's name, if the topic has subtopics.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subtopic: Option<&'m str>,
    /// The subtopic's id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subtopic_id: Option<u32>,
    /// The probability that both the topic and the subtopic are right.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subtopic_confidence: Option<f32>,
    /// The best topics in order, if asked for. Ties go to the lower id.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub top: Vec<Choice<'m>>,
    /// The words that favoured the best topic most, if asked for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub words: Vec<&'m str>,
    /// What forcing an answer would give.
    #[serde(skip)]
    pub best: Choice<'m>,
}

/// Counts the answers of a batch. `Display` gives the line that ends it.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    documents: usize,
    refused: [usize; 3],
}

impl Tally {
    /// Counts `answers` in.
    pub fn add(&mut self, answers: &[Answer]) {
        self.documents += answers.len();
        answers.iter().filter_map(|answer| answer.reason).for_each(|reason| self.refused[reason as usize] += 1);
    }

    /// Whether so many texts were unlike any topic that the model should be updated.
    pub fn is_unusual(&self, model: &Model) -> bool {
        let (n, usual) = (
            self.documents as f64,
            f64::from(super::familiarity::USUAL_REFUSALS)
                .max(model.summary.unmatched as f64 / model.summary.documents as f64),
        );
        // Twice the usual share, and three standard errors more so that a small batch raises no alarm.
        (self.refused[Reason::Unfamiliar as usize] + self.refused[Reason::NoKnownWords as usize]) as f64
            > 2.0 * usual * n + 3.0 * (usual * n).sqrt() + 2.0
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            out,
            "classified {} document(s); {} with no matching topic",
            self.documents,
            self.refused.iter().sum::<usize>()
        )?;
        let counted = Reason::ALL.iter().zip(self.refused).filter(|(_, count)| *count > 0);
        let reasons: Vec<_> = counted.map(|(reason, count)| format!("{reason}: {count}")).collect();
        if reasons.is_empty() { Ok(()) } else { write!(out, " ({})", reasons.join(", ")) }
    }
}
