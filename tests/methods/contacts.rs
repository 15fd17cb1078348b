//! The textbook effects of each way to find contacts, and to stop tunnelling.

use topple::lab::Measure;
use topple::physics::{Quat, Solver, Vec3};

use crate::methods::{CUBE, FLOOR, after, assert_all, body, each, measure, stack};

#[test]
fn a_box_rocks_on_a_single_point_and_rests_on_the_other_manifolds() {
    let dropped = format!("{FLOOR}[[body]]\n{CUBE}\nposition = [0, 0.7, 0]\nangles = [3, 20, 5]");
    for solver in ["soft-step", "impulse"] {
        let jitter =
            |manifold: &str| measure(&dropped, &format!("solver={solver} manifold={manifold}"), 600)[Measure::Jitter];
        assert_all(["clip", "cache", "perturb"], jitter, |jitter| *jitter < 1e-4);
        assert_all(["single"], jitter, |jitter| *jitter > 1e-2);
    }
}

#[test]
fn the_cache_gathers_a_point_a_step_where_clipping_has_four_at_once() {
    let points = |manifold: &str, steps| {
        after(&stack(1), &format!("solver=impulse manifold={manifold}"), steps).world.contacts()[0].points.len()
    };
    assert_eq!(["clip", "cache", "single"].map(|manifold| points(manifold, 1)), [4, 1, 1]);
    let later = ["perturb", "cache", "single"].map(|manifold| points(manifold, 60));
    assert!(points("perturb", 1) >= 3 && later[1] >= 2 && later[2] == 1, "{later:?}");
}

#[test]
fn a_bullet_tunnels_only_with_ccd_off() {
    let range = r#"
        [[body]]
        kind = "static"
        shape = { type = "box", size = [0.05, 20, 20] }
        [[body]]
        name = "bullet"
        shape = { type = "sphere", radius = 0.1 }
        position = [-1.7, 0, 0]
        velocity = [200, 0, 0]
    "#;
    for solver in each::<Solver>("solver") {
        let place = |ccd: &str| {
            body(&after(range, &format!("{solver} gravity=[0,0,0] ccd={ccd}"), 90), "bullet").center_of_mass().x
        };
        assert_all(["toi", "speculative", "clamp"], |ccd| (place(ccd), &solver), |(x, _)| *x < -0.1);
        assert_all(["off"], |ccd| (place(ccd), &solver), |(x, _)| *x > 100.0);
    }
}

#[test]
fn a_speed_limit_holds_under_clamp_alone() {
    let falling = format!("[[body]]\nname = 'cube'\n{CUBE}");
    let speed = |ccd| body(&after(&falling, &format!("ccd={ccd} speed_limit=3"), 60), "cube").velocity().length();
    assert!((speed("clamp") - 3.0).abs() < 1e-3 && (speed("toi") - 9.81).abs() < 1e-2);
}

#[test]
fn gjk_rests_every_simple_shape_where_the_dedicated_routines_do() {
    let shapes = [
        "type = 'box', size = [0.6, 1, 0.8]",
        "type = 'sphere', radius = 0.3",
        "type = 'capsule', radius = 0.3, length = 0.6",
        "type = 'cylinder', radius = 0.3, length = 1",
    ];
    let heights = |shape: &str| {
        let bodies =
            format!("{FLOOR}[[body]]\nname = 'it'\nshape = {{ {shape} }}\nposition = [0, 0.6, 0]\nangles = [0, 0, 85]");
        ["dedicated", "gjk"]
            .map(|detection| body(&after(&bodies, &format!("detection={detection}"), 120), "it").center_of_mass().y)
    };
    assert_all(shapes, heights, |heights| heights.iter().all(|height| (height - 0.3).abs() < 2e-3));
}

#[test]
fn as_a_sphere_a_cube_rests_at_half_its_diagonal_on_an_exact_floor() {
    let cube = format!("{FLOOR}[[body]]\nname = 'cube'\n{CUBE}\nposition = [0, 1, 0]");
    let height =
        |solver: &str| body(&after(&cube, &format!("{solver} detection=spheres"), 120), "cube").center_of_mass().y;
    assert_all(each::<Solver>("solver"), height, |height| (height - 0.75_f64.sqrt()).abs() < 0.005);
}

#[test]
fn with_no_rotation_a_cube_stands_on_its_edge() {
    let tilted = format!("{FLOOR}[[body]]\nname = 'cube'\n{CUBE}\nposition = [0, 1, 0]\nangles = [0, 0, 30]");
    let rest = |settings: &str| {
        let stage = after(&tilted, settings, 180);
        let pose = body(&stage, "cube").pose();
        ((pose.rotation * Vec3::Y).distance(Quat::from_rotation_z(30_f32.to_radians()) * Vec3::Y), pose.position.y)
    };
    let on_edge = 0.25 + 0.75_f64.sqrt() / 2.0;
    let fixed = |solver: &str| rest(&format!("{solver} rotation=false"));
    assert_all(each::<Solver>("solver"), fixed, |&(turn, height)| turn < 1e-5 && (height - on_edge).abs() < 0.005);
    assert_all(each::<Solver>("solver"), rest, |&(turn, height)| turn > 0.4 && (height - 0.5).abs() < 0.005);
}
