//! Several inputs read one after another.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::folder::{self, Folder};
use super::origin::Origin;
use super::source::{Batch, Source};
use super::stream::is_stdin;
use super::{Cause, Fault, Format, InputError, InputOptions, Progress, Reader, formats};
use crate::Document;

/// Files, folders and other readers in a row. A file is opened only when its turn comes.
pub struct Inputs {
    options: Arc<InputOptions>,
    parts: VecDeque<Part>,
    progress: Progress,
    on_skip: Box<dyn FnMut(&Fault) + Send>,
    skipped: u64,
}

enum Part {
    File(PathBuf),
    /// A table, feed or mailbox in a folder.
    Found {
        path: PathBuf,
        format: Format,
        origin: Origin,
    },
    Open {
        source: Box<dyn Source>,
        origin: Origin,
    },
    Reader(Box<dyn Reader>),
}

impl Inputs {
    /// No inputs yet.
    pub fn new(options: &InputOptions) -> Self {
        let options = Arc::new(options.clone());
        Self { options, parts: VecDeque::new(), progress: Progress::default(), on_skip: Box::new(|_| ()), skipped: 0 }
    }

    /// Appends a file, a folder or `-`. A path that doesn't exist fails now, before any work is done.
    pub fn add_path(&mut self, path: impl AsRef<Path>) -> Result<(), InputError> {
        let path = path.as_ref();
        let metadata = (!is_stdin(path)).then(|| path.metadata()).transpose();
        let metadata = metadata.map_err(|error| Cause::Io(error).at(path, None))?;
        if metadata.as_ref().is_some_and(|metadata| metadata.is_dir()) {
            let listing = folder::list(path, self.options.format);
            self.progress.expect(Some(listing.bytes()));
            let source = Box::new(Folder::new(listing.documents, self.options.clone(), self.progress.clone()));
            self.parts.push_back(Part::Open { source, origin: Origin::default() });
            let collections = listing.collections.into_iter();
            self.parts.extend(collections.map(|file| Part::Found {
                path: file.path,
                format: file.format,
                origin: file.origin,
            }));
        } else {
            self.progress.expect(metadata.filter(|metadata| metadata.is_file()).map(|metadata| metadata.len()));
            self.parts.push_back(Part::File(path.to_owned()));
        }
        Ok(())
    }

    /// Appends a reader of the caller's own.
    pub fn add_reader(&mut self, reader: Box<dyn Reader>) {
        self.progress.expect(None);
        self.parts.push_back(Part::Reader(reader));
    }

    /// Calls `report` for each record or file that is left out, in order.
    pub fn on_skip(&mut self, report: impl FnMut(&Fault) + Send + 'static) {
        self.on_skip = Box::new(report);
    }

    /// How many records and files have been left out so far.
    pub fn skipped(&self) -> u64 {
        self.skipped
    }

    /// A handle on the bytes read and to be read.
    pub fn progress(&self) -> Progress {
        self.progress.clone()
    }

    /// The documents of a batch, with what their folders say of them.
    fn accept(&mut self, batch: Batch, origin: &Origin) -> Result<Vec<Document>, InputError> {
        let Batch { mut documents, faults, .. } = batch;
        faults.into_iter().try_for_each(|fault| self.skip(fault))?;
        origin.describe(&mut documents, &self.options);
        if self.options.ignore_labels {
            documents.iter_mut().for_each(|document| document.label = None);
        }
        Ok(documents)
    }

    fn list(&mut self, fault: &Fault) {
        self.skipped += 1;
        (self.on_skip)(fault);
    }

    fn skip(&mut self, fault: Fault) -> Result<(), InputError> {
        if self.options.skip_bad || fault.cause.is_only_listed() {
            self.list(&fault);
            Ok(())
        } else if matches!(fault.cause, Cause::Undecodable(_)) {
            // Skipping is the wrong advice here: it would lose every row with an accent.
            Err(InputError::File(fault))
        } else {
            Err(InputError::Record(fault))
        }
    }
}

impl Reader for Inputs {
    fn next_batch(&mut self) -> Result<Option<Vec<Document>>, InputError> {
        // A part goes back in the queue only while it yields, so one that has failed is never read again.
        while let Some(part) = self.parts.pop_front() {
            let (documents, part) = match part {
                Part::File(path) => {
                    let source = formats::open(&path, None, &self.options, &self.progress)?;
                    (Vec::new(), Part::Open { source, origin: Origin::default() })
                }
                Part::Found { path, format, origin } => {
                    let opened =
                        formats::open(&path, Some(format), &origin.options_for_file(&self.options), &self.progress);
                    match opened.and_then(|mut source| Ok((source.next_records()?, source))) {
                        Ok((batch, source)) => {
                            (self.accept(batch.unwrap_or_default(), &origin)?, Part::Open { source, origin })
                        }
                        // Folders also hold settings, indexes and earlier results.
                        Err(fault)
                            if fault.cause.is_only_listed()
                                || matches!(
                                    fault.cause,
                                    Cause::NoTextColumn(_) | Cause::NestedText(_) | Cause::AmbiguousText(_)
                                ) =>
                        {
                            self.list(&fault);
                            continue;
                        }
                        Err(fault) => return Err(fault.into()),
                    }
                }
                Part::Open { mut source, origin } => {
                    let Some(batch) = source.next_records()? else { continue };
                    (self.accept(batch, &origin)?, Part::Open { source, origin })
                }
                Part::Reader(mut reader) => {
                    let Some(documents) = reader.next_batch()? else { continue };
                    (documents, Part::Reader(reader))
                }
            };
            self.parts.push_front(part);
            if !documents.is_empty() {
                return Ok(Some(documents));
            }
        }
        Ok(None)
    }
}
