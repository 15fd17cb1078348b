//! The fields of cloth, soft bodies, balloons, particles and liquid.

use egui::Ui;
use glam::Vec3;

use super::{body_field, friction, layers, placement, shape};
use crate::app::editor::Design;
use crate::app::panels::form::{self, Unit, number, numbers, optional, optional_number, vector};
use crate::app::panels::widgets::{switch, wide_button};
use crate::app::panels::{Fold, Folds};
use crate::physics::{Balloon, Cloth, Emitter, Liquid, MatterDef, Particles, Pin, Pose, SoftBody, Substance, Tap};
use crate::scene::SceneMatter;

const TENSION: Unit = Unit::size("N/m", 0.01);
const PRESSURE: Unit = Unit::size("Pa", 1.0);
const TIME: Unit = Unit::size("s", 0.01).from(0.001);
const PARTICLES: Unit = Unit::count("particles");
const FINE: Unit = Unit::size("m", 0.0002).from(0.001);
const LIMIT_TIP: &str = "Pause it while this many of its particles exist, to keep the scene fast.";

pub fn show(ui: &mut Ui, matter: &mut SceneMatter, pose: &mut Pose, design: &Design, folds: &mut Folds) {
    placement(ui, pose);
    let def = &mut matter.def;
    match &mut def.substance {
        Substance::Cloth(each) => cloth(ui, each, folds),
        Substance::SoftBody(each) => soft_body(ui, each, folds),
        Substance::Balloon(each) => balloon(ui, each, folds),
        Substance::Particles(each) => particles(ui, each, folds),
        Substance::Liquid(each) => liquid(ui, each, folds),
    }
    if !def.substance.is_loose() {
        folds.show(
            ui,
            Fold::Pins,
            &format!("Pins ({})", def.pins.len()),
            "Hold some of its points in place, or tie them to a body.",
            |ui| pins(ui, def, design),
        );
    }
    folds.show(ui, Fold::Layers, "Layers", "Choose what it passes through.", |ui| {
        layers(ui, &mut def.layer, &mut def.ignores)
    });
    folds.show(ui, Fold::Look, "Colour and velocity", "Change its colour, or how it starts to move.", |ui| {
        form::color(ui, &mut matter.color);
        vector(
            ui,
            "Velocity",
            Unit::SPEED,
            "Set the velocity that all of it starts with, along X, Y and Z.",
            &mut def.velocity,
        );
    });
}

fn cloth(ui: &mut Ui, cloth: &mut Cloth, folds: &mut Folds) {
    numbers(ui, "Size", Unit::LENGTH.from(0.01), "Set the size of the sheet, along its own X and Z.", &mut cloth.size);
    let tip = "Set how many points it has along each side. More give finer folds, and take more time.";
    numbers(ui, "Points", Unit::count("").from(2.0).up_to(Cloth::MAX_RESOLUTION.into()), tip, &mut cloth.resolution);
    number(ui, "Mass", Unit::MASS, "Set the mass of the whole sheet. A light one flutters more.", &mut cloth.mass);
    folds.show(ui, Fold::Material, "Weave", "Change how the cloth stretches, folds and tears.", |ui| {
        number(
            ui,
            "Stretch",
            TENSION.from(0.01),
            "Set the tension that would double its length. Lower it for an elastic cloth.",
            &mut cloth.stretch,
        );
        number(
            ui,
            "Shear",
            TENSION,
            "Set how it resists a pull along the diagonal. Lower it for a net.",
            &mut cloth.shear,
        );
        number(
            ui,
            "Bend",
            Unit::size("N·m", 1e-6),
            "Set how it resists folding. Raise it for leather or card.",
            &mut cloth.bend,
        );
        let tip = "Let it tear when it is pulled with this tension.";
        optional_number(ui, ["Tears", "At"], TENSION.from(0.001), tip, &mut cloth.tear, 500.0);
    });
    folds.show(ui, Fold::Advanced, "Contact and air", "Change how the cloth meets other things and the wind.", |ui| {
        number(
            ui,
            "Thickness",
            FINE,
            "Set its thickness. Raise it if things show through the cloth.",
            &mut cloth.thickness,
        );
        friction(ui, &mut cloth.friction);
        number(ui, "Damping", Unit::RATE, "Set how soon its flutter dies away.", &mut cloth.damping);
        number(
            ui,
            "Drag",
            Unit::DRAG,
            "Set how strongly air pushes square to it. Raise it for a sail or a parachute.",
            &mut cloth.drag,
        );
        let tip = "Set how much lift it gets at a shallow angle to the air, as for a kite.";
        number(ui, "Lift", Unit::size("/rad", 0.005), tip, &mut cloth.lift);
        let tip = "Keep its folds from passing through each other. Turn this off for more speed.";
        switch(ui, "Collides with itself", tip, &mut cloth.self_collision);
    });
}

