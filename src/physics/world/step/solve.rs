//! The stages that turn forces and constraints into each body's motion.

use crate::physics::collision::{Manifold, PairTest};
use crate::physics::island::Sources;
use crate::physics::parallel::Scratch;
use crate::physics::solver::{Problem, Solvers, Surroundings, Swept, Task, Trace};
use crate::physics::world::World;

impl World {
    /// Finds the islands and batches again if the graph has changed, or the refinement that an island needs.
    pub(super) fn plan_islands(&mut self) {
        if std::mem::take(&mut self.plan_is_stale) | std::mem::take(&mut self.contacts.changed) | (self.steps == 0) {
            self.rebuild_plan();
        }
        let stands = |body| self.settings.is_second_order() && self.contact_colours.count(body) > 0;
        if self.effort.choose_probes(&self.bodies, &self.plan, stands, &mut self.solvers.0.takedown_roles) {
            self.run_batches(Task::Probe, None);
            self.effort.note_probes(&self.settings, &self.bodies, &self.plan, &self.solvers.0.takedown_roles);
        }
        if self.effort.refine(&self.settings, &self.bodies, &self.plan, &mut self.contacts.manifolds, self.steps) {
            self.rebuild_plan();
        }
        self.effort.choose_takedowns(&self.plan, self.steps, &mut self.solvers.0.takedown_roles);
    }

    fn rebuild_plan(&mut self) {
        let Self { bodies, contacts, joints, contact_colours, joint_colours, .. } = self;
        let held = self.mouse_joint.map(|held| held.body);
        let refinements = &self.effort.refinements;
        self.plan.rebuild(
            &Sources { bodies, contacts, joints, contact_colours, joint_colours, held, refinements },
            &self.pool,
        );
    }

    pub(super) fn apply_fields(&mut self) {
        let time = self.time();
        self.fields.load_bodies(&mut self.bodies, &self.settings, time);
    }

    pub(super) fn solve_constraints(&mut self, trace: Option<&Trace>) {
        self.run_batches(Task::Solve, trace);
    }

    fn run_batches(&mut self, task: Task, trace: Option<&Trace>) {
        let Self { settings, bodies, contacts, joints, plan, .. } = self;
        let mouse_joint = self.mouse_joint.as_ref();
        let problem = Problem {
            settings,
            bodies,
            plan,
            joints_of: &joints.by_body,
            joint_edges: &joints.edges,
            transmissions: &joints.transmissions,
            floors: &self.effort.floors,
            mouse_joint,
            trace,
        };
        self.solvers.0.run(task, &problem, &mut contacts.manifolds, &mut joints.states, &self.pool);
    }

    /// Takes the step again, whole, for the islands that the sweeps of `auto` and `global` did not settle.
    pub(super) fn solve_whole_islands(&mut self) {
        let Self { settings, bodies, contacts, joints, plan, broad_phase, filter, effort, .. } = self;
        let (Scratch(solvers), Scratch(solves)) = (&mut self.solvers, &mut self.whole_solves);
        solves.clear();
        if !settings.is_second_order() {
            return;
        }
        let swept = Swept {
            settings,
            bodies,
            plan,
            velocities: &solvers.velocities,
            residuals: &solvers.residuals,
            roles: &solvers.takedown_roles,
        };
        effort.allot(&swept, self.steps + 1, solves);
        let around = Surroundings {
            settings,
            bodies,
            joints,
            manifolds: &contacts.manifolds,
            plan,
            broad_phase,
            filter,
            pair_test: PairTest { settings, caches: &contacts.caches, bodies, filter, broad_phase },
            mouse_joint: self.mouse_joint.as_ref(),
            displacements: &solvers.displacements,
        };
        solves.run(&around, &self.pool);
        for job in solves.jobs() {
            effort.charge(job, self.steps + 1);
        }
        self.take_whole_results();
    }

    fn take_whole_results(&mut self) {
        let Self { settings, bodies, contacts, joints, plan, effort, solvers: Scratch(solvers), .. } = self;
        for job in self.whole_solves.0.jobs().iter().filter(|job| job.is_done()) {
            for (&body, &[velocity, displacement]) in job.bodies.iter().zip(&job.motions) {
                if let Some(slot) = plan.slot_of(body, bodies) {
                    (solvers.velocities[slot], solvers.displacements[slot]) = (velocity, displacement);
                    solvers.is_whole.set(slot as u32, true);
                }
            }
            for forces in &job.forces {
                let manifold = &mut contacts.manifolds[forces.id as usize];
                (manifold.normal_forces, manifold.friction_force, manifold.friction_torque) =
                    (forces.normal, forces.friction, forces.torque);
                (manifold.solver_state, manifold.parameters.friction) = (Manifold::BALANCED, forces.coefficient);
            }
            job.joints.iter().for_each(|&(id, joint)| joints.states[id as usize] = joint);
        }
        let Solvers { velocities, residuals, takedown_roles, is_whole, .. } = solvers;
        let swept = Swept { settings, bodies, plan, velocities, residuals, roles: takedown_roles };
        for island in plan.islands.iter().filter(|it| it.refinement > 0 || is_whole.contains(it.slots.start)) {
            self.overloads.note(island, &swept, joints, &contacts.manifolds, effort);
        }
    }
}
