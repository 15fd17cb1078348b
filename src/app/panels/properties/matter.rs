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
const COUNT: Unit = Unit::size("", 0.2).from(1.0);
const FINE: Unit = Unit::size("m", 0.0002).from(0.001);
const LIMIT_TIP: &str = "It pauses while this many of its particles exist";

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
        folds.show(ui, Fold::Pins, &format!("Pins ({})", def.pins.len()), |ui| pins(ui, def, design));
    }
    folds.show(ui, Fold::Layers, "Layers", |ui| layers(ui, &mut def.layer, &mut def.ignores));
    folds.show(ui, Fold::Look, "Colour and velocity", |ui| {
        form::color(ui, &mut matter.color);
        vector(ui, "Velocity", Unit::SPEED, "Of all its points at the start, along X, Y and Z", &mut def.velocity);
    });
}

fn cloth(ui: &mut Ui, cloth: &mut Cloth, folds: &mut Folds) {
    numbers(ui, "Size", Unit::LENGTH.from(0.01), "Along its own X and Z", &mut cloth.size);
    let tip = "How many along its own X and Z";
    numbers(ui, "Points", COUNT.from(2.0).up_to(Cloth::MAX_RESOLUTION.into()), tip, &mut cloth.resolution);
    number(ui, "Mass", Unit::MASS, "Of the whole sheet", &mut cloth.mass);
    folds.show(ui, Fold::Material, "Weave", |ui| {
        number(ui, "Stretch", TENSION.from(0.01), "The tension that would double its length", &mut cloth.stretch);
        number(ui, "Shear", TENSION, "How it resists being pulled along the bias", &mut cloth.shear);
        number(ui, "Bend", Unit::size("N·m", 1e-6), "How it resists folding", &mut cloth.bend);
        let tip = "It tears at this tension";
        optional_number(ui, ["Tears", "At"], TENSION.from(0.001), tip, &mut cloth.tear, 500.0);
    });
    folds.show(ui, Fold::Advanced, "Contact and air", |ui| {
        number(ui, "Thickness", FINE, "It keeps half of this from everything else", &mut cloth.thickness);
        friction(ui, &mut cloth.friction);
        number(ui, "Damping", Unit::RATE, "The rate at which its flutter decays", &mut cloth.damping);
        number(ui, "Drag", Unit::RATIO, "Its drag coefficient, square to the air", &mut cloth.drag);
        let tip = "How its lift coefficient grows with a shallow angle to the air";
        number(ui, "Lift", Unit::size("/rad", 0.005), tip, &mut cloth.lift);
        let tip = "Without this it is faster, and folds pass through each other";
        switch(ui, "Collides with itself", tip, &mut cloth.self_collision);
    });
}

fn soft_body(ui: &mut Ui, body: &mut SoftBody, folds: &mut Folds) {
    shape::outline(ui, &mut body.shape);
    let tip = "Young's modulus: about 1e4 for jelly, and 1e6 for rubber";
    number(ui, "Stiffness", PRESSURE.from(1.0), tip, &mut body.young);
    shape::details(ui, &mut body.shape, folds);
    folds.show(ui, Fold::Material, "Material", |ui| {
        number(ui, "Density", Unit::DENSITY, "Water's is 1000", &mut body.density);
        let tip = "Poisson's ratio: near 0.5 it keeps its volume as it is squeezed";
        number(ui, "Poisson", Unit::RATIO.up_to(0.499), tip, &mut body.poisson);
        let tip = "As a share of critical damping: more ends its wobble sooner";
        number(ui, "Damping", Unit::RATIO, tip, &mut body.damping);
        friction(ui, &mut body.friction);
        number(ui, "Spacing", FINE, "The side of its cells. Halving it makes eight times as many.", &mut body.spacing);
    });
}

fn balloon(ui: &mut Ui, balloon: &mut Balloon, folds: &mut Folds) {
    number(ui, "Radius", Unit::LENGTH.from(0.02), "Once it is blown up", &mut balloon.radius);
    number(ui, "Pressure", PRESSURE, "Above the air's", &mut balloon.pressure);
    let tip = "The density of its gas: 1.2 for air, and 0.17 for helium";
    number(ui, "Gas", Unit::DENSITY, tip, &mut balloon.gas_density);
    folds.show(ui, Fold::Material, "Skin", |ui| {
        number(ui, "Mass", Unit::MASS, "Of the skin", &mut balloon.mass);
        number(ui, "Stretch", TENSION.from(1.0), "The skin's stiffness", &mut balloon.stretch);
        friction(ui, &mut balloon.friction);
        let tip = "How many parts each edge of an icosahedron is cut into";
        number(ui, "Resolution", COUNT.up_to(Balloon::MAX_RESOLUTION.into()), tip, &mut balloon.resolution);
    });
}

