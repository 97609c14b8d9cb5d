//! The teacher of a fit with categories: their seed words and examples.
//!
//! A document's score for a category is the evidence of the seeds that it holds, plus its cosine to the category's anchor,
//! plus that of a mixture which EM fits around those two. All three are linear, so the saved classifier is the teacher
//! itself. What the corpus teaches counts for more as it grows beside the seeds.

use super::calibrate::Taught;
use super::training::TrainingSet;
use crate::cluster::{ClusterParams, Guide, Membership, Mixture, Partition, Points, Sums};
use crate::evaluate::best_match;
use crate::linalg::SparseVector;
use crate::linalg::dense::Dense;
use crate::linalg::kernels::{add_scaled, argmax, dot, normalize, padded, recentre};
use crate::model::predict::{Calibration, Classifier, Cluster, ClusterStats, Linear, Temperature, seed_evidence};
use crate::params::{Category, ValidParams};
use crate::vectorize::Vectorizer;
use crate::{Error, Progress, Result};

// These were chosen for accuracy on news sections and macro-F1 on the corpora with named categories.
/// The corpus counts n / (n + this · s), for n documents and s seeds.
const DOCUMENTS_PER_SEED: f32 = 0.1;
/// What one standard deviation of cosine to an anchor adds to a score: enough to stop drift, little enough that a
/// document's own words can overrule a loose seed.
const PULL: f32 = 2.5;
/// With this many seeds it adds half as much: a long list holds its category in place by itself.
const FEW_SEEDS: f32 = 20.0;
/// What it adds for the cosine to the mean sentence vector of the seeds.
const MEANING_PULL: f32 = 4.0;
/// What the logarithm of the number of documents that use a category's seeds adds. Without it, a rare category would be
/// filled up with others' documents.
const SIZE_WEIGHT: f32 = 2.2;
const EM_STEPS: usize = 8;
/// Such a cosine usually has this standard deviation, which is assumed until so many documents say otherwise.
const USUAL_DEVIATION: f32 = 0.1;
const ASSUMED_DOCUMENTS: f32 = 30.0;
/// With an embedder, a category is present if a document has this cosine to its seeds; unrelated texts stay below it.
const NEAR: f32 = 0.2;
/// A category is fully trusted if this share of its documents, and of all documents, hold a seed of their category.
const FULL_COVERAGE: f32 = 0.3;
/// Below this trust, its seeds are too thin to place it.
pub(super) const THIN: f32 = 0.5;
const MIN_TRUST: f32 = 0.1;

/// How much of its full weight what so many `documents` teach has, beside so many `seeds`.
pub(super) fn corpus_share(documents: f32, seeds: usize) -> f32 {
    documents / (documents + DOCUMENTS_PER_SEED * seeds as f32).max(1.0)
}

/// What points to one category.
#[derive(Default)]
struct Anchor {
    seeds: SparseVector,
    /// The rows that hold a seed, and the unit direction of those and of the seeds themselves.
    users: Vec<usize>,
    direction: Vec<f32>,
    /// With an embedder, the unit direction of the seeds' sentence vectors.
    meaning: Option<Vec<f32>>,
}

/// The categories of a fit, and the clusters that were discovered beside them.
pub(super) struct Seeds<'a> {
    points: &'a Points,
    anchors: Vec<Anchor>,
    /// The rows of each further cluster.
    pub beside: Vec<Vec<usize>>,
    /// How many clusters, from the first, have a topic.
    pub topics: usize,
    /// Whether anything in the corpus points to each cluster.
    pub is_present: Vec<bool>,
    share: f32,
}

impl<'a> Seeds<'a> {
    /// The set's labels are places in `categories`.
    pub fn new(
        params: &ValidParams,
        set: &'a TrainingSet,
        categories: &[Category],
        progress: &dyn Progress,
    ) -> Result<Self> {
        let points = &set.points;
        let mut anchors = Vec::from_iter(categories.iter().map(|category| Anchor::of(set, &category.seeds())));
        anchors
            .iter_mut()
            .zip(meanings(set, categories, progress)?)
            .for_each(|(anchor, meaning)| anchor.meaning = meaning);
        let is_near = |meaning: &Vec<f32>| points.positions.rows().any(|position| dot(position, meaning) > NEAR);
        let mut is_present = Vec::from_iter(
            anchors.iter().map(|anchor| !anchor.users.is_empty() || anchor.meaning.as_ref().is_some_and(is_near)),
        );
        set.labels.iter().flatten().for_each(|&category| is_present[category] = true);
        let seeds = anchors.iter().map(|anchor| anchor.seeds.columns.len()).sum();
        if seeds == 0 && !is_present.contains(&true) {
            return Err(Error::NoCategoryMatches);
        }
        let share = corpus_share(points.len() as f32, seeds);
        let mut seeds = Self { points, anchors, beside: Vec::new(), topics: categories.len(), is_present, share };
        seeds.discover_beside(params, &set.labels)?;
        Ok(seeds)
    }

