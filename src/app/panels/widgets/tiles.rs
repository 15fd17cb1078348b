//! Buttons with an icon: over a name, beside one, or alone.

use egui::{Align2, Button, Color32, FontId, Response, Role, Sense, Ui, WidgetInfo, vec2};

use super::{Tip, clipped, split_term};
use crate::app::panels::icons::{self, Icon, Pictured};
use crate::app::panels::{ACCENT, ON_ACCENT, theme};

const TILE_HEIGHT: f32 = 38.0;
const NAME_SIZE: f32 = 11.0;

/// Lays tiles out in rows of `columns`. The contents get the width of one.
pub fn grid<R>(ui: &mut Ui, columns: usize, contents: impl FnOnce(&mut Ui, f32) -> R) -> R {
    let width = (ui.available_width() / columns as f32).floor();
    let rows = ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(0.0, 2.0);
        contents(ui, width)
    });
    rows.inner
}

/// An icon over its name.
pub fn tile(ui: &mut Ui, width: f32, icon: Icon, name: &str, is_chosen: bool) -> Response {
    let (response, [strong, soft]) = ground(ui, vec2(width, TILE_HEIGHT), name, is_chosen, Color32::TRANSPARENT);
    let top = response.rect.center_top();
    ui.painter().text(top + vec2(0.0, 13.0), Align2::CENTER_CENTER, icon.unicode(), icons::font(17.0), soft);
    let name = clipped(ui, name, NAME_SIZE, strong, width, 1);
    ui.painter().galley(top + vec2(-0.5 * name.size().x, 23.0), name, strong);
    response
}

/// A tile for each option, which is a value, a name and a tooltip. Returns the one that has been clicked.
pub fn tile_each<T: Pictured>(ui: &mut Ui, width: f32, chosen: Option<T>, options: &[(T, &str, &str)]) -> Option<T> {
    let mut clicked = None;
    for &(option, name, tip) in options {
        if tile(ui, width, option.icon(), name, chosen == Some(option)).tip(tip).clicked() {
            clicked = Some(option);
        }
    }
    clicked
}

/// A grid of nothing but options, one of them chosen.
pub fn tiles<T: Pictured>(ui: &mut Ui, columns: usize, value: &mut T, options: &[(T, &str, &str)]) {
    *value = grid(ui, columns, |ui, width| tile_each(ui, width, Some(*value), options)).unwrap_or(*value);
}

/// Tabs, each as wide as its name needs. Each is a value, an icon, a name and a tooltip.
pub fn tabs<T: Copy + PartialEq>(ui: &mut Ui, value: &mut T, tabs: &[(T, Icon, &str, &str)]) {
    let needed = |ui: &Ui, name| clipped(ui, name, NAME_SIZE, Color32::WHITE, f32::INFINITY, 1).size().x;
    let all: f32 = tabs.iter().map(|(_, _, name, _)| needed(ui, name)).sum();
    grid(ui, tabs.len(), |ui, width| {
        for &(tab, icon, name, tip) in tabs {
            let width = (width + needed(ui, name) - all / tabs.len() as f32).floor();
            if tile(ui, width, icon, name, *value == tab).tip(tip).clicked() {
                *value = tab;
            }
        }
    });
}

/// A button with a plain name over the field's term for it.
pub fn termed_button(ui: &mut Ui, width: f32, label: &str, is_chosen: bool) -> Response {
    let (name, term) = split_term(label);
    let (response, [strong, soft]) = ground(ui, vec2(width, 32.0), label, is_chosen, theme::of(ui).control);
    let middle = response.rect.center();
    ui.painter().text(middle - vec2(0.0, 6.0), Align2::CENTER_CENTER, name, FontId::proportional(13.0), strong);
    ui.painter().text(middle + vec2(0.0, 7.5), Align2::CENTER_CENTER, term, FontId::proportional(10.5), soft);
    response
}

/// An icon alone, for the few that everyone knows.
pub fn icon_button(ui: &mut Ui, size: egui::Vec2, icon: Icon, name: &str, stands_out: bool) -> Response {
    let (response, [color, _]) = ground(ui, size, name, stands_out, Color32::TRANSPARENT);
    ui.painter().text(response.rect.center(), Align2::CENTER_CENTER, icon.unicode(), icons::font(0.62 * size.y), color);
    response
}

/// A button that fills the line, with an icon before its name.
pub fn wide_icon_button(ui: &mut Ui, icon: Icon, name: &str) -> Response {
    ui.add_space(2.0);
    let contents = (egui::Atom::grow(), icons::text(icon), name, egui::Atom::grow());
    ui.add(Button::new(contents).min_size(vec2(ui.available_width(), 28.0)))
}

/// Also returns a strong and a soft colour that can be read on it.
fn ground(ui: &mut Ui, size: egui::Vec2, name: &str, is_chosen: bool, idle: Color32) -> (Response, [Color32; 2]) {
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_chosen, name));
    let palette = theme::of(ui);
    let (fill, colors) = match is_chosen {
        true => (ACCENT, [ON_ACCENT; 2]),
        false if response.hovered() || response.has_focus() => (palette.hovered, [palette.text; 2]),
        false => (idle, [palette.text, palette.muted]),
    };
    ui.painter().rect_filled(rect, 6, fill);
    (response, colors)
}
