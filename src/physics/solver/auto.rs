//! `auto` and `global`: each batch goes to the solver that its treatment names.

use super::batch::{Batch, BatchSolver, Motions};
use super::global::Global;
use super::selection::{GAVE_UP, REFINEMENT, least_work};
use super::soft_step;
use crate::physics::island::{BatchPlan, Treatment};
use crate::physics::parallel::Pool;
use crate::physics::settings::{Settings, Solver};

pub(super) struct Auto {
    soft_step: Box<dyn BatchSolver>,
    global: Global,
}

impl Auto {
    pub fn new() -> Self {
        Self { soft_step: soft_step::for_this_processor(), global: Global::default() }
    }
}

impl BatchSolver for Auto {
    fn reserve(&mut self, batch: &BatchPlan) {
        self.soft_step.reserve(batch);
    }

    fn solve(&mut self, batch: &mut Batch, mut motions: Motions, pool: &Pool) {
        if let Some(island) = batch.treated.filter(|island| island.treatment == Treatment::Global) {
            let work = (least_work(island) as f32 * batch.problem.budget_scale) as u32;
            let substeps = std::mem::replace(&mut batch.substeps, 1);
            let spent = self.global.solve(batch, &mut motions, work);
            *batch.spent = spent.unwrap_or(GAVE_UP);
            if spent.is_some() {
                return;
            }
            batch.substeps = substeps;
        }
        // The counts set for `global` mean nothing to `soft-step`, but free flight must match its single step.
        if batch.problem.settings.solver == Solver::Global {
            batch.substeps = if batch.plan().groups.is_empty() { 1 } else { Settings::default().effective_substeps() };
            batch.iterations = 1;
        }
        batch.substeps *= if batch.treated.is_some() { REFINEMENT } else { 1 };
        self.soft_step.solve(batch, motions, pool);
    }
}
