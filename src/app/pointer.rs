//! The mouse in the view: what a press starts, and what each drag does.

use egui::{Event, Modifiers, MouseWheelUnit, PointerButton, Pos2};
use glam::Vec2;

use super::drag::{self, EditDrag};
use super::editor::{Editor, is_backdrop};
use super::grab::Grab;
use super::layout::Panes;
use super::notices::Notices;
use super::orbit::Orbit;
use super::player::Player;
use super::throw::{Forecast, Throw, Thrower};
use super::tools::{Tool, Tools, landing_spot};
use crate::lab::{Command, Hit, Snapshot};
use crate::physics::BodyKind;
use crate::render::Ray;
use crate::scene::Tag;

/// A press that moves less than this many points is a click.
const CLICK_SLOP: f32 = 4.0;
/// How much one notch of the wheel changes a distance.
const NOTCH: f32 = 1.12;
const POINTS_PER_NOTCH: f32 = 40.0;

/// What the pointer acts on in one frame. All places and sizes are in egui's points.
pub(super) struct Reach<'a> {
    pub player: &'a mut Player,
    pub editor: &'a mut Editor,
    pub orbit: &'a mut Orbit,
    pub tools: &'a mut Tools,
    pub notices: &'a mut Notices,
    pub panes: &'a Panes,
    /// In seconds.
    pub time: f64,
    pub modifiers: Modifiers,
    /// Whether a panel covers a place.
    pub is_covered: &'a dyn Fn(Pos2) -> bool,
}

impl Reach<'_> {
    pub fn ray(&self, pane: usize, place: Pos2) -> Ray {
        self.panes.ray(self.orbit.camera(), pane, place)
    }

    fn aim(&self, pane: usize, place: Pos2) -> (Ray, Option<Hit>) {
        let ray = self.ray(pane, place);
        let pick = |ray| self.player.pick(self.panes.variant(pane), ray);
        let hit = pick(ray);
        // So that a click on the side of a tank spawns in the tank.
        let past_glass = hit
            .filter(|_| self.tools.tool == Tool::Spawn)
            .and_then(|hit| self.snapshot(pane).past_pane(&hit, ray.direction));
        let inside = past_glass.and_then(|start| {
            pick(Ray { origin: ray.at(start), ..ray }).map(|hit| Hit { distance: start + hit.distance, ..hit })
        });
        (ray, inside.or(hit))
    }

    pub fn snapshot(&self, pane: usize) -> &Snapshot {
        self.panes
            .variant(pane)
            .and_then(|variant| self.player.overview.lanes.get(variant))
            .unwrap_or(&self.player.snapshot)
    }

    /// The hit, unless it is on the backdrop.
    pub fn subject(&self, hit: Option<Hit>) -> Option<Hit> {
        hit.filter(|hit| {
            hit.kind != BodyKind::Static
                || !self.player.snapshot.tagged(hit.body).is_some_and(|body| is_backdrop(body, hit.distance))
        })
    }

    /// The panels turn to the variant that was clicked in.
    pub fn select(&mut self, pane: usize, thing: Option<Tag>) {
        let variants = &mut self.player.variants;
        variants.focus = self.panes.variant(pane).filter(|pane| *pane < variants.all().len()).unwrap_or(variants.focus);
        self.editor.selection = thing.into_iter().collect();
    }

    fn thrower<'a>(&'a self, pane: usize, grab: &'a Grab) -> Option<Thrower<'a>> {
        let (snapshot, progress) = (self.snapshot(pane), self.player.progress);
        let (camera, size) = (self.panes.camera(self.orbit.camera()), self.panes.size());
        let from = grab.centre(snapshot, progress)?;
        Some(Thrower { snapshot, progress, camera, size, load: &grab.load, hand: grab.target, from })
    }

    /// What letting go now would do, if anything, and the flight to draw. With `is_plain` nothing is aimed at.
    fn plan_throw(&self, pane: usize, grab: &Grab, is_plain: bool) -> (Option<Throw>, Option<Forecast>) {
        let Some(thrower) = self.thrower(pane, grab).filter(|_| !self.player.is_paused()) else { return (None, None) };
        let plan = |velocity| if is_plain { Throw::Toss(velocity) } else { thrower.plan(velocity) };
        let throw = grab.velocity(self.time).map(plan);
        let prospect = || thrower.prospect(grab.heading.filter(|_| !is_plain)?);
        let shown = throw.or_else(prospect).filter(|_| grab.load.is_free);
        (throw, shown.map(|shown| Forecast { arc: thrower.arc(shown), is_certain: throw.is_some(), thrown_at: None }))
    }

    fn tell_if_paused(&mut self) {
        if self.player.is_paused() {
            let text = "Paused: nothing moves until you press Space. Arrange (5) moves things while time stands still.";
            self.notices.news(text.to_owned(), self.time);
        }
    }

    fn is_in_view(&self, place: Pos2) -> bool {
        self.panes.at(place).is_some() && !(self.is_covered)(place)
    }
}

