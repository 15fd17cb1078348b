//! A contact as it is kept between steps.

use std::ops::Range;

use glam::{Quat, Vec3, Vec3A, Vec4};

use crate::physics::body::{Body, Frame};
use crate::physics::collision::shapes::LocalManifold;
use crate::physics::math::{Transform, turn_between};

/// An unused point is this far from touching, in metres, so that solvers need not count points.
pub(crate) const UNUSED_GAP: f32 = 1e6;

/// Up to four points that share a normal.
///
/// The normal is fixed to the *reference* body and the points to the *incident* one, so the manifold
/// follows small moves with no new collision test. Rows of four numbers transpose into SIMD lanes.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub(crate) struct Manifold {
    /// The normal force at each point. Forces, unlike impulses, carry over when the step or solver changes.
    pub normal_forces: [f32; 4],
    /// On the incident body, in world axes.
    pub friction_force: [f32; 4],
    /// Against twisting and rolling; on the incident body, in world axes.
    pub friction_torque: [f32; 4],
    /// The normal in world axes when the contact last settled, from which `soft-step` measures its lean.
    /// Under `verlet` the row holds the [shear](Self::shear) instead.
    pub settled_normal: [f32; 4],
    /// The unit normal in the reference body's axes, then how far the incident surface lies from its points.
    pub normal: [f32; 4],
    /// A point from the incident centre of mass, in that body's axes. Then the height, along the normal
    /// from the reference centre of mass, at which it touches.
    pub points: [[f32; 4]; 4],
    /// Friction, restitution, rolling resistance as a lever, and how far the bodies may move before a new test.
    pub material: [f32; 4],
    /// The pair's second body as its first saw it at the last collision test.
    tested_rotation: Quat,
    tested_offset: Vec3,
    pub count: u8,
    /// Whether the reference body is the pair's second.
    pub reversed: bool,
    /// While the world records: a bit for each point that began the step with a force.
    pub loaded: u8,
}

/// A point of a manifold as the bodies stand now, in world axes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PlacedPoint {
    /// From the reference body to the incident one.
    pub normal: Vec3A,
    /// From each centre of mass to the point on the incident body's surface.
    pub arms: [Vec3A; 2],
    pub gap: f32,
}

impl Manifold {
    /// The cache line that `slack` reads.
    pub const SLACK_BYTES: Range<usize> = size_of::<Self>() - 64..size_of::<Self>();

    pub const EMPTY: Self = Self {
        normal_forces: [0.0; 4],
        friction_force: [0.0; 4],
        friction_torque: [0.0; 4],
        settled_normal: [0.0; 4],
        normal: [0.0, 1.0, 0.0, 0.0],
        points: [[0.0, 0.0, 0.0, -UNUSED_GAP]; 4],
        material: [0.0; 4],
        tested_rotation: Quat::IDENTITY,
        tested_offset: Vec3::ZERO,
        count: 0,
        reversed: false,
        loaded: 0,
    };

    /// `view` places the second body's centre of mass in the first's.
    pub fn new(patch: &LocalManifold, second: &Body, view: &Transform, material: [f32; 4]) -> Self {
        let reversed = patch.normal_on_b;
        let into_second = view.rotation.conjugate();
        let normal = if reversed { into_second * -patch.normal } else { patch.normal };
        let mut points = Self::EMPTY.points;
        let center = view.rotation * second.collider_center;
        for (row, point) in points.iter_mut().zip(patch.points()) {
            let on_second = point.position - center;
            *row = if reversed {
                let core = on_second - patch.normal * (point.separation + patch.rolling_radius);
                (core + view.translation).extend(-patch.normal.dot(core) - point.separation)
            } else {
                let core = on_second + patch.normal * patch.rolling_radius;
                // What rounding puts beside a rolling body's axis would be a lever, and it would never rest.
                let local = into_second * core;
                let local =
                    Vec3A::select(local.abs().cmplt(Vec3A::splat(1e-5 * patch.rolling_radius)), Vec3A::ZERO, local);
                local.extend(normal.dot(core + view.translation) - point.separation)
            }
            .to_array();
        }
        let normal = normal.extend(patch.rolling_radius).to_array();
        let count = patch.points().len() as u8;
        let tested_rotation = view.rotation;
        let tested_offset = view.translation.into();
        Self { normal, points, material, tested_rotation, tested_offset, count, reversed, ..Self::EMPTY }
    }

    /// How much further the bodies may move before this manifold is stale. `radius` is the second body's.
    pub fn slack(&self, view: &Transform, radius: f32) -> f32 {
        let turn = turn_between(self.tested_rotation, view.rotation);
        self.material[3] - view.translation.distance(self.tested_offset.into()) - radius * turn
    }

    /// How far the incident surface has moved from where it stuck, in world axes: the slip across the normal, plus
    /// the twist about it.
    pub fn shear(&self) -> Vec3A {
        xyz(self.settled_normal)
    }

    pub fn set_shear(&mut self, shear: Vec3A) {
        self.settled_normal = shear.extend(0.0).into();
    }

    /// From the pair's first body to its second, in the first's axes.
    pub fn pair_normal(&self, view: &Transform) -> Vec3A {
        if self.reversed { -(view.rotation * xyz(self.normal)) } else { xyz(self.normal) }
    }

    pub fn placed(&self, reference: &Frame, incident: &Frame) -> impl Iterator<Item = PlacedPoint> {
        let normal = reference.rotation * xyz(self.normal);
        let offset = reference.offset_to(incident);
        let rotation = incident.rotation;
        self.points[..self.count.into()].iter().map(move |&point| {
            let core = rotation * xyz(point);
            let arm = core - normal * self.normal[3];
            PlacedPoint { normal, arms: [arm + offset, arm], gap: normal.dot(offset) - point[3] + normal.dot(core) }
        })
    }

    /// Hands each of the old points' forces to the nearest new point, which keeps the total.
    pub fn inherit_forces(&mut self, old: &Self, view: &Transform) {
        let sign = if self.reversed == old.reversed { 1.0 } else { -1.0 };
        self.friction_force = old.friction_force.map(|component| sign * component);
        self.friction_torque = old.friction_torque.map(|component| sign * component);
        self.settled_normal = old.settled_normal.map(|component| sign * component);
        if self.count == 1 {
            self.normal_forces[0] += old.normal_forces.iter().sum::<f32>();
            return;
        }
        let into_incident = match (old.reversed, self.reversed) {
            (false, true) => *view,
            (true, false) => view.inverse(),
            _ => Transform::IDENTITY,
        };
        let [x, y, z] = [0, 1, 2].map(|axis| Vec4::from(self.points.map(|point| point[axis])));
        let unused = Vec4::select(
            Vec4::new(0.0, 1.0, 2.0, 3.0).cmplt(Vec4::splat(self.count.into())),
            Vec4::ZERO,
            Vec4::INFINITY,
        );
        for (&point, force) in old.points.iter().zip(old.normal_forces).take(old.count.into()) {
            let point = into_incident.point(xyz(point));
            let (x, y, z) = (x - point.x, y - point.y, z - point.z);
            self.normal_forces[(x * x + y * y + z * z + unused).min_position()] += force;
        }
    }
}

/// The vector in a row's first three numbers.
pub(crate) fn xyz(row: [f32; 4]) -> Vec3A {
    Vec3A::from_vec4(row.into())
}
