//! The experiment: its question, its sliders, its results beside their formulas, and the aids in the view.

use egui::{Button, Label, RichText, Slider, SliderClamping, Ui, vec2};

use super::form::{self, Unit, amount};
use super::widgets::{Tip, caption, fact};
use super::{Fold, Folds, ObjectsView, commands, quantities, setup, theme, triggers};
use crate::app::Notebook;
use crate::app::editor::EditAction;
use crate::app::input::Action;
use crate::app::viewport::Aids;
use crate::scene::Aid;

/// A result that is smaller than this, in SI units, is shown as 0.
const ROUNDING: f64 = 1e-7;
pub const AIDS: [(Aid, &str, &str); 7] = [
    (Aid::Forces, "Forces", "Draw every force on the selected body to one scale, as a free-body diagram."),
    (Aid::Velocity, "Velocity", "Draw an arrow for the velocity of the selected bodies, or of the first few."),
    (Aid::Momentum, "Momentum", "Draw an arrow for the momentum of the selected bodies, to study a collision."),
    (
        Aid::Center,
        "Centre of mass",
        "Mark the centre of mass of everything that can move, to see how steadily it travels.",
    ),
    (Aid::Energy, "Energy bars", "Show bars for kinetic, potential and spring energy, to see one turn into another."),
    (Aid::Strobe, "Strobe", "Leave a dot behind each moving body every tenth of a second, to see its speed change."),
    (Aid::Grid, "Grid", "Draw a grid with a scale behind the scene, to read distances from the picture."),
];

pub struct ExperimentView<'a> {
    pub objects: &'a ObjectsView<'a>,
    pub notebook: &'a Notebook,
    pub aids: Aids,
}

#[derive(Default)]
pub struct Experiment {
    pub folds: Folds,
    /// A slider's index and the value last asked of it. That is shown until the design has it.
    requested: Option<(usize, f64)>,
}

impl Experiment {
    pub fn shows_totals(&self) -> bool {
        self.folds.0 == Some(Fold::Totals)
    }

    pub fn show(&mut self, ui: &mut Ui, view: &ExperimentView, hides_graphs: &mut bool, actions: &mut Vec<Action>) {
        let ExperimentView { objects, notebook, aids } = *view;
        let instruments = &notebook.instruments;
        if !instruments.question.is_empty() {
            ui.label(RichText::new(instruments.question.trim()).size(13.0));
        } else if instruments.probes.is_empty() {
            ui.weak("To plot something, select it, and click a value under Objects, State.");
        }
        self.requested.take_if(|_| objects.is_settled);
        self.sliders(ui, notebook, actions);
        (0..instruments.results.len()).for_each(|index| result(ui, notebook, index));
        if notebook.trial_count() > 1 {
            ui.horizontal(|ui| trials(ui, notebook.trial_count(), actions));
        }
        ui.scope(|ui| toggles(ui, aids, (!notebook.graphs.is_empty()).then_some(hides_graphs), actions));
        self.folds.show(
            ui,
            Fold::Totals,
            "Totals of the world",
            "Read or plot the momentum and energy of everything together.",
            |ui| {
                let totals = objects.snapshot.debug_data.totals;
                totals.inspect(|totals| quantities::of_world(ui, &objects.editor.design, totals, actions));
            },
        );
        self.folds.show(
            ui,
            Fold::Setup,
            "Set up the experiment",
            "Write a question, and add sliders and results, to make an experiment of your own.",
            |ui| setup::show(ui, objects.editor, actions),
        );
        let title = format!("Triggers ({})", objects.editor.design.blank.instruments.triggers.len());
        self.folds.show(
            ui,
            Fold::Triggers,
            &title,
            "Make one event set off another, as in a chain reaction or a game.",
            |ui| triggers::show(ui, objects.editor, actions),
        );
    }

    fn sliders(&mut self, ui: &mut Ui, notebook: &Notebook, actions: &mut Vec<Action>) {
        for (index, own) in notebook.instruments.sliders.iter().enumerate() {
            let requested = self.requested.filter(|(other, _)| *other == index);
            let before = requested.map_or(notebook.values[index], |(_, value)| value);
            if before.is_nan() {
                continue;
            }
            let ([least, most], mut value) = (own.range, before);
            let unit = notebook.slider_units[index];
            let decimals = (2.0 - (0.999 * (most - least)).log10().floor()).clamp(0.0, 6.0) as usize;
            let tip = format!(
                "Change this to run the experiment again with another value.\nIt sets:  {}",
                setup::name(own.sets)
            );
            ui.push_id(index, |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                form::number(
                    ui,
                    &sentence(&own.name),
                    Unit::signed(unit, 0.002 * (most - least)).from(least).up_to(most),
                    &tip,
                    &mut value,
                );
                (ui.spacing_mut().slider_width, ui.spacing_mut().interact_size.y) = (ui.available_width(), 14.0);
                let rail = Slider::new(&mut value, least..=most).max_decimals(decimals).show_value(false);
                ui.add(rail.clamping(SliderClamping::Edits)).tip(&tip);
            });
            if value != before {
                self.requested = Some((index, value));
                actions.push(Action::Edit(EditAction::Slide(own.name.clone(), value)));
            }
        }
    }
}

