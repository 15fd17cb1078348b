//! Finds the planes around a run of points, and holds the points to them.

use arrayvec::ArrayVec;
use glam::{Vec3A, Vec4};

use super::super::motion::Motion;
use super::super::parcel::{Parcel, place};
use super::press::Press;
use super::scenery::{Prop, Scenery};
use super::skins::find_presses;
use super::{Clasp, Touch};
use crate::physics::collision::Nearest;
use crate::physics::math::{Aabb, Transform};
use crate::physics::proxies::Proxies;
use crate::physics::shape::Piece;

pub(crate) const POINTS_PER_LOOKOUT: usize = 256;
/// A point keeps the nearest of the pieces around it.
const MAX_PIECES: usize = 12;
/// A ridge is cut into at most this many parts, to be tested between them.
const MAX_RIDGE_SPOTS: f32 = 8.0;

/// What a point saw when it last looked.
#[derive(Clone, Copy, Default)]
pub(super) struct Watch {
    from: Vec3A,
    /// The direction away from the nearest body, and the gap to it.
    pub away: Vec3A,
    pub gap: f32,
    /// It looks again when its own travel and its odometer add up to this.
    expiry: f32,
    /// How many props were in sight of its triangles, and the nearest.
    pub sighted: u8,
    pub prop: u32,
    /// Whether anything that moves was near.
    is_lively: bool,
    /// Whether it looked in this substep.
    pub is_fresh: bool,
}

/// All that a parcel's points can see in a substep.
pub(crate) struct View<'a> {
    pub own: usize,
    pub parcels: &'a [Parcel],
    pub motions: &'a [Motion],
    pub scenery: &'a Scenery<'a>,
    pub proxies: &'a Proxies,
    pub is_first: bool,
}

impl View<'_> {
    pub(super) fn parcel(&self) -> &Parcel {
        &self.parcels[self.own]
    }

    /// A contact with a prop, for a spot that stood at `position` when the substep began.
    pub(super) fn touch<const N: usize>(
        &self,
        prop: &Prop,
        (points, weights): ([u32; N], [f32; N]),
        position: Vec3A,
        near: Nearest,
    ) -> Touch<N> {
        let (parcel, arm) = (self.parcel(), position - prop.solid.center);
        let (proxy, offset) = if prop.is_still {
            (0, position)
        } else {
            (prop.proxy, position - self.proxies.list[prop.proxy].moved.at(arm))
        };
        let give = if prop.is_dynamic { parcel.give() } else { 0.0 };
        let clasp = Clasp::new(
            offset,
            near.normal,
            near.distance - parcel.radius,
            give,
            [parcel.friction, prop.solid.friction],
        );
        Touch { points, weights, proxy: proxy as u32, arm, clasp }
    }
}

impl Parcel {
    /// How far a point may stray before its planes are out of date.
    pub(in super::super) fn slack(&self) -> f32 {
        (0.3 * self.spacing).max(self.radius)
    }

    /// The overlap that a loaded contact with a body may have.
    fn give(&self) -> f32 {
        if self.skin.is_closed && self.loose().is_none() { 0.1 * self.spacing } else { 0.2 * self.radius }
    }
}

#[derive(Default)]
pub(crate) struct Lookout {
    pub(super) watches: Vec<Watch>,
    pub(super) any_fresh: bool,
    /// With bodies that cannot be pushed, and with those that can.
    fixed: Vec<Touch<1>>,
    yielding: Vec<Touch<1>>,
    presses: Vec<Press>,
}

/// A piece near a point, in the parcel's axes.
#[derive(Clone, Copy)]
struct Sighting {
    prop: u32,
    piece: u32,
    near: Nearest,
}

impl Lookout {
    /// Brings the planes of the points from `start` up to date.
    pub fn update(&mut self, start: usize, view: &View) {
        let (points, commotion) = (&view.parcel().points[start..], &view.scenery.commotion);
        self.watches.resize(points.len().min(POINTS_PER_LOOKOUT), Watch::default());
        self.any_fresh = false;
        for (watch, &point) in self.watches.iter_mut().zip(points) {
            let room = watch.expiry - commotion[usize::from(watch.is_lively)][1];
            let is_fresh = view.is_first | (place(point).distance_squared(watch.from) > room * room.abs());
            // Most stay as they are, and need not be written back to memory.
            if is_fresh | watch.is_fresh {
                watch.is_fresh = is_fresh;
                self.any_fresh |= is_fresh;
            }
        }
        if !self.any_fresh {
            return;
        }
        let is_current = |point: u32| !view.is_first && !self.watches[point as usize - start].is_fresh;
        self.fixed.retain(|touch| is_current(touch.points[0]));
        self.yielding.retain(|touch| is_current(touch.points[0]));
        self.presses.retain(|press| is_current(press.spot.0[0]));
        for place in 0..self.watches.len() {
            if self.watches[place].is_fresh {
                self.watches[place] = self.look(start + place, view);
            }
        }
    }

