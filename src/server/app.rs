//! What all requests share.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use axum::extract::State;
use axum::http::StatusCode;

use super::access::Access;
use super::failure::{Failure, Reply, Result};
use super::metrics::Metrics;
use super::{Event, Limits, ServerError, ServerOptions, lock};
use crate::Progress;
use crate::library::{Library, LibraryError, LoadedModel, ModelFile, Record, Removed, ServerLock};

pub(super) type Shared = State<Arc<App>>;

pub(super) struct App {
    pub access: Access,
    pub limits: Limits,
    pub metrics: Metrics,
    /// Held while the file is read.
    pub file: Mutex<ModelFile>,
    /// The newest model that loaded. A request keeps the one that it started with.
    pub current: Mutex<Arc<LoadedModel>>,
    /// The model of the library's answers, which is older while the library is being reclassified.
    pub library_model: Mutex<Arc<LoadedModel>>,
    /// Held while the library is being reclassified. It holds the fingerprint of the model last announced for that.
    pub reclassifying: Mutex<Option<u64>>,
    /// Held while documents are given their stories, so that no two threads do the same work.
    pub grouping: Mutex<()>,
    library: Option<PathBuf>,
    idle: Mutex<Vec<Library>>,
    server_lock: Option<ServerLock>,
    on_event: Box<dyn Fn(Event) + Send + Sync>,
}

impl App {
    pub fn new(
        mut file: ModelFile,
        options: ServerOptions,
        access: Access,
        progress: &dyn Progress,
        on_event: Box<dyn Fn(Event) + Send + Sync>,
    ) -> Result<Self, ServerError> {
        let loaded = Arc::new(file.load(progress)?);
        let mut app = Self {
            access,
            limits: options.limits,
            metrics: Metrics::default(),
            file: Mutex::new(file),
            library_model: Mutex::new(loaded.clone()),
            current: Mutex::new(loaded),
            reclassifying: Mutex::default(),
            grouping: Mutex::default(),
            idle: Mutex::default(),
            library: options.library,
            server_lock: None,
            on_event,
        };
        app.reclassify_library(progress)?;
        app.server_lock = app.connection()?.and_then(|library| library.lock_for_server());
        Ok(app)
    }

    pub fn report(&self, event: Event) {
        (self.on_event)(event);
    }

    pub fn loaded(&self) -> Arc<LoadedModel> {
        lock(&self.current).clone()
    }

    pub fn has_library(&self) -> bool {
        self.library.is_some()
    }

    /// Runs `work` with a pooled connection, if the server has a library.
    pub fn with_library<T, E: From<LibraryError>>(
        &self,
        work: impl FnOnce(&mut Library) -> Result<T, E>,
    ) -> Result<Option<T>, E> {
        let Some(mut library) = self.connection()? else { return Ok(None) };
        let result = work(&mut library);
        lock(&self.idle).push(library);
        result.map(Some)
    }

    fn connection(&self) -> Result<Option<Library>, LibraryError> {
        let idle = lock(&self.idle).pop().filter(|library| !library.is_outdated());
        self.library
            .as_ref()
            .map(|path| idle.map_or_else(|| Library::open(path).map(Library::deferring_stories), Ok))
            .transpose()
    }

    /// Does slow `work` off the threads that serve connections.
    pub async fn blocking(self: Arc<Self>, work: impl FnOnce(&App) -> Reply + Send + 'static) -> Reply {
        // Boxed, or tokio's task would be compiled again for each caller.
        let work: Box<dyn FnOnce() -> Reply + Send> = Box::new(move || work(&self));
        tokio::task::spawn_blocking(work).await.map_err(Failure::internal)?
    }

    /// Runs `work` on a blocking thread, with a connection to the library.
    pub async fn in_library(self: Arc<Self>, work: impl FnOnce(&App, &mut Library) -> Reply + Send + 'static) -> Reply {
        let none = || Failure::new(StatusCode::NOT_FOUND, "this server has no library; start it with --library");
        self.blocking(move |app| app.with_library(|library| work(app, library))?.ok_or_else(none)).await
    }

    /// Like [`in_library`](Self::in_library), for `work` that reads one state of it, with the latest documents in
    /// their stories.
    pub async fn reading(self: Arc<Self>, work: impl FnOnce(&App, &Library) -> Reply + Send + 'static) -> Reply {
        self.in_library(move |app, library| {
            app.assign_few_stories(library);
            library.snapshot(|| work(app, library))
        })
        .await
    }

    /// Searches with whichever model the library's vectors come from.
    pub fn search(&self, library: &Library, query: &str, top: usize) -> Result<Vec<Record>, LibraryError> {
        library.snapshot(|| {
            let current = self.loaded();
            let loaded = if library.is_classified_by(&current)? { current } else { lock(&self.library_model).clone() };
            library.search(&loaded, query, top)
        })
    }

    /// Warns the person who runs the server if a removal may have left traces.
    pub fn check_erased(&self, removed: Removed) -> Removed {
        if !removed.erased {
            self.report(Event::Fault(Removed::NOT_ERASED.into()));
        }
        removed
    }

    /// Refuses a request that brings too many `things`.
    pub fn check_batch(&self, count: usize, things: &str) -> Result<()> {
        let limit = self.limits.batch;
        let refusal = || format!("{count} {things} are more than the limit of {limit}; send them in several requests");
        if count <= limit as usize { Ok(()) } else { Err(Failure::new(StatusCode::PAYLOAD_TOO_LARGE, refusal())) }
    }

    /// The number of rows to give for the parameter `name`.
    pub fn rows(&self, name: &'static str, asked: Option<u32>, default: u32) -> Result<u32> {
        match asked {
            Some(count) if count > self.limits.batch => {
                Err(crate::Error::invalid(name, count, format!("at most {}", self.limits.batch)).into())
            }
            _ => Ok(asked.unwrap_or(default)),
        }
    }
}
