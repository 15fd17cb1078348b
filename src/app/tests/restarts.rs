//! Going back: before a restart, and along the timeline.

use super::*;
use crate::app::viewport::Overlay;

#[test]
fn the_run_that_a_restart_ended_comes_back_with_its_timeline_and_its_edits() {
    let mut driver = Driver::paused(WORKSHOP);
    driver.run_for(10);
    driver.delete("crate");
    driver.run_for(25);
    let world = driver.world();
    for _ in 0..2 {
        driver.tap(Key::R);
        driver.run_for(3);
    }
    assert!(driver.find("Restarted. Shift+R").is_some());
    driver.chord(Modifiers::SHIFT, Key::R);
    assert!(driver.world() == world && driver.sandbox.player.playback().end == 35);
    driver.perform(Action::Seek(5));
    driver.catch_up();
    assert_eq!(driver.bodies().len(), 5);
    driver.ctrl(Key::Z);
    assert_eq!((driver.bodies().len(), driver.design().bodies.len()), (5, 5));
}

#[test]
fn going_back_loses_no_edit_made_since() {
    let mut driver = Driver::paused(WORKSHOP);
    driver.run_for(10);
    driver.tap(Key::R);
    driver.delete("crate");
    driver.chord(Modifiers::SHIFT, Key::R);
    assert!(driver.find("Undo the edits").is_some() && driver.design().bodies.len() == 4);
    driver.ctrl(Key::Z);
    driver.chord(Modifiers::SHIFT, Key::R);
    assert_eq!(driver.sandbox.player.playback().step, 10);
}

#[test]
fn a_rewind_finds_the_trails_as_they_were() {
    let mut driver = Driver::paused(WORKSHOP);
    driver.sandbox.viewport.overlays.toggle(Overlay::Trails);
    driver.catch_up();
    driver.run_for(33);
    let trails = driver.sandbox.player.snapshot.debug_data.trails.clone();
    assert!(trails.iter().any(|(_, trail)| trail.len() > 30));
    driver.run_for(200);
    driver.perform(Action::Seek(33));
    driver.catch_up();
    assert_eq!(driver.sandbox.player.snapshot.debug_data.trails, trails);
}
