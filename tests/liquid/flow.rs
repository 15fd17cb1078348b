//! Liquid by itself.

use std::f64::consts::PI;

use crate::fixture::*;

on_both_devices! {
    deep_water_comes_to_rest_at_its_depth,
    shallow_water_settles_level_and_sleeps,
    a_dam_break_spreads_as_on_a_dry_bed,
    a_tank_sloshes_at_the_period_of_its_longest_wave,
    a_slosh_fades_no_faster_than_the_manual_says,
    a_viscous_film_runs_down_a_slope_at_the_speed_of_nusselt,
    a_drop_wobbles_at_the_period_of_rayleigh_and_settles,
    a_lighter_liquid_rises_through_a_heavier,
    liquids_of_different_spacings_keep_their_volumes,
    colliding_blocks_keep_their_momentum_and_gain_no_energy,
    blocks_in_one_place_part_gently,
}

fn deep_water_comes_to_rest_at_its_depth(device: LiquidDevice) {
    let mut rig = Rig::tank(device, 0.4, 0.4);
    rig.put(water([0.4, 1.2, 0.4], 0.04), [0.0, 0.64, 0.0]);
    rig.run(150);
    assert_near("depth", 2.0 * rig.stats().center.y, 1.2, 0.018);
    assert_near("speed", rig.speed(), 0.0, 0.04);
    assert_near("compression", rig.stats().compression.into(), 0.007, 0.001);
}

/// The shallower takes the longest substeps, where its shortest sound waves are nearest to growing. The deeper is on the
/// edge of needing one more.
fn shallow_water_settles_level_and_sleeps(device: LiquidDevice) {
    for depth in [0.16, 0.2] {
        let mut rig = Rig::tank(device, 0.56, 0.24);
        let id = rig.stand(water([0.28, 2.0 * depth as f32, 0.24], 0.04), -0.14);
        rig.configure(|settings| settings.sleep = false);
        rig.run(660);
        assert_near("speed", mean(&rig.watch(60, Rig::speed)), 0.0, 0.015);
        // A surface with the slope `a` moves the centre by `a length² / 12 depth`.
        assert_near("slope in degrees", (rig.stats().center.x * 12.0 * depth / (0.56 * 0.56)).to_degrees(), 0.0, 0.5);
        rig.configure(|settings| settings.sleep = true);
        rig.run(180);
        assert!(rig.world.matter(id).unwrap().is_asleep());
    }
}

/// Ritter's front runs at `2 √(g h)`, which no real one passes. Once under way, a real one makes well over half that.
fn a_dam_break_spreads_as_on_a_dry_bed(device: LiquidDevice) {
    let mut rig = Rig::tank(device, 3.0, 0.16);
    let id = rig.stand(water([0.5, 1.0, 0.16], 0.04), -1.25);
    let front = |rig: &Rig| {
        let mut places: Vec<_> = rig.points(id).iter().map(|point| point.position.x).collect();
        places.sort_by(f64::total_cmp);
        places[places.len() - 4]
    };
    let energy = |rig: &Rig| G * rig.stats().center.y + 0.5 * rig.speed().powi(2);
    let (fronts, energies): (Vec<_>, Vec<_>) = rig.watch(32, |rig| (front(rig), energy(rig))).into_iter().unzip();
    assert_near("share of Ritter's speed", (fronts[31] - fronts[19]) * 5.0 / (2.0 * G.sqrt()), 0.7, 0.15);
    assert_near("share of the energy kept", energies[31] / (0.5 * G), 0.95, 0.05);
}

fn a_tank_sloshes_at_the_period_of_its_longest_wave(device: LiquidDevice) {
    let mut rig = Rig::tank(device, 1.0, 0.1);
    rig.stand(water([0.5, 0.55, 0.1], 0.025), -0.25);
    rig.stand(water([0.5, 0.45, 0.1], 0.025), 0.25);
    let times = crossings(&rig.watch(135, |rig| rig.stats().center.x));
    let period = 2.0 * PI / (PI * G * (0.5 * PI).tanh()).sqrt();
    assert_near("period", (times[3] - times[0]) * 2.0 / 3.0, period, 0.035 * period);
}

/// A standing wave fades at the rate `2 ν k²`, which gives the viscosity that the particles' rearranging acts as.
fn a_slosh_fades_no_faster_than_the_manual_says(device: LiquidDevice) {
    let mut rig = Rig::tank(device, 1.0, 0.24);
    rig.stand(water([0.5, 0.52, 0.24], 0.04), -0.25);
    rig.stand(water([0.5, 0.44, 0.24], 0.04), 0.25);
    let places = rig.watch(4 * 71, |rig| rig.stats().center.x);
    // Its period is 71 steps.
    let swings: Vec<_> = places.chunks(71).map(|places| places.iter().map(|x| x.abs()).sum::<f64>()).collect();
    let rate = (swings[0] / swings[3]).ln() / (3.0 * 71.0 / 60.0);
    assert_near("viscosity in Pa·s", 1000.0 * rate / (2.0 * PI * PI), 8.0, 8.0);
}

