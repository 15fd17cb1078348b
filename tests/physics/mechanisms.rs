//! Mechanisms against closed forms and conservation laws, at several sizes, rates and ratios of mass.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use proptest::collection::vec;
use proptest::proptest;

use crate::physics::fixture::*;

#[test]
fn a_conical_pendulum_keeps_its_height_and_its_period_at_any_size_and_rate() {
    at_any_size_and_rate(|rig, size| {
        let (radius, drop) = (1.2 * size, 1.6 * size);
        let pace = (G / drop).sqrt();
        let place = Vec3::new(radius, -drop, 0.0);
        let bob = rig.add(ball(0.1 * size).shifted(place).moving(pace * radius * Vec3::Z));
        rig.link(JointKind::Distance, None, bob, Vec3::ZERO, Vec3::Y, |_| ());
        let [rise] = rig.peaks(10.0 * size.sqrt(), &[bob], |rig, &bob| [(rig.center(bob).y + drop).abs()])[0];
        rig.at_most("its rise, in lengths", rise / size, 0.002);
        let expected = Quat::from_rotation_y(-pace * rig.seconds()) * place;
        rig.near_vector("its place, in lengths", rig.center(bob) / size, expected / size, 0.02);
    });
}

#[test]
fn a_bob_on_a_rod_a_thousand_times_lighter_swings_through_a_wide_angle_in_gausss_time() {
    at_any_size_and_rate(|rig, size| {
        let (amplitude, rod_mass) = (2.5_f32, 0.001);
        let turn = Quat::from_rotation_z(amplitude);
        let rod =
            rig.add(block(0.02, 1.0, 0.02).scaled(size).shifted(-0.5 * size * Vec3::Y).turned(turn).weighing(rod_mass));
        let bob = rig.add(ball(0.1 * size).shifted(-size * Vec3::Y).turned(turn).weighing(1.0));
        rig.link(JointKind::Hinge, None, rod, Vec3::ZERO, Vec3::Z, |_| ());
        rig.link(JointKind::Fixed, Some(rod), bob, rig.center(bob), Vec3::Z, |_| ());
        let length = size * (1.004 + rod_mass / 3.0) / (1.0 + rod_mass / 2.0);
        let (mean, _) = (0..8).fold((1.0, (0.5 * amplitude).cos()), |(a, b), _| (0.5 * (a + b), f32::sqrt(a * b)));
        let before = rig.total_energy();
        let (period, _) = rig.oscillation(15.0 * size.sqrt(), |rig| rig.center(bob).x);
        rig.near("its period over Gauss's", period * mean / (TAU * (length / G).sqrt()), 1.0, 0.01);
        rig.near("the change of energy, in lengths", (rig.total_energy() - before) / (G * size), 0.0, 0.01);
    });
}

#[test]
fn a_gyroscope_precesses_level_at_its_torque_over_its_momentum() {
    rigid_solvers(|rig| {
        for (radius, arm, spin) in [(0.02, 0.015, 900.0), (0.3, 0.2, 70.0), (2.0, 3.0, -40.0)] {
            rig.variant(radius, |rig| {
                let pace = G * arm / (0.5 * radius * radius * spin);
                let wheel = BodyDef::new(Shape::Cylinder { radius, length: 0.2 * radius });
                let wheel = wheel.turned(Quat::from_rotation_z(FRAC_PI_2)).shifted(arm * Vec3::X);
                let wheel = rig.add(wheel.spinning(Vec3::new(spin, pace, 0.0)).moving(-pace * arm * Vec3::Z));
                rig.link(JointKind::Ball, None, wheel, Vec3::ZERO, Vec3::X, |_| ());
                let [dip] = rig.peaks(4.0, &[wheel], |rig, &wheel| [rig.center(wheel).y.abs() / arm])[0];
                rig.at_most("its dip, in radians", dip, 0.002);
                rig.near_vector("its axle", rig.center(wheel) / arm, Quat::from_rotation_y(4.0 * pace) * Vec3::X, 0.02);
            });
        }
    });
}

#[test]
fn a_bead_on_a_turning_rod_runs_out_along_a_hyperbolic_cosine() {
    at_any_size_and_rate(|rig, size| {
        let pace = 3.0 / size.sqrt();
        let rod = block(2.0, 0.05, 0.05).scaled(size).of_kind(BodyKind::Kinematic).spinning(pace * Vec3::Y);
        let rod = rig.add(rod);
        let bead = cube(0.1 * size).shifted(0.1 * size * Vec3::X).moving(-0.1 * size * pace * Vec3::Z);
        let bead = rig.add(bead.spinning(pace * Vec3::Y));
        rig.link(JointKind::Slider, Some(rod), bead, rig.center(bead), Vec3::X, |_| ());
        rig.run(size.sqrt());
        rig.near("its radius", rig.center(bead).length() / (0.1 * size * (pace * rig.seconds()).cosh()), 1.0, 0.003);
    });
}

