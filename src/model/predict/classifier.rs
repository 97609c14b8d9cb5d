//! The one kind of classifier that a model saves, whatever taught it: for its topics, or for the subtopics of one cluster.

use std::sync::Arc;

use rayon::prelude::*;

use super::calibration::Calibration;
use super::linear::Linear;
use super::statistics::ClusterStats;
use crate::cluster::{Points, ScoreWeights};
use crate::linalg::dense::Dense;
use crate::linalg::kernels::{argmax, dot, normalize};
use crate::linalg::{Row, Table};

/// An example is held once its cluster leads by this score, which gives a confidence of about 0.7.
const MARGIN: f32 = 3.0;
/// A step divides each term's weight by its sum over all documents, plus this: about that of a few documents.
const LEAST_USAGE: f32 = 1.0;
/// Passes over the examples; those that contradict each other would go on for ever.
const MAX_PASSES: usize = 10;

/// A group of documents. A topic has one, or several after a merge.
#[derive(Clone)]
pub(crate) struct Cluster {
    /// The place of its topic among the model's, or of its subtopic among its topic's. None for documents that have none.
    pub owner: Option<usize>,
    /// Shared by the copies of a model until one changes it.
    pub stats: Arc<ClusterStats>,
}

impl Cluster {
    pub fn new(owner: Option<usize>, stats: ClusterStats) -> Self {
        Self { owner, stats: Arc::new(stats) }
    }

    pub fn stats_mut(&mut self) -> &mut ClusterStats {
        Arc::make_mut(&mut self.stats)
    }
}

#[derive(Clone)]
pub(crate) struct Classifier {
    /// Positions are seen from here.
    pub origin: Vec<f32>,
    pub clusters: Vec<Cluster>,
    /// How the clusters' statistics enter the scores.
    pub score_weights: ScoreWeights,
    /// The scores: those of the mixture, plus whatever else the teachers taught.
    pub linear: Linear,
    /// A unit centre in each row.
    pub centres: Table,
    pub calibration: Calibration,
}

impl Classifier {
    /// The mixture of `clusters` over so many `terms`.
    pub fn of_mixture(
        origin: Vec<f32>,
        clusters: Vec<Cluster>,
        score_weights: ScoreWeights,
        terms: usize,
        calibration: Calibration,
    ) -> Self {
        let linear = mixture(&clusters, score_weights, terms, origin.len());
        Self::new(origin, clusters, score_weights, linear, calibration)
    }

    pub fn new(
        origin: Vec<f32>,
        clusters: Vec<Cluster>,
        score_weights: ScoreWeights,
        linear: Linear,
        calibration: Calibration,
    ) -> Self {
        let mut centres = Dense::zeros(clusters.len(), origin.len());
        for (centre, cluster) in centres.values.chunks_exact_mut(origin.len()).zip(&clusters) {
            for sums in [&cluster.stats.founding, &cluster.stats.recent] {
                centre.iter_mut().zip(&sums.position).for_each(|(out, value)| *out += value);
            }
            normalize(centre);
        }
        Self { origin, clusters, score_weights, linear, centres: centres.into(), calibration }
    }

    /// A classifier of changed `clusters`, each with its trust, and with the old cluster from which it inherits what labels
    /// and anchors taught. `terms` gives the old column of each term.
    pub fn rebuilt(
        &self,
        clusters: Vec<(Cluster, f32, Option<usize>)>,
        score_weights: ScoreWeights,
        terms: &[Option<usize>],
    ) -> Self {
        let mut taught = mixture(&self.clusters, self.score_weights, self.linear.terms.len(), self.origin.len());
        taught.scale(-1.0);
        taught.add(1.0, &self.linear);
        let (clusters, trust, parents): (Vec<_>, Vec<_>, Vec<_>) = clusters.into_iter().collect();
        let calibration = Calibration { trust, ..self.calibration };
        let mut rebuilt = Self::of_mixture(self.origin.clone(), clusters, score_weights, terms.len(), calibration);
        rebuilt.linear.add_centred(&taught, &parents, terms);
        rebuilt
    }

    /// Its clusters as [`rebuilt`](Self::rebuilt) takes them.
    pub fn inherited(&self) -> Vec<(Cluster, f32, Option<usize>)> {
        let clusters = self.clusters.iter().cloned().zip(&self.calibration.trust).enumerate();
        clusters.map(|(index, (cluster, &trust))| (cluster, trust, Some(index))).collect()
    }

    pub fn len(&self) -> usize {
        self.clusters.len()
    }

