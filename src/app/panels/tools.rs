//! The choice of tool, and the options of the one chosen.

use egui::{Button, RichText, Slider, Ui, vec2};

use super::widgets::{self, Tip, caption, pick, row, segments, slider, switch};
use super::{parts, theme};
use crate::app::document::{Shelf, Source};
use crate::app::editor::JointPreset;
use crate::app::input::Action;
use crate::app::platform::Snap;
use crate::app::tools::{
    Blaster, BodyTemplate, Category, GizmoMode, GizmoOptions, JointAxis, JointOptions, Preset, Primitive, Shooter,
    Spawner, Structure, Tool, ToolOptions,
};
use crate::app::viewport::{CameraMove, Orbit, Side};

pub struct ToolsView<'a> {
    pub tool: Tool,
    pub options: &'a ToolOptions,
    /// The name of the body that new pins tie to.
    pub pin_holder: Option<&'a str>,
    pub orbit: Orbit,
    pub shelf: &'a Shelf,
    /// The name of the saved part that was last chosen.
    pub saved: Option<&'a str>,
}

pub fn show(ui: &mut Ui, view: &ToolsView, actions: &mut Vec<Action>) {
    let choices = [
        (Tool::Grab, "Grab", "A click selects a body, and a drag moves or throws it (1)"),
        (Tool::Spawn, "Spawn", "A click builds something at the cursor (2)"),
        (Tool::Shoot, "Shoot", "A click fires a projectile at the cursor (3)"),
        (Tool::Blast, "Blast", "A click sets off an explosion at the cursor (4)"),
        (Tool::Knife, "Knife", "A drag cuts bodies, ropes and cloth (N)"),
        (Tool::Arrange, "Arrange", "Selects things, and moves, rotates or scales them (5, 6, 7)"),
        (Tool::Joint, "Joint", "Joins one body to another, or to the world (8)"),
        (Tool::Pin, "Pin", "Pins a point of cloth, a soft body or a balloon (9)"),
        (Tool::Measure, "Measure", "Places a ruler or a protractor, which snaps to bodies (0)"),
    ];
    let (playing, editing) = choices.split_at(5);
    actions.extend(pick(ui, view.tool, playing).map(Action::Use));
    ui.add_space(-3.0);
    actions.extend(pick(ui, view.tool, editing).map(Action::Use));
    let mut options = *view.options;
    if !matches!(view.tool, Tool::Grab | Tool::Knife) {
        ui.add_space(4.0);
    }
    match view.tool {
        Tool::Grab | Tool::Knife => {}
        Tool::Spawn => spawn(ui, &mut options.spawner, view, actions),
        Tool::Shoot => shoot(ui, &mut options.shooter),
        Tool::Blast => blast(ui, &mut options.blaster),
        Tool::Arrange => arrange(ui, &mut options.gizmo),
        Tool::Joint => joint(ui, &mut options.joint),
        Tool::Pin => pin(ui, view.pin_holder),
        Tool::Measure => measure(ui, &mut options.measures_angles, actions),
    }
    actions.extend((options != *view.options).then(|| Action::SetToolOptions(Box::new(options))));
}

fn spawn(ui: &mut Ui, spawner: &mut Spawner, view: &ToolsView, actions: &mut Vec<Action>) {
    let categories = [
        (Category::Bodies, "Bodies", "Rigid bodies, and structures of them"),
        (Category::Parts, "Parts", "Parts of machines, which attach to what they are put on"),
        (Category::Matter, "Matter", "Cloth, soft bodies, particles and liquid"),
        (Category::Fields, "Fields", "Wind, attractors, still water and drains"),
    ];
    ui.columns(categories.len(), |columns| {
        for (ui, (category, label, tip)) in columns.iter_mut().zip(categories) {
            let colors = theme::of(ui);
            let is_chosen = spawner.category == category;
            let text = RichText::new(label).color(if is_chosen { colors.text } else { colors.muted });
            let tab = ui.add_sized(vec2(ui.available_width(), 20.0), Button::new(text).frame(false)).tip(tip);
            let stroke = if is_chosen { (2.0, theme::ACCENT) } else { (1.0, colors.control) };
            ui.painter().hline(tab.rect.x_range(), tab.rect.bottom(), stroke);
            spawner.category = if tab.clicked() { category } else { spawner.category };
        }
    });
    match spawner.category {
        Category::Bodies => return bodies(ui, spawner, actions),
        Category::Parts => return parts::show(ui, &mut spawner.kit, view.shelf, view.saved, actions),
        Category::Matter => Preset::MATTER.chunks(3).for_each(|row| segments(ui, &mut spawner.matter, row)),
        Category::Fields => Preset::FIELDS.chunks(2).for_each(|row| segments(ui, &mut spawner.field, row)),
    }
    let Some(preset) = spawner.preset() else { return };
    let [size, value] = spawner.settings_mut(preset);
    ui.add_space(4.0);
    let control = Slider::new(size, 0.2..=20.0).logarithmic(true).fixed_decimals(2).suffix(" m");
    slider(ui, "Size", preset.size_tip(), control);
    if let Some(parameter) = preset.parameter() {
        let control = Slider::new(value, parameter.range).logarithmic(true).max_decimals(0).suffix(parameter.unit);
        slider(ui, parameter.label, parameter.tip, control);
    }
}

