//! Finds the planes between a spot of one parcel and the skin of another.

use arrayvec::ArrayVec;
use glam::Vec3A;

use super::super::parcel::place;
use super::super::skin::{blend, corners, facing};
use super::press::{Press, Spot, spot_in};
use super::{Clasp, Neighbour, View};
use crate::physics::collision::nearest_in_triangle;
use crate::physics::math::Aabb;

/// Planes whose normals have a greater dot product than this are much the same.
const SAME_SIDE: f32 = 0.7;
/// A sheet that is wrapped round a corner lies on about this many sides of it.
const MAX_SIDES: usize = 8;

/// The nearest plane of a closed skin, or the nearest on each side of a sheet.
pub(super) fn find_presses(
    ours: Spot,
    reach: f32,
    neighbour: &Neighbour,
    view: &View,
) -> impl Iterator<Item = Press> + use<> {
    let (parcel, other, motion) = (view.parcel(), &view.parcels[neighbour.parcel], &view.motions[neighbour.parcel]);
    // Zero inside a solid. Particles and cloth face every way.
    let own = &view.motions[view.own];
    let outward = (parcel.skin.is_closed && !own.normals.is_empty())
        .then(|| spot_in(ours, |end| own.normals[end]).normalize_or_zero());
    let (from, mut found) =
        (spot_in(ours, |end| place(own.previous[end])), ArrayVec::<(f32, Press, Vec3A), MAX_SIDES>::new());
    let (point, thickness) = (from + neighbour.offset, parcel.radius + other.radius);
    let range = thickness + reach + motion.travel;
    let depth = if other.skin.is_closed { range.max(0.6 * other.spacing) } else { range };
    let bounds = if outward == Some(Vec3A::ZERO) { Aabb::EMPTY } else { Aabb::around(point, Vec3A::splat(depth)) };
    motion.tree.bvh.query(&bounds, |triangle| {
        let triangle = other.skin.triangles[triangle as usize];
        let corners = corners(triangle, &motion.previous);
        let face = facing(corners).normalize_or_zero();
        let height = face.dot(point - corners[0]);
        // A solid's point can only be pressed from outside.
        let faces_away = |normal: Vec3A| outward.is_some_and(|outward| outward.dot(normal) > 0.3);
        if height.abs() > depth || face == Vec3A::ZERO || (other.skin.is_closed && faces_away(face)) {
            return;
        }
        let weights = nearest_in_triangle(corners, point);
        let spot = blend(corners, weights);
        let distance = point.distance(spot);
        if distance > depth || (other.skin.is_closed && found.first().is_some_and(|kept| 0.99 * distance > kept.0)) {
            return;
        }
        let is_inside = other.skin.is_closed && height < 0.0;
        let normal = match (point - spot).try_normalize().filter(|_| distance > 0.01 * thickness) {
            Some(normal) if !is_inside => normal,
            _ if other.skin.is_closed => face,
            _ => face * outward.map_or(height, |outward| -outward.dot(face)).signum(),
        };
        if !other.skin.is_closed && faces_away(normal) {
            return;
        }
        // At an edge, the triangle that the point is squarest to tells inside from outside.
        let rank = distance - 0.01 * height.abs();
        let gap = normal.dot(point - spot) - thickness;
        let is_beside = is_inside && -height < 0.5 * distance;
        // No give: removing it at once would kick a light skin away from a heavy point.
        let clasp = Clasp::new(
            from - spot,
            normal,
            if is_beside { f32::MAX } else { gap },
            0.0,
            [parcel.friction, other.friction],
        );
        let entry = (rank, Press { spot: ours, parcel: neighbour.parcel as u32, triangle, weights, clasp }, normal);
        let alike = found.iter().position(|(.., kept)| other.skin.is_closed || kept.dot(normal) > SAME_SIDE);
        let furthest =
            || (0..found.len()).max_by(|&a, &b| found[a].0.total_cmp(&found[b].0)).filter(|_| found.is_full());
        match alike.or_else(furthest) {
            Some(place) if rank < found[place].0 => found[place] = entry,
            Some(_) => {}
            None => found.push(entry),
        }
    });
    found.into_iter().map(|(_, press, _)| press)
}
