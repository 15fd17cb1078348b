//! The command search.

use super::*;
use crate::app::input::{Dialog, shortcuts};
use crate::app::panels::Page;
use crate::app::tools::{Category, Piece, Preset, Structure, Tool};
use crate::app::viewport::{GROUPS, Overlay};
use crate::physics::Solver;
use crate::scene::builtin;

impl Driver {
    /// Leaves the search open.
    fn search(&mut self, query: &str) {
        if self.sandbox.panels.dialog.is_none() {
            self.ctrl(Key::K);
        }
        let select_all = |pressed| Event::Key {
            key: Key::A,
            physical_key: Some(Key::A),
            pressed,
            repeat: false,
            modifiers: Modifiers::COMMAND,
        };
        self.frame([select_all(true), select_all(false), Event::Text(query.into())]);
        (0..3).for_each(|_| self.frame([]));
    }

    fn run_command(&mut self, query: &str) {
        self.search(query);
        self.tap(Key::Enter);
        self.catch_up();
    }

    /// The texts on the first few lines under the field.
    fn best_matches(&self) -> Vec<&str> {
        let magnifier = lucide_icons::Icon::Search.unicode().to_string();
        let field = self.find_whole(&magnifier).unwrap();
        let lines = Rect::from_min_size(field.left_bottom() + vec2(-10.0, 8.0), vec2(540.0, 120.0));
        self.texts().filter(|(_, rect, _)| lines.contains(rect.center())).map(|(text, ..)| text).collect()
    }
}

#[test]
fn every_shortcut_is_found_by_its_meaning_and_shows_its_keys() {
    let mut driver = Driver::paused(CUBES);
    for shortcut in shortcuts().filter(|shortcut| shortcut.action != Action::Toggle(Dialog::Search)) {
        driver.search(shortcut.meaning);
        let keys = crate::app::input::keys_of(&shortcut.action).unwrap();
        assert!(driver.best_matches().contains(&keys), "{}: {:?}", shortcut.meaning, driver.best_matches());
    }
}

#[test]
fn every_scene_lesson_overlay_and_spawnable_thing_is_found_by_its_name() {
    let mut driver = Driver::paused(CUBES);
    let scenes = builtin::ALL.iter().map(|scene| scene.title);
    let overlays = GROUPS.iter().flat_map(|group| group.entries).map(|(_, name, _)| *name);
    let presets = Preset::MATTER.into_iter().chain(Preset::FIELDS).map(|(_, name, _)| name);
    let solids = Structure::ALL.map(|(_, name, _)| name).into_iter().chain(Piece::ALL.map(|(_, name, _)| name));
    for name in scenes.chain(overlays).chain(presets).chain(solids) {
        driver.search(name);
        assert!(driver.best_matches().contains(&name), "{name}: {:?}", driver.best_matches());
    }
}

#[test]
fn enter_runs_the_best_match_and_typing_fires_no_shortcut() {
    let mut driver = Driver::paused(CUBES);
    driver.run_command("spawn honey");
    let spawner = driver.sandbox.tools.options.spawner;
    assert_eq!(
        (driver.sandbox.tools.tool, spawner.category, spawner.matter),
        (Tool::Spawn, Category::Matter, Preset::Honey)
    );
    driver.run_command("bvh");
    assert!(driver.sandbox.viewport.overlays.has(Overlay::Tree));
    driver.run_command("LCP solver");
    assert_eq!(driver.sandbox.player.variants.settings().solver, Solver::Lcp);
    driver.run_command("triggers");
    assert!(driver.sandbox.panels.page == Page::Experiment && driver.find("Add a trigger").is_some());
    driver.run_command("gallery");
    assert_eq!(driver.sandbox.panels.dialog, Some(Dialog::Gallery));

    let mut driver = Driver::paused(CUBES);
    driver.ctrl(Key::K);
    driver.frame([key_event(Key::Space, true), Event::Text(" ".into()), key_event(Key::Space, false)]);
    assert!(driver.sandbox.player.is_paused());
    driver.run_command("wrecking");
    assert!(driver.sandbox.title().starts_with("Wrecking"), "{}", driver.sandbox.title());
}

#[test]
fn the_button_opens_it_and_the_arrows_or_a_click_choose_another_match() {
    let mut driver = Driver::paused(CUBES);
    driver.click("Search");
    driver.search("tool");
    [Key::ArrowDown, Key::ArrowDown, Key::ArrowDown, Key::ArrowUp, Key::Enter]
        .into_iter()
        .for_each(|key| driver.tap(key));
    assert_eq!((driver.sandbox.tools.tool, driver.sandbox.panels.dialog), (Tool::Shoot, None));
    driver.search("tool");
    driver.click("Knife");
    assert_eq!((driver.sandbox.tools.tool, driver.sandbox.panels.dialog), (Tool::Knife, None));
}

#[test]
fn what_cannot_be_done_or_is_not_there_does_nothing_and_esc_keeps_the_selection() {
    let mut driver = Driver::selecting("crate");
    for (query, answer) in [("equal cost", "This cannot be done"), ("zzz시소", "Nothing matches")] {
        driver.run_command(query);
        assert!(driver.find(answer).is_some() && driver.sandbox.panels.dialog == Some(Dialog::Search), "{query}");
    }
    driver.tap(Key::Escape);
    assert_eq!((driver.sandbox.panels.dialog, driver.sandbox.editor.selection.count()), (None, 1));
    driver.run_command("delete");
    assert_eq!(driver.design().bodies.len(), 4);
}

#[test]
fn it_finds_materials_and_surroundings_by_everyday_words() {
    let mut driver = Driver::paused(CUBES);
    driver.run_command("ice");
    let tools = &driver.sandbox.tools;
    assert_eq!((tools.tool, tools.options.spawner.template.material.name), (Tool::Spawn, "Ice"));
    driver.run_command("background meadow");
    assert_eq!(driver.design().surroundings, crate::scene::Surroundings::Meadow);
}
