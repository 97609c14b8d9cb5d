//! Listing stories: each once, with its reports together.

use std::cmp::Reverse;
use std::collections::hash_map::Entry;

use foldhash::{HashMap, HashSet};
use rusqlite::params_from_iter;

use super::{Filter, Library, Record, Result, TopicRef};

/// The most reports that are given of one story. More are copies rather than news.
const MAX_REPORTS: usize = 100;

/// A topic's main stories are chosen among those of its latest this many documents.
const RECENT_DOCUMENTS: u32 = 100;

/// A story's weight halves in this many seconds, so that two reports count as much as one that is a day newer.
const HALF_LIFE: f64 = 86_400.0;

/// The documents that report one event.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Story {
    /// The report that stands for it: the newest, or in a ranked list the best.
    pub lead: Record,
    /// The others in the same order, up to 99.
    pub others: Vec<Record>,
}

impl Story {
    /// Each of `records` beneath the first of them that has the same story.
    pub fn fold(records: impl IntoIterator<Item = Record>) -> Vec<Self> {
        let (mut stories, mut places) = (Vec::<Self>::new(), HashMap::default());
        for record in records {
            match places.entry(record.story_id.unwrap_or(record.number)) {
                Entry::Occupied(place) => stories[*place.get() as usize].others.push(record),
                Entry::Vacant(place) => {
                    place.insert(stories.len() as u32);
                    stories.push(Self { lead: record, others: Vec::new() });
                }
            }
        }
        stories
    }

    /// The lead, and then the others.
    pub fn reports(&self) -> impl Iterator<Item = &Record> {
        std::iter::once(&self.lead).chain(&self.others)
    }
}

/// A place in the order of dates, which stays the same whatever arrives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Position {
    /// In Unix seconds.
    pub date: i64,
    pub number: i64,
}

/// Where a list of stories starts, and which way it goes.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Start {
    Before(Position),
    #[cfg_attr(not(feature = "server"), expect(dead_code, reason = "only pages go back"))]
    After(Position),
}

impl Start {
    pub const NEWEST: Self = Self::Before(Position { date: i64::MAX, number: 0 });
}

/// What is known of a report without reading its text.
struct Report {
    position: Position,
    topic: Option<u32>,
    confidence: f64,
    feed: Option<i64>,
}

impl Library {
    /// The stories of the documents that pass `filter`, each with only those documents, and the latest first. The
    /// filter's `offset` and `limit` count stories, and its `order` is not used.
    pub fn stories(&self, filter: &Filter) -> Result<Vec<Story>> {
        self.stories_from(filter, Start::NEWEST)
    }

    /// The story of the document with this id.
    pub fn story_of(&self, id: &str) -> Result<Story> {
        self.snapshot(|| {
            let record = self.record(id)?;
            self.read_story(&self.reports(record.story_id.unwrap_or(record.number), &Filter::default())?)
        })
    }

    /// For each of `topics`, its `count` main recent stories: those with the most reports and sources for their age. A
    /// story comes with all its reports, and only under the topic that has most of them.
    pub fn main_stories(&self, topics: &[TopicRef], count: usize) -> Result<Vec<Vec<Story>>> {
        let of_topic = |&topic: &TopicRef| {
            let (filter, mut weighed) = (Filter { topic: Some(topic), ..Filter::default() }, Vec::new());
            let (mut seen, mut read, own) = (HashSet::default(), 0, self.columns_of(topic)?.0);
            self.walk(&filter, Start::NEWEST, |_, story| {
                if seen.insert(story) {
                    let reports = self.reports(story, &Filter::default())?;
                    weighed.extend((main_topic(&reports) == own).then(|| (weight(&reports, own), reports)));
                }
                read += 1;
                Ok(read < RECENT_DOCUMENTS)
            })?;
            weighed.sort_by(|a, b| b.0.total_cmp(&a.0));
            weighed.iter().take(count).map(|(_, reports)| self.read_story(reports)).collect()
        };
        self.snapshot(|| topics.iter().map(of_topic).collect())
    }

