//! The actions, and the keys that give them.

mod action;
mod keyboard;
mod passes;

pub use action::{Action, Dialog};
pub use keyboard::{DROPPING, GESTURES, Keyboard, SHORTCUTS, Shortcut, driving_key, with_local_keys};
pub use passes::PassSplitter;
