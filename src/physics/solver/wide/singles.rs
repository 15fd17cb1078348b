//! What a pass solves one at a time, because it fits no bundle: gears, pulleys and locked axes.

use super::context::{Context, Pass};
use crate::physics::body::Locks;
use crate::physics::constraint::Softness;
use crate::physics::island::BatchPlan;
use crate::physics::math::Spatial;
use crate::physics::solver::batch::{Batch, Motions, make_room};
use crate::physics::solver::transmissions::Transmissions;

#[derive(Default)]
pub(super) struct Singles {
    transmissions: Transmissions,
    /// By slot.
    locked: Vec<(usize, Locks)>,
}

impl Singles {
    pub fn reserve(&mut self, batch: &BatchPlan) {
        self.transmissions.reserve(batch);
    }

    /// The start of a pass, so that the joints which carry the gears have the later word.
    pub fn transmit(&mut self, pass: Pass, batch: &Batch, context: &Context, motions: &mut Motions) {
        let all = &mut self.transmissions;
        let inverse_mass = |slot: usize| context.bodies[slot].inverse_mass();
        match pass {
            Pass::Prepare => {
                all.load(batch, context.warm_time);
                all.follow(batch, motions, 0.0, inverse_mass);
                all.rows.iter().for_each(|row| row.apply(row.impulse, motions.velocities));
            }
            Pass::Solve { first, .. } | Pass::Relax { first, .. } if !all.rows.is_empty() => {
                let is_relaxing = matches!(pass, Pass::Relax { .. });
                if first && is_relaxing {
                    all.follow(batch, motions, all.elapsed + context.substep, inverse_mass);
                }
                let soft = if is_relaxing { Softness::RIGID } else { context.joint_softness() };
                // Before a drift of RATTLE, the rate is the mean over the bodies' arcs.
                let lead = if context.is_rattle && !is_relaxing { 0.5 * context.substep } else { 0.0 };
                for row in &mut all.rows {
                    if first && is_relaxing == context.is_rattle {
                        row.finish_warm_start(motions.velocities);
                    }
                    let rate = row.rate(|slot| motions.velocities[slot]) + lead * row.curving;
                    let softness = if row.is_slack() { Softness::RIGID } else { soft };
                    let change = row.solve(row.bias(soft.bias_rate, context.substep) - rate, softness);
                    row.apply(change, motions.velocities);
                    if is_relaxing {
                        row.note_peak();
                    }
                }
            }
            _ => {}
        }
    }

    pub fn store(&self, batch: &mut Batch, motions: &mut Motions) {
        let duration = batch.kick();
        self.transmissions.store(batch, duration);
        self.transmissions.add_residuals(motions.residuals);
    }

    /// The end of a pass. The next warm start repeats this, as it does all that constraints did.
    pub fn lock(&mut self, pass: Pass, batch: &Batch, velocities: &mut [Spatial]) {
        let bodies = batch.problem.bodies;
        if let Pass::Prepare = pass {
            self.locked.clear();
            if !bodies.locked.is_empty() {
                make_room(&mut self.locked, bodies.locked.len());
                let locks =
                    |(slot, &body): (usize, &u32)| Some((slot, bodies.states.get(body as usize)?.traits().locks));
                let all = batch.plan().slot_bodies.iter().enumerate().filter_map(locks);
                self.locked.extend(all.filter(|(_, locks)| *locks != Locks::NONE));
            }
        }
        self.locked.iter().for_each(|&(slot, locks)| velocities[slot] = locks.masked(velocities[slot]));
    }
}
