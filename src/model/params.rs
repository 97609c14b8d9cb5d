//! What to fit. Every default lives here, and every value is checked here.

use linfa::ParamGuard;
use serde::{Deserialize, Serialize};

use super::{Category, categories};
use crate::lsa::{Centering, Dims, Lsa, Weighting};
use crate::spelled::spelled;
use crate::{Error, Language, Result};

/// Time and memory grow with topics × terms; this many take a few minutes and gigabytes.
pub(super) const MAX_TOPICS: usize = 1000;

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
    pub(super) fn fixed(self) -> Option<usize> {
        if let Self::Fixed(count) = self { Some(count) } else { None }
    }
}

impl From<usize> for Count {
    fn from(count: usize) -> Self {
        Self::Fixed(count)
    }
}

/// The parameters of a fit, starting from [`Model::params`](super::Model::params).
///
/// ```
/// use latenta::Model;
/// use linfa::ParamGuard;
///
/// assert!(Model::params().topics(8).seed(7).check().is_ok());
/// assert!(Model::params().max_df(1.5).check().is_err());
/// ```
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[must_use]
pub struct Params(pub(super) ValidParams);

/// Parameters that have passed their check. Only these train.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ValidParams {
    pub(super) topics: Count,
    pub(super) subtopics: Option<Count>,
    pub(super) min_topic_size: usize,
    /// A model keeps the seeds in its topics, and not the example texts.
    #[serde(skip)]
    pub(super) categories: Vec<Category>,
    pub(super) use_labels: bool,
    pub(super) language: Option<Language>,
    pub(super) stop_words: Vec<String>,
    pub(super) min_df: Option<usize>,
    pub(super) max_df: Option<f64>,
    pub(super) max_terms: usize,
    pub(super) weighting: Weighting,
    pub(super) centering: Centering,
    pub(super) dims: Dims,
    pub(super) embedder: Option<String>,
    pub(super) refine: bool,
    pub(super) keep_examples: bool,
    pub(super) sample_size: usize,
    pub(super) seed: u64,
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
            refine: true,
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
    /// The number of topics; chosen by default. With categories, the total: the rest are discovered beside them.
    topics: impl Into<Count> => topics.into();
    /// Also divides each topic that is large enough into subtopics.
    subtopics: impl Into<Count> => Some(subtopics.into());
    /// Discovered topics with fewer documents are folded into their neighbours.
    min_topic_size: usize => min_topic_size;
    /// Topics that must exist, with these names and in this order.
    categories: Vec<Category> => categories;
    /// Treats each labelled document as an example of the category of that name. Otherwise labels are never read.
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
    /// Without refinement, the textbook pipeline: k-means, then the nearest centre by cosine.
    refine: bool => refine;
    /// Stores the excerpts of example documents in the model, not just their ids.
    keep_examples: bool => keep_examples;
    /// From a larger corpus, learns from a seeded sample of this many documents; all are still counted.
    sample_size: usize => sample_size;
    /// The seed of every random choice.
    seed: u64 => seed;
}

impl ValidParams {
    pub(super) fn lsa(&self) -> Lsa {
        let lsa = Lsa::new().dims(self.dims).centering(self.centering).seed(self.seed);
        // Topics need only the subspace, which three rounds find. Other settings are for reading the values too.
        let is_default = (self.weighting, self.centering) == Default::default() && self.dims != Dims::Elbow;
        if is_default { lsa.iterations(3) } else { lsa }
    }
}

impl ParamGuard for Params {
    type Checked = ValidParams;
    type Error = Error;

    fn check_ref(&self) -> Result<&ValidParams> {
        let params = &self.0;
        for (name, count, least) in [("topics", Some(params.topics), 1), ("subtopics", params.subtopics, 2)] {
            if let Some(Count::Fixed(count)) = count
                && !(least..=MAX_TOPICS).contains(&count)
            {
                return Err(Error::invalid(name, count, format!("auto, or from {least} to {MAX_TOPICS}")));
            }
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
        if !params.refine && (params.use_labels || !params.categories.is_empty()) {
            return Err(Error::invalid("refinement", "off", "on to use categories or labels"));
        }
        categories::check(&params.categories)?;
        params.lsa().check()?;
        Ok(params)
    }

    fn check(self) -> Result<ValidParams> {
        self.check_ref()?;
        Ok(self.0)
    }
}
