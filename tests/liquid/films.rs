//! Liquid presses on faces that lie too close to another body for a particle to get between.

use crate::fixture::*;

on_both_devices! {
    a_light_body_comes_up_from_the_floor,
    a_boat_that_is_aground_floats_off,
    a_sunken_block_has_the_friction_of_its_weight_less_its_buoyancy,
    a_light_plug_is_held_on_its_hole,
    water_comes_to_rest_under_a_piston,
}

/// It lies on the floor, in a corner, or on an iron slab.
fn a_light_body_comes_up_from_the_floor(device: LiquidDevice) {
    let cube = || Shape::cuboid(0.2, 0.2, 0.2);
    let cases =
        [(cube(), 0.0, 0.0), (cube(), 0.15, 0.0), (cube(), 0.0, 0.1), (Shape::Sphere { radius: 0.1 }, 0.0, 0.0)];
    for (shape, aside, plinth) in cases {
        let mut rig = Rig::new(device);
        rig.fix(bucket([0.5, 1.0, 0.5], 0.1, false), [0.0; 3]);
        if plinth > 0.0 {
            rig.add(solid(Shape::cuboid(0.4, 0.1, 0.4), [0.0, 0.05, 0.0], 7800.0));
        }
        let body = rig.add(solid(shape, [aside, plinth + 0.1, aside], 500.0));
        rig.stand(water([0.5, 0.5, 0.5], 0.05), 0.0);
        rig.run(150);
        // Half as dense as water, it floats with its centre at the surface.
        let height = mean(&rig.watch(45, |rig| rig.body(body).pose().position.y));
        assert_near("height", height, 0.48, 0.04);
    }
}

fn a_boat_that_is_aground_floats_off(device: LiquidDevice) {
    let (mut rig, mut hull) =
        (Rig::tank(device, 0.8, 0.6), solid(bucket([0.38, 0.3, 0.38], 0.01, false), [0.0, 0.01, 0.0], 1.0));
    hull.mass = Mass::Total(12.0);
    let boat = rig.add(hull);
    for side in [-0.3, 0.3] {
        rig.stand(water([0.2, 0.25, 0.6], 0.05), side);
    }
    rig.run(180);
    let keel = mean(&rig.watch(60, |rig| rig.body(boat).pose().position.y)) - 0.01;
    assert_near("keel", keel, (0.06 + 0.012) / 0.48 - 0.012 / 0.16, 0.015);
}

/// With a dry face the block would press with all the water above it as well, which is more than twice as hard.
fn a_sunken_block_has_the_friction_of_its_weight_less_its_buoyancy(device: LiquidDevice) {
    for (share, slides) in [(0.75, false), (1.25, true)] {
        let mut rig = Rig::new(device);
        rig.configure(|settings| settings.sleep = false);
        rig.add(solid(bucket([0.6, 1.0, 0.4], 0.1, false), [0.0; 3], 1.0).of_kind(BodyKind::Static));
        let block = rig.add(solid(Shape::cuboid(0.2, 0.2, 0.2), [0.0, 0.1, 0.0], 2500.0));
        rig.stand(water([0.6, 0.5, 0.4], 0.05), 0.0);
        rig.run(120);
        let start = rig.body(block).pose().position;
        let force = share * BodyDef::new(Shape::Sphere { radius: 1.0 }).friction * 1500.0 * 0.008 * G as f32;
        for _ in 0..45 {
            rig.world.apply_force(block, Vec3::X * force, start - DVec3::Y * 0.05).unwrap();
            rig.run(1);
        }
        let slide = rig.body(block).pose().position.x - start.x;
        assert_eq!(slide > 0.005, slides, "it slid {slide} m");
    }
}

fn a_light_plug_is_held_on_its_hole(device: LiquidDevice) {
    let mut rig = Rig::new(device);
    let mut parts: Vec<_> =
        box_parts([0.5, 1.0, 0.5], 0.1, false).into_iter().filter(|it| it.position.y > 0.0).collect();
    for side in [-0.175, 0.175] {
        parts.push(Part::new(Shape::cuboid(0.15, 0.1, 0.5)).at(side, -0.05, 0.0));
        parts.push(Part::new(Shape::cuboid(0.2, 0.1, 0.15)).at(0.0, -0.05, side));
    }
    rig.fix(Shape::Compound(Compound::new(parts).unwrap()), [0.0; 3]);
    let plug = rig.add(solid(Shape::cuboid(0.3, 0.1, 0.3), [0.0, 0.05, 0.0], 500.0));
    let id = rig.stand(water([0.5, 0.4, 0.5], 0.05), 0.0);
    rig.run(120);
    assert_near("height", rig.body(plug).pose().position.y, 0.05, 0.002);
    assert_eq!(rig.count_where(id, |point| point.y < 0.0), 0);
}

/// Its top is dry because it is in the air, so the films at its sides have nothing to make up.
fn water_comes_to_rest_under_a_piston(device: LiquidDevice) {
    let mut rig = Rig::tank(device, 0.4, 0.4);
    rig.configure(|settings| settings.sleep = false);
    let piston = rig.add(solid(Shape::cuboid(0.39, 0.2, 0.39), [0.0, 0.5, 0.0], 3000.0));
    rig.stand(water([0.4; 3], 0.05), 0.0);
    rig.run(600);
    assert_near("its height", rig.body(piston).pose().position.y, 0.5, 0.01);
    assert_near("speed", mean(&rig.watch(120, Rig::speed)), 0.0, 0.02);
}
