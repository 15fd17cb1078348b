//! Collision detection between two shapes.
//!
//! Every routine works in the axes of its first shape, and is given the second one's placement there.

mod box_box;
mod box_round;
mod clip;
mod composite;
mod detector;
mod epa;
mod flat;
mod general;
mod gjk;
mod nearest;
mod outline;
mod patch;
mod round;
mod simplex;
mod sweep;
#[cfg(test)]
mod tests;
mod triangle_capsule;

use glam::Vec3A;

pub(crate) use self::composite::{Composite, deepest_patch};
pub(crate) use self::detector::Detector;
pub(crate) use self::flat::nearest_in_triangle;
use self::general::Couple;
use self::gjk::Approach;
pub(crate) use self::gjk::distance_to_points;
pub(crate) use self::nearest::Nearest;
pub(crate) use self::patch::{Patch, Point};
pub(crate) use self::sweep::Sweep;
use super::math::Transform;
use super::shape::Convex;

/// The axis from A to B along which they are furthest apart, or overlap least.
fn best_axis(a: &Convex, b: &Convex, b_in_a: &Transform) -> Vec3A {
    let search = || approach(a, b, b_in_a, f32::MAX, None, true).1.axis;
    dedicated(a, b, b_in_a, 0.0).map_or_else(search, |patch| patch.normal)
}

/// With `shortcuts`, a flat face of a box or triangle may settle it with no search.
fn approach<'a>(
    a: &Convex<'a>,
    b: &Convex<'a>,
    b_in_a: &Transform,
    margin: f32,
    last_axis: Option<Vec3A>,
    shortcuts: bool,
) -> (Couple<'a>, Approach) {
    let (a, b_in_a) = match *a {
        Convex::Box { half } => {
            let (half, b_in_a) = flat::crop_box(half, b, b_in_a);
            (Convex::Box { half }, b_in_a)
        }
        _ => (*a, *b_in_a),
    };
    let couple = Couple::new(&a, b, &b_in_a);
    let shortcut = if shortcuts { flat::nearest_face(&couple, &b_in_a, margin) } else { Err(None) };
    let approach = shortcut.unwrap_or_else(|face| {
        let face = face.filter(|face| last_axis.is_none_or(|axis| face.gap > couple.along(axis).gap));
        couple.approach(face.map(|face| face.axis).or(last_axis), margin)
    });
    (couple, approach)
}

#[inline]
fn dedicated(a: &Convex, b: &Convex, b_in_a: &Transform, margin: f32) -> Option<Patch> {
    use Convex::{Box, Capsule, Cylinder, Sphere};
    let mut patch = match (a, b) {
        (Sphere { .. }, Capsule { .. } | Box { .. } | Cylinder { .. }) | (Capsule { .. }, Box { .. }) => {
            in_order(b, a, &b_in_a.inverse(), margin)?.flipped(b_in_a)
        }
        _ => in_order(a, b, b_in_a, margin)?,
    };
    patch.rounding = if patch.normal_on_b { a.rounding() } else { b.rounding() };
    Some(patch)
}

fn in_order(a: &Convex, b: &Convex, b_in_a: &Transform, margin: f32) -> Option<Patch> {
    use Convex::{Box, Capsule, Cylinder, Sphere, Triangle};
    let center = b_in_a.translation;
    Some(match (*a, *b) {
        (Sphere { radius: radius_a }, Sphere { radius }) => {
            round::capsule_sphere(radius_a, 0.0, radius, center, margin)
        }
        (Capsule { radius: radius_a, half_length }, Sphere { radius }) => {
            round::capsule_sphere(radius_a, half_length, radius, center, margin)
        }
        (Cylinder { radius: radius_a, half_length }, Sphere { radius }) => {
            round::cylinder_sphere(radius_a, half_length, radius, center, margin)
        }
        (Capsule { radius: radius_a, half_length: half_a }, Capsule { radius, half_length }) => {
            round::capsule_capsule(radius_a, half_a, &round::Rod::new(radius, half_length, b_in_a), margin)
        }
        (Box { half }, Sphere { radius }) => box_round::box_sphere(half, radius, center, margin),
        (Box { half }, Capsule { radius, half_length }) => {
            box_round::box_capsule(half, &round::Rod::new(radius, half_length, b_in_a), margin)
        }
        (Box { half: half_a }, Box { half }) => box_box::box_box(half_a, half, b_in_a, margin),
        (Triangle(sides), Sphere { radius }) => flat::triangle_sphere(sides, radius, center, margin),
        (Triangle(sides), Capsule { radius, half_length }) => {
            triangle_capsule::triangle_capsule(sides, &round::Rod::new(radius, half_length, b_in_a), margin)?
        }
        _ => return None,
    })
}
