//! The overlays' toggles.

use egui::{Button, RichText, Ui, vec2};

use super::widgets::{Tip, caption};
use crate::app::marks::{GROUPS, Marks};

pub(super) fn show(ui: &mut Ui, marks: &mut Marks) {
    ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
    ui.spacing_mut().button_padding.x = 2.0;
    let size = vec2(((ui.available_width() - 3.0) / 2.0).floor(), 22.0);
    for (title, entries) in GROUPS {
        ui.add_space(3.0);
        caption(ui, title);
        for pair in entries.chunks(2) {
            ui.horizontal(|ui| {
                for &(mark, label, tip) in pair {
                    let button = Button::new(RichText::new(label).size(12.5)).selected(marks.has(mark));
                    if ui.add_sized(size, button).tip(tip).clicked() {
                        marks.toggle(mark);
                    }
                }
            });
        }
    }
}
