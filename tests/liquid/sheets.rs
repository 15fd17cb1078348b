//! Liquid and cloth, soft bodies and balloons.

use crate::fixture::*;

on_both_devices! {
    a_sheet_holds_the_liquid_poured_on_it,
    a_jet_swings_a_curtain,
    a_light_jelly_floats_and_a_heavy_one_sinks,
    a_balloon_comes_up_from_under_water,
    a_splash_shares_its_momentum_with_a_jelly,
    a_splash_shares_its_momentum_with_a_loose_sheet,
    a_cloth_that_falls_on_a_pool_leaves_it_calm,
    a_jelly_that_slaps_a_puddle_gains_no_energy,
}

fn cloth(side: f32, mass: f32, pins: &[[[f64; 3]; 2]]) -> MatterDef {
    let mut cloth = Cloth::default();
    (cloth.size, cloth.resolution, cloth.mass) = ([side; 2], [15; 2], mass);
    let mut def = MatterDef::new(Substance::Cloth(cloth));
    def.pins = pins.iter().map(|&[min, max]| Pin::new(min.into(), max.into())).collect();
    def
}

fn a_sheet_holds_the_liquid_poured_on_it(device: LiquidDevice) {
    for mass in [0.05, 1.0] {
        let mut rig = Rig::new(device);
        rig.walls(box_parts([0.7, 3.0, 0.7], 0.1, false).into_iter().filter(|part| part.position.y > 0.0).collect());
        let rim = [
            [[-1.0, -1.0, -1.0], [-0.39, 1.0, 1.0]],
            [[0.39, -1.0, -1.0], [1.0; 3]],
            [[-1.0; 3], [1.0, 1.0, -0.39]],
            [[-1.0, -1.0, 0.39], [1.0; 3]],
        ];
        let sheet = rig.world.add_matter(cloth(0.8, mass, &rim)).unwrap();
        let id = rig.put(water([0.4, 0.32, 0.4], 0.04), [0.0, 0.3, 0.0]);
        rig.run(240);
        let lowest = rig.points(sheet).iter().map(|point| point.position.y).fold(0.0, f64::min);
        assert_near("sag", -lowest, 0.08, 0.07);
        assert_eq!(rig.count_where(id, |point| point.y < lowest), 0);
        assert_near("speed", rig.speed(), 0.0, 0.15);
    }
}

fn a_jet_swings_a_curtain(device: LiquidDevice) {
    let mut rig = Rig::new(device);
    let mut curtain = cloth(1.0, 20.0, &[[[-1.0, 0.49, -1.0], [1.0; 3]]]);
    curtain.rotation = Quat::from_rotation_z(std::f32::consts::FRAC_PI_2);
    let curtain = rig.world.add_matter(curtain).unwrap();
    let mut jet = matter(tap(0.05, 4.0, 0.04), [-0.4, 0.2, 0.0]);
    jet.rotation = Quat::from_rotation_z(std::f32::consts::FRAC_PI_2);
    rig.world.add_matter(jet).unwrap();
    rig.run(60);
    assert_near("swing", mean(&rig.watch(30, |rig| rig.center(curtain).x)), 0.3, 0.2);
}

fn a_light_jelly_floats_and_a_heavy_one_sinks(device: LiquidDevice) {
    for (density, height) in [(500.0, 0.39), (3000.0, 0.1)] {
        let (mut rig, mut jelly) = (Rig::tank(device, 0.6, 0.6), SoftBody::new(Shape::cuboid(0.3, 0.2, 0.3)));
        (jelly.spacing, jelly.density) = (0.1, density);
        let id = rig.world.add_matter(MatterDef::new(Substance::SoftBody(jelly)).at(0.0, 0.24, 0.0)).unwrap();
        rig.stand(water([0.6, 0.4, 0.6], 0.05), 0.0);
        rig.run(200);
        assert_near("height", mean(&rig.watch(60, |rig| rig.center(id).y)), height, 0.04);
    }
}

fn a_balloon_comes_up_from_under_water(device: LiquidDevice) {
    let (mut rig, mut balloon) = (Rig::tank(device, 0.6, 0.6), Balloon::default());
    (balloon.radius, balloon.mass, balloon.pressure, balloon.stretch) = (0.15, 2.0, 10_000.0, 20_000.0);
    let id = rig.world.add_matter(MatterDef::new(Substance::Balloon(balloon)).at(0.0, 0.22, 0.0)).unwrap();
    rig.stand(water([0.6, 0.4, 0.6], 0.05 * coarseness(device)), 0.0);
    rig.run(200);
    assert_near("height", mean(&rig.watch(60, |rig| rig.center(id).y)), 0.45, 0.05);
}

/// It is 15.6 kg.
fn add_splash(rig: &mut Rig, [x, y]: [f64; 2], velocity: Vec3) {
    let mut splash = matter(water([0.25; 3], 0.05), [x, y, 0.0]);
    splash.velocity = velocity;
    rig.world.add_matter(splash).unwrap();
}

