//! The first half of every fit: documents to a vocabulary, a latent space and points to cluster.

use std::ops::Range;

use super::familiarity::Familiarity;
use super::locator::Locator;
use super::sentences::Sentences;
use super::{Note, Progress, Stage, ValidParams};
use crate::linalg::kernels::normalize;
use crate::lsa::{Learned, Purpose, VocabularyParams, Weighting};
use crate::text::{Analyzer, detect};
use crate::topics::{Blend, Points};
use crate::{Document, Error, Language, Result};

/// What a fit learns from.
pub(super) struct Material<'a> {
    pub documents: Vec<&'a Document>,
    /// How many of them, from the first, are the user's own.
    pub real: usize,
    /// The languages that the model has already; the first keeps its place.
    pub languages: Vec<Language>,
    /// For each document, the cluster that it must stay in.
    pub pins: Vec<Option<usize>>,
    /// Words and phrases that must be terms.
    pub seeds: Vec<&'a str>,
    pub sentences: Option<Sentences>,
    /// The number of categories that steer the fit.
    pub categories: usize,
}

pub(super) struct Training {
    pub locator: Locator,
    pub points: Points,
    /// The document of each point.
    pub sources: Vec<usize>,
    pub pins: Vec<Option<usize>>,
    /// The points, all at the end, that repeat one text which is a topic of its own.
    pub refrains: Vec<Range<usize>>,
    /// How many documents each point stands for.
    pub copies: Vec<f32>,
    pub familiarity: Familiarity,
    pub languages: Vec<(Language, f32)>,
    pub categories: usize,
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
        let mut languages =
            params.language.map_or_else(|| detect(&texts[..material.real]), |language| vec![(language, 1.0)]);
        let mixed = (languages.len() > 1).then(|| Note::MixedLanguages(languages.clone()));
        // Old words must keep their stems.
        for (place, &known) in material.languages.iter().enumerate() {
            let share = languages.iter().position(|found| found.0 == known).map_or(0.0, |at| languages.remove(at).1);
            languages.insert(place, (known, share));
        }
        let has_vector =
            |text: usize| vectors.as_ref().is_some_and(|vectors| vectors.row(text).iter().any(|&value| value != 0.0));
        let Learned { vocabulary, mut matrix, sources, refrains, copies, left_out, is_marginal } = VocabularyParams {
            analyzer: Analyzer::new(
                &Vec::from_iter(languages.iter().map(|language| language.0)),
                &params.stop_words,
                seeds,
            ),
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
            mixed,
            (left_out > 0).then_some(Note::Copies(left_out)),
            vocabulary.has_boilerplate().then_some(Note::Boilerplate),
        ];

        progress.reach(Stage::Lsa, 0, 0)?;
        // Anchors hold topics in place, so the finer axes that would mislead a free search are of use to them.
        let is_steered = material.categories > 0;
        let topics = params.topics.fixed().unwrap_or(0).max(material.categories);
        let space = params.lsa().fit_for(&matrix, Purpose { topics, is_steered })?;
        let rows = vectors.as_ref().map(|vectors| vectors.select(&sources));
        if let (Some(sentences), Some(vectors)) = (&mut sentences, vectors) {
            sentences.remember(documents, vectors);
        }
        // The fewer terms a text has, the more of its last coordinates is noise.
        let terms_per_row = matrix.entries().values.len() as f32 / matrix.len() as f32;
        let emphasis = if params.refine && !is_steered { (2.5 / terms_per_row.sqrt()).min(0.9) } else { 0.0 };
        let mut locator = Locator::new(vocabulary, space, sentences, emphasis);
        if let Some(rows) = &rows {
            locator.centre_on(&matrix, rows);
        }
        let own = sources.iter().enumerate().filter(|(_, text)| **text < material.real);
        let own: Vec<_> = own.map(|(row, &text)| (matrix.row(row), texts[text])).collect();
        let familiarity = Familiarity::fit(&locator, &own, own.len() as f32 / matrix.len() as f32, &is_marginal);
        let positions = locator.locate_all(&matrix, rows.as_ref());
        if params.weighting != Weighting::TfIdf {
            (0..matrix.len()).for_each(|row| _ = normalize(matrix.row_values_mut(row)));
        }
        let blend = Blend::new(rows.is_some(), is_steered);
        let points = Points::new(matrix, positions, if params.refine { blend } else { blend.by_position_alone() });
        progress.reach(Stage::Topics, 0, 0)?;
        let pins = sources.iter().map(|&source| pins[source]).collect();
        Ok(Self {
            locator,
            points,
            sources,
            pins,
            refrains,
            copies,
            familiarity,
            languages,
            categories: material.categories,
            notes: notes.into_iter().flatten().collect(),
        })
    }
}
