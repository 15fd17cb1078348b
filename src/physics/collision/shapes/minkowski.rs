//! The best axis between any two convex solids, from their support functions alone.
//!
//! GJK finds it when they are apart, and EPA when they overlap. A resting pair overlaps slightly, and its
//! axis changes little. So given the last axis, B is lifted clear along it and GJK finds the next,
//! which is never worse. That is several times faster than EPA.

use glam::{Mat3A, Vec3A};

use crate::physics::geometry::{Separation, Simplex, SupportPoint, epa, gjk};
use crate::physics::math::Transform;
use crate::physics::shape::{Convex, Face};

/// B is lifted until the gap is this share of the smaller solid's radius.
const CLEARANCE_SHARE: f32 = 0.005;
const TOLERANCE_SHARE: f32 = 1e-6;
/// Deeper than this share of their thickness, the axis nearest the last may be far from the best.
const SHALLOW_SHARE: f32 = 0.1;
const MAX_LIFTS: usize = 6;

/// Two solids in A's axes, measured from B's origin.
pub(super) struct MinkowskiDifference<'a> {
    pub a: Convex<'a>,
    pub b: Convex<'a>,
    a_origin: Vec3A,
    b_axes: Mat3A,
    into_b: Mat3A,
    /// The radius of the smaller.
    pub size: f32,
}

impl<'a> MinkowskiDifference<'a> {
    pub fn new(a: &Convex<'a>, b: &Convex<'a>, b_in_a: &Transform) -> Self {
        let b_axes = Mat3A::from_quat(b_in_a.rotation);
        let size = a.ball().1.min(b.ball().1);
        Self { a: *a, b: *b, a_origin: -b_in_a.translation, b_axes, into_b: b_axes.transpose(), size }
    }

    pub fn rounding(&self) -> f32 {
        self.a.rounding() + self.b.rounding()
    }

    /// The origin and Y axis of A or of B.
    pub fn axis_of(&self, b: bool) -> (Vec3A, Vec3A) {
        if b { (Vec3A::ZERO, self.b_axes.y_axis) } else { (self.a_origin, Vec3A::Y) }
    }

    pub fn face_of_a(&self, axis: Vec3A, face: &mut Face) {
        self.a.face(axis, face);
        face.corners.iter_mut().for_each(|corner| *corner += self.a_origin);
    }

    pub fn face_of_b(&self, axis: Vec3A, face: &mut Face) {
        self.b.face(self.into_b * -axis, face);
        face.place(&self.b_axes, Vec3A::ZERO);
    }

    /// The point of B − A that is lowest along an axis, for the cores.
    #[inline]
    fn lowest(&self, axis: Vec3A) -> SupportPoint {
        let on_b = self.b_axes * self.b.support(self.into_b * -axis);
        SupportPoint { point: on_b.as_dvec3() - (self.a.support(axis) + self.a_origin).as_dvec3(), on_b }
    }

    /// How the cores lie along a given axis.
    pub fn along(&self, axis: Vec3A) -> Separation {
        let SupportPoint { point, on_b } = self.lowest(axis);
        Separation { axis, gap: point.dot(axis.as_dvec3()) as f32, on_b, on_facet: false }
    }

    /// Between the cores. It may stop at any axis along which the surfaces are over `margin` apart.
    pub fn approach(&self, last_axis: Option<Vec3A>, margin: f32) -> Separation {
        let enough = margin + self.rounding();
        let shallow = -SHALLOW_SHARE * (self.a.thickness() + self.b.thickness()).min(self.size);
        if let Some(approach) = last_axis.map(|axis| self.improve(axis, enough)).filter(|found| found.gap > shallow) {
            return approach;
        }
        let between = self.b_axes * self.b.ball().0 - self.a.ball().0 - self.a_origin;
        let axis = between.normalize_or(Vec3A::Y);
        let tolerance = TOLERANCE_SHARE * self.size;
        let lowest = |axis| self.lowest(axis);
        let mut simplex = Simplex::default();
        gjk(lowest, (axis, lowest(axis)), enough, tolerance, &mut simplex)
            .unwrap_or_else(|| self.improve(epa(lowest, &simplex, 10.0 * tolerance), enough))
    }

    /// The best axis near a given one.
    fn improve(&self, mut axis: Vec3A, enough: f32) -> Separation {
        let clearance = CLEARANCE_SHARE * self.size;
        let mut lifts = 0;
        let mut simplex = Simplex::default();
        loop {
            let first = self.lowest(axis);
            let lift = axis * (clearance - first.point.dot(axis.as_dvec3()) as f32).max(0.0);
            let lifted = |corner: SupportPoint| SupportPoint { point: corner.point + lift.as_dvec3(), ..corner };
            let enough = enough + lift.length();
            let tolerance = TOLERANCE_SHARE * self.size;
            let lowest = |axis| lifted(self.lowest(axis));
            let Some(found) = gjk(lowest, (axis, lifted(first)), enough, tolerance, &mut simplex) else {
                return self.along(axis);
            };
            lifts += 1;
            // A sideways part of the lift moves B to a place that may have another answer.
            let settled = lift.cross(found.axis).length() < 0.1 * clearance;
            if settled || found.gap > enough || lifts == MAX_LIFTS {
                return Separation { gap: found.gap - lift.dot(found.axis), ..found };
            }
            axis = found.axis;
        }
    }
}
