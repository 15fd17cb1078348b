//! The chosen tool, its options, and what it keeps between clicks.

use glam::Vec3;

use super::{Blast, Blaster, Gizmo, GizmoOptions, JointOptions, Primitive, Shooter, Spawner, landing_spot};
use crate::app::editor::JointEnd;
use crate::app::viewport::{Orbit, Preview};
use crate::lab::Hit;
use crate::physics::Error;
use crate::render::Ray;
use crate::scene::{Group, SceneBody};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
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

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ToolOptions {
    pub spawner: Spawner,
    pub shooter: Shooter,
    pub blaster: Blaster,
    pub gizmo: GizmoOptions,
    pub joint: JointOptions,
}

#[derive(Default)]
pub struct Tools {
    pub tool: Tool,
    pub options: ToolOptions,
    pub gizmo: Gizmo,
    pub first_end: Option<JointEnd>,
    pub last_blast: Option<Blast>,
    /// Counts clicks, so that each gives new colours and a new scatter.
    serial: usize,
    /// The last preview, with the options and the serial number that it was made for.
    previewed: Option<(Spawner, usize, Preview)>,
}

impl Tools {
    /// A box of the spawn tool's material, in the next colour.
    pub fn next_body(&mut self) -> SceneBody {
        self.serial += 1;
        let template = self.options.spawner.template;
        template.body(Primitive::Box, template.def(Primitive::Box, 0), self.serial, 0.0)
    }

    pub fn preview(&mut self, (ray, hit): (Ray, Option<Hit>), orbit: &Orbit) -> Option<Preview> {
        let spawner = Some(self.options.spawner).filter(|_| self.tool == Tool::Spawn)?;
        let serial = self.serial + 1;
        self.previewed.take_if(|(old, old_serial, _)| (*old, *old_serial) != (spawner, serial));
        let (.., preview) =
            self.previewed.get_or_insert_with(|| (spawner, serial, spawner.preview(serial).unwrap_or_default()));
        Some(preview.resting_on(landing_spot(ray, hit, orbit.camera().focus), spawner.heading(orbit.heading())))
    }

    /// What a click of the spawn tool or the shoot tool along `ray` adds.
    pub fn make(&mut self, ray: Ray, hit: Option<Hit>, orbit: &Orbit, gravity: Vec3) -> Result<Group, Error> {
        self.serial += 1;
        let ToolOptions { spawner, shooter, .. } = &self.options;
        match self.tool {
            Tool::Spawn => spawner.build(landing_spot(ray, hit, orbit.camera().focus), orbit.heading(), self.serial),
            _ => Ok(vec![shooter.projectile(ray, hit.map(|hit| hit.point), gravity, self.serial)].into()),
        }
    }
}
