//! What matter reads of the rest of the world.

use glam::{DVec3, Quat, Vec3};

use super::MatterState;
use crate::physics::body::{Bodies, Layers};
use crate::physics::collision::{BroadPhase, Manifold};
use crate::physics::constraint::Joints;
use crate::physics::fields::Fields;
use crate::physics::island::Plan;
use crate::physics::parallel::Pool;
use crate::physics::settings::Settings;
use crate::physics::solver::Solvers;

/// How a new piece of matter is placed, and among what.
#[derive(Clone, Copy)]
pub(crate) struct Start<'a> {
    pub slot: u32,
    pub position: DVec3,
    pub rotation: Quat,
    pub velocity: Vec3,
    pub layers: &'a Layers,
    pub state: Option<&'a MatterState>,
    pub settings: &'a Settings,
    pub bodies: &'a Bodies,
}

pub(crate) struct Environment<'a> {
    pub settings: &'a Settings,
    pub bodies: &'a Bodies,
    pub fields: &'a Fields,
    /// Simulated seconds at the start of the step.
    pub time: f64,
    pub pool: &'a Pool,
}

/// The rigid world, once it has been solved.
pub(crate) struct Rigid<'a> {
    pub settings: &'a Settings,
    pub bodies: &'a Bodies,
    pub broad_phase: &'a BroadPhase,
    pub manifolds: &'a [Manifold],
    pub joints: &'a Joints,
    pub plan: &'a Plan,
    pub solvers: &'a Solvers,
}
