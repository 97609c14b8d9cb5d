//! Saving and loading a model, and keeping its writers from undoing each other's work.

use std::fs::File;
use std::io;
use std::path::Path;

use super::{Model, format};
use crate::atomic::AtomicFile;
use crate::{Error, Result};

impl Model {
    /// Writes the model to `path`, which holds either the old file or the whole new one at every moment. It waits for
    /// any [`edit`](Self::edit) of that file, and then replaces it.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        ModelLock::acquire(path.as_ref())?.save(self)
    }

    /// Loads the model at `path`, applies `change` and saves the result there, while other writers wait. So no change is
    /// lost to another that is made at the same time. If `change` fails, the file stays as it was.
    ///
    /// ```no_run
    /// latenta::Model::edit("model.latenta", |model| model.rename(2, "Interest rates"))?;
    /// # Ok::<(), latenta::Error>(())
    /// ```
    pub fn edit<T>(path: impl AsRef<Path>, change: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let lock = ModelLock::acquire(path.as_ref())?;
        let mut model = Self::load(&path)?;
        let result = change(&mut model)?;
        lock.save(&model).map(|()| result)
    }

    /// Opens a model that this or an earlier release saved.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        format::read(File::open(path).map_err(Error::io("open the model", path))?, path)
    }

    /// The bytes that [`save`](Self::save) writes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        format::write(self, &mut bytes).expect("a model is plain data, and memory takes any bytes");
        bytes
    }

    /// Reads what [`to_bytes`](Self::to_bytes) gave.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        format::read(bytes, Path::new("the model"))
    }

    /// The checksum of the model's file, which any edit or update changes.
    pub fn fingerprint(&self) -> u64 {
        let unsaved = || format::write(self, io::sink()).expect("a model is plain data, and the sink takes any bytes");
        *self.fingerprint.get_or_init(unsaved)
    }

    /// The [`fingerprint`](Self::fingerprint) that a model's file ends with, read without loading or checking the rest.
    #[cfg(feature = "library")]
    pub(crate) fn saved_fingerprint(path: impl AsRef<Path>) -> Option<u64> {
        let (mut file, mut bytes) = (File::open(path).ok()?, [0; 8]);
        io::Seek::seek(&mut file, io::SeekFrom::End(-8))
            .and_then(|_| io::Read::read_exact(&mut file, &mut bytes))
            .ok()?;
        Some(u64::from_le_bytes(bytes))
    }

    /// Whether the model at `path` [`is_edited`](Self::is_edited), read without loading or checking its tables.
    #[cfg(feature = "cli")]
    pub(crate) fn saved_is_edited(path: &Path) -> Result<bool> {
        format::is_edited(File::open(path).map_err(Error::io("open the model", path))?, path)
    }
}

/// The right to replace a model's file, which ends when this is dropped or the process does. Readers never wait for it.
pub(crate) struct ModelLock<'a> {
    path: &'a Path,
    /// The locked file; none while there is no model at the path.
    _file: Option<File>,
}

impl<'a> ModelLock<'a> {
    /// Waits for the writer that has it.
    pub fn acquire(path: &'a Path) -> Result<Self> {
        let lock = || loop {
            if !path.is_file() {
                return Ok(None);
            }
            let file = File::open(path)?;
            match file.lock() {
                // Some network file systems have no locks, and are still worth saving to.
                Err(error) if error.kind() == io::ErrorKind::Unsupported => return Ok(None),
                result => result?,
            }
            // The writer before may have put a new file in this one's place.
            if same_file::Handle::from_file(file.try_clone()?)? == same_file::Handle::from_path(path)? {
                return Ok(Some(file));
            }
        };
        Ok(Self { path, _file: lock().map_err(Error::io("lock", path))? })
    }

    pub fn save(self, model: &Model) -> Result<()> {
        let write = || {
            let mut file = AtomicFile::create(self.path)?;
            let checksum = format::write(model, &mut file)?;
            file.commit().map(|()| checksum)
        };
        let checksum = write().map_err(Error::io("write", self.path))?;
        model.fingerprint.get_or_init(|| checksum);
        Ok(())
    }
}
