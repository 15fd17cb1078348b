//! The narrow phase for triangles, where a body's corner or a small body could come between a surface's points.

use glam::Vec3A;

use super::cache::{ContactCache, POINTS_PER_CACHE, Search};
use super::with_body::BodyContact;
use super::{NearbyBody, Scope};
use crate::physics::collision::{Detector, Nearest, nearest_in_triangle};
use crate::physics::math::{Aabb, Portable, Transform};
use crate::physics::particles::corners;
use crate::physics::particles::grip::Grip;
use crate::physics::shape::Convex;

/// The triangles in one task for a thread.
pub(super) const TRIANGLES_PER_TASK: usize = 512;
/// A spot with this weight of one corner is left to that point's own planes.
const AT_A_CORNER: f32 = 0.97;
/// A triangle keeps its deepest so many contacts with one body, whose mesh may be much finer.
const MAX_PER_BODY: usize = 8;
/// It is tested against no more bodies once it has this many with all of them, as it may if they are in one place.
const MAX_PER_TRIANGLE: usize = 128;

#[derive(Default)]
pub(super) struct TriangleContacts(pub Vec<BodyContact<3>>);

impl TriangleContacts {
    /// Tests again each triangle with a point that has just searched.
    pub fn update(&mut self, triangles: &[[u32; 3]], caches: &[ContactCache], scope: &Scope) {
        if scope.nearby.bodies.is_empty() || !caches.iter().any(|cache| cache.any_fresh) {
            return;
        }
        let search =
            |point: u32| &caches[point as usize / POINTS_PER_CACHE].searches[point as usize % POINTS_PER_CACHE];
        let is_fresh = |triangle: [u32; 3]| triangle.into_iter().any(|corner| search(corner).is_fresh);
        let stale = self.0.extract_if(.., |contact| is_fresh(contact.points));
        let mut left: Vec<_> = stale.filter_map(|contact| contact.grip(scope.coupling)).collect();
        Grip::sort(&mut left);
        let kept = self.0.len();
        for &triangle in triangles {
            if triangle.into_iter().all(|corner| search(corner).bodies_in_reach > 0) && is_fresh(triangle) {
                self.test(triangle, triangle.map(search), scope);
            }
        }
        let grips = if scope.is_first_substep { &scope.set().grips } else { &left };
        self.0[kept..].iter_mut().for_each(|contact| contact.resume(grips, scope.coupling));
    }

    fn test(&mut self, triangle: [u32; 3], searches: [&Search; 3], scope: &Scope) {
        let set = scope.set();
        let [from, to] = [&scope.motion().previous, &set.points].map(|points| corners(triangle, points));
        let travel = (0..3).map(|corner| from[corner].distance(to[corner])).fold(0.0, f32::max);
        let reach = travel + 2.0 * set.slack();
        // How far the nearest body may bulge up between the points, from how its normals fan out.
        let fan = |a: usize| (searches[a].normal - searches[(a + 1) % 3].normal).dot(from[a] - from[(a + 1) % 3]);
        let bulge = (0..3).map(fan).fold(0.0, f32::max) / 4.0;
        let nearest = searches[0].body;
        let is_smooth = searches.iter().all(|each| each.body == nearest) && bulge < set.radius.max(0.02 * set.spacing);
        if is_smooth && searches.iter().any(|search| search.bodies_in_reach == 1)
            || triangle.into_iter().any(|corner| scope.motion().is_pinned_to_body(corner as usize))
        {
            return;
        }
        let most = self.0.len() + MAX_PER_TRIANGLE;
        scope.nearby.bodies_in(&Aabb::of(from).padded(reach + set.radius), |body| {
            if !(is_smooth && body == nearest) && self.0.len() < most {
                self.test_body(triangle, from, &scope.nearby.bodies[body as usize], reach, scope);
            }
        });
    }

    fn test_body(&mut self, triangle: [u32; 3], from: [Vec3A; 3], body: &NearbyBody, reach: f32, scope: &Scope) {
        let set = scope.set();
        let local = from.map(|corner| body.collider.to_local(corner));
        let sides = [local[1] - local[0], local[2] - local[0]];
        if sides[0].cross(sides[1]).length() < 1e-4 * set.spacing * set.spacing {
            return;
        }
        let first = self.0.len();
        let margin = reach + set.radius + body.travel;
        body.collider.shape.pieces_in(&Aabb::of(local).padded(margin), |index| {
            let piece = body.collider.shape.piece(index);
            // Over one flat face, the points are the lowest spots.
            let [a, b, c] = local.map(|corner| piece.nearest(corner));
            let is_far = a.distance.max(b.distance).max(c.distance) > margin + set.surface.longest_edge;
            if is_far || a.normal.dot(b.normal).min(a.normal.dot(c.normal)) > 0.9999 {
                return;
            }
            let placement = piece.placement.inverse() * Transform { translation: local[0], ..Transform::IDENTITY };
            let manifold =
                Detector::default().collide(&piece.convex, &Convex::Triangle(sides), &placement, margin, None);
            let normal = body.collider.placement.rotation * (piece.placement.rotation * manifold.normal);
            for point in manifold.points() {
                let position = piece.placement.rotation * point.position;
                let weights = nearest_in_triangle([Vec3A::ZERO, sides[0], sides[1]], position);
                if weights.max_element() < AT_A_CORNER {
                    let near = Nearest { distance: point.separation, normal };
                    self.0.push(BodyContact::new(triangle, weights.into(), near, body, scope));
                }
            }
        });
        if self.0.len() > first + MAX_PER_BODY {
            self.0[first..].sort_by(|a, b| a.plane.first_separation().order(&b.plane.first_separation()));
            self.0.truncate(first + MAX_PER_BODY);
        }
    }
}
