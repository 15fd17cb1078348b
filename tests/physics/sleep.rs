//! What sleeps, and what wakes it.

use crate::physics::fixture::*;

const SHELF: f32 = 12.0;

/// Puts each shape to sleep on a box on a shelf, makes a change, and checks that all wake in the next step.
fn wakes(kind: BodyKind, change: impl Fn(&mut Rig, BodyId), then: impl Fn(&mut Rig, &[Subject])) {
    every_solver(|rig| {
        on_every_ground(&rig, SHELF, 0.2, |rig, ground| {
            let shelf = rig.add(ground.of_kind(kind));
            let mut bodies = Vec::new();
            for specimen in specimens() {
                let place = rig.spot(2.0) + 2.0 * Vec3::X;
                let pedestal =
                    block(1.2, 0.4, 1.2).raised_to(0.0).shifted(place).with(|def| def.rolling_resistance = 0.05);
                bodies.push(rig.subject(format!("the box under the {}", specimen.name), pedestal));
                bodies.push(rig.subject(specimen.name, specimen.lying().raised_to(0.4).shifted(place)));
            }
            rig.run(3.0);
            rig.mark(&mut bodies);
            for body in &bodies {
                rig.check(format_args!("{} never slept", body.name), rig.get(body.id).is_asleep());
            }
            change(rig, shelf);
            rig.step();
            for body in &bodies {
                rig.check(format_args!("{} sleeps on", body.name), !rig.get(body.id).is_asleep());
            }
            then(rig, &bodies);
        });
    });
}

fn all_fall(rig: &mut Rig, bodies: &[Subject]) {
    rig.run(0.5 - STEP);
    for body in bodies {
        rig.near_vector(&body.name, rig.velocity(body.id), 0.5 * rig.settings().gravity, 0.1);
    }
}

#[test]
fn a_sleeping_stack_wakes_when_its_shelf_is_deleted() {
    wakes(BodyKind::Static, |rig, shelf| rig.remove_body(shelf).unwrap(), all_fall);
}

#[test]
fn a_sleeping_stack_wakes_when_its_shelf_is_shrunk() {
    wakes(BodyKind::Static, |rig, shelf| rig.update_body(shelf, slab(0.2, 0.2).at(1.0, -0.1, 1.0)).unwrap(), all_fall);
}

#[test]
fn a_sleeping_stack_wakes_when_its_shelf_is_moved() {
    let away = Pose { position: DVec3::new(50.0, 0.0, 0.0), rotation: Quat::IDENTITY };
    wakes(BodyKind::Static, |rig, shelf| rig.set_pose(shelf, away).unwrap(), all_fall);
}

#[test]
fn a_sleeping_stack_wakes_when_gravity_turns_over() {
    wakes(BodyKind::Static, |rig, _| rig.configure(|settings| settings.gravity = G * Vec3::Y), all_fall);
}

#[test]
fn a_sleeping_stack_follows_a_platform_that_creeps_at_a_centimetre_a_second() {
    for velocity in [0.01 * Vec3::X, 0.01 * Vec3::Y, -0.01 * Vec3::Y] {
        let start = |rig: &mut Rig, platform| rig.set_velocity(platform, velocity, Vec3::ZERO).unwrap();
        wakes(BodyKind::Kinematic, start, |rig, bodies| {
            rig.run(5.0);
            for body in bodies {
                rig.near_vector(&body.name, rig.moved(body), 5.0 * velocity, 0.003);
            }
        });
    }
}

#[test]
fn nothing_sleeps_at_a_turning_point() {
    every_solver(|mut rig| {
        // A faint pull along an icy floor turns each body round after three seconds.
        rig.configure(|settings| settings.gravity.x = -0.03);
        rig.add(floor().rough(0.0));
        let mut bodies = Vec::new();
        for specimen in specimens() {
            let def = specimen.lying().shifted(rig.spot(3.0)).moving(0.09 * Vec3::X);
            bodies.push(rig.subject(specimen.name, def));
        }
        rig.run(6.0);
        for body in &bodies {
            rig.near(&body.name, rig.velocity(body.id).x, -0.09, 0.002);
        }
    });
}

#[test]
fn a_body_adrift_never_sleeps_however_slow() {
    every_solver(|mut rig| {
        rig.weightless();
        let id = rig.add(cube(1.0).moving(1e-3 * Vec3::X));
        rig.run(10.0);
        rig.near("travel", rig.center(id).x, 0.01, 1e-5);
    });
}

#[test]
fn a_sleeping_stack_is_frozen_until_a_touch_wakes_all_of_it_and_nothing_else() {
    type Touch = fn(&mut Rig, BodyId);
    let touches: [(&str, Touch); 7] = [
        ("wake", |rig, id| rig.wake(id).unwrap()),
        ("impulse", |rig, id| rig.apply_impulse(id, Vec3::X, DVec3::Y).unwrap()),
        ("force", |rig, id| rig.apply_force(id, Vec3::X, DVec3::Y).unwrap()),
        ("torque", |rig, id| rig.apply_torque(id, Vec3::X).unwrap()),
        ("velocity", |rig, id| rig.set_velocity(id, Vec3::X, Vec3::ZERO).unwrap()),
        ("hand", |rig, id| rig.grab(id, DVec3::Y).unwrap()),
        ("blow", |rig, _| _ = rig.add(ball(0.2).at(-0.71, 1.5, 0.0).moving(3.0 * Vec3::X))),
    ];
    every_solver(|mut rig| {
        rig.add(floor());
        let [touched, other] = [0.0, 5.0].map(|x| stack(&mut rig, x * DVec3::X, 4, 1.0));
        rig.run(3.0);
        let asleep = rig.bits();
        rig.run(1.0);
        assert_eq!((rig.stats().awake_bodies, rig.bits()), (0, asleep));
        for (name, touch) in touches {
            rig.variant(name, |rig| {
                touch(rig, touched[1].id);
                rig.step();
                rig.check("part of the stack sleeps on", touched.iter().all(|cube| !rig.get(cube.id).is_asleep()));
                rig.check("the other stack woke", other.iter().all(|cube| rig.get(cube.id).is_asleep()));
            });
        }
        rig.sleepless();
        rig.run(2.0);
        assert_eq!(rig.stats().awake_bodies, 8);
    });
}
