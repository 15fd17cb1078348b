//! The seam between the world and its solvers.
//!
//! A solver takes one [`Batch`] through one step. It leaves each body's new velocity and how far the
//! body moved, and each constraint's forces. It never touches poses: the world applies the moves.

mod auto;
mod batch;
mod global;
mod impacts;
mod selection;
mod soft_step;
mod textbook;
mod trace;

use std::sync::atomic::AtomicU32;
use std::sync::{Mutex, PoisonError};

use self::batch::Constraints;
pub(crate) use self::impacts::Impacts;
pub use self::selection::Treatment;
pub(crate) use self::selection::{Inputs, Selection};
use self::textbook::{Lcp, SequentialImpulses, Springs, Verlet};
pub(crate) use self::trace::Trace;
use crate::physics::body::Bodies;
use crate::physics::collision::Manifold;
use crate::physics::constraint::{Joint, JointEdge};
use crate::physics::island::{ColourGroup, ConstraintRef, Island, Plan};
use crate::physics::math::Spatial;
use crate::physics::parallel::{Pool, Spans};
use crate::physics::settings::{Settings, Solver};
use crate::physics::world::MouseJoint;

/// What every batch of a step shares.
pub(crate) struct Problem<'a> {
    pub settings: &'a Settings,
    pub bodies: &'a Bodies,
    pub plan: &'a Plan,
    /// The joints of each body, and their bodies.
    pub joints_of: &'a [Vec<u32>],
    pub ties: &'a [JointEdge],
    pub grip: Option<&'a MouseJoint>,
    /// How many times its least work an island may spend on `global`.
    pub budget_scale: f32,
    pub trace: Option<&'a Trace>,
}

/// Some whole islands. Bodies are known by their slots; slot 0 is at rest for ever.
#[derive(Clone, Copy)]
pub(crate) struct Batch<'a> {
    pub problem: &'a Problem<'a>,
    manifolds: &'a Constraints<'a, Manifold>,
    pub joints: &'a Constraints<'a, Joint>,
    /// The body in each slot.
    pub slot_bodies: &'a [u32],
    groups: &'a [ColourGroup],
    /// Its first island, if it has a treatment of its own.
    treated: Option<&'a Island>,
    /// The work that `global` spent on it.
    spent: &'a AtomicU32,
    substeps: u32,
    iterations: u32,
}

impl Batch<'_> {
    fn entries(&self, group: &ColourGroup) -> &[ConstraintRef] {
        &self.problem.plan.entries[group.entries.clone()]
    }

    fn substep(&self) -> f32 {
        self.problem.settings.time_step() / self.substeps as f32
    }
}

/// A solver's results, by slot.
struct Motions<'a> {
    velocities: &'a mut [Spatial],
    displacements: &'a mut [Spatial],
}

trait Method: Send {
    /// Makes room for a batch, so that solving it allocates nothing.
    fn reserve(&mut self, batch: &Batch);

    fn solve(&mut self, batch: &Batch, motions: Motions, pool: &Pool);
}

fn method(solver: Solver) -> Box<dyn Method> {
    match solver {
        Solver::Auto | Solver::Global => Box::new(auto::Auto::new()),
        Solver::SoftStep => soft_step::for_this_processor(),
        Solver::Impulse => Box::<SequentialImpulses>::default(),
        Solver::Lcp => Box::<Lcp>::default(),
        Solver::Spring => Box::<Springs>::default(),
        Solver::Verlet => Box::<Verlet>::default(),
    }
}

/// Runs the chosen solver on every batch.
#[derive(Default)]
pub(crate) struct Solvers {
    pub velocities: Vec<Spatial>,
    pub displacements: Vec<Spatial>,
    /// For each batch.
    pub spent: Vec<AtomicU32>,
    chosen: Solver,
    /// One for each thread.
    methods: Vec<Mutex<Box<dyn Method>>>,
}

impl Solvers {
    pub fn solve(&mut self, problem: &Problem, manifolds: &mut [Manifold], joints: &mut [Joint], pool: &Pool) {
        let plan = problem.plan;
        let solver = problem.settings.solver;
        if (self.chosen, self.methods.len()) != (solver, pool.threads()) {
            self.chosen = solver;
            self.methods = (0..pool.threads()).map(|_| Mutex::new(method(solver))).collect();
        }
        self.velocities.resize(plan.slot_bodies.len(), Spatial::ZERO);
        self.displacements.resize(plan.slot_bodies.len(), Spatial::ZERO);

        self.spent.clear();
        self.spent.resize_with(plan.batch_starts.len(), AtomicU32::default);
        let (manifolds, joints) = (Constraints::new(manifolds), Constraints::new(joints));
        let batch = |index: usize| {
            let slot_bodies = &plan.slot_bodies[plan.batch_slots(index)];
            let treated = plan.treated[index].map(|island| &plan.islands[island as usize]);
            let substeps = problem.settings.effective_substeps();
            let iterations = problem.settings.effective_iterations();
            Batch {
                problem,
                manifolds: &manifolds,
                joints: &joints,
                slot_bodies,
                groups: plan.groups(index),
                treated,
                spent: &self.spent[index],
                substeps,
                iterations,
            }
        };
        let method = |thread: usize| self.methods[thread].lock().unwrap_or_else(PoisonError::into_inner);

        let shared = plan.batch_slots(0);
        let motions = Motions {
            velocities: &mut self.velocities[shared.clone()],
            displacements: &mut self.displacements[shared],
        };
        method(0).reserve(&batch(0));
        method(0).solve(&batch(0), motions, pool);

        // Any thread may take any of the small batches.
        let small = 1..plan.batch_starts.len();
        for thread in 0..pool.threads() {
            let mut method = method(thread);
            small.clone().for_each(|index| method.reserve(&batch(index)));
        }
        let starts = &plan.batch_starts[1..];
        let outputs = (Spans::new(&mut self.velocities, starts, 1), Spans::new(&mut self.displacements, starts, 1));
        pool.run_with_thread((small, outputs), |(index, ((_, velocities), (_, displacements))), thread| {
            method(thread).solve(&batch(index), Motions { velocities, displacements }, &Pool::nested());
        });
    }
}

#[cfg(test)]
impl Solvers {
    /// One for each width of `soft-step`, on one thread.
    pub fn every_width() -> impl Iterator<Item = Self> {
        let with = |method| Self { chosen: Solver::SoftStep, methods: vec![Mutex::new(method)], ..Self::default() };
        soft_step::every_width().into_iter().map(with)
    }
}

/// Grows a buffer's capacity to at least `len`.
fn make_room<T>(buffer: &mut Vec<T>, len: usize) {
    buffer.reserve(len.saturating_sub(buffer.len()));
}
