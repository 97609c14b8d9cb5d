//! What classifying is asked, and what it answers.

use std::fmt;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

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
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

/// One topic that a text could have.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct Choice<'m> {
    /// The topic's name.
    pub topic: &'m str,
    /// Its id.
    pub topic_id: u32,
    /// The probability that it is the right one.
    pub confidence: f32,
}

/// Defines [`Answer`], its JSON and [`Answer::FIELDS`] from one list of `name: type => presence`.
macro_rules! answer {
    ($($(#[doc = $doc:literal])+ $name:ident: $type:ty => $presence:ident,)+) => {
        /// The topic of one text. It serialises as the row that every interface gives, without the id.
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct Answer<'m> {
            $($(#[doc = $doc])+ pub $name: $type,)+
            /// What forcing an answer would give. It is not part of the row.
            pub best: Choice<'m>,
        }

        impl<'m> Answer<'m> {
            /// The fields of the row, in order. The command line, the library and the server all follow this list.
            pub const FIELDS: &'static [AnswerField] = &[$(AnswerField {
                name: stringify!($name),
                description: concat!($($doc),+).trim_ascii(),
                kind: <$type>::KIND,
                nullable: <$type>::NULLABLE,
                presence: Presence::$presence,
                get: |answer| answer.$name.value(),
            },)+];
        }

        impl Serialize for Answer<'_> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let mut row = serializer.serialize_map(None)?;
                $(if Presence::$presence == Presence::Always || !self.$name.value().is_empty() {
                    row.serialize_entry(stringify!($name), &self.$name)?;
                })+
                row.end()
            }
        }
    };
}

answer! {
    /// The topic's name; none if there is no matching topic.
    topic: Option<&'m str> => Always,
    /// The topic's id.
    topic_id: Option<u32> => Always,
    /// The probability that the topic is right, to four decimals; 0 for text unlike any topic.
    confidence: f32 => Always,
    /// The cosine to the best topic's centre in the latent space, to four decimals.
    similarity: f32 => Always,
    /// Why there is no topic.
    reason: Option<Reason> => WhenSet,
    /// The subtopic's name, if the topic has subtopics.
    subtopic: Option<&'m str> => WithSubtopics,
    /// The subtopic's id.
    subtopic_id: Option<u32> => WithSubtopics,
    /// The probability that the subtopic is right. Below broad topics it can be above that of its topic.
    subtopic_confidence: Option<f32> => WithSubtopics,
    /// The best topics in order, if asked for. Ties go to the lower id.
    top: Vec<Choice<'m>> => WithTop,
    /// The words that favoured the best topic most, if asked for.
    words: Vec<&'m str> => WithExplain,
}

/// Describes one field of an [`Answer`], for code that makes columns or a schema of them.
///
/// ```
/// use latenta::{Answer, Presence};
///
/// let always = Answer::FIELDS.iter().filter(|field| field.presence == Presence::Always);
/// assert!(always.map(|field| field.name).eq(["topic", "topic_id", "confidence", "similarity"]));
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct AnswerField {
    /// Its name in Rust, JSON and every table.
    pub name: &'static str,
    /// What it means.
    pub description: &'static str,
    /// The type of its values.
    pub kind: FieldKind,
    /// Whether its value can be null.
    pub nullable: bool,
    /// When an answer has it.
    pub presence: Presence,
    get: for<'a> fn(&'a Answer<'a>) -> FieldValue<'a>,
}

impl AnswerField {
    /// Its value in `answer`.
    pub fn value<'a>(&self, answer: &'a Answer<'a>) -> FieldValue<'a> {
        (self.get)(answer)
    }
}

/// When an answer has a field. Unless that is always, JSON leaves out a value that is null or empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Presence {
    /// In every answer.
    Always,
    /// In some answers of any model.
    WhenSet,
    /// Only if the model has subtopics.
    WithSubtopics,
    /// Only with [`ClassifyOptions::top`].
    WithTop,
    /// Only with [`ClassifyOptions::explain`].
    WithExplain,
}

impl Presence {
    /// Whether an answer under these conditions can have the field, so that a table needs a column for it.
    pub fn is_possible(self, has_subtopics: bool, options: &ClassifyOptions) -> bool {
        match self {
            Self::Always | Self::WhenSet => true,
            Self::WithSubtopics => has_subtopics,
            Self::WithTop => options.top > 0,
            Self::WithExplain => options.explain,
        }
    }
}

/// The type of an answer's field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldKind {
    /// A string.
    Text,
    /// A whole number.
    Integer,
    /// A fraction.
    Number,
    /// A list of strings.
    Texts,
    /// A list of [`Choice`]s.
    Choices,
}

/// The value of an answer's field.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[allow(missing_docs, reason = "the variants are those of `FieldKind`")]
pub enum FieldValue<'a> {
    Null,
    Text(&'a str),
    Integer(u32),
    Number(f32),
    Texts(&'a [&'a str]),
    Choices(&'a [Choice<'a>]),
}

impl FieldValue<'_> {
    /// Whether it is null or an empty list.
    pub fn is_empty(self) -> bool {
        matches!(self, Self::Null | Self::Texts([]) | Self::Choices([]))
    }
}

/// A Rust type that an answer's field can have.
trait FieldType {
    const KIND: FieldKind;
    const NULLABLE: bool = false;

    fn value(&self) -> FieldValue<'_>;
}

macro_rules! field_types {
    ($($type:ty => $kind:ident($value:ident => $converted:expr),)+) => {$(
        impl FieldType for $type {
            const KIND: FieldKind = FieldKind::$kind;

            fn value(&self) -> FieldValue<'_> {
                let $value = self;
                FieldValue::$kind($converted)
            }
        }
    )+};
}

field_types! {
    &str => Text(text => text),
    Reason => Text(reason => reason.as_str()),
    u32 => Integer(number => *number),
    f32 => Number(number => *number),
    Vec<&str> => Texts(texts => texts),
    Vec<Choice<'_>> => Choices(choices => choices),
}

impl<T: FieldType> FieldType for Option<T> {
    const KIND: FieldKind = T::KIND;
    const NULLABLE: bool = true;

    fn value(&self) -> FieldValue<'_> {
        self.as_ref().map_or(FieldValue::Null, T::value)
    }
}
