//! Classifying the library anew when its model changes.
//!
//! The new answers gather in a temporary table and take effect in one transaction. Until then, readers see the old
//! model's topics throughout, and writers don't wait.

use std::fmt;
use std::path::{Path, PathBuf};

use rusqlite::params;

use super::assignment::StoredAnswer;
use super::{Library, LoadedModel, Result};
use crate::{Error, Model, Progress, Stage};

/// What adopting a model took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reclassified {
    /// How many documents were classified.
    pub classified: usize,
    /// If the model is new to the library, how many corrections match none of its topics.
    pub unmatched: usize,
}

impl fmt::Display for Reclassified {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "classified {} stored document(s)", self.classified)?;
        match self.unmatched {
            0 => Ok(()),
            count => {
                write!(out, "; {count} correction(s) match no topic of this model, as `library corrections` shows")
            }
        }
    }
}

impl Library {
    /// Makes `loaded` the library's model, and classifies every document that it has not classified yet. When there
    /// is nothing to do, this costs one small query.
    pub fn set_model(&mut self, loaded: &LoadedModel, progress: &dyn Progress) -> Result<Reclassified> {
        let (mut reclassified, mut rounds) = (Reclassified::default(), 0);
        let (fingerprint, path) = (loaded.fingerprint().cast_signed(), loaded.path.as_deref());
        let path = path.and_then(|path| path.strip_prefix(self.folder()).unwrap_or(path).to_str());
        // One more round takes in what came during the first; after that, others could keep this going for ever.
        while rounds < 2 && !self.is_settled(fingerprint, path)? {
            let is_anew = !self.is_classified_by(loaded)?;
            let (staged, sorting) = (self.stage(loaded, is_anew, progress)?, loaded.sorting().cast_signed());

            let db = self.write()?;
            // If another program has changed the model meanwhile, start again.
            if is_anew == self.is_classified_by(loaded)? {
                continue;
            }
            if is_anew {
                db.execute_batch(FORGET_UNSTAGED)?;
            }
            db.execute_batch(APPLY_STAGED)?;
            db.execute(
                "UPDATE library SET fingerprint = ?, sorting = ?, lineage = ?, model_path = ?",
                params![fingerprint, sorting, loaded.model().lineage().cast_signed(), path],
            )?;
            self.replace_topics(loaded.model())?;
            let unmatched = self.reattach_corrections(loaded.model())?;
            reclassified.unmatched += if is_anew { unmatched } else { 0 };
            db.commit()?;
            self.db.execute("DROP TABLE temp.staged", [])?;
            (reclassified.classified, rounds) = (reclassified.classified + staged, rounds + 1);
        }
        Ok(reclassified)
    }

    /// Whether the stored answers and vectors are this model's.
    pub fn is_classified_by(&self, loaded: &LoadedModel) -> Result<bool> {
        let mut query = self.db.prepare_cached("SELECT fingerprint, sorting FROM library")?;
        let (fingerprint, sorting): (Option<i64>, Option<i64>) = query.query_row([], |row| row.try_into())?;
        Ok(fingerprint == Some(loaded.fingerprint().cast_signed())
            || sorting.is_some_and(|sorting| sorting == loaded.sorting().cast_signed()))
    }

    /// The file of the model that was last adopted.
    pub fn model_path(&self) -> Result<Option<PathBuf>> {
        let path: Option<String> = self.db.query_row("SELECT model_path FROM library", [], |row| row.get(0))?;
        Ok(path.map(|path| self.folder().join(path)))
    }

    /// Whether adopting the model in the file last adopted would change nothing. The model is not loaded.
    pub fn is_up_to_date(&self) -> Result<bool> {
        let saved = self.model_path()?.and_then(Model::saved_fingerprint);
        saved.map_or(Ok(false), |fingerprint| self.is_settled(fingerprint.cast_signed(), None))
    }

    fn is_settled(&self, fingerprint: i64, path: Option<&str>) -> Result<bool> {
        let sql = "SELECT fingerprint IS ?1 AND ifnull(?2, model_path) IS model_path
                          AND NOT EXISTS (SELECT 1 FROM answers WHERE pending) FROM library";
        Ok(self.db.prepare_cached(sql)?.query_row(params![fingerprint, path], |row| row.get(0))?)
    }

    fn folder(&self) -> &Path {
        self.db.path().and_then(|path| Path::new(path).parent()).unwrap_or(Path::new(""))
    }

    /// Classifies all documents, or only those that wait, into the temporary table, and counts them.
    fn stage(&self, loaded: &LoadedModel, all: bool, progress: &dyn Progress) -> Result<usize> {
        self.db.execute_batch(
            "DROP TABLE IF EXISTS temp.staged;
             CREATE TEMP TABLE staged (document INTEGER PRIMARY KEY, revision, topic, subtopic, confidence, details, vector)",
        )?;
        let condition = if all { "TRUE" } else { "pending" };
        let count = format!("SELECT count(*) FROM answers WHERE {condition}");
        let total: u32 = self.db.query_row(&count, [], |row| row.get(0))?;
        // An embedder is slow enough that a full batch would keep a cancellation waiting.
        let rows = if loaded.model().embedder().is_some() { 64 } else { usize::MAX };
        let (mut done, mut after) = (0, 0);
        loop {
            let (versions, documents) = self.batch(condition, after, rows)?;
            let Some(&(last, _)) = versions.last() else { return Ok(done) };
            progress.report(Stage::Assign, done as u64, total.into());
            if progress.is_cancelled() {
                return Err(Error::Cancelled.into());
            }
            let placements = loaded.place(&documents)?;
            // A deferred transaction that writes only to the temporary table leaves the library unlocked.
            let batch = rusqlite::Transaction::new_unchecked(&self.db, rusqlite::TransactionBehavior::Deferred)?;
            for (&(number, revision), placement) in versions.iter().zip(placements) {
                let StoredAnswer { topic, subtopic, confidence, details, vector } = placement;
                let mut insert = batch.prepare_cached("INSERT INTO staged VALUES (?, ?, ?, ?, ?, ?, ?)")?;
                insert.execute(params![number, revision, topic, subtopic, confidence, details, vector])?;
            }
            batch.commit()?;
            (done, after) = (done + versions.len(), last);
        }
    }
}

/// Documents that came or changed since they were staged have the old model's answers.
const FORGET_UNSTAGED: &str = "
    DELETE FROM vectors;
    UPDATE answers SET pending = TRUE, model_topic = NULL, model_subtopic = NULL, model_confidence = 0, details = NULL
    WHERE NOT EXISTS (SELECT 1 FROM staged s WHERE s.document = answers.document AND s.revision = answers.revision)";

const APPLY_STAGED: &str = "
    UPDATE answers
    SET pending = FALSE, model_topic = s.topic, model_subtopic = s.subtopic, model_confidence = s.confidence,
        details = s.details
    FROM staged s WHERE s.document = answers.document AND s.revision = answers.revision;
    INSERT OR REPLACE INTO vectors
    SELECT s.document, s.vector FROM staged s CROSS JOIN answers a ON a.document = s.document AND a.revision = s.revision";
