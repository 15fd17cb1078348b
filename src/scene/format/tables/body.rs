//! The keys of `[[body]]`, which every generator takes too.

use glam::DVec3;

use super::{ShapeReader, ShapeWriter, rotation, shape};
use crate::physics::{BodyDef, Lock, Mass, Shape};
use crate::scene::format::syntax::*;
use crate::scene::model::local_origin;
use crate::scene::{Color, Key, Material, Pattern, SceneBody};

const FIRST: &[KeySpec] =
    &[KeySpec::of::<String>("name", "Unique among the bodies. A generator numbers it."), shape::KEY];
keys!(KIND of BodyDef { kind: "A static body never moves, and nothing can push a kinematic one." });
keys!(POSITION of BodyDef { position: "The shape's origin, or the middle of a generator's underside, in metres." });
keys!(MOTION of BodyDef {
    velocity: "The velocity of the centre of mass, in m/s.",
    angular_velocity: "In world axes, in rad/s.",
});
const MASS: &[KeySpec] = &[
    KeySpec::of::<Material>("material", "Sets its look, and the defaults of its density, friction and restitution."),
    KeySpec::of::<f32>("density", "In kg/m³; its material's, or else 1000, unless given."),
    KeySpec::of::<f32>("mass", "In place of density, in kg."),
];
keys!(SURFACE of BodyDef {
    friction: "A pair uses the geometric mean.",
    restitution: "From 0 to 1. A pair uses the larger.",
    linear_damping: "The rate at which velocity decays, in 1/s.",
    angular_damping: "The rate at which angular velocity decays, in 1/s.",
    rolling_resistance: "The resisting torque over the normal force and the radius.",
    collidable: "Whether it touches anything.",
});
keys!(TRAITS of BodyDef {
    layer: "A name that other things can ignore it by.",
    sensor: "Whether it only reports what overlaps it, and pushes nothing.",
    surface_velocity: "Friction acts as if its surface moved so, in its own axes and in m/s.",
    static_friction: "The coefficient until a contact slips; at least friction.",
    center_of_mass: "In the shape's frame. The inertia about it stays that of the shape.",
    gravity_scale: "How many times the world's gravity it feels.",
    thrust: "A force through its centre of mass, in its own axes and in N.",
    strength: "It shatters under a blow of this many joules for each m² of its section.",
    fracture: "How it shatters.",
    smallest_piece: "No piece is narrower than this, in metres; an eighth of the cube root of its volume unless given.",
});
pub const IGNORES: KeySpec = KeySpec::new("ignores", list_schema::<String>, "The layers that it passes through.");
const TRAIT_LISTS: &[KeySpec] = &[
    IGNORES,
    KeySpec::new("lock", list_schema::<Lock>, "The world's axes along or about which it cannot move."),
    KeySpec::of::<Key>("thrust_key", "The thrust is on only while this key is held."),
];
pub const COLOR: KeySpec = KeySpec::of::<Color>("color", "In sRGB, as \"#rrggbb\".");
keys!(PATTERN of Pattern {
    along: "The body's axis that wood's grain and metal's brushing run along.",
    size: "In metres: the width of about eight of wood's rings.",
    offset: "Where the body's origin lies in the pattern, in metres.",
});
const LOOK: &[KeySpec] = &[
    COLOR,
    KeySpec::new("pattern", || table_schema(specs(PATTERN)), "Where its material's pattern lies."),
    KeySpec::of::<bool>("glass", "Whether it is drawn see-through."),
    KeySpec::of::<String>("group", "Bodies with the same group are selected together in the editor."),
];

pub fn keys() -> impl KeySpecs {
    let state = specs(POSITION).chain(rotation::KEYS).chain(specs(MOTION));
    FIRST
        .iter()
        .chain(specs(KIND))
        .chain(state)
        .chain(MASS)
        .chain(specs(SURFACE))
        .chain(specs(TRAITS))
        .chain(TRAIT_LISTS)
        .chain(LOOK)
}

/// Unlike most lists, these may be empty.
fn list_schema<T: Codec>() -> Json {
    serde_json::json!({ "type": "array", "items": T::schema() })
}

