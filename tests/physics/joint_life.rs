//! Making, breaking and refusing joints.

use crate::physics::fixture::*;

/// Runs for a second, and returns the joints that were reported broken.
fn breakages(rig: &mut Rig) -> Vec<JointId> {
    let step = |_| {
        rig.step();
        rig.broken_joints().to_vec()
    };
    (0..60).flat_map(step).collect()
}

#[test]
fn a_joint_breaks_once_under_more_than_its_breaking_force_and_holds_under_less() {
    every_solver(|rig| {
        for (kind, strength) in pairs(joint_kinds(), [0.8, 1.5]) {
            rig.variant(format_args!("{kind:?} at {strength}"), |rig| {
                let load = rig.subject("load", cube(0.5).weighing(10.0));
                let joint =
                    rig.link(kind, None, load.id, Vec3::Y, Vec3::X, |def| def.break_force = Some(strength * 10.0 * G));
                let (broken, weak) = (breakages(rig), strength < 1.0);
                rig.check(format_args!("broken: {broken:?}"), broken == if weak { vec![joint] } else { vec![] });
                rig.check("the handle disagrees", rig.joint(joint).is_none() == weak);
                rig.near("speed", -rig.velocity(load.id).y, if weak { G } else { 0.0 }, 0.1 * G);
            });
        }
    });
}

#[test]
fn a_cantilever_breaks_under_more_than_its_breaking_torque_and_holds_under_less() {
    every_solver(|rig| {
        for (kind, strength) in pairs([JointKind::Fixed, JointKind::Hinge, JointKind::Slider], [0.8, 2.0]) {
            rig.variant(format_args!("{kind:?} at {strength}"), |rig| {
                let beam = rig.add(block(4.0, 0.5, 0.5).at(2.0, 0.0, 0.0).weighing(1.0));
                let joint =
                    rig.link(kind, None, beam, Vec3::ZERO, Vec3::X, |def| def.break_torque = Some(strength * 2.0 * G));
                let broken = breakages(rig);
                rig.check(format_args!("broken: {broken:?}"), broken.contains(&joint) == (strength < 1.0));
                if let Some(joint) = rig.joint(joint) {
                    rig.near_vector("torque", joint.torque(), 2.0 * G * Vec3::Z, 0.05 * G);
                }
            });
        }
    });
}

#[test]
fn joined_bodies_collide_only_if_asked_to_and_again_once_parted() {
    velocity_solvers(|mut rig| {
        let table = rig.add(slab(4.0, 10.0));
        let id = rig.add(cube(1.0).raised_to(0.0));
        let rail = rig.link(JointKind::Slider, Some(table), id, Vec3::ZERO, Vec3::Y, |def| {
            (def.collide, def.limits) = (true, Some([-0.3, 1.0]));
        });
        rig.run(2.0);
        rig.near("depth while they collide", rig.depth(id), 0.0, 0.005);
        let mut def = rig.joint(rail).unwrap().to_def();
        def.collide = false;
        rig.update_joint(rail, def).unwrap();
        rig.run(2.0);
        rig.near("depth while they do not", rig.depth(id), 0.3, 0.005);
        rig.remove_joint(rail).unwrap();
        rig.run(2.0);
        rig.near("depth with no joint", rig.depth(id), 0.0, 0.005);
    });
}

#[test]
fn a_sleeping_body_falls_when_its_joint_or_what_it_hangs_from_is_deleted() {
    every_solver(|rig| {
        for (kind, whole_hook) in pairs(joint_kinds(), [false, true]) {
            rig.variant(kind.name(), |rig| {
                let [hook, load] =
                    [fixed(Shape::cuboid(0.1, 0.1, 0.1)).at(0.0, 3.0, 0.0), cube(0.5)].map(|def| rig.add(def));
                let joint = rig.link(kind, Some(hook), load, Vec3::Y, Vec3::X, |_| ());
                let def = rig.joint(joint).unwrap().to_def();
                rig.run(2.0);
                rig.check("it never slept", rig.get(load).is_asleep());
                if whole_hook { rig.remove_body(hook) } else { rig.remove_joint(joint) }.unwrap();
                rig.step();
                rig.near("speed", -rig.velocity(load).y, G * STEP, 1e-3);
                rig.link(kind, None, load, Vec3::Y, Vec3::X, |_| ());
                assert!(
                    rig.joint(joint).is_none()
                        && rig.remove_joint(joint).is_err()
                        && rig.set_motor(joint, None).is_err()
                );
                assert!(rig.update_joint(joint, def.clone()).is_err());
                assert_eq!(rig.add_joint(def).is_err(), whole_hook);
            });
        }
    });
}

