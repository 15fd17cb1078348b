//! The overlay, with one file for each panel.

mod chart;
mod dock;
mod editing;
mod folds;
mod fonts;
mod form;
mod gallery;
mod header;
mod help;
mod hint;
mod icons;
mod inspector;
mod labels;
mod legend;
mod liquid;
mod measures;
mod menus;
mod notices;
mod objects;
mod options;
mod outliner;
mod overlays;
pub(super) mod poster;
mod properties;
mod questions;
mod scoreboard;
mod stats;
mod theme;
mod tools;
mod transport;
mod variants;
mod widgets;
mod world;

use egui::{Area, Context, Id, Rect, ScrollArea, Ui, vec2};
pub(super) use theme::{BACKDROP, backdrop, install as install_theme};

use self::folds::{Fold, Folds};
use self::variants::Tab;
use super::action::{Action, Dialog};
use super::layout::GAP;
use super::previews::Previews;
use super::sandbox::Sandbox;
use crate::lab::{Measure, Probe};
use crate::scene::{Lesson, Tag};

/// Between the panels and the window's edge, in points.
const MARGIN: f32 = 12.0;
const COLUMN_WIDTH: f32 = 244.0;
const TRANSPORT_WIDTH: f32 = 744.0;
/// What the columns leave free at the bottom for the transport and the hint.
const FOOTER_HEIGHT: f32 = 96.0;

/// The overlay's own state.
#[derive(Default)]
pub(super) struct Overlay {
    pub dialog: Option<Dialog>,
    pub hidden: bool,
    pub previews: Previews,
    /// The one that is plotted.
    pub measure: Measure,
    lesson: Option<Lesson>,
    tab: Tab,
    gallery: gallery::Gallery,
    frames: stats::FrameRate,
    left: Folds,
    right: Folds,
    objects: objects::Objects,
    /// Whether the right column has the scene's things, and not its world.
    shows_objects: bool,
    /// Whether the last frame had that column.
    is_wide: bool,
}

impl Overlay {
    /// For a scene that has just opened.
    pub fn teach(&mut self, lesson: Option<Lesson>) {
        self.measure = lesson.as_ref().map_or(Measure::Jitter, |lesson| lesson.measure);
        (self.lesson, self.tab) = (lesson, Tab::Lesson);
    }

    /// Adds what the inspector needs, if it is open.
    pub fn ask(&self, probe: &mut Probe, selected: Option<Tag>, is_split: bool) {
        let is_open = if self.is_wide && !is_split { self.shows_objects } else { self.left.0 == Some(Fold::Inspector) };
        self.objects.inspector.ask(
            probe,
            selected.filter(|_| is_open && !self.hidden),
            self.objects.page == objects::Page::Contacts,
        );
    }

    /// Opens a dialog afresh, or closes it.
    pub fn toggle(&mut self, dialog: Dialog) {
        self.dialog = Some(dialog).filter(|_| self.dialog != Some(dialog));
        self.gallery = gallery::Gallery::default();
    }

    pub fn show_objects(&mut self) {
        self.shows_objects = true;
    }

    /// Opens the outliner, wherever it is, with the keyboard in its search.
    pub fn find(&mut self, is_split: bool) {
        (self.hidden, self.shows_objects, self.objects.outliner.wants_focus) = (false, true, true);
        if is_split || !self.is_wide {
            self.left.0 = Some(Fold::Inspector);
        }
    }

    /// Where the views go. One world fills the window, under the panels, and variants keep clear of them.
    pub fn view_area(&self, window: Rect, is_split: bool) -> Rect {
        if self.hidden || !is_split { window } else { Frames::new(window).views }
    }
}

/// The parts of a window that shows variants.
struct Frames {
    views: Rect,
    /// Left out of a low window.
    dock: Option<Rect>,
    transport: Rect,
}