/// Its mean speed is `g sin(slope) h² / 3ν`.
fn a_viscous_film_runs_down_a_slope_at_the_speed_of_nusselt(device: LiquidDevice) {
    let (mut rig, mut honey) = (Rig::new(device), water([1.6, 0.12, 0.16], 0.02));
    (honey.density, honey.viscosity) = (1400.0, 50.0);
    rig.configure(|settings| settings.gravity = Vec3::new(2.0, 0.0, 0.0));
    rig.fix(Shape::cuboid(9.0, 1.0, 9.0), [0.0, -0.5, 0.0]);
    let id = rig.stand(honey, 0.0);
    rig.configure(|settings| settings.gravity.y = -0.5);
    rig.run(45);
    let speeds: Vec<_> = rig.points(id).iter().map(|point| f64::from(point.velocity.x)).collect();
    let expected = 2.0 * 0.12_f64.powi(2) / (3.0 * 50.0 / 1400.0);
    assert_near("speed", mean(&speeds), expected, 0.1 * expected);
}

/// `ω² = 8σ / ρR³`
fn a_drop_wobbles_at_the_period_of_rayleigh_and_settles(device: LiquidDevice) {
    let (mut rig, mut drop) = (Rig::weightless(device), water([0.28, 0.2, 0.2], 0.02));
    drop.surface_tension = 8.0;
    let id = rig.put(drop, [0.0; 3]);
    let stretch =
        |rig: &Rig| rig.points(id).iter().map(|point| point.position.powf(2.0).dot(DVec3::new(2.0, -1.0, -1.0))).sum();
    let times = crossings(&rig.watch(80, stretch));
    let radius = (0.28 * 0.04 * 3.0 / (4.0 * PI)).cbrt();
    let period = 2.0 * PI * (1000.0 * radius.powi(3) / 64.0).sqrt();
    assert_near("period", 2.0 * (times[1] - times[0]), period, 0.12 * period);

    // Nothing drives it, so it must settle, round and whole.
    rig.run(120);
    let speeds: Vec<_> = rig.points(id).iter().map(|point| f64::from(point.velocity.length())).collect();
    assert_near("speed", mean(&speeds), 0.0, 0.1 * (8.0 / (1000.0 * radius)).sqrt());
    let furthest = rig.points(id).iter().map(|point| point.position.length()).fold(0.0, f64::max);
    assert_near("radius", furthest, radius, 0.02);
}

fn a_lighter_liquid_rises_through_a_heavier(device: LiquidDevice) {
    let (mut rig, mut light) = (Rig::tank(device, 0.8, 0.16), water([0.4, 0.4, 0.16], 0.04 * coarseness(device)));
    light.density = 400.0;
    let (light, heavy) = (rig.stand(light, -0.2), rig.stand(water([0.4, 0.4, 0.16], 0.04 * coarseness(device)), 0.2));
    rig.run(300);
    assert_near("the light one's centre", rig.center(light).y, 0.3, 0.03);
    assert_near("the heavy one's centre", rig.center(heavy).y, 0.1, 0.03);
}

fn liquids_of_different_spacings_keep_their_volumes(device: LiquidDevice) {
    for (fine, coarse) in [(0.037, 0.04), (0.025, 0.05)] {
        let mut rig = Rig::tank(device, 0.6, 0.2);
        rig.stand(water([0.3, 0.2, 0.2], fine * coarseness(device)), -0.15);
        rig.stand(water([0.3, 0.4, 0.2], coarse * coarseness(device)), 0.15);
        assert_near("mass", rig.stats().mass.into(), 36.0, 0.01);
        rig.run(120);
        assert_near("depth", 2.0 * rig.stats().center.y, 0.3, 0.02);
        assert_near("speed", rig.speed(), 0.0, 0.25);
    }
}

fn colliding_blocks_keep_their_momentum_and_gain_no_energy(device: LiquidDevice) {
    let mut random = fastrand::Rng::with_seed(9);
    for _ in 0..4 {
        let mut rig = Rig::weightless(device);
        for side in [-1.0, 1.0] {
            let mut liquid = water([0.3, 0.3, 0.3], 0.04 + 0.02 * random.f32());
            (liquid.density, liquid.viscosity) = (500.0 + 2000.0 * random.f32(), 300.0 * random.f32().powi(4));
            let mut def = matter(liquid, [0.3 * side, 0.1 * random.f64(), 0.0]);
            def.velocity = Vec3::X * -side as f32 * (1.0 + 14.0 * random.f32());
            def.rotation = Quat::from_rotation_z(random.f32());
            rig.world.add_matter(def).unwrap();
        }
        let (momentum, start) = (rig.momentum(), rig.stats());
        let energies = rig.watch(20, |rig| rig.stats().kinetic_energy);
        assert_near(
            "change of mean velocity",
            f64::from((rig.momentum() - momentum).length() / start.mass),
            0.0,
            0.002,
        );
        let shares: Vec<_> = energies.iter().map(|energy| energy / start.kinetic_energy).collect();
        assert!(shares.iter().all(|&share| share < 1.001) && shares[19] < 0.95, "{shares:.2?}");
    }
}

fn blocks_in_one_place_part_gently(device: LiquidDevice) {
    let mut rig = Rig::tank(device, 0.32, 0.32);
    rig.stand(water([0.32, 0.2, 0.32], 0.04), 0.0);
    rig.stand(water([0.32, 0.2, 0.32], 0.04), 0.0);
    assert_near("greatest speed", rig.watch(180, Rig::speed).into_iter().fold(0.0, f64::max), 0.0, 1.0);
    assert_near("depth", 2.0 * rig.stats().center.y, 0.4, 0.02);
}
