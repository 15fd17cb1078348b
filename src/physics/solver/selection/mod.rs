//! Decides which islands need more than `soft-step`, and what the world's budget can give them.

mod signs;

pub(crate) use self::signs::SelectionInputs;
use self::signs::{EAGER_STEPS, LASTING, LOOK_INTERVAL, Need, Signs};
use crate::physics::island::{Island, Plan, Treatment};
use crate::physics::parallel::{Pool, Scratch};
use crate::physics::settings::{Settings, Solver};

/// A unit of work is one constraint in one iteration, or this many products of 6 by 6 blocks.
pub(crate) const PRODUCTS_PER_UNIT: usize = 30;
/// An island gets `global` only if the budget has room for this many iterations.
pub(crate) const LEAST_ITERATIONS: u32 = 10;
/// How many times as many substeps a refined island gets. It is then sixteen times as stiff.
pub(crate) const REFINEMENT: u32 = 4;
/// Larger islands stay on `soft-step` unless `global` is asked for by name, which also multiplies the budget.
const MAX_BODIES: u32 = 2000;
const NAMED_BUDGET: u32 = 5;
/// More islands than this that refinement would cure are a crowd, until half as many are left. They are refined:
/// together they fill the SIMD lanes, and cost a small part of what `global` would.
const CROWD: usize = 8;
/// An island is a stack if one in this many of its bodies is strained between level faces.
const STACK_RARITY: u32 = 100;

/// One step may spend this many budgets, for an impact, and a run of steps may owe this many.
const BURST: u32 = 4;
const CREDIT_STEPS: u64 = 30;
/// An island that `global` gave up on waits twice this many steps, and the wait stops doubling after this many calm ones.
const RETRY_STEPS: u64 = 15;
const FORGIVEN_STEPS: u64 = 120;
pub(crate) const GAVE_UP: u32 = u32::MAX;

fn budget(settings: &Settings) -> u32 {
    settings.budget * if settings.solver == Solver::Global { NAMED_BUDGET } else { 1 }
}

#[derive(Clone, Default)]
pub(crate) struct Selection {
    /// The treatment of each body. A new plan starts from these.
    pub treatments: Vec<Treatment>,
    strains: Vec<[u8; 3]>,
    /// The signs in each batch.
    signs: Scratch<Vec<Signs>>,
    /// For each body, the step before which `global` is not tried again, and how often that wait has doubled.
    retries: Vec<(u64, u8)>,
    /// Work spent beyond the budget.
    debt: u64,
    eager_steps: u8,
    is_crowded: bool,
    queue: Vec<Request>,
    /// What an island may spend, over the least that it was admitted with.
    pub budget_scale: f32,
}

/// An island that wants more than `soft-step`. Requests are served in the order of these fields, so a
/// newcomer cannot take `global` from an island that has it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Request {
    newcomer: bool,
    work: u32,
    island: usize,
    is_curable: bool,
    granted: Treatment,
}

/// The least that `global` needs. Each loop of constraints beyond a tree fills in the factorisation.
pub(crate) fn least_work(island: &Island) -> u32 {
    let loops = island.links.saturating_sub(island.bodies) as f32;
    ((island.constraints as f32 + loops * loops / 300.0) * LEAST_ITERATIONS as f32) as u32
}

impl Selection {
    pub fn expect_newcomers(&mut self) {
        self.eager_steps = EAGER_STEPS;
    }

    pub fn forget(&mut self, body: u32) {
        if let (Some(treatment), Some(strain)) =
            (self.treatments.get_mut(body as usize), self.strains.get_mut(body as usize))
        {
            (*treatment, *strain, self.retries[body as usize]) = (Treatment::Plain, [0; 3], (0, 0));
        }
    }

    /// Takes what `global` spent on each batch, or `GAVE_UP`. An island that it gave up on must wait to
    /// be tried again, and so must the dearest if the world has overspent for long.
    pub fn charge(&mut self, settings: &Settings, plan: &Plan, spent: &[u32], step: u64) {
        let mut dearest = None;
        let mut total = 0;
        for (island, &spent) in plan.treated.iter().zip(spent) {
            let Some(island) = island.map(|island| &plan.islands[island as usize]) else { continue };
            if spent == GAVE_UP {
                self.postpone(plan.members(island), step);
            } else if spent > 0 {
                total += u64::from(spent);
                dearest = dearest.filter(|&(most, _)| most >= spent).or(Some((spent, island)));
            }
        }
        self.debt = (self.debt + total).saturating_sub(budget(settings).into());
        if let Some((_, island)) = dearest.filter(|_| self.debt > CREDIT_STEPS * u64::from(budget(settings))) {
            self.postpone(plan.members(island), step);
            self.debt /= 2;
        }
    }

