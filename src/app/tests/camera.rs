//! Where the camera may go, and where it is when a scene opens again.

use super::machines::{SHAPES, car_position, floating, with_a_car};
use super::*;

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
    driver.press_all(&["File", "Replay…"]);
    driver.wait_until(|sandbox| !sandbox.document.files.is_writing());
    let car = car_position(&Driver::on_file(&design, &driver.folder.path().join("home")).sandbox);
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