    /// Like [`stories`](Self::stories), going away from `start`. A story stands where its newest report does.
    pub(crate) fn stories_from(&self, filter: &Filter, start: Start) -> Result<Vec<Story>> {
        let (offset, limit) = (filter.offset as usize, filter.limit.map_or(usize::MAX, |limit| limit as usize));
        self.snapshot(|| {
            let (mut newest, mut found) = (HashMap::default(), Vec::new());
            self.walk(filter, start, |position, story| {
                if newest.get(&story).is_none_or(|known| *known == position) {
                    let reports = self.reports(story, filter)?;
                    newest.insert(story, reports[0].position);
                    found.extend((reports[0].position == position).then_some(reports));
                }
                Ok(found.len() < offset.saturating_add(limit))
            })?;
            found.iter().skip(offset).take(limit).map(|reports| self.read_story(reports)).collect()
        })
    }

    /// Gives `visit` the position and story of each document that passes `filter`, for as long as it says to go on.
    fn walk(&self, filter: &Filter, start: Start, mut visit: impl FnMut(Position, i64) -> Result<bool>) -> Result<()> {
        let (conditions, mut values) = self.conditions(filter)?;
        let (side, direction, Position { date, number }) = match start {
            Start::Before(position) => ("<", "DESC", position),
            Start::After(position) => (">", "ASC", position),
        };
        values.extend([date.into(), number.into()]);
        let mut query = self.db.prepare_cached(&format!(
            "SELECT date, document, ifnull((SELECT story FROM stories s WHERE s.document = a.document), document)
             FROM answers a WHERE {conditions} AND (date, document) {side} (?, ?)
             ORDER BY date {direction}, document {direction}"
        ))?;
        let mut rows = query.query(params_from_iter(values))?;
        while let Some(row) = rows.next()?
            && visit(Position { date: row.get(0)?, number: row.get(1)? }, row.get(2)?)?
        {}
        Ok(())
    }

    /// The reports of a story that pass `filter`, newest first.
    fn reports(&self, story: i64, filter: &Filter) -> Result<Vec<Report>> {
        let (conditions, values) = self.conditions(filter)?;
        let mut query = self.db.prepare_cached(&format!(
            "SELECT date, document, topic, (SELECT feed FROM documents WHERE number = document), confidence
             FROM (SELECT ? AS member UNION ALL SELECT document FROM stories WHERE story = ?)
             CROSS JOIN answers ON document = member WHERE {conditions}"
        ))?;
        let values = [story.into(), story.into()].into_iter().chain(values);
        let rows = query.query_map(params_from_iter(values), |row| {
            let position = Position { date: row.get(0)?, number: row.get(1)? };
            Ok(Report { position, topic: row.get(2)?, feed: row.get(3)?, confidence: row.get(4)? })
        })?;
        let mut reports = rows.collect::<Result<Vec<_>, _>>()?;
        reports.sort_unstable_by_key(|report| Reverse(report.position));
        Ok(reports)
    }

    /// There must be at least one report.
    fn read_story(&self, reports: &[Report]) -> Result<Story> {
        let mut records = reports.iter().take(MAX_REPORTS).map(|report| self.record_at(report.position.number));
        let lead = records.next().ok_or(rusqlite::Error::QueryReturnedNoRows)??;
        Ok(Story { lead, others: records.collect::<Result<_>>()? })
    }
}

/// The topic of most of the `reports` that have one; of equals, that of the newest.
fn main_topic(reports: &[Report]) -> Option<u32> {
    let mut counts = HashMap::<u32, usize>::default();
    let topics = || reports.iter().filter_map(|report| report.topic);
    topics().for_each(|topic| *counts.entry(topic).or_default() += 1);
    topics().rev().max_by_key(|topic| counts[topic])
}

/// The binary logarithm of a story's weight in `topic`: its reports and its sources after the first, fading from its
/// newest report. That is times the square of its confidence, since a story in the wrong place is worse than an old one.
fn weight(reports: &[Report], topic: Option<u32>) -> f64 {
    let sources = HashSet::from_iter(reports.iter().map(|report| report.feed)).len();
    let own = reports.iter().filter(|report| report.topic == topic);
    let confidence = own.map(|report| report.confidence).sum::<f64>() / reports.len() as f64;
    let weight = (reports.len() + sources - 1) as f64 * confidence.powi(2);
    weight.max(f64::EPSILON).log2() + reports[0].position.date as f64 / HALF_LIFE
}
