//! The `[[joint]]` table.

pub mod actuators;
mod frames;
pub mod gear;

use glam::DVec3;

use super::naming::BodyLookup;
use super::shape;
use super::unit::Unit;
use crate::physics::{Choice, Error, JointDef, JointKind, choice};
use crate::scene::format::syntax::*;
use crate::scene::{Scene, SceneJoint};

const NAME: KeySpec = KeySpec::of::<String>("name", "What gears, probes and the notice of its breaking call it.");
const PLACE: &[KeySpec] = &[
    KeySpec::of::<Vec<String>>("bodies", "Two names, or one to tie that body to the world.").required(),
    KeySpec::of::<DVec3>("anchor", "In world space, at the start."),
    KeySpec::new("frames", frames::schema, "In place of anchors and axis: a frame in each body, with X as the axis."),
];
keys!(LAST of JointDef<usize> {
    turns: "Whole turns already wound into a hinge's angle.",
    collide: "Whether the two bodies touch each other.",
    break_force: "The load at which it breaks, in N.",
    break_torque: "The load at which it breaks, in N·m.",
});

const AXIS: KeySpec = KeySpec::of::<DVec3>("axis", "In world space, at the start.");
const SWING: KeySpec = KeySpec::of::<f32>("swing_limit", "How far it may lean from its axis, in degrees.");
const COORDINATE: &[KeySpec] = &[
    KeySpec::of::<[f32; 2]>("limits", "The least and the most, in degrees or metres."),
    KeySpec::new("motor", || table_schema(actuators::MOTOR_KEYS.iter()), "Drives it."),
    KeySpec::new("spring", || table_schema(actuators::SPRING_KEYS.iter()), "Pulls it towards a rest."),
];
const SECOND_AXIS: KeySpec = KeySpec::of::<DVec3>("second_axis", "The last body's own axis, square to the first.");
const SECOND_ANCHOR: KeySpec = KeySpec::of::<DVec3>("second_anchor", "The end on the last body, in world space.");
const PULLEY: &[KeySpec] = &[
    SECOND_ANCHOR,
    KeySpec::of::<[DVec3; 2]>("over", "The points in the world that its two ends hang from.").required(),
    KeySpec::of::<f32>("ratio", "How many times the second length counts; 1 unless given."),
    KeySpec::of::<f32>("length", "The most that the two lengths may come to; what they start as unless given."),
];
const DISTANCE: &[KeySpec] = &[
    SECOND_ANCHOR,
    KeySpec::of::<DistanceKind>("kind", "What it does about its length."),
    KeySpec::of::<f32>("length", "In metres; as far as the anchors are apart unless given."),
];

fn keys_of(kind: JointKind) -> impl KeySpecs {
    let (own, coordinate): (&[KeySpec], _) = match kind {
        JointKind::Ball => (&[AXIS, SWING], COORDINATE),
        JointKind::Hinge | JointKind::Slider => (&[AXIS], COORDINATE),
        JointKind::Fixed => (&[AXIS], &[]),
        JointKind::Distance => (DISTANCE, COORDINATE),
        JointKind::Universal => (&[AXIS, SECOND_AXIS], &[]),
        JointKind::Gear => (gear::KEYS, &[]),
        JointKind::Pulley => (PULLEY, &[]),
    };
    let place = if kind == JointKind::Gear { &[] } else { PLACE };
    shape::TYPE.iter().chain(&[NAME]).chain(place).chain(own).chain(coordinate).chain(specs(LAST))
}

pub fn schema() -> Json {
    schema::any_of(JointKind::NAMED.iter().map(|&(name, kind)| schema::typed(table_schema(keys_of(kind)), name)))
}

choice! {
    DistanceKind {
        Rod = "rod",
        Rope = "rope",
        Spring = "spring",
        Free = "free",
    }
}

pub fn read(table: &Table, lookup: &BodyLookup) -> Result<SceneJoint> {
    let joint = read_unchecked(table, lookup)?;
    let checked = joint.validate(lookup.bodies.len().max(1));
    let has = |keys: &[KeySpec], key: &str| keys.iter().any(|spec| spec.name == key);
    let owner = match &checked {
        Err(Error::Invalid { key, .. }) if has(actuators::MOTOR_KEYS, key) => table.require("motor")?.table()?,
        Err(Error::Invalid { key, .. }) if has(actuators::SPRING_KEYS, key) => table.require("spring")?.table()?,
        _ => *table,
    };
    owner.check(checked).map(|()| joint)
}

