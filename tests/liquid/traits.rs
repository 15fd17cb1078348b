//! Layers, and surfaces that move.

use crate::fixture::*;

on_both_devices!(a_sieve_holds_one_liquid_and_lets_another_through, a_belt_brings_honey_to_its_own_speed);

fn a_sieve_holds_one_liquid_and_lets_another_through(device: LiquidDevice) {
    let mut rig = Rig::new(device);
    let mut sieve = BodyDef::new(bucket([0.4, 1.0, 0.4], 0.1, false)).of_kind(BodyKind::Static);
    sieve.layer = "sieve".into();
    rig.add(sieve);
    let [held, passing] =
        [("oil", 0.1, vec![]), ("", 0.4, vec!["sieve".into(), "oil".into()])].map(|(layer, y, ignores)| {
            let mut def = matter(water([0.4, 0.2, 0.4], 0.05), [0.0, y, 0.0]);
            (def.layer, def.ignores) = (layer.into(), ignores);
            rig.world.add_matter(def).unwrap()
        });
    rig.run(30);
    assert_near("the one that stays", rig.center(held).y, 0.1, 0.01);
    assert_near("the one that falls", rig.center(passing).y, 0.4 - 0.125 * G, 0.03);
}

fn a_belt_brings_honey_to_its_own_speed(device: LiquidDevice) {
    let mut rig = Rig::new(device);
    let mut belt = BodyDef::new(Shape::cuboid(20.0, 1.0, 20.0)).at(0.0, -0.5, 0.0).of_kind(BodyKind::Static);
    (belt.surface_velocity, belt.friction) = (Vec3::X * 0.5, 1.0);
    rig.add(belt);
    let mut honey = water([0.3, 0.1, 0.3], 0.05);
    honey.viscosity = 20.0;
    rig.stand(honey, 0.0);
    rig.run(90);
    assert_near("its speed", f64::from(rig.momentum().x / rig.stats().mass), 0.5, 0.025);
}
