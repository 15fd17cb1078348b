//! The `topple` command, run as a user runs it.

mod commands;
mod compare;
#[cfg(unix)]
mod interrupts;
mod liquid;
mod outputs;
mod replays;
mod run;

use std::fs;
use std::process::{Command, Output};

use tempfile::TempDir;

/// A ball in free fall, a static floor far below it, and a kinematic lift.
const SCENE: &str = r#"
[[body]]
name = "zed"
shape = { type = "sphere", radius = 0.5 }
position = [0.1, 100, 0]

[[body]]
name = "floor"
kind = "static"
shape = { type = "box", size = [10, 1, 10] }

[[body]]
name = "lift"
kind = "kinematic"
shape = { type = "box", size = [1, 1, 1] }
position = [20, 0, 0]
velocity = [0, 1, 0]
"#;

/// A scratch folder to run in, which starts with [`SCENE`] as `scene.toml`.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("scene.toml", SCENE);
        folder
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// The rows of a CSV file, after its header.
    fn rows(&self, name: &str) -> Vec<csv::StringRecord> {
        csv::Reader::from_path(self.0.path().join(name)).unwrap().records().map(Result::unwrap).collect()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_topple"));
        command.args(arguments.split(' ')).current_dir(&self.0);
        command
    }

    /// Standard output and standard error of a call that must end with `status`.
    #[track_caller]
    fn call(&self, arguments: &str, status: i32) -> (String, String) {
        finished(self.command(arguments).output().unwrap(), status)
    }

    /// Standard output of a call that must succeed with nothing on standard error.
    #[track_caller]
    fn succeed(&self, arguments: &str) -> String {
        let (out, errors) = self.call(arguments, 0);
        assert_eq!(errors, "");
        out
    }

    #[track_caller]
    fn assert_refused(&self, arguments: &str, cause: &str) {
        let (out, errors) = self.call(arguments, 2);
        assert!(out.is_empty() && errors.contains(cause), "{arguments}: {out}{errors}");
    }
}

#[track_caller]
fn finished(output: Output, status: i32) -> (String, String) {
    let errors = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(status), "{errors}");
    (String::from_utf8(output.stdout).unwrap(), errors)
}
