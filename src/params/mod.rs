//! What to fit. Every default lives here, and every value is checked here.

mod categories;

use linfa::ParamGuard;
use serde::Serialize;

pub use categories::Category;
pub(crate) use categories::{MAX_TOPICS, check_categories, name_key};

use crate::cluster::Method;
use crate::lsa::{Centering, Dims, Lsa, Weighting};
use crate::spelled::spelled;
use crate::{Error, Language, Result};

/// Topics need only the latent space, which this many rounds of subspace iteration find.
const LSA_ITERATIONS: usize = 3;

/// A number of topics, or the wish to have it chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Count {
    /// Chosen from the documents.
    #[default]
    Auto,
    /// This many.
    Fixed(usize),
}

spelled!(Count as "the number of topics" { "auto" => Auto } or Fixed);

impl Count {
    pub(crate) fn fixed(self) -> Option<usize> {
        if let Self::Fixed(count) = self { Some(count) } else { None }
    }
}

impl From<usize> for Count {
    fn from(count: usize) -> Self {
        Self::Fixed(count)
    }
}

/// How many subtopics each topic is divided into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subtopics {
    /// As many as its documents support.
    Auto,
    /// None.
    None,
    /// This many, if it is large enough.
    Fixed(usize),
}

spelled!(Subtopics as "the number of subtopics" { "auto" => Auto, "none" => None } or Fixed);

impl From<usize> for Subtopics {
    fn from(count: usize) -> Self {
        Self::Fixed(count)
    }
}

impl From<Count> for Subtopics {
    fn from(count: Count) -> Self {
        count.fixed().map_or(Self::Auto, Self::Fixed)
    }
}

/// The parameters of a fit, starting from [`Model::params`](crate::Model::params).
///
/// ```
/// use latenta::Model;
/// use linfa::ParamGuard;
///
/// assert!(Model::params().topics(8).seed(7).check().is_ok());
/// assert!(Model::params().max_df(1.5).check().is_err());
/// ```
#[derive(Clone, Debug, Default, Serialize)]
#[must_use]
pub struct Params(pub(crate) ValidParams);

/// Parameters that have passed their check. Only these train.
#[derive(Clone, Debug, Serialize)]
pub struct ValidParams {
    pub(crate) topics: Count,
    pub(crate) subtopics: Option<Subtopics>,
    pub(crate) min_topic_size: usize,
    /// A model keeps the seeds in its topics, and not the example texts.
    #[serde(skip)]
    pub(crate) categories: Vec<Category>,
    pub(crate) use_labels: bool,
    pub(crate) language: Option<Language>,
    pub(crate) stop_words: Vec<String>,
    pub(crate) min_df: Option<usize>,
    pub(crate) max_df: Option<f64>,
    pub(crate) max_terms: usize,
    pub(crate) weighting: Weighting,
    pub(crate) centering: Centering,
    pub(crate) dims: Dims,
    pub(crate) embedder: Option<String>,
    pub(crate) distil: bool,
    #[serde(rename = "refine", serialize_with = "is_refined")]
    pub(crate) method: Method,
    pub(crate) keep_examples: bool,
    pub(crate) sample_size: usize,
    pub(crate) seed: u64,
}

fn is_refined<S: serde::Serializer>(method: &Method, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bool(*method == Method::Mixture)
}

impl Default for ValidParams {
    fn default() -> Self {
        Self {
            topics: Count::Auto,
            subtopics: None,
            min_topic_size: 1,
            categories: Vec::new(),
            use_labels: false,
            language: None,
            stop_words: Vec::new(),
            min_df: None,
            max_df: None,
            // Twice what 20 MB of varied English needs.
            max_terms: 50_000,
            weighting: Weighting::TfIdf,
            centering: Centering::Uncentered,
            dims: Dims::Auto,
            embedder: None,
            distil: false,
            method: Method::Mixture,
            keep_examples: false,
            // A topic with 0.5% of the documents still has 500 in the sample.
            sample_size: 100_000,
            seed: 0,
        }
    }
}