    /// Finds the topics that `--topics` asks for beyond the categories that are present.
    fn discover_beside(&mut self, params: &ValidParams, labels: &[Option<usize>]) -> Result<()> {
        let (points, categories) = (self.points, self.anchors.len());
        let present = Vec::from_iter((0..categories).filter(|&category| self.is_present[category]));
        let total = match params.topics.fixed() {
            Some(count) if count < present.len() => {
                return Err(Error::invalid(
                    "topics",
                    count,
                    format!("at least the number of categories, {}", present.len()),
                ));
            }
            Some(count) if count > present.len().max(points.len()) => {
                return Err(Error::TooFewDocuments { topics: count, documents: points.len() });
            }
            Some(count) if count > present.len() => Some(count),
            // One category has nothing to be told apart from, so the rest of the corpus becomes clusters without a topic.
            _ if present.len() <= 1 && points.len() > 0 => None,
            _ => return Ok(()),
        };
        let groups = ClusterParams::new(total, params.seed).partition(points).groups();
        let evidence = self.evidence(labels, self.share).1;
        let affinity = |category: usize, rows: &Vec<usize>| {
            // The matching takes whole numbers above zero.
            const OFFSET: f32 = 1000.0;
            let mean = rows.iter().map(|&row| evidence.row(row)[category]).sum::<f32>() / rows.len().max(1) as f32;
            (OFFSET * (mean + OFFSET)) as usize
        };
        let taken = best_match(&Vec::from_iter(
            present.iter().map(|&category| groups.iter().map(|rows| affinity(category, rows)).collect()),
        ));
        // A group that uses the one category's seeds half as often as the corpus does, or the same words as their users,
        // is more of that category.
        let is_apart = |rows: &Vec<usize>| {
            let users = present.first().map_or(&[][..], |&category| &self.anchors[category].users);
            let here = rows.iter().filter(|row| users.binary_search(row).is_ok()).count();
            let sums = |rows: &[usize]| Sums::of(points, rows.iter().map(|&row| (row, 1.0)));
            total.is_some()
                || (2 * here * points.len() <= users.len() * rows.len() && !sums(rows).is_like(&sums(users)))
        };
        let free = groups
            .into_iter()
            .enumerate()
            .filter(|(group, rows)| !taken.contains(&Some(*group)) && !rows.is_empty() && is_apart(rows));
        self.beside = free.map(|(_, rows)| rows).collect();
        self.topics += if total.is_some() { self.beside.len() } else { 0 };
        self.is_present.resize(self.clusters(), true);
        Ok(())
    }

    pub fn clusters(&self) -> usize {
        self.anchors.len() + self.beside.len()
    }

    pub fn has_seeds(&self) -> bool {
        self.anchors.iter().any(|anchor| !anchor.seeds.columns.is_empty())
    }

    /// The anchors' part of the scores, and what it and the seeds give each document. [`PULL`] counts by `pull_share`.
    fn evidence(&self, labels: &[Option<usize>], pull_share: f32) -> (Linear, Dense) {
        let (points, count) = (self.points, self.clusters());
        let mut examples = [&vec![Vec::new(); self.anchors.len()][..], &self.beside].concat();
        labels
            .iter()
            .enumerate()
            .for_each(|(row, label)| label.iter().for_each(|&category| examples[category].push(row)));
        let log_size = |anchor: &Anchor| (!anchor.users.is_empty()).then(|| (anchor.users.len() as f32 + 1.0).ln());
        let sizes = Vec::from_iter(self.anchors.iter().filter_map(log_size));
        let usual_size = sizes.iter().sum::<f32>() / sizes.len() as f32;

        let (mut anchored, none) =
            (Linear::zeros(count, points.terms.width(), points.positions.width), Anchor::default());
        for (cluster, rows) in examples.iter().enumerate() {
            let anchor = self.anchors.get(cluster).unwrap_or(&none);
            let mut direction = points.positions.select(rows).mean();
            normalize(&mut direction);
            direction.iter_mut().zip(&anchor.direction).for_each(|(out, value)| *out += value);
            normalize(&mut direction);
            let pull = pull_share * PULL * FEW_SEEDS / (FEW_SEEDS + anchor.seeds.columns.len() as f32);
            let pulls =
                [(&direction, pull)].into_iter().chain(anchor.meaning.iter().map(|meaning| (meaning, MEANING_PULL)));
            for (direction, pull) in pulls {
                let (mean, deviation) = moments(points.positions.rows().map(|position| dot(position, direction)));
                anchored.add_position(cluster, pull / deviation, direction);
                anchored.bias[cluster] -= pull / deviation * mean;
            }
            anchored.bias[cluster] += self.share * SIZE_WEIGHT * log_size(anchor).map_or(0.0, |size| size - usual_size);
        }
        let mut with_seeds = anchored.clone();
        self.add_seeds(&mut with_seeds);
        (anchored, with_seeds.score_all(&points.terms, &points.positions))
    }

