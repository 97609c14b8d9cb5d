//! Accepting connections, bounding slow ones, and shutting down. axum's own loop has no time limits.

use std::io;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};

use super::Event;
use super::app::App;
use super::timeout_stream::TimeoutStream;

const HEAD_BYTES: usize = 64 << 10;

pub(super) async fn serve(
    listener: std::net::TcpListener,
    address: SocketAddr,
    router: Router,
    app: &App,
    shutdown: impl Future<Output = ()>,
) -> io::Result<()> {
    let (listener, limits) = (TcpListener::from_std(listener)?, app.limits);
    let (permits, graceful) = (Arc::new(Semaphore::new(limits.connections)), GracefulShutdown::new());
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(limits.head_time).max_header_size(HEAD_BYTES).half_close(true);
    let accept = async {
        app.report(Event::Listening(address));
        while let Ok(permit) = permits.clone().acquire_owned().await {
            // Accepting fails when the process is out of files, which passes as connections close.
            let Ok((stream, _)) = listener.accept().await else {
                sleep(Duration::from_millis(50)).await;
                continue;
            };
            let (http, watcher, service) = (http.clone(), graceful.watcher(), TowerToHyperService::new(router.clone()));
            tokio::spawn(async move {
                let _ = stream.set_nodelay(true);
                let io = TokioIo::new(TimeoutStream::new(stream, limits.body_time));
                let _ = watcher.watch(http.serve_connection(io, service)).await;
                drop(permit);
            });
        }
    };
    // In this order, so that signals are caught from the moment that the address is announced.
    tokio::select! { biased; () = pin!(shutdown) => {}, () = accept => {} }
    drop(listener);
    app.report(Event::Stopping);
    let _ = timeout(limits.body_time, graceful.shutdown()).await;
    Ok(())
}

/// Ready on Ctrl-C or, on Unix, SIGTERM.
pub async fn interrupted() {
    #[cfg(unix)]
    if let Ok(mut terminate) = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate()) {
        return tokio::select! { Ok(()) = tokio::signal::ctrl_c() => {}, _ = terminate.recv() => {} };
    }
    if tokio::signal::ctrl_c().await.is_err() {
        std::future::pending().await
    }
}
