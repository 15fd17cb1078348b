//! Layers, sensors, surfaces that move or stick, centres of mass, locks and thrust.

use std::f32::consts::TAU;

use super::fixture::*;

#[test]
fn either_body_may_ignore_the_others_layer_at_any_speed() {
    every_solver(|mut rig| {
        rig.add(floor().with(|def| (def.layer, def.ignores) = ("ground".into(), vec!["ghost".into()])));
        let cases = [("", "ground", true), ("ghost", "other", true), ("other", "ghost", false)];
        let balls = pairs(cases, [0.0, 300.0]).into_iter().map(|((layer, ignores, passes), speed)| {
            let def = ball(0.1).shifted(rig.spot(1.0) + Vec3::Y).moving(-speed * Vec3::Y);
            (rig.add(def.with(|def| (def.layer, def.ignores) = (layer.into(), vec![ignores.into()]))), passes)
        });
        let balls: Vec<_> = balls.collect();
        rig.run(1.0);
        assert!(balls.into_iter().all(|(ball, passes)| (rig.center(ball).y < -0.5) == passes));
    });
}

#[test]
fn a_sensor_reports_what_passes_through_it_and_pushes_nothing() {
    let mut rig = Rig::new(Solver::Auto);
    rig.set_contact_events(true);
    let sensor = rig
        .add(fixed(Shape::cuboid(2.0, 1.0, 2.0)).with(|def| (def.sensor, def.ignores) = (true, vec!["ghost".into()])));
    let seen = rig.add(ball(0.1).at(0.0, 1.0, 0.0));
    rig.add(ball(0.1).at(0.5, 1.0, 0.0).with(|def| def.layer = "ghost".into()));
    let mut events = Vec::new();
    for step in 0..60 {
        rig.step();
        events.extend(rig.contact_events().iter().map(|event| (step, event.bodies, event.began)));
        assert!(step != 25 || rig.sensed_by(sensor) == [seen]);
    }
    // It has fallen 0.4 m after 17.1 steps, and 1.6 m after 34.3.
    assert_eq!(events, [(18, [sensor, seen], true), (35, [sensor, seen], false)]);
    rig.near("its speed", rig.velocity(seen).y, -G, 1e-3);
}

#[test]
fn a_belt_carries_a_crate_however_slowly_and_a_ball_at_two_sevenths_of_its_speed() {
    every_solver(|rig| {
        for (speed, size) in [(2.0, 0.4), (0.004, 0.05), (5.0, 3.0)] {
            rig.variant(speed, |rig| {
                rig.add(floor().turned(yaw(90.0)).with(|def| def.surface_velocity = speed * Vec3::X));
                let [crated, round] = [(cube(size), 0.0), (ball(0.5 * size), 9.0)]
                    .map(|(def, x)| rig.add(def.at(x, 0.0, 0.0).raised_to(0.0)));
                rig.run(3.0);
                let bar = rig.bar(0.01, 0.05) * speed + rig.bar(0.0, 1e-3);
                rig.near_vector("the crate", rig.velocity(crated), -speed * Vec3::Z, bar);
                rig.near_vector("the ball", rig.velocity(round), -speed * 2.0 / 7.0 * Vec3::Z, bar);
            });
        }
    });
}

#[test]
fn a_track_drives_itself_along_a_plank_and_pushes_the_plank_back() {
    every_solver(|mut rig| {
        rig.add(floor().rough(0.0));
        let plank = rig.add(block(8.0, 0.2, 1.0).weighing(30.0).raised_to(0.0));
        let track =
            rig.add(block(1.0, 0.2, 0.5).weighing(10.0).raised_to(0.2).with(|def| def.surface_velocity = Vec3::NEG_X));
        rig.run(2.0);
        rig.near("the track", rig.velocity(track).x, 0.75, 0.01);
        rig.near("the plank", rig.velocity(plank).x, -0.25, 0.01);
    });
}

