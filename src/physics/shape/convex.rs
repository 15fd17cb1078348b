//! A convex solid as collision detection sees it: a core, rounded by a radius.

use glam::{Quat, Vec3A, Vec3Swizzles};

use super::hull::Hull;
use crate::physics::math::Aabb;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Convex<'a> {
    Sphere {
        radius: f32,
    },
    Capsule {
        radius: f32,
        half_length: f32,
    },
    Box {
        half: Vec3A,
    },
    Cylinder {
        radius: f32,
        half_length: f32,
    },
    Hull(&'a Hull),
    /// The origin is the third corner.
    Triangle([Vec3A; 2]),
}

/// In `f64`, because a sliver's two sides nearly cancel.
pub(crate) fn triangle_normal([u, v]: [Vec3A; 2]) -> Vec3A {
    u.as_dvec3().cross(v.as_dvec3()).normalize_or(glam::DVec3::Y).as_vec3a()
}

impl Convex<'_> {
    /// How far the surface lies outside the core.
    pub fn rounding(&self) -> f32 {
        match *self {
            Self::Sphere { radius } | Self::Capsule { radius, .. } => radius,
            _ => 0.0,
        }
    }

    /// A point of the core that is furthest along `direction`.
    #[inline]
    pub fn support(&self, direction: Vec3A) -> Vec3A {
        match *self {
            Self::Sphere { .. } => Vec3A::ZERO,
            Self::Capsule { half_length, .. } => Vec3A::Y * half_length.copysign(direction.y),
            Self::Box { half } => half.copysign(direction),
            Self::Cylinder { radius, half_length } => {
                let outward = direction.with_y(0.0);
                let square = outward.length_squared();
                let rim = if square > 1e-24 { outward * (radius / square.sqrt()) } else { Vec3A::X * radius };
                rim.with_y(half_length.copysign(direction.y))
            }
            Self::Hull(hull) => hull.support(direction),
            Self::Triangle([u, v]) => {
                let (along_u, along_v) = (u.dot(direction), v.dot(direction));
                let best = if along_u > along_v { u } else { v };
                if along_u.max(along_v) > 0.0 { best } else { Vec3A::ZERO }
            }
        }
    }

    /// The centre and radius of a ball around the solid. The centre is inside the solid.
    pub fn ball(&self) -> (Vec3A, f32) {
        let center = match *self {
            Self::Hull(hull) => return hull.ball(),
            Self::Triangle([u, v]) => (u + v) / 3.0,
            _ => Vec3A::ZERO,
        };
        (center, self.radius_about(center))
    }

    pub fn radius_about(&self, center: Vec3A) -> f32 {
        match *self {
            Self::Hull(hull) => hull.radius_about(center),
            Self::Triangle([u, v]) => center.length().max(center.distance(u)).max(center.distance(v)),
            _ => self.support(-center).distance(center) + self.rounding(),
        }
    }

    /// The distance from the centre to the nearest point of the surface.
    pub fn thickness(&self) -> f32 {
        match *self {
            Self::Sphere { radius } | Self::Capsule { radius, .. } => radius,
            Self::Box { half } => half.min_element(),
            Self::Cylinder { radius, half_length } => radius.min(half_length),
            Self::Hull(hull) => hull.thickness(),
            Self::Triangle(_) => 0.0,
        }
    }

    pub fn bounds(&self, rotation: Quat) -> Aabb {
        match *self {
            Self::Sphere { radius } => Aabb::around(Vec3A::ZERO, Vec3A::splat(radius)),
            Self::Capsule { radius, half_length } => {
                Aabb::around(Vec3A::ZERO, (rotation * Vec3A::Y).abs() * half_length + radius)
            }
            Self::Box { half } => Aabb::around(Vec3A::ZERO, half).rotated(rotation),
            Self::Cylinder { radius, half_length } => {
                let axis = rotation * Vec3A::Y;
                let square = axis * axis;
                Aabb::around(Vec3A::ZERO, axis.abs() * half_length + (square.yzx() + square.zxy()).sqrt() * radius)
            }
            Self::Hull(hull) => hull.bounds(rotation),
            Self::Triangle([u, v]) => Aabb::of([Vec3A::ZERO, rotation * u, rotation * v]),
        }
    }
}
