//! Joints hold their bodies, however those are placed and turned.

use std::f32::consts::{PI, TAU};

use crate::physics::fixture::*;

/// Swings pendulums whose shapes are 0.5 m off their origins, and returns each one's path.
fn swing(rig: &mut Rig, kind: JointKind, shapes: &[(&str, Shape)]) -> Vec<Vec<Vec3>> {
    let (mut bobs, mut joints) = (Vec::new(), Vec::new());
    for (name, shape) in shapes {
        let pivot = rig.spot(2.0);
        bobs.push(rig.subject(name, BodyDef::new(shape.clone()).shifted(pivot)));
        joints.push((name.to_string(), rig.link(kind, None, bobs[bobs.len() - 1].id, pivot, Vec3::Z, |_| ())));
    }
    let mut paths = vec![Vec::new(); bobs.len()];
    for _ in 0..3 {
        rig.keep_joined(0.4, &joints, rig.bar(1e-3, 0.03));
        paths.iter_mut().zip(&bobs).for_each(|(path, bob)| path.push(rig.moved(bob)));
    }
    paths
}

#[test]
fn one_and_128_pendulums_with_shapes_off_their_origins_hold_and_take_the_same_path() {
    let shapes = specimens_of_size(0.3).into_iter().map(|it| (it.name, displaced(&it.shape, 0.5 * Vec3::X)));
    let shapes: Vec<_> = shapes.collect();
    let crowd: Vec<_> = shapes.iter().cycle().take(128).cloned().collect();
    every_solver(|rig| {
        for kind in joint_kinds() {
            let alone = shapes.chunks(1).flat_map(|one| rig.variant(kind.name(), |rig| swing(rig, kind, one)));
            let together = rig.variant(format_args!("128 of {kind:?}"), |rig| swing(rig, kind, &crowd));
            for (alone, together) in alone.collect::<Vec<_>>().iter().cycle().zip(together) {
                let swings = !matches!(kind, JointKind::Slider | JointKind::Fixed);
                rig.check(format_args!("{kind:?} went to {}", alone[0]), (alone[0].y < -0.3) == swings);
                for (&alone, together) in alone.iter().zip(together) {
                    rig.near_vector(format_args!("{kind:?} in a crowd"), together, alone, 1e-4);
                }
            }
        }
    });
}

#[test]
fn a_slider_between_bodies_turned_180_degrees_runs_true() {
    every_solver(|mut rig| {
        let axis = Vec3::new(0.96, -0.28, 0.0);
        let half_turns = Vec3::AXES.map(|axis| Quat::from_axis_angle(axis, PI));
        let (mut carriages, mut joints) = (Vec::new(), Vec::new());
        for (specimen, (turn, base_too)) in pairs(specimens(), pairs(half_turns, [false, true])) {
            let (name, place) = (format!("{} turned by {turn:.0}", specimen.name), rig.spot(6.0));
            let rail = cube(0.5).turned(if base_too { half_turns[1] } else { Quat::IDENTITY });
            let rail = rig.add(rail.shifted(place).of_kind(BodyKind::Static));
            let carriage = rig.subject(&name, specimen.body().turned(turn).shifted(place + 0.5 * Vec3::Z));
            joints.push((name, rig.link(JointKind::Slider, Some(rail), carriage.id, place, axis, |_| ())));
            carriages.push(carriage);
        }
        rig.keep_joined(1.0, &joints, rig.bar(1e-3, 0.01));
        let travel = 0.5 * 0.28 * G;
        for (carriage, &(_, joint)) in carriages.iter().zip(&joints) {
            rig.near_vector(&carriage.name, rig.moved(carriage), travel * axis, 0.02 * travel);
            rig.near(format_args!("{}: coordinate", carriage.name), rig.coordinate(joint), travel, 0.02 * travel);
        }
    });
}

