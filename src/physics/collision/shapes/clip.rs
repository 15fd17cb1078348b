//! Turns an axis into a manifold, by clipping the support faces of two convex solids.
//!
//! The face that is better aligned with the normal n is the reference face, and the other is the incident face.
//!
//! ```text
//! keep p where (p − b)·((b − a) × n) ≤ 0     p: an incident point; a, b: the ends of each reference edge
//! separation = (p − a)·m / (n·m) − r         m: the reference face's normal; r: the incident convex radius
//! ```

use arrayvec::ArrayVec;
use glam::Vec3A;

use super::local_manifold::{LocalManifold, ManifoldPoint};
use super::minkowski::MinkowskiDifference;
use crate::physics::geometry::{ClipPolygon, Separation};
use crate::physics::shape::{Convex, Face, MAX_FACE_VERTICES};

/// Above this cosine between its normal and the axis (0.26°), A's face is the reference with no look at B's.
const ALIGNED: f32 = 0.99999;
/// Above this cosine (1.8°), the reference face's normal replaces the axis, which makes the contact a flat one.
pub(super) const FLUSH: f32 = 0.9995;
/// Below this cosine (18°), the contact is between edges, and the faces are not clipped.
pub(super) const OBLIQUE: f32 = 0.95;
/// Edges are parallel enough to touch along a line if the sine of their angle is under this (5.7°).
pub(super) const PARALLEL: f32 = 0.1;

/// Each side plane can add a vertex to the incident face, and the witness point may join them.
const MAX_POINTS: usize = 2 * MAX_FACE_VERTICES + 1;
type Points = ArrayVec<ManifoldPoint, MAX_POINTS>;

/// A vertex within this distance of a side plane is not clipped, or rounding alone would split it in two.
pub(super) fn clip_tolerance(size: f32) -> f32 {
    1e-3 * size.min(0.5)
}

/// The two faces, once one has been chosen to clip the other.
#[derive(Default)]
struct Faces {
    a: Face,
    b: Face,
    reference_is_b: bool,
    /// The cosine between the reference face's normal and the axis; zero if neither is a polygon.
    alignment: f32,
}

impl Faces {
    /// Chooses the reference face. Returns its normal if its `alignment` is over `flush`, and otherwise the axis.
    fn find(&mut self, pair: &MinkowskiDifference, axis: Vec3A, flush: f32) -> Vec3A {
        pair.face_of_a(axis, &mut self.a);
        self.alignment = self.a.normal.dot(axis);
        if self.alignment > ALIGNED {
            pair.face_of_b(self.a.normal, &mut self.b);
            return self.a.normal;
        }
        pair.face_of_b(axis, &mut self.b);
        self.reference_is_b = -self.b.normal.dot(axis) > self.alignment;
        self.alignment = self.alignment.max(-self.b.normal.dot(axis));
        if self.alignment <= flush {
            return axis;
        }
        // A cylinder's face depends on the exact normal.
        let normal = if self.reference_is_b { -self.b.normal } else { self.a.normal };
        match (self.reference_is_b, pair.a, pair.b) {
            (true, Convex::Cylinder { .. }, _) => pair.face_of_a(normal, &mut self.a),
            (false, _, Convex::Cylinder { .. }) => pair.face_of_b(normal, &mut self.b),
            _ => {}
        }
        normal
    }

    fn incident(&self) -> &Face {
        if self.reference_is_b { &self.a } else { &self.b }
    }

    /// Gives its points to a manifold that has only a normal and a separation.
    fn fill(
        &self,
        pair: &MinkowskiDifference,
        mut manifold: LocalManifold,
        points: &[ManifoldPoint],
        margin: f32,
    ) -> LocalManifold {
        manifold.normal_on_b = self.reference_is_b;
        manifold.rolling_radius = self.incident().rolling_radius;
        manifold.fill_with_supports(points, margin);
        if manifold.rolling_radius > self.incident().convex_radius {
            // A cylinder rolls on its axis. A point the least bit to one side would set it rolling.
            let (origin, axis) = pair.axis_of(!self.reference_is_b);
            let LocalManifold { normal, rolling_radius: radius, .. } = manifold;
            manifold.change_points(|point| {
                let to_core = normal * if self.reference_is_b { -point.separation - radius } else { radius };
                let offset = point.position + to_core - origin;
                point.position -= offset.reject_from_normalized(axis).reject_from_normalized(normal);
            });
        }
        manifold
    }

    /// Keeps the part of the incident face that lies over the reference face, looking along the normal.
    fn clip(&self, normal: Vec3A, tolerance: f32, margin: f32, points: &mut Points) {
        let (reference, outward) = if self.reference_is_b { (&self.b, -normal) } else { (&self.a, normal) };
        let mut polygon = ClipPolygon::<{ MAX_POINTS - 1 }>::default();
        polygon.extend(&self.incident().vertices);
        let mut from = reference.vertices[reference.vertices.len() - 1];
        for &to in &reference.vertices {
            let side_normal = (to - from).cross(outward);
            let height = |vertex: &Vec3A| vertex.dot(side_normal) - side_normal.dot(to);
            let heights = polygon.vertices().iter().map(height);
            let highest = heights.fold(0.0, |most, next| if next > most { next } else { most });
            if highest * highest > tolerance * tolerance * side_normal.length_squared() {
                polygon.clip(height);
            }
            from = to;
        }
        let slant = reference.normal / reference.normal.dot(outward);
        let radius = self.incident().convex_radius;
        for &vertex in polygon.vertices() {
            let height = (vertex - from).dot(slant);
            if height - radius <= margin {
                let position = if self.reference_is_b { vertex + normal * height } else { vertex - normal * radius };
                points.push(ManifoldPoint { position, separation: height - radius });
            }
        }
    }

