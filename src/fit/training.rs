//! The first step of every fit: from documents to a vocabulary, a latent space and points to cluster.

use std::sync::Arc;

use super::notes::Note;
use crate::cluster::{Method, Points, ScoreWeights};
use crate::features::{Encoder, Featurizer};
use crate::linalg::SparseMatrix;
use crate::linalg::dense::Dense;
use crate::linalg::kernels::normalize;
use crate::lsa::{Purpose, Weighting};
use crate::params::ValidParams;
use crate::text::{Analyzer, detect};
use crate::vectorize::{TrainingMatrix, Vectorizer, Vocabulary, VocabularyParams};
use crate::{Document, Language, Progress, Result, Stage};

/// The fewer terms a text has, the more of its last coordinates is noise. So in a free search an axis is weighted by its
/// singular value to the power of this over the root of the terms in a text, and at most of [`MAX_AXIS_POWER`]. Chosen
/// for macro-F1.
const AXIS_POWER: f32 = 2.5;
const MAX_AXIS_POWER: f32 = 0.9;
/// Stock phrases are in every corpus. Boilerplate is worth a note once it is this share of all words.
const NOTED_BOILERPLATE: f32 = 0.03;
/// Likewise copies, as a share of the documents.
const NOTED_COPIES: f32 = 0.02;

/// What a fit learns from.
pub(super) struct TrainingInput<'a> {
    /// The user's documents, and then the examples of categories.
    pub texts: Vec<&'a str>,
    /// How many of them are the user's documents.
    pub documents: usize,
    /// For each text, the category that it must have.
    pub labels: Vec<Option<usize>>,
    /// Words and phrases that must be terms.
    pub seeds: Vec<&'a str>,
    /// The encoder, and the sentence vector of each text.
    pub sentences: Option<(Arc<dyn Encoder>, Dense)>,
    /// The number of categories that steer the fit.
    pub categories: usize,
}

/// The distinct, usable texts of a [`TrainingInput`], a row each.
pub(super) struct TrainingSet {
    pub featurizer: Featurizer,
    pub points: Points,
    /// The text of each row.
    pub sources: Vec<usize>,
    pub labels: Vec<Option<usize>>,
    /// How many documents each row stands for.
    pub copies: Vec<f32>,
    /// For each term, whether one document fewer would leave it out of the vocabulary.
    pub is_marginal: Vec<bool>,
    pub notes: Vec<Note>,
}

