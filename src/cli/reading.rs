//! How every command opens its inputs.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::thread;

use anyhow::{Result, ensure};

use super::Context;
use super::console::{Bar, Console};
use crate::input::{self, ColumnsRead, InputError, InputOptions, Inputs, Reader, UnreadDates};
use crate::library::{Labels, LibraryReader, is_library};
use crate::{Corpus, Document};

impl Context {
    /// Starts reading files, folders and libraries, or standard input if there are no `paths`.
    ///
    /// Refuses `outputs` that would replace an input, one of the files to `keep` (such as the model) or each other.
    pub(super) fn open(
        &self,
        paths: &[PathBuf],
        options: &InputOptions,
        outputs: &[&Path],
        keep: &[&Path],
    ) -> Result<Documents> {
        self.open_with(Labels::Given, paths, options, outputs, keep)
    }

    /// Like [`open`](Self::open), saying which `labels` a library gives.
    pub(super) fn open_with(
        &self,
        labels: Labels,
        paths: &[PathBuf],
        options: &InputOptions,
        outputs: &[&Path],
        keep: &[&Path],
    ) -> Result<Documents> {
        let stdin = [PathBuf::from("-")];
        let paths = if paths.is_empty() { &stdin } else { paths };
        check_outputs(outputs, &Vec::from_iter(paths.iter().map(PathBuf::as_path).chain(keep.iter().copied())))?;

        // Redirected to an input, the results would be read again, perhaps without end.
        let is_apart = input::check_output("/dev/stdout", paths).is_ok();
        ensure!(is_apart, "standard output goes to a file that is also an input; send it somewhere else");

        let mut inputs = Inputs::new(options);
        // All are told apart before any is opened, since looking at an open library would drop its locks.
        for (path, is_library) in Vec::from_iter(paths.iter().map(|path| (path, is_library(path)))) {
            if is_library {
                inputs.add_reader(Box::new(LibraryReader::open(path, labels)?));
            } else {
                inputs.add_path(path)?;
            }
        }
        let console = self.console.clone();
        inputs.on_skip(move |fault| console.warn(format_args!("skipped {fault}")));
        let is_typed = paths.contains(&stdin[0]) && io::stdin().is_terminal();
        if is_typed {
            self.console.note("reading standard input: type one text a line, and end with Ctrl-D");
        }
        let bar = (!is_typed).then(|| self.console.reading_bar(inputs.progress()));
        let read = move || Ok((inputs.next_batch()?, inputs.skipped()));
        let next = if rayon::current_num_threads() == 1 { Box::new(read) } else { read_ahead(read)? };
        Ok(Documents {
            next: Some(next),
            console: self.console.clone(),
            bar,
            unread_dates: options.unread_dates.clone(),
            columns_read: options.columns_read.clone(),
            tables_checked: 0,
        })
    }
}

/// Refuses `outputs` that would replace one of the files to `keep`, or each other.
pub(super) fn check_outputs(outputs: &[&Path], keep: &[&Path]) -> Result<()> {
    let mut places = Vec::new();
    for output in outputs.iter().filter(|&&output| output != Path::new("-")) {
        input::check_output(output, keep)?;
        let absolute = std::path::absolute(output)?;
        let in_real_folder = || Some(absolute.parent()?.canonicalize().ok()?.join(absolute.file_name()?));
        let place = output.canonicalize().ok().or_else(in_real_folder).unwrap_or(absolute);
        let is_device = place.exists() && !place.is_file();
        ensure!(
            is_device || !places.contains(&place),
            "{} is named for two outputs; give each its own file",
            output.display()
        );
        places.push(place);
    }
    Ok(())
}

/// A batch unless the inputs have ended, and how much has been skipped.
type Step = Result<(Option<Vec<Document>>, u64), InputError>;
type Next = Box<dyn FnMut() -> Step + Send>;

/// Reads each batch while the one before is in use. The thread is never joined: it may be waiting on a pipe.
fn read_ahead(mut read: impl FnMut() -> Step + Send + 'static) -> io::Result<Next> {
    let (sender, receiver) = mpsc::sync_channel(0);
    // As much as a main thread has: the limits on nesting count on it.
    thread::Builder::new().stack_size(8 << 20).spawn(move || {
        let mut has_more = true;
        while has_more {
            let step = read();
            has_more = matches!(step, Ok((Some(_), _)));
            has_more &= sender.send(step).is_ok();
        }
    })?;
    Ok(Box::new(move || receiver.recv().unwrap_or_else(|_| Err(InputError::Other("the reader stopped early".into())))))
}

/// The documents of a command's inputs, with a bar while they last.
pub(super) struct Documents {
    next: Option<Next>,
    console: Console,
    bar: Option<Bar>,
    unread_dates: UnreadDates,
    columns_read: ColumnsRead,
    /// How many of the tables read have been checked for the model's columns.
    tables_checked: usize,
}

impl Documents {
    /// Reads everything for a fit, and says which columns that was.
    pub fn read_into(&mut self, corpus: &mut Corpus) -> Result<()> {
        self.read_into_if(corpus, |_| true)
    }

    /// Like [`read_into`](Self::read_into), for the documents that are `wanted`.
    pub fn read_into_if(&mut self, corpus: &mut Corpus, mut wanted: impl FnMut(&Document) -> bool) -> Result<()> {
        while let Some(batch) = self.next_batch()? {
            corpus.extend(batch.into_iter().filter(&mut wanted))?;
        }
        self.tell_columns();
        Ok(())
    }

    /// Says which columns have been read as the text, and warns of prose in the others.
    pub fn tell_columns(&self) {
        for table in self.columns_read.tables() {
            self.console.note(table.note());
            table.left_out_warning().inspect(|warning| self.console.warn(warning));
        }
    }
}

impl Reader for Documents {
    fn next_batch(&mut self) -> Result<Option<Vec<Document>>, InputError> {
        let Some(next) = &mut self.next else { return Ok(None) };
        let (batch, skipped) = next()?;
        for table in self.columns_read.tables().iter().skip(self.tables_checked) {
            table.missing_warning().inspect(|warning| self.console.warn(warning));
            self.tables_checked += 1;
        }
        if batch.is_none() {
            (self.next, self.bar) = (None, None);
            self.unread_dates.message().inspect(|message| self.console.warn(message));
            if skipped > 0 {
                self.console.warn(format_args!("skipped {skipped} record(s) or file(s) in all"));
            }
        }
        Ok(batch)
    }
}
