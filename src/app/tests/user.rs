//! What a user does to edit a scene, in terms of the driver's clicks and keys.

use super::*;
use crate::app::document::FileJobs;
use crate::scene::{SceneBody, Stage};

impl Driver {
    pub(super) fn paused(scene: &str) -> Self {
        Self::launch(Scene::parse(scene, "scene").unwrap(), 1.0, |launch| launch.paused = true)
    }

    /// The workshop, paused after some steps.
    pub(super) fn workshop_after(steps: usize) -> Self {
        let mut driver = Self::paused(WORKSHOP);
        driver.run_for(steps);
        driver
    }

    /// The workshop, paused, with the things that match `query` selected.
    pub(super) fn selecting(query: &str) -> Self {
        let mut driver = Self::paused(WORKSHOP);
        driver.select(query);
        driver
    }

    /// Draws frames until the panels show all that has been asked for.
    pub(super) fn catch_up(&mut self) {
        let is_idle = |files: &FileJobs| !files.is_loading() && !files.is_saving_design();
        self.wait_until(|sandbox| sandbox.player.progress == 1.0 && is_idle(&sandbox.document.files));
        self.settle();
    }

    pub(super) fn hold(&mut self, modifiers: Modifiers) {
        self.modifiers = modifiers;
        self.frame([Event::ModifiersChanged(modifiers)]);
    }

    pub(super) fn chord(&mut self, modifiers: Modifiers, key: Key) {
        let event = |pressed| Event::Key { key, physical_key: Some(key), pressed, repeat: false, modifiers };
        self.frame([true, false].map(event));
        self.catch_up();
    }

    pub(super) fn ctrl(&mut self, key: Key) {
        self.chord(Modifiers::COMMAND, key);
    }

    pub(super) fn click_on(&mut self, position: DVec3) {
        self.click_at(self.place_of(position));
        self.catch_up();
    }

    pub(super) fn press_all(&mut self, texts: &[&str]) {
        for text in texts {
            self.click(text);
            self.catch_up();
        }
    }

    pub(super) fn drag(&mut self, from: Pos2, to: Pos2) {
        self.press_at(from);
        [0.5, 1.0].into_iter().for_each(|share| self.move_to(from.lerp(to, share)));
        self.set_button(false);
        self.catch_up();
    }

    /// Replaces what is in the field that has the keyboard, and presses Enter.
    pub(super) fn enter(&mut self, text: &str) {
        self.ctrl(Key::A);
        self.frame([Event::Text(text.into())]);
        self.tap(Key::Enter);
        self.catch_up();
    }

    /// One of the fields on the line of the inspector that starts with `label`.
    pub(super) fn field(&self, label: &str, index: usize) -> Pos2 {
        let line = self.find(label).unwrap_or_else(|| panic!("`{label}` is not shown"));
        let is_beside = |rect: &Rect| rect.left() > line.right() && (rect.center().y - line.center().y).abs() < 8.0;
        let beside = self.texts().map(|(_, rect, _)| rect).filter(is_beside);
        beside.map(|rect| rect.center()).nth(index).unwrap_or(line.left_center() + Vec2::X * 150.0)
    }

    /// Types into the fields of a line, from the first on.
    pub(super) fn fill(&mut self, label: &str, texts: &[&str]) {
        for (index, text) in texts.iter().enumerate() {
            self.click_at(self.field(label, index));
            self.enter(text);
        }
    }

    pub(super) fn select(&mut self, query: &str) {
        self.ctrl(Key::F);
        self.enter(query);
    }

    pub(super) fn delete(&mut self, query: &str) {
        self.select(query);
        self.tap(Key::Delete);
    }

    pub(super) fn design(&self) -> Scene {
        self.sandbox.editor.scene(&self.sandbox.player)
    }

    pub(super) fn world(&mut self) -> Scene {
        self.ask(|run| run.to_scene(0))
    }

    pub(super) fn run_for(&mut self, steps: usize) {
        (0..steps).for_each(|_| self.perform(Action::Step));
        self.catch_up();
    }

    /// The worst of the world's joints, in metres or radians.
    pub(super) fn joint_error(&mut self) -> f32 {
        let worst = |stage: &Stage| stage.world.joints().flat_map(|joint| joint.errors()).fold(0.0, f32::max);
        self.sandbox.player.ask(worst).recv().unwrap()
    }
}

pub(super) fn body<'a>(scene: &'a Scene, name: &str) -> &'a SceneBody {
    scene.bodies.iter().find(|body| body.name == name).unwrap_or_else(|| panic!("there is no `{name}`"))
}

/// A floor, a ball that falls on it, and an arm that swings from a post, with a hand that hangs from the arm.
pub(super) const WORKSHOP: &str = r#"# A workshop
camera = { position = [0, 3, 12], target = [0, 1.5, 0] }

[[body]]
name = "floor" # keep this
kind = "static"
shape = { type = "box", size = [200, 2, 200] }
position = [0, -1, 0]

[[body]]
name = "crate"
shape = { type = "box", size = [1, 1, 1] }
position = [-2, 3, 0]

[[body]]
name = "post"
kind = "static"
shape = { type = "box", size = [0.4, 0.4, 0.4] }
position = [1, 4, 0]

[[body]]
name = "arm"
shape = { type = "box", size = [1, 0.3, 0.3] }
position = [1.8, 4, 0]

[[body]]
name = "hand"
shape = { type = "sphere", radius = 0.3 }
position = [2.7, 4, 0]

[[joint]]
name = "shoulder"
type = "hinge"
bodies = ["post", "arm"]
anchor = [1, 4, 0]
axis = [0, 0, 1]

[[joint]]
name = "wrist"
type = "ball"
bodies = ["arm", "hand"]
anchor = [2.35, 4, 0]
"#;
