//! The part of a convex solid that it turns towards a direction, for clipping.

use std::f32::consts::FRAC_1_SQRT_2;

use arrayvec::ArrayVec;
use glam::{Mat3A, Vec3A};

use super::convex::{Convex, triangle_normal};

pub(crate) const MAX_FACE_CORNERS: usize = 16;

/// A cylinder's end tilted by less than this, in radians, keeps its corners still, and so rests.
const LEVEL: f32 = 1e-3;
/// A cylinder whose axis is tilted by less than this, in radians, rolls on its side.
const ROLLING_TILT: f32 = 0.1;

/// A polygon, a segment or a point of the solid's core.
#[derive(Clone, Debug, Default)]
pub(crate) struct Face {
    /// Counter-clockwise from outside.
    pub corners: ArrayVec<Vec3A, MAX_FACE_CORNERS>,
    /// Zero unless this is a polygon.
    pub normal: Vec3A,
    /// How far the surface lies outside the corners.
    pub rounding: f32,
    /// The radius that the solid rolls on here.
    pub roll_radius: f32,
}

impl Face {
    pub fn place(&mut self, axes: &Mat3A, origin: Vec3A) {
        self.normal = *axes * self.normal;
        self.corners.iter_mut().for_each(|corner| *corner = *axes * *corner + origin);
    }

    /// The side that reaches furthest along `direction`.
    pub fn leading_edge(&self, direction: Vec3A) -> [Vec3A; 2] {
        let count = self.corners.len();
        let height = |index: usize| self.corners[index % count].dot(direction);
        let top = (1..count).fold(0, |top, index| if height(index) > height(top) { index } else { top });
        let other = if height(top + 1) > height(top + count - 1) { top + 1 } else { top + count - 1 };
        [self.corners[top], self.corners[other % count]]
    }
}

impl Convex<'_> {
    /// Fills `face` with the one that looks most squarely along a unit vector and holds the furthest point.
    pub fn face(&self, direction: Vec3A, face: &mut Face) {
        face.corners.clear();
        (face.normal, face.rounding, face.roll_radius) = (Vec3A::ZERO, self.rounding(), self.rounding());
        match *self {
            Self::Sphere { .. } => face.corners.push(Vec3A::ZERO),
            Self::Capsule { half_length, .. } => face.corners.extend([Vec3A::Y * half_length, Vec3A::Y * -half_length]),
            Self::Box { half } => {
                let axis = direction.abs().max_position();
                let side = direction[axis].signum();
                face.normal = Vec3A::AXES[axis] * side;
                let u = Vec3A::AXES[(axis + 1) % 3] * half * side;
                let v = Vec3A::AXES[(axis + 2) % 3] * half;
                face.corners.extend([u + v, v - u, -u - v, u - v].map(|corner| face.normal * half + corner));
            }
            Self::Cylinder { radius, half_length } if direction.y.abs() > FRAC_1_SQRT_2 => {
                face.normal = Vec3A::Y * direction.y.signum();
                let outward = direction.with_y(0.0);
                let u = radius * if outward.length() > LEVEL { outward.normalize() } else { Vec3A::X };
                let v = face.normal.cross(u);
                let uv = (u + v) * FRAC_1_SQRT_2;
                let vu = (v - u) * FRAC_1_SQRT_2;
                face.corners.extend([u, uv, v, vu, -u, -uv, -v, -vu].map(|corner| face.normal * half_length + corner));
            }
            Self::Cylinder { radius, half_length } => {
                let side = direction.with_y(0.0).normalize() * radius;
                face.corners.extend([side.with_y(half_length), side.with_y(-half_length)]);
                face.roll_radius = if direction.y.abs() < ROLLING_TILT { radius } else { 0.0 };
            }
            Self::Hull(hull) => hull.face(direction, face),
            Self::Triangle([u, v]) => {
                let normal = triangle_normal([u, v]);
                let front = normal.dot(direction) >= 0.0;
                face.normal = if front { normal } else { -normal };
                face.corners.extend(if front { [Vec3A::ZERO, u, v] } else { [Vec3A::ZERO, v, u] });
            }
        }
    }
}