fn soft_body(ui: &mut Ui, body: &mut SoftBody, folds: &mut Folds) {
    shape::outline(ui, &mut body.shape);
    let tip = "Set how hard it is to squash, as Young's modulus: about 1e4 for jelly, and 1e6 for rubber.";
    number(ui, "Stiffness", PRESSURE.from(1.0), tip, &mut body.young);
    shape::details(ui, &mut body.shape, folds);
    folds.show(ui, Fold::Material, "Material", "Change how heavy it is, and how it behaves when it is hit.", |ui| {
        number(
            ui,
            "Density",
            Unit::DENSITY,
            "Set its mass for each cubic metre, which decides what floats. Water's is 1000.",
            &mut body.density,
        );
        let tip = "Set how much it bulges when squeezed. Near 0.5 it keeps its volume, as rubber does.";
        number(ui, "Bulge", Unit::ratio("(Poisson's ratio)").up_to(0.499), tip, &mut body.poisson);
        let tip = "Set how soon its wobble dies away.";
        number(ui, "Damping", Unit::ratio("× critical"), tip, &mut body.damping);
        friction(ui, &mut body.friction);
        number(
            ui,
            "Spacing",
            FINE,
            "Set the side of its cells. Halve it for finer bending, with eight times as many.",
            &mut body.spacing,
        );
    });
}

fn balloon(ui: &mut Ui, balloon: &mut Balloon, folds: &mut Folds) {
    number(ui, "Radius", Unit::LENGTH.from(0.02), "Set its radius once it is blown up.", &mut balloon.radius);
    number(ui, "Pressure", PRESSURE, "Set the pressure above the air's. More makes it harder.", &mut balloon.pressure);
    let tip = "Set the density of its gas: 1.2 for air, or 0.17 for helium, which lifts it.";
    number(ui, "Gas", Unit::DENSITY, tip, &mut balloon.gas_density);
    folds.show(ui, Fold::Material, "Skin", "Change the weight and the stretch of its skin.", |ui| {
        number(
            ui,
            "Mass",
            Unit::MASS,
            "Set the mass of the skin. Lower it if the balloon should rise.",
            &mut balloon.mass,
        );
        number(ui, "Stretch", TENSION.from(1.0), "Set how hard the skin is to stretch.", &mut balloon.stretch);
        friction(ui, &mut balloon.friction);
        let tip = "Set how finely the skin is divided. More makes it rounder, and takes more time.";
        number(
            ui,
            "Detail",
            Unit::count("cuts per edge").up_to(Balloon::MAX_RESOLUTION.into()),
            tip,
            &mut balloon.resolution,
        );
    });
}

fn block(ui: &mut Ui, size: &mut Option<Vec3>) {
    let tip = "Start it as a full box of this size, along its own X, Y and Z.";
    let fields = |ui: &mut Ui, size: &mut Vec3| vector(ui, "Size", Unit::LENGTH, tip, size);
    optional(ui, "Starts as a block", tip, size, Vec3::splat(0.5), fields);
}

