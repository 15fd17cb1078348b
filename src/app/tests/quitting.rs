//! What the end of the window writes, and what it spares.

use super::documents::{Workspace, change_unseen};
use super::*;

#[test]
fn an_end_that_cannot_ask_saves_and_records_and_leaves_unsaved_work_to_be_recovered() {
    let workspace = Workspace::new();
    let [state, replay] = ["state.toml", "run.replay"].map(|name| workspace.folder.path().join(name));
    let mut driver = Driver::launch(Scene::load(&workspace.path).unwrap(), 1.0, |launch| {
        (launch.paused, launch.home) = (true, Some(crate::app::Home::at(workspace.folder.path().join("home"))));
        (launch.origin, launch.save, launch.record) =
            (Origin::at(&workspace.path), Some(state.clone()), Some(replay.clone()));
    });
    driver.delete("crate");
    driver.run_for(7);
    driver.sandbox.close(&|_| ()).unwrap();
    assert_eq!((Scene::load(&state).unwrap().bodies.len(), Replay::load(&replay).unwrap().steps()), (4, 7));
    assert_eq!((workspace.autosaves(), workspace.text()), (1, WORKSHOP.to_owned()));
}

#[test]
fn the_state_goes_beside_a_file_that_another_program_has_changed() {
    let (workspace, theirs) = (Workspace::new(), format!("# Theirs\n{WORKSHOP}"));
    let mut driver = Driver::launch(Scene::load(&workspace.path).unwrap(), 1.0, |launch| {
        (launch.origin, launch.save) = (Origin::at(&workspace.path), Some(workspace.path.clone()));
    });
    driver.catch_up();
    change_unseen(&workspace, &theirs);
    let error = driver.sandbox.close(&|_| ()).unwrap_err().to_string();
    assert!(error.contains("工房 1-1.toml") && workspace.text() == theirs, "{error}");
    assert_eq!(Scene::load(&workspace.folder.path().join("工房 1-1.toml")).unwrap().bodies.len(), 5);
}

#[test]
fn the_state_in_the_scenes_own_file_has_no_override_and_no_comparison() {
    let workspace = Workspace::new();
    let mut driver = Driver::launch(Scene::load(&workspace.path).unwrap(), 1.0, |launch| {
        launch.origin = Origin { overrides: vec![("solver".into(), "lcp".into())], ..Origin::at(&workspace.path) };
        launch.save = Some(workspace.path.clone());
    });
    driver.tap(Key::V);
    driver.run_for(20);
    driver.sandbox.close(&|_| ()).unwrap();
    let saved = Scene::load(&workspace.path).unwrap();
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
