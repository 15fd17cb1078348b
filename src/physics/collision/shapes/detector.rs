//! Chooses how two convex solids are tested, and how many points the test gives.

use std::f32::consts::FRAC_PI_8;

use arrayvec::ArrayVec;
use glam::Vec3A;

use super::local_manifold::{LocalManifold, ManifoldPoint};
use super::minkowski::{Hint, MinkowskiDifference};
use super::round::PlacedCapsule;
use super::{box_box, box_round, clip, flat, round, triangle_capsule};
use crate::physics::body::CONTACT_MARGIN;
use crate::physics::geometry::Separation;
use crate::physics::math::{PortableVector, Transform, rotation_by};
use crate::physics::settings::{Detection, ManifoldMethod};
use crate::physics::shape::Convex;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Detector {
    pub detection: Detection,
    pub method: ManifoldMethod,
}

impl Detector {
    /// Finds the points at which `a` and `b` are within `margin` of each other.
    ///
    /// A `hint` is left with the facet that this test found.
    #[inline]
    pub fn collide(
        &self,
        a: &Convex,
        b: &Convex,
        b_in_a: &Transform,
        margin: f32,
        hint: Option<&mut Hint>,
    ) -> LocalManifold {
        let mut manifold = self.query(a, b, b_in_a, margin, hint);
        if self.method == ManifoldMethod::Perturb {
            self.perturb(a, b, b_in_a, margin, &mut manifold);
        }
        manifold
    }

    #[inline]
    fn query(&self, a: &Convex, b: &Convex, b_in_a: &Transform, margin: f32, hint: Option<&mut Hint>) -> LocalManifold {
        let shortcuts = self.detection != Detection::Gjk;
        let all_points = self.method == ManifoldMethod::Clip;
        if shortcuts && let Some(mut manifold) = dedicated(a, b, b_in_a, margin) {
            if !all_points {
                manifold.keep_deepest();
            }
            return manifold;
        }
        let (pair, closest) = find_separation(a, b, b_in_a, margin, hint, shortcuts);
        if all_points {
            clip::full_manifold(&pair, &closest, margin)
        } else {
            clip::single_point(&pair, &closest, margin)
        }
    }

    /// Tilts B a little in four directions. Each time another vertex is the deepest, and joins the manifold.
    fn perturb(&self, a: &Convex, b: &Convex, b_in_a: &Transform, margin: f32, manifold: &mut LocalManifold) {
        let Some(first) = manifold.deepest() else { return };
        if matches!((a, b), (Convex::Sphere { .. }, _) | (_, Convex::Sphere { .. })) {
            return;
        }
        let (center, radius) = b.bounding_sphere();
        let max_lift = margin.min(CONTACT_MARGIN);
        let angle = (0.5 * max_lift / radius.min(a.bounding_sphere().1)).min(FRAC_PI_8);
        let pivot = b_in_a.rotation * center;
        // These are off the axes, so that a square face tilts on to its vertices and not its edges.
        let (u, v) = manifold.normal.perpendiculars();
        let (u, v) = (0.8 * u + 0.6 * v, 0.8 * v - 0.6 * u);
        let mut points = ArrayVec::<ManifoldPoint, 5>::from_iter([first]);
        for axis in [u, v, -u, -v] {
            let tilt = rotation_by(axis * angle);
            let shift = pivot - tilt * pivot;
            let tilted = Transform { rotation: tilt * b_in_a.rotation, translation: b_in_a.translation + shift };
            let found = self.query(a, b, &tilted, margin + max_lift, None);
            if let Some(ManifoldPoint { position, separation }) = found.deepest() {
                let on_a = position - found.normal * separation + shift;
                let core = tilt.conjugate() * (position + found.normal * b.convex_radius());
                let position = core - manifold.normal * b.convex_radius();
                let separation = (position - on_a).dot(manifold.normal).max(first.separation);
                points.extend((separation <= margin).then_some(ManifoldPoint { position, separation }));
            }
        }
        manifold.reduce(&points, f32::INFINITY);
    }
}

