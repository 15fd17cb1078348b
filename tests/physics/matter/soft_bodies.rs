//! Soft bodies.

use std::f32::consts::PI;

use super::*;

fn column(young: f32, poisson: f32, damping: f32, spacing: f32) -> MatterDef {
    jelly(Shape::cuboid(1.0, 1.0, 1.0), spacing, |body| {
        (body.young, body.poisson, body.damping) = (young, poisson, damping)
    })
    .at(0.0, 0.5, 0.0)
}

/// The most that the distance between two points differs from what it was.
fn distortion(before: &[Vec3], after: &[Vec3]) -> f32 {
    let pairs = pairs((0..before.len()).step_by(3), 0..before.len()).into_iter();
    pairs.map(|(a, b)| (before[a].distance(before[b]) - after[a].distance(after[b])).abs()).fold(0.0, f32::max)
}

#[test]
fn a_column_sags_by_youngs_modulus_at_any_spacing() {
    for (spacing, young) in [(0.25, 2e5), (0.125, 3e5), (0.25, 5e6)] {
        let mut rig = rig();
        rig.add(floor());
        let id = rig.put(column(young, 0.0, 0.5, spacing));
        rig.run(3.0);
        // The centre of mass sinks two thirds as far as the top.
        let expected = 1000.0 * G / (3.0 * young);
        rig.near(
            format!("the sag at {spacing} m and {young} Pa"),
            0.5 + rig.corners(id)[0].y - rig.middle(id).y,
            expected,
            0.1 * expected,
        );
        rig.at_most("its speed", rig.fastest(id), 0.01);
    }
}

#[test]
fn a_squeezed_block_widens_by_poissons_ratio() {
    for poisson in [0.0, 0.3, 0.49] {
        let mut rig = rig();
        rig.weightless();
        rig.add(floor().rough(0.0));
        let id = rig.put(column(1e5, poisson, 0.7, 0.25));
        let press = rig.add(
            block(3.0, 0.2, 3.0).at(0.0, 1.102, 0.0).rough(0.0).of_kind(BodyKind::Kinematic).moving(Vec3::NEG_Y * 0.04),
        );
        rig.run(1.0);
        rig.set_velocity(press, Vec3::ZERO, Vec3::ZERO).unwrap();
        rig.run(2.0);
        let places = rig.places(id);
        let size = Vec3::new(places[60].distance(places[64]), places[52].distance(places[72]), 0.0);
        rig.near(format!("the ratio for {poisson}"), (size.x - 1.0) / (1.0 - size.y), poisson, 0.04);
    }
}

#[test]
fn a_column_rings_at_its_pitch_and_fades_at_its_damping() {
    let mut rig = rig();
    let id = rig.put(column(2e5, 0.0, 0.05, 0.2).pinned([-1.0; 3], [1.0, 0.001, 1.0], None));
    let rest = rig.variant("settled", |rig| (rig.run(10.0), rig.middle(id).y).1);
    let first = 0.5 - rest;
    let (period, last) = rig.oscillation(1.5, |rig| rig.middle(id).y - rest);
    rig.near("the period", period, 4.0 / 200_f32.sqrt(), 0.015);
    // The last whole swing peaks five periods in.
    rig.near("the damping ratio", (first / last).ln() / (2.0 * PI * 5.0), 0.05, 0.02);
}

#[test]
fn damping_leaves_flight_and_spin_alone() {
    let mut rig = rig();
    rig.weightless();
    let id = rig.put(column(2e5, 0.3, 1.0, 0.25).at(0.0, 0.0, 0.0));
    let id =
        rig.remake(id, |_, point| point.velocity = Vec3::X * 20.0 + (Vec3::Y * 2.0).cross(point.position.as_vec3()));
    let spin = |rig: &Rig| {
        let middle = rig.middle(id);
        rig.total(id, |position, velocity| (position - middle).cross(velocity - Vec3::X * 20.0)).y
    };
    let before = spin(&rig);
    rig.run(5.0);
    rig.near_vector("its position", rig.middle(id), Vec3::X * 100.0, 0.02);
    rig.near("its angular momentum", spin(&rig), before, 0.03 * before);
}

