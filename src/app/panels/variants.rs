//! Around the variants: the lesson, the choice of the one in focus, and the dock with their plot and scoreboard.

use egui::{Align, Align2, Button, Context, FontId, Label, Layout, Rect, RichText, Sense, Ui, UiBuilder, pos2, vec2};

use super::commands::{self, Command};
use super::widgets::{self, Tip, caption, pick, split_term};
use super::{ON_ACCENT, chart, naming, theme};
use crate::app::input::Action;
use crate::app::playback::Variants;
use crate::app::viewport::{Overlay, ViewState};
use crate::lab::{Measure, Overview};
use crate::scene::{Lesson, Variant};

pub const DOCK_HEIGHT: f32 = 164.0;
/// The height of the scoreboard's rows, and the width of its columns.
const ROW: f32 = 20.0;
const COLUMN: f32 = 68.0;
/// What the headings need above that, for the field's terms.
const TERMS: f32 = 10.0;
/// The least room for the variants' labels.
const NAMES: f32 = 150.0;

pub const LAYOUTS: [(bool, &str, &str); 2] = [
    (false, "Split", "Give each variant its own view, to watch them side by side."),
    (true, "Ghosts", "Draw the other variants as tinted glass over the one in focus, to see small differences."),
];

pub fn dock(context: &Context, rect: Rect, view: &ViewState, is_balancing: bool, plotted: &mut Measure) -> Vec<Action> {
    let mut actions = Vec::new();
    widgets::bar(context, "dock", rect, 12.0, |ui| {
        let inside = ui.max_rect();
        let board_width = (0.66 * inside.width()).min(NAMES + COLUMN * Measure::ALL.len() as f32 + 70.0);
        let (plot, board) = inside.split_left_right_at_x(inside.right() - board_width);
        let plot = UiBuilder::new().max_rect(plot.with_max_x(plot.right() - 18.0).with_max_y(plot.bottom() + 6.0));
        chart::measures(&mut ui.new_child(plot), &view.overview, *plotted);
        let mut ui = ui.new_child(UiBuilder::new().max_rect(board));
        ui.horizontal(|ui| buttons(ui, view, is_balancing, &mut actions));
        ui.add_space(2.0);
        scoreboard(&mut ui, &view.overview, plotted);
    });
    actions
}

fn buttons(ui: &mut Ui, view: &ViewState, is_balancing: bool, actions: &mut Vec<Action>) {
    let width = ui.available_width();
    let button = |label: &str| Button::new(label.to_owned()).min_size(vec2(0.0, 24.0));
    let layout = ui.allocate_ui(vec2(116.0, 24.0), |ui| pick(ui, view.layout.is_overlaid, &LAYOUTS));
    actions.extend(layout.inner.map(Action::OverlayVariants));
    // These are among the overlays too, so a narrow window can do without them.
    if width > 590.0 {
        ui.add_space(8.0);
        ui.weak("Colour");
        ui.spacing_mut().item_spacing.x = 3.0;
        for (overlay, label) in [(Overlay::Jitter, "by trembling"), (Overlay::Load, "by load")] {
            let button = button(label).selected(view.overlays.has(overlay));
            actions.extend(ui.add(button).tip(overlay.tip()).clicked().then_some(Action::ToggleOverlay(overlay)));
        }
    }
    let (end, balance) = (commands::compare(true), commands::balance());
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let ending = ui.add(button(if width > 380.0 { &end.name } else { "End" })).tip(&end.keyed_tip());
        actions.extend(ending.clicked().then_some(end.action));
        let balancing = ui.add_enabled(!is_balancing, button(&balance.name)).tip(&balance.tip);
        actions.extend(balancing.clicked().then_some(balance.action));
    });
}

