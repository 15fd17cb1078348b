//! Setting up an experiment: its question, and which sliders and results it has.

use egui::{Atom, Button, Popup, RichText, Ui, vec2};

use super::form::{self, Unit};
use super::theme;
use super::widgets::{Tip, menu, removable, termed, wide_button};
use crate::app::editor::{Design, EditAction, Editor};
use crate::app::input::Action;
use crate::scene::{Adjustable, Finding, Formula, Instruments, Item, Subject, Tag, Take};

const TAKES: [(Take, &str, &str); 8] = [
    (Take::Last, "Latest value", "Take the curve's latest value, as for a final speed."),
    (Take::Mean, "Mean", "Take the mean of its readings, to smooth out noise."),
    (Take::Most, "Greatest", "Take the curve's highest point, as for the top of a flight."),
    (Take::Least, "Least", "Take the curve's lowest point, as for the bottom of a swing."),
    (Take::Slope, "Slope", "Take the slope of the line that fits it best, as for an acceleration."),
    (Take::Period, "Period", "Take the mean length of its cycles, as for a pendulum."),
    (Take::Amplitude, "Amplitude", "Take half the height of its latest whole cycle, as for a spring."),
    (Take::Return, "Return", "Take the place where it first comes back to its starting value, as for a throw's range."),
];

pub fn name(property: Adjustable) -> &'static str {
    match property {
        Adjustable::Mass => "Mass",
        Adjustable::Density => "Density",
        Adjustable::Friction => "Friction",
        Adjustable::Restitution => "Bounce (restitution)",
        Adjustable::Damping => "Slowing (damping)",
        Adjustable::Speed => "Launch speed",
        Adjustable::Elevation => "Launch angle (elevation)",
        Adjustable::Spin => "Spin",
        Adjustable::Tilt => "Tilt",
        Adjustable::X => "Position across (x)",
        Adjustable::Y => "Height (y)",
        Adjustable::Z => "Position in depth (z)",
        Adjustable::Length => "Length",
        Adjustable::Swing => "Starting swing",
        Adjustable::Stiffness => "Stiffness",
        Adjustable::MotorSpeed => "Motor speed",
        Adjustable::Gravity => "Gravity",
    }
}

pub fn show(ui: &mut Ui, editor: &Editor, actions: &mut Vec<Action>) {
    let before = &editor.design.blank.instruments;
    let mut after = before.clone();
    ui.spacing_mut().item_spacing.y = 4.0;
    form::text(
        ui,
        "Question",
        "Type the question that the experiment asks, to show above its sliders.",
        3,
        &mut after.question,
    );
    sliders(ui, &editor.design, &mut after);
    if let Some(added) = add_slider(ui, editor) {
        after = added;
    }
    results(ui, &mut after);
    actions.extend((after != *before).then(|| Action::Edit(EditAction::Equip(Box::new(after)))));
}

fn sliders(ui: &mut Ui, design: &Design, instruments: &mut Instruments) {
    let names: Vec<_> = instruments.sliders.iter().map(|slider| slider.name.clone()).collect();
    let mut numbers = 1..;
    instruments.sliders.retain_mut(|slider| {
        let number = numbers.next().unwrap_or_default();
        let fields = |ui: &mut Ui| {
            let is_kept = removable(ui, &format!("Slider {number}"));
            let (mut name, mut range) = (slider.name.clone(), slider.range);
            form::text(ui, "Name", "Name the slider. Formulas know it by this name.", 1, &mut name);
            let unit = Unit::signed(slider.sets.unit(design.joint_kind(slider.of[0])), 0.01);
            form::numbers(ui, "Range", unit, "Set the least and the most that the slider can give.", &mut range);
            if !name.is_empty() && !names.contains(&name) && !Formula::reserves(&name, slider.sets) {
                for result in &mut instruments.results {
                    result.formula = Formula::renamed(&result.formula, &slider.name, &name);
                }
                slider.name = name;
            }
            if range != slider.range && design.allows_range(slider, range) {
                slider.range = range;
            }
            is_kept
        };
        ui.push_id(("slider", number), fields).inner
    });
}

