//! Chooses the point that each set measures its positions from.

use glam::Vec3A;

use crate::physics::particles::{Motion, ParticleSet};

/// A set's origin follows it once it is this many metres away, beyond its own size, so that `f32` stays precise.
const MAX_DRIFT: f32 = 1.0;

/// Keeps each origin near its points, and gives the same one to those of the sets `grains` that may meet.
pub(super) fn choose_origins(sets: &mut [ParticleSet], motions: &mut [Motion], grains: &[usize]) {
    let own_choice = |(set, Motion { region, .. }): (&ParticleSet, &Motion)| {
        // The middle of the list stays with the bulk when a few strays stretch the box.
        let middle = set.points.get(set.len() / 2).map_or(Vec3A::ZERO, |point| point.position());
        let has_left = region.center().abs().min(middle.abs()).max_element() > MAX_DRIFT + region.half().min_element();
        if has_left { (set.origin + middle.as_dvec3()).round() } else { set.origin }
    };
    let mut origins: Vec<_> = sets.iter().zip(&*motions).map(own_choice).collect();
    let region = |index: usize| motions[index].region.placed_at(sets[index].origin);
    for (rank, &a) in grains.iter().enumerate() {
        for &b in grains[..rank].iter().filter(|&&b| region(a).overlaps(&region(b))) {
            let (dropped, kept) = (origins[a], origins[b]);
            grains.iter().for_each(|&set| origins[set] = if origins[set] == dropped { kept } else { origins[set] });
        }
    }
    for ((set, motion), origin) in sets.iter_mut().zip(motions).zip(origins) {
        motion.region = motion.region.shifted((set.origin - origin).as_vec3a());
        set.rebase(origin);
    }
}
