//! Decides how hard each island is solved. Nothing here changes an equation.
//!
//! 1. What stands gets a takedown.
//! 2. Sweeps are *refined*, by doubling their substeps, until they are stiff enough for their load. A structure gets
//!    what its own weight needs whatever the budget, so the budget never decides whether it stands.
//! 3. An island whose sweeps leave a residual asks to be solved whole. The cheapest are granted first.

use std::collections::BTreeSet;

use glam::{FloatExt, Vec3A};

use super::WholeSolves;
use super::standing::{CALM_SPEED, Standing, Survey, Swept, speed, stiffening_to_stand};
use super::whole::Job;
use crate::physics::body::{Bodies, Frame};
use crate::physics::collision::Manifold;
use crate::physics::island::{Island, MAX_REFINEMENT, Plan};
use crate::physics::math::Portable;
use crate::physics::parallel::Scratch;
use crate::physics::settings::{Settings, Solver};
use crate::physics::solver::batch::TakedownRole;

/// The budget counts iterations of a constraint, each of about this many of the whole solver's ticks.
const TICKS_PER_UNIT: f32 = 20.0;
/// A step of sweeps takes this much of a unit for each constraint, and this much more for each top: a limb, whose
/// contacts are predicted.
const SWEEP_WORK: [f32; 2] = [0.5, 2.5];
/// However large the world, this share of the budget is left, so that a small mechanism in it is still solved whole.
const LEAST_SPARE: f32 = 0.125;
/// `global` has this many budgets.
const GLOBAL_BUDGETS: f32 = 5.0;
/// The work of an island is averaged over about this many solves, and forgotten over about this many steps.
const MEMORY: [f32; 2] = [16.0, 256.0];
/// A heap is probed once in this many steps. A still island has a takedown as often: with none it creeps ten times as fast.
const TAKEDOWN_PERIOD: u64 = 8;
/// An island is a *heap* if this share of its bodies have fallen. Holding a part would only keep it stirring.
const HEAP_SHARE: f32 = 0.35;
/// A structure's *floor*, the doublings that it has whatever the budget, rises no higher than this once it is built,
/// and falls by this much in a step.
const MAX_FLOOR: f32 = 4.0;
const FLOOR_DECLINE: f32 = 0.125;
/// The error that sweeps may leave, as a share of a body's thickness: at any joint, and in the root mean square of all contacts.
const JOINT_ERROR: f32 = 0.03;
const CONTACT_ERROR: f32 = 0.04;
/// A need falls by this many doublings in a step, once the mean speed is what gravity gives in a quarter step. A heap
/// at rest keeps its need, since each change would make it settle anew.
const DECLINE: f32 = 1.0 / 32.0;
/// Plain sweeps can carry this ratio of masses through a joint. A load can come too suddenly to wait for its error.
const MASS_RATIO: f32 = 16.0;
/// Sweeps are enough if their residuals add up to less than this, in thicknesses or radians a second, over the number
/// of bodies. The more there are, the less of a slow lean shows in any one contact.
const TOLERANCE: f32 = 1e-3;
/// The iterations that a step is likely to take: for a calm island, for a mechanism, and for a heap.
const ITERATIONS: [f32; 3] = [8.0, 32.0, 128.0];
/// Up to this many loops, they add less to an iteration than their constraints do.
const CHEAP_LOOPS: f32 = 300.0;
/// One step of an island may spend this many times what is expected of it, or this many budgets.
const BURST: f32 = 4.0;
/// At full activity, the work on loose islands counts this many times over, so that a pile costs little more than its sweeps.
const BUSY_PRICE: f32 = 100.0;

/// How an island was solved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Treatment {
    /// By the world's solver. Under `auto` and `global` that means by sweeps alone.
    #[default]
    Plain,
    /// By sweeps with shorter substeps, because it is heavily loaded and the budget has no room to solve it whole.
    Refined,
    /// Whole, by Newton's method.
    Global,
}