/// A slider is for the selection or, with none, for the world.
fn add_slider(ui: &mut Ui, Editor { design, selection, .. }: &Editor) -> Option<Instruments> {
    let subject = |tag: Tag| match design.get(tag)? {
        Item::Body(_) => Some(Subject::Body(tag.number())),
        Item::Joint(_) => Some(Subject::Joint(tag.number())),
        _ => None,
    };
    let first = selection.lead().and_then(subject).unwrap_or(Subject::World);
    let button = Button::new((Atom::grow(), "Add a slider…", Atom::grow())).min_size(vec2(ui.available_width(), 24.0));
    let button = ui.add_enabled(design.blank.instruments.sliders.len() < Instruments::MAX, button);
    let button = button.tip("Let a pupil change one property with a slider. Select its body or joint first.");
    let choices = |ui: &mut Ui| {
        if first == Subject::World {
            ui.weak("Select a body or a joint for more.");
        }
        let is_clicked = |sets: &Adjustable| {
            ui.button(termed(name(*sets))).tip("Add a slider that sets this, and reruns the scene.").clicked()
        };
        let sets =
            Adjustable::all_of(first).filter(|sets| design.has_property(*sets, first)).filter(is_clicked).last()?;
        let others = selection.sorted().into_iter().filter_map(subject);
        let others = others.filter(|other| *other != first && design.has_property(sets, *other));
        design.with_slider(sets, [first].into_iter().chain(others).collect())
    };
    Popup::menu(&button).show(choices)?.inner
}

fn results(ui: &mut Ui, instruments: &mut Instruments) {
    let Instruments { probes, sliders, results, .. } = instruments;
    let curves: Vec<_> = probes
        .iter()
        .map(|probe| (Some(&*probe.name), &*probe.name, "Use the curve of this plotted quantity."))
        .collect();
    let axes = [&[(None, "time", "Use the time that has passed in the scene.")], &curves[..]].concat();
    let mut numbers = 1..;
    results.retain_mut(|result| {
        let number = numbers.next().unwrap_or_default();
        let fields = |ui: &mut Ui| {
            let is_kept = removable(ui, &format!("Result {number}"));
            form::text(ui, "Name", "Give the result the name that it is shown under.", 1, &mut result.name);
            let tip = "Choose which number to take from the curve.";
            form::line(ui, "Take", "", tip, |ui| menu(ui, "take", tip, &mut result.take, &TAKES));
            let (mut probe, mut against) = (Some(&*result.probe), result.against.as_deref());
            let tip = "Choose the curve that the result is taken from.";
            form::line(ui, "Of", "", tip, |ui| menu(ui, "of", tip, &mut probe, &curves));
            let tip = "Choose what the curve is plotted against.";
            form::line(ui, "Against", "", tip, |ui| menu(ui, "against", tip, &mut against, &axes));
            (result.probe, result.against) = (probe.unwrap_or_default().to_owned(), against.map(str::to_owned));
            let mut during = result.during.unwrap_or_default();
            let tip = "Count only the part of the curve between these two times. Two zeros take all of it.";
            form::numbers(ui, "During", Unit::signed("s", 0.01).from(0.0), tip, &mut during);
            let [start, end] = during;
            result.during = (during != [0.0; 2]).then_some([start, if end > start { end } else { start + 1.0 }]);
            let tip =
                "Type a formula that predicts it from the sliders' names, g and pi, such as 2 * pi * sqrt(length / g).";
            form::text(ui, "Formula", tip, 1, &mut result.formula);
            if let Some(cause) = Formula::new(&result.formula, sliders).err().filter(|_| !result.formula.is_empty()) {
                let text = format!("The formula {cause}. As it is, it will not be saved.");
                ui.label(RichText::new(text).small().color(theme::of(ui).danger));
            }
            is_kept
        };
        ui.push_id(("result", number), fields).inner
    });
    let first = probes.first().filter(|_| results.len() < Instruments::MAX);
    let tip = "Take one number from a curve, such as its period, to compare with a formula. Plot something first.";
    if ui.add_enabled_ui(first.is_some(), |ui| wide_button(ui, "Add a result", tip)).inner {
        results.extend(first.map(|probe| Finding { probe: probe.name.clone(), ..Finding::default() }));
    }
}
