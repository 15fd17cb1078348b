//! Rays against one shape, in the shape's frame.

use glam::{Vec3, Vec3A};

use super::Shape;
use super::convex::{Convex, Piece, triangle_normal};
use crate::physics::math::{Aabb, Portable};

/// The distance along the ray, and the outward normal there.
type Hit = (f32, Vec3A);

impl Shape {
    /// Where a ray first enters the shape: the distance and the outward normal, in the shape's frame.
    ///
    /// `direction` is a unit vector. A ray that starts inside a solid does not hit it.
    pub fn cast_ray(&self, origin: Vec3, direction: Vec3, max_distance: f32) -> Option<(f32, Vec3)> {
        let (origin, direction) = (Vec3A::from(origin), Vec3A::from(direction));
        let mut nearest = None;
        let mut limit = max_distance;
        self.pieces_along(&Aabb::of([origin]).padded(1e-6), direction, &mut limit, |limit, index| {
            let Piece { convex, placement } = self.piece(index);
            let inverse = placement.rotation.conjugate();
            let hit = convex.cast_ray(inverse * (origin - placement.translation), inverse * direction);
            if let Some((distance, normal)) = hit.filter(|hit| hit.0 <= *limit) {
                *limit = distance;
                nearest = Some((distance, (placement.rotation * normal).into()));
            }
        });
        nearest
    }
}

impl Convex<'_> {
    fn cast_ray(&self, origin: Vec3A, direction: Vec3A) -> Option<Hit> {
        let hit = match *self {
            Self::Sphere { radius } => enter_sphere(origin, direction, radius),
            Self::Capsule { radius, half_length } => enter_capsule(origin, direction, radius, half_length),
            Self::Box { half } => enter_box(origin, direction, half),
            Self::Cylinder { radius, half_length } => enter_cylinder(origin, direction, radius, half_length),
            Self::Hull(hull) => enter_planes(origin, direction, hull.planes()),
            Self::Triangle(edges) => cross_triangle(origin, direction, edges),
        };
        hit.filter(|&(distance, _)| distance >= 0.0)
    }
}

/// Solves |o + t d| = r from the point of the ray closest to the centre, which stays precise for a distant origin o.
fn enter_sphere(origin: Vec3A, direction: Vec3A, radius: f32) -> Option<Hit> {
    let square = direction.length_squared();
    let closest = -origin.dot(direction) / square;
    let closest_point = origin + closest * direction;
    let half_chord = ((radius * radius - closest_point.length_squared()) / square).sqrt();
    let normal = || (closest_point - half_chord * direction).normalize_or(-direction);
    half_chord.is_finite().then(|| (closest - half_chord, normal()))
}

fn enter_tube(origin: Vec3A, direction: Vec3A, radius: f32, half_length: f32) -> Option<Hit> {
    enter_sphere(origin.with_y(0.0), direction.with_y(0.0), radius)
        .filter(|&(distance, _)| (origin.y + distance * direction.y).abs() <= half_length)
}

fn enter_cylinder(origin: Vec3A, direction: Vec3A, radius: f32, half_length: f32) -> Option<Hit> {
    let normal = Vec3A::Y * -direction.y.sign();
    let distance = (normal.y * half_length - origin.y) / direction.y;
    let on_cap = (origin + distance * direction).with_y(0.0).length() <= radius;
    on_cap.then_some((distance, normal)).or_else(|| enter_tube(origin, direction, radius, half_length))
}

/// The Möller-Trumbore test, from either side.
fn cross_triangle(origin: Vec3A, direction: Vec3A, edges: [Vec3A; 2]) -> Option<Hit> {
    // This margin on the barycentric weights keeps a ray from slipping between two triangles.
    const MARGIN: f64 = 1e-5;
    let [start, along, u, v] = [origin, direction, edges[0], edges[1]].map(|vector| vector.as_dvec3());
    let normal = u.cross(v);
    let moment = start.cross(along);
    let closing = -along.dot(normal);
    let (weight_u, weight_v) = (v.dot(moment) / closing, -u.dot(moment) / closing);
    let inside = weight_u >= -MARGIN && weight_v >= -MARGIN && weight_u + weight_v <= 1.0 + MARGIN;
    inside.then(|| ((start.dot(normal) / closing) as f32, triangle_normal(edges) * closing.sign() as f32))
}

fn enter_capsule(origin: Vec3A, direction: Vec3A, radius: f32, half_length: f32) -> Option<Hit> {
    let side = enter_tube(origin, direction, radius, half_length);
    let caps = [-half_length, half_length].map(|end| enter_sphere(origin - end * Vec3A::Y, direction, radius));
    side.or_else(|| caps.into_iter().flatten().min_by(|a, b| a.0.order(&b.0)))
}

fn enter_box(origin: Vec3A, direction: Vec3A, half: Vec3A) -> Option<Hit> {
    let faces = (0..3).flat_map(|axis| [1.0, -1.0].map(|side| (side * Vec3A::AXES[axis], half[axis])));
    enter_planes(origin, direction, faces)
}

/// Clips the ray to the half-spaces behind the planes, each a normal and its distance from the origin.
fn enter_planes(origin: Vec3A, direction: Vec3A, planes: impl Iterator<Item = (Vec3A, f32)>) -> Option<Hit> {
    let mut enter = (f32::NEG_INFINITY, Vec3A::ZERO);
    let mut leave = f32::INFINITY;
    for (normal, offset) in planes {
        let height = normal.dot(origin) - offset;
        let closing = -normal.dot(direction);
        if closing > 0.0 && height / closing > enter.0 {
            enter = (height / closing, normal);
        } else if closing < 0.0 {
            leave = leave.min(height / closing);
        } else if closing == 0.0 && height > 0.0 {
            return None;
        }
    }
    (enter.0 <= leave).then_some(enter)
}
