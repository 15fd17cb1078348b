//! What the built-in clock and walker are there to show.

use std::f64::consts::TAU;

use topple::physics::Vec3;
use topple::scene::Stage;

use crate::scene::machines::open;
use crate::scene::{named, run, widest_gap};

/// How far a named hinge has turned since the start.
fn turned(stage: &Stage, name: &str) -> f64 {
    let joint = stage.world.joints().find(|joint| stage.joint_name(joint.id()) == Some(name)).unwrap();
    f64::from(joint.coordinate())
}

/// The clock as its pendulum turns back on the right.
#[derive(Clone, Copy, Debug)]
struct Beat {
    seconds: f64,
    degrees: f64,
    teeth: f64,
}

/// Runs the clock for ten periods. Its pendulum starts 6 degrees out, and its escape wheel has 20 teeth.
fn ten_beats(stage: &mut Stage) -> Vec<Beat> {
    let mut samples = Vec::new();
    for step in 1..=1830_u32 {
        run(stage, 1);
        samples.push(Beat {
            seconds: f64::from(step) / 60.0,
            degrees: 6.0 + turned(stage, "pendulum-arbor").to_degrees(),
            teeth: -20.0 * turned(stage, "escape-wheel-arbor") / TAU,
        });
    }
    let peaks = samples.windows(3).filter(|it| it[0].degrees < it[1].degrees && it[1].degrees >= it[2].degrees);
    let beats: Vec<Beat> = peaks.map(|it| it[1]).collect();
    assert_eq!(beats.len(), 10, "{beats:?}");
    beats
}

#[test]
fn the_clock_lets_one_tooth_go_in_each_period_and_runs_down_without_its_weight() {
    let mut stage = open("clock");
    let beats = ten_beats(&mut stage);
    assert!(beats.windows(2).all(|pair| (pair[1].teeth - pair[0].teeth - 1.0).abs() < 0.01), "{beats:?}");
    assert!(beats.iter().all(|beat| (beat.degrees - 6.0).abs() < 0.2), "{beats:?}");

    // About the pivot, the bob, the rod and the anchor have moments of 96.4 kg m² and 43.4 kg m.
    let free_period = TAU * f64::sqrt(96.4 / (43.4 * 9.81));
    let period = (beats[9].seconds - beats[0].seconds) / 9.0;
    assert!((period / free_period - 1.0).abs() < 0.01, "{period} against {free_period}");

    // The hands go in jerks, so they may be most of a second out.
    for (hand, seconds_a_turn) in [("second", 60.0), ("minute", 3600.0), ("hour", 43200.0)] {
        let shown = -turned(&stage, &format!("{hand}-hand-arbor")) / TAU * seconds_a_turn;
        assert!((shown - 30.5).abs() < 1.0, "{hand}: {shown}");
    }

    // A swing decays at half the rate of the damping.
    let mut stage = open("clock");
    let weight = named(&stage, "weight")[0].id();
    stage.remove(weight).unwrap();
    let last = ten_beats(&mut stage)[9];
    let expected = 6.0 * f64::exp(-0.025 * last.seconds);
    assert!((last.degrees / expected - 1.0).abs() < 0.1, "{last:?} against {expected}");
}

/// By the linkage's geometry, a turn of the crank carries it 2.14 m if the lowest foot always rolls without slipping.
#[test]
fn the_walker_takes_even_strides_upright_and_in_one_piece() {
    let mut stage = open("walker");
    let start = named(&stage, "chassis")[0].pose().position;
    let mut before = start;
    for _ in 0..7 {
        // One turn, at 1.5 rad/s.
        for _ in 0..251 {
            run(&mut stage, 1);
            assert!(widest_gap(&stage) < 0.001, "{}", widest_gap(&stage));
            let pose = named(&stage, "chassis")[0].pose();
            assert!((pose.rotation * Vec3::Y).y > 0.999 && (pose.position.y - start.y).abs() < 0.01, "{pose:?}");
        }
        let now = named(&stage, "chassis")[0].pose().position;
        assert!(((now.x - before.x) / 2.14 - 1.0).abs() < 0.06, "from {before} to {now}");
        before = now;
    }
    assert!(before.z.abs() < 0.5, "{before}");
}