impl Frames {
    fn new(window: Rect) -> Self {
        let inside = window.shrink(MARGIN);
        let rest = inside.with_min_x((inside.left() + COLUMN_WIDTH + GAP).min(inside.right()));
        let (above, transport) = rest.split_top_bottom_at_y(rest.bottom() - transport::HEIGHT);
        let (views, dock) = above.split_top_bottom_at_y(above.bottom() - GAP - dock::HEIGHT);
        let less_gap = |rect: Rect| rect.with_max_y(rect.bottom() - GAP);
        let has_dock = views.height() > 200.0 && views.width() > 420.0;
        Self {
            views: less_gap(if has_dock { views } else { above }),
            dock: has_dock.then(|| less_gap(dock)),
            transport,
        }
    }
}

pub(super) fn show(context: &Context, sandbox: &mut Sandbox, actions: &mut Vec<Action>) {
    let is_split = sandbox.player.overview.is_split();
    if let Some(variant) = labels::show(context, &sandbox.composition, !sandbox.overlay.hidden) {
        (sandbox.player.variants.focus, sandbox.overlay.tab) =
            (variant.min(sandbox.player.variants.all().len() - 1), Tab::Settings);
    }
    match sandbox.overlay.hidden {
        true => {}
        false if is_split => around_variants(context, sandbox, actions),
        false => over_one_world(context, sandbox, actions),
    }
    // Clear of the variants' labels.
    let shift = if is_split { vec2(0.5 * COLUMN_WIDTH, 58.0) } else { vec2(0.0, 0.0) };
    actions.extend(notices::show(context, shift, &mut sandbox.notices, sandbox.orphan.as_ref()));
    let (overlay, takes_drops) = (&mut sandbox.overlay, sandbox.desktop.takes_drops);
    let stays_open = match overlay.dialog {
        Some(Dialog::Gallery) => {
            gallery::scenes(context, overlay.previews.ready(), &mut overlay.gallery, takes_drops, actions)
        }
        Some(Dialog::Lessons) => gallery::lessons(context, overlay.previews.ready(), actions),
        Some(Dialog::Help) => help::show(context, takes_drops),
        None => false,
    };
    overlay.dialog = overlay.dialog.filter(|_| stays_open);
    let answer = sandbox.question.as_mut().and_then(|question| questions::show(context, question, &sandbox.title));
    actions.extend(answer.map(Action::Answer));
}

/// The box of a selection.
pub(super) fn lasso([start, end]: [egui::Pos2; 2]) -> egui::Shape {
    let (rect, edge) = (Rect::from_two_pos(start, end), egui::Stroke::new(1.5, theme::ACCENT));
    egui::epaint::RectShape::new(rect, 2, theme::ACCENT.gamma_multiply(0.18), edge, egui::StrokeKind::Middle).into()
}

fn over_one_world(context: &Context, sandbox: &mut Sandbox, actions: &mut Vec<Action>) {
    let inside = context.content_rect().shrink(MARGIN);
    let column_size = vec2(COLUMN_WIDTH, inside.height() + MARGIN - FOOTER_HEIGHT);
    // A narrow window has room for only one column.
    sandbox.overlay.is_wide = inside.width() > 2.0 * COLUMN_WIDTH + MARGIN;
    column(context, "left", Rect::from_min_size(inside.min, column_size), |ui| {
        if !first_cards(ui, sandbox, !sandbox.overlay.is_wide, actions)
            && let Some(lesson) = &sandbox.overlay.lesson
        {
            let text = |ui: &mut Ui| variants::lesson(ui, lesson);
            widgets::card(ui, |ui| sandbox.overlay.left.show(ui, Fold::Lesson, "Lesson", text));
        }
    });
    if sandbox.overlay.is_wide {
        // Beside a transport that leaves it room, it reaches the bottom.
        let height = if inside.width() >= TRANSPORT_WIDTH + 2.0 * (COLUMN_WIDTH + GAP) {
            inside.height()
        } else {
            column_size.y
        };
        let room = Rect::from_min_size(inside.right_top() - vec2(COLUMN_WIDTH, 0.0), vec2(COLUMN_WIDTH, height));
        column(context, "right", room, |ui| right_cards(ui, sandbox, actions));
    }
    let bottom = inside.with_min_y(inside.bottom() - transport::HEIGHT);
    let bar = bottom.shrink2(vec2((0.5 * (bottom.width() - TRANSPORT_WIDTH)).max(0.0), 0.0));
    transport::show(context, bar, &mut sandbox.player, actions);
    hint::show(context, bar.with_max_y(bar.top()), sandbox, actions);
}

