//! Gears, pulleys and universal joints, against closed forms.

use super::fixture::*;

impl Rig {
    /// A square wheel about Z with this moment of inertia, and its hinge.
    fn wheel(
        &mut self,
        base: Option<BodyId>,
        place: Vec3,
        [size, moment]: [f32; 2],
        motor: Option<Motor>,
    ) -> (BodyId, JointId) {
        let def = block(size, size, 0.2 * size).weighing(6.0 * moment / (size * size)).shifted(place);
        let wheel = self.add(def.with(|def| def.collidable = false));
        (wheel, self.link(JointKind::Hinge, base, wheel, place, Vec3::Z, |def| def.motor = motor))
    }

    fn mesh(&mut self, joints: [JointId; 2], ratio: f32) -> JointId {
        let [first, second] = joints.map(|id| self.joint(id).unwrap().to_def());
        self.add_joint(JointDef::gear(&first, &second, ratio).unwrap()).unwrap()
    }

    fn hang(&mut self, pair: [BodyId; 2], height: f32, ratio: f32) -> JointId {
        let anchors = pair.map(|body| self.get(body).center_of_mass());
        let over = anchors.map(|anchor| anchor.with_y(height.into()));
        let def = JointDef::pulley(Some(self.get(pair[0])), self.get(pair[1]), anchors, over, ratio);
        self.add_joint(def).unwrap()
    }
}

fn torque(torque: f32) -> Option<Motor> {
    Some(Motor::at_speed(1e4, torque))
}

#[test]
fn a_train_has_the_inertia_of_its_wheels_times_their_ratios_squared() {
    every_solver(|rig| {
        for (size, moment, ratios) in
            [(0.5, 2.0, [-2.0, 0.25]), (0.02, 1e-6, [3.0, -1.5]), (4.0, 900.0, [-0.1, -7.0f32])]
        {
            rig.variant(size, |rig| {
                let total = moment * (1.0 + 0.3 * ratios[0].powi(2) + 5.0 * (ratios[0] * ratios[1]).powi(2));
                let axles = [(0.0, 1.0, torque(total)), (1.0, 0.3, None), (2.0, 5.0, None)]
                    .map(|(x, share, motor)| rig.wheel(None, x * size * Vec3::X, [size, share * moment], motor).1);
                let first = rig.mesh([axles[0], axles[1]], ratios[0]);
                rig.mesh([axles[1], axles[2]], ratios[1]);
                rig.run(2.0);
                let (turn, bar) = (2.0 * ratios[0] * ratios[1], rig.bar(0.005, 0.02));
                rig.near("the last wheel's turn", rig.coordinate(axles[2]), turn, bar * turn.abs());
                let passed = (total - moment) / ratios[0];
                // Springs ring.
                if rig.settings().solver != Solver::Spring {
                    rig.near("the torque passed on", rig.joint(first).unwrap().torque().z, passed, 0.03 * passed.abs());
                }
            });
        }
    });
}

#[test]
fn a_frame_that_floats_takes_the_reactions_of_its_gears() {
    every_solver(|mut rig| {
        rig.weightless();
        let frame = rig.add(block(2.0, 1.0, 0.2).weighing(3.0));
        let (_, first) = rig.wheel(Some(frame), -0.5 * Vec3::X, [0.5, 0.1], Some(Motor::at_speed(6.0, 2.0)));
        let (_, second) = rig.wheel(Some(frame), 0.5 * Vec3::X, [0.5, 0.1], None);
        rig.mesh([first, second], 3.0);
        rig.run(3.0);
        // The frame, the wheels' masses at their arms, and the wheels themselves turn back as one.
        let spin = -(0.1 * 6.0 + 0.1 * 18.0) / (1.25 + 2.0 * 2.4 * 0.25 + 0.2);
        rig.near("the frame's spin", rig.spin(frame).z, spin, rig.bar(0.005, 0.03) * spin.abs());
        rig.near("the mesh", rig.coordinate(second), 3.0 * rig.coordinate(first), rig.bar(2e-3, 0.02));
    });
}