/// The effort that a body has had.
#[derive(Clone, Copy, Default)]
struct Record {
    /// The number of steps taken after its last whole solve, and whether that finished.
    step: u64,
    is_done: bool,
    /// Its share of the mean work of such solves, in units of the budget.
    work: f32,
    /// The doublings that its island has needed lately: to be accurate, and to stand at all.
    need: f32,
    floor: f32,
}

impl Record {
    fn work_at(&self, step: u64) -> f32 {
        if self.work == 0.0 { 0.0 } else { self.work * (-((step - self.step) as f32) / MEMORY[1]).libm_exp() }
    }
}

struct Request {
    island: u32,
    /// The work that a whole solve is expected to take, and the part of the budget that granting it takes.
    estimate: f32,
    cost: f32,
}

#[derive(Clone, Default)]
pub(crate) struct Effort {
    /// The doublings of the substeps that each body has been granted.
    pub refinements: Vec<u8>,
    /// Those of them that it has so as to stand.
    pub floors: Vec<u8>,
    records: Vec<Record>,
    standings: Vec<Standing>,
    /// The bodies that have been added or changed since the last step.
    newcomers: Vec<u32>,
    /// Whether the last step refused any request.
    has_refused: bool,
    /// Whether each island has a takedown in this step.
    takedowns: Scratch<Vec<bool>>,
    requests: Scratch<Vec<Request>>,
    /// The cost, the island, and its floor and need.
    wishes: Scratch<Vec<(u32, u32, [u8; 2])>>,
}

fn budget(settings: &Settings) -> f32 {
    settings.budget as f32 * if settings.solver == Solver::Global { GLOBAL_BUDGETS } else { 1.0 }
}

/// The units of the budget that plain sweeps of an island take.
fn sweep_work(island: &Island) -> f32 {
    SWEEP_WORK[0] * island.constraints as f32 + SWEEP_WORK[1] * island.tops as f32
}

/// What is left of a budget in a world whose plain sweeps already take much.
fn spare_budget(settings: &Settings, plan: &Plan) -> f32 {
    let budget = budget(settings);
    (budget - 2.0 * plan.islands.iter().map(sweep_work).sum::<f32>()).max(LEAST_SPARE * budget)
}

/// The doublings that make sweeps this many times as stiff.
pub(super) fn doublings(stiffening: f32) -> f32 {
    0.5 * stiffening.libm_log2()
}

impl Effort {
    pub fn forget(&mut self, body: u32) {
        self.records.get_mut(body as usize).map(std::mem::take);
        self.standings.get_mut(body as usize).map(std::mem::take);
        self.refinements.get_mut(body as usize).map(std::mem::take);
        self.floors.get_mut(body as usize).map(std::mem::take);
        self.newcomers.push(body);
    }

    /// How a body was solved in the step that made `steps`.
    pub fn treatment(&self, body: u32, steps: u64) -> Treatment {
        match self.records.get(body as usize) {
            Some(record) if record.step == steps && record.is_done => Treatment::Global,
            Some(_) if self.refinements[body as usize] > 0 => Treatment::Refined,
            _ => Treatment::Plain,
        }
    }

    /// Makes room for new bodies, and marks those that are calm and `stand` on something to be probed. Returns whether
    /// any is.
    pub fn choose_probes(
        &mut self,
        bodies: &Bodies,
        plan: &Plan,
        stands: impl Fn(u32) -> bool,
        roles: &mut Vec<TakedownRole>,
    ) -> bool {
        let count = bodies.frames.len();
        self.newcomers.extend(self.records.len() as u32..count as u32);
        self.records.resize(count, Record::default());
        self.standings.resize(count, Standing::default());
        self.refinements.resize(count, 0);
        self.floors.resize(count, 0);
        roles.clear();
        self.newcomers.retain(|&index| {
            let (body, frame) = bodies.get(index);
            let is_calm = frame.is_dynamic() && stands(index) && speed(body.velocity, frame) < CALM_SPEED;
            let slot = is_calm.then(|| plan.slot_of(index, bodies)).flatten();
            slot.inspect(|&slot| {
                roles.resize(plan.slot_bodies.len(), TakedownRole::Out);
                roles[slot] = TakedownRole::Probed;
            })
            .is_some()
        });
        !self.newcomers.is_empty()
    }

