//! What the driver and the peers share: the scenes, and how one engine is timed on one of them.

pub mod scene;
pub mod worker;