#[test]
fn a_belt_carries_a_soft_body() {
    let mut rig = Rig::new(Solver::Auto);
    rig.add(floor().with(|def| def.surface_velocity = 0.5 * Vec3::X));
    let mut def = MatterDef::new(Substance::SoftBody(SoftBody::new(Shape::cuboid(0.4, 0.2, 0.4))));
    def.position.y = 0.11;
    rig.add_matter(def).unwrap();
    rig.run(2.0);
    let totals = rig.totals();
    rig.near("its speed", (totals.momentum.x / totals.mass) as f32, 0.5, 0.02);
}

#[test]
fn a_push_must_beat_the_static_friction_and_then_only_the_sliding_one() {
    every_solver(|rig| {
        for (mass, size) in [(0.05, 0.06), (800.0, 2.0)] {
            rig.variant(mass, |rig| {
                let sticky = |def: BodyDef| def.rough(0.3).with(|def| def.static_friction = Some(0.8));
                rig.add(sticky(floor()));
                let crates = [0.0, 5.0].map(|z| {
                    rig.add(sticky(block(size, 0.2 * size, size).weighing(mass).at(0.0, 0.0, z).raised_to(0.0)))
                });
                rig.run(0.5);
                for _ in 0..60 {
                    for (id, share) in crates.into_iter().zip([0.6, 0.9]) {
                        let center = rig.get(id).center_of_mass();
                        rig.apply_force(id, share * mass * G * Vec3::X, center).unwrap();
                    }
                    rig.step();
                }
                rig.at_most("the one that holds", rig.center(crates[0]).x, rig.bar(1e-3, 0.01));
                rig.near("the one that slips", rig.velocity(crates[1]).x, 0.6 * G, 0.2);
                rig.run(3.0);
                rig.at_most("that, left alone", rig.velocity(crates[1]).length(), 1e-2);
            });
        }
    });
}

#[test]
fn a_weighted_ball_rocks_at_the_period_of_theory() {
    rigid_solvers(|rig| {
        for (radius, drop) in [(0.5, 0.2), (0.03, 0.005)] {
            rig.variant(radius, |rig| {
                rig.sleepless();
                rig.add(floor());
                let doll = ball(radius).turned(Quat::from_rotation_z(0.1)).at(0.0, radius.into(), 0.0);
                let doll = rig.add(doll.with(|def| def.center_of_mass = Some(-drop * Vec3::Y)));
                let expected = TAU * ((0.4 * radius * radius + (radius - drop).powi(2)) / (G * drop)).sqrt();
                let (period, _) = rig.oscillation(5.0 * expected, |rig| rig.rotation(doll).z);
                rig.near("the period", period, expected, 0.005 * expected);
            });
        }
    });
}

#[test]
fn a_weighted_body_rights_itself_in_water() {
    for def in [ball(0.3), block(0.3, 1.2, 0.3)] {
        for density in [500.0, 1000.0] {
            let mut rig = Rig::new(Solver::Auto);
            let mut pool = FieldDef::new(Effect::Water(Water::default()));
            (pool.size, pool.position) = (Some(Vec3::splat(20.0)), DVec3::Y * -10.0);
            rig.add_field(pool).unwrap();
            let keel = Some(0.7 * def.shape.local_bounds()[0].y * Vec3::Y);
            let buoy = def.clone().turned(Quat::from_rotation_x(2.0)).at(0.0, -1.5, 0.0);
            let buoy =
                rig.add(buoy.with(|def| {
                    (def.mass, def.center_of_mass, def.angular_damping) = (Mass::Density(density), keel, 2.0)
                }));
            rig.run(20.0);
            rig.at_least("how upright it is", (rig.rotation(buoy) * Vec3::Y).y, 0.999);
        }
    }
}

#[test]
fn gravity_is_scaled_and_so_is_potential_energy() {
    every_solver(|mut rig| {
        let scaled = [-0.5, 0.0, 3.0]
            .map(|scale| (rig.add(ball(0.1).at(scale.into(), 0.0, 0.0).with(|def| def.gravity_scale = scale)), scale));
        rig.run(2.0);
        for (id, scale) in scaled {
            rig.near("its speed", rig.velocity(id).y, -2.0 * G * scale, 1e-3 * scale.abs());
        }
        let Totals { kinetic_energy, potential_energy, .. } = rig.totals();
        rig.near("the energies", (-potential_energy / kinetic_energy) as f32, 1.0, 0.01);
    });
}

