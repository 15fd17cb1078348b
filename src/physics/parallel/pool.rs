//! A fork-join pool whose idle workers spin.
//!
//! A step forks about a hundred times, for a few microseconds each, which is too often for a pool
//! that puts its workers to sleep. Work is claimed, never assigned, so the caller does not wait for
//! a worker that the system has not scheduled.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU64, AtomicUsize};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::parts::Parts;

const MAX_THREADS: usize = 64;
/// A waiting thread spins this often before it offers its core to others.
const SPINS: u32 = 200;
/// An idle worker offers its core this often before it parks: about a millisecond.
const YIELDS: u32 = 2000;

struct Job<'a> {
    count: usize,
    work: &'a (dyn Fn(usize, usize) + Sync),
}

/// Keeps a counter off its neighbours' cache lines.
#[derive(Default)]
#[repr(align(128))]
struct Counter(AtomicUsize);

#[derive(Default)]
struct Board {
    /// Odd while a job is open.
    epoch: AtomicUsize,
    /// Points into the caller's stack. Valid while the epoch is odd, and until `inside` falls to zero.
    job: AtomicPtr<Job<'static>>,
    inside: Counter,
    /// Each thread has a share of the indices. Taking its own first keeps the same data in its cache.
    claimed: Vec<Counter>,
    parked: AtomicUsize,
    failed: AtomicBool,
    closing: AtomicBool,
}

impl Board {
    fn drain(&self, job: &Job, thread: usize) {
        let threads = self.claimed.len();
        let work = AssertUnwindSafe(|| {
            for owner in (thread..threads).chain(0..thread) {
                let start = job.count * owner / threads;
                let end = job.count * (owner + 1) / threads;
                let claimed = &self.claimed[owner].0;
                while start + claimed.load(Relaxed) < end {
                    let index = start + claimed.fetch_add(1, Relaxed);
                    if index < end {
                        (job.work)(index, thread);
                    }
                }
            }
        });
        if catch_unwind(work).is_err() {
            self.failed.store(true, Relaxed);
        }
    }

    fn serve(&self, thread: usize) {
        let mut served = 0;
        let mut idle = 0;
        while !self.closing.load(Acquire) {
            let epoch = self.epoch.load(Acquire);
            if epoch != served {
                (served, idle) = (epoch, 0);
                if epoch % 2 == 1 {
                    self.join(epoch, thread);
                }
            } else if idle < SPINS + YIELDS {
                pause(&mut idle);
            } else {
                self.parked.fetch_add(1, SeqCst);
                if self.epoch.load(SeqCst) == served {
                    thread::park();
                }
                self.parked.fetch_sub(1, SeqCst);
            }
        }
    }

    fn join(&self, epoch: usize, thread: usize) {
        self.inside.0.fetch_add(1, SeqCst);
        if self.epoch.load(SeqCst) == epoch {
            // SAFETY: the job was still open after `inside` rose, so its owner waits for it to fall.
            self.drain(unsafe { &*self.job.load(Relaxed) }, thread);
        }
        self.inside.0.fetch_sub(1, Release);
    }
}

fn pause(waited: &mut u32) {
    *waited = waited.saturating_add(1);
    if *waited < SPINS { std::hint::spin_loop() } else { thread::yield_now() }
}

/// The calling thread and its workers. The default has no workers.
#[derive(Default)]
pub(crate) struct Pool {
    board: Option<Arc<Board>>,
    workers: Vec<JoinHandle<()>>,
    busy: AtomicBool,
    parallel_nanoseconds: AtomicU64,
}

impl Pool {
    /// For work that is itself one part of a job: its own parts are done in order, on the calling thread.
    pub fn nested() -> Self {
        Self::with(None, Vec::new(), true)
    }

    fn with(board: Option<Arc<Board>>, workers: Vec<JoinHandle<()>>, busy: bool) -> Self {
        Self { board, workers, busy: busy.into(), parallel_nanoseconds: AtomicU64::new(0) }
    }

