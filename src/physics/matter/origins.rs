//! Chooses the point that each parcel measures its positions from.

use glam::Vec3A;

use super::motion::Motion;
use super::parcel::{Parcel, place};

/// A parcel's origin follows it when it is this many metres away, beyond its own size.
const WANDERING: f32 = 1.0;

/// Keeps each origin near its points, and gives grains that may meet the same one.
pub(super) fn choose_origins(parcels: &mut [Parcel], motions: &mut [Motion]) {
    let mut origins: Vec<_> = parcels
        .iter()
        .zip(&*motions)
        .map(|(parcel, motion)| {
            // The middle of the list stays with the crowd when a few strays stretch the box.
            let middle = parcel.points.get(parcel.len() / 2).map_or(Vec3A::ZERO, |&point| place(point));
            let has_left = motion.region.center().abs().min(middle.abs()).max_element()
                > WANDERING + motion.region.half().min_element();
            if has_left { (parcel.origin + middle.as_dvec3()).round() } else { parcel.origin }
        })
        .collect();
    let heaps: Vec<_> = (0..parcels.len()).filter(|&index| parcels[index].is_grains()).collect();
    let region = |index: usize| motions[index].region.placed_at(parcels[index].origin);
    for (rank, &a) in heaps.iter().enumerate() {
        for &b in heaps[..rank].iter().filter(|&&b| region(a).overlaps(&region(b))) {
            let (dropped, kept) = (origins[a], origins[b]);
            heaps.iter().for_each(|&heap| origins[heap] = if origins[heap] == dropped { kept } else { origins[heap] });
        }
    }
    for ((parcel, motion), origin) in parcels.iter_mut().zip(motions).zip(origins) {
        motion.region = motion.region.shifted((parcel.origin - origin).as_vec3a());
        parcel.rebase(origin);
    }
}
