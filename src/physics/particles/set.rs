//! The points of one piece of matter, whatever holds them together.

use glam::{DVec3, Vec3, Vec3A};

use super::grip::Grip;
use super::{MatterPoint, MatterState, Point, Start, Surface, within_speed_limit};
use crate::physics::body::{BodyId, Layers};
use crate::physics::math::{Aabb, unit};

/// What a fluid does to a grain, or to a point of a surface, over a step.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct FluidLoad {
    pub impulse: Vec3,
    /// The mass of fluid that the point must drag along.
    pub added_mass: f32,
    /// That mass times the liquid's speed.
    pub flux: f32,
}

/// A point that is pinned to a body, or to the world.
#[derive(Clone, Copy)]
pub(crate) struct Attachment {
    pub point: usize,
    pub body: Option<BodyId>,
    /// The point's place in the frame of the body's shape.
    pub(super) local: Vec3A,
}

#[derive(Clone, Default)]
pub(crate) struct ParticleSet {
    /// Its slot among the world's matter.
    pub slot: u32,
    /// Positions are measured from here, which keeps a substep's small moves above rounding.
    pub origin: DVec3,
    pub points: Vec<Point>,
    pub velocities: Vec<Vec3A>,
    pub masses: Vec<f32>,
    /// One for each point, or none. They act in the next step.
    pub fluid_loads: Vec<FluidLoad>,
    /// For each point of a surface, whether its last step ended with a pin or anything solid in reach of it.
    pub touched: Vec<bool>,
    /// The places of the other surfaces that its points had in reach then.
    pub neighbours: Vec<u32>,
    /// The least share of that step's path that it could have gone, and kept ahead of the bodies and grains that push it.
    pub least_pace: f32,
    /// Whether the liquid has moved it as a whole since.
    pub is_carried: bool,
    /// The velocity that liquid has lately given it in a step.
    pub lift: Vec3A,
    /// Whether it is a sheet that has been wet ever since that bore about its weight.
    pub is_afloat: bool,
    /// How far each point keeps from other things.
    pub radius: f32,
    /// The distance between neighbouring points.
    pub spacing: f32,
    pub friction: f32,
    pub layers: Layers,
    pub surface: Surface,
    /// Whether its surface is a skin round a gas.
    pub is_hollow: bool,
    /// Whether its points are grains, which collide with each other.
    pub is_granular: bool,
    /// The slots of the sets that it was made inside, and does not meet until it is out of them.
    pub overlapped: Vec<u32>,
    /// If it is, every point is attached to the world, and none comes or goes.
    pub is_frozen: bool,
    pub attachments: Vec<Attachment>,
    /// Those that the last step left, sorted.
    pub grips: Vec<Grip>,
}

impl ParticleSet {
    /// `rest` is in the matter's own frame. The radius, the spacing and the friction are left at zero.
    pub fn new(start: Start, rest: Vec<Vec3>, masses: Vec<f32>, triangles: Vec<[u32; 3]>, is_closed: bool) -> Self {
        let rotation = unit(start.rotation);
        let point = |(&point, mass): (&Vec3, &f32)| Point::new(rotation * point, mass.recip());
        let points = rest.iter().zip(&masses).map(point).collect();
        let velocities = vec![start.velocity.into(); rest.len()];
        let rest = if triangles.is_empty() { Vec::new() } else { rest };
        let surface = Surface::new(triangles, rest.into(), is_closed);
        Self {
            slot: start.slot,
            layers: start.layers.clone(),
            origin: start.position,
            points,
            velocities,
            masses,
            surface,
            ..Self::default()
        }
    }

    /// There must be a mass for each of the saved points.
    pub fn restore(&mut self, MatterState { points: saved, inverse_masses, .. }: &MatterState) {
        if let Some(middle) = saved.get(saved.len() / 2).filter(|point| point.position.distance(self.origin) > 4.0) {
            self.origin = middle.position.round();
        }
        let positions = saved.iter().map(|point| (point.position - self.origin).as_vec3());
        self.points = positions.zip(&self.masses).map(|(position, mass)| Point::new(position, mass.recip())).collect();
        self.velocities = saved.iter().map(|point| point.velocity.into()).collect();
        if self.is_pinned() {
            self.points.iter_mut().zip(inverse_masses).for_each(|(point, &inverse)| point.set_inverse_mass(inverse));
        }
    }

