//! Shapes as polytopes, and back. A round shape gets flat faces, and keeps its volume.

use std::f32::consts::TAU;

use glam::{Vec3, Vec3A};

use crate::physics::geometry::Polytope;
use crate::physics::math::{GOLDEN_ANGLE, Portable};
use crate::physics::shape::{Hull, Part, Shape};

/// The corners of a sphere, and those round a cylinder. Each then strays from its shape by about 1%.
const SPHERE_CORNERS: u16 = 160;
const SIDES: u16 = 24;
/// The faces of a box, as corners whose bits say which way each lies along X, Y and Z.
const BOX_FACES: [[u8; 4]; 6] = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];

/// The convex parts that a shape collides as when it moves.
pub(super) fn parts(shape: &Shape) -> Vec<Part> {
    match shape.solid() {
        Shape::Compound(compound) => compound.parts().to_vec(),
        convex => vec![Part::new(convex.clone())],
    }
}

/// In the frame of the part's compound.
pub(super) fn polytope(Part { shape, position, rotation }: &Part) -> Polytope {
    let placed = |corner: Vec3| Vec3A::from(*position + *rotation * corner);
    if let Shape::Box { size } = *shape {
        let corner = |bits: u8| placed(size * Vec3::from([0, 1, 2].map(|axis| f32::from(bits >> axis & 1) - 0.5)));
        return Polytope::new(BOX_FACES.into_iter().map(|face| face.into_iter().map(corner)));
    }
    let Some((hull, stretch)) = faceted(shape) else { return Polytope::default() };
    let corner = |index: &u16| placed(hull.vertices()[usize::from(*index)] * stretch);
    Polytope::new(hull.faces().map(|face| face.iter().map(corner)))
}

/// A hull within the shape, and what to stretch it by to give it the shape's volume.
fn faceted(shape: &Shape) -> Option<(Hull, Vec3)> {
    let ring = |(radius, y): (f32, f32), sides: u16| {
        (0..sides)
            .map(move |side| (TAU * f32::from(side) / f32::from(sides)).libm_sin_cos())
            .map(move |(sin, cos)| Vec3::new(radius * cos, y, radius * sin))
    };
    let points: Vec<_> = match *shape {
        Shape::Hull(ref hull) => return Some((hull.clone(), Vec3::ONE)),
        Shape::Sphere { radius } => {
            let point = |index: u16| {
                let y = (2.0 * f32::from(index) + 1.0) / f32::from(SPHERE_CORNERS) - 1.0;
                let (x, z) = (GOLDEN_ANGLE * f32::from(index)).libm_sin_cos();
                radius * (Vec3::new(x, 0.0, z) * (1.0 - y * y).sqrt()).with_y(y)
            };
            (0..SPHERE_CORNERS).map(point).collect()
        }
        Shape::Cylinder { radius, length } => {
            [-0.5, 0.5].into_iter().flat_map(|end| ring((radius, end * length), SIDES)).collect()
        }
        Shape::Capsule { radius, length } => {
            let rings = [0_f32, 27.0, 54.0, 80.0].map(|latitude| latitude.to_radians().libm_sin_cos());
            let rings =
                [-1.0, 1.0].map(|end| rings.map(|(sin, cos)| (radius * cos, end * (0.5 * length + radius * sin))));
            rings.into_iter().flatten().flat_map(|each| ring(each, 2 * SIDES / 3)).collect()
        }
        _ => return None,
    };
    let hull = Hull::new(&points).ok()?;
    let ratio = shape.mass_properties().volume / hull.volume();
    let stretch = if matches!(shape, Shape::Sphere { .. }) {
        Vec3::splat(ratio.libm_cbrt())
    } else {
        Vec3::splat(ratio.sqrt()).with_y(1.0)
    };
    Some((hull, stretch))
}

/// A hull about its own middle, unless the polytope is too thin to be a solid.
pub(super) fn hull_part(polytope: &Polytope) -> Option<Part> {
    let corners = polytope.vertices();
    let position = corners.iter().sum::<Vec3>() / corners.len() as f32;
    let vertices: Vec<_> = corners.iter().map(|corner| corner - position).collect();
    let hull = Hull::of_faces(&vertices, polytope.faces(&corners)).or_else(|| Hull::new(&vertices).ok())?;
    Some(Part { position, ..Part::new(Shape::Hull(hull)) })
}
