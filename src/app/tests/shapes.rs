//! Edits to the points and the parts of shapes.

use super::*;
use crate::physics::Shape;

fn selected(shape: &str) -> Driver {
    let mut driver = Driver::paused(&format!("[[body]]\nname = 'thing'\nshape = {shape}"));
    driver.select("thing");
    driver
}

fn bounds(driver: &mut Driver) -> [Vec3; 2] {
    driver.bodies()[0].shape.local_bounds()
}

#[test]
fn a_part_of_a_compound_is_changed_alone() {
    let parts = "[{ type = 'sphere', radius = 1 }, { type = 'sphere', radius = 1, position = [3, 0, 0] }]";
    let mut driver = selected(&format!("{{ type = 'compound', parts = {parts} }}"));
    driver.press_all(&["Parts"]);
    driver.fill("Radius", &["2"]);
    assert_eq!(bounds(&mut driver), [Vec3::new(-1.0, -2.0, -2.0), Vec3::new(5.0, 2.0, 2.0)]);
}

#[test]
fn a_ball_becomes_a_compound_that_gains_and_loses_parts_but_keeps_the_last() {
    let mut driver = selected("{ type = 'sphere', radius = 1 }");
    driver.press_all(&["sphere", "compound", "Parts", "Add part", "Add part"]);
    assert_eq!(bounds(&mut driver), [-Vec3::ONE, Vec3::new(1.0, 5.0, 1.0)]);
    driver.press_all(&["Remove part"; 3]);
    assert_eq!(bounds(&mut driver), [-Vec3::ONE, Vec3::ONE]);
}

#[test]
fn a_box_becomes_a_hull_whose_corners_are_added_moved_and_removed() {
    let mut driver = selected("{ type = 'box', size = [2, 2, 2] }");
    let corners = |driver: &mut Driver| match &driver.design().bodies[0].def.shape {
        Shape::Hull(hull) => hull.vertices().to_vec(),
        other => panic!("{other:?}"),
    };
    driver.press_all(&["box", "hull", "Corners"]);
    driver.fill("Place", &["1.5"]);
    assert_eq!(corners(&mut driver)[7], Vec3::new(1.5, 1.0, 1.0));
    driver.fill("Place", &["-1"]);
    assert_eq!(corners(&mut driver)[7].x, 1.5, "it would have swallowed its neighbour");
    driver.press_all(&["Add corner"; 3]);
    assert_eq!(corners(&mut driver).len(), 11);
    driver.press_all(&["Remove corner"; 9]);
    assert!((4..=5).contains(&corners(&mut driver).len()), "it never loses its volume");
}

#[test]
fn a_moved_vertex_takes_its_twins_along_so_the_mesh_stays_closed() {
    let vertices = "[[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 0, 1]]";
    let triangles = "[[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 4]]";
    let mut driver = selected(&format!("{{ type = 'mesh', vertices = {vertices}, triangles = {triangles} }}"));
    driver.press_all(&["Vertices"]);
    driver.fill("Place", &["0", "0", "3"]);
    let Shape::Mesh(mesh) = driver.design().bodies.remove(0).def.shape else { panic!("it is no longer a mesh") };
    assert!(mesh.encloses_volume() && mesh.vertices()[3..] == [3.0 * Vec3::Z; 2]);
}
