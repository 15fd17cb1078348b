//! The solvers, each a file or a folder, and the code that hands them their batches.
//!
//! A solver takes one [`Batch`] through one step. It leaves each body's new velocity and displacement, and each
//! constraint's forces. It never touches poses: the world applies the moves.

mod batch;
mod newton;
mod rattle;
mod soft_step;
mod textbook;
mod trace;
mod transmissions;
mod wide;

use std::sync::{Mutex, PoisonError};

pub(crate) use self::batch::Problem;
use self::batch::{BatchSolver, Batches, Residual};
use self::rattle::Sweeps;
pub use self::rattle::Treatment;
pub(crate) use self::rattle::{Effort, Overloads, Surroundings, Swept, WholeSolves};
use self::soft_step::SoftStep;
use self::textbook::{Lcp, SequentialImpulses, Springs, Verlet};
pub(crate) use self::trace::Trace;
use crate::physics::collision::Manifold;
use crate::physics::constraint::Joint;
use crate::physics::math::Spatial;
use crate::physics::memory::BitSet;
use crate::physics::parallel::Pool;
use crate::physics::settings::Solver;

fn batch_solver(solver: Solver) -> Box<dyn BatchSolver> {
    match solver {
        Solver::Auto | Solver::Global => wide::for_this_processor::<Sweeps>(),
        Solver::SoftStep => wide::for_this_processor::<SoftStep>(),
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
    /// The slots whose islands were solved whole.
    pub is_whole: BitSet,
    /// Only the sweeps of `auto` and `global` measure these.
    pub residuals: Vec<Residual>,
    pub takedown_roles: Vec<batch::TakedownRole>,
    chosen: Solver,
    by_thread: Vec<Mutex<Box<dyn BatchSolver>>>,
}

/// What is done to each batch.
#[derive(Clone, Copy)]
pub(crate) enum Task {
    Solve,
    /// Only finds which of the bodies that have a role a takedown would hold.
    Probe,
}

impl Solvers {
    pub fn run(
        &mut self,
        task: Task,
        problem: &Problem,
        manifolds: &mut [Manifold],
        joints: &mut [Joint],
        pool: &Pool,
    ) {
        let Problem { plan, settings, .. } = *problem;
        if (self.chosen, self.by_thread.len()) != (settings.solver, pool.threads()) {
            self.chosen = settings.solver;
            self.by_thread = (0..pool.threads()).map(|_| Mutex::new(batch_solver(settings.solver))).collect();
        }
        self.velocities.resize(plan.slot_bodies.len(), Spatial::ZERO);
        self.displacements.resize(plan.slot_bodies.len(), Spatial::ZERO);
        self.is_whole.clear();
        self.residuals.resize(plan.slot_bodies.len(), Residual::default());
        let solver = |thread: usize| self.by_thread[thread].lock().unwrap_or_else(PoisonError::into_inner);
        let run = |thread: usize, (mut batch, motions), pool: &Pool| match task {
            Task::Solve => solver(thread).solve(&mut batch, motions, pool),
            Task::Probe => solver(thread).probe(&mut batch, motions, pool),
        };
        let motions = [&mut self.velocities[..], &mut self.displacements];
        let mut batches =
            Batches::new(problem, (manifolds, joints), motions, (&mut self.residuals, &mut self.takedown_roles));

        // All threads share the first batch, a colour at a time.
        let shared = batches.take_first();
        solver(0).reserve(&shared.0.plan());
        run(0, shared, pool);

        // Any thread may take any of the others, whole.
        let others = 1..plan.batch_starts.len();
        pool.run(0..pool.threads().min(others.len()), |thread| {
            let mut solver = solver(thread);
            others.clone().for_each(|index| solver.reserve(&plan.batch(index)));
        });
        pool.run_with_thread(batches, |batch, thread| run(thread, batch, &Pool::serial()));
    }
}
