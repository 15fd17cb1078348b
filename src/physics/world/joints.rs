//! Adding, changing, reading and breaking joints.

use std::f32::consts::TAU;

use glam::Vec3;

use super::World;
use crate::physics::body::BodyId;
use crate::physics::collision::{ContactListener, PairEdit};
use crate::physics::constraint::{
    Axis, BAUMGARTE, CLOSING_SPEEDS, Drive, Joint, JointDef, JointFrames, JointId, JointKind, JointLayout, Motor, WORLD,
};
use crate::physics::error::Error;
use crate::physics::math::{Portable, Pose};
use crate::physics::memory::Handle;
use crate::physics::settings::Solver;

/// A position motor this near its goal, in metres or radians, lets its bodies sleep. It is below what shows.
const ARRIVED: f32 = 1e-3;

/// A view of one joint in a world.
#[derive(Clone, Copy, Debug)]
pub struct JointRef<'a> {
    world: &'a World,
    index: u32,
}

impl World {
    /// Adds a joint. If its bodies are not where it needs them, it brings them there gently.
    pub fn add_joint(&mut self, def: JointDef) -> Result<JointId, Error> {
        self.check_joint(&def)?;
        let handle = self.joints.handles.take();
        self.attach_joint(handle, def);
        Ok(JointId(handle))
    }

    /// Removes a joint. Removing a body removes its joints too.
    pub fn remove_joint(&mut self, id: JointId) -> Result<(), Error> {
        self.destroy_joint(self.joints.index(id)?);
        Ok(())
    }

    /// Replaces everything about a joint but its handle.
    pub fn update_joint(&mut self, id: JointId, def: JointDef) -> Result<(), Error> {
        let index = self.joints.index(id)?;
        self.check_joint(&def)?;
        self.wake_joint(index);
        self.detach_joint(index);
        self.attach_joint(id.0, def);
        Ok(())
    }

    /// Changes a joint's motor, and wakes its bodies if that is a change. It is cheap enough for every step.
    pub fn set_motor(&mut self, id: JointId, motor: Option<Motor>) -> Result<(), Error> {
        let index = self.joints.index(id)? as usize;
        if self.joints.defs[index].motor == motor {
            return Ok(());
        }
        let def = JointDef { motor, ..self.joint_at(id.0.index).to_def() };
        let edge = self.joints.edges[index];
        if JointLayout::of(&def) != edge.layout {
            return self.update_joint(id, def);
        }
        def.validate()?;
        self.joints.states[index].drives = Drive::of(&def, edge.layout);
        self.joints.defs[index] = def;
        self.joints.watch(id.0.index);
        edge.bodies.into_iter().filter(|&body| body != WORLD).for_each(|body| self.restart(body));
        Ok(())
    }

    /// The joint, unless it has been removed or has broken.
    pub fn joint(&self, id: JointId) -> Option<JointRef<'_>> {
        self.joints.index(id).ok().map(|index| self.joint_at(index))
    }

    /// Every joint, in the order of [`JointId::index`].
    pub fn joints(&self) -> impl Iterator<Item = JointRef<'_>> {
        self.joints.handles.in_use().map(|index| self.joint_at(index))
    }

    /// The joints that broke in the last step. The world now refuses their handles.
    pub fn broken_joints(&self) -> &[JointId] {
        &self.broken
    }

    pub(super) fn joint_at(&self, index: u32) -> JointRef<'_> {
        JointRef { world: self, index }
    }

    fn check_joint(&self, def: &JointDef) -> Result<(), Error> {
        def.base
            .into_iter()
            .chain([def.body])
            .chain(def.bases.into_iter().flatten())
            .try_for_each(|body| self.bodies.index(body).map(drop))?;
        def.validate()
    }

    pub(super) fn attach_joint(&mut self, handle: Handle, def: JointDef) {
        self.joints.attach(handle, def, &mut self.bodies);
        self.joint_colours.add(handle.index, self.joints.edges[handle.index as usize].bodies, &self.bodies);
        self.ignored_pair(handle.index).into_iter().for_each(|pair| self.filter.ignore(pair));
        self.wake_joint(handle.index);
    }

    pub(super) fn detach_joint(&mut self, index: u32) {
        self.ignored_pair(index).into_iter().for_each(|pair| self.filter.restore(pair));
        self.joint_colours.remove(index, self.joints.edges[index as usize].bodies);
        self.joints.detach(index, &mut self.bodies);
    }

    /// A joint's two bodies, if it keeps them from colliding.
    pub(super) fn ignored_pair(&self, index: u32) -> Option<[u32; 2]> {
        let pair = self.joints.edges[index as usize].bodies;
        (pair[0] != WORLD && !self.joints.defs[index as usize].collide).then_some(pair)
    }

    pub(super) fn destroy_joint(&mut self, index: u32) {
        self.wake_joint(index);
        self.detach_joint(index);
        self.joints.handles.release(index);
    }

    /// Wakes a joint's bodies, and has their contacts tested again.
    pub(super) fn wake_joint(&mut self, index: u32) {
        for body in self.joints.edges[index as usize].bodies {
            if self.bodies.is_dynamic(body) {
                self.restart(body);
                self.note_edit(body, PairEdit::Stale);
            }
        }
        self.plan_is_stale = true;
    }

    pub(super) fn tighten_joints(&mut self) {
        // Baumgarte's method removes only a share of what it feels in each substep.
        let baumgarte = matches!(self.settings.solver, Solver::Impulse | Solver::Lcp);
        let share = if baumgarte { (BAUMGARTE * self.settings.effective_substeps() as f32).min(1.0) } else { 1.0 };
        self.joints.tighten(CLOSING_SPEEDS.map(|speed| speed * self.settings.time_step() / share), &self.bodies);
    }

    /// Notes the joints that were overloaded, and keeps awake those that are at work however slowly.
    pub(super) fn review_joints(&mut self) {
        self.broken.clear();
        for &index in &self.joints.watched {
            let (joint, def) = (&self.joints.states[index as usize], &self.joints.defs[index as usize]);
            let over = |limit: Option<f32>, peak: f32| limit.is_some_and(|limit| peak > limit);
            if over(def.break_force, joint.peaks[0]) || over(def.break_torque, joint.peaks[1]) {
                self.broken.push(self.joints.id(index));
            }
            let drive = &joint.drives[0];
            let goal = drive.position.clamp(drive.limits[0], drive.limits[1]);
            let is_powered = drive.max_speed > 0.0 && drive.max_force > 0.0;
            let driving = is_powered && (goal - self.joints.coordinate(index, &self.bodies)).abs() > ARRIVED;
            if driving || self.joints.edges[index as usize].closing > 0 {
                for body in self.joints.edges[index as usize].bodies.into_iter().filter(|&body| body != WORLD) {
                    self.bodies.frames[body as usize].drowsy = false;
                }
            }
        }
    }
}

