//! Boxes that stand over everything else.

use egui::{Align, Color32, Context, Id, Layout, Ui, vec2};

use super::Tip;
use crate::app::panels::theme;

/// Returns whether it stays open.
pub fn modal(context: &Context, name: &str, contents: impl FnOnce(&mut Ui)) -> bool {
    let frame = theme::of(context).card().fill(context.global_style().visuals.window_fill).inner_margin(20);
    let modal = egui::Modal::new(Id::unique(name)).frame(frame).backdrop_color(Color32::from_black_alpha(90));
    !modal.show(context, contents).should_close()
}

/// A modal box with a title, at most `width` wide.
pub fn dialog(context: &Context, title: &str, width: f32, contents: impl FnOnce(&mut Ui)) -> bool {
    let room = (context.content_rect().size() - vec2(64.0, 110.0)).max(vec2(120.0, 40.0));
    modal(context, title, |ui| {
        ui.set_width(width.min(room.x));
        ui.set_max_height(room.y + 40.0);
        let header = ui.horizontal(|ui| {
            ui.heading(title);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.button("Close").tip("Close this, and go back to the scene.\nShortcut:  Esc").clicked()
            })
            .inner
        });
        ui.add_space(6.0);
        egui::ScrollArea::vertical().max_height(room.y).show(ui, contents);
        if header.inner {
            ui.close();
        }
    })
}
