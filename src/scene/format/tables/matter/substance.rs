//! The keys that each kind of matter has to itself.

use glam::Vec3;

use crate::physics::{Balloon, Cloth, Emitter, Liquid, Particles, Shape, SoftBody, Substance, Tap};
use crate::scene::format::syntax::*;
use crate::scene::format::tables::shape::{self, ShapeReader, ShapeWriter};
use crate::scene::format::tables::unit::Unit;

pub const NAMES: [&str; 6] = ["cloth", "soft_body", "balloon", "particles", "grains", "liquid"];

keys!(CLOTH of Cloth {
    size: "Along its own X and Z, in metres.",
    resolution: "Points along X and Z.",
    mass: "The whole sheet's mass, in kg.",
    stretch: "The tension, in N/m, that would double its length.",
    shear: "The shear modulus, in N/m.",
    bend: "The bending stiffness, in N·m.",
    tear: "The tension at which it tears, in N/m.",
    thickness: "In metres.",
    friction: "A pair uses the geometric mean.",
    damping: "The rate at which all but its rigid motion decays, in 1/s.",
    drag: "The drag coefficient, square to the air.",
    lift: "The slope of the lift coefficient, for each radian.",
    self_collision: "Whether it collides with itself.",
});
keys!(SOFT_BODY of SoftBody {
    density: "In kg/m³.",
    young: "Young's modulus, in Pa.",
    poisson: "Poisson's ratio, from 0 to below 0.5.",
    damping: "A share of critical damping, on deformation only.",
    friction: "A pair uses the geometric mean.",
});
const CELLS: &[KeySpec] = &[shape::KEY, KeySpec::of::<f32>("spacing", "The side of a cell, in metres.")];
keys!(BALLOON of Balloon {
    radius: "Once blown up, in metres.",
    resolution: "How many edges each edge of an icosahedron is cut into.",
    mass: "The skin's mass, in kg.",
    pressure: "Above the air's, in Pa.",
    stretch: "The skin's stiffness, in N/m.",
    gas_density: "In kg/m³: 1.2 for air, 0.17 for helium.",
    friction: "A pair uses the geometric mean.",
});
keys!(PARTICLES of Particles {
    radius: "Each particle's radius, in metres.",
    density: "Each particle's density, in kg/m³.",
    friction: "A pair uses the geometric mean.",
    restitution: "The share of its speed that one keeps in a bounce. Grains do not use it.",
    drag: "The drag coefficient in air.",
    lifetime: "How long each lasts, in seconds.",
});
keys!(EMITTER of Emitter {
    rate: "Particles a second.",
    speed: "In m/s.",
    radius: "The nozzle's radius, in metres.",
    limit: "It pauses while this many of its particles exist.",
});
const SPREAD: &[KeySpec] = &[KeySpec::of::<f32>("spread", "The greatest angle from the axis, in degrees.")];
keys!(LIQUID of Liquid {
    spacing: "Between its particles, in metres.",
    density: "In kg/m³.",
    viscosity: "In Pa·s: 0.001 for water, about 10 for honey.",
    surface_tension: "In N/m: 0.072 for water.",
});
keys!(TAP of Tap {
    radius: "The opening's radius, in metres.",
    speed: "In m/s.",
    limit: "It pauses while this many of its particles exist.",
});

const BLOCK: KeySpec = KeySpec::of::<Option<Vec3>>("size", "The box that it fills at the start, in metres.");
const PARTICLE_SOURCES: &[KeySpec] = &[
    BLOCK,
    KeySpec::new("emitter", || schema_with_defaults(EMITTER, SPREAD.iter()), "A nozzle that sprays along its own Y."),
];
const LIQUID_SOURCES: &[KeySpec] =
    &[BLOCK, KeySpec::new("tap", || schema_with_defaults(TAP, [].iter()), "An opening that pours along its own -Y.")];

/// `shared` are the keys that it has in common with other kinds.
pub fn schema(name: &str, shared: impl KeySpecs) -> Json {
    match name {
        "cloth" => schema_with_defaults(CLOTH, shared),
        "soft_body" => {
            let table = table_schema(shared.chain(CELLS).chain(specs(SOFT_BODY)));
            with_defaults(table, SOFT_BODY, &SoftBody::new(Shape::Sphere { radius: 1.0 }))
        }
        "balloon" => schema_with_defaults(BALLOON, shared),
        "liquid" => schema_with_defaults(LIQUID, shared.chain(LIQUID_SOURCES)),
        _ => schema_with_defaults(PARTICLES, shared.chain(PARTICLE_SOURCES)),
    }
}

