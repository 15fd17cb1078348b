//! The loads that fields put on rigid bodies: attraction, the drag `½ ρ A |u| u` of a wind, and Archimedes' `−ρ V g`.

use glam::{DVec3, Mat3A, Quat, UVec3, Vec3A};

use super::hollow::Cell;
use super::{AIR_DENSITY, Fields, Gravitation, Water};
use crate::physics::body::{Bodies, Body, Frame};
use crate::physics::math::{Aabb, Portable, Spatial, cells_in, rotation_by};
use crate::physics::settings::Settings;
use crate::physics::shape::Shape;

/// Each piece of a shape is cut into this many cells each way, to find how much is under water.
const CELLS: u32 = 5;
/// A wind that pushes with more than this acceleration, in m/s², keeps a body awake for its next gust.
const RESTLESS: f32 = 1.0;
/// A step can follow this many radians of a body's bobbing. Its rolling may be twice as fast, and 2 is unstable.
const MAX_BOB_PHASE: f32 = 0.7;

/// What fields do to one body in a step.
#[derive(Clone, Copy, Default)]
pub(crate) struct FieldForces {
    pub attraction: Vec3A,
    pub drag: Vec3A,
    pub buoyancy: Vec3A,
    torque: Vec3A,
    is_gusty: bool,
}

/// The water that a body displaces.
#[derive(Default)]
struct Displacement {
    volume: f32,
    /// The volume times the arm from the centre of mass to its centre.
    moment: Vec3A,
    /// The area in which the surface cuts it.
    waterplane: f32,
}

impl Displacement {
    /// Adds the part under water of a volume whose centre is at `arm`. `depth` is that of the centre of mass.
    fn add(&mut self, volume: f32, arm: Vec3A, height: f32, depth: f32) {
        let wet = (0.5 + (depth - arm.y) / height).clamp(0.0, 1.0);
        self.volume += volume * wet;
        self.moment += arm * (volume * wet);
        self.waterplane += if wet > 0.0 && wet < 1.0 { volume / height } else { 0.0 };
    }

    fn scaled(self, factor: f32) -> Self {
        Self { volume: self.volume * factor, moment: self.moment * factor, waterplane: self.waterplane * factor }
    }
}

impl Fields {
    fn flood_vessels(&mut self, bodies: &Bodies, time: f64) {
        self.vessels.follow(bodies);
        let is_vessel = |(body, frame): (&Body, &Frame)| frame.is_dynamic() && body.shape.convex().is_none();
        for &index in bodies.awake.iter().filter(|&&index| is_vessel(bodies.get(index))) {
            let Frame { center, radius, .. } = bodies.frames[index as usize];
            let water = |offset: DVec3| self.sample(center + offset, radius, time, Some(bodies.id(index))).water;
            // Water that reaches no further than the body does is in it, as in a tank.
            let sides = [DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z].map(|side| side * f64::from(radius));
            let depth = match water(DVec3::ZERO) {
                Some((_, depth)) if sides.into_iter().any(|side| water(side).is_some()) => Some(depth),
                Some(_) => Some(f32::MAX),
                None => None,
            };
            self.vessels.flood(index, bodies, depth);
        }
    }

    /// Adds to the load of every awake dynamic body.
    pub fn load_bodies(&mut self, bodies: &mut Bodies, settings: &Settings, time: f64) {
        let gravitation = Gravitation::new(bodies, settings, lead(settings));
        if self.all.is_empty() && !gravitation.is_on() {
            return;
        }
        self.flood_vessels(bodies, time);
        for rank in 0..bodies.awake.len() {
            let index = bodies.awake[rank];
            if bodies.is_dynamic(index) {
                let forces = self.forces(index, bodies, &gravitation, settings, time);
                let body = bodies.get_mut(index).0;
                let force = forces.attraction + forces.drag + forces.buoyancy;
                body.load = body.load + Spatial::new(force, forces.torque);
                // A pull from afar changes with no touch that would wake it.
                if forces.is_gusty || gravitation.is_on() {
                    body.sleep_timer.restart();
                }
            }
        }
    }

    /// What the next step will put on each of some bodies.
    pub fn forces_on(&self, indices: &[u32], bodies: &Bodies, settings: &Settings, time: f64) -> Vec<FieldForces> {
        if indices.is_empty() {
            return Vec::new();
        }
        let gravitation = Gravitation::new(bodies, settings, lead(settings));
        indices.iter().map(|&index| self.forces(index, bodies, &gravitation, settings, time)).collect()
    }

    fn forces(&self, index: u32, bodies: &Bodies, others: &Gravitation, settings: &Settings, time: f64) -> FieldForces {
        let (id, (body, frame)) = (bodies.id(index), bodies.get(index));
        let sample = self.sample(frame.center, frame.radius, time, Some(id));
        let shift = body.velocity.linear() * lead(settings);
        let ahead = || self.sample(frame.center + shift.as_dvec3(), 0.0, time, Some(id));
        let pull = if sample.acceleration == Vec3A::ZERO { Vec3A::ZERO } else { ahead().acceleration };
        let attraction = pull * body.mass + others.force_on(index, bodies);
        let mut forces = FieldForces { attraction, ..FieldForces::default() };
        if sample.wind != Vec3A::ZERO {
            forces.drag = wind_drag(body, frame, sample.wind, settings.time_step());
            forces.is_gusty = forces.drag.length() > RESTLESS * body.mass;
        }
        if let Some((water, depth)) = sample.water {
            let rotation = rotation_by(body.velocity.angular() * lead(settings)) * frame.rotation;
            let frame = &Frame { rotation, ..*frame };
            let displaced = displacement(body, frame, self.vessels.dry_cells(id), depth - shift.y);
            forces.add_water((body, frame), water, displaced, settings);
        }
        forces
    }
}

