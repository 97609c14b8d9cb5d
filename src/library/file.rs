//! Opening the file: for writing where that is possible, and otherwise for reading alone.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant, SystemTime};

use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags, Transaction, TransactionBehavior};
use rusqlite_migration::Migrations;

use super::address::{has_secrets, web_url};
use super::migration::{FORMAT_VERSION, steps};
use super::{Library, LibraryError, Result};

const APPLICATION_ID: &[u8; 4] = b"LTNA";

/// Outlasts the longest transactions, an upgrade or a removal, in a library of a million documents.
pub(super) const BUSY_TIMEOUT: Duration = Duration::from_secs(60);

/// The cache holds the indexes of about a million documents; the map spares a search one copy of every vector.
const CACHES: &str = "PRAGMA cache_size = -65536; PRAGMA mmap_size = 2000000000";

/// A file's time and size, which tell whether it has changed; none if it isn't there.
pub(super) type Stamp = Option<(SystemTime, u64)>;

pub(super) fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// The file beside `path` whose name ends in `suffix`.
pub(super) fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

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
    /// Opens a library that exists. One that can't be written, as on a full disk, can still be read.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if path.exists() { Self::create(path) } else { Err(LibraryError::Missing(path.into())) }
    }

    /// Opens a library, starting an empty one if there is none.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        let (path, start) = (path.as_ref(), Instant::now());
        let mut opened = Self::open_writable(path);
        // SQLite doesn't wait for the lock when two programs start the same library at once.
        while matches!(opened, Err(LibraryError::Busy)) && start.elapsed() < BUSY_TIMEOUT {
            std::thread::sleep(Duration::from_millis(20));
            opened = Self::open_writable(path);
        }
        let code = |error: &LibraryError| match error {
            LibraryError::Database(error) => error.sqlite_error_code(),
            _ => None,
        };
        let needs_writing =
            |error: &_| matches!(error, LibraryError::Unwritable(_)) || code(error) == Some(ErrorCode::CannotOpen);
        if opened.as_ref().is_err_and(needs_writing) && is_closed(path) {
            opened = Self::open_read_only(path);
        }
        opened.map_err(|error| match code(&error) {
            Some(ErrorCode::NotADatabase) => LibraryError::Foreign(path.into()),
            Some(ErrorCode::CannotOpen) => LibraryError::Unopenable(path.into()),
            _ => error,
        })
    }

    fn open_writable(path: &Path) -> Result<Self> {
        // Made absolute, a name such as ":memory:" or "file:x" means nothing to SQLite.
        let absolute = std::path::absolute(path).map_err(|_| LibraryError::Unopenable(path.into()))?;
        let mut db = connect(&absolute, OpenFlags::default())?;
        // SQLite would make the log's files, and leave them in the way of the library's owner.
        if db.is_readonly("main")? && is_closed(path) {
            return Err(read_only());
        }
        // Before the journal mode is set, so that a new file's own header says what it is.
        let was_upgraded = upgrade(&mut db, path)?;
        // Readers never wait for the writer, and a commit is on the disk when it returns.
        db.execute_batch(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = FAST;
             PRAGMA wal_autocheckpoint = 8000; PRAGMA journal_size_limit = 67108864;",
        )?;
        let library = Self {
            db,
            path: absolute.canonicalize().unwrap_or(absolute),
            read_only_since: None,
            defers_stories: false,
        };
        if was_upgraded && library.holds_secrets()? {
            library.make_private();
        }
        Ok(library)
    }

    /// Reads the file as it lies, with no log and no locks.
    fn open_read_only(given: &Path) -> Result<Self> {
        static COPIES: AtomicU64 = AtomicU64::new(0);
        let unopenable = || LibraryError::Unopenable(given.into());
        let path = given.canonicalize().map_err(|_| unopenable())?;
        let (since, uri) = (stamp(&path), url::Url::from_file_path(&path).map_err(|()| unopenable())?);
        let mut db =
            connect(format!("{uri}?immutable=1"), OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI)?;
        db.execute_batch(CACHES)?;
        db.execute_batch("PRAGMA temp_store = MEMORY")?;
        if format_of(&db, given)? < FORMAT_VERSION {
            let name = format!("file:latenta-{}?mode=memory&cache=shared", COPIES.fetch_add(1, Ordering::Relaxed));
            let mut copy = connect(&name, OpenFlags::default())?;
            db.execute("VACUUM INTO ?", [name])?;
            copy.execute_batch("PRAGMA temp_store = MEMORY")?;
            upgrade(&mut copy, given)?;
            db = copy;
        }
        Ok(Self { db, path, read_only_since: Some(since), defers_stories: false })
    }

    /// Whether this connection reads without locks a file that has since been written to, and must be opened again.
    pub(crate) fn is_outdated(&self) -> bool {
        self.read_only_since.is_some_and(|since| since != stamp(&self.path))
    }

    /// Takes the write lock at once, which is the only way that SQLite will wait for it.
    pub(super) fn write(&self) -> Result<Transaction<'_>> {
        if self.read_only_since.is_some() {
            return Err(read_only());
        }
        Ok(Transaction::new_unchecked(&self.db, TransactionBehavior::Immediate)?)
    }

    /// Runs `read` on one state of the library, whatever others write meanwhile.
    pub fn snapshot<T, E: From<LibraryError>>(&self, read: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        let begin = || Transaction::new_unchecked(&self.db, TransactionBehavior::Deferred);
        let _snapshot = self.db.is_autocommit().then(begin).transpose().map_err(LibraryError::from)?;
        let result = read();
        if self.is_outdated() { Err(LibraryError::Changed.into()) } else { result }
    }

    fn holds_secrets(&self) -> Result<bool> {
        let mut query = self.db.prepare("SELECT url FROM feeds")?;
        let urls: Vec<String> = query.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
        Ok(urls.iter().filter_map(|url| web_url(url)).any(|url| has_secrets(&url)))
    }

    /// Lets only its owner read the library. SQLite gives later logs the same permissions.
    pub(super) fn make_private(&self) {
        #[cfg(unix)]
        for suffix in ["", "-wal", "-shm"] {
            use std::os::unix::fs::PermissionsExt;
            // This fails only where there are no permissions to set, or another user has chosen to share the file.
            let _ = std::fs::set_permissions(beside(&self.path, suffix), std::fs::Permissions::from_mode(0o600));
        }
    }
}

