//! The sandbox, driven by the input that a window would give it.

mod arranging;
mod building;
mod dialogs;
mod documents;
mod editing;
mod experiments;
mod hands;
mod invitations;
mod keys;
mod kit;
mod lab;
mod links;
mod machines;
mod matter;
mod matter_edits;
mod pixels;
mod routing;
mod scenes;
mod search;
mod slow_steps;
mod study;
mod touch;
mod transmissions;
mod user;
mod wording;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use egui::epaint::ClippedShape;
use egui::{
    Context, Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, TexturesDelta, Vec2, ViewportId, pos2, vec2,
};
use glam::{DVec3, Vec3};

use self::scenes::drop_path;
use self::user::{WORKSHOP, body};
use super::editor::EditAction;
use super::input::Action;
use super::sandbox::Sandbox;
use super::viewport::{Composition, Orbit};
use super::{Launch, Origin};
use crate::lab::{Command, Control, Replay, Run};
use crate::physics::BodyDef;
use crate::platform::Desktop;
use crate::render::Quality;
use crate::scene::{Scene, Tag};

/// A floor, and three cubes in a row across the view.
const CUBES: &str = r#"
    name = "Cubes"
    camera = { position = [0, 3, 12], target = [0, 0.5, 0] }
    body = [{ kind = "static", shape = { type = "box", size = [200, 2, 200] }, position = [0, -1, 0] }]
    grid = [{ count = [3, 1, 1], gap = 2, shape = { type = "box", size = [1, 1, 1] } }]
"#;
const MIDDLE_CUBE: DVec3 = DVec3::new(0.0, 0.5, 0.0);

struct Driver {
    sandbox: Sandbox,
    folder: tempfile::TempDir,
    context: Context,
    /// The window's size in pixels, and how many of them make a point.
    pixels: Vec2,
    scale: f32,
    time: f64,
    /// The seconds from one frame to the next.
    frame_time: f64,
    place: Pos2,
    modifiers: Modifiers,
    clipboard: String,
    /// Whether each frame and action is followed by a wait for the replies to its edits.
    awaits_edits: bool,
    /// The panels of the last frame, and the textures of all frames.
    shapes: Vec<ClippedShape>,
    textures: TexturesDelta,
    /// The controls of the last frame, once the context has been asked for its accessibility tree.
    controls: Vec<(Rect, String)>,
}

impl Driver {
    fn new() -> Self {
        Self::playing(CUBES, 1.0)
    }

    fn playing(scene: &str, scale: f32) -> Self {
        Self::launch(Scene::parse(scene, "scene").unwrap(), scale, |_| {})
    }

