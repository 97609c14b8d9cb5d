//! What a server does by itself: fetching the library's feeds, updating the model and removing old documents.

use std::sync::Mutex;
use std::sync::mpsc::{Receiver, RecvTimeoutError, TryRecvError};
use std::time::{Duration, Instant};

use super::Event;
use super::app::App;
use super::lock;
use crate::library::{FetchOptions, FetchStatus, Fetched, Filter, Library, LibraryError};
use crate::{Error, Progress};

const DAY: Duration = Duration::from_secs(24 * 3600);

/// When to fetch, and what else to do after that.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Schedule {
    /// The time from the start of one fetch to that of the next. The first is at once.
    pub every: Duration,
    /// How to fetch.
    pub fetch: FetchOptions,
    /// Updates the model on the documents of this latest period, and on the corrections.
    pub update: Option<Duration>,
    /// Removes the uncorrected documents that are older than this.
    pub keep: Option<Duration>,
    /// The least time between two updates or removals, each of which rewrites much of the library; a day by default.
    pub upkeep_every: Duration,
}

impl Schedule {
    /// Only fetches, at this interval.
    pub fn new(every: Duration) -> Self {
        Self { every, fetch: FetchOptions::default(), update: None, keep: None, upkeep_every: DAY }
    }
}

/// Cancels when the sender is dropped.
pub(super) struct Stop(Mutex<Receiver<()>>);

impl Stop {
    pub fn new(receiver: Receiver<()>) -> Self {
        Self(Mutex::new(receiver))
    }

    /// Waits for `time`, and says whether the server still runs.
    pub fn sleep(&self, time: Duration) -> bool {
        lock(&self.0).recv_timeout(time) == Err(RecvTimeoutError::Timeout)
    }
}

impl Progress for Stop {
    fn is_cancelled(&self) -> bool {
        lock(&self.0).try_recv() != Err(TryRecvError::Empty)
    }
}

impl App {
    /// Runs until the server stops. Whatever fails is reported, and tried again when it is next due.
    pub(super) fn follow_schedule(&self, schedule: Schedule, stop: &Stop) {
        let (mut last_update, mut last_removal) = (None::<Instant>, None::<Instant>);
        let is_due = |last: Option<Instant>| last.is_none_or(|time| time.elapsed() >= schedule.upkeep_every);
        loop {
            let start = Instant::now();
            self.attempt(stop, |library| self.fetch(library, &schedule.fetch, stop));
            if let Some(period) = schedule.keep.filter(|_| is_due(last_removal)) {
                last_removal = Some(start);
                self.attempt(stop, |library| {
                    let removed = self.check_erased(library.remove_matching(&Filter::expired(period))?).removed;
                    (removed > 0).then(|| self.report(Event::Removed(removed)));
                    Ok(())
                });
            }
            if let Some(window) = schedule.update.filter(|_| is_due(last_update)) {
                // While the window is empty, as before the first entries have come, it stays due.
                let was_empty = self.attempt(stop, |library| self.update(library, window, stop)) == Some(false);
                last_update = (!was_empty).then_some(start);
            }
            if !stop.sleep(schedule.every.saturating_sub(start.elapsed())) {
                return;
            }
        }
    }

    fn attempt<T>(&self, stop: &Stop, work: impl FnOnce(&mut Library) -> Result<T, LibraryError>) -> Option<T> {
        if stop.is_cancelled() {
            return None;
        }
        self.with_library(work).unwrap_or_else(|error| {
            if !matches!(error, LibraryError::Engine(Error::Cancelled)) {
                self.report(Event::Fault(error.to_string()));
            }
            None
        })
    }

    fn fetch(&self, library: &mut Library, options: &FetchOptions, stop: &Stop) -> Result<(), LibraryError> {
        let (mut feeds, mut new, mut failed) = (0, 0, 0);
        library.fetch(Some(&self.loaded()), options, |feed: Fetched| {
            (feeds, new, failed) =
                (feeds + 1, new + feed.new, failed + usize::from(feed.status == FetchStatus::Failed));
            feed.warnings().for_each(|warning| self.report(Event::Fault(warning)));
            if stop.is_cancelled() { Err(LibraryError::from(Error::Cancelled)) } else { Ok(()) }
        })?;
        self.report(Event::Fetched { feeds, new, failed });
        Ok(())
    }

    /// Says whether the window had a document. The new file is then noticed as any other is.
    fn update(&self, library: &Library, window: Duration, stop: &Stop) -> Result<bool, LibraryError> {
        let (file, mut event) = (lock(&self.file).clone(), None);
        file.edit(|model| {
            if let Some(fitted) = library.update_model(model, window, stop)? {
                event = Some(Event::Updated { documents: fitted.model.summary().documents, changes: fitted.changes });
                *model = fitted.model;
            }
            Ok::<_, LibraryError>(event.is_some())
        })?;
        Ok(event.map(|event| self.report(event)).is_some())
    }
}
