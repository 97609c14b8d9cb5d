//! A stored document, as every interface shows it.

use jiff::Timestamp;
use rusqlite::{OptionalExtension, Row};
use serde::Serialize;

use super::address::{feed_url, web_url};
use super::{Assignment, Library, LibraryError, Result, timestamp};
use crate::search::Hit;

/// A document with its topic.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema), schema(as = Document))]
#[non_exhaustive]
pub struct Record {
    /// Unique in the library.
    pub id: String,
    /// In the results of a search, its cosine to the query.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub similarity: Option<f32>,
    /// In the results of a search, whether it has every word of the query, or one that the model does not know.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub literal: Option<bool>,
    /// Its topic.
    #[serde(flatten)]
    pub assignment: Assignment,
    /// When it was published, or else when it was first stored.
    #[cfg_attr(feature = "server", schema(value_type = String, format = DateTime))]
    pub date: Timestamp,
    /// Its title.
    pub title: Option<String>,
    /// Its address, which may be of any scheme, without any user name or password.
    pub url: Option<String>,
    /// The title, or else the host, of the feed that brought it.
    pub source: Option<String>,
    /// The label that came with it, which is not a correction.
    pub label: Option<String>,
    /// Its text, the title included.
    pub text: String,
    /// The other columns of its source row.
    #[serde(skip_serializing_if = "serde_json::Map::is_empty")]
    #[cfg_attr(feature = "server", schema(value_type = Object))]
    pub fields: serde_json::Map<String, serde_json::Value>,
    /// The versions that edits have replaced, oldest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub versions: Vec<Version>,
    /// Shared by the documents that report one event, and never changed. A document has none just after it is stored.
    pub story_id: Option<i64>,
    /// The time by which lists are sorted: its date, or when it arrived if it was dated later than that.
    #[serde(skip)]
    pub listed: Timestamp,
    /// When this version of it was stored.
    #[serde(skip)]
    pub stored: Timestamp,
    /// Its place in the order of arrival, from 1.
    #[serde(skip)]
    pub number: i64,
}

/// An earlier version of a document.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Version {
    /// When it was stored.
    #[cfg_attr(feature = "server", schema(value_type = String, format = DateTime))]
    pub stored: Timestamp,
    /// Its title.
    pub title: Option<String>,
    /// Its text, the title included.
    pub text: String,
}

impl Version {
    /// Its text after the title.
    pub fn body(&self) -> &str {
        body(&self.text, self.title.as_deref())
    }
}

impl Record {
    /// Its address, if that is http or https and so safe to follow.
    pub fn link(&self) -> Option<String> {
        self.url.as_deref().and_then(web_url).map(String::from)
    }

    /// Who published it: its [`source`](Self::source), or else the host of its link.
    pub fn publisher(&self) -> Option<String> {
        let host = || Some(web_url(self.url.as_deref()?)?.host_str()?.trim_start_matches("www.").to_owned());
        self.source.clone().or_else(host)
    }

    /// Whether, as a result of a search, it matches literally or is [near](crate::search::NEAR) in meaning.
    pub fn is_near(&self) -> bool {
        Hit { item: (), similarity: self.similarity.unwrap_or(0.0), literal: self.literal == Some(true) }.is_near()
    }

    /// Its title, or else the start of its text.
    pub fn heading(&self) -> String {
        self.title.clone().unwrap_or_else(|| crate::excerpt(&self.text))
    }

    /// Its text after the title.
    pub fn body(&self) -> &str {
        body(&self.text, self.title.as_deref())
    }
}

/// What follows the title in a document's text.
pub(super) fn body<'t>(text: &'t str, title: Option<&str>) -> &'t str {
    let rest = title.and_then(|title| text.strip_prefix(title));
    rest.filter(|rest| rest.is_empty() || rest.starts_with('\n')).unwrap_or(text).trim_start()
}

