//! Every table that makes bodies, joints, matter or fields, in the order of the file.

use std::ops::Range;
use std::sync::LazyLock;

use super::generator::Batch;
use super::naming::{BodyLookup, claim, claim_names};
use super::{List, ShapeReader, assembly, body, field, generator, joint, matter};
use crate::physics::JointKind;
use crate::scene::format::syntax::*;
use crate::scene::format::version::Version;
use crate::scene::limits::{MAX_JOINTS, over_limit};
use crate::scene::names::{DEFAULT_STEM, Names};
use crate::scene::{Group, MAX_BODIES, SceneBody, SceneJoint};

pub static TABLE_NAMES: LazyLock<Vec<&str>> =
    LazyLock::new(|| body_tables().chain(["joint"]).chain(matter::NAMES).chain(field::NAMES).collect());

fn body_tables() -> impl Iterator<Item = &'static str> {
    ["body"].into_iter().chain(generator::names()).chain(assembly::names())
}

pub fn schemas() -> impl Iterator<Item = (&'static str, Json)> {
    let rigid = [("body", body::schema(body::keys())), ("joint", joint::schema())].into_iter();
    rigid.chain(generator::schemas()).chain(assembly::schemas()).chain(matter::schemas()).chain(field::schemas())
}

/// What one table made.
#[derive(Default)]
pub struct Output {
    ranges: [Range<usize>; List::ALL.len()],
    is_generator: bool,
    /// Whether the reader chose the names of its items.
    pub is_numbered: bool,
    pub first_number: u64,
}

impl Output {
    pub fn of(&self, list: List) -> Range<usize> {
        self.ranges[list as usize].clone()
    }

    /// The one item that it describes, unless it is a generator.
    pub fn single(&self) -> Option<(List, usize)> {
        List::ALL.into_iter().find_map(|list| Some((list, self.of(list).next()?))).filter(|_| !self.is_generator)
    }
}

enum Entry {
    Body(Box<SceneBody>),
    Batch(Box<Batch>),
    Assembly(Group),
}

impl Entry {
    fn read(table: &Table, shapes: &mut ShapeReader, names: &mut Names) -> Result<Self> {
        if let Some(batch) = generator::read(table, shapes)? {
            Ok(Self::Batch(batch.into()))
        } else if let Some(group) = assembly::read(table)? {
            Ok(Self::Assembly(group))
        } else {
            table.allow(body::keys())?;
            let body = body::read(table, shapes)?;
            claim(table, &body.name, names, "body").map(|()| Self::Body(Box::new(body)))
        }
    }

    fn count(&self) -> u64 {
        match self {
            Self::Body(_) => 1,
            Self::Batch(batch) => batch.generator.layout.count(),
            Self::Assembly(group) => group.bodies.len() as u64,
        }
    }
}

fn makes_bodies(table: &LazyTable) -> bool {
    body_tables().any(|name| name == table.name())
}

