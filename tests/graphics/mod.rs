//! The real binary's pictures and window. Tests that need an adapter or Xvfb are ignored by default:
//! `cargo test -- --include-ignored` runs them, and they fail if what they need is missing.

#[cfg(target_os = "linux")]
mod desktop;
#[cfg(target_os = "linux")]
mod faults;
mod materials;
mod matter;
mod render;
#[cfg(target_os = "linux")]
mod window;

use std::path::Path;
use std::process::Command;

/// The binary, run in `folder` with no display.
fn topple(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_topple"));
    command.env("TOPPLE_HOME", folder.join("home"));
    command.current_dir(folder).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    command
}

/// Runs a command that must fail with `status`, and returns what it said.
fn failure(command: &mut Command, status: i32) -> String {
    let output = command.output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr).into_owned();
    assert_eq!(output.status.code(), Some(status), "{command:?}: {message}");
    message
}

/// A floor, and a red box on it in the middle of the view, `x` metres from the origin.
fn red_box_scene(x: f64) -> String {
    format!(
        r##"
        camera = {{ position = [{x}, 4, 9], target = [{x}, 0.5, 0] }}
        [[body]]
        kind = "static"
        shape = {{ type = "box", size = [400, 2, 400] }}
        position = [{x}, -1, 0]
        [[body]]
        shape = {{ type = "box", size = [1, 1, 1] }}
        position = [{x}, 0.5, 0]
        color = "#e02020"
        "##
    )
}

fn is_red([red, green, blue]: [u8; 3]) -> bool {
    red > 120 && red - 70 > green.max(blue)
}
