//! A control for every `[world]` key. Those that the chosen solver ignores are left out.

use egui::{DragValue, Slider, Ui};
use glam::Vec3;

use super::widgets::{Tip, menu, row, slider, switch};
use super::{Described, Fold, Folds, choices};
use crate::app::editor::EditAction;
use crate::app::input::Action;
use crate::app::playback::Variants;
use crate::app::viewport::Overlays;
use crate::lab::Snapshot;
use crate::physics::{Ccd, Settings, Solver};
use crate::render::Quality;

pub struct WorldView<'a> {
    pub variants: &'a Variants,
    pub snapshot: &'a Snapshot,
    pub overlays: Overlays,
    pub quality: Quality,
    pub is_moving: bool,
}

pub fn show(ui: &mut Ui, view: &WorldView, folds: &mut Folds, actions: &mut Vec<Action>) {
    let before = view.variants.settings();
    let settings = &mut before.clone();
    if choice(ui, "Solver", &mut settings.solver) {
        // One solver's counts would be unfair to another, so each starts from its own.
        (settings.iterations, settings.substeps) = (None, None);
    }
    ccd(ui, settings);
    let tip = "Bodies at rest stop being simulated: watch them turn a little greyer, and their jitter end.";
    switch(ui, "Sleep", tip, &mut settings.sleep);
    folds.show(ui, Fold::Solver, "Solver options", |ui| solver(ui, settings));
    folds.show(ui, Fold::Collisions, "Collisions", |ui| {
        choice(ui, "Detection", &mut settings.detection);
        choice(ui, "Manifold", &mut settings.manifold);
    });
    folds.show(ui, Fold::Motion, "Gravity and time", |ui| motion(ui, settings));
    if !view.snapshot.matter.is_empty() {
        folds.show(ui, Fold::Matter, "Cloth and liquid", |ui| matter(ui, settings));
    }
    if *settings != before {
        actions.push(Action::Edit(EditAction::Configure(Box::new([before, *settings]))));
    }
}

fn choice<T: Described>(ui: &mut Ui, label: &str, value: &mut T) -> bool {
    row(ui, label, T::TIP, |ui| menu(ui, label, T::TIP, value, &choices::of::<T>()))
}

fn count(ui: &mut Ui, label: &str, tip: &str, mut shown: u32, most: u32, set: &mut Option<u32>) {
    if slider(ui, label, tip, Slider::new(&mut shown, 1..=most).logarithmic(true)) {
        *set = Some(shown);
    }
}

fn solver(ui: &mut Ui, settings: &mut Settings) {
    let solver = settings.solver;
    if solver != Solver::Spring {
        let tip = match solver {
            Solver::Global => "The most steps of Newton's method in one solve: watch impacts soften with only one.",
            _ => "Passes over the constraints in each substep: watch a stack sag and sway as they fall.",
        };
        count(ui, "Iterations", tip, settings.effective_iterations(), 1000, &mut settings.iterations);
    }
    let tip = "How many parts a step is cut into: watch a few of them do more than many iterations.";
    count(ui, "Substeps", tip, settings.effective_substeps(), 256, &mut settings.substeps);
    match solver {
        Solver::Auto | Solver::Global => {
            let tip =
                "The work allowed for solving islands whole: turn on the Treatments overlay and watch who gets it.";
            let control = Slider::new(&mut settings.budget, 0..=200_000).logarithmic(true).smallest_positive(100.0);
            slider(ui, "Budget", tip, control);
        }
        Solver::Impulse => {
            choice(ui, "Clamping", &mut settings.clamping);
            choice(ui, "Correction", &mut settings.correction);
            choice(ui, "Order", &mut settings.order);
        }
        Solver::Lcp => {
            let tip = "Scales each correction (SOR): watch it converge faster above 1, and ring near 2.";
            slider(ui, "Relaxation", tip, Slider::new(&mut settings.relaxation, 0.01..=1.99).fixed_decimals(2));
        }
        Solver::Spring => {
            let tip = "In N/m for each kilogram: watch bodies sink when it is low, and fly apart when it is high.";
            let control = Slider::new(&mut settings.stiffness, 100.0..=1e8).logarithmic(true).max_decimals(0);
            slider(ui, "Stiffness", tip, control);
            let tip = "The share of critical damping in each spring: watch bodies bounce on and on at 0.";
            slider(ui, "Damping", tip, Slider::new(&mut settings.damping, 0.0..=2.0).fixed_decimals(2));
        }
        _ => {}
    }
    if settings.can_warm_start() {
        let tip = "Each step starts from the last step's impulses: watch a stack sag and jitter without it.";
        switch(ui, "Warm start", tip, &mut settings.warm_start);
    }
}

