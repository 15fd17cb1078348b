//! A control for every `[world]` key. Those that the chosen solver ignores are left out.

use egui::{Button, DragValue, Slider, Ui, vec2};
use glam::Vec3;

use super::form::amount;
use super::widgets::{Tip, caption, fact, menu, row, stacked, stacked_slider as slider, switch};
use super::{Described, Fold, Folds, choices, commands};
use crate::app::editor::EditAction;
use crate::app::input::Action;
use crate::app::playback::Variants;
use crate::lab::Snapshot;
use crate::physics::fluid::droplets::{DropletData, Droplets};
use crate::physics::{Ccd, Settings, Solver};

pub const TIP: &str = "Change how the whole world is simulated: the solver, collisions, gravity and time.";

pub struct WorldView<'a> {
    pub variants: &'a Variants,
    pub snapshot: &'a Snapshot,
    pub is_moving: bool,
}

pub fn show(ui: &mut Ui, view: &WorldView, folds: &mut Folds, actions: &mut Vec<Action>) {
    let before = view.variants.settings();
    let settings = &mut before.clone();
    if choice(ui, &mut settings.solver) {
        // One solver's counts would be unfair to another, so each starts from its own.
        (settings.iterations, settings.substeps) = (None, None);
    }
    ccd(ui, settings);
    let tip =
        "Let bodies at rest stop being simulated, which saves time. Turn it off to study how a solver holds them.";
    switch(ui, "Rest when still (sleep)", tip, &mut settings.sleep);
    folds.show(ui, Fold::Solver, "Solver options", "Tune the chosen method, to trade accuracy for speed.", |ui| {
        solver(ui, settings)
    });
    folds.show(
        ui,
        Fold::Collisions,
        "Collisions",
        "Change how contacts are found, to compare the ways of doing it.",
        |ui| {
            choice(ui, &mut settings.detection);
            choice(ui, &mut settings.manifold);
        },
    );
    folds.show(ui, Fold::Motion, "Gravity and time", "Change gravity, or how finely time is cut into steps.", |ui| {
        motion(ui, settings)
    });
    if !view.snapshot.matter.is_empty() {
        folds.show(
            ui,
            Fold::Matter,
            "Cloth and liquid",
            "Tune how cloth, soft bodies and liquid are simulated.",
            |ui| matter(ui, settings),
        );
    }
    if *settings != before {
        actions.push(Action::Edit(EditAction::Configure(Box::new([before, *settings]))));
    }
}

/// How many particles the liquid has, and the way to change that.
pub fn liquid(ui: &mut Ui, liquid: &Droplets, actions: &mut Vec<Action>) {
    caption(ui, "Liquid");
    let device = if matches!(liquid.data, DropletData::Host(_)) { "CPU" } else { "GPU" };
    let count = format!("{} on the {device}", liquid.count);
    fact(ui, "Particles", &count, "This is how many particles there are now, and what simulates them.");
    row(ui, "Detail", "Trade detail for speed. The volume of liquid stays the same.", |ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let size = vec2(((ui.available_width() - 3.0) / 2.0).floor(), 22.0);
        for (label, command) in ["Fewer", "More"].into_iter().zip(commands::liquid_detail()) {
            actions
                .extend(ui.add_sized(size, Button::new(label)).tip(&command.tip).clicked().then_some(command.action));
        }
    });
}

fn choice<T: Described>(ui: &mut Ui, value: &mut T) -> bool {
    stacked(ui, T::LABEL, T::TIP, |ui| menu(ui, T::LABEL, T::TIP, value, &choices::of::<T>()))
}

fn count(ui: &mut Ui, [label, unit]: [&str; 2], tip: &str, mut shown: u32, most: u32, set: &mut Option<u32>) {
    if slider(ui, label, tip, Slider::new(&mut shown, 1..=most).logarithmic(true).suffix(unit)) {
        *set = Some(shown);
    }
}

fn solver(ui: &mut Ui, settings: &mut Settings) {
    let solver = settings.solver;
    if solver != Solver::Spring {
        let tip = match solver {
            Solver::Global => "Limit the steps of Newton's method in one solve. Lower it to see impacts go soft.",
            _ => "Set how often the solver goes over every contact and joint. Raise it if a stack sags or sways.",
        };
        count(
            ui,
            ["Passes (iterations)", " per substep"],
            tip,
            settings.effective_iterations(),
            1000,
            &mut settings.iterations,
        );
    }
    let tip = "Cut each step into smaller ones. Raise it for stiffer stacks and chains, at a cost in time.";
    count(ui, ["Small steps (substeps)", " per step"], tip, settings.effective_substeps(), 256, &mut settings.substeps);
    match solver {
        Solver::Auto | Solver::Global => {
            let tip = "Allow more work in each step on what is hard to solve. One unit is one pass over one contact or joint. Raise it if a machine sags.";
            let control = Slider::new(&mut settings.budget, 0..=200_000).logarithmic(true).smallest_positive(100.0);
            slider(ui, "Extra effort (budget)", tip, control.suffix(" units"));
        }
        Solver::Impulse => {
            choice(ui, &mut settings.clamping);
            choice(ui, &mut settings.correction);
            choice(ui, &mut settings.order);
        }
        Solver::Lcp => {
            let tip = "Multiply each correction by this. A little over 1 settles sooner, and near 2 it rings.";
            slider(
                ui,
                "Overshoot (relaxation)",
                tip,
                Slider::new(&mut settings.relaxation, 0.01..=1.99).fixed_decimals(2).suffix("×"),
            );
        }
        Solver::Spring => {
            let tip =
                "Set how stiff each contact's spring is. Raise it if bodies sink, and lower it if they fly apart.";
            let control = Slider::new(&mut settings.stiffness, 100.0..=1e8).logarithmic(true).max_decimals(0);
            slider(ui, "Stiffness", tip, control.suffix(" N/m/kg"));
            let tip = "Set how soon each contact's spring stops bouncing. Raise it if bodies never settle.";
            slider(
                ui,
                "Damping",
                tip,
                Slider::new(&mut settings.damping, 0.0..=2.0).fixed_decimals(2).suffix(" × critical"),
            );
        }
        _ => {}
    }
    if settings.can_warm_start() {
        let tip =
            "Start each step from the pushes that the last one found. Turn it off to see a stack sag and tremble.";
        switch(ui, "Reuse pushes (warm start)", tip, &mut settings.warm_start);
    }
}

