//! Support faces: the feature that a convex solid turns towards a direction, which clipping needs.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_4};

use arrayvec::ArrayVec;
use glam::{Mat3A, Vec3A};

use super::convex::{Convex, triangle_normal};
use crate::physics::math::Portable;

/// A hull's face with more vertices keeps only some, evenly spaced, which bounds the cost of clipping.
pub(crate) const MAX_FACE_VERTICES: usize = 16;
/// A cylinder's cap is an octagon. Below this tilt, in radians, the octagon does not turn, so its contacts rest.
const LEVEL_TILT: f32 = 1e-3;
/// A cylinder whose axis is tilted by less than this, in radians, rolls on its side.
const ROLLING_TILT: f32 = 0.1;
/// An octagon covers all of its circle within this share of the radius: the cosine of 22.5 degrees.
const OCTAGON_INRADIUS: f32 = 0.92;

/// A polygon, a segment or a point of the solid's core.
#[derive(Clone, Debug, Default)]
pub(crate) struct Face {
    /// They run counter-clockwise, seen from outside.
    pub vertices: ArrayVec<Vec3A, MAX_FACE_VERTICES>,
    /// It is zero unless the face is a polygon.
    pub normal: Vec3A,
    pub convex_radius: f32,
    /// The radius that the solid rolls on here.
    pub rolling_radius: f32,
}

impl Face {
    pub fn transform(&mut self, axes: &Mat3A, origin: Vec3A) {
        self.normal = *axes * self.normal;
        self.vertices.iter_mut().for_each(|vertex| *vertex = *axes * *vertex + origin);
    }

    /// Redraws a cylinder's cap so that it follows the rim closely beside a smaller solid that may reach it there.
    /// `center` and `radius` are those of that solid's bounding sphere. Other faces are left as they are.
    pub fn follow_rim(&mut self, convex: &Convex, (center, radius): (Vec3A, f32)) {
        let &Convex::Cylinder { radius: rim, half_length } = convex else { return };
        let outward = center.with_y(0.0);
        let is_aside = outward.length() > (OCTAGON_INRADIUS * rim - radius).max((1.0 - OCTAGON_INRADIUS) * rim);
        if self.vertices.len() > 2 && radius < rim && is_aside {
            let u = outward.normalize() * rim;
            let v = self.normal.cross(u);
            let spacing = (0.3 * radius / rim).min(0.2 * FRAC_PI_4);
            let angles = (-4..=4).map(|step| spacing * step as f32).chain((1..8).map(|step| FRAC_PI_4 * step as f32));
            let vertex = |angle: f32| self.normal * half_length + u * angle.libm_cos() + v * angle.libm_sin();
            self.vertices = angles.map(vertex).collect();
        }
    }

    /// The edge that is furthest along `direction`.
    pub fn support_edge(&self, direction: Vec3A) -> [Vec3A; 2] {
        let count = self.vertices.len();
        let height = |index: usize| self.vertices[index % count].dot(direction);
        let top = (1..count).fold(0, |top, index| if height(index) > height(top) { index } else { top });
        let other = if height(top + 1) > height(top + count - 1) { top + 1 } else { top + count - 1 };
        [self.vertices[top], self.vertices[other % count]]
    }
}

impl Convex<'_> {
    /// Fills `face` with the feature that holds the support point and is best aligned with a unit `direction`.
    pub fn support_face(&self, direction: Vec3A, face: &mut Face) {
        face.vertices.clear();
        face.normal = Vec3A::ZERO;
        (face.convex_radius, face.rolling_radius) = (self.convex_radius(), self.convex_radius());
        match *self {
            Self::Sphere { .. } => face.vertices.push(Vec3A::ZERO),
            Self::Capsule { half_length: half, .. } => face.vertices.extend([half, -half].map(|y| Vec3A::Y * y)),
            Self::Box { half } => {
                let axis = direction.abs().max_position();
                let side = direction[axis].sign();
                face.normal = Vec3A::AXES[axis] * side;
                let u = Vec3A::AXES[(axis + 1) % 3] * half * side;
                let v = Vec3A::AXES[(axis + 2) % 3] * half;
                face.vertices.extend([u + v, v - u, -u - v, u - v].map(|vertex| face.normal * half + vertex));
            }
            Self::Cylinder { radius, half_length } if direction.y.abs() > FRAC_1_SQRT_2 => {
                face.normal = Vec3A::Y * direction.y.sign();
                let outward = direction.with_y(0.0);
                let u = radius * if outward.length() > LEVEL_TILT { outward.normalize() } else { Vec3A::X };
                let v = face.normal.cross(u);
                let uv = (u + v) * FRAC_1_SQRT_2;
                let vu = (v - u) * FRAC_1_SQRT_2;
                face.vertices.extend([u, uv, v, vu, -u, -uv, -v, -vu].map(|vertex| face.normal * half_length + vertex));
            }
            Self::Cylinder { radius, half_length } => {
                let side = direction.with_y(0.0).normalize() * radius;
                face.vertices.extend([side.with_y(half_length), side.with_y(-half_length)]);
                face.rolling_radius = if direction.y.abs() < ROLLING_TILT { radius } else { 0.0 };
            }
            Self::Hull(hull) => {
                let (normal, indices) = hull.support_face(direction);
                let kept = indices.iter().step_by(indices.len().div_ceil(MAX_FACE_VERTICES));
                kept.for_each(|&index| face.vertices.push(hull.vertices()[usize::from(index)].into()));
                face.normal = normal;
            }
            Self::Triangle([u, v]) => {
                let normal = triangle_normal([u, v]);
                let front = normal.dot(direction) >= 0.0;
                face.normal = if front { normal } else { -normal };
                face.vertices.extend(if front { [Vec3A::ZERO, u, v] } else { [Vec3A::ZERO, v, u] });
            }
        }
    }
}
