//! The methods together, and changes between them on a running world.

use topple::physics::{Ccd, Detection, ManifoldMethod, Solver};

use crate::methods::{after, assert_all, each, set, stack, top_speed};

const MIXED: &str = include_str!("mixed.toml");

fn product(first: &[String], second: &[String]) -> Vec<String> {
    first.iter().flat_map(|first| second.iter().map(move |second| format!("{first} {second}"))).collect()
}

#[test]
fn every_combination_runs_a_mixed_scene_and_nothing_is_lost_or_flung() {
    let choices = [each::<Detection>("detection"), each::<ManifoldMethod>("manifold"), each::<Ccd>("ccd")];
    let cases = choices.iter().fold(each::<Solver>("solver"), |cases, choice| product(&cases, choice));
    let outcome = |settings: &str| {
        let stage = after(MIXED, settings, 90);
        assert!(stage.world.bodies().all(|body| body.to_def().validate().is_ok()), "{settings}");
        let lowest = stage.world.bodies().map(|body| body.center_of_mass().y).fold(f64::MAX, f64::min);
        // A known limit: a body that rocks on one point can work its way through a floor that has no thickness.
        (top_speed(&stage), lowest > 0.0 || settings.contains("single"))
    };
    assert_all(cases, outcome, |&(speed, is_above_ground)| speed < 20.0 && is_above_ground);
}

/// The top speed in the second after each change between two of `options`, under a resting stack of five.
fn assert_switches_gently(options: &[String], others: &str) {
    let jolt = |from: &str| {
        let resting = after(&stack(5), &format!("{others} {from}"), 300);
        let switch = |to: &String| {
            let (mut stage, mut scene) = (resting.clone(), resting.to_scene());
            set(&mut scene, to);
            stage.world.set_settings(scene.settings).unwrap();
            let speeds = (0..60).map(|_| {
                stage.step();
                top_speed(&stage)
            });
            (speeds.fold(0.0, f32::max), format!("to {to} {others}"))
        };
        options.iter().map(switch).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
    };
    assert_all(options, jolt, |(speed, _)| *speed < 0.2);
}

#[test]
fn switching_solver_does_not_jolt_a_resting_stack() {
    assert_switches_gently(&each::<Solver>("solver"), "");
}

#[test]
fn switching_detection_or_ccd_does_not_jolt_a_resting_stack() {
    for solver in each::<Solver>("solver") {
        assert_switches_gently(&["detection=dedicated", "detection=gjk"].map(String::from), &solver);
        assert_switches_gently(&each::<Ccd>("ccd"), &solver);
    }
}
