//! Blends the documents of an update into a model's statistics, and rebuilds its classifiers from those.

use super::themes::Themes;
use super::window::Window;
use crate::cluster::{ClusterParams, Effort, Mixture, Partition, Points, ScoreWeights, Sums};
use crate::fit::calibrate::{Assessment, succession};
use crate::fit::describe::Outline;
use crate::fit::novelty::NoveltyInput;
use crate::fit::seeds::corpus_share;
use crate::fit::topic_stats::Place;
use crate::linalg::kernels::{add_scaled, argmax, recentre};
use crate::model::predict::{
    Calibration, Classifier, Cluster, ClusterStats, NoveltyDetector, Predictor, seed_evidence,
};
use crate::params::ValidParams;
use crate::{Model, Topic};

/// A document's answer is this share that of its group in the window, whose other documents know words that it lacks.
const GROUP_SHARE: f32 = 0.5;
/// A document teaches a cluster if its answer gives that cluster this probability.
const CLEAR: f32 = 0.75;
/// The bounds on unfamiliar text follow the new documents once there are this many; quantiles of fewer are noise.
const MIN_FOR_BOUNDS: usize = 50;

/// A cluster in the making, as [`Classifier::rebuilt`] takes it.
type Entry = (Cluster, f32, Option<usize>);

/// The origin and the clusters of one cluster's subtopics.
type Below = (Vec<f32>, Vec<Entry>);

/// A model's clusters while an update changes them.
pub(super) struct Blend<'a> {
    old: &'a Predictor,
    params: &'a ValidParams,
    window: &'a Window,
    /// The text of each row.
    texts: &'a [&'a str],
    pub outlines: Vec<Outline>,
    clusters: Vec<Entry>,
    /// For each cluster.
    below: Vec<Option<Below>>,
    novelty: Vec<NoveltyDetector>,
    /// The rows that have taught a cluster.
    pub learned: Vec<usize>,
}

