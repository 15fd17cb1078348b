//! Tooltips. Each says in full sentences what its control does, and when to use it.

use egui::emath::RectAlign;

use crate::app::input::{Action, keys_of, with_local_keys};

/// A tooltip that names this desktop's keys. In a menu it stands beside that, and covers none of it.
pub trait Tip {
    /// Whatever follows a line break is a footnote, such as a shortcut.
    fn tip(self, text: &str) -> Self;
}

impl Tip for egui::Response {
    fn tip(self, text: &str) -> Self {
        let (text, footnote) = text.split_once('\n').unwrap_or((text, ""));
        #[cfg(test)]
        self.ctx.data_mut(|data| {
            let given = data.get_temp_mut_or_default::<Option<GivenTips>>(egui::Id::NULL);
            given.iter_mut().for_each(|given| given.push((self.rect, text.to_owned())));
        });
        let mut tooltip =
            if self.enabled() { egui::Tooltip::for_enabled(&self) } else { egui::Tooltip::for_disabled(&self) };
        let is_in_menu = self.layer_id.order == egui::Order::Foreground && self.ctx.any_popup_open();
        if let Some(menu) = self.ctx.memory(|memory| memory.area_rect(self.layer_id.id)).filter(|_| is_in_menu) {
            let line = egui::Rect::from_x_y_ranges(menu.x_range(), self.rect.y_range());
            let others = &[RectAlign::LEFT_START, RectAlign::RIGHT_END, RectAlign::LEFT_END];
            tooltip.popup = tooltip.popup.anchor(line).align(RectAlign::RIGHT_START).align_alternatives(others);
        }
        tooltip.show(|ui| {
            ui.set_max_width(ui.spacing().tooltip_width);
            ui.label(with_local_keys(ui, text));
            if !footnote.is_empty() {
                ui.label(egui::RichText::new(with_local_keys(ui, footnote)).small().weak());
            }
        });
        self
    }
}

/// The controls that have been given a tooltip. They are listed only while a test keeps such a list in the context.
#[cfg(test)]
pub type GivenTips = Vec<(egui::Rect, String)>;

/// A tooltip, with the shortcut of its action if that has one.
pub fn keyed(tip: &str, action: &Action) -> String {
    keys_of(action).map_or(tip.to_owned(), |keys| format!("{tip}\nShortcut:  {keys}"))
}
