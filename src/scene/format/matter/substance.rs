//! The keys that each kind of matter has to itself.

use glam::Vec3;

use crate::physics::{Balloon, Cloth, Emitter, Liquid, Particles, Shape, SoftBody, Substance, Tap};
use crate::scene::format::key::{
    Key, Spec, Specs, changes, inline, keys, read_keys, specs, write_keys, write_line, write_lines,
};
use crate::scene::format::shape::{self, ShapeReader, ShapeWriter};
use crate::scene::format::unit::Unit;
use crate::scene::format::{Field, Json, Read, Table, schema};

pub(super) const NAMES: [&str; 6] = ["cloth", "soft_body", "balloon", "particles", "grains", "liquid"];

keys!(CLOTH of Cloth {
    size: "Along its own X and Z, in metres.",
    resolution: "Points along X and Z.",
    mass: "Of the whole sheet, in kg.",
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
const CELLS: &[Spec] = &[shape::KEY, Spec::of::<f32>("spacing", "The side of a cell, in metres.")];
keys!(BALLOON of Balloon {
    radius: "Once blown up, in metres.",
    resolution: "How many edges each edge of an icosahedron is cut into.",
    mass: "Of the skin, in kg.",
    pressure: "Above the air's, in Pa.",
    stretch: "The skin's stiffness, in N/m.",
    gas_density: "In kg/m³: 1.2 for air, 0.17 for helium.",
    friction: "A pair uses the geometric mean.",
});
keys!(PARTICLES of Particles {
    radius: "Of each, in metres.",
    density: "Of each, in kg/m³.",
    friction: "A pair uses the geometric mean.",
    restitution: "The share of its speed that one keeps in a bounce. Grains do not use it.",
    drag: "The drag coefficient in air.",
    lifetime: "How long each lasts, in seconds.",
});
keys!(EMITTER of Emitter {
    rate: "Particles a second.",
    speed: "In m/s.",
    radius: "Of the nozzle, in metres.",
    limit: "It pauses while this many of its particles exist.",
});
const SPREAD: &[Spec] = &[Spec::of::<f32>("spread", "The greatest angle from the axis, in degrees.")];
keys!(LIQUID of Liquid {
    spacing: "Between its particles, in metres.",
    density: "In kg/m³.",
    viscosity: "In Pa·s: 0.001 for water, about 10 for honey.",
    surface_tension: "In N/m: 0.072 for water.",
});
keys!(TAP of Tap {
    radius: "Of the opening, in metres.",
    speed: "In m/s.",
    limit: "It pauses while this many of its particles exist.",
});

const BLOCK: Spec = Spec::of::<Option<Vec3>>("size", "The box that it fills at the start, in metres.");
const SPRAY: &[Spec] =
    &[BLOCK, Spec::new("emitter", || described(EMITTER, SPREAD.iter()), "A nozzle that sprays along its own Y.")];
const POUR: &[Spec] =
    &[BLOCK, Spec::new("tap", || described(TAP, [].iter()), "An opening that pours along its own -Y.")];

fn described<T: Default>(own: &'static [Key<T>], others: impl Specs) -> Json {
    schema::with_defaults(schema::table(others.chain(specs(own))), own, &T::default())
}

/// `shared` are the keys that it has in common with other kinds.
pub(super) fn schema(name: &str, shared: impl Specs) -> Json {
    match name {
        "cloth" => described(CLOTH, shared),
        "soft_body" => {
            let table = schema::table(shared.chain(CELLS).chain(specs(SOFT_BODY)));
            schema::with_defaults(table, SOFT_BODY, &SoftBody::new(Shape::Sphere { radius: 1.0 }))
        }
        "balloon" => described(BALLOON, shared),
        "liquid" => described(LIQUID, shared.chain(POUR)),
        _ => described(PARTICLES, shared.chain(SPRAY)),
    }
}

fn read_own<T: Default>(table: &Table, own: &'static [Key<T>], others: impl Specs) -> Read<T> {
    let mut target = T::default();
    table.allow(specs(own).chain(others))?;
    read_keys(own, table, &mut target).map(|()| target)
}

pub(super) fn read(table: &Table, shared: impl Specs, shapes: &mut ShapeReader) -> Read<Substance> {
    Ok(match table.name() {
        "cloth" => Substance::Cloth(read_own(table, CLOTH, shared)?),
        "soft_body" => {
            table.allow(CELLS.iter().chain(specs(SOFT_BODY)).chain(shared))?;
            let mut body = SoftBody::new(shapes.read(table.require("shape")?)?);
            body.spacing = table.optional("spacing")?.unwrap_or(body.spacing);
            read_keys(SOFT_BODY, table, &mut body)?;
            Substance::SoftBody(body)
        }
        "balloon" => Substance::Balloon(read_own(table, BALLOON, shared)?),
        "liquid" => {
            let liquid = read_own(table, LIQUID, POUR.iter().chain(shared))?;
            let tap = table.get("tap")?.map(|value| read_tap(&value.table()?)).transpose()?;
            Substance::Liquid(Liquid { size: read_block(table, tap.is_some())?, tap, ..liquid })
        }
        name => {
            let particles = read_own(table, PARTICLES, SPRAY.iter().chain(shared))?;
            let emitter = table.get("emitter")?.map(|value| read_emitter(&value.table()?)).transpose()?;
            let size = read_block(table, emitter.is_some())?;
            Substance::Particles(Particles { size, emitter, collide: name == "grains", ..particles })
        }
    })
}

/// With neither a size nor a source there would be nothing, so it is then a cubic metre.
fn read_block(table: &Table, has_source: bool) -> Read<Option<Vec3>> {
    Ok(table.optional("size")?.unwrap_or((!has_source).then_some(Vec3::ONE)))
}

/// It is checked by itself, since some of its keys are spelled as its owner's are.
fn read_emitter(table: &Table) -> Read<Emitter> {
    let mut emitter = read_own(table, EMITTER, SPREAD.iter())?;
    if let Some(value) = table.get("spread")? {
        emitter.spread = Unit::Degree.read_within(value, 0.0, 180.0)?;
    }
    table.check(Particles { emitter: Some(emitter), ..Particles::default() }.validate()).map(|()| emitter)
}

fn read_tap(table: &Table) -> Read<Tap> {
    let tap = read_own(table, TAP, [].iter())?;
    table.check(Liquid { tap: Some(tap), ..Liquid::default() }.validate()).map(|()| tap)
}

pub(super) fn write(substance: &Substance, shapes: &ShapeWriter, out: &mut String) {
    match substance {
        Substance::Cloth(cloth) => write_keys(CLOTH, cloth, &Cloth::default(), out),
        Substance::SoftBody(body) => {
            write_line("shape", &shapes.write(&body.shape), out);
            write_line("spacing", &body.spacing.write(), out);
            write_keys(SOFT_BODY, body, &SoftBody::new(body.shape.clone()), out);
        }
        Substance::Balloon(balloon) => write_keys(BALLOON, balloon, &Balloon::default(), out),
        Substance::Particles(particles) => {
            let spread = |emitter: &Emitter| Some(emitter.spread).filter(|spread| *spread != Emitter::default().spread);
            let spell = |emitter| {
                source(EMITTER, &emitter, Some(("spread", spread(&emitter).map(|spread| Unit::Degree.write(spread)))))
            };
            write_origin(particles.size, ("emitter", particles.emitter.map(spell)), out);
            write_keys(PARTICLES, particles, &Particles::default(), out);
        }
        Substance::Liquid(liquid) => {
            write_origin(liquid.size, ("tap", liquid.tap.map(|tap| source(TAP, &tap, None))), out);
            write_keys(LIQUID, liquid, &Liquid::default(), out);
        }
    }
}

fn source<T: Default>(keys: &[Key<T>], source: &T, other: Option<(&'static str, Option<String>)>) -> String {
    inline(changes(keys, source, &T::default()).map(|(key, text)| (key, Some(text))).chain(other))
}

fn write_origin(size: Option<Vec3>, source: (&str, Option<String>), out: &mut String) {
    let size = size.map(|size| size.write()).or_else(|| source.1.is_none().then(|| "\"none\"".to_owned()));
    write_lines([("size", size), source], out);
}
