//! Reading bodies.

use glam::{DVec3, Mat3, Vec3};

use super::def::{BodyDef, BodyKind};
use super::frame::Frame;
use super::state::Body;
use super::store::{Bodies, BodyId};
use crate::physics::math::Pose;
use crate::physics::shape::Shape;

/// A view of one body in a world.
#[derive(Clone, Copy, Debug)]
pub struct BodyRef<'a> {
    id: BodyId,
    body: &'a Body,
    frame: &'a Frame,
}

impl<'a> BodyRef<'a> {
    pub(crate) fn new(bodies: &'a Bodies, index: u32) -> Self {
        let (body, frame) = bodies.get(index);
        Self { id: bodies.id(index), body, frame }
    }

    /// Its handle.
    pub fn id(&self) -> BodyId {
        self.id
    }

    /// How it moves.
    pub fn kind(&self) -> BodyKind {
        self.frame.kind
    }

    /// Its shape.
    pub fn shape(&self) -> &'a Shape {
        &self.body.shape
    }

    /// Where the shape's origin is, and how it is turned.
    pub fn pose(&self) -> Pose {
        self.body.pose(self.frame)
    }

    /// Its centre of mass, in world coordinates.
    pub fn center_of_mass(&self) -> DVec3 {
        self.frame.center
    }

    /// The velocity of its centre of mass, in m/s.
    pub fn velocity(&self) -> Vec3 {
        self.body.velocity.linear().into()
    }

    /// Its angular velocity in world axes, in rad/s.
    pub fn angular_velocity(&self) -> Vec3 {
        self.body.velocity.angular().into()
    }

    /// Its mass in kg. A body that is not dynamic gives the mass that it would have if it were.
    pub fn mass(&self) -> f32 {
        self.body.mass
    }

    /// The inertia tensor about the centre of mass, in the body's own axes, in kg·m².
    pub fn inertia(&self) -> Mat3 {
        let axes = Mat3::from_quat(self.body.axes);
        axes * Mat3::from_diagonal(self.body.moments.into()) * axes.transpose()
    }

    /// Its kinetic energy, ½ m v² + ½ ω·Iω, in J.
    pub fn kinetic_energy(&self) -> f32 {
        let spin = (self.frame.rotation * self.body.axes).conjugate() * self.body.velocity.angular();
        0.5 * (self.body.mass * self.velocity().length_squared() + self.body.moments.dot(spin * spin))
    }

    /// Its angular momentum about its centre of mass, `I ω`, in world axes and in kg·m²/s.
    pub fn angular_momentum(&self) -> Vec3 {
        self.body.momentum(self.frame).angular().into()
    }

    /// The lowest and highest corners of a box around what collides, in the world.
    pub fn bounds(&self) -> [Vec3; 2] {
        let bounds = self.body.bounds(self.frame);
        [bounds.min.into(), bounds.max.into()]
    }

    /// The distance from its centre of mass to its furthest point.
    pub fn bounding_radius(&self) -> f32 {
        self.frame.radius
    }

    /// Whether it is dynamic and its island is at rest, and so not simulated.
    pub fn is_asleep(&self) -> bool {
        self.frame.is_dynamic() && !self.frame.awake
    }

    /// Whether it only reports what overlaps it.
    pub fn is_sensor(&self) -> bool {
        self.body.traits().is_sensor
    }

    /// Whether the two would touch, as far as `collidable`, `sensor` and their layers go.
    pub fn can_touch(&self, other: BodyRef) -> bool {
        self.body.can_touch(other.body)
    }

    /// A definition that would make this body again, as it is now.
    pub fn to_def(&self) -> BodyDef {
        let (body, traits) = (self.body, self.body.traits());
        let Pose { position, rotation } = self.pose();
        BodyDef {
            kind: self.kind(),
            shape: body.shape.clone(),
            position,
            rotation,
            velocity: self.velocity(),
            angular_velocity: self.angular_velocity(),
            mass: body.given_mass,
            friction: body.friction,
            restitution: body.restitution,
            linear_damping: body.linear_damping,
            angular_damping: body.angular_damping,
            rolling_resistance: body.rolling_resistance,
            collidable: if traits.is_sensor { traits.is_collidable } else { body.collidable },
            layer: traits.layers.own.clone(),
            ignores: traits.layers.ignored.clone(),
            sensor: traits.is_sensor,
            surface_velocity: traits.surface_velocity.into(),
            static_friction: traits.static_friction,
            center_of_mass: traits.center_of_mass,
            gravity_scale: traits.gravity_scale,
            lock: traits.lock.clone(),
            thrust: traits.thrust.into(),
            strength: traits.strength,
            fracture: traits.fracture,
            smallest_piece: traits.smallest_piece,
        }
    }
}
