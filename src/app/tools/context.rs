//! What the tools keep between clicks, what they can see of the application, and what they can ask of it.

use std::sync::Arc;

use egui::{Modifiers, Pos2};
use glam::Vec3;

use super::ruler::{Sighting, add_mark};
use super::throw::{ThrowPlanner, Trajectory};
use super::{
    Blast, Blaster, Category, Gizmo, GizmoOptions, Grab, JointOptions, Kit, Primitive, Shooter, Spawner, landing_spot,
};
use crate::app::editor::{Blueprint, EditAction, Editor, JointEnd, Mount, is_backdrop};
use crate::app::playback::{Player, Throw};
use crate::app::viewport::{CameraMove, Gauge, Orbit, Panes, Preview};
use crate::lab::{Command, Hit, Snapshot};
use crate::physics::{BodyKind, Error};
use crate::render::Ray;
use crate::scene::{Group, SceneBody, Tag};

pub enum ToolAction {
    Command(Command),
    Throw(Throw),
    Edit(EditAction),
    MoveCamera(CameraMove),
    FocusVariant(usize),
    Notify(String),
    /// Opens the menu of what can be done to the selection, at this place.
    Menu(Pos2),
}

/// All places and sizes are in egui's points.
pub struct ToolContext<'a> {
    pub player: &'a Player,
    pub editor: &'a Editor,
    pub orbit: &'a Orbit,
    pub panes: &'a Panes,
    pub time: f64,
    pub modifiers: Modifiers,
    /// Whether a panel covers a place.
    pub is_covered: &'a dyn Fn(Pos2) -> bool,
    /// The tools' own state is all that they can change. They ask for everything else.
    pub tools: &'a mut Tools,
    pub actions: Vec<ToolAction>,
}

impl ToolContext<'_> {
    pub fn command(&mut self, command: Command) {
        self.actions.push(ToolAction::Command(command));
    }

    pub fn edit(&mut self, action: EditAction) {
        self.actions.push(ToolAction::Edit(action));
    }

    /// The panels turn to the variant that was clicked in.
    pub fn select(&mut self, pane: usize, thing: Option<Tag>) {
        self.actions.extend(self.panes.variant(pane).map(ToolAction::FocusVariant));
        self.edit(EditAction::Select(Vec::from_iter(thing)));
    }

    pub fn ray(&self, pane: usize, place: Pos2) -> Ray {
        self.panes.ray(self.orbit.camera(), pane, place)
    }

    pub fn aim(&self, pane: usize, place: Pos2) -> (Ray, Option<Hit>) {
        let ray = self.ray(pane, place);
        let pick = |ray| self.player.pick(self.panes.variant(pane), ray);
        let hit = pick(ray);
        // So that a click on the side of a tank spawns in the tank.
        let spawning = hit.filter(|_| self.tools.tool == Tool::Spawn && !self.tools.is_attaching());
        let past_glass = spawning.and_then(|hit| self.snapshot(pane).past_pane(&hit, ray.direction));
        let inside = past_glass.and_then(|start| {
            pick(Ray { origin: ray.at(start), ..ray }).map(|hit| Hit { distance: start + hit.distance, ..hit })
        });
        (ray, inside.or(hit))
    }

    pub fn snapshot(&self, pane: usize) -> &Snapshot {
        let lane = self.panes.variant(pane).and_then(|variant| self.player.overview.lanes.get(variant));
        lane.unwrap_or(&self.player.snapshot)
    }

    /// The hit, unless it is on the backdrop.
    pub fn subject(&self, hit: Option<Hit>) -> Option<Hit> {
        hit.filter(|hit| {
            hit.kind != BodyKind::Static
                || !self.player.snapshot.tagged(hit.body).is_some_and(|body| is_backdrop(body, hit.distance))
        })
    }

    /// What letting go now would do, if anything, and the flight to draw. With `is_plain` nothing is aimed at.
    pub fn plan_throw(&self, pane: usize, grab: &Grab, is_plain: bool) -> (Option<Throw>, Option<Trajectory>) {
        let snapshot = self.snapshot(pane);
        let progress = self.player.progress;
        let centre = grab.centre(snapshot, progress).filter(|_| !self.player.is_paused());
        let Some(from) = centre else { return (None, None) };
        let camera = self.panes.camera(self.orbit.camera());
        let size = self.panes.size();
        let planner = ThrowPlanner { snapshot, progress, camera, size, group: &grab.group, hand: grab.target, from };
        let plan = |velocity| if is_plain { Throw::Toss(velocity) } else { planner.plan(velocity) };
        let throw = grab.velocity(self.time).map(plan);
        let likely_throw = || planner.likely_throw(grab.heading.filter(|_| !is_plain)?);
        let shown = throw.or_else(likely_throw).filter(|_| grab.group.is_free);
        (throw, shown.map(|shown| Trajectory { arc: planner.arc(shown), is_certain: throw.is_some(), thrown_at: None }))
    }

    /// The gauges, as a click of the measure tool at a place would leave them.
    pub fn gauges_after_click(&self, pane: usize, place: Pos2) -> Vec<Gauge> {
        let (snapshot, progress) = (self.snapshot(pane), self.player.progress);
        let sighting = Sighting { snapshot, progress, camera: self.orbit.camera(), panes: self.panes, pane };
        let mut gauges = self.tools.gauges.clone();
        add_mark(&mut gauges, sighting.mark(place, self.aim(pane, place).1), self.tools.options.measures_angles);
        gauges
    }

    /// The ghost of what a click would spawn.
    pub fn preview(&mut self, pane: usize, (ray, hit): (Ray, Option<Hit>)) -> Option<Preview> {
        let Some((part, mut preview)) = self.tools.part() else { return self.tools.preview((ray, hit), self.orbit) };
        let (attachment, site) = self.attachment(pane, part, ray, hit);
        preview.pose = attachment.part.pose(site, attachment.mount);
        Some(preview)
    }

    pub fn tell_if_paused(&mut self) {
        if self.player.is_paused() {
            let text = "Paused: nothing moves until you press Space. Arrange (5) moves things while time stands still.";
            self.actions.push(ToolAction::Notify(text.to_owned()));
        }
    }

    pub fn is_in_view(&self, place: Pos2) -> bool {
        self.panes.at(place).is_some() && !(self.is_covered)(place)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Grab,
    Spawn,
    Shoot,
    Blast,
    Knife,
    Arrange,
    Joint,
    Pin,
    Measure,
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
    /// Whether the measure tool places protractors, and not rulers.
    pub measures_angles: bool,
}

