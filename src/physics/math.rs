//! Small geometric types that the rest of the engine shares.

use glam::{DVec3, Mat3A, Quat, Vec3A};

/// The rotation about `vector` by its length in radians.
pub(crate) fn rotation_by(vector: Vec3A) -> Quat {
    let square = vector.length_squared();
    // Below half a radian the series is exact in f32, and much faster than the sine.
    let (scale, cosine) = if square < 0.25 {
        let scale = 0.5 - square * (1.0 / 48.0 - square * (1.0 / 3840.0));
        (scale, 1.0 - square * (1.0 / 8.0 - square * (1.0 / 384.0 - square * (1.0 / 46080.0))))
    } else {
        let angle = square.sqrt();
        let (sine, cosine) = (0.5 * angle).sin_cos();
        (sine / angle, cosine)
    };
    Quat::from_vec4((vector * scale).extend(cosine))
}

/// Twice the sine of half the angle between two orientations: the angle itself, when it is small.
pub(crate) fn turn_between(a: Quat, b: Quat) -> f32 {
    2.0 * (a.conjugate() * b).xyz().length()
}

/// Normalises a rotation. One that is unit to rounding keeps its bits, so that a saved state loads exactly.
pub(crate) fn unit(rotation: Quat) -> Quat {
    if (rotation.length_squared() - 1.0).abs() < 1e-6 { rotation } else { rotation.normalize() }
}

/// The placement of one nearby frame in another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Transform {
    pub rotation: Quat,
    pub translation: Vec3A,
}

impl Transform {
    pub const IDENTITY: Self = Self { rotation: Quat::IDENTITY, translation: Vec3A::ZERO };

    pub fn point(&self, point: Vec3A) -> Vec3A {
        self.rotation * point + self.translation
    }

    pub fn inverse(&self) -> Self {
        let rotation = self.rotation.conjugate();
        Self { rotation, translation: -(rotation * self.translation) }
    }

    /// Another placement, as this one sees it. A mesh's triangles are never turned, which saves most of the work.
    #[inline]
    pub fn view_of(&self, other: &Self) -> Self {
        if self.rotation == Quat::IDENTITY {
            Self { translation: other.translation - self.translation, ..*other }
        } else {
            self.inverse() * *other
        }
    }
}

impl std::ops::Mul for Transform {
    type Output = Self;

    fn mul(self, inner: Self) -> Self {
        Self { rotation: self.rotation * inner.rotation, translation: self.point(inner.translation) }
    }
}

/// A linear and an angular vector: a velocity, or a displacement with its rotation vector.
///
/// The rows are padded and aligned so that SIMD lanes can transpose them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(32))]
pub(crate) struct Twist(pub [[f32; 4]; 2]);

impl Twist {
    pub const ZERO: Self = Self([[0.0; 4]; 2]);

    pub fn new(linear: Vec3A, angular: Vec3A) -> Self {
        Self([linear.extend(0.0).to_array(), angular.extend(0.0).to_array()])
    }

    pub fn linear(&self) -> Vec3A {
        Vec3A::from_vec4(self.0[0].into())
    }

    pub fn angular(&self) -> Vec3A {
        Vec3A::from_vec4(self.0[1].into())
    }

    /// The motion of the point at `arm` from the centre.
    pub fn at(&self, arm: Vec3A) -> Vec3A {
        self.linear() + self.angular().cross(arm)
    }

    pub fn dot(&self, other: &Self) -> f32 {
        let [a, b, c, d] = [self.0[0], other.0[0], self.0[1], other.0[1]].map(glam::Vec4::from);
        (a * b + c * d).element_sum()
    }

    pub fn slowed_to(self, speed: f32) -> Self {
        Self::new(self.linear().clamp_length_max(speed), self.angular())
    }

    /// Each component brought within `limit` of zero.
    pub fn limited(self, limit: f32) -> Self {
        self.zip(self, |component, _| component.clamp(-limit, limit))
    }

    #[inline(always)]
    pub fn zip(self, other: Self, combine: impl Fn(f32, f32) -> f32) -> Self {
        let mut result = self;
        for (own, other) in result.0.as_flattened_mut().iter_mut().zip(other.0.as_flattened()) {
            *own = combine(*own, *other);
        }
        result
    }
}

impl std::ops::Add for Twist {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.zip(other, |a, b| a + b)
    }
}

impl std::ops::Sub for Twist {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.zip(other, |a, b| a - b)
    }
}

impl std::ops::Mul<f32> for Twist {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f32) -> Self {
        self.zip(self, |a, _| a * factor)
    }
}

/// An axis-aligned bounding box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Aabb {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl Default for Aabb {
    fn default() -> Self {
        Self::EMPTY
    }
}

/// For each of a box's eight corners, the axes on which it takes the higher side.
#[cfg(feature = "app")]
pub(crate) fn corner_sides(index: usize) -> glam::BVec3 {
    [1, 2, 4].map(|bit| index & bit > 0).into()
}

impl Aabb {
    pub const EMPTY: Self = Self { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY };

    pub fn around(center: Vec3A, half: Vec3A) -> Self {
        Self { min: center - half, max: center + half }
    }

    pub fn of(points: impl IntoIterator<Item = Vec3A>) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, point| all.union(&Self { min: point, max: point }))
    }

    pub fn shifted(&self, offset: Vec3A) -> Self {
        Self { min: self.min + offset, max: self.max + offset }
    }

    pub fn center(&self) -> Vec3A {
        0.5 * (self.min + self.max)
    }

    pub fn half(&self) -> Vec3A {
        0.5 * (self.max - self.min)
    }

    pub fn union(&self, other: &Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn padded(&self, padding: f32) -> Self {
        Self { min: self.min - padding, max: self.max + padding }
    }

    /// Everything that the box passes through on a straight move.
    pub fn swept(&self, travel: Vec3A) -> Self {
        Self { min: self.min + travel.min(Vec3A::ZERO), max: self.max + travel.max(Vec3A::ZERO) }
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    /// How far `inner` can move before it pokes out; negative if it already does.
    pub fn room_around(&self, inner: &Self) -> f32 {
        (inner.min - self.min).min(self.max - inner.max).min_element()
    }

    /// The box around this one once it is turned about the origin.
    pub fn rotated(&self, rotation: Quat) -> Self {
        let matrix = Mat3A::from_quat(rotation);
        Self::around(matrix * self.center(), matrix.abs() * self.half())
    }

    /// The box moved to a world position, grown by what rounding that to `f32` may lose.
    pub fn placed_at(&self, position: DVec3) -> Self {
        let position = position.as_vec3a();
        let rounding = position.abs() * f32::EPSILON;
        Self { min: self.min - rounding + position, max: self.max + rounding + position }
    }
}
