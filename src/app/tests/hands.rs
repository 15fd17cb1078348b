//! Picking, grabbing, the tools, and where a flick sends things.

use super::*;
use crate::physics::{Ccd, Shape, Solver};

/// In points a frame.
const SWING: Vec2 = vec2(16.0, -12.0);

/// Holds the middle cube, with the world stopped behind the window's back so that a release is all
/// that changes a velocity.
fn holding_a_cube() -> Driver {
    let mut driver = Driver::new();
    driver.sandbox.player.simulation.send(Control::SetRunning(false));
    driver.press_at(driver.place_of(MIDDLE_CUBE));
    assert_eq!(driver.sandbox.pointer.grab().unwrap().body, driver.id(2));
    driver
}

/// Moves the hand up and to the right, where nothing stands, for ten frames, and returns its speed.
fn swing(driver: &mut Driver) -> f32 {
    let hand = |driver: &Driver| driver.sandbox.pointer.grab().unwrap().target;
    let start = hand(driver);
    (0..10).for_each(|_| driver.move_to(driver.place + SWING));
    (hand(driver).distance(start) / (10.0 * driver.frame_time)) as f32
}

#[test]
fn the_body_under_the_cursor_is_picked_at_every_display_scale() {
    for scale in [1.0, 1.25, 2.0] {
        let mut driver = Driver::playing(CUBES, scale);
        driver.click("Spawn");
        for (index, x) in [(1, -3.0), (2, 0.0), (3, 3.0)] {
            driver.move_to(driver.place_of(DVec3::new(x + 0.47, 0.5, 0.5)));
            assert_eq!(driver.sandbox.pointer.hovered(), Some(driver.id(index)), "at scale {scale}");
            driver.move_to(driver.place_of(DVec3::new(x, -0.03, 0.5)));
            assert_eq!(driver.sandbox.pointer.hovered(), None, "at scale {scale}");
        }
    }
}

#[test]
fn letting_go_throws_at_the_speed_of_the_hand() {
    let mut driver = holding_a_cube();
    let speed = swing(&mut driver);
    driver.place += SWING;
    driver.set_button(false);
    let expected = driver.orbit().camera().rotation * glam::vec3(0.8, 0.6, 0.0) * speed;
    assert!(driver.bodies()[2].velocity.distance(expected) < 0.02 * speed);
}

#[test]
fn a_flick_throws_even_when_its_release_comes_a_slow_frame_later() {
    let mut driver = holding_a_cube();
    driver.frame_time = 0.15;
    let speed = swing(&mut driver);
    driver.set_button(false);
    assert!(driver.bodies()[2].velocity.x > 0.4 * 0.8 * speed);
}

#[test]
fn a_hand_that_has_stopped_does_not_throw() {
    let mut driver = holding_a_cube();
    swing(&mut driver);
    driver.settle();
    driver.set_button(false);
    assert!(driver.bodies()[2].velocity.length() < 0.1);
}

#[test]
fn losing_focus_ends_a_drag_without_a_throw_and_frees_held_keys() {
    let mut driver = holding_a_cube();
    swing(&mut driver);
    driver.frame([key_event(Key::W, true)]);
    driver.frame([Event::WindowFocused(false)]);
    let orbit = driver.orbit();
    driver.move_to(driver.place + vec2(50.0, 0.0));
    driver.set_button(false);
    assert!(driver.sandbox.pointer.grab().is_none() && driver.bodies()[2].velocity.length() < 0.1);
    assert_eq!(driver.orbit(), orbit);
}

#[test]
fn the_wheel_moves_a_held_body_and_not_the_camera() {
    let mut driver = holding_a_cube();
    let orbit = driver.orbit();
    driver.scroll(3.0);
    assert!(driver.sandbox.pointer.grab().unwrap().target.z < -1.0);
    assert_eq!(driver.orbit(), orbit);
}

#[test]
fn a_held_body_follows_the_cursor() {
    let mut driver = Driver::new();
    driver.press_at(driver.place_of(MIDDLE_CUBE));
    driver.move_to(driver.place_of(DVec3::new(1.0, 4.0, 0.0)));
    driver.wait_until(|sandbox| sandbox.player.snapshot.bodies[2].pose(1.0).position.y > 3.0);
}

