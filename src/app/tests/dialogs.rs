//! The system's file dialog, played by the test.

use std::sync::mpsc::{self, Receiver, Sender};

use super::documents::Workspace;
use super::*;

/// Returns, for each dialog that is opened, the way to answer it.
fn give_dialog(driver: &mut Driver) -> Receiver<Sender<Option<PathBuf>>> {
    let (opened, dialogs) = mpsc::channel();
    driver.sandbox.document.files.exports = None;
    driver.sandbox.host.desktop.file_dialog = Some(Box::new(move |_| {
        let (reply, answer) = mpsc::channel();
        opened.send(reply).unwrap();
        answer
    }));
    dialogs
}

#[test]
fn nothing_changes_the_scene_behind_the_dialog() {
    let (workspace, mut driver) = (Workspace::new(), Driver::paused(CUBES));
    let dialogs = give_dialog(&mut driver);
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
    let mut driver = Driver::paused(CUBES);
    let dialogs = give_dialog(&mut driver);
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
    let mut driver = Driver::paused(CUBES);
    let dialogs = give_dialog(&mut driver);
    driver.ctrl(Key::S);
    driver.frame([Event::WindowFocused(false)]);
    dialogs.try_recv().unwrap().send(None).unwrap();
    driver.settle();
    assert!(driver.sandbox.document.question.is_none() && driver.find("No file was chosen").is_some());
}

#[test]
fn an_export_that_waits_for_its_path_survives_quitting() {
    let mut driver = Driver::paused(CUBES);
    let _dialogs = give_dialog(&mut driver);
    driver.press_all(&["File", "Replay…"]);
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