    pub fn state(&self) -> MatterState {
        let point = |index| MatterPoint { position: self.position(index), velocity: self.velocities[index].into() };
        let mut state = MatterState { points: (0..self.len()).map(point).collect(), ..MatterState::default() };
        let inverse_masses = self.points.iter().map(|point| point.inverse_mass());
        let has_gained = |(inverse, mass): (f32, &f32)| inverse > 0.0 && inverse < mass.recip();
        if self.is_pinned() && inverse_masses.clone().zip(&self.masses).any(has_gained) {
            state.inverse_masses = inverse_masses.collect();
        }
        state
    }

    pub fn len(&self) -> usize {
        self.points.len()
    }

    pub fn is_loose(&self) -> bool {
        self.surface.rest.is_empty()
    }

    /// Whether it is a sheet or a skin.
    pub fn is_thin(&self) -> bool {
        self.is_hollow || (self.has_triangles() && !self.surface.is_closed)
    }

    pub fn is_pinned(&self) -> bool {
        !self.attachments.is_empty()
    }

    pub fn has_triangles(&self) -> bool {
        !self.surface.triangles.is_empty()
    }

    pub fn position(&self, point: usize) -> DVec3 {
        self.origin + self.points[point].position().as_dvec3()
    }

    pub fn forget_touches(&mut self) {
        self.neighbours.clear();
        self.least_pace = 0.0;
        self.touched.clear();
        self.touched.resize(if self.has_triangles() { self.len() } else { 0 }, false);
        for attachment in &self.attachments {
            self.touched.get_mut(attachment.point).into_iter().for_each(|is_touched| *is_touched = true);
        }
    }

    /// Something has come `push` towards it in the step, and has `room` left before it would pass through.
    pub(super) fn keep_ahead(&mut self, push: f32, room: f32) {
        if push > room.max(0.0) {
            self.least_pace = self.least_pace.max(1.0 - room.max(0.0) / push);
        }
    }

    /// How far a point may stray before its contact planes are out of date.
    pub(super) fn slack(&self) -> f32 {
        (0.3 * self.spacing).max(self.radius)
    }

    /// The box around its points, as they are and as they would be after `time`.
    pub fn bounds(&self, time: f32) -> Aabb {
        self.points.iter().zip(&self.velocities).fold(Aabb::EMPTY, |all, (point, &velocity)| {
            let [from, to] = [point.position(), point.position() + velocity * time];
            all.union(&Aabb { min: from.min(to), max: from.max(to) })
        })
    }

    pub fn rebase(&mut self, origin: DVec3) {
        let offset = std::mem::replace(&mut self.origin, origin) - origin;
        if offset != DVec3::ZERO {
            for point in &mut self.points {
                *point = Point::new((point.position().as_dvec3() + offset).as_vec3(), point.inverse_mass());
            }
        }
    }

    pub fn mass(&self) -> f32 {
        self.masses.iter().sum()
    }

    pub fn mean(&self, mass: impl Fn(usize) -> f32, value: impl Fn(usize) -> Vec3A) -> Vec3A {
        let moment: DVec3 = (0..self.len()).map(|index| (value(index) * mass(index)).as_dvec3()).sum();
        let total: f64 = (0..self.len()).map(|index| f64::from(mass(index))).sum();
        (moment / total.max(f64::MIN_POSITIVE)).as_vec3a()
    }

    pub fn mean_velocity(&self) -> Vec3A {
        self.mean(|index| self.masses[index], |index| self.velocities[index])
    }

    /// Adds to each free point the velocity that `change` gives for its position and velocity.
    pub fn accelerate(&mut self, change: impl Fn(DVec3, Vec3A) -> Vec3A) {
        for (point, velocity) in self.points.iter().zip(&mut self.velocities) {
            if point.inverse_mass() > 0.0 {
                *velocity =
                    within_speed_limit(*velocity + change(self.origin + point.position().as_dvec3(), *velocity));
            }
        }
    }

    pub fn bytes(&self) -> usize {
        self.len() * (size_of::<Point>() + size_of::<Vec3A>() + size_of::<f32>()) + size_of_val(&self.grips[..])
    }
}
