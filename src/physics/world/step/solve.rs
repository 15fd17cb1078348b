//! The stages that turn forces and constraints into each body's motion.

use crate::physics::island::Sources;
use crate::physics::parallel::Scratch;
use crate::physics::settings::Solver;
use crate::physics::solver::{Problem, SelectionInputs, Trace};
use crate::physics::world::World;

impl World {
    /// Finds the islands and batches again if the graph has changed, and chooses how each island is solved.
    pub(super) fn plan_islands(&mut self) {
        let is_stale =
            std::mem::take(&mut self.plan_is_stale) | std::mem::take(&mut self.contacts.changed) | (self.steps == 0);
        if is_stale {
            self.rebuild_plan();
        }
        let Self { settings, bodies, contacts, joints, contact_colours, plan, .. } = self;
        let inputs = SelectionInputs { settings, bodies, contacts, joints, colouring: contact_colours, plan };
        if self.selection.review(&inputs, self.steps, is_stale, &self.pool) {
            self.rebuild_plan();
        }
    }

    fn rebuild_plan(&mut self) {
        let Self { bodies, contacts, joints, contact_colours, joint_colours, selection, .. } = self;
        let held = self.mouse_joint.map(|held| held.body);
        let treatments = &selection.treatments;
        let sources = Sources { bodies, contacts, joints, contact_colours, joint_colours, held, treatments };
        self.plan.rebuild(&sources, &self.pool);
    }

    pub(super) fn apply_fields(&mut self) {
        let time = self.time();
        self.fields.load_bodies(&mut self.bodies, &self.settings, time);
    }

    pub(super) fn solve_constraints(&mut self, trace: Option<&Trace>) {
        let Self { settings, bodies, contacts, joints, plan, .. } = self;
        let Scratch(impacts) = &mut self.impacts;
        let Scratch(solvers) = &mut self.solvers;
        let passes_impacts_on = matches!(settings.solver, Solver::Auto | Solver::Global);
        if passes_impacts_on {
            impacts.resolve(settings, bodies, contacts, plan);
        }
        let problem = Problem {
            settings,
            bodies,
            plan,
            joints_of: &joints.by_body,
            joint_edges: &joints.edges,
            mouse_joint: self.mouse_joint.as_ref(),
            budget_scale: self.selection.budget_scale,
            trace,
        };
        solvers.solve(&problem, &mut contacts.manifolds, &mut joints.states, &self.pool);
        if passes_impacts_on {
            impacts.correct(&mut solvers.displacements);
        }
        self.selection.charge(settings, plan, &solvers.spent, self.steps);
    }
}
