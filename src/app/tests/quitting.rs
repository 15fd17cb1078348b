//! What the end of the window writes, and what it spares.

use std::fs;

use super::documents::{Desk, change_unseen};
use super::user::WORKSHOP;
use super::*;
use crate::lab::{Replay, Run};

#[test]
fn an_end_that_cannot_ask_saves_and_records_and_leaves_unsaved_work_to_be_recovered() {
    let desk = Desk::new();
    let [state, replay] = ["state.toml", "run.replay"].map(|name| desk.folder.path().join(name));
    let mut driver = Driver::launch(Scene::load(&desk.path).unwrap(), 1.0, |launch| {
        (launch.paused, launch.home) = (true, Some(crate::app::Home::at(desk.folder.path().join("home"))));
        (launch.origin, launch.save, launch.record) =
            (Origin::at(&desk.path), Some(state.clone()), Some(replay.clone()));
    });
    driver.select("crate");
    driver.tap(Key::Delete);
    driver.run_for(7);
    driver.sandbox.close(&|_| ()).unwrap();
    assert_eq!((Scene::load(&state).unwrap().bodies.len(), Replay::load(&replay).unwrap().steps()), (4, 7));
    assert_eq!((desk.autosaves(), desk.text()), (1, WORKSHOP.to_owned()));
}

#[test]
fn the_state_goes_beside_a_file_that_another_program_has_changed() {
    let (desk, theirs) = (Desk::new(), format!("# Theirs\n{WORKSHOP}"));
    let mut driver = Driver::launch(Scene::load(&desk.path).unwrap(), 1.0, |launch| {
        (launch.origin, launch.save) = (Origin::at(&desk.path), Some(desk.path.clone()));
    });
    driver.catch_up();
    change_unseen(&desk, &theirs);
    let error = driver.sandbox.close(&|_| ()).unwrap_err().to_string();
    assert!(error.contains("工房 1-1.toml") && desk.text() == theirs, "{error}");
    assert_eq!(Scene::load(&desk.folder.path().join("工房 1-1.toml")).unwrap().bodies.len(), 5);
}

#[test]
fn the_state_in_the_scenes_own_file_has_no_override_and_no_comparison() {
    let desk = Desk::new();
    let mut driver = Driver::launch(Scene::load(&desk.path).unwrap(), 1.0, |launch| {
        launch.origin = Origin { overrides: vec![("solver".into(), "lcp".into())], ..Origin::at(&desk.path) };
        launch.save = Some(desk.path.clone());
    });
    driver.tap(Key::V);
    driver.run_for(20);
    driver.sandbox.close(&|_| ()).unwrap();
    let saved = Scene::load(&desk.path).unwrap();
    assert!(saved.variants.is_empty() && saved.settings == Default::default() && saved.bodies[1].def.position.y < 2.6);
}

#[test]
fn a_replay_that_is_opened_is_not_overwritten_and_one_that_is_overridden_is_recorded_truly() {
    let folder = tempfile::tempdir().unwrap();
    let [path, again] = ["a.replay", "b.replay"].map(|name| folder.path().join(name));
    let mut run = Run::new(&Scene::parse(WORKSHOP, "").unwrap(), 1).unwrap();
    (0..20).for_each(|_| drop(run.step()));
    run.replay().save(&path).unwrap();
    let bytes = fs::read(&path).unwrap();
    let mut driver = Driver::launch(Scene::default(), 1.0, |launch| {
        (launch.replay, launch.paused) = (run.replay(), true);
        launch.origin = Origin { overrides: vec![("solver".into(), "verlet".into())], ..Origin::at(&path) };
        (launch.save, launch.record) = (Some(path.clone()), Some(again.clone()));
    });
    assert!(driver.sandbox.close(&|_| ()).is_err() && fs::read(&path).unwrap() == bytes);
    let mut played = Run::play(&Replay::load(&again).unwrap(), 1).unwrap();
    played.seek(20);
    assert_eq!((played.steps(), played.departure()), (20, None));
}