    pub fn add_seeds(&self, linear: &mut Linear) {
        self.anchors
            .iter()
            .enumerate()
            .for_each(|(cluster, anchor)| linear.add_terms(cluster, 1.0, anchor.seeds.row()));
    }

    /// EM around the anchors. Returns their part of the scores, the documents' answers, and each one's left-out probabilities.
    pub fn refine(&self, labels: &[Option<usize>]) -> (Linear, Partition, Dense) {
        // A lone category is all of the corpus, on either side of its anchor.
        let is_alone = self.is_present.iter().filter(|&&is_present| is_present).count() == 1;
        let (anchored, mut evidence) = self.evidence(labels, if is_alone { 0.0 } else { self.share });
        let (points, count) = (self.points, self.clusters());
        for scores in evidence.values.chunks_exact_mut(padded(count)) {
            let is_present = self.is_present.iter().chain(std::iter::repeat(&false));
            scores
                .iter_mut()
                .zip(is_present)
                .filter(|(_, is_present)| !**is_present)
                .for_each(|(score, _)| *score = f32::MIN / 4.0);
        }
        let start = |(scores, label): (&[f32], &Option<usize>)| {
            label.map_or_else(|| Membership::from_scores(scores).0, Membership::only)
        };
        let mut partition = Partition { members: evidence.rows().zip(labels).map(start).collect(), count };
        let (guide, mut mixture) =
            (Guide { evidence: Some(evidence), pinned: labels.to_vec(), share: self.share }, Mixture::default());
        let mut probabilities = Dense::zeros(points.len(), padded(count));
        if points.len() > 0 {
            mixture.refine(points, &mut partition, &guide, EM_STEPS);
            mixture.update(points, &partition);
            let rows = mixture.map_scores(points, &partition, |row, scores, _| {
                guide.apply(row, scores);
                Temperature::OF_MIXTURE.softmax(&mut scores[..count], points.terms.row(row).columns.len());
                scores[..count].to_vec()
            });
            probabilities.for_each_row(&|row, out| out[..count].copy_from_slice(&rows[row]));
        }
        (anchored, partition, probabilities)
    }

    /// The clusters that the documents' answers make.
    pub fn clusters_of(&self, partition: &Partition) -> Vec<Cluster> {
        let cluster = |(index, sums): (usize, Sums)| {
            let seeds = self.anchors.get(index).map(|anchor| anchor.seeds.clone()).unwrap_or_default();
            Cluster::new((index < self.topics).then_some(index), ClusterStats { seeds, ..ClusterStats::new(sums) })
        };
        Sums::of_each(self.points, partition).into_iter().enumerate().map(cluster).collect()
    }

    /// `labels` gives the category of each example.
    pub fn teach(&self, labels: &[Option<usize>]) -> Taught {
        let (points, (anchored, partition, probabilities)) = (self.points, self.refine(labels));
        let calibration = Calibration::of_mixture(self.trust(&partition, labels));
        let confidence = |(row, probabilities): (usize, &[f32])| {
            let best = argmax(probabilities);
            calibration.spread(best, points.terms.row(row).columns.len())(probabilities[best])
        };
        let confidence = probabilities.rows().enumerate().map(confidence).sum::<f32>() / points.len().max(1) as f32;
        let weights = points.score_weights.times(self.share);
        let mut classifier = Classifier::of_mixture(
            points.origin.clone(),
            self.clusters_of(&partition),
            weights,
            points.terms.width(),
            calibration,
        );
        classifier.linear.add(1.0, &anchored);
        classifier.hold_labels(points, labels);
        Taught { classifier, partition, confidence }
    }

