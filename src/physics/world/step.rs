//! One step, from start to finish.

use std::time::Instant;

use super::World;
use crate::physics::body::PROXY_PADDING;
use crate::physics::collision::{Layer, Verdict, max_pairs};
use crate::physics::dynamics::Trajectory;
use crate::physics::island::{Sources, put_still_islands_to_sleep};
use crate::physics::parallel::Scratch;
use crate::physics::settings::{Ccd, Solver};
use crate::physics::solver::{Inputs, Problem, Trace};

impl World {
    /// Advances the world by `1 / rate` seconds.
    pub fn step(&mut self) {
        self.traced_step(None);
    }

    pub(super) fn traced_step(&mut self, trace: Option<&Trace>) {
        let mut clock = Instant::now();
        let mut lap = || {
            let start = std::mem::replace(&mut clock, Instant::now());
            clock - start
        };
        self.pool.0.resize(self.threads);
        self.apply_edits();
        self.tighten_joints();
        self.tidy_awake();
        let kinematic_reach = self.prepare_ccd();
        let room = max_pairs(self.bodies.handles.len()).saturating_sub(self.contacts.pair_count());
        self.broad_phase.search(&self.pool.0, room, |pair| self.contacts.add_pair(pair, &mut self.bodies));
        let broad_phase = lap();

        self.tidy_awake();
        self.contacts.update(
            &self.settings,
            &mut self.bodies,
            &self.joints,
            &self.broad_phase,
            &mut self.colouring,
            &self.pool.0,
        );
        self.broad_phase.finish_search();
        self.edits.extend(self.broad_phase.cut_short.iter().map(|&body| (body, Verdict::Drop)));
        self.tidy_awake();
        self.find_events();
        if self.sweeps.is_some() {
            self.contacts.note_loaded_points();
        }
        let narrow_phase = lap();

        self.update_plan();
        let time = self.time();
        self.fields.load_bodies(&mut self.bodies, &self.settings, time);
        self.solve(trace);
        let solve = lap();

        let pushed_awake = self.step_matter();
        let matter = lap();

        let any_drowsy = self.advance(kinematic_reach);
        self.review_joints();
        if any_drowsy {
            put_still_islands_to_sleep(&mut self.bodies, &self.plan);
        }
        for (index, velocity) in pushed_awake {
            self.bodies.get_mut(index).0.velocity = velocity;
            self.launch(index);
        }
        for index in 0..self.broken.len() {
            self.cut(self.broken[index].0.index);
        }
        for index in 0..self.lost.len() {
            self.remove(self.lost[index].body.0.index);
        }
        self.steps += 1;
        self.stage_times = [broad_phase, narrow_phase, solve, matter, lap(), self.pool.0.take_parallel_time()];
    }

    /// Simulated seconds since the start.
    pub(crate) fn time(&self) -> f64 {
        self.steps as f64 / self.settings.rate
    }

    fn update_plan(&mut self) {
        let stale =
            std::mem::take(&mut self.plan_is_stale) | std::mem::take(&mut self.contacts.changed) | (self.steps == 0);
        let Self { settings, bodies, contacts, joints, colouring, plan, selection, pool: Scratch(pool), .. } = self;
        let held = self.grip.map(|grip| grip.body);
        if stale {
            plan.rebuild(&Sources { bodies, contacts, joints, held, treatments: &selection.treatments }, pool);
        }
        if selection.review(&Inputs { settings, bodies, contacts, joints, colouring, plan }, self.steps, stale, pool) {
            plan.rebuild(&Sources { bodies, contacts, joints, held, treatments: &selection.treatments }, pool);
        }
    }

    fn solve(&mut self, trace: Option<&Trace>) {
        let Self {
            settings, bodies, contacts, joints, plan, impacts: Scratch(impacts), solvers: Scratch(solvers), ..
        } = self;
        let passes_impacts_on = matches!(settings.solver, Solver::Auto | Solver::Global);
        if passes_impacts_on {
            impacts.resolve(settings, bodies, contacts, plan);
        }
        let joints_of = &joints.by_body;
        let ties = &joints.ties;
        let grip = self.grip.as_ref();
        let budget_scale = self.selection.budget_scale;
        let problem = Problem { settings, bodies, plan, joints_of, ties, grip, budget_scale, trace };
        solvers.solve(&problem, &mut contacts.manifolds, &mut joints.states, &self.pool.0);
        if passes_impacts_on {
            impacts.correct(&mut solvers.displacements);
        }
        self.selection.settle_accounts(
            settings,
            plan,
            solvers.spent.iter_mut().map(|spent| *spent.get_mut()),
            self.steps,
        );
    }

