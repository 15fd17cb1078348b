//! Liquid and cloth, soft bodies and balloons.

use crate::fixture::*;

on_both_devices! {
    a_sheet_holds_the_liquid_poured_on_it,
    a_jet_swings_a_curtain,
    a_light_jelly_floats_and_a_heavy_one_sinks,
    a_balloon_comes_up_from_under_water,
    a_splash_shares_its_momentum_with_a_jelly,
    a_cloth_that_falls_on_a_pool_leaves_it_calm,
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
        rig.walls(box_parts([0.7, 1.0, 0.7], 0.1, false).into_iter().filter(|part| part.position.y > 0.0).collect());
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

fn a_splash_shares_its_momentum_with_a_jelly(device: LiquidDevice) {
    let jelly = |density: f32| {
        let mut jelly = SoftBody::new(Shape::cuboid(0.3, 0.2, 0.3));
        (jelly.spacing, jelly.density, jelly.young) = (0.1, density, 100.0 * density);
        Substance::SoftBody(jelly)
    };
    for target in [jelly(20.0), jelly(1000.0), jelly(20_000.0)] {
        let mut rig = Rig::weightless(device);
        let id = rig.world.add_matter(MatterDef::new(target)).unwrap();
        let mut splash = matter(water([0.25; 3], 0.05), [0.02, 0.35, 0.0]);
        splash.velocity = Vec3::NEG_Y * 3.0;
        rig.world.add_matter(splash).unwrap();
        let (momentum, energy) = (rig.momentum(), rig.stats().kinetic_energy);
        let energies = rig.watch(60, |rig| {
            let masses = rig.world.matter(id).unwrap().masses();
            let of_target =
                rig.points(id).into_iter().zip(masses).map(|(it, mass)| 0.5 * mass * it.velocity.length_squared());
            f64::from((rig.stats().kinetic_energy + of_target.sum::<f32>()) / energy)
        });
        assert_near("momentum lost", f64::from((rig.momentum() - momentum).length() / -momentum.y), 0.0, 0.001);
        // Theory: at most 1. The lightest jelly takes next to none, and pressure that is left out of balance adds 2%.
        assert_near("energy at the end", energies[59], 0.0, 1.03);
        assert!(rig.center(id).y < -0.03, "it was pushed");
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
