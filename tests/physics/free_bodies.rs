//! Free-body diagrams: each force against theory, and their sum against Newton's second law.

use super::fixture::*;

/// Takes steps, checks in each that every body's forces add up, and returns the last diagrams.
fn watch(rig: &mut Rig, bodies: &[BodyId], steps: u32) -> Vec<FreeBody> {
    let mut diagrams = Vec::new();
    for step in 0..steps {
        let before: Vec<_> = bodies.iter().map(|&body| rig.get(body).velocity()).collect();
        diagrams = rig.step_with_forces(bodies);
        for (diagram, before) in diagrams.iter().zip(before) {
            let body = rig.get(diagram.body);
            let needed = (body.velocity() - before) * body.mass() / STEP;
            let slack = 1e-3 * (needed.length() + body.mass() * G);
            assert!(diagram.total(|_| true).distance(needed) < slack, "step {step}: {diagram:?} against {needed}");
        }
    }
    diagrams
}

#[track_caller]
fn assert_force(diagram: &FreeBody, is_wanted: fn(Agent) -> bool, expected: Vec3, slack: f32) {
    assert!(diagram.total(is_wanted).distance(expected) < slack, "{diagram:?} against {expected}");
}

const NORMAL: fn(Agent) -> bool = |agent| matches!(agent, Agent::Normal(_));
const FRICTION: fn(Agent) -> bool = |agent| matches!(agent, Agent::Friction(_));

#[test]
fn a_block_on_a_slope_has_its_weight_its_normal_force_and_its_friction_whether_it_holds_or_slips() {
    every_solver(|rig| {
        for (degrees, mass) in [(12.0, 3.0), (40.0, 3.0), (22.0, 900.0), (55.0, 0.02f32)] {
            rig.variant(degrees, |rig| {
                rig.sleepless();
                let turn = Quat::from_rotation_z(f32::to_radians(degrees));
                rig.add(floor().rough(0.5).turned(turn));
                let body = rig.add(block(1.0, 0.3, 1.0).raised_to(0.0).rough(0.5).weighing(mass).turned(turn));
                let diagram = &watch(rig, &[body], 90)[0];
                let ((sin, cos), weight) = (f32::to_radians(degrees).sin_cos(), mass * G);
                let slack = weight * rig.bar(0.003, 0.03);
                assert_force(diagram, |agent| agent == Agent::Weight, Vec3::NEG_Y * weight, 1e-5 * weight);
                assert_force(diagram, NORMAL, turn * Vec3::Y * weight * cos, slack);
                assert_force(diagram, FRICTION, turn * Vec3::X * weight * sin.min(0.5 * cos), slack);
            });
        }
    });
}

#[test]
fn a_cube_in_a_stack_is_pressed_by_each_neighbour_even_in_its_sleep() {
    tuned_solvers(|mut rig| {
        rig.add(floor());
        let cubes = stack(&mut rig, DVec3::ZERO, 4, 0.5);
        let diagram = &watch(&mut rig, &[cubes[1].id], 240)[0];
        let weight = rig.get(cubes[1].id).mass() * G;
        assert!(rig.get(cubes[1].id).is_asleep());
        for (other, cubes_carried) in [(cubes[0].id, 3.0), (cubes[2].id, -2.0)] {
            let push = diagram.total(|agent| agent == Agent::Normal(Some(other)));
            assert!(push.distance(Vec3::Y * cubes_carried * weight) < 0.01 * weight, "{diagram:?}");
        }
    });
}

#[test]
fn each_of_two_slanted_rods_carries_its_share() {
    every_solver(|mut rig| {
        rig.sleepless();
        let lamp = rig.add(ball(0.1).weighing(5.0).with(|def| def.linear_damping = 4.0));
        let ends = [Vec3::new(-3.0, 4.0, 0.0), Vec3::new(4.0, 3.0, 0.0)];
        let rods = ends.map(|end| rig.link(JointKind::Distance, None, lamp, end, Vec3::Y, |_| {}));
        let diagram = &watch(&mut rig, &[lamp], 180)[0];
        for (rod, end) in rods.into_iter().zip(ends) {
            // The rods are square to each other.
            let expected = (Vec3::Y * 5.0 * G).project_onto(end);
            let pull = diagram.total(|agent| agent == Agent::Joint(rod));
            assert!(pull.distance(expected) < 5.0 * G * rig.bar(0.003, 0.03), "{pull} against {expected}");
        }
    });
}

#[test]
fn a_sinking_ball_is_held_back_by_buoyancy_and_drag() {
    every_solver(|mut rig| {
        let mut sea = FieldDef::new(Effect::Water(Water::default()));
        sea.size = Some(Vec3::splat(400.0));
        rig.add_field(sea).unwrap();
        let stone = rig.add(ball(0.3).with(|def| def.mass = Mass::Density(2000.0)));
        let diagram = &watch(&mut rig, &[stone], 600)[0];
        let half = Vec3::Y * 0.5 * rig.get(stone).mass() * G;
        assert_force(diagram, |agent| agent == Agent::Buoyancy, half, 0.01 * half.y);
        assert_force(diagram, |agent| agent == Agent::Drag, half, 0.01 * half.y);
    });
}

#[test]
fn forces_add_up_through_blows_and_watching_them_changes_nothing() {
    every_solver(|mut rig| {
        rig.add(floor());
        let drop = |index: usize| {
            let def = if index.is_multiple_of(2) { cube(0.4) } else { ball(0.25) }.bouncy(0.5).turned(askew(index));
            def.weighing(1.0 + 3.0 * index as f32).at(0.1 * index as f64, 1.0 + 0.8 * index as f64, 0.0)
        };
        let bodies: Vec<_> = (0..6).map(|index| rig.add(drop(index))).collect();
        rig.link(JointKind::Ball, Some(bodies[0]), bodies[1], Vec3::Y * 1.4, Vec3::Y, |_| {});
        let mut unwatched = World::clone(&rig);
        watch(&mut rig, &bodies, 180);
        (0..180).for_each(|_| unwatched.step());
        assert!(rig.bodies().map(|body| body.pose()).eq(unwatched.bodies().map(|body| body.pose())));
    });
}

#[test]
fn a_bounce_on_ice_is_all_normal_force() {
    velocity_solvers(|mut rig| {
        rig.add(floor().rough(0.0));
        let puck = rig.add(ball(0.2).at(0.0, 1.0, 0.0).rough(0.0).bouncy(0.8).weighing(2.0).moving(Vec3::X * 3.0));
        let diagrams: Vec<_> = (0..45).flat_map(|_| watch(&mut rig, &[puck], 1)).collect();
        let impulse: Vec3 = diagrams.iter().map(|diagram| diagram.total(NORMAL) * STEP).sum();
        let expected = 2.0 * (rig.get(puck).velocity().y + G * 45.0 * STEP);
        assert!(
            expected > 10.0 && impulse.distance(Vec3::Y * expected) < 0.005 * expected,
            "{impulse} against {expected}"
        );
    });
}