/// Whatever takes a press keeps the pointer until that button is released.
enum Drag {
    /// A panel took it.
    Panel,
    /// It will be a click unless it moves.
    Undecided(Pos2, Option<Hit>, Modifiers),
    /// With the place where it began.
    Grab(Grab, Pos2),
    Edit(EditDrag),
    Orbit,
    Pan,
}

#[derive(Default)]
pub(super) struct Pointer {
    place: Option<Pos2>,
    drag: Option<(PointerButton, Drag)>,
    /// Set when the pointer is free and in the view: its ray, and what that meets.
    pub aim: Option<(Ray, Option<Hit>)>,
    /// What an editing tool would act on.
    pub subject: Option<Hit>,
    /// The flight of what is held, or has just been thrown.
    pub forecast: Option<Forecast>,
    /// The one that it is in or, during a drag, the one in which that began.
    pane: usize,
}

impl Pointer {
    pub fn handle(&mut self, event: &Event, reach: &mut Reach) {
        match *event {
            Event::PointerMoved(place) => self.move_to(place, reach),
            Event::PointerButton { pos, button, pressed, modifiers } => {
                self.move_to(pos, reach);
                if pressed && self.drag.is_none() {
                    self.drag = Some((button, self.press(pos, button, modifiers, reach)));
                } else if let Some((_, drag)) = self.drag.take_if(|(held, _)| !pressed && *held == button) {
                    self.release(drag, modifiers, reach);
                }
            }
            Event::MouseWheel { unit: MouseWheelUnit::Point, delta, .. } => {
                self.wheel(delta.y / POINTS_PER_NOTCH, reach)
            }
            Event::MouseWheel { delta, .. } => self.wheel(delta.y, reach),
            Event::Zoom(pinch) => self.wheel(pinch.log(NOTCH), reach),
            Event::PointerGone if self.drag.is_none() => self.place = None,
            Event::WindowFocused(false) => self.cancel(reach.player, reach.editor),
            _ => {}
        }
    }

    /// Follows the camera and the world, which move even when the pointer does not.
    pub fn end_frame(&mut self, reach: &mut Reach) {
        let is_gone = |body| reach.player.overview.lanes.iter().all(|lane| !lane.has(body));

        if self.grab().is_some_and(|grab| is_gone(grab.body)) {
            self.cancel(reach.player, reach.editor);
        }
        self.move_hand(reach);
        self.forecast.take_if(|forecast| forecast.thrown_at.is_none() || forecast.opacity(reach.time) == 0.0);
        if let Some((_, Drag::Grab(grab, start))) = &mut self.drag {
            grab.record(reach.time);
            self.forecast = reach.plan_throw(self.pane, grab, reach.modifiers.shift).1;
            if self.place.is_some_and(|place| place.distance(*start) > CLICK_SLOP) {
                reach.tell_if_paused();
            }
        }
        let free = self.place.filter(|place| self.drag.is_none() && reach.is_in_view(*place));
        self.aim = free.map(|place| reach.aim(self.pane, place));
        self.subject = reach.subject(self.aim.and_then(|(_, hit)| hit).filter(|_| reach.tools.tool.edits()));
    }

