//! Selecting in the view, and the gizmo.

use glam::{Quat, Vec3};

use super::*;
use crate::physics::{Pose, Shape};

const CRATE: DVec3 = DVec3::new(-2.0, 3.0, 0.0);

/// In the design, and in the world.
fn crate_positions(driver: &mut Driver) -> [DVec3; 2] {
    [driver.design(), driver.world()].map(|scene| body(&scene, "crate").def.position)
}

fn with_crate(scale: f32, key: Key) -> Driver {
    let mut driver = Driver::launch(Scene::parse(WORKSHOP, "").unwrap(), scale, |launch| launch.paused = true);
    driver.tap(key);
    driver.click_on(CRATE);
    driver
}

#[test]
fn an_arrow_moves_by_the_grid_at_any_display_scale_and_as_one_command() {
    for scale in [1.0, 1.25, 2.0] {
        let mut driver = with_crate(scale, Key::Num5);
        let [from, to] = [0.9, 1.91].map(|x| driver.place_of(CRATE + DVec3::X * x));
        driver.drag(from, to);
        assert_eq!(crate_positions(&mut driver), [CRATE + DVec3::X; 2]);
        assert_eq!(driver.sandbox.player.simulation.ask(|run| run.replay().commands()).recv(), Ok(1));
    }
}

#[test]
fn ctrl_frees_a_drag_from_the_grid() {
    let mut driver = with_crate(1.0, Key::Num5);
    driver.hold(Modifiers::COMMAND);
    driver.drag(driver.place_of(CRATE + DVec3::Y * 0.9), driver.place_of(CRATE + DVec3::Y * 1.42));
    assert!(body(&driver.design(), "crate").def.position.distance(CRATE + DVec3::Y * 0.52) < 0.005);
}

#[test]
fn a_ring_turns_by_whole_steps_and_an_arm_stretches_one_side() {
    let mut driver = with_crate(1.0, Key::Num6);
    let centre = driver.place_of(CRATE);
    let [from, to] = [-40f32, -72.0].map(|degrees| centre + 84.0 * egui::Vec2::angled(degrees.to_radians()));
    driver.drag(from, to);
    assert!(driver.bodies()[1].rotation.angle_between(Quat::from_rotation_z(30f32.to_radians())) < 1e-3);
    assert!(driver.design().to_toml().contains("angles = [0, 0, 30]"));

    driver.tap(Key::Num7);
    let [from, to] = [0.8, 1.6]
        .map(|x| driver.place_of(CRATE + (Quat::from_rotation_z(30f32.to_radians()) * Vec3::X * x).as_dvec3()));
    driver.drag(from, to);
    assert_eq!(driver.bodies()[1].shape, Shape::cuboid(2.0, 1.0, 1.0));
}

#[test]
fn time_stands_still_during_a_drag_and_losing_focus_or_esc_puts_things_back() {
    for ending in [Event::WindowFocused(false), key_event(Key::Escape, true)] {
        let mut driver = with_crate(1.0, Key::Num5);
        driver.press_at(driver.place_of(CRATE + DVec3::X * 0.9));
        driver.tap(Key::Space);
        driver.move_to(driver.place_of(CRATE + DVec3::X * 2.9));
        driver.wait_until(|sandbox| sandbox.player.snapshot.bodies[1].pose(1.0).position == CRATE + DVec3::X * 2.0);
        assert_eq!(driver.sandbox.player.playback().step, 0);
        driver.frame([ending]);
        driver.set_button(false);
        driver.wait_until(|sandbox| sandbox.player.playback().step > 0);
        assert!(driver.bodies()[1].position.x == CRATE.x && !driver.sandbox.is_unsaved());
    }
}

#[test]
fn a_body_slides_level_under_the_pointer_and_undo_returns_it_to_where_it_stood() {
    let mut driver = Driver::workshop_after(90);
    driver.tap(Key::Num5);
    let held = DVec3::new(-2.0, 1.0, 0.0);
    driver.drag(driver.place_of(held), driver.place_of(held + DVec3::new(-1.0, 0.0, 2.0)));
    assert!(crate_positions(&mut driver).iter().all(|place| place.distance(DVec3::new(-3.0, 0.5, 2.0)) < 0.01));
    driver.ctrl(Key::Z);
    assert!(driver.bodies()[1].position.distance(DVec3::new(-2.0, 0.5, 0.0)) < 0.01);
    assert_eq!(body(&driver.design(), "crate").def.position, CRATE);
}

#[test]
fn joints_still_hold_whichever_of_their_bodies_are_moved_turned_or_stretched() {
    let rod = "[[joint]]\ntype = 'distance'\nbodies = ['hand']\nanchor = [3, 6, 0]";
    for (query, steps) in [("arm", 0), ("post", 0), ("hand", 30), ("wrist", 30), ("a", 30)] {
        let mut driver = Driver::paused(&format!("{WORKSHOP}{rod}"));
        driver.run_for(steps);
        driver.select(query);
        let Sandbox { editor, player, .. } = &driver.sandbox;
        let from = editor.design.pivot(&editor.selection, &player.snapshot, 1.0).unwrap();
        let to = Pose { position: from.position + 0.7, rotation: Quat::from_rotation_y(0.5) * from.rotation };
        let motion = crate::app::editor::Motion { from, to, scale: Vec3::splat(1.5) };
        for edit in [EditAction::PickUp(from), EditAction::Carry(motion), EditAction::PutDown] {
            driver.perform(Action::Edit(edit));
        }
        assert!(driver.sandbox.is_unsaved() && driver.joint_error() < 0.01, "{query}");
        driver.tap(Key::R);
        assert!(driver.joint_error() < 0.01, "{query}, restarted");
    }
}

#[test]
fn a_box_selects_what_is_in_it_and_shift_adds_and_takes() {
    let mut driver = Driver::paused(WORKSHOP);
    let (count, orbit) = (|driver: &Driver| driver.sandbox.editor.selection.count(), driver.orbit());
    driver.hold(Modifiers::SHIFT);
    driver.drag(driver.place_of(DVec3::new(0.0, 5.0, 0.0)), driver.place_of(DVec3::new(4.0, -2.0, 0.0)));
    assert_eq!((count(&driver), driver.orbit()), (5, orbit), "three bodies and two joints, and not the floor");
    for expected in [6, 5] {
        driver.click_on(CRATE);
        assert_eq!(count(&driver), expected);
    }
    driver.hold(Modifiers::NONE);
    driver.click("Arrange");
    driver.click_at(driver.place_of(DVec3::new(1.0, 4.0, 0.0)) + vec2(-3.0, 3.0));
    assert!(count(&driver) == 1 && driver.find("Joins arm to post").is_some());
}
