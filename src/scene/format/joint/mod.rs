//! The `[[joint]]` table.

mod drive;
mod frames;

use glam::DVec3;

use super::key::{Key, Spec, Specs, keys, read_keys, specs, unless, write_keys, write_line, write_lines};
use super::roll::Roll;
use super::unit::Unit;
use super::{Field, Json, Read, Table, Value, schema, shape};
use crate::physics::{Choice, Error, JointDef, JointKind};
use crate::scene::{SceneBody, SceneJoint};

const FIRST: &[Spec] = &[
    Spec::of::<String>("name", "Used in the notice when it breaks."),
    Spec::of::<Vec<String>>("bodies", "Two names, or one to tie that body to the world.").required(),
    Spec::of::<DVec3>("anchor", "In world space, at the start."),
    Spec::new("frames", frames::schema, "In place of anchors and axis: a frame in each body, with X as the axis."),
];
keys!(LAST of JointDef<usize> {
    turns: "Whole turns already wound into a hinge's angle.",
    collide: "Whether the two bodies touch each other.",
    break_force: "The load at which it breaks, in N.",
    break_torque: "The load at which it breaks, in N·m.",
});

const AXIS: Spec = Spec::of::<DVec3>("axis", "In world space, at the start.");
const SWING: Spec = Spec::of::<f32>("swing_limit", "How far it may lean from its axis, in degrees.");
const COORDINATE: &[Spec] = &[
    Spec::of::<[f32; 2]>("limits", "The least and the most, in degrees or metres."),
    Spec::new("motor", || schema::table(drive::MOTOR_KEYS.iter()), "Drives it."),
    Spec::new("spring", || schema::table(drive::SPRING_KEYS.iter()), "Pulls it towards a rest."),
];
const DISTANCE: &[Spec] = &[
    Spec::of::<DVec3>("second_anchor", "The end on the last body, in world space."),
    Spec::of::<Tie>("kind", "What it does about its length."),
    Spec::of::<f32>("length", "In metres; as far as the anchors are apart unless given."),
];

fn keys_of(kind: JointKind) -> impl Specs {
    let (own, coordinate): (&[Spec], _) = match kind {
        JointKind::Ball => (&[AXIS, SWING], COORDINATE),
        JointKind::Hinge | JointKind::Slider => (&[AXIS], COORDINATE),
        JointKind::Fixed => (&[AXIS], &[]),
        JointKind::Distance => (DISTANCE, COORDINATE),
    };
    shape::TYPE.iter().chain(FIRST).chain(own).chain(coordinate).chain(specs(LAST))
}

pub(super) fn schema() -> Json {
    schema::any_of(JointKind::NAMED.iter().map(|&(name, kind)| schema::typed(schema::table(keys_of(kind)), name)))
}

/// What a distance joint does about its length.
#[derive(Clone, Copy, PartialEq)]
enum Tie {
    Rod,
    Rope,
    Spring,
    Free,
}

impl Choice for Tie {
    const NAMED: &'static [(&'static str, Self)] =
        &[("rod", Self::Rod), ("rope", Self::Rope), ("spring", Self::Spring), ("free", Self::Free)];
}

pub(super) fn read(table: &Table, roll: &Roll) -> Read<SceneJoint> {
    let joint = read_unchecked(table, roll)?;
    let checked = joint.check(roll.bodies.len());
    let has = |keys: &[Spec], key: &str| keys.iter().any(|spec| spec.name == key);
    let owner = match &checked {
        Err(Error::Invalid { key, .. }) if has(drive::MOTOR_KEYS, key) => table.require("motor")?.table()?,
        Err(Error::Invalid { key, .. }) if has(drive::SPRING_KEYS, key) => table.require("spring")?.table()?,
        _ => *table,
    };
    owner.check(checked).map(|()| joint)
}

