//! The tables of matter: `[[cloth]]`, `[[soft_body]]`, `[[balloon]]`, `[[particles]]`, `[[grains]]` and `[[liquid]]`.

mod state;
mod substance;

use glam::DVec3;

use super::contents::{claim_names, name_of};
use super::key::{Key, Spec, Specs, inline, keys, read_keys, specs, write_keys, write_line, write_lines};
use super::outline::Unread;
use super::roll::Roll;
use super::shape::{ShapeReader, ShapeWriter};
use super::{Field, Json, Read, Table, Value, bulk, rotation, schema};
use crate::physics::particles::check_cells;
use crate::physics::{Liquid, MatterDef, Pin, Substance, World};
use crate::scene::limits::{self, MAX_POINTS, past};
use crate::scene::names::Names;
use crate::scene::{Color, SceneBody, SceneMatter};

const LABEL: &[Spec] =
    &[Spec::of::<String>("name", "Unique among the matter."), Spec::of::<Color>("color", "In sRGB, as \"#rrggbb\".")];
keys!(POSITION of MatterDef<usize> { position: "Of its centre, or of a soft body's origin, in metres." });
keys!(VELOCITY of MatterDef<usize> { velocity: "Of all its points at the start, in m/s." });
const PIN: &[Spec] = &[Spec::new(
    "pin",
    || schema::list(schema::table(PIN_KEYS.iter())),
    "Boxes that hold the points that start in them.",
)];
const PIN_KEYS: &[Spec] = &[
    Spec::of::<DVec3>("min", "The box's lowest corner, in the world.").required(),
    Spec::of::<DVec3>("max", "Its highest corner.").required(),
    Spec::of::<String>("body", "What the points are tied to, if not the world."),
];

pub(super) fn names() -> impl Iterator<Item = &'static str> + Clone {
    substance::NAMES.into_iter()
}

fn shared_keys(name: &str) -> impl Specs + use<> {
    let pin = if ["cloth", "soft_body", "balloon"].contains(&name) { PIN } else { &[] };
    LABEL.iter().chain(specs(POSITION)).chain(rotation::KEYS).chain(specs(VELOCITY)).chain(pin).chain(state::KEYS)
}

pub(super) fn schemas() -> impl Iterator<Item = (&'static str, Json)> {
    names().map(|name| (name, substance::schema(name, shared_keys(name))))
}

/// Reads the matter of one scene, and keeps its total within the limits.
pub(super) struct Reader {
    names: Names,
    pieces: usize,
    /// Against each of [`MAX_POINTS`].
    spent: [usize; 3],
}

impl Reader {
    pub fn new(tables: &[Unread]) -> Read<Self> {
        Ok(Self { names: claim_names(tables, names(), "piece of matter")?, pieces: 0, spent: [0; 3] })
    }

    /// `None` if the table is not one of matter.
    pub fn read(&mut self, table: &Table, roll: &Roll, shapes: &mut ShapeReader) -> Read<Option<SceneMatter>> {
        if !names().any(|name| name == table.name()) {
            return Ok(None);
        }
        let mut def = MatterDef::new(substance::read(table, shared_keys(table.name()), shapes)?);
        [POSITION, VELOCITY].into_iter().try_for_each(|keys| read_keys(keys, table, &mut def))?;
        def.rotation = rotation::read(table)?;
        def.pins = table.get("pin")?.map_or(Ok(Vec::new()), |value| read_pins(value, roll))?;
        table.check(def.validate())?;
        self.spend(&def.substance, table)?;
        def.state = state::read(table)?;
        table.check(def.validate())?;
        Ok(Some(SceneMatter { name: name_of(table, &mut self.names)?, color: table.optional("color")?, def }))
    }

    fn spend(&mut self, substance: &Substance, table: &Table) -> Read<()> {
        let refuse = |limit: usize, what: &str| Err(table.fault(past(limit, what)));
        let sort = limits::sort(substance);
        let ((limit, what), spent) = (MAX_POINTS[sort], &mut self.spent[sort]);
        if let Substance::Liquid(Liquid { size: Some(size), spacing, .. }) = *substance
            && *spent < limit
        {
            table.check(check_cells("spacing", size, [spacing, 1.0], limit - *spent))?;
        }
        (*spent, self.pieces) = (*spent + substance.capacity(), self.pieces + 1);
        if *spent > limit {
            return refuse(limit, what);
        }
        if self.pieces > World::MAX_MATTER { refuse(World::MAX_MATTER, "pieces of matter") } else { Ok(()) }
    }
}

/// Refuses what shows only once the points are made: a shape that its cells miss, or a state that does not fit.
pub(super) fn try_out(matter: &SceneMatter, table: &Table) -> Read<()> {
    let MatterDef { substance, state, .. } = &matter.def;
    if matches!(substance, Substance::SoftBody(_)) || state.is_some() && !substance.is_loose() {
        table.check(World::default().add_matter(matter.def.clone().rebound(|_| None)))?;
    }
    Ok(())
}

fn read_pins(value: Value, roll: &Roll) -> Read<Vec<Pin<usize>>> {
    let read = |item: Value| {
        let table = item.table()?;
        table.allow(PIN_KEYS.iter())?;
        let body = table.get("body")?.map(|name| roll.find(name)).transpose()?;
        let pin = Pin { min: table.field("min")?, max: table.field("max")?, body };
        table.check(pin.validate()).map(|()| pin)
    };
    value
        .items()
        .ok_or_else(|| value.expected("a list such as [{ min = [0, 0, 0], max = [1, 1, 1] }]"))?
        .map(read)
        .collect()
}

pub(super) fn write(matter: &SceneMatter, bodies: &[SceneBody], shapes: &ShapeWriter, out: &mut String) {
    let (def, default) = (&matter.def, MatterDef::new(matter.def.substance.clone()));
    out.extend(["\n[[", matter.kind(), "]]\n"]);
    write_line("name", &matter.name.write(), out);
    substance::write(&def.substance, shapes, out);
    write_keys(POSITION, def, &default, out);
    write_lines([rotation::spell(def.rotation)], out);
    write_keys(VELOCITY, def, &default, out);
    let spell = |pin: &Pin<usize>| {
        let body = pin.body.map(|place| bodies.get(place).map(|body| body.name.clone()).unwrap_or_default().write());
        inline([("min", Some(pin.min.write())), ("max", Some(pin.max.write())), ("body", body)])
    };
    if !def.pins.is_empty() {
        bulk::write_key("pin", &def.pins, 1, spell, out);
    }
    write_lines([("color", matter.color.map(|color| color.write()))], out);
    def.state.iter().for_each(|state| state::write(state, out));
}
