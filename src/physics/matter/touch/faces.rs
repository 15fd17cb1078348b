//! Triangles against bodies, where a corner or a small body could come between a skin's points.

use glam::{Vec3A, Vec4};

use super::super::parcel::place;
use super::super::skin::{blend, corners};
use super::Touch;
use super::look::{Lookout, POINTS_PER_LOOKOUT, View, Watch};
use crate::physics::collision::{Detector, Nearest, nearest_in_triangle};
use crate::physics::math::{Aabb, Transform};
use crate::physics::proxies::Proxies;
use crate::physics::shape::Convex;

/// A spot with this share of one corner is left to that point's own planes.
const AT_A_CORNER: f32 = 0.97;
/// A triangle keeps this many contacts with one body.
const MAX_TOUCHES: usize = 8;
/// It is tested against no more bodies once it has this many with all of them, as it may if they are in one place.
const MAX_CROWD: usize = 128;

/// The contacts of a run of triangles.
#[derive(Default)]
pub(crate) struct Faces(Vec<Touch<3>>);

impl Faces {
    pub const RUN: usize = 512;

    /// Tests again each triangle that has a point which has just looked around.
    pub fn update(&mut self, triangles: &[[u32; 3]], lookouts: &[Lookout], view: &View) {
        if view.is_first {
            self.0.clear();
        }
        if view.scenery.props.is_empty() || !lookouts.iter().any(|lookout| lookout.any_fresh) {
            return;
        }
        let watch =
            |point: u32| &lookouts[point as usize / POINTS_PER_LOOKOUT].watches[point as usize % POINTS_PER_LOOKOUT];
        let is_fresh = |triangle: [u32; 3]| triangle.into_iter().any(|corner| watch(corner).is_fresh);
        self.0.retain(|touch| !is_fresh(touch.points));
        for &triangle in triangles {
            if triangle.into_iter().all(|corner| watch(corner).sighted > 0) && is_fresh(triangle) {
                self.test(triangle, triangle.map(watch), view);
            }
        }
    }

    fn test(&mut self, triangle: [u32; 3], watches: [&Watch; 3], view: &View) {
        let (parcel, motion) = (view.parcel(), &view.motions[view.own]);
        let from = corners(triangle, &motion.previous);
        let travel = (0..3)
            .map(|corner| from[corner].distance(place(parcel.points[triangle[corner] as usize])))
            .fold(0.0, f32::max);
        let reach = travel + 2.0 * parcel.slack();
        // How far the nearest body may bulge up between the points, from how its normals fan out.
        let bulge = (0..3)
            .map(|a| (watches[a].away - watches[(a + 1) % 3].away).dot(from[a] - from[(a + 1) % 3]))
            .fold(0.0, f32::max)
            / 4.0;
        let nearest = watches[0].prop;
        let is_smooth =
            watches.iter().all(|watch| watch.prop == nearest) && bulge < parcel.radius.max(0.02 * parcel.spacing);
        if is_smooth && watches.iter().any(|watch| watch.sighted == 1)
            || triangle.into_iter().any(|corner| motion.is_moored(corner as usize))
        {
            return;
        }
        let most = self.0.len() + MAX_CROWD;
        view.scenery.props_in(&Aabb::of(from).padded(reach + parcel.radius), |number| {
            if !(is_smooth && number == nearest) && self.0.len() < most {
                self.test_prop(triangle, from, number, reach, view);
            }
        });
    }

    fn test_prop(&mut self, triangle: [u32; 3], from: [Vec3A; 3], number: u32, reach: f32, view: &View) {
        let (prop, parcel, first) = (&view.scenery.props[number as usize], view.parcel(), self.0.len());
        let (local, margin) = (from.map(|corner| prop.solid.to_local(corner)), reach + parcel.radius + prop.travel);
        let sides = [local[1] - local[0], local[2] - local[0]];
        if sides[0].cross(sides[1]).length() < 1e-4 * parcel.spacing * parcel.spacing {
            return;
        }
        prop.solid.shape.pieces_in(&Aabb::of(local).padded(margin), |index| {
            let piece = prop.solid.shape.piece(index);
            // Over one flat face, the points are the lowest spots.
            let [a, b, c] = local.map(|corner| piece.nearest(corner));
            let is_far = a.distance.max(b.distance).max(c.distance) > margin + parcel.skin.longest_edge;
            if is_far || a.normal.dot(b.normal).min(a.normal.dot(c.normal)) > 0.9999 {
                return;
            }
            let placement = piece.placement.inverse() * Transform { translation: local[0], ..Transform::IDENTITY };
            let patch = Detector::default().collide(&piece.convex, &Convex::Triangle(sides), &placement, margin, None);
            let normal = prop.solid.placement.rotation * (piece.placement.rotation * patch.normal);
            for point in patch.points() {
                let weights =
                    nearest_in_triangle([Vec3A::ZERO, sides[0], sides[1]], piece.placement.rotation * point.position);
                if weights.max_element() < AT_A_CORNER {
                    let near = Nearest { distance: point.separation, normal };
                    self.0.push(view.touch(prop, (triangle, weights.to_array()), blend(from, weights), near));
                }
            }
        });
        if self.0.len() > first + MAX_TOUCHES {
            self.0[first..].sort_by(|a, b| a.clasp.first_gap().total_cmp(&b.clasp.first_gap()));
            self.0.truncate(first + MAX_TOUCHES);
        }
    }

    pub fn exchange(&self, points: &mut [Vec4], proxies: &mut Proxies) -> f32 {
        self.0.iter().map(|touch| touch.exchange(points, proxies)).sum()
    }

    pub fn settle(&mut self, points: &mut [Vec4], proxies: &Proxies) {
        self.0.iter().for_each(|touch| touch.brace(points, 0, proxies));
        self.0.iter_mut().for_each(|touch| touch.settle(points, 0, proxies));
    }
}
