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
use crate::physics::math::{Portable, Transform};

/// An unused point is this far from touching, in metres, so that solvers need not count points.
pub(crate) const UNUSED_SEPARATION: f32 = 1e6;
/// A new manifold takes over an old one's forces if their normals' dot product is above this: within 26 degrees.
pub(crate) const SAME_CONTACT: f32 = 0.9;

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
    /// What the solver keeps for itself: `auto` each point's preload, `soft-step` its settled normal, and `verlet` its
    /// shear. Vectors are in world axes. It changes sign if the bodies swap roles, and zero means that there is none.
    pub solver_state: Vec4,
    pub normal: LocalNormal,
    pub points: [LocalPoint; 4],
    pub parameters: ContactParameters,
    /// The pair's second body as its first saw it at the last collision test.
    tested_rotation: Quat,
    tested_offset: Vec3,
    pub count: u8,
    /// Whether the reference body is the pair's second.
    pub reversed: bool,
    /// Whether the normal is that of a flat face, and so holds however far the bodies slide.
    pub is_flat: bool,
    /// If it can bounce, or the world records, each point that began the step with a force has its bit set here.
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

    /// The `solver_state` that tells `auto` that the forces are in balance, and are to be taken as the preloads.
    pub const BALANCED: Vec4 = Vec4::INFINITY;

    /// Leaves it one point, at the incident centre of mass, that is as far from touching as its nearest was.
    pub fn gather_at_center(&mut self, [reference, incident]: [&Frame; 2]) {
        let distance = self.world_normal(reference).dot(reference.offset_to(incident));
        let separations = self.world_points(reference, incident).map(|point| point.separation);
        let height = distance - separations.fold(f32::MAX, f32::min);
        self.points = Self::EMPTY.points;
        self.points[0] = LocalPoint { position: Vec3::ZERO, height };
        (self.count, self.normal.radius, self.parameters.recycle_distance) = (1, 0.0, 0.0);
    }

    pub fn note_loaded(&mut self) {
        self.loaded = Vec4::from(self.normal_forces).cmpgt(Vec4::ZERO).bitmask() as u8;
    }

    pub fn scale_forces(&mut self, factor: f32) {
        self.normal_forces = self.normal_forces.map(|force| force * factor);
        self.friction_force *= factor;
        self.friction_torque *= factor;
    }

    pub const EMPTY: Self = Self {
        normal_forces: [0.0; 4],
        friction_force: Vec3A::ZERO,
        friction_torque: Vec3A::ZERO,
        solver_state: Vec4::ZERO,
        normal: LocalNormal { direction: Vec3::Y, radius: 0.0 },
        points: [LocalPoint { position: Vec3::ZERO, height: -UNUSED_SEPARATION }; 4],
        parameters: ContactParameters { friction: 0.0, restitution: 0.0, rolling_lever: 0.0, recycle_distance: 0.0 },
        tested_rotation: Quat::IDENTITY,
        tested_offset: Vec3::ZERO,
        count: 0,
        reversed: false,
        is_flat: false,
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
        Self {
            normal,
            points,
            parameters,
            tested_rotation,
            tested_offset,
            count,
            reversed,
            is_flat: local.flat,
            ..Self::EMPTY
        }
    }

    /// How much further the bodies may move before this manifold is stale. `radius` is the second body's.
    pub fn slack(&self, view: &Transform, radius: f32) -> f32 {
        self.parameters.recycle_distance - self.tested_view().distance(view, radius)
    }

    pub fn tested_view(&self) -> Transform {
        Transform { rotation: self.tested_rotation, translation: self.tested_offset.into() }
    }

    /// Makes a manifold that was found `later` serve from `now`, with the same normal and arms in world axes. Each gap
    /// then closes at the same moment as before, for a solver that takes the pair's `turns` until then as straight.
    pub fn backdate(&mut self, mut now: [&Frame; 2], mut later: [&Frame; 2], mut turns: [Vec3A; 2]) {
        if self.reversed {
            (now, later, turns) = ([now[1], now[0]], [later[1], later[0]], [turns[1], turns[0]]);
        }
        let normal = self.world_normal(later[0]);
        self.normal.direction = (now[0].rotation.conjugate() * normal).into();
        for point in &mut self.points[..self.count.into()] {
            let core = later[1].rotation * point.position.to_vec3a();
            point.position = (now[1].rotation.conjugate() * core).into();
            point.height += normal.dot(turns[1].cross(core) - turns[0].cross(core + now[0].offset_to(now[1])));
        }
        self.parameters.recycle_distance = 0.0;
    }

    /// The normal from the pair's first body to its second, in the first's axes.
    pub fn pair_normal(&self, view: &Transform) -> Vec3A {
        let normal = self.normal.direction.to_vec3a();
        if self.reversed { -(view.rotation * normal) } else { normal }
    }

    /// The one of a pair's `fresh` manifolds that carries on from this one, if any does.
    pub fn successor<'a>(&self, fresh: &'a mut [Self], view: &Transform) -> Option<&'a mut Self> {
        let normal = self.pair_normal(view);
        let alignments = fresh.iter_mut().map(|new| (new.pair_normal(view).dot(normal), new));
        Some(alignments.filter(|(dot, _)| *dot > SAME_CONTACT).max_by(|a, b| a.0.order(&b.0))?.1)
    }

    pub fn world_normal(&self, reference: &Frame) -> Vec3A {
        reference.rotation * self.normal.direction.to_vec3a()
    }

    pub fn world_points(&self, reference: &Frame, incident: &Frame) -> impl Iterator<Item = WorldPoint> + Clone {
        let normal = self.world_normal(reference);
        let offset = reference.offset_to(incident);
        self.points[..self.count.into()].iter().map(move |point| {
            let core = incident.rotation * point.position.to_vec3a();
            let arm = core - normal * self.normal.radius;
            let separation = normal.dot(offset) - point.height + normal.dot(core);
            WorldPoint { normal, arms: [arm + offset, arm], separation }
        })
    }

    /// The separation of its deepest point, when the pair's first and second bodies have these frames.
    pub fn least_separation(&self, frames: [&Frame; 2]) -> f32 {
        let points = self.world_points(frames[usize::from(self.reversed)], frames[usize::from(!self.reversed)]);
        points.map(|point| point.separation).fold(f32::MAX, f32::min)
    }

    /// Warm starting: hands each of the old points' forces to the nearest new point, which keeps the total.
    pub fn inherit_forces(&mut self, old: &Self, view: &Transform) {
        let sign = if self.reversed == old.reversed { 1.0 } else { -1.0 };
        self.friction_force = sign * old.friction_force;
        self.friction_torque = sign * old.friction_torque;
        self.solver_state = sign * old.solver_state;
        // It tells whether a pair with a static friction was at rest.
        self.parameters.friction = old.parameters.friction;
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
