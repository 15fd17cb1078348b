//! A contact manifold as rows.
//!
//! ```text
//! normal     C = s ≥ 0     Ċ = n · u     λₙ ≥ 0            s   a point's separation       n, t   the normal, a tangent
//! sliding                  Ċ = t · u     |λ| ≤ μ λₙ        u   the velocity of the second body there, less the first's
//! turning                  Ċ = a · w     |λ| ≤ lever λₙ    w   the same for their spins    a      any axis
//! ```
//!
//! Friction acts at every point (`point_friction`). The manifold keeps one force and one torque for all of them.

use std::ops::Range;

use arrayvec::ArrayVec;
use glam::Vec3A;

use super::row::{BodyPair, Role, Row, jacobian};
use super::surface::surface_slip;
use crate::physics::body::{Bodies, Frame};
use crate::physics::collision::{ContactParameters, Manifold, WorldPoint};

/// The fastest that overlapping bodies are pushed apart, in m/s. Along a row of them, the speeds add up.
pub(crate) const MAX_PUSH_SPEED: f32 = 1.25;

impl BodyPair {
    /// The row that keeps a point from sinking in, starting from `impulse`.
    #[inline]
    pub fn normal_row(&self, point: &WorldPoint, parameters: &ContactParameters, slop: f32, impulse: f32) -> Row {
        let role = Role::Contact { restitution: parameters.restitution, slop };
        self.row(role, jacobian(point.arms, point.normal, Vec3A::ZERO), point.separation, impulse)
    }
}

/// A manifold as its bodies stand at the start of the step.
pub(crate) struct ContactConstraint<'a> {
    pub manifold: &'a Manifold,
    pub frames: [&'a Frame; 2],
    pub normal: Vec3A,
    pub points: ArrayVec<WorldPoint, 4>,
    pub pair: BodyPair,
    /// The rows start from the last step's forces over this many seconds.
    pub warm_time: f32,
    /// What moving surfaces add to the slip.
    pub surface_slip: Vec3A,
}

impl<'a> ContactConstraint<'a> {
    pub fn new(manifold: &'a Manifold, (bodies, ends): (&'a Bodies, [u32; 2]), pair: BodyPair, warm_time: f32) -> Self {
        let frames = ends.map(|body| bodies.get(body).1);
        let points: ArrayVec<_, 4> = manifold.world_points(frames[0], frames[1]).collect();
        Self {
            manifold,
            frames,
            normal: points[0].normal,
            points,
            pair,
            warm_time,
            surface_slip: surface_slip(bodies, ends),
        }
    }

    /// A row for each point.
    pub fn normal_rows(&self, slop: f32) -> impl Iterator<Item = Row> {
        let points = self.points.iter().zip(self.manifold.normal_forces);
        points.map(move |(point, force)| {
            self.pair.normal_row(point, &self.manifold.parameters, slop, force * self.warm_time)
        })
    }

    /// Friction along a tangent, starting from `force`. `normals` are the indices of the rows that press it.
    #[inline]
    pub fn sliding_row(&self, arms: [Vec3A; 2], tangent: Vec3A, force: f32, normals: Range<usize>) -> Row {
        let (factor, speed) = (self.manifold.parameters.friction, 0.0 - self.surface_slip.dot(tangent));
        let role = Role::Friction { first: normals.start, count: normals.len(), factor, speed };
        self.pair.row(role, jacobian(arms, tangent, Vec3A::ZERO), 0.0, force * self.warm_time)
    }

    /// Rolling resistance about an axis, starting from `torque`.
    #[inline]
    pub fn turning_row(&self, axis: Vec3A, torque: f32, normals: Range<usize>) -> Row {
        let factor = self.manifold.parameters.rolling_lever;
        let role = Role::Friction { first: normals.start, count: normals.len(), factor, speed: 0.0 };
        self.pair.row(role, jacobian([Vec3A::ZERO; 2], Vec3A::ZERO, axis), 0.0, torque * self.warm_time)
    }
}