pub fn read(table: &Table, shared: impl KeySpecs, shapes: &mut ShapeReader) -> Result<Substance> {
    Ok(match table.name() {
        "cloth" => Substance::Cloth(read_table(table, CLOTH, shared)?),
        "soft_body" => {
            table.allow(CELLS.iter().chain(specs(SOFT_BODY)).chain(shared))?;
            let mut body = SoftBody::new(shapes.read(table.require("shape")?)?);
            body.spacing = table.optional("spacing")?.unwrap_or(body.spacing);
            read_keys(SOFT_BODY, table, &mut body)?;
            Substance::SoftBody(body)
        }
        "balloon" => Substance::Balloon(read_table(table, BALLOON, shared)?),
        "liquid" => {
            let liquid = read_table(table, LIQUID, LIQUID_SOURCES.iter().chain(shared))?;
            let tap = table.get("tap")?.map(|value| read_tap(&value.table()?)).transpose()?;
            Substance::Liquid(Liquid { size: read_block(table, tap.is_some())?, tap, ..liquid })
        }
        name => {
            let particles = read_table(table, PARTICLES, PARTICLE_SOURCES.iter().chain(shared))?;
            let emitter = table.get("emitter")?.map(|value| read_emitter(&value.table()?)).transpose()?;
            let size = read_block(table, emitter.is_some())?;
            Substance::Particles(Particles { size, emitter, collide: name == "grains", ..particles })
        }
    })
}

/// With neither a size nor a source there would be nothing, so it is then a cubic metre.
fn read_block(table: &Table, has_source: bool) -> Result<Option<Vec3>> {
    Ok(table.optional("size")?.unwrap_or((!has_source).then_some(Vec3::ONE)))
}

/// It is checked by itself, since some of its keys have the same names as its owner's.
fn read_emitter(table: &Table) -> Result<Emitter> {
    let mut emitter = read_table(table, EMITTER, SPREAD.iter())?;
    if let Some(value) = table.get("spread")? {
        emitter.spread = Unit::Degree.read_within(value, 0.0, 180.0)?;
    }
    table.check(Particles { emitter: Some(emitter), ..Particles::default() }.validate()).map(|()| emitter)
}

fn read_tap(table: &Table) -> Result<Tap> {
    let tap = read_table(table, TAP, [].iter())?;
    table.check(Liquid { tap: Some(tap), ..Liquid::default() }.validate()).map(|()| tap)
}

pub fn write(substance: &Substance, shapes: &ShapeWriter, out: &mut String) {
    match substance {
        Substance::Cloth(cloth) => write_keys(CLOTH, cloth, &Cloth::default(), out),
        Substance::SoftBody(body) => {
            write_line("shape", &shapes.write(&body.shape), out);
            write_line("spacing", &body.spacing.write(), out);
            write_keys(SOFT_BODY, body, &SoftBody::new(body.shape.clone()), out);
        }
        Substance::Balloon(balloon) => write_keys(BALLOON, balloon, &Balloon::default(), out),
        Substance::Particles(particles) => {
            let emitter = particles.emitter.map(|emitter| {
                let spread = (emitter.spread != Emitter::default().spread).then(|| Unit::Degree.write(emitter.spread));
                source_text(EMITTER, &emitter, Some(("spread", spread)))
            });
            write_size_and_source(particles.size, ("emitter", emitter), out);
            write_keys(PARTICLES, particles, &Particles::default(), out);
        }
        Substance::Liquid(liquid) => {
            write_size_and_source(liquid.size, ("tap", liquid.tap.map(|tap| source_text(TAP, &tap, None))), out);
            write_keys(LIQUID, liquid, &Liquid::default(), out);
        }
    }
}

/// An emitter or a tap as an inline table, with one `other` entry.
fn source_text<T: Default>(keys: &[Property<T>], source: &T, other: Option<(&'static str, Option<String>)>) -> String {
    inline(changes(keys, source, &T::default()).map(|(key, text)| (key, Some(text))).chain(other))
}

fn write_size_and_source(size: Option<Vec3>, source: (&str, Option<String>), out: &mut String) {
    let size = size.map(|size| size.write()).or_else(|| source.1.is_none().then(|| "\"none\"".to_owned()));
    write_lines([("size", size), source], out);
}
