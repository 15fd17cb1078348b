//! Ray casts.

use crate::physics::fixture::*;

type Ray = ([f32; 2], Option<(f32, Vec3)>);

/// Each ray runs along -X from x = 5 at the given y and z, in the shape's frame. It should meet the
/// surface at the given x and normal, or miss.
fn assert_hits(shape: Shape, rays: &[Ray]) {
    for (kind, position) in [(BodyKind::Dynamic, DVec3::ONE), (BodyKind::Static, DVec3::splat(5000.0))] {
        let mut rig = Rig::new(Solver::Auto);
        let pose = Pose { position, rotation: askew(2) };
        let id = rig
            .add(BodyDef::new(shape.clone()).of_kind(kind).turned(pose.rotation).with(|def| def.position = position));
        for &([y, z], expected) in rays {
            let name = format!("{kind:?}, ray at {y}, {z}");
            match (rig.cast_ray(pose.to_world(Vec3::new(5.0, y, z)), pose.rotation * (-3.0 * Vec3::X), 10.0), expected)
            {
                (Some(hit), Some((x, normal))) => {
                    assert_eq!(hit.body, id);
                    rig.near(format_args!("{name}: distance"), hit.distance, 5.0 - x, 1e-4);
                    rig.near_vector(format_args!("{name}: point"), pose.to_local(hit.point), Vec3::new(x, y, z), 1e-4);
                    rig.near_vector(format_args!("{name}: normal"), hit.normal, pose.rotation * normal, 1e-3);
                }
                (hit, _) => rig.check(format_args!("{name} gives {hit:?}"), hit.is_none() && expected.is_none()),
            }
        }
    }
}

#[test]
fn a_ray_meets_a_box_on_its_face() {
    assert_hits(Shape::cuboid(2.0, 4.0, 6.0), &[([1.9, -2.9], Some((1.0, Vec3::X))), ([2.01, 0.0], None)]);
}

#[test]
fn a_ray_meets_a_sphere_on_its_surface() {
    assert_hits(
        Shape::Sphere { radius: 1.0 },
        &[([0.6, 0.0], Some((0.8, Vec3::new(0.8, 0.6, 0.0)))), ([0.8, 0.8], None)],
    );
}

#[test]
fn a_ray_meets_a_capsule_on_its_side_and_its_ends() {
    let side = ([0.9, 0.6], Some((0.8, Vec3::new(0.8, 0.0, 0.6))));
    let end = ([-1.6, 0.0], Some((0.8, Vec3::new(0.8, -0.6, 0.0))));
    assert_hits(Shape::Capsule { radius: 1.0, length: 2.0 }, &[side, end, ([1.8, 0.8], None)]);
}

#[test]
fn a_ray_finds_the_nearest_body_in_range_as_bodies_move_and_go() {
    let mut rig = Rig::new(Solver::Auto);
    rig.weightless();
    let row = [9.0, 3.0, 6.0, 0.0].map(|x| rig.add(cube(1.0).at(x, 0.0, 0.0)));
    let first = |rig: &Rig, range| rig.cast_ray(DVec3::ZERO, Vec3::X, range).map(|hit| hit.body);
    assert_eq!([first(&rig, 2.4), first(&rig, 2.6), first(&rig, f32::INFINITY)], [None, Some(row[1]), Some(row[1])]);
    rig.remove_body(row[1]).unwrap();
    assert_eq!(first(&rig, 100.0), Some(row[2]));
    rig.set_velocity(row[2], 20.0 * Vec3::Y, Vec3::ZERO).unwrap();
    rig.run(1.0);
    assert_eq!(first(&rig, 100.0), Some(row[0]));
    assert_eq!(rig.cast_ray(20.0 * DVec3::Y, Vec3::X, 100.0).map(|hit| hit.body), Some(row[2]));
}

#[test]
fn a_ray_of_no_length_or_no_number_hits_nothing() {
    for specimen in specimens() {
        let mut rig = Rig::new(Solver::Auto);
        rig.add(specimen.body());
        let origin = DVec3::new(0.0, -2.0, 0.0);
        assert!(rig.cast_ray(origin, Vec3::Y, 5.0).is_some());
        for direction in [Vec3::ZERO, Vec3::NAN, Vec3::INFINITY] {
            assert_eq!(rig.cast_ray(origin, direction, 5.0), None);
        }
        for range in [0.0, -1.0, f32::NAN] {
            assert_eq!(rig.cast_ray(origin, Vec3::Y, range), None, "{} within {range}", specimen.name);
        }
        assert_eq!(rig.cast_ray(DVec3::NAN, Vec3::Y, 5.0), None);
    }
}

#[test]
fn a_ray_meets_a_cylinder_on_its_side_and_its_ends() {
    let cylinder = Shape::Cylinder { radius: 1.0, length: 2.0 };
    assert_hits(cylinder.clone(), &[([0.99, 0.6], Some((0.8, Vec3::new(0.8, 0.0, 0.6)))), ([1.01, 0.0], None)]);
    let mut end_on = Part::new(cylinder);
    end_on.rotation = Quat::from_rotation_arc(Vec3::Y, Vec3::X);
    assert_hits(compound([end_on]), &[([0.7, 0.7], Some((1.0, Vec3::X))), ([0.72, 0.72], None)]);
}

#[test]
fn a_ray_meets_a_hull_on_its_face() {
    let octahedron = Hull::new(&[Vec3::AXES, Vec3::AXES.map(|axis| -axis)].concat()).unwrap();
    let face = ([0.2, -0.3], Some((0.5, Vec3::new(1.0, 1.0, -1.0).normalize())));
    assert_hits(Shape::Hull(octahedron), &[face, ([0.6, 0.6], None)]);
}

#[test]
fn a_ray_meets_the_nearest_part_of_a_compound_and_passes_between_parts() {
    let bead = |x, y| part(Shape::Sphere { radius: 0.5 }, Vec3::new(x, y, 0.0));
    let beads = compound([bead(-2.0, 1.0), bead(2.0, 1.0), bead(0.0, 1.0), bead(0.0, -1.0)]);
    assert_hits(beads, &[([1.0, 0.0], Some((2.5, Vec3::X))), ([-1.0, 0.0], Some((0.5, Vec3::X))), ([0.0, 0.0], None)]);
}

#[test]
fn a_ray_meets_a_mesh_in_its_hollows_and_on_its_seams_and_passes_through_its_holes() {
    let mesh = cubes_mesh([2, 4, 4], 1.0, |[x, y, z]| (y, z) != (0, 0) && (x, y) != (1, 3));
    let (outer, sunken) = (Some((1.0, Vec3::X)), Some((0.0, Vec3::X)));
    let seams = [([0.0, 0.0], outer), ([0.0, 0.4], outer), ([0.5, 0.5], outer)];
    assert_hits(Shape::Mesh(mesh), &[&seams[..], &[([1.4, 0.3], sunken), ([-1.5, -1.5], None)]].concat());
}
