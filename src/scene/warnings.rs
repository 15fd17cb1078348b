//! What is most likely a mistake in a scene that loads.

use super::error::quote;
use super::{Condition, Scene, SceneBody, SceneMatter};
use crate::physics::Fracture;

impl Scene {
    /// Each pin that holds nothing, each value that matter cannot reach or that an older file had lowered, each texture
    /// that cannot be read, and each key or trigger that can do nothing.
    pub fn warnings(&self) -> Vec<String> {
        let pinned = self.matter.iter().filter(|matter| !matter.def.pins.is_empty() && matter.def.state.is_none());
        let shortfall = |matter: &SceneMatter| {
            matter.def.validate().ok()?;
            let shortfall = matter.def.substance.shortfall(&self.settings)?;
            Some(format!("in {}, {shortfall}", quote(&matter.name)))
        };
        let is_unbreakable =
            |body: &&SceneBody| body.def.strength.is_none() && body.def.fracture != Fracture::default();
        let unbreakable = self.bodies.iter().find(is_unbreakable);
        let unbreakable =
            unbreakable.map(|body| format!("{} has a `fracture`, but no `strength` to break at", quote(&body.name)));
        let blind = (1..).zip(&self.instruments.triggers).filter_map(|(number, trigger)| {
            let Condition::Enters(body) = trigger.when else { return None };
            let solid = self.bodies.get(body).filter(|body| !body.def.sensor)?;
            Some(format!("trigger {number} never goes off, because {} is not a sensor", quote(&solid.name)))
        });
        pinned
            .flat_map(|matter| self.empty_pins(matter))
            .chain(self.provenance.notices.iter().cloned())
            .chain(self.matter.iter().filter_map(shortfall))
            .chain(unbreakable)
            .chain(blind)
            .collect()
    }

    /// Only building the matter tells where its points are. If that fails, so will the scene, with the cause.
    fn empty_pins(&self, matter: &SceneMatter) -> Vec<String> {
        let mut loose = matter.clone();
        loose.def.pins.clear();
        let alone = Self { settings: self.settings, matter: vec![loose], ..Self::default() };
        let Ok(stage) = alone.build() else { return Vec::new() };
        let points: Vec<_> = stage.world.all_matter().flat_map(|matter| matter.points()).collect();
        let empty =
            (1..).zip(&matter.def.pins).filter(|(_, pin)| !points.iter().any(|point| pin.holds(point.position)));
        empty.map(|(number, _)| format!("pin {number} of {} has no point in its box", quote(&matter.name))).collect()
    }
}
