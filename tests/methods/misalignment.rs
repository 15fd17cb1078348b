//! The joint error, against bodies that are put out of place by known amounts.

use topple::lab::{Measure, Meter};
use topple::physics::{Pose, Quat, Vec3};

use crate::methods::{body, scene};

/// For a ball of radius 2, joined to the world at its centre about X, and then moved and turned.
fn error(joint: &str, position: Vec3, turn: Vec3) -> f32 {
    let ball = "[[body]]\nname = 'it'\nshape = { type = 'sphere', radius = 2 }";
    let mut stage = scene(&format!("{ball}\n[[joint]]\nbodies = ['it']\n{joint}"), "").build().unwrap();
    let (id, mut meter) = (body(&stage, "it").id(), Meter::new(&stage.world));
    stage.world.set_pose(id, Pose { position: position.as_dvec3(), rotation: Quat::from_scaled_axis(turn) }).unwrap();
    meter.observe(&stage.world);
    meter.measures()[Measure::JointError]
}

#[test]
fn every_locked_axis_and_overrun_limit_counts_and_no_free_one_does() {
    let (none, x, y) = (Vec3::ZERO, Vec3::X, Vec3::Y);
    let [hinge, slider, ball] =
        ["hinge", "slider", "ball"].map(|kind| format!("type = '{kind}'\nanchor = [0, 0, 0]\naxis = [1, 0, 0]\n"));
    let (fixed, tether) = ("type = 'fixed'\nanchor = [0, 0, 0]", "type = 'distance'\nanchor = [0, 3, 0]\n");
    let limit = 30_f32.to_radians();
    for (joint, position, turn, expected) in [
        (fixed.into(), none, 0.1 * x, 0.2),
        (fixed.into(), 0.05 * x, 0.1 * y, 0.25),
        (hinge.clone(), none, x, 0.0),
        (hinge.clone(), none, 0.1 * y, 0.2),
        (hinge.clone() + "limits = [-30, 30]", none, 0.9 * limit * x, 0.0),
        (hinge.clone() + "limits = [-30, 30]", none, -(limit + 0.1) * x, 0.2),
        (hinge + "spring = { stiffness = 10 }", none, x, 0.0),
        (slider.clone(), 5.0 * x, none, 0.0),
        (slider.clone(), 0.1 * y, none, 0.1),
        (slider.clone(), x, 0.1 * x, 0.2),
        (slider + "limits = [-1, 1]", 1.3 * x, none, 0.3),
        (ball.clone(), none, x + y, 0.0),
        (ball.clone() + "swing_limit = 30", none, (limit + 0.1) * y, 0.2),
        (ball + "limits = [-30, 30]", none, (limit + 0.1) * x, 0.2),
        (tether.into(), 0.5 * y, x, 0.5),
        (tether.to_owned() + "limits = [0, 3]", 0.5 * y, none, 0.0),
        (tether.to_owned() + "limits = [0, 3]", -0.5 * y, none, 0.5),
        (tether.to_owned() + "spring = { stiffness = 10 }", -0.5 * y, none, 0.0),
    ] {
        let found = error(&joint, position, turn);
        assert!((found - expected).abs() < 1e-3, "{joint}: {found}, not {expected}");
    }
}

#[test]
fn an_angle_counts_at_the_far_end_of_the_body() {
    let turn = 0.01 * Vec3::Z;
    let about_anchor = Quat::from_scaled_axis(turn) * Vec3::X * 3.0 - Vec3::X * 3.0;
    let found = error("type = 'fixed'\nanchor = [-3, 0, 0]", about_anchor, turn);
    assert!((found - 0.05).abs() < 1e-4, "{found}");
}