fn particles(ui: &mut Ui, particles: &mut Particles, folds: &mut Folds) {
    number(
        ui,
        "Radius",
        FINE,
        "Set the radius of each particle. Smaller ones fill a block with many more.",
        &mut particles.radius,
    );
    switch(
        ui,
        "Grains",
        "Make the particles collide with each other, so that they heap up like sand.",
        &mut particles.collide,
    );
    folds.show(
        ui,
        Fold::Source,
        "Block and emitter",
        "Choose whether the particles start as a block, or spray from a nozzle.",
        |ui| {
            block(ui, &mut particles.size);
            let tip = "Add a nozzle that keeps spraying particles along its own Y.";
            optional(ui, "Emitter", tip, &mut particles.emitter, Emitter::default(), |ui, emitter| {
                number(
                    ui,
                    "Rate",
                    Unit::size("/s", 1.0),
                    "Set how many particles come out each second.",
                    &mut emitter.rate,
                );
                number(
                    ui,
                    "Speed",
                    Unit::SPEED.from(0.0),
                    "Set how fast the particles leave the nozzle.",
                    &mut emitter.speed,
                );
                let tip = "Set how far the spray fans out from its axis. Use a few degrees for a jet.";
                number(ui, "Spread", Unit::ANGLE.from(0.0).up_to(180.0), tip, &mut emitter.spread);
                number(
                    ui,
                    "Nozzle",
                    Unit::LENGTH.from(0.0),
                    "Set the radius of the nozzle's opening.",
                    &mut emitter.radius,
                );
                number(ui, "Limit", PARTICLES, LIMIT_TIP, &mut emitter.limit);
            });
        },
    );
    folds.show(ui, Fold::Material, "Material", "Change how heavy it is, and how it behaves when it is hit.", |ui| {
        number(
            ui,
            "Density",
            Unit::DENSITY,
            "Set the density of each particle, which decides how hard it hits.",
            &mut particles.density,
        );
        friction(ui, &mut particles.friction);
        let tip = "Set the share of its speed that a bounce gives back. Grains do not bounce.";
        number(ui, "Bounce", Unit::BOUNCE, tip, &mut particles.restitution);
        number(
            ui,
            "Drag",
            Unit::DRAG,
            "Set how strongly air slows each particle. Raise it for snow or dust.",
            &mut particles.drag,
        );
        let tip = "Remove each particle after this long, so that they do not pile up.";
        optional_number(ui, ["They expire", "After"], TIME, tip, &mut particles.lifetime, 3.0);
    });
}

fn liquid(ui: &mut Ui, liquid: &mut Liquid, folds: &mut Folds) {
    number(
        ui,
        "Viscosity",
        Unit::size("Pa·s", 1e-4),
        "Set how thick the liquid is: 0.001 for water, and about 10 for honey.",
        &mut liquid.viscosity,
    );
    number(
        ui,
        "Density",
        Unit::DENSITY.from(1.0),
        "Set its mass for each cubic metre, which decides what floats. Water's is 1000.",
        &mut liquid.density,
    );
    folds.show(
        ui,
        Fold::Source,
        "Block and tap",
        "Choose whether the liquid starts as a block, or pours from a tap.",
        |ui| {
            block(ui, &mut liquid.size);
            optional(
                ui,
                "Tap",
                "Add a round opening that keeps pouring down its own Y.",
                &mut liquid.tap,
                Tap::default(),
                |ui, tap| {
                    number(
                        ui,
                        "Radius",
                        Unit::LENGTH.from(0.001),
                        "Set the radius of the opening. A wider one pours more.",
                        &mut tap.radius,
                    );
                    number(
                        ui,
                        "Speed",
                        Unit::SPEED.from(0.0),
                        "Set how fast the liquid leaves the tap.",
                        &mut tap.speed,
                    );
                    number(ui, "Limit", PARTICLES, LIMIT_TIP, &mut tap.limit);
                },
            );
        },
    );
    folds.show(ui, Fold::Advanced, "Advanced", "Change its surface tension, or how finely it is simulated.", |ui| {
        let tip = "Set its surface tension, which pulls it into drops. Water's is 0.072.";
        number(ui, "Tension", Unit::size("N/m", 0.001), tip, &mut liquid.surface_tension);
        let tip = "Set the distance between its particles. Halve it for finer detail, with eight times as many.";
        number(ui, "Spacing", FINE, tip, &mut liquid.spacing);
    });
}

/// Shows one pin at a time, since there may be thousands.
fn pins(ui: &mut Ui, def: &mut MatterDef<usize>, design: &Design) {
    if let Some(place) = form::pager(ui, "Show pin", def.pins.len()) {
        let pin = &mut def.pins[place];
        let tip = "Type the name of the body that holds this pin, or nothing for the world.";
        body_field(ui, "Tied to", tip, design, &mut pin.body);
        let old_min = pin.min;
        let tip = "Set the lowest corner of the box whose points the pin holds.";
        form::vector(ui, "From", Unit::METRES, tip, &mut pin.min);
        form::vector(
            ui,
            "To",
            Unit::METRES,
            "Set the highest corner of the box whose points the pin holds.",
            &mut pin.max,
        );
        // One corner pushes the other along.
        match pin.min == old_min {
            true => pin.min = pin.min.min(pin.max),
            false => pin.max = pin.max.max(pin.min),
        }
        if wide_button(ui, "Remove this pin", "Remove this pin, and let its points go.") {
            def.pins.remove(place);
        }
    }
    let tip = "Add a box at its middle that holds every point inside it. The Pin tool is usually quicker.";
    if wide_button(ui, "Add a pin", tip) {
        def.pins.push(Pin { min: def.position - 0.1, max: def.position + 0.1, body: None });
    }
}
