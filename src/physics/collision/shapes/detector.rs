//! Chooses how two convex solids are tested, and how many points the test gives.

use std::f32::consts::FRAC_PI_8;

use arrayvec::ArrayVec;
use glam::Vec3A;

use super::local_manifold::{LocalManifold, ManifoldPoint};
use super::{approach, clip, dedicated};
use crate::physics::body::CONTACT_MARGIN;
use crate::physics::math::{Transform, rotation_by};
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
    /// `last_axis` is the normal that the last test of this pair gave, or near it.
    #[inline]
    pub fn collide(
        &self,
        a: &Convex,
        b: &Convex,
        b_in_a: &Transform,
        margin: f32,
        last_axis: Option<Vec3A>,
    ) -> LocalManifold {
        let mut patch = self.query(a, b, b_in_a, margin, last_axis);
        if self.method == ManifoldMethod::Perturb {
            self.perturb(a, b, b_in_a, margin, &mut patch);
        }
        patch
    }

    #[inline]
    fn query(
        &self,
        a: &Convex,
        b: &Convex,
        b_in_a: &Transform,
        margin: f32,
        last_axis: Option<Vec3A>,
    ) -> LocalManifold {
        let shortcuts = self.detection != Detection::Gjk;
        let all_points = self.method == ManifoldMethod::Clip;
        if shortcuts && let Some(mut patch) = dedicated(a, b, b_in_a, margin) {
            if !all_points {
                patch.keep_deepest();
            }
            return patch;
        }
        let (couple, approach) = approach(a, b, b_in_a, margin, last_axis, shortcuts);
        if all_points {
            clip::full_patch(&couple, &approach, margin)
        } else {
            clip::single_point(&couple, &approach, margin)
        }
    }

    /// Tips B a little in four directions. Each time another corner is the deepest, and joins the patch.
    fn perturb(&self, a: &Convex, b: &Convex, b_in_a: &Transform, margin: f32, patch: &mut LocalManifold) {
        let Some(first) = patch.deepest() else { return };
        if matches!((a, b), (Convex::Sphere { .. }, _) | (_, Convex::Sphere { .. })) {
            return;
        }
        let (center, radius) = b.ball();
        let tip = margin.min(CONTACT_MARGIN);
        let angle = (0.5 * tip / radius.min(a.ball().1)).min(FRAC_PI_8);
        let pivot = b_in_a.rotation * center;
        // Off the axes, so that a square face tips on to its corners and not its sides.
        let (u, v) = patch.normal.any_orthonormal_pair();
        let (u, v) = (0.8 * u + 0.6 * v, 0.8 * v - 0.6 * u);
        let mut points = ArrayVec::<ManifoldPoint, 5>::from_iter([first]);
        for axis in [u, v, -u, -v] {
            let turn = rotation_by(axis * angle);
            let shift = pivot - turn * pivot;
            let tipped = Transform { rotation: turn * b_in_a.rotation, translation: b_in_a.translation + shift };
            let found = self.query(a, b, &tipped, margin + tip, None);
            if let Some(ManifoldPoint { position, separation }) = found.deepest() {
                let on_a = position - found.normal * separation + shift;
                let core = turn.conjugate() * (position + found.normal * b.rounding());
                let position = core - patch.normal * b.rounding();
                let separation = (position - on_a).dot(patch.normal).max(first.separation);
                points.extend((separation <= margin).then_some(ManifoldPoint { position, separation }));
            }
        }
        patch.span(&points, f32::INFINITY);
    }
}
