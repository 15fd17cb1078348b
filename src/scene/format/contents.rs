//! Every table that makes bodies, joints, matter or fields, in the order of the file.

use std::ops::Range;

use super::generator::{self, Batch};
use super::list::List;
use super::outline::Unread;
use super::roll::Roll;
use super::shape::ShapeReader;
use super::{Json, Read, Table, assembly, body, force, joint, matter};
use crate::scene::error::quote;
use crate::scene::limits::{MAX_JOINTS, past};
use crate::scene::names::{DEFAULT_STEM, Names};
use crate::scene::{Group, MAX_BODIES, SceneBody, SceneJoint};

pub(super) fn table_names() -> impl Iterator<Item = &'static str> + Clone {
    let rigid = ["body"].into_iter().chain(generator::names()).chain(assembly::names()).chain(["joint"]);
    rigid.chain(matter::names()).chain(force::names())
}

pub(super) fn schemas() -> impl Iterator<Item = (&'static str, Json)> {
    let rigid = [("body", body::schema(body::keys())), ("joint", joint::schema())].into_iter();
    rigid.chain(generator::schemas()).chain(assembly::schemas()).chain(matter::schemas()).chain(force::schemas())
}

/// What one table made.
#[derive(Default)]
pub(super) struct Yield {
    places: [Range<usize>; List::ALL.len()],
    is_generator: bool,
    /// Whether the reader chose the names of its things.
    pub is_numbered: bool,
    pub first_number: u64,
}

impl Yield {
    pub fn of(&self, list: List) -> Range<usize> {
        self.places[list as usize].clone()
    }

    /// The one thing that it spells out, unless it is a generator.
    pub fn single(&self) -> Option<(List, usize)> {
        List::ALL.into_iter().find_map(|list| Some((list, self.of(list).next()?))).filter(|_| !self.is_generator)
    }
}

enum Entry {
    Body(SceneBody),
    Batch(Box<Batch>),
    Assembly(Group),
}

impl Entry {
    fn read(table: &Table, shapes: &mut ShapeReader, names: &mut Names) -> Read<Self> {
        if let Some(batch) = generator::read(table, shapes)? {
            Ok(Self::Batch(batch.into()))
        } else if let Some(group) = assembly::read(table)? {
            Ok(Self::Assembly(group))
        } else {
            read_single_body(table, shapes, names).map(Self::Body)
        }
    }

    fn count(&self) -> u64 {
        match self {
            Self::Body(_) => 1,
            Self::Batch(batch) => batch.count(),
            Self::Assembly(group) => group.bodies.len() as u64,
        }
    }
}

fn makes_bodies(table: &Unread) -> bool {
    ["body"].into_iter().chain(generator::names()).chain(assembly::names()).any(|name| name == table.name())
}

/// Joints and matter may name bodies, so they wait until all have their names.
pub(super) fn read(tables: &[Unread], shapes: &mut ShapeReader) -> Read<(Group, Vec<Yield>)> {
    let (bodies, expanded) = read_bodies(tables, shapes)?;
    let (roll, mut rest, mut yields) = (Roll::new(&bodies), Group::default(), Vec::with_capacity(tables.len()));
    let mut matter = matter::Reader::new(tables)?;
    let mut field_names = claim_names(tables, force::names(), "field")?;
    let mut expanded = expanded.into_iter();
    for table in tables {
        let counts = |rest: &Group| [rest.joints.len(), rest.matter.len(), rest.fields.len()];
        let (starts, mut made) = (counts(&rest), Yield::default());
        if makes_bodies(table) {
            let joints;
            (made, joints) = expanded.next().unwrap_or_default();
            rest.joints.extend(joints);
        } else if table.name() == "joint" {
            rest.joints.push(table.open(|table| joint::read(table, &roll))?);
        } else {
            table.open(|table| {
                made.is_numbered = table.optional::<String>("name")?.is_none_or(|name| name.is_empty());
                rest.matter.extend(matter.read(table, &roll, shapes)?);
                rest.fields.extend(force::read(table, rest.fields.len(), &mut field_names)?);
                Ok(())
            })?;
        }
        if rest.joints.len() > MAX_JOINTS {
            return table.open(|table| Err(table.fault(past(MAX_JOINTS, "joints"))));
        }
        let ends = counts(&rest);
        made.places[1..].iter_mut().zip(0..).for_each(|(places, list)| *places = starts[list]..ends[list]);
        yields.push(made);
    }
    // Only now that all is known to be within the limits.
    for (table, made) in tables.iter().zip(&yields) {
        made.of(List::Matter).try_for_each(|place| table.open(|table| matter::try_out(&rest.matter[place], table)))?;
    }
    Ok((Group { bodies, ..rest }, yields))
}

