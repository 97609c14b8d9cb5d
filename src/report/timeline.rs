//! Topics over time, by each period that the reader can pick.

use std::fmt::Write;

use super::changes::{ChangeList, Name, is_subtopic};
use super::chart::round_step;
use super::format::{count, percent};
use crate::evaluate::Level;
use crate::stats::Proportion;
use crate::trends::{Peak, Period, Slice, TrendCounter, Trends};
use crate::{Error, Model, Result};

/// A period is offered if it gives at most this many bars: over ten years of weeks.
const MAX_OFFERED_BARS: usize = 600;
/// One that the user asks for may give more: over five years of days.
const MAX_BARS: usize = 2000;
/// A period with under this share of the mean number of documents is drawn faintly, and doesn't set the scale of shares.
const THIN: f64 = 0.25;
/// The peaks that are listed, of topics and again of subtopics.
const PEAKS: usize = 6;

pub struct Timeline<'m> {
    pub views: Vec<View<'m>>,
    /// The period that the page opens with.
    pub period: Period,
    /// The clearest peaks in any of the views, each with when it was.
    pub peaks: Vec<(Name<'m>, String, Peak<'m>)>,
    pub undated: usize,
    pub stray_dates: usize,
}

/// The documents by one length of period.
pub struct View<'m> {
    pub period: Period,
    pub changes: Option<ChangeList<'m>>,
    /// How many periods there are from the first to the last.
    pub bars: usize,
    /// Each period that has documents, with its bar and its name.
    pub rows: Vec<(usize, String, Slice)>,
    pub total: Bars,
    /// The largest topic first.
    pub series: Vec<Series<'m>>,
}

/// One topic's chart.
pub struct Series<'m> {
    pub name: Name<'m>,
    /// Its column in a slice.
    pub column: usize,
    pub shares: Bars,
    pub counts: Bars,
    /// When it was, and the peak.
    pub peak: Option<(String, Peak<'m>)>,
}

/// SVG paths in a box one unit wide for each bar, and 100 high.
#[derive(Default)]
pub struct Bars {
    /// The value at the top of the box.
    pub top: String,
    pub plain: String,
    pub faint: String,
    pub peak: String,
}

impl<'m> Timeline<'m> {
    /// None unless the dates span two periods, which is an error if the timeline `is_wanted`.
    pub fn new(
        model: &'m Model,
        counter: &TrendCounter<'m>,
        asked: Option<Period>,
        is_wanted: bool,
    ) -> Result<Option<Self>> {
        let (mut periods, default) = (counter.periods(), counter.trends(asked, Level::Topics)?);
        let Some(&(period, bars)) = periods.iter().find(|(period, _)| Some(*period) == default.period) else {
            let (value, rule) = match default.period {
                _ if !is_wanted => return Ok(None),
                Some(period) => (period.to_string(), "short enough to divide the documents' dates in two"),
                None => ("given".into(), "left out, as no document has a date; or name the date column"),
            };
            return Err(Error::invalid("period", value, rule));
        };
        if bars > MAX_BARS && asked.is_some() {
            let rule = format!("longer: a chart holds {MAX_BARS} periods, and these dates span {bars}");
            return Err(Error::invalid("period", period, rule));
        }
        periods.retain(|&(other, bars)| other == period || bars <= MAX_OFFERED_BARS);

        let (mut views, mut peaks) = (Vec::new(), Vec::new());
        for (period, bars) in periods {
            let topics = counter.trends(Some(period), Level::Topics)?;
            let subtopics =
                model.has_subtopics().then(|| counter.trends(Some(period), Level::Subtopics)).transpose()?;
            let fine_changes = subtopics.as_ref().map_or(&[][..], |trends| &trends.changes);
            views.push(View::new(
                model,
                period,
                bars,
                &topics,
                ChangeList::new(model, &topics.changes, fine_changes, label),
            ));
            // Among subtopics, a topic's row has only the documents that got none of them.
            let fine_peaks = subtopics.into_iter().flat_map(|trends| trends.peaks);
            peaks.extend(topics.peaks.into_iter().chain(fine_peaks.filter(|peak| is_subtopic(model, peak.topic_id))));
        }
        let Trends { undated, stray_dates, .. } = default;
        Ok(Some(Self { views, period, peaks: clearest(model, peaks), undated, stray_dates }))
    }
}

