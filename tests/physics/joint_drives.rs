//! Motors and springs.

use std::f32::consts::TAU;

use crate::physics::fixture::*;

const AXIS: Vec3 = Vec3::new(0.48, 0.6, 0.64);

/// For each kind that can be driven, mounts a weightless ball of mass 2 and inertia 2.
fn driven(drive: impl Fn(&mut JointDef), test: impl Fn(&mut Rig, Rotor)) {
    every_solver(|mut rig| {
        rig.weightless();
        for kind in DRIVABLE {
            rig.variant(kind.name(), |rig| {
                let body = rig.add(ball(2.5_f32.sqrt()).weighing(2.0).turned(askew(3)));
                let joint = rig.mount(kind, body, AXIS, &drive);
                test(rig, Rotor { kind, body, joint });
            });
        }
    });
}

struct Rotor {
    kind: JointKind,
    body: BodyId,
    joint: JointId,
}

impl Rotor {
    /// The body either turns or travels, so one of the terms is zero.
    fn speed(&self, rig: &Rig) -> f32 {
        AXIS.dot(rig.velocity(self.body) + rig.spin(self.body))
    }

    fn travel(&self, rig: &Rig) -> f32 {
        rig.coordinate(self.joint) - mounted_at(self.kind)
    }
}

#[test]
fn a_motor_accelerates_at_its_force_limit_up_to_its_speed() {
    driven(
        |def| def.motor = Some(Motor::at_speed(1.5, 3.0)),
        |rig, rotor| {
            rig.run(0.5);
            rig.near("speed on the way", rotor.speed(rig), 0.75, 0.01);
            rig.run(1.5);
            rig.near("top speed", rotor.speed(rig), 1.5, 0.005);
            rig.near("travel", rotor.travel(rig), 2.25, 0.02);
            rig.set_motor(rotor.joint, None).unwrap();
            rig.run(0.5);
            rig.near("speed once the motor is off", rotor.speed(rig), 1.5, 0.005);
        },
    );
}

#[test]
fn a_position_motor_arrives_no_faster_than_its_speed_and_stays() {
    driven(
        |def| def.motor = Some(Motor::to_position(mounted_at(def.kind) - 1.2, 1.0, 200.0)),
        |rig, rotor| {
            let [speed, travel] = rig.peaks(3.0, &[()], |rig, ()| [rotor.speed(rig).abs(), -rotor.travel(rig)])[0];
            rig.near("top speed", speed, 1.0, 0.01);
            rig.near("furthest travel", travel, 1.2, 0.01);
            rig.near("travel", rotor.travel(rig), -1.2, 0.002);
        },
    );
}

#[test]
fn a_sleeping_joint_wakes_when_its_motor_starts_however_slowly() {
    driven(
        |_| (),
        |rig, rotor| {
            rig.run(2.0);
            rig.check("it never slept", rig.get(rotor.body).is_asleep());
            rig.set_motor(rotor.joint, Some(Motor::at_speed(0.002, 100.0))).unwrap();
            rig.step();
            rig.check("it sleeps on", !rig.get(rotor.body).is_asleep());
            rig.run(5.0);
            rig.near("travel", rotor.travel(rig), 0.01, 5e-4);
        },
    );
}

#[test]
fn a_spring_rings_at_the_root_of_its_stiffness_over_its_mass() {
    driven(
        |def| def.spring = Some(Spring::new(mounted_at(def.kind) + 0.3, 18.0, 0.0)),
        |rig, rotor| {
            let (period, amplitude) = rig.oscillation(7.0, |rig| rotor.travel(rig) - 0.3);
            rig.near("period", period, TAU / 3.0, 0.02);
            // An implicit spring loses a little in each substep.
            rig.at_least("last amplitude", amplitude, rig.bar(0.25, 0.17));
            rig.at_most("last amplitude", amplitude, 0.301);
        },
    );
}

#[test]
fn a_critically_damped_spring_follows_its_closed_form() {
    driven(
        |def| def.spring = Some(Spring::new(mounted_at(def.kind) + 0.5, 18.0, 12.0)),
        |rig, rotor| {
            for time in [0.5_f32, 1.0, 1.5, 2.0] {
                rig.run(0.5);
                rig.near("travel", rotor.travel(rig), 0.5 - 0.5 * (1.0 + 3.0 * time) * (-3.0 * time).exp(), 0.01);
            }
        },
    );
}

#[test]
fn a_spring_sags_by_the_weight_over_its_stiffness() {
    every_solver(|mut rig| {
        for (kind, mass) in pairs([JointKind::Slider, JointKind::Distance], [0.01, 1000.0]) {
            let place = rig.spot(2.0);
            let body = rig.subject(format!("{mass} kg on a {kind:?}"), cube(0.5).weighing(mass).shifted(place));
            let spring = Spring::new(mounted_at(kind), 100.0 * mass, 10.0 * mass);
            rig.mount(kind, body.id, Vec3::NEG_Y, |def| def.spring = Some(spring));
            rig.run(3.0);
            rig.near_vector(&body.name, rig.moved(&body), -0.01 * G * Vec3::Y, 1e-3);
        }
    });
}

#[test]
fn a_stopped_motor_holds_an_arm_level_only_if_it_is_strong_enough() {
    every_solver(|rig| {
        // The ball's axis is along the arm, so that it is the swing that is held.
        for ((kind, axis), strength) in pairs([(JointKind::Hinge, Vec3::Z), (JointKind::Ball, Vec3::X)], [0.8, 1.2]) {
            rig.variant(format_args!("{kind:?} at {strength}"), |rig| {
                let arm = rig.subject("arm", block(2.0, 0.2, 0.2).at(1.0, 0.0, 0.0).weighing(1.0));
                rig.link(kind, None, arm.id, Vec3::ZERO, axis, |def| {
                    def.motor = Some(Motor::at_speed(0.0, strength * G))
                });
                rig.run(2.0);
                if strength > 1.0 {
                    rig.at_most("droop", rig.turned(&arm), 1.0);
                } else {
                    rig.at_least("droop", rig.turned(&arm), strength.acos().to_degrees());
                }
            });
        }
    });
}

#[test]
fn a_hinge_counts_whole_turns_and_keeps_them_in_its_definition() {
    every_solver(|mut rig| {
        let wheel = rig.add(cube(1.0).weighing(1.0));
        let hinge = rig.mount(JointKind::Hinge, wheel, AXIS, |def| def.motor = Some(Motor::at_speed(-10.0, 1e4)));
        rig.run(3.0);
        rig.near("angle", rig.coordinate(hinge), -30.0, 0.05);
        let def = rig.joint(hinge).unwrap().to_def();
        rig.remove_joint(hinge).unwrap();
        let copy = rig.add_joint(def).unwrap();
        rig.run(1.0);
        rig.near("the copy's angle", rig.coordinate(copy), -40.0, 0.05);
    });
}

#[test]
fn a_motor_between_free_bodies_turns_them_opposite_ways() {
    every_solver(|mut rig| {
        rig.weightless();
        let [base, body] = [(0.0, 3.0), (2.0, 1.0)].map(|(z, mass)| rig.add(cube(1.0).at(0.0, 0.0, z).weighing(mass)));
        rig.link(JointKind::Hinge, Some(base), body, Vec3::Z, Vec3::Z, |def| {
            def.motor = Some(Motor::at_speed(4.0, 9.0))
        });
        rig.run(1.0);
        rig.near_vector("the base's spin", rig.spin(base), -Vec3::Z, 0.01);
        rig.near_vector("the body's spin", rig.spin(body), 3.0 * Vec3::Z, 0.01);
    });
}
