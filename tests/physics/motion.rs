//! Bodies that touch nothing.

use std::f32::consts::TAU;

use crate::physics::fixture::*;

#[test]
fn every_shape_and_mass_flies_on_the_same_parabola() {
    every_solver(|rig| {
        for rate in [30.0, 60.0, 240.0] {
            rig.variant(format_args!("at {rate} Hz"), |rig| {
                rig.configure(|settings| settings.rate = rate);
                let (launch, gravity) = (Vec3::new(3.0, 4.0, -1.0), rig.settings().gravity);
                let mut thrown = Vec::new();
                for (specimen, mass) in pairs(specimens(), [1e-3, 1.0, 1e6]) {
                    let def = specimen.body().weighing(mass).moving(launch).spinning(Vec3::new(1.0, 2.0, 3.0));
                    let def = def.shifted(rig.spot(3.0));
                    thrown.push(rig.subject(format!("{mass} kg {}", specimen.name), def));
                }
                rig.run(2.0);
                // A first-order integrator runs ahead by up to half a step of the final speed.
                let lead = 1.01 * G / rate as f32;
                for body in &thrown {
                    rig.near_vector(&body.name, rig.velocity(body.id), launch + 2.0 * gravity, 2e-3);
                    rig.near_vector(&body.name, rig.moved(body), 2.0 * launch + 2.0 * gravity, lead);
                }
            });
        }
    });
}

#[test]
fn damping_decays_velocity_exponentially_and_never_reverses_it() {
    every_solver(|mut rig| {
        rig.weightless();
        let launched = cube(1.0).moving(5.0 * Vec3::X).spinning(3.0 * Vec3::Y);
        let rates = [(0.5, 0.0), (0.0, 1.0), (1e6, 1e6)];
        let ids = rates.map(|rates| {
            let place = rig.spot(50.0);
            rig.add(launched.clone().shifted(place).with(|def| (def.linear_damping, def.angular_damping) = rates))
        });
        rig.run(2.0);
        for (id, (linear, angular)) in ids.into_iter().zip(rates) {
            rig.near_vector("velocity", rig.velocity(id), 5.0 * (-2.0 * linear).exp() * Vec3::X, 0.01);
            rig.near_vector("spin", rig.spin(id), 3.0 * (-2.0 * angular).exp() * Vec3::Y, 0.01);
        }
    });
}

#[test]
fn a_damped_fall_reaches_its_terminal_speed() {
    every_solver(|mut rig| {
        let id = rig.add(ball(0.5).with(|def| def.linear_damping = 1.0));
        rig.run(10.0);
        rig.near("speed", -rig.velocity(id).y, G, 0.01 * G);
    });
}

#[test]
fn forces_add_up_and_last_for_one_step() {
    every_solver(|mut rig| {
        rig.weightless();
        let id = rig.add(cube(1.0).weighing(2.0));
        rig.apply_force(id, 120.0 * Vec3::X, DVec3::ZERO).unwrap();
        rig.apply_force(id, 240.0 * Vec3::Z, DVec3::ZERO).unwrap();
        rig.run(1.0);
        rig.near_vector("velocity", rig.velocity(id), Vec3::new(1.0, 0.0, 2.0), 1e-4);
        rig.near_vector("spin", rig.spin(id), Vec3::ZERO, 1e-6);
    });
}

#[test]
fn a_steady_torque_adds_angular_momentum_at_its_own_rate() {
    every_solver(|mut rig| {
        rig.weightless();
        let (id, torque) = (rig.add(block(1.0, 2.0, 3.0).weighing(6.0).turned(askew(0))), Vec3::new(3.0, -1.0, 2.0));
        for _ in 0..120 {
            rig.apply_torque(id, torque).unwrap();
            rig.step();
        }
        rig.near_vector("angular momentum", rig.angular_momentum(id), 2.0 * torque, 0.03);
        rig.near_vector("centre", rig.center(id), Vec3::ZERO, 1e-6);
    });
}

