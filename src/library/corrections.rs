//! What people say a document's topic is, kept through every change of model.

use std::collections::BTreeMap;
use std::fmt;

use foldhash::HashMap;
use rusqlite::{OptionalExtension, params};
use serde::Serialize;

use super::loaded_model::with_parents;
use super::record::json;
use super::{Library, Record, Result, TopicRef};
use crate::{Model, Topic};

/// One correction.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Correction {
    /// The document's id.
    pub id: String,
    /// The topic's name when the correction last matched; none for "uncategorised".
    pub topic: Option<String>,
    /// Whether the library's model has that topic. If not, the document has the model's own answer.
    pub matched: bool,
}

/// The corrections that hold now, and whose topics another model lacks. `Display` gives a warning about them.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Detached {
    /// In the order of their documents' arrival.
    pub corrections: Vec<Correction>,
}

impl fmt::Display for Detached {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        const NAMED: usize = 5;
        let mut counts = BTreeMap::<&str, usize>::new();
        for correction in &self.corrections {
            *counts.entry(correction.topic.as_deref().unwrap_or_default()).or_default() += 1;
        }
        let mut topics = Vec::from_iter(counts.iter().take(NAMED).map(|(name, count)| format!("{count} in {name:?}")));
        topics.extend((counts.len() > NAMED).then(|| format!("others in {} more topic(s)", counts.len() - NAMED)));
        write!(
            out,
            "the new model will detach {} correction(s), since it lacks their topics: {}; they hold again if a topic \
             is given that name or the old model comes back",
            self.corrections.len(),
            topics.join(", ")
        )
    }
}

/// A correction as stored.
struct StoredCorrection {
    document: i64,
    lineage: Option<i64>,
    topic: Option<u32>,
    name: Option<String>,
    terms: Vec<String>,
}

impl StoredCorrection {
    /// The chosen topic in `model`. An id means something only in the lineage that it was chosen in; a name, anywhere.
    fn topic_in<'m>(&self, model: &'m Model) -> Option<&'m Topic> {
        let (id, name) = (self.topic?, self.name.as_ref()?.to_lowercase());
        let by_name = || with_parents(model).map(|(topic, _)| topic).find(|topic| topic.name.to_lowercase() == name);
        // Two updates of one model can each give the next id to a new topic of their own.
        let is_continued = |topic: &&Topic| {
            topic.id != id || self.terms.is_empty() || topic.terms.iter().any(|term| self.terms.contains(term))
        };
        let is_related = self.lineage == Some(model.lineage().cast_signed());
        model.topic(id).filter(|_| is_related).filter(is_continued).or_else(by_name)
    }
}

impl Library {
    /// Files a document where a person says it belongs, or with `None` gives it back to the model.
    pub fn correct(&mut self, id: &str, topic: Option<TopicRef>) -> Result<Record> {
        let db = self.write()?;
        let record = self.record_at(self.change_correction(id, topic)?)?;
        db.commit()?;
        Ok(record)
    }

    /// Like [`correct`](Self::correct), for all of these documents or none.
    pub fn correct_all(&mut self, ids: &[impl AsRef<str>], topic: Option<TopicRef>) -> Result<()> {
        let db = self.write()?;
        ids.iter().try_for_each(|id| self.change_correction(id.as_ref(), topic).map(drop))?;
        Ok(db.commit()?)
    }

