//! The choice of tool, and the options of the one chosen.

use egui::{Button, RichText, Slider, Ui, vec2};

use super::icons::{Icon, Pictured};
use super::widgets::{
    self, MATERIAL_TIP, Tip, caption, grid, keyed, row, segments, slider, switch, tile, tile_each, tiles,
};
use super::{commands, parts, theme};
use crate::app::document::{Shelf, Source};
use crate::app::editor::JointPreset;
use crate::app::host::Snap;
use crate::app::input::Action;
use crate::app::tools::{
    Blaster, BodyTemplate, Category, GizmoMode, GizmoOptions, JointAxis, JointOptions, Preset, Primitive, Shooter,
    Spawner, Structure, Tool, ToolOptions,
};

pub struct ToolsView<'a> {
    pub tool: Tool,
    pub options: &'a ToolOptions,
    /// The name of the body that new pins tie to.
    pub pin_holder: Option<&'a str>,
    pub shelf: &'a Shelf,
    /// The name of the saved part that was last chosen.
    pub saved: Option<&'a str>,
}

pub const TOOLS: [(Tool, &str, &str); 9] = [
    (Tool::Grab, "Grab", "Drag a body to move or throw it, or click one to select it."),
    (Tool::Spawn, "Spawn", "Click in the scene to add bodies, machine parts, cloth, liquid or a force field."),
    (Tool::Shoot, "Shoot", "Click to fire a projectile at the cursor, to knock things down from afar."),
    (Tool::Blast, "Blast", "Click to set off an explosion, which scatters everything near it."),
    (Tool::Knife, "Knife", "Drag all the way across a body, a rope or cloth to cut it in two."),
    (Tool::Arrange, "Arrange", "Move, rotate or scale things exactly, when you are building a scene."),
    (Tool::Joint, "Joint", "Click two bodies to join them with a hinge, a rope, a spring or more."),
    (Tool::Pin, "Pin", "Click cloth, a soft body or a balloon to hold that point in place."),
    (Tool::Measure, "Measure", "Click points to read a distance with a ruler, or an angle with a protractor."),
];
pub const SHOTS: [(Primitive, &str, &str); 5] = [
    (Primitive::Box, "Box", "Shoot boxes, which tumble and soon stop."),
    (Primitive::Sphere, "Sphere", "Shoot spheres, which roll on after they land."),
    (Primitive::Capsule, "Capsule", "Shoot capsules, which fly end first like bullets."),
    (Primitive::Cylinder, "Cylinder", "Shoot cylinders, which strike with a flat end."),
    (Primitive::Rock, "Rock", "Shoot rocks, which bounce off at odd angles."),
];
pub const HANDLES: [(GizmoMode, &str, &str); 3] = [
    (GizmoMode::Move, "Move", "Drag an arrow, a square or the thing itself, to put it somewhere else."),
    (GizmoMode::Rotate, "Rotate", "Drag a ring to turn the selection about that axis."),
    (GizmoMode::Scale, "Scale", "Drag an arm to stretch the selection, or the ring to resize it whole."),
];
pub const JOINTS: [(JointPreset, &str, &str); 9] = [
    (JointPreset::Hinge, "Hinge", "Let a body turn about one axis, as a door or a wheel does."),
    (JointPreset::Ball, "Ball", "Let a body turn any way about one point, as a shoulder does."),
    (JointPreset::Slider, "Slider", "Let a body slide along one axis, as a piston does."),
    (JointPreset::Weld, "Weld", "Fix two bodies together, so that they move as one."),
    (JointPreset::Rod, "Rod", "Keep two points as far apart as they are now, as for a pendulum."),
    (JointPreset::Rope, "Rope", "Let two points come closer but go no further apart, to hang something."),
    (JointPreset::Spring, "Spring", "Pull two points back to their present distance, to make something bounce."),
    (JointPreset::Gear, "Gear", "Make two parts on hinges or sliders move as if their rims met."),
    (JointPreset::Pulley, "Pulley", "Run a rope from one body over two wheels to the other, as in a hoist."),
];
/// The first of each is whether it measures angles.
pub const GAUGES: [(bool, Icon, &str, &str); 2] = [
    (false, Icon::Ruler, "Ruler", "Click two points to read their distance, and its parts across and up."),
    (true, Icon::Angle, "Protractor", "Click one arm, the corner and the other arm, to read the angle."),
];

