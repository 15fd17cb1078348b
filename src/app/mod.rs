//! The application. Each folder uses only those above it in this table.
//!
//! | folder | its job |
//! | --- | --- |
//! | `host` | the link to the window, the preferences, and the icon |
//! | `playback` | the running lab, as snapshots in and commands out |
//! | `editor` | the design, the selection and the undo list |
//! | `document` | the design's file: opening, saving, autosaves and exports |
//! | `viewport` | the camera, the panes, the overlays, and what the renderer draws |
//! | `tools` | what the pointer does in a pane. They read a `ToolContext`, and return actions |
//! | `input` | the actions, and the keys that give them |
//! | `panels` | the interface. Each panel reads its own view, and returns actions |
//! | `capture` | pictures with no window: screenshots, clips and thumbnails |
//! | `sandbox` | owns all of the above. Egui's input goes in, actions are applied, and a frame comes out |
//! | `window` | winit's event loop and the surface. Tests drive a `Sandbox` without it |
//!
//! The window's thread never waits for the simulation's. Whatever needs the live world is a request, whose reply
//! is polled in later frames. Only the exit waits, for the files that it must write.

mod capture;
mod document;
mod editor;
mod error;
mod host;
mod input;
mod notebook;
mod notices;
mod panels;
mod playback;
mod sandbox;
#[cfg(test)]
mod tests;
mod tools;
mod viewport;
mod window;

pub(crate) use capture::{HeadlessRenderer, png};
pub(crate) use document::Origin;
pub(crate) use error::AppError;
pub(crate) use host::Home;
use notebook::Notebook;
use notices::{Notice, Notices};
pub(crate) use sandbox::Launch;
pub(crate) use viewport::{LiquidView, ViewState};
pub(crate) use window::open;
