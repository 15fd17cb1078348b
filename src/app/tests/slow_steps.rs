//! The window while a step is held up.

use std::sync::mpsc;

use super::*;
use crate::app::document::{ExportKind, Source};
use crate::physics::BodyKind;

/// Holds the simulation's thread inside a step for as long as `act` takes, and fails if `act` waited for that step.
fn during_a_step(driver: &mut Driver, act: impl FnOnce(&mut Driver)) {
    let (release, released) = mpsc::channel();
    // A window that waits would hang the test, so the step gives up in the end.
    let was_released = driver.sandbox.player.simulation.call(move |run| {
        run.step();
        released.recv_timeout(Duration::from_secs(120)).is_ok()
    });
    driver.awaits_edits = false;
    act(driver);
    _ = release.send(());
    assert_eq!(was_released.recv(), Ok(true), "the window waited for the step");
    driver.awaits_edits = true;
    driver.catch_up();
}

#[test]
fn no_action_waits_for_a_step() {
    use EditAction::*;
    let edits =
        [Undo, Redo, Cut, Copy, Paste(WORKSHOP.into()), Duplicate, Delete, Freeze, AdoptPoses, ScaleLiquid(2.0)];
    let exports = [ExportKind::State, ExportKind::Replay, ExportKind::Measures].map(Action::Export);
    let others = [Action::Step, Action::Seek(0), Action::ToggleSplit, Action::BalanceVariants, Action::Quit];
    for action in edits.map(Action::Edit).into_iter().chain(exports).chain(others) {
        let mut driver = Driver::selecting("crate");
        [Duplicate, Duplicate, Undo].into_iter().for_each(|edit| driver.perform(Action::Edit(edit)));
        driver.perform(Action::Edit(SelectAll));
        during_a_step(&mut driver, |driver| {
            driver.perform(action);
            driver.settle();
        });
        driver.wait_until(|sandbox| !sandbox.document.files.is_writing());
    }
}

#[test]
fn restarting_going_back_opening_and_dropping_the_run_wait_for_no_step() {
    let mut driver = Driver::workshop_after(10);
    let actions = [Action::Restart, Action::UndoRestart];
    during_a_step(&mut driver, |driver| actions.into_iter().for_each(|action| driver.perform(action)));
    assert_eq!(driver.sandbox.player.playback().step, 11);
    during_a_step(&mut driver, |driver| {
        driver.perform(Action::Open(Source::Blank));
        while driver.sandbox.title() != "Untitled" {
            driver.frame([]);
        }
    });
    assert_eq!(driver.bodies().len(), 1);
    during_a_step(&mut driver, |driver| *driver = Driver::paused(WORKSHOP));
}

#[test]
fn a_field_changes_the_thing_that_it_shows_though_another_is_waiting_to_be_selected() {
    let mut driver = Driver::selecting("crate");
    during_a_step(&mut driver, |driver| {
        [EditAction::AdoptPoses, EditAction::SelectAll].into_iter().for_each(|edit| driver.perform(Action::Edit(edit)));
        driver.click("Guided");
    });
    let kinematic = driver.world().bodies.into_iter().filter(|body| body.def.kind == BodyKind::Kinematic);
    assert_eq!(Vec::from_iter(kinematic.map(|body| body.name)), ["crate"]);
}

#[test]
fn edits_made_during_a_step_land_in_order_and_the_camera_moves_meanwhile() {
    let mut driver = Driver::selecting("crate");
    during_a_step(&mut driver, |driver| {
        let size = driver.field("Size", 0);
        driver.press_at(size);
        (1..=8).for_each(|stride| driver.move_to(size + vec2(10.0 * stride as f32, 0.0)));
        driver.set_button(false);
        [EditAction::Duplicate, EditAction::Freeze].into_iter().for_each(|edit| driver.perform(Action::Edit(edit)));
        let orbit = driver.orbit();
        driver.move_to(driver.place_of(DVec3::ZERO));
        driver.scroll(1.0);
        assert!(driver.orbit() != orbit && !driver.sandbox.is_unsaved());
    });
    let world = driver.world();
    let [original, copy] = ["crate", "crate-2"].map(|name| &body(&world, name).def);
    assert!(original.shape.local_bounds()[1].x > 0.6 && copy.shape == original.shape && copy.kind != original.kind);
    (0..3).for_each(|_| driver.ctrl(Key::Z));
    assert!(!driver.sandbox.is_unsaved(), "the drag is one step to undo");
}
