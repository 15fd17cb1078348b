//! Meshes and compounds: every nearby piece is tested, and the results become a few patches.
//!
//! Tested alone, a piece offers edges and faces that its neighbours cover, and a sliding body trips on
//! them. So touches are taken deepest first, and each one that is kept gives a plane that B is wholly in
//! front of. A later touch on a feature behind such a plane is *hidden*: B could reach it only through
//! the plane. It is found again on the face that looks the same way as the plane. This needs no
//! adjacency, so it holds for unwelded meshes, T-junctions and slivers.

use glam::{Quat, Vec3A};

use super::clip::patch_on_face;
use super::detector::Detector;
use super::local_manifold::{LocalManifold, ManifoldPoint};
use super::minkowski::MinkowskiDifference;
use crate::physics::body::CONTACT_MARGIN;
use crate::physics::math::Transform;
use crate::physics::settings::ManifoldMethod;
use crate::physics::shape::{Face, Piece, Shape};

/// A feature is behind a plane unless it stands out by this share of the margin: 0.4 mm.
const FLUSH_SHARE: f32 = 0.02;
/// Touches whose normals' dot product is above this share a patch.
const SAME_NORMAL: f32 = 0.9998;
/// Only the deepest are kept.
const MAX_PATCHES: usize = 16;
const MAX_PLANES: usize = 32;

/// The contact of a piece of A and a piece of B, in A's axes and measured from B's origin.
#[derive(Clone, Copy)]
struct Touch {
    pieces: [u32; 2],
    patch: LocalManifold,
}

struct Shapes<'a> {
    a: &'a Shape,
    b: &'a Shape,
    b_in_a: &'a Transform,
}

impl<'a> Shapes<'a> {
    fn piece_of_a(&self, index: u32) -> Piece<'a> {
        let mut piece = self.a.piece(index);
        piece.placement.translation -= self.b_in_a.translation;
        piece
    }

    fn piece_of_b(&self, index: u32) -> Piece<'a> {
        self.b.piece(index).placed(&Transform { translation: Vec3A::ZERO, ..*self.b_in_a })
    }

    /// Tests at least the pairs of pieces that are within `reach`, and returns how far apart they are, up to that.
    fn for_each_touch(&self, detector: &Detector, reach: f32, margin: f32, mut visit: impl FnMut(Touch)) -> f32 {
        let mut separation = reach;
        let mut test_piece = |index_b| {
            let b = self.piece_of_b(index_b);
            self.a.pieces_in(&b.bounds().shifted(self.b_in_a.translation).padded(reach), |index_a| {
                let a = self.piece_of_a(index_a);
                let patch = detector.collide(&a.convex, &b.convex, &a.placement.view_of(&b.placement), margin, None);
                separation = separation.min(patch.separation);
                if !patch.points().is_empty() {
                    visit(Touch { pieces: [index_a, index_b], patch: patch.placed(&a, &b) });
                }
            });
        };
        if self.b.convex().is_some() {
            test_piece(0);
        } else {
            let a_in_b = self.b_in_a.inverse();
            let around_a = self.a.bounds(a_in_b.rotation).shifted(a_in_b.translation);
            self.b.pieces_in(&around_a.padded(reach + 1e-6 * around_a.half().max_element()), test_piece);
        }
        separation
    }
}

/// The patch of the two pieces that overlap most or are nearest, if any are within `margin`.
pub(crate) fn deepest_patch(a: &Shape, b: &Shape, b_in_a: &Transform, margin: f32) -> Option<LocalManifold> {
    let mut deepest: Option<LocalManifold> = None;
    Shapes { a, b, b_in_a }.for_each_touch(&Detector::default(), margin, margin, |Touch { patch, .. }| {
        if patch.separation <= deepest.map_or(margin, |deepest| deepest.separation) {
            deepest = Some(patch);
        }
    });
    deepest
}

