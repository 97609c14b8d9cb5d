//! Choosing documents by topic, date and confidence.

use std::time::Duration;

use jiff::Timestamp;
use rusqlite::params_from_iter;
use rusqlite::types::Value;
use serde::Deserialize;

use super::{Library, LibraryError, Record, Result, TopicRef};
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
    /// The lowest confidence first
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
        self.snapshot(|| Ok(self.numbers(filter)?.len()))
    }

    /// Hands on the documents that pass `filter` one at a time, so that any number fits in memory.
    pub fn for_each<E: From<LibraryError>>(
        &self,
        filter: &Filter,
        mut visit: impl FnMut(Record) -> Result<(), E>,
    ) -> Result<(), E> {
        self.snapshot(|| self.numbers(filter)?.into_iter().try_for_each(|number| visit(self.record_at(number)?)))
    }

    /// Apart from the texts, so that passing over a hundred thousand documents reads only an index.
    pub(super) fn numbers(&self, filter: &Filter) -> Result<Vec<i64>> {
        let (mut sql, mut values) = ("SELECT document FROM answers WHERE TRUE".to_owned(), Vec::new());
        let mut require = |condition: &str, value: Option<Value>| {
            sql.extend(value.as_ref().map(|_| format!(" AND {condition} ?")));
            values.extend(value);
        };
        if let Some(topic) = filter.topic {
            let (topic, subtopic) = self.columns_of(topic)?;
            require("topic IS", Some(topic.into()));
            require("subtopic =", subtopic.map(Value::from));
        }
        require("date >=", filter.since.map(|date| date.as_second().into()));
        require("date <", filter.until.map(|date| date.as_second().into()));
        require("confidence >=", probability("min-confidence", filter.min_confidence)?);
        require("confidence <=", probability("max-confidence", filter.max_confidence)?);
        sql += if filter.doubtful { " AND doubtful" } else { "" };
        sql += if filter.unreviewed { " AND NOT corrected" } else { "" };
        sql += if filter.uncorrected { " AND document NOT IN (SELECT document FROM corrections)" } else { "" };
        sql += match filter.order {
            Order::Newest => " ORDER BY date DESC, document DESC",
            Order::Oldest => " ORDER BY date, document",
            Order::Confidence => " ORDER BY confidence DESC, document DESC",
            Order::Doubt => " ORDER BY confidence, document",
            Order::Added => " ORDER BY document",
        };
        sql += " LIMIT ? OFFSET ?";
        values.extend([filter.limit.map_or(-1, i64::from), filter.offset.into()].map(Value::from));
        let mut query = self.db.prepare_cached(&sql)?;
        Ok(query.query_map(params_from_iter(values), |row| row.get(0))?.collect::<Result<_, _>>()?)
    }
}

fn probability(name: &'static str, bound: Option<f32>) -> Result<Option<Value>> {
    match bound {
        None | Some(0.0..=1.0) => Ok(bound.map(|bound| f64::from(bound).into())),
        Some(other) => Err(Error::invalid(name, other, "from 0 to 1").into()),
    }
}
