//! The built-in scenes and lessons, and the ways to open a file.

use egui::{Context, Image, Key, Rect, Sense, Stroke, StrokeKind, TextEdit, TextureHandle, Ui, vec2};

use super::{theme, widgets};
use crate::app::action::Action;
use crate::app::files::Source;
use crate::app::previews;
use crate::scene::builtin::{self, Builtin};

const TILE_WIDTH: f32 = 0.5 * previews::SIZE.x as f32;
const LESSON_WIDTH: f32 = 210.0;
const TITLE_HEIGHT: f32 = 26.0;
const GAP: f32 = 6.0;

/// Returns whether it stays open.
pub(super) fn scenes(
    context: &Context,
    pictures: &[TextureHandle],
    typed_path: &mut String,
    actions: &mut Vec<Action>,
) -> bool {
    widgets::dialog(context, "Scenes", 6.0 * (TILE_WIDTH + GAP) - GAP, |ui| {
        tiles(ui, false, pictures, actions);
        ui.add_space(4.0);
        actions.extend(ui.horizontal(|ui| file_row(ui, typed_path)).inner.map(Action::Open));
    })
}

/// Returns whether it stays open.
pub(super) fn lessons(context: &Context, pictures: &[TextureHandle], actions: &mut Vec<Action>) -> bool {
    widgets::dialog(context, "Lessons", 5.0 * (LESSON_WIDTH + GAP), |ui| tiles(ui, true, pictures, actions))
}

fn tiles(ui: &mut Ui, are_lessons: bool, pictures: &[TextureHandle], actions: &mut Vec<Action>) {
    let columns = ((ui.available_width() / if are_lessons { LESSON_WIDTH } else { TILE_WIDTH }) as usize).max(1);
    let width = (ui.available_width() + GAP) / columns as f32 - GAP;
    let shown: Vec<_> = builtin::ALL.iter().filter(|scene| scene.is_lesson == are_lessons).collect();
    for scenes in shown.chunks(columns) {
        ui.horizontal(|ui| {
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
