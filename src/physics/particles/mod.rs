//! What every kind of matter is built on: points, the sort into cells, contacts, and the coupling to rigid bodies.
//!
//! Deformables and fluids know nothing of each other. A fluid meets the [`ParticleSet`]s that have a surface.

mod added_mass;
mod block;
mod cell_sort;
mod collider;
pub(super) mod contacts;
mod coupling;
mod environment;
#[cfg(feature = "app")]
mod figure;
mod footing;
mod gather;
mod grip;
mod hand;
mod linkages;
mod motion;
mod pins;
mod point;
mod set;
mod stacking;
mod state;
mod supports;
mod surface;

pub(crate) use self::added_mass::{Answer, LiquidLoad};
pub(crate) use self::block::{cells_along, check_block, check_cells};
pub(crate) use self::cell_sort::CellSort;
#[cfg(feature = "app")]
pub(crate) use self::collider::SWEEP_STEPS;
pub(crate) use self::collider::{Collider, sweep};
pub(crate) use self::coupling::{CoupledBody, Coupling};
pub(crate) use self::environment::{Environment, Rigid, Start};
#[cfg(feature = "app")]
pub(crate) use self::figure::{Figure, Form};
pub(crate) use self::footing::Resting;
pub(crate) use self::hand::Hold;
#[cfg(feature = "app")]
pub(crate) use self::linkages::{Law, Linkage};
pub(crate) use self::motion::{Load, Motion, NormalDrag, POINTS_PER_TASK};
pub use self::pins::Pin;
pub(crate) use self::point::{MAX_POINT_SPEED, Point, within_speed_limit};
pub(crate) use self::set::{FluidLoad, ParticleSet};
pub use self::state::{MatterId, MatterPoint, MatterState};
#[cfg(feature = "app")]
pub(crate) use self::supports::SLIDING;
pub(crate) use self::surface::{Surface, blend, corners, edge, edges, face_normal};
