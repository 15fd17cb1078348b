//! How many substeps the sweeps of an island get. Each doubling makes its rows four times as stiff.

use glam::FloatExt;

use super::{Effort, Record, Swept, budget, spare_budget, sweep_work};
use crate::physics::body::Bodies;
use crate::physics::island::{Island, MAX_REFINEMENT, Plan};
use crate::physics::settings::Settings;

/// The error that sweeps may leave, as a share of a body's thickness: at any joint, and in the root mean square of all contacts.
const JOINT_ERROR: f32 = 0.03;
const CONTACT_ERROR: f32 = 0.04;
/// A body that moves may overlap by this many steps of its travel.
const PASSING_STEPS: f32 = 4.0;
/// A need falls by at most this many doublings in a step. That is the first figure while the island is at rest, since
/// each change would make it settle anew, and the second once its mean speed is what gravity gives in a quarter step.
const DECLINE: [f32; 2] = [1.0 / 1024.0, 1.0 / 32.0];
/// Plain sweeps can carry this ratio of masses through a joint. A load can come too suddenly to wait for its error.
const MASS_RATIO: f32 = 16.0;

impl Effort {
    /// Notes the doublings that would have brought an island's error within bounds.
    pub(super) fn note_need(
        &mut self,
        island: &Island,
        Swept { settings, bodies, plan, residuals, velocities, .. }: &Swept,
    ) {
        if island.constraints as f32 > budget(settings) {
            return;
        }
        let [mut worst_joint, mut sum] = [0.0_f32; 2];
        let mut is_torn = false;
        for (&body, residual) in plan.members(island).iter().zip(&residuals[island.slot_range()]) {
            if residual.error == 0.0 {
                continue;
            }
            let (body, frame) = bodies.get(body);
            // An overlap that the body's own motion explains will pass, and is no sag.
            let passing = PASSING_STEPS * settings.time_step() * body.velocity.linear().length();
            sum += ((residual.error - passing).max(0.0) / frame.thickness).powi(2);
            worst_joint = worst_joint.max(if body.jointed { residual.error / frame.thickness } else { 0.0 });
            is_torn |= body.jointed && residual.error > 2.0 * frame.radius;
        }
        let error = (worst_joint / JOINT_ERROR)
            .max((sum / island.bodies as f32).sqrt() * (1.0 - bodies.activity) / CONTACT_ERROR);
        let need = f32::from(island.refinement) + 0.5 * error.log2();
        let speed =
            velocities[island.slot_range()].iter().map(|it| it.linear().length()).sum::<f32>() / island.bodies as f32;
        let liveliness = (4.0 * speed / (settings.gravity.length() * settings.time_step())).min(1.0);
        let decline = DECLINE[0].lerp(DECLINE[1], liveliness);
        // A joint that is open by a whole body has been torn, not stretched. Stiffer, it would only store more energy.
        let most = if is_torn { 0.0 } else { MAX_REFINEMENT.into() };
        for &body in plan.members(island) {
            let record = &mut self.records[body as usize];
            record.need = need.max(record.need - decline).clamp(0.0, most);
        }
    }

    /// Grants the refinements for the step after `steps`. Returns whether the plan must be made again.
    pub fn refine(&mut self, settings: &Settings, bodies: &Bodies, plan: &Plan, steps: u64) -> bool {
        self.records.resize(bodies.frames.len(), Record::default());
        self.refinements.resize(bodies.frames.len(), 0);
        let mut left = if settings.is_second_order() { spare_budget(settings, plan) } else { 0.0 };
        let mut wishes = std::mem::take(&mut self.wishes.0);
        for (index, island) in (0..).zip(&plan.islands) {
            let wish = if (1.0..=left).contains(&(island.constraints as f32)) {
                self.wish(island, plan.members(island), bodies, steps)
            } else {
                0
            };
            wishes.extend((wish.max(island.refinement) > 0).then_some((island.constraints << wish, index, wish)));
        }
        wishes.sort_unstable();
        let mut changed = false;
        for (_, index, wish) in wishes.drain(..) {
            let island = &plan.islands[index as usize];
            let work = |doublings: u8| sweep_work(island) * ((1 << doublings) - 1) as f32;
            let granted = (0..=wish).rfind(|&doublings| work(doublings) <= left).unwrap_or(0);
            left -= work(granted);
            changed |= granted != island.refinement;
            plan.members(island).iter().for_each(|&body| self.refinements[body as usize] = granted);
        }
        self.wishes.0 = wishes;
        changed
    }

    fn wish(&self, island: &Island, members: &[u32], bodies: &Bodies, steps: u64) -> u8 {
        let records = || members.iter().map(|&body| &self.records[body as usize]);
        // The sweeps of an island that is solved whole count only if it is refused next time.
        if !self.has_refused && records().all(|record| record.step == steps && record.is_done) {
            return 0;
        }
        let states = || members.iter().filter(|_| island.has_joints).map(|&body| bodies.get(body).0);
        let lightest = states().filter(|body| body.jointed).map(|body| body.mass).fold(f32::INFINITY, f32::min);
        let ratio = states().map(|body| body.mass).fold(0.0, f32::max) / (lightest * MASS_RATIO);
        let need = records().map(|record| record.need).fold(0.5 * ratio.log2(), f32::max);
        (need.ceil() as u8).min(MAX_REFINEMENT)
    }
}
