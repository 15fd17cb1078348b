//! The `[[trigger]]` table. Its `when` and each of its `then` is known by the one key that names its kind.

use glam::{DVec3, Vec3};

use super::joint::actuators;
use super::naming::{find_subject, name_of_subject, probe_name};
use super::unit::Unit;
use crate::physics::{BodyDef, JointDef, JointKind, World};
use crate::scene::format::syntax::*;
use crate::scene::limits::over_limit;
use crate::scene::{Condition, Key, Reaction, Scene, Site, Subject, Trigger};

const KEYS: &[KeySpec] = &[
    KeySpec::new("when", || kinds_schema(CONDITIONS), "What sets it off.").required(),
    KeySpec::new("then", reactions_schema, "What it then does: one thing, or a list.").required(),
    KeySpec::of::<bool>("once", "Whether it goes off only the first time."),
];
/// The keys of each kind. The first names it.
type Kinds = &'static [&'static [KeySpec]];

const CONDITIONS: Kinds = &[
    &[KeySpec::of::<String>("enters", "The sensor that a body comes into.").required()],
    &[KeySpec::of::<Key>("key", "The key that goes down.").required()],
    &[
        KeySpec::of::<f64>("time", "In seconds from the start.").required(),
        KeySpec::of::<f64>("every", "The seconds after which it comes again."),
    ],
    &[
        KeySpec::of::<String>("probe", "The name of a probe.").required(),
        KeySpec::of::<f64>("above", "The value that it rises past."),
        KeySpec::of::<f64>("below", "The value that it falls past."),
    ],
];
const REACTIONS: Kinds = &[
    &[
        KeySpec::of::<String>("motor", "The joint to drive.").required(),
        KeySpec::of::<f32>("speed", "In rad/s or m/s. With a position, the most that it may use."),
        KeySpec::of::<f32>("position", "The coordinate to reach and hold, in degrees or metres."),
        KeySpec::of::<f32>("max_force", "In N·m or N; that of the joint's own motor unless given."),
    ],
    &[KeySpec::of::<String>("release", "The joint to remove.").required()],
    &[
        KeySpec::of::<String>("spawn", "The body to copy, as it began.").required(),
        KeySpec::of::<DVec3>("position", "Where the copy starts."),
        KeySpec::of::<Vec3>("velocity", "How the copy starts to move, in m/s."),
    ],
    &[
        KeySpec::new("explode", || schema::any_of([String::schema(), DVec3::schema()]), "A body, or a point.")
            .required(),
        KeySpec::of::<f32>("radius", "The blast fades to nothing at this distance, in metres."),
        KeySpec::of::<f32>("speed", "What things at its centre gain, in m/s."),
    ],
    &[KeySpec::of::<String>("message", "The text to show.").required()],
];

fn kinds_schema(kinds: Kinds) -> Json {
    schema::any_of(kinds.iter().map(|keys| table_schema(keys.iter())))
}

fn reactions_schema() -> Json {
    schema::any_of([kinds_schema(REACTIONS), schema::list(kinds_schema(REACTIONS))])
}

pub fn schema() -> Json {
    table_schema(KEYS.iter())
}

/// The table of `value`, the key that names its kind, and what that key has.
fn open(value: Value<'_>, kinds: Kinds) -> Result<(Table<'_>, &'static str, Value<'_>)> {
    let table = value.table()?;
    let names: Vec<_> = kinds.iter().map(|keys| keys[0].name).collect();
    table.allow(kinds.iter().copied().flatten())?;
    table.at_most_one(&names)?;
    for keys in kinds {
        if let Some(own) = table.get(keys[0].name)? {
            return table.allow(keys.iter()).map(|()| (table, keys[0].name, own));
        }
    }
    Err(value.invalid(&format!("needs one of: {}", names.join(", "))))
}

/// The index of the body or the joint that `value` names.
fn find(value: Value, scene: &Scene, kind: fn(usize) -> Subject) -> Result<usize> {
    let fits = |subject: Subject| subject.number().map(kind) == Some(subject);
    let wanted =
        if kind(0) == Subject::Body(0) { "must name a body, not a joint" } else { "must name a joint, not a body" };
    Some(find_subject(value, scene, fits)?)
        .filter(|found| fits(*found))
        .and_then(Subject::number)
        .ok_or_else(|| value.invalid(wanted))
}

pub fn read(table: &Table, scene: &Scene) -> Result<Trigger> {
    table.allow(KEYS.iter())?;
    let when = read_condition(table.require("when")?, scene)?;
    let value = table.require("then")?;
    let items = value.items().map_or(vec![value], Iterator::collect);
    match items.get(Trigger::MAX) {
        Some(extra) => return Err(extra.error(over_limit(Trigger::MAX, "reactions in a trigger"))),
        None if items.is_empty() => return Err(value.expected("something to do")),
        None => {}
    }
    let then = items.into_iter().map(|item| read_reaction(item, scene)).collect::<Result<_>>()?;
    Ok(Trigger { when, then, once: table.optional("once")?.unwrap_or(false) })
}

