//! A line that says what to try next, under what the colours in the view mean.

use egui::{Align2, Area, Context, Id, Label, Margin, Rect, vec2};

use super::widgets::Tip;
use super::{legend, theme};
use crate::app::action::{Action, with_local_keys};
use crate::app::grab::Hold;
use crate::app::marks::heat;
use crate::app::picture::GHOST;
use crate::app::sandbox::Sandbox;
use crate::app::tools::Tool;
use crate::physics::Choice;

/// At the bottom of `room`.
pub(super) fn show(context: &Context, room: Rect, sandbox: &Sandbox, actions: &mut Vec<Action>) {
    let overview = &sandbox.player.overview;
    let has_ghost = !overview.ghosts.is_empty();
    let mut heat = heat::Scale::of(sandbox.marks, overview).map(heat::Scale::legend).unwrap_or_default();
    heat.extend(heat::liquid_legend(sandbox.marks, &sandbox.player.snapshot));
    let mut keys = sandbox.marks.legend();
    keys.extend(heat.iter().map(|(inks, meaning)| (*inks, meaning.as_str())));
    keys.extend(sandbox.composition.is_cut.then_some((&[][..], "Only the nearest 1,000 are marked")));
    keys.extend(has_ghost.then_some((&[GHOST][..], "The old run, as a ghost")));
    let mut job = legend::text(context, keys);
    job.wrap.max_width = (room.width() - 120.0).max(160.0);

    let area = Area::new(Id::unique("hint")).pivot(Align2::CENTER_BOTTOM).interactable(has_ghost);
    area.fixed_pos(room.center_bottom() - vec2(0.0, 6.0)).show(context, |ui| {
        let frame = theme::of(ui).card().inner_margin(Margin::symmetric(12, 3));
        let label = Label::new(with_local_keys(ui, &status(sandbox).unwrap_or_else(|| text(sandbox))));
        frame.show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            if !job.is_empty() {
                ui.add(Label::new(ui.painter().layout_job(job)).extend());
            }
            ui.horizontal(|ui| {
                ui.add(label.extend());
                let tip = "Stops simulating the run from before the branch";
                if has_ghost
                    && ui
                        .add(
                            egui::Button::new("Dismiss ghost")
                                .small()
                                .fill(theme::of(ui).hovered)
                                .wrap_mode(egui::TextWrapMode::Extend),
                        )
                        .tip(tip)
                        .clicked()
                {
                    actions.push(Action::DismissGhost);
                }
            });
        });
    });
}

/// Work in progress, which comes before all else.
fn status(sandbox: &Sandbox) -> Option<String> {
    match &sandbox.clip {
        Some(clip) => Some(format!("Recording a clip: {:.0} s. C finishes it.", clip.seconds())),
        None if sandbox.files.is_loading() => Some("Loading…".to_owned()),
        None => sandbox.files.is_saving().then(|| "Saving…".to_owned()),
    }
}

fn text(sandbox: &Sandbox) -> String {
    let keys: Vec<_> = sandbox.player.snapshot.bound_keys.iter().map(|key| key.name()).collect();
    let arrows = ["up", "down", "left", "right"];
    let (pointing, letters): (Vec<_>, Vec<_>) = keys.into_iter().partition(|key| arrows.contains(key));
    let arrows = match pointing.len() {
        0 => None,
        4 => Some("the arrow keys".to_owned()),
        _ => Some(format!("the {} arrows", pointing.join(" and "))),
    };
    let names: Vec<_> = arrows.into_iter().chain(letters.iter().map(|letter| letter.to_uppercase())).collect();
    match advice(sandbox) {
        advice if names.is_empty() || sandbox.pointer.grab().is_some() => advice.to_owned(),
        advice => format!("Drive with {}. {}", names.join(", "), advice.split_inclusive('.').next().unwrap_or(advice)),
    }
}

fn advice(sandbox: &Sandbox) -> &'static str {
    let (holding, has_selection) = (sandbox.pointer.grab().is_some(), sandbox.editor.selection.lead().is_some());
    match sandbox.tools.tool {
        _ if holding && sandbox.player.is_paused() => "Nothing moves while paused. Space resumes.",
        _ if sandbox.pointer.grab().is_some_and(|grab| matches!(grab.hold, Hold::Stirring(_))) => {
            "Move to stir. The wheel reaches nearer or farther."
        }
        _ if holding && sandbox.pointer.forecast.is_some() => {
            "Flick it and let go, and it flies to the ring. Stop first to put it down. Shift turns the aim off."
        }
        _ if holding => "Flick it at something and let go. The wheel moves it nearer or farther.",
        _ if sandbox.player.is_in_the_past() => match sandbox.player.is_paused() {
            true => "Space repeats the run from here. Change anything first, and it branches.",
            false => "This is a recording. Change anything, and the run branches.",
        },
        Tool::Spawn => "Click to spawn at the cursor. Dragging still grabs and orbits.",
        Tool::Blast => "Click to set off a blast. Dragging still grabs and orbits.",
        Tool::Shoot => "Click to shoot at the cursor. Dragging still grabs and orbits.",
        Tool::Arrange if sandbox.editor.is_carrying() => "Hold Ctrl to switch snapping. Esc puts it back.",
        Tool::Arrange if has_selection => "Drag a handle. Shift + click selects more, and right-drag orbits.",
        Tool::Arrange => "Click a thing, or drag a box around several. Right-drag orbits.",
        Tool::Joint if sandbox.editor.joiner.first.is_some() => {
            "Now click the other body, or empty space to join it to the world."
        }
        Tool::Joint => "Click a body, at the place where the joint should be.",
        Tool::Pin => "Click cloth, a soft body or a balloon to pin it there. Click a pin to remove it.",
        Tool::Grab if has_selection => {
            "Its properties are under Objects. Delete removes it, X freezes it, and F frames it."
        }
        Tool::Grab if sandbox.player.overview.is_split() && sandbox.layout.is_overlaid => {
            "A ghost shows wherever a variant departs from the solid one."
        }
        Tool::Grab if sandbox.player.overview.is_split() => "Grab or throw a body in one view, and it happens in all.",
        Tool::Grab => "Grab a body and flick it at something. Drag empty space to look around. Press ? for more.",
    }
}
