//! Meshes and compounds: every nearby piece is tested, and the results are merged into a few manifolds.
//!
//! Tested alone, a piece offers internal edges and faces that its neighbours cover, and a sliding body trips on these
//! ghost collisions. So contacts are taken deepest first, and each one that is kept gives a plane that B is wholly in
//! front of. A later contact on a feature behind such a plane is *hidden*: B could reach it only through the plane. It
//! is projected on to the plane's normal. This needs no adjacency, so it holds for unwelded meshes and T-junctions.

use glam::{Quat, Vec3A};

use super::clip::manifold_on_face;
use super::detector::Detector;
use super::local_manifold::{LocalManifold, ManifoldPoint, support_falloff};
use super::minkowski::MinkowskiDifference;
use crate::physics::body::CONTACT_MARGIN;
use crate::physics::math::{Portable, Transform};
use crate::physics::settings::ManifoldMethod;
use crate::physics::shape::{Face, Piece, Shape};

/// A feature is behind a plane unless it stands out by this fraction of the margin, which rounding never does.
const HIDDEN_TOLERANCE: f32 = 0.02;
/// Contacts share a manifold if the cosine between their normals is over this (1.1°).
const SAME_NORMAL: f32 = 0.9998;
/// Normals push against each other if their cosine is under this (96°).
const OPPOSED: f32 = -0.1;
/// These bound the work for one pair of bodies. The deepest are kept.
const MAX_MANIFOLDS: usize = 16;
const MAX_PLANES: usize = 32;

/// The contact of a piece of A and a piece of B, in A's axes and measured from B's origin.
#[derive(Clone, Copy)]
struct PieceContact {
    pieces: [u32; 2],
    manifold: LocalManifold,
}

struct ShapePair<'a> {
    a: &'a Shape,
    b: &'a Shape,
    b_in_a: &'a Transform,
}

impl<'a> ShapePair<'a> {
    fn piece_of_a(&self, index: u32) -> Piece<'a> {
        let mut piece = self.a.piece(index);
        piece.placement.translation -= self.b_in_a.translation;
        piece
    }

    fn piece_of_b(&self, index: u32) -> Piece<'a> {
        self.b.piece(index).placed(&Transform { translation: Vec3A::ZERO, ..*self.b_in_a })
    }

    /// Tests at least the pairs of pieces within `range`. Returns their least separation, or `range` if that is less.
    fn test_pieces(&self, detector: &Detector, range: f32, margin: f32, mut visit: impl FnMut(PieceContact)) -> f32 {
        let mut separation = range;
        let mut test_piece = |index_b| {
            let b = self.piece_of_b(index_b);
            self.a.pieces_in(&b.bounds().shifted(self.b_in_a.translation).padded(range), |index_a| {
                let a = self.piece_of_a(index_a);
                let manifold = detector.collide(&a.convex, &b.convex, &a.placement.view_of(&b.placement), margin, None);
                separation = separation.min(manifold.separation);
                if !manifold.is_empty() {
                    visit(PieceContact { pieces: [index_a, index_b], manifold: manifold.placed(&a, &b) });
                }
            });
        };
        if self.b.convex().is_some() {
            test_piece(0);
        } else {
            let a_in_b = self.b_in_a.inverse();
            let around_a = self.a.bounds(a_in_b.rotation).shifted(a_in_b.translation);
            self.b.pieces_in(&around_a.padded(range + 1e-6 * around_a.half().max_element()), test_piece);
        }
        separation
    }
}

