//! What a click in the view does, and the bodies that it makes.

mod blast;
mod piece;
mod preview;
mod shoot;
mod spawn;
mod stock;
mod stuff;

pub(super) use blast::Blaster;
use glam::Vec3;
pub(super) use piece::Piece;
pub(super) use preview::Preview;
pub(super) use shoot::Shooter;
pub(super) use spawn::{Shelf, Spawner, landing_spot};
pub(super) use stock::{Form, Material, Stock};
pub(super) use stuff::Stuff;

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
    Blast,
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
    pub blaster: Blaster,
    /// Counts clicks, so that each gives new colours and a new scatter.
    uses: usize,
    /// The last preview, with the settings and the turn that it is of.
    previewed: Option<(Spawner, usize, Preview)>,
}

impl Tools {
    pub fn next_turn(&mut self) -> usize {
        self.uses += 1;
        self.uses
    }

    /// What the spawn tool would add for a click along `ray`.
    pub fn preview(&mut self, (ray, hit): (Ray, Option<Hit>), orbit: &Orbit) -> Option<Preview> {
        let (spawner, turn) = (Some(self.spawner).filter(|_| self.tool == Tool::Spawn)?, self.uses + 1);
        self.previewed.take_if(|(old, old_turn, _)| (*old, *old_turn) != (spawner, turn));
        let (.., preview) =
            self.previewed.get_or_insert_with(|| (spawner, turn, spawner.preview(turn).unwrap_or_default()));
        Some(preview.resting_on(landing_spot(ray, hit, orbit.camera().focus), spawner.heading(orbit.heading())))
    }

    /// What a click along `ray` adds.
    pub fn make(&mut self, ray: Ray, hit: Option<Hit>, orbit: &Orbit, gravity: Vec3) -> Result<Group, Error> {
        let turn = self.next_turn();
        match self.tool {
            Tool::Grab | Tool::Blast | Tool::Arrange | Tool::Joint | Tool::Pin => Ok(Vec::new().into()),
            Tool::Spawn => self.spawner.build(landing_spot(ray, hit, orbit.camera().focus), orbit.heading(), turn),
            Tool::Shoot => Ok(vec![self.shooter.projectile(ray, hit.map(|hit| hit.point), gravity, turn)].into()),
        }
    }
}
