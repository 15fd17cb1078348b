//! The tables of matter: `[[cloth]]`, `[[soft_body]]`, `[[balloon]]`, `[[particles]]`, `[[grains]]` and `[[liquid]]`.

mod state;
mod substance;

pub use substance::NAMES;

use glam::DVec3;

use super::naming::{BodyLookup, claim_names, name_of};
use super::shape::{ShapeReader, ShapeWriter};
use super::{body, rotation};
use crate::physics::particles::check_cells;
use crate::physics::{Liquid, MatterDef, Pin, Substance, World};
use crate::scene::format::syntax::*;
use crate::scene::format::version::Version;
use crate::scene::limits::{self, MAX_POINTS, over_limit};
use crate::scene::names::Names;
use crate::scene::{SceneBody, SceneMatter};

const LABEL: &[KeySpec] = &[KeySpec::of::<String>("name", "Unique among the matter."), body::COLOR];
keys!(POSITION of MatterDef<usize> { position: "Its centre, or a soft body's origin, in metres." });
keys!(VELOCITY of MatterDef<usize> { velocity: "The velocity of all its points at the start, in m/s." });
keys!(FROZEN of MatterDef<usize> { frozen: "Whether all its points are held where they start." });
keys!(LAYER of MatterDef<usize> { layer: "A name that other things can ignore it by." });
const PIN: &[KeySpec] = &[KeySpec::new("pin", PINS_SCHEMA, "Boxes that hold the points that start in them.")];
const PINS_SCHEMA: fn() -> Json = || schema::list(table_schema(PIN_KEYS.iter()));
const PIN_KEYS: &[KeySpec] = &[
    KeySpec::of::<DVec3>("min", "The box's lowest corner, in the world.").required(),
    KeySpec::of::<DVec3>("max", "Its highest corner.").required(),
    KeySpec::of::<String>("body", "What the points are tied to, if not the world."),
];

fn shared_keys(name: &str) -> impl KeySpecs + use<> {
    let pin = if ["cloth", "soft_body", "balloon"].contains(&name) { PIN } else { &[] };
    LABEL
        .iter()
        .chain(specs(POSITION))
        .chain(rotation::KEYS)
        .chain(specs(VELOCITY))
        .chain(specs(FROZEN))
        .chain(pin)
        .chain(specs(LAYER))
        .chain(&[body::IGNORES])
        .chain(state::KEYS)
}

pub fn schemas() -> impl Iterator<Item = (&'static str, Json)> {
    NAMES.into_iter().map(|name| (name, substance::schema(name, shared_keys(name))))
}

/// Reads the matter of one scene, and keeps its total within the limits.
pub struct Reader {
    names: Names,
    pieces: usize,
    /// The points so far that count against each of [`MAX_POINTS`].
    used: [usize; 3],
}

impl Reader {
    pub fn new(tables: &[LazyTable]) -> Result<Self> {
        Ok(Self { names: claim_names(tables, &NAMES, "piece of matter")?, pieces: 0, used: [0; 3] })
    }

    pub fn read(&mut self, table: &Table, bodies: &BodyLookup, shapes: &mut ShapeReader) -> Result<SceneMatter> {
        let mut def = MatterDef::new(substance::read(table, shared_keys(table.name()), shapes)?);
        [POSITION, VELOCITY, FROZEN, LAYER].into_iter().try_for_each(|keys| read_keys(keys, table, &mut def))?;
        def.ignores = body::read_list(table, "ignores")?;
        def.rotation = rotation::read(table)?;
        def.pins = table.get("pin")?.map_or(Ok(Vec::new()), |value| read_pins(value, bodies))?;
        table.check(def.validate())?;
        self.count_against_limit(&def.substance, table)?;
        def.state = state::read(table)?;
        table.check(def.validate())?;
        Ok(SceneMatter { name: name_of(table, &mut self.names)?, color: table.optional("color")?, def })
    }

    fn count_against_limit(&mut self, substance: &Substance, table: &Table) -> Result<()> {
        let refuse = |limit: usize, what: &str| Err(table.error(over_limit(limit, what)));
        let class = limits::point_class(substance);
        let (limit, what) = MAX_POINTS[class];
        let used = &mut self.used[class];
        if let Substance::Liquid(Liquid { size: Some(size), spacing, .. }) = *substance
            && *used < limit
        {
            table.check(check_cells("spacing", size, [spacing, 1.0], limit - *used))?;
        }
        *used += substance.capacity();
        self.pieces += 1;
        if *used > limit {
            return refuse(limit, what);
        }
        if self.pieces > World::MAX_MATTER { refuse(World::MAX_MATTER, "pieces of matter") } else { Ok(()) }
    }
}

/// Refuses what may show only once the points are made: a value out of reach, a shape that its cells miss, or a state
/// that does not fit.
pub fn check(matter: &SceneMatter, version: Version, table: &Table) -> Result<()> {
    let mut def = matter.def.clone();
    version.migrate_matter(&mut def);
    if matches!(def.substance, Substance::SoftBody(_)) || def.state.is_some() && !def.substance.is_loose() {
        table.check(World::default().add_matter(def.rebound(|_| None)).map(drop))
    } else {
        table.check(def.check_reach())
    }
}

fn read_pins(value: Value, lookup: &BodyLookup) -> Result<Vec<Pin<usize>>> {
    let read = |item: Value| {
        let table = item.table()?;
        table.allow(PIN_KEYS.iter())?;
        let body = table.get("body")?.map(|name| lookup.find(name)).transpose()?;
        let pin = Pin { min: table.required("min")?, max: table.required("max")?, body };
        table.check(pin.validate()).map(|()| pin)
    };
    let items = value.items().ok_or_else(|| value.expected("a list such as [{ min = [0, 0, 0], max = [1, 1, 1] }]"))?;
    items.map(read).collect()
}

pub fn write(matter: &SceneMatter, bodies: &[SceneBody], shapes: &ShapeWriter, out: &mut String) {
    let def = &matter.def;
    let default = MatterDef::new(def.substance.clone());
    out.extend(["\n[[", matter.kind(), "]]\n"]);
    write_line("name", &matter.name.write(), out);
    substance::write(&def.substance, shapes, out);
    write_keys(POSITION, def, &default, out);
    write_lines([rotation::entry(def.rotation)], out);
    write_keys(VELOCITY, def, &default, out);
    write_keys(FROZEN, def, &default, out);
    let to_text = |pin: &Pin<usize>| {
        let body = pin.body.map(|index| bodies.get(index).map(|body| body.name.clone()).unwrap_or_default().write());
        inline([("min", Some(pin.min.write())), ("max", Some(pin.max.write())), ("body", body)])
    };
    if !def.pins.is_empty() {
        bulk::write_key("pin", &def.pins, 1, to_text, out);
    }
    write_keys(LAYER, def, &default, out);
    write_lines(
        [("ignores", non_default(&def.ignores, &Vec::new())), ("color", matter.color.map(|color| color.write()))],
        out,
    );
    def.state.iter().for_each(|state| state::write(state, out));
}