    /// Sets the `probabilities` of the clusters for a text. Its `position` is seen from the origin; `spare` is a buffer.
    #[inline]
    pub fn predict(&self, row: Row, position: &[f32], probabilities: &mut Vec<f32>, spare: &mut Vec<f32>) {
        self.linear.score(row, position, probabilities, spare);
        self.calibration.apply(probabilities, row.values.len());
    }

    /// Changes the term weights so that each of `examples`, a text and a cluster, gets that cluster's owner. This is the
    /// passive-aggressive algorithm (Crammer and others 2006), with each step on a text's rarest terms, which few other
    /// texts have. Where examples contradict each other, the weights with the fewest mistakes are kept (Gallant 1990).
    pub fn hold(&mut self, examples: &[(Row, &[f32], usize)]) {
        let examples = Vec::from_iter(examples.iter().filter(|(row, ..)| !row.columns.is_empty()));
        let mut usage = vec![LEAST_USAGE; self.linear.terms.len()];
        for cluster in self.clusters.iter().filter(|_| !examples.is_empty()) {
            cluster.stats.sums().terms.row().iter().for_each(|(term, sum)| usage[term] += sum);
        }
        let (mut buffers, mut direction, mut best) =
            (Default::default(), Vec::new(), (usize::MAX, self.linear.clone()));
        for pass in 0..=MAX_PASSES {
            let leads: Vec<_> = examples
                .par_iter()
                .map_init(Default::default, |buffers, example| self.lead(example, buffers).0)
                .collect();
            let mistakes = leads.iter().filter(|&&lead| lead <= 0.0).count();
            if mistakes <= best.0 {
                best = (mistakes, self.linear.clone());
            }
            // Half the margin will do once it is reached, so that the passes end.
            let unsettled = Vec::from_iter(examples.iter().zip(leads).filter(|(_, lead)| *lead < MARGIN / 2.0));
            if unsettled.is_empty() || pass == MAX_PASSES {
                break;
            }
            for (example @ (row, _, cluster), _) in unsettled {
                let (lead, rival) = self.lead(example, &mut buffers);
                direction.clear();
                direction.extend(row.iter().map(|(term, value)| value / usage[term]));
                let step =
                    (MARGIN - lead).max(0.0) * dot(row.values, row.values).sqrt() / (2.0 * dot(row.values, &direction));
                self.linear.add_terms(*cluster, step, Row { values: &direction, ..*row });
                self.linear.add_terms(rival, -step, Row { values: &direction, ..*row });
            }
        }
        self.linear = best.1;
    }

    /// How far an example's cluster scores above the best one of another owner, and that one.
    fn lead(
        &self,
        &(row, position, cluster): &(Row, &[f32], usize),
        [scores, spare]: &mut [Vec<f32>; 2],
    ) -> (f32, usize) {
        self.linear.score(row, position, scores, spare);
        let (own, owner) = (scores[cluster], self.clusters[cluster].owner);
        scores
            .iter_mut()
            .zip(&self.clusters)
            .filter(|(_, other)| other.owner == owner)
            .for_each(|(score, _)| *score = f32::MIN);
        let rival = argmax(scores);
        (own - scores[rival], rival)
    }

    /// [`hold`](Self::hold)s each of `points` for which `labels` gives a cluster.
    pub fn hold_labels(&mut self, points: &Points, labels: &[Option<usize>]) {
        let example =
            |(row, label): (usize, &Option<usize>)| Some((points.terms.row(row), points.positions.row(row), (*label)?));
        self.hold(&Vec::from_iter(labels.iter().enumerate().filter_map(example)));
    }

    /// Whether every index is in range, for so many `owners` and `terms`, and positions of this `width`.
    pub fn is_consistent(&self, owners: usize, terms: usize, width: usize) -> bool {
        let is_sound = |cluster: &Cluster| {
            cluster.owner.is_none_or(|owner| owner < owners) && cluster.stats.is_consistent(terms, width)
        };
        self.len() > 0
            && self.origin.len() == width
            && self.clusters.iter().all(is_sound)
            && self.linear.has_shape(self.len(), terms, width)
            && self.centres.has_shape(self.len(), width)
            && self.calibration.trust.len() == self.len()
    }
}

fn mixture(clusters: &[Cluster], score_weights: ScoreWeights, terms: usize, width: usize) -> Linear {
    Linear::of_mixture(&Vec::from_iter(clusters.iter().map(|cluster| &*cluster.stats)), score_weights, terms, width)
}