/// What a tool's key does. Arrange has one for each of its handles.
pub fn shortcut_action(tool: Tool, options: &ToolOptions) -> Action {
    if tool == Tool::Arrange { Action::Arrange(options.gizmo.mode) } else { Action::Use(tool) }
}

pub fn show(ui: &mut Ui, view: &ToolsView, actions: &mut Vec<Action>) {
    grid(ui, 5, |ui, width| {
        for (tool, name, tip) in TOOLS {
            let key = shortcut_action(tool, view.options);
            let button = tile(ui, width, tool.icon(), name, view.tool == tool).tip(&keyed(tip, &key));
            actions.extend((button.clicked() && view.tool != tool).then_some(Action::Use(tool)));
        }
    });
    let mut options = *view.options;
    if !matches!(view.tool, Tool::Grab | Tool::Knife | Tool::Spawn) {
        ui.separator();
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
        (Category::Bodies, "Bodies", "Add solid bodies, one at a time or as stacks, walls and vehicles."),
        (Category::Parts, "Parts", "Build a machine from parts, which attach to whatever you put them on."),
        (Category::Matter, "Matter", "Add things that bend or flow: cloth, soft bodies, sand and liquid."),
        (Category::Fields, "Fields", "Add something that acts on a whole region, such as wind or still water."),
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
        Category::Matter => tiles(ui, 4, &mut spawner.matter, &Preset::MATTER),
        Category::Fields => tiles(ui, 4, &mut spawner.field, &Preset::FIELDS),
    }
    let Some(preset) = spawner.preset() else { return };
    let [size, value] = spawner.settings_mut(preset);
    let control = Slider::new(size, 0.2..=20.0).logarithmic(true).fixed_decimals(2).suffix(" m");
    slider(ui, "Size", preset.size_tip(), control);
    if let Some(parameter) = preset.parameter() {
        let control = Slider::new(value, parameter.range).logarithmic(true).max_decimals(0).suffix(parameter.unit);
        slider(ui, parameter.label, parameter.tip, control);
    }
}

fn blast(ui: &mut Ui, blaster: &mut Blaster) {
    let radius = Slider::new(&mut blaster.radius, 0.2..=50.0).logarithmic(true).fixed_decimals(1).suffix(" m");
    slider(ui, "Reach", "Set how far the blast reaches. Its push fades to nothing at this distance.", radius);
    let speed = Slider::new(&mut blaster.speed, 1.0..=100.0).logarithmic(true).max_decimals(0).suffix(" m/s");
    slider(ui, "Speed", "Set the speed that things at the blast's centre gain, whatever their mass.", speed);
}

fn bodies(ui: &mut Ui, spawner: &mut Spawner, actions: &mut Vec<Action>) {
    grid(ui, 4, |ui, width| {
        spawner.structure = tile_each(ui, width, Some(spawner.structure), &Structure::ALL).unwrap_or(spawner.structure);
        let tip = "Add a model of your own from an OBJ, STL, glTF or GLB file.";
        let mesh = tile(ui, width, Icon::Import, "Mesh…", false).tip(tip);
        actions.extend(mesh.clicked().then_some(Action::Open(Source::Ask)));
    });
    let structure = spawner.structure;
    let scale = spawner.scale();
    let (label, tip) = structure.counted();
    slider(ui, label, tip, Slider::new(spawner.count_mut(), structure.counts()).logarithmic(true));
    template(ui, &mut spawner.template, structure.primitive(), scale);
}

fn shoot(ui: &mut Ui, shooter: &mut Shooter) {
    caption(ui, "What to shoot");
    tiles(ui, 5, &mut shooter.primitive, &SHOTS);
    let speed = Slider::new(&mut shooter.speed, 1.0..=500.0).logarithmic(true).max_decimals(0).suffix(" m/s");
    slider(
        ui,
        "Speed",
        "Set how fast the shot leaves. Raise it to test thin walls. The aim allows for gravity.",
        speed,
    );
    template(ui, &mut shooter.template, Some(shooter.primitive), 1.0);
}

