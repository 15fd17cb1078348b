//! One step, from start to finish.

mod advance;
mod collide;
mod shatter;
mod solve;

pub(crate) use self::advance::Moves;
use web_time::Instant;

use super::World;
use crate::physics::island::put_still_islands_to_sleep;
use crate::physics::math::Spatial;
use crate::physics::solver::Trace;

impl World {
    /// Advances the world by `1 / rate` seconds.
    pub fn step(&mut self) {
        self.traced_step(None);
    }

    pub(super) fn traced_step(&mut self, trace: Option<&Trace>) {
        let mut start = Instant::now();
        let mut lap = || std::mem::replace(&mut start, Instant::now()).elapsed();

        self.splits.clear();
        self.overloads.relieve(&mut self.joints.states, &mut self.contacts.manifolds);
        self.apply_edits();
        self.fire_thrusters();
        self.joints.refresh_transmissions(&self.bodies, self.settings.time_step());
        self.tighten_joints();
        let mut kinematic_reach = self.find_pairs();
        self.timings.broad_phase = lap();

        self.find_contacts();
        self.find_events();
        self.review_surfaces();
        self.timings.narrow_phase = lap();

        self.plan_islands();
        self.apply_fields();
        self.solve_constraints(trace);
        self.solve_whole_islands();
        if self.shatter_struck_bodies() {
            kinematic_reach = self.solve_with_pieces();
        }
        self.timings.solve = lap();

        let pushed = self.step_matter();
        self.timings.matter = lap();

        self.sweep_fast_bodies(kinematic_reach);
        let any_drowsy = self.move_bodies();
        self.move_struck_sleepers();
        self.review_joints();
        self.sleep_and_wake(any_drowsy, pushed);
        self.remove_broken_and_lost();
        self.timings.finish = lap();

        self.timings.parallel = self.pool.take_parallel_time();
        self.steps += 1;
    }

    /// Nothing has moved yet, so the step can be solved again. Returns what `find_pairs` does.
    fn solve_with_pieces(&mut self) -> f32 {
        self.apply_edits();
        self.joints.refresh_transmissions(&self.bodies, 0.0);
        let kinematic_reach = self.find_pairs();
        self.find_contacts();
        self.plan_islands();
        self.solve_constraints(None);
        self.solve_whole_islands();
        kinematic_reach
    }

    /// Simulated seconds since the start.
    pub(crate) fn time(&self) -> f64 {
        self.steps as f64 / self.settings.rate
    }

    fn sleep_and_wake(&mut self, any_drowsy: bool, pushed: Vec<(u32, Option<Spatial>)>) {
        self.matter.settle((&mut self.bodies, &self.broad_phase, &self.plan), &self.settings, self.steps + 1);
        // What matter presses on sleeps only with it.
        pushed.iter().for_each(|&(index, _)| self.bodies.frames[index as usize].drowsy = false);
        if any_drowsy {
            put_still_islands_to_sleep(&mut self.bodies, &self.plan);
        }
        for (index, velocity) in pushed.into_iter().filter_map(|(index, velocity)| Some((index, velocity?))) {
            self.bodies.get_mut(index).0.velocity = velocity;
            self.launch(index);
        }
    }

    fn remove_broken_and_lost(&mut self) {
        for index in 0..self.broken.len() {
            self.destroy_joint(self.broken[index].0.index);
        }
        for index in 0..self.lost.len() {
            self.remove(self.lost[index].body.0.index);
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::{DVec3, Vec3};

    use super::*;
    use crate::physics::math::at_every_simd_level;
    use crate::physics::{BodyDef, BodyKind, Choice, JointDef, JointKind, Motor, Settings, Shape, Solver};

    #[test]
    fn every_simd_width_gives_the_same_motion() {
        let mut start = World::new(Settings { solver: Solver::SoftStep, ..Settings::default() }).unwrap();
        let floor = BodyDef::new(Shape::cuboid(500.0, 1.0, 20.0)).at(0.0, -0.5, 0.0);
        start.add_body(floor.of_kind(BodyKind::Static)).unwrap();
        for (lane, &(_, kind)) in (0..100).zip(JointKind::NAMED.iter().cycle()) {
            let x = 2.0 * f64::from(lane);
            let velocity = Vec3::Z * 0.02 * lane as f32;
            let cube = BodyDef { velocity, ..BodyDef::new(Shape::cuboid(1.0, 1.0, 1.0)) };
            let [below, above] = [0.5, 1.5].map(|y| start.add_body(cube.clone().at(x, y, 0.0)).unwrap());
            let anchor = DVec3::new(x, 1.0, 0.0);
            let mut def = JointDef::new(kind, start.body(below), start.body(above).unwrap(), anchor, Vec3::Y).unwrap();
            def.motor = matches!(kind, JointKind::Hinge | JointKind::Slider).then_some(Motor::at_speed(1.0, 1e5));
            start.add_joint(def).unwrap();
        }
        start.set_threads(1);
        let ends = at_every_simd_level(|| {
            let mut world = start.clone();
            (0..30).for_each(|_| world.step());
            world.bodies().map(|body| body.pose().to_world(Vec3::ONE)).collect::<Vec<_>>()
        });
        assert!(ends[0].1[200].z > 1.1, "the last pair has slid");
        ends.iter().for_each(|(level, end)| assert!(*end == ends[0].1, "{level:?}"));
    }
}
