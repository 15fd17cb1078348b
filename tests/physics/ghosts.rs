//! Inner edges and faces, and corners that a body only passes near, must not be felt.

use crate::physics::fixture::*;

/// Sends every shape across the ground on two of its sides, and checks that each moves as on one plane.
fn skim(rig: &mut Rig, speed: f32, heading: f32, start: Vec3) {
    let (turn, mut bodies) = (yaw(heading), Vec::new());
    for ((specimen, side), lane) in pairs(specimens(), [0, 2]).into_iter().zip(-7_i8..) {
        let def = specimen.lying_on(specimen.sides[side % specimen.sides.len()]).rough(0.0);
        let def = def.shifted(start + 1.25 * f32::from(lane) * Vec3::Z).turned(turn);
        bodies.push(rig.subject(format!("{} on side {side}", specimen.name), def));
    }
    rig.run(0.3);
    rig.mark(&mut bodies);
    let (velocity, first) = (turn * (speed * Vec3::X), rig.steps());
    for body in &bodies {
        rig.set_velocity(body.id, velocity, Vec3::ZERO).unwrap();
    }
    let limits = [("lift", 0.002), ("stall or deflection", 0.005), ("turn", 0.5)];
    rig.keep_within(if speed > 10.0 { 1.2 } else { 4.0 }, &bodies, limits, |rig, body| {
        let error = rig.moved(body) - velocity * ((rig.steps() - first) as f32 * STEP);
        [error.y.abs(), error.with_y(0.0).length(), rig.turned(body)]
    });
}

fn assert_feels_like_one_plane(grounds: &[BodyDef]) {
    every_solver(|mut rig| {
        rig.sleepless();
        grounds.iter().for_each(|ground| _ = rig.add(ground.clone()));
        for (speed, heading) in pairs([30.0, 2.0], [0.0, 28.0, 135.0]) {
            rig.variant(format_args!("{speed} m/s on heading {heading}"), |rig| {
                skim(rig, speed, heading, -18.0 * Vec3::X)
            });
        }
    });
}

#[test]
fn shapes_skim_a_meshs_inner_edges_as_on_one_plane() {
    assert_feels_like_one_plane(&[fixed(Shape::Mesh(terrain(50.0, 80, |_, _| 0.0)))]);
}

#[test]
fn shapes_skim_a_closed_mesh_with_unshared_vertices_as_on_one_plane() {
    assert_feels_like_one_plane(&[fixed(Shape::Mesh(cubes_mesh([50, 1, 50], 1.0, |_| true))).at(0.0, -0.5, 0.0)]);
}

#[test]
fn shapes_skim_a_compounds_inner_faces_as_on_one_plane() {
    let planks = (-25..25_i8).map(|x| part(Shape::cuboid(1.0, 0.5, 50.0), Vec3::new(f32::from(x), -0.25, 0.0)));
    assert_feels_like_one_plane(&[fixed(compound(planks))]);
}

#[test]
fn a_ball_at_30_metres_a_second_skims_40_flush_tiles_as_on_one_plane() {
    tuned_solvers(|mut rig| {
        for tile in 0..40 {
            rig.add(slab(1.0, 0.5).shifted(tile as f32 * Vec3::X));
        }
        let skimmer = [rig.subject("ball", ball(0.25).raised_to(0.0).rough(0.0).moving(30.0 * Vec3::X))];
        rig.keep_within(1.25, &skimmer, [("error", 0.002)], |rig, ball| {
            [rig.moved(ball).distance(0.5 * rig.steps() as f32 * Vec3::X)]
        });
    });
}

#[test]
fn a_fast_shape_is_not_deflected_by_a_corner_that_it_passes_near() {
    every_solver(|mut rig| {
        rig.weightless();
        let obstacles = [Shape::cuboid(1.0, 1.0, 1.0), Shape::Mesh(cubes_mesh([2; 3], 0.5, |_| true))];
        let (velocity, mut bodies) = (30.0 * Vec3::X, Vec::new());
        for ((specimen, (kind, lead)), lane) in
            pairs(specimens(), pairs(0..2, [3.0, 3.17, 3.33])).into_iter().zip(0_u8..)
        {
            let lane = 3.0 * f32::from(lane) * Vec3::Z;
            rig.add(fixed(obstacles[kind].clone()).shifted(lane - 0.5 * Vec3::Y));
            let def = specimen.lying().raised_to(0.005).shifted(lane - lead * Vec3::X).moving(velocity);
            bodies.push(rig.subject(format!("{} past obstacle {kind} from {lead} m", specimen.name), def));
        }
        rig.run(0.25);
        for body in &bodies {
            rig.near_vector(&body.name, rig.moved(body), 0.25 * velocity, 0.002);
        }
    });
}