#[test]
fn locks_hold_against_weight_overhang_and_blows() {
    use Lock::*;
    every_solver(|mut rig| {
        rig.add(fixed(Shape::cuboid(2.0, 1.0, 40.0)).at(-1.0, -0.5, 0.0));
        let locked = |def: BodyDef, lock: &[Lock]| def.with(|def| def.lock = lock.to_vec());
        let ledge = rig.subject("ledge", locked(block(2.0, 0.2, 0.5).at(0.8, 0.1, 0.0), &[Rx, Ry, Rz]));
        let lift = rig.subject("lift", locked(block(1.0, 0.2, 1.0).weighing(20.0).at(5.0, 0.0, 0.0), &[Y, Rx, Rz]));
        let cargo = rig.subject("cargo", cube(0.3).weighing(20.0).at(5.3, 0.25, 0.2));
        let bead = rig.add(locked(ball(0.2).weighing(1.0).at(10.0, 0.0, 0.0).rough(0.0), &[Y, Z]));
        let shot = ball(0.2)
            .weighing(1.0)
            .rough(0.0)
            .shifted(Vec3::new(9.0 - 0.08f32.sqrt(), 0.0, -0.08f32.sqrt()))
            .moving(Vec3::X);
        rig.add(shot.with(|def| def.gravity_scale = 0.0));
        rig.run(3.0);
        for subject in [&ledge, &lift, &cargo] {
            rig.at_most(&subject.name, rig.moved(subject).length(), rig.bar(3e-3, 0.02));
        }
        assert_eq!((rig.turned(&ledge), rig.moved(&lift).y, rig.center(bead).z), (0.0, 0.0, 0.0));
        // At 45°, the bead has twice its mass along the normal: P = √½ / (1 + ½), of which √½ is along X.
        let bar = if matches!(rig.settings().solver, Solver::Auto | Solver::Global) { 0.01 } else { 0.1 };
        rig.near("the bead", rig.velocity(bead).x, 1.0 / 3.0, bar);
    });
}

#[test]
fn a_pendulum_in_a_locked_plane_keeps_its_period() {
    every_solver(|mut rig| {
        rig.sleepless();
        let bar = block(0.1, 1.0, 0.3).at(0.0, -0.5, 0.0).turned(Quat::from_rotation_z(0.1));
        let bar = rig.add(bar.with(|def| def.lock = vec![Lock::Z, Lock::Rx, Lock::Ry]));
        rig.link(JointKind::Hinge, None, bar, 0.2 * Vec3::Z, Vec3::Z, |_| ());
        let (period, _) = rig.oscillation(8.0, |rig| rig.center(bar).x);
        let expected = TAU * ((1.01 / 12.0 + 0.25) / (0.5 * G)).sqrt();
        rig.near("the period", period, expected, rig.bar(0.003, 0.02) * expected);
    });
}

#[test]
fn thrust_turns_with_its_body_and_wakes_it() {
    every_solver(|mut rig| {
        rig.weightless();
        let rocket = ball(0.2).weighing(2.0).with(|def| def.thrust = 6.0 * Vec3::X);
        let [turning, waiting] =
            [rocket.clone().spinning(TAU * Vec3::Z), rocket.at(0.0, 0.0, 5.0)].map(|def| rig.add(def));
        rig.set_throttle(waiting, 0.0).unwrap();
        rig.run(2.5);
        rig.near_vector("after two and a half turns", rig.velocity(turning), 6.0 / TAU * Vec3::Y, 2e-3);
        rig.set_throttle(waiting, -0.5).unwrap();
        let forces = rig.step_with_forces(&[waiting]).remove(0).forces;
        assert_eq!(Vec::from_iter(forces.iter().map(|it| (it.agent, it.vector))), [(Agent::Thrust, -3.0 * Vec3::X)]);
    });
}