fn blast(ui: &mut Ui, blaster: &mut Blaster) {
    let radius = Slider::new(&mut blaster.radius, 0.2..=50.0).logarithmic(true).fixed_decimals(1).suffix(" m");
    slider(ui, "Reach", "The push fades to nothing at this distance", radius);
    let speed = Slider::new(&mut blaster.speed, 1.0..=100.0).logarithmic(true).max_decimals(0).suffix(" m/s");
    slider(ui, "Speed", "What things at its centre gain, whatever their mass", speed);
}

fn bodies(ui: &mut Ui, spawner: &mut Spawner, actions: &mut Vec<Action>) {
    let (rows, rest) = Structure::ALL.as_chunks::<3>();
    rows.iter().for_each(|row| segments(ui, &mut spawner.structure, row));
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let width = rest.len() as f32 * (ui.available_width() + 3.0) / 3.0 - 3.0;
        ui.allocate_ui(vec2(width, 24.0), |ui| segments(ui, &mut spawner.structure, rest));
        let button = ui.add_sized(vec2(ui.available_width(), 24.0), Button::new("Mesh from a file…"));
        let tip = "Choose an OBJ, STL, glTF or GLB file, or drop one on the window";
        actions.extend(button.tip(tip).clicked().then_some(Action::Open(Source::Ask)));
    });
    ui.add_space(4.0);
    let structure = spawner.structure;
    let scale = spawner.scale();
    let (label, tip) = structure.counted();
    slider(ui, label, tip, Slider::new(spawner.count_mut(), structure.counts()).logarithmic(true));
    template(ui, &mut spawner.template, structure.primitive(), scale);
}

fn shoot(ui: &mut Ui, shooter: &mut Shooter) {
    caption(ui, "What to shoot");
    let forms = [
        (Primitive::Box, "Box", "Shoot boxes"),
        (Primitive::Sphere, "Sphere", "Shoot spheres"),
        (Primitive::Capsule, "Capsule", "Shoot capsules"),
        (Primitive::Cylinder, "Cylinder", "Shoot cylinders"),
        (Primitive::Rock, "Rock", "Shoot convex hulls"),
    ];
    forms.chunks(3).for_each(|row| segments(ui, &mut shooter.primitive, row));
    ui.add_space(4.0);
    let speed = Slider::new(&mut shooter.speed, 1.0..=500.0).logarithmic(true).max_decimals(0).suffix(" m/s");
    slider(ui, "Speed", "The speed at which it leaves. The aim allows for gravity.", speed);
    template(ui, &mut shooter.template, Some(shooter.primitive), 1.0);
}

/// The size is shown multiplied by `scale`. With no one `primitive`, there is no one mass to show.
fn template(ui: &mut Ui, template: &mut BodyTemplate, primitive: Option<Primitive>, scale: f32) {
    let mut size = template.size * scale;
    let control = Slider::new(&mut size, 0.05 * scale..=5.0 * scale).logarithmic(true).fixed_decimals(2).suffix(" m");
    let tip = match primitive {
        Some(_) => "The side of a box or the diameter of a sphere. Other shapes scale with it.",
        None => "Its whole length or height",
    };
    if slider(ui, "Size", tip, control) {
        template.size = size / scale;
    }
    if let Some(primitive) = primitive {
        let mut mass = template.mass(primitive);
        let digits = |mass: f64, _| format!("{mass:.*}", (2.0 - mass.log10().floor()).clamp(0.0, 3.0) as usize);
        let control = Slider::new(&mut mass, 0.01..=100_000.0).logarithmic(true).custom_formatter(digits).suffix(" kg");
        if slider(ui, "Mass", "Of each body. It follows the size, and choosing a material resets it.", control) {
            template.set_mass(primitive, mass);
        }
    }
    let tip = "Sets the density, friction, bounce, strength and colour";
    let chosen = row(ui, "Material", tip, |ui| widgets::material(ui, template.material.name, tip));
    template.material = chosen.unwrap_or(template.material);
}

