//! Liquid. All of a world's liquids are solved together, and each is known by its slot among the matter.

mod def;

use glam::{DVec3, Vec3};

pub use self::def::{Liquid, Tap};
use super::matter::{Figure, Form};
use super::{Error, MatterDef, MatterState};

#[derive(Clone, Default)]
pub(crate) struct Liquids;

impl Liquids {
    /// `def` is valid.
    pub fn add(&mut self, _slot: u32, _def: &MatterDef, _liquid: &Liquid) -> Result<(), Error> {
        Ok(())
    }

    pub fn remove(&mut self, _slot: u32) {}

    pub fn count(&self, _slot: u32) -> usize {
        0
    }

    pub fn masses(&self, _slot: u32) -> Vec<f32> {
        Vec::new()
    }

    pub fn state(&self, _slot: u32) -> MatterState {
        MatterState::default()
    }

    pub fn figure(&self, _slot: u32) -> Figure {
        let form = Form::Balls { radius: 0.0, wear: Vec::new() };
        Figure { origin: DVec3::ZERO, positions: Vec::new(), velocities: Vec::new(), form }
    }

    /// Adds to each particle the velocity that `change` gives for its position.
    pub fn push(&mut self, _change: impl Fn(DVec3) -> Vec3) {}
}
