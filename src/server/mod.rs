//! A model and a library behind HTTP: a JSON API, an Atom feed for each topic, and pages.
//!
//! ```no_run
//! use latenta::library::ModelFile;
//! use latenta::server::{self, Server, ServerOptions};
//!
//! let options = ServerOptions { library: Some("news.sqlite".into()), ..Default::default() };
//! let server = Server::bind(ModelFile::new("model.latenta", None), options, &(), |event| eprintln!("{event}"))?;
//! server.run(server::interrupted())?;
//! # Ok::<(), server::ServerError>(())
//! ```

mod access;
mod api;
mod app;
mod connections;
mod edit;
mod event;
mod failure;
mod feeds;
mod metrics;
mod middleware;
mod options;
mod pages;
mod reload;
mod schedule;
mod timeout_stream;

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::Duration;

use axum::Router;

pub use connections::interrupted;
pub use event::Event;
pub use options::{Limits, ServerOptions};
pub use schedule::Schedule;

use crate::Progress;
use crate::library::{LibraryError, ModelFile};
use app::App;
use schedule::Stop;

/// Threads for the library and for long texts. Each may hold a connection to the library.
const BLOCKING_THREADS: usize = 16;

/// How long a server that is stopping waits for its own work. A fetch that outlasts this stores at most one more feed.
const LAST_WAIT: Duration = Duration::from_secs(2);

/// Why the server can't start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum ServerError {
    #[error(
        "{0} can be reached from other machines, so it needs a token; set LATENTA_TOKEN to a long random string, or \
         listen on 127.0.0.1"
    )]
    NoToken(SocketAddr),

    #[error("the token must be at least {0} ASCII characters with no spaces; `openssl rand -hex 16` makes a good one")]
    WeakToken(usize),

    #[error("can't listen on {address}: {cause}; choose another address with --listen")]
    Listen { address: SocketAddr, cause: io::Error },

    #[error("can't start the server: {0}")]
    Start(#[from] io::Error),

    #[error(transparent)]
    Library(#[from] LibraryError),

    #[error(transparent)]
    Engine(#[from] crate::Error),
}

/// A server that holds its address and is ready to run.
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    app: Arc<App>,
    schedule: Option<Schedule>,
}

impl Server {
    /// Takes the address, loads the model and brings the library up to date with it.
    pub fn bind(
        model: ModelFile,
        options: ServerOptions,
        progress: &dyn Progress,
        on_event: impl Fn(Event) + Send + Sync + 'static,
    ) -> Result<Self, ServerError> {
        let (address, schedule) = (options.listen, options.schedule);
        let access = access::Access::new(address, options.token.as_deref())?;
        let listener = TcpListener::bind(address).map_err(|cause| ServerError::Listen { address, cause })?;
        listener.set_nonblocking(true)?;
        let app = App::new(model, options, access, progress, Box::new(on_event))?;
        Ok(Self { address: listener.local_addr()?, listener, app: Arc::new(app), schedule })
    }

    /// Where it listens, with the port that the system chose if 0 was asked for.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Serves on as many threads as rayon has until `shutdown` is ready, then finishes the requests in progress.
    pub fn run(self, shutdown: impl Future<Output = ()>) -> Result<(), ServerError> {
        let Self { listener, address, app, schedule } = self;
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(rayon::current_num_threads())
            .max_blocking_threads(BLOCKING_THREADS)
            .enable_all()
            .build()?;
        // Each channel says something by being dropped: that the server stops, or that the schedule has ended.
        let ((running, stopped), (working, ended)) = (mpsc::channel(), mpsc::channel::<()>());
        let scheduled = schedule.map(|schedule| (app.clone(), schedule));
        // Not in the scope, since a feed that doesn't answer would keep the server from stopping.
        std::thread::Builder::new().spawn(move || {
            if let Some((app, schedule)) = scheduled {
                app.follow_schedule(schedule, &Stop::new(stopped));
            }
            drop(working);
        })?;
        std::thread::scope(|scope| {
            let (_watching, stopped) = mpsc::channel();
            let app = &app;
            scope.spawn(move || app.watch_model(&Stop::new(stopped)));
            let served = runtime.block_on(connections::serve(listener, address, router(app), app, shutdown));
            drop(running);
            runtime.shutdown_timeout(LAST_WAIT);
            let _ = ended.recv_timeout(LAST_WAIT);
            Ok(served?)
        })
    }
}

fn router(app: &Arc<App>) -> Router {
    Router::new()
        .merge(api::routes())
        .merge(pages::routes())
        .layer(axum::middleware::from_fn_with_state(app.clone(), middleware::handle))
        .with_state(app.clone())
}

/// No value here is ever left half changed, so a panic elsewhere need not spread.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
