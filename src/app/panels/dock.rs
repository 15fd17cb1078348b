//! Under the variants: the plot, the scoreboard, and what can be done with the comparison.

use egui::{Align, Button, Context, Layout, Rect, Ui, UiBuilder, vec2};

use super::widgets::{self, Tip, pick};
use super::{measures, scoreboard};
use crate::app::input::Action;
use crate::app::viewport::{Overlay, ViewState};
use crate::lab::Measure;

pub const HEIGHT: f32 = 156.0;

pub fn show(context: &Context, rect: Rect, view: &ViewState, is_balancing: bool, plotted: &mut Measure) -> Vec<Action> {
    let mut actions = Vec::new();
    widgets::bar(context, "dock", rect, 12.0, |ui| {
        let inside = ui.max_rect();
        let board_width = (0.635 * inside.width()).min(scoreboard::FULL_WIDTH + 90.0);
        let (plot, board) = inside.split_left_right_at_x(inside.right() - board_width);
        let plot = UiBuilder::new().max_rect(plot.with_max_x(plot.right() - 18.0).with_max_y(plot.bottom() + 6.0));
        measures::show(&mut ui.new_child(plot), &view.overview, *plotted);
        let mut ui = ui.new_child(UiBuilder::new().max_rect(board));
        ui.horizontal(|ui| buttons(ui, view, is_balancing, &mut actions));
        ui.add_space(2.0);
        scoreboard::show(&mut ui, &view.overview, plotted);
    });
    actions
}

fn buttons(ui: &mut Ui, view: &ViewState, is_balancing: bool, actions: &mut Vec<Action>) {
    let width = ui.available_width();
    let layouts = [
        (false, "Split", "A view for each variant, with one camera"),
        (true, "Ghosts", "One view: the variant in focus is solid, and the others are tinted glass"),
    ];
    ui.allocate_ui(vec2(116.0, 24.0), |ui| {
        actions.extend(pick(ui, view.layout.is_overlaid, &layouts).map(Action::OverlayVariants))
    });
    // These are among the overlays too, so a narrow window can do without them.
    if width > 560.0 {
        ui.add_space(8.0);
        ui.weak("Heat");
        ui.spacing_mut().item_spacing.x = 3.0;
        for (overlay, label) in [(Overlay::Jitter, "by jitter"), (Overlay::Load, "by load")] {
            let button = Button::new(label).selected(view.overlays.has(overlay)).min_size(vec2(0.0, 24.0));
            actions.extend(ui.add(button).tip(overlay.tip()).clicked().then_some(Action::ToggleOverlay(overlay)));
        }
    }
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let button = |label| Button::new(label).min_size(vec2(0.0, 24.0));
        let end = ui.add(button(if width > 380.0 { "End comparison" } else { "End" }));
        actions
            .extend(end.tip("Carries on with only the variant in focus (V)").clicked().then_some(Action::ToggleSplit));
        let tip =
            "Raises each variant's iterations or substeps until its step takes about as long as the slowest one's";
        let balance = ui.add_enabled(!is_balancing, button("Equal cost"));
        actions.extend(balance.tip(tip).clicked().then_some(Action::BalanceVariants));
    });
}
