//! Changes to a set's motion as a whole, made once a step.

use glam::{DMat3, DVec3, Vec3A};

use crate::physics::math::outer;
use crate::physics::particles::ParticleSet;

/// The centre of mass, and the inverse of the inertia tensor about it.
pub(super) fn as_rigid(set: &ParticleSet, mass: impl Fn(usize) -> f32) -> (Vec3A, DMat3) {
    let center = set.mean(&mass, |index| set.points[index].position());
    let mut covariance = DMat3::ZERO;
    for (index, point) in set.points.iter().enumerate() {
        let arm = point.position() - center;
        let moment = arm * mass(index);
        covariance += outer(moment, arm).as_dmat3();
    }
    let trace = covariance.diagonal().element_sum() * 1.000_001 + 1e-30;
    (center, (DMat3::IDENTITY - covariance / trace).inverse() / trace)
}

/// Slows all but the rigid motion, which keeps both momenta (Müller and others, *Position Based Dynamics*):
/// `Δv = share · (v̄ + ω × r − v)`, with the mean velocity `v̄` and `ω = I⁻¹ L`. The bracket is cut to `max_speed`.
pub(super) fn damp(set: &mut ParticleSet, share: f32, max_speed: f32) {
    // What its added mass gains is handed to its carrier, so that counts too.
    let mass = |index: usize| if set.is_carried { set.points[index].inverse_mass().recip() } else { set.masses[index] };
    let (center, inverse_inertia) = as_rigid(set, mass);
    let drift = set.mean(mass, |index| set.velocities[index]);
    let moments = (0..set.len()).map(|index| (set.points[index].position() - center) * mass(index));
    let momentum: DVec3 =
        moments.zip(&set.velocities).map(|(moment, &velocity)| moment.cross(velocity - drift).as_dvec3()).sum();
    let spin = (inverse_inertia * momentum).as_vec3a();
    let center = set.origin + center.as_dvec3();
    set.accelerate(|position, velocity| {
        (drift + spin.cross((position - center).as_vec3a()) - velocity).clamp_length_max(max_speed) * share
    });
}
