//! Chooses the documents that are most worth labelling (active learning).
//!
//! With no labels yet, they are a spread: the most central document of each of N clusters. Later they are a spread of the
//! 5 N documents that the labels so far decide least clearly. The most doubtful ones alone are mostly oddities, and alike.

use linfa::ParamGuard;
use rand::SeedableRng;

use super::ensemble::Ensemble;
use super::labels;
use super::training::{TrainingInput, TrainingSet};
use crate::cluster::{k_means, nearest};
use crate::corpus::Corpus;
use crate::features::encoder_for;
use crate::linalg::dense::Dense;
use crate::linalg::kernels::{argmax, normalize};
use crate::params::{Params, ValidParams};
use crate::random::Random;
use crate::text::mix;
use crate::{Document, Error, Progress, Result};

/// The doubtful documents that compete for each suggestion.
pub(crate) const CANDIDATES: usize = 5;
/// With no labels, the classes are taken to be one for every so many suggestions.
const SUGGESTIONS_PER_CLASS: usize = 5;
/// Memberships are hashed into this many dimensions for k-means (Weinberger and others 2009).
const HASHED_DIMS: usize = 128;
/// The length of a position beside them.
const POSITION_LENGTH: f32 = 0.7;
/// k-means runs this many iterations, on this many documents for each cluster.
const ITERATIONS: u64 = 8;
const SAMPLE_PER_CLUSTER: usize = 100;

impl Params {
    /// Up to `count` of the documents of `corpus` that have no label, those most worth labelling first. The labels that it
    /// has so far decide what is still in doubt. Copies of a text and texts with no usable word are never chosen.
    ///
    /// ```
    /// let texts = ["green tea leaves", "black tea leaves", "bicycle chain oil", "bicycle chain links"];
    /// let chosen = latenta::Model::params().suggest(&latenta::Corpus::from_texts(texts)?, 2, &())?;
    /// assert_ne!(chosen[0].text.contains("tea"), chosen[1].text.contains("tea"));
    /// # Ok::<(), latenta::Error>(())
    /// ```
    pub fn suggest(&self, corpus: &Corpus, count: usize, progress: &dyn Progress) -> Result<Vec<Document>> {
        let params = &ValidParams { use_labels: corpus.labelled() > 0, ..self.check_ref()?.clone() };
        if corpus.is_empty() {
            return Err(Error::NoDocuments);
        }
        let sample = corpus.sample(params.sample_size, true, params.seed)?;
        let documents: Vec<_> = sample.documents().collect();
        let (categories, given) = params.categories_and_labels(&documents)?;
        let mut input =
            TrainingInput::new(&documents, encoder_for(params.embedder.as_deref(), &documents, progress)?, progress)?;
        let classes = if categories.len() > 1 {
            categories.len()
        } else {
            count.min(documents.len()).div_ceil(SUGGESTIONS_PER_CLASS).max(1)
        };
        (input.labels, input.categories) = (given, classes);
        let set = TrainingSet::new(params, &input, &input.languages(params), progress)?;
        let ensemble = Ensemble::new(&set.points, classes, params.seed);

        let answered = foldhash::HashSet::from_iter(
            input.texts.iter().zip(&input.labels).filter(|(_, label)| label.is_some()).map(|(text, _)| text),
        );
        let mut rows =
            Vec::from_iter((0..set.points.len()).filter(|&row| !answered.contains(&input.texts[set.sources[row]])));
        if categories.len() > 1 && params.use_labels {
            let outputs = labels::spread(&ensemble, &set.labels, classes, None);
            let margins = Vec::from_iter(outputs.rows().map(|outputs| margin(&outputs[..classes])));
            rows.sort_by(|&a, &b| margins[a].total_cmp(&margins[b]));
            rows.truncate(count.saturating_mul(CANDIDATES));
        }
        let chosen = spread(&dense_features(&ensemble, &rows), count, params.seed);
        Ok(chosen.into_iter().map(|index| documents[set.sources[rows[index]]].clone()).collect())
    }
}

/// How far the best output is above the next.
fn margin(outputs: &[f32]) -> f32 {
    let best = argmax(outputs);
    outputs[best]
        - outputs
            .iter()
            .enumerate()
            .filter(|(class, _)| *class != best)
            .fold(f32::MIN, |most, (_, &output)| most.max(output))
}

/// The ensemble's memberships and the position of each of `rows`, as unit vectors.
fn dense_features(ensemble: &Ensemble, rows: &[usize]) -> Dense {
    let (points, mut features) =
        (ensemble.points, Dense::zeros(rows.len(), HASHED_DIMS + ensemble.points.positions.width));
    features.for_each_row(&|index, out| {
        for (column, value) in
            ensemble.features.row(rows[index]).iter().filter(|(column, _)| *column >= points.terms.width())
        {
            let hash = mix((column - points.terms.width()) as u64, 1);
            out[hash as usize % HASHED_DIMS] += if hash >> 63 == 0 { value } else { -value };
        }
        out[HASHED_DIMS..]
            .iter_mut()
            .zip(points.positions.row(rows[index]))
            .for_each(|(out, value)| *out = POSITION_LENGTH * value);
        normalize(out);
    });
    features
}

/// Up to `count` of the unit `vectors` that between them cover the others: the most central of each of as many k-means
/// clusters, those of large clusters first.
pub(crate) fn spread(vectors: &Dense, count: usize, seed: u64) -> Vec<usize> {
    let count = count.min(vectors.len());
    if count == 0 {
        return Vec::new();
    }
    let centres = k_means(vectors, count, SAMPLE_PER_CLUSTER * count, ITERATIONS, &mut Random::seed_from_u64(seed));
    let mut clusters = vec![Vec::new(); count];
    nearest(vectors, &centres)
        .into_iter()
        .enumerate()
        .for_each(|(index, (cluster, cosine))| clusters[cluster].push((cosine, index)));
    clusters.iter_mut().for_each(|members| members.sort_by(|a, b| b.0.total_cmp(&a.0)));
    clusters.sort_by_key(|members| std::cmp::Reverse(members.len()));
    // Where a cluster is empty, the others give their next.
    let by_rank =
        (0..clusters[0].len()).flat_map(|rank| clusters.iter().map_while(move |members| Some(members.get(rank)?.1)));
    by_rank.take(count).collect()
}