#[test]
fn two_springs_in_series_through_a_light_hook_ring_as_one_and_lose_nothing() {
    rigid_solvers(|rig| {
        for hook_mass in [0.05, 0.001] {
            rig.variant(hook_mass, |rig| {
                // Gravity keeps them taut, or they would buckle.
                rig.configure(|settings| settings.gravity = G * Vec3::X);
                let hook = rig.add(ball(0.02).at(1.0, 0.0, 0.0).weighing(hook_mass).moving(0.25 * Vec3::X));
                let load = rig.add(ball(0.2).at(2.0, 0.0, 0.0).weighing(20.0).moving(Vec3::X));
                for (base, body, x, stiffness) in [(None, hook, 0.0, 2400.0), (Some(hook), load, 1.0, 800.0)] {
                    let carried = if base.is_none() { 20.0 + hook_mass } else { 20.0 };
                    let spring = Some(Spring::new(1.0 - carried * G / stiffness, stiffness, 0.0));
                    rig.link(JointKind::Distance, base, body, x * Vec3::X, Vec3::X, |def| {
                        (def.limits, def.spring) = (None, spring)
                    });
                }
                let pace = (600.0_f32 / 20.0).sqrt();
                let (period, amplitude) = rig.oscillation(10.0, |rig| rig.center(load).x - 2.0);
                rig.near("its period", period * pace / TAU, 1.0, 0.002);
                rig.near("its amplitude", amplitude * pace, 1.0, 0.005);
            });
        }
    });
}

#[test]
fn a_piston_on_a_crank_at_1500_rpm_is_where_geometry_says() {
    rigid_solvers(|mut rig| {
        let (throw, length, pace) = (0.04, 0.15, 50.0 * PI);
        let crank = rig.add(block(0.1, 0.1, 0.02).weighing(3.0));
        let rod = rig.add(block(length, 0.015, 0.01).shifted((throw + 0.5 * length) * Vec3::X).weighing(0.2));
        let piston = rig.add(cube(0.05).shifted((throw + length) * Vec3::X).weighing(0.5));
        let shaft = rig.mount(JointKind::Hinge, crank, Vec3::Z, |def| def.motor = Some(Motor::at_speed(pace, 50.0)));
        rig.link(JointKind::Hinge, Some(crank), rod, throw * Vec3::X, Vec3::Z, |_| ());
        rig.link(JointKind::Hinge, Some(rod), piston, rig.center(piston), Vec3::Z, |_| ());
        rig.mount(JointKind::Slider, piston, Vec3::X, |_| ());
        let [error] = rig.peaks(2.0, &[piston], |rig, &piston| {
            let pin = rig.rotation(crank) * Vec3::X * throw;
            [(rig.center(piston).x - pin.x - (length * length - pin.y * pin.y).sqrt()).abs()]
        })[0];
        rig.at_most("the piston's error", error, 1e-4);
        rig.near("the crank's turns", rig.coordinate(shaft) / TAU, 50.0, 0.3);
    });
}

#[test]
fn a_motor_of_any_strength_stalls_at_its_limit_and_never_moves_the_whole() {
    rigid_solvers(|rig| {
        for (kind, strength) in pairs([JointKind::Hinge, JointKind::Slider], [1e2, 1e6, 1e12]) {
            rig.variant(format!("{kind:?} of {strength}"), |rig| {
                rig.weightless();
                let hull = rig.add(block(1.0, 0.4, 0.6).weighing(30.0));
                let flap = rig.add(block(0.8, 0.02, 0.3).at(0.9, 0.1, 0.2).weighing(0.3));
                let joint = rig.link(kind, Some(hull), flap, Vec3::new(0.5, 0.1, 0.2), Vec3::Z, |def| {
                    (def.limits, def.motor) = (Some([0.0, 0.7]), Some(Motor::at_speed(4.0, strength)));
                });
                let [furthest] = rig.peaks(2.0, &[joint], |rig, &joint| [rig.coordinate(joint)])[0];
                rig.near("its furthest", furthest, 0.7, 0.001);
                rig.at_most("the hull's speed", rig.velocity(hull).length() + rig.spin(hull).length(), 1e-4);
            });
        }
    });
}

#[test]
fn an_arm_that_a_strong_motor_presses_on_the_floor_lies_still_on_it() {
    rigid_solvers(|rig| {
        for (length, strength) in pairs([0.2, 3.0], [1e4, 1e9]) {
            rig.variant(format!("{length} m, {strength} N m"), |rig| {
                rig.sleepless();
                rig.add(floor());
                let pivot = Vec3::Y * (0.4 * length);
                let arm =
                    rig.add(block(length, 0.1 * length, 0.1 * length).at(0.5 * f64::from(length), pivot.y.into(), 0.0));
                rig.link(JointKind::Hinge, None, arm, pivot, Vec3::Z, |def| {
                    def.motor = Some(Motor::at_speed(-3.0, strength));
                });
                rig.run(0.5);
                let [depth, spin] = rig.peaks(2.0, &[arm], |rig, &arm| [rig.depth(arm), rig.spin(arm).length()])[0];
                rig.near("its depth in the floor", depth, 0.0, 1e-3 * length);
                rig.at_most("its spin", spin, 1e-3);
            });
        }
    });
}