fn read_condition(value: Value, scene: &Scene) -> Result<Condition> {
    let (table, kind, own) = open(value, CONDITIONS)?;
    Ok(match kind {
        "enters" => Condition::Enters(find(own, scene, Subject::Body)?),
        "key" => Condition::Key(Key::read(own)?),
        "time" => match (f64::read(own)?, table.optional("every")?) {
            (at, _) if !(0.0..=1e9).contains(&at) => return Err(own.invalid("must be from 0 to 1000000000")),
            (_, Some(every)) if !(1e-6..=1e9).contains(&every) => {
                return Err(table.error_at("every", "`every` must be from 0.000001 to 1000000000"));
            }
            (at, every) => Condition::Time { at, every },
        },
        _ => {
            table.at_most_one(&["above", "below"])?;
            let (probe, above) = (probe_name(own, &scene.instruments)?, table.optional("above")?);
            let passed = above.or(table.optional("below")?).ok_or_else(|| value.invalid("needs `above` or `below`"))?;
            Condition::Passes { probe, value: passed, rises: above.is_some() }
        }
    })
}

fn read_reaction(value: Value, scene: &Scene) -> Result<Reaction> {
    let (table, kind, own) = open(value, REACTIONS)?;
    Ok(match kind {
        "motor" => {
            let joint = find(own, scene, Subject::Joint)?;
            let def = &scene.joints[joint].def;
            let motor = actuators::read_drive(&table, Unit::of(def.kind), def.motor)?;
            table.check(JointDef { motor: Some(motor), ..def.clone() }.validate())?;
            Reaction::Motor { joint, motor }
        }
        "release" => Reaction::Release(find(own, scene, Subject::Joint)?),
        "spawn" => {
            let body = find(own, scene, Subject::Body)?;
            let (position, velocity) = (table.optional("position")?, table.optional("velocity")?);
            let (def, start) = (scene.bodies[body].def.clone(), position.unwrap_or_default());
            table.check(BodyDef { position: start, velocity: velocity.unwrap_or_default(), ..def }.validate())?;
            Reaction::Spawn { body, position, velocity }
        }
        "explode" => {
            let at = if own.items().is_some() {
                Site::Point(DVec3::read(own)?)
            } else {
                Site::Body(find(own, scene, Subject::Body)?)
            };
            let (radius, speed) = (
                table.optional("radius")?.unwrap_or(Trigger::BLAST_RADIUS),
                table.optional("speed")?.unwrap_or(Trigger::BLAST_SPEED),
            );
            table.check(World::default().explode(
                if let Site::Point(point) = at { point } else { DVec3::ZERO },
                radius,
                speed,
            ))?;
            Reaction::Explode { at, radius, speed }
        }
        _ => Reaction::Message(String::read(own)?),
    })
}

/// The text of each of its keys.
pub fn entries(Trigger { when, then, once }: &Trigger, scene: &Scene) -> [(&'static str, Option<String>); 3] {
    let name = |subject| name_of_subject(subject, scene).map(|name| name.write());
    let when = match *when {
        Condition::Enters(sensor) => inline([("enters", name(Subject::Body(sensor)))]),
        Condition::Key(key) => inline([("key", Some(key.write()))]),
        Condition::Time { at, every } => inline([("time", Some(at.write())), ("every", every.map(|it| it.write()))]),
        Condition::Passes { ref probe, value, rises } => {
            inline([("probe", Some(probe.write())), (if rises { "above" } else { "below" }, Some(value.write()))])
        }
    };
    let reaction = |reaction: &Reaction| match *reaction {
        Reaction::Motor { joint, motor } => {
            let unit = Unit::of(scene.joints.get(joint).map_or(JointKind::Hinge, |joint| joint.def.kind));
            inline([
                ("motor", name(Subject::Joint(joint))),
                ("speed", Some(motor.speed.write())),
                ("position", motor.position.map(|position| unit.write(position))),
                ("max_force", Some(motor.max_force.write())),
            ])
        }
        Reaction::Release(joint) => inline([("release", name(Subject::Joint(joint)))]),
        Reaction::Spawn { body, position, velocity } => inline([
            ("spawn", name(Subject::Body(body))),
            ("position", position.map(|it| it.write())),
            ("velocity", velocity.map(|it| it.write())),
        ]),
        Reaction::Explode { at, radius, speed } => {
            let at = match at {
                Site::Point(point) => Some(point.write()),
                Site::Body(body) => name(Subject::Body(body)),
            };
            inline([("explode", at), ("radius", Some(radius.write())), ("speed", Some(speed.write()))])
        }
        Reaction::Message(ref text) => inline([("message", Some(text.write()))]),
    };
    let then = match &then[..] {
        [one] => reaction(one),
        several => format!("[{}]", several.iter().map(reaction).collect::<Vec<_>>().join(", ")),
    };
    [("when", Some(when)), ("then", Some(then)), ("once", non_default(once, &false))]
}
