//! The hand, when it pinches or stirs matter.

use glam::{DVec3, Vec3, Vec3A};

use super::{ParticleSet, Point};
use crate::physics::math::Portable;

/// The hand closes on its target at this rate, in 1/s, and no faster than this, in m/s, which contacts can follow.
const CLOSING_RATE: f32 = 25.0;
const MAX_SPEED: f32 = 15.0;
/// Its force is at most the held matter's mass times this, in m/s²...
const MAX_ACCELERATION: f32 = 40.0;
/// ...and for cloth this many newtons more, to pull it from under things.
const CLOTH_FORCE: f32 = 200.0;
/// A jerk of the pointer throws no faster than this, in m/s.
const MAX_THROW_SPEED: f32 = 50.0;
/// A stirred particle's speed relative to the hand decays at this rate, in 1/s, so it follows within a step or two.
const STIRRING_RATE: f32 = 90.0;

#[derive(Clone)]
pub(crate) struct Hold {
    pub position: DVec3,
    pub target: DVec3,
    /// Its velocity in this step, while it stirs.
    pub velocity: Vec3A,
    /// The radius of the ball that stirs. Zero for a pinch.
    pub radius: f32,
    pinch: Option<Pinch>,
}

#[derive(Clone)]
struct Pinch {
    slot: u32,
    /// The one that was picked comes first.
    points: Vec<usize>,
    max_force: f32,
}

impl Hold {
    pub fn stirring(center: DVec3, radius: f32) -> Self {
        Self { position: center, target: center, velocity: Vec3A::ZERO, radius, pinch: None }
    }

    /// Takes the points around one point of a set that is not loose.
    pub fn pinching(set: &ParticleSet, point: usize) -> Self {
        let rest_distance = |other: usize| set.surface.rest[other].distance(set.surface.rest[point]);
        let (share, extra_force) = if set.surface.is_closed { (0.2, 0.0) } else { (0.03, CLOTH_FORCE) };
        let reach = (share * (0..set.len()).map(rest_distance).fold(0.0, f32::max)).max(1.05 * set.spacing);
        // Near as designed, so that other layers stay behind, and near now, so that torn-off pieces do.
        let is_near = |&other: &usize| {
            let distance = set.points[other].position().distance(set.points[point].position());
            other != point && rest_distance(other) <= reach && distance <= 2.0 * reach
        };
        let points = std::iter::once(point).chain((0..set.len()).filter(is_near)).collect();
        let max_force = MAX_ACCELERATION * set.mass() + extra_force;
        Self { pinch: Some(Pinch { slot: set.slot, points, max_force }), ..Self::stirring(set.position(point), 0.0) }
    }

    pub fn slot(&self) -> Option<u32> {
        self.pinch.as_ref().map(|pinch| pinch.slot)
    }

    fn wanted_velocity(&self, time_step: f32) -> Vec3A {
        ((self.target - self.position).as_vec3a() * CLOSING_RATE.min(time_step.recip())).clamp_length_max(MAX_SPEED)
    }

    /// Moves the stirring ball through a step, and drags along the loose particles inside it.
    pub fn stir(&mut self, sets: &mut [ParticleSet], time_step: f32) {
        self.velocity = self.wanted_velocity(time_step);
        self.position += (self.velocity * time_step).as_dvec3();
        let share = 1.0 - (-STIRRING_RATE * time_step).libm_exp();
        let drag = |position: DVec3, velocity: Vec3A| {
            let is_inside = position.distance_squared(self.position) < f64::from(self.radius * self.radius);
            if is_inside { (self.velocity - velocity) * share } else { Vec3A::ZERO }
        };
        sets.iter_mut().filter(|set| set.is_loose()).for_each(|set| set.accelerate(drag));
    }

    /// Moves the pinched points together through a substep, as far as its force allows. They began at `previous`.
    pub fn pull(&mut self, set: &mut ParticleSet, previous: &[Point], substep: f32) {
        let Some(pinch) = &self.pinch else { return };
        let (mut mass, mut moment) = (0.0, Vec3A::ZERO);
        let free: Vec<_> = pinch.points.iter().filter(|&&index| set.points[index].inverse_mass() > 0.0).collect();
        for &&index in &free {
            mass += set.points[index].inverse_mass().recip();
            moment += (set.points[index].position() - previous[index].position()) / set.points[index].inverse_mass();
        }
        self.position = set.origin + previous[pinch.points[0]].position().as_dvec3();
        if mass > 0.0 {
            let shortfall = self.wanted_velocity(substep) * substep - moment / mass;
            let shift = shortfall.clamp_length_max(pinch.max_force * substep * substep / mass);
            free.into_iter().for_each(|&index| set.points[index].shift(shift));
        }
    }

    /// Lets go. Matter that is not pinned leaves with `velocity` as its mean.
    pub fn throw(self, sets: &mut [ParticleSet], velocity: Vec3) {
        if let Some(set) = sets.iter_mut().find(|set| Some(set.slot) == self.slot() && !set.is_pinned()) {
            let change = Vec3A::from(velocity.clamp_length_max(MAX_THROW_SPEED)) - set.mean_velocity();
            set.accelerate(|_, _| change);
        }
    }
}
