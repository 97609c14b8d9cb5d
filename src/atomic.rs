//! Files that appear whole or not at all, and replace only files of their own kind.

mod kind;

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use kind::Kind;

/// Writes to a file without a name, and gives it the target's on [`commit`](Self::commit). If it is dropped first, or
/// the process is killed, nothing is left behind.
#[derive(Debug)]
pub struct AtomicFile {
    writer: BufWriter<File>,
    /// None for a device, a pipe or an open descriptor, which is written to directly.
    target: Option<PathBuf>,
    /// The kind of the file to be replaced, until `head` has been checked against it.
    replaced: Option<Kind>,
    /// The first bytes written.
    head: Vec<u8>,
}

impl AtomicFile {
    /// Starts a file at `path`. One that it replaces keeps its permissions and owner, and a link stays a link.
    ///
    /// A read-only file is refused at once. A file of another kind, such as a model where a web page is being written,
    /// is refused as soon as the first bytes show that.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path.as_ref();
        let existing = fs::metadata(path).ok();
        if let Some(stream) = existing.as_ref().and_then(|existing| open_stream(path, existing)) {
            return Ok(Self { writer: BufWriter::new(stream?), target: None, replaced: None, head: Vec::new() });
        }
        let mut replaced = None;
        if let Some(existing) = &existing {
            // A rename needs only the folder's permission, so the file's own is checked here.
            if existing.permissions().readonly() {
                return Err(io::Error::new(ErrorKind::AlreadyExists, "it is read-only; give another name"));
            }
            replaced = Kind::of_file(File::options().read(true).write(true).open(path)?, path)?;
        }
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let writer = BufWriter::new(tempfile::tempfile_in(folder(&target))?);
        Ok(Self { writer, target: Some(target), replaced, head: Vec::new() })
    }

    /// Refuses now to replace a model or a database, for a caller that writes neither and has work to do first.
    #[cfg(feature = "cli")]
    pub(crate) fn for_results(self) -> io::Result<Self> {
        match self.replaced {
            Some(kind @ (Kind::Model | Kind::Database)) => Err(kind.refusal()),
            _ => Ok(self),
        }
    }

    /// Whether bytes go straight to a device, a pipe or an open descriptor.
    #[cfg(feature = "cli")]
    pub(crate) fn is_stream(&self) -> bool {
        self.target.is_none()
    }

    /// Flushes to disk and puts the file in place.
    pub fn commit(mut self) -> io::Result<()> {
        self.check_kind()?;
        let mut file = self.writer.into_inner()?;
        let Some(target) = self.target else { return Ok(()) };
        let existing = fs::metadata(&target).ok();
        // Only a rename replaces a file atomically, and that needs a name, which lasts as briefly as possible.
        let name = link(&file, folder(&target), existing.as_ref())
            .or_else(|_| copy(&mut file, folder(&target), existing.as_ref()))?;
        Ok(name.persist(target)?)
    }

    fn check_kind(&mut self) -> io::Result<()> {
        match self.replaced {
            Some(kind) if kind != Kind::of_content(&self.head) => return Err(kind.refusal()),
            _ => self.replaced = None,
        }
        Ok(())
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.replaced.is_some() {
            self.head.extend(bytes.iter().take(kind::HEAD_BYTES - self.head.len()));
            if self.head.len() == kind::HEAD_BYTES {
                self.check_kind()?;
            }
        }
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

fn folder(target: &Path) -> &Path {
    target.parent().unwrap_or(Path::new("."))
}

/// Opens what must not be replaced: a device, a pipe, or a file that the shell has opened, as in `/dev/stdout >> log`.
fn open_stream(path: &Path, existing: &Metadata) -> Option<io::Result<File>> {
    #[cfg(unix)]
    {
        use std::os::fd::AsFd;
        use std::os::unix::fs::MetadataExt;
        // A copy of the descriptor shares its position with whatever else the shell sends there.
        let streams = [io::stdout().as_fd().try_clone_to_owned(), io::stderr().as_fd().try_clone_to_owned()];
        let is_target = |found: Metadata| (found.dev(), found.ino()) == (existing.dev(), existing.ino());
        let mut streams = streams.into_iter().flatten().map(File::from);
        if let Some(stream) = streams.find(|stream| existing.is_file() && stream.metadata().is_ok_and(is_target)) {
            return Some(Ok(stream));
        }
    }
    let is_descriptor = path.starts_with("/dev/fd") || path.starts_with("/proc/self/fd");
    (is_descriptor || !existing.is_file()).then(|| File::options().append(true).open(path))
}

fn temporary_name() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".latenta-");
    builder
}

/// Gives a file that was opened with `O_TMPFILE` a temporary name, as open(2) describes.
#[cfg(target_os = "linux")]
fn link(file: &File, folder: &Path, replaced: Option<&Metadata>) -> io::Result<TempPath> {
    use rustix::fs::{AtFlags, CWD, linkat};
    inherit(file, replaced)?;
    file.sync_all()?;
    let descriptor = format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(file));
    let link = |name: &Path| Ok(linkat(CWD, &descriptor, CWD, name, AtFlags::SYMLINK_FOLLOW)?);
    Ok(temporary_name().make_in(folder, link)?.into_temp_path())
}

#[cfg(not(target_os = "linux"))]
fn link(_: &File, _: &Path, _: Option<&Metadata>) -> io::Result<TempPath> {
    Err(ErrorKind::Unsupported.into())
}

/// Copies a file to a temporary name, on systems that can't name an open file.
fn copy(file: &mut File, folder: &Path, replaced: Option<&Metadata>) -> io::Result<TempPath> {
    // `create_new` follows the umask, where tempfile's own files are private.
    let (mut copy, name) = temporary_name().make_in(folder, |name| File::create_new(name))?.into_parts();
    inherit(&copy, replaced)?;
    file.rewind()?;
    io::copy(file, &mut copy)?;
    copy.sync_all()?;
    Ok(name)
}

/// Gives a file the owner and permissions of the one that it replaces.
fn inherit(file: &File, replaced: Option<&Metadata>) -> io::Result<()> {
    let Some(replaced) = replaced else { return Ok(()) };
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away; anyone else can still keep its group.
        let group = Some(replaced.gid());
        let _ = fchown(file, Some(replaced.uid()), group).or_else(|_| fchown(file, None, group));
    }
    file.set_permissions(replaced.permissions())
}

#[test]
fn a_copy_holds_all_that_was_written() {
    let root = tempfile::tempdir().unwrap();
    let mut file = tempfile::tempfile_in(root.path()).unwrap();
    file.write_all(b"tea").unwrap();
    assert_eq!(fs::read(copy(&mut file, root.path(), None).unwrap()).unwrap(), b"tea");
}