/// The camera's directions.
pub fn sides(ui: &mut Ui, orbit: Orbit, actions: &mut Vec<Action>) {
    let sides = [
        (None, "3D", "With perspective. Dragging empty space also goes back to this."),
        (Some(Side::Front), "Front", "Along Z, with no perspective"),
        (Some(Side::Right), "Side", "Along X, with no perspective"),
        (Some(Side::Top), "Top", "From straight above, with no perspective"),
    ];
    actions.extend(pick(ui, orbit.side(), &sides).map(|side| Action::MoveCamera(CameraMove::Face(side))));
}

fn measure(ui: &mut Ui, measures_angles: &mut bool, actions: &mut Vec<Action>) {
    let gauges = [
        (false, "Ruler", "The distance between two points, and its parts across and up"),
        (true, "Protractor", "The angle at a corner, between two arms"),
    ];
    segments(ui, measures_angles, &gauges);
    let is_cleared = widgets::wide_button(ui, "Clear them all", "Takes away every ruler and protractor");
    actions.extend(is_cleared.then_some(Action::ClearGauges));
}

fn pin(ui: &mut Ui, holder: Option<&str>) {
    caption(ui, "New pins hold on to");
    ui.add(egui::Label::new(holder.unwrap_or("The world")).truncate());
    ui.weak("Click a body to tie them to that, or empty space for the world.");
}

fn arrange(ui: &mut Ui, gizmo: &mut GizmoOptions) {
    caption(ui, "Handles");
    let modes = [
        (GizmoMode::Move, "Move", "Drag an arrow, a square, or the thing itself (5)"),
        (GizmoMode::Rotate, "Rotate", "Drag a ring (6)"),
        (GizmoMode::Scale, "Scale", "Drag an arm to stretch it, or the ring to resize it whole (7)"),
    ];
    segments(ui, &mut gizmo.mode, &modes);
    let snap = &mut gizmo.snap;
    switch(ui, "Snap", "Goes by whole steps. Hold Ctrl during a drag for the opposite.", &mut snap.is_on);
    let (tip, value, range, decimals, unit) = match gizmo.mode {
        GizmoMode::Move => ("The grid that positions fall on", &mut snap.distance, Snap::DISTANCES, 3, " m"),
        GizmoMode::Rotate => ("Turns are multiples of this", &mut snap.angle, Snap::ANGLES, 1, "°"),
        GizmoMode::Scale => ("Sizes change by multiples of this share", &mut snap.percent, Snap::PERCENTS, 0, "%"),
    };
    slider(ui, "Step", tip, Slider::new(value, range).max_decimals(decimals).suffix(unit).logarithmic(true));
    if gizmo.mode != GizmoMode::Scale {
        let tip = "The handles turn with the thing, and not with the world";
        switch(ui, "Along its own axes", tip, &mut gizmo.is_local);
    }
}

fn joint(ui: &mut Ui, options: &mut JointOptions) {
    caption(ui, "Join with");
    let presets = [
        (JointPreset::Hinge, "Hinge", "It turns about one axis, as a door or a wheel does"),
        (JointPreset::Ball, "Ball", "It turns any way about one point"),
        (JointPreset::Slider, "Slider", "It slides along one axis"),
        (JointPreset::Weld, "Weld", "The two move as one"),
        (JointPreset::Rod, "Rod", "The two points stay as far apart as they are"),
        (JointPreset::Rope, "Rope", "The two points may come closer, but go no further apart"),
        (JointPreset::Spring, "Spring", "It pulls the two points back to the distance that they have now"),
        (JointPreset::Gear, "Gear", "Two parts on hinges or sliders move as if their rims met"),
        (JointPreset::Pulley, "Pulley", "A rope goes up from one body, over two wheels, and down to the other"),
    ];
    presets.chunks(3).for_each(|row| segments(ui, &mut options.preset, row));
    if options.preset.has_axis() {
        let axes = [
            (JointAxis::Face, "Face", "Square to the face that you click first"),
            (JointAxis::X, "X", "The world's X"),
            (JointAxis::Y, "Y", "The world's Y, which is up"),
            (JointAxis::Z, "Z", "The world's Z"),
        ];
        let tip = "The direction that it turns about or slides along";
        row(ui, "Axis", tip, |ui| segments(ui, &mut options.axis, &axes));
    }
    switch(ui, "At the middle", "Joins a body at its middle, wherever it is clicked", &mut options.is_centred);
}
