//! Classifying the library again when its model changes.
//!
//! The new answers are written as the next generation, in short transactions, and one last transaction makes it the
//! current one. Until then readers see the old model's topics throughout. Programs with the same model share the work,
//! and one that is killed leaves it for the next to finish.

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rusqlite::{Connection, OpenFlags, params};

use super::assignment::StoredAnswer;
use super::generations::{DocumentState, Generations, delete_some};
use super::{Library, LibraryError, LoadedModel, Result, last_number, vectors};
use crate::{Error, Model, Progress, Stage};

/// Answers that one transaction writes or deletes. Fewer would write the same pages of the indexes more often; this
/// many hold the lock for a fraction of a second, as `benches/library.rs` shows.
const TRANSACTION_ROWS: usize = 16_384;

/// A slow model's answers are saved this often, so that little work is lost when it is stopped.
const SAVE_INTERVAL: Duration = Duration::from_secs(2);

/// Between two transactions. A writer that SQLite keeps waiting tries again every 100 ms, so this lets it in.
const PAUSE: Duration = Duration::from_millis(110);

/// Texts in a batch for an embedder, which is slow enough that a full batch would keep a cancellation waiting.
const EMBEDDER_ROWS: usize = 64;

/// What [`Library::set_model`] did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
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

/// The documents that a pass over the library classifies.
#[derive(Clone, Copy, PartialEq)]
enum Pass {
    /// All of them, into the next generation.
    Next,
    /// Those that have no answer in the current one.
    Pending,
}

impl Library {
    /// Makes `loaded` the library's model, and classifies every document that it has not classified yet. When there
    /// is nothing to do, this costs one small query. [`detached_by`](Self::detached_by) says beforehand what it would
    /// do to the corrections.
    pub fn set_model(&mut self, loaded: &LoadedModel, progress: &dyn Progress) -> Result<Reclassified> {
        let path = loaded.path.as_deref().and_then(|path| path.strip_prefix(self.folder()).unwrap_or(path).to_str());
        let mut outcome = Reclassified::default();
        if self.is_settled(loaded.fingerprint(), path)? {
            return Ok(outcome);
        }
        if let Some(model) = self.model_path()?.filter(|model| Some(model) != loaded.path.as_ref() && self.is_served())
        {
            return Err(LibraryError::Served { model });
        }
        let is_new = self.start_next_generation(loaded)?;
        if is_new {
            outcome.classified = self.classify(loaded, Pass::Next, progress)?;
        }
        let unmatched = self.switch_to(loaded, path)?;
        outcome.unmatched = if is_new { unmatched } else { 0 };
        outcome.classified += self.classify(loaded, Pass::Pending, progress)?;
        self.delete_obsolete_generations(progress)?;
        Ok(outcome)
    }

    /// Whether the stored answers and vectors are this model's.
    pub fn is_classified_by(&self, loaded: &LoadedModel) -> Result<bool> {
        let mut query = self.db.prepare_cached("SELECT fingerprint, sorting FROM library")?;
        let (fingerprint, sorting): (Option<i64>, Option<i64>) = query.query_row([], |row| row.try_into())?;
        Ok(fingerprint == Some(loaded.fingerprint().cast_signed())
            || sorting.is_some_and(|sorting| sorting == loaded.sorting().cast_signed()))
    }

    /// The file that the library's model was loaded from.
    pub fn model_path(&self) -> Result<Option<PathBuf>> {
        let path: Option<String> = self.db.query_row("SELECT model_path FROM library", [], |row| row.get(0))?;
        Ok(path.map(|path| self.folder().join(path)))
    }

    /// Whether the library at `library` was last classified with the file `model`. Unlike opening, asking upgrades nothing.
    pub fn uses_model(library: impl AsRef<Path>, model: impl AsRef<Path>) -> bool {
        let stored = || {
            let library = library.as_ref().canonicalize().ok()?;
            let db = Connection::open_with_flags(&library, OpenFlags::SQLITE_OPEN_READ_WRITE).ok()?;
            // Read-only, SQLite would leave the log's files behind.
            db.is_readonly("main").ok().filter(|is_read_only| !is_read_only)?;
            let path: String = db.query_row("SELECT model_path FROM library", [], |row| row.get(0)).ok()?;
            Some(library.parent()?.join(path))
        };
        stored().is_some_and(|stored| same_file::is_same_file(stored, model).unwrap_or(false))
    }

    /// Whether every document has its answer from the model that is now in that file. The model is not loaded.
    pub fn is_up_to_date(&self) -> Result<bool> {
        let saved = self.model_path()?.and_then(Model::saved_fingerprint);
        saved.map_or(Ok(false), |fingerprint| self.is_settled(fingerprint, None))
    }

    fn is_settled(&self, fingerprint: u64, path: Option<&str>) -> Result<bool> {
        let sql = "SELECT fingerprint IS ?1 AND ifnull(?2, model_path) IS model_path AND NOT EXISTS (
                       SELECT 1 FROM all_answers INDEXED BY answers_pending WHERE pending AND generation = l.generation
                   ) FROM library l";
        Ok(self.db.prepare_cached(sql)?.query_row(params![fingerprint.cast_signed(), path], |row| row.get(0))?)
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// Starts a generation for a model that is new to the library, unless one has been started, and says if it is new.
    fn start_next_generation(&self, loaded: &LoadedModel) -> Result<bool> {
        let (sorting, db) = (loaded.sorting().cast_signed(), self.write()?);
        if self.is_classified_by(loaded)? {
            return Ok(false);
        }
        db.execute(
            "UPDATE library SET next_generation = ifnull(next_generation, generation) + 1, next_sorting = ?1, next_reached = 0
             WHERE next_sorting IS NOT ?1",
            [sorting],
        )?;
        db.commit()?;
        Ok(true)
    }

