//! The bodies of a whole solve, in double precision, and their kicks and drifts.
//!
//! ```text
//! kick    p = M (e^(−cd) v + d g) + d f       d   half a substep      c   the body's damping      f   its load
//! drift   x′ = x + h v,  and the turn of a free body with the angular momentum that it has
//! ```

use glam::{DMat3, DQuat, DVec3};
use rustc_hash::FxHashMap;

use super::Surroundings;
use crate::physics::body::{Frame, Locks};
use crate::physics::constraint::{MouseSpring, WORLD};
use crate::physics::dynamics::{InverseMass, rotate_freely};
use crate::physics::math::{Aabb, DSpatial, Portable, Spatial, precise_rotation_by, rotation_vector};
use crate::physics::shape::Shape;
use crate::physics::solver::newton::Inertia;

/// With rotation off, a body's moments of inertia are this many times its largest.
const UNTURNABLE: f64 = 1e12;

/// A centre of mass, measured from the solve's own origin, and an orientation.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    pub center: DVec3,
    pub rotation: DQuat,
}

/// The two ends of a substep.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum End {
    Start,
    Finish,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Node {
    pub body: u32,
    /// The body as the step found it.
    pub frame: Frame,
    pub places: [Place; 2],
    pub velocity: DSpatial,
    /// Its velocity after the drift, which differs in the spin of a body that wobbles.
    pub drifted: DSpatial,
    /// Its acceleration in the last substep, from which the next solve starts.
    pub acceleration: DSpatial,
    /// This is zero unless the solve moves it.
    pub inverse_mass: f64,
    /// The principal moments, and the rotation from their axes to the body's.
    pub moments: DVec3,
    pub axes: DQuat,
    /// Whether it collides as a sphere, so that its turning moves no contact.
    pub is_round: bool,
    pub locks: Locks,
    /// The box in which all its pairs are known.
    pub searched: Aabb,
    /// How stiffly the forces on it turn it back, in N·m/rad: see `substeps`.
    pub geometric_stiffness: DMat3,
    /// The same for a shift across the lengths that hold it, over its mass, in 1/s².
    pub sideways_rate: f64,
    /// The stiffness of its springs over its mass, summed, in 1/s².
    pub spring_rate: f64,
}

impl Node {
    pub fn place(&self, end: End) -> &Place {
        &self.places[end as usize]
    }

    /// The orientation that its contacts follow.
    pub fn shape_rotation(&self, end: End) -> DQuat {
        if self.is_round { self.frame.rotation.as_dquat() } else { self.place(end).rotation }
    }

    /// The rotation from its orientation at the start of the substep to that at the finish.
    pub fn turn(&self) -> DQuat {
        self.places[1].rotation * self.places[0].rotation.conjugate()
    }

    /// A tensor with these principal values, in world axes.
    fn tensor(&self, principal: DVec3) -> DMat3 {
        let axes = DMat3::from_quat(self.places[0].rotation * self.axes);
        DMat3::from_cols(axes.x_axis * principal.x, axes.y_axis * principal.y, axes.z_axis * principal.z)
            * axes.transpose()
    }

    pub fn inverse_inertia(&self) -> DMat3 {
        if self.inverse_mass > 0.0 { self.tensor(self.moments.recip()) } else { DMat3::ZERO }
    }

    pub fn inertia(&self) -> Inertia {
        Inertia { mass: self.inverse_mass.recip(), tensor: self.tensor(self.moments), radius: self.radius() }
    }

    pub fn radius(&self) -> f64 {
        self.frame.radius.into()
    }

    /// Keeps the lesser of the two kicks' accelerations, so that a blow in one is not expected again.
    pub fn note_acceleration(&mut self, second: DSpatial) {
        let lesser = |a: DVec3, b: DVec3| if a.length_squared() < b.length_squared() { a } else { b };
        let first = self.acceleration;
        self.acceleration =
            DSpatial { linear: lesser(first.linear, second.linear), angular: lesser(first.angular, second.angular) };
    }

    /// Sets its place at the finish, after `time` at this velocity.
    pub fn drift(&mut self, velocity: DSpatial, time: f64) {
        let Place { center, rotation } = self.places[0];
        let (rotation, angular) = if self.inverse_mass > 0.0 && self.locks.turns() < 2 {
            let principal = rotation * self.axes;
            let (turn, spin) = rotate_freely(self.moments, principal.conjugate() * velocity.angular, time);
            let principal = (principal * turn).normalize();
            (principal * self.axes.conjugate(), principal * spin)
        } else {
            (precise_rotation_by(velocity.angular * time) * rotation, velocity.angular)
        };
        self.places[1] = Place { center: center + velocity.linear * time, rotation };
        self.drifted = DSpatial { angular, ..velocity };
    }
}

