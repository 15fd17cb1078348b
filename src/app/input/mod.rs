//! The actions, and the keys that give them.

mod action;
mod keyboard;
mod passes;

pub use action::{Action, Dialog, Place};
pub use keyboard::{DROPPING, GESTURES, Keyboard, Shortcut, driving_key, keys_of, shortcuts, with_local_keys};
pub use passes::PassSplitter;
