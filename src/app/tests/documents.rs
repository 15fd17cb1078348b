//! Saving the design, following its file, and never losing work.

use std::fs;
use std::path::PathBuf;

use super::scenes::drop_path;
use super::user::{WORKSHOP, body};
use super::*;

pub(super) struct Desk {
    pub folder: tempfile::TempDir,
    pub path: PathBuf,
}

impl Desk {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("工房 1.toml");
        fs::write(&path, WORKSHOP).unwrap();
        Self { folder, path }
    }

    pub fn open(&self) -> Driver {
        Driver::on_file(&self.path, &self.folder.path().join("home"))
    }

    /// With the crate deleted.
    pub fn edited(&self) -> Driver {
        let mut driver = self.open();
        driver.select("crate");
        driver.tap(Key::Delete);
        driver
    }

    pub fn text(&self) -> String {
        fs::read_to_string(&self.path).unwrap()
    }

    pub fn autosaves(&self) -> usize {
        let files = fs::read_dir(self.folder.path().join("home/autosave")).into_iter().flatten();
        files
            .filter(|file| file.as_ref().unwrap().path().extension().is_some_and(|extension| extension == "toml"))
            .count()
    }
}

#[test]
fn a_save_is_of_the_design_keeps_the_comments_and_is_not_taken_for_a_change() {
    let desk = Desk::new();
    let mut driver = desk.edited();
    driver.run_for(30);
    assert!(driver.sandbox.is_unsaved());
    driver.ctrl(Key::S);
    assert!(
        desk.text().contains("# keep this")
            && !desk.text().contains("crate")
            && desk.text().contains("position = [1.8, 4, 0]")
    );
    assert!(desk.text().contains("camera = { position = [0, 3, 12]") && !driver.sandbox.is_unsaved());
    driver.catch_up();
    assert_eq!(driver.sandbox.player.playback().step, 30);
    driver.ctrl(Key::Z);
    assert!(driver.sandbox.is_unsaved());

    driver.press_all(&["File", "Save the current state…"]);
    driver.wait_until(|sandbox| !sandbox.files.is_saving());
    let state = Scene::load(&driver.folder.path().join("state-1.toml")).unwrap();
    assert!(body(&state, "hand").def.velocity.length() > 1.0 && driver.sandbox.is_unsaved());
}

#[test]
fn quitting_or_opening_over_unsaved_work_asks_first() {
    let desk = Desk::new();
    let mut driver = desk.edited();
    driver.ctrl(Key::Q);
    driver.tap(Key::R);
    driver.click("Cancel");
    driver.ctrl(Key::N);
    driver.tap(Key::Escape);
    assert!(!driver.sandbox.wants_to_quit && driver.sandbox.question.is_none() && driver.bodies().len() == 4);
    driver.ctrl(Key::N);
    driver.press_all(&["Don't save"]);
    assert_eq!((driver.bodies().len(), desk.text(), desk.autosaves()), (1, WORKSHOP.to_owned(), 0));

    let mut driver = desk.edited();
    driver.ctrl(Key::Q);
    driver.press_all(&["Save"]);
    driver.sandbox.close(&|_| ()).unwrap();
    assert!(driver.sandbox.wants_to_quit && !desk.text().contains("crate") && desk.autosaves() == 0);
}

#[test]
fn a_save_that_fails_says_why_and_neither_quits_nor_drops_the_work() {
    let mut driver = Driver::paused(WORKSHOP);
    driver.select("crate");
    driver.tap(Key::Delete);
    driver.ctrl(Key::Q);
    driver.press_all(&["Save"]);
    driver.enter(driver.folder.path().join("nowhere/a.toml").to_str().unwrap());
    assert!(
        driver.sandbox.notices.0[0].text.contains("no folder")
            && driver.sandbox.is_unsaved()
            && !driver.sandbox.wants_to_quit
    );
}

