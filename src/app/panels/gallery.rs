//! The built-in scenes and lessons, and the ways to open a file.

use egui::{Button, Context, Image, Key, Rect, ScrollArea, Sense, StrokeKind, TextEdit, TextureHandle, Ui, vec2};
use glam::UVec2;

use super::widgets::{self, Tip};
use super::{matching, theme};
use crate::app::document::Source;
use crate::app::input::Action;
use crate::platform::files::OPENED_BY;
use crate::scene::builtin::{self, Builtin};

/// In pixels. It is twice the size shown, which smooths the edges.
pub const THUMBNAIL_SIZE: UVec2 = UVec2::new(352, 198);
const TILE_WIDTH: f32 = 0.5 * THUMBNAIL_SIZE.x as f32;
const LESSON_WIDTH: f32 = 210.0;
const TITLE_HEIGHT: f32 = 26.0;
const GAP: f32 = 6.0;
pub const WIDTH: f32 = 6.0 * (TILE_WIDTH + GAP) + 2.0 * GAP;
/// The height that the gallery leaves for its title, its search, its file row and its margins.
const AROUND_TILES: f32 = 200.0;

#[derive(Default)]
pub struct Gallery {
    category: Option<&'static str>,
    search: String,
    has_taken_focus: bool,
    typed_path: String,
}

impl Gallery {
    pub fn show(&mut self, ui: &mut Ui, pictures: &[TextureHandle], accepts_drops: bool, actions: &mut Vec<Action>) {
        let is_entered = self.filter(ui);
        let shown = self.matches();
        actions.extend(shown.first().filter(|_| is_entered).map(|scene| Action::Open(Source::Builtin(scene))));
        // Its height stays as the list narrows, so that the search field does not move.
        let height = (ui.content_rect().height() - AROUND_TILES).max(60.0);
        // A bar that hides itself would not show that there are more rows.
        ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink(false).show(ui, |ui| {
            if shown.is_empty() {
                ui.weak("No scene matches. Try fewer words, or another category.");
            }
            actions.extend(tiles(ui, &shown, TILE_WIDTH, pictures));
        });
        ui.add_space(4.0);
        actions.extend(ui.horizontal(|ui| file_row(ui, &mut self.typed_path, accepts_drops)).inner.map(Action::Open));
    }

    /// Returns whether Enter ended a search.
    fn filter(&mut self, ui: &mut Ui) -> bool {
        let mut categories = vec![None];
        for scene in builtin::ALL.iter().filter(|scene| !scene.is_lesson) {
            categories.extend(Some(Some(scene.category)).filter(|category| !categories.contains(category)));
        }
        let line = ui.horizontal_wrapped(|ui| {
            let field = TextEdit::singleline(&mut self.search).hint_text("Search").margin(vec2(8.0, 4.0));
            let tip = "Type words from a scene's name or description. Enter opens the first match.";
            let field = ui.add(field.desired_width(TILE_WIDTH)).tip(tip);
            // A dialog's first pass only measures it.
            if !ui.is_sizing_pass() && !std::mem::replace(&mut self.has_taken_focus, true) {
                field.request_focus();
            }
            for category in categories {
                let label = category.unwrap_or("All");
                let button = Button::new(label).selected(self.category == category).min_size(vec2(56.0, 24.0));
                if ui
                    .add(button)
                    .tip(
                        category
                            .map_or("Show the scenes of every category.", |_| "Show only the scenes of this category."),
                    )
                    .clicked()
                {
                    self.category = category;
                    self.has_taken_focus = false;
                }
            }
            field.lost_focus()
        });
        line.inner && ui.input(|input| input.key_pressed(Key::Enter)) && !self.search.trim().is_empty()
    }

    /// The best first. Lessons show only in a search.
    fn matches(&self) -> Vec<&'static Builtin> {
        let search = matching::words(&self.search);
        let is_listed = |scene: &&Builtin| {
            self.category.is_none_or(|category| category == scene.category) && !(scene.is_lesson && search.is_empty())
        };
        let mut ranked: Vec<_> =
            builtin::ALL.iter().filter(is_listed).filter_map(|scene| Some((rank(scene, &search)?, scene))).collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        ranked.into_iter().map(|(_, scene)| scene).collect()
    }
}

