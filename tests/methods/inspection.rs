//! What the overlays and the inspector are told.

use topple::physics::{DVec3, Solver, Vec3};

use crate::methods::{CUBE, FLOOR, after, assert_all, body, each, scene, stack};

/// What holds up one cube for one step, in N·s.
const WEIGHT: f32 = 1000.0 * 9.81 / 60.0;

#[test]
fn the_contacts_of_a_stack_lie_on_its_faces_and_carry_the_weight_above() {
    let shares = |solver: &str| {
        let stage = after(&stack(3), solver, 300);
        let mut shares = [0.0; 3];
        for contact in stage.world.contacts() {
            let [first, second] = contact.bodies.map(|id| stage.world.body(id).unwrap().center_of_mass());
            assert!(contact.normal.dot(Vec3::Y * (second.y - first.y).signum() as f32) > 0.999, "{solver}");
            let level = (first.y.max(second.y) - 0.5).round();
            for point in &contact.points {
                assert!(point.positions.iter().all(|at| (at.y - level).abs() < 0.01 && at.x.abs() < 0.52), "{solver}");
                let apart = (point.positions[0] - point.positions[1]).as_vec3().dot(contact.normal);
                assert!((apart - point.depth).abs() < 1e-5, "{solver}: {point:?}");
                shares[level as usize] += point.normal_impulse / (WEIGHT * (3.0 - level as f32));
            }
        }
        shares
    };
    assert_all(each::<Solver>("solver"), shares, |shares| shares.iter().all(|share| (share - 1.0).abs() < 0.03));
}

#[test]
fn a_sliding_cube_shows_the_friction_that_slows_it() {
    let sliding = format!("{FLOOR}[[body]]\nname = 'cube'\n{CUBE}\nposition = [0, 0.5, 0]\nvelocity = [8, 0, 0]");
    let share = |solver: &str| {
        let stage = after(&sliding, solver, 40);
        let contact = &stage.world.contacts()[0];
        let on_cube = if contact.bodies[1] == body(&stage, "cube").id() { 1.0 } else { -1.0 };
        on_cube * contact.friction_impulse.x / (0.6 * WEIGHT)
    };
    assert_all(each::<Solver>("solver"), share, |share| (share + 1.0).abs() < 0.05);
}

#[test]
fn a_point_is_new_in_its_first_step_and_then_warm_started_if_the_solver_does_that() {
    let marks = |settings: &str| {
        let mut stage = scene(&stack(1), settings).build().unwrap();
        stage.world.set_recording(true);
        [1, 30].map(|steps| {
            (0..steps).for_each(|_| drop(stage.step()));
            stage.world.contacts()[0].points.iter().any(|point| point.warm_started)
        })
    };
    assert_all(["solver=soft-step", "solver=impulse", "solver=lcp"], marks, |marks| *marks == [false, true]);
    assert_all(["solver=impulse warm_start=false", "solver=verlet"], marks, |marks| *marks == [false, false]);
}

#[test]
fn two_stacks_are_two_islands_whose_contacts_of_one_colour_share_no_body() {
    let stage = after(&format!("{}[[stack]]\ncount = 4\n{CUBE}\nposition = [5, 0, 0]", stack(3)), "", 5);
    let mut sizes: Vec<_> = stage.world.islands().iter().map(Vec::len).collect();
    sizes.sort_unstable();
    assert_eq!(sizes, [3, 4]);

    let contacts = stage.world.contacts();
    let mut uses: Vec<_> =
        contacts.iter().flat_map(|contact| contact.bodies.map(|body| (body, contact.colour))).collect();
    uses.retain(|(id, _)| *id != body(&stage, "floor").id());
    uses.sort_unstable();
    uses.dedup();
    assert_eq!(uses.len(), 12);
}

#[test]
fn the_trees_have_a_box_around_every_body() {
    let stage = after(&stack(20), "", 2);
    let boxes = stage.world.tree_boxes();
    for body in stage.world.bodies() {
        let ([low, high], is_floor) = (body.bounds(), stage.name(body.id()) == Some("floor"));
        let holds =
            |[least, most]: [Vec3; 2]| least.cmple(low).all() && most.cmpge(high).all() && (most - least).y < 3.0;
        assert!(boxes.iter().any(|node| node.dynamic != is_floor && holds(node.corners)), "{low} to {high}");
    }
}

#[test]
fn a_fast_body_leaves_a_sweep_along_its_path() {
    let shot = format!(
        "{FLOOR}[[body]]\nshape = {{ type = 'sphere', radius = 0.1 }}\nposition = [0, 3, 0]\nvelocity = [0, -120, 0]"
    );
    let mut stage = scene(&shot, "gravity=[0,0,0]").build().unwrap();
    stage.world.set_recording(true);
    stage.step();
    let sweep = stage.world.sweeps()[0];
    assert!(sweep.from.position == DVec3::Y * 3.0 && sweep.to.position.distance(DVec3::Y) < 1e-4 && !sweep.struck);
}

#[test]
fn inspecting_changes_no_result() {
    let differs = |solver: &str| {
        let mut watched = scene(&stack(3), solver).build().unwrap();
        let pair = ["floor", "stack-1"].map(|name| body(&watched, name).id());
        watched.world.set_recording(true);
        for _ in 0..20 {
            watched.step();
            assert!(!watched.world.trace_contact(pair, false).is_empty(), "{solver}");
        }
        watched.to_scene() != after(&stack(3), solver, 20).to_scene()
    };
    assert_all(each::<Solver>("solver"), differs, |differs| !differs);
}

#[test]
fn a_cold_trace_climbs_from_nothing_to_the_weight_with_a_sample_for_each_iteration() {
    for solver in ["impulse", "lcp"] {
        let stage = after(&stack(2), &format!("solver={solver} iterations=60"), 120);
        let trace = stage.world.trace_contact(["floor", "stack-1"].map(|name| body(&stage, name).id()), false);
        assert_eq!((trace.len(), trace[0]), (61, 0.0));
        assert!(trace[1] < trace[5] && (trace[60] / (2.0 * WEIGHT) - 1.0).abs() < 0.01, "{solver}: {trace:?}");
    }
}

#[test]
fn a_body_tells_its_energy_its_bounds_and_its_depth() {
    let moving = format!(
        "{FLOOR}[[body]]\nname = 'cube'\n{CUBE}\nposition = [0, 0.4, 0]\nvelocity = [2, 0, 0]\nangular_velocity = [0, 3, 0]"
    );
    let stage = after(&moving, "", 0);
    let cube = body(&stage, "cube");
    assert!((cube.kinetic_energy() - (2000.0 + 750.0)).abs() < 0.01);
    assert!(cube.bounds()[0].abs_diff_eq(Vec3::new(-0.5, -0.1, -0.5), 1e-3));
    assert!((cube.bounding_radius() - 0.75_f32.sqrt()).abs() < 1e-5);
    assert!((stage.world.penetration(cube.id()) - 0.1).abs() < 1e-5);
}
