//! Picking, grabbing, throwing and the tools.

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
    ["toi", "off", "auto", "impulse"].into_iter().for_each(|text| driver.click(text));

    let bodies = driver.bodies();
    assert_eq!(bodies.len(), 4 + 8 + 1);
    assert!(bodies[5].position.distance(spot + DVec3::Y * 0.35) < 0.01);
    assert!(matches!(bodies[4].shape, Shape::Capsule { .. }) && (bodies[4].velocity.length() - 30.0).abs() < 0.01);
    driver.wait_until(|sandbox| sandbox.player.snapshot.settings.solver == Solver::Impulse);
    assert_eq!(driver.sandbox.player.snapshot.settings.ccd, Ccd::Off);
}
