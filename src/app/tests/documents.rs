//! Saving the design, following its file, and never losing work.

use super::*;
use crate::app::Home;

pub(super) struct Workspace {
    pub folder: tempfile::TempDir,
    pub path: PathBuf,
}

impl Workspace {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("工房 1.toml");
        fs::write(&path, WORKSHOP).unwrap();
        Self { folder, path }
    }

    /// Runs it, with no home unless `adjust` gives it one.
    pub fn launch(&self, adjust: impl FnOnce(&mut Launch)) -> Driver {
        Driver::launch(Scene::load(&self.path).unwrap(), 1.0, |launch| {
            launch.origin = Origin::at(&self.path);
            adjust(launch);
        })
    }

    pub fn home(&self) -> Option<Home> {
        Some(Home::at(self.folder.path().join("home")))
    }

    pub fn open(&self) -> Driver {
        self.launch(|launch| (launch.paused, launch.home) = (true, self.home()))
    }

    /// Runs it with these `[world]` keys overridden, and with no home.
    pub fn overridden(&self, overrides: &[(&str, &str)]) -> Driver {
        let overrides = overrides.iter().map(|&(key, value)| (key.into(), value.into())).collect();
        self.launch(|launch| launch.origin.overrides = overrides)
    }

    pub fn edited(&self) -> Driver {
        let mut driver = self.open();
        driver.delete("crate");
        driver
    }

    pub fn text(&self) -> String {
        fs::read_to_string(&self.path).unwrap()
    }

    pub fn autosaves(&self) -> usize {
        let files = fs::read_dir(self.folder.path().join("home/autosave")).into_iter().flatten().map(Result::unwrap);
        files.filter(|file| file.path().extension().is_some_and(|extension| extension == "toml")).count()
    }
}

#[test]
fn a_save_is_of_the_design_keeps_the_comments_and_is_not_taken_for_a_change() {
    let workspace = Workspace::new();
    let mut driver = workspace.edited();
    driver.run_for(30);
    assert!(driver.sandbox.is_unsaved());
    driver.ctrl(Key::S);
    assert!(workspace.text().contains("# keep this"));
    assert!(!workspace.text().contains("crate"));
    assert!(workspace.text().contains("position = [1.8, 4, 0]"));
    assert!(workspace.text().contains("camera = { position = [0, 3, 12]") && !driver.sandbox.is_unsaved());
    driver.catch_up();
    assert_eq!(driver.sandbox.player.playback().step, 30);
    driver.ctrl(Key::Z);
    assert!(driver.sandbox.is_unsaved());

    driver.press_all(&["File", "Save the current state…"]);
    driver.wait_until(|sandbox| !sandbox.document.files.is_writing());
    let state = Scene::load(&driver.folder.path().join("state-1.toml")).unwrap();
    assert!(body(&state, "hand").def.velocity.length() > 1.0 && driver.sandbox.is_unsaved());
}

#[test]
fn quitting_or_opening_over_unsaved_work_asks_first() {
    let workspace = Workspace::new();
    let mut driver = workspace.edited();
    driver.ctrl(Key::Q);
    driver.tap(Key::R);
    driver.click("Cancel");
    driver.ctrl(Key::N);
    driver.tap(Key::Escape);
    assert!(!driver.sandbox.host.wants_to_quit && driver.sandbox.document.question.is_none());
    assert!(driver.bodies().len() == 4);
    driver.ctrl(Key::N);
    driver.press_all(&["Don't save"]);
    assert_eq!((driver.bodies().len(), workspace.text(), workspace.autosaves()), (1, WORKSHOP.to_owned(), 0));

    let mut driver = workspace.edited();
    driver.ctrl(Key::Q);
    driver.press_all(&["Save"]);
    driver.sandbox.close(&|_| ()).unwrap();
    assert!(driver.sandbox.host.wants_to_quit && !workspace.text().contains("crate") && workspace.autosaves() == 0);
}

#[test]
fn a_save_that_fails_says_why_and_neither_quits_nor_drops_the_work() {
    let mut driver = Driver::paused(WORKSHOP);
    driver.delete("crate");
    driver.ctrl(Key::Q);
    driver.press_all(&["Save"]);
    driver.enter(driver.folder.path().join("nowhere/a.toml").to_str().unwrap());
    assert!(driver.sandbox.notices.0[0].text.contains("no folder"));
    assert!(driver.sandbox.is_unsaved());
    assert!(!driver.sandbox.host.wants_to_quit);
}