fn read_unchecked(table: &Table, lookup: &BodyLookup) -> Result<SceneJoint> {
    let kind: JointKind = table.required("type")?;
    table.allow(keys_of(kind))?;
    let name = table.optional("name")?.unwrap_or_default();
    if kind == JointKind::Gear {
        let mut def = gear::read(table, lookup)?;
        return read_keys(LAST, table, &mut def).map(|()| SceneJoint { name, binding: None, def });
    }
    let (base, body) = read_bodies(table.require("bodies")?, lookup)?;
    let mut joint = frames::read(SceneJoint::new(kind, base, body), table, lookup.bodies)?;
    let [from, to] = joint.frames(lookup.bodies).map(|frame| frame.position);
    joint.name = name;

    let def = &mut joint.def;
    let unit = Unit::of(kind);
    read_keys(LAST, table, def)?;
    if kind == JointKind::Pulley {
        (def.over, def.ratio) = (table.required("over")?, table.optional("ratio")?.unwrap_or(1.0));
        // A wrong ratio is to be refused as that, and not as a wrong length.
        let taut = def.rope_length([from, to]).max(0.0) as f32;
        def.limits = Some([0.0, table.get("length")?.map_or(Ok(taut), |value| unit.read_within(value, 0.0, 1e6))?]);
        return Ok(joint);
    }
    def.limits = table.get("limits")?.map(|value| unit.read_range(value)).transpose()?;
    def.swing_limit = table.get("swing_limit")?.map(|value| unit.read_within(value, 0.0, 180.0)).transpose()?;
    let rest = if kind == JointKind::Distance { read_length(table, def, from.distance(to))? } else { 0.0 };
    def.spring = table.get("spring")?.map(|value| actuators::read_spring(&value.table()?, unit, rest)).transpose()?;
    if let Some(value) = table.get("motor")? {
        let (motor, binding) = actuators::read_motor(&value.table()?, unit)?;
        (def.motor, joint.binding) = (Some(motor), binding);
    }
    Ok(joint)
}

fn read_bodies(value: Value, lookup: &BodyLookup) -> Result<(Option<usize>, usize)> {
    match value.items().into_iter().flatten().map(|item| lookup.find(item)).collect::<Result<Vec<_>>>()?[..] {
        [body] => Ok((None, body)),
        [base, body] if base == body => Err(value.invalid("must name two different bodies")),
        [base, body] => Ok((Some(base), body)),
        _ => Err(value.expected("a list of one or two names")),
    }
}

/// Sets a distance joint's limits, and returns its length.
fn read_length(table: &Table, def: &mut JointDef<usize>, apart: f64) -> Result<f32> {
    let length = table.get("length")?.map_or(Ok(apart as f32), |value| Unit::Metre.read_within(value, 0.0, 1e6))?;
    let has_spring = table.get("spring")?.is_some();
    table.at_most_one(&["kind", "limits"])?;
    let usual = if has_spring || table.get("motor")?.is_some() { DistanceKind::Free } else { DistanceKind::Rod };
    def.limits = def.limits.or(match table.optional("kind")?.unwrap_or(usual) {
        DistanceKind::Rod => Some([length; 2]),
        DistanceKind::Rope => Some([0.0, length]),
        DistanceKind::Spring if !has_spring => {
            return Err(table.error_at("kind", "this needs a line such as `spring = { stiffness = 500 }`"));
        }
        DistanceKind::Spring | DistanceKind::Free => None,
    });
    Ok(length)
}

pub fn write(joint: &SceneJoint, scene: &Scene, out: &mut String) {
    let (def, bodies) = (&joint.def, &scene.bodies);
    let unit = Unit::of(def.kind);
    out.push_str("\n[[joint]]\n");
    write_lines([("name", non_default(&joint.name, &String::new())), ("type", Some(def.kind.write()))], out);
    let name = |index: usize| bodies.get(index).map(|body| body.name.clone()).unwrap_or_default();
    if def.kind == JointKind::Gear {
        gear::write(def, scene, out);
    } else {
        write_line("bodies", &joint.bodies().map(name).collect::<Vec<_>>().write(), out);
        frames::write(joint, bodies, out);
    }
    let is_pulley = def.kind == JointKind::Pulley;
    let is_free = def.kind == JointKind::Distance && def.limits.is_none();
    let lines = [
        ("kind", is_free.then(|| DistanceKind::Free.write())),
        ("over", is_pulley.then(|| def.over.write())),
        ("ratio", (is_pulley || def.kind == JointKind::Gear).then(|| def.ratio.write())),
        ("length", is_pulley.then(|| def.limits.map_or(1e6, |[_, length]| length).write())),
        (
            "limits",
            def.limits.filter(|_| !is_pulley).map(|[low, high]| format!("[{}, {}]", unit.write(low), unit.write(high))),
        ),
        ("swing_limit", def.swing_limit.map(|angle| unit.write(angle))),
        ("motor", def.motor.map(|motor| actuators::write_motor(&motor, joint.binding, unit))),
        ("spring", def.spring.map(|spring| actuators::write_spring(&spring, unit))),
    ];
    write_lines(lines, out);
    write_keys(LAST, def, &JointDef::bare(def.kind, None, 0), out);
}
