//! Every shape in the hand, joints that are spawned, driven and broken, and where the camera goes with them.

use super::*;
use crate::app::tools::Structure;
use crate::app::viewport::links;
use crate::render::LinkKind;

/// A bob 2 m under an anchor, held by `joint`.
pub(super) fn hanging_from(joint: &str) -> String {
    format!(
        r#"
        camera = {{ position = [0, 2, 6], target = [0, 2, 0] }}
        body = [{{ name = "bob", shape = {{ type = "box", size = [1, 1, 1] }}, position = [0, 1, 0] }}]
        joint = [{{ bodies = ["bob"], {joint} }}]
        "#
    )
}

/// One of each kind of shape, about a metre across, with its middle on its origin.
pub(super) const SHAPES: [&str; 4] = [
    r#"{ type = "cylinder", radius = 0.5, length = 1 }"#,
    r#"{ type = "hull", points = [[0.6,0,0], [-0.6,0,0], [0,0.6,0], [0,-0.6,0], [0,0,0.6], [0,0,-0.6]] }"#,
    r#"{ type = "mesh", vertices = [[-0.6,-0.5,0.3], [0.6,-0.5,0.3], [0,-0.5,-0.7], [0,0.7,0]],
         triangles = [[0,2,1], [0,1,3], [1,2,3], [2,0,3]] }"#,
    r#"{ type = "compound", parts = [{ shape = { type = "box", size = [1, 0.4, 1] } },
         { shape = { type = "sphere", radius = 0.3 }, position = [0, 0.4, 0] }] }"#,
];

/// A red body, weightless in the middle of the view.
pub(super) fn floating(shape: &str) -> String {
    format!(
        r##"
        world.gravity = [0, 0, 0]
        camera = {{ position = [0, 2, 6], target = [0, 2, 0] }}
        body = [{{ shape = {shape}, position = [0, 2, 0], color = "#e02020" }}]
        "##
    )
}

fn with_a_car() -> Driver {
    let mut driver = Driver::new();
    ["Spawn", "Car"].into_iter().for_each(|text| driver.click(text));
    driver.click_at(driver.place_of(DVec3::Z * 5.0));
    driver.wait_until(|sandbox| sandbox.player.snapshot.driven.is_some());
    driver
}

fn car_position(sandbox: &Sandbox) -> DVec3 {
    let snapshot = &sandbox.player.snapshot;
    snapshot.body(snapshot.driven.unwrap()).unwrap().pose(sandbox.player.progress).position
}

#[test]
fn every_shape_is_picked_only_where_it_is_and_can_be_dragged() {
    for shape in SHAPES {
        let mut driver = Driver::playing(&floating(shape), 1.0);
        driver.move_to(driver.place_of(DVec3::new(0.5, 2.62, 0.0)));
        assert_eq!(driver.sandbox.pointer.hovered(), None, "{shape}");
        driver.press_at(driver.place_of(DVec3::Y * 2.0));
        driver.move_to(driver.place_of(DVec3::new(0.0, 4.0, 0.0)));
        driver.wait_until(|sandbox| sandbox.player.snapshot.bodies[0].pose(1.0).position.y > 3.0);
    }
}

#[test]
fn every_piece_has_a_button_that_spawns_it() {
    let mut driver = Driver::new();
    driver.tap(Key::Space);
    driver.click("Spawn");
    for (piece, label, _) in Structure::ALL {
        driver.tap(Key::R);
        driver.click(label);
        driver.wait_until(|_| true);
        driver.click_at(driver.place_of(DVec3::Z * 4.0));
        driver.wait_until(|sandbox| sandbox.player.snapshot.bodies.len() > 4);
        assert_eq!(driver.sandbox.tools.options.spawner.structure, piece);
        assert_eq!(driver.sandbox.player.snapshot.joints.is_empty(), piece.primitive().is_some(), "{label}");
    }
}

#[test]
fn an_arrow_key_drives_a_car_and_the_camera_keeps_up() {
    let mut driver = with_a_car();
    driver.settle();
    assert!(driver.find("Drive with the arrow keys").is_some());
    driver.frame([key_event(Key::ArrowUp, true)]);
    let (start, place) = (car_position(&driver.sandbox), driver.place_of(car_position(&driver.sandbox)));
    driver.wait_until(|sandbox| car_position(sandbox).distance(start) > 2.0);
    let middle = Pos2::new(640.0, 360.0);
    assert!(driver.place_of(car_position(&driver.sandbox)).distance(middle) < 0.9 * place.distance(middle));
    assert!(driver.orbit().view().target.distance(MIDDLE_CUBE) > 0.5);
}

#[test]
fn losing_focus_lets_go_of_the_keys_that_drive() {
    let mut driver = with_a_car();
    driver.frame([key_event(Key::ArrowUp, true)]);
    assert!(driver.sandbox.player.is_driving());
    driver.frame([Event::WindowFocused(false)]);
    assert!(!driver.sandbox.player.is_driving());
    driver.wait_until(|sandbox| sandbox.player.playback().at_rest);
}