    fn look(&mut self, index: usize, view: &View) -> Watch {
        let (parcel, scenery) = (view.parcel(), view.scenery);
        let (from, slack, span) =
            (place(view.motions[view.own].previous[index]), parcel.slack(), parcel.skin.longest_edge);
        let travel = from.distance(place(parcel.points[index]));
        // Planes are kept within `reach`. Sight goes further: for the triangles, and to put off the next look.
        let (reach, sight) = (travel + slack, travel + slack + span + (20.0 * travel).min(3.0 * slack));
        let mut watch = Watch { from, gap: sight, is_fresh: true, ..Watch::default() };
        let mut sightings = ArrayVec::<Sighting, MAX_PIECES>::new();
        scenery.props_in(&Aabb::around(from, Vec3A::splat(sight + parcel.radius)), |number| {
            let prop = &scenery.props[number as usize];
            let (local, margin, mut is_sighted) = (prop.solid.to_local(from), parcel.radius + prop.travel, false);
            watch.is_lively |= !prop.is_still;
            prop.solid.shape.pieces_in(&Aabb::around(local, Vec3A::splat(sight + margin)), |piece| {
                let near = prop.solid.shape.piece(piece).nearest(local);
                let (near, gap) =
                    (Nearest { normal: prop.solid.placement.rotation * near.normal, ..near }, near.distance - margin);
                is_sighted |= gap < reach + span;
                if gap < watch.gap {
                    (watch.gap, watch.away, watch.prop) = (gap, near.normal, number);
                }
                let rank = sightings.partition_point(|other| other.near.distance <= near.distance);
                if gap < reach && rank < MAX_PIECES {
                    sightings.truncate(MAX_PIECES - 1);
                    sightings.insert(rank, Sighting { prop: number, piece, near });
                }
            });
            watch.sighted = watch.sighted.saturating_add(is_sighted.into());
        });
        if parcel.points[index].w > 0.0 && !view.motions[view.own].is_moored(index) {
            self.keep_unhidden(index, from, &mut sightings, view);
        }
        let (mut room, mut searched, mut touched) = ((watch.gap - span).max(reach), 0, 0);
        for neighbour in
            scenery.neighbours.iter().filter(|neighbour| neighbour.bounds.padded(sight).overlaps(&Aabb::of([from])))
        {
            let skin = &view.motions[neighbour.parcel].tree.bounds;
            let outside = (from + neighbour.offset).clamp(skin.min, skin.max).distance(from + neighbour.offset)
                - parcel.radius
                - span
                - view.parcels[neighbour.parcel].radius;
            (watch.is_lively, room) = (true, room.min(outside.max(reach)));
            if outside > reach + view.motions[neighbour.parcel].travel {
                continue;
            }
            let (point, ridges) = (index as u32, &parcel.skin.ridges);
            let before = self.presses.len();
            self.presses.extend(find_presses(([point; 2], 0.0), reach, neighbour, view));

            let spots =
                (3.0 * parcel.spacing / view.parcels[neighbour.parcel].spacing).clamp(2.0, MAX_RIDGE_SPOTS).round();
            for &ridge in
                ridges[ridges.partition_point(|ridge| ridge[0] < point)..].iter().take_while(|ridge| ridge[0] == point)
            {
                self.presses.extend(
                    (1..spots as u32)
                        .flat_map(|spot| find_presses((ridge, spot as f32 / spots), reach, neighbour, view)),
                );
            }
            (searched, touched) = (searched + 1, touched + usize::from(self.presses.len() > before));
            if scenery.is_enough(searched, touched) {
                break;
            }
        }
        watch.expiry = room + scenery.commotion[usize::from(watch.is_lively)][0];
        watch
    }

    /// A piece that lies behind a nearer one's plane cannot be reached, and its edge would trip the point.
    fn keep_unhidden(&mut self, index: usize, from: Vec3A, sightings: &mut [Sighting], view: &View) {
        let (props, mut kept) = (&view.scenery.props, 0);
        for rank in 0..sightings.len() {
            let (sighting, prop) = (sightings[rank], &props[sightings[rank].prop as usize]);
            let hides = |nearer: &Sighting| {
                let Transform { rotation, translation } = prop.solid.placement;
                let piece: Piece = prop
                    .solid
                    .shape
                    .piece(sighting.piece)
                    .placed(&Transform { rotation, translation: translation - from });
                let is_fixed_to_it =
                    nearer.prop == sighting.prop || (prop.is_still && props[nearer.prop as usize].is_still);
                is_fixed_to_it && piece.extent(nearer.near.normal) + nearer.near.distance < 0.1 * view.parcel().radius
            };
            if !sightings[..kept].iter().any(hides) {
                (sightings[kept], kept) = (sighting, kept + 1);
                let list = if prop.is_dynamic { &mut self.yielding } else { &mut self.fixed };
                list.push(view.touch(prop, ([index as u32], [1.0]), from, sighting.near));
            }
        }
    }

    /// Solves the contacts with other parcels. Like all that move something else too, they go one at a time.
    pub fn press(&mut self, own: usize, parcels: &mut [Parcel], motions: &[Motion], substep: f32) {
        self.presses.iter_mut().for_each(|press| press.resolve(own, parcels, motions, substep));
    }

    /// Notes the normal of what each point lies on, if that cannot be pushed.
    pub fn find_footings(&self, parcel: &Parcel, proxies: &Proxies, footings: &mut [Vec3A]) {
        for touch in &self.fixed {
            if let Some(normal) = touch.clasp.footing(touch.measure(&parcel.points, 0, proxies).0, 0.5 * parcel.radius)
            {
                footings[touch.points[0] as usize] = normal;
            }
        }
    }

    /// Solves the contacts with dynamic bodies.
    pub fn exchange(&self, points: &mut [Vec4], proxies: &mut Proxies) -> f32 {
        self.yielding.iter().map(|touch| touch.exchange(points, proxies)).sum()
    }

    pub fn dynamic_contacts(&self) -> usize {
        self.yielding.len()
    }

    /// Solves the contacts that have the last word, and ends the substep. `points` begins at point `start`.
    pub fn confine(&mut self, points: &mut [Vec4], start: usize, proxies: &Proxies) {
        self.yielding.iter().for_each(|touch| touch.brace(points, start, proxies));
        for touch in &mut self.fixed {
            touch.resolve(points, start, proxies, false);
            touch.settle(points, start, proxies);
        }
        self.yielding.iter_mut().for_each(|touch| touch.settle(points, start, proxies));
    }
}
