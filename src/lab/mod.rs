//! Worlds in time: variants in lockstep, their measures, rewind, replays and comparisons.
//!
//! ```
//! use topple::lab::{Command, Measure, Run};
//! use topple::physics::Solver;
//! use topple::scene::{Variant, builtin};
//!
//! let scene = builtin::find("tower").unwrap().scene()?;
//! let mut classic = scene.settings;
//! classic.solver = Solver::Impulse;
//! let variants = vec![Variant::new("default", scene.settings), Variant::new("classic", classic)];
//!
//! let mut run = Run::new(&scene, 1)?;
//! run.apply(Command::Split { from: 0, variants })?;
//! for _ in 0..60 {
//!     run.step();
//! }
//! run.seek(30);
//! assert!(run.lanes()[1].measures()[Measure::Penetration] < 0.1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "app")]
mod clock;
mod command;
mod comparison;
mod curve;
#[cfg(feature = "app")]
mod debug_data;
mod equal_cost;
#[cfg(feature = "app")]
mod hit;
mod lane;
#[cfg(feature = "app")]
mod matter_snapshot;
mod measure;
#[cfg(feature = "app")]
mod overview;
mod readings;
mod replay;
mod report;
mod run;
#[cfg(feature = "app")]
mod simulation;
#[cfg(feature = "app")]
mod snapshot;
mod state;
#[cfg(feature = "app")]
mod study;
mod timeline;
#[cfg(feature = "app")]
mod trails;
#[cfg(feature = "app")]
mod worker;

pub use command::Command;
pub use comparison::{Comparison, Entry, Outcome};
pub use lane::Lane;
pub use measure::{Measures, Meter, normal_forces};
pub use readings::Readings;
pub use replay::Replay;
pub use report::variant_color;
pub use run::Run;
pub use timeline::Record;

pub use crate::scene::Measure;

#[cfg(feature = "app")]
pub(crate) use {
    clock::SPEEDS,
    curve::{Point, area, extremes},
    debug_data::{BodyDetail, ContactPair, DebugRequest, Heat, Inspection, Trace},
    hit::Hit,
    matter_snapshot::{Geometry, MatterSnapshot, Nozzle},
    overview::Overview,
    report::as_text,
    simulation::Simulation,
    snapshot::{BodyState, JointState, Playback, Snapshot},
    study::{Diagram, Study},
    trails::Strobe,
    worker::Control,
};