/// The manifold of the two pieces with the least separation, if that is within `margin`.
pub(crate) fn deepest_manifold(a: &Shape, b: &Shape, b_in_a: &Transform, margin: f32) -> Option<LocalManifold> {
    let mut deepest: Option<LocalManifold> = None;
    ShapePair { a, b, b_in_a }.test_pieces(&Detector::default(), margin, margin, |contact| {
        if contact.manifold.separation <= deepest.map_or(margin, |deepest| deepest.separation) {
            deepest = Some(contact.manifold);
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
    fn hides(&self, manifold: &LocalManifold, a: &Piece, b: &Piece, tolerance: f32) -> bool {
        let is_behind = |point: Vec3A| point.dot(self.normal) <= self.offset + tolerance;
        let face_is_behind = || {
            let mut face = Face::default();
            a.convex.support_face(a.placement.rotation.conjugate() * manifold.normal, &mut face);
            face.vertices.iter().all(|&vertex| is_behind(a.placement.point(vertex)))
        };
        manifold.points().all(|point| is_behind(point.on_a(manifold.normal)))
            // In a crease, the points on one face can all lie in the plane of the other.
            && (!manifold.flat || manifold.normal_on_b || face_is_behind())
            && -b.extent(-self.normal) >= self.offset + self.separation.min(0.0) - tolerance
    }

    /// Finds the manifold of two pieces again, along this plane's normal.
    fn project(&self, manifold: &LocalManifold, a: &Piece, b: &Piece, margin: f32) -> LocalManifold {
        let mut projected = LocalManifold::new(self.normal, manifold.separation);
        if manifold.normal.distance_squared(self.normal) < 1e-10 {
            return *manifold;
        } else if b.convex.convex_radius() > 0.0 && manifold.rolling_radius > 0.0 && !manifold.normal_on_b {
            // A sphere or a capsule would meet the plane right under the same point of its core.
            projected.rolling_radius = manifold.rolling_radius;
            for point in manifold.points() {
                let position = point.position + (manifold.normal - self.normal) * manifold.rolling_radius;
                let separation = (position - point.on_a(manifold.normal)).dot(self.normal);
                projected.push(ManifoldPoint { position, separation });
            }
        } else {
            let pair = MinkowskiDifference::new(&a.convex, &b.convex, &a.placement.view_of(&b.placement));
            let on_face = manifold_on_face(&pair, a.placement.rotation.conjugate() * self.normal, margin);
            projected = on_face.map_or(*manifold, |on_face| on_face.placed(a, b));
        }
        // Anything much deeper is B reaching round the back of the piece.
        projected.retain(|point| point.separation >= self.separation.min(0.0) - 0.25 * margin);
        projected
    }
}

/// Working memory for tests of meshes and compounds.
#[derive(Default)]
pub(crate) struct Composite {
    contacts: Vec<PieceContact>,
    /// The separation and index of each contact that is still in use, deepest first.
    order: Vec<(f32, u32)>,
    planes: Vec<Plane>,
    /// The planes of B's contacts with other obstacles, for the next test only.
    neighbours: Vec<Plane>,
    points: Vec<ManifoldPoint>,
}

impl Composite {
    /// Tells the next test that B has this manifold on another shape, whose axes `rotation` turns into A's.
    pub fn add_neighbour(&mut self, manifold: &LocalManifold, rotation: Quat) {
        if let Some(ManifoldPoint { position, separation }) = manifold.deepest() {
            let offset = position.dot(manifold.normal) - separation;
            self.neighbours.push(Plane { normal: rotation * manifold.normal, offset, separation: manifold.separation });
        }
    }

    pub fn has_neighbours(&self) -> bool {
        !self.neighbours.is_empty()
    }

    /// Reports the manifolds. Returns a distance that the shapes are at least apart, up to `range`.
    pub fn collide(
        &mut self,
        detector: &Detector,
        [a, b]: [&Shape; 2],
        b_in_a: &Transform,
        [margin, range]: [f32; 2],
        mut report: impl FnMut(&mut LocalManifold),
    ) -> f32 {
        let shapes = ShapePair { a, b, b_in_a };
        self.contacts.clear();
        self.order.clear();
        let separation = shapes.test_pieces(detector, range, margin, |contact| {
            // Faces go before edges that are as deep, and broad faces before those that only graze.
            let LocalManifold { flat, separation, .. } = contact.manifold;
            let breadth = if separation < -margin { 4 } else { contact.manifold.points().count() };
            let bias = if flat { 1.25e-4 * (4 + breadth) as f32 * margin.min(CONTACT_MARGIN) } else { 0.0 };
            self.order.push((contact.manifold.separation - bias, self.contacts.len() as u32));
            self.contacts.push(contact);
        });
        self.order.sort_unstable_by(|a, b| a.0.order(&b.0).then(a.1.cmp(&b.1)));
        self.drop_opposed(&shapes, margin.min(CONTACT_MARGIN));
        self.project_hidden(&shapes, margin);
        self.neighbours.clear();
        self.merge(margin.min(CONTACT_MARGIN), |manifold| {
            if matches!(detector.method, ManifoldMethod::Single | ManifoldMethod::Cache) {
                manifold.keep_deepest();
            }
            report(manifold);
        });
        separation
    }

    /// Pieces that are deep in each other may push opposite ways, and would only fight. Then the shapes
    /// part along the one normal that takes all of them out soonest.
    fn drop_opposed(&mut self, shapes: &ShapePair, margin: f32) {
        let contacts = || self.order.iter().map(|&(_, index)| &self.contacts[index as usize]);
        let manifolds = || contacts().map(|contact| &contact.manifold);
        let deep = || manifolds().take_while(|manifold| manifold.separation < -margin).take(MAX_MANIFOLDS);
        let opposes = |a: &LocalManifold, b: &LocalManifold| b.separation < 0.0 && b.normal.dot(a.normal) < OPPOSED;
        if !deep().any(|first| manifolds().any(|other| opposes(first, other))) {
            return;
        }
        let overlap = |&LocalManifold { normal, .. }: &LocalManifold| {
            let depth = |[a, b]: [u32; 2]| shapes.piece_of_a(a).extent(normal) + shapes.piece_of_b(b).extent(-normal);
            (contacts().map(|contact| depth(contact.pieces)).fold(0.0, f32::max), normal)
        };
        if let Some((_, best_normal)) = deep().map(overlap).min_by(|a, b| a.0.order(&b.0)) {
            self.order.retain(|&(_, index)| self.contacts[index as usize].manifold.normal.dot(best_normal) > OPPOSED);
        }
    }

    fn project_hidden(&mut self, shapes: &ShapePair, margin: f32) {
        self.planes.clear();
        self.neighbours.sort_by(|a, b| a.separation.order(&b.separation));
        for &(_, index) in &self.order {
            let PieceContact { pieces, manifold } = &mut self.contacts[index as usize];
            let (a, b) = (shapes.piece_of_a(pieces[0]), shapes.piece_of_b(pieces[1]));
            let tolerance = HIDDEN_TOLERANCE * margin.min(CONTACT_MARGIN);
            let limit = manifold.separation + 0.01 * tolerance;
            let mut planes = self.planes.iter().chain(self.neighbours.iter().filter(|plane| plane.separation <= limit));
            if let Some(plane) = planes.find(|plane| plane.hides(manifold, &a, &b, tolerance)) {
                *manifold = plane.project(manifold, &a, &b, margin);
            } else if self.planes.len() < MAX_PLANES {
                let normal = manifold.normal;
                let offset = a.extent(normal);
                self.planes.push(Plane { normal, offset, separation: -b.extent(-normal) - offset });
            }
        }
    }

    fn merge(&mut self, margin: f32, mut report: impl FnMut(&mut LocalManifold)) {
        self.order.retain(|&(_, index)| !self.contacts[index as usize].manifold.is_empty());
        for _ in 0..MAX_MANIFOLDS {
            let Some(&(_, first)) = self.order.first() else { return };
            let mut merged = self.contacts[first as usize].manifold;
            self.points.clear();
            self.order.retain(|&(_, index)| {
                let manifold = &self.contacts[index as usize].manifold;
                let alike = manifold.normal.dot(merged.normal) > SAME_NORMAL
                    && manifold.rolling_radius == merged.rolling_radius
                    && (manifold.rolling_radius == 0.0 || manifold.normal_on_b == merged.normal_on_b);
                // Each point stays at the same spot on B's core as the normal changes.
                let radius = if manifold.normal_on_b { 0.0 } else { manifold.rolling_radius };
                let shift = (manifold.normal - merged.normal) * radius;
                let moved = |point: ManifoldPoint| ManifoldPoint { position: point.position + shift, ..point };
                self.points.extend(manifold.points().filter(|_| alike).map(moved));
                !alike
            });
            merged.reduce(&self.points, support_falloff(&self.points, margin).min(0.1 * margin));
            report(&mut merged);
        }
    }
}
