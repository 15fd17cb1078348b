//! The present state of matter, as a save holds it.

use glam::{DVec3, Vec3};

use crate::physics::{MatterPoint, MatterState};
use crate::scene::format::syntax::*;

pub const KEYS: &[KeySpec] = &[
    KeySpec::of::<Vec<DVec3>>("points", "Each point's position in the world, to resume a saved state."),
    KeySpec::of::<Vec<Vec3>>("velocities", "Each point's velocity, in m/s."),
    KeySpec::of::<Vec<f32>>("ages", "Each particle's age, in seconds."),
    KeySpec::of::<Vec<f32>>("inverse_masses", "One for each point, in 1/kg, with inertia gained under tension."),
    KeySpec::of::<Vec<[u32; 2]>>("torn", "The two points of each thread that has torn."),
    KeySpec::of::<f64>("elapsed", "How long an emitter or a tap has run, in seconds."),
];

pub fn read(table: &Table) -> Result<Option<MatterState>> {
    let Some(points) = table.get("points")? else {
        let stray = KEYS.iter().find_map(|spec| table.get(spec.name).ok().flatten());
        return stray.map_or(Ok(None), |value| Err(value.invalid("needs `points`")));
    };
    let at_rest = |position| MatterPoint { position: DVec3::from_array(position), velocity: Vec3::ZERO };
    let mut points: Vec<_> = bulk::read(points, "finite numbers")?.into_iter().map(at_rest).collect();
    if let Some(value) = table.get("velocities")? {
        let velocities = bulk::read(value, "finite numbers")?;
        if velocities.len() != points.len() {
            return Err(value.invalid(&format!("must hold one for each of the {} points", points.len())));
        }
        points.iter_mut().zip(velocities).for_each(|(point, velocity)| point.velocity = Vec3::from_array(velocity));
    }
    let numbers = |key| table.get(key)?.map_or(Ok(Vec::new()), |value| bulk::read::<f32, 1>(value, "finite numbers"));
    let (ages, inverse_masses) = (numbers("ages")?.into_flattened(), numbers("inverse_masses")?.into_flattened());
    let torn = table.get("torn")?.map(|value| bulk::read(value, "whole numbers, 0 or more")).transpose()?;
    let elapsed = table.optional("elapsed")?.unwrap_or(0.0);
    Ok(Some(MatterState { points, ages, inverse_masses, torn: torn.unwrap_or_default(), elapsed }))
}

pub fn write(MatterState { points, ages, inverse_masses, torn, elapsed }: &MatterState, out: &mut String) {
    write_lines([("elapsed", non_default(elapsed, &0.0))], out);
    bulk::write_key("points", points, 2, |point| point.position.write(), out);
    if points.iter().any(|point| point.velocity != Vec3::ZERO) {
        bulk::write_key("velocities", points, 2, |point| point.velocity.write(), out);
    }
    let lists = [("ages", ages), ("inverse_masses", inverse_masses)];
    for (key, numbers) in lists.iter().filter(|(_, numbers)| !numbers.is_empty()) {
        bulk::write_key(key, numbers, 8, Codec::write, out);
    }
    if !torn.is_empty() {
        bulk::write_key("torn", torn, 8, Codec::write, out);
    }
}