impl<'a> TrainingInput<'a> {
    /// With no labels, seeds or categories.
    pub fn new(documents: &[&'a Document], encoder: Option<Arc<dyn Encoder>>, progress: &dyn Progress) -> Result<Self> {
        let vectors = encoder.as_deref().map(|encoder| encoder.encode(documents, progress)).transpose()?;
        Ok(Self {
            texts: documents.iter().map(|document| document.text.as_str()).collect(),
            documents: documents.len(),
            labels: vec![None; documents.len()],
            seeds: Vec::new(),
            sentences: encoder.zip(vectors),
            categories: 0,
        })
    }

    /// Adds `examples`, each a text and its category. Where vectors are supplied, they are known by their words alone.
    pub fn add_examples(&mut self, examples: &[(&'a str, usize)], progress: &dyn Progress) -> Result<()> {
        let first = self.texts.len();
        self.texts.extend(examples.iter().map(|example| example.0));
        self.labels.extend(examples.iter().map(|example| Some(example.1)));
        if let Some((encoder, vectors)) = self.sentences.as_mut().filter(|_| !examples.is_empty()) {
            *vectors =
                vectors.with_rows(&Vec::from_iter((0..self.texts.len()).map(|row| (row < first).then_some(row))));
            if encoder.embedder().is_some() {
                encoder.embed(&self.texts[first..], &Vec::from_iter(first..self.texts.len()), vectors, progress)?;
            }
        }
        Ok(())
    }

    /// The languages of the texts with their shares, commonest first. The seeds tell where there are no texts.
    pub fn languages(&self, params: &ValidParams) -> Vec<(Language, f32)> {
        let seeds = self.seeds.join(" ");
        let texts =
            if self.documents > 0 { &self.texts[..self.documents] } else { &[&self.texts[..], &[&seeds]].concat() };
        params.language.map_or_else(|| detect(texts), |language| vec![(language, 1.0)])
    }

    /// Whether a text has a sentence vector, by which it can be placed without any term.
    pub fn has_vector(&self, text: usize) -> bool {
        self.sentences.as_ref().is_some_and(|(_, all)| all.row(text).iter().any(|&value| value != 0.0))
    }

    /// The vocabulary and the matrix. If texts `may_lack_terms`, those that do get an empty row rather than none.
    pub fn vectorize(&self, params: &ValidParams, analyzer: Analyzer, may_lack_terms: bool) -> Result<TrainingMatrix> {
        VocabularyParams {
            analyzer,
            weighting: params.weighting,
            min_df: params.min_df,
            max_df: params.max_df,
            max_terms: params.max_terms,
            seeds: &self.seeds,
            is_fixed: &|text| self.labels[text].is_some(),
            needs_no_terms: &|text| may_lack_terms || self.has_vector(text),
        }
        .fit(&self.texts)
    }
}

impl TrainingSet {
    /// `languages` are those of the input.
    pub fn new(
        params: &ValidParams,
        input: &TrainingInput,
        languages: &[(Language, f32)],
        progress: &dyn Progress,
    ) -> Result<Self> {
        progress.reach(Stage::Vocabulary, 0, 0)?;
        let analyzer = Analyzer::new(
            &Vec::from_iter(languages.iter().map(|language| language.0)),
            &params.stop_words,
            &input.seeds,
        );
        let rows = match input.texts.is_empty() {
            true => TrainingMatrix::empty(Vocabulary::new(analyzer, params.weighting)),
            false => input.vectorize(params, analyzer, false)?,
        };
        let mut set = Self::of_matrix(params, input, rows.with_seeds(&input.seeds), progress)?;
        set.notes.splice(..0, (languages.len() > 1).then(|| Note::MixedLanguages(languages.to_vec())));
        Ok(set)
    }

    /// From the `rows` of the input's texts.
    pub fn of_matrix(
        params: &ValidParams,
        input: &TrainingInput,
        rows: TrainingMatrix,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let TrainingMatrix { vocabulary, matrix, sources, weights, copies, left_out, boilerplate_share, is_marginal } =
            rows;
        progress.reach(Stage::Lsa, 0, 0)?;
        let is_steered = input.categories > 0;
        let purpose = Purpose { topics: params.topics.fixed().unwrap_or(0).max(input.categories), is_steered };
        // A sample weight w is the row's being there w times, which adds w times its outer product to XᵀX.
        let stand_in = match matrix.len() {
            0 => Some(Vectorizer::matrix(
                &vocabulary,
                &Vec::from_iter(params.categories.iter().map(|category| category.seeds().join(", "))),
            )),
            _ => weights.iter().any(|&weight| weight > 1.0).then(|| matrix.with_rows_scaled(|row| weights[row].sqrt())),
        };
        let space = params.lsa().fit_for(stand_in.as_ref().unwrap_or(&matrix), purpose)?;

        let terms_per_row = matrix.entries().values.len() as f32 / matrix.len() as f32;
        let (power, score_weights) = match (params.method, ScoreWeights::new(input.sentences.is_some(), is_steered)) {
            (Method::Mixture, weights) if !is_steered => {
                ((AXIS_POWER / terms_per_row.sqrt()).min(MAX_AXIS_POWER), weights)
            }
            (Method::Mixture, weights) => (0.0, weights),
            (Method::KMeans, weights) => (0.0, weights.by_position_alone()),
        };
        let mut featurizer = Featurizer::new(vocabulary, space, power);
        let vectors = input.sentences.as_ref().map(|(_, vectors)| vectors.select(&sources));
        if let Some(((encoder, _), vectors)) = input.sentences.as_ref().zip(vectors.as_ref()) {
            featurizer = featurizer.with_sentences(Arc::clone(encoder), &matrix, vectors);
        }
        let positions = featurizer.positions(&matrix, vectors.as_ref());
        let points =
            Points::new(with_unit_rows(matrix, params.weighting), positions, weights, score_weights, vectors.is_some());
        let notes = [
            (left_out as f32 > NOTED_COPIES * input.documents as f32).then_some(Note::Copies(left_out)),
            (boilerplate_share > NOTED_BOILERPLATE).then_some(Note::Boilerplate),
        ];
        progress.reach(Stage::Topics, 0, 0)?;
        let labels = sources.iter().map(|&source| input.labels[source]).collect();
        Ok(Self {
            featurizer,
            points,
            sources,
            labels,
            copies,
            is_marginal,
            notes: notes.into_iter().flatten().collect(),
        })
    }

    /// The mean number of distinct terms in a row.
    pub fn terms_per_document(&self) -> usize {
        self.points.terms.entries().columns.len() / self.points.len().max(1)
    }
}

/// Clusters and classifiers take rows of unit length, which only TF-IDF gives by itself.
pub(super) fn with_unit_rows(mut matrix: SparseMatrix, weighting: Weighting) -> SparseMatrix {
    if weighting != Weighting::TfIdf {
        (0..matrix.len()).for_each(|row| _ = normalize(matrix.row_values_mut(row)));
    }
    matrix
}
