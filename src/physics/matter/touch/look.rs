//! Finds the planes around a run of points, and holds the points to them.

use arrayvec::ArrayVec;
use glam::{Vec3A, Vec4};

use super::super::parcel::{Parcel, place};
use super::super::skin::{blend, corners, facing};
use super::super::step::Motion;
use super::scenery::{Neighbour, Prop, Scenery};
use super::{Clasp, Press, Touch};
use crate::physics::collide::{Nearest, nearest_in_triangle};
use crate::physics::math::{Aabb, Transform};
use crate::physics::proxies::Proxies;
use crate::physics::shape::Piece;

pub(crate) const POINTS_PER_LOOKOUT: usize = 256;
/// A point keeps the nearest of the pieces around it.
const MAX_PIECES: usize = 12;
/// Planes whose normals have a greater dot product than this are much the same.
const SAME_SIDE: f32 = 0.7;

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

    /// The overlap that a loaded contact may have.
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
            watch.is_fresh = view.is_first | (place(point).distance_squared(watch.from) > room * room.abs());
            self.any_fresh |= watch.is_fresh;
        }
        if !self.any_fresh {
            return;
        }
        let is_current = |point: u32| !view.is_first && !self.watches[point as usize - start].is_fresh;
        self.fixed.retain(|touch| is_current(touch.points[0]));
        self.yielding.retain(|touch| is_current(touch.points[0]));
        self.presses.retain(|press| is_current(press.point));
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
        scenery.tree.query(&Aabb::around(from, Vec3A::splat(sight + parcel.radius)), |number| {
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
        let mut room = (watch.gap - span).max(reach);
        for neighbour in
            scenery.neighbours.iter().filter(|neighbour| neighbour.bounds.padded(sight).overlaps(&Aabb::of([from])))
        {
            (watch.is_lively, room) = (true, reach);
            self.press(index, from, reach, neighbour, view);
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

    /// Finds a point's planes on another parcel's skin.
    fn press(&mut self, index: usize, from: Vec3A, reach: f32, neighbour: &Neighbour, view: &View) {
        let (parcel, other, motion) = (view.parcel(), &view.parcels[neighbour.parcel], &view.motions[neighbour.parcel]);
        // Zero inside a solid. Particles and cloth face every way.
        let outward = view.motions[view.own]
            .normals
            .get(index)
            .filter(|_| parcel.skin.is_closed)
            .map(|normal| normal.normalize_or_zero());
        if outward == Some(Vec3A::ZERO) {
            return;
        }
        let (point, thickness) = (from + neighbour.offset, parcel.radius + other.radius);
        let range = thickness + reach + motion.travel;
        let depth = if other.skin.is_closed { range.max(0.6 * other.spacing) } else { range };
        let mut found = ArrayVec::<(f32, Press, Vec3A), 3>::new();
        motion.tree.bvh.query(&Aabb::around(point, Vec3A::splat(depth)), |triangle| {
            let triangle = other.skin.triangles[triangle as usize];
            let corners = corners(triangle, &motion.previous);
            let weights = nearest_in_triangle(corners, point);
            let (spot, face) = (blend(corners, weights), facing(corners).normalize_or_zero());
            let (distance, height) = (point.distance(spot), face.dot(point - spot));
            let is_inside = other.skin.is_closed && height < 0.0;
            let normal = match (point - spot).try_normalize().filter(|_| distance > 0.01 * thickness) {
                Some(normal) if !is_inside => normal,
                _ if other.skin.is_closed => face,
                _ => face * outward.map_or(height, |outward| -outward.dot(face)).signum(),
            };
            // A solid's point can only be pressed from outside.
            let faces_away =
                outward.is_some_and(|outward| outward.dot(if other.skin.is_closed { face } else { normal }) > 0.3);
            if distance > depth || faces_away || face == Vec3A::ZERO {
                return;
            }
            // At an edge, the triangle that the point is squarest to tells inside from outside.
            let rank = distance - 0.01 * height.abs();
            let gap = normal.dot(point - spot) - thickness;
            let is_beside = is_inside && -height < 0.5 * distance;
            let clasp = Clasp::new(
                from - spot,
                normal,
                if is_beside { f32::MAX } else { gap },
                parcel.give().max(other.give()),
                [parcel.friction, other.friction],
            );
            let entry = (
                rank,
                Press { point: index as u32, parcel: neighbour.parcel as u32, triangle, weights, clasp },
                normal,
            );
            match found.iter_mut().find(|(.., kept)| other.skin.is_closed || kept.dot(normal) > SAME_SIDE) {
                Some(kept) if rank < kept.0 => *kept = entry,
                Some(_) => {}
                None => _ = found.try_push(entry),
            }
        });
        self.presses.extend(found.into_iter().map(|(_, press, _)| press));
    }

    /// The contacts that move something else too, and so are solved one at a time.
    pub fn exchange(&mut self, own: usize, parcels: &mut [Parcel], proxies: &mut Proxies) {
        self.presses.iter_mut().for_each(|press| press.resolve(own, parcels, proxies.substep));
        self.yielding.iter_mut().for_each(|touch| touch.exchange(&mut parcels[own].points, proxies));
    }

    /// The contacts that have the last word. `points` begins at point `start`.
    pub fn confine(&mut self, points: &mut [Vec4], start: usize, proxies: &Proxies) {
        self.fixed.iter_mut().for_each(|touch| _ = touch.resolve(points, start, proxies));
    }
}