fn read_only() -> LibraryError {
    LibraryError::Unwritable("it could only be opened for reading".into())
}

/// Whether the file alone holds the whole library, with nothing in a log.
fn is_closed(path: &Path) -> bool {
    let size =
        |suffix| path.canonicalize().ok().and_then(|path| stamp(&beside(&path, suffix))).map_or(0, |(_, size)| size);
    size("") > 0 && size("-wal") == 0 && size("-journal") == 0
}

fn connect(name: impl AsRef<Path>, flags: OpenFlags) -> Result<Connection> {
    let mut db = Connection::open_with_flags(name, flags)?;
    db.busy_timeout(BUSY_TIMEOUT)?;
    db.set_transaction_behavior(TransactionBehavior::Immediate);
    // Otherwise SQLite compiles a statement again for each new value, which doubles the time to add a document.
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
    db.set_prepared_statement_cache_capacity(64);
    Ok(db)
}

/// Brings the format up to date in one transaction, and says whether it was an earlier one.
fn upgrade(db: &mut Connection, path: &Path) -> Result<bool> {
    let is_earlier = format_of(db, path)? < FORMAT_VERSION;
    db.execute_batch(CACHES)?;
    if is_earlier
        && let Err(error) = Migrations::from_slice(&steps()).to_latest(db)
        // Another program may have done it first.
        && format_of(db, path)? != FORMAT_VERSION
    {
        return Err(match error {
            rusqlite_migration::Error::RusqliteError { err, .. } => err.into(),
            other => rusqlite::Error::ToSqlConversionFailure(Box::new(other)).into(),
        });
    }
    Ok(is_earlier)
}

/// 0 for an empty file.
fn format_of(db: &Connection, path: &Path) -> Result<u32> {
    let sql = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
               FROM pragma_application_id, pragma_user_version";
    match db.query_row(sql, [], |row| <(i32, i64, u32)>::try_from(row))? {
        (0, 0, 0) => Ok(0),
        (id, version @ 1.., _) if id.to_be_bytes() == *APPLICATION_ID => match version as u32 {
            found @ ..=FORMAT_VERSION => Ok(found),
            found => Err(LibraryError::Newer { path: path.into(), found, supported: FORMAT_VERSION }),
        },
        _ => Err(LibraryError::Foreign(path.into())),
    }
}
