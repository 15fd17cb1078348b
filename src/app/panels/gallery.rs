//! The built-in scenes and lessons, and the ways to open a file.

use egui::{
    Button, Context, Id, Image, Key, Rect, ScrollArea, Sense, Stroke, StrokeKind, TextEdit, TextureHandle, Ui, vec2,
};

use super::{theme, widgets};
use crate::app::action::Action;
use crate::app::files::Source;
use crate::app::previews;
use crate::scene::builtin::{self, Builtin};

const TILE_WIDTH: f32 = 0.5 * previews::SIZE.x as f32;
const LESSON_WIDTH: f32 = 210.0;
const TITLE_HEIGHT: f32 = 26.0;
const GAP: f32 = 6.0;
/// The height that the gallery leaves for its title, its search, its file row and its margins.
const AROUND_TILES: f32 = 200.0;

/// Returns whether it stays open.
pub(super) fn scenes(
    context: &Context,
    pictures: &[TextureHandle],
    typed_path: &mut String,
    actions: &mut Vec<Action>,
) -> bool {
    widgets::dialog(context, "Scenes", 6.0 * (TILE_WIDTH + GAP) + 2.0 * GAP, |ui| {
        let id = Id::unique("gallery filter");
        let mut filter: Filter = ui.data(|data| data.get_temp(id)).unwrap_or_default();
        let is_entered = filter.show(ui);
        let shown = Vec::from_iter(builtin::ALL.iter().filter(|scene| filter.passes(scene)));
        actions.extend(shown.first().filter(|_| is_entered).map(|scene| Action::Open(Source::Builtin(scene))));
        // Its height stays as the list narrows, so that the search field does not move.
        let height = (context.content_rect().height() - AROUND_TILES).max(60.0);
        // A bar that hides itself would not show that there are more rows.
        ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink(false).show(ui, |ui| {
            if shown.is_empty() {
                ui.weak("No scene matches. Try fewer words, or another category.");
            }
            tiles(ui, &shown, TILE_WIDTH, pictures, actions);
        });
        ui.data_mut(|data| data.insert_temp(id, filter));
        ui.add_space(4.0);
        actions.extend(ui.horizontal(|ui| file_row(ui, typed_path)).inner.map(Action::Open));
    })
}

/// Returns whether it stays open.
pub(super) fn lessons(context: &Context, pictures: &[TextureHandle], actions: &mut Vec<Action>) -> bool {
    let shown = Vec::from_iter(builtin::ALL.iter().filter(|scene| scene.is_lesson));
    widgets::dialog(context, "Lessons", 5.0 * (LESSON_WIDTH + GAP), |ui| {
        tiles(ui, &shown, LESSON_WIDTH, pictures, actions)
    })
}

/// What narrows the gallery.
#[derive(Clone, Default)]
struct Filter {
    category: Option<&'static str>,
    search: String,
}

impl Filter {
    /// Returns whether Enter ended a search.
    fn show(&mut self, ui: &mut Ui) -> bool {
        let mut categories = vec![None];
        for scene in builtin::ALL.iter().filter(|scene| !scene.is_lesson) {
            categories.extend(Some(Some(scene.category)).filter(|category| !categories.contains(category)));
        }
        let line = ui.horizontal_wrapped(|ui| {
            let field = TextEdit::singleline(&mut self.search).hint_text("Search").margin(vec2(8.0, 4.0));
            let field = ui
                .add(field.desired_width(TILE_WIDTH))
                .on_hover_text("Finds words in names and descriptions. Enter opens the first.");
            for category in categories {
                let label = category.unwrap_or("All");
                let button = Button::new(label).selected(self.category == category).min_size(vec2(56.0, 24.0));
                if ui
                    .add(button)
                    .on_hover_text(category.map_or("Shows every scene", |_| "Shows only these scenes"))
                    .clicked()
                {
                    self.category = category;
                }
            }
            field.lost_focus()
        });
        line.inner && ui.input(|input| input.key_pressed(Key::Enter)) && !self.search.trim().is_empty()
    }

    /// Lessons show only in a search.
    fn passes(&self, scene: &Builtin) -> bool {
        let text = [scene.name, scene.title, scene.description, scene.category].join(" ").to_lowercase();
        self.category.is_none_or(|category| category == scene.category)
            && !(scene.is_lesson && self.search.trim().is_empty())
            && self.search.to_lowercase().split_whitespace().all(|word| text.contains(word))
    }
}

fn tiles(
    ui: &mut Ui,
    shown: &[&'static Builtin],
    least_width: f32,
    pictures: &[TextureHandle],
    actions: &mut Vec<Action>,
) {
    let columns = (((ui.available_width() + GAP) / least_width) as usize).max(1);
    let width = ((ui.available_width() + GAP) / columns as f32 - GAP).floor();
    for scenes in shown.chunks(columns) {
        ui.horizontal_top(|ui| {
            for scene in scenes {
                let clicked = tile(ui, scene, width, pictures.iter().find(|picture| picture.name() == scene.name));
                actions.extend(clicked.then_some(Action::Open(Source::Builtin(scene))));
            }
        });
    }
}

fn tile(ui: &mut Ui, scene: &Builtin, width: f32, picture: Option<&TextureHandle>) -> bool {
    let picture_size = vec2(width, width * previews::SIZE.y as f32 / previews::SIZE.x as f32);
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
        ui.painter().rect_stroke(rect, 8, Stroke::new(2.0, theme::ACCENT), StrokeKind::Inside);
    }
    let describe = |ui: &mut Ui| {
        ui.label(scene.description);
        ui.weak(format!("From a terminal: topple {}", scene.name));
    };
    response.on_hover_ui(describe).clicked()
}

fn file_row(ui: &mut Ui, typed_path: &mut String) -> Option<Source> {
    if ui
        .button("Open a file…")
        .on_hover_text("Choose a scene, a replay or a mesh (Ctrl+O), or drop one on the window")
        .clicked()
    {
        return Some(Source::Ask);
    }
    let field =
        TextEdit::singleline(typed_path).hint_text("or type its path and press Enter").desired_width(f32::INFINITY);
    let entered = ui.add(field.margin(vec2(8.0, 4.0))).lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    (entered && !typed_path.trim().is_empty()).then(|| Source::File(typed_path.trim().into()))
}
