//! Three things for a newcomer to try. Each stands beside the place where it is done, until it is done or dismissed.

use egui::{Align2, Area, Context, Id, Rect, Sense, Shape, Stroke, StrokeKind, Vec2, vec2};

use super::icons::{self, Icon};
use super::widgets::{Tip, clipped, icon_button};
use super::{ACCENT, COLUMN_WIDTH, MARGIN, theme};
use crate::app::host::Invitation;
use crate::app::input::{Action, Dialog};

const SIZE: Vec2 = vec2(236.0, 48.0);
const POINTER: f32 = 7.0;
/// In a smaller window they would cover the scene that they invite to.
const LEAST_WINDOW: Vec2 = vec2(940.0, 480.0);

/// `target` is the control that it is about or, for a throw, the hint line.
pub fn show(context: &Context, invitation: Invitation, target: Rect, actions: &mut Vec<Action>) {
    let window = context.content_rect();
    if window.width() < LEAST_WINDOW.x || window.height() < LEAST_WINDOW.y {
        return;
    }
    let (icon, title, text, tip, action) = match invitation {
        Invitation::Throw => (
            Icon::Hand,
            "Throw something",
            "Drag a body, and let go on the move.",
            "Drag a body towards something, and let go before your hand stops.",
            None,
        ),
        Invitation::Compare => (
            Icon::Grid2x2,
            "Compare four solvers",
            "Run this scene four ways at once.",
            "Click to split the view between four ways of computing the same physics.",
            Some(Action::ToggleSplit),
        ),
        Invitation::Gallery => (
            Icon::LayoutGrid,
            "Open the gallery",
            "Scenes has machines, water and more.",
            "Click to choose among the built-in scenes.",
            Some(Action::Toggle(Dialog::Gallery)),
        ),
    };
    let column = MARGIN + COLUMN_WIDTH + 2.0;
    let (point, away) = match invitation {
        Invitation::Throw => (target.center_top(), Vec2::UP),
        Invitation::Compare => (egui::pos2(window.right() - column, target.center().y), Vec2::LEFT),
        Invitation::Gallery => (egui::pos2(window.left() + column, target.center().y), Vec2::RIGHT),
    };
    let rect = Rect::from_center_size(point + away * (0.5 * SIZE + Vec2::splat(POINTER)), SIZE);
    let area = Area::new(Id::unique(("invitation", title))).fixed_pos(rect.min).constrain(false).fade_in(false);
    area.show(context, |ui| {
        let (rect, response) = ui.allocate_exact_size(SIZE, Sense::click());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, title));
        let (palette, edge) = (theme::of(ui), Stroke::new(1.5, ACCENT));
        let painter = context.layer_painter(ui.layer_id());
        painter.rect(rect, 10, ui.visuals().window_fill, edge, StrokeKind::Inside);
        if invitation != Invitation::Throw {
            let (base, across) = (point + away * (POINTER + 1.0), away.rot90() * POINTER);
            painter.add(Shape::convex_polygon(vec![point, base + across, base - across], ACCENT, Stroke::NONE));
            painter.rect_stroke(target, 6, edge, StrokeKind::Inside);
        }
        painter.text(
            rect.min + vec2(18.0, 16.0),
            Align2::CENTER_CENTER,
            icon.unicode(),
            icons::font(15.0),
            palette.accent,
        );
        painter.galley(
            rect.min + vec2(32.0, 8.0),
            clipped(ui, title, 14.0, palette.text, SIZE.x - 60.0, 1),
            palette.text,
        );
        painter.galley(
            rect.min + vec2(11.0, 27.0),
            clipped(ui, text, 12.5, palette.muted, SIZE.x - 16.0, 1),
            palette.muted,
        );
        let is_clicked = response.tip(tip).clicked();
        actions.extend(action.filter(|_| is_clicked));

        let corner = Rect::from_min_size(rect.right_top() + vec2(-26.0, 5.0), Vec2::splat(21.0));
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(corner));
        let dismiss = icon_button(ui, corner.size(), Icon::X, "Dismiss", false);
        actions
            .extend(dismiss.tip("Dismiss this suggestion for good.").clicked().then_some(Action::Decline(invitation)));
    });
}
