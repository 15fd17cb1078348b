//! Under the variants: the plot, the scoreboard, and what can be done with the comparison.

use egui::{Align, Button, Context, Layout, Rect, Ui, UiBuilder, vec2};

use super::widgets::{self, Tip, segments};
use super::{measures, scoreboard};
use crate::app::action::Action;
use crate::app::marks::Mark;
use crate::app::sandbox::Sandbox;

pub(super) const HEIGHT: f32 = 156.0;

pub(super) fn show(context: &Context, rect: Rect, sandbox: &mut Sandbox, actions: &mut Vec<Action>) {
    widgets::bar(context, "dock", rect, 12.0, |ui| {
        let inside = ui.max_rect();
        let board_width = (0.635 * inside.width()).min(scoreboard::FULL_WIDTH + 90.0);
        let (plot, board) = inside.split_left_right_at_x(inside.right() - board_width);
        let overview = sandbox.player.overview.clone();
        let plot = UiBuilder::new().max_rect(plot.with_max_x(plot.right() - 18.0).with_max_y(plot.bottom() + 6.0));
        measures::show(&mut ui.new_child(plot), &overview, sandbox.overlay.measure);
        let mut ui = ui.new_child(UiBuilder::new().max_rect(board));
        ui.horizontal(|ui| buttons(ui, sandbox, actions));
        ui.add_space(2.0);
        scoreboard::show(&mut ui, &overview, &mut sandbox.overlay.measure);
    });
}

fn buttons(ui: &mut Ui, sandbox: &mut Sandbox, actions: &mut Vec<Action>) {
    let width = ui.available_width();
    let layouts = [
        (false, "Split", "A view for each variant, with one camera"),
        (true, "Ghosts", "One view: the variant in focus is solid, and the others are tinted glass"),
    ];
    ui.allocate_ui(vec2(116.0, 24.0), |ui| segments(ui, &mut sandbox.layout.is_overlaid, &layouts));
    // These are among the overlays too, so a narrow window can do without them.
    if width > 560.0 {
        ui.add_space(8.0);
        ui.weak("Heat");
        ui.spacing_mut().item_spacing.x = 3.0;
        for (mark, label) in [(Mark::Jitter, "by jitter"), (Mark::Load, "by load")] {
            let button = Button::new(label).selected(sandbox.marks.has(mark)).min_size(vec2(0.0, 24.0));
            if ui.add(button).tip(mark.tip()).clicked() {
                sandbox.marks.toggle(mark);
            }
        }
    }
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let player = &mut sandbox.player;
        let button = |label| Button::new(label).min_size(vec2(0.0, 24.0));
        let end = ui.add(button(if width > 380.0 { "End comparison" } else { "End" }));
        actions
            .extend(end.tip("Carries on with only the variant in focus (V)").clicked().then_some(Action::ToggleSplit));
        let tip =
            "Raises each variant's iterations or substeps until its step takes about as long as the slowest one's";
        if ui.add_enabled(!player.variants.is_balancing(), button("Equal cost")).tip(tip).clicked() {
            player.variants.balance(&mut player.simulation);
        }
    });
}
