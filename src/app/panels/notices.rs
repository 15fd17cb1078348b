//! Errors and news, at the top of the window.

use egui::{Align2, Area, Context, Id, Order, RichText, Stroke, Ui, vec2};

use super::widgets::Tip;
use super::{COLUMN_WIDTH, MARGIN, questions, theme};
use crate::app::action::Action;
use crate::app::desk::Orphan;
use crate::app::notices::Notices;

/// `shift` moves them from the middle of the top edge.
pub(super) fn show(
    context: &Context,
    shift: egui::Vec2,
    notices: &mut Notices,
    orphan: Option<&Orphan>,
) -> Option<Action> {
    if let Some(seconds) = notices.expire(context.time()) {
        context.request_repaint_after_secs(seconds as f32);
    }
    if notices.0.is_empty() && orphan.is_none() {
        return None;
    }
    let width = (context.content_rect().width() - 2.0 * (COLUMN_WIDTH + 2.0 * MARGIN)).clamp(280.0, 620.0);
    let has_error = notices.0.iter().any(|notice| notice.until.is_none());
    let area = Area::new(Id::unique("notices")).order(Order::Foreground).interactable(has_error || orphan.is_some());
    let shown = area.anchor(Align2::CENTER_TOP, vec2(0.0, MARGIN) + shift).show(context, |ui| {
        ui.set_width(width);
        notices.0.retain(|notice| {
            let edge = if notice.until.is_some() { Stroke::NONE } else { Stroke::new(1.0, theme::of(ui).danger) };
            let shown = theme::of(ui).card().stroke(edge).show(ui, |ui| {
                ui.set_width(ui.available_width());
                if notice.until.is_none() {
                    return error(ui, &notice.text);
                }
                ui.label(&notice.text);
                true
            });
            shown.inner
        });
        let offer = |ui: &mut Ui, orphan| {
            ui.set_width(ui.available_width());
            questions::offer(ui, orphan)
        };
        orphan
            .and_then(|orphan| theme::of(ui).card().stroke((1.0, theme::ACCENT)).show(ui, |ui| offer(ui, orphan)).inner)
    });
    shown.inner
}

/// Returns whether it stays. Lines after the first quote a file, so their columns must align.
fn error(ui: &mut Ui, text: &str) -> bool {
    let (cause, excerpt) = text.split_once('\n').unwrap_or((text, ""));
    ui.label(RichText::new(cause).color(theme::of(ui).danger));
    if !excerpt.is_empty() {
        ui.label(RichText::new(excerpt).monospace());
    }
    !ui.button("Dismiss").tip("Esc").clicked()
}
