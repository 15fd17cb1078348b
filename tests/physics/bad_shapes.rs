//! Degenerate hulls, meshes and compounds.

use std::collections::BTreeSet;

use proptest::collection::vec;
use proptest::proptest;
use proptest::sample::select;

use crate::physics::fixture::*;

/// Checks that every edge has its twin, that the hull is convex, and that it holds the points.
fn assert_closed_around(hull: &Hull, points: &[Vec3], tolerance: f32) {
    let (vertices, mut edges) = (hull.vertices(), BTreeSet::new());
    for face in hull.faces() {
        let corner = |index: u16| vertices[usize::from(index)].as_dvec3() - vertices[usize::from(face[0])].as_dvec3();
        let mut area = DVec3::ZERO;
        for (&from, &to) in face.iter().zip(face.iter().cycle().skip(1)) {
            assert!(edges.insert((from, to)), "an edge is used twice");
            area += corner(from).cross(corner(to));
        }
        for point in points.iter().chain(vertices) {
            let height = area.normalize().dot((*point - vertices[usize::from(face[0])]).as_dvec3());
            assert!(height <= f64::from(tolerance), "{point} is {height} outside");
        }
    }
    assert!(edges.iter().all(|&(from, to)| edges.contains(&(to, from))), "the hull is open");
    assert_eq!(vertices.len() + hull.faces().count(), 2 + edges.len() / 2);
    assert!(hull.volume() > 0.0);
}

#[test]
fn points_that_enclose_nothing_are_refused_with_the_cause() {
    let cube = corners(Vec3::ONE);
    let line = (0..50_u8).map(|step| Vec3::new(0.1, 0.2, 0.3) * f32::from(step)).collect();
    let plane = (0..50).map(|number| askew(0) * (askew(number) * Vec3::X).with_y(0.0)).collect();
    let spoilt = [Vec3::NAN, Vec3::INFINITY, Vec3::MAX].map(|bad| [&cube[..], &[bad]].concat());
    let few = (0..=3).map(|count| cube[..count].to_vec());
    for points in few.chain([vec![Vec3::ONE; 100], line, plane]).chain(spoilt) {
        let result = Hull::new(&points);
        assert!(matches!(result, Err(Error::Invalid { key: "points", .. })), "{points:?} gave {result:?}");
    }
}

#[test]
fn a_cube_with_a_thousand_more_points_on_its_faces_has_eight_vertices() {
    for (turn, offset) in [(Quat::IDENTITY, Vec3::ZERO), (askew(4), Vec3::new(3.0, -2.0, 1.0))] {
        let on_faces = (0..1000).map(|number| askew(number) * Vec3::X).map(|ray| 0.5 * ray / ray.abs().max_element());
        let points: Vec<_> = on_faces.chain(corners(Vec3::ONE)).map(|point| turn * point + offset).collect();
        let hull = Hull::new(&points).unwrap();
        assert_eq!((hull.vertices().len(), hull.faces().count()), (8, 6));
        assert!((hull.volume() - 1.0).abs() < 1e-4);
        assert_closed_around(&hull, &points, 1e-4);
    }
}

#[test]
fn a_hull_of_very_many_points_keeps_its_shape_within_the_vertex_limit() {
    let points: Vec<_> = (0..5000).map(|number| askew(number) * Vec3::X).collect();
    let hull = Hull::new(&points).unwrap();
    assert!(hull.vertices().len() <= Hull::MAX_VERTICES);
    assert_closed_around(&hull, &points, 0.03);
}