/// A load is held for all the substeps. Taken this many seconds ahead, it keeps the energy of an orbit or a bob.
fn lead(settings: &Settings) -> f32 {
    let lag = if settings.is_second_order() { 0.0 } else { (settings.effective_substeps() as f32).recip() };
    0.5 * settings.time_step() * (1.0 - lag)
}

fn wind_drag(body: &Body, frame: &Frame, wind: Vec3A, time_step: f32) -> Vec3A {
    let flow = wind - body.velocity.linear();
    let half = body.shape.bounds(Quat::IDENTITY).half();
    let faces = 4.0 * Vec3A::new(half.y * half.z, half.z * half.x, half.x * half.y);
    let swept = match body.shape {
        // A ball's outline is π/4 of its box's, and its drag coefficient is 0.47.
        Shape::Sphere { .. } => 0.37 * faces.x * flow.length(),
        _ => faces.dot((frame.rotation.conjugate() * flow).abs()),
    };
    let resistance = 0.5 * AIR_DENSITY * swept;
    // Implicit, so that a light body never overtakes the wind.
    flow * (resistance / (1.0 + resistance * frame.inverse_mass * time_step))
}

impl FieldForces {
    fn add_water(
        &mut self,
        (body, frame): (&Body, &Frame),
        water: Water,
        displaced: Displacement,
        settings: &Settings,
    ) {
        if displaced.volume <= 0.0 {
            return;
        }
        let gravity = Vec3A::from(settings.gravity);
        let time_step = settings.time_step();
        let mass_ratio = water.density * displaced.volume * frame.inverse_mass;
        let lift = -gravity * mass_ratio;
        let drag = water.drag * mass_ratio;
        // The surface is a spring. Only a body so light that a step cannot follow it takes the rest at the step's end.
        let stiffness = gravity.length() * water.density * displaced.waterplane * frame.inverse_mass;
        let resistance = drag + (stiffness - (MAX_BOB_PHASE / time_step).squared()).max(0.0) * time_step;
        // No step may take away more than all of its speed. Short of that the lift is whole, so that it bears its cargo.
        let softening = (resistance * time_step).max(1.0).recip();
        let velocity = body.velocity.linear();
        let slowing = velocity * drag + Vec3A::Y * (velocity.y * (resistance - drag));
        self.buoyancy = ((gravity + lift) * softening - gravity) * body.mass;
        self.drag -= slowing * (softening * body.mass);
        let momentum = body.momentum(frame).angular();
        self.torque = (gravity.cross(displaced.moment) * water.density - momentum * resistance) * softening;
    }
}

/// By a body and the air in its dry cells. `depth` is that of the centre of mass.
fn displacement<'a>(body: &Body, frame: &Frame, dry: impl Iterator<Item = &'a Cell>, depth: f32) -> Displacement {
    let mut displaced = wetted_share(body, frame, depth).scaled(body.shape.solid_mass_properties().volume);
    let axes = Mat3A::from_quat(frame.rotation);
    for Cell { center, size, .. } in dry {
        displaced.add(size.element_product(), axes * (*center - body.local_center), (axes.abs() * *size).y, depth);
    }
    displaced
}

/// What the body's own matter displaces, as a share of its volume.
fn wetted_share(body: &Body, frame: &Frame, depth: f32) -> Displacement {
    let shape = body.true_collider(frame);
    let middle = frame.rotation * (body.shape.solid_mass_properties().center - body.local_center);
    if depth >= frame.radius {
        return Displacement { volume: 1.0, moment: middle, waterplane: 0.0 };
    }
    if let Shape::Sphere { radius } = *shape {
        let wet = (0.5 + 0.5 * (depth - middle.y) / radius).clamp(0.0, 1.0);
        let (volume, waterplane) = (wet * wet * (3.0 - 2.0 * wet), 3.0 * wet * (1.0 - wet) / radius);
        return Displacement { volume, moment: middle * volume, waterplane };
    }
    let mut displaced = Displacement::default();
    let mut volume = f32::MIN_POSITIVE;
    shape.pieces_in(&shape.bounds(Quat::IDENTITY), |index| {
        let piece = shape.piece(index);
        let Aabb { min, max } = piece.convex.bounds(Quat::IDENTITY);
        let cell = (max - min) / CELLS as f32;
        let axes = Mat3A::from_quat(frame.rotation * piece.placement.rotation);
        let height = (axes.abs() * cell).y;
        let origin = frame.rotation * (piece.placement.translation - body.local_center);
        for place in cells_in(UVec3::splat(CELLS)) {
            let local = min + cell * (place.as_vec3a() + 0.5);
            let near = piece.convex.nearest(local);
            let weight = cell.element_product() * (0.5 - near.distance / near.normal.abs().dot(cell)).clamp(0.0, 1.0);
            volume += weight;
            displaced.add(weight, origin + axes * local, height, depth);
        }
    });
    displaced.scaled(volume.recip())
}