#[test]
fn delete_removes_the_selection_and_undo_brings_it_back() {
    let mut driver = Driver::new();
    let middle = driver.id(2);
    driver.click_at(driver.place_of(MIDDLE_CUBE));
    driver.tap(Key::Delete);
    driver.wait_until(|sandbox| sandbox.player.snapshot.tagged(middle).is_none());
    driver.click_at(driver.place_of(DVec3::Z * 3.0));
    driver.tap(Key::Delete);
    assert_eq!(driver.bodies().len(), 3, "a click on the floor must not select it");
    driver.ctrl(Key::Z);
    assert_eq!(driver.bodies().len(), 4);
}

#[test]
fn the_mouse_alone_spawns_shoots_and_changes_the_world() {
    let mut driver = Driver::new();
    driver.tap(Key::Space);
    let spot = DVec3::new(1.5, 0.0, 3.0);
    ["Spawn", "Stack"].into_iter().for_each(|text| driver.click(text));
    driver.click_at(driver.place_of(spot));
    ["Shoot", "Capsule"].into_iter().for_each(|text| driver.click(text));
    driver.click_at(driver.place_of(MIDDLE_CUBE));
    ["Stop at first hit", "No protection", "Adaptive", "Pair by pair"].into_iter().for_each(|text| driver.click(text));

    let bodies = driver.bodies();
    assert_eq!(bodies.len(), 4 + 8 + 1);
    assert!(bodies[5].position.distance(spot + DVec3::Y * 0.35) < 0.01);
    assert!(matches!(bodies[4].shape, Shape::Capsule { .. }) && (bodies[4].velocity.length() - 30.0).abs() < 0.01);
    driver.wait_until(|sandbox| sandbox.player.snapshot.settings.solver == Solver::Impulse);
    assert_eq!(driver.sandbox.player.snapshot.settings.ccd, Ccd::Off);
}

const BALL: DVec3 = DVec3::new(0.5, 0.65, 5.0);

/// Stopped behind the window's back, so that it takes only the steps that the test gives it.
fn stopped(scene: Scene) -> Driver {
    let mut driver = Driver::launch(scene, 1.0, |launch| launch.paused = true);
    driver.sandbox.player.set_paused(false);
    driver.sandbox.player.simulation.send(Control::SetRunning(false));
    driver
}

fn playground() -> Driver {
    stopped(Scene::load(Path::new("playground")).unwrap())
}

fn take_steps(driver: &mut Driver, steps: usize) {
    (0..steps).for_each(|_| driver.sandbox.player.simulation.send(Control::Step));
    driver.wait_until(|_| true);
}

/// Moves the hand evenly, with a step for each frame.
fn stroke(driver: &mut Driver, by: Vec2, frames: usize) {
    for _ in 0..frames {
        driver.sandbox.player.simulation.send(Control::Step);
        driver.bodies();
        driver.move_to(driver.place + by / frames as f32);
    }
}

pub(super) fn flick(driver: &mut Driver, from: DVec3, by: Vec2, frames: usize) {
    driver.press_at(driver.place_of(from));
    stroke(driver, by, frames);
    driver.set_button(false);
}

#[test]
fn a_flick_at_a_target_knocks_it_over_whether_it_is_short_long_slow_or_a_little_off() {
    let start = Scene::load(Path::new("playground")).unwrap();
    for (stem, target) in [("block", [-0.5, 2.5, -3.0]), ("brick", [-6.3, 1.8, 0.0]), ("crate", [5.2, 2.5, -2.0])] {
        for (share, frames, degrees) in [(0.45, 5, 0.0), (1.0, 10, 4.0), (1.15, 6, -4.0), (0.8, 30, 0.0)] {
            let mut driver = playground();
            let line = driver.place_of(target.into()) - driver.place_of(BALL);
            flick(&mut driver, BALL, egui::emath::Rot2::from_angle(f32::to_radians(degrees)) * line * share, frames);
            take_steps(&mut driver, 150);
            let world = driver.world();
            let own = start.bodies.iter().filter(|each| each.name.starts_with(stem));
            let moved = own.filter(|each| body(&world, &each.name).def.position.distance(each.def.position) > 0.5);
            assert!(moved.count() >= 5, "{stem}, {share} of the way in {frames} frames, {degrees}° off");
        }
    }
}

