//! Finds the themes of an update that the old model doesn't know.
//!
//! One short text is rarely refused, so the documents are clustered afresh and whole clusters are compared with the old
//! topics. A cluster is a new theme if its words are far commoner than the old model expects or it refuses most of its
//! texts, and no old topic or subtopic is much like it.

use super::window::Window;
use crate::cluster::{Sums, quick_search};
use crate::fit::novelty::quantile;
use crate::linalg::SparseVector;
use crate::linalg::kernels::{argmax, dot};
use crate::model::predict::Predictor;

// These were chosen on sixteen weekly updates of a news stream, and on updates with the texts of other fields.
/// The documents are clustered into this many times √n groups.
const GROUPS_PER_ROOT: f32 = 1.5;
const EM_STEPS: usize = 5;
/// A theme has this many documents, and one in this many. A handful is not yet a theme.
const MIN_DOCUMENTS: usize = 5;
const ONE_IN: usize = 150;
/// A word is explained as far as it is at most this many times as common as expected.
const USUAL_EXCESS: f32 = 2.0;
/// What earlier updates added counts this much in that expectation, so that a theme which comes slowly is still noticed.
const RECENT_WEIGHT: f32 = 0.2;
/// A group is surprising if this share of its words is not explained.
const SURPRISING: f32 = 0.25;
/// Less is enough for one that belongs to no old topic, if it is this many times the surprise of the window's usual groups,
/// those at this quantile, and at least this much. Long texts leave less unexplained by chance than headlines do.
const ABOVE_USUAL: f32 = 3.0;
const USUAL_QUANTILE: f32 = 0.25;
const LEAST_SURPRISING: f32 = 0.12;
/// A group belongs to an old topic if it is as near to it as old topics usually are to each other, a cosine that is kept
/// within these bounds. New groups that are as near to each other make one topic. Halfway from there to 1, a group is
/// the old topic or subtopic itself.
const RELATED: std::ops::RangeInclusive<f32> = 0.25..=0.5;
/// From this cosine, new groups also make one topic if they are nearer to each other than to any old one, as two sports are.
const KINDRED: f32 = 0.38;
/// With sentence vectors, cosines are between positions, and higher by this much.
const MEANING_OFFSET: f32 = 0.2;
/// A theme also belongs to a category if its documents hold that category's seeds: this share of those that hold any, and
/// this share of all.
const SEEDED: f32 = 0.6;
const MIN_SEEDED: f32 = 0.3;
/// The most topics that one update adds: as many as a fit chooses.
const MAX_NEW_TOPICS: usize = 25;

/// What the rows of a window are about.
#[derive(Default)]
pub(super) struct Themes {
    /// The groups that the old clusters explain.
    pub known: Vec<Vec<usize>>,
    /// New themes that belong to an old cluster, with that cluster.
    pub related: Vec<(usize, Vec<usize>)>,
    /// New themes that belong to none.
    pub new: Vec<Vec<usize>>,
}

