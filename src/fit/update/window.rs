//! The documents of an update, read as the old model reads them, with the words that they add.

use crate::cluster::Points;
use crate::features::Featurizer;
use crate::fit::notes::Note;
use crate::fit::training::{TrainingInput, TrainingSet};
use crate::linalg::dense::Dense;
use crate::lsa::{Centering, Dims};
use crate::model::predict::{Prediction, Predictor};
use crate::params::{Count, ValidParams};
use crate::vectorize::{TrainingMatrix, Vectorizer, default_min_df};
use crate::{Error, Language, Model, Progress, Result, Stage};

/// However full the vocabulary is, an update may add this share of `max_terms`, so that new themes have words.
const EXTRA_TERMS: usize = 10;
/// A language that has this share of the documents adds its stop words.
const MIN_LANGUAGE_SHARE: f32 = 0.1;

/// The distinct, usable documents, a row each.
pub(super) struct Window {
    /// The old model's, with the new words.
    pub featurizer: Featurizer,
    /// The rows in a latent space of their own, in which new themes stand out, with the same terms.
    pub own: TrainingSet,
    /// The rows as the old model's classifier sees them.
    pub points: Points,
    /// The old model's answer for each row, and its probability for each cluster.
    pub predictions: Vec<Prediction>,
    pub probabilities: Dense,
    pub languages: Vec<(Language, f32)>,
}

impl Window {
    pub fn read(old: &Model, input: &TrainingInput, progress: &dyn Progress) -> Result<Self> {
        progress.reach(Stage::Vocabulary, 0, 0)?;
        let (params, Predictor { featurizer, classifier, .. }) = (&old.params.0, &old.predictor);
        let (found, total) = (input.languages(params), featurizer.space.documents + input.documents);
        let others = found.iter().filter(|(language, share)| {
            *share >= MIN_LANGUAGE_SHARE && !old.summary.languages.iter().any(|known| known.0 == *language)
        });
        let others = Vec::from_iter(others.copied());
        let analyzer =
            featurizer.vocabulary.analyzer.extended(&Vec::from_iter(others.iter().map(|other| other.0)), &input.seeds);
        // A word in most of a window may be rare in the whole, and a word that occurs once teaches as little as in a fit.
        let own_params = ValidParams {
            min_df: params.min_df.or(Some(default_min_df(total).min(default_min_df(input.documents).max(2)))),
            max_df: Some(1.0),
            topics: Count::Auto,
            dims: Dims::Auto,
            centering: Centering::Uncentered,
            method: Default::default(),
            ..params.clone()
        };
        // The old vocabulary may know a text that has none of the window's own terms, or the window have no terms at all.
        let rows = input.vectorize(&own_params, analyzer.clone(), true).or_else(|error| match error {
            Error::NoTerms { .. } => {
                input.vectorize(&ValidParams { min_df: Some(1), ..own_params.clone() }, analyzer.clone(), true)
            }
            error => Err(error),
        })?;

        let (mut vocabulary, old_terms) = (featurizer.vocabulary.clone(), featurizer.vocabulary.len());
        let most = params.max_terms.saturating_sub(old_terms).max(params.max_terms / EXTRA_TERMS);
        let added = vocabulary.extend(&rows.vocabulary, analyzer, most, rows.sources.len(), total);
        vocabulary.add_seeds(&input.seeds, total);
        let mut is_marginal = vec![false; vocabulary.len()];
        added.iter().zip(&mut is_marginal[old_terms..]).for_each(|(&column, out)| *out = rows.is_marginal[column]);

        let matrix =
            Vectorizer::matrix(&vocabulary, &Vec::from_iter(rows.sources.iter().map(|&text| input.texts[text])));
        let usable = Vec::from_iter(
            (0..matrix.len()).filter(|&row| !matrix.row(row).columns.is_empty() || input.has_vector(rows.sources[row])),
        );
        if usable.is_empty() {
            return Err(Error::NoTerms { documents: input.documents });
        }
        let rows = TrainingMatrix { vocabulary: vocabulary.clone(), matrix, is_marginal, ..rows }.select(&usable);
        let mut own = TrainingSet::of_matrix(&own_params, input, rows, progress)?;
        own.notes.splice(..0, (found.len() > 1).then_some(Note::MixedLanguages(found)));

        let terms = Vec::from_iter((0..vocabulary.len()).map(|term| (term < old_terms).then_some(term)));
        let featurizer = Featurizer {
            vocabulary,
            space: featurizer.space.with_terms(&terms),
            axis_weights: featurizer.axis_weights.clone(),
            sentences: featurizer.sentences.clone(),
        };
        let texts = Vec::from_iter(own.sources.iter().map(|&text| input.texts[text]));
        let vectors = input.sentences.as_ref().map(|(_, vectors)| vectors.select(&own.sources));
        let answers = old.predictor.map_encoded(&texts, vectors.as_ref(), &|_, scratch| {
            (old.predictor.predict(scratch), scratch.clusters.clone())
        });
        let probabilities = Dense::from_rows(answers.iter().map(|answer| &answer.1[..]), classifier.len());
        let positions = featurizer.positions(&own.points.terms, vectors.as_ref());
        let points = Points::assemble(
            own.points.terms.clone(),
            positions,
            own.points.weights.clone(),
            classifier.score_weights,
            vectors.is_some(),
        );
        Ok(Self {
            featurizer,
            own,
            points: points.seen_from(classifier.origin.clone()),
            predictions: answers.into_iter().map(|answer| answer.0).collect(),
            probabilities,
            languages: old.summary.languages.iter().copied().chain(others.iter().map(|other| (other.0, 0.0))).collect(),
        })
    }
}
