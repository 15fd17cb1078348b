//! The keys of `[[body]]`, which every generator takes too.

use glam::DVec3;

use super::key::{Key, Spec, Specs, keys, read_keys, specs, unless, write_keys, write_line, write_lines};
use super::shape::{self, ShapeReader, ShapeWriter};
use super::{Field, Json, Read, Table, rotation, schema};
use crate::physics::{BodyDef, Mass, Shape};
use crate::scene::{Color, SceneBody, datum};

const FIRST: &[Spec] = &[Spec::of::<String>("name", "Unique among the bodies. A generator numbers it."), shape::KEY];
keys!(KIND of BodyDef { kind: "A static body never moves, and nothing can push a kinematic one." });
keys!(POSITION of BodyDef { position: "Of the shape's origin, or of the middle of a generator's underside, in metres." });
keys!(MOTION of BodyDef {
    velocity: "Of the centre of mass, in m/s.",
    angular_velocity: "In world axes, in rad/s.",
});
const MASS: &[Spec] = &[
    Spec::of::<f32>("density", "In kg/m³; 1000 unless given."),
    Spec::of::<f32>("mass", "In place of density, in kg."),
];
keys!(MATERIAL of BodyDef {
    friction: "A pair uses the geometric mean.",
    restitution: "From 0 to 1. A pair uses the larger.",
    linear_damping: "The rate at which velocity decays, in 1/s.",
    angular_damping: "The rate at which angular velocity decays, in 1/s.",
    rolling_resistance: "The resisting torque over the normal force and the radius.",
    collidable: "Whether it touches anything.",
});
const LOOK: &[Spec] = &[
    Spec::of::<Color>("color", "In sRGB, as \"#rrggbb\"."),
    Spec::of::<bool>("glass", "Whether it is drawn see-through."),
];

pub(super) fn keys() -> impl Specs {
    let place = specs(POSITION).chain(rotation::KEYS).chain(specs(MOTION));
    FIRST.iter().chain(specs(KIND)).chain(place).chain(MASS).chain(specs(MATERIAL)).chain(LOOK)
}

/// Of a table whose `keys` are mostly a body's.
pub(super) fn schema(keys: impl Specs) -> Json {
    let default = BodyDef::new(Shape::Sphere { radius: 1.0 });
    let with_defaults = |table, keys| schema::with_defaults(table, keys, &default);
    [KIND, POSITION, MOTION, MATERIAL].into_iter().fold(schema::table(keys), with_defaults)
}

/// The name is empty if the table gives none.
pub(super) fn read(table: &Table, shapes: &mut ShapeReader) -> Read<SceneBody> {
    let shape = shapes.read(table.require("shape")?)?;
    let datum = shapes.datum(&shape);
    read_with(table, shape, datum)
}

/// With a `datum`, it is that which must be within range, and not the origin that the table places.
pub(super) fn read_with(table: &Table, shape: Shape, datum: Option<DVec3>) -> Read<SceneBody> {
    table.at_most_one(&["density", "mass"])?;
    let mut def = BodyDef::new(shape);
    for keys in [KIND, POSITION, MOTION, MATERIAL] {
        read_keys(keys, table, &mut def)?;
    }
    def.rotation = rotation::read(table)?;
    def.mass = table.optional("density")?.map_or(def.mass, Mass::Density);
    def.mass = table.optional("mass")?.map_or(def.mass, Mass::Total);
    let offset = datum.map(|point| datum::offset(point, def.rotation)).filter(|offset| offset.is_finite());
    table.check(BodyDef { position: def.position + offset.unwrap_or_default(), ..def.clone() }.validate())?;
    let (name, glass) = (table.optional("name")?.unwrap_or_default(), table.optional("glass")?.unwrap_or(false));
    Ok(SceneBody { name, color: table.optional("color")?, glass, def })
}

pub(super) fn write(body: &SceneBody, shapes: &ShapeWriter, out: &mut String) {
    let SceneBody { name, color, glass, def } = body;
    let default = BodyDef::new(def.shape.clone());
    out.push_str("\n[[body]]\n");
    write_line("name", &name.write(), out);
    write_keys(KIND, def, &default, out);
    write_line("shape", &shapes.write(&def.shape), out);
    write_keys(POSITION, def, &default, out);
    write_lines([rotation::spell(def.rotation)], out);
    write_keys(MOTION, def, &default, out);
    match def.mass {
        mass if mass == default.mass => {}
        Mass::Density(density) => write_line("density", &density.write(), out),
        Mass::Total(mass) => write_line("mass", &mass.write(), out),
    }
    write_keys(MATERIAL, def, &default, out);
    write_lines([("color", color.map(|color| color.write())), ("glass", unless(glass, &false))], out);
}
