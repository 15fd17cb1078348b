//! Bodies that move as they are told.

use crate::physics::fixture::*;

#[test]
fn nothing_pushes_a_kinematic_or_a_static_body() {
    every_solver(|mut rig| {
        let (velocity, spin) = (Vec3::new(1.0, 0.5, 0.0), 0.5 * Vec3::Y);
        let def = block(4.0, 1.0, 2.0).weighing(1.0).moving(velocity).spinning(spin);
        let driven = rig.subject("kinematic", def.clone().of_kind(BodyKind::Kinematic));
        let fixed = rig.subject("static", def.of_kind(BodyKind::Static).at(1.0, 0.0, 0.0));
        rig.add(cube(1.0).at(0.5, 2.0, 0.0).weighing(1e5));
        for id in [driven.id, fixed.id] {
            rig.apply_impulse(id, Vec3::splat(100.0), DVec3::Z).unwrap();
            rig.apply_force(id, Vec3::splat(100.0), DVec3::Z).unwrap();
            rig.apply_torque(id, Vec3::splat(100.0)).unwrap();
        }
        rig.run(2.0);
        rig.near_vector("travel", rig.moved(&driven), 2.0 * velocity, 1e-4);
        rig.at_most("error of turn", degrees_between(rig.rotation(driven.id), Quat::from_rotation_y(1.0)), 0.01);
        assert_eq!((rig.velocity(driven.id), rig.spin(driven.id)), (velocity, spin));
        assert_eq!((rig.moved(&fixed), rig.turned(&fixed)), (Vec3::ZERO, 0.0));
    });
}

/// Sets a platform moving under each flat-sided shape, and waits until they have caught up.
fn riding(velocity: Vec3, spin: Vec3, test: impl Fn(&mut Rig, &[Subject])) {
    every_solver(|rig| {
        on_every_ground(&rig, 20.0, 0.5, |rig, ground| {
            rig.add(ground.of_kind(BodyKind::Kinematic).moving(velocity).spinning(spin));
            let mut riders = Vec::new();
            for specimen in sliders() {
                let def = specimen.lying().shifted(rig.spot(2.0) + Vec3::X);
                riders.push(rig.subject(specimen.name, def));
            }
            rig.run(1.5);
            rig.mark(&mut riders);
            test(rig, &riders);
        });
    });
}

#[test]
fn a_moving_platform_carries_what_lies_on_it() {
    for velocity in [Vec3::new(1.5, 0.0, -1.0), 2.0 * Vec3::Y, -2.0 * Vec3::Y] {
        riding(velocity, Vec3::ZERO, |rig, riders| {
            rig.run(3.0);
            for rider in riders {
                rig.near_vector(&rider.name, rig.moved(rider), 3.0 * velocity, 0.005);
            }
        });
    }
}

#[test]
fn a_turntable_carries_what_lies_on_it_round() {
    riding(Vec3::ZERO, 0.5 * Vec3::Y, |rig, riders| {
        rig.run(4.0);
        for rider in riders {
            rig.near_vector(&rider.name, rig.center(rider.id), Quat::from_rotation_y(2.0) * rider.start, 0.04);
        }
    });
}

#[test]
fn a_kinematic_blade_wakes_and_shoves_a_body_of_any_mass() {
    every_solver(|mut rig| {
        rig.add(floor());
        let crates = [(0.01, 0.0), (1e6, 3.0)]
            .map(|(mass, z)| rig.subject(format!("{mass} kg"), cube(1.0).at(0.0, 0.5, z).weighing(mass)));
        let blade = block(0.5, 2.0, 20.0).at(-2.75, 1.0, 0.0).of_kind(BodyKind::Kinematic).moving(Vec3::X);
        rig.add(blade);
        rig.run(5.0);
        for body in &crates {
            rig.near_vector(&body.name, rig.moved(body), 3.0 * Vec3::X, 0.02);
        }
    });
}

#[test]
fn rollers_carry_a_crate_level_at_the_speed_of_their_rims() {
    rigid_solvers(|rig| {
        for (radius, speed) in [(0.03, 0.4), (0.2, 2.5)] {
            rig.variant(radius, |rig| {
                let roller =
                    BodyDef::new(Shape::Cylinder { radius, length: 12.0 * radius }).of_kind(BodyKind::Kinematic);
                let roller = roller.turned(Quat::from_rotation_x(std::f32::consts::FRAC_PI_2));
                for place in -4..20_i8 {
                    let center = radius * Vec3::new(2.3 * f32::from(place), -1.0, 0.0);
                    rig.add(roller.clone().shifted(center).spinning(speed / radius * Vec3::NEG_Z));
                }
                let load = rig.subject("the crate", block(11.0, 4.0, 6.0).scaled(radius).raised_to(0.0));
                let hop = |rig: &Rig, load: &Subject| [rig.moved(load).y.abs() / radius];
                rig.keep_within(2.0, std::slice::from_ref(&load), [("hop, in radii", 0.01)], hop);
                rig.near("its speed", rig.velocity(load.id).x / speed, 1.0, 0.005);
            });
        }
    });
}