#[test]
fn a_differential_with_one_wheel_held_turns_the_other_twice_as_fast() {
    every_solver(|mut rig| {
        let (carrier, _) = rig.wheel(None, Vec3::ZERO, [0.4, 0.05], Some(Motor::at_speed(5.0, 10.0)));
        let [(left, first), (right, second)] =
            [-0.5, 0.5].map(|z| rig.wheel(Some(carrier), z * Vec3::Z, [0.6, 0.1], None));
        rig.mesh([first, second], -1.0);
        rig.link(JointKind::Hinge, None, left, -0.5 * Vec3::Z, Vec3::Z, |def| {
            def.motor = Some(Motor::at_speed(0.0, 100.0))
        });
        rig.run(3.0);
        rig.near("the free wheel", rig.spin(right).z, 10.0, rig.bar(0.02, 0.2));
    });
}

#[test]
fn a_screw_lifts_what_its_torque_and_its_lead_allow() {
    every_solver(|mut rig| {
        let (lead, mass, moment) = (0.02, 50.0, 0.03);
        let (_, screw) = rig.wheel(None, Vec3::ZERO, [0.3, moment], torque(1.5 * mass * G * lead));
        let load = rig.subject("load", cube(0.3).weighing(mass).at(1.0, 0.0, 0.0));
        let guide = rig.mount(JointKind::Slider, load.id, Vec3::Y, |_| ());
        rig.mesh([screw, guide], lead);
        rig.run(0.5);
        let rise = 0.125 * 0.5 * mass * G / (mass + moment / (lead * lead));
        rig.near("the rise", rig.moved(&load).y, rise, rig.bar(0.02, 0.06) * rise);
    });
}

#[test]
fn three_gears_in_a_ring_stall_and_turn_again_once_a_hinge_is_gone() {
    every_solver(|mut rig| {
        let wheels = [(0.0, torque(1.0)), (1.0, None), (2.0, None)]
            .map(|(x, motor)| rig.wheel(None, x * Vec3::X, [1.0, 1.0], motor));
        (0..3).for_each(|index| _ = rig.mesh([wheels[index].1, wheels[(index + 1) % 3].1], -1.0));
        rig.run(3.0);
        rig.at_most("the stalled turn", rig.coordinate(wheels[0].1).abs(), rig.bar(1e-3, 0.02));
        rig.remove_joint(wheels[2].1).unwrap();
        rig.run(1.0);
        rig.near("the spin", rig.spin(wheels[1].0).z, -0.5, 0.02);
        rig.remove_body(wheels[2].0).unwrap();
        rig.assert_consistent();
        assert_eq!(rig.joints().count(), 3);
    });
}

#[test]
fn a_kinematic_wheel_drives_a_fast_gear_for_thousands_of_turns_with_no_slip() {
    // A textbook hinge cannot follow over half a turn in a substep, with a gear or without.
    tuned_solvers(|mut rig| {
        let driver = rig.add(cube(0.2).of_kind(BodyKind::Kinematic).spinning(40.0 * Vec3::Z).at(-1.0, 0.0, 0.0));
        let axle = rig.mount(JointKind::Hinge, driver, Vec3::Z, |_| ());
        let (wheel, other) = rig.wheel(None, Vec3::ZERO, [0.3, 0.01], None);
        rig.set_velocity(wheel, Vec3::ZERO, -280.0 * Vec3::Z).unwrap();
        rig.mesh([axle, other], -7.0);
        rig.run(50.0);
        let expected = (0..7).fold(Quat::IDENTITY, |turn, _| turn * rig.rotation(driver).conjugate());
        rig.at_most("degrees of slip", degrees_between(rig.rotation(wheel), expected), 0.2);
        rig.near("the spin", rig.spin(wheel).z, -280.0, 1.0);
    });
}

#[test]
fn a_block_and_tackle_has_the_acceleration_and_the_tension_of_theory() {
    every_solver(|rig| {
        for (hand, load, falls, size) in [(2.0, 3.0, 3.0, 1.0), (0.001, 0.1, 1.0, 0.1), (400.0, 5000.0, 6.0, 5.0f32)] {
            rig.variant(load, |rig| {
                let pair = [(0.0, hand), (size, load)]
                    .map(|(x, mass)| rig.add(ball(0.1 * size).weighing(mass).shifted(x * Vec3::X)));
                let rope = rig.hang(pair, 12.0 * size.max(0.5), falls);
                rig.run(1.0);
                let rise = G * (falls * hand - load) / (load + falls * falls * hand);
                rig.near("the load's speed", rig.velocity(pair[1]).y, rise, rig.bar(0.002, 0.02) * rise.abs());
                let pull = load * (G + rise);
                // Springs ring.
                if rig.settings().solver != Solver::Spring {
                    rig.near("the pull on it", rig.joint(rope).unwrap().force().y, pull, 0.03 * pull);
                }
            });
        }
    });
}

