//! Telling other programs that a server is keeping the library classified with its own model.
//!
//! Without this they would classify it with theirs, the server would classify it back, and a correction made in
//! between would name a topic that is no longer there.

use std::fs::{File, TryLockError};

use super::Library;
use super::file::beside;

const SUFFIX: &str = "-server";

/// A locked file beside the library. The system releases the lock however the server ends.
#[cfg(feature = "server")]
pub(crate) struct ServerLock {
    path: std::path::PathBuf,
    _file: File,
}

impl Library {
    /// Keeps the library to its present model file for as long as the lock lives. None if another server does so
    /// already, or the folder can't be written.
    #[cfg(feature = "server")]
    pub(crate) fn lock_for_server(&self) -> Option<ServerLock> {
        let path = beside(&self.path, SUFFIX);
        let file = File::create(&path).ok().filter(|file| file.try_lock().is_ok())?;
        Some(ServerLock { path, _file: file })
    }

    /// Whether a server holds the lock.
    pub(crate) fn is_served(&self) -> bool {
        let is_locked = |file: File| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock));
        File::open(beside(&self.path, SUFFIX)).is_ok_and(is_locked)
    }
}

#[cfg(feature = "server")]
impl Drop for ServerLock {
    fn drop(&mut self) {
        let _ = std::fs::remove_file(&self.path);
    }
}