fn ccd(ui: &mut Ui, settings: &mut Settings) {
    choice(ui, &mut settings.ccd);
    if settings.ccd == Ccd::Clamp {
        let mut is_own = settings.speed_limit.is_none();
        let tip = "Keep each body too slow to pass through things. Turn this off to set one limit for all.";
        switch(ui, "Limit each by its size", tip, &mut is_own);
        settings.speed_limit = (!is_own).then_some(settings.speed_limit.unwrap_or(10.0));
        if let Some(limit) = &mut settings.speed_limit {
            let tip = "Keep every body below this speed. Lower it if shots still pass through walls.";
            slider(
                ui,
                "Top speed",
                tip,
                Slider::new(limit, 0.1..=500.0).logarithmic(true).max_decimals(1).suffix(" m/s"),
            );
        }
    }
}

fn motion(ui: &mut Ui, settings: &mut Settings) {
    let mut gravity = settings.gravity.length();
    let control = Slider::new(&mut gravity, 0.0..=30.0).max_decimals(2).suffix(" m/s²");
    if slider(
        ui,
        "Gravity",
        "Set how fast things fall. Try 9.81 m/s² for the Earth, 1.62 for the Moon, or 0 for space.",
        control,
    ) {
        settings.gravity = settings.gravity.normalize_or(Vec3::NEG_Y) * gravity;
    }
    let tip = "Set gravity along each axis. Tilt it to find the angle at which things slide.";
    stacked(ui, "Along X, Y and Z", tip, |ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().button_padding.x = 2.0;
        ui.style_mut().drag_value_text_style = egui::TextStyle::Small;
        ui.spacing_mut().interact_size.x = ((ui.available_width() - 6.0) / 3.0).floor();
        for part in settings.gravity.as_mut() {
            ui.add(DragValue::new(part).speed(0.05).max_decimals(2).range(-10_000.0..=10_000.0).suffix(" m/s²"))
                .tip(tip);
        }
    });
    let tip = "Make bodies attract each other, with this as Newton's G. Turn gravity off to see them gather or orbit.";
    let control = Slider::new(&mut settings.gravitation, 0.0..=10.0).logarithmic(true).smallest_positive(1e-6);
    slider(
        ui,
        "Attraction (gravitation)",
        tip,
        control.custom_formatter(|value, _| amount(value, 3, "")).suffix(" N·m²/kg²"),
    );
    let tip = "Set how many steps make one second. Raise it for more accuracy, at a cost in proportion.";
    let control = Slider::new(&mut settings.rate, 5.0..=2000.0).logarithmic(true).max_decimals(0).suffix(" Hz");
    slider(ui, "Steps each second (rate)", tip, control);
    let tip = "Take out any body that gets this far from the origin. Raise it for a very large scene.";
    let control = Slider::new(&mut settings.bound, 100.0..=1e7).logarithmic(true).max_decimals(0).suffix(" m");
    slider(ui, "Edge of the world (bound)", tip, control);
    let tip = "Let bodies turn. Switch it off to treat them as points, so that balls slide and boxes never tip.";
    switch(ui, "Rotation", tip, &mut settings.rotation);
}

fn matter(ui: &mut Ui, settings: &mut Settings) {
    let mut is_own = settings.matter_substeps.is_none();
    let tip = "Let Topple choose the substeps of cloth, soft bodies and grains. Turn it off to set them yourself.";
    switch(ui, "Automatic substeps", tip, &mut is_own);
    settings.matter_substeps = (!is_own).then_some(settings.matter_substeps.unwrap_or(20));
    if let Some(shown) = settings.matter_substeps {
        let tip = "Cut each step of cloth, soft bodies and grains into this many. Raise it if cloth stretches.";
        count(ui, ["Small steps (substeps)", " per step"], tip, shown, 200, &mut settings.matter_substeps);
    }
    choice(ui, &mut settings.liquid_device);
    let mut percent = 100.0 * settings.liquid_compression;
    let tip =
        "Set how far liquid may be squeezed by its own weight. Lower it for a stiffer liquid that takes more time.";
    if slider(
        ui,
        "Squeeze (compression)",
        tip,
        Slider::new(&mut percent, 0.01..=5.0).logarithmic(true).max_decimals(2).suffix("%"),
    ) {
        settings.liquid_compression = (percent / 100.0).clamp(0.0001, 0.05);
    }
}
