//! Which islands are solved whole, and how much work each may spend.

use glam::{FloatExt, Vec3A};

use super::{Effort, Record, TICKS_PER_UNIT, budget, spare_budget};
use crate::physics::body::{Bodies, Body, Frame};
use crate::physics::island::{Island, Plan};
use crate::physics::math::Spatial;
use crate::physics::settings::{Settings, Solver};
use crate::physics::solver::batch::{Residual, TakedownRole};
use crate::physics::solver::rattle::WholeSolves;

/// Sweeps are enough if their residuals add up to less than this, in thicknesses or radians a second, over the number
/// of bodies. The more there are, the less of a slow lean shows in any one contact.
const TOLERANCE: f32 = 1e-3;
/// A body is *still* below this speed, in m/s: some ten times what rounding leaves in a tall structure.
const STILL_SPEED: f32 = 5e-6;
/// Each takedown that does not hold a body takes its failure this share of the way to 1.
const FAILURE_GAIN: f32 = 0.1;
/// An island is *calm* while no body moves this many of its thicknesses in a second.
const CALM_SPEED: f32 = 0.1;
/// An island that is over the budget is left to the takedown if that holds this share of it.
const MOSTLY: f32 = 0.9;
/// The iterations that a step is likely to take: for a calm island, for a mechanism, and for a heap.
const ITERATIONS: [f32; 3] = [8.0, 32.0, 128.0];
/// Up to this many loops, they add less to an iteration than their constraints do.
const CHEAP_LOOPS: f32 = 300.0;
/// No island is solved whole if even a calm step of it would take this many budgets.
const MAX_BUDGETS: f32 = 64.0;
/// One step of an island may spend this many times what is expected of it, or this many budgets.
const BURST: f32 = 4.0;
/// A structure that is settling has this in its place, since it would fall if its solve were cut short.
const SETTLING_BURST: f32 = 16.0;
/// At full activity, the work on loose islands counts this many times over, so that a pile costs little more than its sweeps.
const BUSY_PRICE: f32 = 100.0;

pub(super) struct Request {
    island: u32,
    /// The work that a whole solve is expected to take, and the part of the budget that granting it takes.
    estimate: f32,
    cost: f32,
}

/// The world as the sweeps have left it. Its lists are by slot.
pub(crate) struct Swept<'a> {
    pub settings: &'a Settings,
    pub bodies: &'a Bodies,
    pub plan: &'a Plan,
    pub velocities: &'a [Spatial],
    pub residuals: &'a [Residual],
    pub roles: &'a [TakedownRole],
}

/// How fast a body's surface moves at most, in its thicknesses a second.
fn speed(velocity: Spatial, frame: &Frame) -> f32 {
    (velocity.linear().length() + velocity.angular().length() * frame.radius) / frame.thickness
}

impl Effort {
    /// Makes a job of each island that is granted a whole solve in the step that will make `steps`.
    pub fn allot(&mut self, swept: &Swept, steps: u64, solves: &mut WholeSolves) {
        let budget = spare_budget(swept.settings, swept.plan);
        let mut requests = std::mem::take(&mut self.requests.0);
        for (index, island) in (0..).zip(&swept.plan.islands).filter(|(_, island)| island.constraints > 0) {
            let is_still = self.note_rest(island, self.takedowns.0[index as usize], swept);
            self.note_need(island, swept);
            if !is_still {
                requests.extend(self.request(index, island, swept, steps));
            }
        }
        requests.sort_unstable_by(|a, b| a.cost.total_cmp(&b.cost).then(a.island.cmp(&b.island)));
        let mut left = budget;
        let asked = requests.len();
        requests.retain(|request| {
            left -= request.cost;
            left >= 0.0
        });
        self.has_refused = requests.len() < asked;
        let total: f32 = requests.iter().map(|request| request.estimate).sum();
        for Request { island, estimate, cost } in requests.drain(..) {
            let burst = if cost == 0.0 { SETTLING_BURST } else { BURST };
            let works = [budget * estimate / total, BURST * budget.max(burst * estimate)];
            let members = swept.plan.members(&swept.plan.islands[island as usize]);
            solves.add(island, members, works.map(|work| (work * TICKS_PER_UNIT) as u64));
        }
        self.requests.0 = requests;
    }

