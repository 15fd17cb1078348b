//! What few bodies have: layers, a moving or a sticky surface, locks, thrust and a strength.

use glam::{Vec3, Vec3A};

use super::def::{BodyDef, BodyKind, Fracture, Lock};
use super::layers::Layers;
use super::locks::Locks;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Traits {
    pub layers: Layers,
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
    pub strength: Option<f32>,
    pub fracture: Fracture,
    pub smallest_piece: Option<f32>,
    pub breaking_energy: Option<f32>,
}

impl Traits {
    pub const NONE: Self = Self {
        layers: Layers::NONE,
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
        strength: None,
        fracture: Fracture::Stone,
        smallest_piece: None,
        breaking_energy: None,
    };

    /// `None` for an ordinary body.
    pub fn of(def: &BodyDef) -> Option<Self> {
        let traits = Self {
            layers: Layers::new(&def.layer, &def.ignores),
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
            strength: def.strength,
            fracture: def.fracture,
            smallest_piece: def.smallest_piece,
            breaking_energy: def.breaking_energy(),
        };
        (traits != Self::NONE).then_some(traits)
    }

    /// Whether the friction of its contacts needs a look in each step.
    pub fn has_surface(&self) -> bool {
        self.surface_velocity != Vec3A::ZERO || self.static_friction.is_some()
    }
}
