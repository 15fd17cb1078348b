//! The View tab: the camera, the theme, the surroundings, the picture's quality, how liquid is drawn, and the overlays.

use egui::{ThemePreference, Ui};

use super::widgets::{caption, menu, pick, row, stacked, switch};
use super::{Fold, Folds};
use crate::app::editor::EditAction;
use crate::app::input::Action;
use crate::app::viewport::{CameraMove, GROUPS, LiquidView, Overlays, Side};
use crate::render::Quality;
use crate::scene::Surroundings;

pub const SIDES: [(Option<Side>, &str, &str); 4] = [
    (None, "3D", "Look with perspective, as usual. Dragging empty space also goes back to this."),
    (Some(Side::Front), "Front", "Look along Z with no perspective, to measure heights and widths."),
    (Some(Side::Right), "Side", "Look along X with no perspective, to measure heights and depths."),
    (Some(Side::Top), "Top", "Look straight down with no perspective, to lay things out."),
];
pub const THEMES: [(ThemePreference, &str, &str); 3] = [
    (ThemePreference::System, "System", "Follow the desktop's choice of light or dark."),
    (ThemePreference::Light, "Light", "Use dark text on light panels, for a bright room or a projector."),
    (ThemePreference::Dark, "Dark", "Use light text on dark panels, for a dim room."),
];
pub const QUALITIES: [(Quality, &str, &str); 2] = [
    (Quality::Light, "Fastest (light)", "Draw a simpler picture, for a machine with no graphics card."),
    (Quality::Full, "Finest (full)", "Draw smooth edges and soft shadows, if the machine keeps up."),
];
pub const SURROUNDINGS: [(Surroundings, &str, &str); 6] = [
    (Surroundings::Plain, "Plain", "Use a grey floor with a grid in metres, for teaching and measuring."),
    (Surroundings::Table, "Table top", "Stand the scene on a wooden table in a bright room, as toys would be."),
    (Surroundings::Workshop, "Workshop", "Stand the scene on concrete under high windows, which suits machines."),
    (Surroundings::Courtyard, "Courtyard", "Stand the scene on flagstones in the evening sun, which suits masonry."),
    (Surroundings::Meadow, "Meadow", "Stand the scene on grass under an open sky, which suits large things."),
    (Surroundings::Space, "Space", "Put the scene among the stars. Gravity stays as the World tab has it."),
];
pub const LIQUID_VIEWS: [(LiquidView, &str, &str); 3] = [
    (LiquidView::Surface, "Smooth surface", "Draw liquid as one smooth body, as it looks in life."),
    (LiquidView::Speed, "Speed colours", "Colour the liquid's particles by their speed, to see its currents."),
    (LiquidView::Pressure, "Pressure colours", "Colour the liquid's particles by pressure, to see it grow with depth."),
];

pub struct DisplayView {
    pub side: Option<Side>,
    pub theme: ThemePreference,
    pub surroundings: Surroundings,
    pub quality: Quality,
    pub overlays: Overlays,
    pub has_liquid: bool,
}

pub fn show(ui: &mut Ui, view: &DisplayView, folds: &mut Folds, actions: &mut Vec<Action>) {
    let tip = "Choose a direction to look from. Those with no perspective suit measuring.";
    let side = stacked(ui, "Camera", tip, |ui| pick(ui, view.side, &SIDES));
    actions.extend(side.map(|side| Action::MoveCamera(CameraMove::Face(side))));
    let tip = "Choose the colours of the panels, to suit the room.";
    actions.extend(stacked(ui, "Theme", tip, |ui| pick(ui, view.theme, &THEMES)).map(Action::SetTheme));
    let tip =
        "Choose the sky, the light and the floor, to suit the scene. They are saved with it, and change no physics.";
    let mut around = view.surroundings;
    let is_chosen = stacked(ui, "Surroundings", tip, |ui| menu(ui, "Surroundings", tip, &mut around, &SURROUNDINGS));
    actions.extend(is_chosen.then(|| surround(around)));
    let tip = "Choose how much work each frame gets. Lower it if the picture stutters.";
    actions.extend(list(ui, "Quality", tip, view.quality, &QUALITIES).map(Action::SetQuality));
    if view.has_liquid {
        let tip = "Choose how liquid is drawn. Its particles show more of the physics than its surface does.";
        actions.extend(list(ui, "Liquid", tip, view.overlays.liquid, &LIQUID_VIEWS).map(Action::ViewLiquid));
    }
    ui.add_space(4.0);
    caption(ui, "Overlays");
    for (index, group) in GROUPS.iter().enumerate() {
        let title = match group.entries.iter().filter(|(overlay, ..)| view.overlays.has(*overlay)).count() {
            0 => group.title.to_owned(),
            count => format!("{} ({count} on)", group.title),
        };
        folds.show(ui, Fold::Overlays(index), &title, group.tip, |ui| {
            ui.spacing_mut().item_spacing.y = 3.0;
            for &(overlay, label, tip) in group.entries {
                let mut is_on = view.overlays.has(overlay);
                switch(ui, label, tip, &mut is_on);
                actions.extend((is_on != view.overlays.has(overlay)).then_some(Action::ToggleOverlay(overlay)));
            }
        });
    }
}

pub fn surround(surroundings: Surroundings) -> Action {
    Action::Edit(EditAction::Surround(surroundings))
}

/// A line with a drop-down list. Returns the option that has been chosen.
fn list<T: Copy + PartialEq>(ui: &mut Ui, label: &str, tip: &str, mut value: T, all: &[(T, &str, &str)]) -> Option<T> {
    row(ui, label, tip, |ui| menu(ui, label, tip, &mut value, all)).then_some(value)
}