/// A piece of A lies behind this plane, and a piece of B in front of it but for `separation`.
struct Plane {
    normal: Vec3A,
    offset: f32,
    separation: f32,
}

impl Plane {
    fn hides(&self, patch: &LocalManifold, a: &Piece, b: &Piece, tolerance: f32) -> bool {
        let is_behind = |point: Vec3A| point.dot(self.normal) <= self.offset + tolerance;
        let face_is_behind = || {
            let mut face = Face::default();
            a.convex.face(a.placement.rotation.conjugate() * patch.normal, &mut face);
            face.corners.iter().all(|&corner| is_behind(a.placement.point(corner)))
        };
        patch.points().iter().all(|point| is_behind(point.position - patch.normal * point.separation))
            // In a crease, the points on one face can all lie in the plane of the other.
            && (!patch.flat || patch.normal_on_b || face_is_behind())
            && -b.extent(-self.normal) >= self.offset + self.separation.min(0.0) - tolerance
    }

    /// The contact of two pieces, seen along this plane's normal.
    fn redo(&self, patch: &LocalManifold, a: &Piece, b: &Piece, margin: f32) -> LocalManifold {
        let mut redone = LocalManifold::new(self.normal, patch.separation);
        if patch.normal.distance_squared(self.normal) < 1e-10 {
            return *patch;
        } else if patch.rounding > 0.0 && !patch.normal_on_b {
            // A round B would touch the plane right under the same point of its core.
            redone.rounding = patch.rounding;
            for point in patch.points() {
                let position = point.position + (patch.normal - self.normal) * patch.rounding;
                let on_a = point.position - patch.normal * point.separation;
                redone.push(ManifoldPoint { position, separation: (position - on_a).dot(self.normal) });
            }
        } else {
            let couple = MinkowskiDifference::new(&a.convex, &b.convex, &a.placement.view_of(&b.placement));
            let on_face = patch_on_face(&couple, a.placement.rotation.conjugate() * self.normal, margin);
            redone = on_face.map_or(*patch, |on_face| on_face.placed(a, b));
        }
        // Anything much deeper is B reaching round the back of the piece.
        redone.retain(|point| point.separation >= self.separation.min(0.0) - 0.25 * margin);
        redone
    }
}

/// Working memory for tests of meshes and compounds.
#[derive(Default)]
pub(crate) struct Composite {
    touches: Vec<Touch>,
    order: Vec<(f32, u32)>,
    planes: Vec<Plane>,
    /// Those of other obstacles, for the next test only.
    neighbours: Vec<Plane>,
    points: Vec<ManifoldPoint>,
}

impl Composite {
    /// For the next test: B also has this patch on another shape, whose axes `rotation` turns into A's.
    pub fn add_neighbour(&mut self, patch: &LocalManifold, rotation: Quat) {
        if let Some(ManifoldPoint { position, separation }) = patch.deepest() {
            let offset = position.dot(patch.normal) - separation;
            self.neighbours.push(Plane { normal: rotation * patch.normal, offset, separation: patch.separation });
        }
    }

    pub fn has_neighbours(&self) -> bool {
        !self.neighbours.is_empty()
    }

    /// Reports the patches. Returns a distance that the shapes are at least apart, up to `reach`.
    pub fn collide(
        &mut self,
        detector: &Detector,
        [a, b]: [&Shape; 2],
        b_in_a: &Transform,
        [margin, reach]: [f32; 2],
        mut report: impl FnMut(&mut LocalManifold),
    ) -> f32 {
        let shapes = Shapes { a, b, b_in_a };
        self.touches.clear();
        self.order.clear();
        let separation = shapes.for_each_touch(detector, reach, margin, |touch| {
            // Faces go before edges that are as deep.
            let lead = if touch.patch.flat { 1e-3 * margin.min(CONTACT_MARGIN) } else { 0.0 };
            self.order.push((touch.patch.separation - lead, self.touches.len() as u32));
            self.touches.push(touch);
        });
        self.order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        self.drop_opposed(&shapes, margin.min(CONTACT_MARGIN));
        self.redo_hidden(&shapes, margin);
        self.neighbours.clear();
        self.merge(margin.min(CONTACT_MARGIN), |patch| {
            if matches!(detector.method, ManifoldMethod::Single | ManifoldMethod::Cache) {
                patch.keep_deepest();
            }
            report(patch);
        });
        separation
    }

