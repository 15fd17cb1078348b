//! Fast bodies against thin obstacles.

use crate::physics::fixture::*;

const MAX_SINKING: f32 = 0.02;

/// Every shape, 10 cm across, at several attitudes and heights above the ground.
fn volley(rig: &mut Rig, velocity: Vec3) -> Vec<Subject> {
    let shots = pairs(specimens_of_size(0.1), 0..4).into_iter().map(|(specimen, number)| {
        let def = specimen.body().turned(askew(number)).raised_to(3.0 + 0.37 * number as f32).shifted(rig.spot(1.1));
        rig.subject(format!("{} {number}", specimen.name), def.moving(velocity))
    });
    shots.collect()
}

/// Drops twenty cubes and some of every shape, all 10 cm across, from 22 m.
fn assert_catches_hail(rig: &mut Rig, ground: BodyDef) {
    rig.add(ground.with(|def| def.rolling_resistance = 0.1));
    let cubes = (0..20).map(|number| ("cube", cube(0.1), number));
    let others = pairs(specimens_of_size(0.1), 0..4).into_iter().map(|(it, number)| (it.name, it.body(), number));
    let mut bodies = Vec::new();
    for (name, def, number) in cubes.chain(others) {
        let def = if number == 0 { def } else { def.turned(askew(number)) };
        let def = def.raised_to(22.0 + 0.017 * number as f32).shifted(rig.spot(1.1));
        bodies.push(rig.subject(format!("{name} {number}"), def));
    }
    rig.keep_within(8.0, &bodies, [("sinking", MAX_SINKING)], |rig, body| [rig.depth(body.id)]);
    for body in &bodies {
        rig.at_most(format_args!("{}: final height", body.name), -rig.depth(body.id), 0.005);
    }
}

#[test]
fn small_shapes_that_fall_22_metres_on_a_thin_plate_neither_sink_nor_freeze() {
    velocity_solvers(|rig| {
        on_every_ground(&rig, 100.0, 0.1, assert_catches_hail);
        let disc = fixed(Shape::Cylinder { radius: 50.0, length: 0.1 }).at(0.0, -0.05, 0.0);
        rig.variant("on a disc", |rig| assert_catches_hail(rig, disc));
    });
}

#[test]
fn no_bullet_gets_through_a_thin_plate() {
    every_solver(|rig| {
        for velocity in [Vec3::new(0.0, -60.0, 0.0), Vec3::new(30.0, -300.0, 20.0)] {
            on_every_ground(&rig, 100.0, 0.02, |rig, ground| {
                rig.add(ground);
                let bullets = volley(rig, velocity);
                // An impact costs no time, so a bullet that strikes by a corner may have risen again by the step's end.
                let depths = rig.peaks(0.25, &bullets, |rig, &Subject { id, .. }| {
                    let rise = rig.velocity(id).y.max(0.0) * STEP + 0.05 * (rig.spin(id).length() * STEP).min(1.0);
                    [rig.depth(id), rig.depth(id) + rise]
                });
                for (bullet, [depth, approach]) in bullets.iter().zip(depths) {
                    rig.at_most(format_args!("{} at {velocity}: sinking", bullet.name), depth, MAX_SINKING);
                    rig.at_least(format_args!("{} at {velocity}: nearest approach", bullet.name), approach, -0.02);
                }
            });
        }
    });
}

#[test]
fn bullets_pass_through_when_ccd_is_off() {
    every_solver(|mut rig| {
        rig.configure(|settings| settings.ccd = Ccd::Off);
        rig.add(slab(100.0, 0.02));
        let bullets = volley(&mut rig, -300.0 * Vec3::Y);
        rig.run(0.1);
        for bullet in &bullets {
            rig.near(&bullet.name, rig.moved(bullet).y, -30.0, 0.1);
        }
    });
}