#[test]
fn a_distance_joint_whose_anchors_coincide_works() {
    type Change = fn(&mut JointDef);
    let spring: Change = |def| (def.limits, def.spring) = (None, Some(Spring::new(0.0, 100.0, 10.0)));
    let cases: [(&str, Change, f32); 4] = [
        ("rod of no length", |_| (), 0.0),
        ("rod of a metre", |def| def.limits = Some([1.0, 1.0]), 1.0),
        ("rope", |def| def.limits = Some([0.0, 1.0]), 1.0),
        ("spring", spring, 0.01 * G),
    ];
    every_solver(|rig| {
        for (name, change, length) in cases {
            rig.variant(name, |rig| {
                let id = rig.add(cube(0.5).weighing(1.0));
                rig.link(JointKind::Distance, None, id, Vec3::ZERO, Vec3::X, change);
                rig.run(4.0);
                rig.near("length", rig.center(id).length(), length, 0.01);
            });
        }
    });
}

#[test]
fn a_zero_axis_and_an_anchor_that_is_no_number_are_refused() {
    let mut rig = Rig::new(Solver::Auto);
    let id = rig.add(cube(1.0));
    for (kind, axis) in pairs([JointKind::Hinge, JointKind::Slider], [Vec3::ZERO, Vec3::NAN]) {
        let result = JointDef::new(kind, None, rig.get(id), DVec3::ZERO, axis);
        assert!(matches!(result, Err(Error::Invalid { key: "axis", .. })), "{result:?}");
    }
    assert!(JointDef::new(JointKind::Ball, None, rig.get(id), DVec3::NAN, Vec3::X).is_err());
    let rod = JointDef::rod(None, rig.get(id), [DVec3::NAN; 2]);
    assert!(rig.add_joint(rod).is_err());
}

#[test]
fn a_bad_joint_is_refused_and_changes_nothing() {
    let cases: [fn(&mut JointDef); 11] = [
        |def| def.base = Some(def.body),
        |def| def.limits = Some([1.0, -1.0]),
        |def| def.limits = Some([f32::NAN, 1.0]),
        |def| def.swing_limit = Some(f32::NAN),
        |def| def.motor = Some(Motor::at_speed(f32::NAN, 1.0)),
        |def| def.motor = Some(Motor::at_speed(1.0, -1.0)),
        |def| def.motor = Some(Motor::to_position(f32::INFINITY, 1.0, 1.0)),
        |def| def.spring = Some(Spring::new(0.0, -1.0, 0.0)),
        |def| def.break_force = Some(f32::NAN),
        |def| def.base_frame.position = DVec3::NAN,
        |def| def.body_frame.rotation = Quat::from_array([0.0; 4]),
    ];
    let mut rig = Rig::new(Solver::Auto);
    let id = rig.add(cube(1.0));
    let joint = rig.mount(JointKind::Ball, id, Vec3::X, |_| ());
    let good = rig.joint(joint).unwrap().to_def();
    for spoil in cases {
        let mut def = good.clone();
        spoil(&mut def);
        assert!(rig.add_joint(def.clone()).is_err() && rig.update_joint(joint, def.clone()).is_err(), "{def:?}");
    }
    assert!(rig.set_motor(joint, Some(Motor::at_speed(f32::NAN, 1.0))).is_err());
    assert_eq!(rig.joints().map(|joint| joint.to_def()).collect::<Vec<_>>(), [good]);
}
