use topple::physics::{DVec3, JointKind, Motor, Spring, Vec3};
use topple::scene::{Group, Key, Keys, Scene, SceneJoint, Stage};

use crate::scene::{BALL, SAMPLE, assert_refused, named, parse, run};

/// A ball `a` at the origin, a ball `b` of 1 kg 2 m below it, and a joint with these lines.
fn pair(lines: &str) -> String {
    let b = format!("[[body]]\nname = 'b'\n{BALL}\nposition = [0, -2, 0]\nangles = [10, 20, 30]\nmass = 1");
    format!("[[body]]\nname = 'a'\nkind = 'static'\n{BALL}\n{b}\n[[joint]]\n{lines}")
}

fn stage(lines: &str) -> Stage {
    parse(&pair(&format!("bodies = ['a', 'b']\n{lines}"))).build().unwrap()
}

fn coordinate(stage: &Stage) -> f32 {
    stage.world.joints().next().unwrap().coordinate()
}

#[test]
fn every_joint_key_is_read() {
    let scene = parse(SAMPLE);
    let [.., hinge, rope, ball, slider, fixed] = &scene.joints[..] else { panic!() };
    assert_eq!(
        (&*hinge.name, hinge.def.kind, hinge.def.base, &*scene.bodies[hinge.def.body].name),
        ("pivot", JointKind::Hinge, None, "mace")
    );
    assert_eq!((hinge.def.base_frame.position, hinge.def.body_frame.position), (DVec3::new(70.0, 4.0, 0.0), -DVec3::Y));
    assert!((hinge.def.base_frame.rotation * Vec3::X).abs_diff_eq(Vec3::Z, 1e-6));
    let radians = |degrees: f64| degrees.to_radians() as f32;
    assert_eq!((hinge.def.limits, hinge.def.turns), (Some([-45.0, 270.0].map(radians)), 1));
    assert_eq!(hinge.def.motor, Some(Motor::to_position(radians(30.0), 2.0, 500.0)));
    assert_eq!(hinge.binding.map(|binding| (binding.keys, binding.idle_force)), Some(([Key::J, Key::L], Some(5.0))));
    assert_eq!(hinge.def.spring, Some(Spring::new(radians(10.0), 40.0, 3.0)));
    assert_eq!((hinge.def.break_force, hinge.def.break_torque, hinge.def.collide), (Some(9e6), Some(8e6), false));
    assert_eq!((rope.def.limits, rope.def.body_frame.position, rope.def.collide), (Some([0.0, 5.0]), DVec3::Y, true));
    assert_eq!((ball.def.swing_limit, ball.def.base_frame.position), (Some(radians(40.0)), DVec3::Y));
    assert_eq!((slider.def.limits, fixed.def.kind, fixed.def.base), (Some([0.0, 0.5]), JointKind::Fixed, Some(0)));
    assert!(scene.to_toml().contains("limits = [-45, 270]\n"));
}

#[test]
fn a_distance_joint_is_a_rod_a_rope_or_a_spring() {
    for (lines, length) in [
        ("", 2.0),
        ("length = 1.5", 1.5),
        ("kind = 'rope'\nlength = 3", 3.0),
        ("limits = [1, 2.5]", 2.5),
        ("spring = { stiffness = 98.1, damping = 10 }", 2.1),
        ("anchor = [0, -0.5, 0]\nsecond_anchor = [0, -1.5, 0]", 1.0),
    ] {
        let mut stage = stage(&format!("type = 'distance'\n{lines}"));
        run(&mut stage, 180);
        assert!((coordinate(&stage) - length).abs() < 0.01, "{lines}: {}", coordinate(&stage));
    }
}

#[test]
fn keys_run_a_motor_each_way_and_wake_it() {
    let mut stage = stage("type = 'hinge'\nmotor = { position = 45, keys = ['left', 'right'] }");
    assert_eq!(stage.bound_keys().iter().collect::<Vec<_>>(), [Key::Left, Key::Right]);
    assert_eq!(stage.driven_body(), None);
    for (held, degrees) in [(&[][..], 0.0), (&[Key::Left], 45.0), (&[Key::Right, Key::Up], -45.0), (&[], 0.0)] {
        stage.set_held_keys(held.iter().copied().collect());
        run(&mut stage, 120);
        assert!((coordinate(&stage).to_degrees() - degrees).abs() < 0.5, "{held:?}: {}", coordinate(&stage));
    }
    stage.remove(named(&stage, "b")[0].id()).unwrap();
    stage.set_held_keys(Keys::default().with(Key::Left));
    assert!(stage.bound_keys().is_empty());
}