pub fn read_list<T: Codec>(table: &Table, key: &'static str) -> Result<Vec<T>> {
    let Some(value) = table.get(key)? else { return Ok(Vec::new()) };
    value.items().ok_or_else(|| value.expected("a list, in square brackets"))?.map(T::read).collect()
}

/// The schema of a table whose `keys` are mostly a body's.
pub fn schema(keys: impl KeySpecs) -> Json {
    let default = BodyDef::new(Shape::Sphere { radius: 1.0 });
    let add_defaults = |table, keys| with_defaults(table, keys, &default);
    [KIND, POSITION, MOTION, SURFACE, TRAITS].into_iter().fold(table_schema(keys), add_defaults)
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
    let material = table.optional("material")?;
    let mut def = default_def(shape, material);
    for keys in [KIND, POSITION, MOTION, SURFACE, TRAITS] {
        read_keys(keys, table, &mut def)?;
    }
    (def.ignores, def.lock) = (read_list(table, "ignores")?, read_list(table, "lock")?);
    def.rotation = rotation::read(table)?;
    def.mass = table.optional("density")?.map_or(def.mass, Mass::Density);
    def.mass = table.optional("mass")?.map_or(def.mass, Mass::Total);
    let offset = origin.map(|point| local_origin::offset(point, def.rotation)).filter(|offset| offset.is_finite());
    table.check(BodyDef { position: def.position + offset.unwrap_or_default(), ..def.clone() }.validate())?;
    let name = table.optional("name")?.unwrap_or_default();
    let glass = table.optional("glass")?.unwrap_or(false);
    let group = table.optional("group")?.unwrap_or_default();
    Ok(SceneBody {
        name,
        group,
        color: table.optional("color")?,
        material,
        pattern: table.get("pattern")?.map(|pattern| read_pattern(&pattern.table()?, &def.shape)).transpose()?,
        glass,
        thrust_key: table.optional("thrust_key")?,
        def,
    })
}

fn default_def(shape: Shape, material: Option<Material>) -> BodyDef {
    material.into_iter().fold(BodyDef::new(shape), |def, material| material.of(def))
}

fn read_pattern(table: &Table, shape: &Shape) -> Result<Pattern> {
    let mut pattern = Pattern::of(shape, 0);
    table.allow(specs(PATTERN))?;
    read_keys(PATTERN, table, &mut pattern)?;
    if pattern.size > 0.0 { Ok(pattern) } else { Err(table.error_at("size", "`size` must be more than 0")) }
}

pub fn write(body: &SceneBody, shapes: &ShapeWriter, out: &mut String) {
    let SceneBody { name, group, color, material, pattern, glass, thrust_key, def } = body;
    let default = default_def(def.shape.clone(), *material);
    out.push_str("\n[[body]]\n");
    write_line("name", &name.write(), out);
    write_lines([("group", non_default(group, &String::new()))], out);
    write_keys(KIND, def, &default, out);
    write_line("shape", &shapes.write(&def.shape), out);
    write_keys(POSITION, def, &default, out);
    write_lines([rotation::entry(def.rotation)], out);
    write_keys(MOTION, def, &default, out);
    write_lines([("material", material.map(|material| material.write()))], out);
    match def.mass {
        mass if mass == default.mass => {}
        Mass::Density(density) => write_line("density", &density.write(), out),
        Mass::Total(mass) => write_line("mass", &mass.write(), out),
    }
    write_keys(SURFACE, def, &default, out);
    write_keys(TRAITS, def, &default, out);
    let lists = [("ignores", non_default(&def.ignores, &Vec::new())), ("lock", non_default(&def.lock, &Vec::new()))];
    write_lines(lists.into_iter().chain([("thrust_key", thrust_key.map(|key| key.write()))]), out);
    let pattern = pattern.map(|pattern| inline(PATTERN.iter().map(|key| (key.spec.name, Some((key.write)(&pattern))))));
    write_lines(
        [("color", color.map(|color| color.write())), ("pattern", pattern), ("glass", non_default(glass, &false))],
        out,
    );
}
