//! Axis-aligned bounding boxes.

use glam::{DVec3, Mat3A, Quat, Vec3A};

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

    /// How far `inner` can move before it leaves this box. It is negative if `inner` is already partly outside.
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
        let error = position.abs() * f32::EPSILON;
        Self { min: self.min - error + position, max: self.max + error + position }
    }
}
