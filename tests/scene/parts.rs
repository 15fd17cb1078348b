//! Gears, pulleys, universal joints and a body's rarer keys, in scene files.

use topple::physics::{JointKind, Lock, Vec3};
use topple::scene::{Key, Keys, Scene, Stage, builtin};

use crate::scene::{BALL, assert_refused, named, parse, run};

fn wheels(joint: &str) -> String {
    let body = |name: &str, x: i32| format!("[[body]]\nname = '{name}'\n{BALL}\nposition = [{x}, 0, 0]\n");
    let axle = |name: &str| format!("[[joint]]\ntype = 'hinge'\nname = '{name}-axle'\nbodies = ['{name}']\n");
    let tie = "[[joint]]\ntype = 'ball'\nname = 'tie'\nbodies = ['c']\n";
    format!("{}{}{}{}{}{tie}[[joint]]\n{joint}", body("a", 0), body("b", 3), body("c", 6), axle("a"), axle("b"))
}

const GEAR: &str = "type = 'gear'\njoints = ['a-axle', 'b-axle']\nratio = -2";

#[test]
fn each_new_joint_is_saved_as_it_is_at_the_start_and_in_motion() {
    for joint in [
        GEAR,
        "type = 'pulley'\nbodies = ['a', 'c']\nover = [[0, 4, 0], [6, 4, 0]]\nratio = 3\nlength = 20",
        "type = 'pulley'\nbodies = ['c']\nanchor = [0, 1, 0]\nover = [[0, 4, 0], [6, 4, 0]]",
        "type = 'universal'\nbodies = ['b', 'c']\naxis = [0, 1, 1]\nsecond_axis = [1, 0, 0]",
    ] {
        let mut stage = parse(&wheels(joint)).build().unwrap();
        for steps in [0, 20] {
            run(&mut stage, steps);
            let mut tidy = Scene::default();
            let scene = stage.to_scene();
            (tidy.bodies, tidy.joints) = (scene.bodies, scene.joints);
            assert_eq!(parse(&tidy.to_toml()).joints, tidy.joints, "{joint}");
        }
    }
}

#[test]
fn a_gear_may_come_first_and_follows_its_joints_when_they_are_renamed_or_lose_their_names() {
    let mut scene = parse(&format!("[[joint]]\n{GEAR}\n{}", wheels("type = 'ball'\nbodies = ['c']")));
    assert_eq!(
        (scene.joints[0].def.kind, scene.joints[0].def.base, scene.joints[0].def.body),
        (JointKind::Gear, Some(0), 1)
    );
    for name in ["spindle", "b-axle", ""] {
        scene.joints[1].name = name.to_owned();
        assert_eq!(parse(&scene.to_toml()).joints, scene.joints, "{name}");
    }
}

#[test]
fn a_wrong_part_is_refused_with_its_cause() {
    for (joint, cause) in [
        ("type = 'gear'\njoints = ['a-axle', 'b-axle']\nratio = 0", "ratio"),
        ("type = 'gear'\nratio = 2\njoints = ['a-axle', 'b-axel']", "b-axle"),
        ("type = 'gear'\nratio = 2\njoints = ['a-axle', 'tie']", "hinges or sliders"),
        ("type = 'gear'\nratio = 2\njoints = ['a-axle', 'a-axle']", "same bodies"),
        ("type = 'gear'\nratio = 2\njoints = ['a-axle']", "two names"),
        ("type = 'pulley'\nbodies = ['a', 'b']\nover = [[0, 4, 0], [3, 4, 0]]\nratio = -1", "ratio"),
        ("type = 'universal'\nbodies = ['a', 'b']\nsecond_axis = [1, 1, 0]", "square"),
    ] {
        assert_refused(&wheels(joint), cause);
    }
    for (line, cause) in [
        ("static_friction = 0.1", "`friction`"),
        ("lock = ['w']", "rx"),
        ("ignores = 'glass'", "a list"),
        ("center_of_mass = [0, 90, 0]", "middle"),
    ] {
        assert_refused(&format!("[[body]]\n{BALL}\n{line}"), cause);
    }
}

#[test]
fn a_bodys_rarer_keys_outlast_a_run_and_a_key_fires_its_thrust() {
    let keys = "layer = 'a'\nignores = ['b']\nsensor = true\nsurface_velocity = [1, 0, 0]\nstatic_friction = 0.9\n\
        center_of_mass = [0, 0.1, 0]\ngravity_scale = 0\nlock = ['z', 'rx']\nthrust = [4, 0, 0]\nthrust_key = 'j'";
    let scene = parse(&format!("[[body]]\nname = 'it'\n{BALL}\nmass = 2\n{keys}\n[[body]]\n{BALL}\nlock = []"));
    let mut stage = scene.build().unwrap();
    run(&mut stage, 60);
    let mut saved = Scene::default();
    saved.bodies = stage.to_scene().bodies;
    assert_eq!(parse(&saved.to_toml()).bodies[0], scene.bodies[0]);
    assert_eq!(scene.bodies[0].def.lock, [Lock::Z, Lock::Rx]);
    stage.set_held_keys(stage.bound_keys());
    assert_eq!(stage.held_keys(), Keys::default().with(Key::J));
    run(&mut stage, 30);
    assert!(stage.bodies()[0].velocity().abs_diff_eq(Vec3::X, 1e-5));
}

fn after(name: &str, keys: &[Key], steps: u32) -> Stage {
    let mut stage = builtin::find(name).unwrap().scene().unwrap().build().unwrap();
    stage.set_held_keys(keys.iter().copied().collect());
    run(&mut stage, steps);
    stage
}

#[test]
fn the_gearbox_turns_its_wheels_at_a_sixth_of_its_motor_and_a_brake_on_one_doubles_the_other() {
    let spins = |stage: &Stage| Vec::from_iter(named(stage, "wheel").iter().map(|wheel| wheel.angular_velocity().z));
    let mut stage = after("gearbox", &[], 120);
    assert!(spins(&stage).iter().all(|spin| (spin - 1.0).abs() < 0.01), "{:?}", spins(&stage));
    stage.set_held_keys(Keys::default().with(Key::Down));
    run(&mut stage, 120);
    assert!(spins(&stage)[0].abs() < 0.01 && (spins(&stage)[1] - 2.0).abs() < 0.02, "{:?}", spins(&stage));
}

#[test]
fn the_cranes_winch_lifts_three_times_what_it_can_pull() {
    let height = |keys: &[Key]| named(&after("crane", keys, 240), "load")[0].center_of_mass().y;
    assert!((height(&[Key::Up]) - height(&[]) - 1.0).abs() < 0.05);
}

#[test]
fn the_conveyor_sorts_tall_parcels_from_flat_ones() {
    let stage = after("sorter", &[], 1200);
    let [tall, flat] =
        ["tall", "flat"].map(|stem| Vec::from_iter(named(&stage, stem).iter().map(|it| it.center_of_mass())));
    // The side bin's near wall is at z = 0.43, and a parcel is 0.3 across at its narrowest.
    assert!(tall.len() == 4 && tall.iter().all(|it| it.z > 0.579 && it.x < 3.0 && it.y < 0.9), "{tall:?}");
    assert!(flat.len() == 4 && flat.iter().all(|it| it.x > 4.0 && it.y < 0.9), "{flat:?}");
}