    /// What a probe could not balance has no forces to start from. So its first sweeps are as fine as its weight asks.
    pub fn note_probes(&mut self, settings: &Settings, bodies: &Bodies, plan: &Plan, roles: &[TakedownRole]) {
        let failed = self.newcomers.drain(..).filter_map(|body| plan.slot_of(body, bodies));
        let failed: BTreeSet<_> = failed.filter(|&slot| roles[slot] == TakedownRole::Out).collect();
        for island in plan.islands.iter().filter(|it| failed.range(it.slot_range()).next().is_some()) {
            let (members, slots) = (plan.members(island), failed.range(island.slot_range()));
            let standing = Standing::by_thrust(slots.clone().count(), settings);
            slots.for_each(|&slot| self.standings[plan.slot_bodies[slot] as usize] = standing);
            let floor = doublings(stiffening_to_stand(members, &self.standings, bodies, settings));
            let floor = floor.min(MAX_REFINEMENT.into()) + FLOOR_DECLINE;
            members.iter().for_each(|&body| self.records[body as usize].floor = floor.max(0.0));
        }
    }

    /// Marks the slots that are to have a takedown in the step after `steps`.
    pub fn choose_takedowns(&mut self, plan: &Plan, steps: u64, roles: &mut Vec<TakedownRole>) {
        roles.clear();
        roles.resize(plan.slot_bodies.len(), TakedownRole::Out);
        self.takedowns.0.clear();
        for island in &plan.islands {
            let members = plan.members(island);
            let standings = members.iter().map(|&body| &self.standings[body as usize]);
            let (fallen, is_still) = standings
                .fold((0.0, true), |(fallen, all), it| (fallen + f32::from(it.has_fallen), all && it.is_still));
            let is_turn = (steps + u64::from(members[0])).is_multiple_of(TAKEDOWN_PERIOD);
            let role = match (island.constraints > 0, fallen > HEAP_SHARE * members.len() as f32) {
                (true, true) if is_turn => TakedownRole::Probed,
                (true, false) if is_turn || !is_still => TakedownRole::In,
                _ => TakedownRole::Out,
            };
            self.takedowns.0.push(role != TakedownRole::Out);
            roles[island.slot_range()].fill(role);
        }
    }

    /// Grants the refinements for the step after `steps`. Returns whether the plan must be made again.
    ///
    /// A structure whose sweeps change takes its present forces as preloads, so that the change moves nothing.
    pub fn refine(
        &mut self,
        settings: &Settings,
        bodies: &Bodies,
        plan: &Plan,
        manifolds: &mut [Manifold],
        steps: u64,
    ) -> bool {
        let mut wishes = std::mem::take(&mut self.wishes.0);
        for (index, island) in (0..).zip(&plan.islands) {
            let can_refine = island.constraints > 0 && settings.is_second_order();
            let wish =
                if can_refine { self.wish(settings, island, plan.members(island), bodies, steps) } else { [0; 2] };
            wishes.extend((wish[1].max(island.refinement) > 0).then_some((island.constraints << wish[1], index, wish)));
        }
        wishes.sort_unstable();
        let (mut left, mut changed) = (spare_budget(settings, plan), false);
        for (_, index, [floor, need]) in wishes.drain(..) {
            let island = &plan.islands[index as usize];
            let work = |doublings: u8| sweep_work(island) * ((1 << doublings) - (1 << floor)) as f32;
            let granted = (floor..=need).rfind(|&doublings| work(doublings) <= left).unwrap_or(floor);
            left -= work(granted);
            changed |= granted != island.refinement;
            if granted != island.refinement && floor.max(self.floors[plan.members(island)[0] as usize]) > 0 {
                plan.contacts_of(island).for_each(|it| manifolds[it.id as usize].solver_state = Manifold::BALANCED);
            }
            for &body in plan.members(island) {
                (self.refinements[body as usize], self.floors[body as usize]) = (granted, floor);
            }
        }
        self.wishes.0 = wishes;
        changed
    }

