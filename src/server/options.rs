//! What a server is started with.

use std::net::{Ipv4Addr, SocketAddr, SocketAddrV4};
use std::path::PathBuf;
use std::time::Duration;

use super::Schedule;

/// Loopback, so that only this machine can connect.
const DEFAULT_ADDRESS: SocketAddr = SocketAddr::V4(SocketAddrV4::new(Ipv4Addr::LOCALHOST, 8080));

/// How to serve.
#[derive(Clone)]
pub struct ServerOptions {
    /// The address. Any but a loopback one needs a token.
    pub listen: SocketAddr,
    /// The secret that every client must then show.
    pub token: Option<String>,
    /// The library, which must exist.
    pub library: Option<PathBuf>,
    /// When to fetch its feeds; by default, never.
    pub schedule: Option<Schedule>,
    /// The bounds on clients.
    pub limits: Limits,
}

impl Default for ServerOptions {
    fn default() -> Self {
        Self { listen: DEFAULT_ADDRESS, token: None, library: None, schedule: None, limits: Limits::default() }
    }
}

/// The bounds on clients.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Bytes in a request's body.
    pub body_bytes: usize,
    /// Texts or documents in a request, and rows in an answer.
    pub batch: u32,
    /// Open connections. Further ones wait in the system's queue.
    pub connections: usize,
    /// The time to send a request's head, which is also how long an idle connection stays open.
    pub head_time: Duration,
    /// The time to send a body, the longest pause in taking an answer, and the wait for requests at shutdown.
    pub body_time: Duration,
}

impl Default for Limits {
    /// A full batch of long articles fits in a body, and the connections within the usual limit of 1,024 open files.
    fn default() -> Self {
        Self {
            body_bytes: 16 << 20,
            batch: 1000,
            connections: 900,
            head_time: Duration::from_secs(10),
            body_time: Duration::from_secs(30),
        }
    }
}