#[test]
fn a_file_changed_by_an_editor_reloads_with_the_camera_kept_and_an_error_leaves_the_scene_running() {
    let desk = Desk::new();
    let mut driver = desk.open();
    driver.drag(egui::pos2(640.0, 100.0), egui::pos2(700.0, 120.0));
    driver.run_for(5);
    let orbit = driver.sandbox.orbit;
    fs::write(&desk.path, WORKSHOP.replace("radius = 0.3", "radius = -1")).unwrap();
    driver.wait_until(|sandbox| sandbox.notices.0.iter().any(|notice| notice.text.contains("1.toml:28:")));
    assert_eq!((driver.sandbox.player.playback().step, driver.bodies().len()), (5, 5));
    driver.ctrl(Key::S);
    assert!(driver.find("Replace").is_some() && desk.text().contains("-1"), "the text must not be replaced unasked");
    driver.click("Cancel");

    // As editors do that write a new file and rename it.
    let draft = desk.folder.path().join("draft");
    fs::write(&draft, WORKSHOP.replace("[-2, 3, 0]", "[-2, 7, 0]")).unwrap();
    fs::rename(&draft, &desk.path).unwrap();
    driver.wait_until(|sandbox| {
        sandbox.player.snapshot.bodies.get(1).is_some_and(|body| body.pose(1.0).position.y == 7.0)
    });
    assert!(driver.sandbox.orbit == orbit && driver.sandbox.notices.0.is_empty() && !driver.sandbox.is_unsaved());
}

#[test]
fn a_change_on_disk_does_not_replace_unsaved_work_unasked() {
    let desk = Desk::new();
    let mut driver = desk.edited();
    for (answer, bodies) in [("Keep mine", 4), ("Reload", 5)] {
        fs::write(&desk.path, format!("# {answer}\n{WORKSHOP}")).unwrap();
        driver.wait_until(|sandbox| sandbox.question.is_some());
        driver.settle();
        driver.press_all(&[answer]);
        assert_eq!(driver.bodies().len(), bodies);
    }
}

#[test]
fn work_comes_back_after_a_crash_but_not_while_its_window_lives() {
    let desk = Desk::new();
    let mut crashing = desk.edited();
    crashing.wait_until(|_| desk.autosaves() == 1);
    assert!(desk.open().find("Recover").is_none());
    let design = crashing.design();
    drop(crashing);

    assert!(desk.open().find("Recover").is_some(), "an offer that is ignored comes again");
    let mut driver = desk.open();
    driver.press_all(&["Recover"]);
    assert!(driver.design() == design && driver.sandbox.is_unsaved() && desk.text() == WORKSHOP);
    driver.ctrl(Key::S);
    assert!(desk.text().contains("# keep this") && !desk.text().contains("crate") && desk.autosaves() == 0);
}

#[test]
fn the_theme_the_snapping_and_recent_files_are_remembered() {
    let (desk, other) = (Desk::new(), Desk::new());
    let mut driver = desk.open();
    driver.press_all(&["File", "Light", "Arrange", "Snap"]);
    drop_path(&mut driver, &other.path);
    driver.catch_up();
    drop(driver);
    let driver = Driver::launch(Scene::default(), 1.0, |launch| {
        launch.home = Some(crate::app::Home::at(desk.folder.path().join("home")))
    });
    assert!(driver.context.theme() == egui::Theme::Light && !driver.sandbox.editor.gizmo.snap.is_on);
    assert_eq!(driver.sandbox.preferences.recent, [other.path, desk.path]);
}

#[test]
fn a_window_with_a_watched_file_and_unsaved_work_goes_idle() {
    let desk = Desk::new();
    let mut driver = desk.edited();
    driver.select("arm");
    driver.tap(Key::Num5);
    driver.move_to(egui::pos2(640.0, 300.0));
    driver.wait_until(|sandbox| desk.autosaves() == 1 && !sandbox.is_animating());
    (0..3).for_each(|_| driver.catch_up());
    assert!(!driver.context.has_requested_repaint());
}

#[test]
fn a_reload_keeps_what_the_command_line_set() {
    let desk = Desk::new();
    let mut driver = Driver::launch(Scene::load(&desk.path).unwrap(), 1.0, |launch| {
        launch.origin = Origin { overrides: vec![("rate".into(), "30".into())], ..Origin::at(&desk.path) };
    });
    driver.catch_up();
    fs::write(&desk.path, format!("name = 'Again'\n{WORKSHOP}")).unwrap();
    driver.wait_until(|sandbox| sandbox.title == "Again");
    assert_eq!(driver.world().settings.rate, 30.0);
}

/// Changes the file through a hard link in another folder, which its watcher does not see.
pub(super) fn change_unseen(desk: &Desk, text: &str) {
    let elsewhere = desk.folder.path().join("elsewhere");
    fs::create_dir_all(&elsewhere).unwrap();
    fs::hard_link(&desk.path, elsewhere.join("link")).unwrap();
    fs::write(elsewhere.join("link"), text).unwrap();
}

