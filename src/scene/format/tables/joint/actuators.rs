//! A joint's `motor` and `spring`.

use crate::physics::{Motor, Spring};
use crate::scene::format::syntax::*;
use crate::scene::format::tables::unit::Unit;
use crate::scene::{Binding, Key};

pub const MOTOR_KEYS: &[KeySpec] = &[
    KeySpec::of::<f32>("speed", "In rad/s or m/s. With a position, the most that it may use."),
    KeySpec::of::<f32>("position", "The coordinate to reach and hold, in degrees or metres."),
    KeySpec::of::<f32>("max_force", "In N·m or N."),
    KeySpec::of::<[Key; 2]>("keys", "The keys that run it one way and the other."),
    KeySpec::of::<f32>("idle_force", "The most force with which it seeks 0 while neither key is held."),
];
pub const SPRING_KEYS: &[KeySpec] = &[
    KeySpec::of::<f32>("stiffness", "In N/m or N·m/rad.").required(),
    KeySpec::of::<f32>("damping", "In N·s/m or N·m·s/rad."),
    KeySpec::of::<f32>("rest", "The coordinate at which it does not pull, in degrees or metres."),
];

/// A motor's default limit, in N or N·m: enough to move nearly anything.
const DEFAULT_MAX_FORCE: f32 = 1e9;
/// How fast a position motor goes unless told, in m/s or rad/s.
const SERVO_SPEED: f32 = 5.0;

pub fn read_motor(table: &Table, unit: Unit) -> Result<(Motor, Option<Binding>)> {
    table.allow(MOTOR_KEYS.iter())?;
    let motor = read_drive(table, unit, None)?;
    let idle_force = table.optional("idle_force")?;
    let binding = match table.optional::<Vec<Key>>("keys")?.as_deref() {
        Some(&[forward, backward]) if forward != backward => Some(Binding { keys: [forward, backward], idle_force }),
        Some(_) => return Err(table.error_at("keys", "`keys` must be two different keys, one for each way")),
        None if idle_force.is_some() => {
            return Err(table.error_at("idle_force", "`idle_force` needs `keys`"));
        }
        None => None,
    };
    Ok((motor, binding))
}

/// Its `max_force` is that of the motor that it replaces, unless the table gives one.
pub fn read_drive(table: &Table, unit: Unit, old: Option<Motor>) -> Result<Motor> {
    let speed = table.optional("speed")?;
    let max_force = table.optional("max_force")?.unwrap_or(old.map_or(DEFAULT_MAX_FORCE, |old| old.max_force));
    Ok(match table.get("position")? {
        Some(position) => Motor::to_position(unit.read(position)?, speed.unwrap_or(SERVO_SPEED), max_force),
        None => Motor::at_speed(speed.unwrap_or(0.0), max_force),
    })
}

pub fn write_motor(motor: &Motor, binding: Option<Binding>, unit: Unit) -> String {
    inline([
        ("speed", Some(motor.speed.write())),
        ("position", motor.position.map(|position| unit.write(position))),
        ("max_force", (motor.max_force != DEFAULT_MAX_FORCE).then(|| motor.max_force.write())),
        ("keys", binding.map(|binding| binding.keys.write())),
        ("idle_force", binding.and_then(|binding| binding.idle_force).map(|force| force.write())),
    ])
}

/// `rest` is the coordinate that it seeks unless the table gives another.
pub fn read_spring(table: &Table, unit: Unit, rest: f32) -> Result<Spring> {
    table.allow(SPRING_KEYS.iter())?;
    let rest = table.get("rest")?.map_or(Ok(rest), |value| unit.read(value))?;
    Ok(Spring::new(rest, table.required("stiffness")?, table.optional("damping")?.unwrap_or(0.0)))
}

pub fn write_spring(spring: &Spring, unit: Unit) -> String {
    inline([
        ("stiffness", Some(spring.stiffness.write())),
        ("damping", (spring.damping != 0.0).then(|| spring.damping.write())),
        ("rest", Some(unit.write(spring.rest))),
    ])
}
