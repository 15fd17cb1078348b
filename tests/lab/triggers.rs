//! Triggers and breaking in a run: what they do, and that they rewind, replay, compare and save.

use topple::lab::{Command, Replay, Run};
use topple::scene::{Condition, Key, Keys, Scene, Trigger};

use crate::lab::{CUBE, FLOOR, body, open, parse, play, split, state};

/// A key drops a ball through a gate, which starts a wheel, whose turning sets off a charge under a vase.
const MACHINE: &str = r#"
body = [
    { name = "floor", kind = "static", shape = { type = "box", size = [100, 2, 100] }, position = [0, -1, 0] },
    { name = "ball", shape = { type = "sphere", radius = 0.1 }, position = [0, 3, 0] },
    { name = "gate", kind = "static", sensor = true, shape = { type = "box", size = [1, 0.2, 1] }, position = [0, 1.6, 0] },
    { name = "wheel", shape = { type = "cylinder", radius = 0.5, length = 0.1 }, position = [3, 1, 0] },
    { name = "vase", shape = { type = "box", size = [0.4, 0.4, 0.4] }, position = [-9, 0.2, 0], strength = 2000 },
]
joint = [
    { name = "hook", type = "fixed", bodies = ["ball"] },
    { name = "axle", type = "hinge", bodies = ["wheel"], axis = [0, 1, 0] },
]
probe = [{ name = "turn", quantity = "coordinate", of = "axle" }]
trigger = [
    { when = { key = "u" }, then = { release = "hook" } },
    { when = { enters = "gate" }, then = { motor = "axle", speed = 3, max_force = 1e4 }, once = true },
    { when = { probe = "turn", above = 1.5708 }, then = [{ explode = "vase", radius = 1 }, { message = "Bang" }] },
    { when = { time = 0.5, every = 1 }, then = { spawn = "ball", position = [9, 1, 0] } },
]
"#;

fn pressed() -> Run {
    let mut run = open(MACHINE);
    play(&mut run, 10);
    run.apply(Command::HoldKeys(Keys::default().with(Key::U))).unwrap();
    run.apply(Command::HoldKeys(Keys::default())).unwrap();
    run
}

fn count(run: &Run, stem: &str) -> usize {
    let stage = run.stage();
    stage.world.bodies().filter(|body| stage.name(body.id()).unwrap().starts_with(stem)).count()
}

#[test]
fn each_trigger_goes_off_when_physics_says() {
    let mut run = pressed();
    // The hook opens after step 11. A fall of 1.2 m takes 29.7 steps, and a quarter turn 31.4.
    play(&mut run, 30);
    assert_eq!(body(run.stage(), "wheel").angular_velocity().y, 0.0);
    play(&mut run, 3);
    assert!((body(run.stage(), "wheel").angular_velocity().y - 3.0).abs() < 1e-3);
    assert_eq!((play(&mut run, 28), count(&run, "vase")), (Vec::new(), 1));
    assert_eq!(play(&mut run, 4), ["the scene says: Bang"]);
    assert!(count(&run, "vase-") > 3);
    play(&mut run, 74);
    assert_eq!(count(&run, "ball"), 3);
    assert_eq!((play(&mut run, 1), count(&run, "ball")), (Vec::new(), 4));
}

#[test]
fn they_rewind_replay_and_go_off_in_every_variant() {
    let mut run = pressed();
    run.apply(split(&["solver=auto", "solver=impulse"])).unwrap();
    let states: Vec<_> = (0..120).map(|_| (run.step(), state(run.lanes())).1).collect();
    assert!(states[119].iter().all(|scene| scene.bodies.iter().any(|body| body.name.starts_with("vase-"))));
    for step in [15, 100, 40, 130] {
        run.seek(step);
        assert!(state(run.lanes()) == states[step as usize - 11], "step {step}");
    }
    let mut again = Run::play(&Replay::parse(&run.replay().to_toml(), "").unwrap(), 2).unwrap();
    again.seek(130);
    assert!(again.departure().is_none() && state(again.lanes()) == states[119]);
}

#[test]
fn a_file_keeps_them_and_a_saved_state_goes_on_as_the_run_does() {
    let scene = parse(MACHINE);
    assert_eq!(parse(&scene.to_toml()).instruments, scene.instruments);
    let mut run = pressed();
    play(&mut run, 45);
    let mut resumed = open(&run.to_scene(0).to_toml());
    for _ in 0..100 {
        assert_eq!(resumed.step(), run.step());
        assert_eq!(count(&resumed, "ball"), count(&run, "ball"));
    }
    let broken = run.to_scene(0);
    assert_eq!(parse(&broken.to_toml()).bodies.len(), broken.bodies.len());
}

