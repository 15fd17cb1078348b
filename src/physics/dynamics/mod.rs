//! How a body answers forces and impulses, and how it moves when left alone.

mod free_rotation;
mod integrate;
mod inverse_mass;
mod top;
mod trajectory;

pub(crate) use self::free_rotation::rotate_freely;
pub(crate) use self::integrate::{ExternalForces, SolverBody, integrate_positions};
pub(crate) use self::inverse_mass::InverseMass;
pub(crate) use self::top::{Top, WideTop};
pub(crate) use self::trajectory::Trajectory;
