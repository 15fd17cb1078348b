//! A line that says what to try next, under what the colours in the view mean.

use egui::{Align2, Area, Button, Context, Id, Label, Margin, Rect, vec2};

use super::widgets::{Tip, clipped};
use super::{chart, commands, theme};
use crate::app::document::FileJobs;
use crate::app::input::{Action, with_local_keys};
use crate::app::playback::Player;
use crate::app::tools::{Hold, Pointer, Tool};
use crate::app::viewport::{Composition, GHOST, HeatScale, ViewState, liquid_legend};
use crate::physics::Choice;

pub struct HintView<'a> {
    pub player: &'a Player,
    pub composition: &'a Composition,
    pub tool: Tool,
    pub pointer: &'a Pointer,
    /// Whether the joint tool is between its two clicks.
    pub is_joining: bool,
    pub is_attaching: bool,
    pub measures_angles: bool,
    pub has_sliders: bool,
    pub clip_seconds: Option<f64>,
    pub files: &'a FileJobs,
}

/// Returns where it is.
pub fn show(context: &Context, room: Rect, view: &HintView, actions: &mut Vec<Action>) -> Rect {
    let ViewState { overview, overlays, .. } = &view.composition.view_state;
    let has_ghost = !overview.ghosts.is_empty();
    let mut heat = HeatScale::of(*overlays, overview).map(HeatScale::legend).unwrap_or_default();
    heat.extend(liquid_legend(*overlays, &view.player.snapshot));
    let mut keys = overlays.legend();
    keys.extend(heat.iter().map(|(swatches, meaning)| (*swatches, meaning.as_str())));
    keys.extend(view.composition.is_cut.then_some((&[][..], "Only the nearest 1,000 are marked")));
    keys.extend(has_ghost.then_some((&[GHOST][..], "The old run, as a ghost")));
    let mut job = chart::legend(context, keys);
    job.wrap.max_width = (room.width() - 120.0).max(160.0);

    let area = Area::new(Id::unique("hint")).pivot(Align2::CENTER_BOTTOM).interactable(has_ghost);
    let shown = area.fixed_pos(room.center_bottom() - vec2(0.0, 6.0)).show(context, |ui| {
        let frame = theme::of(ui).card().inner_margin(Margin::symmetric(12, 3));
        let text = with_local_keys(ui, &status(view).unwrap_or_else(|| text(view)));
        let width = (context.content_rect().width() - 48.0).max(160.0);
        let label = Label::new(clipped(ui, &text, 13.5, theme::of(ui).text, width, 3));
        frame.show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            if !job.is_empty() {
                ui.add(Label::new(ui.painter().layout_job(job)).extend());
            }
            ui.horizontal(|ui| {
                ui.add(label.extend());
                if has_ghost {
                    let dismiss = commands::dismiss_ghost();
                    let button = Button::new(&*dismiss.name).small().fill(theme::of(ui).hovered);
                    let button = ui.add(button.wrap_mode(egui::TextWrapMode::Extend));
                    actions.extend(button.tip(&dismiss.tip).clicked().then_some(dismiss.action));
                }
            });
        });
    });
    shown.response.rect
}

fn status(view: &HintView) -> Option<String> {
    match view.clip_seconds {
        Some(seconds) => Some(format!("Recording a clip: {seconds:.0} s. C finishes it.")),
        None if view.files.is_loading() => Some("Loading…".to_owned()),
        None => view.files.is_writing().then(|| "Saving…".to_owned()),
    }
}

fn text(view: &HintView) -> String {
    let keys = view.player.snapshot.bound_keys.iter().map(|key| key.name());
    let (pointing, letters): (Vec<_>, Vec<_>) = keys.partition(|key| ["up", "down", "left", "right"].contains(key));
    let arrows = match pointing.len() {
        0 => None,
        4 => Some("the arrow keys".to_owned()),
        _ => Some(format!("the {} arrows", pointing.join(" and "))),
    };
    let names: Vec<_> = arrows.into_iter().chain(letters.iter().map(|letter| letter.to_uppercase())).collect();
    match advice(view) {
        advice if names.is_empty() || view.pointer.grab().is_some() => advice.to_owned(),
        advice => format!("Drive with {}. {}", names.join(", "), advice.split_inclusive('.').next().unwrap_or(advice)),
    }
}

fn advice(view: &HintView) -> &'static str {
    let view_state = &view.composition.view_state;
    let has_selection = view_state.selection.lead().is_some();
    let holding = view.pointer.grab().is_some();
    let is_stirring = view.pointer.grab().is_some_and(|grab| matches!(grab.hold, Hold::Stirring(_)));
    let is_past = view.player.is_in_the_past();
    let is_paused = view.player.is_paused();
    match view.tool {
        _ if holding && is_paused => "Nothing moves while paused. Space resumes.",
        _ if is_stirring => "Move to stir. The wheel reaches nearer or farther.",
        _ if holding && view.pointer.trajectory.is_some() => {
            "Flick it and let go, and it flies to the ring. Stop first to put it down. Shift turns the aim off."
        }
        _ if holding => "Flick it at something and let go. The wheel moves it nearer or farther.",
        _ if is_past && is_paused => "Space repeats the run from here. Change anything first, and it branches.",
        _ if is_past => "This is a recording. Change anything, and the run branches.",
        Tool::Spawn if view.is_attaching && is_paused => {
            "Click a surface to put the part there, and Space to try it. Ctrl stops the snapping."
        }
        Tool::Spawn if view.is_attaching => "Click a surface to put the part there. Ctrl stops the snapping.",
        Tool::Knife => "Drag all the way across a body, a rope or cloth to cut it. Right-drag orbits.",
        Tool::Spawn => "Click to spawn at the cursor. Dragging still grabs and orbits.",
        Tool::Blast => "Click to set off a blast. Dragging still grabs and orbits.",
        Tool::Shoot => "Click to shoot at the cursor. Dragging still grabs and orbits.",
        Tool::Arrange if view.pointer.is_carrying() => "Hold Ctrl to switch snapping. Esc puts it back.",
        Tool::Arrange if has_selection => "Drag a handle. A second click selects one part, and Shift + click more.",
        Tool::Arrange => "Click a thing, or drag a box around several. Right-drag orbits.",
        Tool::Joint if view.is_joining => "Now click the other body, or empty space to join it to the world.",
        Tool::Joint => "Click a body, at the place where the joint should be.",
        Tool::Measure if view.measures_angles => "Click one arm, the corner, and then the other arm.",
        Tool::Measure => "Click two points. They snap to centres, corners, joints and strobe flashes.",
        Tool::Pin => "Click cloth, a soft body or a balloon to pin it there. Click a pin to remove it.",
        Tool::Grab if has_selection && view.player.overview.is_split() => {
            "Its properties are under Inspect the selection. Delete removes it, and F frames it."
        }
        Tool::Grab if has_selection => {
            "Its properties are under Objects. Delete removes it, X freezes it, and F frames it."
        }
        Tool::Grab if view.player.overview.is_split() && view_state.layout.is_overlaid => {
            "A ghost shows wherever a variant departs from the solid one."
        }
        Tool::Grab if view.player.overview.is_split() => "Grab or throw a body in one view, and it happens in all.",
        Tool::Grab if view.has_sliders => "Move a slider to run the experiment again. R repeats it, and Space pauses.",
        Tool::Grab => "Grab a body and flick it at something. Drag empty space to look around. Ctrl+K finds anything.",
    }
}
