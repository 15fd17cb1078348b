//! What the desktop provides: dialogs, folders, preferences, and watching a file.

mod host;
mod icon;
#[cfg(target_os = "macos")]
mod mac;
mod preferences;
mod watch;

pub use host::{Desktop, FileRequest, Host};
pub use icon::{BLOCKS, HALF_SIDE, icon_pixels};
#[cfg(target_os = "macos")]
pub use mac::catch_quit;
pub use preferences::{Home, Invitation, Preferences, Snap};
pub use watch::Watch;
