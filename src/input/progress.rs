//! How far reading has got.

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

/// A live count of the bytes read, as stored. Clones share it, so another thread can watch.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<Counts>);

#[derive(Debug, Default)]
struct Counts {
    read: AtomicU64,
    total: AtomicU64,
    open_ended: AtomicBool,
}

impl Progress {
    /// Bytes read so far, before decompression.
    pub fn bytes_read(&self) -> u64 {
        self.0.read.load(Relaxed)
    }

    /// The size of all the inputs, unless one is a pipe or the caller's own reader.
    pub fn total_bytes(&self) -> Option<u64> {
        (!self.0.open_ended.load(Relaxed)).then(|| self.0.total.load(Relaxed))
    }

    pub(super) fn expect(&self, bytes: Option<u64>) {
        self.0.total.fetch_add(bytes.unwrap_or(0), Relaxed);
        self.0.open_ended.fetch_or(bytes.is_none(), Relaxed);
    }

    pub(super) fn advance(&self, bytes: u64) {
        self.0.read.fetch_add(bytes, Relaxed);
    }
}

/// Adds what passes through a reader to a [`Progress`].
pub(super) struct Counted<R>(pub R, pub Progress);

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&count| self.1.advance(count as u64))
    }
}
