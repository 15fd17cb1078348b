//! The keys of `[[body]]`, which every generator takes too.

use glam::DVec3;

use super::{ShapeReader, ShapeWriter, rotation, shape};
use crate::physics::{BodyDef, Mass, Shape};
use crate::scene::format::syntax::*;
use crate::scene::model::local_origin;
use crate::scene::{Color, SceneBody};

const FIRST: &[KeySpec] =
    &[KeySpec::of::<String>("name", "Unique among the bodies. A generator numbers it."), shape::KEY];
keys!(KIND of BodyDef { kind: "A static body never moves, and nothing can push a kinematic one." });
keys!(POSITION of BodyDef { position: "The shape's origin, or the middle of a generator's underside, in metres." });
keys!(MOTION of BodyDef {
    velocity: "The velocity of the centre of mass, in m/s.",
    angular_velocity: "In world axes, in rad/s.",
});
const MASS: &[KeySpec] = &[
    KeySpec::of::<f32>("density", "In kg/m³; 1000 unless given."),
    KeySpec::of::<f32>("mass", "In place of density, in kg."),
];
keys!(MATERIAL of BodyDef {
    friction: "A pair uses the geometric mean.",
    restitution: "From 0 to 1. A pair uses the larger.",
    linear_damping: "The rate at which velocity decays, in 1/s.",
    angular_damping: "The rate at which angular velocity decays, in 1/s.",
    rolling_resistance: "The resisting torque over the normal force and the radius.",
    collidable: "Whether it touches anything.",
});
pub const COLOR: KeySpec = KeySpec::of::<Color>("color", "In sRGB, as \"#rrggbb\".");
const LOOK: &[KeySpec] = &[COLOR, KeySpec::of::<bool>("glass", "Whether it is drawn see-through.")];

pub fn keys() -> impl KeySpecs {
    let state = specs(POSITION).chain(rotation::KEYS).chain(specs(MOTION));
    FIRST.iter().chain(specs(KIND)).chain(state).chain(MASS).chain(specs(MATERIAL)).chain(LOOK)
}

/// The schema of a table whose `keys` are mostly a body's.
pub fn schema(keys: impl KeySpecs) -> Json {
    let default = BodyDef::new(Shape::Sphere { radius: 1.0 });
    let add_defaults = |table, keys| with_defaults(table, keys, &default);
    [KIND, POSITION, MOTION, MATERIAL].into_iter().fold(table_schema(keys), add_defaults)
}

/// The name is empty if the table gives none.
pub fn read(table: &Table, shapes: &mut ShapeReader) -> Result<SceneBody> {
    let shape = shapes.read(table.require("shape")?)?;
    let origin = shapes.provenance.local_origin(&shape);
    read_with(table, shape, origin)
}

/// If the shape has a local `origin`, that is what must be within range, and not the position that the table gives.
pub fn read_with(table: &Table, shape: Shape, origin: Option<DVec3>) -> Result<SceneBody> {
    table.at_most_one(&["density", "mass"])?;
    let mut def = BodyDef::new(shape);
    for keys in [KIND, POSITION, MOTION, MATERIAL] {
        read_keys(keys, table, &mut def)?;
    }
    def.rotation = rotation::read(table)?;
    def.mass = table.optional("density")?.map_or(def.mass, Mass::Density);
    def.mass = table.optional("mass")?.map_or(def.mass, Mass::Total);
    let offset = origin.map(|point| local_origin::offset(point, def.rotation)).filter(|offset| offset.is_finite());
    table.check(BodyDef { position: def.position + offset.unwrap_or_default(), ..def.clone() }.validate())?;
    let name = table.optional("name")?.unwrap_or_default();
    let glass = table.optional("glass")?.unwrap_or(false);
    Ok(SceneBody { name, color: table.optional("color")?, glass, def })
}

pub fn write(body: &SceneBody, shapes: &ShapeWriter, out: &mut String) {
    let SceneBody { name, color, glass, def } = body;
    let default = BodyDef::new(def.shape.clone());
    out.push_str("\n[[body]]\n");
    write_line("name", &name.write(), out);
    write_keys(KIND, def, &default, out);
    write_line("shape", &shapes.write(&def.shape), out);
    write_keys(POSITION, def, &default, out);
    write_lines([rotation::entry(def.rotation)], out);
    write_keys(MOTION, def, &default, out);
    match def.mass {
        mass if mass == default.mass => {}
        Mass::Density(density) => write_line("density", &density.write(), out),
        Mass::Total(mass) => write_line("mass", &mass.write(), out),
    }
    write_keys(MATERIAL, def, &default, out);
    write_lines([("color", color.map(|color| color.write())), ("glass", non_default(glass, &false))], out);
}