#[test]
fn a_stick_that_spins_at_100_radians_a_second_beside_a_wall_neither_cuts_it_nor_freezes() {
    every_solver(|rig| {
        on_every_ground(&rig, 100.0, 0.1, |rig, wall| {
            rig.weightless();
            rig.add(wall);
            let pole = Shape::Cylinder { radius: 0.03, length: 2.0 };
            let lath = Shape::Hull(Hull::new(&corners(Vec3::new(0.05, 2.0, 0.05))).unwrap());
            let halves = compound([-0.5, 0.5].map(|y| part(Shape::cuboid(0.05, 1.0, 0.05), y * Vec3::Y)));
            let shapes = [
                ("box", Shape::cuboid(0.05, 2.0, 0.05)),
                ("capsule", Shape::Capsule { radius: 0.03, length: 2.0 }),
                ("cylinder", pole),
                ("hull", lath),
                ("compound", halves),
            ];
            let mut sticks = Vec::new();
            for (((name, shape), distance), lane) in pairs(shapes, [0.2, 0.6, 0.95]).into_iter().zip(0_u8..) {
                let def = BodyDef::new(shape).turned(Quat::from_rotation_z(1.57)).at(
                    0.0,
                    distance,
                    5.0 * f64::from(lane) - 35.0,
                );
                sticks.push(rig.subject(format!("{name} at {distance} m"), def.spinning(100.0 * Vec3::Z)));
            }
            rig.keep_within(1.0, &sticks, [("sinking", MAX_SINKING)], |rig, stick| [rig.depth(stick.id)]);
            rig.mark(&mut sticks);
            rig.run(0.5);
            for stick in &sticks {
                rig.at_least(format_args!("{}: speed away", stick.name), rig.velocity(stick.id).y, 0.5);
                rig.near_vector(&stick.name, rig.moved(stick), 0.5 * rig.velocity(stick.id), 0.01);
            }
        });
    });
}

#[test]
fn a_fast_kinematic_plate_sweeps_up_whatever_is_in_its_way() {
    every_solver(|rig| {
        for velocity in [Vec3::ZERO, -100.0 * Vec3::Y] {
            on_every_ground(&rig, 100.0, 0.05, |rig, ground| {
                rig.weightless();
                let bodies = volley(rig, Vec3::ZERO);
                rig.run(1.0);
                for body in bodies.iter().filter(|_| velocity != Vec3::ZERO) {
                    rig.set_velocity(body.id, velocity, Vec3::ZERO).unwrap();
                }
                let plate = rig.subject("plate", ground.of_kind(BodyKind::Kinematic).moving(50.0 * Vec3::Y));
                rig.keep_within(0.3, &bodies, [("sinking", MAX_SINKING)], |rig, body| {
                    [rig.depth(body.id) + rig.moved(&plate).y]
                });
            });
        }
    });
}

#[test]
fn a_fast_body_that_slides_along_the_ground_loses_no_distance() {
    every_solver(|rig| {
        on_every_ground(&rig, 100.0, 1.0, |rig, ground| {
            rig.add(ground.rough(0.0));
            let (velocity, mut bodies) = (yaw(-10.0) * (60.0 * Vec3::X), Vec::new());
            for specimen in specimens() {
                let def = specimen.lying().shifted(rig.spot(3.0) - 30.0 * Vec3::X).moving(velocity);
                bodies.push(rig.subject(specimen.name, def));
            }
            rig.run(1.0);
            for body in &bodies {
                rig.near_vector(&body.name, rig.moved(body), velocity, 0.01);
            }
        });
    });
}

#[test]
fn a_stick_that_rolls_fast_beside_a_wall_gains_no_energy() {
    velocity_solvers(|mut rig| {
        rig.configure(|settings| (settings.gravity, settings.budget) = (Vec3::ZERO, 0));
        rig.add(block(0.2, 4.0, 4.0).at(0.21, 0.0, 0.0).of_kind(BodyKind::Static));
        let stick = BodyDef::new(Shape::Capsule { radius: 0.004, length: 0.2 });
        let stick = rig.add(stick.spinning(Vec3::new(20.0, 1500.0, 0.0)));
        let energy = rig.get(stick).kinetic_energy();
        rig.run(1.0);
        rig.near("its energy over what it began with", rig.get(stick).kinetic_energy() / energy, 1.0, 0.01);
    });
}
