//! Errors, messages and the offer of work that a crash left, at the top of the window.

use egui::{Align2, Area, Context, Id, Order, RichText, Stroke, Ui, Vec2, vec2};

use super::widgets::{Tip, edged_card};
use super::{COLUMN_WIDTH, MARGIN, theme};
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
        for Notice { text, until } in &notices.0 {
            let edge = if until.is_some() { Stroke::NONE } else { Stroke::new(1.0, theme::of(ui).danger) };
            edged_card(ui, edge, |ui| if until.is_some() { _ = ui.label(text) } else { action = error(ui, text) });
        }
        if let Some(recovery) = recovery {
            edged_card(ui, Stroke::new(1.0, theme::ACCENT), |ui| action = action.take().or(offer(ui, recovery)));
        }
    });
    action
}

/// Lines after the first quote a file, so their columns must align.
fn error(ui: &mut Ui, text: &str) -> Option<Action> {
    let (cause, excerpt) = text.split_once('\n').unwrap_or((text, ""));
    ui.label(RichText::new(cause).color(theme::of(ui).danger));
    if !excerpt.is_empty() {
        ui.label(RichText::new(excerpt).monospace());
    }
    ui.button("Dismiss")
        .tip("Close this message once you have read it.\nShortcut:  Esc")
        .clicked()
        .then_some(Action::DismissError)
}

/// It leaves the rest of the window free, and comes again next time if it is ignored.
fn offer(ui: &mut Ui, recovery: &Recovery) -> Option<Action> {
    let name = recovery.origin.as_ref().and_then(|path| Some(path.file_name()?.to_string_lossy()));
    ui.label(format!("Topple ended with unsaved work on {}.", name.unwrap_or("a scene".into())));
    let buttons = |ui: &mut Ui| {
        let recovers = ui.button("Recover").tip("Open the work as it last was, to carry on with it.").clicked();
        let discards = ui.button("Discard").tip("Delete the copy of that work, if you do not need it.").clicked();
        (recovers || discards).then_some(Action::Recover(recovers))
    };
    ui.horizontal(buttons).inner
}
