//! The contact manifold, as it is kept between steps.
//!
//! The normal is fixed to the *reference* body and the points to the *incident* one, so a manifold follows small moves
//! with no new collision test.
//!
//! ```text
//! n = R₁ n̂                             x, R   each body's centre of mass and rotation
//! s = n · (x₂ + R₂ p̂ − x₁) − height     n̂, p̂   the stored normal and point;  s   the separation
//! ```

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Quat, Vec3, Vec3A, Vec4};

use crate::physics::body::{Body, Frame};
use crate::physics::collision::shapes::LocalManifold;
use crate::physics::math::{Transform, turn_between};

/// An unused point is this far from touching, in metres, so that solvers need not count points.
pub(crate) const UNUSED_SEPARATION: f32 = 1e6;

/// Each of these three structs is four numbers, which a solver transposes into SIMD lanes together.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct LocalNormal {
    /// A unit vector in the reference body's axes.
    pub direction: Vec3,
    /// How far the incident surface lies outside the stored points: the radius that it rolls on.
    pub radius: f32,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct LocalPoint {
    /// The point, from the incident centre of mass and in that body's axes.
    pub position: Vec3,
    /// The height at which it touches, along the normal from the reference centre of mass.
    pub height: f32,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ContactParameters {
    pub friction: f32,
    pub restitution: f32,
    /// The most torque against rolling for each newton of normal force, in metres.
    pub rolling_lever: f32,
    /// How far the bodies may move, in metres, before the manifold needs a new collision test.
    pub recycle_distance: f32,
}

/// Up to four points that share a normal, in three cache lines.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub(crate) struct Manifold {
    /// The normal force at each point. Forces, unlike impulses, carry over when the step or the solver changes.
    pub normal_forces: [f32; 4],
    /// The friction on the incident body, in world axes.
    pub friction_force: Vec3A,
    /// The torque against twisting and rolling on the incident body, in world axes.
    pub friction_torque: Vec3A,
    /// A vector that the solver keeps for itself: `soft-step` its settled normal, and `verlet` its shear. It is in
    /// world axes, and changes sign if the bodies swap roles. Zero means that there is none.
    pub solver_state: Vec3A,
    pub normal: LocalNormal,
    pub points: [LocalPoint; 4],
    pub parameters: ContactParameters,
    /// The pair's second body as its first saw it at the last collision test.
    tested_rotation: Quat,
    tested_offset: Vec3,
    pub count: u8,
    /// Whether the reference body is the pair's second.
    pub reversed: bool,
    /// While the world records, each point that began the step with a force has its bit set here.
    pub loaded: u8,
}

/// A point of a manifold as the bodies stand now, in world axes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WorldPoint {
    /// The normal, from the reference body to the incident one.
    pub normal: Vec3A,
    /// The vector from each centre of mass to the point on the incident body's surface.
    pub arms: [Vec3A; 2],
    /// The distance along the normal, which is negative in an overlap.
    pub separation: f32,
}

impl Manifold {
    /// The cache line that `slack` reads.
    pub const SLACK_BYTES: Range<usize> = size_of::<Self>() - 64..size_of::<Self>();

    pub const EMPTY: Self = Self {
        normal_forces: [0.0; 4],
        friction_force: Vec3A::ZERO,
        friction_torque: Vec3A::ZERO,
        solver_state: Vec3A::ZERO,
        normal: LocalNormal { direction: Vec3::Y, radius: 0.0 },
        points: [LocalPoint { position: Vec3::ZERO, height: -UNUSED_SEPARATION }; 4],
        parameters: ContactParameters { friction: 0.0, restitution: 0.0, rolling_lever: 0.0, recycle_distance: 0.0 },
        tested_rotation: Quat::IDENTITY,
        tested_offset: Vec3::ZERO,
        count: 0,
        reversed: false,
        loaded: 0,
    };

