//! Replays: a run as a small file, from which it plays again bit for bit.

mod edit;
mod file;
mod recording;
mod text;

pub use recording::Replay;
