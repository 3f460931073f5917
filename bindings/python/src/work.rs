//! Running the library's work without the interpreter's lock, with progress and Ctrl-C.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::time::Duration;

use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use worldkiln::{Context, Error, Result};

use crate::exchange::{exception, refused};

const BETWEEN_LOOKS: Duration = Duration::from_millis(50);

/// A Python function of the units done and the units in all.
pub type Listener = Option<Py<PyAny>>;

/// A panic would otherwise become an exception that `except Exception` does not catch.
fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(refused("worldkiln met a fault of its own").with_hint("please report it")))
}

/// For work that is over in a moment and needs no other thread.
pub fn brief<T: Send>(py: Python<'_>, work: impl FnOnce() -> Result<T> + Send) -> PyResult<T> {
    py.detach(|| guarded(work)).map_err(|error| exception(py, &error))
}

/// Threads do not survive a fork, so each process that `multiprocessing` makes needs its own.
fn threads() -> Result<Arc<ThreadPool>> {
    static THREADS: Mutex<Option<(u32, Arc<ThreadPool>)>> = Mutex::new(None);
    let mut known = THREADS.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, pool)) = known.as_ref().filter(|(process, _)| *process == std::process::id()) {
        return Ok(pool.clone());
    }
    let pool = Arc::new(ThreadPoolBuilder::new().build().map_err(|error| Error::from(std::io::Error::other(error)))?);
    std::mem::forget(known.replace((std::process::id(), pool.clone())));
    Ok(pool)
}

/// Runs `work` on other threads. This one calls `listener` and looks for Ctrl-C, and an exception of either cancels it.
pub fn long<T: Send>(
    py: Python<'_>,
    listener: Listener,
    work: impl FnOnce(&Context<'_>) -> Result<T> + Send,
) -> PyResult<T> {
    let (pool, mut work) = (threads().map_err(|error| exception(py, &error))?, Some(work));
    let mut result = None;
    py.detach(|| follow(&pool, listener, &mut |context| result = work.take().map(|work| guarded(|| work(context)))))?;
    result.expect("the work has run").map_err(|error| exception(py, &error))
}

fn follow(pool: &ThreadPool, listener: Listener, work: &mut (dyn FnMut(&Context<'_>) + Send)) -> PyResult<()> {
    let (reached, cancelled) = (Mutex::new(None), AtomicBool::new(false));
    let reached = || reached.lock().unwrap_or_else(PoisonError::into_inner);
    // Threads report out of order.
    let note = |done: u64, total: u64| {
        let mut latest = reached();
        *latest = latest.filter(|&(_, all)| all == total).max(Some((done, total)));
    };
    let is_cancelled = || cancelled.load(Ordering::Relaxed);
    let mut told = None;
    let mut look = |py: Python<'_>| {
        py.check_signals()?;
        let latest = *reached();
        match (&listener, latest.filter(|_| std::mem::replace(&mut told, latest) != latest)) {
            (Some(listener), Some(progress)) => listener.call1(py, progress).map(drop),
            _ => Ok(()),
        }
    };
    let (running, ended) = mpsc::channel::<()>();
    pool.in_place_scope(|scope| {
        scope.spawn(|_| {
            work(&Context::default().with_progress(&note).with_cancel(&is_cancelled));
            drop(running);
        });
        while ended.recv_timeout(BETWEEN_LOOKS) == Err(mpsc::RecvTimeoutError::Timeout) {
            Python::attach(&mut look).inspect_err(|_| cancelled.store(true, Ordering::Relaxed))?;
        }
        Python::attach(look)
    })
}