/// Returns whether it stays open.
pub fn lessons(context: &Context, pictures: &[TextureHandle], actions: &mut Vec<Action>) -> bool {
    let shown = Vec::from_iter(builtin::ALL.iter().filter(|scene| scene.is_lesson));
    let contents = |ui: &mut Ui| actions.extend(tiles(ui, &shown, LESSON_WIDTH, pictures));
    widgets::dialog(context, "Lessons", 5.0 * (LESSON_WIDTH + GAP), contents)
}

fn rank(scene: &Builtin, search: &[String]) -> Option<(bool, usize)> {
    matching::rank([scene.name, scene.title], [scene.category, scene.description], search)
}

fn tiles(ui: &mut Ui, shown: &[&'static Builtin], least_width: f32, pictures: &[TextureHandle]) -> Option<Action> {
    let mut chosen = None;
    let columns = (((ui.available_width() + GAP) / least_width) as usize).max(1);
    let width = ((ui.available_width() + GAP) / columns as f32 - GAP).floor();
    for scenes in shown.chunks(columns) {
        ui.horizontal_top(|ui| {
            for scene in scenes {
                let clicked = tile(ui, scene, width, pictures.iter().find(|picture| picture.name() == scene.name));
                chosen = chosen.or(clicked.then_some(*scene));
            }
        });
    }
    chosen.map(|scene| Action::Open(Source::Builtin(scene)))
}

fn tile(ui: &mut Ui, scene: &Builtin, width: f32, picture: Option<&TextureHandle>) -> bool {
    let picture_size = vec2(width, width * THUMBNAIL_SIZE.y as f32 / THUMBNAIL_SIZE.x as f32);
    let text_height = if scene.is_lesson { TITLE_HEIGHT + 43.0 } else { TITLE_HEIGHT };
    let (rect, response) = ui.allocate_exact_size(picture_size + vec2(0.0, text_height), Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, scene.title));
    ui.painter().rect_filled(rect, 8, ui.style().interact(&response).bg_fill);
    if let Some(picture) = picture {
        let corners = egui::CornerRadius { nw: 8, ne: 8, sw: 0, se: 0 };
        Image::new(picture).corner_radius(corners).paint_at(ui, Rect::from_min_size(rect.min, picture_size));
    }
    let write = |text: &str, size: f32, color, rows: usize, top: f32| {
        let text = widgets::clipped(ui, text, size, color, width - 14.0, rows);
        ui.painter().galley(rect.min + vec2(8.0, picture_size.y + top), text, color);
    };
    write(scene.title, 13.5, theme::of(ui).text, 1, 5.0);
    if scene.is_lesson {
        write(scene.description, 11.5, theme::of(ui).muted, 3, TITLE_HEIGHT - 2.0);
    }
    if response.hovered() || response.has_focus() {
        ui.painter().rect_stroke(rect, 8, (2.0, theme::ACCENT), StrokeKind::Inside);
    }
    let tip = format!("Open this scene. {}\nFrom a terminal:  topple {}", scene.description, scene.name);
    response.tip(&tip).clicked()
}

fn file_row(ui: &mut Ui, typed_path: &mut String, accepts_drops: bool) -> Option<Source> {
    let drop = if accepts_drops { ", or drop one on the window" } else { "" };
    if ui
        .button("Open a file…")
        .tip(&format!("Choose a scene, a replay or a mesh of your own{drop}.\nShortcut:  Ctrl+O"))
        .clicked()
    {
        return Some(Source::Ask);
    }
    let field = TextEdit::singleline(typed_path).hint_text(format!("or type {OPENED_BY} and press Enter"));
    let field = field.desired_width(f32::INFINITY).margin(vec2(8.0, 4.0));
    let entered = ui.add(field).tip(&format!("To open a scene with no dialog, type {OPENED_BY} here.")).lost_focus()
        && ui.input(|input| input.key_pressed(Key::Enter));
    (entered && !typed_path.trim().is_empty()).then(|| Source::File(typed_path.trim().into()))
}
