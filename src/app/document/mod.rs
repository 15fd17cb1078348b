//! The design's file: opening, saving, autosaves and exports.

mod autosave;
mod export;
mod file;
mod io;
mod model;
mod opened;
mod question;

pub use autosave::{Autosave, Recovery};
pub use export::{ExportKind, Job, measures_job, replay_job, state_job, write_bytes};
pub use file::Document;
pub use io::{Destination, FileJobs, Outcome, SaveFailure, diversion_message};
pub use model::Model;
pub use opened::{Opened, Origin, Source};
pub use question::{Answer, Next, Prompt, Purpose, Question};