proptest! {
    #![proptest_config(seeded(1000))]

    /// Points on a coarse lattice are often equal, in line or in plane, and the noise makes that inexact.
    #[test]
    fn any_cloud_gives_an_error_or_a_closed_hull(
        cells in vec([-2..=2_i8, -2..=2_i8, -2..=2_i8], 0..60),
        noise in select(&[0.0_f32, 1e-7, 1e-5, 1e-3, 0.3][..]),
        flatness in select(&[1.0_f32, 1.0, 1e-2, 1e-4][..]),
        size in select(&[0.01_f32, 1.0, 1000.0][..]),
        attitude in 0..50_usize,
    ) {
        let place = |(number, cell): (usize, &[i8; 3])| Vec3::from(cell.map(f32::from)) + askew(number) * Vec3::splat(noise);
        let points = cells.iter().enumerate().map(place).map(|point| askew(attitude) * (size * point.with_y(flatness * point.y)));
        let points: Vec<_> = points.collect();
        match Hull::new(&points) {
            Ok(hull) => assert_closed_around(&hull, &points, 0.01 * size),
            Err(error) => assert!(cells.len() < 12 || flatness < 1.0, "a solid cloud was refused: {error}"),
        }
    }
}

#[test]
fn a_mesh_or_a_compound_that_is_empty_or_broken_is_refused() {
    let triangle = vec![Vec3::ZERO, Vec3::Z, Vec3::X];
    assert!(Mesh::new(triangle.clone(), vec![[0, 1, 2]]).is_ok());
    assert!(Mesh::new(triangle.clone(), vec![]).is_err());
    assert!(Mesh::new(triangle, vec![[0, 1, 3]]).is_err());
    assert!(Mesh::new(vec![Vec3::ZERO, Vec3::Z, Vec3::NAN], vec![[0, 1, 2]]).is_err());
    assert!(Compound::new(vec![]).is_err());
    assert!(Compound::new(vec![Part::new(Shape::Sphere { radius: -1.0 })]).is_err());
    assert!(Compound::new(vec![part(Shape::Sphere { radius: 1.0 }, Vec3::NAN)]).is_err());
}

#[test]
fn a_dynamic_mesh_with_no_inside_is_refused_or_lands_on_the_floor() {
    every_solver(|mut rig| {
        rig.add(floor());
        let sheet = BodyDef::new(Shape::Mesh(terrain(1.0, 3, |_, _| 0.0))).at(0.0, 1.0, 0.0);
        match rig.add_body(sheet) {
            Ok(id) => {
                rig.run(3.0);
                rig.near("height", rig.center(id).y, 0.0, 0.05);
            }
            Err(error) => assert!(matches!(error, Error::Invalid { .. })),
        }
    });
}

/// A 5 m square, cut along Z by slivers 0.2 mm wide, with triangles of no area and no shared vertices.
fn dirty_square() -> Mesh {
    let mut vertices = Vec::new();
    for strip in [-2.5, -1.0, -0.9998, 0.0, 0.0, 0.0002, 0.0004, 2.5].windows(2) {
        let [a, b, c, d] = [(0, -2.5), (0, 2.5), (1, 2.5), (1, -2.5)].map(|(side, z)| Vec3::new(strip[side], 0.0, z));
        vertices.extend([a, b, c, a, c, d, a, a, a, a, a.midpoint(c), c]);
    }
    let triangles = (0..vertices.len() as u32).step_by(3).map(|first| [first, first + 1, first + 2]);
    Mesh::new(vertices, triangles.chain([[0, 0, 1], [0, 1, 2]]).collect()).unwrap()
}

#[test]
fn shapes_move_on_a_dirty_mesh_as_on_a_clean_one() {
    every_solver(|rig| {
        for (specimen, (start, speed, drop)) in pairs(specimens(), [(-1.7, 2.5, 0.0), (0.0001, 0.0, 0.5)]) {
            let [clean, dirty] = [terrain(5.0, 1, |_, _| 0.0), dirty_square()].map(|mesh| {
                rig.variant(specimen.name, |rig| {
                    rig.add(fixed(Shape::Mesh(mesh)));
                    let def = specimen.lying().rough(0.008 * speed).shifted(Vec3::new(start, drop, 0.3));
                    let id = rig.add(def.moving(speed * Vec3::X));
                    rig.run(1.5);
                    (rig.center(id), rig.velocity(id))
                })
            });
            rig.near_vector(format_args!("{} at {speed} m/s: place", specimen.name), dirty.0, clean.0, 0.01);
            rig.near_vector(format_args!("{} at {speed} m/s: velocity", specimen.name), dirty.1, clean.1, 0.01);
        }
    });
}
