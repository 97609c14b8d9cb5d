//! Keeping the server's model the same as its file, and the library sorted by that model and into stories.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::Event;
use super::app::App;
use super::lock;
use super::schedule::Stop;
use crate::library::{Library, LibraryError, ModelFile};
use crate::{Error, Progress};

/// Looking is one `stat` and one query, and works on every file system.
const INTERVAL: Duration = Duration::from_millis(250);

/// Documents that requests add get their stories together, this often. Each time the last weeks' documents are read.
const GROUPING_INTERVAL: Duration = Duration::from_secs(5);

/// Grouping this many takes little longer than grouping one.
const FEW_DOCUMENTS: i64 = 5000;

/// Ends a long reclassification when the server stops or the model changes again.
struct Superseded<'a> {
    app: &'a App,
    stop: &'a Stop,
}

impl Progress for Superseded<'_> {
    fn is_cancelled(&self) -> bool {
        self.stop.is_cancelled() || lock(&self.app.file).has_changed()
    }
}

impl App {
    /// Runs until the server stops.
    pub(super) fn watch_model(&self, stop: &Stop) {
        let (mut last_fault, mut last_grouping, mut grouping_fault) = (None, Instant::now(), None);
        while stop.sleep(INTERVAL) {
            let mut file = lock(&self.file);
            if file.has_changed() {
                self.report(self.reload(&mut file).map_or_else(Event::KeptModel, |()| Event::Reloaded));
            }
            drop(file);
            if last_grouping.elapsed() >= GROUPING_INTERVAL {
                grouping_fault =
                    self.with_library(|library| self.assign_stories(library)).err().map(|error| error.to_string());
                last_grouping = Instant::now();
            }
            let fault = match self.reclassify_library(&Superseded { app: self, stop }) {
                Ok(()) | Err(LibraryError::Engine(Error::Cancelled)) => grouping_fault.clone(),
                Err(error) => Some(error.to_string()),
            };
            if fault != last_fault {
                fault.iter().for_each(|fault| self.report(Event::Fault(fault.clone())));
                last_fault = fault;
            }
        }
    }

    pub(super) fn reload(&self, file: &mut ModelFile) -> Result<(), Error> {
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

    /// Gives stories to the documents that requests have added, unless so many wait that a reader would notice.
    pub(super) fn assign_few_stories(&self, library: &Library) {
        if library.without_story().is_ok_and(|count| (1..=FEW_DOCUMENTS).contains(&count)) {
            // The watcher reports a failure.
            let _ = self.assign_stories(library);
        }
    }

    fn assign_stories(&self, library: &Library) -> Result<(), LibraryError> {
        let _alone = lock(&self.grouping);
        library.assign_stories()
    }
}