    /// A category that few of its documents point to by a seed was placed by EM alone, and may be any cluster of the corpus.
    fn trust(&self, partition: &Partition, labels: &[Option<usize>]) -> Vec<f32> {
        let groups = partition.groups();
        let covered = |(anchor, rows): (&Anchor, &Vec<usize>)| {
            let is_placed_otherwise = anchor.meaning.is_some() || rows.iter().any(|&row| labels[row].is_some());
            if is_placed_otherwise {
                rows.len()
            } else {
                rows.iter().filter(|row| anchor.users.binary_search(row).is_ok()).count()
            }
        };
        let counts = Vec::from_iter(self.anchors.iter().zip(&groups).map(|pair| (covered(pair), pair.1.len())));
        // One covered document is added, so that a category with none is trusted for its seeds.
        let support = |(covered, all): (usize, usize)| {
            ((covered + 1) as f32 / (all + 1) as f32 / FULL_COVERAGE).clamp(MIN_TRUST, 1.0)
        };
        let overall = support(counts.iter().fold((0, 0), |sum, count| (sum.0 + count.0, sum.1 + count.1)));
        let discovered = self.beside.iter().map(|rows| super::calibrate::succession(rows.len() as f32));
        counts.into_iter().map(|count| support(count).min(overall)).chain(discovered).collect()
    }
}

impl Anchor {
    fn of(set: &TrainingSet, seeds: &[String]) -> Self {
        let (TrainingSet { featurizer, points, .. }, text) = (set, seeds.join(", "));
        let evidence = seed_evidence(&featurizer.vocabulary, seeds);
        let mut weights = vec![0.0; points.terms.width()];
        evidence.row().iter().for_each(|(term, weight)| weights[term] = weight);
        let hits: Vec<f32> =
            points.terms.rows().map(|row| row.iter().map(|(term, value)| value * weights[term]).sum()).collect();
        let users = Vec::from_iter((0..points.len()).filter(|&row| hits[row] > 0.0));
        let mut direction = points.positions.weighted_sum(|row| hits[row]);
        normalize(&mut direction);
        if !users.is_empty() {
            let mut own = featurizer.positions(&Vectorizer::matrix(&featurizer.vocabulary, &[&text]), None);
            recentre(&mut own.values, &points.origin);
            add_scaled(&mut direction, 1.0, &own.values);
        }
        Self { seeds: evidence, users, direction, meaning: None }
    }
}

/// With an embedder, the direction of each category's seeds among positions: their mean sentence vector, seen from the mean
/// of all categories, since single words have much in common that documents lack.
fn meanings(set: &TrainingSet, categories: &[Category], progress: &dyn Progress) -> Result<Vec<Option<Vec<f32>>>> {
    let featurizer = &set.featurizer;
    let Some(sentences) = featurizer.sentences.as_ref().filter(|sentences| sentences.encoder.embedder().is_some())
    else {
        return Ok(Vec::new());
    };
    let (latent, mut means) = (featurizer.space.axes.width, Vec::new());
    for seeds in categories.iter().map(Category::seeds) {
        let mut mean = sentences.encoder.encode(&seeds, progress)?.mean();
        means.push((normalize(&mut mean) > 0.0).then_some(mean));
    }
    let known = Vec::from_iter(means.iter().flatten().map(Vec::as_slice));
    let origin = match known.len() {
        0 | 1 => sentences.origins[latent..].to_vec(),
        _ => Dense::from_rows(known.into_iter(), featurizer.width() - latent).mean(),
    };
    let direction = |mut mean: Vec<f32>| {
        recentre(&mut mean, &origin);
        [vec![0.0; latent], mean].concat()
    };
    Ok(means.into_iter().map(|mean| mean.map(direction)).collect())
}

/// The mean and the standard deviation of some cosines, drawn towards the usual ones where they are few.
fn moments(cosines: impl Iterator<Item = f32>) -> (f32, f32) {
    let assumed = (ASSUMED_DOCUMENTS, 0.0, ASSUMED_DOCUMENTS * USUAL_DEVIATION * USUAL_DEVIATION);
    let (count, sum, squares) =
        cosines.fold(assumed, |sums, cosine| (sums.0 + 1.0, sums.1 + cosine, sums.2 + cosine * cosine));
    (sum / count, (squares / count - (sum / count).powi(2)).sqrt())
}
