//! Bad values, stale handles, and bodies that stray.

use crate::physics::fixture::*;

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, Error>, expected: &str) {
    assert!(matches!(result, Err(Error::Invalid { key, .. }) if key == expected), "`{expected}` gave {result:?}");
}

#[test]
fn a_bad_body_is_refused_by_the_name_of_its_value_and_changes_nothing() {
    let mut rig = Rig::new(Solver::Auto);
    let id = rig.add(cube(1.0));
    for bad in [f32::NAN, f32::INFINITY, -1e30] {
        let cases = [
            ("size", block(1.0, bad, 1.0)),
            ("size", cube(0.0)),
            ("radius", ball(bad)),
            ("length", BodyDef::new(Shape::Capsule { radius: 1.0, length: bad })),
            ("radius", BodyDef::new(Shape::Cylinder { radius: bad, length: 1.0 })),
            ("length", BodyDef::new(Shape::Cylinder { radius: 1.0, length: 0.0 })),
            ("position", cube(1.0).at(0.0, 0.0, bad.into())),
            ("rotation", cube(1.0).with(|def| def.rotation.x = bad)),
            ("rotation", cube(1.0).with(|def| def.rotation.w = 0.0)),
            ("velocity", cube(1.0).moving(Vec3::splat(bad))),
            ("angular_velocity", cube(1.0).spinning(Vec3::splat(bad))),
            ("mass", cube(1.0).weighing(bad)),
            ("mass", cube(1.0).weighing(0.0)),
            ("density", cube(1.0).with(|def| def.mass = Mass::Density(bad))),
            ("friction", cube(1.0).rough(bad)),
            ("restitution", cube(1.0).bouncy(bad)),
            ("restitution", cube(1.0).bouncy(1.01)),
            ("linear_damping", cube(1.0).with(|def| def.linear_damping = bad)),
            ("angular_damping", cube(1.0).with(|def| def.angular_damping = bad)),
            ("rolling_resistance", cube(1.0).with(|def| def.rolling_resistance = bad)),
        ];
        for (key, def) in cases {
            assert_refused(rig.add_body(def.clone()), key);
            assert_refused(rig.update_body(id, def), key);
        }
    }
    assert_eq!((rig.stats().bodies, rig.get(id).to_def()), (1, cube(1.0)));
}

#[test]
fn a_push_or_a_move_that_is_no_number_is_refused_and_changes_nothing() {
    let mut rig = Rig::new(Solver::Auto);
    rig.weightless();
    let (id, ground) = (rig.add(cube(1.0)), rig.add(floor().at(0.0, -9.0, 0.0)));
    assert_refused(rig.apply_force(id, Vec3::NAN, DVec3::ZERO), "force");
    assert_refused(rig.apply_force(id, Vec3::X, DVec3::NAN), "point");
    assert_refused(rig.apply_impulse(id, Vec3::INFINITY, DVec3::ZERO), "impulse");
    assert_refused(rig.apply_torque(id, Vec3::NAN), "torque");
    assert_refused(rig.set_velocity(id, Vec3::X, Vec3::NAN), "angular_velocity");
    assert_refused(rig.set_pose(id, Pose { position: DVec3::X, rotation: Quat::NAN }), "rotation");
    assert_refused(rig.grab(id, DVec3::NAN), "point");
    assert_refused(rig.grab(ground, DVec3::ZERO), "kind");
    rig.step();
    assert_eq!((rig.get(id).to_def(), rig.hand()), (cube(1.0), None));
}

#[test]
fn bad_settings_are_refused_and_the_old_ones_stay() {
    type Spoil = fn(&mut Settings);
    let cases: [(&str, Spoil); 6] = [
        ("gravity", |settings| settings.gravity.y = f32::NAN),
        ("rate", |settings| settings.rate = 0.0),
        ("rate", |settings| settings.rate = f64::INFINITY),
        ("iterations", |settings| settings.iterations = Some(0)),
        ("substeps", |settings| settings.substeps = Some(u32::MAX)),
        ("bound", |settings| settings.bound = -1.0),
    ];
    let mut world = World::default();
    for (key, spoil) in cases {
        let mut settings = Settings::default();
        spoil(&mut settings);
        assert_refused(World::new(settings), key);
        assert_refused(world.set_settings(settings), key);
        assert_eq!(*world.settings(), Settings::default());
    }
}

#[test]
fn a_stale_handle_is_refused_even_when_its_slot_is_in_use_again() {
    let mut rig = Rig::new(Solver::Auto);
    let stale = rig.add(cube(1.0));
    rig.remove_body(stale).unwrap();
    let successor = rig.add(ball(1.0));
    assert_eq!(successor.index(), stale.index());
    let results = [
        rig.remove_body(stale),
        rig.update_body(stale, cube(2.0)),
        rig.set_pose(stale, Pose::default()),
        rig.set_velocity(stale, Vec3::X, Vec3::X),
        rig.apply_impulse(stale, Vec3::X, DVec3::ZERO),
        rig.apply_force(stale, Vec3::X, DVec3::ZERO),
        rig.apply_torque(stale, Vec3::X),
        rig.wake(stale),
        rig.grab(stale, DVec3::ZERO),
    ];
    assert!(results.iter().all(|result| *result == Err(Error::NoSuchBody)), "{results:?}");
    assert!(rig.body(stale).is_none());
    assert_eq!(rig.get(successor).to_def(), ball(1.0));
}

#[test]
fn a_body_past_the_bound_is_reported_once_and_the_rest_carries_on() {
    every_solver(|mut rig| {
        rig.configure(|settings| settings.bound = 50.0);
        rig.add(slab(10.0, 1.0));
        let cubes = stack(&mut rig, DVec3::ZERO, 3, 1.0);
        let driven = rig.add(cube(1.0).at(0.0, 9.0, 0.0).of_kind(BodyKind::Kinematic).moving(30.0 * Vec3::Z));
        let fallen = rig.add(ball(0.5).at(20.0, 0.0, 0.0));
        let mut lost = Vec::new();
        for _ in 0..300 {
            rig.step();
            lost.extend(rig.lost_bodies().iter().map(|lost| (lost.body, lost.cause)));
        }
        assert_eq!(lost, [(driven, LossCause::OutOfBounds), (fallen, LossCause::OutOfBounds)]);
        assert!(rig.body(driven).is_none() && rig.body(fallen).is_none());
        rig.at_most("the stack's travel", rig.moved(&cubes[2]).length(), 0.01);
    });
}