    /// Adds the vertices of a hull B that are just off A's face. Unseen, such a foot would sink in and be pushed out
    /// again, and the hull would rock for ever.
    fn add_feet(
        &mut self,
        pair: &MinkowskiDifference,
        normal: Vec3A,
        tolerance: f32,
        margin: f32,
        points: &mut Points,
    ) {
        let Convex::Hull(_) = pair.b else { return };
        let keep_best = |points: &mut Points| {
            let mut best = LocalManifold::new(normal, 0.0);
            best.fill_with_supports(points, margin);
            *points = best.points().collect();
        };
        let on_face = self.b.vertices.clone();
        let is_new = |foot: &Vec3A| on_face.iter().all(|known| !known.abs_diff_eq(*foot, 0.1 * tolerance));
        for foot in pair.vertices_of_b_below(normal, self.a.vertices[0].dot(normal) + 0.5 * margin).filter(is_new) {
            if points.remaining_capacity() < 2 {
                keep_best(points);
            }
            self.b.vertices = ArrayVec::from_iter([foot]);
            self.clip(normal, tolerance, margin, points);
        }
        keep_best(points);
    }

    /// Finds the two ends of the interval along which nearly parallel edges touch.
    fn clip_edges(&self, normal: Vec3A, margin: f32, points: &mut Points) {
        let [start, end] = self.a.support_edge(normal);
        let [from, to] = self.b.support_edge(-normal);
        let (Some(along), Some(other)) = ((end - start).try_normalize(), (to - from).try_normalize()) else { return };
        if along.cross(other).length() > PARALLEL {
            return;
        }
        let max_offset = 0.25 * (self.a.rolling_radius + self.b.rolling_radius) + 0.1 * margin;
        let [from_t, to_t] = [from, to].map(|point| (point - start).dot(along));
        for t in [from_t, to_t].map(|t| t.clamp(0.0, start.distance(end))) {
            let on_b = from.lerp(to, ((t - from_t) / (to_t - from_t)).clamp(0.0, 1.0));
            let offset = on_b - start - along * t;
            let separation = offset.dot(normal) - self.a.convex_radius - self.b.convex_radius;
            if separation <= margin && offset.cross(normal).length() <= max_offset {
                points.push(ManifoldPoint { position: on_b - normal * self.b.convex_radius, separation });
            }
        }
    }
}

/// GJK's or EPA's witness point, moved from the core to the surface.
fn witness_point(pair: &MinkowskiDifference, closest: &Separation) -> ManifoldPoint {
    let position = closest.on_b - closest.axis * pair.b.convex_radius();
    ManifoldPoint { position, separation: closest.distance - pair.convex_radius() }
}

pub(super) fn single_point(pair: &MinkowskiDifference, closest: &Separation, margin: f32) -> LocalManifold {
    let mut manifold = LocalManifold::single(closest.axis, witness_point(pair, closest), margin);
    manifold.normal_on_b = pair.a.convex_radius() > pair.b.convex_radius();
    manifold.rolling_radius = pair.a.convex_radius().max(pair.b.convex_radius());
    manifold
}

pub(super) fn full_manifold(pair: &MinkowskiDifference, closest: &Separation, margin: f32) -> LocalManifold {
    let witness = witness_point(pair, closest);
    if witness.separation > margin {
        return LocalManifold::new(closest.axis, witness.separation);
    }
    if let (Convex::Sphere { .. }, other) | (other, Convex::Sphere { .. }) = (pair.a, pair.b) {
        let flat = closest.on_facet && !matches!(other, Convex::Cylinder { .. });
        return single_point(pair, closest, margin).on_face(flat);
    }
    let mut faces = Faces::default();
    let mut points = Points::new();
    let tolerance = clip_tolerance(pair.size);
    let normal = faces.find(pair, closest.axis, FLUSH);
    let flat = faces.alignment > FLUSH;
    if flat || (faces.alignment > OBLIQUE && faces.incident().vertices.len() > 2) {
        faces.clip(normal, tolerance, margin, &mut points);
    } else {
        faces.clip_edges(normal, margin, &mut points);
    }
    if points.is_empty() {
        return faces.fill(pair, LocalManifold::new(closest.axis, witness.separation), &[witness], margin);
    }
    if flat && !faces.reference_is_b && !matches!(pair.a, Convex::Hull(_)) {
        faces.add_feet(pair, normal, tolerance, margin, &mut points);
    }
    if points.iter().all(|point| point.separation > witness.separation + tolerance) {
        points.push(witness);
    }
    faces.fill(pair, LocalManifold::new(normal, witness.separation).on_face(flat), &points, margin)
}

/// Clips on whichever solid's face is best aligned with `axis`, whether or not that is the best axis.
pub(super) fn manifold_on_face(pair: &MinkowskiDifference, axis: Vec3A, margin: f32) -> Option<LocalManifold> {
    let mut faces = Faces::default();
    let mut points = Points::new();
    let normal = faces.find(pair, axis, 0.0);
    (faces.alignment > 0.0).then(|| {
        faces.clip(normal, clip_tolerance(pair.size), margin, &mut points);
        let separation = points.iter().map(|point| point.separation).fold(margin, f32::min);
        faces.fill(pair, LocalManifold::new(normal, separation).on_face(true), &points, margin)
    })
}
