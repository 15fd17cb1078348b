//! One pass from the top to the ground.

use super::bearing::{Bearing, Moments};
use super::{Member, Takedown, body_in};
use crate::physics::math::{Portable, Spatial};
use crate::physics::solver::batch::Batch;

/// An imbalance of this share of a body's weight is no failure. It is little more than rounding.
const ROUNDING_SHARE: f32 = 1e-3;
/// Nor is this share of its load, which is more for a body that carries over a hundred times its weight.
const LOAD_ROUNDING: f32 = 1e-5;
/// Supports are taken to be at least this share of a body's radius apart.
const LEAST_SPAN: f32 = 2e-3;
/// A body tries this many times to fit its load within the bounds.
const FITS: usize = 3;

impl Takedown {
    /// Returns false if any body failed, having marked all that rests on it as failed too.
    pub(super) fn descend(&mut self, batch: &Batch) -> bool {
        let settings = batch.problem.settings;
        let size = |slot: u32, imbalance: Spatial| {
            let (body, frame) = body_in(batch, slot);
            imbalance.dot(&body.response(frame, imbalance))
        };
        for &(_, slot) in &self.order {
            let member = &mut self.members[slot as usize];
            member.imbalance = member.found * member.share;
            member.allowance = size(slot, member.imbalance);
        }
        let rounding = (ROUNDING_SHARE * settings.gravity.length()).squared();
        let mut all_hold = true;
        for place in (0..self.order.len()).rev() {
            let slot = self.order[place].1;
            let (body, frame) = body_in(batch, slot);
            self.hand_down(slot, frame.radius);

            let member = self.members[slot as usize];
            let (left, below) = (size(slot, member.imbalance), below(&self.supports, &member));
            let spare = (member.allowance - left).max(0.0) / below.len() as f32;
            below
                .iter()
                .for_each(|&index| self.members[self.bearings[index as usize].slots[0] as usize].allowance += spare);
            let load = || below.iter().map(|&index| self.bearings[index as usize].load()).sum::<f32>();
            let excess = left - member.allowance - rounding * body.mass;
            let holds = excess <= 0.0 || excess * body.mass <= (LOAD_ROUNDING * load()).squared();
            self.members[slot as usize].has_failed = !holds;
            all_hold &= holds;
        }
        for &(_, slot) in self.order.iter().filter(|_| !all_hold) {
            let lowers = below(&self.supports, &self.members[slot as usize])
                .iter()
                .map(|&index| self.bearings[index as usize].slots[0]);
            let rests_on_failure = lowers.into_iter().any(|lower| self.members[lower as usize].has_failed);
            self.members[slot as usize].has_failed |= rests_on_failure;
        }
        all_hold
    }

    /// Moves as much as it can of one body's imbalance on to the bodies below it.
    #[inline]
    fn hand_down(&mut self, slot: u32, radius: f32) {
        let Self { members, bearings, supports, moments, .. } = self;
        let below = below(supports, &members[slot as usize]);
        let mut left = members[slot as usize].imbalance;
        below.iter().for_each(|&index| bearings[index as usize].forces = bearings[index as usize].found);
        for fit in 0..FITS {
            let weights = |bearing: &Bearing| bearing.weights(fit == 0);
            moments.clear();
            moments.extend(
                below.iter().map(|&index| &bearings[index as usize]).map(|bearing| bearing.moments(weights(bearing))),
            );
            let total = moments.iter().fold(Moments::ZERO, |sum, &part| sum.plus(part));
            let Some(field) = total.field_for(left * -1.0, (LEAST_SPAN * radius).squared()) else { break };
            let mut is_cut = false;
            for (&index, &moments) in below.iter().zip(&*moments) {
                let bearing = &mut bearings[index as usize];
                let (change, was_cut) = bearing.add(weights(bearing), moments, field);
                let lower = &mut members[bearing.slots[0] as usize];
                lower.imbalance = lower.imbalance + bearing.reaction(change);
                left = left + change;
                is_cut |= was_cut;
            }
            if !is_cut {
                break;
            }
        }
        members[slot as usize].imbalance = left;
    }
}

fn below<'a>(supports: &'a [u32], member: &Member) -> &'a [u32] {
    &supports[member.supports[0] as usize..member.supports[1] as usize]
}
