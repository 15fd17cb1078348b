//! What the desktop provides: dialogs, folders, preferences, and watching a file.

mod desktop;
mod home;
mod host;
mod icon;
#[cfg(target_os = "macos")]
mod mac;
mod preferences;
mod watch;

pub use desktop::{Desktop, FileRequest};
pub use home::Home;
pub use host::Host;
pub use icon::{BLOCKS, HALF_SIDE, icon_pixels};
pub use preferences::{Preferences, Snap};
pub use watch::Watch;

#[cfg(target_os = "macos")]
pub use mac::catch_quit;