impl JointRef<'_> {
    fn def(&self) -> &JointDef {
        &self.world.joints.defs[self.index as usize]
    }

    /// Its handle.
    pub fn id(&self) -> JointId {
        self.world.joints.id(self.index)
    }

    /// A definition that would make this joint again, as it is now.
    pub fn to_def(&self) -> JointDef {
        // At half a turn, only the very value that a new joint will find says which side it falls on.
        let turns = JointLayout::of(self.def()).axes().winding.map_or(0, |_| {
            let frames = self.world.joints.frames(self.index, &self.world.bodies);
            let [wound, unwound] =
                [frames, JointFrames { near_twist: 0.0, ..frames }].map(|it| it.evaluate(Axis::Twist));
            ((wound.value - unwound.value) / TAU).round().clamp(-1e5, 1e5) as i32
        });
        JointDef { turns, ..self.def().clone() }
    }

    /// The base's frame and the body's, in the world.
    pub fn frames(&self) -> [Pose; 2] {
        let def = self.def();
        [(def.base, def.base_frame), (Some(def.body), def.body_frame)].map(|(owner, frame)| {
            let owner = owner.and_then(|id| self.world.body(id)).map(|body| body.pose()).unwrap_or_default();
            let position = owner.position + owner.rotation.as_dquat().normalize() * frame.position;
            Pose { position, rotation: (owner.rotation * frame.rotation).normalize() }
        })
    }

    /// The angle, twist, travel or length that limits, motors and springs act on.
    pub fn coordinate(&self) -> f32 {
        self.world.joints.coordinate(self.index, &self.world.bodies)
    }

    /// What its spring stores, `½ k (C − rest)²` along each free axis, in J.
    pub fn spring_energy(&self) -> f32 {
        let joints = &self.world.joints;
        if self.def().spring.is_none() {
            return 0.0;
        }
        let frames = joints.frames(self.index, &self.world.bodies);
        let axes = joints.edges[self.index as usize].layout.axes();
        let sprung = axes.free().iter().zip(&joints.states[self.index as usize].drives);
        sprung.map(|(&axis, drive)| 0.5 * drive.stiffness * (frames.evaluate(axis).value - drive.rest).squared()).sum()
    }

    /// How far it is from where it should be, limits included: in metres, and in radians.
    pub fn errors(&self) -> [f32; 2] {
        let joints = &self.world.joints;
        let index = self.index as usize;
        let layout = joints.edges[index].layout;
        if let (JointKind::Pulley, Some([_, length])) = (self.def().kind, self.def().limits) {
            return [(self.coordinate() - length).max(0.0), 0.0];
        }
        Joint::errors(layout, &Drive::of(self.def(), layout), &joints.frames(self.index, &self.world.bodies))
    }

    /// Both of its [errors](JointRef::errors) as one distance, in metres: the gap, plus how far the angle carries the
    /// point of a body that is furthest from the anchor. Of two bodies that can move, the one that reaches less counts.
    pub fn error(&self) -> f32 {
        let [gap, angle] = self.errors();
        let def = self.def();
        let bodies = &self.world.bodies;
        let reach = |(owner, anchor): (Option<BodyId>, Pose)| {
            let (body, frame) = bodies.get(owner?.0.index);
            frame.is_dynamic().then(|| body.true_collider(frame).radius_about(anchor.position.as_vec3a()))
        };
        let ends = [(def.base, def.base_frame), (Some(def.body), def.body_frame)];
        gap + angle * ends.into_iter().filter(|_| angle > 0.0).filter_map(reach).reduce(f32::min).unwrap_or(0.0)
    }

    /// Joints of one colour share no dynamic body, and so are solved together.
    pub fn colour(&self) -> u8 {
        self.world.joint_colours.colour(self.index)
    }

    /// What it applied to its `body` at the end of the last step, in world axes and in N.
    pub fn force(&self) -> Vec3 {
        (self.world.joints.states[self.index as usize].force() + self.world.matter_load(self.id())[0]).into()
    }

    /// The torque that went with [`JointRef::force`], about the anchor, in N·m.
    pub fn torque(&self) -> Vec3 {
        (self.world.joints.states[self.index as usize].torque + self.world.matter_load(self.id())[1]).into()
    }
}