#[test]
fn triggers_that_feed_themselves_meet_a_limit_and_say_so() {
    let text = format!(
        "[[body]]\nname = 'seed'\ncollidable = false\ngravity_scale = 0\n{CUBE}\n\
         [[trigger]]\nwhen = {{ time = 0, every = 0.001 }}\nthen = {{ spawn = 'seed' }}"
    );
    let mut stage = parse(&text).build().unwrap();
    let notices: Vec<_> = (0..Trigger::MAX_FIRINGS + 10).flat_map(|_| stage.step()).collect();
    assert_eq!(stage.bodies().len(), Trigger::MAX_SPAWNED + 1);
    assert!(
        matches!(&notices[..], [full, spent] if full.contains("500 bodies") && spent.contains("10000 firings")),
        "{notices:?}"
    );
}

#[test]
fn a_bad_trigger_is_refused_with_its_line() {
    let start = format!(
        "{FLOOR}[[body]]\nname = 'crate'\n{CUBE}\n[[joint]]\nname = 'weld'\ntype = 'fixed'\nbodies = ['crate']\n"
    );
    for (good, bad, cause) in [
        ("when = { key = 'u' }", "then = { release = 'wled' }", "wled"),
        ("when = { key = 'u' }", "then = { release = 'crate' }", "must name a joint"),
        ("when = { key = 'u' }", "then = { motor = 'weld', speed = 1, max_force = 1 }", "fixed"),
        ("when = { key = 'u' }", "then = { explode = 'crate', radius = -1 }", "radius"),
        ("when = { key = 'u' }", "then = []", "something to do"),
        ("then = { release = 'weld' }", "when = { enters = 'gate' }", "gate"),
        ("then = { release = 'weld' }", "when = { probe = 'speed', above = 1 }", "speed"),
        ("then = { release = 'weld' }", "when = { time = 1, every = 0 }", "every"),
        ("then = { release = 'weld' }", "when = { time = 1, key = 'u' }", "key"),
    ] {
        let text = format!("{start}[[trigger]]\n{good}\n{bad}");
        let error = Scene::parse(&text, "test.toml").expect_err(bad);
        assert!(error.cause().contains(cause), "{error}");
        assert_eq!(error.line_and_column().map(|(line, _)| line), Some(text.lines().count()), "{error}");
    }
    let blind = parse(&format!("{start}[[trigger]]\nwhen = {{ enters = 'crate' }}\nthen = {{ release = 'weld' }}"));
    assert!(blind.warnings()[0].contains("not a sensor"));
}

#[test]
fn a_body_that_breaks_in_a_sensor_enters_it_once_and_is_still_spawned_from_a_saved_state() {
    let mut run = open(&format!(
        "{FLOOR}[[body]]\nname = 'room'\nkind = 'static'\nsensor = true\nshape = {{ type = 'box', size = [90, 4, 90] }}\n\
         [[body]]\nname = 'vase'\n{CUBE}\nposition = [0, 3, 0]\nstrength = 9000\n\
         [[probe]]\nname = 'fall'\nquantity = 'acceleration'\nof = 'vase'\n\
         [[trigger]]\nwhen = {{ probe = 'fall', above = 1 }}\nthen = {{ message = 'From the start' }}\n\
         [[trigger]]\nwhen = {{ enters = 'room' }}\nthen = {{ message = 'In' }}\n\
         [[trigger]]\nwhen = {{ time = 5 }}\nthen = {{ spawn = 'vase' }}"
    ));
    assert_eq!(play(&mut run, 70), ["the scene says: In"]);
    assert!(count(&run, "vase-") > 3);
    let saved = parse(&run.to_scene(0).to_toml());
    assert!(saved.instruments.triggers.iter().any(|trigger| matches!(trigger.when, Condition::Time { .. })));
}

#[test]
fn a_motor_that_a_trigger_runs_is_no_longer_on_its_keys() {
    let keyed = MACHINE.replace(
        "axis = [0, 1, 0] }",
        "axis = [0, 1, 0], motor = { speed = 1, max_force = 9, keys = ['up', 'down'] } }",
    );
    let mut run = open(&keyed.replace(r#"{ enters = "gate" }"#, "{ time = 0 }"));
    play(&mut run, 2);
    let axle = run.to_scene(0).joints.remove(1);
    assert_eq!((axle.binding, axle.def.motor.map(|motor| motor.speed)), (None, Some(3.0)));
}