/// The clearest peak of each topic, for the first few topics and then the first few subtopics.
fn clearest<'m>(model: &'m Model, mut peaks: Vec<Peak<'m>>) -> Vec<(Name<'m>, String, Peak<'m>)> {
    peaks.sort_by(|a, b| b.z_score.total_cmp(&a.z_score));
    let mut seen = std::collections::BTreeSet::new();
    peaks.retain(|peak| seen.insert(peak.topic_id));
    let (subtopics, topics): (Vec<_>, Vec<_>) = peaks.into_iter().partition(|peak| is_subtopic(model, peak.topic_id));
    let listed = topics.into_iter().take(PEAKS).chain(subtopics.into_iter().take(PEAKS));
    listed.map(|peak| (Name::new(model, peak.topic_id), label(&peak.period), peak)).collect()
}

/// "2024-W10" as "week of 4 Mar 2024", and "2024-01..2024-03" as "Jan 2024 to Mar 2024".
fn label(name: &str) -> String {
    let one = |name: &str| match Period::parse(name) {
        Some((Period::Week, index)) => format!("week of {}", Period::Week.label(index)),
        Some((period, index)) => period.label(index),
        None => name.into(),
    };
    Vec::from_iter(name.split("..").map(one)).join(" to ")
}

impl<'m> View<'m> {
    fn new(
        model: &'m Model,
        period: Period,
        bars: usize,
        trends: &Trends<'m>,
        changes: Option<ChangeList<'m>>,
    ) -> Self {
        let dated = || trends.slices.iter().filter_map(|slice| Some((slice.period?, slice)));
        let first = dated().next().map_or(0, |(index, _)| index);
        let rows = Vec::from_iter(
            dated().map(|(index, slice)| ((index - first) as usize, period.label(index), slice.clone())),
        );
        let all = Slice::sum(dated().map(|(_, slice)| slice), trends.topics.len());
        let is_thin = |documents: usize| (documents as f64) < THIN * all.documents as f64 / rows.len() as f64;

        let mut columns = Vec::from_iter((0..trends.topics.len()).filter(|&column| all.of(column).count > 0));
        columns.sort_by_key(|&column| (trends.topics[column].is_none(), std::cmp::Reverse(all.of(column).count)));
        let series = columns.into_iter().map(|column| {
            let id = trends.topics[column].map(|topic| topic.id);
            let peak = trends.peaks.iter().find(|peak| peak.topic_id == id);
            let peak_bar = peak.and_then(|peak| Period::parse(&peak.period)).map(|(_, index)| (index - first) as usize);
            let values = |value: fn(Proportion) -> f64| {
                rows.iter().map(move |(bar, _, slice)| (*bar, value(slice.of(column)), slice))
            };
            let shares = values(Proportion::share).map(|(bar, share, slice)| (bar, share, is_thin(slice.documents)));
            let counts = values(|own| own.count as f64).map(|(bar, count, _)| (bar, count, false));
            Series {
                name: Name::new(model, id),
                column,
                shares: Bars::new(shares.collect(), peak_bar, true),
                counts: Bars::new(counts.collect(), peak_bar, false),
                peak: peak.map(|peak| (label(&peak.period), peak.clone())),
            }
        });
        let totals = rows.iter().map(|(bar, _, slice)| (*bar, slice.documents as f64, false));
        Self { period, changes, bars, total: Bars::new(totals.collect(), None, false), series: series.collect(), rows }
    }
}

impl Bars {
    /// `values` gives each bar's place, its height, and whether it is faint.
    fn new(values: Vec<(usize, f64, bool)>, peak: Option<usize>, are_shares: bool) -> Self {
        let solid = values.iter().filter(|&&(bar, _, is_faint)| !is_faint || Some(bar) == peak);
        let highest = solid.map(|&(_, value, _)| value).fold(if are_shares { 0.01 } else { 1.0 }, f64::max);
        let step = round_step(highest / 5.0).max(if are_shares { 0.01 } else { 1.0 });
        let top = (highest / step - 1e-9).ceil() * step;
        let mut bars = Self { top: if are_shares { percent(top) } else { count(top as usize) }, ..Self::default() };
        for (bar, value, is_faint) in values.into_iter().filter(|&(_, value, _)| value > 0.0) {
            let path = match (Some(bar) == peak, is_faint) {
                (true, _) => &mut bars.peak,
                (_, true) => &mut bars.faint,
                _ => &mut bars.plain,
            };
            let _ = write!(path, "M{bar}.5 100V{:.0}", (100.0 - 100.0 * value / top).clamp(0.0, 99.0));
        }
        bars
    }
}