#[test]
fn a_joint_saved_in_mid_motion_carries_on_to_the_same_stop() {
    for (lines, stop) in [
        (
            "type = 'hinge'\nlimits = [0, 630]\nmotor = { speed = 8, max_force = 50, keys = ['i', 'k'] }",
            630f32.to_radians(),
        ),
        (
            "type = 'slider'\naxis = [1, 1, 0]\nlimits = [0, 2]\nmotor = { speed = 1.5, max_force = 50, keys = ['i', 'k'] }",
            2.0,
        ),
        ("type = 'distance'\nspring = { stiffness = 9.81, damping = 4 }", 3.0),
    ] {
        let mut stage = stage(lines);
        stage.set_held_keys(Keys::default().with(Key::I));
        run(&mut stage, 60);
        stage.set_held_keys(Keys::default());
        let mut reopened = parse(&stage.to_scene().to_toml()).build().unwrap();
        assert!((coordinate(&reopened) - coordinate(&stage)).abs() < 1e-4, "{lines}");
        reopened.set_held_keys(Keys::default().with(Key::I));
        run(&mut reopened, 200);
        assert!((coordinate(&reopened) - stop).abs() < 0.02, "{lines}: {}", coordinate(&reopened));
    }
}

#[test]
fn a_joint_that_breaks_gives_a_notice_and_is_not_saved() {
    for (name, notice) in [("name = 'weld'", "the joint `weld` broke"), ("", "the joint of `b` to `a` broke")] {
        let mut stage = stage(&format!("type = 'fixed'\nbreak_force = 5\n{name}"));
        assert_eq!((0..10).flat_map(|_| stage.step()).collect::<Vec<_>>(), [notice]);
        assert_eq!(stage.to_scene().joints, []);
    }
}

#[test]
fn a_group_with_a_bad_joint_adds_nothing() {
    let mut stage = Scene::default().build().unwrap();
    let mut group = Group::from(parse(SAMPLE).bodies[..2].to_vec());
    group.joints.push(SceneJoint::new(JointKind::Ball, Some(0), 2));
    assert!(stage.add_group(&group).is_err() && stage.bodies().is_empty());
    group.joints[0].def.body = 1;
    let ids = [stage.add_group(&group).unwrap(), stage.add_group(&group).unwrap()];
    assert_eq!(stage.world.joints().map(|joint| joint.to_def().body).collect::<Vec<_>>(), [ids[0][1], ids[1][1]]);
}

#[test]
fn a_bad_joint_is_refused_with_its_cause() {
    for (bodies, cause) in [
        ("['a', 'B']", "unknown body `B`; did you mean `b`?"),
        ("['b', 'b']", "two different bodies"),
        ("[]", "one or two names"),
        ("'b'", "one or two names"),
    ] {
        assert_refused(&pair(&format!("type = 'ball'\nbodies = {bodies}")), cause);
    }
    for (lines, cause) in [
        ("type = 'hing'", "did you mean `hinge`"),
        ("type = 'hinge'\naxis = [0, 0, 0]", "must not be zero"),
        ("type = 'hinge'\nlimits = [90, 10]", "lower number first"),
        ("type = 'hinge'\nswing_limit = 10", "unknown key `swing_limit`"),
        ("type = 'ball'\nswing_limit = 200", "between 0 and 180"),
        ("type = 'ball'\nbreak_force = -1", "`break_force`"),
        ("type = 'ball'\nanchor = [0, 0, 0]\nframes = [{}, {}]", "not both"),
        ("type = 'slider'\nmotor = { sped = 1 }", "did you mean `speed`"),
        ("type = 'slider'\nmotor = { max_force = -1 }", "must be between"),
        ("type = 'slider'\nmotor = { keys = ['w', 's'] }", "up, down, left, right"),
        ("type = 'slider'\nmotor = { keys = ['up'] }", "two different keys"),
        ("type = 'slider'\nmotor = { keys = ['up', 'down'], idle_force = -1 }", "`idle_force`"),
        ("type = 'slider'\nspring = { damping = 1 }", "no `stiffness`"),
        ("type = 'slider'\nspring = { stiffness = -1 }", "must be between"),
        ("type = 'distance'\nkind = 'spring'", "stiffness"),
        ("type = 'distance'\nmotor = { position = 1, keys = ['u', 'o'] }", "cannot reverse a length"),
        ("type = 'distance'\nlength = -1", "between 0 and"),
    ] {
        assert_refused(&pair(&format!("bodies = ['a', 'b']\n{lines}")), cause);
    }
    assert!(crate::scene::refusal(&pair("type = 'distance'\nbodies = ['b']")).cause().contains("needs an `anchor`"));
}
