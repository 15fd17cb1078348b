//! A box against a sphere or a capsule.

use glam::Vec3A;

use super::local_manifold::{LocalManifold, ManifoldPoint};
use super::round::{COINCIDENT, Rod};

fn offset_from_box(point: Vec3A, half: Vec3A) -> Vec3A {
    point - point.max(-half).min(half)
}

fn is_face_normal(normal: Vec3A) -> bool {
    normal.cmpne(Vec3A::ZERO).bitmask().is_power_of_two()
}

#[inline]
pub(super) fn box_sphere(half: Vec3A, radius: f32, center: Vec3A, margin: f32) -> LocalManifold {
    let offset = offset_from_box(center, half);
    let outside = offset.length();
    let (normal, distance) = if outside > COINCIDENT {
        (offset / outside, outside)
    } else {
        let heights = center.abs() - half;
        let axis = heights.max_position();
        (Vec3A::AXES[axis] * center[axis].signum(), heights[axis])
    };
    let point = ManifoldPoint { position: -radius * normal, separation: distance - radius };
    LocalManifold::single(normal, point, margin).on_face(is_face_normal(normal))
}

/// The slope of the squared distance rises along the rod, in straight pieces that meet where the
/// rod crosses a face's plane. So the nearest place is a root between two such crossings.
fn nearest_place(half: Vec3A, rod: &Rod) -> f32 {
    let sample = |place: f32| (place, offset_from_box(rod.at(place), half).dot(rod.axis));
    let mut low = sample(-rod.half_length);
    let mut high = sample(rod.half_length);
    if low.1 >= 0.0 {
        return low.0;
    }
    if high.1 <= 0.0 {
        return high.0;
    }
    for place in [half, -half].into_iter().flat_map(|faces| ((faces - rod.center) / rod.axis).to_array()) {
        if low.0 < place && place < high.0 {
            let middle = sample(place);
            *(if middle.1 < 0.0 { &mut low } else { &mut high }) = middle;
        }
    }
    low.0 + (high.0 - low.0) * low.1 / (low.1 - high.1)
}

pub(super) fn box_capsule(half: Vec3A, rod: &Rod, margin: f32) -> LocalManifold {
    let heights = rod.center.abs() - half - rod.axis.abs() * rod.half_length;
    let face = heights.max_position();
    let face_normal = Vec3A::AXES[face] * rod.center[face].signum();
    if heights[face] - rod.radius > margin {
        return LocalManifold::new(face_normal, heights[face] - rod.radius);
    }
    let place = nearest_place(half, rod);
    let offset = offset_from_box(rod.at(place), half);
    let distance = offset.length();
    if distance < COINCIDENT.max(1e-3 * rod.radius) {
        return core_inside(half, rod, face, heights[face], margin);
    }
    let normal = offset / distance;
    let mut patch =
        LocalManifold::single(normal, rod.point(place, normal, distance), margin).on_face(is_face_normal(normal));
    if normal.dot(rod.axis).abs() < 0.25 || patch.flat {
        let along_surface = (0..3).filter(|&axis| normal[axis].abs() < 0.25);
        let range =
            along_surface.fold([-rod.half_length, rod.half_length], |range, axis| rod.clip(range, axis, half[axis]));
        rod.widen(&mut patch, range, 0.0, margin, |point| offset_from_box(point, half));
    }
    patch
}

/// The axis itself is in the box: the way out is through a face, or across an edge.
fn core_inside(half: Vec3A, rod: &Rod, face: usize, height: f32, margin: f32) -> LocalManifold {
    let mut best = (height + 0.01 * rod.radius, None);
    for edge in Vec3A::AXES {
        let across = edge.cross(rod.axis);
        if across.length_squared() > 1e-4 {
            let normal = across.normalize() * across.dot(rod.center).signum();
            let distance = normal.dot(rod.center) - normal.abs().dot(half);
            if distance > best.0 {
                best = (distance, Some((normal, edge)));
            }
        }
    }
    if let (distance, Some((normal, edge))) = best {
        let wall = edge.cross(normal);
        let place = (half.copysign(normal) - rod.center).dot(wall) / rod.axis.dot(wall);
        return LocalManifold::single(normal, rod.point(rod.within(place), normal, distance), margin);
    }
    let normal = Vec3A::AXES[face] * rod.center[face].signum();
    let whole = [-rod.half_length, rod.half_length];
    let range = (0..3).filter(|&axis| axis != face).fold(whole, |range, axis| rod.clip(range, axis, half[axis]));
    let mut patch = LocalManifold::new(normal, height - rod.radius).on_face(true);
    for place in if range[0] <= range[1] { range } else { whole } {
        let point = rod.point(place, normal, rod.at(place).dot(normal) - half[face]);
        if point.separation <= margin {
            patch.push(point);
        }
    }
    patch
}