#[test]
fn a_push_off_the_centre_gives_its_momentum_and_its_moment() {
    every_solver(|mut rig| {
        rig.weightless();
        let (push, arm) = (Vec3::new(0.4, 1.0, -0.2), Vec3::new(0.3, 0.0, 0.1));
        for (specimen, as_force) in pairs(specimens(), [false, true]) {
            let place = rig.spot(5.0);
            let id = rig.add(specimen.body().weighing(2.0).turned(askew(1)).shifted(place));
            let point = rig.get(id).center_of_mass() + arm.as_dvec3();
            if as_force { rig.apply_force(id, push / STEP, point) } else { rig.apply_impulse(id, push, point) }
                .unwrap();
            rig.step();
            rig.near_vector(specimen.name, rig.velocity(id), push / 2.0, 1e-4);
            rig.near_vector(specimen.name, rig.angular_momentum(id), arm.cross(push), 2e-3);
        }
    });
}

#[test]
fn a_tumbling_body_keeps_its_angular_momentum_and_its_energy() {
    every_solver(|mut rig| {
        rig.weightless();
        let shapes = specimens().into_iter().map(|specimen| (specimen.name, specimen.body()));
        let mut tumblers = Vec::new();
        for ((name, def), speed) in pairs(shapes.chain([("lath", block(0.02, 0.2, 2.0))]), [3.0, 60.0]) {
            let def = def.spinning(speed * Vec3::new(0.6, 0.64, 0.48)).shifted(rig.spot(5.0));
            let body = rig.subject(format!("{name} at {speed} rad/s"), def);
            tumblers.push((rig.angular_momentum(body.id), rig.energy(body.id), body));
        }
        let errors = rig.peaks(30.0, &tumblers, |rig, (momentum, energy, body)| {
            let turn = rig.angular_momentum(body.id).distance(*momentum) / momentum.length();
            [turn, (rig.energy(body.id) / energy - 1.0).abs(), rig.moved(body).length()]
        });
        for ((.., body), [momentum, energy, drift]) in tumblers.iter().zip(errors) {
            rig.at_most(format_args!("{}: change of momentum", body.name), momentum, 0.005);
            rig.at_most(format_args!("{}: change of energy", body.name), energy, 0.02);
            rig.at_most(format_args!("{}: drift", body.name), drift, 1e-5);
        }
    });
}

#[test]
fn only_a_spin_about_the_intermediate_axis_flips() {
    every_solver(|mut rig| {
        rig.weightless();
        let spinners = Vec3::AXES.map(|axis| {
            let place = rig.spot(10.0);
            (axis, rig.add(block(1.0, 2.0, 3.0).spinning(10.0 * axis + 0.02).shifted(place)))
        });
        let tilts = rig.peaks(10.0, &spinners, |rig, &(axis, id)| [(rig.rotation(id) * axis).angle_between(axis)]);
        rig.at_most("tilt of the major axis", tilts[0][0].to_degrees(), 2.0);
        rig.at_least("tilt of the intermediate axis", tilts[1][0].to_degrees(), 170.0);
        rig.at_most("tilt of the minor axis", tilts[2][0].to_degrees(), 2.0);
    });
}

#[test]
fn a_symmetric_top_precesses_at_its_momentum_over_its_transverse_inertia() {
    every_solver(|mut rig| {
        rig.weightless();
        let id = rig.add(block(1.0, 3.0, 1.0).weighing(3.0).spinning(Vec3::new(2.0, 8.0, 0.0)));
        let momentum = Vec3::new(2.5 * 2.0, 0.5 * 8.0, 0.0);
        rig.run(3.0);
        let precession = Quat::from_axis_angle(momentum.normalize(), (3.0 * momentum.length() / 2.5) % TAU);
        rig.near_vector("axis", rig.rotation(id) * Vec3::Y, precession * Vec3::Y, 0.01);
    });
}
