//! Every measure of every variant. A heading chooses the one that is plotted.

use egui::{Align2, Color32, FontId, Rect, Sense, Ui, vec2};

use super::theme;
use super::widgets::Tip;
use crate::lab::{Measure, Overview};

const ROW: f32 = 20.0;
const COLUMN: f32 = 68.0;
/// The least room for the variants' labels.
const NAMES: f32 = 110.0;
pub const FULL_WIDTH: f32 = NAMES + COLUMN * Measure::ALL.len() as f32;

pub fn show(ui: &mut Ui, overview: &Overview, plotted: &mut Measure) {
    let palette = theme::of(ui);
    let (table, _) =
        ui.allocate_exact_size(vec2(ui.available_width(), ROW * (1 + overview.lanes.len()) as f32), Sense::hover());
    // Columns that do not fit scroll into view as their neighbours are chosen.
    let count = (((table.width() - NAMES) / COLUMN) as usize).clamp(1, Measure::ALL.len());
    let place = Measure::ALL.iter().position(|measure| measure == plotted).unwrap_or(0);
    let first = place.saturating_sub(count / 2).min(Measure::ALL.len() - count);
    let left = table.right() - COLUMN * count as f32;
    let middle = |row: usize| table.top() + ROW * (row as f32 + 0.5);

    for (index, &measure) in Measure::ALL[first..first + count].iter().enumerate() {
        let column =
            Rect::from_min_size(egui::pos2(left + COLUMN * index as f32, table.top()), vec2(COLUMN, table.height()));
        let response = ui.interact(column, ui.scope_id().with(measure.title()), Sense::click());
        response
            .widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, measure == *plotted, measure.title()));
        if measure == *plotted || response.hovered() {
            ui.painter().rect_filled(column, 6, palette.control.gamma_multiply(0.6));
        }
        let cell = |row: usize, text: &str, size: f32, color: Color32| {
            let place = egui::pos2(column.right() - 4.0, middle(row));
            ui.painter().text(place, Align2::RIGHT_CENTER, text, FontId::proportional(size), color);
        };
        let title = if measure == Measure::Energy { "Energy" } else { measure.title() };
        cell(0, title, 11.5, if measure == *plotted { palette.accent } else { palette.muted });
        for (variant, lane) in overview.lanes.iter().enumerate() {
            let color = if lane.divergence.is_some() { palette.danger } else { palette.text };
            cell(variant + 1, &measure.format(lane.measures[measure]), 12.0, color);
        }
        if response.tip(&format!("{} Click to plot it.", measure.meaning())).clicked() {
            *plotted = measure;
        }
    }
    for (variant, lane) in overview.lanes.iter().enumerate() {
        let start = egui::pos2(table.left(), middle(variant + 1));
        theme::badge(ui.painter(), Rect::from_center_size(start + vec2(8.0, 0.0), vec2(16.0, 16.0)), variant);
        let name = if lane.divergence.is_some() { format!("Diverged: {}", lane.label) } else { lane.label.clone() };
        let color = if lane.divergence.is_some() { palette.danger } else { palette.legible(theme::variant(variant)) };
        let name = super::widgets::clipped(ui, &name, 12.5, color, left - table.left() - 25.0, 1);
        ui.painter().galley(start + vec2(22.0, -0.5 * name.size().y), name, color);
    }
}