#[test]
fn a_save_checks_the_file_itself_and_keeps_a_change_that_the_watcher_missed() {
    let (desk, theirs) = (Desk::new(), format!("# Theirs\n{WORKSHOP}"));
    let mut driver = desk.edited();
    driver.catch_up();
    change_unseen(&desk, &theirs);
    driver.ctrl(Key::S);
    assert!(driver.find("The file has changed").is_some() && desk.text() == theirs);
    let mine = desk.folder.path().join("mine.toml");
    driver.enter(mine.to_str().unwrap());
    assert!(desk.text() == theirs && Scene::load(&mine).unwrap().bodies.len() == 4 && !driver.sandbox.is_unsaved());
}

#[test]
fn saves_in_quick_succession_are_not_taken_for_anothers() {
    let desk = Desk::new();
    let mut driver = desk.edited();
    (0..3).for_each(|_| driver.sandbox.perform(crate::app::action::Action::Keep));
    driver.catch_up();
    assert!(driver.sandbox.question.is_none() && !driver.sandbox.is_unsaved());
}

#[test]
fn recovered_work_does_not_replace_a_file_that_has_changed_since_the_crash() {
    let (desk, newer) = (Desk::new(), format!("# Newer\n{WORKSHOP}"));
    let mut crashing = desk.edited();
    crashing.wait_until(|_| desk.autosaves() == 1);
    drop(crashing);
    fs::write(&desk.path, &newer).unwrap();

    let mut driver = desk.open();
    driver.press_all(&["Recover"]);
    driver.wait_until(|sandbox| sandbox.question.is_some());
    driver.settle();
    driver.tap(Key::Escape);
    driver.ctrl(Key::S);
    assert!(driver.find("Replace").is_some() && desk.text() == newer && driver.bodies().len() == 4);
}

#[test]
fn a_save_takes_the_edits_to_the_settings_but_no_override_and_no_comparison() {
    let desk = Desk::new();
    let mut driver = Driver::launch(Scene::load(&desk.path).unwrap(), 1.0, |launch| {
        let overrides = vec![("solver".into(), "lcp".into()), ("rate".into(), "30".into())];
        launch.origin = Origin { overrides, ..Origin::at(&desk.path) };
    });
    driver.tap(Key::V);
    driver.ctrl(Key::S);
    assert_eq!(desk.text(), WORKSHOP);
    driver.sandbox.player.variants.focus = 2;
    driver.tap(Key::V);
    driver.ctrl(Key::S);
    assert_eq!(desk.text(), WORKSHOP);

    driver.press_all(&["toi", "off"]);
    driver.ctrl(Key::S);
    let wanted = crate::physics::Settings { ccd: crate::physics::Ccd::Off, ..Default::default() };
    assert_eq!((Scene::load(&desk.path).unwrap().settings, driver.world().settings.rate), (wanted, 30.0));
    driver.ctrl(Key::Z);
    driver.ctrl(Key::S);
    assert_eq!(Scene::load(&desk.path).unwrap().settings, Default::default());
}

#[test]
fn a_lesson_keeps_its_variants_whatever_is_overridden_and_when_its_comparison_ends() {
    let (desk, text) = (Desk::new(), format!("{WORKSHOP}[[variant]]\nlabel = 'A'\n[[variant]]\nsolver = 'lcp'\n"));
    fs::write(&desk.path, &text).unwrap();
    let mut driver = Driver::launch(Scene::load(&desk.path).unwrap(), 1.0, |launch| {
        launch.origin = Origin { overrides: vec![("rate".into(), "30".into())], ..Origin::at(&desk.path) };
    });
    driver.ctrl(Key::S);
    assert_eq!(desk.text(), text);
    driver.press_all(&["Sleep"]);
    driver.ctrl(Key::S);
    let saved = Scene::load(&desk.path).unwrap().variants;
    assert_eq!(
        saved.iter().map(|each| (each.settings.sleep, each.settings.rate)).collect::<Vec<_>>(),
        [(false, 60.0), (true, 60.0)]
    );
    driver.tap(Key::V);
    driver.ctrl(Key::S);
    assert_eq!(Scene::load(&desk.path).unwrap().variants, saved);
}