/// A query for one document: its id, the columns of its [`Assignment`], and then `$more`.
macro_rules! select {
    ($more:literal) => {
        concat!(
            "SELECT d.id, t.name, a.topic, a.confidence, a.corrected,
                    CASE WHEN a.corrected THEN iif(a.subtopic IS NULL, NULL, json_object('subtopic_confidence', 1.0))
                         WHEN a.pending THEN json_object('reason', 'not classified yet') ELSE a.details END,
                    s.name, a.subtopic",
            $more,
            " FROM answers a JOIN documents d ON d.number = a.document LEFT JOIN feeds f ON f.id = d.feed
              LEFT JOIN topics t ON t.id = a.topic LEFT JOIN topics s ON s.id = a.subtopic WHERE a.document = ?"
        )
    };
}

impl Library {
    /// The document with this id. Wherever an id is asked for, `@` and the document's [number](Record::number) will do.
    pub fn record(&self, id: &str) -> Result<Record> {
        self.snapshot(|| self.record_at(self.number_of(id)?))
    }

    pub(super) fn number_of(&self, id: &str) -> Result<i64> {
        let mut query =
            self.db.prepare_cached("SELECT number FROM documents WHERE id = ?1 OR number = ?2 ORDER BY id != ?1")?;
        let number: Option<i64> = id.strip_prefix('@').and_then(|number| number.parse().ok());
        query
            .query_row((id, number), |row| row.get(0))
            .optional()?
            .ok_or_else(|| LibraryError::UnknownDocument(id.into()))
    }

    pub(super) fn assignment_at(&self, number: i64) -> Result<(String, Assignment)> {
        Ok(self.db.prepare_cached(select!(""))?.query_row([number], |row| Ok((row.get(0)?, assignment(row)?)))?)
    }

    fn versions_at(&self, number: i64) -> rusqlite::Result<Vec<Version>> {
        let mut query =
            self.db.prepare_cached("SELECT stored, title, text FROM versions WHERE document = ? ORDER BY rowid")?;
        query
            .query_map([number], |row| {
                Ok(Version { stored: timestamp(row.get(0)?), title: row.get(1)?, text: row.get(2)? })
            })?
            .collect()
    }

    pub(super) fn record_at(&self, number: i64) -> Result<Record> {
        let sql = select!(
            ", ifnull(d.date, a.date), d.title, d.url, f.title, f.url, d.label, d.text, d.fields, d.stored, a.date,
             (SELECT ifnull((SELECT story FROM stories WHERE document = number), number) FROM library WHERE number <= last_grouped)"
        );
        Ok(self.db.prepare_cached(sql)?.query_row([number], |row| {
            // A feed's address may hold a secret, so only its host is shown.
            let host = |url: String| Some(feed_url(&url)?.host_str()?.to_owned());
            let (feed_title, feed_url): (Option<String>, Option<String>) = (row.get(11)?, row.get(12)?);
            Ok(Record {
                id: row.get(0)?,
                similarity: None,
                literal: None,
                assignment: assignment(row)?,
                date: timestamp(row.get(8)?),
                title: row.get(9)?,
                url: row.get(10)?,
                source: feed_title.or_else(|| feed_url.and_then(host)),
                label: row.get(13)?,
                text: row.get(14)?,
                fields: json(row, 15)?,
                versions: self.versions_at(number)?,
                stored: timestamp(row.get(16)?),
                listed: timestamp(row.get(17)?),
                story_id: row.get(18)?,
                number,
            })
        })?)
    }
}

fn assignment(row: &Row) -> rusqlite::Result<Assignment> {
    Ok(Assignment {
        topic: row.get(1)?,
        topic_id: row.get(2)?,
        confidence: row.get(3)?,
        corrected: row.get(4)?,
        details: json(row, 5)?,
        subtopic: row.get(6)?,
        subtopic_id: row.get(7)?,
    })
}

/// A column that holds JSON, or null for an empty value.
pub(super) fn json<T: serde::de::DeserializeOwned + Default>(row: &Row, column: usize) -> rusqlite::Result<T> {
    let Some(text) = row.get_ref(column)?.as_str_or_null()? else { return Ok(T::default()) };
    serde_json::from_str(text)
        .map_err(|error| rusqlite::Error::FromSqlConversionFailure(column, rusqlite::types::Type::Text, error.into()))
}