impl<'a> Blend<'a> {
    /// `outlines` are the model's topics, and after them those that labels add.
    pub fn new(model: &'a Model, window: &'a Window, texts: &'a [&'a str], outlines: Vec<Outline>) -> Self {
        let old = &model.predictor;
        let below = old
            .subclassifiers
            .iter()
            .map(|below| below.as_ref().map(|below| (below.origin.clone(), below.inherited())))
            .collect();
        let (clusters, novelty) = (old.classifier.inherited(), old.novelty.clone());
        let mut blend = Self {
            old,
            params: &model.params.0,
            window,
            texts,
            outlines,
            clusters,
            below,
            novelty,
            learned: Vec::new(),
        };
        // A new label has no cluster yet. Nor, in a model of format 1, has an empty category, and no seed is evidence.
        for place in 0..blend.outlines.len() {
            if !blend.clusters.iter().any(|entry| entry.0.owner == Some(place)) {
                let trust = old.classifier.calibration.trust.iter().sum::<f32>() / old.classifier.len() as f32;
                blend.push((Cluster::new(Some(place), ClusterStats::default()), trust, None), old.novelty[0].clone());
            }
            let seeds = seed_evidence(
                &window.featurizer.vocabulary,
                blend.outlines[place].known.as_ref().map_or(&[], |topic| &topic.seeds),
            );
            let own = Vec::from_iter(
                blend.clusters.iter_mut().map(|entry| &mut entry.0).filter(|cluster| cluster.owner == Some(place)),
            );
            if !seeds.columns.is_empty() && own.iter().all(|cluster| cluster.stats.seeds.columns.is_empty()) {
                own.into_iter().for_each(|cluster| cluster.stats_mut().seeds = seeds.clone());
            }
        }
        blend
    }

    fn push(&mut self, entry: Entry, novelty: NoveltyDetector) {
        self.clusters.push(entry);
        self.below.push(None);
        self.novelty.push(novelty);
    }

    /// The cluster of `place` that suits `row` best, and its subcluster if a subtopic is named.
    pub fn cluster_of(&self, (topic, subtopic): Place, row: usize) -> Option<(usize, Option<usize>)> {
        let subcluster = |cluster: usize| {
            self.below[cluster]
                .as_ref()?
                .1
                .iter()
                .position(|entry| entry.0.owner == subtopic)
                .filter(|_| subtopic.is_some())
        };
        let own = (0..self.clusters.len()).filter(|&cluster| {
            self.clusters[cluster].0.owner == Some(topic) && subtopic.is_some() == subcluster(cluster).is_some()
        });
        let probability = |cluster: &usize| self.window.probabilities.row(row).get(*cluster).copied().unwrap_or(0.0);
        own.max_by(|a, b| probability(a).total_cmp(&probability(b))).map(|cluster| (cluster, subcluster(cluster)))
    }

    /// Adds labelled rows, each with its cluster and perhaps subcluster, to what defines those.
    pub fn add_labelled(&mut self, labelled: &[(usize, (usize, Option<usize>))]) {
        for cluster in 0..self.clusters.len() {
            let members = Vec::from_iter(
                labelled
                    .iter()
                    .filter(|member| member.1.0 == cluster)
                    .map(|&(row, (_, subcluster))| (row, 1.0, subcluster)),
            );
            if self.clusters[cluster].2.is_none() && !members.is_empty() {
                self.novelty[cluster] = self.bounds(&Vec::from_iter(members.iter().map(|member| member.0)));
            }
            self.add(cluster, &members, |stats, sums| stats.founding = stats.founding.plus(1.0, sums));
        }
    }

    /// Adds the rows of known themes for which `is_new` holds to the clusters that the old model clearly gives them.
    pub fn add_known(&mut self, groups: &[Vec<usize>], is_new: impl Fn(usize) -> bool) {
        let (probabilities, mut members) = (&self.window.probabilities, vec![Vec::new(); self.clusters.len()]);
        for rows in groups {
            let of_group = probabilities.select(rows).mean();
            for &row in rows.iter().filter(|&&row| is_new(row)) {
                let mut answer = Vec::from_iter(of_group.iter().map(|probability| GROUP_SHARE * probability));
                add_scaled(&mut answer, 1.0 - GROUP_SHARE, probabilities.row(row));
                let (best, prediction) = (argmax(&answer), &self.window.predictions[row]);
                if answer[best] >= CLEAR && prediction.reason.is_none() {
                    members[best].push((row, answer[best], None));
                }
            }
        }
        let rows = Vec::from_iter(groups.iter().flatten().copied().filter(|&row| is_new(row)));
        let bounds = (rows.len() >= MIN_FOR_BOUNDS).then(|| self.bounds(&rows));
        for (cluster, members) in members.iter().enumerate().filter(|(_, members)| !members.is_empty()) {
            let share = members.len() as f32 / (members.len() as f32 + self.clusters[cluster].0.stats.sums().size);
            bounds.iter().for_each(|bounds| self.novelty[cluster] = self.novelty[cluster].blended(bounds, share));
            self.add(cluster, members, ClusterStats::add_recent);
        }
    }

    /// Gives `add` the sums of `members` of a cluster, and of each of its subclusters. A member is a row, its membership, and
    /// its subcluster, or none for the one that the old model gives it.
    fn add(&mut self, cluster: usize, members: &[(usize, f32, Option<usize>)], add: impl Fn(&mut ClusterStats, &Sums)) {
        if members.is_empty() {
            return;
        }
        let rows = Vec::from_iter(members.iter().map(|member| member.0));
        add(
            self.clusters[cluster].0.stats_mut(),
            &Sums::of(&self.window.points, members.iter().map(|member| (member.0, member.1))),
        );
        if let Some(((origin, subclusters), old)) =
            self.below[cluster].as_mut().zip(self.old.subclassifiers.get(cluster).and_then(Option::as_ref))
        {
            let points = self.window.points.select(&rows).seen_from(origin.clone());
            let scores =
                old.linear.score_all(&points.terms.with_columns_below(old.linear.terms.len()), &points.positions);
            let own = |index: usize| members[index].2.unwrap_or_else(|| argmax(&scores.row(index)[..old.len()]));
            for (subcluster, entry) in subclusters.iter_mut().enumerate() {
                let own = Vec::from_iter(
                    (0..members.len()).filter(|&index| own(index) == subcluster).map(|index| (index, members[index].1)),
                );
                if !own.is_empty() {
                    add(entry.0.stats_mut(), &Sums::of(&points, own));
                }
            }
        }
        self.learned.extend(rows);
    }

    /// Adds the new themes. One that belongs to a topic becomes its subtopic, if the model has any or that
    /// topic is a person's own.
    pub fn add_themes(&mut self, themes: &Themes, is_new: impl Fn(usize) -> bool) {
        for (cluster, rows) in &themes.related {
            let (stats, topic) = (self.clusters[*cluster].0.stats.clone(), self.clusters[*cluster].0.owner);
            let is_own = |topic: &Topic| topic.has_given_name || !topic.seeds.is_empty();
            let can_divide = self.old.subclassifiers.iter().any(Option::is_some)
                || topic.and_then(|topic| self.outlines[topic].known.as_ref()).is_some_and(is_own);
            let sums = Sums::of(&self.window.points, rows.iter().filter(|&&row| is_new(row)).map(|&row| (row, 1.0)));
            self.clusters[*cluster].0.stats_mut().add_recent(&sums);
            self.novelty[*cluster] = self.novelty[*cluster]
                .blended(&self.bounds(rows), sums.size / (sums.size + stats.sums().size).max(1.0));
            self.learned.extend(rows);
            let Some(topic) = topic.filter(|_| can_divide && stats.sums().size >= 1.0) else { continue };
            // The topic's other documents are a subcluster that has no subtopic.
            let rest = || {
                (
                    vec![0.0; self.window.points.origin.len()],
                    vec![(Cluster::new(None, ClusterStats::new(stats.sums().into_owned())), 1.0, None)],
                )
            };
            let (origin, subclusters) = self.below[*cluster].get_or_insert_with(rest);
            let points = self.window.points.select(rows).seen_from(origin.clone());
            let sums = Sums::of(&points, (0..rows.len()).map(|index| (index, 1.0)));
            let trust = succession(sums.size);
            subclusters.push((
                Cluster::new(Some(self.outlines[topic].subtopics.len()), ClusterStats::new(sums)),
                trust,
                None,
            ));
            self.outlines[topic].subtopics.push(Outline::default());
        }
        if themes.new.is_empty() {
            return;
        }
        let rows = themes.new.concat();
        let (bounds, trust) = (self.bounds(&rows), self.trust(&themes.new));
        for (rows, trust) in themes.new.iter().zip(trust) {
            let stats = ClusterStats::new(Sums::of(&self.window.points, rows.iter().map(|&row| (row, 1.0))));
            self.push((Cluster::new(Some(self.outlines.len()), stats), trust, None), bounds.clone());
            self.outlines.push(Outline::default());
        }
        self.learned.extend(rows);
    }

    /// The trust in each of the new `themes`, as a fit on their documents would have it.
    fn trust(&self, themes: &[Vec<usize>]) -> Vec<f32> {
        let points = self.window.own.points.select_centred(&themes.concat()).compact();
        if let [_] = themes {
            // It has been told apart from the old topics.
            return vec![succession(points.weights.iter().sum())];
        }
        let partition = Partition::hard(
            themes.iter().enumerate().flat_map(|(theme, rows)| rows.iter().map(move |_| theme)),
            themes.len(),
        );
        let resample = ClusterParams { effort: Effort::Quick, ..ClusterParams::new(None, self.params.seed) }.resample(
            &points,
            themes.len(),
            0,
        );
        Assessment::of(&points, &mut Mixture::of(&points, &partition), &partition, &[resample]).calibration.trust
    }

    /// The bounds on unfamiliar text, for documents like `rows`.
    fn bounds(&self, rows: &[usize]) -> NoveltyDetector {
        let Window { featurizer, own, points, .. } = self.window;
        let similarities = points
            .has_sentences
            .then(|| Mixture::left_out_cosines(&points.select(rows), &Partition::hard(rows.iter().map(|_| 0), 1)));
        let texts = Vec::from_iter(rows.iter().map(|&row| self.texts[row]));
        NoveltyInput { featurizer, is_marginal: &own.is_marginal, are_in_space: false }.fit(&texts, similarities)
    }

    /// The new predictor, which gives each of the `labelled` rows its cluster, and the outlines of its topics.
    pub fn build(self, labelled: &[(usize, (usize, Option<usize>))], is_steered: bool) -> (Predictor, Vec<Outline>) {
        let (old, Window { featurizer, points, .. }) = (self.old, self.window);
        let terms = Vec::from_iter(
            (0..featurizer.vocabulary.len()).map(|term| (term < old.featurizer.vocabulary.len()).then_some(term)),
        );
        let full = ScoreWeights::new(points.has_sentences, is_steered);
        // What documents teach beside seeds counts for more as they grow in number, and never for less than it did.
        let (documents, seeds) = self.clusters.iter().fold((0.0, 0), |sum, (cluster, ..)| {
            (sum.0 + cluster.stats.sums().size, sum.1 + cluster.stats.seeds.columns.len())
        });
        let grown = full.times(corpus_share(documents, seeds));
        let weights = if is_steered && grown.terms > old.classifier.score_weights.terms {
            grown
        } else {
            old.classifier.score_weights
        };
        let mut classifier = old.classifier.rebuilt(self.clusters, weights, &terms);
        classifier.hold(&Vec::from_iter(
            labelled.iter().map(|&(row, (cluster, _))| (points.terms.row(row), points.positions.row(row), cluster)),
        ));

        let rebuild = |(cluster, below): (usize, Option<Below>)| {
            let (origin, entries) = below?;
            let mut below = match old.subclassifiers.get(cluster).and_then(Option::as_ref) {
                Some(old) => old.rebuilt(entries, old.score_weights, &terms),
                None => {
                    let (clusters, trust) = entries.into_iter().map(|entry| (entry.0, entry.1)).unzip();
                    Classifier::of_mixture(origin, clusters, full, terms.len(), Calibration::of_mixture(trust))
                }
            };
            hold_subtopics(
                &mut below,
                points,
                labelled
                    .iter()
                    .filter(|member| member.1.0 == cluster)
                    .filter_map(|&(row, (_, subcluster))| Some((row, subcluster?))),
            );
            Some(below)
        };
        let subclassifiers = self.below.into_iter().enumerate().map(rebuild).collect();
        (
            Predictor::new(featurizer.clone(), classifier, subclassifiers, self.novelty, self.outlines.len()),
            self.outlines,
        )
    }
}

/// Makes `below` give each of the `labelled` rows its subcluster.
fn hold_subtopics(below: &mut Classifier, points: &Points, labelled: impl Iterator<Item = (usize, usize)>) {
    let centred = |(row, subcluster): (usize, usize)| {
        let mut position = points.positions.row(row).to_vec();
        recentre(&mut position, &below.origin);
        (row, position, subcluster)
    };
    let examples = Vec::from_iter(labelled.map(centred));
    below.hold(&Vec::from_iter(
        examples.iter().map(|(row, position, subcluster)| (points.terms.row(*row), &position[..], *subcluster)),
    ));
}
