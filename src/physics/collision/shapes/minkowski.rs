//! The best axis between any two convex solids, from the support function of their Minkowski difference B − A.
//!
//! GJK finds it when they are apart, and EPA when they overlap. A resting pair overlaps slightly, and its
//! axis changes little. So given the last axis, B is lifted clear along it and GJK finds the next,
//! which is never worse. That is several times faster than EPA. Most often it ends on the same facet as last time, so
//! that is tried first, at the cost of one support point.

use glam::{Mat3A, Vec3A};

use crate::physics::geometry::{Facet, Separation, Simplex, SupportPoint, epa, gjk};
use crate::physics::math::{Portable, Transform};
use crate::physics::shape::{Convex, Face};

/// B is lifted until it is clear by this fraction of `size`, which is far above GJK's tolerance.
const CLEARANCE: f32 = 0.005;
/// GJK's tolerance as a fraction of `size`: about ten times the rounding of an `f32`.
const TOLERANCE: f32 = 1e-6;
/// Deeper than this fraction of their thickness, the axis nearest the last may be far from the best.
const SHALLOW: f32 = 0.1;
/// A pair whose axis has not settled by then goes on from it in the next step.
const MAX_LIFTS: usize = 6;

/// What the last test of a pair found.
#[derive(Clone, Copy, Default)]
pub(crate) struct Hint {
    /// Its normal, or near it.
    pub axis: Option<Vec3A>,
    pub facet: Option<Facet>,
}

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
        let ((on_a, of_a), (on_b, of_b)) = (self.a.support_vertex(axis), self.b.support_vertex(self.into_b * -axis));
        self.difference([on_a, on_b], [of_a, of_b])
    }

    /// Each point is in its own solid's frame.
    #[inline]
    fn difference(&self, [on_a, on_b]: [Vec3A; 2], vertices: [u8; 2]) -> SupportPoint {
        let on_b = self.b_axes * on_b;
        SupportPoint { point: on_b.as_dvec3() - (on_a + self.a_origin).as_dvec3(), on_b, vertices }
    }

    /// The separation along the normal of a facet that faced along `axis`, if no axis near that is better: the facet is
    /// still on the surface of B − A, and the origin still lies over it.
    pub fn on_facet(&self, [first, second, third]: Facet, axis: Vec3A) -> Option<Separation> {
        let corner = |[a, b]: [u8; 2]| Some(self.difference([self.a.vertex(a)?, self.b.vertex(b)?], [a, b]));
        let corners = [corner(first)?, corner(second)?, corner(third)?];
        let (normal, on_b) = Simplex::over_triangle(&corners)?;
        let normal = normal * normal.dot(axis.as_dvec3()).sign();
        let distance = normal.dot(self.support_against(normal.as_vec3a()).point);
        let holds = normal.dot(corners[0].point) - distance <= f64::from(TOLERANCE * self.size);
        let found = Separation { axis: normal.as_vec3a(), distance: distance as f32, on_b, on_facet: true };
        (holds && self.is_shallow(&found)).then_some(found)
    }

    fn is_shallow(&self, found: &Separation) -> bool {
        found.distance > -SHALLOW * (self.a.thickness() + self.b.thickness()).min(self.size)
    }

    /// The separation of the cores along a given axis.
    pub fn along(&self, axis: Vec3A) -> Separation {
        Separation::along(axis, self.support_against(axis))
    }

    /// The separation of the cores. It may stop at any axis along which the surfaces are over `margin` apart.
    /// Returns the facet that it ended on, too.
    pub fn separation(&self, last_axis: Option<Vec3A>, margin: f32) -> (Separation, Option<Facet>) {
        let mut simplex = Simplex::default();
        let found = self.search(last_axis, margin + self.convex_radius(), &mut simplex);
        (found, simplex.facet().filter(|_| found.distance <= margin + self.convex_radius()))
    }

    fn search(&self, last_axis: Option<Vec3A>, max_distance: f32, simplex: &mut Simplex) -> Separation {
        let refined = last_axis.map(|axis| self.refine(axis, max_distance, simplex));
        if let Some(found) = refined.filter(|found| self.is_shallow(found)) {
            return found;
        }
        let between = self.b_axes * self.b.bounding_sphere().0 - self.a.bounding_sphere().0 - self.a_origin;
        let axis = between.normalize_or(Vec3A::Y);
        let tolerance = TOLERANCE * self.size;
        let support_against = |axis| self.support_against(axis);
        gjk(support_against, (axis, support_against(axis)), max_distance, tolerance, simplex)
            .unwrap_or_else(|| self.refine(epa(support_against, simplex, 10.0 * tolerance), max_distance, simplex))
    }

    /// Finds the best axis near a given one.
    fn refine(&self, mut axis: Vec3A, max_distance: f32, simplex: &mut Simplex) -> Separation {
        let clearance = CLEARANCE * self.size;
        let tolerance = TOLERANCE * self.size;
        let mut lifts = 0;
        loop {
            let first = self.support_against(axis);
            let lift = axis * (clearance - first.point.dot(axis.as_dvec3()) as f32).max(0.0);
            let lifted = |support: SupportPoint| SupportPoint { point: support.point + lift.as_dvec3(), ..support };
            let max_distance = max_distance + lift.length();
            let support_against = |axis| lifted(self.support_against(axis));
            let found = gjk(support_against, (axis, lifted(first)), max_distance, tolerance, simplex);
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
