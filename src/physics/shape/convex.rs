//! A convex solid as collision detection sees it: a core, and a convex radius by which the surface lies outside it.

use glam::{Quat, Vec3A, Vec3Swizzles};

use super::hull::Hull;
use crate::physics::math::{Aabb, Portable, PortableVector, Transform};

/// A sphere's core is a point, and a capsule's is a segment. A triangle's third vertex is the origin.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Convex<'a> {
    Sphere { radius: f32 },
    Capsule { radius: f32, half_length: f32 },
    Box { half: Vec3A },
    Cylinder { radius: f32, half_length: f32 },
    Hull(&'a Hull),
    Triangle([Vec3A; 2]),
}

/// It works in `f64`, because the cross product of a sliver's edges nearly cancels.
pub(crate) fn triangle_normal([u, v]: [Vec3A; 2]) -> Vec3A {
    u.as_dvec3().cross(v.as_dvec3()).normalize_or(glam::DVec3::Y).as_vec3a()
}

impl Convex<'_> {
    pub fn convex_radius(&self) -> f32 {
        match *self {
            Self::Sphere { radius } | Self::Capsule { radius, .. } => radius,
            _ => 0.0,
        }
    }

    /// The support function: a point of the core that is furthest along `direction`.
    #[inline]
    pub fn support(&self, direction: Vec3A) -> Vec3A {
        match *self {
            Self::Sphere { .. } => Vec3A::ZERO,
            Self::Capsule { half_length, .. } => Vec3A::Y * half_length.with_sign_of(direction.y),
            Self::Box { half } => half.with_signs_of(direction),
            Self::Cylinder { radius, half_length } => {
                let outward = direction.with_y(0.0);
                let square = outward.length_squared();
                let rim = if square > 1e-24 { outward * (radius / square.sqrt()) } else { Vec3A::X * radius };
                rim.with_y(half_length.with_sign_of(direction.y))
            }
            Self::Hull(hull) => hull.support_vertex(direction).0,
            Self::Triangle([u, v]) => {
                let (along_u, along_v) = (u.dot(direction), v.dot(direction));
                let best = if along_u > along_v { u } else { v };
                if along_u.max(along_v) > 0.0 { best } else { Vec3A::ZERO }
            }
        }
    }

    /// As `support`, with the number by which `vertex` finds that point again.
    #[inline]
    pub fn support_vertex(&self, direction: Vec3A) -> (Vec3A, u8) {
        match *self {
            Self::Hull(hull) => hull.support_vertex(direction),
            _ => (self.support(direction), direction.cmplt(Vec3A::ZERO).bitmask() as u8),
        }
    }

    /// A vertex of the core, if it has one of that number. But for a hull's, the number is the signs of a direction.
    #[inline]
    pub fn vertex(&self, number: u8) -> Option<Vec3A> {
        let sign = |axis: u8| if number >> axis & 1 == 1 { -1.0 } else { 1.0 };
        match *self {
            Self::Hull(hull) => hull.vertices().get(usize::from(number)).map(|&vertex| vertex.into()),
            Self::Cylinder { .. } | Self::Triangle(_) => None,
            _ => Some(self.support(Vec3A::new(sign(0), sign(1), sign(2)))),
        }
    }

    /// Returns a centre, which is inside the solid, and a radius.
    pub fn bounding_sphere(&self) -> (Vec3A, f32) {
        let center = match *self {
            Self::Hull(hull) => return hull.bounding_sphere(),
            Self::Triangle([u, v]) => (u + v) / 3.0,
            _ => Vec3A::ZERO,
        };
        (center, self.radius_about(center))
    }

    pub fn radius_about(&self, center: Vec3A) -> f32 {
        match *self {
            Self::Hull(hull) => hull.radius_about(center),
            Self::Triangle([u, v]) => center.length().max(center.distance(u)).max(center.distance(v)),
            _ => self.support(-center).distance(center) + self.convex_radius(),
        }
    }

    /// The inner radius: the distance from the centre to the nearest point of the surface.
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

/// One convex piece of a shape: the whole shape, a part of a compound or a triangle of a mesh.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece<'a> {
    pub convex: Convex<'a>,
    pub placement: Transform,
}

impl Piece<'_> {
    /// The piece, once its shape has this placement.
    pub fn placed(self, shape: &Transform) -> Self {
        Self { placement: *shape * self.placement, ..self }
    }

    pub fn bounds(&self) -> Aabb {
        self.convex.bounds(self.placement.rotation).shifted(self.placement.translation)
    }

    /// The greatest `direction·x` over the piece's points x, for a unit `direction`.
    pub fn extent(&self, direction: Vec3A) -> f32 {
        let local = self.placement.rotation.conjugate() * direction;
        self.convex.support(local).dot(local) + self.convex.convex_radius() + self.placement.translation.dot(direction)
    }
}
