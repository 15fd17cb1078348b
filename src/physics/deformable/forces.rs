//! What gravity, fields and the air do to a set's points. The forces are worked out once a step.
//!
//! Drag is `½ ρ C A |u| u`, for a medium of density `ρ` that flows at `u` past an area `A` with the coefficient `C`.
//! It is taken implicitly, so that a light point never overtakes the medium.

use glam::Vec3A;

use super::{Model, Particles};
use crate::physics::fields::{AIR_DENSITY, Sample};
use crate::physics::particles::{Environment, Load, NormalDrag, ParticleSet};

/// Below about this speed, in m/s, drag on a surface falls with the speed and not its square. So things come to rest.
const CREEPING_FLOW: f32 = 0.3;
/// The drag coefficient along a surface, for both sides.
const SKIN_FRICTION: f32 = 0.02;
/// The drag coefficient of each part of a closed surface, which gives a ball about its true drag.
const BLUFF_DRAG: f32 = 0.5;
/// Cloth that is lighter than this, in kg/m², is taken to be a net, which lets air through in proportion.
const CLOSE_WEAVE: f32 = 0.1;
/// Soaked cloth is this dense, in kg/m³, as its fibres are.
const FIBRE_DENSITY: f32 = 1300.0;

/// The acceleration of a ball over a step. For a ball, `½ A / V = 3 / 8r`.
#[inline]
pub(super) fn on_ball(def: &Particles, velocity: Vec3A, sample: &Sample, gravity: Vec3A, time_step: f32) -> Vec3A {
    let mut pull = gravity + sample.acceleration;
    let mut flow = sample.wind - velocity;
    let mut rate = 0.375 * def.drag * AIR_DENSITY * flow.length() / (def.density * def.radius);
    if let Some((water, share)) = sample.submerged(def.radius) {
        let displaced = share * water.density / def.density;
        // A ball's added mass is half of the water that it displaces.
        let inertia = 1.0 + 0.5 * displaced;
        flow = -velocity;
        pull = (pull - gravity * displaced) / inertia;
        rate = displaced * (water.drag + 0.375 * def.drag * flow.length() / def.radius) / inertia;
    }
    (pull + flow * rate) / (1.0 + rate * time_step)
}

/// The fields where a point will be halfway through the step, so that orbits keep their energy.
#[inline]
pub(super) fn sample(set: &ParticleSet, position: Vec3A, velocity: Vec3A, env: &Environment) -> Sample {
    if env.fields.all().is_empty() {
        return Sample::default();
    }
    let halfway = position + velocity * (0.5 * env.settings.time_step());
    env.fields.sample(set.origin + halfway.as_dvec3(), 0.5 * set.spacing, env.time, None)
}

impl Model {
    /// `normal` is the point's share of the surface, as a vector.
    pub(super) fn load(&self, set: &ParticleSet, index: usize, normal: Vec3A, env: &Environment, substep: f32) -> Load {
        let gravity = Vec3A::from(env.settings.gravity);
        let time_step = env.settings.time_step();
        let (mass, inverse_mass) = (set.masses[index], set.points[index].inverse_mass());
        let velocity = set.velocities[index];
        let sample = sample(set, set.points[index].position(), velocity, env);
        let from_fluid = set.fluid_loads.get(index).map_or(Vec3A::ZERO, |load| Vec3A::from(load.impulse) / time_step);
        let submerged = sample.submerged(0.5 * set.spacing);
        let (water_density, water_drag) =
            submerged.map_or((0.0, 0.0), |(water, share)| (water.density * share, water.drag));
        let (buoyancy, drag, lift) = match self {
            Self::Loose(loose) => {
                let force = on_ball(&loose.def, velocity, &sample, gravity, time_step) * mass + from_fluid;
                return Load { force, ..Load::default() };
            }
            Self::Cloth(cloth) => (-gravity * (mass * water_density / FIBRE_DENSITY), cloth.def.drag, cloth.def.lift),
            Self::SoftBody(body) => {
                let displaced = mass * water_density / body.density;
                let resistance = displaced * water_drag;
                let slowing = velocity * (resistance / (1.0 + resistance * inverse_mass * time_step));
                // Like a rigid body, it feels the air only where there is a wind.
                let drag = if sample.wind == Vec3A::ZERO && water_density == 0.0 { 0.0 } else { BLUFF_DRAG };
                (-gravity * displaced - slowing, drag, 0.0)
            }
            Self::Balloon(balloon) => {
                let pressure =
                    sample.water.map_or(0.0, |(water, depth)| water.density * gravity.length() * depth.max(0.0));
                let displaced = AIR_DENSITY * balloon.def.volume() / set.len() as f32;
                (-gravity * displaced - normal * pressure, BLUFF_DRAG, 0.0)
            }
        };
        let mut force = (gravity + sample.acceleration) * mass + buoyancy + from_fluid;
        let (normal, mut area) = normal.normalize_and_length();
        // Triangles share a sheet unevenly among its points, and that would ruffle it.
        if let Self::Cloth(cloth) = self
            && area > 0.0
        {
            area = mass * (cloth.def.size[0] * cloth.def.size[1] / cloth.def.mass).min(CLOSE_WEAVE.recip());
        }
        if area * (drag + lift) <= 0.0 {
            return Load { force, ..Load::default() };
        }
        let (density, current) =
            if water_density > AIR_DENSITY { (water_density, Vec3A::ZERO) } else { (AIR_DENSITY, sample.wind) };
        let scale = 0.5 * density * area;
        let flow = current - velocity;
        let along = flow.reject_from_normalized(normal);
        let friction = scale * SKIN_FRICTION * along.length();
        force += along * (friction / (1.0 + friction * inverse_mass * time_step));
        let resistance = scale * (drag * (flow.dot(normal).abs() + CREEPING_FLOW) + lift * along.length());
        let rate = resistance * inverse_mass * substep;
        Load { force, drag: NormalDrag::new(normal, current, rate / (1.0 + rate)) }
    }
}