    /// Ends any drag. A held body is dropped, not thrown, and what was being arranged goes back.
    pub fn cancel(&mut self, player: &mut Player, editor: &mut Editor) {
        match self.drag.take() {
            Some((_, Drag::Grab(..))) => player.apply(Command::Release(None)),
            Some((_, Drag::Edit(_))) => editor.put_down(false, player),
            _ => {}
        }
    }

    /// The pane that it is in or is dragging in, and its place if it is free in that.
    pub fn free_place(&self) -> (usize, Option<Pos2>) {
        (self.pane, self.place.filter(|_| self.aim.is_some()))
    }

    /// The corners of the box that is being dragged out.
    pub fn lasso(&self) -> Option<[Pos2; 2]> {
        if let Some((_, Drag::Edit(EditDrag::Box(corners, _)))) = self.drag { Some(corners) } else { None }
    }

    pub fn grab(&self) -> Option<&Grab> {
        if let Some((_, Drag::Grab(grab, _))) = &self.drag { Some(grab) } else { None }
    }

    /// The thing that a press would grab or edit.
    pub fn hovered(&self) -> Option<Tag> {
        self.subject.or(self.aim?.1.filter(|hit| is_loose(hit) && !hit.stirs)).map(|hit| hit.body)
    }

    /// Whether a drag is moving or selecting things, by where they are on the screen.
    pub fn is_handling(&self) -> bool {
        matches!(self.drag, Some((_, Drag::Grab(..) | Drag::Edit(_))))
    }

    pub fn is_dragging_in_view(&self) -> bool {
        !matches!(self.drag, None | Some((_, Drag::Panel)))
    }

    fn press(&mut self, place: Pos2, button: PointerButton, modifiers: Modifiers, reach: &mut Reach) -> Drag {
        match button {
            _ if !reach.is_in_view(place) => Drag::Panel,
            PointerButton::Primary => {
                // In the past a grab would branch the run, so there a click only selects.
                let grabs = reach.tools.tool == Tool::Grab && modifiers.is_none() && !reach.player.is_in_the_past();
                match (EditDrag::at_handle(place, reach), reach.aim(self.pane, place).1) {
                    (Some(drag), _) => Drag::Edit(drag),
                    (_, Some(hit)) if grabs && is_loose(&hit) => self.take_hold(&hit, place, reach),
                    (_, hit) => Drag::Undecided(place, hit, modifiers),
                }
            }
            PointerButton::Secondary if !modifiers.shift => Drag::Orbit,
            _ => Drag::Pan,
        }
    }

    fn take_hold(&mut self, hit: &Hit, start: Pos2, reach: &mut Reach) -> Drag {
        reach.select(self.pane, Some(hit.body).filter(|_| !hit.stirs));
        let mut grab = Grab::new(hit, &reach.orbit.camera(), reach.snapshot(self.pane));
        grab.commands().into_iter().for_each(|command| reach.player.apply(command));
        grab.record(reach.time);
        Drag::Grab(grab, start)
    }

