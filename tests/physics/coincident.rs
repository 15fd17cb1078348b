//! Pairs of shapes in the poses where a contact normal is hardest to find.

use crate::physics::fixture::*;

/// A lower bound on the distance between two bodies' convex hulls, negative if they overlap.
fn gap(rig: &Rig, [a, b]: [BodyId; 2]) -> f32 {
    let directions = (0..3000).map(|number| askew(number) * Vec3::X);
    let faces = pairs([a, b], Vec3::AXES).into_iter().map(|(id, axis)| rig.rotation(id) * axis);
    let both_ways = directions.chain(faces).flat_map(|direction| [direction, -direction]);
    both_ways.map(|direction| -rig.extent(a, direction) - rig.extent(b, -direction)).fold(f32::MIN, f32::max)
}

#[test]
fn any_two_shapes_at_one_pose_part_gently() {
    every_solver(|mut rig| {
        rig.weightless();
        let (mut bodies, mut convex) = (Vec::new(), Vec::new());
        for ((a, b), offset) in pairs(pairs(specimens(), specimens()), [0.0, 1e-6, -1e-6]) {
            let (name, place) = (format!("{} in {} by {offset}", a.name, b.name), rig.spot(20.0));
            bodies.push(rig.subject(&name, a.body().shifted(place)));
            bodies.push(rig.subject(&name, b.body().shifted(place).shifted(offset * Vec3::Y)));
            convex.push(a.convex && b.convex);
        }
        // Theory: removing overlap adds no kinetic energy, so speed and spin stay 0, as they do with `global`.
        let (speed, spin) = match rig.settings().solver {
            Solver::Auto => (0.3, 2.5),
            Solver::SoftStep => (3.5, 8.0),
            // Baumgarte's method keeps the speed of its push, and a wedge multiplies it.
            Solver::Impulse | Solver::Lcp => (6.0, 8.0),
            Solver::Spring => (1.0, 1.5),
            Solver::Verlet => (1.8, 8.0),
            _ => (1e-4, 1e-4),
        };
        rig.keep_within(3.0, &bodies, [("speed", speed), ("spin", spin)], |rig, body| {
            [rig.velocity(body.id).length(), rig.spin(body.id).length()]
        });
        for (pair, convex) in bodies.chunks(2).zip(convex) {
            let [a, b] = [pair[0].id, pair[1].id];
            if convex {
                rig.at_least(format_args!("{}: gap", pair[0].name), gap(&rig, [a, b]), -0.03);
            } else {
                // Hollow shapes may end up nested, with their hulls overlapping.
                rig.at_least(format_args!("{}: distance", pair[0].name), rig.center(a).distance(rig.center(b)), 0.02);
            }
        }
    });
}

#[test]
fn any_two_shapes_that_just_touch_stay_still() {
    velocity_solvers(|mut rig| {
        rig.weightless();
        rig.sleepless();
        let mut bodies = Vec::new();
        for ((a, b), (axis, gap)) in pairs(pairs(specimens(), specimens()), pairs(Vec3::AXES, [0.0, 1e-6, -1e-6])) {
            let (name, place) = (format!("{} and {} along {axis}, {gap} apart", a.name, b.name), rig.spot(4.0));
            let apart = reach(&a.shape, axis) + reach(&b.shape, -axis);
            bodies.push(rig.subject(&name, a.body().shifted(place)));
            bodies.push(rig.subject(&name, b.body().shifted(place).shifted(apart * axis).shifted(gap * axis)));
        }
        rig.keep_within(2.0, &bodies, [("travel", 1e-4), ("turn", 0.02)], |rig, body| {
            [rig.moved(body).length(), rig.turned(body)]
        });
    });
}

#[test]
fn a_shape_sunk_in_the_ground_rises_gently_to_the_surface() {
    every_solver(|rig| {
        on_every_ground(&rig, 20.0, 2.0, |rig, ground| {
            rig.add(ground);
            let mut bodies = Vec::new();
            for specimen in specimens() {
                let def = specimen.lying().raised_to(-0.1).shifted(rig.spot(3.0));
                bodies.push(rig.subject(specimen.name, def));
            }
            rig.keep_within(3.0, &bodies, [("speed", 3.0), ("leap", 0.1)], |rig, body| {
                [rig.velocity(body.id).length(), -rig.depth(body.id)]
            });
            for body in &bodies {
                rig.near(format_args!("{}: depth", body.name), rig.depth(body.id), 0.0, 0.005);
            }
        });
    });
}
