//! The method of `auto` and `global`: Andersen's RATTLE, with rigid contacts, Coulomb friction and impacts.
//!
//! ```text
//! kick     M v½ = M v + ½ h f + J(x)ᵀ λ₁         so that C(x′) = C(x)        h   the substep
//! drift    x′ = the free motion from x at v½                                 f   the outer forces
//! kick     M v′ = M v½ + ½ h f + J(x′)ᵀ λ₂       so that J(x′) v′ = 0        C   the constraints;  J   their Jacobian
//! ```
//!
//! A contact or a limit may open, and its `λ` only pushes. The step is second order and symplectic, so energy does not
//! drift, and momenta are kept exactly. An error in `C` is removed by *projection*, which moves bodies but adds no speed.
//!
//! `sweeps` solves these equations roughly, for every island, from the forces that `takedown` finds in what stands.
//! From what `standing` measures, `effort` gives the sweeps substeps short enough for their load. Where they leave a
//! residual, it has the island's step taken again by `whole`, which solves the equations to the end.

mod effort;
mod overloads;
mod standing;
mod sweeps;
mod takedown;
mod whole;

use std::sync::{Mutex, PoisonError};

pub(crate) use self::effort::Effort;
pub use self::effort::Treatment;
pub(crate) use self::overloads::Overloads;
pub(crate) use self::standing::Swept;
pub(super) use self::sweeps::Sweeps;
pub(crate) use self::whole::Surroundings;
use self::whole::{Job, Stop, Whole};
use crate::physics::parallel::{Pool, Shared, outputs};

/// The whole solves of a step.
#[derive(Default)]
pub(crate) struct WholeSolves {
    jobs: Vec<Job>,
    count: usize,
    by_thread: Vec<Mutex<Whole>>,
}

impl WholeSolves {
    pub fn jobs(&self) -> &[Job] {
        &self.jobs[..self.count]
    }

    pub fn clear(&mut self) {
        self.count = 0;
    }

    fn add(&mut self, island: u32, members: &[u32], [pace, allowance]: [u64; 2]) {
        self.count += 1;
        let job = &mut outputs(&mut self.jobs, self.count)[self.count - 1];
        members.clone_into(&mut job.bodies);
        [island][..].clone_into(&mut job.islands);
        (job.pace, job.allowance, job.spent, job.outcome) = (pace, allowance, 0, None);
    }

    /// A job that meets a body of another island takes that island in, and starts again.
    pub fn run(&mut self, around: &Surroundings, pool: &Pool) {
        self.by_thread.resize_with(pool.threads(), Mutex::default);
        while self.jobs().iter().any(|job| job.outcome.is_none()) {
            pool.run_with_thread(Shared::new(&mut self.jobs[..self.count]), |job, thread| {
                if job.outcome.is_none() {
                    self.by_thread[thread].lock().unwrap_or_else(PoisonError::into_inner).run(job, around);
                }
            });
            for index in 0..self.count {
                if let Some(Err(Stop::Met(body))) = self.jobs[index].outcome {
                    self.take_in(index, body, around);
                }
            }
        }
    }

    fn take_in(&mut self, index: usize, body: u32, Surroundings { plan, bodies, .. }: &Surroundings) {
        let owner = self.jobs().iter().position(|job| job.bodies.contains(&body));
        let job = &mut self.jobs[index];
        job.outcome = None;
        if let Some(owner) = owner {
            if let Ok([job, other]) = self.jobs.get_disjoint_mut([index, owner]) {
                job.bodies.append(&mut other.bodies);
                job.islands.append(&mut other.islands);
                (job.pace, job.allowance) = (job.pace + other.pace, job.allowance.max(other.allowance));
                job.spent += std::mem::take(&mut other.spent);
                other.outcome = Some(Err(Stop::OutOfWork));
            }
        } else if let Some(slot) = plan.slot_of(body, bodies) {
            let mut islands = (0..).zip(&plan.islands).filter(|(_, island)| island.slots.contains(&(slot as u32)));
            let (number, island) = islands.next().expect("an awake body has an island");
            job.bodies.extend(plan.members(island));
            job.islands.push(number);
        } else {
            let next = |&asleep: &u32| Some(bodies.get(asleep).0.next_asleep).filter(|&next| next != body);
            job.bodies.extend(std::iter::successors(Some(body), next));
        }
    }
}