#[test]
fn the_arc_that_is_shown_is_the_one_that_is_flown_at_any_size() {
    for scale in [0.05, 1.0, 20.0] {
        let [eye, ball, target] =
            [[0.0, 3.0, 12.0], [0.0, 0.0, 4.0], [4.0, 3.0, -9.0]].map(|at| DVec3::from(at) * scale);
        let [small, large] = [0.2, 0.5].map(|radius| radius * scale);
        let text = format!(
            "camera = {{ position = {eye}, target = [0, 0, 0] }}
            [[body]]\nshape = {{ type = 'sphere', radius = {small} }}\nposition = {ball}
            [[body]]\nkind = 'static'\nshape = {{ type = 'sphere', radius = {large} }}\nposition = {target}"
        );
        let mut driver = stopped(Scene::parse(&text, "").unwrap());
        let line = driver.place_of(target) - driver.place_of(ball);
        flick(&mut driver, ball, 0.5 * line, 8);
        let end = *driver.sandbox.pointer.trajectory.as_ref().unwrap().arc.last().unwrap();
        assert!((end.distance(target) / scale - 0.5).abs() < 0.01, "the arc ends on the target, at scale {scale}");
        let (from, velocity) = (driver.bodies()[0].position, driver.bodies()[0].velocity.as_dvec3());
        let time = (end.z - from.z) / velocity.z;
        let flown = from + velocity * time - DVec3::Y * 0.5 * 9.81 * time * time;
        assert!(flown.distance(end) < 0.3 * scale, "{flown} is not {end}");
    }
}

#[test]
fn lifting_placing_and_tossing_are_not_taken_for_aiming() {
    let velocity = |driver: &mut Driver| body(&driver.world(), "ball").def.velocity;
    let mut driver = playground();
    driver.press_at(driver.place_of(BALL));
    stroke(&mut driver, vec2(0.0, -150.0), 8);
    stroke(&mut driver, Vec2::ZERO, 150);
    let prospect = driver.sandbox.pointer.trajectory.as_ref().expect("a flick from here would be aimed");
    assert!(!prospect.is_certain && prospect.arc.last().unwrap().z < -2.0);
    let swing = velocity(&mut driver);
    driver.set_button(false);
    assert_eq!(velocity(&mut driver), swing, "a hand that has stopped adds nothing");

    // Past everything and into the sky, and with Shift, it goes up the screen.
    for (modifiers, length) in [(Modifiers::NONE, 480.0), (Modifiers::SHIFT, 150.0)] {
        let mut driver = playground();
        driver.press_at(driver.place_of(BALL));
        driver.hold(modifiers);
        stroke(&mut driver, vec2(0.0, -length), 10);
        driver.set_button(false);
        assert!(velocity(&mut driver).normalize().y > 0.95, "{modifiers:?}");
    }
}

#[test]
fn a_jointed_thing_is_not_aimed_at_its_own_parts() {
    let text = "world.gravity = [0, 0, 0]\ncamera = { position = [0, 0, 12], target = [0, 0, 0] }
        body = [{ name = 'a', shape = { type = 'sphere', radius = 0.3 } },
                { name = 'b', shape = { type = 'sphere', radius = 1 }, position = [4, 0, -6] }]
        joint = [{ type = 'distance', bodies = ['a', 'b'] }]";
    let mut driver = stopped(Scene::parse(text, "").unwrap());
    driver.press_at(driver.place_of(DVec3::ZERO));
    (0..5).for_each(|_| driver.move_to(driver.place + vec2(15.0, 0.0)));
    driver.set_button(false);
    assert!(driver.bodies()[0].velocity.normalize().x > 0.999);
}

#[test]
fn dragging_while_paused_says_why_nothing_moves_but_a_click_does_not() {
    let mut driver = Driver::paused(CUBES);
    driver.tap(Key::H);
    driver.click_on(MIDDLE_CUBE);
    assert!(driver.find("Paused").is_none());
    driver.drag(driver.place, driver.place + vec2(0.0, -80.0));
    assert!(driver.find("Paused: nothing moves").is_some());
}
