//! A gap between two bodies that liquid surrounds, but that is too narrow for its particles.

use std::f32::consts::{FRAC_PI_4, PI};

use glam::{Mat3A, Quat, Vec3A};

use super::boundary::Boundary;
use super::wetting::RimPoint;
use crate::physics::collision::Detector;
use crate::physics::math::{Portable, PortableVector, Spatial, outer};
use crate::physics::particles::Collider;

/// Particles fill a gap of more than this many spacings.
const NARROW: f32 = 0.7;
/// A normal whose cosine with a nearer point's is in this range is an inner edge's, of a mesh or a compound.
const INNER_EDGE: std::ops::Range<f32> = 0.3..0.999;
/// A manifold is used again until one of its bodies has moved this many spacings.
const RECYCLING: f32 = 0.05;

pub(super) struct Gap {
    /// In the coupling. The second is the larger body.
    pub places: [usize; 2],
    pub manifold: GapManifold,
    /// The mean round its rim.
    pub pressure: f32,
    /// The most that this can press the two apart with.
    pub max_force: f32,
}

#[derive(Clone)]
pub(super) struct GapManifold {
    pub points: Vec<GapPoint>,
    /// The mean of the normals.
    normal: Vec3A,
    /// Each body's centre of mass and rotation when it was found.
    pub poses: [(Vec3A, Quat); 2],
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct GapPoint {
    /// From the second body to the first.
    normal: Vec3A,
    separation: f32,
    /// From each body's centre of mass.
    pub arms: [Vec3A; 2],
}

impl GapPoint {
    /// The force and the torque on each body, of a unit force that parts them here.
    pub fn units(&self) -> [Spatial; 2] {
        let unit = |arm: Vec3A, normal: Vec3A| Spatial::new(normal, arm.cross(normal));
        [unit(self.arms[0], self.normal), unit(self.arms[1], -self.normal)]
    }
}

/// The contact points of each pair of pieces that are within `margin`, nearest first.
fn find_points([body, bed]: [Collider; 2], margin: f32) -> Vec<GapPoint> {
    let view = bed.placement.view_of(&body.placement);
    let back = view.inverse();
    let mut points = Vec::new();
    body.shape.pieces_in(&bed.shape.bounds(back.rotation).shifted(back.translation).padded(margin), |index| {
        let piece = body.shape.piece(index).placed(&view);
        bed.shape.pieces_in(&piece.bounds().padded(margin), |index| {
            let under = bed.shape.piece(index);
            let placement = under.placement.view_of(&piece.placement);
            let manifold = Detector::default().collide(&under.convex, &piece.convex, &placement, margin, None);
            let manifold = manifold.placed(&under, &piece);
            points.extend(manifold.points().map(|point| {
                let position = bed.placement.point(point.position);
                let normal = bed.placement.rotation * manifold.normal;
                GapPoint { normal, separation: point.separation, arms: [position - body.center, position - bed.center] }
            }));
        });
    });
    points.sort_by(|a, b| a.separation.order(&b.separation));
    points
}

/// The outermost of one face's points, in eight directions.
fn outline(face: &[GapPoint]) -> Vec<GapPoint> {
    let (u, v) = face[0].normal.perpendiculars();
    let outermost = |eighth: u8| {
        // Off the axes, so that a square's corners win and not its sides.
        let (sine, cosine) = ((f32::from(eighth) + 0.3) * FRAC_PI_4).libm_sin_cos();
        let extent = |point: &GapPoint| point.arms[0].dot(u * cosine + v * sine);
        face.iter().copied().max_by(|a, b| extent(a).order(&extent(b)))
    };
    let mut points: Vec<_> = (0..8).filter_map(outermost).collect();
    points.dedup();
    points
}

impl GapManifold {
    fn new(colliders: [Collider; 2], margin: f32) -> Option<Self> {
        let points = find_points(colliders, margin);
        let normal = points.iter().map(|point| point.normal).sum::<Vec3A>().try_normalize()?;
        let mut faces = Vec::<Vec<GapPoint>>::new();
        for point in points {
            let cosine = |face: &[GapPoint]| face[0].normal.dot(point.normal);
            match faces.iter_mut().find(|face| cosine(face) >= INNER_EDGE.start) {
                Some(face) => face.extend((cosine(face) >= INNER_EDGE.end).then_some(point)),
                None => faces.push(vec![point]),
            }
        }
        let poses = colliders.map(|collider| (collider.center, collider.placement.rotation));
        Some(Self { points: faces.iter().flat_map(|face| outline(face)).collect(), normal, poses })
    }

    /// The furthest that a body's surface has moved since.
    fn travel(&self, side: usize, collider: &Collider, radius: f32) -> f32 {
        let (center, rotation) = self.poses[side];
        center.distance(collider.center) + 2.0 * (rotation - collider.placement.rotation).length() * radius
    }
}

impl Gap {
    /// `rim` has the particles that wet both of one pair of bodies. `earlier` looks up a manifold by the bodies' indices.
    pub fn within<'a>(
        rim: &[RimPoint],
        boundary: &Boundary,
        spacing: f32,
        earlier: impl Fn([u32; 2]) -> Option<&'a GapManifold>,
    ) -> Option<Self> {
        let bodies = &boundary.coupling.bodies;
        let mut places = rim[0].bodies.map(|place| place as usize);
        let size = |place: usize| (bodies[place].radius, bodies[place].index);
        if size(places[0]) > size(places[1]) {
            places.reverse();
        }
        let colliders @ [_, bed] = places.map(|place| boundary.collider(place));
        let is_current = |manifold: &&GapManifold| {
            (0..2)
                .all(|side| manifold.travel(side, &colliders[side], bodies[places[side]].radius) < RECYCLING * spacing)
        };
        let recycled = earlier(places.map(|place| bodies[place].index)).filter(is_current).cloned();
        let manifold = recycled.or_else(|| GapManifold::new(colliders, NARROW * spacing))?;
        let normal = manifold.normal;

        let share = (rim.len() as f32).recip();
        let center = rim.iter().map(|point| Vec3A::from(point.position)).sum::<Vec3A>() * share;
        let pressure = rim.iter().map(|point| point.pressure).sum::<f32>() * share;
        let offsets = rim.iter().map(|point| (Vec3A::from(point.position) - center).reject_from_normalized(normal));
        let covariance = offsets.map(|offset| outer(offset, offset)).sum::<Mat3A>() * share;
        // An ellipse has 2π √det of its rim's covariance. Twice that holds other outlines, and leaves a straight rim,
        // as along a dam, with no film.
        let area = 4.0 * PI * (covariance + outer(normal, normal)).determinant().max(0.0).sqrt();
        // A plug has a rim too, but round a hole.
        let (start, heading) = (bed.to_local(center + normal * spacing), bed.placement.rotation.conjugate() * -normal);
        bed.shape.cast_ray(start.into(), heading.into(), 2.0 * spacing + 0.5 * area.sqrt())?;
        (pressure * area > 0.0).then_some(Self { places, manifold, pressure, max_force: pressure * area })
    }
}
