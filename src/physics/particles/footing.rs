//! A point that lies on something fixed. It cannot give way to a push from above, however light it is.
//!
//! Such a push goes through to the ground, with as much of its friction as the ground can hold. So a rug carries a load,
//! keeps it from sliding, and is held by it.

use glam::Vec3A;

use super::Point;

/// However rough the ground, a push goes through only if its cosine with the ground's normal is above this.
const LEAST_COSINE: f32 = 0.8;
/// On the smoothest, rounding must not count as a slant.
const MOST_COSINE: f32 = 0.9999;

#[derive(Clone, Copy, Default)]
pub(super) struct Footing {
    /// The ground's normal, or zero if the point is not on any.
    normal: Vec3A,
    friction: f32,
    /// That of the cone of friction.
    cosine: f32,
    /// How far forces have moved the point in this substep. The ground may yet take that back, so a load does not follow.
    unsettled: Vec3A,
    pub load: Load,
}

/// The positional impulse that has gone through in this substep: square to the ground, and along it.
#[derive(Clone, Copy, Default)]
pub(super) struct Load {
    pub pressing: f32,
    pub shear: Vec3A,
}

/// Those of a contact's points whose footings bear its push.
#[derive(Clone, Copy)]
pub(super) struct Bearing {
    /// Their part of the contact's inverse mass, and of its offset that is unsettled.
    pub inverse_mass: f32,
    pub unsettled: Vec3A,
    /// That of the smoothest ground under them.
    pub friction: f32,
}

/// A point that touches a triangle, of its own sheet or of another set.
#[derive(Clone, Copy)]
pub(crate) struct Resting {
    /// The point's set, and the triangle's.
    pub sets: [u32; 2],
    pub point: u32,
    pub triangle: [u32; 3],
    pub weights: Vec3A,
    /// From the triangle to the point.
    pub normal: Vec3A,
    pub friction: f32,
}

impl Footing {
    pub fn new(normal: Vec3A, friction: f32, unsettled: Vec3A) -> Self {
        let cosine = (1.0 + friction * friction).sqrt().recip().clamp(LEAST_COSINE, MOST_COSINE);
        Self { normal, friction, cosine, unsettled, load: Load::default() }
    }

    pub fn is_none(&self) -> bool {
        self.normal == Vec3A::ZERO
    }

    /// Whether a push in this direction goes through.
    #[inline(always)]
    pub fn bears(&self, direction: Vec3A) -> bool {
        direction.dot(self.normal) < -self.cosine
    }

    /// What it passes to the ground that has this normal. A wall beside it gets nothing.
    #[inline(always)]
    pub fn load_on(&self, normal: Vec3A) -> Load {
        if normal == self.normal { self.load } else { Load::default() }
    }

    /// Takes a share of a contact's load. A negative `weight` is for the contact's second side.
    #[inline(always)]
    pub fn take(&mut self, load: Load, weight: f32) {
        self.load.pressing += load.pressing * weight.abs();
        self.load.shear += load.shear * weight;
    }
}

impl Bearing {
    pub const NONE: Self = Self { inverse_mass: 0.0, unsettled: Vec3A::ZERO, friction: f32::MAX };

    #[inline(always)]
    pub fn add(&mut self, footing: &Footing, point: Point, weight: f32) {
        self.inverse_mass += point.inverse_mass() * weight * weight;
        self.unsettled += footing.unsettled * weight;
        self.friction = self.friction.min(footing.friction);
    }
}
