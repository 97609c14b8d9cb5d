//! Choosing documents by topic, date and confidence.

use std::time::Duration;

use jiff::Timestamp;
use rusqlite::params_from_iter;
use rusqlite::types::Value;
use serde::Deserialize;

use super::{Library, LibraryError, Record, Result, TopicRef, doubt};
use crate::Error;

/// The order of a list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum Order {
    /// The latest date first
    #[default]
    Newest,
    /// The earliest date first
    Oldest,
    /// The highest confidence first
    Confidence,
    /// The most worth reviewing first: a spread of the least certain
    Doubt,
    /// As they were stored
    Added,
}

/// Which documents to list. The default is all, newest first.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// Only those filed here.
    pub topic: Option<TopicRef>,
    /// Only those of this date or later.
    pub since: Option<Timestamp>,
    /// Only those before this date.
    pub until: Option<Timestamp>,
    /// Only those with at least this confidence.
    pub min_confidence: Option<f32>,
    /// Only those with at most this confidence.
    pub max_confidence: Option<f32>,
    /// Only those that have a topic with a confidence below 0.6.
    pub doubtful: bool,
    /// Only those that have the model's answer.
    pub unreviewed: bool,
    /// Only those that have no correction, not even one that matches no topic.
    pub uncorrected: bool,
    /// Only those that a person has filed where they are.
    pub corrected: bool,
    /// Only those up to this [number](Record::number), so that later arrivals don't move the pages of a list.
    pub last_number: Option<i64>,
    /// Their order.
    pub order: Order,
    /// How many to pass over.
    pub offset: u32,
    /// The most to give.
    pub limit: Option<u32>,
}

impl Filter {
    /// What keeping only the latest `period` removes: every older document that nobody has corrected.
    pub fn expired(period: Duration) -> Self {
        let until = Timestamp::now().checked_sub(period).unwrap_or(Timestamp::MIN);
        Self { until: Some(until), uncorrected: true, ..Self::default() }
    }

    /// Reads a bound on the date in any spelling that an input may use, such as 2024-03-01.
    pub fn date(text: &str) -> Result<Timestamp, Error> {
        let rule = "a day such as 2024-03-01, or a time such as 2024-03-01T12:00Z";
        crate::input::parse_date(text).ok_or_else(|| Error::invalid("the date", format!("{text:?}"), rule))
    }
}

impl Library {
    /// The documents that pass `filter`.
    pub fn list(&self, filter: &Filter) -> Result<Vec<Record>> {
        let mut records = Vec::new();
        self.for_each(filter, |record| {
            records.push(record);
            Ok::<_, LibraryError>(())
        })?;
        Ok(records)
    }

    /// How many documents pass `filter`.
    pub fn count(&self, filter: &Filter) -> Result<usize> {
        self.snapshot(|| Ok(self.numbers(&Filter { order: Order::Newest, ..filter.clone() })?.len()))
    }

    /// Hands on the documents that pass `filter` one at a time, so that any number fits in memory.
    pub fn for_each<E: From<LibraryError>>(
        &self,
        filter: &Filter,
        mut visit: impl FnMut(Record) -> Result<(), E>,
    ) -> Result<(), E> {
        self.snapshot(|| self.numbers(filter)?.into_iter().try_for_each(|number| visit(self.record_at(number)?)))
    }

    /// The highest [number](Record::number) that a document has had.
    pub fn last_number(&self) -> Result<i64> {
        Ok(super::last_number(&self.db)?)
    }

    /// Apart from the texts, so that passing over a hundred thousand documents reads only an index.
    pub(super) fn numbers(&self, filter: &Filter) -> Result<Vec<i64>> {
        let (conditions, mut values) = self.conditions(filter)?;
        let order = match filter.order {
            Order::Newest => "date DESC, document DESC",
            Order::Oldest => "date, document",
            Order::Confidence => "confidence DESC, document DESC",
            Order::Doubt => "confidence, document",
            Order::Added => "document",
        };
        let sql = format!("SELECT document FROM answers WHERE {conditions} ORDER BY {order} LIMIT ? OFFSET ?");
        let (offset, limit) = (i64::from(filter.offset), filter.limit.map_or(u32::MAX.into(), i64::from));
        let range = if filter.order == Order::Doubt {
            [(offset + limit).max(doubt::NEEDED as i64), 0]
        } else {
            [limit, offset]
        };
        values.extend(range.map(Value::from));
        let mut query = self.db.prepare_cached(&sql)?;
        let numbers = query.query_map(params_from_iter(values), |row| row.get(0))?.collect::<Result<_, _>>()?;
        if filter.order != Order::Doubt {
            return Ok(numbers);
        }
        let numbers = self.spread_doubts(numbers, (offset + limit) as usize)?;
        Ok(numbers.into_iter().skip(offset as usize).take(limit as usize).collect())
    }

    /// `filter` as conditions on a row of `answers`, with the values of their parameters.
    pub(super) fn conditions(&self, filter: &Filter) -> Result<(String, Vec<Value>)> {
        let (mut sql, mut values) = ("TRUE".to_owned(), Vec::new());
        let mut require = |condition: &str, value: Option<Value>| {
            if let Some(value) = value {
                sql.extend([" AND ", condition]);
                values.extend(std::iter::repeat_n(value, condition.matches('?').count()));
            }
        };
        if let Some(topic) = filter.topic {
            let (topic, subtopic) = self.columns_of(topic)?;
            require("topic IS ?", Some(topic.into()));
            require("subtopic = ?", subtopic.map(Value::from));
        }
        // A postdated document is sorted by its arrival, but selected by its own date.
        let postdated = "FROM documents WHERE listed NOT NULL AND date >= ?";
        let [since, until] = [filter.since, filter.until].map(|date| date.map(|date| Value::from(date.as_second())));
        require(&format!("date >= min(?, ifnull((SELECT min(listed) {postdated}), ?))"), since.clone());
        require(&format!("(+date >= ? OR +document IN (SELECT number {postdated}))"), since);
        require(&format!("date < ? AND document NOT IN (SELECT number {postdated})"), until);
        require("confidence >= ?", probability("min-confidence", filter.min_confidence)?);
        require("confidence <= ?", probability("max-confidence", filter.max_confidence)?);
        require("+document <= ?", filter.last_number.map(Value::from));
        sql += if filter.doubtful { " AND doubtful" } else { "" };
        sql += if filter.unreviewed { " AND NOT corrected" } else { "" };
        sql += if filter.uncorrected { " AND document NOT IN (SELECT document FROM corrections)" } else { "" };
        sql += if filter.corrected { " AND document IN (SELECT document FROM corrections) AND corrected" } else { "" };
        Ok((sql, values))
    }
}

fn probability(name: &'static str, bound: Option<f32>) -> Result<Option<Value>> {
    match bound {
        None | Some(0.0..=1.0) => Ok(bound.map(|bound| f64::from(bound).into())),
        Some(other) => Err(Error::invalid(name, other, "from 0 to 1").into()),
    }
}
