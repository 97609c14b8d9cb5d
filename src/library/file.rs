//! Opening the file, and bringing its format up to date.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::time::{Duration, Instant};

use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags, Transaction, TransactionBehavior};
use rusqlite_migration::{M, Migrations};

use super::{Library, LibraryError, Result};

/// Step n leads from format n − 1 to format n. A released step never changes.
const STEPS: &[M] = &[M::up(include_str!("migrations/1.sql")), M::up(include_str!("migrations/2.sql"))];

/// The library format that this release writes. It upgrades every earlier one on opening.
pub const FORMAT_VERSION: u32 = STEPS.len() as u32;

const APPLICATION_ID: &[u8; 4] = b"LTNA";

/// Outlasts the longest transaction, the switch to a new model, in a library of a few million documents.
const BUSY_TIMEOUT: Duration = Duration::from_secs(60);

/// Whether `path` is a library, whatever its name. Ask before opening it: on Unix, closing any handle on a file
/// drops the locks that the process holds on it.
pub fn is_library(path: impl AsRef<Path>) -> bool {
    let mut header = [0; 72];
    // Reading from a pipe would take its bytes.
    path.as_ref().is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut header)).is_ok()
        && header.starts_with(b"SQLite format 3\0")
        && header.ends_with(APPLICATION_ID)
}

impl Library {
    /// Opens a library that exists.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if path.exists() { Self::create(path) } else { Err(LibraryError::Missing(path.into())) }
    }

    /// Opens a library, starting an empty one if there is none.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        let (path, start) = (path.as_ref(), Instant::now());
        loop {
            return match connect(path, STEPS) {
                // SQLite doesn't wait for the lock when two programs start the same library at once.
                Err(LibraryError::Busy) if start.elapsed() < BUSY_TIMEOUT => {
                    std::thread::sleep(Duration::from_millis(20));
                    continue;
                }
                Err(LibraryError::Database(error)) => Err(match error.sqlite_error_code() {
                    Some(ErrorCode::NotADatabase) => LibraryError::Foreign(path.into()),
                    Some(ErrorCode::CannotOpen) => LibraryError::Unopenable(path.into()),
                    _ => LibraryError::Database(error),
                }),
                other => other.map(|db| Self { db }),
            };
        }
    }

    /// Takes the write lock at once, which is the only way that SQLite will wait for it.
    pub(super) fn write(&self) -> Result<Transaction<'_>> {
        Ok(Transaction::new_unchecked(&self.db, TransactionBehavior::Immediate)?)
    }

    /// Runs `read` on one state of the library, whatever others write meanwhile.
    pub fn snapshot<T, E: From<LibraryError>>(&self, read: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        let begin = || Transaction::new_unchecked(&self.db, TransactionBehavior::Deferred);
        let _snapshot = self.db.is_autocommit().then(begin).transpose().map_err(LibraryError::from)?;
        read()
    }
}

fn connect(path: &Path, steps: &[M]) -> Result<Connection> {
    // Made absolute, a name such as ":memory:" or "file:x" means nothing to SQLite.
    let absolute = std::path::absolute(path).map_err(|_| LibraryError::Unopenable(path.into()))?;
    let mut db = Connection::open_with_flags(absolute, OpenFlags::default())?;
    db.busy_timeout(BUSY_TIMEOUT)?;
    db.set_transaction_behavior(TransactionBehavior::Immediate);
    // Otherwise SQLite compiles a statement again for each new value, which doubles the time to add a document.
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
    db.set_prepared_statement_cache_capacity(64);

    let supported = steps.len() as u32;
    let found = format_of(&db, path)?;
    if found > supported {
        return Err(LibraryError::Newer { path: path.into(), found, supported });
    }
    // Before the journal mode is set, so that a new file's own header says what it is.
    if found < supported
        && let Err(error) = Migrations::from_slice(steps).to_latest(&mut db)
        // Another program may have done it first.
        && format_of(&db, path)? != supported
    {
        return Err(match error {
            rusqlite_migration::Error::RusqliteError { err, .. } => err.into(),
            other => rusqlite::Error::ToSqlConversionFailure(Box::new(other)).into(),
        });
    }
    // Readers never wait for the writer, and a commit is on the disk when it returns. The cache holds the indexes
    // of about a million documents; the map spares a search one copy of every vector.
    db.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA cache_size = -65536;
         PRAGMA mmap_size = 2000000000; PRAGMA wal_autocheckpoint = 8000; PRAGMA journal_size_limit = 67108864;",
    )?;
    Ok(db)
}

/// 0 for an empty file.
fn format_of(db: &Connection, path: &Path) -> Result<u32> {
    let sql = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
               FROM pragma_application_id, pragma_user_version";
    match db.query_row(sql, [], |row| <(i32, i64, u32)>::try_from(row))? {
        (0, 0, 0) => Ok(0),
        (id, version @ 1.., _) if id.to_be_bytes() == *APPLICATION_ID => Ok(version as u32),
        _ => Err(LibraryError::Foreign(path.into())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_later_step_keeps_the_documents_and_a_failed_one_changes_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("library");
        Library::create(&path).unwrap().add(&[crate::Document::new("a", "kept")], None).unwrap();
        let with = |step| connect(&path, &[STEPS, &[M::up(step)]].concat());

        assert!(with("DELETE FROM documents; not SQL").is_err());
        assert_eq!(Library::open(&path).unwrap().record("a").unwrap().text, "kept");

        let db = with("ALTER TABLE documents ADD COLUMN extra TEXT DEFAULT '!'").unwrap();
        let text: String = db.query_row("SELECT text || extra FROM documents", [], |row| row.get(0)).unwrap();
        assert_eq!(text, "kept!");
        assert!(matches!(Library::open(&path), Err(LibraryError::Newer { found, .. }) if found == FORMAT_VERSION + 1));
    }
}
