//! Layers of cloth on the ground. A point that lies on a triangle whose corners have footings has one too.
//!
//! Footings are found from the bottom up. What they bear is then handed down, as in shock propagation, so a load presses
//! on every layer and squeezes none. The symbols are those of `contacts/plane.rs`.
//!
//! ```text
//! p = clamp(λₜ + s / w, μ λₙ) − λₜ     λₙ, λₜ  what the point bears, which goes on down     s  its slip in this substep
//!                                      p       the rest of the friction, which moves the two layers
//! ```

use glam::Vec3A;

use super::footing::{Bearing, Footing, Load, Resting};
use super::{Motion, ParticleSet};

impl Resting {
    fn corners(&self) -> impl Iterator<Item = (usize, f32)> {
        let weighted = self.triangle.into_iter().map(|corner| corner as usize).zip(self.weights.to_array());
        weighted.filter(|&(_, weight)| weight > 0.0)
    }

    fn below(&self, sets: &[ParticleSet], motions: &[Motion]) -> Bearing {
        let (mut below, other) = (Bearing::NONE, self.sets[1] as usize);
        self.corners().for_each(|(at, weight)| below.add(&motions[other].footings[at], sets[other].points[at], weight));
        below
    }

    /// Gives the point a footing, if it has none and the triangle is firm.
    fn stand(&self, sets: &[ParticleSet], motions: &mut [Motion], substep: f32) -> bool {
        let ([own, other], point) = (self.sets.map(|set| set as usize), self.point as usize);
        let is_firm =
            |(corner, _)| motions[other].footings.get(corner).is_some_and(|it: &Footing| it.bears(-self.normal));
        let stands = motions[own].footings.get(point).is_some_and(Footing::is_none) && self.corners().all(is_firm);
        if stands {
            let unsettled = motions[own].forced_move(&sets[own], point, substep);
            let friction = self.friction.min(self.below(sets, motions).friction);
            motions[own].footings[point] = Footing::new(self.normal, friction, unsettled);
        }
        stands
    }

    fn hand_down(&self, sets: &mut [ParticleSet], motions: &mut [Motion]) {
        let ([own, other], point) = (self.sets.map(|set| set as usize), self.point as usize);
        let Load { pressing, shear } = std::mem::take(&mut motions[own].footings[point].load);
        let inverse_mass = sets[own].points[point].inverse_mass();
        if pressing <= 0.0 {
            return;
        }
        let moved = |set: usize, at: usize| sets[set].points[at].position() - motions[set].previous[at].position();
        let below = self.below(sets, motions);
        let slip = moved(own, point) - self.corners().map(|(at, weight)| moved(other, at) * weight).sum::<Vec3A>();
        let slip = (slip + below.unsettled).reject_from_normalized(self.normal);
        let sticking = slip / (inverse_mass + below.inverse_mass).max(1e-12);
        let moving = (shear + sticking).clamp_length_max(self.friction * pressing) - shear;
        sets[own].points[point].push(-moving);
        for (corner, weight) in self.corners() {
            sets[other].points[corner].push(moving * weight);
            motions[other].footings[corner].take(Load { pressing, shear }, weight);
        }
    }
}

/// Gives footings to the layers. Leaves only the contacts that gave one, each after those that it stands on.
pub(super) fn stack(restings: &mut Vec<Resting>, sets: &[ParticleSet], motions: &mut [Motion], substep: f32) {
    let mut count = 0;
    loop {
        let before = count;
        for index in before..restings.len() {
            if restings[index].stand(sets, motions, substep) {
                restings.swap(count, index);
                count += 1;
            }
        }
        if count == before {
            return restings.truncate(count);
        }
    }
}

/// Takes what `stack` left.
pub(super) fn hand_down(restings: &[Resting], sets: &mut [ParticleSet], motions: &mut [Motion]) {
    restings.iter().rev().for_each(|resting| resting.hand_down(sets, motions));
}
