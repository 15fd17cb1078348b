//! The loads that fields put on rigid bodies: attraction, the drag `½ ρ A |u| u` of a wind, and Archimedes' `−ρ V g`.

use glam::{Mat3A, Quat, UVec3, Vec3A};

use super::{AIR_DENSITY, Fields, Water};
use crate::physics::body::{Bodies, Body, Frame};
use crate::physics::math::{Aabb, Spatial, rotation_by};
use crate::physics::settings::Settings;
use crate::physics::shape::Shape;

/// Each piece of a shape is cut into this many cells each way, to find how much is under water.
const CELLS: u32 = 5;
/// A wind that pushes with more than this acceleration, in m/s², keeps a body awake for its next gust.
const RESTLESS: f32 = 1.0;
/// A step can follow this many radians of a body's bobbing. Its rolling may be twice as fast, and 2 is unstable.
const MAX_BOB_PHASE: f32 = 0.7;

/// The part of a body that is under water.
#[derive(Default)]
struct Wetted {
    share: f32,
    /// From the centre of mass to that part's centre.
    arm: Vec3A,
    /// The share that one more metre of depth would add.
    growth: f32,
}

impl Fields {
    /// Adds to the load of every awake dynamic body.
    pub fn load_bodies(&self, bodies: &mut Bodies, settings: &Settings, time: f64) {
        if self.all.is_empty() {
            return;
        }
        // A load is held for all the substeps. Taken this far ahead, it keeps the energy of an orbit or a bob.
        let lag = if settings.is_second_order() { 0.0 } else { (settings.effective_substeps() as f32).recip() };
        let lead = 0.5 * settings.time_step() * (1.0 - lag);
        for &index in &bodies.awake {
            let (body, frame) = (&mut bodies.states[index as usize], &bodies.frames[index as usize]);
            if !frame.is_dynamic() {
                continue;
            }
            let sample = self.sample(frame.center, frame.radius, time);
            let shift = body.velocity.linear() * lead;
            let ahead = || self.sample(frame.center + shift.as_dvec3(), 0.0, time);
            let pull = if sample.acceleration == Vec3A::ZERO { Vec3A::ZERO } else { ahead().acceleration };
            let mut load = Spatial::new(pull * body.mass, Vec3A::ZERO);
            if sample.wind != Vec3A::ZERO {
                let drag = wind_drag(body, frame, sample.wind, settings.time_step());
                load = load + Spatial::new(drag, Vec3A::ZERO);
                if drag.length() > RESTLESS * body.mass {
                    body.sleep_timer.restart();
                }
            }
            if let Some((water, depth)) = sample.water {
                let rotation = rotation_by(body.velocity.angular() * lead) * frame.rotation;
                load = load + buoyancy(body, &Frame { rotation, ..*frame }, water, depth - shift.y, settings);
            }
            body.load = body.load + load;
        }
    }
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

/// `depth` is that of the centre of mass.
fn buoyancy(body: &Body, frame: &Frame, water: Water, depth: f32, settings: &Settings) -> Spatial {
    let part =
        if depth >= frame.radius { Wetted { share: 1.0, ..Wetted::default() } } else { wetted(body, frame, depth) };
    if part.share <= 0.0 {
        return Spatial::ZERO;
    }
    let gravity = Vec3A::from(settings.gravity);
    let time_step = settings.time_step();
    let density_ratio = water.density * body.shape.solid_mass_properties().volume * frame.inverse_mass;
    let lift = -gravity * (density_ratio * part.share);
    let drag = water.drag * density_ratio * part.share;
    // The surface is a spring. Only a body so light that a step cannot follow it takes the rest at the step's end.
    let stiffness = gravity.length() * density_ratio * part.growth;
    let resistance = drag + (stiffness - (MAX_BOB_PHASE / time_step).powi(2)).max(0.0) * time_step;
    let decay = resistance * time_step;
    let softening = if decay > 0.0 { -(-decay).exp_m1() / decay } else { 1.0 };
    let velocity = body.velocity.linear();
    let slowing = velocity * drag + Vec3A::Y * (velocity.y * (resistance - drag));
    let force = ((gravity + lift - slowing) * softening - gravity) * body.mass;
    let momentum = body.momentum(frame).angular();
    Spatial::new(force, (part.arm.cross(lift) * body.mass - momentum * resistance) * softening)
}

fn wetted(body: &Body, frame: &Frame, depth: f32) -> Wetted {
    let shape = body.true_collider(frame);
    if let Shape::Sphere { radius } = *shape {
        let wet = (0.5 + 0.5 * depth / radius).clamp(0.0, 1.0);
        let growth = 3.0 * wet * (1.0 - wet) / radius;
        return Wetted { share: wet * wet * (3.0 - 2.0 * wet), arm: Vec3A::ZERO, growth };
    }
    let (mut part, mut volume) = (Wetted::default(), 0.0);
    shape.pieces_in(&shape.bounds(Quat::IDENTITY), |index| {
        let piece = shape.piece(index);
        let Aabb { min, max } = piece.convex.bounds(Quat::IDENTITY);
        let cell = (max - min) / CELLS as f32;
        let axes = Mat3A::from_quat(frame.rotation * piece.placement.rotation);
        let height = (axes.abs() * cell).y;
        let origin = frame.rotation * (piece.placement.translation - body.local_center);
        for place in 0..CELLS.pow(3) {
            let local =
                min + cell * (UVec3::new(place % CELLS, place / CELLS % CELLS, place / CELLS.pow(2)).as_vec3a() + 0.5);
            let near = piece.convex.nearest(local);
            let weight = cell.element_product() * (0.5 - near.distance / near.normal.abs().dot(cell)).clamp(0.0, 1.0);
            let arm = origin + axes * local;
            let wet = (0.5 + (depth - arm.y) / height).clamp(0.0, 1.0);
            volume += weight;
            part.share += weight * wet;
            part.arm += arm * (weight * wet);
            part.growth += if wet > 0.0 && wet < 1.0 { weight / height } else { 0.0 };
        }
    });
    if part.share <= 0.0 {
        return Wetted::default();
    }
    Wetted { share: part.share / volume, arm: part.arm / part.share, growth: part.growth / volume }
}