    /// `view` places the second body's centre of mass in the first's.
    pub fn new(local: &LocalManifold, second: &Body, view: &Transform, parameters: ContactParameters) -> Self {
        let reversed = local.normal_on_b;
        let into_second = view.rotation.conjugate();
        let normal = if reversed { into_second * -local.normal } else { local.normal };
        let mut points = Self::EMPTY.points;
        let center = view.rotation * second.collider_center;
        for (stored, point) in points.iter_mut().zip(local.points()) {
            let on_second = point.position - center;
            let (position, height) = if reversed {
                let core = on_second - local.normal * (point.separation + local.rolling_radius);
                (core + view.translation, -local.normal.dot(core) - point.separation)
            } else {
                let core = on_second + local.normal * local.rolling_radius;
                // What rounding puts beside a rolling body's axis would be a lever, and it would never rest.
                let position = into_second * core;
                let is_rounding = position.abs().cmplt(Vec3A::splat(1e-5 * local.rolling_radius));
                let position = Vec3A::select(is_rounding, Vec3A::ZERO, position);
                (position, normal.dot(core + view.translation) - point.separation)
            };
            *stored = LocalPoint { position: position.into(), height };
        }
        let normal = LocalNormal { direction: normal.into(), radius: local.rolling_radius };
        let count = local.points().len() as u8;
        let tested_rotation = view.rotation;
        let tested_offset = view.translation.into();
        Self { normal, points, parameters, tested_rotation, tested_offset, count, reversed, ..Self::EMPTY }
    }

    /// How much further the bodies may move before this manifold is stale. `radius` is the second body's.
    pub fn slack(&self, view: &Transform, radius: f32) -> f32 {
        let turn = turn_between(self.tested_rotation, view.rotation);
        self.parameters.recycle_distance - view.translation.distance(self.tested_offset.into()) - radius * turn
    }

    /// The normal from the pair's first body to its second, in the first's axes.
    pub fn pair_normal(&self, view: &Transform) -> Vec3A {
        let normal = self.normal.direction.to_vec3a();
        if self.reversed { -(view.rotation * normal) } else { normal }
    }

    pub fn world_normal(&self, reference: &Frame) -> Vec3A {
        reference.rotation * self.normal.direction.to_vec3a()
    }

    pub fn world_points(&self, reference: &Frame, incident: &Frame) -> impl Iterator<Item = WorldPoint> {
        let normal = self.world_normal(reference);
        let offset = reference.offset_to(incident);
        self.points[..self.count.into()].iter().map(move |point| {
            let core = incident.rotation * point.position.to_vec3a();
            let arm = core - normal * self.normal.radius;
            let separation = normal.dot(offset) - point.height + normal.dot(core);
            WorldPoint { normal, arms: [arm + offset, arm], separation }
        })
    }

    /// Warm starting: hands each of the old points' forces to the nearest new point, which keeps the total.
    pub fn inherit_forces(&mut self, old: &Self, view: &Transform) {
        let sign = if self.reversed == old.reversed { 1.0 } else { -1.0 };
        self.friction_force = sign * old.friction_force;
        self.friction_torque = sign * old.friction_torque;
        self.solver_state = sign * old.solver_state;
        if self.count == 1 {
            self.normal_forces[0] += old.normal_forces.iter().sum::<f32>();
            return;
        }
        let into_incident = match (old.reversed, self.reversed) {
            (false, true) => *view,
            (true, false) => view.inverse(),
            _ => Transform::IDENTITY,
        };
        let [x, y, z] = [0, 1, 2].map(|axis| Vec4::from(self.points.map(|point| point.position[axis])));
        let is_used = Vec4::new(0.0, 1.0, 2.0, 3.0).cmplt(Vec4::splat(self.count.into()));
        let unused = Vec4::select(is_used, Vec4::ZERO, Vec4::INFINITY);
        for (&point, force) in old.points.iter().zip(old.normal_forces).take(old.count.into()) {
            let point = into_incident.point(point.position.into());
            let (x, y, z) = (x - point.x, y - point.y, z - point.z);
            self.normal_forces[(x * x + y * y + z * z + unused).min_position()] += force;
        }
    }
}
