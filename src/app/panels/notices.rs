//! Errors and messages, at the top of the window.

use egui::{Align2, Area, Context, Id, Order, RichText, Stroke, Ui, Vec2, vec2};

use super::widgets::Tip;
use super::{COLUMN_WIDTH, MARGIN, questions, theme};
use crate::app::document::Recovery;
use crate::app::input::Action;
use crate::app::{Notice, Notices};

/// `shift` moves them from the middle of the top edge.
pub fn show(context: &Context, shift: Vec2, notices: &Notices, recovery: Option<&Recovery>) -> Option<Action> {
    if notices.0.is_empty() && recovery.is_none() {
        return None;
    }
    let width = (context.content_rect().width() - 2.0 * (COLUMN_WIDTH + 2.0 * MARGIN)).clamp(280.0, 620.0);
    let has_error = notices.0.iter().any(|notice| notice.until.is_none());
    let area = Area::new(Id::unique("notices")).order(Order::Foreground).interactable(has_error || recovery.is_some());
    let mut action = None;
    area.anchor(Align2::CENTER_TOP, vec2(0.0, MARGIN) + shift).show(context, |ui| {
        ui.set_width(width);
        let palette = theme::of(ui);
        for Notice { text, until } in &notices.0 {
            let edge = if until.is_some() { Stroke::NONE } else { Stroke::new(1.0, palette.danger) };
            palette.card().stroke(edge).show(ui, |ui| {
                ui.set_width(ui.available_width());
                if until.is_some() { _ = ui.label(text) } else { action = error(ui, text) }
            });
        }
        if let Some(recovery) = recovery {
            palette.card().stroke((1.0, theme::ACCENT)).show(ui, |ui| {
                ui.set_width(ui.available_width());
                action = action.take().or(questions::offer(ui, recovery));
            });
        }
    });
    action
}

///  Lines after the first quote a file, so their columns must align.
fn error(ui: &mut Ui, text: &str) -> Option<Action> {
    let (cause, excerpt) = text.split_once('\n').unwrap_or((text, ""));
    ui.label(RichText::new(cause).color(theme::of(ui).danger));
    if !excerpt.is_empty() {
        ui.label(RichText::new(excerpt).monospace());
    }
    ui.button("Dismiss").tip("Esc").clicked().then_some(Action::DismissError)
}