macro_rules! setters {
    ($($(#[$doc:meta])* $name:ident: $type:ty => $value:expr;)*) => {
        impl Params {
            $($(#[$doc])*
            pub fn $name(mut self, $name: $type) -> Self {
                self.0.$name = $value;
                self
            })*
        }
    };
}

setters! {
    /// The number of topics; chosen by default. With categories, the total of those that the documents use and of
    /// topics that are discovered beside them.
    topics: impl Into<Count> => topics.into();
    /// How each topic is divided: automatically by default, but not at all if topics, categories or labels are given.
    subtopics: impl Into<Subtopics> => Some(subtopics.into());
    /// Discovered topics with fewer documents are folded into their neighbours.
    min_topic_size: usize => min_topic_size;
    /// Topics that must exist, with these names and in this order.
    categories: Vec<Category> => categories;
    /// Learns from the documents' labels, each of which is a category. Otherwise labels are never read.
    use_labels: bool => use_labels;
    /// The language of the stop words and stems; detected by default.
    language: Language => Some(language);
    /// Words to ignore, besides the language's own.
    stop_words: Vec<String> => stop_words;
    /// The fewest documents in which a term must occur: by default 3, and fewer in a small corpus.
    min_df: usize => Some(min_df);
    /// The largest share of documents in which a term may occur: by default half, and more in a small corpus.
    max_df: f64 => Some(max_df);
    /// The most terms to keep, by document frequency.
    max_terms: usize => max_terms;
    /// What the document-term matrix holds.
    weighting: Weighting => weighting;
    /// Whether its columns are centred or scaled.
    centering: Centering => centering;
    /// The dimension of the latent space.
    dims: Dims => dims;
    /// A sentence-transformers model, by hub name or folder, whose vectors join those of LSA.
    embedder: impl Into<String> => Some(embedder.into());
    /// Lets the embedder, or the supplied vectors, only teach: the model then classifies by words alone, and needs neither.
    distil: bool => distil;
    /// Stores the excerpts of example documents in the model, not just their ids.
    keep_examples: bool => keep_examples;
    /// From a larger corpus, learns from a seeded sample of this many documents; all are still counted.
    sample_size: usize => sample_size;
    /// The seed of every random choice.
    seed: u64 => seed;
}

impl Params {
    /// Without refinement by EM, the textbook pipeline: k-means, then the nearest centre by cosine.
    pub fn refine(mut self, refine: bool) -> Self {
        self.0.method = if refine { Method::Mixture } else { Method::KMeans };
        self
    }
}

/// Refuses a `count` that is not from `least` to the most topics.
pub(crate) fn check_count(name: &'static str, count: usize, least: usize) -> Result<()> {
    match (least..=MAX_TOPICS).contains(&count) {
        true => Ok(()),
        false => Err(Error::invalid(name, count, format!("auto, or from {least} to {MAX_TOPICS}"))),
    }
}

impl ValidParams {
    pub(crate) fn lsa(&self) -> Lsa {
        let lsa = Lsa::new().dims(self.dims).centering(self.centering).seed(self.seed);
        // Other settings are for reading the singular values too.
        let is_default = (self.weighting, self.centering) == Default::default() && self.dims != Dims::Elbow;
        if is_default { lsa.iterations(LSA_ITERATIONS) } else { lsa }
    }
}

impl ParamGuard for Params {
    type Checked = ValidParams;
    type Error = Error;

    fn check_ref(&self) -> Result<&ValidParams> {
        let params = &self.0;
        params.topics.fixed().map(|count| check_count("topics", count, 1)).transpose()?;
        if let Some(Subtopics::Fixed(count)) = params.subtopics {
            check_count("subtopics", count, 2)?;
        }
        let positive = [
            ("min-df", params.min_df.unwrap_or(1)),
            ("max-terms", params.max_terms),
            ("min-topic-size", params.min_topic_size),
            ("sample-size", params.sample_size),
        ];
        if let Some((name, _)) = positive.iter().find(|(_, value)| *value == 0) {
            return Err(Error::invalid(name, 0, "at least 1"));
        }
        if let Some(share) = params.max_df.filter(|&share| !(share > 0.0 && share <= 1.0)) {
            return Err(Error::invalid("max-df", share, "a share above 0 and at most 1"));
        }
        if params.method == Method::KMeans && (params.use_labels || !params.categories.is_empty()) {
            return Err(Error::invalid("refinement", "off", "on to use categories or labels"));
        }
        check_categories(&params.categories)?;
        params.lsa().check()?;
        Ok(params)
    }

    fn check(self) -> Result<ValidParams> {
        self.check_ref()?;
        Ok(self.0)
    }
}
