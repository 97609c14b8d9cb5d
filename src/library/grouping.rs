//! Giving each new document its story.
//!
//! A story's id is the number of its first document, which is never used again. So only the documents that join
//! another's story need a row.

use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use foldhash::HashMap;
use rusqlite::{Connection, Row, params};

use super::{Library, LibraryError, Result, last_number, timestamp};
use crate::Document;
use crate::stories::{RECENT, Stories};

/// The most new documents that are grouped at once, which bounds the memory and the time that the lock is held.
const NEW_DOCUMENTS: i64 = 100_000;

/// The most earlier documents that they are compared with, the latest first: a week of a very busy set of feeds.
const EARLIER_DOCUMENTS: i64 = 20_000;

/// In bulk, how often to look for work, and the pause in the input after which what has come so far is grouped.
const INTERVAL: Duration = Duration::from_millis(200);
const LULL: Duration = Duration::from_secs(5);

/// Only a text's opening words are compared.
const COLUMNS: &str = "number, substr(text, 1, 8000), ifnull(d.date, a.date), a.date";

impl Library {
    /// From now on, [`add`](Self::add) and [`replace`](Self::replace) leave stories to
    /// [`assign_stories`](Self::assign_stories).
    #[cfg(feature = "server")]
    pub(crate) fn deferring_stories(self) -> Self {
        Self { defers_stories: true, ..self }
    }

    /// Runs `work`, which adds many batches. Each [`add`](Self::add) would otherwise read the last weeks' documents to
    /// find its stories; here another thread finds them for many batches at once, and all are found by the end.
    pub fn in_bulk<T, E: From<LibraryError>>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, E>) -> Result<T, E> {
        let (path, deferred) = (self.path.clone(), std::mem::replace(&mut self.defers_stories, true));
        let result = std::thread::scope(|scope| {
            let (_working, ended) = mpsc::channel();
            // What it fails to do is done below, where a failure is reported.
            scope.spawn(move || group_meanwhile(&path, &ended));
            work(self)
        });
        self.defers_stories = deferred;
        let assigned = self.assign_stories();
        let value = result?;
        Ok(assigned.map(|()| value)?)
    }

    /// Gives a story to each document that has none yet. When there is none, this costs one small query.
    pub fn assign_stories(&self) -> Result<()> {
        // What arrives from now on is left to its writer.
        self.group_up_to(last_number(&self.db)?)
    }

    fn group_up_to(&self, end: i64) -> Result<()> {
        while let Some(grouping) = self.snapshot(|| Ok::<_, LibraryError>(Grouping::next(&self.db, end)?))? {
            let grouped = grouping.finish();
            let db = self.write()?;
            grouped.store(&db)?;
            db.commit()?;
        }
        Ok(())
    }

    /// About how many documents have no story yet.
    #[cfg(feature = "server")]
    pub(crate) fn without_story(&self) -> Result<i64> {
        Ok(last_number(&self.db)? - last_grouped(&self.db)?)
    }
}

/// Groups each full set of documents that another connection adds, until the sender of `ended` is dropped.
fn group_meanwhile(path: &Path, ended: &Receiver<()>) -> Result<()> {
    let (mut library, mut seen) = (None, (0, Instant::now()));
    while ended.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
        let library = match &mut library {
            Some(library) => library,
            none => none.insert(Library::open(path)?),
        };
        let last = last_number(&library.db)?;
        if last != seen.0 {
            seen = (last, Instant::now());
        }
        let rest = if seen.1.elapsed() < LULL { (last - last_grouped(&library.db)?) % NEW_DOCUMENTS } else { 0 };
        library.group_up_to(last - rest)?;
    }
    Ok(())
}

/// Gives every document its story, inside the caller's transaction.
pub(super) fn group_all(db: &Connection) -> rusqlite::Result<()> {
    while let Some(grouping) = Grouping::next(db, last_number(db)?)? {
        grouping.finish().store(db)?;
    }
    Ok(())
}

fn last_grouped(db: &Connection) -> rusqlite::Result<i64> {
    db.prepare_cached("SELECT last_grouped FROM library")?.query_row([], |row| row.get(0))
}

/// The documents with numbers above `after` and up to `last`, and those that they may join.
struct Grouping {
    after: i64,
    last: i64,
    numbers: Vec<i64>,
    stories: Stories,
}

struct Grouped {
    after: i64,
    last: i64,
    /// Each document that has joined the story of another, with that story.
    joined: Vec<[i64; 2]>,
}

impl Grouping {
    fn next(db: &Connection, end: i64) -> rusqlite::Result<Option<Self>> {
        let after = last_grouped(db)?;
        if after >= end {
            return Ok(None);
        }
        let last = end.min(after + NEW_DOCUMENTS);
        let (mut numbers, mut stories) = (Vec::new(), Stories::new().first_id(last as u64 + 1));
        let document = |row: &Row| -> rusqlite::Result<Document> {
            let text = row.get::<_, Option<String>>(1)?.unwrap_or_default();
            Ok(Document { text, date: Some(timestamp(row.get(2)?)), ..Document::default() })
        };
        let tables = "answers a CROSS JOIN documents d ON number = a.document";

        let (mut oldest, mut newest) = (i64::MAX, i64::MIN);
        let sql =
            format!("SELECT {COLUMNS} FROM {tables} WHERE a.document > ? AND a.document <= ? ORDER BY a.document");
        let mut query = db.prepare_cached(&sql)?;
        let mut rows = query.query([after, last])?;
        while let Some(row) = rows.next()? {
            numbers.push(row.get(0)?);
            stories.add(&document(row)?);
            (oldest, newest) = (oldest.min(row.get(3)?), newest.max(row.get(3)?));
        }

        // The plus keeps SQLite to the index of dates. A story that is a quarter of `RECENT` later can still be joined.
        let mut query = db.prepare_cached(&format!(
            "SELECT {COLUMNS}, ifnull(story, number) FROM {tables} LEFT JOIN stories s ON s.document = number
             WHERE a.date BETWEEN ? AND ? AND +a.document <= ? ORDER BY a.date DESC LIMIT ?"
        ))?;
        let reach = RECENT.as_secs();
        let mut rows = query.query([oldest - reach, newest + reach / 4, after, EARLIER_DOCUMENTS])?;
        while let Some(row) = rows.next()? {
            stories.add_assigned(&document(row)?, row.get::<_, i64>(4)? as u64);
        }
        Ok(Some(Self { after, last, numbers, stories }))
    }

    fn finish(self) -> Grouped {
        let (Self { after, last, numbers, stories }, mut firsts) = (self, HashMap::default());
        let ids = stories.finish().into_iter().map(u64::cast_signed);
        let story =
            |(number, id): (i64, i64)| [number, if id <= last { id } else { *firsts.entry(id).or_insert(number) }];
        let joined = numbers.into_iter().zip(ids).map(story).filter(|[number, story]| number != story).collect();
        Grouped { after, last, joined }
    }
}

impl Grouped {
    /// Does nothing if another program has grouped these documents meanwhile, and passes over removed ones.
    fn store(&self, db: &Connection) -> rusqlite::Result<()> {
        let sql = "UPDATE library SET last_grouped = ? WHERE last_grouped = ?";
        if db.execute(sql, params![self.last, self.after])? == 0 {
            return Ok(());
        }
        let mut insert = db.prepare_cached("INSERT INTO stories SELECT number, ?2 FROM documents WHERE number = ?1")?;
        self.joined.iter().try_for_each(|pair| insert.execute(*pair).map(drop))
    }
}