#[test]
fn a_cube_hurled_at_the_floor_regains_its_shape() {
    for speed in [25.0, 35.0, 80.0] {
        let mut rig = rig();
        rig.weightless();
        rig.add(floor());
        let id = rig.put(column(5e4, 0.4, 0.05, 0.2).at(0.0, 2.0, 0.0).launched(Vec3::NEG_Y * speed));
        let before = rig.places(id);
        let squash = rig.peak(0.4, |rig| rig.corners(id)[0].y - rig.corners(id)[1].y);
        rig.at_most("its least height", -squash, 0.6);
        rig.at_most("its rebound", rig.drift(id).length(), speed);
        rig.run(8.0);
        rig.at_most(format!("its distortion after {speed} m/s"), distortion(&before, &rig.places(id)), 0.03);
        rig.near("its volume", rig.volume(id), 1.0, 0.02);
    }
}

#[test]
fn a_body_recovers_from_being_flattened_mirrored_or_crushed_to_a_point() {
    let crushes = [
        ("flattened", [1.0, 0.0, 1.0]),
        ("mirrored", [1.0, -1.0, 1.0]),
        ("a line", [0.0, 1.0, 0.0]),
        ("a point", [0.0; 3]),
    ];
    for ((name, scale), poisson) in pairs(crushes, [0.0, 0.45]) {
        let mut rig = rig();
        rig.weightless();
        let id = rig.put(column(1e5, poisson, 0.3, 0.25).at(0.0, 0.0, 0.0));
        let before = rig.places(id);
        let id = rig.remake(id, |_, point| point.position *= DVec3::from(scale));
        rig.run(4.0);
        rig.near(format!("{name}, {poisson}: the volume"), rig.volume(id), 1.0, 0.02);
        rig.at_most(format!("{name}, {poisson}: the distortion"), distortion(&before, &rig.places(id)), 0.03);
    }
}

#[test]
fn a_tetrahedron_in_any_vertex_order_recovers_from_being_flattened() {
    let corners = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z];
    let orders = (0..256)
        .map(|code| [0, 2, 4, 6].map(|shift| code >> shift & 3))
        .filter(|order| (0..4).all(|corner| order.contains(&corner)));
    let mut rig = rig();
    rig.weightless();
    let bodies: Vec<_> = orders
        .map(|order: [usize; 4]| {
            let mesh =
                Mesh::new(order.map(|corner| corners[corner]).into(), vec![[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])
                    .unwrap();
            let spot = rig.spot(8.0).as_dvec3();
            let id = rig.put(jelly(Shape::Mesh(mesh), 0.5, |body| body.damping = 0.3).at(spot.x, 0.0, spot.z));
            rig.near("the volume as made", rig.volume(id), 1.0 / 6.0, 0.01);
            rig.remake(id, |_, point| point.position.y = 0.0)
        })
        .collect();
    assert_eq!(bodies.len(), 24);
    rig.run(2.0);
    bodies.into_iter().for_each(|id| rig.near("the volume", rig.volume(id), 1.0 / 6.0, 0.01));
}

#[test]
fn every_shape_fills_to_its_volume_lands_and_rests() {
    for specimen in specimens() {
        let mut rig = rig();
        rig.add(floor());
        let solid = rig.variant("rigid", |rig| {
            let id = rig.add(specimen.body());
            rig.get(id).mass()
        });
        let lying = specimen.lying();
        let id =
            rig.put(
                jelly(specimen.shape, 0.1, |body| (body.damping, body.poisson) = (0.3, 0.45))
                    .rotated(lying.rotation)
                    .at(0.0, lying.position.y + 0.3, 0.0),
            );
        let volume = rig.volume(id);
        rig.near(format!("a {}'s mass", specimen.name), rig.weight(id), solid, 1e-3 * solid);
        rig.near(format!("a {}'s volume", specimen.name), volume, solid / 1000.0, 0.1 * solid / 1000.0);
        rig.run(3.0);
        rig.near(format!("a {}'s volume at rest", specimen.name), rig.volume(id), volume, 0.02 * volume);
        rig.near(format!("a {}'s lowest point", specimen.name), rig.corners(id)[0].y, 0.0, 0.002);
        rig.at_most(format!("a {}'s speed", specimen.name), rig.fastest(id), if specimen.rolls { 0.3 } else { 0.02 });
    }
}

