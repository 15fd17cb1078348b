//! Setting up an experiment: its question, and which sliders and results it has.

use egui::{Button, Popup, RichText, Ui, vec2};

use super::form::{self, Unit};
use super::theme;
use super::widgets::{Tip, menu, removable, wide_button};
use crate::app::editor::{Design, EditAction, Editor};
use crate::app::input::Action;
use crate::physics::Choice;
use crate::scene::{Adjustable, Finding, Formula, Instruments, Item, Subject, Tag, Take};

const TAKES: [(Take, &str, &str); 8] = [
    (Take::Last, "Latest value", "Where the curve is now"),
    (Take::Mean, "Mean", "The mean of its readings"),
    (Take::Most, "Greatest", "Its highest point"),
    (Take::Least, "Least", "Its lowest point"),
    (Take::Slope, "Slope", "The slope of the line that fits it best"),
    (Take::Period, "Period", "The mean length of its cycles"),
    (Take::Amplitude, "Amplitude", "Half the height of its latest whole cycle"),
    (Take::Return, "Return", "How far along it first comes back to the value that it began with"),
];

pub fn show(ui: &mut Ui, editor: &Editor, actions: &mut Vec<Action>) {
    let before = &editor.design.blank.instruments;
    let mut after = before.clone();
    ui.spacing_mut().item_spacing.y = 4.0;
    form::text(ui, "Question", "What the experiment asks, shown above its sliders", 3, &mut after.question);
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
            form::text(ui, "Name", "What the slider is called, and what formulas know it by", 1, &mut name);
            let unit = Unit::signed(slider.sets.unit(design.joint_kind(slider.of[0])), 0.01);
            form::numbers(ui, "Range", unit, "The least and the most", &mut range);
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
    let button = Button::new("Add a slider…").min_size(vec2(ui.available_width(), 24.0));
    let button = ui.add_enabled(design.blank.instruments.sliders.len() < Instruments::MAX, button);
    let button = button.tip("Select a body or a joint, and then choose which of its properties a pupil may change");
    let choices = |ui: &mut Ui| {
        if first == Subject::World {
            ui.weak("Select a body or a joint for more.");
        }
        let is_clicked = |sets: &Adjustable| ui.button(sets.name().replace('_', " ")).clicked();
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
    let curves: Vec<_> = probes.iter().map(|probe| (Some(&*probe.name), &*probe.name, "A probe")).collect();
    let axes = [&[(None, "time", "The simulated time")], &curves[..]].concat();
    let mut numbers = 1..;
    results.retain_mut(|result| {
        let number = numbers.next().unwrap_or_default();
        let fields = |ui: &mut Ui| {
            let is_kept = removable(ui, &format!("Result {number}"));
            form::text(ui, "Name", "What the result is called", 1, &mut result.name);
            let tip = "Which number of the curve";
            form::line(ui, "Take", "", tip, |ui| menu(ui, "take", tip, &mut result.take, &TAKES));
            let (mut probe, mut against) = (Some(&*result.probe), result.against.as_deref());
            form::line(ui, "Of", "", "Its curve", |ui| menu(ui, "of", "Its curve", &mut probe, &curves));
            let tip = "What the curve is plotted against";
            form::line(ui, "Against", "", tip, |ui| menu(ui, "against", tip, &mut against, &axes));
            (result.probe, result.against) = (probe.unwrap_or_default().to_owned(), against.map(str::to_owned));
            let mut during = result.during.unwrap_or_default();
            let tip = "The start and the end of the part of the curve that counts. Two zeros take all of it.";
            form::numbers(ui, "During", Unit::signed("s", 0.01).from(0.0), tip, &mut during);
            let [start, end] = during;
            result.during = (during != [0.0; 2]).then_some([start, if end > start { end } else { start + 1.0 }]);
            let tip = "What predicts it, in terms of the sliders' names, g and pi, such as 2 * pi * sqrt(length / g)";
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
    let tip = "One number from a curve, such as its period, to hold against a formula. Plot something first.";
    if ui.add_enabled_ui(first.is_some(), |ui| wide_button(ui, "Add a result", tip)).inner {
        results.extend(first.map(|probe| Finding { probe: probe.name.clone(), ..Finding::default() }));
    }
}
