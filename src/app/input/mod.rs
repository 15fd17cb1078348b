//! The actions, and the keys that give them.

mod action;
mod keyboard;
mod passes;
mod shortcuts;

pub use action::{Action, Dialog};
pub use keyboard::Keyboard;
pub use passes::PassSplitter;
pub use shortcuts::{DROPPING, GESTURES, SHORTCUTS, Shortcut, with_local_keys};