/// The size is shown multiplied by `scale`. With no one `primitive`, there is no one mass to show.
fn template(ui: &mut Ui, template: &mut BodyTemplate, primitive: Option<Primitive>, scale: f32) {
    let mut size = template.size * scale;
    let control = Slider::new(&mut size, 0.05 * scale..=5.0 * scale).logarithmic(true).fixed_decimals(2).suffix(" m");
    let tip = match primitive {
        Some(_) => "Set the side of a box or the diameter of a sphere. Other shapes scale with it.",
        None => "Set the length or the height of the whole thing.",
    };
    if slider(ui, "Size", tip, control) {
        template.size = size / scale;
    }
    if let Some(primitive) = primitive {
        let mut mass = template.mass(primitive);
        let digits = |mass: f64, _| format!("{mass:.*}", (2.0 - mass.log10().floor()).clamp(0.0, 3.0) as usize);
        let control = Slider::new(&mut mass, 0.01..=100_000.0).logarithmic(true).custom_formatter(digits).suffix(" kg");
        if slider(
            ui,
            "Mass",
            "Set the mass of each body, to make it hit harder. Choosing a material resets it.",
            control,
        ) {
            template.set_mass(primitive, mass);
        }
    }
    let chosen = row(ui, "Material", MATERIAL_TIP, |ui| widgets::material(ui, template.material.name));
    template.material = chosen.unwrap_or(template.material);
}

fn measure(ui: &mut Ui, measures_angles: &mut bool, actions: &mut Vec<Action>) {
    caption(ui, "Measure with");
    grid(ui, 3, |ui, width| {
        for (is_for_angles, icon, name, tip) in GAUGES {
            if tile(ui, width, icon, name, *measures_angles == is_for_angles).tip(tip).clicked() {
                *measures_angles = is_for_angles;
            }
        }
        let clear = commands::clear_gauges();
        actions
            .extend(tile(ui, width, clear.icon, "Clear all", false).tip(&clear.tip).clicked().then_some(clear.action));
    });
}

fn pin(ui: &mut Ui, holder: Option<&str>) {
    caption(ui, "New pins hold on to");
    ui.add(egui::Label::new(holder.unwrap_or("The world")).truncate());
    ui.weak("Click cloth or jelly to pin it. To pin it to a body, click that body first.");
}

fn arrange(ui: &mut Ui, gizmo: &mut GizmoOptions) {
    caption(ui, "Handles");
    let tips = HANDLES.map(|(mode, _, tip)| keyed(tip, &Action::Arrange(mode)));
    let modes: Vec<_> = HANDLES.iter().zip(&tips).map(|(&(mode, name, _), tip)| (mode, name, &**tip)).collect();
    tiles(ui, 3, &mut gizmo.mode, &modes);
    let snap = &mut gizmo.snap;
    switch(
        ui,
        "Snap",
        "Go by whole steps, to line things up. Hold Ctrl during a drag for the opposite.",
        &mut snap.is_on,
    );
    let (tip, value, range, decimals, unit) = match gizmo.mode {
        GizmoMode::Move => {
            ("Set the spacing of the grid that positions snap to.", &mut snap.distance, Snap::DISTANCES, 3, " m")
        }
        GizmoMode::Rotate => ("Set the angle that turns snap to multiples of.", &mut snap.angle, Snap::ANGLES, 1, "°"),
        GizmoMode::Scale => (
            "Set the share of its size by which a thing grows or shrinks at a time.",
            &mut snap.percent,
            Snap::PERCENTS,
            0,
            "%",
        ),
    };
    slider(ui, "Step", tip, Slider::new(value, range).max_decimals(decimals).suffix(unit).logarithmic(true));
    if gizmo.mode != GizmoMode::Scale {
        let tip = "Turn the handles with the thing, to work along an edge that is tilted.";
        switch(ui, "Along its own axes", tip, &mut gizmo.is_local);
    }
}

fn joint(ui: &mut Ui, options: &mut JointOptions) {
    caption(ui, "Join with");
    tiles(ui, 5, &mut options.preset, &JOINTS);
    if options.preset.has_axis() {
        let axes = [
            (JointAxis::Face, "Face", "Put the axis square to the face that you click first, as for a wheel."),
            (JointAxis::X, "X", "Put the axis along the world's X, whichever face you click."),
            (JointAxis::Y, "Y", "Put the axis straight up, along Y, as for a door."),
            (JointAxis::Z, "Z", "Put the axis along the world's Z, whichever face you click."),
        ];
        let tip = "Choose the direction that the joint turns about or slides along.";
        row(ui, "Axis", tip, |ui| segments(ui, &mut options.axis, &axes));
    }
    switch(
        ui,
        "At the middle",
        "Join each body at its middle wherever you click, to keep it balanced.",
        &mut options.is_centred,
    );
}
