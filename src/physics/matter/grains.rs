//! Grains against each other, whichever parcels they belong to.

use glam::Vec3A;

use super::Particles;
use super::kernels::{Beads, FIRMNESS, Member, Pace};
use super::motion::POINTS_PER_TASK;
use super::parcel::{Parcel, place};
use crate::physics::parallel::Chunks;
use crate::physics::settings::Settings;

/// The lists last at least a substep for each this many grains, within these limits. In a great heap a fast
/// grain may then be found a little late, and sinks in.
const GRAINS_PER_SUBSTEP: usize = 2500;
const LIST_LIVES: [usize; 2] = [3, 8];

/// Substeps a second at which the grains at the foot of a heap overlap by about 6% of their width.
pub(super) fn substep_rate(def: &Particles, settings: &Settings) -> f32 {
    let layers = 0.5 * (def.capacity() as f32).cbrt();
    (layers * settings.gravity.length() / (0.5 * FIRMNESS * 0.06 * 2.0 * def.radius)).sqrt().min(2400.0)
}

pub(super) fn enrol(beads: &mut Beads, parcels: &[Parcel], reordered: bool) {
    let member = |parcel: &Parcel| Member {
        count: parcel.len(),
        radius: parcel.radius,
        friction: parcel.friction,
        mass: parcel.masses.first().copied().unwrap_or(1.0),
        origin: parcel.origin,
    };
    beads.enrol(parcels.iter().filter(|parcel| parcel.is_grains()).map(member), reordered);
}

/// `travel` gives the furthest that a parcel's points move in this substep.
pub(super) fn collide(beads: &mut Beads, parcels: &mut [Parcel], travel: impl Fn(usize) -> f32, pace: Pace) {
    let furthest = (0..parcels.len()).filter(|&index| parcels[index].is_grains()).map(travel).reduce(f32::max);
    let Some(furthest) = furthest else { return };
    let mut members: Vec<_> = parcels.iter_mut().filter(|parcel| parcel.is_grains()).collect();
    for (member, parcel) in members.iter().enumerate() {
        beads.load(member, pace, |index| place(parcel.points[index]));
    }
    let count: usize = members.iter().map(|parcel| parcel.len()).sum();
    let life = (count / GRAINS_PER_SUBSTEP).clamp(LIST_LIVES[0], LIST_LIVES[1]) as u32;
    if beads.grow_older(furthest, life) {
        let lead = 0.5 * life as f32 * pace.substep;
        let ahead = |member: usize, index: usize| -> Vec3A {
            place(members[member].points[index]) + members[member].velocities[index] * lead
        };
        beads.relist(pace, ahead, |_, _| false);
    }
    beads.solve(pace);
    for (member, parcel) in members.iter_mut().enumerate() {
        pace.pool.run(Chunks::new(&mut parcel.points, POINTS_PER_TASK), |(start, points)| {
            points.iter_mut().zip(beads.pushes(member, start)).for_each(|(point, push)| *point += push.extend(0.0));
        });
    }
}
