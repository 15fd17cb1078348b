//! Scenes and shapes, built with the mouse and the keys alone.

use super::*;
use crate::physics::{BodyKind, JointKind, Shape};

#[test]
fn a_seesaw_is_built_undone_redone_loaded_saved_and_reopened_the_same() {
    let mut driver = Driver::new();
    driver.ctrl(Key::N);
    assert_eq!((driver.design().bodies.len(), driver.sandbox.is_unsaved()), (1, false));

    // A fulcrum, and a plank over it.
    let fulcrum = ("fulcrum", ["0.4", "0.9", "0.6"], ["0", "0.45", "0"]);
    for (name, size, position) in [fulcrum, ("plank", ["5", "0.2", "0.8"], ["0", "1", "0"])] {
        driver.click("Spawn");
        driver.click_on(DVec3::new(2.0, 0.0, 2.0));
        driver.click("Arrange");
        driver.click_on(driver.design().bodies.last().unwrap().def.position);
        driver.fill("Name", &[name]);
        driver.fill("Size", &size);
        driver.fill("Position", &position);
        driver.press_all(if name == "fulcrum" { &["Freeze"] } else { &["Plastic", "Wood"] });
    }
    let unjoined = driver.design();
    driver.press_all(&["Joint", "Hinge"]);
    driver.click_on(DVec3::new(0.05, 1.0, 0.4));
    driver.click_on(DVec3::new(0.0, 0.4, 0.3));
    let seesaw = driver.design();
    let [anchor, _] = seesaw.joints[0].frames(&seesaw.bodies);
    assert_eq!((seesaw.joints[0].def.kind, anchor.position), (JointKind::Hinge, DVec3::Y));
    assert!((anchor.rotation * Vec3::X).z > 0.9999 && body(&seesaw, "fulcrum").def.kind == BodyKind::Static);

    driver.ctrl(Key::Z);
    assert_eq!((driver.design(), driver.world().joints.len()), (unjoined, 0));
    let mut undone = 1;
    while driver.sandbox.is_unsaved() {
        driver.ctrl(Key::Z);
        undone += 1;
    }
    assert_eq!((driver.design().bodies.len(), driver.bodies().len()), (1, 1));
    (0..undone).for_each(|_| driver.chord(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z));
    assert_eq!(driver.design(), seesaw);
    assert_eq!((driver.world().bodies, driver.world().joints), (seesaw.bodies, seesaw.joints));

    // It balances until a weight lands on its left end.
    let tilt = |scene: &Scene| (body(scene, "plank").def.rotation * Vec3::X).y;
    driver.run_for(30);
    assert!(tilt(&driver.world()).abs() < 0.001);
    driver.press_all(&["Spawn", "Sphere"]);
    driver.click_on(DVec3::new(-2.0, 1.1, 0.0));
    driver.run_for(60);
    assert!(tilt(&driver.world()) > 0.25 && driver.joint_error() < 0.005);

    driver.ctrl(Key::S);
    let path = driver.folder.path().join("시소 1.toml");
    driver.enter(path.with_extension("").to_str().unwrap());
    let designed = driver.design();
    assert!(!driver.sandbox.is_unsaved() && matches!(designed.bodies[3].def.shape, Shape::Sphere { .. }));
    let text = fs::read_to_string(&path).unwrap();
    let lines = ["size = [5, 0.2, 0.8]", "anchor = [0, 1, 0]", "axis = [0, 0, 1]"];
    assert!(lines.iter().all(|line| text.contains(line)), "{text}");
    driver.tap(Key::R);
    let start = driver.world();
    driver.run_for(120);
    let end = driver.world();

    driver.ctrl(Key::N);
    assert_eq!(driver.bodies().len(), 1);
    driver.press_all(&["File", "Recent", "시소 1.toml"]);
    assert_eq!((driver.design(), driver.world()), (designed, start));
    driver.run_for(120);
    assert_eq!(driver.world(), end);
    assert!(tilt(&end) > 0.25);
}

#[test]
fn a_recording_of_edits_plays_again_bit_for_bit() {
    let mut driver = Driver::workshop_after(20);
    driver.select("arm");
    driver.fill("Position", &["1.5"]);
    driver.run_for(10);
    driver.select("shoulder");
    driver.press_all(&["Motor", "Driven"]);
    driver.run_for(10);
    driver.select("hand");
    driver.press_all(&["Duplicate", "Delete"]);
    driver.ctrl(Key::Z);
    driver.run_for(20);

    let recorded = driver.ask(Run::replay);
    let read = Replay::parse(&recorded.to_toml(), "edits").unwrap();
    let mut run = Run::play(&read, 1).unwrap();
    run.seek(60);
    assert_eq!((run.departure(), run.to_scene(0), read.commands()), (None, driver.world(), 5));
}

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
    driver.press_all(&["Sphere", "Parts (compound)", "Parts (1)", "Add part", "Add part"]);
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
    driver.press_all(&["Box", "Faceted", "Corners"]);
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
