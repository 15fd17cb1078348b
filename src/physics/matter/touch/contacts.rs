//! All of a parcel's contacts, and the order in which they are solved.

use glam::Vec3A;

use super::super::motion::{Motion, correction};
use super::super::parcel::{Parcel, within_speed_limit};
use super::faces::Faces;
use super::look::{Lookout, POINTS_PER_LOOKOUT, View};
use crate::physics::parallel::{Chunks, Pool, Shared};
use crate::physics::proxies::Proxies;

/// A light body between matter and its own supports gives way to each in turn. They take turns until one adds less
/// than this share to the pushes so far...
const SETTLED: f32 = 0.1;
/// ...or until this many contacts have been solved, or after this many turns.
const TURN_BUDGET: usize = 2000;
const MAX_TURNS: usize = 16;

#[derive(Default)]
pub(crate) struct Contacts {
    lookouts: Vec<Lookout>,
    faces: Vec<Faces>,
}

impl Contacts {
    pub fn update(&mut self, view: &View, pool: &Pool) {
        let parcel = &view.parcels[view.own];
        self.lookouts.resize_with(parcel.len().div_ceil(POINTS_PER_LOOKOUT), Lookout::default);
        self.faces.resize_with(parcel.triangles().len().div_ceil(Faces::RUN), Faces::default);
        if !view.is_first && view.scenery.props.is_empty() && view.scenery.neighbours.is_empty() {
            return;
        }
        pool.run((0..self.lookouts.len(), Shared::new(&mut self.lookouts)), |(run, lookout)| {
            lookout.update(run * POINTS_PER_LOOKOUT, view)
        });
        pool.run((0..self.faces.len(), Shared::new(&mut self.faces)), |(run, faces)| {
            let triangles = &parcel.triangles()[run * Faces::RUN..];
            faces.update(&triangles[..triangles.len().min(Faces::RUN)], &self.lookouts, view);
        });
    }

    /// Holds the points out of what cannot be pushed, and turns all that has moved them into velocity.
    pub fn finish(&mut self, parcel: &mut Parcel, motion: &Motion, proxies: &Proxies, pool: &Pool) {
        let (substep, rate) = (proxies.substep, proxies.substep.recip());
        self.faces.iter_mut().for_each(|faces| faces.settle(&mut parcel.points, proxies));
        let states = (
            Chunks::new(&mut parcel.points, POINTS_PER_LOOKOUT),
            Chunks::new(&mut parcel.velocities, POINTS_PER_LOOKOUT),
        );
        pool.run((states, Shared::new(&mut self.lookouts)), |(((start, points), (_, velocities)), lookout)| {
            lookout.confine(points, start, proxies);
            for ((point, velocity), previous) in points.iter().zip(velocities).zip(&motion.previous[start..]) {
                // Adding only the correction keeps rounding out of free flight.
                *velocity += correction(*point, *previous, *velocity, substep) * rate - motion.rounding;
                // InverseMass that is gained must bring no momentum with it.
                *velocity = within_speed_limit(if point.w < previous.w {
                    *velocity * (point.w / previous.w)
                } else {
                    *velocity
                });
            }
        });
    }
}

/// Solves the contacts and ties that move both sides. Parcels whose size is 0 are passed over.
pub(crate) fn exchange(
    parcels: &mut [Parcel],
    contacts: &mut [Contacts],
    motions: &mut [Motion],
    sizes: &[usize],
    proxies: &mut Proxies,
) {
    let active = || (0..sizes.len()).filter(|&own| sizes[own] > 0);
    for own in active() {
        let (parcel, motion) = (&parcels[own], &mut motions[own]);
        motion.footings.clear();
        if motion.has_visitors {
            motion.footings.resize(parcel.len(), Vec3A::ZERO);
            contacts[own]
                .lookouts
                .iter()
                .for_each(|lookout| lookout.find_footings(parcel, proxies, &mut motion.footings));
        }
    }
    for own in active() {
        contacts[own].lookouts.iter_mut().for_each(|lookout| lookout.press(own, parcels, motions, proxies.substep));
    }
    let count: usize = active().flat_map(|own| &contacts[own].lookouts).map(Lookout::dynamic_contacts).sum();
    let (turns, mut total) = ((TURN_BUDGET / (count + proxies.supports.rows.len() + 1)).clamp(1, MAX_TURNS), 0.0);
    for turn in 0..turns {
        let mut added = 0.0;
        for own in active() {
            let Parcel { points, origin, .. } = &mut parcels[own];
            added += contacts[own].lookouts.iter().map(|lookout| lookout.exchange(points, proxies)).sum::<f32>();
            added += contacts[own].faces.iter().map(|faces| faces.exchange(points, proxies)).sum::<f32>();
            motions[own].moorings.iter().for_each(|mooring| mooring.pull(points, *origin, proxies));
        }
        if turn == 0 {
            proxies.react()
        } else {
            proxies.react_again()
        }
        total += added;
        if added <= SETTLED * total {
            break;
        }
    }
    proxies.find_footings();
}
