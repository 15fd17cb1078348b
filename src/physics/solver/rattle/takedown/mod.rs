//! The *load takedown* of the structural engineer, which gives the sweeps a start that they could never reach.
//!
//! A sweep carries a force across only a few contacts, so no number of them will hold a tall structure. A takedown goes
//! once from the top to the ground. Each body hands what is out of balance to the contacts below it:
//!
//! ```text
//! Σ Δλᵢ = −r      with the least Σ |Δλᵢ|² / λᵢ, and within each contact's bounds
//! r = m g + f + Σ λ      first for forces, which become the sweeps' warm start and preloads;  f   loads and joints
//! r = M v                then for impulses, as in an inelastic impact
//! ```
//!
//! Nothing is glued: a contact only pushes, and its friction has a limit. A body *fails* if it is left with more of
//! `rᵀ M⁻¹ r` than it was handed, as at the foot of a wall that is tipping. It is then left to the sweeps, and so is all
//! that rests on it.

mod bearing;
mod descent;
mod survey;

use glam::Vec3;

use self::bearing::{Bearing, Moments};
use crate::physics::body::{Body, Frame};
use crate::physics::island::BatchPlan;
use crate::physics::math::Spatial;
use crate::physics::parallel::{Chunks, Pool};
use crate::physics::solver::batch::{Batch, TakedownRole, make_room};

/// A batch tries this many times to leave out what fails.
const TRIES: usize = 4;
/// What cannot be stopped at once is tried with this share of its momentum, and then with none.
const GENTLER: f32 = 0.125;
/// Speeds below this, in m/s, are rounding, and not worth a descent.
const LEAST_SPEED: f32 = 1e-6;
/// A body passes a probe if no more than this share of its weight is left out of balance.
const BALANCED_SHARE: f32 = 0.1;
/// A task of this many contacts takes a few microseconds, which is long against handing it to a thread.
const CONTACTS_PER_TASK: usize = 128;

#[derive(Clone, Copy, Default)]
struct Member {
    /// `r`, before a descent and during it.
    found: Spatial,
    imbalance: Spatial,
    /// The `rᵀ M⁻¹ r` that it began with, plus its share of what those above it got rid of.
    allowance: f32,
    /// The share of `r` that it hands down. It is zero for a body that takes no part.
    share: f32,
    /// Half the sum of the normal forces on it. It is found only if some body needs it to count as calm.
    load: f32,
    has_failed: bool,
    role: TakedownRole,
    height: f32,
    /// Its places in `Takedown::supports`.
    supports: [u32; 2],
}

impl Member {
    /// Whether its supports, if it has any, have taken nearly all its load. It may have held and yet be about to tip.
    fn is_balanced(&self, (body, frame): (&Body, &Frame), gravity: Vec3) -> bool {
        let left = self.imbalance.dot(&body.response(frame, self.imbalance));
        self.supports[0] == self.supports[1] || left <= body.mass * (BALANCED_SHARE * gravity).length_squared()
    }
}

#[derive(Default)]
pub(super) struct Takedown {
    /// By slot.
    members: Vec<Member>,
    /// By the batch's contacts. One that supports no member has slot 0 twice.
    bearings: Vec<Bearing>,
    /// The bearings below each body.
    supports: Vec<u32>,
    /// The members' heights and slots, lowest first.
    order: Vec<(f32, u32)>,
    moments: Vec<Moments>,
    /// What its impulses add to each slot's velocity. It is empty if there are none.
    pub velocity_changes: Vec<Spatial>,
}

fn body_in<'a>(batch: &Batch<'a>, slot: u32) -> (&'a Body, &'a Frame) {
    batch.problem.bodies.get(batch.plan().slot_bodies[slot as usize])
}

impl Takedown {
    pub fn reserve(&mut self, batch: &BatchPlan) {
        if !batch.contacts.is_empty() {
            make_room(&mut self.members, batch.slot_bodies.len());
            make_room(&mut self.order, batch.slot_bodies.len());
            make_room(&mut self.velocity_changes, batch.slot_bodies.len());
            make_room(&mut self.supports, batch.contacts.len());
            make_room(&mut self.moments, batch.contacts.len());
            make_room(&mut self.bearings, batch.contacts.len());
        }
    }

    pub fn run(&mut self, batch: &mut Batch, roles: &mut [TakedownRole], pool: &Pool) {
        let settings = batch.problem.settings;
        self.order.clear();
        self.velocity_changes.clear();
        if !batch.plan().contacts.is_empty()
            && roles.iter().any(|&role| role != TakedownRole::Out)
            && settings.warm_start
            && settings.gravity != Vec3::ZERO
        {
            self.find_members(batch, roles);
        }
        roles.fill(TakedownRole::Out);
        if !self.order.is_empty() {
            self.find_bearings(batch, pool);
            if self.balance_forces(batch, pool) {
                for &(_, slot) in &self.order {
                    let member = &self.members[slot as usize];
                    if member.role == TakedownRole::In || member.is_balanced(body_in(batch, slot), settings.gravity) {
                        roles[slot as usize] = member.role;
                    }
                }
                self.order.retain(|&(_, slot)| roles[slot as usize] == TakedownRole::In);
                self.stop_motion(batch);
                for &(_, slot) in &self.order {
                    let Member { share, supports: [first, end], .. } = self.members[slot as usize];
                    if share < 1.0 || first == end {
                        roles[slot as usize] = TakedownRole::Out;
                    }
                }
            }
        }
    }

    fn balance_forces(&mut self, batch: &mut Batch, pool: &Pool) -> bool {
        let holds = (0..TRIES).any(|_| {
            let holds = self.descend(batch);
            self.order.retain(|&(_, slot)| !self.members[slot as usize].has_failed);
            holds
        });
        if holds {
            let (members, count) = (&self.members, batch.plan().contacts.len());
            let tasks = (
                Chunks::new(&mut self.bearings[..count], CONTACTS_PER_TASK),
                batch.contacts.chunks(0..count, CONTACTS_PER_TASK),
            );
            pool.run(tasks, |((_, bearings), mut manifolds)| {
                for (index, bearing) in bearings.iter_mut().enumerate() {
                    let upper = &members[bearing.slots[1] as usize];
                    if upper.role == TakedownRole::In && !upper.has_failed {
                        bearing.store(manifolds.get_mut(index));
                    }
                }
            });
        }
        holds
    }

    /// An impulse counts as a force through the step, so that a contact can give up what it would have pushed with.
    fn stop_motion(&mut self, batch: &Batch) {
        let settings = batch.problem.settings;
        let mut fastest = 0.0_f32;
        for &(_, slot) in &self.order {
            let (body, frame) = body_in(batch, slot);
            self.members[slot as usize].found = body.momentum(frame) * settings.rate as f32;
            fastest = fastest.max(body.velocity.reach(frame.radius));
        }
        let mut try_to_stop = |_| {
            let holds = self.descend(batch);
            for &(_, slot) in &self.order {
                let member = &mut self.members[slot as usize];
                if std::mem::take(&mut member.has_failed) {
                    member.share = if member.share == 1.0 { GENTLER } else { 0.0 };
                }
            }
            holds
        };
        if fastest > LEAST_SPEED && (0..TRIES).any(&mut try_to_stop) {
            self.velocity_changes.resize(self.members.len(), Spatial::ZERO);
            for &(_, slot) in &self.order {
                let Member { found, imbalance, share, .. } = self.members[slot as usize];
                let (body, frame) = body_in(batch, slot);
                self.velocity_changes[slot as usize] =
                    body.response(frame, imbalance - found * share) * settings.time_step();
            }
        }
    }
}