/// The members come first. After them are the bodies whose motion is given: obstacles, and *outsiders*, which are
/// dynamic bodies of other islands.
#[derive(Default)]
pub(super) struct Nodes {
    pub all: Vec<Node>,
    pub members: usize,
    pub origin: DVec3,
    /// The world's node, if any member has locks.
    pub ground: Option<usize>,
    by_body: FxHashMap<u32, usize>,
}

impl Nodes {
    pub fn load(&mut self, members: &[u32], around: &Surroundings) {
        self.all.clear();
        self.by_body.clear();
        self.members = members.len();
        self.origin = around.bodies.get(members[0]).1.center;
        for &index in members {
            let body = around.bodies.get(index).0;
            let node = self.add(index, body.velocity, 0.0, around);
            node.inverse_mass = f64::from(body.mass).recip();
            node.axes = body.axes.as_dquat().normalize();
            (node.moments, node.locks) = (body.moments.as_dvec3(), body.traits().locks);
            if !around.settings.rotation {
                node.moments = DVec3::splat(UNTURNABLE * node.moments.max_element());
                node.velocity.angular = DVec3::ZERO;
            }
        }
        self.ground = self.all.iter().any(|node| node.locks != Locks::NONE).then(|| self.of(WORLD, 0.0, around));
    }

    fn add(&mut self, body: u32, velocity: Spatial, time: f64, around: &Surroundings) -> &mut Node {
        let mut node = Node { body, velocity: velocity.into(), searched: Aabb::EMPTY, ..Node::default() };
        if body != WORLD {
            let (state, frame) = around.bodies.get(body);
            node.frame = *frame;
            node.is_round =
                matches!(state.collider, Shape::Sphere { .. }) && state.collider_center == glam::Vec3A::ZERO;
            node.places[0] =
                Place { center: frame.center - self.origin, rotation: frame.rotation.as_dquat().normalize() };
        }
        node.drift(node.velocity, time);
        node.places[0] = node.places[1];
        self.by_body.insert(body, self.all.len());
        self.all.push_mut(node)
    }

    /// The node of a body, or of the world. A new one is placed as it is `time` seconds into the step.
    pub fn of(&mut self, body: u32, time: f64, around: &Surroundings) -> usize {
        if !self.by_body.contains_key(&body) {
            self.add(body, around.given_velocity(body), time, around);
        }
        self.by_body[&body]
    }

    pub fn members(&self) -> &[Node] {
        &self.all[..self.members]
    }

    pub fn pair(&self, nodes: [usize; 2]) -> [&Node; 2] {
        nodes.map(|node| &self.all[node])
    }

    /// A node as collision detection sees it.
    pub fn frame(&self, node: &Node, end: End) -> Frame {
        Frame {
            center: self.origin + node.place(end).center,
            rotation: node.shape_rotation(end).as_quat(),
            ..node.frame
        }
    }

    /// How far a node has moved and turned since the start of the step.
    pub fn displacement(&self, node: &Node, end: End) -> DSpatial {
        let Place { center, rotation } = *node.place(end);
        DSpatial {
            linear: center - (node.frame.center - self.origin),
            angular: rotation_vector(rotation * node.frame.rotation.as_dquat().normalize().conjugate()),
        }
    }

    /// A member's momentum after the outer forces have acted for `duration`.
    pub fn kicked(&self, node: &Node, inertia: &Inertia, duration: f64, around: &Surroundings) -> DSpatial {
        let body = around.bodies.get(node.body).0;
        // The constraints' impulses are not damped, so nor are these forces: at rest the two must balance exactly.
        let [linear, angular] =
            [body.linear_damping, body.angular_damping].map(|rate| (-f64::from(rate) * duration).libm_exp());
        let mut velocity = DSpatial {
            linear: node.velocity.linear * linear + body.gravity(around.settings).as_dvec3() * duration,
            angular: node.velocity.angular * angular,
        };
        if let Some(joint) = around.mouse_joint.filter(|joint| joint.body == node.body) {
            let frame = Frame { rotation: node.places[0].rotation.as_quat(), ..self.frame(node, End::Start) };
            let inverse_mass = InverseMass::of((body, &frame), around.settings, 0.0);
            let mut pulled = velocity.as_single();
            MouseSpring::new(joint, (body, &frame), 0, inverse_mass, duration as f32).pull(&mut pulled, &Spatial::ZERO);
            velocity += (pulled - velocity.as_single()).into();
        }
        let load = DSpatial::from(body.load);
        inertia.times(velocity) + DSpatial { linear: load.linear * duration, angular: load.angular * duration }
    }
}