/// Every measure of every variant. A heading chooses the one that is plotted.
fn scoreboard(ui: &mut Ui, Overview { lanes, .. }: &Overview, plotted: &mut Measure) {
    let palette = theme::of(ui);
    let (table, _) =
        ui.allocate_exact_size(vec2(ui.available_width(), TERMS + ROW * (1 + lanes.len()) as f32), Sense::hover());
    // Columns that do not fit scroll into view as their neighbours are chosen.
    let count = (((table.width() - NAMES) / COLUMN) as usize).clamp(1, Measure::ALL.len());
    let place = Measure::ALL.iter().position(|measure| measure == plotted).unwrap_or(0);
    let first = place.saturating_sub(count / 2).min(Measure::ALL.len() - count);
    let left = table.right() - COLUMN * count as f32;
    let middle = |row: usize| table.top() + TERMS + ROW * (row as f32 + 0.5);

    for (index, &measure) in Measure::ALL[first..first + count].iter().enumerate() {
        let column = Rect::from_min_size(pos2(left + COLUMN * index as f32, table.top()), vec2(COLUMN, table.height()));
        let response = ui.interact(column, ui.scope_id().with(measure.title()), Sense::click());
        let is_plotted = measure == *plotted;
        response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, is_plotted, measure.title()));
        if is_plotted || response.hovered() {
            ui.painter().rect_filled(column, 6, palette.control.gamma_multiply(0.6));
        }
        let cell = |height: f32, text: &str, size: f32, color| {
            let place = pos2(column.right() - 4.0, height);
            ui.painter().text(place, Align2::RIGHT_CENTER, text, FontId::proportional(size), color);
        };
        let (name, term) = split_term(naming::measure(measure));
        cell(table.top() + 9.0, name, 11.5, if is_plotted { palette.accent } else { palette.text });
        cell(table.top() + 21.0, term, 10.0, palette.muted);
        for (variant, lane) in lanes.iter().enumerate() {
            let color = if lane.divergence.is_some() { palette.danger } else { palette.text };
            cell(middle(variant + 1), &naming::reading(measure, lane.measures[measure]), 12.0, color);
        }
        if response.tip(&format!("{} Click to plot it.", naming::measure_tip(measure))).clicked() {
            *plotted = measure;
        }
    }
    for (variant, lane) in lanes.iter().enumerate() {
        let start = pos2(table.left(), middle(variant + 1));
        theme::badge(ui.painter(), Rect::from_center_size(start + vec2(8.0, 0.0), vec2(16.0, 16.0)), variant);
        let name = naming::variant(&lane.label, &lane.settings);
        let name = if lane.divergence.is_some() { format!("Blew up: {name}") } else { name };
        let color = if lane.divergence.is_some() { palette.danger } else { palette.legible(theme::variant(variant)) };
        let name = widgets::clipped(ui, &name, 12.5, color, left - table.left() - 25.0, 1);
        ui.painter().galley(start + vec2(22.0, -0.5 * name.size().y), name, color);
    }
}

pub fn lesson(ui: &mut Ui, lesson: &Lesson) {
    let parts = [("", &lesson.explanation), ("Try", &lesson.exercise), ("Expect", &lesson.expect)];
    ui.spacing_mut().item_spacing.y = 3.0;
    for (title, text) in parts.into_iter().filter(|(_, text)| !text.is_empty()) {
        if !title.is_empty() {
            ui.add_space(5.0);
            caption(ui, title);
        }
        ui.label(RichText::new(text.trim()).size(13.0));
    }
}

pub fn chooser(ui: &mut Ui, variants: &Variants, actions: &mut Vec<Action>) {
    ui.add_space(2.0);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().button_padding.x = 2.0;
        let size = vec2(34.0, 24.0);
        for (index, variant) in variants.all().iter().enumerate() {
            let color = theme::variant(index);
            let letter = RichText::new(theme::letter(index));
            let button = match index == variants.focus {
                true => Button::new(letter.color(ON_ACCENT)).fill(color),
                false => Button::new(letter.color(theme::of(ui).legible(color))),
            };
            let button = ui.add_sized(size, button);
            let name = naming::variant(&variant.label, &variant.settings);
            let button = button.tip(&format!("Show this variant's settings, to change them.\n{name}"));
            actions.extend(button.clicked().then_some(Action::FocusVariant(index)));
        }
        let mut clicked = |label, command: Command, width| {
            let button = ui.add_sized(vec2(width, size.y), Button::new(label)).tip(&command.tip);
            actions.extend(button.clicked().then_some(command.action));
        };
        if variants.all().len() < Variant::MAX {
            clicked("Add", commands::add_variant(), 34.0);
        }
        clicked("Remove", commands::remove_variant(), 72.0);
    });
    let color = theme::of(ui).legible(theme::variant(variants.focus));
    let Variant { label, settings, .. } = &variants.all()[variants.focus];
    ui.add(Label::new(RichText::new(naming::variant(label, settings)).color(color)).truncate());
}
