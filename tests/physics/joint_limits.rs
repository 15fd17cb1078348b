//! Limits, and joints that start outside them.

use crate::physics::fixture::*;

/// A body on an axle along Z, whose whole turn is tracked from its poses, in degrees.
struct Wheel {
    name: String,
    body: BodyId,
    joint: JointId,
    angle: std::cell::Cell<f32>,
}

impl Wheel {
    fn follow(&self, rig: &Rig) -> f32 {
        let spoke = rig.rotation(self.body) * Vec3::X;
        let change = (spoke.y.atan2(spoke.x).to_degrees() - self.angle.get() + 180.0).rem_euclid(360.0) - 180.0;
        self.angle.set(self.angle.get() + change);
        self.angle.get()
    }
}

fn assert_stops_at_both_ends(rig: &mut Rig, kind: JointKind, [least, most]: [f32; 2], speed: f32) {
    let mut wheels = Vec::new();
    for specimen in specimens() {
        let place = rig.spot(3.0);
        let body = rig.add(specimen.body().shifted(place).weighing(1.0));
        let joint = rig.mount(kind, body, Vec3::Z, |def| def.limits = Some([least, most].map(f32::to_radians)));
        wheels.push(Wheel { name: specimen.name.into(), body, joint, angle: 0.0.into() });
    }
    for (sign, end) in [(1.0, most), (-1.0, least), (1.0, most)] {
        for wheel in &wheels {
            rig.set_motor(wheel.joint, Some(Motor::at_speed(sign * speed, 20.0))).unwrap();
        }
        let beyond = rig.peaks(0.7 + 6.3 / speed, &wheels, |rig, wheel| [sign * (wheel.follow(rig) - end)]);
        for (wheel, [beyond]) in wheels.iter().zip(beyond) {
            rig.at_most(format_args!("{}: overshoot of {end}", wheel.name), beyond, 1.0);
            rig.near(format_args!("{}: angle", wheel.name), wheel.angle.get(), end, 1.0);
            rig.near(format_args!("{}: coordinate", wheel.name), rig.coordinate(wheel.joint).to_degrees(), end, 1.0);
        }
    }
}

#[test]
fn a_hinge_driven_into_both_ends_stops_within_a_degree_with_no_flip() {
    velocity_solvers(|rig| {
        for (limits, speed) in pairs([[0.0, 270.0], [135.0, 225.0], [-180.0, 180.0]], [3.0, 20.0]) {
            rig.variant(format_args!("{limits:?} at {speed} rad/s"), |rig| {
                assert_stops_at_both_ends(rig, JointKind::Hinge, limits, speed);
            });
        }
    });
}

#[test]
fn a_ball_joint_twisted_into_both_ends_stops_within_a_degree() {
    every_solver(|rig| {
        for limits in [[-30.0, 60.0], [-170.0, 170.0]] {
            rig.variant(format_args!("{limits:?}"), |rig| assert_stops_at_both_ends(rig, JointKind::Ball, limits, 3.0));
        }
    });
}

#[test]
fn a_slider_or_a_distance_joint_thrown_at_either_end_stops_there() {
    velocity_solvers(|mut rig| {
        rig.weightless();
        let mut bodies = Vec::new();
        for (kind, (specimen, speed)) in
            pairs([JointKind::Slider, JointKind::Distance], pairs(specimens(), [-20.0, 20.0]))
        {
            let def = specimen.body().shifted(rig.spot(5.0)).moving(speed * Vec3::Y);
            let body = rig.subject(format!("{kind:?}, {} at {speed} m/s", specimen.name), def);
            rig.mount(kind, body.id, Vec3::Y, |def| def.limits = Some([-0.75, 0.75].map(|end| end + mounted_at(kind))));
            bodies.push(body);
        }
        let travels = rig.peaks(1.0, &bodies, |rig, body| [rig.moved(body).length()]);
        for (body, [travel]) in bodies.iter().zip(travels) {
            rig.near(&body.name, travel, 0.75, 0.005);
        }
    });
}

#[test]
fn a_ball_joint_leans_as_far_as_its_cone_in_any_direction() {
    every_solver(|mut rig| {
        let mut poles = Vec::new();
        for (cone, heading) in pairs([10.0_f32, 45.0, 120.0], [0.0, 50.0, 200.0]) {
            let (foot, nudge) = (rig.spot(4.0), yaw(heading) * Vec3::X);
            let id = rig.add(block(0.3, 1.0, 0.3).raised_to(0.0).shifted(foot).moving(0.3 * nudge));
            rig.link(JointKind::Ball, None, id, foot, Vec3::Y, |def| def.swing_limit = Some(cone.to_radians()));
            poles.push((cone, id));
        }
        let leans = rig.peaks(3.0, &poles, |rig, &(_, id)| [(rig.rotation(id) * Vec3::Y).angle_between(Vec3::Y)]);
        for (&(cone, _), [lean]) in poles.iter().zip(leans) {
            rig.near("the greatest lean", lean.to_degrees(), cone, 1.0);
        }
    });
}

#[test]
fn a_slack_rope_lets_a_body_fall_freely_and_then_holds_it() {
    every_solver(|mut rig| {
        let bob = rig.subject("bob", ball(0.2));
        rig.mount(JointKind::Distance, bob.id, Vec3::NEG_Y, |def| def.limits = Some([0.0, TETHER + 2.0]));
        rig.run(0.5);
        rig.near("speed while slack", -rig.velocity(bob.id).y, 0.5 * G, 1e-3);
        rig.keep_within(2.0, std::slice::from_ref(&bob), [("fall", 2.005)], |rig, bob| [-rig.moved(bob).y]);
        rig.near_vector("travel", rig.moved(&bob), -2.0 * Vec3::Y, 1e-3);
    });
}

#[test]
fn bodies_joined_from_four_metres_apart_close_at_a_capped_speed() {
    every_solver(|mut rig| {
        rig.weightless();
        let mut cases = Vec::new();
        for (kind, specimen) in pairs(joint_kinds(), specimens()) {
            let place = rig.spot(30.0);
            let [base, body] = [0.0, 4.0].map(|x| rig.add(specimen.body().shifted(place + x * Vec3::X)));
            let joint = rig.link(kind, Some(base), body, rig.center(base), Vec3::Z, |def| {
                def.body_frame.position = def.base_frame.position;
                def.limits = (kind == JointKind::Distance).then_some([0.0, 1.0]);
            });
            cases.push((format!("{kind:?} on a {}", specimen.name), base, body, joint));
        }
        let peaks = rig.peaks(4.0, &cases, |rig, &(_, base, body, _)| {
            // Judged by the distance, since a solver may close a gap without keeping the speed.
            let seconds = rig.steps() as f32 * STEP;
            let closed = 4.0 - rig.center(base).distance(rig.center(body));
            [(closed / seconds).max(rig.velocity(base).distance(rig.velocity(body)))]
        });
        for ((name, .., joint), [speed]) in cases.iter().zip(peaks) {
            rig.at_most(format_args!("{name}: closing speed"), speed, 5.0);
            rig.at_most(format_args!("{name}: gap"), rig.joint_error(*joint)[0], 1e-3);
        }
    });
}