/// What a table of bodies made, and the joints that come with them.
type Expanded = (Yield, Vec<SceneJoint>);

/// Bodies are counted, and given names claimed, before any is generated.
fn read_bodies(tables: &[Unread], shapes: &mut ShapeReader) -> Read<(Vec<SceneBody>, Vec<Expanded>)> {
    let (mut names, mut total) = (Names::default(), 0_u64);
    let tables = tables.iter().filter(|table| makes_bodies(table));
    let mut count = |table: &Table| {
        let entry = Entry::read(table, shapes, &mut names)?;
        total = total.saturating_add(entry.count());
        if total > MAX_BODIES { Err(table.fault(past(MAX_BODIES, "bodies"))) } else { Ok(entry) }
    };
    let entries = tables.clone().map(|table| table.open(&mut count)).collect::<Read<Vec<_>>>()?;
    let mut bodies = Vec::with_capacity(total as usize);
    let expand = |(table, entry)| expand(table, entry, &mut names, &mut bodies);
    let expanded = tables.zip(entries).map(expand).collect::<Read<_>>()?;
    Ok((bodies, expanded))
}

/// Adds a table's bodies.
fn expand(table: &Unread, entry: Entry, names: &mut Names, bodies: &mut Vec<SceneBody>) -> Read<Expanded> {
    let (mut made, mut joints, start) = (Yield::default(), Vec::new(), bodies.len());
    if !matches!(entry, Entry::Body(_)) {
        (made.is_generator, made.is_numbered, made.first_number) = (true, true, table.open(generator::first_number)?);
    }
    match entry {
        Entry::Body(body) if body.name.is_empty() => {
            made.is_numbered = true;
            bodies.push(SceneBody { name: names.numbered(DEFAULT_STEM), ..body });
        }
        Entry::Body(body) => bodies.push(body),
        Entry::Batch(batch) => table.open(|table| batch.expand(table, names, bodies))?,
        Entry::Assembly(group) => {
            let name = |body: SceneBody| SceneBody { name: names.numbered_from(&body.name, made.first_number), ..body };
            bodies.extend(group.bodies.into_iter().map(name));
            joints.extend(group.joints.iter().filter_map(|joint| joint.moved(|place| Some(start + place))));
        }
    }
    made.places[List::Bodies as usize] = start..bodies.len();
    Ok((made, joints))
}

fn read_single_body(table: &Table, shapes: &mut ShapeReader, names: &mut Names) -> Read<SceneBody> {
    table.allow(body::keys())?;
    let body = body::read(table, shapes)?;
    claim(table, &body.name, names, "body").map(|()| body)
}

/// The names that the tables of these `kinds` give themselves.
pub(super) fn claim_names(
    tables: &[Unread],
    kinds: impl Iterator<Item = &'static str> + Clone,
    noun: &str,
) -> Read<Names> {
    let mut names = Names::default();
    for table in tables.iter().filter(|table| kinds.clone().any(|kind| kind == table.name())) {
        table.open(|table| claim(table, &table.optional::<String>("name")?.unwrap_or_default(), &mut names, noun))?;
    }
    Ok(names)
}

/// The name that a table gives itself, which has been claimed, or else a numbered one.
pub(super) fn name_of(table: &Table, names: &mut Names) -> Read<String> {
    let given = table.optional::<String>("name")?.filter(|name| !name.is_empty());
    Ok(given.unwrap_or_else(|| names.numbered(table.name())))
}

fn claim(table: &Table, name: &str, names: &mut Names, noun: &str) -> Read<()> {
    if !name.is_empty() && !names.claim(name) {
        return Err(table.fault_at("name", format!("duplicate name: another {noun} is called {}", quote(name))));
    }
    Ok(())
}
