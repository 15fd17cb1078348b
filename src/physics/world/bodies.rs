//! Adding, removing, changing and pushing bodies.

use std::cmp::Reverse;

use glam::{DVec3, Vec3, Vec3A};

use super::World;
use crate::physics::body::{Body, BodyDef, BodyId, BodyKind, BodyRef};
use crate::physics::collision::{Layer, PairEdit};
use crate::physics::constraint::WORLD;
use crate::physics::error::{Error, MAX_SPEED, check_components, check_position, check_rotation};
use crate::physics::math::{Aabb, Pose, Spatial};

/// The most that any component of a force, torque or impulse may be. Its square still fits in an `f32`.
const MAX_LOAD: f32 = 1e15;

impl World {
    /// Adds a body.
    pub fn add_body(&mut self, def: BodyDef) -> Result<BodyId, Error> {
        def.validate()?;
        let id = self.bodies.add(Body::new(def, self.settings.detection));
        self.enter(id.0.index);
        Ok(id)
    }

    /// The body, unless it has been removed.
    pub fn body(&self, id: BodyId) -> Option<BodyRef<'_>> {
        self.bodies.index(id).ok().map(|index| BodyRef::new(&self.bodies, index))
    }

    /// Every body, in the order of [`BodyId::index`]. That is the order of adding until one is removed.
    pub fn bodies(&self) -> impl Iterator<Item = BodyRef<'_>> {
        self.bodies.handles.in_use().map(|index| BodyRef::new(&self.bodies, index))
    }

    /// Removes a body and its joints. Whatever it supported wakes in the next step.
    pub fn remove_body(&mut self, id: BodyId) -> Result<(), Error> {
        let index = self.bodies.index(id)?;
        self.remove(index);
        Ok(())
    }

    /// Replaces everything about a body but its handle and its joints.
    pub fn update_body(&mut self, id: BodyId, def: BodyDef) -> Result<(), Error> {
        let index = self.bodies.index(id)?;
        def.validate()?;
        let joints: Vec<_> =
            self.joints.naming(index).into_iter().map(|joint| (joint, self.joint_at(joint).to_def())).collect();
        joints.iter().for_each(|&(joint, _)| self.detach_joint(joint));
        self.leave(index);
        self.bodies.set_awake(index, false);
        let (body, frame) = self.bodies.get_mut(index);
        (*body, *frame) = Body::new(def, self.settings.detection);
        self.enter(index);
        for (joint, def) in joints {
            self.attach_joint(self.joints.handles.handle(joint), def);
        }
        Ok(())
    }

    /// Moves a body at once, with no sweep. To push things with a kinematic body, set its velocity instead.
    pub fn set_pose(&mut self, id: BodyId, pose: Pose) -> Result<(), Error> {
        let index = self.bodies.index(id)?;
        check_position("position", pose.position)?;
        check_rotation(pose.rotation)?;
        self.restart(index);
        self.note_edit(index, PairEdit::Stale);
        let (body, frame) = self.bodies.get_mut(index);
        body.place(frame, pose);
        let bounds = self.fresh_bounds(index);
        self.broad_phase.set_bounds(index, bounds);
        self.broad_phase.refit();
        for place in 0..self.joints.of_body(index).len() {
            self.joints.loosen(self.joints.of_body(index)[place]);
        }
        self.wake_joined(index);
        Ok(())
    }

    /// Sets the velocity of the centre of mass and the angular velocity. A static body ignores them.
    pub fn set_velocity(&mut self, id: BodyId, linear: Vec3, angular: Vec3) -> Result<(), Error> {
        let index = self.bodies.index(id)?;
        check_components("velocity", linear, MAX_SPEED)?;
        check_components("angular_velocity", angular, MAX_SPEED)?;
        let (body, frame) = self.bodies.get_mut(index);
        if frame.kind != BodyKind::Static {
            body.velocity = body.unlocked(Spatial::new(linear.into(), angular.into()));
            if frame.kind == BodyKind::Kinematic && !frame.awake && body.velocity != Spatial::ZERO {
                self.note_edit(index, PairEdit::Stale);
                self.wake_joined(index);
            }
            self.launch(index);
        }
        Ok(())
    }

    /// Gives a dynamic body an impulse, in N·s, at a world point.
    pub fn apply_impulse(&mut self, id: BodyId, impulse: Vec3, point: DVec3) -> Result<(), Error> {
        let (index, wrench) = self.wrench(id, "impulse", impulse, point)?;
        let (body, frame) = self.bodies.get_mut(index);
        let inverse_inertia = body.traits().locks.constrained(body.inverse_inertia(frame, 0.0));
        let change = Spatial::new(wrench.linear() * frame.inverse_mass, inverse_inertia * wrench.angular());
        body.velocity = body.unlocked(body.velocity + change).limited(MAX_SPEED);
        self.launch(index);
        Ok(())
    }

    /// Adds a force, in N, at a world point of a dynamic body, for the next step only.
    pub fn apply_force(&mut self, id: BodyId, force: Vec3, point: DVec3) -> Result<(), Error> {
        let (index, wrench) = self.wrench(id, "force", force, point)?;
        self.add_load(index, wrench);
        Ok(())
    }

    /// Adds a torque, in N·m, to a dynamic body, for the next step only.
    pub fn apply_torque(&mut self, id: BodyId, torque: Vec3) -> Result<(), Error> {
        let index = self.bodies.index(id)?;
        check_components("torque", torque, MAX_LOAD)?;
        self.add_load(index, Spatial::new(Vec3A::ZERO, torque.into()));
        Ok(())
    }

    /// Wakes a body's island.
    pub fn wake(&mut self, id: BodyId) -> Result<(), Error> {
        self.restart(self.bodies.index(id)?);
        Ok(())
    }

    /// Has every contact found afresh, after a change of method.
    pub(super) fn change_detection(&mut self, reshape: bool) {
        for index in self.bodies.handles.in_use().collect::<Vec<_>>() {
            self.note_edit(index, PairEdit::Stale);
            if reshape && self.bodies.get(index).1.kind != BodyKind::Static {
                let held = self.mouse_joint;
                self.leave(index);
                let (body, frame) = self.bodies.get_mut(index);
                body.set_detection(frame, self.settings.detection);
                self.enter(index);
                self.mouse_joint = held;
            }
        }
    }

    /// A vector at a point, and its moment about the body's centre of mass.
    fn wrench(&self, id: BodyId, key: &'static str, vector: Vec3, point: DVec3) -> Result<(u32, Spatial), Error> {
        let index = self.bodies.index(id)?;
        check_components(key, vector, MAX_LOAD)?;
        check_position("point", point)?;
        let arm = (point - self.bodies.get(index).1.center).as_vec3a();
        Ok((index, Spatial::new(vector.into(), arm.cross(vector.into()))))
    }

    pub(super) fn add_load(&mut self, index: u32, wrench: Spatial) {
        let (body, frame) = self.bodies.get_mut(index);
        if frame.is_dynamic() {
            body.load = (body.load + wrench).limited(MAX_LOAD);
            self.restart(index);
        }
    }

    fn wake_joined(&mut self, index: u32) {
        let joined = self.joints.of_body(index).iter().flat_map(|&joint| self.joints.edges[joint as usize].bodies);
        joined.filter(|&body| body != WORLD).for_each(|body| self.bodies.wake(body));
    }

    /// Wakes a body, and starts its wait for sleep afresh.
    pub(super) fn restart(&mut self, index: u32) {
        self.bodies.wake(index);
        self.bodies.activate(index);
    }

    /// Shows a stored body to the rest of the world.
    fn enter(&mut self, index: u32) {
        self.bodies.enrol(index, true);
        self.bodies.activate(index);
        let bounds = self.fresh_bounds(index);
        let (body, frame) = self.bodies.get(index);
        self.broad_phase.insert(index, Layer::of(frame), body.collidable, bounds);
    }

    fn fresh_bounds(&mut self, index: u32) -> Aabb {
        let activity = self.bodies.activity;
        let (body, frame) = self.bodies.get_mut(index);
        let time_step = self.settings.time_step();
        let predicted = body.predicted_move(frame, &self.settings, activity);
        (body.refit_at, frame.fast) = (0.0, predicted.is_some());
        body.proxy_bounds(frame, &body.contact_bounds(frame, predicted), time_step)
    }

    /// Call after giving a body a new velocity.
    pub(super) fn launch(&mut self, index: u32) {
        self.restart(index);
        let (body, frame) = self.bodies.get(index);
        if body.predicted_move(frame, &self.settings, self.bodies.activity).is_some() {
            let bounds = self.fresh_bounds(index);
            self.broad_phase.set_bounds(index, bounds);
        }
    }

    /// Undoes `enter`.
    fn leave(&mut self, index: u32) {
        self.effort.forget(index);
        self.bodies.enrol(index, false);
        if self.mouse_joint.is_some_and(|held| held.body == index) {
            self.set_mouse_joint(None);
        }
        self.bodies.wake(index);
        self.broad_phase.remove(index);
        self.note_edit(index, PairEdit::Drop);
    }

    pub(super) fn remove(&mut self, index: u32) {
        self.joints.naming(index).into_iter().rev().for_each(|joint| self.destroy_joint(joint));
        self.leave(index);
        self.pieces.remove(&index);
        self.bodies.remove(index);
    }

    pub(super) fn note_edit(&mut self, index: u32, edit: PairEdit) {
        self.edits.push((index, edit));
    }

    /// Brings the pairs into line with all the edits since the last step, in one pass.
    pub(super) fn apply_edits(&mut self) {
        if self.edits.is_empty() {
            return;
        }
        self.edits.sort_unstable_by_key(|&(body, edit)| (body, Reverse(edit)));
        self.edits.dedup_by_key(|&mut (body, _)| body);
        self.contacts.review(self.edits.iter().map(|&(body, _)| body), &mut self.contact_colours, |pair| {
            let places = pair.map(|body| self.edits.binary_search_by_key(&body, |&(edited, _)| edited));
            let [a, b] = places.map(|place| place.map_or(PairEdit::Keep, |place| self.edits[place].1));
            if a.max(b) != PairEdit::Keep {
                pair.into_iter().for_each(|body| self.bodies.wake(body));
            }
            a.max(b)
        });
        self.edits.clear();
        self.contacts.sort_by_activity(&self.bodies);
    }
}