/// The axis from A to B along which they are furthest apart, or overlap least.
pub(super) fn best_axis(a: &Convex, b: &Convex, b_in_a: &Transform) -> Vec3A {
    let search = || find_separation(a, b, b_in_a, f32::MAX, None, true).1.axis;
    dedicated(a, b, b_in_a, 0.0).map_or_else(search, |manifold| manifold.normal)
}

/// Runs GJK and EPA on the cores. With `shortcuts`, it first tries the faces of a box or a triangle.
pub(super) fn find_separation<'a>(
    a: &Convex<'a>,
    b: &Convex<'a>,
    b_in_a: &Transform,
    margin: f32,
    hint: Option<&mut Hint>,
    shortcuts: bool,
) -> (MinkowskiDifference<'a>, Separation) {
    let (a, b_in_a) = match *a {
        Convex::Box { half } => {
            let (half, b_in_a) = flat::crop_box(half, b, b_in_a);
            (Convex::Box { half }, b_in_a)
        }
        _ => (*a, *b_in_a),
    };
    let pair = MinkowskiDifference::new(&a, b, &b_in_a);
    let last = hint.as_deref().copied().unwrap_or_default();
    let shortcut = if shortcuts { flat::face_separation(&pair, &b_in_a, margin) } else { Err(None) };
    let (closest, facet) = shortcut.map(|found| (found, None)).unwrap_or_else(|face| {
        let beats_face = |found: &Separation| face.is_none_or(|face| found.distance >= face.distance);
        let kept = last.facet.zip(last.axis).and_then(|(facet, axis)| pair.on_facet(facet, axis));
        kept.filter(beats_face).map(|found| (found, last.facet)).unwrap_or_else(|| {
            let last_axis = last.axis.map(|axis| axis.normalize_or(Vec3A::Y));
            let face = face.filter(|face| last_axis.is_none_or(|axis| face.distance > pair.along(axis).distance));
            pair.separation(face.map(|face| face.axis).or(last_axis), margin)
        })
    });
    if let Some(hint) = hint {
        hint.facet = facet;
    }
    (pair, closest)
}

/// Runs the routine that is written for this pair of solids, if there is one.
#[inline]
pub(super) fn dedicated(a: &Convex, b: &Convex, b_in_a: &Transform, margin: f32) -> Option<LocalManifold> {
    use Convex::{Box, Capsule, Cylinder, Sphere};
    let mut manifold = match (a, b) {
        (Sphere { .. }, Capsule { .. } | Box { .. } | Cylinder { .. }) | (Capsule { .. }, Box { .. }) => {
            in_order(b, a, &b_in_a.inverse(), margin)?.flipped(b_in_a)
        }
        _ => in_order(a, b, b_in_a, margin)?,
    };
    manifold.rolling_radius = if manifold.normal_on_b { a.convex_radius() } else { b.convex_radius() };
    Some(manifold)
}

fn in_order(a: &Convex, b: &Convex, b_in_a: &Transform, margin: f32) -> Option<LocalManifold> {
    use Convex::{Box, Capsule, Cylinder, Sphere, Triangle};
    let center = b_in_a.translation;
    Some(match *b {
        Sphere { radius: radius_b } => match *a {
            Sphere { radius } => round::capsule_sphere(radius, 0.0, radius_b, center, margin),
            Capsule { radius, half_length } => round::capsule_sphere(radius, half_length, radius_b, center, margin),
            Cylinder { radius, half_length } => round::cylinder_sphere(radius, half_length, radius_b, center, margin),
            Box { half } => box_round::box_sphere(half, radius_b, center, margin),
            Triangle(edges) => flat::triangle_sphere(edges, radius_b, center, margin),
            _ => return None,
        },
        Capsule { radius, half_length } => {
            let b = PlacedCapsule { center, axis: b_in_a.rotation * Vec3A::Y, radius, half_length };
            match *a {
                Capsule { radius, half_length } => round::capsule_capsule(radius, half_length, &b, margin),
                Box { half } => box_round::box_capsule(half, &b, margin),
                Triangle(edges) => triangle_capsule::triangle_capsule(edges, &b, margin)?,
                _ => return None,
            }
        }
        Box { half: half_b } => match *a {
            Box { half } => box_box::box_box(half, half_b, b_in_a, margin),
            _ => return None,
        },
        _ => return None,
    })
}
