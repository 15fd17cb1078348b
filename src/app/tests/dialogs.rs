//! The system's file dialog, played by the test, and what the end of the window writes and spares.

use std::sync::mpsc::{self, Receiver, Sender};

use super::documents::{Workspace, change_unseen};
use super::*;

/// Also returns, for each dialog that is opened, the way to answer it.
fn with_dialogs() -> (Driver, Receiver<Sender<Option<PathBuf>>>) {
    let mut driver = Driver::paused(CUBES);
    let (opened, dialogs) = mpsc::channel();
    driver.sandbox.document.files.exports = None;
    driver.sandbox.host.desktop.file_dialog = Some(Box::new(move |_| {
        let (reply, answer) = mpsc::channel();
        opened.send(reply).unwrap();
        answer
    }));
    (driver, dialogs)
}

#[test]
fn nothing_changes_the_scene_behind_the_dialog() {
    let workspace = Workspace::new();
    let (mut driver, dialogs) = with_dialogs();
    driver.ctrl(Key::S);
    driver.ctrl(Key::N);
    drop_path(&mut driver, &workspace.path);
    driver.catch_up();
    let path = workspace.folder.path().join("chosen");
    dialogs.try_recv().unwrap().send(Some(path.clone())).unwrap();
    driver.wait_until(|sandbox| sandbox.title() != "Cubes" && !sandbox.document.files.is_saving_design());
    assert_eq!(Scene::load(&path.with_extension("toml")).unwrap().name, "Cubes");
    assert!(driver.sandbox.document.origin.is_at(&workspace.path), "the dropped scene belongs to its own file");
}

#[test]
fn a_dialog_that_never_shows_leaves_the_path_to_be_typed_however_long_it_takes_to_fail() {
    let (mut driver, dialogs) = with_dialogs();
    driver.ctrl(Key::S);
    driver.time += 25.0;
    dialogs.try_recv().unwrap().send(None).unwrap();
    driver.settle();
    let path = driver.folder.path().join("typed.toml");
    driver.enter(path.to_str().unwrap());
    assert_eq!(Scene::load(&path).unwrap().name, "Cubes");
}

#[test]
fn a_dialog_that_is_cancelled_asks_no_more_and_says_that_nothing_was_saved() {
    let (mut driver, dialogs) = with_dialogs();
    driver.ctrl(Key::S);
    driver.frame([Event::WindowFocused(false)]);
    dialogs.try_recv().unwrap().send(None).unwrap();
    driver.settle();
    assert!(driver.sandbox.document.question.is_none() && driver.find("No file was chosen").is_some());
}

#[test]
fn an_export_that_waits_for_its_path_survives_quitting() {
    let (mut driver, _dialogs) = with_dialogs();
    driver.press_all(&["File", "Save a replay…"]);
    driver.sandbox.document.files.exports = Some(driver.folder.path().to_owned());
    driver.sandbox.close(&|_| ()).unwrap();
    assert!(driver.folder.path().join("run-1.replay").is_file());
}

#[test]
fn dropping_is_promised_only_where_it_works() {
    for accepts_drops in [true, false] {
        let mut driver = Driver::new();
        driver.sandbox.host.desktop.accepts_drops = accepts_drops;
        driver.click("?");
        assert_eq!(driver.find("Drop a file").is_some(), accepts_drops);
    }
}

#[test]
fn an_end_that_cannot_ask_saves_and_records_and_leaves_unsaved_work_to_be_recovered() {
    let workspace = Workspace::new();
    let [state, replay] = ["state.toml", "run.replay"].map(|name| workspace.folder.path().join(name));
    let mut driver = workspace.launch(|launch| {
        (launch.paused, launch.home) = (true, workspace.home());
        (launch.save, launch.record) = (Some(state.clone()), Some(replay.clone()));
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
    let mut driver = workspace.launch(|launch| launch.save = Some(workspace.path.clone()));
    driver.catch_up();
    change_unseen(&workspace, &theirs);
    let error = driver.sandbox.close(&|_| ()).unwrap_err().to_string();
    assert!(error.contains("工房 1-1.toml") && workspace.text() == theirs, "{error}");
    assert_eq!(Scene::load(&workspace.folder.path().join("工房 1-1.toml")).unwrap().bodies.len(), 5);
}

#[test]
fn the_state_in_the_scenes_own_file_has_no_override_and_no_comparison() {
    let workspace = Workspace::new();
    let mut driver = workspace.launch(|launch| {
        launch.origin.overrides = vec![("solver".into(), "lcp".into())];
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
