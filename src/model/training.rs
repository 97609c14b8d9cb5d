//! The first half of every fit: documents to a vocabulary, a latent space and points to cluster.

use std::ops::Range;

use super::locator::Locator;
use super::sentences::Sentences;
use super::{Count, Note, Progress, Stage, ValidParams};
use crate::linalg::kernels::normalize;
use crate::lsa::{Learned, VocabularyParams, Weighting};
use crate::text::{Analyzer, detect};
use crate::topics::{Blend, Points};
use crate::{Document, Error, Language, Result};

/// What a fit learns from.
pub(super) struct Material<'a> {
    pub documents: Vec<&'a Document>,
    /// For each document, the cluster that it must stay in.
    pub pins: Vec<Option<usize>>,
    /// Words and phrases that must be terms.
    pub seeds: Vec<&'a str>,
    pub sentences: Option<Sentences>,
}

pub(super) struct Training {
    pub locator: Locator,
    pub points: Points,
    /// The document of each point.
    pub sources: Vec<usize>,
    pub pins: Vec<Option<usize>>,
    /// The points, all at the end, that repeat one text which is a topic of its own.
    pub refrains: Vec<Range<usize>>,
    pub spare_frequency: Vec<u32>,
    pub languages: Vec<(Language, f32)>,
    pub notes: Vec<Note>,
}

impl Training {
    pub fn new(params: &ValidParams, material: &Material, progress: &dyn Progress) -> Result<Self> {
        let Material { documents, pins, seeds, .. } = material;
        if documents.is_empty() {
            return Err(Error::NoDocuments);
        }
        let mut sentences = material.sentences.clone();
        let vectors = sentences.as_ref().map(|sentences| sentences.vectors(documents, progress)).transpose()?;

        progress.reach(Stage::Vocabulary, 0, 0)?;
        let texts: Vec<_> = documents.iter().map(|document| document.text.as_str()).collect();
        let languages = params.language.map_or_else(|| detect(&texts), |language| vec![(language, 1.0)]);
        crate::tick("detect");
        let has_vector = |text: usize| vectors.as_ref().is_some_and(|vectors| vectors.row(text).iter().any(|&value| value != 0.0));
        let Learned { vocabulary, mut matrix, sources, refrains, copies, spare_frequency } = VocabularyParams {
            analyzer: Analyzer::new(&Vec::from_iter(languages.iter().map(|language| language.0)), &params.stop_words, seeds),
            weighting: params.weighting,
            min_df: params.min_df,
            max_df: params.max_df,
            max_terms: params.max_terms,
            seeds,
            is_fixed: &|text| pins[text].is_some(),
            needs_no_terms: &has_vector,
        }
        .learn(&texts)?;
        let notes = [
            (languages.len() > 1).then(|| Note::MixedLanguages(languages.clone())),
            (copies > 0).then_some(Note::Copies(copies)),
            vocabulary.has_boilerplate().then_some(Note::Boilerplate),
        ];

        progress.reach(Stage::Lsa, 0, 0)?;
        let topics = if let Count::Fixed(topics) = params.topics { topics } else { 0 };
        let space = params.lsa().fit_for_topics(&matrix, topics.max(params.categories.len()))?;
        crate::tick("svd");
        let rows = vectors.as_ref().map(|vectors| vectors.select(sources.iter().copied()));
        if let (Some(sentences), Some(vectors)) = (&mut sentences, vectors) {
            sentences.remember(documents, vectors);
        }
        let mut locator = Locator::new(vocabulary, space, sentences);
        if let Some(rows) = &rows {
            locator.centre_on(&matrix, rows);
        }
        let positions = locator.locate_all(&matrix, rows.as_ref());
        if params.weighting != Weighting::TfIdf {
            (0..matrix.len()).for_each(|row| _ = normalize(matrix.row_values_mut(row)));
        }
        let points = Points::new(matrix, positions, if params.refine { locator.blend() } else { Blend::nearest_centre() });
        crate::tick("points");
        progress.reach(Stage::Topics, 0, 0)?;
        let pins = sources.iter().map(|&source| pins[source]).collect();
        Ok(Self { locator, points, sources, pins, refrains, spare_frequency, languages, notes: notes.into_iter().flatten().collect() })
    }
}
