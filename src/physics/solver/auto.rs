//! `auto` and `global`: each batch goes to the solver that its treatment names.

use std::sync::atomic::Ordering;

use super::global::Global;
use super::selection::{GAVE_UP, REFINEMENT, Treatment, least_work};
use super::{Batch, Method, Motions, soft_step};
use crate::physics::parallel::Pool;
use crate::physics::settings::{Settings, Solver};

pub(super) struct Auto {
    soft_step: Box<dyn Method>,
    global: Global,
}

impl Auto {
    pub fn new() -> Self {
        Self { soft_step: soft_step::for_this_processor(), global: Global::default() }
    }
}

impl Method for Auto {
    fn reserve(&mut self, batch: &Batch) {
        self.soft_step.reserve(batch);
    }

    fn solve(&mut self, batch: &Batch, mut motions: Motions, pool: &Pool) {
        if let Some(island) = batch.treated.filter(|island| island.treatment == Treatment::Global) {
            let work = (least_work(island) as f32 * batch.problem.budget_scale) as u32;
            let spent = self.global.solve(&Batch { substeps: 1, ..*batch }, &mut motions, work);
            batch.spent.store(spent.unwrap_or(GAVE_UP), Ordering::Relaxed);
            if spent.is_some() {
                return;
            }
        }
        // The counts set for `global` mean nothing to `soft-step`, but free flight must match its single step.
        let mut batch = *batch;
        if batch.problem.settings.solver == Solver::Global {
            batch.substeps = if batch.groups.is_empty() { 1 } else { Settings::default().effective_substeps() };
            batch.iterations = 1;
        }
        batch.substeps *= if batch.treated.is_some() { REFINEMENT } else { 1 };
        self.soft_step.solve(&batch, motions, pool);
    }
}