#[derive(Default)]
pub struct Tools {
    pub tool: Tool,
    pub options: ToolOptions,
    pub gizmo: Gizmo,
    pub first_end: Option<JointEnd>,
    pub gauges: Vec<Gauge>,
    pub last_blast: Option<Blast>,
    /// Counts clicks, so that each gives new colours and a new scatter.
    serial: usize,
    /// The last preview, with the options and the serial number that it was made for.
    previewed: Option<(Spawner, usize, Preview)>,
    /// The saved part that was last chosen, and its name.
    pub saved: Option<(String, Arc<Blueprint>, Preview)>,
    /// The kit's own part, and the options that it was made for.
    built: Option<(Kit, Arc<Blueprint>, Preview)>,
}

impl Tools {
    /// A box of the spawn tool's material, in the next colour.
    pub fn next_body(&mut self) -> SceneBody {
        self.serial += 1;
        let template = self.options.spawner.template;
        template.body(Primitive::Box, template.def(Primitive::Box, 0), self.serial, 0.0)
    }

    pub fn is_attaching(&self) -> bool {
        self.tool == Tool::Spawn && self.options.spawner.category == Category::Parts
    }

    pub fn choose_saved(&mut self, name: String, part: Blueprint) {
        let preview = Preview::of(part.group.clone());
        self.saved = Some((name, Arc::new(part), preview));
        let kit = &mut self.options.spawner.kit;
        (kit.piece, kit.mount) = (None, Mount::Loose);
    }

    /// The part that a click would attach.
    pub fn part(&mut self) -> Option<(Arc<Blueprint>, Preview)> {
        let kit = Some(self.options.spawner.kit).filter(|_| self.is_attaching())?;
        if self.built.as_ref().is_none_or(|(old, ..)| *old != kit) {
            self.built = kit.blueprint().map(|part| (kit, Arc::new(part.clone()), Preview::of(part.group)));
        }
        let built = self.built.clone().map(|(_, part, preview)| (part, preview));
        built.or(self.saved.clone().map(|(_, part, preview)| (part, preview)))
    }

    fn preview(&mut self, (ray, hit): (Ray, Option<Hit>), orbit: &Orbit) -> Option<Preview> {
        let spawner = Some(self.options.spawner).filter(|_| self.tool == Tool::Spawn)?;
        let serial = self.serial + 1;
        self.previewed.take_if(|(old, old_serial, _)| (*old, *old_serial) != (spawner, serial));
        let (.., preview) =
            self.previewed.get_or_insert_with(|| (spawner, serial, spawner.preview(serial).unwrap_or_default()));
        Some(preview.resting_on(landing_spot(ray, hit, orbit.camera().focus), spawner.heading(orbit.heading)))
    }

    /// What a click of the spawn tool or the shoot tool along `ray` adds.
    pub fn make(&mut self, ray: Ray, hit: Option<Hit>, orbit: &Orbit, gravity: Vec3) -> Result<Group, Error> {
        self.serial += 1;
        let ToolOptions { spawner, shooter, .. } = &self.options;
        match self.tool {
            Tool::Spawn => spawner.build(landing_spot(ray, hit, orbit.camera().focus), orbit.heading, self.serial),
            _ => Ok(vec![shooter.projectile(ray, hit.map(|hit| hit.point), gravity, self.serial)].into()),
        }
    }
}
