//! What the tools can see of the application, and what they can ask of it.

use egui::{Modifiers, Pos2};

use super::{Grab, ThrowPlanner, Tool, Tools, Trajectory};
use crate::app::editor::{EditAction, Editor, is_backdrop};
use crate::app::playback::{Player, Throw};
use crate::app::viewport::{CameraMove, Orbit, Panes};
use crate::lab::{Command, Hit, Snapshot};
use crate::physics::BodyKind;
use crate::render::Ray;
use crate::scene::Tag;

pub enum ToolAction {
    Command(Command),
    Throw(Throw),
    Edit(EditAction),
    MoveCamera(CameraMove),
    FocusVariant(usize),
    Notify(String),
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
        let spawning = hit.filter(|_| self.tools.tool == Tool::Spawn);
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

    fn planner<'a>(&'a self, pane: usize, grab: &'a Grab) -> Option<ThrowPlanner<'a>> {
        let snapshot = self.snapshot(pane);
        let progress = self.player.progress;
        let camera = self.panes.camera(self.orbit.camera());
        let size = self.panes.size();
        let from = grab.centre(snapshot, progress)?;
        Some(ThrowPlanner { snapshot, progress, camera, size, group: &grab.group, hand: grab.target, from })
    }

    /// What letting go now would do, if anything, and the flight to draw. With `is_plain` nothing is aimed at.
    pub fn plan_throw(&self, pane: usize, grab: &Grab, is_plain: bool) -> (Option<Throw>, Option<Trajectory>) {
        let Some(planner) = self.planner(pane, grab).filter(|_| !self.player.is_paused()) else { return (None, None) };
        let plan = |velocity| if is_plain { Throw::Toss(velocity) } else { planner.plan(velocity) };
        let throw = grab.velocity(self.time).map(plan);
        let likely_throw = || planner.likely_throw(grab.heading.filter(|_| !is_plain)?);
        let shown = throw.or_else(likely_throw).filter(|_| grab.group.is_free);
        (throw, shown.map(|shown| Trajectory { arc: planner.arc(shown), is_certain: throw.is_some(), thrown_at: None }))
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