#[test]
fn soft_bodies_stack_and_bounce_off_each_other() {
    let mut rig = rig();
    rig.add(floor());
    let firm = |side: f32| jelly(Shape::cuboid(side, 0.5, side), 0.17, |body| (body.young, body.damping) = (5e5, 0.2));
    let ids = [(1.0, 0.0), (1.0, 1.0), (0.6, 2.0)].map(|(side, level)| {
        rig.put(firm(side).rotated(yaw(if level > 1.0 { 30.0 } else { 0.0 })).at(0.0, 0.25 + 0.6 * level, 0.0))
    });
    rig.run(4.0);
    for (level, id) in (0_u8..).zip(ids) {
        rig.near_vector(format!("block {level}"), rig.middle(id), Vec3::Y * (0.24 + 0.49 * f32::from(level)), 0.04);
        rig.at_most("its speed", rig.fastest(id), 0.03);
    }

    let mut rig = super::rig();
    rig.weightless();
    let ball = |side: f32| {
        jelly(Shape::Sphere { radius: 0.3 }, 0.12, |_| {})
            .at(f64::from(side), 0.0, 0.0)
            .launched(Vec3::NEG_X * side * 6.0)
    };
    let [left, right] = [-1.0, 1.0].map(|side| rig.put(ball(side)));
    rig.run(1.0);
    rig.at_least("how far apart they end", rig.middle(right).x - rig.middle(left).x, 1.5);
    rig.near_vector("their mean velocity", rig.drift(left) + rig.drift(right), Vec3::ZERO, 0.01);
}

#[test]
fn cloth_carries_a_soft_body_and_drapes_over_one() {
    let mut rig = rig();
    rig.put(sheet(2.0, 20, |_| {}).pinned_by_rim(2.0));
    let id = rig.put(jelly(Shape::Sphere { radius: 0.25 }, 0.1, |_| {}).at(0.1, 1.0, 0.0));
    let lowest = rig.peak(3.0, |rig| -rig.middle(id).y);
    rig.at_most("how low it gets", lowest, 0.5);

    let mut rig = super::rig();
    rig.add(floor());
    let below = rig.put(jelly(Shape::cuboid(0.6, 0.6, 0.6), 0.15, |body| body.young = 2e6).at(0.0, 0.3, 0.0));
    let above = rig.put(sheet(1.4, 30, |_| {}).rotated(yaw(20.0)).at(0.0, 1.0, 0.0));
    rig.run(3.0);
    rig.at_least("the cloth's top", rig.corners(above)[1].y, rig.corners(below)[1].y);
    let (places, [low, high]) = (rig.places(above), [rig.places(below)[0], *rig.places(below).last().unwrap()]);
    let edges = rig.matter(above).unwrap().triangles().iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    let middles = edges.map(|[a, b]| places[a as usize].midpoint(places[b as usize]));
    let deepest = middles.map(|middle| (middle - low).min(high - middle).min_element()).fold(f32::MIN, f32::max);
    rig.at_most("how deep an edge of the cloth cuts a corner", deepest, 0.0);
    let points = rig.points(above);
    let mean_speed = points.iter().map(|point| point.velocity.length()).sum::<f32>() / points.len() as f32;
    rig.at_most("the cloth's mean speed", mean_speed, 0.05);
}

#[test]
fn a_heavy_jelly_and_sand_lie_on_a_light_rug_and_not_in_it() {
    for load in [jelly_cube(0.4, 4), grains([0.4; 3], 0.025)] {
        let mut rig = rig();
        rig.add(floor());
        let rug = rig.put(sheet(2.0, 20, |_| {}).at(0.0, 0.02, 0.0));
        let id = rig.put(load.rotated(yaw(25.0)).at(0.03, 0.4, 0.02));
        rig.run(2.0);
        let clearance =
            if let Substance::Particles(grains) = rig.matter(id).unwrap().substance() { grains.radius } else { 0.0 };
        rig.at_least("its underside", rig.corners(id)[0].y - clearance, 0.008);
        rig.at_most("the rug's fastest point", rig.fastest(rug), 0.01);
    }
}
