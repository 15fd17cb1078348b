//! The seam between the world and its solvers.
//!
//! A solver takes one [`Batch`] through one step. It leaves each body's new velocity and how far the
//! body moved, and each constraint's forces. It never touches poses: the world applies the moves.

mod access;
mod adaptive;
mod classic;
mod global;
mod hand_spring;
mod inertia;
mod soft_step;
mod softness;
mod trace;

use std::sync::atomic::AtomicU32;
use std::sync::{Mutex, PoisonError};

use self::access::Constraints;
pub(crate) use self::classic::{Role, Row, Site};
pub(crate) use self::inertia::Inertia;
pub(crate) use self::trace::Trace;
use super::bodies::Bodies;
use super::contacts::Manifold;
use super::joints::{Joint, Tie};
use super::math::Twist;
use super::parallel::{Pool, Spans};
use super::plan::{Entry, Group, Island, Plan};
use super::world::Grip;
use super::{Settings, Solver};

/// What every batch of a step shares.
pub(crate) struct Problem<'a> {
    pub settings: &'a Settings,
    pub bodies: &'a Bodies,
    pub plan: &'a Plan,
    /// The joints of each body, and their bodies.
    pub joints_of: &'a [Vec<u32>],
    pub ties: &'a [Tie],
    pub grip: Option<&'a Grip>,
    /// How many times its least work an island may spend on `global`.
    pub generosity: f32,
    pub trace: Option<&'a Trace>,
}

/// Some whole islands. Bodies are known by their slots; slot 0 is at rest for ever.
#[derive(Clone, Copy)]
struct Batch<'a> {
    problem: &'a Problem<'a>,
    manifolds: &'a Constraints<'a, Manifold>,
    joints: &'a Constraints<'a, Joint>,
    /// The body in each slot.
    occupants: &'a [u32],
    groups: &'a [Group],
    /// Its first island, if it has a treatment of its own.
    treated: Option<&'a Island>,
    /// The work that `global` spent on it.
    spent: &'a AtomicU32,
    substeps: u32,
    iterations: u32,
}

impl Batch<'_> {
    fn entries(&self, group: &Group) -> &[Entry] {
        &self.problem.plan.entries[group.entries.clone()]
    }

    fn substep(&self) -> f32 {
        self.problem.settings.time_step() / self.substeps as f32
    }
}

/// A solver's results, by slot.
struct Motions<'a> {
    velocities: &'a mut [Twist],
    displacements: &'a mut [Twist],
}

trait Method: Send {
    /// Makes room for a batch, so that solving it allocates nothing.
    fn reserve(&mut self, batch: &Batch);

    fn solve(&mut self, batch: &Batch, motions: Motions, pool: &Pool);
}

fn method(solver: Solver) -> Box<dyn Method> {
    match solver {
        Solver::Auto | Solver::Global => Box::new(adaptive::Adaptive::new()),
        Solver::SoftStep => soft_step::for_this_processor(),
        Solver::Impulse => Box::<classic::SequentialImpulses>::default(),
        Solver::Lcp => Box::<classic::Lcp>::default(),
        Solver::Spring => Box::<classic::Springs>::default(),
        Solver::Verlet => Box::<classic::Verlet>::default(),
    }
}

/// Runs the chosen solver on every batch.
#[derive(Default)]
pub(crate) struct Solvers {
    pub velocities: Vec<Twist>,
    pub displacements: Vec<Twist>,
    /// For each batch.
    pub spent: Vec<AtomicU32>,
    chosen: Solver,
    /// One for each thread.
    methods: Vec<Mutex<Box<dyn Method>>>,
}

impl Solvers {
    pub fn solve(&mut self, problem: &Problem, manifolds: &mut [Manifold], joints: &mut [Joint], pool: &Pool) {
        let (plan, solver) = (problem.plan, problem.settings.solver);
        if (self.chosen, self.methods.len()) != (solver, pool.threads()) {
            self.chosen = solver;
            self.methods = (0..pool.threads()).map(|_| Mutex::new(method(solver))).collect();
        }
        self.velocities.resize(plan.occupants.len(), Twist::ZERO);
        self.displacements.resize(plan.occupants.len(), Twist::ZERO);

        self.spent.clear();
        self.spent.resize_with(plan.batch_starts.len(), AtomicU32::default);
        let (manifolds, joints) = (Constraints::new(manifolds), Constraints::new(joints));
        let batch = |index: usize| {
            let occupants = &plan.occupants[plan.batch_slots(index)];
            let treated = plan.treated[index].map(|island| &plan.islands[island as usize]);
            let (substeps, iterations) =
                (problem.settings.effective_substeps(), problem.settings.effective_iterations());
            Batch {
                problem,
                manifolds: &manifolds,
                joints: &joints,
                occupants,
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
