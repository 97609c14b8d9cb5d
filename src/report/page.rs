//! What the templates show.

use askama::Template;

use super::builder::Members;
use super::chart::Chart;
use super::entry::Entry;
use super::format::{self, share};
use super::labels::Comparison;
use super::map::Map;
use super::timeline::History;
use super::{Report, STYLESHEET, topic_class};
use crate::Topic;

const REPORT_STYLES: &str = include_str!("assets/report.css");
const SCRIPT: &str = include_str!("assets/map.js");
/// The bars in a topic's chart, and the terms named for a subtopic.
const TERMS: usize = 10;

#[derive(Template)]
#[template(path = "page.html", config = "src/report/askama.toml")]
pub struct Page<'r> {
    report: &'r Report<'r>,
    /// Largest first.
    topics: Vec<Card<'r>>,
    unmatched: usize,
    /// The mean over the documents that have a topic.
    confidence: f64,
    map: Option<Map>,
    history: Option<History>,
    labels: Comparison<'r>,
    spectrum: Chart,
    /// The share that the kept dimensions hold.
    energy: f64,
    counts: Option<Chart>,
    confidences: Chart,
}

/// A topic or subtopic with its documents.
struct Card<'r> {
    topic: &'r Topic,
    size: usize,
    /// Of all documents, or for a subtopic of its topic's.
    share: f64,
    /// Its size as a percentage of the largest beside it.
    length: f64,
    confidence: f64,
    /// Each with its weight as a percentage of the highest.
    terms: Vec<(&'r str, f32)>,
    typical: Vec<&'r Entry<'r>>,
    borderline: Vec<&'r Entry<'r>>,
    subtopics: Vec<Card<'r>>,
}

impl<'r> Page<'r> {
    pub fn new(report: &'r Report<'r>, map: Option<Map>, labels: Comparison<'r>) -> Self {
        let model = report.model;
        let topics = Card::all(report, model.topics(), report.documents);
        let unmatched = report.reasons.values().sum();
        let confidence_sum: f64 = topics.iter().map(|card| card.confidence * card.size as f64).sum();
        let spectrum = model.space().spectrum();
        Self {
            report,
            topics,
            unmatched,
            confidence: confidence_sum / (report.documents - unmatched).max(1) as f64,
            map,
            history: report.timeline.history(),
            labels,
            spectrum: Chart::spectrum(&spectrum, model.space().dims()),
            energy: spectrum.iter().rfind(|axis| axis.kept).map_or(0.0, |axis| axis.cumulative_energy.into()),
            counts: Chart::counts(&model.summary().counts),
            confidences: Chart::confidences(&report.confidences),
        }
    }

    /// `documents` as a percentage of all.
    fn percent(&self, documents: &usize) -> String {
        format::percent(share(*documents, self.report.documents))
    }
}

impl<'r> Card<'r> {
    /// The cards of `topics`, which divide `whole` documents, largest first.
    fn all(report: &'r Report<'r>, topics: &'r [Topic], whole: usize) -> Vec<Self> {
        let members = |topic: &Topic| report.members.get(&topic.id);
        let largest = topics.iter().filter_map(members).map(|members| members.size).max().unwrap_or(0);
        let card = |topic: &'r Topic| {
            let members: Option<&'r Members> = members(topic);
            let size = members.map_or(0, |members| members.size);
            let highest = topic.weights.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
            let terms = topic.terms.iter().zip(&topic.weights).take(TERMS);
            let typical = Vec::from_iter(members.iter().flat_map(|members| members.typical.entries()));
            let mut borderline = Vec::from_iter(members.iter().flat_map(|members| members.borderline.entries()));
            borderline.retain(|entry| !typical.iter().any(|other| entry.reads_like(other)));
            Self {
                topic,
                size,
                share: share(size, whole),
                length: 100.0 * share(size, largest),
                confidence: members.map_or(0.0, |members| members.confidence_sum / size as f64),
                terms: terms.map(|(term, weight)| (&**term, 100.0 * weight / highest)).collect(),
                typical,
                borderline,
                subtopics: Self::all(report, &topic.subtopics, size),
            }
        };
        let mut cards: Vec<_> = topics.iter().map(card).collect();
        cards.sort_by_key(|card| std::cmp::Reverse(card.size));
        cards
    }

    fn class(&self) -> String {
        topic_class(self.topic.id)
    }
}