    /// Notes which bodies a takedown held. Returns whether the sweeps left the island still, and so solved it exactly.
    fn note_rest(&mut self, island: &Island, had_takedown: bool, swept: &Swept) -> bool {
        let Swept { bodies, plan, velocities, residuals, roles, .. } = *swept;
        let is_still = island.slot_range().all(|slot| {
            let (velocity, radius) = (velocities[slot], bodies.frames[plan.slot_bodies[slot] as usize].radius);
            let square = velocity.linear().length_squared() + velocity.angular().length_squared() * radius * radius;
            square < STILL_SPEED * STILL_SPEED
                && residuals[slot].error == 0.0
                && residuals[slot].linear < CALM_SPEED * radius
        });
        for (&body, &role) in plan.members(island).iter().zip(&roles[island.slot_range()]) {
            let record = &mut self.records[body as usize];
            record.is_still = is_still;
            if had_takedown {
                record.failure = if role == TakedownRole::Out { record.failure.lerp(1.0, FAILURE_GAIN) } else { 0.0 };
            }
        }
        is_still
    }

    fn request(&self, index: u32, island: &Island, swept: &Swept, steps: u64) -> Option<Request> {
        let Swept { settings, bodies, plan, .. } = *swept;
        // Each loop of constraints beyond a tree fills in the factorisation.
        let loops = island.links.saturating_sub(island.bodies) as f32;
        let iteration = island.constraints as f32 + loops.powi(2) / CHEAP_LOOPS;
        if iteration * ITERATIONS[0] > MAX_BUDGETS * budget(settings) {
            return None;
        }
        let slots = island.slot_range();
        let members = || plan.members(island).iter().map(|&body| bodies.get(body));
        let records = || plan.members(island).iter().map(|&body| &self.records[body as usize]);
        let size = |((_, frame), residual): ((_, &Frame), &Residual)| {
            (residual.linear + residual.error * settings.rate as f32) / frame.thickness + residual.angular
        };
        let residual: f32 = members().zip(&swept.residuals[slots.clone()]).map(size).sum();
        if residual < TOLERANCE / island.bodies as f32 && settings.solver == Solver::Auto {
            return None;
        }

        let is_calm = members().all(|(body, frame)| speed(body.velocity, frame) < CALM_SPEED);
        let drift = Spatial::new(bodies.get(plan.members(island)[0]).0.velocity.linear(), Vec3A::ZERO);
        let moves_as_one = || members().all(|(body, frame)| speed(body.velocity - drift, frame) < CALM_SPEED);
        let is_loose = members().all(|(body, _)| body.is_loose());
        let held = records().filter(|record| record.failure == 0.0).count() as f32 / island.bodies as f32;
        let swept_speed =
            members().zip(&swept.velocities[slots]).map(|((_, frame), &it)| speed(it, frame)).fold(0.0, f32::max);
        let is_slipping = swept_speed > 2.0 * CALM_SPEED;
        if is_calm && !is_slipping && is_loose && held == 1.0 && settings.solver == Solver::Auto {
            return None;
        }
        let jointed = members().filter(|(body, _)| body.jointed).count() as f32 / island.bodies as f32;
        let estimate = iteration
            * if is_calm || moves_as_one() { ITERATIONS[0] } else { ITERATIONS[2].lerp(ITERATIONS[1], jointed) };
        let work = records().map(|record| record.work_at(steps)).sum::<f32>().max(estimate);
        // A heap that the sweeps brought to rest is held by them. What has stood since it was built may not be,
        // and bodies that are being moved out of each other would be thrown.
        let has_stood = |((_, frame), record): ((_, &Frame), &Record)| {
            let is_parting = is_loose && is_calm && record.step + 1 == steps;
            (is_parting || frame.travel < frame.thickness.into()) && (record.is_done || record.step == 0)
        };
        let down = Vec3A::from(settings.gravity).normalize_or_zero();
        let only_falls = |(body, frame): (&Body, &Frame)| {
            let fall = Spatial::new(down * down.dot(body.velocity.linear()).max(0.0), Vec3A::ZERO);
            speed(body.velocity - fall, frame) < CALM_SPEED
        };
        let is_settling =
            if is_calm { held < MOSTLY || is_slipping } else { is_loose && held < 1.0 && members().all(only_falls) };
        let cost = if is_settling && members().zip(records()).all(has_stood) {
            let stays_calm = swept_speed < 0.5 * CALM_SPEED;
            let waited = steps - records().map(|record| record.step).max().unwrap_or(0);
            if stays_calm { BURST * work / waited as f32 } else { 0.0 }
        } else if is_loose {
            work * 1.0.lerp(BUSY_PRICE, bodies.activity.powi(2))
        } else {
            work
        };
        Some(Request { island: index, estimate, cost })
    }
}
