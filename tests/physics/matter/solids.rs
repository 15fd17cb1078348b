//! Soft bodies that are very stiff, very thin, open, folded or made inside each other.

use super::*;

fn beam(size: [f32; 3], cells: f32, young: f32) -> MatterDef {
    jelly(Shape::Box { size: size.into() }, size[1] / cells, |body| {
        (body.young, body.poisson, body.damping) = (young, 0.0, 1.0)
    })
}

#[test]
fn a_hanging_bar_stretches_by_its_modulus_from_rubber_to_wood() {
    for young in [3e6, 1e8, 1e10] {
        let mut rig = rig();
        // Gravity keeps in step with the modulus, so that the stretch stays well above rounding.
        let gravity = (young * 1e-6_f32).min(1000.0);
        rig.configure(|settings| settings.gravity = Vec3::NEG_Y * gravity);
        let id = rig.put(beam([0.1, 1.0, 0.1], 20.0, young).pinned([-1.0, 0.499, -1.0], [1.0; 3], None));
        rig.run(1.0);
        let expected = 1000.0 * gravity / (2.0 * young);
        rig.near(format!("its stretch at {young} Pa"), -0.5 - rig.corners(id)[0].y, expected, 0.03 * expected);
    }
}

/// Flat tetrahedra are too stiff in bending, by about a tenth with four cells through the depth.
#[test]
fn a_wooden_ruler_and_a_rubber_finger_sag_as_beams_do() {
    for (length, depth, young) in [(1.0, 0.06, 2e9), (0.12, 0.012, 8e6)] {
        let mut rig = rig();
        let root = f64::from(-0.499 * length);
        let id = rig.put(beam([length, depth, 0.5 * depth], 4.0, young).pinned([-9.0; 3], [root, 9.0, 9.0], None));
        rig.run(1.5);
        let expected = 1.5 * 1000.0 * G * length.powi(4) / (young * depth * depth);
        rig.near(
            format!("the sag at {young} Pa"),
            -0.5 * depth - rig.corners(id)[0].y,
            0.92 * expected,
            0.08 * expected,
        );
    }
}

#[test]
fn a_stiff_block_tumbles_as_a_rigid_one_and_keeps_its_shape_when_it_lands_on_a_corner() {
    on_every_ground(&rig(), 20.0, 1.0, |rig, ground| {
        rig.add(ground);
        let id = rig
            .put(jelly(Shape::cuboid(0.3, 0.3, 0.3), 0.1, |body| body.young = 5e9).rotated(askew(7)).at(0.1, 1.0, 0.2));
        let diagonal = |rig: &Rig| (rig.places(id)[0].distance(rig.places(id)[63]) - 0.27_f32.sqrt()).abs();
        let worst = rig.peak(4.0, diagonal);
        rig.at_most("the change of its diagonal", worst, 0.01);
        rig.near("its height at rest", rig.middle(id).y, 0.15, 0.002);
        rig.at_most("its speed", rig.fastest(id), 0.005);
    });
}

#[test]
fn a_stiff_block_bears_fifty_times_its_weight() {
    let mut rig = rig();
    rig.add(floor());
    rig.put(jelly(Shape::cuboid(0.3, 0.3, 0.3), 0.1, |body| body.young = 1e9).at(0.0, 0.15, 0.0));
    let load = rig.add(block(0.5, 0.2, 0.5).weighing(1350.0).at(0.0, 0.401, 0.0));
    let furthest = rig.peak(1.5, |rig| (rig.center(load).y - 0.4).abs());
    rig.at_most("the load's move", furthest, 0.005);
}

#[test]
fn a_table_stands_on_legs_thinner_than_a_cell_wherever_they_fall_in_the_lattice() {
    for (radius, spread) in pairs([0.015, 0.04], [0.24, 0.3, 0.37, 0.45]) {
        let mut rig = rig();
        rig.add(floor());
        let leg = |(x, z): (f32, f32)| {
            part(Shape::Cylinder { radius, length: 0.45 }, Vec3::new(x * spread, 0.225, z * spread))
        };
        let legs = pairs([-1.0, 1.0], [-1.0, 1.0]).into_iter().map(leg);
        let shape = compound(legs.chain([part(Shape::cuboid(1.0, 0.15, 1.0), Vec3::Y * 0.5)]));
        let id = rig.put(jelly(shape, 0.15, |body| (body.young, body.density) = (1e8, 100.0)));
        rig.run(1.0);
        let [low, high] = rig.corners(id);
        rig.near(format!("its height on legs of {radius} at {spread}"), high.y - low.y, 0.575, 0.01);
    }
}

#[test]
fn a_mesh_with_holes_fills_as_if_it_were_closed() {
    let closed = cubes_mesh([4; 3], 0.25, |_| true);
    for every in [7, 11, 40] {
        let kept = closed.triangles().iter().enumerate().filter(|(index, _)| index % every != 3).map(|(_, it)| *it);
        let open = Mesh::new(closed.vertices().to_vec(), kept.collect()).unwrap();
        let mut rig = rig();
        let id = rig.put(jelly(Shape::Mesh(open), 0.17, |_| {}));
        rig.near(format!("its mass with one triangle in {every} gone"), rig.weight(id), 1000.0, 60.0);
    }
}

#[test]
fn the_arms_of_a_limp_fork_do_not_pass_through_each_other() {
    let mut rig = rig();
    rig.add(floor());
    let fork = cubes_mesh([8, 3, 2], 0.1, |[x, y, _]| x == 0 || y != 1);
    let id = rig.put(jelly(Shape::Mesh(fork), 0.1, |body| (body.young, body.damping) = (1e5, 0.5)));
    let id = rig.remake(id, |_, _| {});
    let lift = f64::from(-rig.corners(id)[0].y);
    let id = rig.remake(id, |_, point| point.position.y += lift + 0.001);
    rig.run(3.0);
    let end = rig.corners(id)[1].x - 0.15;
    let top = rig.places(id).into_iter().filter(|place| place.x > end).map(|place| place.y).fold(0.0, f32::max);
    rig.near("the height of the upper arm's tip", top, 0.2, 0.02);
}

#[test]
fn two_that_are_made_inside_each_other_part_gently() {
    let kinds = [jelly_cube(0.5, 4), balloon(|balloon| (balloon.radius, balloon.resolution) = (0.3, 3))];
    for ((first, second), offset) in pairs(pairs(kinds.clone(), kinds), [0.0, 0.15]) {
        let mut rig = rig();
        rig.weightless();
        let ids = [rig.put(first), rig.put(second.at(0.0, offset, 0.0))];
        let fastest = rig.peak(4.0, |rig| ids.map(|id| rig.drift(id).length()).into_iter().fold(0.0, f32::max));
        rig.at_most("their speed", fastest, 1.0);
        rig.at_least(format!("their distance from {offset}"), rig.middle(ids[0]).distance(rig.middle(ids[1])), 0.5);
    }
}