    /// An island's floor, and what it would like beyond that.
    fn wish(&mut self, settings: &Settings, island: &Island, members: &[u32], bodies: &Bodies, steps: u64) -> [u8; 2] {
        let records = || members.iter().map(|&body| &self.records[body as usize]);
        let is_whole = records().all(|record| record.step == steps && record.is_done);
        let (sum, need) = records().fold((0.0, 0.0_f32), |(sum, need), it| (sum + it.floor, need.max(it.need)));
        let least = doublings(stiffening_to_stand(members, &self.standings, bodies, settings));
        let last = sum / members.len() as f32;
        let floor = least.clamp(0.0, MAX_FLOOR).max(last - FLOOR_DECLINE);
        if floor != last {
            members.iter().for_each(|&body| self.records[body as usize].floor = floor);
        }
        // The sweeps of an island that is solved whole count only if it is refused next time.
        if is_whole && !self.has_refused {
            return [0; 2];
        }
        let states = members.iter().filter(|_| island.has_joints).map(|&body| bodies.get(body));
        // Both are inverse masses: of the lightest body that has a joint, and of the heaviest of all.
        let [lightest, heaviest] = states.fold([0.0, f32::INFINITY], |[lightest, heaviest], (body, frame)| {
            [(frame.inverse_mass * f32::from(body.jointed)).max(lightest), frame.inverse_mass.min(heaviest)]
        });
        let ratio = lightest / (heaviest * MASS_RATIO);
        [floor, need.max(floor).max(doublings(ratio))].map(|it| (it.ceil() as u8).min(MAX_REFINEMENT))
    }

    /// Refines an island no further than this.
    pub(super) fn limit_need(&mut self, members: &[u32], most: f32) {
        members.iter().for_each(|&body| self.records[body as usize].need = self.records[body as usize].need.min(most));
    }

    /// Makes a job of each island that is granted a whole solve in the step that will make `steps`.
    pub fn allot(&mut self, swept: &Swept, steps: u64, solves: &mut WholeSolves) {
        let budget = spare_budget(swept.settings, swept.plan);
        let mut requests = std::mem::take(&mut self.requests.0);
        for (index, island) in (0..).zip(&swept.plan.islands).filter(|(_, island)| island.constraints > 0) {
            let survey = swept.survey(island, self.takedowns.0[index as usize], &mut self.standings);
            self.note_need(island, &survey, swept);
            requests.extend(self.request(index, island, &survey, swept, steps));
        }
        requests.sort_unstable_by(|a, b| a.cost.order(&b.cost).then(a.island.cmp(&b.island)));
        let mut left = budget;
        let asked = requests.len();
        requests.retain(|request| {
            left -= request.cost;
            left >= 0.0
        });
        self.has_refused = requests.len() < asked;
        let total: f32 = requests.iter().map(|request| request.estimate).sum();
        for Request { island, estimate, .. } in requests.drain(..) {
            let works = [budget * estimate / total, BURST * budget.max(BURST * estimate)];
            let members = swept.plan.members(&swept.plan.islands[island as usize]);
            solves.add(island, members, works.map(|work| (work * TICKS_PER_UNIT) as u64));
        }
        self.requests.0 = requests;
    }