/// Joints and matter may name bodies, so they wait until all have their names.
pub fn read(tables: &[LazyTable], version: Version, shapes: &mut ShapeReader) -> Result<(Group, Vec<Output>)> {
    let (bodies, expanded) = read_bodies(tables, shapes)?;
    let lookup = BodyLookup::new(&bodies);
    let mut rest = Group::default();
    let mut outputs = Vec::with_capacity(tables.len());
    let mut matter = matter::Reader::new(tables)?;
    let mut field_names = claim_names(tables, &field::NAMES, "field")?;
    let mut expanded = expanded.into_iter();
    for table in tables {
        let counts = |rest: &Group| [rest.joints.len(), rest.matter.len(), rest.fields.len()];
        let starts = counts(&rest);
        let mut output = Output::default();
        if makes_bodies(table) {
            let joints;
            (output, joints) = expanded.next().unwrap_or_default();
            rest.joints.extend(joints);
        } else if table.name() == "joint" {
            rest.joints.push(table.open(|table| joint::read(table, &lookup))?);
        } else {
            table.open(|table| {
                output.is_numbered = table.optional::<String>("name")?.is_none_or(|name| name.is_empty());
                if matter::NAMES.contains(&table.name()) {
                    rest.matter.push(matter.read(table, &lookup, shapes)?);
                } else {
                    rest.fields.push(field::read(table, rest.fields.len(), &mut field_names)?);
                }
                Ok(())
            })?;
        }
        if rest.joints.len() > MAX_JOINTS {
            return table.open(|table| Err(table.error(over_limit(MAX_JOINTS, "joints"))));
        }
        let ends = counts(&rest);
        output.ranges[1..].iter_mut().zip(0..).for_each(|(ranges, list)| *ranges = starts[list]..ends[list]);
        outputs.push(output);
    }
    let mut places = None;
    for (table, output) in tables.iter().zip(&outputs).filter(|(table, _)| table.name() == "joint") {
        let index = output.of(List::Joints).start;
        if rest.joints[index].def.kind == JointKind::Gear {
            let places = places.get_or_insert_with(|| joint::gear::places(&rest.joints));
            table.open(|table| joint::gear::mesh(table, index, &mut rest.joints, places))?;
        }
    }
    // Building matter is costly, so it waits until the whole scene is known to be within the limits.
    for (table, output) in tables.iter().zip(&outputs) {
        let made = &rest.matter[output.of(List::Matter)];
        made.iter().try_for_each(|each| table.open(|table| matter::check(each, version, table)))?;
    }
    Ok((Group { bodies, ..rest }, outputs))
}

/// What a table of bodies made, and the joints that come with them.
type Expanded = (Output, Vec<SceneJoint>);

/// Counts the bodies, and claims the names that were typed, before it generates any.
fn read_bodies(tables: &[LazyTable], shapes: &mut ShapeReader) -> Result<(Vec<SceneBody>, Vec<Expanded>)> {
    let mut names = Names::default();
    let mut total = 0_u64;
    let tables = tables.iter().filter(|table| makes_bodies(table));
    let mut count = |table: &Table| {
        let entry = Entry::read(table, shapes, &mut names)?;
        total = total.saturating_add(entry.count());
        if total > MAX_BODIES { Err(table.error(over_limit(MAX_BODIES, "bodies"))) } else { Ok(entry) }
    };
    let entries = tables.clone().map(|table| table.open(&mut count)).collect::<Result<Vec<_>>>()?;
    let mut bodies = Vec::with_capacity(total as usize);
    let expand = |(table, entry)| expand(table, entry, &mut names, &mut bodies);
    let expanded = tables.zip(entries).map(expand).collect::<Result<_>>()?;
    Ok((bodies, expanded))
}

fn expand(table: &LazyTable, entry: Entry, names: &mut Names, bodies: &mut Vec<SceneBody>) -> Result<Expanded> {
    let is_generator = !matches!(entry, Entry::Body(_));
    let first_number = if is_generator { table.open(generator::first_number)? } else { 1 };
    let mut output = Output { is_generator, is_numbered: is_generator, first_number, ..Output::default() };
    let mut joints = Vec::new();
    let start = bodies.len();
    match entry {
        Entry::Body(body) if body.name.is_empty() => {
            output.is_numbered = true;
            bodies.push(SceneBody { name: names.numbered(DEFAULT_STEM), ..*body });
        }
        Entry::Body(body) => bodies.push(*body),
        Entry::Batch(batch) => table.open(|table| batch.expand(table, names, bodies))?,
        Entry::Assembly(group) => {
            let name = |body: SceneBody| SceneBody { name: names.numbered_from(&body.name, first_number), ..body };
            bodies.extend(group.bodies.into_iter().map(name));
            joints.extend(group.joints.iter().filter_map(|joint| joint.reindexed(|index| Some(start + index))));
        }
    }
    output.ranges[List::Bodies as usize] = start..bodies.len();
    Ok((output, joints))
}