    /// The generation that a pass writes to, and the document after which it has work; none if another program has
    /// finished it.
    fn target(&self, loaded: &LoadedModel, pass: Pass) -> Result<Option<(i64, i64)>> {
        self.snapshot(|| match (pass, self.is_classified_by(loaded)?) {
            (Pass::Pending, true) => Ok(Some((Generations::read(&self.db)?.current, 0))),
            (Pass::Pending, false) | (Pass::Next, true) => Ok(None),
            (Pass::Next, false) => {
                let sql = "SELECT next_generation, next_reached FROM library WHERE next_sorting = ?";
                match self.db.query_row(sql, [loaded.sorting().cast_signed()], |row| row.try_into()) {
                    Err(rusqlite::Error::QueryReturnedNoRows) => Err(LibraryError::OtherModel),
                    found => Ok(Some(found?)),
                }
            }
        })
    }

    /// Makes one pass, and counts the documents that it classified.
    fn classify(&self, loaded: &LoadedModel, pass: Pass, progress: &dyn Progress) -> Result<usize> {
        // What arrives from now on is left to the next pass, or writers could keep this one going for ever.
        let (end, only_pending) = (last_number(&self.db)?, pass == Pass::Pending);
        let rows = if loaded.model().embedder().is_some() { EMBEDDER_ROWS } else { usize::MAX };
        let (mut after, mut count, mut unlocked) = (0, 0, None::<Instant>);
        while let Some((generation, reached)) = self.target(loaded, pass)? {
            let (mut answers, start) = (Vec::new(), Instant::now());
            after = after.max(reached);
            while after < end && answers.len() < TRANSACTION_ROWS && start.elapsed() < SAVE_INTERVAL {
                let (states, documents) = self.texts(after + 1..=end, only_pending, rows)?;
                progress.report(Stage::Assign, after as u64, end as u64);
                if progress.is_cancelled() {
                    return Err(Error::Cancelled.into());
                }
                after = states.last().map_or(end, |state| state.number);
                if !documents.is_empty() {
                    answers.extend(states.into_iter().zip(loaded.classify(&documents)?));
                }
            }
            if answers.is_empty() {
                break;
            }
            std::thread::sleep(unlocked.map_or(Duration::ZERO, |time| PAUSE.saturating_sub(time.elapsed())));
            let db = self.write()?;
            if self.target(loaded, pass)?.is_none_or(|(now, _)| now != generation) {
                after = 0;
                continue;
            }
            self.store_answers(generation, &answers)?;
            if pass == Pass::Next {
                db.execute("UPDATE library SET next_reached = max(next_reached, ?)", [after])?;
            }
            db.commit()?;
            (count, unlocked) = (count + answers.len(), Some(Instant::now()));
        }
        Ok(count)
    }

    /// Passes over a document that has been edited or removed since it was read.
    fn store_answers(&self, generation: i64, answers: &[(DocumentState, StoredAnswer)]) -> Result<()> {
        let mut stored = Vec::with_capacity(answers.len());
        for (read, answer) in answers {
            if let Some(now) = DocumentState::read(&self.db, read.number)?.filter(|now| now.revision == read.revision) {
                now.write(&self.db, generation, Some(answer))?;
                stored.push((now.number, &answer.vector[..]));
            }
        }
        Ok(vectors::write(&self.db, generation, stored.into_iter())?)
    }

    /// Makes the model's generation, its topics and their names current, and counts the unmatched corrections.
    fn switch_to(&self, loaded: &LoadedModel, path: Option<&str>) -> Result<usize> {
        let (db, model) = (self.write()?, loaded.model());
        if let Some((_, reached)) = self.target(loaded, Pass::Next)? {
            // Another program may have started this model's generation over since our pass.
            let sql = "SELECT 1 FROM answers WHERE document > ?1 AND document NOT IN (
                           SELECT document FROM all_answers
                           WHERE generation = (SELECT next_generation FROM library) AND document > ?1)";
            if db.prepare(sql)?.exists([reached])? {
                return Err(LibraryError::OtherModel);
            }
            db.execute_batch(
                "UPDATE library SET generation = next_generation, next_generation = NULL, next_sorting = NULL, next_reached = NULL",
            )?;
        }
        let [fingerprint, sorting, lineage] =
            [loaded.fingerprint(), loaded.sorting(), model.lineage()].map(u64::cast_signed);
        let sql = "UPDATE library SET fingerprint = ?, sorting = ?, lineage = ?, model_path = ?";
        db.execute(sql, params![fingerprint, sorting, lineage, path])?;
        self.replace_topics(model)?;
        let unmatched = self.reattach_corrections(model)?;
        db.commit()?;
        Ok(unmatched)
    }

    /// What a cancellation or a crash leaves is deleted the next time.
    pub(super) fn delete_obsolete_generations(&self, progress: &dyn Progress) -> Result<()> {
        while let Some(generation) = Generations::read(&self.db)?.obsolete(&self.db)? {
            let db = self.write()?;
            // Asked again under the lock, since a generation that has just been started could have looked obsolete.
            let is_done = Generations::read(&db)?.obsolete(&db)? != Some(generation)
                || delete_some(&db, generation, TRANSACTION_ROWS)?;
            db.commit()?;
            if !is_done {
                if progress.is_cancelled() {
                    break;
                }
                std::thread::sleep(PAUSE);
            }
        }
        Ok(())
    }
}