#[test]
fn a_rope_goes_slack_and_snaps_taut_without_gaining_energy() {
    every_solver(|mut rig| {
        rig.weightless();
        let pair =
            [rig.add(ball(0.1).weighing(1.0).moving(Vec3::Y)), rig.add(ball(0.1).weighing(3.0).at(1.0, 0.0, 0.0))];
        rig.hang(pair, 10.0, 1.0);
        rig.run(1.0);
        rig.near("the other, while it is slack", rig.velocity(pair[1]).y, 0.0, 1e-6);
        rig.set_velocity(pair[0], -2.0 * Vec3::Y, Vec3::ZERO).unwrap();
        rig.run(1.0);
        let [down, up] = pair.map(|body| rig.velocity(body).y);
        rig.near("the momentum along the rope", 3.0 * up - down, 2.0, 0.01);
        rig.near("the other, once it is taut", up, 0.5, rig.bar(0.01, 0.3));
    });
}

#[test]
fn a_swinging_atwood_machine_keeps_its_energy() {
    rigid_solvers(|mut rig| {
        rig.sleepless();
        let pair = [
            rig.add(ball(0.05).weighing(1.2).at(-4.0, -6.0, 0.0)),
            rig.add(ball(0.05).weighing(1.0).moving(4.0 * Vec3::X)),
        ];
        let rope = rig.hang(pair, 2.0, 1.0);
        let energy = |rig: &Rig| (rig.totals().kinetic_energy + rig.totals().potential_energy) as f32;
        let start = energy(&rig);
        let [[drift, stretch]] =
            rig.peaks(6.0, &[()], |rig, ()| [(energy(rig) - start).abs(), rig.joint(rope).unwrap().error()])[..]
        else {
            panic!()
        };
        rig.at_most("the change of 8 J", drift, 0.04);
        rig.at_most("the stretch", stretch, 2e-4);
    });
}

#[test]
fn a_rope_breaks_past_its_strength() {
    every_solver(|mut rig| {
        let ropes = [0.8, 1.5].map(|strength| {
            let place = rig.spot(3.0);
            let pair = [0.0, 1.0].map(|x| rig.add(ball(0.1).weighing(2.0).shifted(place + x * Vec3::X)));
            let rope = rig.hang(pair, 2.0, 1.0);
            let mut def = rig.joint(rope).unwrap().to_def();
            def.break_force = Some(strength * 2.0 * G);
            rig.update_joint(rope, def).map(|()| rope).unwrap()
        });
        rig.run(1.0);
        assert_eq!(ropes.map(|rope| rig.joint(rope).is_some()), [false, true]);
    });
}

#[test]
fn a_bent_universal_joint_follows_cardans_law() {
    every_solver(|mut rig| {
        let bend = 35f32.to_radians();
        let out = Vec3::new(0.0, bend.sin(), bend.cos());
        let [(first, input), (second, output)] = [(Vec3::Z, -0.5, Some(Motor::at_speed(3.0, 50.0))), (out, 0.5, None)]
            .map(|(axis, along, motor)| {
                let shaft = rig.add(cube(0.3).weighing(2.0).shifted(along * axis));
                (shaft, rig.mount(JointKind::Hinge, shaft, axis, |def| def.motor = motor))
            });
        // The first yoke's pin lies along X, and the second's square to that and to its own shaft.
        let cross = Quat::from_rotation_x(-bend);
        rig.link(JointKind::Universal, Some(first), second, Vec3::ZERO, Vec3::X, |def| {
            (def.base_frame.rotation, def.body_frame.rotation) = (cross, cross)
        });
        let miss = |rig: &Rig, _: &()| {
            let [given, taken] = [input, output].map(|axle| rig.coordinate(axle));
            [(taken - (given.sin() * bend.cos()).atan2(given.cos())).sin().abs()]
        };
        let miss = rig.peaks(3.0, &[()], miss)[0][0];
        rig.at_most("radians from the law", miss, rig.bar(2e-3, 0.02));
        rig.near("the whole turn", rig.coordinate(output), 9.0, 0.3);
    });
}