    /// The time spent in jobs of several parts since the last call, however many threads there are.
    pub fn take_parallel_time(&mut self) -> Duration {
        Duration::from_nanos(std::mem::take(self.parallel_nanoseconds.get_mut()))
    }

    /// Starts or stops workers if the count has changed.
    pub fn resize(&mut self, threads: usize) {
        let threads = threads.clamp(1, MAX_THREADS);
        if threads != self.threads() {
            *self = Self::new(threads);
        }
    }

    fn new(threads: usize) -> Self {
        if threads < 2 {
            return Self::default();
        }
        let claimed = (0..threads).map(|_| Counter::default()).collect();
        let board = Arc::new(Board { claimed, ..Board::default() });
        // The others take over the share of a worker that the system refuses to start.
        let spawn = |thread| {
            let board = Arc::clone(&board);
            thread::Builder::new().name(format!("topple-{thread}")).spawn(move || board.serve(thread)).ok()
        };
        let workers = (1..threads).filter_map(spawn).collect();
        Self::with(Some(board), workers, false)
    }

    pub fn threads(&self) -> usize {
        self.board.as_ref().map_or(1, |board| board.claimed.len())
    }

    /// Calls `work` on every part, in no set order, and returns when all are done.
    pub fn run<P: Parts>(&self, parts: P, work: impl Fn(P::Part) + Sync) {
        self.run_with_thread(parts, |part, _| work(part));
    }

    /// As `run`, also passing the number of the thread.
    pub fn run_with_thread<P: Parts>(&self, parts: P, work: impl Fn(P::Part, usize) + Sync) {
        // SAFETY: a job hands out each index once.
        self.run_job(&Job { count: parts.count(), work: &|index, thread| work(unsafe { parts.take(index) }, thread) });
    }

    fn run_job(&self, job: &Job) {
        let in_order = || (0..job.count).for_each(|index| (job.work)(index, 0));
        if job.count < 2 || self.busy.load(Relaxed) || self.busy.swap(true, Acquire) {
            return in_order();
        }
        let start = Instant::now();
        self.board.as_ref().map_or_else(in_order, |board| self.share(job, board));
        self.parallel_nanoseconds.fetch_add(start.elapsed().as_nanos() as u64, Relaxed);
        self.busy.store(false, Release);
    }

    fn share(&self, job: &Job, board: &Board) {
        board.claimed.iter().for_each(|claimed| claimed.0.store(0, Relaxed));
        board.job.store(std::ptr::from_ref(job).cast_mut().cast(), Relaxed);
        board.epoch.fetch_add(1, SeqCst);
        if board.parked.load(SeqCst) > 0 {
            self.workers.iter().for_each(|worker| worker.thread().unpark());
        }
        board.drain(job, 0);
        board.epoch.fetch_add(1, SeqCst);
        let mut waited = 0;
        while board.inside.0.load(SeqCst) > 0 {
            pause(&mut waited);
        }
        assert!(!board.failed.load(Relaxed), "a physics task panicked");
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        if let Some(board) = &self.board {
            board.closing.store(true, Release);
        }
        for worker in self.workers.drain(..) {
            worker.thread().unpark();
            // Workers catch their tasks' panics, so there is nothing to report.
            worker.join().ok();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::Chunks;
    use super::*;

    #[test]
    fn every_part_runs_once_in_every_job() {
        let pool = Pool::new(5);
        let mut counts = vec![0; 1003];
        for size in 1..=300 {
            pool.run(Chunks::new(&mut counts, size), |(_, chunk)| chunk.iter_mut().for_each(|count| *count += 1));
        }
        assert!(counts.iter().all(|&count| count == 300));
    }

    #[test]
    #[should_panic(expected = "a physics task panicked")]
    fn a_failed_task_reaches_the_caller() {
        Pool::new(3).run(0..100, |index| assert_ne!(index, 77));
    }
}
