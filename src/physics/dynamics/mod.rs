//! How a body answers forces and impulses, and how it moves when left alone.

mod free_rotation;
mod inverse_mass;
mod trajectory;

pub(crate) use self::inverse_mass::{ExternalForces, InverseMass};
pub(crate) use self::trajectory::Trajectory;