/// A symbol keeps its case.
fn sentence(name: &str) -> String {
    if name.chars().take_while(|letter| letter.is_alphabetic()).count() < 2 {
        return name.to_owned();
    }
    let mut letters = name.chars().map(|letter| if letter == '_' { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

fn result(ui: &mut Ui, notebook: &Notebook, index: usize) {
    let result = &notebook.instruments.results[index];
    let unit = notebook.result_unit(result);
    let shown = |value: Option<f64>| {
        value.map_or("…".to_owned(), |value| amount(if value.abs() < ROUNDING { 0.0 } else { value }, 4, &unit))
    };
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.add_space(2.0);
        caption(ui, &result.title());
        if !result.formula.is_empty() {
            ui.add(Label::new(RichText::new(typeset(&result.formula)).size(12.5).color(theme::of(ui).accent)).wrap());
            fact(
                ui,
                "Predicted",
                &shown(notebook.predicted[index]),
                "This is what the formula gives, with the sliders as they are.",
            );
        }
        fact(
            ui,
            "Measured",
            &shown(notebook.measured[index]),
            "This is what the run has given so far. Compare it with the prediction.",
        );
    });
}

/// A formula as it is usually printed.
fn typeset(formula: &str) -> String {
    let word = |piece: &str| {
        let (word, rest) = piece.split_at(piece.find(is_mark).unwrap_or(piece.len()));
        [
            if word == "pi" {
                "π"
            } else if word == "sqrt" {
                "√"
            } else {
                word
            },
            rest,
        ]
        .concat()
    };
    let is_digit_next = |rest: &str| rest.starts_with(|letter: char| letter.is_ascii_digit() || letter == '.');
    let mut text: String = formula.split_inclusive(is_mark).map(word).collect();
    for (power, mark) in [("^2", "²"), ("^3", "³")] {
        if !text.split(power).skip(1).any(is_digit_next) {
            text = text.replace(power, mark);
        }
    }
    text.replace('*', "·")
}

fn is_mark(letter: char) -> bool {
    !letter.is_alphanumeric() && letter != '_'
}

fn trials(ui: &mut Ui, count: usize, actions: &mut Vec<Action>) {
    for (label, command) in [&format!("Save {count} trials…"), "Forget"].into_iter().zip(commands::trials()) {
        actions.extend(ui.button(label).tip(&command.tip).clicked().then_some(command.action));
    }
}

fn toggles(ui: &mut Ui, aids: Aids, mut hides_graphs: Option<&mut bool>, actions: &mut Vec<Action>) {
    ui.add_space(2.0);
    ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
    ui.spacing_mut().button_padding.x = 2.0;
    caption(ui, "Show");
    let size = vec2(((ui.available_width() - 3.0) / 2.0).floor(), 22.0);
    let toggle = |ui: &mut Ui, label: &str, tip, is_on| {
        ui.add_sized(size, Button::new(RichText::new(label).size(12.5)).selected(is_on)).tip(tip).clicked()
    };
    for pair in AIDS.chunks(2) {
        ui.horizontal(|ui| {
            for &(aid, label, tip) in pair {
                actions.extend(toggle(ui, label, tip, aids.has(aid)).then_some(Action::ToggleAid(aid)));
            }
            if let ([_], Some(is_hidden)) = (pair, &mut hides_graphs) {
                **is_hidden ^= toggle(
                    ui,
                    "Graphs",
                    "Show the graphs under the view. Hide them to give the scene more room.",
                    !**is_hidden,
                );
            }
        });
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_formula_is_typeset_without_changing_its_meaning() {
        assert_eq!(super::typeset("2 * pi * sqrt(spin / g) * x^2"), "2 · π · √(spin / g) · x²");
        assert_eq!(super::typeset("x^2.5 + y^3"), "x^2.5 + y³");
    }
}
