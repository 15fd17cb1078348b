//! Work beside the window's. Each task has a thread, so it may simply block: it is `async` for the browser's sake.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// It goes on if it is dropped.
pub struct Task<T>(JoinHandle<T>);

impl<T: Send + 'static> Task<T> {
    pub fn spawn(work: impl AsyncFnOnce() -> T + Send + 'static) -> Self {
        Self(thread::spawn(move || pollster::block_on(work())))
    }

    pub fn is_finished(&self) -> bool {
        self.0.is_finished()
    }

    /// `None` if it has panicked.
    pub fn join(self) -> Option<T> {
        self.0.join().ok()
    }

    /// As `join`, for another task.
    pub async fn outcome(self) -> Option<T> {
        self.join()
    }
}

pub async fn receive<T>(inbox: &Receiver<T>, timeout: Duration) -> Result<T, RecvTimeoutError> {
    inbox.recv_timeout(timeout)
}

pub async fn sleep(duration: Duration) {
    thread::sleep(duration);
}

/// Marks a place where long work could let the window draw.
pub async fn give_way() {}
