//! Trends for a person to read.

use crate::Topic;
use crate::cli::rows::table::Table;
use crate::report::format::{self, percent, points};
use crate::trends::{Direction, Slice, TopicChange, TrendOptions, Trends};

pub(super) const NOTHING_TO_COMPARE: &str = "there is nothing to compare: the documents are all in one period or group; take a shorter --period, or another column";
/// The latest periods or first groups that the overview shows: as many as fit 120 columns beside the names.
const COLUMNS: usize = 8;
/// The changes and peaks that it shows.
const LISTED: usize = 15;

/// An overview, or else every change.
pub(super) fn report(trends: &Trends, options: &TrendOptions, only_changes: bool) -> String {
    if only_changes {
        return changes(trends, &Vec::from_iter(&trends.changes));
    }
    let clear = Vec::from_iter(trends.changes.iter().filter(|change| change.change != Direction::Steady));
    let mut sections = vec![counts(trends, options), changes(trends, &clear[..clear.len().min(LISTED)])];
    sections.extend((clear.len() > LISTED).then(|| format!("--changes lists {} more.\n", clear.len() - LISTED)));
    sections.extend(peaks(trends));
    sections.join("\n")
}

fn name(topic: Option<&str>) -> String {
    topic.unwrap_or("(no topic)").into()
}

fn cell(count: usize, share: f64) -> String {
    format!("{count} ({})", percent(share))
}

fn table(header: &[impl AsRef<str>], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    Table::for_terminal().page(header, &Vec::from_iter(rows))
}

/// A table of topics by group, or one of topics by period for each group.
fn counts(trends: &Trends, options: &TrendOptions) -> String {
    let by = options.by.as_deref().unwrap_or_default();
    let group = |slice: &Slice| trends.groups.get(slice.group).map(|name| name.as_deref().unwrap_or("(blank)"));
    let Some(period) = trends.period else {
        let columns = trends.slices.iter().map(|slice| (group(slice).unwrap_or_default().to_owned(), slice));
        return grid(&format!("by {by}"), trends, columns.take(COLUMNS).collect(), &trends.slices, "first");
    };
    let tables = trends.slices.chunk_by(|a, b| a.group == b.group).take(COLUMNS).map(|slices| {
        let name = |slice: &Slice| slice.period.map_or("(no date)".into(), |index| period.name(index));
        let columns = slices[slices.len().saturating_sub(COLUMNS)..].iter().map(|slice| (name(slice), slice));
        let within = group(&slices[0]).map(|group| format!(", where {by} is {group}")).unwrap_or_default();
        grid(&format!("by {period}{within}"), trends, columns.collect(), slices, "last")
    });
    let others = trends.groups.len().saturating_sub(COLUMNS);
    Vec::from_iter(tables.chain((others > 0).then(|| format!("-o FILE writes the other {others} group(s) too.\n"))))
        .join("\n")
}

/// `columns` are those of `all` that are shown, from the `end` that is named.
fn grid(title: &str, trends: &Trends, columns: Vec<(String, &Slice)>, all: &[Slice], end: &str) -> String {
    let sum = Slice::sum(all, trends.topics.len());
    let has_means = trends.not_numbers.is_some() && trends.period.is_none();
    let names = columns.iter().map(|(name, _)| name.as_str());
    let header = Vec::from_iter(["topic"].into_iter().chain(names).chain(["all"]).chain(has_means.then_some("mean")));
    let slices = || columns.iter().map(|(_, slice)| *slice).chain([&sum]);
    let row = |(column, topic): (usize, &Option<&Topic>)| {
        let cells = slices().map(|slice| cell(slice.of(column).count, slice.of(column).share()));
        let mean = sum.mean(column).filter(|_| has_means).map(format::mean);
        Vec::from_iter([name(topic.map(|topic| &*topic.name))].into_iter().chain(cells).chain(mean))
    };
    let totals = ["all".to_owned()].into_iter().chain(slices().map(|slice| slice.documents.to_string()));
    let rows = trends.topics.iter().enumerate().map(row).chain([totals.collect()]);
    let cut =
        (columns.len() < all.len()).then(|| format!(" (the {end} {COLUMNS} of {}; -o FILE writes all)", all.len()));
    format!("Documents {title}{}\n{}", cut.unwrap_or_default(), table(&header, rows))
}

fn changes(trends: &Trends, listed: &[&TopicChange]) -> String {
    let Some(first) = trends.changes.first() else { return format!("Note: {NOTHING_TO_COMPARE}.\n") };
    let is_one_pair = trends.changes.iter().all(|change| change.to == first.to);
    let title = match is_one_pair {
        true => format!("From {} to {}", first.from, first.to),
        false => "Each group against the rest".into(),
    };
    if listed.is_empty() {
        return format!("{title}: no topic's share differs by more than chance.\n");
    }
    let has_groups = first.group.is_some() || !is_one_pair;
    let row = |change: &&TopicChange| {
        let group = has_groups.then(|| change.group.clone().unwrap_or_else(|| change.to.clone()));
        let verdict = match (change.change, trends.period) {
            (Direction::Rose, None) => "higher".into(),
            (Direction::Fell, None) => "lower".into(),
            (Direction::Steady, _) => "could be chance".into(),
            (direction, _) => direction.to_string(),
        };
        let cells = [
            name(change.topic),
            verdict,
            cell(change.from_count, change.from_share),
            cell(change.to_count, change.to_share),
            points(change.difference),
            format!("{} to {}", points(change.difference_low), points(change.difference_high)),
        ];
        Vec::from_iter(group.into_iter().chain(cells))
    };
    let header =
        ["topic", "change", &first.from, if is_one_pair { &first.to } else { "the group" }, "points", "95% interval"];
    let header = Vec::from_iter(has_groups.then_some("group").into_iter().chain(header));
    format!("{title}\n{}", table(&header, listed.iter().map(row)))
}

fn peaks(trends: &Trends) -> Option<String> {
    let rows = trends.peaks.iter().take(LISTED).map(|peak| {
        vec![name(peak.topic), peak.period.clone(), cell(peak.count, peak.share), percent(peak.usual_share)]
    });
    (!trends.peaks.is_empty())
        .then(|| format!("Peaks\n{}", table(&["topic", "in", "documents", "at other times"], rows)))
}
