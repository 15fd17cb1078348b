//! The mouse or a finger in the view: what a press starts, and what each drag does.

use egui::{Event, Modifiers, MouseWheelUnit, PointerButton, Pos2, TouchPhase};
use glam::Vec2;

use super::{
    Blast, EditDrag, Fingers, Grab, Pinch, Tool, ToolAction, ToolContext, Tools, Trajectory, click_for_menu,
    click_to_edit, landing_spot,
};
use crate::app::editor::EditAction;
use crate::app::viewport::CameraMove;
use crate::lab::{Command, Hit};
use crate::physics::BodyKind;
use crate::render::Ray;
use crate::scene::Tag;

/// A press that moves less than this many points is a click.
const CLICK_SLOP: f32 = 4.0;
/// How much one notch of the wheel changes a distance.
const NOTCH: f32 = 1.12;
const POINTS_PER_NOTCH: f32 = 40.0;

/// Whatever takes a press keeps the pointer until that button is released.
enum Drag {
    Panel,
    /// It will be a click unless it moves.
    Undecided(Pos2, Option<Hit>, Modifiers),
    /// It will open a menu unless it moves.
    Asking(Pos2, Option<Hit>),
    /// The place is where the drag began.
    Grab(Grab, Pos2),
    Edit(EditDrag),
    Orbit,
    Pan,
    /// A second finger has taken the drag from the first.
    Pinch,
}

#[derive(Default)]
pub struct Pointer {
    place: Option<Pos2>,
    drag: Option<(PointerButton, Drag)>,
    /// The pointer's ray and what that meets, while it is free and in a pane.
    pub aim: Option<(Ray, Option<Hit>)>,
    /// What an editing tool would act on.
    pub subject: Option<Hit>,
    /// The flight of what is held, or has just been thrown.
    pub trajectory: Option<Trajectory>,
    /// Set while a dropped file loads: where the pointer aimed, once that is known.
    pub drop_target: Option<Option<(Ray, Option<Hit>)>>,
    /// The pane that it is in or, during a drag, the one in which that began.
    pane: usize,
    fingers: Fingers,
}

impl Pointer {
    pub fn handle(&mut self, event: &Event, cx: &mut ToolContext) {
        match *event {
            Event::PointerMoved(place) => self.move_to(place, cx),
            Event::PointerButton { pos, button, pressed, modifiers } => {
                self.move_to(pos, cx);
                if pressed && self.drag.is_none() {
                    self.drag = Some((button, self.press(pos, button, modifiers, cx)));
                } else if let Some((_, drag)) = self.drag.take_if(|(held, _)| !pressed && *held == button) {
                    self.release(drag, modifiers, cx);
                }
            }
            Event::MouseWheel { unit: MouseWheelUnit::Point, delta, .. } => self.wheel(delta.y / POINTS_PER_NOTCH, cx),
            Event::MouseWheel { delta, .. } => self.wheel(delta.y, cx),
            Event::Zoom(pinch) => self.wheel(pinch.log(NOTCH), cx),
            Event::Touch { id, phase, pos, .. } => match self.fingers.follow(id, phase, pos) {
                Some(pinch) => self.pinch(pinch, cx),
                // No release follows a cancel, nor the end of a finger that is not taken for the mouse.
                None if phase == TouchPhase::Cancel => cx.actions.extend(self.cancel(cx.tools)),
                None => _ = self.drag.take_if(|(_, drag)| matches!(drag, Drag::Pinch) && self.fingers.are_up()),
            },
            Event::PointerGone if self.drag.is_none() => self.place = None,
            Event::WindowFocused(false) => cx.actions.extend(self.cancel(cx.tools)),
            _ => {}
        }
    }

    /// Follows the camera and the world, which move even when the pointer does not.
    pub fn end_frame(&mut self, cx: &mut ToolContext) {
        let is_gone = |body| cx.player.overview.lanes.iter().all(|lane| !lane.has(body));
        if self.grab().is_some_and(|grab| is_gone(grab.body)) {
            cx.actions.extend(self.cancel(cx.tools));
        }
        self.move_hand(cx);
        self.trajectory.take_if(|trajectory| trajectory.thrown_at.is_none() || trajectory.opacity(cx.time) == 0.0);
        if let Some((_, Drag::Grab(grab, start))) = &mut self.drag {
            grab.record(cx.time);
            self.trajectory = cx.plan_throw(self.pane, grab, cx.modifiers.shift).1;
            if self.place.is_some_and(|place| place.distance(*start) > CLICK_SLOP) {
                cx.tell_if_paused();
            }
        }
        let free = self.place.filter(|place| self.drag.is_none() && cx.is_in_view(*place));
        self.aim = free.map(|place| cx.aim(self.pane, place));
        self.drop_target = self.drop_target.map(|aim| aim.or(self.aim));
        self.subject = cx.subject(self.aim.and_then(|(_, hit)| hit).filter(|_| cx.tools.tool.edits()));
    }

