//! Balloons.

use super::*;

#[test]
fn a_balloon_keeps_its_size_and_bounces() {
    let mut rig = rig();
    rig.add(floor());
    let id = rig.put(balloon(|balloon| balloon.mass = 1.0).at(0.0, 2.0, 0.0));
    let volume = rig.volume(id);
    let error = rig.peak(0.9, |rig| (rig.volume(id) / volume - 1.0).abs());
    rig.at_most("its change of volume", error, 0.02);
    let rebound = rig.peak(1.0, |rig| rig.middle(id).y);
    rig.at_least("its rebound", rebound, 0.7);
    rig.at_most("its rebound", rebound, 2.0);
    rig.run(8.0);
    rig.near_vector("its size", rig.corners(id)[1] - rig.corners(id)[0], Vec3::splat(0.8), 0.05);
}

#[test]
fn a_load_flattens_a_balloon_until_the_pressure_carries_it() {
    let height = |pressure: f32| {
        let mut rig = rig();
        rig.add(floor());
        rig.put(
            balloon(|balloon| (balloon.pressure, balloon.mass, balloon.stretch) = (pressure, 1.0, 1000.0))
                .at(0.0, 0.4, 0.0),
        );
        let lid = rig.add(block(1.5, 0.1, 1.5).weighing(20.0).at(0.0, 0.86, 0.0).with(|def| def.linear_damping = 5.0));
        rig.mount(JointKind::Slider, lid, Vec3::Y, |_| {});
        rig.run(3.0);
        rig.center(lid).y - 0.05
    };
    // A drop with the tension T flattens by F / 4πT × (ln(4r² / a²) − 1) on each side, where the patch π a² carries F.
    let (load, pi) = (20.0 * G, std::f32::consts::PI);
    let expected = 0.8 - 2.0 * load / (4.0 * pi * 600.0) * ((0.64 * pi * 3000.0 / load).ln() - 1.0);
    let [soft, hard] = [500.0, 3000.0].map(height);
    assert!((hard - expected).abs() < 0.04 && soft < hard - 0.05 && soft > 0.4, "{soft} {hard} {expected}");
}

#[test]
fn helium_lifts_what_archimedes_allows() {
    // It displaces 0.32 kg of air, and weighs 0.1 kg with its gas.
    for (load, rises) in [(0.15, true), (0.3, false)] {
        let mut rig = rig();
        let basket = rig.add(cube(0.1).weighing(load).at(0.0, -0.47, 0.0));
        rig.put(balloon(|balloon| (balloon.gas_density, balloon.mass) = (0.17, 0.055)).pinned(
            [-1.0; 3],
            [1.0, -0.39, 1.0],
            Some(basket),
        ));
        rig.run(2.0);
        rig.check(
            format!("{load} kg moves at {}", rig.velocity(basket).y),
            (rig.velocity(basket).y > 0.0) == rises && rig.velocity(basket).y.abs() > 0.5,
        );
    }
}

#[test]
fn a_balloon_does_not_spin_itself_up_whether_free_or_on_a_pin() {
    let helium = || balloon(|balloon| (balloon.radius, balloon.gas_density, balloon.mass) = (0.25, 0.17, 0.04));
    for (def, gravity) in [(helium(), 0.0), (helium().pinned([-1.0; 3], [1.0, -0.249, 1.0], None), G)] {
        let mut rig = rig();
        let mut settings = *rig.settings();
        settings.gravity = Vec3::NEG_Y * gravity;
        rig.set_settings(settings).unwrap();
        let id = rig.put(def);
        rig.run(4.0);
        rig.at_most("its fastest point", rig.fastest(id), 0.05);
    }
}

#[test]
fn sand_that_flattens_a_balloon_does_not_blow_it_about() {
    let mut rig = rig();
    rig.add(floor());
    let id = rig.put(balloon(|_| {}).at(0.0, 0.4, 0.0));
    rig.put(grains([0.4; 3], 0.025).rotated(yaw(25.0)).at(0.03, 1.1, 0.02));
    rig.run(1.5);
    let points = rig.points(id);
    let mean_speed = points.iter().map(|point| point.velocity.length()).sum::<f32>() / points.len() as f32;
    rig.at_most("the skin's mean speed", mean_speed, 4.0);
}

/// Its top is pushed out through its bottom, as a load that flattens it can do.
#[test]
fn a_skin_that_has_passed_through_itself_comes_back() {
    for depth in [0.05, 0.15] {
        let mut rig = rig();
        rig.weightless();
        let id = rig.put(balloon(|balloon| balloon.mass = 2.0));
        let volume = rig.volume(id);
        let id = rig.remake(id, |_, point| {
            let reach = point.position.x.hypot(point.position.z);
            if point.position.y > 0.0 && reach < 0.15 {
                point.position.y = -point.position.y - depth;
            }
        });
        rig.at_least("its crossings at first", rig.crossings([id; 2]), 1.0);
        rig.run(4.0);
        rig.at_most("its crossings", rig.crossings([id; 2]), 0.0);
        rig.near("its volume", rig.volume(id), volume, 0.02 * volume);
    }
}

#[test]
fn a_balloon_is_round_again_after_sand_has_flattened_it() {
    for drop in 0..8 {
        let mut rig = rig();
        rig.add(floor());
        let id = rig.put(balloon(|_| {}).at(0.0, 0.41, 0.0));
        let (sine, cosine) = f64::from(drop).sin_cos();
        rig.put(grains([0.4; 3], 0.025).at(0.03 * cosine, 1.1, 0.03 * sine));
        rig.run(5.0);
        rig.at_most(format!("the crossings after drop {drop}"), rig.crossings([id; 2]), 0.0);
    }
}
