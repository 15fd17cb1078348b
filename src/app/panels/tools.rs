//! The choice of tool, and the options of the one chosen.

use egui::{Button, RichText, Slider, Ui, vec2};

use super::theme;
use super::widgets::{Tip, caption, row, segments, slider};
use crate::app::action::Action;
use crate::app::files::Source;
use crate::app::tools::{Blaster, Form, Piece, Shelf, Shooter, Spawner, Stock, Stuff, Tool, Tools};

pub(super) fn show(ui: &mut Ui, tools: &mut Tools, actions: &mut Vec<Action>) {
    let choices = [
        (Tool::Grab, "Grab", "A click selects a body, and a drag moves or throws it (1)"),
        (Tool::Spawn, "Spawn", "A click builds something at the cursor (2)"),
        (Tool::Shoot, "Shoot", "A click fires a projectile at the cursor (3)"),
        (Tool::Blast, "Blast", "A click sets off an explosion at the cursor (4)"),
    ];
    let editing = [
        (Tool::Arrange, "Arrange", "Selects things, and moves, rotates or scales them (5, 6, 7)"),
        (Tool::Joint, "Joint", "Joins one body to another, or to the world (8)"),
        (Tool::Pin, "Pin", "Pins a point of cloth, a soft body or a balloon (9)"),
    ];
    let mut chosen = tools.tool;
    segments(ui, &mut chosen, &choices);
    ui.add_space(-3.0);
    segments(ui, &mut chosen, &editing);
    actions.extend((chosen != tools.tool).then_some(Action::Use(chosen)));
    match tools.tool {
        Tool::Grab | Tool::Arrange | Tool::Joint | Tool::Pin => {}
        Tool::Spawn => spawn(ui, &mut tools.spawner, actions),
        Tool::Shoot => shoot(ui, &mut tools.shooter),
        Tool::Blast => blast(ui, &mut tools.blaster),
    }
}

fn spawn(ui: &mut Ui, spawner: &mut Spawner, actions: &mut Vec<Action>) {
    ui.add_space(4.0);
    let shelves = [
        (Shelf::Bodies, "Bodies", "Rigid bodies, and structures of them"),
        (Shelf::Matter, "Matter", "Cloth, soft bodies, particles and liquid"),
        (Shelf::Fields, "Fields", "Wind, attractors, still water and drains"),
    ];
    tabs(ui, &mut spawner.shelf, &shelves);
    match spawner.shelf {
        Shelf::Bodies => return bodies(ui, spawner, actions),
        Shelf::Matter => Stuff::MATTER.chunks(3).for_each(|row| segments(ui, &mut spawner.matter, row)),
        Shelf::Fields => Stuff::FIELDS.chunks(2).for_each(|row| segments(ui, &mut spawner.field, row)),
    }
    let Some(stuff) = spawner.stuff() else { return };
    let [size, value] = spawner.settings_mut(stuff);
    ui.add_space(4.0);
    slider(
        ui,
        "Size",
        stuff.size_tip(),
        Slider::new(size, 0.2..=20.0).logarithmic(true).fixed_decimals(2).suffix(" m"),
    );
    if let Some(knob) = stuff.knob() {
        slider(
            ui,
            knob.label,
            knob.tip,
            Slider::new(value, knob.range).logarithmic(true).max_decimals(0).suffix(knob.unit),
        );
    }
}

/// Captions, of which one is chosen and underlined.
fn tabs(ui: &mut Ui, shelf: &mut Shelf, options: &[(Shelf, &str, &str)]) {
    ui.columns(options.len(), |columns| {
        for (ui, &(option, label, tip)) in columns.iter_mut().zip(options) {
            let (colors, is_chosen) = (theme::of(ui), *shelf == option);
            let text = RichText::new(label).color(if is_chosen { colors.text } else { colors.muted });
            let tab = ui.add_sized(vec2(ui.available_width(), 20.0), Button::new(text).frame(false)).tip(tip);
            let stroke = if is_chosen { (2.0, theme::ACCENT) } else { (1.0, colors.control) };
            ui.painter().hline(tab.rect.x_range(), tab.rect.bottom(), stroke);
            *shelf = if tab.clicked() { option } else { *shelf };
        }
    });
}

