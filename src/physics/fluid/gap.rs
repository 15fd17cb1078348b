//! A gap between two bodies that liquid surrounds, but that is too narrow for its particles.

use std::f32::consts::PI;

use glam::{Mat3A, Vec3A};

use super::boundary::Boundary;
use super::wetting::RimPoint;
use crate::physics::collision::Detector;
use crate::physics::math::{Spatial, outer};
use crate::physics::particles::Collider;

/// Particles fill a gap of more than this many spacings.
const NARROW: f32 = 0.7;
/// A normal whose cosine with a nearer point's is in this range is an inner edge's, of a mesh or a compound.
const INNER_EDGE: std::ops::Range<f32> = 0.3..0.999;

pub(super) struct Gap {
    /// In the coupling. The second is the larger body.
    pub places: [usize; 2],
    pub points: Vec<GapPoint>,
    /// The mean round its rim.
    pub pressure: f32,
    /// The most that this can press the two apart with.
    pub max_force: f32,
}

#[derive(Clone, Copy)]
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
    points.sort_by(|a, b| a.separation.total_cmp(&b.separation));
    points
}

impl Gap {
    /// `rim` has the particles that wet both of one pair of bodies.
    pub fn within(rim: &[RimPoint], boundary: &Boundary, spacing: f32) -> Option<Self> {
        let mut places = rim[0].bodies.map(|place| place as usize);
        let size = |place: usize| (boundary.coupling.bodies[place].radius, boundary.coupling.bodies[place].index);
        if size(places[0]) > size(places[1]) {
            places.reverse();
        }
        let [body, bed] = places.map(|place| boundary.collider(place));
        let mut points = find_points([body, bed], NARROW * spacing);
        let normal = points.iter().map(|point| point.normal).sum::<Vec3A>().try_normalize()?;
        let mut faces = Vec::<Vec3A>::new();
        points.retain(|point| {
            let nearest = faces.iter().map(|face| face.dot(point.normal)).fold(-1.0, f32::max);
            faces.extend((nearest < INNER_EDGE.start).then_some(point.normal));
            !INNER_EDGE.contains(&nearest)
        });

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
        (pressure * area > 0.0).then_some(Self { places, points, pressure, max_force: pressure * area })
    }
}
