//! The solvers, each a file or a folder, and the code that hands them their batches.
//!
//! A solver takes one [`Batch`] through one step. It leaves each body's new velocity and displacement, and each
//! constraint's forces. It never touches poses: the world applies the moves.

mod auto;
mod batch;
mod global;
mod impacts;
mod selection;
mod soft_step;
mod textbook;
mod trace;

use std::sync::{Mutex, PoisonError};

use self::auto::Auto;
pub(crate) use self::batch::Problem;
use self::batch::{BatchSolver, Batches};
pub(crate) use self::impacts::Impacts;
pub(crate) use self::selection::{Selection, SelectionInputs};
use self::textbook::{Lcp, SequentialImpulses, Springs, Verlet};
pub(crate) use self::trace::Trace;
use crate::physics::collision::Manifold;
use crate::physics::constraint::Joint;
use crate::physics::math::Spatial;
use crate::physics::parallel::Pool;
use crate::physics::settings::Solver;

fn batch_solver(solver: Solver) -> Box<dyn BatchSolver> {
    match solver {
        Solver::Auto | Solver::Global => Box::new(Auto::new()),
        Solver::SoftStep => soft_step::for_this_processor(),
        Solver::Impulse => Box::<SequentialImpulses>::default(),
        Solver::Lcp => Box::<Lcp>::default(),
        Solver::Spring => Box::<Springs>::default(),
        Solver::Verlet => Box::<Verlet>::default(),
    }
}

/// Runs the chosen solver on every batch, and holds the results by slot.
#[derive(Default)]
pub(crate) struct Solvers {
    pub velocities: Vec<Spatial>,
    pub displacements: Vec<Spatial>,
    /// The work that `global` spent on each batch.
    pub spent: Vec<u32>,
    chosen: Solver,
    by_thread: Vec<Mutex<Box<dyn BatchSolver>>>,
}

impl Solvers {
    pub fn solve(&mut self, problem: &Problem, manifolds: &mut [Manifold], joints: &mut [Joint], pool: &Pool) {
        let Problem { plan, settings, .. } = *problem;
        if (self.chosen, self.by_thread.len()) != (settings.solver, pool.threads()) {
            self.chosen = settings.solver;
            self.by_thread = (0..pool.threads()).map(|_| Mutex::new(batch_solver(settings.solver))).collect();
        }
        self.velocities.resize(plan.slot_bodies.len(), Spatial::ZERO);
        self.displacements.resize(plan.slot_bodies.len(), Spatial::ZERO);
        self.spent.clear();
        self.spent.resize(plan.batch_starts.len(), 0);
        let solver = |thread: usize| self.by_thread[thread].lock().unwrap_or_else(PoisonError::into_inner);
        let motions = [&mut self.velocities[..], &mut self.displacements];
        let mut batches = Batches::new(problem, (manifolds, joints), motions, &mut self.spent);

        // All threads share the first batch, a colour at a time.
        let (mut shared, motions) = batches.take_first();
        solver(0).reserve(&shared.plan());
        solver(0).solve(&mut shared, motions, pool);

        // Any thread may take any of the others, whole.
        for mut solver in (0..pool.threads()).map(solver) {
            (1..plan.batch_starts.len()).for_each(|index| solver.reserve(&plan.batch(index)));
        }
        pool.run_with_thread(batches, |(mut batch, motions), thread| {
            solver(thread).solve(&mut batch, motions, &Pool::serial());
        });
    }
}

#[cfg(test)]
impl Solvers {
    /// One for each width of `soft-step`, on one thread.
    pub fn every_width() -> impl Iterator<Item = Self> {
        let with = |solver| Self { chosen: Solver::SoftStep, by_thread: vec![Mutex::new(solver)], ..Self::default() };
        soft_step::every_width().into_iter().map(with)
    }
}