/// Groups the rows for which `is_free` holds. A new theme has at least `min_size` documents.
pub(super) fn find(
    old: &Predictor,
    window: &Window,
    is_free: impl Fn(usize) -> bool,
    min_size: usize,
    seed: u64,
) -> Themes {
    let Window { own, points, .. } = window;
    // A repeated text is a group as it stands.
    let (repeated, rows): (Vec<_>, Vec<_>) =
        (0..points.len()).filter(|&row| is_free(row)).partition(|&row| points.weights[row] > 1.0);
    let mut groups = Vec::from_iter(repeated.into_iter().map(|row| vec![row]));
    if !rows.is_empty() {
        let count = ((GROUPS_PER_ROOT * (rows.len() as f32).sqrt()) as usize).min(rows.len() / MIN_DOCUMENTS).max(1);
        let found = quick_search(&own.points.select(&rows).compact(), count, EM_STEPS, seed).groups();
        groups.extend(
            found
                .into_iter()
                .filter(|group| !group.is_empty())
                .map(|group| group.into_iter().map(|index| rows[index]).collect()),
        );
    }

    let (unexplained, judge) =
        (unexplained(old, window), Likeness { by_meaning: points.has_sentences, terms: points.terms.width() });
    let (mut themes, mut candidates) = (Themes::default(), vec![Vec::new(); old.classifier.len() + 1]);
    let (old_sums, related) = (old_sums(old), judge.usual_cosine(old));
    let same = (1.0 + related) / 2.0;
    let surprise = |sums: &Sums| {
        sums.terms.row().iter().map(|(term, sum)| sum * unexplained[term]).sum::<f32>()
            / sums.terms.sum().max(f32::MIN_POSITIVE)
    };
    let sums = Vec::from_iter(groups.iter().map(|rows| Sums::of(points, rows.iter().map(|&row| (row, 1.0)))));
    let mut surprises = Vec::from_iter(sums.iter().map(surprise));
    let stands_out = (ABOVE_USUAL * quantile(&mut surprises, USUAL_QUANTILE)).clamp(LEAST_SURPRISING, SURPRISING);
    for (rows, sums) in groups.into_iter().zip(sums) {
        let cosines = judge.cosines(&sums, old_sums.iter().map(|(_, sums)| sums));
        let (cluster, cosine) = (old_sums[argmax(&cosines)].0, cosines[argmax(&cosines)]);
        let is_apart_in_meaning = judge.by_meaning && cosine < related;
        // Among many documents of the old topics, a new theme's words stand out less, but its texts are still refused.
        let is_refused = 2 * rows.iter().filter(|&&row| window.predictions[row].reason.is_some()).count() > rows.len();
        let is_surprising = surprise(&sums) >= if cosine < related { stands_out } else { SURPRISING };
        if cosine >= same || !(is_surprising || is_apart_in_meaning || is_refused) {
            themes.known.push(rows);
        } else {
            candidates[if cosine >= related { cluster } else { old.classifier.len() }].push((rows, sums));
        }
    }
    let to_join = |sums: &Sums| {
        judge.cosines(sums, old_sums.iter().map(|(_, sums)| sums)).into_iter().fold(KINDRED, f32::max).min(related)
    };
    let least = min_size.max(MIN_DOCUMENTS).max(points.len() / ONE_IN) as f32;
    for (nearest, groups) in candidates.into_iter().enumerate() {
        for rows in judge.join(groups, to_join) {
            let (category, own_share, any_share) = seed_users(old, window, &rows);
            let is_seeded = own_share >= MIN_SEEDED.max(SEEDED * any_share);
            let is_large = rows.iter().map(|&row| own.copies[row]).sum::<f32>() >= least;
            match is_seeded.then_some(category).or((nearest < old.classifier.len()).then_some(nearest)) {
                Some(parent) if is_large => themes.related.push((parent, rows)),
                // Documents that use the seeds of many categories, and of none in particular, are a mixture of those.
                _ if any_share >= SEEDED => themes.known.push(rows),
                None if is_large => themes.new.push(rows),
                _ => {}
            }
        }
    }
    themes
}

/// The sums of each old cluster and of each of its subclusters, with that cluster. A subcluster's positions are moved
/// back to its cluster's origin.
fn old_sums(old: &Predictor) -> Vec<(usize, Sums)> {
    let mut all = Vec::new();
    for (index, (cluster, below)) in old.classifier.clusters.iter().zip(&old.subclassifiers).enumerate() {
        all.push((index, cluster.stats.sums().into_owned()));
        for (below, subcluster) in
            below.iter().flat_map(|below| below.clusters.iter().map(move |subcluster| (below, subcluster)))
        {
            all.push((index, subcluster.stats.sums().seen_from_parent(&below.origin)));
        }
    }
    all
}

/// For each term, the share of its weight in the window that the old model does not expect, given where it puts the rows.
fn unexplained(old: &Predictor, window: &Window) -> Vec<f32> {
    let (terms, clusters) = (&window.points.terms, &old.classifier.clusters);
    let (mut observed, mut documents, mut mass) =
        (vec![0.0; terms.width()], vec![0; terms.width()], vec![0.0; clusters.len()]);
    for ((row, weight), probabilities) in terms.rows().zip(&window.points.weights).zip(window.probabilities.rows()) {
        for (term, value) in row.iter() {
            observed[term] += weight * value;
            documents[term] += *weight as usize;
        }
        mass[argmax(probabilities)] += weight * row.values.iter().sum::<f32>();
    }
    let mut expected = vec![0.0; terms.width()];
    for (cluster, mass) in clusters.iter().zip(mass) {
        let sums = cluster.stats.founding.plus(RECENT_WEIGHT, &cluster.stats.recent);
        let rate = mass / sums.terms.sum().max(f32::MIN_POSITIVE);
        sums.terms.row().iter().for_each(|(term, sum)| expected[term] += rate * sum);
    }
    // Any document has rare words of its own, so the first use of a word is no surprise.
    let share = |term: usize| 1.0 - USUAL_EXCESS * expected[term] / observed[term] - 1.0 / documents[term] as f32;
    (0..terms.width()).map(|term| if documents[term] > 0 { share(term).max(0.0) } else { 0.0 }).collect()
}

