//! Where the engine runs: off the GIL, on threads that survive a fork, and within reach of Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use std::{panic, process, thread};

use latenta::{Progress, Stage};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Failure, Result};

/// More than any one machine has cores.
const MAX_THREADS: i64 = 1024;
/// Too short for a person to notice after pressing Ctrl-C.
const POLL: Duration = Duration::from_millis(50);

/// A pool of this many threads, or of one for each core.
///
/// Rayon's global pool is never used: a forked child, as `multiprocessing` makes, would wait for ever on threads that
/// only its parent has.
pub fn pool(_: Python<'_>, threads: Option<i64>) -> Result<&'static ThreadPool> {
    /// By process and size. Locked only with the GIL held, and so never during a fork.
    static POOLS: Mutex<Vec<((u32, usize), &ThreadPool)>> = Mutex::new(Vec::new());
    let threads = match threads {
        None => 0,
        Some(threads @ 1..=MAX_THREADS) => threads as usize,
        Some(other) => return Err(Failure::invalid("threads", other, &format!("None, or from 1 to {MAX_THREADS}"))),
    };
    let (key, mut pools) = ((process::id(), threads), POOLS.lock().unwrap_or_else(PoisonError::into_inner));
    if let Some((_, pool)) = pools.iter().find(|(other, _)| *other == key) {
        return Ok(pool);
    }
    let pool = ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = Box::leak(Box::new(pool.map_err(|error| PyRuntimeError::new_err(error.to_string()))?));
    pools.push((key, pool));
    Ok(pool)
}

/// Runs short `work` on `pool`.
pub fn released<T: Send>(py: Python<'_>, pool: &ThreadPool, work: impl FnOnce() -> T + Send) -> T {
    py.detach(|| pool.install(work))
}

/// Runs long `work` on `pool`, and logs its progress. Ctrl-C returns at once, and leaves the work to stop by itself
/// when it next reports.
pub fn watched<T: Send + 'static>(
    py: Python<'_>,
    pool: &'static ThreadPool,
    work: impl FnOnce(&dyn Progress) -> latenta::Result<T> + Send + 'static,
) -> Result<T> {
    let (lines, mut receiver) = mpsc::channel();
    let cancelled = Arc::new(AtomicBool::new(false));
    let watcher = Watcher { lines, cancelled: Arc::clone(&cancelled) };
    let logger = py.import("logging")?.call_method1("getLogger", ("latenta",))?;
    let worker = thread::spawn(move || pool.install(|| work(&watcher)));
    let mut last = String::new();
    let mut follow = || loop {
        let receiver = &mut receiver;
        match py.detach(move || receiver.recv_timeout(POLL)) {
            Err(RecvTimeoutError::Disconnected) => return PyResult::Ok(()),
            Ok(line) if line != last => {
                logger.call_method1("info", (&line,))?;
                last = line;
            }
            _ => {}
        }
        py.check_signals()?;
    };
    follow().inspect_err(|_| cancelled.store(true, Ordering::Relaxed))?;
    Ok(py.detach(|| worker.join()).unwrap_or_else(|payload| panic::resume_unwind(payload))?)
}

/// Its channel closes when the work ends.
struct Watcher {
    lines: Sender<String>,
    cancelled: Arc<AtomicBool>,
}

impl Progress for Watcher {
    fn report(&self, stage: Stage, done: u64, total: u64) {
        let tenths = (10 * done).checked_div(total);
        // Nobody listens after Ctrl-C.
        let _ = self.lines.send(tenths.map_or(stage.to_string(), |tenths| format!("{stage}: {}%", 10 * tenths)));
    }

    fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }
}
