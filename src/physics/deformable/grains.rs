//! Grains against each other, whichever sets they belong to.

use super::Particles;
use super::bundle::Substep;
use super::spheres::{Group, RELAXATION, Spheres};
use crate::physics::math::Portable;
use crate::physics::parallel::Chunks;
use crate::physics::particles::{POINTS_PER_TASK, ParticleSet};
use crate::physics::settings::Settings;

/// The lists last at least a substep for each this many grains, within these limits. In a great heap a fast
/// grain may then be found a little late, and sinks in.
const GRAINS_PER_SUBSTEP: usize = 2500;
const LIST_LIVES: [usize; 2] = [3, 8];
/// The grains at the foot of a heap overlap by this share of their width, at up to this many substeps a second.
const OVERLAP: f32 = 0.06;
const MAX_RATE: f32 = 2400.0;
/// The mass of a frozen grain. It is finite, as a pair's shares are ratios of masses.
const IMMOVABLE: f32 = 1e30;

/// A substep `h` sinks the foot of `n` layers by `n g h²`, and removes `ω / 2` of its overlap. The two must balance.
pub(super) fn substep_rate(def: &Particles, settings: &Settings) -> f32 {
    let layers = 0.5 * (def.capacity() as f32).libm_cbrt();
    (layers * settings.gravity.length() / (0.5 * RELAXATION * OVERLAP * 2.0 * def.radius)).sqrt().min(MAX_RATE)
}

pub(super) fn group(set: &ParticleSet) -> Group {
    let mass = if set.is_frozen { IMMOVABLE } else { set.masses.first().copied().unwrap_or(1.0) };
    Group {
        count: set.len(),
        radius: set.radius,
        friction: set.friction,
        mass,
        origin: set.origin,
        layers: set.layers.clone(),
    }
}

/// `sets` are the groups of `spheres`, and `travel` is the furthest that any grain moves in this substep.
pub(super) fn collide(spheres: &mut Spheres, mut sets: Vec<&mut ParticleSet>, travel: f32, substep: Substep) {
    for (group, set) in sets.iter().enumerate() {
        spheres.place(group, substep, |index| set.points[index].position());
    }
    let count: usize = sets.iter().map(|set| set.len()).sum();
    let life = (count / GRAINS_PER_SUBSTEP).clamp(LIST_LIVES[0], LIST_LIVES[1]) as u32;
    if spheres.age_lists(travel, life) {
        let lead = 0.5 * life as f32 * substep.duration;
        let ahead =
            |group: usize, index: usize| sets[group].points[index].position() + sets[group].velocities[index] * lead;
        spheres.make_lists(substep, ahead);
    }
    spheres.solve(substep);
    for (group, set) in sets.iter_mut().enumerate().filter(|(_, set)| !set.is_frozen) {
        substep.pool.run(Chunks::new(&mut set.points, POINTS_PER_TASK), |(start, points)| {
            points.iter_mut().zip(spheres.corrections(group, start)).for_each(|(point, shift)| point.shift(shift));
        });
    }
}
