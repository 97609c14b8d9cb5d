//! Storing documents.

use std::collections::BTreeMap;

use rusqlite::{Connection, OptionalExtension, params};
use serde::Serialize;

use super::assignment::{Assignment, StoredAnswer};
use super::generations::{DocumentState, Generations};
use super::identity::{Identity, Incoming, free_id};
use super::{Library, LoadedModel, Result, columns, last_number, now, vectors, word_index};
use crate::Document;

/// What became of a document.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// It was stored.
    New,
    /// It took the place of an earlier version of itself, which is kept too.
    Edited,
    /// Its text was there already.
    Known,
}

/// What became of one document, which is on the disk by the time that this exists.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Added {
    /// Its id in the library: its own, with a suffix if another document has that.
    pub id: String,
    /// What became of it.
    pub outcome: Outcome,
    /// Whether it was known, and brought a new label, date, link or column.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub updated: bool,
    /// Its topic.
    #[serde(flatten)]
    pub assignment: Assignment,
}

impl Library {
    /// Stores all of `documents` or none. One whose id belongs to a different text is stored beside that, with a
    /// suffix on its id. They are classified if `loaded` is the library's model; otherwise the next
    /// [`set_model`](Self::set_model) does it.
    pub fn add(&mut self, documents: &[Document], loaded: Option<&LoadedModel>) -> Result<Vec<Added>> {
        self.store_added(documents, false, loaded)
    }

    /// Like [`add`](Self::add), but a document whose id belongs to a different text is an edit of that.
    pub fn replace(&mut self, documents: &[Document], loaded: Option<&LoadedModel>) -> Result<Vec<Added>> {
        self.store_added(documents, true, loaded)
    }

    fn store_added(&self, documents: &[Document], replace: bool, loaded: Option<&LoadedModel>) -> Result<Vec<Added>> {
        let added = self.store(&Vec::from_iter(documents.iter().map(Incoming::added)), replace, loaded, |_| Ok(()))?;
        // The documents are stored whatever happens here, and the next call gives them their stories.
        if !self.defers_stories {
            let _ = self.assign_stories();
        }
        Ok(added)
    }

    /// Passes over a feed's entries that have been removed. `also` runs in the same transaction.
    pub(super) fn store(
        &self,
        batch: &[Incoming],
        replace: bool,
        loaded: Option<&LoadedModel>,
        also: impl FnOnce(&Connection) -> Result<()>,
    ) -> Result<Vec<Added>> {
        // Classifying can be slow, so it is done before taking the lock.
        let mut answers = loaded.map_or(Ok(Vec::new()), |loaded| self.classify_new_texts(batch, replace, loaded))?;
        let db = self.write()?;
        if !loaded.map_or(Ok(false), |loaded| self.is_classified_by(loaded))? {
            answers.clear();
        }
        let mut writer = Writer {
            db: &db,
            generations: Generations::read(&db)?,
            last: last_number(&db)?,
            now: now(),
            vectors: Vec::new(),
        };
        let (mut added, mut texts, mut edited) = (Vec::with_capacity(batch.len()), BTreeMap::new(), Vec::new());
        for (index, incoming) in batch.iter().enumerate() {
            let answer = answers.get(index).and_then(Option::as_ref);
            let (number, outcome, updated) = match incoming.identify(&db, replace)? {
                Identity::New => (writer.insert(incoming, answer)?, Outcome::New, false),
                Identity::Edited(number) => (writer.edit(number, incoming, answer)?, Outcome::Edited, false),
                Identity::Known(number) => (number, Outcome::Known, writer.update_values(number, incoming)?),
                Identity::Copy(number) => (number, Outcome::Known, false),
                Identity::Removed => continue,
            };
            if outcome != Outcome::Known {
                edited.extend(
                    (texts.insert(number, &*incoming.document.text).is_none() && outcome == Outcome::Edited)
                        .then_some(number),
                );
            }
            incoming.remember(&db, number)?;
            let (id, assignment) = self.assignment_at(number)?;
            added.push(Added { id, outcome, updated, assignment });
        }
        vectors::write(&db, writer.generations.current, writer.vectors.into_iter())?;
        // Together at the end, since SQLite writes the index out at almost any other statement.
        word_index::delete(&db, &edited)?;
        word_index::write(&db, texts)?;
        also(&db)?;
        db.commit()?;
        Ok(added)
    }

