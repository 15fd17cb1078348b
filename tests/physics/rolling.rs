//! Round shapes that roll along X.

use std::f32::consts::FRAC_PI_2;

use crate::physics::fixture::*;

const RADIUS: f32 = 0.4;

/// Each lies at height zero with its axis along Z. The number is its inertia over `m r²`.
fn rollers() -> Vec<(&'static str, BodyDef, f32)> {
    let lying = |shape| BodyDef::new(shape).turned(Quat::from_rotation_x(FRAC_PI_2)).raised_to(0.0);
    // At this length the straight part weighs as much as the two ends.
    let capsule = Shape::Capsule { radius: RADIUS, length: 4.0 / 3.0 * RADIUS };
    let cylinder = |length| lying(Shape::Cylinder { radius: RADIUS, length });
    let wheel = |y: f32| part(Shape::Cylinder { radius: RADIUS, length: 0.2 }, y * Vec3::Y);
    vec![
        ("sphere", ball(RADIUS).raised_to(0.0), 0.4),
        ("capsule", lying(capsule), 0.45),
        ("cylinder", cylinder(1.5), 0.5),
        ("wheel", cylinder(0.2), 0.5),
        ("pair of wheels", lying(compound([wheel(-0.5), wheel(0.5)])), 0.5),
    ]
}

/// Adds each roller in a lane of its own.
fn line_up(rig: &mut Rig, prepare: impl Fn(BodyDef) -> BodyDef) -> (Vec<Subject>, Vec<f32>) {
    let lanes = rollers().into_iter().zip(0_u8..);
    let lane = |number: u8| Vec3::new(-10.0, 0.0, 2.3 * f32::from(number));
    lanes.map(|((name, def, ratio), number)| (rig.subject(name, prepare(def.shifted(lane(number)))), ratio)).unzip()
}

fn rolling_at(speed: f32, def: BodyDef) -> BodyDef {
    def.moving(speed * Vec3::X).spinning(speed / RADIUS * Vec3::NEG_Z)
}

#[test]
fn a_round_shape_rolls_down_a_slope_at_the_textbook_rate_smoothly_and_straight() {
    velocity_solvers(|rig| {
        on_every_ground(&rig, 60.0, 1.0, |rig, ground| {
            let angle = 15_f32.to_radians();
            let tilt = yaw(40.0) * Quat::from_rotation_z(-angle);
            rig.add(ground.turned(tilt));
            let (bodies, ratios) = line_up(rig, |def| def.turned(tilt));
            rig.keep_within(4.0, &bodies, [("hop", 0.005), ("veer", rig.bar(0.02, 0.05))], |rig, body| {
                let travel = tilt.conjugate() * rig.moved(body);
                [travel.y.abs(), travel.z.abs()]
            });
            for (body, ratio) in bodies.iter().zip(ratios) {
                let speed = 4.0 * G * angle.sin() / (1.0 + ratio);
                rig.near(format_args!("{}: speed", body.name), rig.velocity(body.id).length(), speed, 0.01 * speed);
                rig.near(format_args!("{}: rim", body.name), rig.spin(body.id).length() * RADIUS, speed, 0.01 * speed);
            }
        });
    });
}

#[test]
fn a_skidding_shape_settles_into_a_roll_and_keeps_rolling() {
    velocity_solvers(|rig| {
        on_every_ground(&rig, 60.0, 1.0, |rig, ground| {
            rig.add(ground);
            let (bodies, ratios) = line_up(rig, |def| def.moving(4.0 * Vec3::X));
            rig.run(1.0);
            rig.keep_within(9.0, &bodies, [("vertical speed", 0.03)], |rig, body| [rig.velocity(body.id).y.abs()]);
            for (body, ratio) in bodies.iter().zip(ratios) {
                rig.near_vector(&body.name, rig.velocity(body.id), 4.0 / (1.0 + ratio) * Vec3::X, 0.03);
            }
        });
    });
}

#[test]
fn rolling_resistance_slows_a_roll_steadily_and_stops_it() {
    every_solver(|mut rig| {
        rig.add(floor());
        let (bodies, ratios) = line_up(&mut rig, |def| rolling_at(3.0, def).with(|def| def.rolling_resistance = 0.1));
        rig.run(6.0);
        for (body, ratio) in bodies.iter().zip(ratios) {
            let distance = 9.0 * (1.0 + ratio) / (2.0 * 0.1 * G);
            rig.near(&body.name, rig.moved(body).x, distance, 0.03 * distance);
            rig.check(format_args!("{} is still awake", body.name), rig.get(body.id).is_asleep());
        }
    });
}

#[test]
fn the_grounds_rolling_resistance_holds_a_round_shape_on_a_gentle_slope() {
    every_solver(|mut rig| {
        let tilt = Quat::from_rotation_z(-0.08);
        rig.sleepless();
        rig.add(floor().with(|def| def.rolling_resistance = 0.1).turned(tilt));
        let (bodies, _) = line_up(&mut rig, |def| def.turned(tilt));
        rig.keep_within(10.0, &bodies, [("travel", 0.005)], |rig, body| [rig.moved(body).length()]);
    });
}