fn read_unchecked(table: &Table, roll: &Roll) -> Read<SceneJoint> {
    let kind: JointKind = table.field("type")?;
    table.allow(keys_of(kind))?;
    let (base, body) = read_bodies(table.require("bodies")?, roll)?;
    let mut joint = frames::read(SceneJoint::new(kind, base, body), table, roll.bodies)?;
    let [from, to] = joint.frames(roll.bodies).map(|frame| frame.position);
    joint.name = table.optional("name")?.unwrap_or_default();

    let (def, unit) = (&mut joint.def, Unit::of(kind));
    read_keys(LAST, table, def)?;
    def.limits = table.get("limits")?.map(|value| unit.read_range(value)).transpose()?;
    def.swing_limit = table.get("swing_limit")?.map(|value| unit.read_within(value, 0.0, 180.0)).transpose()?;
    let rest = if kind == JointKind::Distance { read_length(table, def, from.distance(to))? } else { 0.0 };
    def.spring = table.get("spring")?.map(|value| drive::read_spring(&value.table()?, unit, rest)).transpose()?;
    if let Some(value) = table.get("motor")? {
        let (motor, binding) = drive::read_motor(&value.table()?, unit)?;
        (def.motor, joint.binding) = (Some(motor), binding);
    }
    Ok(joint)
}

fn read_bodies(value: Value, roll: &Roll) -> Read<(Option<usize>, usize)> {
    match value.items().into_iter().flatten().map(|item| roll.find(item)).collect::<Read<Vec<_>>>()?[..] {
        [body] => Ok((None, body)),
        [base, body] if base == body => Err(value.invalid("must name two different bodies")),
        [base, body] => Ok((Some(base), body)),
        _ => Err(value.expected("a list of one or two names")),
    }
}

/// Sets a distance joint's limits, and returns its length.
fn read_length(table: &Table, def: &mut JointDef<usize>, apart: f64) -> Read<f32> {
    let length = table.get("length")?.map_or(Ok(apart as f32), |value| Unit::Metre.read_within(value, 0.0, 1e6))?;
    let has_spring = table.get("spring")?.is_some();
    table.at_most_one(&["kind", "limits"])?;
    let usual = if has_spring || table.get("motor")?.is_some() { Tie::Free } else { Tie::Rod };
    def.limits = def.limits.or(match table.optional("kind")?.unwrap_or(usual) {
        Tie::Rod => Some([length; 2]),
        Tie::Rope => Some([0.0, length]),
        Tie::Spring if !has_spring => {
            return Err(table.fault_at("kind", "this needs a line such as `spring = { stiffness = 500 }`".to_owned()));
        }
        Tie::Spring | Tie::Free => None,
    });
    Ok(length)
}

pub(super) fn write(joint: &SceneJoint, bodies: &[SceneBody], out: &mut String) {
    let (def, unit) = (&joint.def, Unit::of(joint.def.kind));
    out.push_str("\n[[joint]]\n");
    write_lines([("name", unless(&joint.name, &String::new())), ("type", Some(def.kind.write()))], out);
    let name = |place: usize| bodies.get(place).map(|body| body.name.clone()).unwrap_or_default();
    write_line("bodies", &joint.bodies().map(name).collect::<Vec<_>>().write(), out);
    frames::write(joint, bodies, out);
    let is_free = def.kind == JointKind::Distance && def.limits.is_none();
    let lines = [
        ("kind", is_free.then(|| Tie::Free.write())),
        ("limits", def.limits.map(|[low, high]| format!("[{}, {}]", unit.write(low), unit.write(high)))),
        ("swing_limit", def.swing_limit.map(|angle| unit.write(angle))),
        ("motor", def.motor.map(|motor| drive::write_motor(&motor, joint.binding, unit))),
        ("spring", def.spring.map(|spring| drive::write_spring(&spring, unit))),
    ];
    write_lines(lines, out);
    write_keys(LAST, def, &JointDef::bare(def.kind, None, 0), out);
}