#[test]
fn a_joined_pair_that_tumbles_freely_holds_together_and_keeps_its_momentum() {
    every_solver(|mut rig| {
        rig.weightless();
        let (mut tumblers, mut joints) = (Vec::new(), Vec::new());
        for (number, (kind, specimen)) in pairs(joint_kinds(), specimens()).into_iter().enumerate() {
            let place = rig.spot(20.0);
            let base = cube(0.6).turned(askew(number)).shifted(place).weighing(3.0).spinning(Vec3::new(1.0, -1.0, 2.0));
            let body = specimen.body().turned(askew(number + 50)).shifted(place + Vec3::X).weighing(1.0);
            let ids = [rig.add(base), rig.add(body.moving(Vec3::Y))];
            let joint = rig.link(kind, Some(ids[0]), ids[1], place + 0.4 * Vec3::X, askew(number) * Vec3::Y, |_| ());
            joints.push((format!("{kind:?} on a {}", specimen.name), joint));
            tumblers.push((ids, place, rig.momenta(ids, place), rig.energy(ids[0]) + rig.energy(ids[1])));
        }
        rig.run(0.25);
        rig.keep_joined(4.0, &joints, rig.bar(1e-3, 0.01));
        for ((name, _), (ids, place, before, energy)) in joints.iter().zip(tumblers) {
            let after = rig.momenta(ids, place);
            rig.near_vector(format_args!("{name}: momentum"), after[0], before[0], 1e-3);
            rig.near_vector(format_args!("{name}: angular momentum"), after[1], before[1], rig.bar(0.03, 0.15));
            rig.at_most(format_args!("{name}: energy"), rig.energy(ids[0]) + rig.energy(ids[1]), 1.001 * energy);
        }
    });
}

#[test]
fn a_pendulum_has_the_textbook_period_and_keeps_swinging() {
    every_solver(|rig| {
        let angle = 0.1;
        // A rod to the centre leaves the bob free to turn, so the bob's own inertia does not count.
        for (kind, inertia) in [(JointKind::Ball, 1.1), (JointKind::Hinge, 1.1), (JointKind::Distance, 1.0)] {
            rig.variant(kind.name(), |rig| {
                let bob = rig.add(ball(0.5).at(0.0, -1.0, 0.0).turned(Quat::from_rotation_z(angle)));
                rig.link(kind, None, bob, Vec3::ZERO, Vec3::Z, |_| ());
                let (period, amplitude) = rig.oscillation(12.0, |rig| rig.center(bob).x);
                // T = 2π √(I / m g l) (1 + θ² / 16). A step h may shorten it by T (ω h)² / 24, which is 0.23 ms.
                rig.near("period", period, TAU * (inertia / G).sqrt() * (1.0 + angle * angle / 16.0), 3e-4);
                // Theory: `verlet` too keeps its amplitude, to within the 0.03 mm that sampling at each step misses.
                let tolerance = if rig.settings().solver == Solver::Verlet { 4.6e-3 } else { 5e-5 };
                rig.near("last amplitude", amplitude, angle.sin(), tolerance);
            });
        }
    });
}

#[test]
fn a_hanging_chain_keeps_its_length_and_each_joint_reports_the_weight_below_it() {
    every_solver(|mut rig| {
        let (mut joints, mut loads) = (Vec::new(), Vec::new());
        for kind in joint_kinds() {
            let (top, mut previous) = (rig.spot(3.0), None);
            for link in 0..8_u8 {
                let anchor = top - 0.5 * f32::from(link) * Vec3::Y;
                let id = rig.add(cube(0.3).shifted(anchor - 0.25 * Vec3::Y).weighing(2.0));
                let joint = rig.link(kind, previous.replace(id), id, anchor, Vec3::Z, |_| ());
                joints.push((format!("{kind:?} {link}"), joint));
                loads.push(2.0 * G * f32::from(8 - link));
            }
        }
        rig.run(2.0);
        rig.keep_joined(2.0, &joints, rig.bar(1e-3, 0.01));
        for ((name, joint), load) in joints.iter().zip(loads) {
            rig.near_vector(
                format_args!("{name}: force"),
                rig.joint(*joint).unwrap().force(),
                load * Vec3::Y,
                0.02 * load,
            );
        }
    });
}

#[test]
fn a_joint_follows_a_kinematic_base() {
    every_solver(|mut rig| {
        let (mut bodies, mut joints) = (Vec::new(), Vec::new());
        let crane = rig.add(cube(0.1).at(0.0, 5.0, 0.0).of_kind(BodyKind::Kinematic));
        for kind in joint_kinds() {
            let place = rig.spot(2.0);
            let body = rig.subject(kind.name(), cube(0.5).shifted(place));
            joints.push((body.name.clone(), rig.link(kind, Some(crane), body.id, place + Vec3::Y, Vec3::X, |_| ())));
            bodies.push(body);
        }
        rig.run(2.0);
        rig.set_velocity(crane, 0.01 * Vec3::Y, Vec3::ZERO).unwrap();
        rig.keep_joined(5.0, &joints, 1e-3);
        for body in &bodies {
            rig.near_vector(&body.name, rig.moved(body), 0.05 * Vec3::Y, 1e-3);
        }
    });
}
