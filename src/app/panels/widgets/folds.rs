//! Sections that fold away.

use egui::{Sense, Ui, vec2};

use super::{Tip, paint_termed};
use crate::app::panels::theme;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fold {
    Solver,
    Collisions,
    Motion,
    Overlays(usize),
    World,
    View,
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
    Experiment,
    Turning,
    Energy,
    Totals,
    Setup,
    Triggers,
    Breaking,
    Layers,
}

/// One is open at a time, so that a column fits the window.
#[derive(Default)]
pub struct Folds(pub Option<Fold>);

impl Folds {
    pub fn show(&mut self, ui: &mut Ui, fold: Fold, title: &str, tip: &str, contents: impl FnOnce(&mut Ui)) {
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 18.0), Sense::click());
        if response.clicked() {
            self.0 = Some(fold).filter(|_| self.0 != Some(fold));
        }
        let is_open = self.0 == Some(fold);
        response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, is_open, title));
        let response = response.tip(tip);
        let is_bright = is_open || response.hovered() || response.has_focus();
        let foreground = if is_bright { theme::of(ui).text } else { theme::of(ui).muted };
        paint_termed(ui, rect.with_max_x(rect.right() - 16.0), title, foreground);
        let centre = rect.right_center() - vec2(7.0, 0.0);
        let rise = if is_open { -2.0 } else { 2.0 };
        let chevron = [(-4.0, -rise), (0.0, rise), (4.0, -rise)].map(|(x, y)| centre + vec2(x, y));
        ui.painter().add(egui::Shape::line(chevron.into(), egui::Stroke::new(1.5, foreground)));
        if is_open {
            let shown = ui.push_id(fold, contents).response.rect;
            // One that opens at the foot of a full column would otherwise seem to have nothing in it.
            if response.clicked() {
                ui.scroll_to_rect(rect.union(shown), None);
            }
        }
    }
}