#[test]
fn a_file_changed_by_an_editor_reloads_with_the_camera_kept_and_an_error_leaves_the_scene_running() {
    let workspace = Workspace::new();
    let mut driver = workspace.open();
    driver.drag(pos2(640.0, 100.0), pos2(700.0, 120.0));
    driver.run_for(5);
    let orbit = driver.orbit();
    fs::write(&workspace.path, WORKSHOP.replace("radius = 0.3", "radius = -1")).unwrap();
    driver.wait_until(|sandbox| sandbox.notices.0.iter().any(|notice| notice.text.contains("1.toml:28:")));
    assert_eq!((driver.sandbox.player.playback().step, driver.bodies().len()), (5, 5));
    driver.ctrl(Key::S);
    assert!(driver.find("Replace").is_some());
    assert!(workspace.text().contains("-1"), "the text must not be replaced unasked");
    driver.click("Cancel");

    // As editors do that write a new file and rename it.
    let draft = workspace.folder.path().join("draft");
    fs::write(&draft, WORKSHOP.replace("[-2, 3, 0]", "[-2, 7, 0]")).unwrap();
    fs::rename(&draft, &workspace.path).unwrap();
    let height = |sandbox: &Sandbox| Some(sandbox.player.snapshot.bodies.get(1)?.pose(1.0).position.y);
    driver.wait_until(|sandbox| height(sandbox) == Some(7.0));
    assert!(driver.orbit() == orbit && driver.sandbox.notices.0.is_empty() && !driver.sandbox.is_unsaved());
}

#[test]
fn a_change_on_disk_does_not_replace_unsaved_work_unasked() {
    let workspace = Workspace::new();
    let mut driver = workspace.edited();
    for (answer, bodies) in [("Keep mine", 4), ("Reload", 5)] {
        fs::write(&workspace.path, format!("# {answer}\n{WORKSHOP}")).unwrap();
        driver.wait_until(|sandbox| sandbox.document.question.is_some());
        driver.settle();
        driver.press_all(&[answer]);
        assert_eq!(driver.bodies().len(), bodies);
    }
}

#[test]
fn work_comes_back_after_a_crash_but_not_while_its_window_lives() {
    let workspace = Workspace::new();
    let mut crashing = workspace.edited();
    crashing.wait_until(|_| workspace.autosaves() == 1);
    assert!(workspace.open().find("Recover").is_none());
    let design = crashing.design();
    drop(crashing);
    assert!(workspace.open().find("Recover").is_some(), "an offer that is ignored comes again");
    let mut driver = workspace.open();
    driver.press_all(&["Recover"]);
    assert!(driver.design() == design && driver.sandbox.is_unsaved() && workspace.text() == WORKSHOP);
    driver.ctrl(Key::S);
    assert!(workspace.text().contains("# keep this") && !workspace.text().contains("crate"));
    assert!(workspace.autosaves() == 0);
}

#[test]
fn the_theme_the_snapping_and_recent_files_are_remembered() {
    let (workspace, other) = (Workspace::new(), Workspace::new());
    let mut driver = workspace.open();
    driver.press_all(&["View", "Light", "Arrange", "Snap"]);
    drop_path(&mut driver, &other.path);
    driver.catch_up();
    drop(driver);
    let driver = Driver::launch(Scene::default(), 1.0, |launch| launch.home = workspace.home());
    assert!(driver.context.theme() == egui::Theme::Light && !driver.sandbox.tools.options.gizmo.snap.is_on);
    assert_eq!(driver.sandbox.host.preferences.recent, [other.path, workspace.path]);
}

#[test]
fn a_window_with_a_watched_file_and_unsaved_work_goes_idle() {
    let workspace = Workspace::new();
    let mut driver = workspace.edited();
    driver.select("arm");
    driver.tap(Key::Num5);
    driver.move_to(pos2(640.0, 300.0));
    driver.wait_until(|sandbox| workspace.autosaves() == 1 && !sandbox.is_animating());
    (0..3).for_each(|_| driver.catch_up());
    assert!(!driver.context.has_requested_repaint());
}

#[test]
fn a_reload_keeps_what_the_command_line_set() {
    let workspace = Workspace::new();
    let mut driver = workspace.overridden(&[("rate", "30")]);
    driver.catch_up();
    fs::write(&workspace.path, format!("name = 'Again'\n{WORKSHOP}")).unwrap();
    driver.wait_until(|sandbox| sandbox.title() == "Again");
    assert_eq!(driver.world().settings.rate, 30.0);
}

