//! What a click in the view does, and the bodies that it makes.

mod piece;
mod shoot;
mod spawn;
mod stock;

use glam::Vec3;
pub(super) use piece::Piece;
pub(super) use shoot::Shooter;
pub(super) use spawn::{Spawner, landing_spot};
pub(super) use stock::{Form, Material, Stock};

use super::orbit::Orbit;
use crate::lab::Hit;
use crate::physics::Error;
use crate::render::Ray;
use crate::scene::Group;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Tool {
    #[default]
    Grab,
    Spawn,
    Shoot,
    Arrange,
    Joint,
    Pin,
}

impl Tool {
    /// Whether it works on the design, and leaves the world alone.
    pub fn edits(self) -> bool {
        matches!(self, Self::Arrange | Self::Joint | Self::Pin)
    }
}

#[derive(Default)]
pub(super) struct Tools {
    pub tool: Tool,
    pub spawner: Spawner,
    pub shooter: Shooter,
    /// Counts clicks, so that each gives new colours and a new scatter.
    uses: usize,
}

impl Tools {
    pub fn next_turn(&mut self) -> usize {
        self.uses += 1;
        self.uses
    }

    /// What a click along `ray` adds.
    pub fn make(&mut self, ray: Ray, hit: Option<Hit>, orbit: &Orbit, gravity: Vec3) -> Result<Group, Error> {
        let turn = self.next_turn();
        match self.tool {
            Tool::Grab | Tool::Arrange | Tool::Joint | Tool::Pin => Ok(Vec::new().into()),
            Tool::Spawn => self.spawner.build(landing_spot(ray, hit, orbit.camera().focus), orbit.heading(), turn),
            Tool::Shoot => Ok(vec![self.shooter.projectile(ray, hit.map(|hit| hit.point), gravity, turn)].into()),
        }
    }
}
