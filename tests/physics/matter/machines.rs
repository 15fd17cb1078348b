//! Matter as the load of joints, springs, gears and pulleys.

use super::*;

/// A 1 kg pan that slides up and down at `x`.
fn pan(rig: &mut Rig, x: f64, change: impl FnOnce(&mut JointDef)) -> (BodyId, JointId) {
    let body = rig.add(block(0.6, 0.1, 0.6).weighing(1.0).at(x, 0.0, 0.0));
    (body, rig.mount(JointKind::Slider, body, Vec3::Y, change))
}

/// 27 kg, on a pan at the origin.
fn load(rig: &mut Rig) -> MatterId {
    rig.put(jelly(Shape::cuboid(0.3, 0.3, 0.3), 0.1, |body| body.damping = 0.5).at(0.0, 0.2005, 0.0))
}

#[test]
fn a_light_pan_on_a_spring_weighs_a_heavy_jelly_and_sleeps() {
    for stiffness in [2e3, 2e4, 2e5_f32] {
        let mut rig = rig();
        let (_, joint) =
            pan(&mut rig, 0.0, |def| def.spring = Some(Spring::new(0.0, stiffness, 0.6 * (28.0 * stiffness).sqrt())));
        let id = load(&mut rig);
        rig.run(5.0);
        let expected = 28.0 * G / stiffness;
        rig.near(format!("the sag at {stiffness} N/m"), -rig.coordinate(joint), expected, 0.06 * expected);
        rig.check(format!("it sleeps at {stiffness} N/m"), rig.matter(id).unwrap().is_asleep());
    }
}

#[test]
fn a_joint_reports_the_weight_of_matter_awake_and_asleep_and_no_longer() {
    let mut rig = rig();
    let shelf = rig.add(block(1.0, 0.1, 0.6).weighing(5.0).at(-0.2, 0.0, 0.0));
    let joint = rig.mount(JointKind::Fixed, shelf, Vec3::X, |_| {});
    let id = load(&mut rig);
    for (seconds, is_asleep) in [(0.9, false), (3.0, true)] {
        rig.run(seconds);
        assert_eq!(rig.matter(id).unwrap().is_asleep(), is_asleep);
        rig.near_vector("the force", rig.joint(joint).unwrap().force(), Vec3::Y * 32.0 * G, 0.3 * G);
        rig.near_vector("the torque", rig.joint(joint).unwrap().torque(), Vec3::Z * 27.0 * G * 0.2, 0.1 * G);
    }
    rig.remove_matter(id).unwrap();
    rig.run(0.1);
    rig.near_vector("the force with no load", rig.joint(joint).unwrap().force(), Vec3::Y * 5.0 * G, 0.05 * G);
}

/// Atwood's machine.
#[test]
fn a_jelly_lifts_a_counterweight_through_a_gear_or_a_pulley_as_a_rigid_load_would() {
    for (is_pulley, counterweight) in pairs([false, true], [14.0, 28.0, 40.0]) {
        let mut rig = rig();
        rig.sleepless();
        let (pan, first) = pan(&mut rig, 0.0, |_| {});
        let weight = rig.add(cube(0.2).weighing(counterweight).at(3.0, 0.0, 0.0));
        let second = rig.mount(JointKind::Slider, weight, Vec3::Y, |_| {});
        let def = if is_pulley {
            let anchors = [DVec3::ZERO, DVec3::X * 3.0];
            JointDef::pulley(rig.body(pan), rig.get(weight), anchors, anchors.map(|anchor| anchor.with_y(5.0)), 1.0)
        } else {
            let [first, second] = [first, second].map(|id| rig.joint(id).unwrap().to_def());
            JointDef::gear(&first, &second, -1.0).unwrap()
        };
        let joint = rig.add_joint(def).unwrap();
        load(&mut rig);
        rig.run(1.0);
        let acceleration = G * (28.0 - counterweight) / (28.0 + counterweight);
        let name = format!("{counterweight} kg on a {}", if is_pulley { "pulley" } else { "gear" });
        rig.near(format!("the rise of {name}"), rig.center(weight).y, 0.5 * acceleration, 0.02);
        rig.near(format!("the play of {name}"), rig.center(pan).y, -rig.center(weight).y, 0.002);
        let tension = counterweight * (G + acceleration);
        rig.near(format!("the tension of {name}"), rig.joint(joint).unwrap().force().y, tension, 0.03 * tension);
    }
}
