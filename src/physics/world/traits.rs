//! Thrusters, sensors, and surfaces that move or stick.

use std::sync::Arc;

use glam::{Vec3, Vec3A};

use super::World;
use crate::physics::body::{BodyId, BodyKind};
use crate::physics::collision::WorldPoint;
use crate::physics::constraint::{Stiction, share_friction, surface_slip};
use crate::physics::error::{Error, check_range};
use crate::physics::math::{Spatial, rotation_by};

impl World {
    /// Sets the share of its `thrust` that a body gives, from −1 to 1. It is 1 for a body that is added or updated.
    pub fn set_throttle(&mut self, id: BodyId, throttle: f32) -> Result<(), Error> {
        let index = self.bodies.index(id)?;
        check_range("throttle", throttle, -1.0..=1.0)?;
        self.bodies.get_mut(index).0.rare.iter_mut().for_each(|traits| Arc::make_mut(traits).throttle = throttle);
        Ok(())
    }

    /// The bodies that overlap a sensor and could otherwise have touched it, in the order of their handles. It is empty
    /// for a body that is no sensor.
    pub fn sensed_by(&self, id: BodyId) -> Vec<BodyId> {
        let Some(sensor) = self.body(id).filter(|body| body.is_sensor()) else { return Vec::new() };
        let own = self.bodies.get(id.0.index).0.traits();
        let mut found = self.overlapping(sensor.shape(), sensor.pose());
        found.retain(|other| {
            let (body, frame) = self.bodies.get(other.0.index);
            let can_move = frame.kind != BodyKind::Static || sensor.kind() != BodyKind::Static;
            can_move && body.collidable && own.is_collidable && !own.layers.passes_through(&body.traits().layers)
        });
        found
    }

    /// A body's thrust in the next step, in world axes. It is taken at the middle of the step.
    pub(super) fn thrust_of(&self, index: u32) -> Vec3A {
        let (body, frame) = self.bodies.get(index);
        let turn = rotation_by(body.velocity.angular() * (0.5 * self.settings.time_step()));
        turn * (frame.rotation * (body.traits().thrust * body.traits().throttle))
    }

    /// Each body whose thrust is on, with that in its own axes.
    pub fn thrusts(&self) -> impl Iterator<Item = (BodyId, Vec3)> {
        let thrust = |&index: &u32| {
            let traits = self.bodies.get(index).0.traits();
            (self.bodies.id(index), Vec3::from(traits.thrust * traits.throttle))
        };
        self.bodies.thrusters.iter().map(thrust).filter(|(_, thrust)| *thrust != Vec3::ZERO)
    }

    pub(super) fn fire_thrusters(&mut self) {
        let thrusters = std::mem::take(&mut self.bodies.thrusters);
        for &index in &thrusters {
            let thrust = self.thrust_of(index);
            if thrust != Vec3A::ZERO {
                self.add_load(index, Spatial::new(thrust, Vec3A::ZERO));
            }
        }
        self.bodies.thrusters = thrusters;
    }

    /// Gives each contact that has a static friction its coefficient for the step, and keeps awake what a surface carries.
    pub(super) fn review_surfaces(&mut self) {
        if self.bodies.surfaced.is_empty() {
            return;
        }
        let mut manifolds = std::mem::take(&mut self.contacts.manifolds);
        self.contacts.for_each_awake(0, 1, |index, edge| {
            let carried = surface_slip(&self.bodies, edge.bodies);
            let [(a, frame_a), (b, frame_b)] = edge.bodies.map(|body| self.bodies.get(body));
            if let Some(stiction) = Stiction::of([a, b]) {
                let manifold = &mut manifolds[index as usize];
                let slip = |WorldPoint { normal, arms, .. }| {
                    (b.velocity.at(arms[1]) - a.velocity.at(arms[0]) + carried).reject_from_normalized(normal).length()
                };
                let forces = manifold.normal_forces.into_iter().zip(share_friction(manifold, [frame_a, frame_b]).0);
                let points = forces.zip(manifold.world_points(frame_a, frame_b));
                let points = points.map(|((load, (_, friction)), point)| [load, friction.length(), slip(point)]);
                manifold.parameters.friction = stiction.coefficient(manifold.parameters.friction, points);
            }
            for body in edge.bodies.into_iter().filter(|_| carried != Vec3A::ZERO) {
                self.bodies.get_mut(body).0.sleep_timer.restart();
            }
        });
        self.contacts.manifolds = manifolds;
    }
}