    fn note_need(&mut self, island: &Island, survey: &Survey, swept: &Swept) {
        let Swept { settings, bodies, .. } = swept;
        let error =
            (survey.joint_error / JOINT_ERROR).max(survey.contact_error * (1.0 - bodies.activity) / CONTACT_ERROR);
        let need = f32::from(island.refinement) + doublings(error);
        let liveliness = (4.0 * survey.speed / (settings.gravity.length() * settings.time_step())).min(1.0);
        let decline = DECLINE * if survey.held == 1.0 && !island.has_joints { 1.0 } else { liveliness };
        // A joint that is open by a whole body has been torn, not stretched. Stiffer, it would only store more energy.
        let most = if survey.is_torn { 0.0 } else { MAX_REFINEMENT.into() };
        for &body in swept.plan.members(island) {
            let record = &mut self.records[body as usize];
            record.need = need.max(record.need - decline).clamp(0.0, most);
        }
    }

    fn request(&self, index: u32, island: &Island, survey: &Survey, swept: &Swept, steps: u64) -> Option<Request> {
        let Swept { settings, bodies, plan, .. } = *swept;
        // Each loop of constraints beyond a tree fills in the factorisation.
        let loops = island.links.saturating_sub(island.bodies) as f32;
        let iteration = island.constraints as f32 + loops.squared() / CHEAP_LOOPS;
        let is_auto = settings.solver == Solver::Auto;
        if survey.is_still || (is_auto && survey.residual < TOLERANCE / island.bodies as f32) {
            return None;
        }
        let members = || swept.members(island);
        let records = || plan.members(island).iter().map(|&body| &self.records[body as usize]);
        let is_calm = swept.is_calm(island, Vec3A::ZERO);
        let is_loose = members().all(|(body, _)| body.is_loose());
        let swept_speed = swept.top_speed(island);
        if is_auto && is_calm && is_loose && survey.held == 1.0 && swept_speed <= 2.0 * CALM_SPEED {
            return None;
        }
        let jointed = members().filter(|(body, _)| body.jointed).count() as f32 / island.bodies as f32;
        let moves_as_one = || swept.is_calm(island, bodies.get(plan.members(island)[0]).0.velocity.linear());
        let estimate = iteration
            * if is_calm || moves_as_one() { ITERATIONS[0] } else { ITERATIONS[2].lerp(ITERATIONS[1], jointed) };
        let work = records().map(|record| record.work_at(steps)).sum::<f32>().max(estimate);
        // A small island is solved free while it settles where it was built, or its bodies are moved out of each other.
        let is_settling = |((_, frame), record): ((_, &Frame), &Record)| {
            (frame.travel < frame.thickness.into() || (is_loose && record.step + 1 == steps))
                && (record.is_done || record.step == 0)
        };
        let cost = if is_calm && estimate < budget(settings) && members().zip(records()).all(is_settling) {
            let waited = steps - records().map(|record| record.step).max().unwrap_or(0);
            if swept_speed < 0.5 * CALM_SPEED { BURST * work / waited as f32 } else { 0.0 }
        } else {
            work * if is_loose { 1.0.lerp(BUSY_PRICE, bodies.activity.squared()) } else { 1.0 }
        };
        Some(Request { island: index, estimate, cost })
    }

    /// Notes what a job spent in the step that made `steps`.
    pub fn charge(&mut self, job: &Job, steps: u64) {
        let share = job.spent as f32 / (TICKS_PER_UNIT * job.bodies.len() as f32);
        self.has_refused |= job.spent > job.pace;
        for &body in &job.bodies {
            let record = &mut self.records[body as usize];
            // After a time of refinement, this one solve is all that is known.
            let is_fresh = self.refinements[body as usize] > 0 && record.step + 1 < steps;
            let weight = if job.is_done() && !is_fresh { MEMORY[0].recip() } else { 1.0 };
            let work = record.work_at(steps).lerp(share, weight);
            *record = Record { step: steps, is_done: job.is_done(), work, ..*record };
        }
    }
}
