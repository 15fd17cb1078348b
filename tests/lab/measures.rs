//! Each measure, on a case whose answer is known.

use topple::lab::{Command, Measure, Measures, Meter, normal_forces};
use topple::physics::{DVec3, Pose, Quat};
use topple::scene::Stage;

use crate::lab::{CUBE, FLOOR, body, open, parse, play, settings, throw, tower};

/// Puts the body called `cube` at each pose in turn, as a step might.
fn posed(text: &str, poses: impl IntoIterator<Item = (DVec3, Quat)>) -> (Meter, Stage) {
    let mut stage = parse(text).build().unwrap();
    let (id, mut meter) = (body(&stage, "cube").id(), Meter::new(&stage.world));
    for (position, rotation) in poses {
        stage.world.set_pose(id, Pose { position, rotation }).unwrap();
        meter.observe(&stage.world);
    }
    (meter, stage)
}

fn cube() -> String {
    format!("[[body]]\nname = 'cube'\n{CUBE}\n")
}

fn moved(text: &str, places: &[[f64; 3]]) -> Measures {
    posed(text, places.iter().map(|place| (DVec3::from(*place), Quat::IDENTITY))).0.measures()
}

fn after(text: &str, steps: u64) -> Measures {
    let mut run = open(text);
    play(&mut run, steps);
    run.lanes()[0].measures()
}

#[track_caller]
fn assert_near(value: f32, expected: f32, share: f32) {
    assert!((value / expected - 1.0).abs() < share, "{value} is not {expected}");
}

#[test]
fn a_body_that_hops_a_millimetre_in_each_step_has_a_jitter_of_sixty_a_second() {
    let hops = || (1..300).map(|step| (DVec3::Y * 0.001 * f64::from(step % 2), Quat::IDENTITY));
    assert_near(posed(&cube(), hops()).0.measures()[Measure::Jitter], 0.06, 0.04);

    // Beside three still bodies, the root mean square is half as much.
    let (meter, stage) = posed(&format!("{}[[stack]]\ncount = 3\n{CUBE}\nposition = [9, 0, 0]", cube()), hops());
    assert_near(meter.measures()[Measure::Jitter], 0.03, 0.04);
    assert_near(meter.jitter(body(&stage, "cube").id()), 0.06, 0.04);
    assert_eq!(meter.jitter(body(&stage, "stack-1").id()), 0.0);
}

#[test]
fn rocking_counts_as_jitter_at_the_speed_of_the_corners() {
    let rocks = (1..300).map(|step| (DVec3::ZERO, Quat::from_rotation_z(0.01 * (step % 2) as f32)));
    assert_near(posed(&cube(), rocks).0.measures()[Measure::Jitter], 0.6 * 0.75_f32.sqrt(), 0.04);
}

#[test]
fn falling_and_spinning_are_not_jitter() {
    let jitter = after(&format!("{}angular_velocity = [0, 5, 0]", cube()), 120)[Measure::Jitter];
    assert!(jitter < 1e-4, "{jitter}");
}

#[test]
fn penetration_is_the_deepest_overlap_of_the_true_shapes() {
    let text = format!("{FLOOR}{}", cube());
    assert_near(moved(&text, &[[0.0, 0.47, 0.0]])[Measure::Penetration], 0.03, 1e-3);
    assert_eq!(moved(&text, &[[0.0, 0.47, 0.0], [0.0, 0.6, 0.0]])[Measure::Penetration], 0.0);
    assert_eq!(
        moved(&format!("[world]\ndetection = 'spheres'\n{text}"), &[[0.0, 0.6, 0.0]])[Measure::Penetration],
        0.0
    );
}

#[test]
fn a_meter_that_probes_a_few_bodies_at_a_time_still_finds_the_deepest() {
    let text = format!("{FLOOR}[[grid]]\ncount = [9, 1, 1]\n{CUBE}\ngap = 1\n{}position = [0, 0.4, 5]", cube());
    let stage = parse(&text).build().unwrap();
    let mut meter = Meter::new(&stage.world).probing(4);
    let depths = [(); 3].map(|()| {
        meter.observe(&stage.world);
        meter.measures()[Measure::Penetration]
    });
    assert!(depths[1] < 1e-5 && (depths[2] - 0.1).abs() < 1e-5, "{depths:?}");
}

