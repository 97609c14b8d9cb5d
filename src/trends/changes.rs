//! What rose and fell, and where each topic peaked, allowing for chance.

use serde::Serialize;

use super::period::Period;
use super::slices::Slice;
use crate::Topic;
use crate::spelled::spelled;
use crate::stats::{Proportion, SIGNIFICANCE, adjust_p_values};

/// Which way a topic's share moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// Up, by more than chance.
    Rose,
    /// Down, by more than chance.
    Fell,
    /// No more than chance would move it.
    Steady,
}

spelled!(Direction as "change" { "rose" => Rose, "fell" => Fell, "steady" => Steady });

/// One topic's share in two periods or groups.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TopicChange<'m> {
    /// The group within which two periods are compared, if documents are counted by both.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// The first period or group; "the rest" where a group is compared with all others.
    pub from: String,
    /// The second.
    pub to: String,
    /// The topic's name; none for the documents with no topic.
    pub topic: Option<&'m str>,
    /// Its id.
    pub topic_id: Option<u32>,
    /// Which way its share moved.
    pub change: Direction,
    /// Its documents in the first.
    pub from_count: usize,
    /// Their share of all documents there.
    pub from_share: f64,
    /// Its documents in the second.
    pub to_count: usize,
    /// Their share of all documents there.
    pub to_share: f64,
    /// `to_share − from_share`.
    pub difference: f64,
    /// The lower end of the difference's 95% interval.
    pub difference_low: f64,
    /// Its upper end.
    pub difference_high: f64,
    /// From Fisher's exact test, adjusted for the number of changes that were tested (Benjamini–Hochberg).
    pub p_value: f64,
}

/// The period in which a topic's share stood furthest above its share at other times, by more than chance.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Peak<'m> {
    /// The topic's name; none for the documents with no topic.
    pub topic: Option<&'m str>,
    /// Its id.
    pub topic_id: Option<u32>,
    /// The period's name.
    pub period: String,
    /// The topic's documents then.
    pub count: usize,
    /// Their share of all documents then.
    pub share: f64,
    /// The topic's share of the documents of all other periods.
    pub usual_share: f64,
    /// How many standard errors apart the two shares are.
    pub z_score: f64,
}

/// Two named sets of documents to compare.
pub(super) struct Pair {
    pub group: Option<String>,
    pub from: (String, Slice),
    pub to: (String, Slice),
}

/// Every topic that has a document in a pair: first those that changed, each kind from the clearest difference down.
pub(super) fn changes<'m>(pairs: impl IntoIterator<Item = Pair>, topics: &[Option<&'m Topic>]) -> Vec<TopicChange<'m>> {
    let (mut ranked, mut p_values) = (Vec::new(), Vec::new());
    for pair in pairs {
        for (column, topic) in topics.iter().enumerate() {
            let (from, to) = (pair.from.1.of(column), pair.to.1.of(column));
            if from.count + to.count == 0 || from.total == 0 || to.total == 0 {
                continue;
            }
            let [difference_low, difference_high] = to.difference_interval(from);
            p_values.push(to.fisher_p_value(from));
            let change = TopicChange {
                group: pair.group.clone(),
                from: pair.from.0.clone(),
                to: pair.to.0.clone(),
                topic: topic.map(|topic| &*topic.name),
                topic_id: topic.map(|topic| topic.id),
                change: if to.share() > from.share() { Direction::Rose } else { Direction::Fell },
                from_count: from.count,
                from_share: from.share(),
                to_count: to.count,
                to_share: to.share(),
                difference: to.share() - from.share(),
                difference_low,
                difference_high,
                p_value: 1.0,
            };
            ranked.push((to.z_score(from).abs(), change));
        }
    }
    adjust_p_values(&mut p_values);
    for ((_, change), p_value) in ranked.iter_mut().zip(p_values) {
        change.p_value = p_value;
        if p_value >= SIGNIFICANCE {
            change.change = Direction::Steady;
        }
    }
    let is_steady = |change: &TopicChange| change.change == Direction::Steady;
    ranked.sort_by(|a, b| is_steady(&a.1).cmp(&is_steady(&b.1)).then(b.0.total_cmp(&a.0)));
    ranked.into_iter().map(|(_, change)| change).collect()
}

/// The peaks among `slices`, one for each period, clearest first.
pub(super) fn peaks<'m>(slices: &[Slice], period: Period, topics: &[Option<&'m Topic>]) -> Vec<Peak<'m>> {
    let all = Slice::sum(slices, topics.len());
    let peak = |(column, topic): (usize, &Option<&'m Topic>)| {
        let candidates = slices.iter().filter_map(|slice| {
            let (own, all) = (slice.of(column), all.of(column));
            let rest = Proportion { count: all.count - own.count, total: all.total - own.total };
            let z_score = own.z_score(rest);
            // Every period of every topic is a candidate, so the p-value is multiplied by their number (Bonferroni).
            let is_beyond_chance = || own.fisher_p_value(rest) * ((slices.len() * topics.len()) as f64) < SIGNIFICANCE;
            (z_score > 0.0 && is_beyond_chance()).then_some((z_score, slice.period?, own, rest))
        });
        let (z_score, index, own, rest) = candidates.max_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(Peak {
            topic: topic.map(|topic| &*topic.name),
            topic_id: topic.map(|topic| topic.id),
            period: period.name(index),
            count: own.count,
            share: own.share(),
            usual_share: rest.share(),
            z_score,
        })
    };
    let mut peaks = Vec::from_iter(topics.iter().enumerate().filter_map(peak));
    peaks.sort_by(|a, b| b.z_score.total_cmp(&a.z_score));
    peaks
}
