//! Folders: every file below, in sorted order, labelled by its top subfolder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use walkdir::WalkDir;

use super::limits::{BATCH_BYTES, BATCH_ROWS};
use super::origin::Origin;
use super::source::{Batch, Record, Source};
use super::stream::Stream;
use super::{Cause, Fault, Format, InputOptions, Progress, format, formats};

pub(super) struct File {
    pub path: PathBuf,
    pub origin: Origin,
    pub format: Format,
    bytes: u64,
}

pub(super) struct Listing {
    /// The files of one document each, among those that are left out.
    pub documents: Vec<Result<File, Fault>>,
    /// The files of many: tables, feeds and mailboxes.
    pub collections: Vec<File>,
}

impl Listing {
    pub fn files(&self) -> impl Iterator<Item = &File> {
        self.documents.iter().flatten().chain(&self.collections)
    }

    pub fn bytes(&self) -> u64 {
        self.files().map(|file| file.bytes).sum()
    }
}

pub(super) fn list(root: &Path, format: Option<Format>) -> Listing {
    let mut found = Vec::new();
    // Links can lead to one folder by exponentially many routes without ever forming a loop.
    let mut linked = HashSet::new();
    let mut walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    while let Some(entry) = walk.next() {
        match entry {
            Ok(entry) => {
                let is_hidden = entry.depth() > 0 && is_hidden(entry.path());
                if !entry.file_type().is_dir() {
                    found.extend((!is_hidden).then(|| file(root, entry.path(), format)));
                } else if is_hidden {
                    walk.skip_current_dir();
                } else if entry.path_is_symlink() && !linked.insert(entry.path().canonicalize().ok()) {
                    found.push(Err(Cause::Link.at(entry.path(), None)));
                    walk.skip_current_dir();
                }
            }
            Err(error) => {
                let path = error.path().unwrap_or(root).to_owned();
                let cause = if path.is_symlink() { Cause::Link } else { Cause::Io(error.into()) };
                found.push(Err(cause.at(path, None)));
            }
        }
    }
    let mut listing = Listing { documents: Vec::new(), collections: Vec::new() };
    for entry in found {
        match entry {
            Ok(file) if !file.format.is_single() => listing.collections.push(file),
            entry => listing.documents.push(entry),
        }
    }
    listing
}

/// Whether a file or folder is some program's bookkeeping.
fn is_hidden(path: &Path) -> bool {
    // Spark and Hadoop write these beside a table's parts; `_temporary` holds copies of them.
    const MARKERS: [&str; 8] = [
        "_temporary",
        "_SUCCESS",
        "_metadata",
        "_common_metadata",
        "_spark_metadata",
        "_delta_log",
        "_started_",
        "_committed_",
    ];
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_marker = |marker: &&str| name == *marker || (marker.ends_with('_') && name.starts_with(marker));
    // Mail servers keep their indexes beside a Maildir's messages.
    const MAIL_INDEXES: [&str; 4] = ["dovecot", "courier", "maildir", "subscriptions"];
    let is_index = MAIL_INDEXES.iter().any(|start| name.starts_with(start)) && !is_maildir(path);
    // A Maildir's subfolders start with a dot, and its `tmp` holds messages that haven't arrived whole.
    (name.starts_with('.') && !is_maildir(path))
        || ((name == "tmp" || is_index) && path.parent().is_some_and(is_maildir))
        || MARKERS.iter().any(is_marker)
}

fn is_maildir(folder: &Path) -> bool {
    folder.join("cur").is_dir()
}

/// Whether a file is where a Maildir keeps a message, and named as one is: by its time of arrival.
fn is_in_maildir(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    name.first().is_some_and(u8::is_ascii_digit)
        && path.parent().is_some_and(|folder| folder.ends_with("cur") || folder.ends_with("new"))
        && path.ancestors().nth(2).is_some_and(is_maildir)
}

fn file(root: &Path, path: &Path, format: Option<Format>) -> Result<File, Fault> {
    let metadata = path.metadata().map_err(|error| Cause::Io(error).at(path, None))?;
    let is_message = is_in_maildir(path);
    let find_format = || match format::extension(path) {
        _ if is_message => Some(Format::Eml),
        Some(extension) => Format::from_extension(&extension),
        // Mail programs save a mailbox under its bare name.
        None => Stream::open(path, &Progress::default())
            .ok()
            .filter(|file| format::is_mailbox(&file.head))
            .map(|_| Format::Mbox),
    };
    let format = metadata.is_file().then(|| format.or_else(find_format)).flatten();
    let format = format.ok_or_else(|| Cause::Unsupported.at(path, None))?;
    let folders = path.strip_prefix(root).ok().and_then(|below| below.ancestors().nth(1 + usize::from(is_message)));
    Ok(File {
        path: path.to_owned(),
        origin: Origin::new(folders.unwrap_or(Path::new(""))),
        format,
        bytes: metadata.len(),
    })
}

pub(super) struct Folder {
    files: std::vec::IntoIter<Result<File, Fault>>,
    parsed: std::vec::IntoIter<Record>,
    options: Arc<InputOptions>,
    progress: Progress,
}

impl Folder {
    pub fn new(files: Vec<Result<File, Fault>>, options: Arc<InputOptions>, progress: Progress) -> Self {
        Self { files: files.into_iter(), parsed: Vec::new().into_iter(), options, progress }
    }

    fn read(&self, file: Result<File, Fault>) -> Vec<Record> {
        let read = |file: File| {
            let mut records = formats::read_in_folder(&file.path, file.format, &self.options, &self.progress)?;
            for document in records.iter_mut().flatten() {
                file.origin.describe(std::slice::from_mut(document), &self.options);
            }
            Ok(records)
        };
        file.and_then(read).unwrap_or_else(|fault| vec![Err(fault)])
    }
}

impl Source for Folder {
    fn next_records(&mut self) -> Result<Option<Batch>, Fault> {
        if self.parsed.len() == 0 {
            // Large files still go a few to a thread, or they would be parsed one at a time.
            let least = 2 * rayon::current_num_threads();
            let (mut files, mut bytes) = (Vec::new(), 0);
            while (files.len() < least || (bytes < BATCH_BYTES as u64 && files.len() < BATCH_ROWS))
                && let Some(file) = self.files.next()
            {
                bytes += file.as_ref().map_or(0, |file| file.bytes);
                files.push(file);
            }
            self.parsed = files.into_par_iter().flat_map_iter(|file| self.read(file)).collect::<Vec<_>>().into_iter();
        }
        self.parsed.next_records()
    }
}