/// Changes the file through a hard link in another folder, which its watcher does not see.
pub(super) fn change_unseen(workspace: &Workspace, text: &str) {
    let elsewhere = workspace.folder.path().join("elsewhere");
    fs::create_dir_all(&elsewhere).unwrap();
    fs::hard_link(&workspace.path, elsewhere.join("link")).unwrap();
    fs::write(elsewhere.join("link"), text).unwrap();
}

#[test]
fn a_save_checks_the_file_itself_and_keeps_a_change_that_the_watcher_missed() {
    let (workspace, theirs) = (Workspace::new(), format!("# Theirs\n{WORKSHOP}"));
    let mut driver = workspace.edited();
    driver.catch_up();
    change_unseen(&workspace, &theirs);
    driver.ctrl(Key::S);
    assert!(driver.find("The file has changed").is_some() && workspace.text() == theirs);
    let mine = workspace.folder.path().join("mine.toml");
    driver.enter(mine.to_str().unwrap());
    assert!(workspace.text() == theirs && Scene::load(&mine).unwrap().bodies.len() == 4);
    assert!(!driver.sandbox.is_unsaved());
}

#[test]
fn saves_in_quick_succession_are_not_taken_for_anothers() {
    let workspace = Workspace::new();
    let mut driver = workspace.edited();
    (0..3).for_each(|_| driver.perform(Action::Save));
    driver.catch_up();
    assert!(driver.sandbox.document.question.is_none() && !driver.sandbox.is_unsaved());
}

#[test]
fn recovered_work_does_not_replace_a_file_that_has_changed_since_the_crash() {
    let (workspace, newer) = (Workspace::new(), format!("# Newer\n{WORKSHOP}"));
    let mut crashing = workspace.edited();
    crashing.wait_until(|_| workspace.autosaves() == 1);
    drop(crashing);
    fs::write(&workspace.path, &newer).unwrap();

    let mut driver = workspace.open();
    driver.press_all(&["Recover"]);
    driver.wait_until(|sandbox| sandbox.document.question.is_some());
    driver.settle();
    driver.tap(Key::Escape);
    driver.ctrl(Key::S);
    assert!(driver.find("Replace").is_some() && workspace.text() == newer && driver.bodies().len() == 4);
}

#[test]
fn a_save_takes_the_edits_to_the_settings_but_no_override_and_no_comparison() {
    let workspace = Workspace::new();
    let mut driver = workspace.overridden(&[("solver", "lcp"), ("rate", "30")]);
    driver.tap(Key::V);
    driver.ctrl(Key::S);
    assert_eq!(workspace.text(), WORKSHOP);
    driver.sandbox.player.variants.focus = 2;
    driver.tap(Key::V);
    driver.ctrl(Key::S);
    assert_eq!(workspace.text(), WORKSHOP);

    driver.press_all(&["Stop at first hit", "No protection"]);
    driver.ctrl(Key::S);
    let wanted = crate::physics::Settings { ccd: crate::physics::Ccd::Off, ..Default::default() };
    assert_eq!((Scene::load(&workspace.path).unwrap().settings, driver.world().settings.rate), (wanted, 30.0));
    driver.ctrl(Key::Z);
    driver.ctrl(Key::S);
    assert_eq!(Scene::load(&workspace.path).unwrap().settings, Default::default());
}

#[test]
fn a_lesson_keeps_its_variants_whatever_is_overridden_and_when_its_comparison_ends() {
    let workspace = Workspace::new();
    let text = format!("{WORKSHOP}[[variant]]\nlabel = 'A'\n[[variant]]\nsolver = 'lcp'\n");
    fs::write(&workspace.path, &text).unwrap();
    let mut driver = workspace.overridden(&[("rate", "30")]);
    driver.ctrl(Key::S);
    assert_eq!(workspace.text(), text);
    driver.press_all(&["Rest when still"]);
    driver.ctrl(Key::S);
    let saved = Scene::load(&workspace.path).unwrap().variants;
    let settings = Vec::from_iter(saved.iter().map(|each| (each.settings.sleep, each.settings.rate)));
    assert_eq!(settings, [(false, 60.0), (true, 60.0)]);
    driver.tap(Key::V);
    driver.ctrl(Key::S);
    assert_eq!(Scene::load(&workspace.path).unwrap().variants, saved);
}
