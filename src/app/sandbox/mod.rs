//! The whole sandbox but its window: input in, a frame of the overlay out.

mod actions;
mod document;
mod editing;
mod prompt;
mod quitting;
mod storage;

use std::path::PathBuf;

use egui::{Context, CursorIcon, Event, FullOutput, Order, Pos2, RawInput, Rect};
use glam::{Vec2, Vec3};

pub(super) use self::document::Question;
use self::document::{Document, Next};
pub(super) use self::prompt::{Prompt, Purpose};
use super::action::Action;
use super::chase::Chase;
use super::desk::{Autosave, Orphan, Preferences};
use super::desktop::Desktop;
use super::editor::Editor;
use super::exports::{Clip, Product};
use super::files::{Files, Opened, Origin, Source};
use super::keyboard::Keyboard;
use super::layout::{Layout, Panes};
use super::marks::{self, Marks, hand};
use super::notices::Notices;
use super::orbit::Orbit;
use super::panels::{self, Overlay};
use super::passes::Passes;
use super::player::Player;
use super::pointer::{Pointer, Reach};
use super::sight::{Composition, Sight};
use super::tools::{Tool, Tools};
use super::{AppError, Launch, floor};
use crate::lab::Hit;
use crate::physics::Detection;
use crate::render::{Quality, Ray};

pub(super) struct Sandbox {
    pub title: String,
    pub player: Player,
    pub editor: Editor,
    pub document: Document,
    pub question: Option<Question>,
    /// Work that a crash left, while it is on offer.
    pub orphan: Option<Orphan>,
    pub preferences: Preferences,
    pub orbit: Orbit,
    pub pointer: Pointer,
    pub tools: Tools,
    pub notices: Notices,
    pub overlay: Overlay,
    pub marks: Marks,
    pub layout: Layout,
    /// What the last frame put in the views.
    pub composition: Composition,
    /// Set while one is being recorded.
    pub clip: Option<Clip>,
    pub quality: Quality,
    /// Of the last frame, in seconds.
    pub time: f64,
    pub wants_to_quit: bool,
    pub wants_to_paste: bool,
    autosave: Autosave,
    /// The file of the preferences, and what was last read from it or written to it.
    remembered: Option<(PathBuf, Preferences)>,
    context: Context,
    pub desktop: Desktop,
    passes: Passes,
    /// Whether a menu was open when the last pass began.
    had_popup: bool,
    keyboard: Keyboard,
    chase: Chase,
    pub files: Files,
    save_path: Option<PathBuf>,
    record_path: Option<PathBuf>,
    /// Of the window, in points.
    size: Vec2,
    /// The time of the last frame, if the camera was flying in it.
    flew_at: Option<f64>,
    /// Set while a dropped file loads: where the cursor pointed, once that is known.
    landing: Option<Option<(Ray, Option<Hit>)>>,
}

impl Sandbox {
    /// Whenever there is something new to show, `context` gets a request to repaint.
    pub fn new(context: &Context, launch: Launch, desktop: Desktop, quality: Quality) -> Result<Self, AppError> {
        panels::install_theme(context);
        let Opened { origin, design, run, warnings, .. } = Opened::new(launch.replay, launch.origin)?;
        let mut notices = Notices::default();
        warnings.iter().for_each(|warning| notices.warn(warning, 0.0));
        let (settings, autosaves) = launch.home.map(|home| (home.settings, home.autosaves)).unzip();
        let remembered = settings.map(|path| (path.clone(), Preferences::read(&path)));
        let mut preferences = remembered.as_ref().map(|(_, read)| read.clone()).unwrap_or_default();
        origin.path.iter().for_each(|path| preferences.note_recent(path));
        context.set_theme(preferences.theme);

        let mut overlay = Overlay::default();
        overlay.teach(run.lesson().cloned());
        let (size, waker, autosave) = (preferences.size, context.clone(), Autosave::new(autosaves));
        let sight = Sight::of(&run, size.x / size.y, false);
        let player = Player::start(*run, launch.paused, move || waker.request_repaint());
        let orbit = Orbit::opening(design.blank.camera, &player.snapshot, size.x / size.y);
        let mut editor = Editor::new(design, &player);
        editor.gizmo.snap = preferences.snap;
        Ok(Self {
            title: title(&editor, &origin),
            document: Document::new(origin, orbit.view(), context),
            question: None,
            orphan: autosave.find_orphan(),
            preferences,
            remembered,
            autosave,
            editor,
            orbit,
            player,
            pointer: Pointer::default(),
            tools: Tools::default(),
            notices,
            overlay,
            marks: Marks::default(),
            layout: sight.layout,
            composition: sight.compose(window(size)),
            clip: None,
            quality,
            time: 0.0,
            wants_to_quit: false,
            wants_to_paste: false,
            context: context.clone(),
            desktop,
            passes: Passes::default(),
            had_popup: false,
            keyboard: Keyboard::default(),
            chase: Chase::default(),
            files: Files::new(context.clone(), launch.exports),
            save_path: launch.save,
            record_path: launch.record,
            size,
            flew_at: None,
            landing: None,
        })
    }