/// Runs for a second. As seen in free fall, the momentum must be kept and the energy never rise.
/// Returns the mean velocity that `target` gains so.
fn collide(rig: &mut Rig, target: MatterId) -> Vec3 {
    let gravity = rig.world.settings().gravity;
    let totals = |matter: MatterRef, time: f32| {
        let each = matter.points().into_iter().zip(matter.masses()).map(|(point, mass)| {
            let velocity = point.velocity - gravity * time;
            (velocity * mass).extend(0.5 * mass * velocity.length_squared())
        });
        each.fold((Vec3::ZERO, 0.0), |(momentum, energy), it| (momentum + it.truncate(), energy + it.w))
    };
    let of_all = |rig: &Rig, time: f32| {
        let each = rig.world.all_matter().map(|matter| totals(matter, time));
        each.fold((Vec3::ZERO, 0.0), |sum, it| (sum.0 + it.0, sum.1 + it.1))
    };
    let ((momentum, energy), (own, _)) = (of_all(rig, 0.0), totals(rig.world.matter(target).unwrap(), 0.0));
    let mut time = 0.0;
    let states = rig.watch(60, |rig| {
        time += 1.0 / 60.0;
        of_all(rig, time)
    });
    assert_near("momentum lost", f64::from(states[59].0.distance(momentum) / (3.0 * rig.stats().mass)), 0.0, 0.001);
    let most = states.iter().map(|state| state.1).fold(energy, f32::max);
    // Theory: none. It is held to 1% of the 70 J that the splash has at 3 m/s.
    assert_near("joules gained", f64::from(most - energy), 0.0, 0.7);
    let target = rig.world.matter(target).unwrap();
    (totals(target, time).0 - own) / target.masses().iter().sum::<f32>()
}

fn a_splash_shares_its_momentum_with_a_jelly(device: LiquidDevice) {
    for density in [20.0, 1000.0, 20_000.0] {
        let (mut rig, mut jelly) = (Rig::weightless(device), SoftBody::new(Shape::cuboid(0.3, 0.2, 0.3)));
        (jelly.spacing, jelly.density, jelly.young) = (0.1, density, 100.0 * density);
        let id = rig.world.add_matter(MatterDef::new(Substance::SoftBody(jelly))).unwrap();
        add_splash(&mut rig, [0.02, 0.35], Vec3::NEG_Y * 3.0);
        collide(&mut rig, id);
        assert!(rig.center(id).y < -0.03, "it was pushed");
    }
}

/// Water does not bounce, so the sheet gains about what it would if the two stuck together. One that is struck at its
/// edge whips round, and gains more.
fn a_splash_shares_its_momentum_with_a_loose_sheet(device: LiquidDevice) {
    // The heights have it strike at different times in a substep.
    for (mass, place, speed, falls) in [
        (0.05, [0.02, 0.35], 0.0, false),
        (0.05, [0.3, 0.354], 0.0, false),
        (0.05, [0.02, 0.358], 3.0, false),
        (0.05, [0.02, 0.35], 0.0, true),
        (1.0, [0.1, 0.356], 0.0, true),
        (16.0, [0.02, 0.352], 0.0, false),
        (500.0, [0.1, 0.35], 0.0, false),
    ] {
        let mut rig = if falls { Rig::new(device) } else { Rig::weightless(device) };
        let mut sheet = cloth(0.8, mass, &[]);
        if let Substance::Cloth(cloth) = &mut sheet.substance {
            (cloth.drag, cloth.lift) = (0.0, 0.0);
        }
        sheet.velocity = Vec3::Y * speed;
        let id = rig.world.add_matter(sheet).unwrap();
        add_splash(&mut rig, place, Vec3::Y * (speed - 3.0));
        let stuck = -3.0 * rig.stats().mass / (rig.stats().mass + mass);
        assert_near("its gain over that", f64::from(collide(&mut rig, id).y / stuck), 1.0, 0.25);
    }
}

fn a_cloth_that_falls_on_a_pool_leaves_it_calm(device: LiquidDevice) {
    for (mass, height) in [(0.1, 0.4), (0.02, 0.53)] {
        let mut rig = Rig::tank(device, 1.2, 1.2);
        let sheet = rig.world.add_matter(cloth(0.6, mass, &[]).at(0.0, height, 0.0)).unwrap();
        rig.stand(water([1.2, 0.2, 1.2], 0.05), 0.0);
        rig.run(120);
        assert_near("speed", mean(&rig.watch(90, Rig::speed)), 0.0, 0.07);
        // A point that falls freely for a step gains 0.16 m/s.
        let speeds: Vec<_> = rig.points(sheet).iter().map(|point| f64::from(point.velocity.length())).collect();
        assert_near("cloth's speed", mean(&speeds), 0.0, 0.06);
    }
}

fn a_jelly_that_slaps_a_puddle_gains_no_energy(device: LiquidDevice) {
    for (density, stiffness, height) in [(6000.0, 1e7, 0.5), (2000.0, 100.0, 0.45), (230.0, 1e7, 0.42)] {
        let (mut rig, mut jelly) = (Rig::tank(device, 0.8, 0.8), SoftBody::new(Shape::cuboid(0.3, 0.3, 0.3)));
        (jelly.spacing, jelly.density, jelly.young) = (0.15, density, stiffness * density);
        rig.world.add_matter(MatterDef::new(Substance::SoftBody(jelly)).at(0.03, height, 0.02)).unwrap();
        rig.stand(water([0.8, 0.1, 0.8], 0.05), 0.0);
        assert_near("the most energy", rig.peak_energy(30), 1.0, 0.01);
    }
}
