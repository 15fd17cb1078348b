//! Work beside the window's. A page has one thread, so tasks take turns between frames, as `web/page/turns.js` deals them.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, TryRecvError};
use std::task::{Context, Waker};
use std::time::Duration;

use wasm_bindgen::prelude::*;
use web_time::Instant;

/// A hidden page draws no frames, so a task that waits for another looks this often.
const LONGEST_WAIT: Duration = Duration::from_millis(250);

#[wasm_bindgen(raw_module = "./turns.js")]
extern "C" {
    /// Waits for this many milliseconds, or for the end of the next frame.
    async fn nextTurn(milliseconds: f64);
    fn isTurnOver() -> bool;
    pub(super) fn endFrame();
}

/// It goes on if it is dropped.
pub struct Task<T> {
    result: Receiver<T>,
    is_finished: Arc<AtomicBool>,
}

impl<T: Send + 'static> Task<T> {
    /// It runs at once, until it first waits.
    pub fn spawn(work: impl AsyncFnOnce() -> T + Send + 'static) -> Self {
        let (reply, result) = mpsc::channel();
        let is_finished = Arc::new(AtomicBool::new(false));
        let flag = is_finished.clone();
        let mut task = Box::pin(async move {
            _ = reply.send(work().await);
            flag.store(true, Relaxed);
        });
        if task.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending() {
            wasm_bindgen_futures::spawn_local(task);
        }
        Self { result, is_finished }
    }

    pub fn is_finished(&self) -> bool {
        self.is_finished.load(Relaxed)
    }

    /// A page cannot block, so this is `None` for a task that is still waiting.
    pub fn join(self) -> Option<T> {
        self.result.try_recv().ok()
    }

    pub async fn outcome(self) -> Option<T> {
        receive(&self.result, Duration::MAX).await.ok()
    }
}

/// It always gives way first, so that a task with a backlog cannot starve the window.
pub async fn receive<T>(inbox: &Receiver<T>, timeout: Duration) -> Result<T, RecvTimeoutError> {
    let start = Instant::now();
    loop {
        nextTurn(1e3 * timeout.saturating_sub(start.elapsed()).min(LONGEST_WAIT).as_secs_f64()).await;
        match inbox.try_recv() {
            Err(TryRecvError::Empty) if start.elapsed() < timeout => {}
            Err(TryRecvError::Empty) => return Err(RecvTimeoutError::Timeout),
            received => return received.map_err(|_| RecvTimeoutError::Disconnected),
        }
    }
}

/// It may end early.
pub async fn sleep(duration: Duration) {
    nextTurn(1e3 * duration.as_secs_f64()).await;
}

pub async fn give_way() {
    if isTurnOver() {
        nextTurn(0.0).await;
    }
}