    /// An answer for each document whose text is not stored yet.
    fn classify_new_texts(
        &self,
        batch: &[Incoming],
        replace: bool,
        loaded: &LoadedModel,
    ) -> Result<Vec<Option<StoredAnswer>>> {
        let is_new = |incoming: &Incoming| {
            Ok(matches!(incoming.identify(&self.db, replace)?, Identity::New | Identity::Edited(_)))
        };
        let are_new = self.snapshot(|| batch.iter().map(is_new).collect::<Result<Vec<_>>>())?;
        let documents = batch.iter().zip(&are_new).filter_map(|(incoming, is_new)| is_new.then_some(incoming.document));
        let mut answers = loaded.classify(&Vec::from_iter(documents))?.into_iter();
        Ok(are_new.iter().map(|is_new| is_new.then(|| answers.next()).flatten()).collect())
    }
}

/// Writes the documents of one transaction.
struct Writer<'a> {
    db: &'a Connection,
    generations: Generations,
    /// The last number that has been given out.
    last: i64,
    now: i64,
    /// Written together at the end, since documents share their blocks.
    vectors: Vec<(i64, &'a [i16])>,
}

impl<'a> Writer<'a> {
    fn insert(&mut self, incoming: &Incoming, answer: Option<&'a StoredAnswer>) -> Result<i64> {
        let Incoming { document: document @ Document { text, title, label, .. }, feed, url, .. } = incoming;
        let (id, date) = (free_id(self.db, &incoming.id, text)?, seconds(document));
        self.last += 1;
        let (fields, vector) = (columns::to_json(document), own_vector(document));
        let listed = date.filter(|&date| date > self.now).map(|_| self.now);
        self.db
            .prepare_cached("INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?
            .execute(params![self.last, id, feed, self.now, date, title, url, label, fields, vector, text, listed])?;
        self.write_answer(
            DocumentState { number: self.last, revision: 0, date: listed.or(date).unwrap_or(self.now) },
            answer,
        )
    }

    /// The document keeps its id and its correction, and its text so far becomes an earlier version.
    fn edit(&mut self, number: i64, incoming: &Incoming, answer: Option<&'a StoredAnswer>) -> Result<i64> {
        let Document { text, title, .. } = incoming.document;
        let sql = "INSERT INTO versions SELECT number, stored, title, text FROM documents WHERE number = ?";
        self.db.prepare_cached(sql)?.execute([number])?;
        self.db
            .prepare_cached("DELETE FROM versions WHERE document = ? AND text = ?")?
            .execute(params![number, text])?;
        self.db
            .prepare_cached("UPDATE documents SET stored = ?, title = ?, vector = ?, text = ? WHERE number = ?")?
            .execute(params![self.now, title, own_vector(incoming.document), text, number])?;
        self.update_values(number, incoming)?;
        let state = DocumentState::read(self.db, number)?.ok_or(rusqlite::Error::QueryReturnedNoRows)?;
        self.write_answer(DocumentState { revision: state.revision + 1, ..state }, answer)
    }

    /// Gives a stored document the values that `incoming` has, and says whether any was new.
    fn update_values(&self, number: i64, Incoming { document, url, .. }: &Incoming) -> Result<bool> {
        let mut query = self.db.prepare_cached("SELECT fields FROM documents WHERE number = ?")?;
        let fields =
            query.query_row([number], |row| Ok(columns::merged(row.get_ref(0)?.as_str_or_null()?, document)))?;
        let (date, Document { label, title, .. }) = (seconds(document), document);
        let listed: Option<Option<i64>> = self.db.prepare_cached(
            "UPDATE documents
             SET date = ifnull(?2, date), label = ifnull(?3, label), title = ifnull(?4, title), url = ifnull(?5, url),
                 fields = ifnull(?6, fields),
                 listed = CASE WHEN ?2 > ?7 THEN ifnull(listed, ?7) WHEN ?2 != date THEN NULL ELSE listed END
             WHERE number = ?1 AND (
                 ?6 NOT NULL OR (date, label, title, url) IS NOT (ifnull(?2, date), ifnull(?3, label), ifnull(?4, title), ifnull(?5, url))
             ) RETURNING ifnull(listed, date)",
        )?.query_row(params![number, date, label, title, url, fields, self.now], |row| row.get(0)).optional()?;
        if let Some(date) = listed.flatten() {
            self.generations.write_date(self.db, number, date)?;
        }
        Ok(listed.is_some())
    }

    fn write_answer(&mut self, state: DocumentState, answer: Option<&'a StoredAnswer>) -> Result<i64> {
        self.generations.write_answer(self.db, state, answer)?;
        self.vectors.push((state.number, answer.map_or(&[], |answer| &answer.vector)));
        Ok(state.number)
    }
}

fn seconds(document: &Document) -> Option<i64> {
    document.date.map(|date| date.as_second())
}

fn own_vector(document: &Document) -> Option<&[u8]> {
    document.vector.as_deref().map(bytemuck::cast_slice)
}
