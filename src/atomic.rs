//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

/// Writes beside the target and renames on [`commit`](Self::commit). Dropped uncommitted, it leaves nothing.
#[derive(Debug)]
pub struct AtomicFile {
    writer: BufWriter<File>,
    /// The temporary name and the target; none for a device or a pipe, which a rename would destroy.
    rename: Option<(tempfile::TempPath, PathBuf)>,
}

impl AtomicFile {
    /// Starts a file at `path`. One that it replaces keeps its permissions, and a link stays a link.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path.as_ref();
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|found| !found.is_file()) {
            return Ok(Self { writer: BufWriter::new(File::create(path)?), rename: None });
        }
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = target.parent().unwrap_or(Path::new("."));
        // `create_new` follows the umask, where tempfile's own files are private.
        let (file, name) =
            tempfile::Builder::new().prefix(".latenta-").make_in(folder, |name| File::create_new(name))?.into_parts();
        if let Some(existing) = existing {
            file.set_permissions(existing.permissions())?;
        }
        Ok(Self { writer: BufWriter::new(file), rename: Some((name, target)) })
    }

    /// Flushes to disk and puts the file in place.
    pub fn commit(mut self) -> io::Result<()> {
        self.writer.flush()?;
        if let Some((name, target)) = self.rename {
            self.writer.get_ref().sync_all()?;
            name.persist(target)?;
        }
        Ok(())
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}