    /// It has no home, and so remembers nothing, unless `adjust` gives it one.
    fn launch(scene: Scene, scale: f32, adjust: impl FnOnce(&mut Launch)) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut launch = Launch {
            replay: scene.into(),
            origin: Origin::default(),
            link: None,
            home: None,
            quality: None,
            paused: false,
            save: None,
            record: None,
            exports: Some(folder.path().to_owned()),
        };
        adjust(&mut launch);
        let context = Context::default();
        let mut driver = Self {
            sandbox: Sandbox::new(&context, launch, Desktop::default(), Quality::Light).unwrap(),
            folder,
            context,
            pixels: Vec2::new(1280.0, 720.0) * scale,
            scale,
            time: 0.0,
            frame_time: 1.0 / 60.0,
            place: Pos2::ZERO,
            modifiers: Modifiers::NONE,
            clipboard: String::new(),
            awaits_edits: true,
            shapes: Vec::new(),
            textures: TexturesDelta::default(),
            controls: Vec::new(),
        };
        driver.settle();
        driver
    }

    fn frame(&mut self, events: impl IntoIterator<Item = Event>) {
        self.frame_with(RawInput { events: events.into_iter().collect(), ..RawInput::default() });
    }

    fn frame_with(&mut self, mut input: RawInput) {
        self.time += self.frame_time;
        input.time = Some(self.time);
        input.screen_rect = Some(Rect::from_min_size(Pos2::ZERO, self.pixels / self.scale));
        input.viewports.entry(ViewportId::ROOT).or_default().native_pixels_per_point = Some(self.scale);
        let output = self.sandbox.frame(input);
        for command in output.platform_output.commands {
            if let egui::OutputCommand::CopyText(text) = command {
                self.clipboard = text;
            }
        }
        self.controls = output.platform_output.accesskit_update.map(wording::controls).unwrap_or_default();
        self.shapes = output.shapes;
        self.textures.append(output.textures_delta);
        self.await_edits();
    }

    fn perform(&mut self, action: Action) {
        self.sandbox.perform(action);
        self.await_edits();
    }

    fn await_edits(&mut self) {
        while self.awaits_edits && self.sandbox.catch_up() {
            std::thread::yield_now();
        }
    }

    fn settle(&mut self) {
        (0..20).for_each(|_| self.frame([]));
    }

    fn wait_until(&mut self, condition: impl Fn(&Sandbox) -> bool) {
        let start = Instant::now();
        self.frame([]);
        while !(self.sandbox.player.is_up_to_date() && condition(&self.sandbox)) {
            assert!(start.elapsed() < Duration::from_secs(60), "the condition never came true");
            std::thread::sleep(Duration::from_millis(2));
            self.frame([]);
        }
    }

    fn move_to(&mut self, place: Pos2) {
        self.place = place;
        self.frame([Event::PointerMoved(place)]);
    }

    fn button_event(&self, button: PointerButton, pressed: bool) -> Event {
        Event::PointerButton { pos: self.place, button, pressed, modifiers: self.modifiers }
    }

    fn set_button(&mut self, pressed: bool) {
        self.frame([self.button_event(PointerButton::Primary, pressed)]);
    }

    fn press_at(&mut self, place: Pos2) {
        self.move_to(place);
        self.set_button(true);
    }

    fn click_at(&mut self, place: Pos2) {
        self.press_at(place);
        self.set_button(false);
        self.settle();
    }

    fn click(&mut self, text: &str) {
        let found = self.find_whole(text).or(self.find(text));
        self.click_at(found.unwrap_or_else(|| panic!("`{text}` is not shown")).center());
    }

    fn tap(&mut self, key: Key) {
        self.frame(taps(key));
    }

    fn step(&mut self, steps: usize) {
        (0..steps).for_each(|_| self.tap(Key::Period));
        self.wait_until(|sandbox| sandbox.player.progress == 1.0);
    }

    /// The count of lines in the view, and each body's colour and whether it is a ghost.
    fn look(&self) -> (usize, Vec<([u8; 3], bool)>) {
        let picture = self.sandbox.viewport.composition.picture(0, &[]);
        let solids = picture.solids.chain(picture.extras).map(|solid| (solid.color, solid.is_ghost));
        (self.composition().lines[0].len(), solids.collect())
    }

    fn scroll(&mut self, notches: f32) {
        let (unit, phase, source) = (egui::MouseWheelUnit::Line, egui::TouchPhase::Move, egui::MouseWheelSource::Wheel);
        let delta = Vec2::new(0.0, notches);
        self.frame([Event::MouseWheel { unit, delta, phase, source, modifiers: Modifiers::NONE }]);
    }

    /// Every text in the panels, with its place and the rectangle that clips it.
    fn texts(&self) -> impl Iterator<Item = (&str, Rect, Rect)> {
        self.shapes.iter().filter_map(|clipped| match &clipped.shape {
            egui::Shape::Text(text) => Some((text.galley.text(), text.visual_bounding_rect(), clipped.clip_rect)),
            _ => None,
        })
    }

    /// The topmost text that starts with `start`.
    fn find(&self, start: &str) -> Option<Rect> {
        self.texts().filter(|(text, ..)| text.starts_with(start)).last().map(|(_, rect, _)| rect)
    }

    fn find_whole(&self, whole: &str) -> Option<Rect> {
        self.texts().filter(|(text, ..)| *text == whole).last().map(|(_, rect, _)| rect)
    }

    /// Where the renderer draws a position, in points.
    fn place_of(&self, position: DVec3) -> Pos2 {
        self.place_in(0, position)
    }

    fn place_in(&self, pane: usize, position: DVec3) -> Pos2 {
        let panes = &self.sandbox.viewport.composition.panes;
        let pixel = panes.camera(self.sandbox.viewport.orbit.camera()).project(position, panes.size() * self.scale);
        panes.rects[pane].min + Vec2::new(pixel.x, pixel.y) / self.scale
    }

    fn orbit(&self) -> Orbit {
        self.sandbox.viewport.orbit
    }

    fn composition(&self) -> &Composition {
        &self.sandbox.viewport.composition
    }

    /// Waits for something of the run, once it has handled all that it has been sent.
    fn ask<T: Send + 'static>(&mut self, read: impl FnOnce(&Run) -> T + Send + 'static) -> T {
        self.sandbox.player.simulation.ask(read).recv().unwrap()
    }

    fn id(&self, index: usize) -> Tag {
        self.sandbox.player.snapshot.bodies[index].tag.unwrap()
    }

    /// The bodies, once the simulation has handled all that it has been sent.
    fn bodies(&mut self) -> Vec<BodyDef> {
        self.world().bodies.into_iter().map(|body| body.def).collect()
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        self.textures.clear();
    }
}

fn key_event(key: Key, pressed: bool) -> Event {
    Event::Key { key, physical_key: Some(key), pressed, repeat: false, modifiers: Modifiers::NONE }
}

fn taps(key: Key) -> [Event; 2] {
    [true, false].map(|pressed| key_event(key, pressed))
}
