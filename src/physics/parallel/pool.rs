//! Fork-join parallelism over one set of worker threads, which every world in the process shares.
//!
//! A step forks about a hundred times, for a few microseconds each. That is too often for workers that sleep, so idle
//! ones spin for a while first. Work is claimed, never assigned, so the caller does not wait for a worker that the
//! system has not scheduled. One job has the workers at a time; a job that finds them busy runs on its own thread.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::Ordering::{Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU64, AtomicUsize};
use std::sync::{Mutex, PoisonError};
use std::thread::{self, Thread};
use std::time::Duration;

use web_time::Instant;

use super::parts::Parts;

/// Each thread has a bit in [`Workers::parked`].
const MAX_THREADS: usize = u64::BITS as usize;
/// A waiting thread spins this often, for a few microseconds in all, before it offers its core to others.
const SPINS: u32 = 200;
/// An idle worker offers its core this often before it parks. That takes about a millisecond, which spans a serial stage.
const YIELDS: u32 = 2000;

static WORKERS: Workers = Workers::new();

struct Job<'a> {
    count: usize,
    threads: usize,
    /// Takes the index of a part and the number of the thread.
    work: &'a (dyn Fn(usize, usize) + Sync),
    /// The panics of its parts, which only the caller may drop: a drop can panic too.
    panics: Mutex<Vec<Box<dyn Any + Send>>>,
}

/// What one thread writes in a job, on a cache line of its own.
#[repr(align(128))]
struct Seat {
    /// How many of its share of the parts have been claimed. Taking its own first keeps the same data in its cache.
    claimed: AtomicUsize,
    is_inside: AtomicBool,
}

struct Workers {
    /// The workers started so far, locked for the length of a job. The caller is thread 0, and is not listed.
    started: Mutex<Vec<Option<Thread>>>,
    /// The job's serial number times 256, plus the number of threads that may join it: none once it is closed.
    ticket: AtomicUsize,
    /// Points into the caller's stack. It is valid while the job is open, and then until no thread is inside.
    job: AtomicPtr<Job<'static>>,
    seats: [Seat; MAX_THREADS],
    parked: AtomicU64,
}

impl Workers {
    const fn new() -> Self {
        Self {
            started: Mutex::new(Vec::new()),
            ticket: AtomicUsize::new(0),
            job: AtomicPtr::new(std::ptr::null_mut()),
            seats: [const { Seat { claimed: AtomicUsize::new(0), is_inside: AtomicBool::new(false) } }; MAX_THREADS],
            parked: AtomicU64::new(0),
        }
    }

    /// Does the job, unless another has the workers. It never unwinds, so the lock is never poisoned.
    fn try_run(&'static self, job: &Job) -> bool {
        let Ok(mut started) = self.started.try_lock() else { return false };
        // The others take over the share of a worker that the system refuses to start.
        for thread in started.len() + 1..job.threads {
            let worker = thread::Builder::new().name(format!("topple-{thread}")).spawn(move || self.serve(thread));
            started.push(worker.ok().map(|worker| worker.thread().clone()));
        }
        let seats = &self.seats[..job.threads];
        seats.iter().for_each(|seat| seat.claimed.store(0, Relaxed));
        self.job.store(std::ptr::from_ref(job).cast_mut().cast(), Relaxed);
        let closed = self.ticket.fetch_add(job.threads, SeqCst).wrapping_add(256);
        let parked = self.parked.load(SeqCst);
        for thread in (1..job.threads).filter(|thread| parked >> thread & 1 == 1) {
            started[thread - 1].iter().for_each(Thread::unpark);
        }
        self.drain(job, 0);
        self.ticket.store(closed, SeqCst);
        let mut waited = 0;
        while seats.iter().any(|seat| seat.is_inside.load(SeqCst)) {
            pause(&mut waited);
        }
        true
    }

    fn drain(&self, job: &Job, thread: usize) {
        let work = AssertUnwindSafe(|| {
            for owner in (thread..job.threads).chain(0..thread) {
                let [start, end] = [owner, owner + 1].map(|share| job.count * share / job.threads);
                let claimed = &self.seats[owner].claimed;
                while start + claimed.load(Relaxed) < end {
                    let index = start + claimed.fetch_add(1, Relaxed);
                    if index < end {
                        (job.work)(index, thread);
                    }
                }
            }
        });
        if let Err(panic) = catch_unwind(work) {
            job.panics.lock().unwrap_or_else(PoisonError::into_inner).push(panic);
        }
    }

    fn serve(&self, thread: usize) {
        let mut served = 0;
        let mut idle = 0;
        loop {
            let ticket = self.ticket.load(SeqCst);
            if ticket != served && thread < ticket % 256 {
                (served, idle) = (ticket, 0);
                self.join(ticket, thread);
            } else if idle < SPINS + YIELDS {
                pause(&mut idle);
            } else {
                self.parked.fetch_or(1 << thread, SeqCst);
                if self.ticket.load(SeqCst) == ticket {
                    thread::park();
                    // The job that woke it may be over already, but the next is near.
                    idle = 0;
                }
                self.parked.fetch_and(!(1 << thread), SeqCst);
            }
        }
    }

