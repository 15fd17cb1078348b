//! The frame of a body: its centre of mass and its orientation.

use glam::{DVec3, Quat, Vec3A};

use super::def::BodyKind;
use crate::physics::math::Transform;
use crate::physics::settings::Settings;

/// Points this close, in metres, are already contacts, so that a resting body never loses its support.
pub(crate) const CONTACT_MARGIN: f32 = 0.02;
/// A gap or an overlap within this share of the margin is a touch: 0.1 mm, for all but small bodies.
pub(crate) const SLOP_SHARE: f32 = 0.005;
/// A body is *fast* if a step moves it this share of its margin. Two that are not cannot close a gap unseen.
pub(crate) const FAST_SHARE: f32 = 0.375;

/// Where a body is. Every pair reads this in every step, so it has a cache line to itself.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub(crate) struct Frame {
    pub rotation: Quat,
    /// The centre of mass, in the world.
    pub center: DVec3,
    /// An odometer: no point of the body has moved further than this has advanced.
    pub travel: f64,
    /// The distance from the centre of mass to the furthest point.
    pub radius: f32,
    /// Half its width where it is thinnest. Tolerances scale with this.
    pub thickness: f32,
    /// This is zero unless the body is dynamic.
    pub inverse_mass: f32,
    pub kind: BodyKind,
    /// Whether it is dynamic and not asleep, or kinematic and moving.
    pub awake: bool,
    /// Whether it has been still for long enough to sleep.
    pub drowsy: bool,
    /// Whether it has a [`Body::predicted_move`].
    pub fast: bool,
}

impl Frame {
    pub fn is_dynamic(&self) -> bool {
        self.kind == BodyKind::Dynamic
    }

    /// How close another body must be to count as touching. A pair uses the smaller.
    pub fn margin(&self) -> f32 {
        CONTACT_MARGIN.min(0.5 * self.radius)
    }

    pub fn slop(&self) -> f32 {
        SLOP_SHARE * self.margin()
    }

    /// Its limit under `Ccd::Clamp`. By default, its centre cannot pass a thin wall before a contact is made.
    pub fn speed_limit(&self, settings: &Settings) -> f32 {
        settings.speed_limit.unwrap_or_else(|| (0.8 * self.thickness + 0.5 * self.margin()) / settings.time_step())
    }

    /// Whether this body comes first in a pair: an obstacle does, or else the larger.
    pub fn outranks(&self, other: &Self) -> bool {
        (!self.is_dynamic(), self.radius) > (!other.is_dynamic(), other.radius)
    }

    /// The vector from this centre of mass to another, in world axes.
    pub fn offset_to(&self, other: &Self) -> Vec3A {
        (other.center - self.center).as_vec3a()
    }

    /// The other body's centre of mass and axes, as this one sees them.
    pub fn view_of(&self, other: &Self) -> Transform {
        let inverse = self.rotation.conjugate();
        Transform { rotation: inverse * other.rotation, translation: inverse * self.offset_to(other) }
    }
}
