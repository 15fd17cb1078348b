//! The textbook effects of each solver's options.

use topple::lab::Measure;
use topple::scene::Stage;

use crate::methods::{CUBE, FLOOR, after, assert_all, body, measure, stack, top_speed};

const STEP: f32 = 1.0 / 60.0;

/// A stack at rest should stay so. The speed that one step leaves it with is what the solver has failed to cancel.
fn residual(settings: &str) -> f32 {
    top_speed(&after(&stack(5), settings, 1))
}

#[test]
fn warm_starting_cuts_jitter() {
    for solver in ["impulse", "lcp"] {
        let jitter =
            |warm| measure(&stack(5), &format!("solver={solver} iterations=8 warm_start={warm}"), 600)[Measure::Jitter];
        let (warm, cold) = (jitter(true), jitter(false));
        assert!(warm < cold / 3.0, "{solver}: {warm} and {cold}");
    }
}

#[test]
fn warm_starting_cuts_the_iterations_needed() {
    let stage = after(&stack(5), "solver=impulse iterations=200", 120);
    let (pair, weight) = (["floor", "stack-1"].map(|name| body(&stage, name).id()), 5000.0 * 9.81 * STEP);
    let needed =
        |warm| stage.world.trace_contact(pair, warm).iter().position(|impulse| (impulse / weight - 1.0).abs() < 0.01);
    let (warm, cold) = (needed(true).unwrap(), needed(false).unwrap());
    assert!(warm <= 1 && cold >= 10, "{warm} and {cold}");
}

#[test]
fn more_iterations_lower_the_residual() {
    for solver in ["impulse", "lcp"] {
        let residuals = [2, 8, 32, 128].map(|count| residual(&format!("solver={solver} iterations={count}")));
        assert!(residuals.is_sorted_by(|a, b| a > b) && residuals[3] < residuals[0] / 20.0, "{solver}: {residuals:?}");
    }
}

#[test]
fn too_little_relaxation_and_too_much_both_converge_later() {
    let residuals = [0.3, 1.0, 1.95].map(|factor| residual(&format!("solver=lcp iterations=60 relaxation={factor}")));
    assert!(2.0 * residuals[1] < residuals[0].min(residuals[2]), "{residuals:?}");
}

#[test]
fn lcp_gives_the_impulses_of_sequential_impulses() {
    let bodies = format!(
        "{}[[body]]\n{CUBE}\nposition = [3, 0.5, 0]\nvelocity = [2, 0, 1]\n[[chain]]\nposition = [-5, 3, 0]\nangles = [0, 0, 40]",
        stack(4)
    );
    let impulses = |stage: &Stage| -> Vec<f32> {
        let contacts = stage.world.contacts().into_iter().flat_map(|contact| {
            let normals: Vec<_> = contact.points.iter().map(|point| point.normal_impulse).collect();
            normals.into_iter().chain(contact.friction_impulse.to_array())
        });
        contacts.chain(stage.world.joints().flat_map(|joint| (joint.force() * STEP).to_array())).collect()
    };
    let difference = |first: &str, second: &str| {
        let [first, second] = [first, second].map(|settings| impulses(&after(&bodies, settings, 3)));
        assert!(first.len() == second.len() && first.len() > 40);
        let largest = first.iter().fold(0.0_f32, |largest, impulse| largest.max(impulse.abs()));
        first.iter().zip(second).map(|(a, b)| (a - b).abs() / largest).fold(0.0, f32::max)
    };
    let cases = ["iterations=1", "iterations=7", "iterations=20", "iterations=7 warm_start=false"];
    let between = |settings: &str| difference(&format!("solver=lcp {settings}"), &format!("solver=impulse {settings}"));
    assert_all(cases, between, |share| *share < 1e-4);
    assert!(difference("solver=lcp relaxation=1.3", "solver=impulse") > 1e-2);
}

#[test]
fn clamping_each_increment_kicks_a_cube_that_should_land_dead() {
    let landing = format!("{FLOOR}[[body]]\n{CUBE}\nposition = [0, 0.5, 0]\nvelocity = [0, -8, 0]");
    let kick = |clamping| top_speed(&after(&landing, &format!("solver=impulse iterations=60 clamping={clamping}"), 1));
    let (sum, each) = (kick("accumulated"), kick("increment"));
    assert!(sum < 0.02 && each > 0.2, "{sum} and {each}");
}

#[test]
fn baumgarte_turns_overlap_into_speed_a_position_pass_does_not_and_none_leaves_it() {
    let sunk = format!("{FLOOR}[[body]]\nname = 'cube'\n{CUBE}\nposition = [0, 0.3, 0]");
    let [baumgarte, position, none] = ["baumgarte", "position", "none"].map(|correction| {
        let stage = after(&sunk, &format!("solver=impulse gravity=[0,0,0] correction={correction}"), 60);
        (top_speed(&stage), stage.world.penetration(body(&stage, "cube").id()))
    });
    assert!(baumgarte.0 > 0.5 && baumgarte.1 == 0.0, "{baumgarte:?}");
    assert!(position.0 < 1e-3 && position.1 < 0.01, "{position:?}");
    assert!(none.0 < 1e-3 && (none.1 - 0.2).abs() < 1e-3, "{none:?}");
}

#[test]
fn gravity_that_moves_a_body_before_the_solve_sees_it_sinks_a_resting_cube_by_g_h_squared_a_step() {
    let sinking = |order: &str| {
        let stage = after(&stack(1), &format!("solver=impulse correction=none order={order}"), 60);
        (0.5 - body(&stage, "stack-1").center_of_mass().y as f32) / (60.0 * 9.81 * STEP * STEP)
    };
    assert_all(["usual"], sinking, |share| share.abs() < 0.01);
    assert_all(["gravity-last", "move-first"], sinking, |share| (share - 1.0).abs() < 0.1);
}

#[test]
fn a_spring_sags_in_proportion_to_its_softness() {
    let sag = |stiffness| {
        let stage = after(&stack(1), &format!("solver=spring stiffness={stiffness}"), 240);
        0.5 - body(&stage, "stack-1").center_of_mass().y
    };
    let (soft, stiff) = (sag(500), sag(5000));
    assert!(stiff > 1e-4 && (soft / stiff - 10.0).abs() < 1.0, "{soft} and {stiff}");
}

#[test]
fn a_spring_too_stiff_for_its_substep_throws_a_stack_apart() {
    let speed =
        |substeps| top_speed(&after(&stack(5), &format!("solver=spring stiffness=600000 substeps={substeps}"), 5));
    let (short, long) = (speed(32), speed(2));
    assert!(short < 0.1 && long > 10.0, "{short} and {long}");
}

#[test]
fn more_substeps_stiffen_verlet() {
    let depths =
        [2, 20].map(|count| measure(&stack(5), &format!("solver=verlet substeps={count}"), 120)[Measure::Penetration]);
    assert!(depths[0] > 10.0 * depths[1], "{depths:?}");
}