    pub fn frame(&mut self, mut input: RawInput) -> FullOutput {
        let time = input.time.unwrap_or_default();
        self.time = time;
        self.size = input.screen_rect.map_or(self.size, |rect| Vec2::new(rect.width(), rect.height()));
        for file in std::mem::take(&mut input.dropped_files) {
            self.landing = Some(None);
            self.open(Source::File(file.path().into()));
        }
        self.collect_news(time);

        let (mut output, orbit) = (FullOutput::default(), self.orbit);
        for events in self.passes.deal(std::mem::take(&mut input.events)) {
            output.append(self.pass(RawInput { events, ..input.clone() }));
        }
        self.follow_dialog();
        let (flight, keys) = self.keyboard.take_steering();
        self.fly(flight, time);
        let was_split = self.player.overview.is_split();
        self.player.refresh();
        if self.player.overview.is_split() != was_split {
            self.fit_layout();
            // The panels were laid out for the old views.
            self.context.request_repaint();
        }
        self.player.hold(keys);
        self.follow_edits(time);
        self.chase.follow(&self.player, &mut self.orbit, self.pointer.is_handling());
        if self.orbit != orbit && self.orbit.view() != self.document.view {
            floor::keep_above(&mut self.orbit, &orbit, &self.player.snapshot);
        }
        self.with_pointer(Pointer::end_frame);
        self.landing = self.landing.map(|aim| aim.or(self.pointer.aim));
        self.ask_for_findings();
        self.compose();
        if self.clip.as_mut().is_some_and(|clip| clip.record(time, &self.composition.sight)) {
            self.save(Product::Clip);
        }

        // Under the panels, and placed after the camera has moved.
        output.shapes.splice(..0, self.handles());
        output.platform_output.cursor_icon = self.cursor().unwrap_or(output.platform_output.cursor_icon);
        output
    }

    /// The overlay runs first, so that it is known which presses and keys it took.
    fn pass(&mut self, mut input: RawInput) -> FullOutput {
        let (context, events) = (self.context.clone(), input.events.clone());
        if self.pointer.is_dragging_in_view() {
            input.events.retain(|event| !matches!(event, Event::MouseWheel { .. }));
        }
        if let Some(Question::Path(prompt)) = &mut self.question {
            prompt.has_lost_focus |= events.contains(&Event::WindowFocused(false));
        }
        let (was_typing, had_popup) = (context.egui_wants_keyboard_input(), context.any_popup_open());
        let (was_asking, had_dialog) = (self.question.is_some(), self.overlay.dialog.is_some());
        let mut actions = Vec::new();
        let output = context.run_pass(input, |context| {
            self.editor.history.follow(context.dragged_id().or(context.memory(|memory| memory.focused())));
            panels::show(context, self, &mut actions);
        });
        let typing = was_typing || context.egui_wants_keyboard_input();
        self.had_popup = had_popup;

        actions.into_iter().for_each(|action| self.perform(action));
        for (index, event) in events.iter().enumerate() {
            self.with_pointer(|pointer, reach| pointer.handle(event, reach));
            let action = self.keyboard.handle(event, events.get(index + 1), typing, context.os().is_mac());
            let is_wanted = |action: &Action| match action {
                _ if was_asking || self.question.is_some() => false,
                // That Esc has closed something.
                Action::Deselect if had_popup || had_dialog => false,
                _ => self.overlay.dialog.is_none() || action.works_in_a_dialog(),
            };
            action.filter(is_wanted).into_iter().for_each(|action| self.perform(action));
        }
        output
    }

