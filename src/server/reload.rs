//! Keeping the server's model the same as its file, and the library sorted by that model.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, RecvTimeoutError, TryRecvError};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::http::StatusCode;

use super::Event;
use super::app::{App, lock};
use super::failure::{Failure, Result};
use crate::library::{LibraryError, ModelFile};
use crate::{Error, Model, Progress};

/// Looking is one `stat` and one query, and works on every file system.
const INTERVAL: Duration = Duration::from_millis(250);

/// Ends a long reclassification when the server stops or the model changes again.
struct Superseded<'a> {
    app: &'a App,
    stopped: Mutex<&'a mut Receiver<()>>,
}

impl Progress for Superseded<'_> {
    fn is_cancelled(&self) -> bool {
        lock(&self.stopped).try_recv() != Err(TryRecvError::Empty) || lock(&self.app.file).has_changed()
    }
}

impl App {
    /// Runs until the sender of `stopped` is dropped.
    pub(super) fn watch_model(&self, mut stopped: Receiver<()>) {
        let mut last_fault = None;
        while stopped.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
            let mut file = lock(&self.file);
            if file.has_changed() {
                self.report(self.reload(&mut file).map_or_else(Event::KeptModel, |()| Event::Reloaded));
            }
            drop(file);
            let fault = match self.reclassify_library(&Superseded { app: self, stopped: Mutex::new(&mut stopped) }) {
                Ok(()) | Err(LibraryError::Engine(Error::Cancelled)) => None,
                Err(error) => Some(error.to_string()),
            };
            if fault != last_fault {
                fault.iter().for_each(|fault| self.report(Event::Fault(fault.clone())));
                last_fault = fault;
            }
        }
    }

    fn reload(&self, file: &mut ModelFile) -> Result<(), Error> {
        let loaded = file.load(&());
        self.metrics.reloads[usize::from(loaded.is_err())].fetch_add(1, Relaxed);
        *lock(&self.current) = Arc::new(loaded?);
        Ok(())
    }

    pub(super) fn reclassify_library(&self, progress: &dyn Progress) -> Result<(), LibraryError> {
        let mut announced = lock(&self.reclassifying);
        let loaded = self.loaded();
        let reclassified = self.with_library(|library| {
            if announced.replace(loaded.fingerprint()) != Some(loaded.fingerprint()) {
                library
                    .detached_by(loaded.model())?
                    .into_iter()
                    .for_each(|detached| self.report(Event::Detaching(detached)));
            }
            let outcome = library.set_model(&loaded, progress);
            // Even one that was cancelled may have got as far as the switch.
            if library.is_classified_by(&loaded)? {
                *lock(&self.library_model) = loaded.clone();
            }
            outcome
        })?;
        if let Some(reclassified) = reclassified.filter(|reclassified| reclassified.classified > 0) {
            self.report(Event::Reclassified(reclassified));
        }
        Ok(())
    }

    /// Renames a topic of the models of this `lineage` in the file, and serves the result.
    pub(super) fn rename(&self, lineage: u64, id: u32, name: &str) -> Result<()> {
        let mut file = lock(&self.file);
        // From the file, which may hold a newer model that must not be overwritten.
        let mut model = Model::load(file.path())?;
        same_lineage(lineage, model.lineage())?;
        model.rename(id, name)?;
        model.save(file.path())?;
        self.reload(&mut file)?;
        drop(file);
        // If the library is still to be reclassified, the name comes with that.
        let loaded = self.loaded();
        if self.with_library(|library| library.is_classified_by(&loaded))? == Some(true) {
            self.reclassify_library(&())?;
        }
        Ok(())
    }
}

/// Refuses a topic id that was chosen among the topics of an unrelated model.
pub(super) fn same_lineage(chosen_in: u64, current: u64) -> Result<()> {
    let message = "the model has been replaced by one with other topics; look at those, and try again";
    if chosen_in == current { Ok(()) } else { Err(Failure::new(StatusCode::CONFLICT, message)) }
}
