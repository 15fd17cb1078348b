//! Rays against one shape, in the shape's frame.

use glam::{Vec3, Vec3A};

use super::Shape;
use super::convex::{Convex, triangle_normal};
use super::pieces::Piece;
use crate::physics::math::Aabb;

/// The distance along the ray, and the outward normal there.
type Hit = (f32, Vec3A);

impl Shape {
    /// Where a ray first enters the shape: the distance and the outward normal, in the shape's frame.
    ///
    /// `direction` is a unit vector. A ray that starts inside a solid does not hit it.
    pub fn cast_ray(&self, origin: Vec3, direction: Vec3, max_distance: f32) -> Option<(f32, Vec3)> {
        let (origin, direction) = (Vec3A::from(origin), Vec3A::from(direction));
        let mut nearest = None;
        let mut reach = max_distance;
        self.pieces_along(&Aabb::of([origin]).padded(1e-6), direction, &mut reach, |reach, index| {
            let Piece { convex, placement } = self.piece(index);
            let inverse = placement.rotation.conjugate();
            let hit = convex.cast_ray(inverse * (origin - placement.translation), inverse * direction);
            if let Some((distance, normal)) = hit.filter(|hit| hit.0 <= *reach) {
                (*reach, nearest) = (distance, Some((distance, (placement.rotation * normal).into())));
            }
        });
        nearest
    }
}

impl Convex<'_> {
    fn cast_ray(&self, origin: Vec3A, direction: Vec3A) -> Option<Hit> {
        let hit = match *self {
            Self::Sphere { radius } => enter_ball(origin, direction, radius),
            Self::Capsule { radius, half_length } => enter_capsule(origin, direction, radius, half_length),
            Self::Box { half } => enter_box(origin, direction, half),
            Self::Cylinder { radius, half_length } => enter_cylinder(origin, direction, radius, half_length),
            Self::Hull(hull) => enter_planes(origin, direction, hull.planes()),
            Self::Triangle(sides) => cross_triangle(origin, direction, sides),
        };
        hit.filter(|&(distance, _)| distance >= 0.0)
    }
}

/// Works from the point of closest approach, which stays precise for a far-off origin.
fn enter_ball(origin: Vec3A, direction: Vec3A, radius: f32) -> Option<Hit> {
    let square = direction.length_squared();
    let closest = -origin.dot(direction) / square;
    let miss = origin + closest * direction;
    let half_chord = ((radius * radius - miss.length_squared()) / square).sqrt();
    half_chord.is_finite().then(|| (closest - half_chord, (miss - half_chord * direction).normalize_or(-direction)))
}

fn enter_tube(origin: Vec3A, direction: Vec3A, radius: f32, half_length: f32) -> Option<Hit> {
    enter_ball(origin.with_y(0.0), direction.with_y(0.0), radius)
        .filter(|&(distance, _)| (origin.y + distance * direction.y).abs() <= half_length)
}

fn enter_cylinder(origin: Vec3A, direction: Vec3A, radius: f32, half_length: f32) -> Option<Hit> {
    let normal = Vec3A::Y * -direction.y.signum();
    let distance = (normal.y * half_length - origin.y) / direction.y;
    let on_end = (origin + distance * direction).with_y(0.0).length() <= radius;
    on_end.then_some((distance, normal)).or_else(|| enter_tube(origin, direction, radius, half_length))
}

/// From either side. The slack keeps a ray from slipping between two triangles.
fn cross_triangle(origin: Vec3A, direction: Vec3A, sides: [Vec3A; 2]) -> Option<Hit> {
    const SLACK: f64 = 1e-5;
    let [start, along, u, v] = [origin, direction, sides[0], sides[1]].map(|vector| vector.as_dvec3());
    let (across, swept) = (u.cross(v), start.cross(along));
    let closing = -along.dot(across);
    let (share_u, share_v) = (v.dot(swept) / closing, -u.dot(swept) / closing);
    let inside = share_u >= -SLACK && share_v >= -SLACK && share_u + share_v <= 1.0 + SLACK;
    inside.then(|| ((start.dot(across) / closing) as f32, triangle_normal(sides) * closing.signum() as f32))
}

fn enter_capsule(origin: Vec3A, direction: Vec3A, radius: f32, half_length: f32) -> Option<Hit> {
    let side = enter_tube(origin, direction, radius, half_length);
    let caps = [-half_length, half_length].map(|end| enter_ball(origin - end * Vec3A::Y, direction, radius));
    side.or_else(|| caps.into_iter().flatten().min_by(|a, b| a.0.total_cmp(&b.0)))
}

fn enter_box(origin: Vec3A, direction: Vec3A, half: Vec3A) -> Option<Hit> {
    let faces = (0..3).flat_map(|axis| [1.0, -1.0].map(|side| (side * Vec3A::AXES[axis], half[axis])));
    enter_planes(origin, direction, faces)
}

/// Enters the solid behind all the planes, each a normal and its distance from the origin.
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
