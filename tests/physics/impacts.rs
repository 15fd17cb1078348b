//! Impacts and friction against closed forms, at several sizes, rates and ratios of mass.

use proptest::collection::vec;
use proptest::proptest;

use crate::physics::fixture::*;

fn elastic(def: BodyDef) -> BodyDef {
    def.bouncy(1.0).rough(0.0)
}

#[test]
fn a_bounce_is_the_same_at_any_speed_and_at_any_moment_of_a_step() {
    rigid_solvers(|rig| {
        for (speed, phase) in pairs([0.003, 0.2, 8.0, 400.0], [0.05, 0.4, 0.93]) {
            rig.variant(format!("{speed} m/s at {phase}"), |rig| {
                rig.weightless();
                rig.sleepless();
                rig.add(floor());
                let time = (30.0 + phase) * STEP;
                let id = rig.add(ball(0.02).bouncy(0.7).raised_to(speed * time).moving(speed * Vec3::NEG_Y));
                rig.run(1.0);
                rig.near("its speed", rig.velocity(id).y / speed, 0.7, 1e-3);
                rig.near("its height", -rig.depth(id), 0.7 * speed * (1.0 - time), 1e-4 + 1e-4 * speed);
            });
        }
    });
}

#[test]
fn a_light_ball_that_falls_on_a_heavy_one_leaves_at_nearly_three_times_the_speed() {
    at_any_size_and_rate(|rig, size| {
        rig.add(slab(10.0 * size, size));
        rig.add(elastic(ball(0.2 * size)).raised_to(size).weighing(50.0));
        let light = rig.add(elastic(ball(0.05 * size)).raised_to(1.402 * size).weighing(1.0));
        rig.run(0.7 * size.sqrt());
        let climb = (rig.energy(light) / G - 0.45 * size) / size;
        rig.near("the heights that it will climb", climb, ((3.0 * 50.0 - 1.0) / 51.0_f32).powi(2), 0.05);
    });
}

/// Galperin's billiard: with masses of 1 and 100 there are 31 impacts, several to a step, and each turns a vector.
#[test]
fn a_light_block_between_a_wall_and_a_heavy_one_sends_it_back_as_galperin_found() {
    rigid_solvers(|rig| {
        for (ratio, impacts) in [(100.0_f32, 31.0_f32), (2500.0, 157.0)] {
            rig.variant(ratio, |rig| {
                rig.weightless();
                rig.add(elastic(floor()));
                let light = rig.add(elastic(ball(0.1)).raised_to(0.5).weighing(1.0));
                let heavy = rig.add(elastic(ball(0.3)).raised_to(1.0).weighing(ratio).moving(Vec3::NEG_Y));
                rig.run(20.0);
                let angle = (impacts + 1.0) * ratio.sqrt().recip().atan();
                rig.near("the heavy one's speed", rig.velocity(heavy).y, -angle.cos(), 1e-3);
                rig.near("the light one's speed", rig.velocity(light).y / ratio.sqrt(), -angle.sin(), 2e-3);
            });
        }
    });
}

#[test]
fn a_hinged_bar_that_is_struck_takes_the_angular_momentum_that_restitution_gives() {
    rigid_solvers(|rig| {
        for (restitution, (mass, speed)) in pairs([0.0, 0.5, 1.0], [(0.01, 300.0), (40.0, 0.6)]) {
            rig.variant(format!("{mass} kg at {restitution}"), |rig| {
                rig.weightless();
                let bar = rig.add(block(0.02, 2.0, 0.2).at(0.0, -1.0, 0.0).weighing(3.0).rough(0.0));
                rig.link(JointKind::Hinge, None, bar, Vec3::ZERO, Vec3::Z, |_| ());
                let shot = ball(0.02).shifted(Vec3::new(-0.03 - 1.9 * STEP * speed, -1.5, 0.0)).weighing(mass);
                rig.add(shot.bouncy(restitution).moving(speed * Vec3::X));
                rig.run(2.0 * STEP);
                let expected = (1.0 + restitution) * mass * speed * 1.5 / (4.0 + mass * 1.5 * 1.5);
                rig.near("its spin", rig.spin(bar).z / expected, 1.0, 0.002);
            });
        }
    });
}

#[test]
fn a_rocking_block_keeps_housners_share_of_its_energy_at_each_impact() {
    at_any_size_and_rate(|rig, size| {
        rig.add(slab(10.0 * size, size).rough(2.0));
        let post = block(0.25, 1.0, 0.5).scaled(size).turned(Quat::from_rotation_z(0.2)).raised_to(0.0).rough(2.0);
        let post = rig.add(post);
        let slenderness = 0.25_f32.atan();
        let rise = |tilt: f32| (slenderness - tilt).cos() - slenderness.cos();
        let [tilt] = rig.peaks(2.0 * size.sqrt(), &[post], |rig, &post| [(rig.rotation(post) * Vec3::Y).x.asin()])[0];
        // An edge counts as down within the slop, and the last of its fall is lost.
        let tolerance = 0.012 + 1e-4_f32.min(1.5e-3 * size) / (0.5 * size * rise(0.2));
        rig.near("its share", rise(tilt) / rise(0.2), (1.0 - 1.5 * slenderness.sin().powi(2)).powi(2), tolerance);
    });
}

