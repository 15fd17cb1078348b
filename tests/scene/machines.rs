//! What the built-in scenes of joints, hulls and meshes are there to show.

use topple::physics::{DVec3, Vec3};
use topple::scene::{Key, Keys, Stage, builtin};

use crate::scene::{named, run, widest_gap};

pub fn open(name: &str) -> Stage {
    builtin::find(name).unwrap().scene().unwrap().build().unwrap()
}

pub fn centers(stage: &Stage, stem: &str) -> Vec<DVec3> {
    named(stage, stem).iter().map(|body| body.center_of_mass()).collect()
}

/// How many of the bodies have moved further than `distance` since `start`.
pub fn moved(stage: &Stage, start: &Stage, stem: &str, distance: f64) -> usize {
    centers(stage, stem).iter().zip(centers(start, stem)).filter(|(now, then)| now.distance(*then) > distance).count()
}

/// Runs it, and returns the widest that any joint opened.
fn run_watching_joints(stage: &mut Stage, steps: u32) -> f64 {
    let gap = |_| {
        run(stage, 1);
        widest_gap(stage)
    };
    (0..steps).map(gap).fold(0.0, f64::max)
}

#[test]
fn the_ragdolls_go_down_the_stairs_in_one_piece() {
    let mut stage = open("ragdolls");
    let widest = run_watching_joints(&mut stage, 600);
    assert!(widest < 0.1 && widest_gap(&stage) < 0.01, "{widest}, then {}", widest_gap(&stage));
    let heads = centers(&stage, "ragdoll-head");
    assert!(heads.iter().filter(|head| head.y < 2.0).count() >= 9, "{heads:?}");
}

#[test]
fn the_bridge_carries_its_load() {
    let mut stage = open("bridge");
    let widest = run_watching_joints(&mut stage, 600);
    assert!(widest < 0.05, "{widest}");
    for stem in ["bridge-plank", "barrel"] {
        assert!(centers(&stage, stem).iter().all(|at| at.y > 2.3), "{:?}", centers(&stage, stem));
    }
}

#[test]
fn the_wrecking_ball_stays_on_its_chain_and_brings_the_walls_down() {
    let mut stage = open("wrecking-ball");
    let widest = run_watching_joints(&mut stage, 360);
    assert!(widest < 0.02, "{widest}");
    let fallen = moved(&stage, &open("wrecking-ball"), "brick", 1.0);
    assert!(fallen > 100, "{fallen}");
}

#[test]
fn the_car_jumps_the_ramp_scatters_the_barrels_and_climbs_the_hills() {
    let mut stage = open("car");
    run(&mut stage, 120);
    assert_eq!(moved(&stage, &open("car"), "", 0.05), 0);
    stage.set_held_keys(Keys::default().with(Key::Up));
    let widest = run_watching_joints(&mut stage, 420);
    assert!(widest < 0.03, "{widest}");
    let car = named(&stage, "car-1")[0].pose();
    assert!(car.position.x > 40.0 && car.position.y > 1.5, "{car:?}");
    assert!(moved(&stage, &open("car"), "barrel", 1.0) >= 6);
    // It may be in mid-leap.
    stage.set_held_keys(Keys::default());
    run(&mut stage, 180);
    let car = named(&stage, "car-1")[0].pose();
    assert!((car.rotation * Vec3::Y).y > 0.7, "{car:?}");
}

#[test]
fn the_arch_and_the_cards_stand_until_one_piece_is_taken() {
    for (name, piece, stem) in [("arch", "keystone", "stone"), ("card-house", "card-2", "card")] {
        let mut stage = open(name);
        run(&mut stage, 600);
        assert_eq!(moved(&stage, &open(name), "", 0.03), 0, "{name}");
        stage.remove(named(&stage, piece)[0].id()).unwrap();
        let start = stage.clone();
        run(&mut stage, 300);
        assert!(moved(&stage, &start, stem, 0.5) >= 6, "{name}");
    }
}

#[test]
fn every_marble_reaches_the_tray_and_they_turn_the_wheel() {
    let mut stage = open("marble-run");
    run(&mut stage, 1800);
    let marbles = centers(&stage, "marble");
    assert!(marbles.iter().all(|at| at.y < 0.6 && (at.x + 4.0).abs() < 3.5 && at.z.abs() < 1.8), "{marbles:?}");
    assert!(stage.world.joints().next().unwrap().coordinate().abs() > 6.0);
}

#[test]
fn the_tumbler_turns_at_its_speed_and_keeps_its_load() {
    let mut stage = open("tumbler");
    run(&mut stage, 900);
    assert!((stage.world.joints().next().unwrap().coordinate() - 0.8 * 15.0).abs() < 0.2);
    for at in ["crate", "gem", "can", "jack", "ball"].into_iter().flat_map(|stem| centers(&stage, stem)) {
        assert!(at.distance(DVec3::new(0.0, 3.9, at.z)) < 3.0 && at.z.abs() < 1.0, "{at}");
    }
}
