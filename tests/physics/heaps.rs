//! Bodies that are poured on a floor come to rest on it, with nothing but sweeps to solve them.

use std::f32::consts::TAU;

use crate::physics::fixture::*;

fn prism(sides: u8, radius: f32, height: f32) -> BodyDef {
    let corner = |(side, y): (u8, f32)| {
        Quat::from_rotation_y(TAU * f32::from(side) / f32::from(sides)) * Vec3::new(radius, y * height, 0.0)
    };
    let corners: Vec<_> = pairs(0..sides, [-0.5, 0.5]).into_iter().map(corner).collect();
    BodyDef::new(Shape::Hull(Hull::new(&corners).unwrap()))
}

/// Drops `count` of a body, turned at random, in four columns.
fn pour(rig: &mut Rig, body: &BodyDef, count: usize, spacing: f32) -> Vec<Subject> {
    rig.add(floor());
    let drop = |number: usize| {
        let place = Vec3::new((number % 2) as f32, 0.6 + (number / 4) as f32, (number / 2 % 2) as f32);
        rig.subject(number, body.clone().turned(askew(number)).shifted(place * spacing))
    };
    (0..count).map(drop).collect()
}

#[test]
fn heaps_of_long_and_of_flat_things_sleep_with_none_in_the_floor_or_in_another() {
    let kinds = [
        ("planks", block(1.0, 0.04, 0.2), 1.05),
        ("sticks", block(0.3, 0.008, 0.008), 0.32),
        ("octagons", prism(8, 0.2, 0.03), 0.42),
        ("hexagons", prism(6, 0.2, 0.05), 0.42),
    ];
    for (name, body, spacing) in kinds {
        Rig::new(Solver::Auto).variant(name, |rig| {
            let bodies = pour(rig, &body, 72, spacing);
            rig.run(15.0);
            let awake = bodies.iter().filter(|body| !rig.get(body.id).is_asleep()).count();
            rig.check(format_args!("{awake} are awake"), awake == 0);
            let depths = rig.contacts().into_iter().flat_map(|contact| contact.points).map(|point| point.depth);
            rig.at_most("the deepest overlap", depths.fold(0.0, f32::max), 0.002);
        });
    }
}

/// A takedown needs ground that does not move, so on a lift the sweeps are alone.
#[test]
fn a_narrow_foot_does_not_tremble() {
    let mut rig = Rig::new(Solver::Auto);
    rig.configure(|settings| (settings.sleep, settings.budget) = (false, 0));
    let rise = 0.05 * Vec3::Y;
    rig.add(slab(40.0, 1.0).of_kind(BodyKind::Kinematic).moving(rise));
    let sizes = [[0.3, 0.008, 0.008], [2.0, 0.03, 0.03], [0.1, 0.002, 0.002], [1.0, 0.1, 0.02], [0.1, 1.0, 0.1]];
    let mut bodies = Vec::new();
    for ([x, y, z], turn) in pairs(sizes, 0_u8..4) {
        let def = block(x, y, z).turned(yaw(50.0 * f32::from(turn))).raised_to(0.001).shifted(rig.spot(2.1));
        bodies.push(rig.subject(format!("{x} by {y} by {z}"), def));
    }
    rig.run(4.0);
    rig.keep_within(1.0, &bodies, [("speed", 1e-4)], |rig, body| [rig.velocity(body.id).distance(rise)]);
}