#[test]
fn a_weak_joint_that_is_struck_passes_on_no_more_than_its_breaking_load() {
    rigid_solvers(|rig| {
        for (mass, speed) in [(5.0, 30.0), (800.0, 0.5)] {
            rig.variant(mass, |rig| {
                rig.weightless();
                let target = rig.add(block(0.05, 0.5, 0.5).weighing(2.0));
                rig.mount(JointKind::Fixed, target, Vec3::X, |def| def.break_force = Some(40.0));
                let ram = rig.add(ball(0.2).at(-0.33, 0.0, 0.0).weighing(mass).moving(speed * Vec3::X));
                rig.run(0.5);
                rig.check("the joint held", rig.joints().count() == 0);
                rig.near("the momentum", rig.momenta([target, ram], Vec3::ZERO)[0].x, mass * speed, 40.0 * STEP);
            });
        }
    });
}

#[test]
fn a_loop_whose_motors_fight_each_other_and_whose_links_do_not_fit_stays_calm() {
    rigid_solvers(|mut rig| {
        let links = [0.5, 1.5, 2.5].map(|x| rig.subject(x, block(0.9, 0.1, 0.1).at(x, 0.0, 0.0)));
        let ends = [None, Some(links[0].id), Some(links[1].id)];
        for ((base, link), speed) in ends.into_iter().zip(&links).zip([9.0, -4.0, 6.0]) {
            let anchor = link.start - 0.5 * Vec3::X;
            rig.link(JointKind::Hinge, base, link.id, anchor, Vec3::Z, |def| {
                def.motor = Some(Motor::at_speed(speed, 1e7))
            });
        }
        rig.link(JointKind::Fixed, None, links[2].id, 3.0 * Vec3::X, Vec3::Z, |def| def.base_frame.position.x += 0.2);
        rig.run(1.0);
        let motion = |rig: &Rig, link: &Subject| [rig.moved(link).length(), rig.velocity(link.id).length()];
        rig.keep_within(4.0, &links, [("travel", 0.5), ("speed", 0.1)], motion);
    });
}

#[test]
fn a_float_with_no_drag_bobs_for_ever_in_archimedes_time() {
    rigid_solvers(|mut rig| {
        let mut water = Water::default();
        water.drag = 0.0;
        let mut pool = FieldDef::new(Effect::Water(water));
        (pool.position, pool.size) = (DVec3::NEG_Y * 10.0, Some(Vec3::new(100.0, 20.0, 100.0)));
        rig.add_field(pool).unwrap();
        let raft = rig.add(block(3.0, 0.6, 2.0).at(0.0, 0.1, 0.0).with(|def| def.mass = Mass::Density(500.0)));
        let (period, amplitude) = rig.oscillation(20.0, |rig| rig.center(raft).y);
        rig.near("its period", period / (TAU * (0.3 / G).sqrt()), 1.0, 0.003);
        rig.near("its amplitude", amplitude, 0.1, 0.001);
    });
}

/// A link of a tree: its kind of joint, which earlier link it hangs from, its mass, and its way from there.
fn link() -> impl Strategy<Value = (JointKind, usize, f32, usize)> {
    let kinds = [JointKind::Ball, JointKind::Hinge, JointKind::Fixed, JointKind::Distance];
    (
        proptest::sample::select(kinds.to_vec()),
        0..100_usize,
        (-1.5..1.5_f32).prop_map(|power| 10_f32.powf(power)),
        0..1000_usize,
    )
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn any_linkage_that_tumbles_freely_keeps_its_energy_and_its_momenta(links in vec(link(), 2..7), number in 0..1000_usize) {
        let mut rig = Rig::new(Solver::Auto);
        rig.weightless();
        let spin = askew(number) * Vec3::X * 4.0;
        let part = |place: Vec3, mass: f32, attitude: usize| {
            let def = block(0.4, 0.1, 0.2).turned(askew(attitude)).shifted(place).weighing(mass);
            def.spinning(spin).moving(spin.cross(place)).with(|def| def.collidable = false)
        };
        let mut ids = vec![rig.add(part(Vec3::ZERO, 1.0, number))];
        let mut joints = Vec::new();
        for (kind, base, mass, way) in links {
            let (base, reach) = (ids[base % ids.len()], askew(way) * Vec3::X * 0.25);
            let anchor = rig.center(base) + reach;
            let id = rig.add(part(anchor + askew(way + 1) * Vec3::X * 0.25, mass, way));
            joints.push((format!("{kind:?}"), rig.link(kind, Some(base), id, anchor, askew(way) * Vec3::Y, |_| ())));
            ids.push(id);
        }
        let (energy, [linear, angular]) = (rig.total_energy(), rig.total_momenta());
        rig.keep_joined(4.0, &joints, 1e-4);
        rig.near("its energy", rig.total_energy() / energy, 1.0, 0.01);
        rig.near_vector("its momentum", rig.total_momenta()[0], linear, 1e-3 * (1.0 + linear.length()));
        rig.near_vector("its angular momentum", rig.total_momenta()[1], angular, 2e-3 * angular.length());
    }
}
