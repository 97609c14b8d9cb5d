//! What the templates show.

use askama::Template;

use super::chart::Chart;
use super::groups::GroupTable;
use super::labels::Agreement;
use super::map::Map;
use super::style::{STYLESHEET, topic_class};
use super::timeline::Timeline;
use super::topics::{Card, Members};
use super::{data, format};
use crate::Model;
use crate::evaluate::Level;
use crate::stats::share;

const REPORT_STYLES: &str = concat!(include_str!("assets/report.css"), include_str!("assets/print.css"));
/// These make one module, in which each file uses those before it.
const SCRIPT: &str = concat!(include_str!("assets/lists.js"), include_str!("assets/time.js"));
const MAP_SCRIPT: &str =
    concat!(include_str!("assets/search.js"), include_str!("assets/map.js"), include_str!("assets/explore.js"));
/// The subtopics that a card shows before it is opened.
const SUBTOPICS_SHOWN: usize = 9;

#[derive(Template)]
#[template(path = "page.html", config = "src/report/askama.toml")]
pub struct Page<'r> {
    model: &'r Model,
    title: &'r str,
    members: &'r Members<'r>,
    /// Largest first.
    topics: Vec<Card<'r>>,
    subtopics: usize,
    /// How many topics were merged into others.
    merged: usize,
    unmatched: usize,
    /// The mean over the documents that have a topic.
    confidence: f64,
    map: Option<Map<'r>>,
    timeline: Option<Timeline<'r>>,
    groups: Option<GroupTable<'r>>,
    labels: Agreement<'r>,
    spectrum: Chart,
    /// The share that the kept dimensions hold.
    energy: f64,
    counts: Option<Chart>,
    confidences: Chart,
    json: String,
}

impl<'r> Page<'r> {
    pub fn new(
        model: &'r Model,
        title: &'r str,
        members: &'r Members<'r>,
        map: Option<Map<'r>>,
        timeline: Option<Timeline<'r>>,
        groups: Option<GroupTable<'r>>,
        labels: Agreement<'r>,
    ) -> Self {
        let topics = Card::all(members, model.topics(), members.documents);
        let unmatched = members.reasons.values().sum();
        let confidence_sum: f64 = topics.iter().map(|card| card.confidence * card.size as f64).sum();
        let spectrum = model.space().spectrum();
        let dots = map.as_ref().map_or(&[][..], |map| &map.dots);
        let matrix = if let Agreement::Scored(_, matrix) = &labels { Some(matrix) } else { None };
        Self {
            json: data::json(model, &topics, (unmatched, members.unmatched.entries().collect()), dots, matrix),
            model,
            title,
            members,
            subtopics: topics.iter().map(|card| card.subtopics.len()).sum(),
            merged: topics.iter().map(|card| card.topic.merged.len()).sum(),
            topics,
            unmatched,
            confidence: confidence_sum / (members.documents - unmatched).max(1) as f64,
            map,
            timeline,
            groups,
            labels,
            spectrum: Chart::spectrum(&spectrum, model.space().dims()),
            energy: spectrum.iter().rfind(|axis| axis.kept).map_or(0.0, |axis| axis.cumulative_energy.into()),
            counts: Chart::counts(&model.summary().counts, model.topics().len()),
            confidences: Chart::confidences(&members.confidences),
        }
    }

    /// `documents` as a percentage of all.
    fn percent(&self, documents: &usize) -> String {
        format::percent(share(*documents, self.members.documents))
    }
}