#[test]
fn a_key_that_drives_nothing_sends_nothing() {
    let mut driver = Driver::new();
    let sent = driver.sandbox.player.simulation.sent();
    driver.tap(Key::ArrowUp);
    assert_eq!(driver.sandbox.player.simulation.sent(), sent);
}

#[test]
fn a_far_anchor_gets_an_arm_and_a_broken_joint_vanishes() {
    let driver = Driver::playing(&hanging_from(r#"type = "ball", anchor = [0, 3, 0]"#), 1.0);
    let link = links(&driver.sandbox.player.snapshot, 1.0).next().unwrap();
    assert_eq!((link.kind, link.roots[0]), (LinkKind::Ball, None));
    assert!(link.roots[1].unwrap().distance(DVec3::Y * 1.5) < 0.01);

    let mut driver = Driver::playing(&hanging_from(r#"type = "ball", anchor = [0, 3, 0], break_force = 10"#), 1.0);
    driver.wait_until(|sandbox| links(&sandbox.player.snapshot, 1.0).count() == 0);
    driver.settle();
    assert!(driver.texts().any(|(text, ..)| text.contains("broke")));
}

#[test]
fn no_control_takes_the_camera_under_the_floor_and_each_brings_it_up_again() {
    for floor in ["[200, 2, 200]", "[12, 2, 12]"] {
        let drag = |button, by: f32| {
            let mut driver = Driver::playing(&CUBES.replace("[200, 2, 200]", floor), 1.0);
            driver.move_to(pos2(640.0, 360.0));
            driver.frame([driver.button_event(button, true)]);
            (0..10).for_each(|_| driver.move_to(driver.place + vec2(0.0, by)));
            let lowest = driver.orbit().camera().position.y;
            driver.move_to(driver.place - vec2(0.0, by));
            (lowest, driver.orbit().camera().position.y)
        };
        for (lowest, after) in [drag(PointerButton::Secondary, -30.0), drag(PointerButton::Middle, -60.0)] {
            assert!((0.1..0.5).contains(&lowest) && after > lowest + 0.5, "{floor}: {lowest}, {after}");
        }
    }
    let mut driver = Driver::new();
    driver.frame([key_event(Key::Q, true)]);
    (0..10).for_each(|_| driver.settle());
    assert!((0.1..0.5).contains(&driver.orbit().camera().position.y));
}

#[test]
fn with_a_beam_but_no_floor_the_camera_goes_all_round() {
    let beam =
        "[[stack]]\ncount = 1\nkind = 'static'\nshape = { type = 'box', size = [9, 0.1, 1] }\nposition = [0, 2.8, 0]";
    let mut driver = Driver::playing(&(floating(SHAPES[0]) + beam), 1.0);
    driver.drag(pos2(400.0, 600.0), pos2(400.0, 400.0));
    assert!(driver.orbit().camera().position.y < -3.0);
}

fn driven_away() -> Driver {
    let mut driver = with_a_car();
    let start = car_position(&driver.sandbox);
    driver.sandbox.player.set_speed(4.0);
    driver.frame([key_event(Key::ArrowDown, true)]);
    driver.wait_until(|sandbox| car_position(sandbox).distance(start) > 25.0);
    driver.frame([key_event(Key::ArrowDown, false)]);
    driver.tap(Key::Space);
    driver.catch_up();
    driver
}

#[test]
fn a_car_that_has_been_driven_away_is_in_view_when_its_design_or_its_replay_opens() {
    let mut driver = driven_away();
    let [design, replay] = ["car.toml", "run-1.replay"].map(|name| driver.folder.path().join(name));
    driver.ctrl(Key::S);
    driver.enter(design.to_str().unwrap());
    driver.press_all(&["File", "Save a replay…"]);
    driver.wait_until(|sandbox| !sandbox.document.files.is_writing());
    let car = car_position(&Driver::paused(&fs::read_to_string(&design).unwrap()).sandbox);
    for path in [design, replay] {
        let scene = Replay::open(Path::new(&path)).unwrap().scene;
        let place = Driver::launch(scene, 1.0, |_| {}).place_of(car);
        assert!(Rect::from_min_max(pos2(260.0, 50.0), pos2(1020.0, 640.0)).contains(place), "{path:?}: {place}");
    }
}

#[test]
fn the_camera_stops_following_while_the_car_is_dragged() {
    let mut driver = driven_away();
    driver.tap(Key::Num5);
    let (orbit, before) = (driver.orbit(), car_position(&driver.sandbox));
    driver.press_at(driver.place_of(before));
    (0..5).for_each(|_| driver.move_to(driver.place + vec2(20.0, 0.0)));
    driver.catch_up();
    assert!(car_position(&driver.sandbox).distance(before) > 0.5 && driver.orbit() == orbit);
}
