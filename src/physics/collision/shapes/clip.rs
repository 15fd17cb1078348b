//! Turns an axis into a patch, by clipping the faces that two convex solids show each other.

use arrayvec::ArrayVec;
use glam::Vec3A;

use super::local_manifold::{LocalManifold, ManifoldPoint};
use super::minkowski::MinkowskiDifference;
use crate::physics::geometry::{ClipPolygon, Separation};
use crate::physics::shape::{Convex, Face, MAX_FACE_CORNERS};

/// Cosines between a face's normal and the axis. A's face is taken without a look at B's above the
/// first, the face's normal replaces the axis above the second, and below the third it is not clipped.
const SQUARE_ON: f32 = 0.99999;
pub(super) const FLUSH: f32 = 0.9995;
const OBLIQUE: f32 = 0.95;
/// Edges whose sine is under this can touch along a line.
pub(super) const PARALLEL: f32 = 0.1;

const MAX_POINTS: usize = 2 * MAX_FACE_CORNERS + 1;
type Points = ArrayVec<ManifoldPoint, MAX_POINTS>;

/// The two faces, once one has been chosen to clip the other.
#[derive(Default)]
struct Faces {
    a: Face,
    b: Face,
    reference_is_b: bool,
    /// The cosine between the reference face's normal and the axis; zero if neither is a polygon.
    facing: f32,
}

impl Faces {
    /// Returns the normal: that of the reference face if it faces the axis by more than `flush`.
    fn find(&mut self, couple: &MinkowskiDifference, axis: Vec3A, flush: f32) -> Vec3A {
        couple.face_of_a(axis, &mut self.a);
        self.facing = self.a.normal.dot(axis);
        if self.facing > SQUARE_ON {
            couple.face_of_b(self.a.normal, &mut self.b);
            return self.a.normal;
        }
        couple.face_of_b(axis, &mut self.b);
        self.reference_is_b = -self.b.normal.dot(axis) > self.facing;
        self.facing = self.facing.max(-self.b.normal.dot(axis));
        if self.facing <= flush {
            return axis;
        }
        // A cylinder's face depends on the exact normal.
        let normal = if self.reference_is_b { -self.b.normal } else { self.a.normal };
        match (self.reference_is_b, couple.a, couple.b) {
            (true, Convex::Cylinder { .. }, _) => couple.face_of_a(normal, &mut self.a),
            (false, _, Convex::Cylinder { .. }) => couple.face_of_b(normal, &mut self.b),
            _ => {}
        }
        normal
    }

    fn incident(&self) -> &Face {
        if self.reference_is_b { &self.a } else { &self.b }
    }

    fn patch(
        &self,
        couple: &MinkowskiDifference,
        normal: Vec3A,
        separation: f32,
        flat: bool,
        points: &[ManifoldPoint],
    ) -> LocalManifold {
        let mut patch = LocalManifold::new(normal, separation).on_face(flat);
        (patch.normal_on_b, patch.rounding) = (self.reference_is_b, self.incident().roll_radius);
        patch.fill_from(points);
        if patch.rounding > self.incident().rounding {
            // A cylinder rolls on its axis. A point the least bit to one side would set it rolling.
            let (origin, axis) = couple.axis_of(!self.reference_is_b);
            let radius = patch.rounding;
            for point in patch.points_mut() {
                let to_core = normal * if self.reference_is_b { -point.separation - radius } else { radius };
                point.position -=
                    (point.position + to_core - origin).reject_from_normalized(axis).reject_from_normalized(normal);
            }
        }
        patch
    }

    /// Keeps the part of the incident face that lies over the reference face, looking along the normal.
    fn clip(&self, normal: Vec3A, slack: f32, margin: f32, points: &mut Points) {
        let (reference, outward) = if self.reference_is_b { (&self.b, -normal) } else { (&self.a, normal) };
        let mut outline = ClipPolygon::<{ MAX_POINTS - 1 }>::default();
        outline.extend(&self.incident().corners);
        let mut from = reference.corners[reference.corners.len() - 1];
        for &to in &reference.corners {
            let wall = (to - from).cross(outward);
            let height = |corner: &Vec3A| corner.dot(wall) - wall.dot(to);
            let highest =
                outline.corners().iter().map(height).fold(0.0, |most, next| if next > most { next } else { most });
            if highest * highest > slack * slack * wall.length_squared() {
                outline.cut(height);
            }
            from = to;
        }
        let slant = reference.normal / reference.normal.dot(outward);
        let rounding = self.incident().rounding;
        for &corner in outline.corners() {
            let height = (corner - from).dot(slant);
            if height - rounding <= margin {
                let position = if self.reference_is_b { corner + normal * height } else { corner - normal * rounding };
                points.push(ManifoldPoint { position, separation: height - rounding });
            }
        }
    }

