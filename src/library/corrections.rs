//! What people say a document's topic is, kept through every change of model.

use foldhash::HashMap;
use rusqlite::params;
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

/// A correction as stored.
struct Choice {
    document: i64,
    lineage: Option<i64>,
    topic: Option<u32>,
    name: Option<String>,
    terms: Vec<String>,
}

impl Choice {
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
        let number = self.number_of(id)?;
        match topic {
            Some(topic) => self.attach(number, topic)?,
            None => {
                db.execute("DELETE FROM corrections WHERE document = ?", [number])?;
                self.detach(number)?;
            }
        }
        let record = self.record_at(number)?;
        db.commit()?;
        Ok(record)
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

    /// Finds each correction's topic in the model just adopted, and counts those that have none. These are kept as
    /// they are, and match again if their model comes back or a topic is given their name.
    pub(super) fn reattach_corrections(&self, model: &Model) -> Result<usize> {
        let mut unmatched = 0;
        for choice in self.choices()? {
            if let Some(topic) = choice.topic_in(model) {
                self.attach(choice.document, TopicRef::Id(topic.id))?;
            } else {
                self.detach(choice.document)?;
                unmatched += 1;
            }
        }
        Ok(unmatched)
    }

    /// For each document corrected to a topic of `model`, the name that it has there.
    pub(super) fn corrected_names(&self, model: &Model) -> Result<HashMap<i64, String>> {
        let named = |choice: &Choice| Some((choice.document, choice.topic_in(model)?.name.clone()));
        Ok(self.choices()?.iter().filter_map(named).collect())
    }

    /// The corrections that name a topic; "uncategorised" holds in any model.
    fn choices(&self) -> Result<Vec<Choice>> {
        let mut query = self.db.prepare_cached("SELECT * FROM corrections WHERE topic IS NOT NULL")?;
        let rows = query.query_map([], |row| {
            let terms = json(row, 4)?;
            Ok(Choice { document: row.get(0)?, lineage: row.get(1)?, topic: row.get(2)?, name: row.get(3)?, terms })
        })?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    fn attach(&self, number: i64, topic: TopicRef) -> Result<()> {
        let (topic, subtopic) = self.columns_of(topic)?;
        let sql = "INSERT OR REPLACE INTO corrections
                   SELECT ?1, lineage, id, name, terms FROM library LEFT JOIN topics ON id = ?2";
        self.db.prepare_cached(sql)?.execute(params![number, subtopic.or(topic)])?;
        let sql = "UPDATE answers SET corrected = TRUE, corrected_topic = ?, corrected_subtopic = ? WHERE document = ?";
        self.db.prepare_cached(sql)?.execute(params![topic, subtopic, number])?;
        Ok(())
    }

    fn detach(&self, number: i64) -> Result<()> {
        self.db.prepare_cached("UPDATE answers SET corrected = FALSE WHERE document = ?")?.execute([number])?;
        Ok(())
    }
}