fn around_variants(context: &Context, sandbox: &mut Sandbox, actions: &mut Vec<Action>) {
    let (inside, frames) = (context.content_rect().shrink(MARGIN), Frames::new(context.content_rect()));
    column(context, "left", inside.with_max_x(inside.left() + COLUMN_WIDTH), |ui| {
        if !first_cards(ui, sandbox, true, actions) {
            widgets::card(ui, |ui| variants::show(ui, sandbox));
        }
    });
    frames.dock.into_iter().for_each(|rect| dock::show(context, rect, sandbox, actions));
    transport::show(context, frames.transport, &mut sandbox.player, actions);
    hint::show(context, frames.views, sandbox, actions);
}

/// The header, the tools and, if this is the only column, the scene's things. Returns whether those fill it.
fn first_cards(ui: &mut Ui, sandbox: &mut Sandbox, is_alone: bool, actions: &mut Vec<Action>) -> bool {
    widgets::card(ui, |ui| header::show(ui, sandbox, actions));
    let is_open = is_alone && sandbox.overlay.left.0 == Some(Fold::Inspector);
    widgets::card(ui, |ui| {
        tools::show(ui, &mut sandbox.tools, actions);
        editing::show(ui, sandbox.tools.tool, &mut sandbox.editor);
    });
    if is_open || is_alone && sandbox.editor.selection.lead().is_some() {
        let mut folds = std::mem::take(&mut sandbox.overlay.left);
        let contents = |ui: &mut Ui| {
            objects::list(ui, sandbox, actions);
            objects::details(ui, sandbox, actions);
        };
        widgets::card(ui, |ui| folds.show(ui, Fold::Inspector, "Inspect the selection", contents));
        sandbox.overlay.left = folds;
    }
    is_open
}

fn right_cards(ui: &mut Ui, sandbox: &mut Sandbox, actions: &mut Vec<Action>) {
    widgets::card(ui, |ui| {
        let title = match sandbox.editor.selection.count() {
            0 => "Objects".to_owned(),
            count => format!("Objects ({count})"),
        };
        let tabs = [
            (false, "World", "The solver, gravity, overlays and statistics"),
            (true, &*title, "Lists the scene's things, and shows the properties of those selected"),
        ];
        widgets::segments(ui, &mut sandbox.overlay.shows_objects, &tabs);
        if sandbox.overlay.shows_objects {
            return objects::list(ui, sandbox, actions);
        }
        variants::settings(ui, sandbox);
        let tip = "Forks the world into four solvers, side by side and with sleep off, and measures them (V)";
        actions.extend(widgets::wide_button(ui, "Compare solvers", tip).then_some(Action::ToggleSplit));
    });
    if sandbox.player.snapshot.liquid.is_some() && !sandbox.overlay.shows_objects {
        widgets::card(ui, |ui| liquid::show(ui, sandbox, actions));
    }
    widgets::card(ui, |ui| {
        if sandbox.overlay.shows_objects {
            return objects::details(ui, sandbox, actions);
        }
        let mut folds = std::mem::take(&mut sandbox.overlay.right);
        let title = match sandbox.marks.count() {
            0 => "Overlays".to_owned(),
            count => format!("Overlays ({count} on)"),
        };
        folds.show(ui, Fold::Overlays, &title, |ui| overlays::show(ui, &mut sandbox.marks));
        folds.show(ui, Fold::Statistics, "Statistics", |ui| stats::show(ui, sandbox));
        sandbox.overlay.right = folds;
    });
}

/// Cards down one side of the window, which scroll if they do not fit.
fn column(context: &Context, name: &str, room: Rect, cards: impl FnOnce(&mut Ui)) {
    let height = room.height().max(0.0);
    Area::new(Id::unique(name)).fixed_pos(room.min).constrain(false).show(context, |ui| {
        ui.set_width(COLUMN_WIDTH);
        ui.set_max_height(height);
        ScrollArea::vertical().max_height(height).show(ui, cards);
    });
}
