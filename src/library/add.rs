//! Storing documents.

use rusqlite::{Connection, params};
use serde::Serialize;
use serde_json::Value;

use super::assignment::Assignment;
use super::assignment::StoredAnswer;
use super::identity::{Arrival, Identity, counts_afresh};
use super::{Library, LoadedModel, Result, now};
use crate::Document;

/// What became of a document.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub enum Outcome {
    /// It was stored.
    New,
    /// It replaced an earlier version of itself.
    Edited,
    /// It was there already.
    Known,
}

/// The receipt for one document, which is on the disk by the time that this exists.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Added {
    /// Its id in the library: its own, with a suffix if another document has that.
    pub id: String,
    /// What became of it.
    pub outcome: Outcome,
    /// Its topic.
    #[serde(flatten)]
    pub assignment: Assignment,
}

impl Library {
    /// Stores all of `documents` or none, and gives a receipt for each. They are classified if `loaded` is the model
    /// that the library has adopted; otherwise the next [`set_model`](Self::set_model) does it.
    pub fn add(&mut self, documents: &[Document], loaded: Option<&LoadedModel>) -> Result<Vec<Added>> {
        self.store(&Vec::from_iter(documents.iter().map(Arrival::added)), loaded, |_| Ok(()))
    }

    /// `also` runs in the same transaction.
    pub(super) fn store(
        &self,
        arrivals: &[Arrival],
        loaded: Option<&LoadedModel>,
        also: impl FnOnce(&Connection) -> Result<()>,
    ) -> Result<Vec<Added>> {
        // Classifying can be slow, so it is done before taking the lock, and only for what is not stored yet.
        let identify = |arrival: &Arrival| arrival.identify(&self.db, i64::MAX);
        let expected = self.snapshot(|| arrivals.iter().map(identify).collect::<Result<Vec<_>>>())?;
        let mut placements = loaded.map_or(Ok(Vec::new()), |loaded| place_unknown(arrivals, &expected, loaded))?;
        let db = self.write()?;
        if !loaded.map_or(Ok(false), |loaded| self.is_classified_by(loaded))? {
            placements.clear();
        }
        let settled = if counts_afresh(arrivals, &expected) { 0 } else { super::last_number(&db)? };
        let (mut receipts, now) = (Vec::with_capacity(arrivals.len()), now());
        for (index, arrival) in arrivals.iter().enumerate() {
            let placement = placements.get(index).and_then(Option::as_ref);
            let (number, outcome) = match arrival.identify(&db, settled)? {
                Identity::New(id) => (put(&db, None, &id, arrival, placement, now)?, Outcome::New),
                Identity::Edited(number) => (put(&db, Some(number), "", arrival, placement, now)?, Outcome::Edited),
                Identity::Known(number) => (number, Outcome::Known),
            };
            for sign in arrival.signs() {
                let sql =
                    "INSERT INTO signs VALUES (?1, ?2) ON CONFLICT DO UPDATE SET document = ?2 WHERE document != ?2";
                db.prepare_cached(sql)?.execute([sign, number])?;
            }
            let (id, assignment) = self.assignment_at(number)?;
            receipts.push(Added { id, outcome, assignment });
        }
        also(&db)?;
        db.commit()?;
        Ok(receipts)
    }
}

fn place_unknown(
    arrivals: &[Arrival],
    expected: &[Identity],
    loaded: &LoadedModel,
) -> Result<Vec<Option<StoredAnswer>>> {
    let unknown = || expected.iter().map(|identity| !matches!(identity, Identity::Known(_)));
    let wanted = arrivals.iter().zip(unknown()).filter_map(|(arrival, unknown)| unknown.then_some(arrival.document));
    let mut placements = loaded.place(&Vec::from_iter(wanted))?.into_iter();
    Ok(unknown().map(|unknown| unknown.then(|| placements.next()).flatten()).collect())
}

/// Writes a new document, or replaces the one with this `number`, which keeps its id and its correction.
fn put(
    db: &Connection,
    number: Option<i64>,
    id: &str,
    arrival: &Arrival,
    placement: Option<&StoredAnswer>,
    now: i64,
) -> Result<i64> {
    let Document { text, label, title, url, date, vector, .. } = arrival.document;
    let (date, vector) = (date.map(|date| date.as_second()), vector.as_deref().map(bytemuck::cast_slice::<_, u8>));
    db.prepare_cached(
        "INSERT INTO documents VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11) ON CONFLICT (number) DO UPDATE
         SET stored = ?4, date = ifnull(?5, date), title = ?6, url = ?7, label = ?8, fields = ?9, vector = ?10, text = ?11",
    )?
    .execute(params![number, id, arrival.feed, now, date, title, url, label, other_fields(arrival.document), vector, text])?;
    let number = number.unwrap_or_else(|| db.last_insert_rowid());

    let waiting = StoredAnswer::default();
    let StoredAnswer { topic, subtopic, confidence, details, vector } = placement.unwrap_or(&waiting);
    db.prepare_cached(
        "INSERT INTO answers (document, date, pending, model_topic, model_subtopic, model_confidence, details)
         VALUES (?1, ifnull(?2, ?3), ?4, ?5, ?6, ?7, ?8) ON CONFLICT DO UPDATE
         SET revision = revision + 1, date = ifnull(?2, date), pending = ?4, model_topic = ?5, model_subtopic = ?6,
             model_confidence = ?7, details = ?8",
    )?
    .execute(params![number, date, now, placement.is_none(), topic, subtopic, confidence, details])?;
    db.prepare_cached("INSERT OR REPLACE INTO vectors VALUES (?, ?)")?.execute(params![number, vector])?;
    Ok(number)
}

/// The columns of the source row as JSON, less those that are stored under their own names.
fn other_fields(document: &Document) -> Option<String> {
    let Document { id, text, label, title, url, fields, .. } = document;
    let is_repeat = |value: &Value| {
        value.as_str().map(str::trim).is_some_and(|value| {
            [Some(id), label.as_ref(), title.as_ref(), url.as_ref()].into_iter().flatten().any(|known| known == value)
                || text.strip_suffix(value).is_some_and(|before| before.is_empty() || before.ends_with("\n\n"))
        })
    };
    let others =
        fields.iter().filter(|(_, value)| !is_repeat(value)).map(|(name, value)| (name.clone(), value.clone()));
    let others: serde_json::Map<_, _> = others.collect();
    (!others.is_empty()).then(|| Value::Object(others).to_string())
}
