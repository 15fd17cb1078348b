//! Parts of space that act on the liquid in them: drains, attractors and the hand.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec3};

use super::tuning::STIR_RATE;
use crate::physics::math::Portable;
use crate::physics::{Effect, FieldDef};

/// The kinds of zone, as the shaders number them too.
const DRAIN: u32 = 0;
const ATTRACTOR: u32 = 1;
const HAND: u32 = 2;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Zone {
    center: Vec3,
    effect: u32,
    half: Vec3,
    radius: f32,
    velocity: Vec3,
    strength: f32,
}

impl Zone {
    pub(super) fn of_field(field: &FieldDef, origin: DVec3) -> Option<Self> {
        let center = (field.position - origin).as_vec3();
        let half = field.size.map_or(Vec3::splat(1e30), |size| 0.5 * size);
        let zone = Self { center, half, ..Self::zeroed() };
        match field.effect {
            Effect::Drain => Some(Self { effect: DRAIN, ..zone }),
            Effect::Attractor(pull) => {
                Some(Self { effect: ATTRACTOR, radius: pull.radius, strength: pull.strength, ..zone })
            }
            Effect::Wind(_) | Effect::Water(_) => None,
        }
    }

    pub(super) fn of_hand(center: Vec3, radius: f32, velocity: Vec3) -> Self {
        Self { center, effect: HAND, half: Vec3::splat(radius), radius, velocity, strength: 0.0 }
    }

    #[inline]
    fn holds(&self, position: Vec3) -> bool {
        (position - self.center).abs().cmple(self.half).all()
    }

    pub(super) fn drains(&self, position: Vec3) -> bool {
        self.effect == DRAIN && self.holds(position)
    }

    /// The velocity that a particle gains from it in a substep.
    #[inline]
    pub(super) fn push(&self, position: Vec3, velocity: Vec3, substep: f32) -> Vec3 {
        if self.effect == DRAIN || !self.holds(position) {
            return Vec3::ZERO;
        }
        let offset = (self.center - position) / self.radius;
        if self.effect == ATTRACTOR {
            return offset * (self.strength * substep / offset.length().max(1.0).cubed());
        }
        (self.velocity - velocity) * (STIR_RATE * substep * (1.0 - offset.length_squared())).clamp(0.0, 1.0)
    }
}