    fn tidy_awake(&mut self) {
        if self.bodies.tidy_awake() {
            self.contacts.sort_by_activity(&self.bodies);
            self.plan_is_stale = true;
        }
    }

    /// Returns the reach of the fastest kinematic body, if sweeps need it.
    fn prepare_ccd(&mut self) -> f32 {
        let mut fastest = 0.0_f32;
        match self.settings.ccd {
            Ccd::Toi => {
                for rank in 0..self.bodies.kinematic.len() {
                    fastest = fastest.max(self.clear_the_way(self.bodies.kinematic[rank]));
                }
            }
            Ccd::Speculative => {
                for rank in 0..self.bodies.awake.len() {
                    self.clear_the_way(self.bodies.awake[rank]);
                }
            }
            Ccd::Clamp => {
                for &index in &self.bodies.awake {
                    let body = &mut self.bodies.states[index as usize];
                    let frame = &self.bodies.frames[index as usize];
                    if frame.is_dynamic() {
                        body.velocity = body.velocity.slowed_to(frame.speed_limit(&self.settings));
                    }
                }
            }
            Ccd::Off => {}
        }
        fastest
    }

    /// Stretches a body's box over its path, so that whatever is there finds it. A fast kinematic body
    /// also wakes what it may strike. Returns the body's reach.
    fn clear_the_way(&mut self, index: u32) -> f32 {
        let path = Trajectory::steady(index, self.bodies.get(index), self.settings.time_step());
        let margin = path.frame.margin();
        let reach = path.reach();
        let kinematic = !path.frame.is_dynamic();
        if !path.body.collidable {
            return 0.0;
        }
        let bounds = path.bounds().padded(margin);
        if self.broad_phase.bounds(index).room_around(&bounds) < 0.0 {
            self.broad_phase.set_bounds(index, bounds.padded(PROXY_PADDING));
            self.bodies.get_mut(index).0.refit_at = 0.0;
        }
        if kinematic && reach > 0.5 * margin {
            self.broad_phase.query(Layer::Dynamic, &bounds, |body| self.bodies.wake(body));
        }
        reach
    }
}

#[cfg(test)]
mod tests {
    use glam::{DVec3, Vec3};

    use super::*;
    use crate::physics::solver::Solvers;
    use crate::physics::{BodyDef, BodyKind, Choice, JointDef, JointKind, Motor, Settings, Shape};

    #[test]
    fn every_simd_width_gives_the_same_motion() {
        let mut start = World::new(Settings { solver: Solver::SoftStep, ..Settings::default() }).unwrap();
        start
            .add_body(BodyDef::new(Shape::cuboid(500.0, 1.0, 20.0)).at(0.0, -0.5, 0.0).of_kind(BodyKind::Static))
            .unwrap();
        for (lane, &(_, kind)) in (0..100).zip(JointKind::NAMED.iter().cycle()) {
            let x = 2.0 * f64::from(lane);
            let velocity = Vec3::Z * 0.02 * lane as f32;
            let [below, above] = [0.5, 1.5].map(|y| {
                start
                    .add_body(BodyDef { velocity, ..BodyDef::new(Shape::cuboid(1.0, 1.0, 1.0)).at(x, y, 0.0) })
                    .unwrap()
            });
            let mut def =
                JointDef::new(kind, start.body(below), start.body(above).unwrap(), DVec3::new(x, 1.0, 0.0), Vec3::Y)
                    .unwrap();
            def.motor = matches!(kind, JointKind::Hinge | JointKind::Slider).then_some(Motor::at_speed(1.0, 1e5));
            start.add_joint(def).unwrap();
        }
        let end = |solvers| {
            let mut world = World { solvers: Scratch(solvers), ..start.clone() };
            (0..30).for_each(|_| world.step());
            world.bodies().map(|body| body.pose().to_world(Vec3::ONE)).collect::<Vec<_>>()
        };
        let ends: Vec<_> = Solvers::every_width().map(end).collect();
        assert!(ends[0][200].z > 1.1, "the last pair has slid");
        for other in &ends[1..] {
            assert!(other.iter().zip(&ends[0]).all(|(a, b)| a.distance(*b) < 1e-3));
        }
    }
}