    /// The two ends of the stretch along which nearly parallel edges touch.
    fn overlap_edges(&self, normal: Vec3A, margin: f32, points: &mut Points) {
        let [start, end] = self.a.leading_edge(normal);
        let [from, to] = self.b.leading_edge(-normal);
        let (Some(along), Some(other)) = ((end - start).try_normalize(), (to - from).try_normalize()) else { return };
        if along.cross(other).length() > PARALLEL {
            return;
        }
        let leeway = 0.25 * (self.a.roll_radius + self.b.roll_radius) + 0.1 * margin;
        let (from_place, to_place) = ((from - start).dot(along), (to - start).dot(along));
        for place in [from_place, to_place].map(|place| place.clamp(0.0, start.distance(end))) {
            let on_b = from.lerp(to, ((place - from_place) / (to_place - from_place)).clamp(0.0, 1.0));
            let offset = on_b - start - along * place;
            let separation = offset.dot(normal) - self.a.rounding - self.b.rounding;
            if separation <= margin && offset.cross(normal).length() <= leeway {
                points.push(ManifoldPoint { position: on_b - normal * self.b.rounding, separation });
            }
        }
    }
}

/// The one point that an approach gives.
fn nearest_point(couple: &MinkowskiDifference, approach: &Separation) -> ManifoldPoint {
    ManifoldPoint {
        position: approach.on_b - approach.axis * couple.b.rounding(),
        separation: approach.gap - couple.rounding(),
    }
}

pub(super) fn single_point(couple: &MinkowskiDifference, approach: &Separation, margin: f32) -> LocalManifold {
    let mut patch = LocalManifold::single(approach.axis, nearest_point(couple, approach), margin);
    patch.normal_on_b = couple.a.rounding() > couple.b.rounding();
    patch.rounding = if patch.normal_on_b { couple.a.rounding() } else { couple.b.rounding() };
    patch
}

pub(super) fn full_patch(couple: &MinkowskiDifference, approach: &Separation, margin: f32) -> LocalManifold {
    let nearest = nearest_point(couple, approach);
    if nearest.separation > margin {
        return LocalManifold::new(approach.axis, nearest.separation);
    }
    if let (Convex::Sphere { .. }, other) | (other, Convex::Sphere { .. }) = (couple.a, couple.b) {
        let flat = approach.on_facet && !matches!(other, Convex::Cylinder { .. });
        return single_point(couple, approach, margin).on_face(flat);
    }
    let mut faces = Faces::default();
    let mut points = Points::new();
    let slack = 1e-3 * couple.size.min(0.5);
    let normal = faces.find(couple, approach.axis, FLUSH);
    let flat = faces.facing > FLUSH;
    if flat || (faces.facing > OBLIQUE && faces.incident().corners.len() > 2) {
        faces.clip(normal, slack, margin, &mut points);
    } else {
        faces.overlap_edges(normal, margin, &mut points);
    }
    if points.is_empty() {
        return faces.patch(couple, approach.axis, nearest.separation, false, &[nearest]);
    }
    if points.iter().all(|point| point.separation > nearest.separation + slack) {
        points.push(nearest);
    }
    faces.patch(couple, normal, nearest.separation, flat, &points)
}

/// The patch on whichever solid's face is squarest to `axis`, whether or not that is the best axis.
pub(super) fn patch_on_face(couple: &MinkowskiDifference, axis: Vec3A, margin: f32) -> Option<LocalManifold> {
    let mut faces = Faces::default();
    let mut points = Points::new();
    let normal = faces.find(couple, axis, 0.0);
    (faces.facing > 0.0).then(|| {
        faces.clip(normal, 1e-3 * couple.size.min(0.5), margin, &mut points);
        faces.patch(couple, normal, points.iter().map(|point| point.separation).fold(margin, f32::min), true, &points)
    })
}
