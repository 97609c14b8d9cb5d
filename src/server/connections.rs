//! Accepting connections, bounding slow ones, and shutting down. axum's own loop has no time limits.

use std::io::{self, IoSlice};
use std::net::SocketAddr;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::{Instant, Sleep, sleep, timeout};

use super::Event;
use super::app::App;

const HEAD_BYTES: usize = 64 << 10;

/// After its last answer, a client that has sent nothing for this long has nothing more to send.
const QUIET: Duration = Duration::from_millis(200);

pub(super) async fn serve(
    listener: std::net::TcpListener,
    address: SocketAddr,
    router: Router,
    app: &App,
    shutdown: impl Future<Output = ()>,
) -> io::Result<()> {
    let (listener, limits) = (TcpListener::from_std(listener)?, app.limits);
    let (places, graceful) = (Arc::new(Semaphore::new(limits.connections)), GracefulShutdown::new());
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(limits.head_time).max_header_size(HEAD_BYTES).half_close(true);
    let accept = async {
        app.tell(Event::Listening(address));
        while let Ok(place) = places.clone().acquire_owned().await {
            // Accepting fails when the process is out of files, which passes as connections close.
            let Ok((stream, _)) = listener.accept().await else {
                sleep(Duration::from_millis(50)).await;
                continue;
            };
            let (http, watcher, service) = (http.clone(), graceful.watcher(), TowerToHyperService::new(router.clone()));
            tokio::spawn(async move {
                let _ = stream.set_nodelay(true);
                let io = TokioIo::new(Impatient { stream, patience: limits.body_time, stalled: None, closed: None });
                let _ = watcher.watch(http.serve_connection(io, service)).await;
                drop(place);
            });
        }
    };
    // In this order, so that signals are caught from the moment that the address is announced.
    tokio::select! { biased; () = pin!(shutdown) => {}, () = accept => {} }
    drop(listener);
    app.tell(Event::Stopping);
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

/// A stream that gives up on a client that has stopped taking its answer.
struct Impatient {
    stream: TcpStream,
    patience: Duration,
    stalled: Option<Pin<Box<Sleep>>>,
    /// When its last answer had been sent.
    closed: Option<Instant>,
}

impl AsyncRead for Impatient {
    fn poll_read(mut self: Pin<&mut Self>, context: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_read(context, buffer)
    }
}

impl AsyncWrite for Impatient {
    fn poll_write(self: Pin<&mut Self>, context: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(context, &[IoSlice::new(bytes)])
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        slices: &[IoSlice],
    ) -> Poll<io::Result<usize>> {
        let written = Pin::new(&mut self.stream).poll_write_vectored(context, slices);
        if written.is_ready() {
            self.stalled = None;
            return written;
        }
        let patience = self.patience;
        ready!(self.stalled.get_or_insert_with(|| Box::pin(sleep(patience))).as_mut().poll(context));
        Poll::Ready(Err(io::ErrorKind::TimedOut.into()))
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    /// Closing with bytes unread resets the connection, and the client would never see why its body was refused.
    /// So what it is still sending is read and dropped.
    fn poll_shutdown(self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        let Self { stream, patience, stalled, closed } = self.get_mut();
        if closed.is_none() {
            ready!(Pin::new(&mut *stream).poll_shutdown(context))?;
        }
        let (end, mut bytes) = (*closed.get_or_insert_with(Instant::now) + *patience, [0; 1 << 14]);
        while Instant::now() < end {
            let mut buffer = ReadBuf::new(&mut bytes);
            match Pin::new(&mut *stream).poll_read(context, &mut buffer)? {
                Poll::Ready(()) if buffer.filled().is_empty() => break,
                Poll::Ready(()) => *stalled = None,
                Poll::Pending => {
                    return stalled.get_or_insert_with(|| Box::pin(sleep(QUIET))).as_mut().poll(context).map(Ok);
                }
            }
        }
        Poll::Ready(Ok(()))
    }
}
