//! The `topple` command.

// Windows has a second build, for a double click: see scripts/package.sh.
#![cfg_attr(no_console, windows_subsystem = "windows")]

use std::env;

fn main() -> std::process::ExitCode {
    // Mesa's layer that orders adapters looks for Wayland, and prints "error: XDG_RUNTIME_DIR is invalid" on a
    // server or in a container, where nothing is wrong. It is turned off there, unless it has been given a choice.
    let names = ["XDG_RUNTIME_DIR", "MESA_VK_DEVICE_SELECT", "DRI_PRIME"];
    if cfg!(target_os = "linux") && names.iter().all(|name| env::var_os(name).is_none()) {
        // SAFETY: no other thread has started, so nothing else is reading the environment.
        unsafe { env::set_var("NODEVICE_SELECT", "1") };
    }
    topple::cli::main()
}
