//! Pause, step, restart, the timeline, the clock and the speed.

use egui::{Context, DragValue, Label, Rect, RichText, Sense, Stroke, Ui, vec2};

use super::widgets::{self, Tip};
use super::{ACCENT, commands, theme};
use crate::app::input::Action;
use crate::app::playback::Player;
use crate::lab::SPEEDS;

/// These sizes are in points. They are fixed, so that nothing shifts as the numbers change.
pub const HEIGHT: f32 = 44.0;
const CLOCK_WIDTH: f32 = 124.0;
const SPEED_WIDTH: f32 = 62.0;

pub fn show(context: &Context, rect: Rect, player: &Player, actions: &mut Vec<Action>) {
    widgets::bar(context, "transport", rect, 8.0, |ui| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            for command in commands::transport(player.is_paused()) {
                // Resume stands out, since nothing moves until it is pressed.
                let stands_out = player.is_paused() && command.action == Action::TogglePause;
                let button = widgets::icon_button(ui, vec2(34.0, 28.0), command.icon, &command.name, stands_out);
                actions.extend(button.tip(&command.keyed_tip()).clicked().then_some(command.action));
            }
            let width = (ui.available_width() - CLOCK_WIDTH - SPEED_WIDTH - 8.0).max(40.0);
            actions.extend(timeline(ui, width, player).map(Action::Seek));
            let (clock, tip) = clock(ui, player);
            ui.add_sized(vec2(CLOCK_WIDTH, 28.0), Label::new(clock).truncate()).tip(tip);
            let mut speed = player.speed();
            let control = DragValue::new(&mut speed).range(SPEEDS).speed(0.01).fixed_decimals(2).suffix("×");
            let tip = "Drag this to play slower or faster than real time.\nShortcuts:  [ and ]";
            let is_changed = ui.add_sized(vec2(SPEED_WIDTH, 28.0), control).tip(tip).changed();
            actions.extend(is_changed.then_some(Action::SetSpeed(speed)));
        });
    });
}

/// Returns the step that it was dragged to.
fn timeline(ui: &mut Ui, width: f32, player: &Player) -> Option<u64> {
    let (rect, response) = ui.allocate_exact_size(vec2(width, 28.0), Sense::click_and_drag());
    let playback = player.playback();
    let step = player.step();
    let rail = Rect::from_center_size(rect.center(), vec2(width - 24.0, 4.0));
    let x_of = |step: u64| rail.left() + rail.width() * (step as f32 / playback.end.max(1) as f32).min(1.0);
    let painter = ui.painter();
    painter.rect_filled(rail, 2, theme::of(ui).control);
    painter.rect_filled(rail.with_max_x(x_of(step)), 2, if step < playback.end { ACCENT } else { theme::of(ui).muted });
    if let Some(departure) = playback.departure {
        painter.vline(x_of(departure), rect.shrink(5.0).y_range(), Stroke::new(2.0, theme::of(ui).danger));
    }
    let radius = if response.hovered() || response.dragged() { 7.0 } else { 5.5 };
    painter.circle_filled(egui::pos2(x_of(step), rail.center().y), radius, theme::of(ui).text);

    response.widget_info(|| egui::WidgetInfo::slider(true, step as f64, "Timeline"));
    let asked = response.interact_pointer_pos().map(|place| {
        (f64::from((place.x - rail.left()) / rail.width()).clamp(0.0, 1.0) * playback.end as f64).round() as u64
    });
    response.tip(&format!("This is step {step} of {}. Drag back to rewind to any moment.", playback.end));
    asked.filter(|asked| *asked != step || !player.is_paused())
}

fn clock(ui: &Ui, player: &Player) -> (RichText, &'static str) {
    let playback = player.playback();
    let time = playback.time;
    match playback.slowed_to {
        _ if playback.seeking.is_some() => {
            ("Seeking…".into(), "The steps that lead to the moment you chose are being taken again.")
        }
        _ if player.is_paused() => {
            (format!("Paused at {time:.2} s").into(), "This is the time that has passed in the scene.")
        }
        Some(speed) => (
            RichText::new(format!("Slowed to {speed:.2}×")).color(theme::of(ui).danger),
            "Steps take too long for the speed asked, so the scene plays in slow motion. The result is the same.",
        ),
        None if playback.step < playback.end => (
            format!("Replaying, {time:.1} s").into(),
            "The recording repeats until it ends, or until you change something.",
        ),
        None if playback.at_rest => {
            (format!("At rest, {time:.1} s").into(), "Every body is asleep, so the clock waits until something moves.")
        }
        None => (format!("{time:.1} s").into(), "This is the time that has passed in the scene."),
    }
}
