//! The library's topics, and how many documents each holds.

use std::fmt;

use rusqlite::{OptionalExtension, params};
use serde::Serialize;

use super::loaded_model::with_parents;
use super::record::json;
use super::{Library, LibraryError, Result};
use crate::Model;

const UNCATEGORISED: &str = "uncategorised";
const UNCATEGORISED_NAME: &str = "Uncategorised";

/// A topic, a subtopic, or none. `Display` gives what [`Library::find_topic`] reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TopicRef {
    /// A topic or subtopic, by its id.
    Id(u32),
    /// With no matching topic.
    Uncategorised,
}

impl TopicRef {
    /// Whether `name` stands for the documents with no topic, and so can't name one.
    pub(crate) fn means_uncategorised(name: &str) -> bool {
        [UNCATEGORISED, "uncategorized"].iter().any(|spelling| name.trim().eq_ignore_ascii_case(spelling))
    }
}

impl From<Option<u32>> for TopicRef {
    fn from(topic_id: Option<u32>) -> Self {
        topic_id.map_or(Self::Uncategorised, Self::Id)
    }
}

impl fmt::Display for TopicRef {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Id(id) => id.fmt(formatter),
            Self::Uncategorised => formatter.write_str(UNCATEGORISED),
        }
    }
}

/// A topic of the library's model.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TopicSize {
    /// Its id.
    pub id: u32,
    /// Its name.
    pub name: String,
    /// How many of the library's documents it holds.
    pub size: u32,
    /// Its most distinctive terms.
    pub terms: Vec<String>,
    /// Its subtopics, by id.
    #[serde(skip)]
    pub subtopics: Vec<Subtopic>,
}

/// A subtopic of the library's model.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Subtopic {
    /// Its id.
    pub id: u32,
    /// Its name.
    pub name: String,
    /// Its most distinctive terms.
    pub terms: Vec<String>,
}

/// The library in figures.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Overview {
    /// The topics, by id; none before the library has a model.
    pub topics: Vec<TopicSize>,
    /// The [lineage](crate::Model::lineage) in which their ids have their meaning.
    pub lineage: u64,
    /// All documents.
    pub documents: u32,
    /// Those with no topic.
    pub uncategorised: u32,
    /// Those with no topic that nobody has reviewed.
    pub unreviewed: u32,
    /// Those whose topic has a confidence below 0.6.
    pub doubtful: u32,
}

impl Overview {
    /// Each topic with its name, and then the uncategorised.
    pub fn named(&self) -> impl Iterator<Item = (TopicRef, &str)> {
        let topics = self.topics.iter().map(|topic| (TopicRef::Id(topic.id), topic.name.as_str()));
        topics.chain([(TopicRef::Uncategorised, UNCATEGORISED_NAME)])
    }
}

impl Library {
    /// The topics with their sizes, in a time that does not grow with the library.
    pub fn overview(&self) -> Result<Overview> {
        self.snapshot(|| {
            let mut query = self.db.prepare_cached(
                "SELECT id, name, ifnull(size, 0), terms FROM topics LEFT JOIN sizes ON topic = id
                 WHERE parent IS NULL ORDER BY id",
            )?;
            let topics = query.query_map([], |row| {
                Ok(TopicSize {
                    id: row.get(0)?,
                    name: row.get(1)?,
                    size: row.get(2)?,
                    terms: json(row, 3)?,
                    subtopics: Vec::new(),
                })
            })?;
            let mut topics: Vec<TopicSize> = topics.collect::<Result<_, _>>()?;
            let mut query = self
                .db
                .prepare_cached("SELECT parent, id, name, terms FROM topics WHERE parent NOT NULL ORDER BY id")?;
            let mut rows = query.query([])?;
            while let Some(row) = rows.next()? {
                if let Ok(place) = topics.binary_search_by_key(&row.get(0)?, |topic| topic.id) {
                    topics[place].subtopics.push(Subtopic { id: row.get(1)?, name: row.get(2)?, terms: json(row, 3)? });
                }
            }
            let mut query = self.db.prepare_cached(
                "SELECT ifnull(lineage, 0), ifnull(sum(size), 0), ifnull(sum(size * (topic < 0)), 0),
                        ifnull(sum((size - corrected) * (topic < 0)), 0), ifnull(sum(doubtful), 0)
                 FROM library LEFT JOIN sizes",
            )?;
            let (lineage, documents, uncategorised, unreviewed, doubtful) =
                query.query_row([], |row| row.try_into())?;
            Ok(Overview {
                topics,
                lineage: i64::cast_unsigned(lineage),
                documents,
                uncategorised,
                unreviewed,
                doubtful,
            })
        })
    }

    /// What a person means by a topic's id, its name in any case, or "uncategorised".
    pub fn find_topic(&self, name: &str) -> Result<TopicRef> {
        let wanted = name.trim().to_lowercase();
        if TopicRef::means_uncategorised(name) {
            return Ok(TopicRef::Uncategorised);
        }
        let mut query = self.db.prepare_cached("SELECT id, name FROM topics ORDER BY id")?;
        let topics: Vec<(u32, String)> = query.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?;
        let by_id = topics.iter().find(|(id, _)| wanted.parse() == Ok(*id));
        match by_id.or_else(|| topics.iter().find(|(_, name)| name.to_lowercase() == wanted)) {
            Some(&(id, _)) => Ok(TopicRef::Id(id)),
            None => Err(self.unknown_topic(name)),
        }
    }

    /// The name of a topic.
    pub fn topic_name(&self, topic: TopicRef) -> Result<String> {
        Ok(self.topic_row(topic)?.map_or_else(|| UNCATEGORISED_NAME.into(), |(_, _, name)| name))
    }

    pub(super) fn replace_topics(&self, model: &Model) -> Result<()> {
        self.db.execute("DELETE FROM topics", [])?;
        for (topic, parent) in with_parents(model) {
            let terms = serde_json::json!(topic.terms).to_string();
            self.db
                .prepare_cached("INSERT INTO topics VALUES (?, ?, ?, ?)")?
                .execute(params![topic.id, parent, topic.name, terms])?;
        }
        Ok(())
    }

    /// The topic and subtopic of a document that is filed here.
    pub(super) fn columns_of(&self, topic: TopicRef) -> Result<(Option<u32>, Option<u32>)> {
        Ok(self.topic_row(topic)?.map_or((None, None), |(id, parent, _)| (parent.or(Some(id)), parent.and(Some(id)))))
    }

    fn topic_row(&self, topic: TopicRef) -> Result<Option<(u32, Option<u32>, String)>> {
        let TopicRef::Id(id) = topic else { return Ok(None) };
        let mut query = self.db.prepare_cached("SELECT id, parent, name FROM topics WHERE id = ?")?;
        let row = query.query_row([id], |row| row.try_into()).optional()?;
        row.map(Some).ok_or_else(|| self.unknown_topic(&id.to_string()))
    }

    fn unknown_topic(&self, name: &str) -> LibraryError {
        let sql = "SELECT group_concat(id, ', ' ORDER BY id) FROM topics";
        match self.db.query_row(sql, [], |row| row.get(0)) {
            Ok(Some(known)) => LibraryError::UnknownTopic { name: name.into(), known },
            Ok(None) => LibraryError::NoModel,
            Err(error) => error.into(),
        }
    }
}