fn blast(ui: &mut Ui, blaster: &mut Blaster) {
    ui.add_space(4.0);
    let radius = Slider::new(&mut blaster.radius, 0.2..=50.0).logarithmic(true).fixed_decimals(1).suffix(" m");
    slider(ui, "Reach", "The push fades to nothing at this distance", radius);
    let speed = Slider::new(&mut blaster.speed, 1.0..=100.0).logarithmic(true).max_decimals(0).suffix(" m/s");
    slider(ui, "Speed", "What things at its centre gain, whatever their mass", speed);
}

fn bodies(ui: &mut Ui, spawner: &mut Spawner, actions: &mut Vec<Action>) {
    let (rows, rest) = Piece::ALL.as_chunks::<3>();
    rows.iter().for_each(|row| segments(ui, &mut spawner.piece, row));
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let width = rest.len() as f32 * (ui.available_width() + 3.0) / 3.0 - 3.0;
        ui.allocate_ui(vec2(width, 24.0), |ui| segments(ui, &mut spawner.piece, rest));
        let button = ui.add_sized(vec2(ui.available_width(), 24.0), Button::new("Mesh from a file…"));
        let tip = "Choose an OBJ, STL, glTF or GLB file, or drop one on the window";
        actions.extend(button.tip(tip).clicked().then_some(Action::Open(Source::Ask)));
    });
    ui.add_space(4.0);
    let (piece, scale) = (spawner.piece, spawner.scale());
    let (label, tip) = piece.counted();
    slider(ui, label, tip, Slider::new(spawner.count_mut(), piece.counts()).logarithmic(true));
    stock(ui, &mut spawner.stock, piece.form(), scale);
}

fn shoot(ui: &mut Ui, shooter: &mut Shooter) {
    ui.add_space(4.0);
    caption(ui, "What to shoot");
    let forms = [
        (Form::Box, "Box", "Shoot boxes"),
        (Form::Sphere, "Sphere", "Shoot spheres"),
        (Form::Capsule, "Capsule", "Shoot capsules"),
    ];
    segments(ui, &mut shooter.form, &forms);
    let forms = [(Form::Cylinder, "Cylinder", "Shoot cylinders"), (Form::Rock, "Rock", "Shoot convex hulls")];
    segments(ui, &mut shooter.form, &forms);
    ui.add_space(4.0);
    let speed = Slider::new(&mut shooter.speed, 1.0..=500.0).logarithmic(true).max_decimals(0).suffix(" m/s");
    slider(ui, "Speed", "The speed at which it leaves. The aim allows for gravity.", speed);
    stock(ui, &mut shooter.stock, Some(shooter.form), 1.0);
}

/// The size is shown multiplied by `scale`. With no one `form`, there is no one mass to show.
fn stock(ui: &mut Ui, stock: &mut Stock, form: Option<Form>, scale: f32) {
    let mut size = stock.size * scale;
    let control = Slider::new(&mut size, 0.05 * scale..=5.0 * scale).logarithmic(true).fixed_decimals(2).suffix(" m");
    let tip = match form {
        Some(_) => "The side of a box or the diameter of a sphere. Other shapes scale with it.",
        None => "Its whole length or height",
    };
    if slider(ui, "Size", tip, control) {
        stock.size = size / scale;
    }
    form.into_iter().for_each(|form| mass(ui, stock, form));
    material(ui, stock);
}

fn mass(ui: &mut Ui, stock: &mut Stock, form: Form) {
    let mut mass = stock.mass(form);
    let digits = |mass: f64, _| format!("{mass:.*}", (2.0 - mass.log10().floor()).clamp(0.0, 3.0) as usize);
    let control = Slider::new(&mut mass, 0.01..=100_000.0).logarithmic(true).custom_formatter(digits).suffix(" kg");
    if slider(ui, "Mass", "Of each body. It follows the size, and choosing a material resets it.", control) {
        stock.set_mass(form, mass);
    }
}

fn material(ui: &mut Ui, stock: &mut Stock) {
    let tip = "Sets the density, friction, bounce and colour";
    stock.material =
        row(ui, "Material", tip, |ui| super::widgets::material(ui, stock.material.name, tip)).unwrap_or(stock.material);
}