#[test]
fn drift_is_the_distance_from_the_start_of_the_bodies_that_were_there() {
    assert_eq!(moved(&cube(), &[[9.0, 9.0, 9.0], [3.0, 0.0, 4.0]])[Measure::Drift], 5.0);
    let mut run = open(&format!("[world]\ngravity = [0, 0, 0]\n{}", cube()));
    run.apply(throw()).unwrap();
    play(&mut run, 30);
    assert_eq!([Measure::Drift, Measure::Energy].map(|measure| run.lanes()[0].measures()[measure]), [0.0; 2]);
}

#[test]
fn a_fall_keeps_its_energy_until_the_floor_takes_m_g_h() {
    let text = format!("{FLOOR}{}position = [0, 5.5, 0]", cube());
    let falling = after(&text, 50)[Measure::Energy];
    assert!(falling.abs() < 0.02 * 49_050.0, "{falling}");
    assert_near(after(&text, 180)[Measure::Energy], -49_050.0, 0.002);
}

#[test]
fn a_change_of_gravity_is_no_change_of_energy() {
    let mut run = open(&tower());
    run.apply(Command::Configure { variant: 0, settings: settings("gravity=[0,-1,0]") }).unwrap();
    play(&mut run, 30);
    assert!(run.lanes()[0].measures()[Measure::Energy].abs() < 20.0);
}

#[test]
fn joint_error_is_the_gap_in_the_joint() {
    let text = format!("{}[[joint]]\ntype = 'ball'\nbodies = ['cube']\nanchor = [0, 1, 0]", cube());
    assert_near(moved(&text, &[[0.03, -0.04, 0.0]])[Measure::JointError], 0.05, 1e-3);
}

#[test]
fn a_body_has_tunnelled_once_its_centre_comes_out_of_the_far_side() {
    let wall = "[[body]]\nkind = 'static'\nshape = { type = 'box', size = [2, 20, 20] }\nposition = [5, 0, 0]\n";
    let sheet = "[[body]]\nkind = 'static'\n\
        shape = { type = 'mesh', vertices = [[5, -9, -9], [5, 9, -9], [5, 0, 9]], triangles = [[0, 1, 2]] }\n";
    let count = |obstacle: &str, path: &[f64]| {
        let places: Vec<_> = path.iter().map(|x| [*x, 0.0, 0.0]).collect();
        moved(&format!("{obstacle}{}", cube()), &places)[Measure::Tunnelled]
    };
    assert_eq!([count(wall, &[9.0]), count(wall, &[4.5, 5.5, 6.5]), count(sheet, &[4.9, 5.1])], [1.0; 3]);
    assert_eq!(count(wall, &[9.0, 0.0, 9.0]), 1.0, "a body counts once");
    assert_eq!([count(wall, &[3.9]), count(wall, &[5.5]), count(wall, &[4.5, 3.0])], [0.0; 3]);
    assert_eq!(count(&format!("{wall}collidable = false\n"), &[9.0]), 0.0);
    let over_the_top = moved(&format!("{wall}{}", cube()), &[[0.0, 12.0, 0.0], [9.0, 12.0, 0.0], [9.0, 0.0, 0.0]]);
    assert_eq!(over_the_top[Measure::Tunnelled], 0.0);
}

#[test]
fn step_time_covers_every_stage_of_the_step() {
    let mut run = open(&tower());
    play(&mut run, 3);
    let stats = run.stage().world.stats();
    let stages = (stats.broad_phase + stats.narrow_phase + stats.solve + stats.finish).as_secs_f32();
    assert!(run.lanes()[0].measures()[Measure::StepTime] >= 0.999e3 * stages && stages > 0.0);
}

#[test]
fn each_cube_of_a_tower_is_loaded_from_above_and_from_below() {
    let mut run = open(&format!("[world]\nsolver = 'impulse'\nsleep = false\n{}", tower()));
    play(&mut run, 120);
    let loads = normal_forces(&run.stage().world);
    for (name, weights) in [("stack-1", 5.0), ("stack-2", 3.0), ("stack-3", 1.0)] {
        assert_near(loads[body(run.stage(), name).id().index()], weights * 9810.0, 0.01);
    }
}

#[test]
fn values_are_shown_to_three_figures_with_a_prefix() {
    let cases = [
        (Measure::Jitter, 0.001_254),
        (Measure::Energy, -49_050.5),
        (Measure::StepTime, 0.999_9),
        (Measure::Drift, 0.0),
    ];
    assert_eq!(cases.map(|(measure, value)| measure.format(value)), ["1.25 mm/s", "-49.1 kJ", "1.00 ms", "0"]);
}
