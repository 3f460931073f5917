//! Locking.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A thread that panicked must not take the others' work with it, so poison is ignored.
pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