#[test]
fn a_ladder_with_no_friction_leaves_the_wall_at_two_thirds_of_its_height() {
    at_any_size_and_rate(|rig, size| {
        rig.add(slab(20.0 * size, size).rough(0.0));
        rig.add(fixed(Shape::cuboid(size, 6.0 * size, size)).shifted(-0.5 * size * Vec3::X).rough(0.0));
        let (radius, lean) = (0.012 * size, 0.4_f32);
        let ladder = BodyDef::new(Shape::Capsule { radius, length: 2.0 * size }).turned(Quat::from_rotation_z(lean));
        let ladder = rig.add(ladder.shifted(Vec3::new(radius + size * lean.sin(), radius + size * lean.cos(), 0.0)));
        let [fastest] = rig.peaks(size.sqrt(), &[ladder], |rig, &ladder| [rig.velocity(ladder).x])[0];
        rig.near("its speed from the wall", fastest / (2.0 * G * size * lean.cos().powi(3) / 9.0).sqrt(), 1.0, 0.01);
    });
}

#[test]
fn a_ball_rolls_round_a_turntable_at_two_sevenths_of_its_pace() {
    at_any_size_and_rate(|rig, size| {
        let pace = 3.5 / size.sqrt();
        rig.add(slab(8.0 * size, 0.2 * size).of_kind(BodyKind::Kinematic).spinning(pace * Vec3::Y));
        let (radius, velocity) = (0.1 * size, 0.5 * size * pace / 3.5 * Vec3::X);
        let id = rig.add(ball(radius).raised_to(0.0).moving(velocity).spinning(Vec3::Y.cross(velocity) / radius));
        rig.run(4.0 * size.sqrt());
        let expected = Quat::from_rotation_y(pace / 3.5 * rig.seconds()) * velocity;
        rig.near_vector("its velocity", rig.velocity(id), expected, 0.02 * velocity.length());
    });
}

#[test]
fn a_tile_that_slides_and_spins_stops_both_at_once_and_slides_further_for_it() {
    at_any_size_and_rate(|rig, size| {
        rig.add(slab(40.0 * size, size).rough(0.3));
        let tile = block(0.4, 0.02, 0.4).scaled(size).raised_to(0.0).rough(0.3).moving(size.sqrt() * Vec3::X);
        let tile = rig.add(tile.spinning(25.0 / size.sqrt() * Vec3::Y));
        let mut stops = [0.0; 2];
        while rig.seconds() < 2.0 * size.sqrt() {
            rig.step();
            let speeds = [rig.velocity(tile).length(), rig.spin(tile).length() * size].map(|it| it / size.sqrt());
            (0..2).filter(|&which| speeds[which] > 1e-3).for_each(|which| stops[which] = rig.seconds() / size.sqrt());
        }
        rig.near("when it stops sliding", stops[0], stops[1], 0.05);
        rig.at_least("its slide, over that with no spin", rig.center(tile).x * 0.6 * G / size, 2.0);
    });
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn any_elastic_gas_keeps_its_energy(parts in vec((0..4_usize, 0.1..10.0_f32, 0..1000_usize, 0.1..6.0_f32), 4..12)) {
        let mut rig = Rig::new(Solver::Auto);
        rig.weightless();
        for (axis, side) in pairs(Vec3::AXES, [-1.5, 1.5]) {
            rig.add(elastic(fixed(Shape::Box { size: Vec3::splat(4.0) - 3.0 * axis })).shifted(side * axis));
        }
        for (place, (kind, mass, attitude, speed)) in (0_u8..).zip(parts) {
            let cell = Vec3::from([place % 3, place / 3 % 2, place / 6].map(f32::from));
            let capsule = BodyDef::new(Shape::Capsule { radius: 0.1, length: 0.3 });
            let def = [ball(0.25), ball(0.1), block(0.3, 0.2, 0.35), capsule][kind].clone().turned(askew(attitude));
            rig.add(elastic(def).shifted(0.6 * cell - 0.6).weighing(mass).moving(askew(attitude + 1) * Vec3::X * speed));
        }
        let energy = rig.total_energy();
        rig.run(5.0);
        rig.near("its energy", rig.total_energy() / energy, 1.0, 0.005);
        rig.check("one got out", rig.bodies().all(|body| body.kind() == BodyKind::Static || body.center_of_mass().abs().max_element() < 1.0));
    }
}