    fn join(&self, ticket: usize, thread: usize) {
        self.seats[thread].is_inside.store(true, SeqCst);
        if self.ticket.load(SeqCst) == ticket {
            // SAFETY: the job was still open once this thread was inside, so its owner waits for it to leave.
            self.drain(unsafe { &*self.job.load(Relaxed) }, thread);
        }
        self.seats[thread].is_inside.store(false, Release);
    }
}

fn pause(waited: &mut u32) {
    *waited = waited.saturating_add(1);
    if *waited < SPINS { std::hint::spin_loop() } else { thread::yield_now() }
}

/// One world's use of the workers: how many threads its jobs may take, and how long they took.
pub(crate) struct Pool {
    /// `None` for work that is itself one part of a job.
    workers: Option<&'static Workers>,
    threads: usize,
    parallel_nanoseconds: AtomicU64,
}

impl Default for Pool {
    fn default() -> Self {
        Self { workers: Some(&WORKERS), ..Self::serial() }
    }
}

impl Clone for Pool {
    fn clone(&self) -> Self {
        Self { parallel_nanoseconds: AtomicU64::new(0), ..*self }
    }
}

impl Pool {
    /// For work that is itself one part of a job. Its own parts are done in order, on the calling thread.
    pub fn serial() -> Self {
        Self { workers: None, threads: 1, parallel_nanoseconds: AtomicU64::new(0) }
    }

    /// The time spent in jobs of several parts since the last call, however many threads there are.
    pub fn take_parallel_time(&mut self) -> Duration {
        Duration::from_nanos(std::mem::take(self.parallel_nanoseconds.get_mut()))
    }

    pub fn set_threads(&mut self, threads: usize) {
        self.threads = threads.clamp(1, MAX_THREADS);
    }

    pub fn threads(&self) -> usize {
        self.threads
    }

    /// Calls `work` on every part, in no set order, and returns when all are done. A part's panic is passed on.
    pub fn run<P: Parts>(&self, parts: P, work: impl Fn(P::Part) + Sync) {
        self.run_with_thread(parts, |part, _| work(part));
    }

    /// As `run`, also passing the number of the thread, which is less than the number of parts.
    pub fn run_with_thread<P: Parts>(&self, parts: P, work: impl Fn(P::Part, usize) + Sync) {
        // SAFETY: a job hands out each index once.
        self.run_job(parts.count(), &|index, thread| work(unsafe { parts.take(index) }, thread));
    }

    fn run_job(&self, count: usize, work: &(dyn Fn(usize, usize) + Sync)) {
        let in_order = || (0..count).for_each(|index| work(index, 0));
        let Some(workers) = self.workers.filter(|_| count > 1) else { return in_order() };
        let start = Instant::now();
        let job = Job { count, threads: self.threads.min(count), work, panics: Mutex::default() };
        if self.threads == 1 || !workers.try_run(&job) {
            in_order();
        }
        self.parallel_nanoseconds.fetch_add(start.elapsed().as_nanos() as u64, Relaxed);
        if let Some(panic) = job.panics.into_inner().into_iter().flatten().next() {
            resume_unwind(panic);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::sync::Barrier;

    use super::super::Chunks;
    use super::*;

    /// Pools that share workers with each other, and with no other test.
    fn pools<const N: usize>(threads: [usize; N]) -> [Pool; N] {
        let workers = Some(&*Box::leak(Box::new(Workers::new())));
        threads.map(|threads| Pool { workers, threads, ..Pool::serial() })
    }

    /// The threads of a job whose parts wait for each other, so that every thread must take one.
    fn threads_used(pool: &Pool) -> HashSet<thread::ThreadId> {
        let barrier = Barrier::new(pool.threads);
        let used = Mutex::new(HashSet::new());
        pool.run(0..pool.threads, |_| {
            used.lock().unwrap().insert(thread::current().id());
            barrier.wait();
        });
        used.into_inner().unwrap()
    }

    #[test]
    fn every_part_runs_once_while_several_callers_compete_for_the_workers() {
        thread::scope(|scope| {
            for pool in pools([5, 2, 3]) {
                scope.spawn(move || {
                    let mut counts = vec![0; 1003];
                    for size in 1..=300 {
                        pool.run_with_thread(Chunks::new(&mut counts, size), |(_, chunk), thread| {
                            assert!(thread < pool.threads);
                            chunk.iter_mut().for_each(|count| *count += 1);
                        });
                    }
                    assert!(counts.iter().all(|&count| count == 300));
                });
            }
        });
    }

    #[test]
    fn pools_share_their_threads_and_keep_them_after_a_panic() {
        let [wide, narrow] = pools([4, 2]);
        let before = threads_used(&wide);
        assert!(before.len() == 4 && threads_used(&narrow).is_subset(&before));
        let failure = catch_unwind(AssertUnwindSafe(|| wide.run(0..100, |index| assert!(index != 77, "part 77"))));
        assert_eq!(failure.unwrap_err().downcast_ref(), Some(&"part 77"));
        assert_eq!(threads_used(&wide), before);
    }
}