    /// Pieces that are deep in each other may push opposite ways, and would only fight. Then the shapes
    /// part along the one normal that takes all of them out soonest.
    fn drop_opposed(&mut self, shapes: &Shapes, margin: f32) {
        let touches = || self.order.iter().map(|&(_, index)| &self.touches[index as usize]);
        let deep = || {
            touches()
                .take_while(|touch| touch.patch.separation < -margin)
                .take(MAX_PATCHES)
                .map(|touch| touch.patch.normal)
        };
        if !deep()
            .any(|normal| touches().any(|other| other.patch.separation < 0.0 && other.patch.normal.dot(normal) < -0.1))
        {
            return;
        }
        let overlap = |normal: Vec3A| {
            let depth = |touch: &Touch| {
                shapes.piece_of_a(touch.pieces[0]).extent(normal) + shapes.piece_of_b(touch.pieces[1]).extent(-normal)
            };
            (touches().map(depth).fold(0.0, f32::max), normal)
        };
        if let Some((_, way_out)) = deep().map(overlap).min_by(|a, b| a.0.total_cmp(&b.0)) {
            self.order.retain(|&(_, index)| self.touches[index as usize].patch.normal.dot(way_out) > -0.1);
        }
    }

    fn redo_hidden(&mut self, shapes: &Shapes, margin: f32) {
        self.planes.clear();
        self.neighbours.sort_unstable_by(|a, b| a.separation.total_cmp(&b.separation));
        for &(_, index) in &self.order {
            let Touch { pieces, patch } = &mut self.touches[index as usize];
            let (a, b) = (shapes.piece_of_a(pieces[0]), shapes.piece_of_b(pieces[1]));
            let tolerance = FLUSH_SHARE * margin.min(CONTACT_MARGIN);
            let deeper = self.neighbours.iter().filter(|plane| plane.separation <= patch.separation + 0.01 * tolerance);
            if let Some(plane) = self.planes.iter().chain(deeper).find(|plane| plane.hides(patch, &a, &b, tolerance)) {
                *patch = plane.redo(patch, &a, &b, margin);
            } else if self.planes.len() < MAX_PLANES {
                let normal = patch.normal;
                let offset = a.extent(patch.normal);
                self.planes.push(Plane { normal, offset, separation: -b.extent(-normal) - offset });
            }
        }
    }

    fn merge(&mut self, margin: f32, mut report: impl FnMut(&mut LocalManifold)) {
        self.order.retain(|&(_, index)| !self.touches[index as usize].patch.points().is_empty());
        for _ in 0..MAX_PATCHES {
            let Some(&(_, first)) = self.order.first() else { return };
            let mut merged = self.touches[first as usize].patch;
            self.points.clear();
            self.order.retain(|&(_, index)| {
                let patch = &self.touches[index as usize].patch;
                let alike = patch.normal.dot(merged.normal) > SAME_NORMAL
                    && patch.rounding == merged.rounding
                    && (patch.rounding == 0.0 || patch.normal_on_b == merged.normal_on_b);
                // Each point keeps its place on B's core as the normal changes.
                let shift = (patch.normal - merged.normal) * if patch.normal_on_b { 0.0 } else { patch.rounding };
                let moved = |point: &ManifoldPoint| ManifoldPoint { position: point.position + shift, ..*point };
                self.points.extend(patch.points().iter().filter(|_| alike).map(moved));
                !alike
            });
            merged.span(&self.points, 0.1 * margin);
            report(&mut merged);
        }
    }
}
