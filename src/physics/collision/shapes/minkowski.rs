//! The best axis between any two convex solids, from the support function of their Minkowski difference B − A.
//!
//! GJK finds it when they are apart, and EPA when they overlap. A resting pair overlaps slightly, and its
//! axis changes little. So given the last axis, B is lifted clear along it and GJK finds the next,
//! which is never worse. That is several times faster than EPA.

use glam::{Mat3A, Vec3A};

use crate::physics::geometry::{Separation, Simplex, SupportPoint, epa, gjk};
use crate::physics::math::Transform;
use crate::physics::shape::{Convex, Face};

/// B is lifted until it is clear by this fraction of `size`, which is far above GJK's tolerance.
const CLEARANCE: f32 = 0.005;
/// GJK's tolerance as a fraction of `size`: about ten times the rounding of an `f32`.
const TOLERANCE: f32 = 1e-6;
/// Deeper than this fraction of their thickness, the axis nearest the last may be far from the best.
const SHALLOW: f32 = 0.1;
/// A pair whose axis has not settled by then goes on from it in the next step.
const MAX_LIFTS: usize = 6;

/// Two solids in A's axes, measured from B's origin.
pub(super) struct MinkowskiDifference<'a> {
    pub a: Convex<'a>,
    pub b: Convex<'a>,
    a_origin: Vec3A,
    b_axes: Mat3A,
    into_b: Mat3A,
    /// The bounding radius of the smaller solid, in metres.
    pub size: f32,
}

impl<'a> MinkowskiDifference<'a> {
    pub fn new(a: &Convex<'a>, b: &Convex<'a>, b_in_a: &Transform) -> Self {
        let b_axes = Mat3A::from_quat(b_in_a.rotation);
        let size = a.bounding_sphere().1.min(b.bounding_sphere().1);
        Self { a: *a, b: *b, a_origin: -b_in_a.translation, b_axes, into_b: b_axes.transpose(), size }
    }

    pub fn convex_radius(&self) -> f32 {
        self.a.convex_radius() + self.b.convex_radius()
    }

    /// The origin and Y axis of A or of B.
    pub fn axis_of(&self, b: bool) -> (Vec3A, Vec3A) {
        if b { (Vec3A::ZERO, self.b_axes.y_axis) } else { (self.a_origin, Vec3A::Y) }
    }

    pub fn face_of_a(&self, axis: Vec3A, face: &mut Face) {
        self.a.support_face(axis, face);
        if matches!(self.a, Convex::Cylinder { .. }) {
            let (center, radius) = self.b.bounding_sphere();
            face.follow_rim(&self.a, (self.b_axes * center - self.a_origin, radius));
        }
        face.vertices.iter_mut().for_each(|vertex| *vertex += self.a_origin);
    }

    pub fn face_of_b(&self, axis: Vec3A, face: &mut Face) {
        self.b.support_face(self.into_b * -axis, face);
        if matches!(self.b, Convex::Cylinder { .. }) {
            let (center, radius) = self.a.bounding_sphere();
            face.follow_rim(&self.b, (self.into_b * (center + self.a_origin), radius));
        }
        face.transform(&self.b_axes, Vec3A::ZERO);
    }

    /// If B is a hull, its vertices that lie below a height along an axis.
    pub fn vertices_of_b_below(&self, axis: Vec3A, height: f32) -> impl Iterator<Item = Vec3A> {
        let vertices = if let Convex::Hull(hull) = self.b { hull.vertices() } else { &[] };
        let direction = self.into_b * axis;
        let low = vertices.iter().map(|&vertex| Vec3A::from(vertex)).filter(move |it| it.dot(direction) < height);
        low.map(|vertex| self.b_axes * vertex)
    }

    /// The support point of B − A along `-axis`, for the cores.
    #[inline]
    fn support_against(&self, axis: Vec3A) -> SupportPoint {
        let on_b = self.b_axes * self.b.support(self.into_b * -axis);
        SupportPoint { point: on_b.as_dvec3() - (self.a.support(axis) + self.a_origin).as_dvec3(), on_b }
    }

    /// The separation of the cores along a given axis.
    pub fn along(&self, axis: Vec3A) -> Separation {
        Separation::along(axis, self.support_against(axis))
    }

    /// The separation of the cores. It may stop at any axis along which the surfaces are over `margin` apart.
    pub fn separation(&self, last_axis: Option<Vec3A>, margin: f32) -> Separation {
        let max_distance = margin + self.convex_radius();
        let shallow = -SHALLOW * (self.a.thickness() + self.b.thickness()).min(self.size);
        let refined = last_axis.map(|axis| self.refine(axis, max_distance));
        if let Some(found) = refined.filter(|found| found.distance > shallow) {
            return found;
        }
        let between = self.b_axes * self.b.bounding_sphere().0 - self.a.bounding_sphere().0 - self.a_origin;
        let axis = between.normalize_or(Vec3A::Y);
        let tolerance = TOLERANCE * self.size;
        let support_against = |axis| self.support_against(axis);
        let mut simplex = Simplex::default();
        gjk(support_against, (axis, support_against(axis)), max_distance, tolerance, &mut simplex)
            .unwrap_or_else(|| self.refine(epa(support_against, &simplex, 10.0 * tolerance), max_distance))
    }

    /// Finds the best axis near a given one.
    fn refine(&self, mut axis: Vec3A, max_distance: f32) -> Separation {
        let clearance = CLEARANCE * self.size;
        let tolerance = TOLERANCE * self.size;
        let mut lifts = 0;
        let mut simplex = Simplex::default();
        loop {
            let first = self.support_against(axis);
            let lift = axis * (clearance - first.point.dot(axis.as_dvec3()) as f32).max(0.0);
            let lifted = |support: SupportPoint| SupportPoint { point: support.point + lift.as_dvec3(), ..support };
            let max_distance = max_distance + lift.length();
            let support_against = |axis| lifted(self.support_against(axis));
            let found = gjk(support_against, (axis, lifted(first)), max_distance, tolerance, &mut simplex);
            let Some(found) = found else { return self.along(axis) };
            lifts += 1;
            // A sideways part of the lift moves B to a position that may have another answer.
            let settled = lift.cross(found.axis).length() < 0.1 * clearance;
            if settled || found.distance > max_distance || lifts == MAX_LIFTS {
                return Separation { distance: found.distance - lift.dot(found.axis), ..found };
            }
            axis = found.axis;
        }
    }
}
