//! What few bodies have: layers, a moving or a sticky surface, locks and thrust. An ordinary body pays for none of it.

use glam::{Vec3, Vec3A};

use super::def::{BodyDef, BodyKind, Lock};
use super::locks::Locks;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Traits {
    pub layer: String,
    pub ignores: Vec<String>,
    pub is_sensor: bool,
    /// As it was given. A sensor never collides.
    pub is_collidable: bool,
    pub surface_velocity: Vec3A,
    pub static_friction: Option<f32>,
    pub center_of_mass: Option<Vec3>,
    pub gravity_scale: f32,
    pub lock: Vec<Lock>,
    /// Those of `lock`, if the body is dynamic.
    pub locks: Locks,
    pub thrust: Vec3A,
    pub throttle: f32,
}

impl Traits {
    pub const NONE: Self = Self {
        layer: String::new(),
        ignores: Vec::new(),
        is_sensor: false,
        is_collidable: true,
        surface_velocity: Vec3A::ZERO,
        static_friction: None,
        center_of_mass: None,
        gravity_scale: 1.0,
        lock: Vec::new(),
        locks: Locks::NONE,
        thrust: Vec3A::ZERO,
        throttle: 1.0,
    };

    /// `None` for an ordinary body.
    pub fn of(def: &BodyDef) -> Option<Self> {
        let traits = Self {
            layer: def.layer.clone(),
            ignores: def.ignores.clone(),
            is_sensor: def.sensor,
            is_collidable: def.collidable || !def.sensor,
            surface_velocity: def.surface_velocity.into(),
            static_friction: def.static_friction,
            center_of_mass: def.center_of_mass,
            gravity_scale: def.gravity_scale,
            lock: def.lock.clone(),
            locks: if def.kind == BodyKind::Dynamic { Locks::of(&def.lock) } else { Locks::NONE },
            thrust: def.thrust.into(),
            throttle: 1.0,
        };
        (traits != Self::NONE).then_some(traits)
    }

    /// Whether the friction of its contacts needs a look in each step.
    pub fn has_surface(&self) -> bool {
        self.surface_velocity != Vec3A::ZERO || self.static_friction.is_some()
    }

    pub fn passes_through(&self, other: &Self) -> bool {
        self.ignores.contains(&other.layer) || other.ignores.contains(&self.layer)
    }
}