    /// Ends any drag. A held body is dropped, not thrown, and what was being arranged goes back.
    pub fn cancel(&mut self, tools: &mut Tools) -> Option<ToolAction> {
        tools.gizmo.release();
        match self.drag.take()?.1 {
            Drag::Grab(..) => Some(ToolAction::Command(Command::Release(None))),
            Drag::Edit(drag) if drag.carries() => Some(ToolAction::Edit(EditAction::PutBack)),
            Drag::Edit(EditDrag::Joint(..)) => Some(ToolAction::Edit(EditAction::Gesture(None))),
            _ => None,
        }
    }

    /// Whether a drag is arranging the selection.
    pub fn is_carrying(&self) -> bool {
        matches!(&self.drag, Some((_, Drag::Edit(drag))) if drag.carries())
    }

    /// The pane that it is in or is dragging in, and its place if it is free in that.
    pub fn free_place(&self) -> (usize, Option<Pos2>) {
        (self.pane, self.place.filter(|_| self.aim.is_some()))
    }

    pub fn selection_box(&self) -> Option<[Pos2; 2]> {
        if let Some((_, Drag::Edit(EditDrag::Box(corners, _)))) = self.drag { Some(corners) } else { None }
    }

    pub fn stroke(&self) -> Option<[Pos2; 2]> {
        if let Some((_, Drag::Edit(EditDrag::Stroke(ends)))) = self.drag { Some(ends) } else { None }
    }

    pub fn grab(&self) -> Option<&Grab> {
        if let Some((_, Drag::Grab(grab, _))) = &self.drag { Some(grab) } else { None }
    }

    /// The thing that a press would grab or edit.
    pub fn hovered(&self) -> Option<Tag> {
        self.subject.or(self.aim?.1.filter(|hit| is_dynamic(hit) && !hit.stirs)).map(|hit| hit.body)
    }

    /// Whether a drag is moving or selecting things, by where they are on the screen.
    pub fn is_handling(&self) -> bool {
        matches!(self.drag, Some((_, Drag::Grab(..) | Drag::Edit(_))))
    }

    pub fn is_dragging_in_view(&self) -> bool {
        !matches!(self.drag, None | Some((_, Drag::Panel)))
    }

    fn press(&mut self, place: Pos2, button: PointerButton, modifiers: Modifiers, cx: &mut ToolContext) -> Drag {
        match button {
            _ if !cx.is_in_view(place) => Drag::Panel,
            PointerButton::Primary => {
                // In the past a grab would branch the run, so there a click only selects.
                let grabs = cx.tools.tool == Tool::Grab && modifiers.is_none() && !cx.player.is_in_the_past();
                match (EditDrag::on_handle(self.pane, place, cx), cx.aim(self.pane, place).1) {
                    (Some(drag), _) => Drag::Edit(drag),
                    (_, Some(hit)) if grabs && is_dynamic(&hit) => self.take_hold(&hit, place, cx),
                    (_, hit) => Drag::Undecided(place, hit, modifiers),
                }
            }
            PointerButton::Secondary if !modifiers.shift => Drag::Asking(place, cx.aim(self.pane, place).1),
            _ => Drag::Pan,
        }
    }

    fn take_hold(&mut self, hit: &Hit, start: Pos2, cx: &mut ToolContext) -> Drag {
        cx.select(self.pane, Some(hit.body).filter(|_| !hit.stirs));
        let mut grab = Grab::new(hit, &cx.orbit.camera(), cx.snapshot(self.pane));
        cx.command(grab.command());
        cx.command(Command::MoveHand(grab.target));
        grab.record(cx.time);
        Drag::Grab(grab, start)
    }

    fn move_to(&mut self, place: Pos2, cx: &mut ToolContext) {
        let mut from = self.place.replace(place).unwrap_or(place);
        self.pane = cx.panes.at(place).filter(|_| self.drag.is_none()).unwrap_or(self.pane);
        if let Some((button, Drag::Undecided(start, hit, modifiers))) = self.drag
            && start.distance(place) > CLICK_SLOP
        {
            from = start;
            let drag = match (EditDrag::begin(self.pane, start, hit, modifiers, cx), hit.filter(is_dynamic)) {
                (Some(drag), _) => Drag::Edit(drag),
                (_, Some(hit)) if !cx.tools.tool.edits() => self.take_hold(&hit, start, cx),
                _ => Drag::Orbit,
            };
            self.drag = Some((button, drag));
        }
        if let Some((button, Drag::Asking(start, _))) = self.drag
            && start.distance(place) > CLICK_SLOP
        {
            (from, self.drag) = (start, Some((button, Drag::Orbit)));
        }
        let drag = Vec2::new(place.x - from.x, place.y - from.y);
        match &mut self.drag {
            Some((_, Drag::Edit(drag))) => drag.move_to(self.pane, place, cx),
            Some((_, Drag::Orbit)) => cx.actions.push(ToolAction::MoveCamera(CameraMove::Turn(drag))),
            Some((_, Drag::Pan)) => {
                let view_size = cx.panes.framed_size();
                cx.actions.push(ToolAction::MoveCamera(CameraMove::Pan { drag, view_size }));
            }
            _ => self.move_hand(cx),
        }
    }

