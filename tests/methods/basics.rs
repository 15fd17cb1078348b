//! What every solver must do at its defaults.

use topple::lab::Measure;
use topple::physics::{DVec3, Solver};

use crate::methods::{CUBE, FLOOR, after, assert_all, body, each, measure, scene, stack};

#[test]
fn every_solver_keeps_a_stack_of_five_standing_for_ten_seconds() {
    assert_all(
        each::<Solver>("solver"),
        |solver| measure(&stack(5), solver, 600)[Measure::Drift],
        |drift| *drift < 0.03,
    );
}

#[test]
fn every_solver_holds_a_crate_on_a_slope_of_20_degrees_and_lets_a_slick_one_slide() {
    let (sin, cos) = 20_f32.to_radians().sin_cos();
    let slope = |friction: f32| {
        let shared = format!("angles = [0, 0, 20]\nfriction = {friction}");
        format!(
            "[[body]]\nkind = 'static'\nshape = {{ type = 'box', size = [100, 1, 10] }}\n{shared}\n\
             [[body]]\n{CUBE}\nposition = [{}, {cos}, 0]\n{shared}",
            -sin
        )
    };
    let drift = |solver: &str, friction, steps| measure(&slope(friction), solver, steps)[Measure::Drift];
    assert_all(each::<Solver>("solver"), |solver| drift(solver, 0.6, 600), |drift| *drift < 0.005);
    let in_two_seconds = 2.0 * 9.81 * (sin - 0.2 * cos);
    assert_all(
        each::<Solver>("solver"),
        |solver| drift(solver, 0.2, 120) / in_two_seconds,
        |share| (share - 1.0).abs() < 0.05,
    );
}

#[test]
fn every_solver_swings_a_chain_to_the_other_side_in_one_piece() {
    let chain = "[[chain]]\nsize = 3\ncount = 8\nposition = [2.598, 3.5, 0]\nangles = [0, 0, 60]";
    let swing = |solver: &str| {
        let mut stage = scene(chain, solver).build().unwrap();
        let (mut reach, mut gap) = (f64::MAX, 0.0_f32);
        for _ in 0..300 {
            stage.step();
            reach = reach.min(body(&stage, "chain-8").center_of_mass().x);
            gap = stage.world.joints().map(|joint| joint.errors()[0]).fold(gap, f32::max);
        }
        (reach, gap)
    };
    assert_all(each::<Solver>("solver"), swing, |&(reach, gap)| reach < -2.0 && gap < 0.03);
}

#[test]
fn every_solver_bounces_a_ball_to_the_height_that_its_restitution_gives() {
    let ball = format!(
        "{FLOOR}[[body]]\nname = 'ball'\nshape = {{ type = 'sphere', radius = 0.5 }}\nposition = [0, 2.5, 0]\nrestitution = 0.7"
    );
    let apex = |solver: &str| {
        let mut stage = after(&ball, solver, 45);
        let heights = (0..45).map(|_| {
            stage.step();
            body(&stage, "ball").center_of_mass().y - 0.5
        });
        heights.fold(0.0, f64::max)
    };
    assert_all(each::<Solver>("solver"), apex, |apex| (apex - 2.0 * 0.49).abs() < 0.15);
}

#[test]
fn under_every_solver_a_stack_falls_asleep_and_the_hand_lifts_its_top() {
    let lift = |solver: &str| {
        let mut stage = after(&stack(2), &format!("{solver} sleep=true"), 180);
        let top = body(&stage, "stack-2");
        let (id, slept, target) = (top.id(), top.is_asleep(), DVec3::new(1.0, 4.0, 0.0));
        stage.world.grab(id, top.center_of_mass()).unwrap();
        stage.world.move_hand(target);
        (0..120).for_each(|_| drop(stage.step()));
        (slept, body(&stage, "stack-2").center_of_mass().distance(target))
    };
    assert_all(each::<Solver>("solver"), lift, |&(slept, miss)| slept && miss < 0.1);
}
