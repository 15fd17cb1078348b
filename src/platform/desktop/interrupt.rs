//! Ctrl+C and SIGTERM, as requests to finish.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

/// A handler may only set a flag, so a thread looks at that this often.
const POLL_INTERVAL: Duration = Duration::from_millis(100);
/// `timeout` and shells send one signal both to a process and to its group. Only a later one is the user's second.
const DUPLICATE_WINDOW: Duration = Duration::from_secs(1);

/// The number of the signal that has come, or 0.
#[derive(Clone, Default)]
pub(crate) struct Interrupt(Arc<AtomicUsize>);

impl Interrupt {
    /// From now on the first signal is noted, and `wake` called. A second ends the program at once.
    pub fn catch(wake: impl FnOnce() + Send + 'static) -> Self {
        let interrupt = Self::default();
        let is_fatal = Arc::new(AtomicBool::new(false));
        // Under `nohup`, which takes the terminal away, a hang-up must stay ignored.
        #[cfg(unix)]
        let hang_up = std::io::IsTerminal::is_terminal(&std::io::stderr()).then_some(signal_hook::consts::SIGHUP);
        #[cfg(not(unix))]
        let hang_up = None;
        for signal in [SIGINT, SIGTERM].into_iter().chain(hang_up) {
            // These fail only for a signal that cannot be caught.
            _ = flag::register_conditional_default(signal, is_fatal.clone());
            _ = flag::register_usize(signal, interrupt.0.clone(), signal as usize);
        }
        let watched = interrupt.clone();
        // The thread needs next to no stack, and address space may be scarce.
        _ = thread::Builder::new().stack_size(1 << 18).spawn(move || {
            while !watched.has_come() {
                thread::sleep(POLL_INTERVAL);
            }
            wake();
            thread::sleep(DUPLICATE_WINDOW);
            is_fatal.store(true, Ordering::SeqCst);
        });
        interrupt
    }

    pub fn has_come(&self) -> bool {
        self.0.load(Ordering::SeqCst) != 0
    }

    /// Ends the program as the signal would have, if one has come, so that a shell stops its script too.
    pub fn pass_on(&self) {
        if self.has_come() {
            _ = low_level::emulate_default_handler(self.0.load(Ordering::SeqCst) as i32);
        }
    }
}
