//! Changing a world while it runs.

use crate::physics::fixture::*;

#[test]
fn a_body_stops_and_falls_again_as_its_kind_changes() {
    every_solver(|mut rig| {
        let id = rig.add(cube(1.0));
        for (kind, speed) in [(BodyKind::Kinematic, G), (BodyKind::Static, 0.0), (BodyKind::Dynamic, G)] {
            if kind == BodyKind::Kinematic {
                rig.run(1.0);
            }
            let def = rig.get(id).to_def().of_kind(kind);
            rig.update_body(id, def).unwrap();
            rig.run(1.0);
            rig.near(format_args!("{kind:?}: speed"), -rig.velocity(id).y, speed, 1e-3);
        }
    });
}

#[test]
fn a_body_that_is_moved_collides_at_its_new_place_only() {
    every_solver(|mut rig| {
        rig.add(floor());
        let pedestal = rig.add(cube(1.0).at(0.0, 0.5, 0.0));
        rig.run(1.0);
        rig.set_pose(pedestal, Pose { position: DVec3::new(30.0, 0.5, 0.0), rotation: yaw(30.0) }).unwrap();
        let [old, new] = [0.0, 30.0].map(|x| rig.add(cube(0.5).at(x, 2.0, 0.0)));
        rig.run(2.0);
        rig.near("height at the old place", -rig.depth(old), 0.0, 0.01);
        rig.near("height at the new place", -rig.depth(new), 1.0, 0.01);
    });
}

/// Makes random edits, and keeps its own record of what should be in the world.
struct Editor {
    random: fastrand::Rng,
    specimens: Vec<Specimen>,
    bodies: Vec<BodyId>,
    joints: Vec<(JointId, [BodyId; 2])>,
    old_bodies: Vec<BodyId>,
    old_joints: Vec<JointId>,
}

impl Editor {
    fn new_body(&mut self) -> BodyDef {
        let place = Vec3::from([(); 3].map(|()| self.random.f32())) * Vec3::new(6.0, 2.0, 6.0) + 0.5 * Vec3::Y;
        let def = self.random.choice(&self.specimens).unwrap().body().turned(askew(self.random.usize(..100)));
        def.shifted(place).with(|def| (def.linear_damping, def.angular_damping) = (2.0, 4.0))
    }

    fn add(&mut self, rig: &mut Rig) {
        let id = rig.add(self.new_body());
        self.bodies.push(id);
    }

    fn forget(&mut self, id: BodyId) {
        self.bodies.retain(|&body| body != id);
        self.old_bodies.push(id);
        self.old_joints.extend(self.joints.extract_if(.., |(_, ends)| ends.contains(&id)).map(|(joint, _)| joint));
    }

    fn edit(&mut self, rig: &mut Rig) {
        if self.bodies.len() < 25 {
            return self.add(rig);
        }
        let [id, other] = [(); 2].map(|()| *self.random.choice(&self.bodies).unwrap());
        let def = rig.get(id).to_def().moving(Vec3::ZERO).spinning(Vec3::ZERO);
        match self.random.u8(..8) {
            0 if self.bodies.len() < 40 => self.add(rig),
            0 | 1 => {
                rig.remove_body(id).unwrap();
                self.forget(id);
            }
            2 => rig.update_body(id, def.of_kind(self.random.choice(BodyKind::NAMED).unwrap().1)).unwrap(),
            3 => rig.update_body(id, def.with(|def| def.shape = self.new_body().shape)).unwrap(),
            4 | 5 if id != other => {
                let (kind, collide) = (self.random.choice(JointKind::NAMED).unwrap().1, self.random.bool());
                let anchor = rig.center(id).midpoint(rig.center(other));
                let joint = rig.link(kind, Some(other), id, anchor, Vec3::Y, |def| def.collide = collide);
                self.joints.push((joint, [id, other]));
            }
            6 if !self.joints.is_empty() => {
                let (joint, _) = self.joints.swap_remove(self.random.usize(..self.joints.len()));
                rig.remove_joint(joint).unwrap();
                self.old_joints.push(joint);
            }
            _ => rig.set_pose(id, Pose { position: self.new_body().position, rotation: def.rotation }).unwrap(),
        }
    }

    fn step(&mut self, rig: &mut Rig) {
        rig.step();
        rig.assert_consistent();
        // These bodies are damped, so only an explosion takes one 100 km.
        rig.check(format_args!("{:?} in step {}", rig.lost_bodies(), rig.steps()), rig.lost_bodies().is_empty());
        assert_eq!((rig.bodies().count(), rig.joints().count()), (self.bodies.len() + 1, self.joints.len()));
        assert!(rig.is_finite() && self.joints.iter().all(|&(joint, _)| rig.joint(joint).is_some()));
    }
}

#[test]
fn ten_thousand_edits_to_a_jointed_pile_leave_it_consistent() {
    every_solver(|mut rig| {
        rig.add(fixed(Shape::Mesh(terrain(60.0, 30, |_, _| 0.0))));
        let (bodies, joints, old_bodies, old_joints) = Default::default();
        let random = fastrand::Rng::with_seed(3);
        let mut editor = Editor { random, specimens: specimens(), bodies, joints, old_bodies, old_joints };
        let mut edits_with_sleepers = 0;
        for edit in 1..=10_000 {
            edits_with_sleepers += u32::from(rig.bodies().any(|body| body.is_asleep()));
            editor.edit(&mut rig);
            rig.assert_consistent();
            let steps = if edit % 2500 == 500 { 120 } else { u32::from(editor.random.u8(..20) == 0) };
            for _ in 0..steps {
                editor.step(&mut rig);
            }
        }
        assert!(edits_with_sleepers > 20, "only {edits_with_sleepers} edits met sleeping bodies");
        assert!(editor.old_bodies.len() > 500 && editor.old_joints.len() > 500);
        assert!(editor.old_bodies.iter().all(|&id| rig.remove_body(id).is_err()));
        assert!(editor.old_joints.iter().all(|&id| rig.remove_joint(id).is_err()));
    });
}