    /// The wait doubles each time, so that an island does not keep changing hands.
    fn postpone(&mut self, members: &[u32], step: u64) {
        for &body in members {
            let (at, doublings) = &mut self.retries[body as usize];
            *doublings = if step < *at + FORGIVEN_STEPS { (*doublings + 1).min(6) } else { 1 };
            *at = step + (RETRY_STEPS << *doublings);
        }
    }

    /// Returns whether any island's treatment has changed, so that the plan must be made again.
    pub fn review(&mut self, inputs: &SelectionInputs, step: u64, new_plan: bool, pool: &Pool) -> bool {
        let SelectionInputs { settings, plan, .. } = *inputs;
        let look = step.is_multiple_of(LOOK_INTERVAL) || self.eager_steps > 0;
        if !(look || new_plan) {
            return false;
        }
        self.treatments.resize(inputs.bodies.frames.len(), Treatment::Plain);
        self.strains.resize(inputs.bodies.frames.len(), [0; 3]);
        self.retries.resize(inputs.bodies.frames.len(), (0, 0));
        if settings.solver == Solver::Auto {
            self.find_strain(inputs, look, pool);
            if self.eager_steps > 0 {
                self.find_tall_islands(inputs);
            }
        }
        self.eager_steps = self.eager_steps.saturating_sub(1);
        self.queue.clear();
        for (index, island) in plan.islands.iter().enumerate().filter(|(_, island)| island.constraints > 0) {
            let need = match settings.solver {
                Solver::Global => Some(Need::Rigidity),
                Solver::Auto if island.bodies <= MAX_BODIES => self.need(plan.members(island)),
                _ => None,
            };
            if let Some(need) = need {
                let newcomer = island.treatment != Treatment::Global;
                let work = least_work(island);
                let is_curable = matches!(need, Need::Stiffness);
                self.queue.push(Request { newcomer, work, island: index, is_curable, granted: Treatment::Plain });
            }
        }
        let curable = self.queue.iter().filter(|request| request.is_curable).count();
        self.is_crowded = curable > if self.is_crowded { CROWD / 2 } else { CROWD };
        self.allot(inputs, step)
    }

    fn need(&self, members: &[u32]) -> Option<Need> {
        let mut counts = [0; 3];
        for &body in members {
            (0..3).for_each(|need| counts[need] += u32::from(self.strains[body as usize][need] >= LASTING));
        }
        if counts[Need::Levelness as usize] * STACK_RARITY >= members.len() as u32 {
            return Some(Need::Levelness);
        }
        [Need::Rigidity, Need::Stiffness].into_iter().find(|&need| counts[need as usize] > 0)
    }

    fn allot(&mut self, &SelectionInputs { settings, plan, .. }: &SelectionInputs, step: u64) -> bool {
        let mut left = BURST * budget(settings);
        let mut admitted = 0;
        let mut changed = false;
        self.queue.sort_unstable();
        for request in &mut self.queue {
            let island = &plan.islands[request.island];
            let refined_work = island.constraints * REFINEMENT / 2;
            // A newcomer needs room to grow, or one more contact would put it out again.
            let room = if request.newcomer { left / 4 * 3 } else { left };
            let may_try = || plan.members(island).iter().all(|&body| self.retries[body as usize].0 <= step);
            if request.work <= room && !(self.is_crowded && request.is_curable) && may_try() {
                (request.granted, left, admitted) = (Treatment::Global, left - request.work, admitted + request.work);
            } else if refined_work <= left {
                (request.granted, left) = (Treatment::Refined, left - refined_work);
            }
        }
        self.budget_scale = (left + admitted) as f32 / admitted.max(1) as f32;
        self.queue.sort_unstable_by_key(|request| request.island);
        let mut requests = self.queue.iter().peekable();
        for (index, island) in plan.islands.iter().enumerate() {
            let treatment =
                requests.next_if(|request| request.island == index).map_or(Treatment::Plain, |request| request.granted);
            changed |= treatment != island.treatment;
            if treatment.max(island.treatment) != Treatment::Plain {
                plan.members(island).iter().for_each(|&body| self.treatments[body as usize] = treatment);
            }
        }
        changed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_level_contact_makes_a_stack_of_a_small_island_but_not_of_a_heap() {
        let mut selection = Selection { strains: vec![[0; 3]; 500], ..Selection::default() };
        selection.strains[0][Need::Levelness as usize] = LASTING;
        assert_eq!([20, 500].map(|bodies| selection.need(&Vec::from_iter(0..bodies)).is_some()), [true, false]);
    }
}
