//! The handle to a run on its own thread. No method waits for that thread, and nor does dropping the handle.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use super::worker::{Latest, Worker};
use super::{Command, Control, Overview, Run};
use crate::platform::tasks::Task;

/// The thread starts paused, and ends when this is dropped.
pub(crate) struct Simulation {
    controls: Sender<Control>,
    sent: u64,
    latest: Latest,
    notices: Receiver<String>,
    thread: Task<()>,
}

impl Simulation {
    /// The thread calls `wake` whenever there is a new overview.
    pub fn start(run: Run, wake: impl Fn() + Send + 'static) -> Self {
        let (controls, inbox) = mpsc::channel();
        let (notify, notices) = mpsc::channel();
        let latest = Latest::new(Overview::still(&run));
        let shared = latest.clone();
        let thread = Task::spawn(async move || Worker::new(run, shared, notify).serve(&inbox, wake).await);
        Self { controls, sent: 0, latest, notices, thread }
    }

    pub fn send(&mut self, control: Control) {
        self.sent += 1;
        // If the thread has gone, `has_failed` says so.
        _ = self.controls.send(control);
    }

    pub fn apply(&mut self, command: Command) {
        self.send(Control::Apply(command));
    }

    /// How many controls have been sent. An overview shows them all once its `handled` reaches this.
    pub fn sent(&self) -> u64 {
        self.sent
    }

    /// Asks something of the run, as it will be after every control sent so far.
    pub fn ask<T: Send + 'static>(&mut self, read: impl FnOnce(&Run) -> T + Send + 'static) -> Receiver<T> {
        let (reply, answer) = mpsc::channel();
        self.send(Control::Read(Box::new(move |run| _ = reply.send(read(run)))));
        answer
    }

    /// Like [`Simulation::ask`], for a request that changes the run.
    pub fn call<T: Send + 'static>(&mut self, change: impl FnOnce(&mut Run) -> T + Send + 'static) -> Receiver<T> {
        let (reply, answer) = mpsc::channel();
        self.send(Control::Change(Box::new(move |run| _ = reply.send(change(run)))));
        answer
    }

    /// The newest overview. The run waits if this is not called for a second.
    pub fn overview(&self) -> Arc<Overview> {
        self.latest.collect()
    }

    /// Lost bodies and refused commands since the last call.
    pub fn notices(&self) -> impl Iterator<Item = String> {
        self.notices.try_iter()
    }

    pub fn has_failed(&self) -> bool {
        self.thread.is_finished()
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::lab::run::tests::{ball, stack_on_a_floor};

    struct Watched(Simulation, Receiver<()>);

    impl Watched {
        fn start() -> Self {
            let (wake, woken) = mpsc::channel();
            Self(Simulation::start(stack_on_a_floor(), move || _ = wake.send(())), woken)
        }

        /// The first overview that shows every control and meets the condition.
        fn wait_for(&self, condition: impl Fn(&Overview) -> bool) -> Arc<Overview> {
            loop {
                let overview = self.0.overview();
                if overview.playback.handled == self.0.sent() && condition(&overview) {
                    return overview;
                }
                self.1.recv_timeout(Duration::from_secs(60)).expect("a new overview");
            }
        }
    }

    #[test]
    fn a_paused_run_takes_only_the_steps_asked_for() {
        let mut watched = Watched::start();
        (0..3).for_each(|_| watched.0.send(Control::Step));
        assert!((watched.wait_for(|_| true).playback.time - 3.0 / 60.0).abs() < 1e-9);
        watched.0.send(Control::Restart(Box::default(), false));
        assert_eq!(watched.wait_for(|_| true).playback.time, 0.0);
    }

    #[test]
    fn the_clock_stops_when_all_sleep_and_a_command_starts_it() {
        let mut watched = Watched::start();
        watched.0.send(Control::SetSpeed(4.0));
        watched.0.send(Control::SetRunning(true));
        let resting = watched.wait_for(|overview| overview.playback.at_rest);
        watched.0.apply(Command::Remove(resting.lanes[0].bodies[1].tag.unwrap()));
        let settled = watched.wait_for(|overview| overview.playback.at_rest);
        assert!((settled.lanes[0].bodies[1].pose(1.0).position.y - 0.5).abs() < 0.02);
    }

    #[test]
    fn a_run_waits_while_nobody_looks_and_then_carries_on() {
        let mut watched = Watched::start();
        watched.0.apply(ball("falling", 1.0, [50.0, 0.0, 0.0], 0.0));
        watched.0.send(Control::SetRunning(true));
        // The ball falls for minutes, so only the lack of a watcher can end the stream of overviews.
        while watched.1.recv_timeout(Duration::from_millis(300)).is_ok() {}
        let stopped_at = watched.0.overview().playback.time;
        assert!(stopped_at < 1.5, "{stopped_at}");
        watched.wait_for(|overview| overview.playback.time > stopped_at);
    }

    #[test]
    fn a_lost_body_is_named_and_the_rest_carry_on() {
        let mut watched = Watched::start();
        watched.0.apply(ball("comet", 1.0, [99_999.0, 0.0, 0.0], 300.0));
        watched.0.send(Control::Step);
        assert_eq!(watched.wait_for(|_| true).lanes[0].bodies.len(), 4);
        assert!(watched.0.notices().next().unwrap().contains("comet"));
    }
}