    /// Whether the next frame would differ even with no input and no new snapshot.
    pub fn is_animating(&self) -> bool {
        self.player.progress < 1.0
            || self.flew_at.is_some()
            || self.pointer.grab().is_some()
            || self.pointer.forecast.is_some()
            || self.files.is_loading()
            || self.clip.is_some()
            || self.tools.blaster.flash(self.time).is_some()
            || self.wants_to_paste
    }

    fn ask_for_findings(&mut self) {
        let mut probe = self.marks.probe();
        probe.focus = self.player.variants.focus;
        probe.bodies |=
            self.player.variants.all().iter().any(|variant| variant.settings.detection == Detection::Spheres);
        self.overlay.ask(&mut probe, self.editor.selection.lead(), self.player.overview.is_split());
        self.player.probe(probe);
    }

    fn view_area(&self) -> Rect {
        self.overlay.view_area(window(self.size), self.player.overview.is_split())
    }

    fn panes(&self) -> Panes {
        self.layout.panes(self.view_area(), self.player.overview.lanes.len())
    }

    fn fit_layout(&mut self) {
        self.layout = Layout::fitting(&self.orbit.camera(), &self.player.snapshot.bodies, self.layout.is_overlaid);
    }

    fn compose(&mut self) {
        let sight = Sight {
            overview: self.player.overview.clone(),
            progress: self.player.progress,
            camera: self.orbit.camera(),
            layout: self.layout,
            marks: self.marks,
            focus: self.player.focus(),
            selection: self.editor.selection.clone(),
            hovered: self.pointer.hovered().filter(|_| !self.editor.gizmo.is_hovered()),
            measure: self.overlay.measure,
        };
        let mut composition = sight.compose(self.view_area());
        for (pane, lines) in composition.lines.iter_mut().enumerate() {
            let variant = composition.panes.variant(pane).unwrap_or(self.player.focus());
            lines.extend(hand::lines(self, &self.player.overview.lanes[variant]));
            lines.extend(marks::editing::lines(self, &self.player.overview.lanes[variant], &composition.panes));
        }
        composition.preview = self.pointer.aim.and_then(|aim| self.tools.preview(aim, &self.orbit));
        composition.backdrop = panels::backdrop(&self.context);
        self.composition = composition;
    }

    fn with_pointer(&mut self, act: impl FnOnce(&mut Pointer, &mut Reach)) {
        let (context, had_popup, time) = (self.context.clone(), self.had_popup, self.time);
        let is_covered = &|place: Pos2| {
            had_popup || context.layer_id_at(place).is_some_and(|layer| layer.order != Order::Background)
        };
        let (panes, modifiers) = (&self.panes(), self.context.input(|input| input.modifiers));
        let Self { pointer, player, editor, orbit, tools, notices, .. } = self;
        act(pointer, &mut Reach { player, editor, orbit, tools, notices, panes, time, modifiers, is_covered });
    }

    fn fly(&mut self, direction: Vec3, time: f64) {
        // The first frame of a flight may follow a long idle, and any frame a stall.
        let seconds = self.flew_at.map_or(1.0 / 60.0, |then| (time - then).min(0.2)) as f32;
        let boost = if self.context.input(|input| input.modifiers.shift) { 3.0 } else { 1.0 };
        self.orbit.fly(direction * boost, seconds);
        self.flew_at = (direction != Vec3::ZERO).then_some(time);
    }

    fn cursor(&self) -> Option<CursorIcon> {
        match self.tools.tool {
            _ if self.pointer.grab().is_some() => Some(CursorIcon::Grabbing),
            Tool::Grab => self.pointer.hovered().map(|_| CursorIcon::Grab),
            _ if self.editor.is_carrying() => Some(CursorIcon::Grabbing),
            Tool::Arrange => self.editor.gizmo.is_hovered().then_some(CursorIcon::Grab),
            _ => self.pointer.aim.map(|_| CursorIcon::Crosshair),
        }
    }
}

fn window(size: Vec2) -> Rect {
    Rect::from_min_size(Pos2::ZERO, size.to_array().into())
}

fn title(editor: &Editor, origin: &Origin) -> String {
    let name = &editor.design.blank.name;
    if name.is_empty() { &origin.label } else { name }.replace(char::is_control, " ")
}