    fn move_to(&mut self, place: Pos2, reach: &mut Reach) {
        let mut from = self.place.replace(place).unwrap_or(place);
        self.pane = reach.panes.at(place).filter(|_| self.drag.is_none()).unwrap_or(self.pane);
        if let Some((button, Drag::Undecided(start, hit, modifiers))) = self.drag
            && start.distance(place) > CLICK_SLOP
        {
            from = start;
            let drag = match (EditDrag::begin(self.pane, start, hit, modifiers, reach), hit.filter(is_loose)) {
                (Some(drag), _) => Drag::Edit(drag),
                (_, Some(hit)) if !reach.tools.tool.edits() => self.take_hold(&hit, start, reach),
                _ => Drag::Orbit,
            };
            self.drag = Some((button, drag));
        }
        let drag = Vec2::new(place.x - from.x, place.y - from.y);
        match &mut self.drag {
            Some((_, Drag::Edit(drag))) => drag.move_to(self.pane, place, reach),
            Some((_, Drag::Orbit)) => reach.orbit.turn(drag),
            Some((_, Drag::Pan)) => reach.orbit.pan(drag, reach.panes.framed_size()),
            _ => self.move_hand(reach),
        }
    }

    fn move_hand(&mut self, reach: &mut Reach) {
        if let (Some((_, Drag::Grab(grab, _))), Some(place)) = (&mut self.drag, self.place) {
            let before = grab.target;
            grab.aim(reach.ray(self.pane, place), &reach.orbit.camera());
            if grab.target != before {
                reach.player.apply(Command::MoveHand(grab.target));
            }
        }
    }

    fn release(&mut self, drag: Drag, modifiers: Modifiers, reach: &mut Reach) {
        let command = match drag {
            Drag::Grab(grab, _) => match reach.plan_throw(self.pane, &grab, modifiers.shift) {
                (Some(throw), forecast) => {
                    self.forecast = forecast.map(|forecast| Forecast { thrown_at: Some(reach.time), ..forecast });
                    return reach.player.throw(throw);
                }
                (None, _) => Command::Release(None),
            },
            Drag::Edit(drag) => return drag.finish(self.pane, reach),
            Drag::Undecided(place, hit, modifiers) if reach.tools.tool == Tool::Grab || reach.tools.tool.edits() => {
                return drag::click(self.pane, place, hit, modifiers, reach);
            }
            Drag::Undecided(place, hit, _) if reach.tools.tool == Tool::Blast => {
                let spot = landing_spot(reach.ray(self.pane, place), hit, reach.orbit.camera().focus);
                reach.tools.blaster.fire(spot, hit.is_some_and(|hit| hit.stirs || !is_loose(&hit)), reach.time)
            }
            Drag::Undecided(place, hit, _) => {
                let ray = reach.ray(self.pane, place);
                match reach.tools.make(ray, hit, reach.orbit, reach.player.settings().gravity) {
                    Ok(group) if reach.tools.tool == Tool::Spawn => {
                        return drop(reach.editor.add("Spawn", group, reach.player));
                    }
                    Ok(group) => Command::Spawn(group),
                    Err(error) => return reach.notices.news(format!("Nothing was added: {error}"), reach.time),
                }
            }
            Drag::Panel | Drag::Orbit | Drag::Pan => return,
        };
        if matches!(command, Command::Spawn(_) | Command::Explode { .. }) {
            reach.tell_if_paused();
        }
        reach.player.apply(command);
    }

    fn wheel(&mut self, notches: f32, reach: &mut Reach) {
        let (Some(place), true) = (self.place, notches.is_finite()) else { return };
        let (camera, factor) = (reach.orbit.camera(), NOTCH.powf(notches.clamp(-20.0, 20.0)));
        match &mut self.drag {
            Some((_, Drag::Grab(grab, _))) => grab.scale_depth(factor.sqrt(), &camera),
            Some((_, Drag::Panel | Drag::Edit(_))) => {}
            None if !reach.is_in_view(place) => {}
            _ => {
                let (ray, hit) = reach.aim(self.pane, place);
                // A point near the horizon would fling the camera away.
                let distance = hit.map_or(camera.focus, |hit| hit.distance.min(3.0 * camera.focus));
                reach.orbit.zoom(factor.recip(), ray.at(distance));
            }
        }
    }
}

fn is_loose(hit: &Hit) -> bool {
    hit.kind == BodyKind::Dynamic
}
