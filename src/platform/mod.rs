//! All that differs between a desktop and a browser. Both folders give the same names, and no other code asks which it has.
//!
//! | | desktop | browser |
//! | --- | --- | --- |
//! | `files` | the file system | what the user has handed to the page, downloads, and its storage |
//! | `tasks` | a thread each | turns between frames, on the one thread |
//! | `window` | dialogs, signals and the clipboard | the page round the canvas, whose scripts are in `web/page/` |

#[cfg(all(target_family = "wasm", feature = "app"))]
mod browser;
#[cfg(not(all(target_family = "wasm", feature = "app")))]
mod desktop;
#[cfg(feature = "app")]
mod requests;

#[cfg(all(target_family = "wasm", feature = "app"))]
pub(crate) use browser::*;
#[cfg(not(all(target_family = "wasm", feature = "app")))]
pub(crate) use desktop::*;
#[cfg(feature = "app")]
pub(crate) use requests::{Desktop, FileRequest, Request};
