//! Sections that fold away. One is open at a time, so that a column fits the window.

use egui::{Align2, Sense, Shape, Stroke, TextStyle, Ui, vec2};

use super::theme;
use super::widgets::Tip;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    Solver,
    Collisions,
    Motion,
    Overlays,
    Statistics,
    Inspector,
    Lesson,
    Material,
    Look,
    Limits,
    Motor,
    Spring,
    Source,
    Parts,
    Pins,
    Matter,
    Advanced,
}

#[derive(Default)]
pub struct Folds(pub Option<Fold>);

impl Folds {
    pub fn show(&mut self, ui: &mut Ui, fold: Fold, title: &str, contents: impl FnOnce(&mut Ui)) {
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 18.0), Sense::click());
        if response.clicked() {
            self.0 = Some(fold).filter(|_| self.0 != Some(fold));
        }
        let is_open = self.0 == Some(fold);
        response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, is_open, title));
        let response = response.tip(if is_open { "Click to fold these away" } else { "Click to show these" });
        let is_bright = is_open || response.hovered() || response.has_focus();
        let foreground = if is_bright { theme::of(ui).text } else { theme::of(ui).muted };
        let font = TextStyle::Body.resolve(ui.style());
        let painter = ui.painter().with_clip_rect(rect.with_max_x(rect.right() - 16.0));
        painter.text(rect.left_center(), Align2::LEFT_CENTER, title, font, foreground);
        let centre = rect.right_center() - vec2(7.0, 0.0);
        let rise = if is_open { -2.0 } else { 2.0 };
        let chevron = [(-4.0, -rise), (0.0, rise), (4.0, -rise)].map(|(x, y)| centre + vec2(x, y));
        ui.painter().add(Shape::line(chevron.into(), Stroke::new(1.5, foreground)));
        if is_open {
            ui.push_id(fold as u8, contents);
        }
    }
}
