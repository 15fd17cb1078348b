//! What gravity, fields and the air do to a parcel's points. They are worked out once a step.

use glam::{Vec3A, Vec4};

use super::parcel::{Fabric, Parcel, place};
use super::{Particles, Surroundings};
use crate::physics::fields::{AIR_DENSITY, Sample};

/// Below about this speed, in m/s, drag on a surface falls with the speed and not its square. So things come to rest.
const CREEPING_FLOW: f32 = 0.3;
/// The drag coefficient along a surface, for both sides.
const SKIN_FRICTION: f32 = 0.02;
/// The drag coefficient of each part of a closed surface, which gives a ball about its true drag.
const BLUFF_DRAG: f32 = 0.5;
/// Cloth that is lighter than this, in kg/m², is taken to be a net, which lets air through in proportion.
const CLOSE_WEAVE: f32 = 0.1;
/// Soaked cloth is this dense, in kg/m³.
const FIBRE_DENSITY: f32 = 1300.0;

/// What acts on a point throughout a step.
#[derive(Clone, Copy, Default)]
pub(super) struct Load {
    pub force: Vec3A,
    /// Drag square to the surface, too stiff to hold for a step: each substep takes `s (s · v − w)` from the velocity.
    pub sail: Vec4,
}

/// The acceleration of a ball over a step.
#[inline]
pub(super) fn on_particle(def: &Particles, velocity: Vec3A, sample: &Sample, gravity: Vec3A, time_step: f32) -> Vec3A {
    let (mut pull, mut flow) = (gravity + sample.acceleration, sample.wind - velocity);
    let mut rate = 0.375 * def.drag * AIR_DENSITY * flow.length() / (def.density * def.radius);
    if let Some((water, share)) = sample.submerged(def.radius) {
        let lightness = share * water.density / def.density;
        flow = -velocity;
        rate = lightness * (water.drag + 0.375 * def.drag * flow.length() / def.radius);
        // It must move half as much water as it displaces.
        (pull, rate) = ((pull - gravity * lightness) / (1.0 + 0.5 * lightness), rate / (1.0 + 0.5 * lightness));
    }
    (pull + flow * rate) / (1.0 + rate * time_step)
}

impl Parcel {
    /// The fields where a point will be halfway through the step, so that orbits keep their energy.
    #[inline]
    pub(super) fn sample(&self, point: Vec4, velocity: Vec3A, margin: f32, around: &Surroundings) -> Sample {
        if around.fields.all().is_empty() {
            return Sample::default();
        }
        let halfway = place(point) + velocity * (0.5 * around.settings.time_step());
        around.fields.sample(self.origin + halfway.as_dvec3(), margin, around.time)
    }

    /// `normal` is the point's share of the surface, as a vector. `lightness` is its inverse inertia.
    pub(super) fn load(
        &self,
        index: usize,
        normal: Vec3A,
        lightness: f32,
        around: &Surroundings,
        substep: f32,
    ) -> Load {
        let (gravity, time_step) = (Vec3A::from(around.settings.gravity), around.settings.time_step());
        let (mass, velocity) = (self.masses[index], self.velocities[index]);
        let sample = self.sample(self.points[index], velocity, 0.5 * self.spacing, around);
        let soak = self.soak.get(index).map_or(Vec3A::ZERO, |soak| soak.0 / time_step);
        let (water, wet) = sample
            .submerged(0.5 * self.spacing)
            .map_or((0.0, 0.0), |(water, share)| (water.density * share, water.drag));
        let (lift, [drag, glide]) = match &self.fabric {
            Fabric::Loose(loose) => {
                let force = on_particle(&loose.def, velocity, &sample, gravity, time_step) * mass + soak;
                return Load { force, sail: Vec4::ZERO };
            }
            Fabric::Sheet(sheet) => (-gravity * (mass * water / FIBRE_DENSITY), [sheet.def.drag, sheet.def.lift]),
            Fabric::Solid(solid) => {
                let displaced = mass * water / solid.density;
                let slowing = velocity * (displaced * wet / (1.0 + displaced * wet * lightness * time_step));
                // Like a rigid body, it feels the air only where there is a wind.
                (
                    -gravity * displaced - slowing,
                    [if sample.wind == Vec3A::ZERO && water == 0.0 { 0.0 } else { BLUFF_DRAG }, 0.0],
                )
            }
            Fabric::Bag(bag) => {
                let pressure =
                    sample.water.map_or(0.0, |(water, depth)| water.density * gravity.length() * depth.max(0.0));
                (
                    -gravity * (AIR_DENSITY * bag.displacement() / self.len() as f32) - normal * pressure,
                    [BLUFF_DRAG, 0.0],
                )
            }
        };
        let mut load = Load { force: (gravity + sample.acceleration) * mass + lift + soak, sail: Vec4::ZERO };
        let (normal, mut area) = normal.normalize_and_length();
        // Triangles share a sheet unevenly among its points, and that would ruffle it.
        if let Fabric::Sheet(sheet) = &self.fabric
            && area > 0.0
        {
            area = mass * (sheet.def.size[0] * sheet.def.size[1] / sheet.def.mass).min(CLOSE_WEAVE.recip());
        }
        if area * (drag + glide) > 0.0 {
            let (medium, current) = if water > AIR_DENSITY { (water, Vec3A::ZERO) } else { (AIR_DENSITY, sample.wind) };
            let (flow, pressure) = (current - velocity, 0.5 * medium * area);
            let (square, along) = (flow.dot(normal), flow.reject_from_normalized(normal));
            let rubbing = pressure * SKIN_FRICTION * along.length();
            load.force += along * (rubbing / (1.0 + rubbing * lightness * time_step));
            let rate =
                pressure * (drag * (square.abs() + CREEPING_FLOW) + glide * along.length()) * lightness * substep;
            load.sail = normal.extend(normal.dot(current)) * (rate / (1.0 + rate)).sqrt();
        }
        load
    }
}