    fn move_hand(&mut self, cx: &mut ToolContext) {
        if let (Some((_, Drag::Grab(grab, _))), Some(place)) = (&mut self.drag, self.place) {
            let before = grab.target;
            grab.aim(cx.ray(self.pane, place), &cx.orbit.camera());
            if grab.target != before {
                cx.command(Command::MoveHand(grab.target));
            }
        }
    }

    fn release(&mut self, drag: Drag, modifiers: Modifiers, cx: &mut ToolContext) {
        match drag {
            Drag::Grab(grab, _) => match cx.plan_throw(self.pane, &grab, modifiers.shift) {
                (Some(throw), flight) => {
                    self.trajectory = flight.map(|flight| Trajectory { thrown_at: Some(cx.time), ..flight });
                    cx.actions.push(ToolAction::Throw(throw));
                }
                (None, _) => cx.command(Command::Release(None)),
            },
            Drag::Edit(drag) => drag.finish(self.pane, cx),
            Drag::Undecided(place, hit, modifiers) => match cx.tools.tool {
                Tool::Spawn if cx.tools.is_attaching() => {
                    let Some((part, _)) = cx.tools.part() else { return };
                    cx.edit(EditAction::Attach(cx.attachment(self.pane, part, cx.ray(self.pane, place), hit).0));
                }
                Tool::Spawn | Tool::Shoot | Tool::Blast => click_to_play(cx.ray(self.pane, place), hit, cx),
                Tool::Measure => cx.tools.gauges = cx.gauges_after_click(self.pane, place),
                _ => click_to_edit(self.pane, place, hit, modifiers, cx),
            },
            Drag::Asking(place, hit) => click_for_menu(self.pane, place, hit, cx),
            Drag::Panel | Drag::Orbit | Drag::Pan | Drag::Pinch => {}
        }
    }

    fn pinch(&mut self, Pinch { centre, shift, spread }: Pinch, cx: &mut ToolContext) {
        match self.drag {
            Some((_, Drag::Panel)) => return,
            Some((_, Drag::Pinch)) => {}
            _ => cx.actions.extend(self.cancel(cx.tools)),
        }
        (self.place, self.drag) = (Some(centre), Some((PointerButton::Primary, Drag::Pinch)));
        let (drag, view_size) = (Vec2::new(shift.x, shift.y), cx.panes.framed_size());
        cx.actions.push(ToolAction::MoveCamera(CameraMove::Pan { drag, view_size }));
        self.wheel(spread.log(NOTCH), cx);
    }

    fn wheel(&mut self, notches: f32, cx: &mut ToolContext) {
        let (Some(place), true) = (self.place, notches.is_finite()) else { return };
        let camera = cx.orbit.camera();
        let factor = NOTCH.powf(notches.clamp(-20.0, 20.0));
        match &mut self.drag {
            Some((_, Drag::Grab(grab, _))) => grab.scale_depth(factor.sqrt(), &camera),
            Some((_, Drag::Panel | Drag::Edit(_))) => {}
            None if !cx.is_in_view(place) => {}
            _ => {
                let (ray, hit) = cx.aim(self.pane, place);
                // A point near the horizon would fling the camera away.
                let distance = hit.map_or(camera.focus, |hit| hit.distance.min(3.0 * camera.focus));
                let zoom = CameraMove::Zoom { factor: factor.recip(), point: ray.at(distance) };
                cx.actions.push(ToolAction::MoveCamera(zoom));
            }
        }
    }
}

fn click_to_play(ray: Ray, hit: Option<Hit>, cx: &mut ToolContext) {
    let command = if cx.tools.tool == Tool::Blast {
        let spot = landing_spot(ray, hit, cx.orbit.camera().focus);
        cx.tools.last_blast = Some(Blast { point: spot.0, time: cx.time });
        cx.tools.options.blaster.fire(spot, hit.is_some_and(|hit| hit.stirs || !is_dynamic(&hit)))
    } else {
        match cx.tools.make(ray, hit, cx.orbit, cx.player.variants.settings().gravity) {
            Ok(group) if cx.tools.tool == Tool::Spawn => return cx.edit(EditAction::Add("Spawn", group)),
            Ok(group) => Command::Spawn(group),
            Err(error) => return cx.actions.push(ToolAction::Notify(format!("Nothing was added: {error}"))),
        }
    };
    cx.tell_if_paused();
    cx.command(command);
}

fn is_dynamic(hit: &Hit) -> bool {
    hit.kind == BodyKind::Dynamic
}