fn block(ui: &mut Ui, size: &mut Option<Vec3>) {
    let tip = "The box that it fills at the start, along its own X, Y and Z";
    let fields = |ui: &mut Ui, size: &mut Vec3| vector(ui, "Size", Unit::LENGTH, tip, size);
    optional(ui, "Starts as a block", tip, size, Vec3::splat(0.5), fields);
}

fn particles(ui: &mut Ui, particles: &mut Particles, folds: &mut Folds) {
    number(ui, "Radius", FINE, "Of each particle", &mut particles.radius);
    switch(ui, "Grains", "They collide with each other, and heap up", &mut particles.collide);
    folds.show(ui, Fold::Source, "Block and emitter", |ui| {
        block(ui, &mut particles.size);
        let tip = "A nozzle that sprays along its own Y";
        optional(ui, "Emitter", tip, &mut particles.emitter, Emitter::default(), |ui, emitter| {
            number(ui, "Rate", Unit::size("/s", 1.0), "Particles a second", &mut emitter.rate);
            number(ui, "Speed", Unit::SPEED.from(0.0), "At which they leave", &mut emitter.speed);
            let tip = "The greatest angle from its axis";
            number(ui, "Spread", Unit::ANGLE.from(0.0).up_to(180.0), tip, &mut emitter.spread);
            number(ui, "Nozzle", Unit::LENGTH.from(0.0), "The radius of the opening", &mut emitter.radius);
            number(ui, "Limit", COUNT, LIMIT_TIP, &mut emitter.limit);
        });
    });
    folds.show(ui, Fold::Material, "Material", |ui| {
        number(ui, "Density", Unit::DENSITY, "Of each particle", &mut particles.density);
        friction(ui, &mut particles.friction);
        let tip = "The share of its speed that a bounce gives back. Grains do not bounce.";
        number(ui, "Bounce", Unit::SHARE, tip, &mut particles.restitution);
        number(ui, "Drag", Unit::RATIO, "The drag coefficient in air", &mut particles.drag);
        let tip = "Each particle lasts this long";
        optional_number(ui, ["They expire", "After"], TIME, tip, &mut particles.lifetime, 3.0);
    });
}

fn liquid(ui: &mut Ui, liquid: &mut Liquid, folds: &mut Folds) {
    number(ui, "Viscosity", Unit::size("Pa·s", 1e-4), "0.001 for water, and about 10 for honey", &mut liquid.viscosity);
    number(ui, "Density", Unit::DENSITY.from(1.0), "Water's is 1000", &mut liquid.density);
    folds.show(ui, Fold::Source, "Block and tap", |ui| {
        block(ui, &mut liquid.size);
        optional(ui, "Tap", "A round opening that pours down its own Y", &mut liquid.tap, Tap::default(), |ui, tap| {
            number(ui, "Radius", Unit::LENGTH.from(0.001), "Of the opening", &mut tap.radius);
            number(ui, "Speed", Unit::SPEED.from(0.0), "At which it pours", &mut tap.speed);
            number(ui, "Limit", COUNT, LIMIT_TIP, &mut tap.limit);
        });
    });
    folds.show(ui, Fold::Advanced, "Advanced", |ui| {
        let tip = "Surface tension: 0.072 for water";
        number(ui, "Tension", Unit::size("N/m", 0.001), tip, &mut liquid.surface_tension);
        let tip = "Between its particles. Halving it makes eight times as many.";
        number(ui, "Spacing", FINE, tip, &mut liquid.spacing);
    });
}

/// Shows one pin at a time, since there may be thousands.
fn pins(ui: &mut Ui, def: &mut MatterDef<usize>, design: &Design) {
    if let Some(place) = form::pager(ui, "Show pin", def.pins.len()) {
        let pin = &mut def.pins[place];
        let tip = "The name of the body that holds it, or nothing for the world";
        body_field(ui, "Tied to", tip, design, &mut pin.body);
        let old_min = pin.min;
        let tip = "The lowest corner of the box of points that it holds, at the start";
        form::vector(ui, "From", Unit::METRES, tip, &mut pin.min);
        form::vector(ui, "To", Unit::METRES, "The highest corner of that box", &mut pin.max);
        // One corner pushes the other along.
        match pin.min == old_min {
            true => pin.min = pin.min.min(pin.max),
            false => pin.max = pin.max.max(pin.min),
        }
        if wide_button(ui, "Remove this pin", "Lets its points go") {
            def.pins.remove(place);
        }
    }
    let tip = "A box at its middle, which holds every point inside it. The pin tool (9) is quicker.";
    if wide_button(ui, "Add a pin", tip) {
        def.pins.push(Pin { min: def.position - 0.1, max: def.position + 0.1, body: None });
    }
}