    /// Gives each of these documents the correction that it had before the last change to that, or none if it had
    /// none. Undoing twice does no more than once.
    pub fn undo_corrections(&mut self, ids: &[impl AsRef<str>]) -> Result<()> {
        let db = self.write()?;
        for id in ids {
            let number = self.number_of(id.as_ref())?;
            let sql = "SELECT existed, topic IS NULL, (
                           SELECT id FROM topics t WHERE t.name = e.name OR id = topic AND lineage = (SELECT lineage FROM library)
                           ORDER BY t.name != e.name
                       ) FROM earlier_corrections e WHERE document = ?";
            let Some((existed, is_uncategorised, topic)) =
                db.query_row(sql, [number], |row| <(bool, bool, Option<u32>)>::try_from(row)).optional()?
            else {
                continue;
            };
            db.execute("DELETE FROM corrections WHERE document = ?", [number])?;
            if existed && (is_uncategorised || topic.is_some()) {
                self.attach(number, topic.into())?;
            } else {
                let sql =
                    "INSERT INTO corrections SELECT document, lineage, topic, name, terms FROM earlier_corrections
                           WHERE document = ? AND existed";
                db.execute(sql, [number])?;
                self.detach(number)?;
            }
            db.execute("DELETE FROM earlier_corrections WHERE document = ?", [number])?;
        }
        Ok(db.commit()?)
    }

    /// Returns the document's number.
    fn change_correction(&self, id: &str, topic: Option<TopicRef>) -> Result<i64> {
        let number = self.number_of(id)?;
        let sql = "REPLACE INTO earlier_corrections SELECT number, document NOT NULL, lineage, topic, name, terms
                   FROM documents LEFT JOIN corrections ON document = number WHERE number = ?";
        self.db.prepare_cached(sql)?.execute([number])?;
        match topic {
            Some(topic) => self.attach(number, topic)?,
            None => {
                self.db.execute("DELETE FROM corrections WHERE document = ?", [number])?;
                self.detach(number)?;
            }
        }
        Ok(number)
    }

    /// Every correction, those that no longer match first.
    pub fn corrections(&self) -> Result<Vec<Correction>> {
        let mut query = self.db.prepare_cached(
            "SELECT id, name, corrected FROM corrections c CROSS JOIN documents ON number = c.document
             CROSS JOIN answers a ON a.document = c.document ORDER BY corrected, number",
        )?;
        let rows =
            query.query_map([], |row| Ok(Correction { id: row.get(0)?, topic: row.get(1)?, matched: row.get(2)? }))?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    /// The corrections that would stop holding if `model` became the library's; none if all would follow it. Nothing
    /// is changed.
    pub fn detached_by(&self, model: &Model) -> Result<Option<Detached>> {
        self.snapshot(|| {
            let mut corrections = Vec::new();
            for stored in self
                .stored_corrections()?
                .into_iter()
                .filter(|stored| stored.topic.is_some() && stored.topic_in(model).is_none())
            {
                let (id, assignment) = self.assignment_at(stored.document)?;
                corrections.extend(assignment.corrected.then_some(Correction {
                    id,
                    topic: stored.name,
                    matched: false,
                }));
            }
            Ok((!corrections.is_empty()).then_some(Detached { corrections }))
        })
    }

    /// Finds each correction's topic in the library's new model, and counts those that have none. These are kept as
    /// they are, and match again if their model comes back or a topic is given their name.
    pub(super) fn reattach_corrections(&self, model: &Model) -> Result<usize> {
        let mut unmatched = 0;
        for stored in self.stored_corrections()? {
            if stored.topic.is_none() {
                self.attach(stored.document, TopicRef::Uncategorised)?;
            } else if let Some(topic) = stored.topic_in(model) {
                self.attach(stored.document, TopicRef::Id(topic.id))?;
            } else {
                self.detach(stored.document)?;
                unmatched += 1;
            }
        }
        Ok(unmatched)
    }

    /// How many corrections an update of `model` can't learn from: those that match none of its topics, and those to
    /// "uncategorised".
    pub fn unusable_corrections(&self, model: &Model) -> Result<usize> {
        Ok(self.stored_corrections()?.iter().filter(|stored| stored.topic_in(model).is_none()).count())
    }

    /// For each document corrected to a topic of `model`, the name that it has there.
    pub(super) fn corrected_names(&self, model: &Model) -> Result<HashMap<i64, String>> {
        let named = |stored: &StoredCorrection| Some((stored.document, stored.topic_in(model)?.name.clone()));
        Ok(self.stored_corrections()?.iter().filter_map(named).collect())
    }

    fn stored_corrections(&self) -> Result<Vec<StoredCorrection>> {
        let mut query = self.db.prepare_cached("SELECT * FROM corrections")?;
        let rows = query.query_map([], |row| {
            let terms = json(row, 4)?;
            Ok(StoredCorrection {
                document: row.get(0)?,
                lineage: row.get(1)?,
                topic: row.get(2)?,
                name: row.get(3)?,
                terms,
            })
        })?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    fn attach(&self, number: i64, topic: TopicRef) -> Result<()> {
        let (topic, subtopic) = self.columns_of(topic)?;
        let sql = "INSERT OR REPLACE INTO corrections
                   SELECT ?1, lineage, id, name, terms FROM library LEFT JOIN topics ON id = ?2";
        self.db.prepare_cached(sql)?.execute(params![number, subtopic.or(topic)])?;
        let sql = "UPDATE all_answers SET corrected = TRUE, corrected_topic = ?, corrected_subtopic = ?
                   WHERE generation = (SELECT generation FROM library) AND document = ?";
        self.db.prepare_cached(sql)?.execute(params![topic, subtopic, number])?;
        Ok(())
    }

    fn detach(&self, number: i64) -> Result<()> {
        let sql = "UPDATE all_answers SET corrected = FALSE
                   WHERE generation = (SELECT generation FROM library) AND document = ?";
        self.db.prepare_cached(sql)?.execute([number])?;
        Ok(())
    }
}
