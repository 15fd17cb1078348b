//! Grains against each other, whichever parcels they belong to.

use glam::Vec3A;

use super::kernels::{Beads, Member, Pace};
use super::parcel::{Parcel, place};

/// The lists last at least this many substeps. A fast grain may then be found a little late, and sinks in.
const LIST_LIFE: u32 = 5;

fn is_grains(parcel: &Parcel) -> bool {
    parcel.loose().is_some() && !parcel.is_spray()
}

pub(super) fn enrol(beads: &mut Beads, parcels: &[Parcel], reordered: bool) {
    let member = |parcel: &Parcel| Member {
        count: parcel.len(),
        radius: parcel.radius,
        friction: parcel.friction,
        origin: parcel.origin,
    };
    beads.enrol(parcels.iter().filter(|parcel| is_grains(parcel)).map(member), reordered);
}

/// `travel` gives the furthest that a parcel's points move in this substep.
pub(super) fn collide(beads: &mut Beads, parcels: &mut [Parcel], travel: impl Fn(usize) -> f32, pace: Pace) {
    let furthest = (0..parcels.len()).filter(|&index| is_grains(&parcels[index])).map(travel).reduce(f32::max);
    let Some(furthest) = furthest else { return };
    let mut members: Vec<_> = parcels.iter_mut().filter(|parcel| is_grains(parcel)).collect();
    for (member, parcel) in members.iter().enumerate() {
        beads.load(member, pace, |index| parcel.points[index]);
    }
    if beads.grow_older(furthest, LIST_LIFE) {
        let lead = 0.5 * LIST_LIFE as f32 * pace.substep;
        let ahead = |member: usize, index: usize| -> Vec3A {
            place(members[member].points[index]) + members[member].velocities[index] * lead
        };
        beads.relist(pace, ahead, |_, _| false);
    }
    beads.solve(pace);
    for (member, parcel) in members.iter_mut().enumerate() {
        parcel.points.iter_mut().zip(beads.pushes(member)).for_each(|(point, push)| *point += push.extend(0.0));
    }
}
