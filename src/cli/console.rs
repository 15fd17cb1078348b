//! What a command says: results, notes and failures, without the panics of `println!`.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::physics;
use crate::scene::SceneError;
use crate::scene::error::describe;

/// Writes a line of results to standard output.
pub(super) fn print(line: impl Display) -> Result<(), Failure> {
    let mut out = io::stdout().lock();
    check_printed(writeln!(out, "{line}").and_then(|()| out.flush()))
}

/// A reader that has seen enough, as `head` has, is no failure.
pub(super) fn check_printed(result: io::Result<()>) -> Result<(), Failure> {
    match result {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::other(format!("cannot write to standard output: {}", describe(&error))))
        }
        _ => Ok(()),
    }
}

/// Writes a line to standard error. If that fails, there is nowhere left to say so.
pub(super) fn note(line: impl Display) {
    _ = writeln!(io::stderr(), "{line}");
}

/// A bar on standard error that shows only on a terminal, and clears itself when dropped.
pub(super) fn progress_bar(steps: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} step {human_pos} of {human_len}, {eta} left");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(steps).with_style(style).with_finish(ProgressFinish::AndClear)
}

/// Gives "1 body" or "2 bodies".
pub(super) fn counted(count: u64, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

/// Why a command failed, and the exit status that says so.
#[derive(Debug)]
pub(crate) struct Failure {
    pub status: u8,
    pub message: String,
}

impl Failure {
    /// A bad call or a bad file: status 2.
    pub fn bad_input(message: impl Display) -> Self {
        Self { status: 2, message: message.to_string() }
    }

    /// A scene that loads, but that this machine cannot run as it asks.
    pub(super) fn unbuildable(path: &Path, error: &physics::Error) -> Self {
        let message = format!("{}: {error}", path.display());
        if matches!(error, physics::Error::NoDevice(_)) { Self::other(message) } else { Self::bad_input(message) }
    }

    /// Anything else: status 1.
    pub fn other(message: impl Display) -> Self {
        Self { status: 1, message: message.to_string() }
    }
}

impl From<SceneError> for Failure {
    fn from(error: SceneError) -> Self {
        Self::bad_input(error)
    }
}