fn ccd(ui: &mut Ui, settings: &mut Settings) {
    choice(ui, "CCD", &mut settings.ccd);
    if settings.ccd == Ccd::Clamp {
        let mut is_own = settings.speed_limit.is_none();
        let tip = "Holds each body to the speed at which it could tunnel: watch small ones crawl.";
        switch(ui, "Limit each by its size", tip, &mut is_own);
        settings.speed_limit = (!is_own).then_some(settings.speed_limit.unwrap_or(10.0));
        if let Some(limit) = &mut settings.speed_limit {
            let tip = "No body moves faster than this: watch shots fall short, or tunnel when it is too high.";
            slider(ui, "Limit", tip, Slider::new(limit, 0.1..=500.0).logarithmic(true).max_decimals(1).suffix(" m/s"));
        }
    }
}

fn motion(ui: &mut Ui, settings: &mut Settings) {
    let mut gravity = settings.gravity.length();
    let control = Slider::new(&mut gravity, 0.0..=30.0).max_decimals(2).suffix(" m/s²");
    if slider(ui, "Gravity", "Earth's is 9.81 and the Moon's 1.62: watch stacks sink deeper as it grows.", control) {
        settings.gravity = settings.gravity.normalize_or(Vec3::NEG_Y) * gravity;
    }
    let tip = "Gravity along X, Y and Z: tilt it, and watch for the angle at which things slide.";
    row(ui, "Vector", tip, |ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().button_padding.x = 2.0;
        ui.spacing_mut().interact_size.x = ((ui.available_width() - 6.0) / 3.0).floor();
        for part in settings.gravity.as_mut() {
            ui.add(DragValue::new(part).speed(0.05).max_decimals(2).range(-10_000.0..=10_000.0)).tip(tip);
        }
    });
    let tip = "Newton's G, by which bodies attract each other: turn gravity off, and watch them gather or orbit.";
    let control = Slider::new(&mut settings.gravitation, 0.0..=10.0).logarithmic(true).smallest_positive(1e-6);
    slider(ui, "Attraction", tip, control.max_decimals(6));
    let tip = "Steps in a second: watch every solver improve as it rises, at a cost in proportion.";
    let control = Slider::new(&mut settings.rate, 5.0..=2000.0).logarithmic(true).max_decimals(0).suffix(" Hz");
    slider(ui, "Rate", tip, control);
    let tip = "A body this far from the origin is taken out: watch for the notice that names it.";
    let control = Slider::new(&mut settings.bound, 100.0..=1e7).logarithmic(true).max_decimals(0).suffix(" m");
    slider(ui, "Bound", tip, control);
    let tip = "Without it bodies only translate: watch boxes balance on an edge and balls slide.";
    switch(ui, "Rotation", tip, &mut settings.rotation);
}

fn matter(ui: &mut Ui, settings: &mut Settings) {
    let mut is_own = settings.matter_substeps.is_none();
    let tip = "Suits the substeps of cloth, soft bodies and grains to the rate and their stiffness.";
    switch(ui, "Automatic substeps", tip, &mut is_own);
    settings.matter_substeps = (!is_own).then_some(settings.matter_substeps.unwrap_or(20));
    if let Some(shown) = settings.matter_substeps {
        let tip = "Of cloth, soft bodies and grains in each step: watch cloth stretch as they fall.";
        count(ui, "Substeps", tip, shown, 200, &mut settings.matter_substeps);
    }
    choice(ui, "Liquid on", &mut settings.liquid_device);
    let mut percent = 100.0 * settings.liquid_compression;
    let tip = "How far liquid may be squeezed by its own weight: a quarter of it takes twice the time.";
    if slider(ui, "Squeeze", tip, Slider::new(&mut percent, 0.01..=5.0).logarithmic(true).max_decimals(2).suffix("%")) {
        settings.liquid_compression = (percent / 100.0).clamp(0.0001, 0.05);
    }
}
