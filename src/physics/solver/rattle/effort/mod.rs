//! Decides how hard each island is solved. Nothing here changes an equation.
//!
//! An island whose sweeps leave a residual asks to be solved whole. The cheapest are granted first, until the world's
//! budget is spent. One that is refused has its sweeps refined instead, from a second budget of the same size.

mod overloads;
mod refinement;
mod requests;

use glam::FloatExt;

use self::requests::Request;
pub(crate) use self::requests::Swept;
use super::whole::Job;
use crate::physics::island::{Island, Plan};
use crate::physics::parallel::Scratch;
use crate::physics::settings::{Settings, Solver};
use crate::physics::solver::batch::TakedownRole;

/// The budget counts iterations of a constraint, each of about this many of the whole solver's ticks.
const TICKS_PER_UNIT: f32 = 20.0;
/// Sweeping takes this much of a unit for each constraint, and this much more for each top.
const SWEEP_WORK: [f32; 2] = [0.5, 2.5];
/// However large the world, this share of the budget is left, so that a small mechanism in it is still solved whole.
const LEAST_SPARE: f32 = 0.125;
/// `global` has this many budgets.
const GLOBAL_BUDGETS: f32 = 5.0;
/// The work of an island is averaged over about this many solves, and forgotten over about this many steps.
const MEMORY: [f32; 2] = [16.0, 256.0];
/// An island that is still has a takedown only once in this many steps, and a heap is probed as often.
const TAKEDOWN_PERIOD: u64 = 8;
/// An island is a *heap* if the mean of its bodies' failure is over this. Holding a part would only keep it stirring.
const MAX_FAILURE: f32 = 0.35;

/// How an island was solved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Treatment {
    /// By the world's solver. Under `auto` and `global` that means by sweeps alone.
    #[default]
    Plain,
    /// By sweeps with shorter substeps, because the budget has no room to solve it whole.
    Refined,
    /// Whole, by Newton's method.
    Global,
}

/// What is remembered of a body.
#[derive(Clone, Copy, Default)]
struct Record {
    /// The number of steps taken after its last whole solve, and whether that finished.
    step: u64,
    is_done: bool,
    /// Its share of the mean work of such solves, in units of the budget.
    work: f32,
    /// The doublings of the substeps that its island's sweeps needed lately.
    need: f32,
    /// This is zero if the last takedown held it, and rises towards 1 with each that does not.
    failure: f32,
    /// Whether the sweeps left its whole island at rest.
    is_still: bool,
}

impl Record {
    fn work_at(&self, step: u64) -> f32 {
        if self.work == 0.0 { 0.0 } else { self.work * (-((step - self.step) as f32) / MEMORY[1]).exp() }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Effort {
    /// The doublings of the substeps that each body has been granted.
    pub refinements: Vec<u8>,
    records: Vec<Record>,
    /// Whether the last step refused any request.
    has_refused: bool,
    /// The joints and the manifolds whose forces are to be scaled down, each with its factor.
    overloaded_joints: Vec<(u32, f32)>,
    overloaded_manifolds: Vec<(u32, f32)>,
    /// Whether each island has a takedown in this step.
    takedowns: Scratch<Vec<bool>>,
    requests: Scratch<Vec<Request>>,
    wishes: Scratch<Vec<(u32, u32, u8)>>,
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

impl Effort {
    pub fn forget(&mut self, body: u32) {
        self.records.get_mut(body as usize).map(std::mem::take);
        self.refinements.get_mut(body as usize).map(std::mem::take);
    }

    /// How a body was solved in the step that made `steps`.
    pub fn treatment(&self, body: u32, steps: u64) -> Treatment {
        match self.records.get(body as usize) {
            Some(record) if record.step == steps && record.is_done => Treatment::Global,
            Some(_) if self.refinements[body as usize] > 0 => Treatment::Refined,
            _ => Treatment::Plain,
        }
    }

    /// Marks the slots that are to have a takedown in the step after `steps`.
    pub fn choose_takedowns(&mut self, plan: &Plan, steps: u64, roles: &mut Vec<TakedownRole>) {
        roles.clear();
        roles.resize(plan.slot_bodies.len(), TakedownRole::Out);
        self.takedowns.0.clear();
        for island in &plan.islands {
            let members = plan.members(island);
            let records = || members.iter().map(|&body| &self.records[body as usize]);
            let is_turn = (steps + u64::from(members[0])).is_multiple_of(TAKEDOWN_PERIOD);
            let is_heap = || records().map(|record| record.failure).sum::<f32>() > MAX_FAILURE * members.len() as f32;
            let role = if island.constraints == 0 || (!is_turn && records().all(|record| record.is_still)) {
                TakedownRole::Out
            } else if !is_heap() {
                TakedownRole::In
            } else if is_turn {
                TakedownRole::Probed
            } else {
                TakedownRole::Out
            };
            self.takedowns.0.push(role != TakedownRole::Out);
            roles[island.slot_range()].fill(role);
        }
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