/// The cluster whose seeds speak most for `rows`, the share of them that hold one of its seeds, and the share that hold any.
fn seed_users(old: &Predictor, window: &Window, rows: &[usize]) -> (usize, f32, f32) {
    let mut holds_any = vec![false; rows.len()];
    let mut hits = |seeds: &SparseVector| {
        let (mut weight, mut users) = (0.0, 0.0);
        for (&row, holds_any) in rows.iter().zip(&mut holds_any).filter(|_| !seeds.columns.is_empty()) {
            let own = window
                .points
                .terms
                .row(row)
                .iter()
                .filter(|(term, _)| seeds.columns.binary_search(&(*term as u32)).is_ok());
            let hit: f32 = own.map(|entry| entry.1).sum();
            (weight, users, *holds_any) = (weight + hit, users + f32::from(hit > 0.0), *holds_any || hit > 0.0);
        }
        (weight, users / rows.len() as f32)
    };
    let (weights, shares): (Vec<f32>, Vec<f32>) =
        old.classifier.clusters.iter().map(|cluster| hits(&cluster.stats.seeds)).unzip();
    let best = argmax(&weights);
    (best, shares[best], holds_any.iter().filter(|&&holds| holds).count() as f32 / rows.len() as f32)
}

/// Compares groups of documents by their sums.
struct Likeness {
    /// Whether by positions, which hold sentence vectors, or else by terms.
    by_meaning: bool,
    terms: usize,
}

impl Likeness {
    /// The cosine of `sums` to each of `others`.
    fn cosines<'a>(&self, sums: &Sums, others: impl Iterator<Item = &'a Sums>) -> Vec<f32> {
        let mut dense = vec![0.0; self.terms];
        sums.terms.row().iter().for_each(|(term, sum)| dense[term] = sum);
        let cosine = |other: &Sums| match self.by_meaning {
            _ if other.size < 1.0 => 0.0,
            true => dot(&sums.position, &other.position) / (self.length(sums) * self.length(other)) - MEANING_OFFSET,
            false => {
                other.terms.row().iter().map(|(term, sum)| sum * dense[term]).sum::<f32>()
                    / (self.length(sums) * self.length(other))
            }
        };
        others.map(cosine).collect()
    }

    /// The median cosine of an old cluster to the nearest other, within the bounds of [`RELATED`].
    fn usual_cosine(&self, old: &Predictor) -> f32 {
        let sums = Vec::from_iter(old.classifier.clusters.iter().map(|cluster| cluster.stats.sums()));
        let nearest = |index: usize| {
            let others = sums.iter().enumerate().filter(|(other, _)| *other != index).map(|(_, sums)| &**sums);
            self.cosines(&sums[index], others).into_iter().fold(0.0, f32::max)
        };
        let mut cosines = Vec::from_iter((0..sums.len()).map(nearest));
        cosines.sort_by(f32::total_cmp);
        cosines[(cosines.len() - 1) / 2].clamp(*RELATED.start(), *RELATED.end())
    }

    /// The length of a sum of unit vectors, without the part that each has with itself, which is sampling noise and would
    /// make a small group unlike everything. At least half of the length is kept.
    fn length(&self, sums: &Sums) -> f32 {
        let values = if self.by_meaning { &sums.position } else { &sums.terms.values };
        let square = dot(values, values);
        (square - sums.size).max(square / 4.0).sqrt().max(f32::MIN_POSITIVE.sqrt())
    }

    /// Joins the most alike `groups` as long as their cosine reaches the `least` of both, or they are too many.
    fn join(&self, groups: Vec<(Vec<usize>, Sums)>, least: impl Fn(&Sums) -> f32) -> Vec<Vec<usize>> {
        type Group = (Vec<usize>, Sums, f32);
        let group = |(rows, sums): (Vec<usize>, Sums)| {
            let least = least(&sums);
            (rows, sums, least)
        };
        let to_earlier = |groups: &[Group], index: usize| {
            let cosines = self.cosines(&groups[index].1, groups[..index].iter().map(|group| &group.1));
            Vec::from_iter(cosines.iter().zip(groups).map(|(cosine, other)| cosine - other.2.max(groups[index].2)))
        };
        let mut groups = Vec::from_iter(groups.into_iter().map(group));
        let mut margins = Vec::from_iter((0..groups.len()).map(|index| to_earlier(&groups, index)));
        loop {
            let pairs = margins.iter().enumerate().skip(1).map(|(b, row)| (argmax(row), b, row[argmax(row)]));
            let best =
                pairs.max_by(|x, y| x.2.total_cmp(&y.2)).filter(|pair| pair.2 >= 0.0 || groups.len() > MAX_NEW_TOPICS);
            let Some((a, b, _)) = best else { return groups.into_iter().map(|group| group.0).collect() };
            let [second, first] = [b, a].map(|index| {
                margins.remove(index);
                margins[index..].iter_mut().for_each(|row| _ = row.remove(index));
                groups.remove(index)
            });
            groups.push(group(([first.0, second.0].concat(), first.1.plus(1.0, &second.1))));
            margins.push(to_earlier(&groups, groups.len() - 1));
        }
    }
}
