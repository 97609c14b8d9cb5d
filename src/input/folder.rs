//! Folders: every file below, in sorted order, labelled by its top subfolder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use walkdir::WalkDir;

use super::limits::{BATCH_BYTES, BATCH_ROWS};
use super::source::{Batch, Record, Source};
use super::stream::{self, Stream};
use super::{Cause, Fault, Format, InputOptions, Progress, columns, format, formats};
use crate::Document;

pub(super) struct File {
    pub path: PathBuf,
    pub label: Option<String>,
    format: Format,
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
                let is_hidden = entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".");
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

fn file(root: &Path, path: &Path, format: Option<Format>) -> Result<File, Fault> {
    let metadata = path.metadata().map_err(|error| Cause::Io(error).at(path, None))?;
    let format = format.or_else(|| Format::from_extension(&format::extension(path)?));
    let format = format.filter(|_| metadata.is_file()).ok_or_else(|| Cause::Unsupported.at(path, None))?;
    let subfolder = path.strip_prefix(root).ok().and_then(|below| below.parent()?.iter().next());
    let label = subfolder.map(|name| columns::label(&name.to_string_lossy()));
    Ok(File { path: path.to_owned(), label, format, bytes: metadata.len() })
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

    fn read(&self, file: File) -> Record {
        let stream = Stream::open(&file.path, &self.progress).map_err(Cause::Io);
        match stream.and_then(|stream| formats::single(file.format, stream, self.options.encoding)) {
            Ok(document) => Ok(Document { id: stream::name(&file.path), label: file.label, ..document }),
            Err(cause) => Err(cause.at(file.path, None)),
        }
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
            self.parsed = files.into_par_iter().map(|file| self.read(file?)).collect::<Vec<_>>().into_iter();
        }
        self.parsed.next_records()
    }
}
