//! Things that should stay where they are, at any scale and any distance.

use crate::physics::fixture::*;

#[test]
fn no_shape_creeps_on_any_of_its_sides_in_two_minutes() {
    every_solver(|rig| {
        on_every_ground(&rig, 30.0, 1.0, |rig, ground| {
            rig.sleepless();
            rig.add(ground);
            let mut bodies = Vec::new();
            for specimen in specimens() {
                for (&side, turn) in specimen.sides.iter().zip(0_u8..) {
                    let def = specimen.lying_on(side).turned(yaw(17.0 * f32::from(turn))).shifted(rig.spot(2.1));
                    bodies.push(rig.subject(format!("{} on side {side:.2}", specimen.name), def));
                }
            }
            // A soft contact sinks, and its body rocks a little as the points take up their loads.
            let settling = if rig.settings().solver == Solver::SoftStep { 1.6e-4 } else { 1.2e-4 };
            rig.keep_within(2.0, &bodies, [("settling", settling)], |rig, body| [rig.moved(body).length()]);
            rig.mark(&mut bodies);
            // Nothing drives a body on level ground. But rounding tilts a cylinder by 10⁻⁸, which rolls it 0.5 mm in this
            // time. The textbook solvers run for less.
            let solver = rig.settings().solver;
            let (creep, turn) = if is_tuned(solver) { (2e-4, 0.012) } else { (2e-5, 1e-4) };
            rig.keep_within(rig.bar(120.0, 5.0), &bodies, [("creep", creep), ("turn", turn)], |rig, body| {
                let rolls = is_tuned(solver) && body.name.starts_with("cylinder");
                let [more_creep, more_turn] = if rolls { [5e-4, 0.088] } else { [0.0; 2] };
                [rig.moved(body).length() - more_creep, rig.turned(body) - more_turn]
            });
        });
    });
}

#[test]
fn every_shape_that_is_dropped_askew_comes_to_rest_on_the_surface() {
    every_solver(|rig| {
        for size in [1.0, 0.02] {
            on_every_ground(&rig, 60.0 * size, size, |rig, ground| {
                rig.add(ground.with(|def| def.rolling_resistance = 0.05));
                let mut bodies = Vec::new();
                for (specimen, number) in pairs(specimens_of_size(size), 0..4) {
                    let def = specimen.body().turned(askew(number)).raised_to(2.0 * size).shifted(rig.spot(5.0 * size));
                    bodies.push(rig.subject(format!("{size} m {} {number}", specimen.name), def));
                }
                rig.run(12.0);
                for body in &bodies {
                    rig.near(format_args!("{}: depth", body.name), rig.depth(body.id), 0.0, 0.001 + 0.004 * size);
                }
                // Theory: all are asleep. Alone, `soft-step` is too soft to still every compound of 2 cm.
                for (count, body) in bodies.iter().filter(|body| !rig.get(body.id).is_asleep()).enumerate() {
                    let excused = rig.settings().solver == Solver::SoftStep && body.name.starts_with("0.02 m compound");
                    rig.check(format_args!("{} is still awake", body.name), excused && count == 0);
                    rig.at_most(format_args!("{}: speed", body.name), rig.velocity(body.id).length(), 0.005);
                }
            });
        }
    });
}

/// Checks that a stack stands for half a minute, and returns how far each cube went.
fn stand(rig: &mut Rig, base: DVec3, count: u32, side: f32) -> Vec<Vec3> {
    rig.sleepless();
    let cubes = stack(rig, base, count, side);
    let starts: Vec<_> = cubes.iter().map(|cube| rig.get(cube.id).center_of_mass()).collect();
    rig.run(30.0);
    let moves = cubes.iter().zip(starts).map(|(cube, start)| {
        let moved = (rig.get(cube.id).center_of_mass() - start).as_vec3();
        rig.at_most(format_args!("{}: drift", cube.name), moved.with_y(0.0).length(), 0.001 + 0.01 * side);
        rig.at_most(format_args!("{}: sinking", cube.name), moved.y.abs(), 0.002 + 0.03 * side);
        rig.at_most(format_args!("{}: speed", cube.name), rig.velocity(cube.id).length(), rig.bar(0.005, 0.03));
        moved
    });
    moves.collect()
}

#[test]
fn a_stack_of_ten_stands_as_well_five_kilometres_out_as_at_the_origin() {
    velocity_solvers(|rig| {
        let [near, far] = [Vec3::ZERO, Vec3::new(5000.0, 300.0, -5000.0)].map(|base| {
            rig.variant(base, |rig| {
                rig.add(floor().shifted(base));
                stand(rig, base.as_dvec3(), 10, 1.0)
            })
        });
        for (near, far) in near.into_iter().zip(far) {
            rig.near_vector("the far cube's travel", far, near, 1e-4);
        }
    });
}

#[test]
fn a_stack_stands_far_from_the_middle_of_a_huge_floor() {
    velocity_solvers(|mut rig| {
        rig.add(slab(20_000.0, 100.0));
        stand(&mut rig, DVec3::new(5000.3, 0.0, -4000.7), 10, 1.0);
    });
}

#[test]
fn a_stack_of_centimetre_cubes_stands() {
    rigid_solvers(|mut rig| {
        rig.add(floor());
        stand(&mut rig, DVec3::ZERO, 5, 0.01);
    });
}

#[test]
fn switching_the_solver_under_a_stack_does_not_disturb_it() {
    every_solver(|mut rig| {
        rig.sleepless();
        rig.add(floor());
        let cubes = stack(&mut rig, DVec3::ZERO, 5, 1.0);
        rig.run(2.0);
        for solver in solvers() {
            rig.configure(|settings| settings.solver = solver);
            rig.keep_within(1.0, &cubes, [("travel", 0.05), ("speed", 0.2)], |rig, cube| {
                [rig.moved(cube).length(), rig.velocity(cube.id).length()]
            });
        }
    });
}
