//! The free-body diagram: every force on one body, as its mean over a step.
//!
//! Outer forces are known. A solver gives those of contacts and joints only as the step ends, which leaves out blows
//! and whatever changed meanwhile. Newton's second law says how much that is, and it is shared among the contacts and
//! joints that could have given it:
//!
//! ```text
//! r = m Δv / Δt − Σ f           f   each force as it was found
//! Δfₖ = Wₖ (Σ W)⁻¹ r            W   a force's variance in each direction, so this is the likeliest change
//! ```

use glam::{DMat3, DVec3, Vec3, Vec3A};

use super::World;
use crate::physics::body::{BodyId, BodyKind};
use crate::physics::constraint::{JointId, JointKind, Transmission};
use crate::physics::fields::FieldForces;
use crate::physics::math::{Portable, precise_outer};

/// An imbalance below this share of the forces that `m v / Δt` and the weight stand for is rounding.
const ROUNDING: f64 = 2e-6;
/// A normal or a rod turns a little within a step, so it may take this share of its variance sideways.
const NORMAL_PLAY: f64 = 1e-4;
/// A blow comes through a contact if it can: a joint expects only this share of it.
const JOINT_SHARE: f64 = 0.1;
/// Friction's variance follows its normal force, so the sharing is repeated with the new ones.
const ROUNDS: usize = 4;

/// What exerts a [`Force`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Agent {
    /// The world's gravity.
    Weight,
    /// Attractors, and other bodies by gravitation.
    Attraction,
    /// Wind, still water and the body's own damping, against its motion.
    Drag,
    /// The lift of still water.
    Buoyancy,
    /// The push of a body that it touches, or of one that it met only within the step.
    Normal(Option<BodyId>),
    /// The friction of a body that it touches.
    Friction(BodyId),
    /// One of its joints.
    Joint(JointId),
    /// Cloth, soft bodies, particles and liquid.
    Matter,
    /// The hand, and [`World::apply_force`].
    Applied,
    /// Its own thrust.
    Thrust,
    /// Its locked axes.
    Lock,
}

/// One arrow of a [`FreeBody`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Force {
    /// What exerts it.
    pub agent: Agent,
    /// In world axes, in N.
    pub vector: Vec3,
}

/// A body's acceleration and the forces on it, as means over one step. For a dynamic body, the forces add up to its
/// mass times its acceleration.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FreeBody {
    /// The body.
    pub body: BodyId,
    /// In m/s².
    pub acceleration: Vec3,
    /// None of them is zero.
    pub forces: Vec<Force>,
}

impl FreeBody {
    /// The sum of the forces of some agents.
    pub fn total(&self, is_wanted: impl Fn(Agent) -> bool) -> Vec3 {
        self.forces.iter().filter(|force| is_wanted(force.agent)).map(|force| force.vector).sum()
    }
}

/// A contact or a joint, and its force on the body.
enum Support {
    Contact {
        other: BodyId,
        normal: DVec3,
        push: DVec3,
        friction: DVec3,
        coefficient: f64,
    },
    /// A joint or a lock. `freedom` projects onto the directions in which it can act.
    Joint {
        agent: Agent,
        force: DVec3,
        freedom: DMat3,
    },
}

impl Support {
    fn forces(&self) -> [(Agent, DVec3); 2] {
        match *self {
            Self::Contact { other, push, friction, .. } => {
                [(Agent::Normal(Some(other)), push), (Agent::Friction(other), friction)]
            }
            Self::Joint { agent, force, .. } => [force, DVec3::ZERO].map(|force| (agent, force)),
        }
    }

    /// `W` for each of those. `blow` is the size of the whole imbalance.
    fn variances(&self, blow: f64) -> [DMat3; 2] {
        match *self {
            Self::Contact { normal, push, coefficient, .. } => {
                let along = precise_outer(normal, normal);
                [
                    (along + DMat3::IDENTITY * NORMAL_PLAY) * (push.length() + blow).squared(),
                    (DMat3::IDENTITY - along) * (coefficient * push.length()).squared(),
                ]
            }
            Self::Joint { force, freedom, .. } => {
                [freedom * (force.length() + JOINT_SHARE * blow).squared(), DMat3::ZERO]
            }
        }
    }

    fn plus(&self, [first, second]: [DVec3; 2]) -> Self {
        match *self {
            Self::Contact { other, normal, push, friction, coefficient } => {
                Self::Contact { other, normal, push: push + first, friction: friction + second, coefficient }
            }
            Self::Joint { agent, force, freedom } => Self::Joint { agent, force: force + first, freedom },
        }
    }

    fn pulls(&self) -> bool {
        matches!(*self, Self::Contact { normal, push, .. } if push.dot(normal) < 0.0)
    }
}

fn sum(supports: &[Support]) -> DVec3 {
    supports.iter().flat_map(Support::forces).map(|(_, force)| force).sum()
}

/// The supports, changed so that they add up to `total`. A contact that would have to pull is left out.
fn balanced(mut found: Vec<Support>, total: DVec3) -> Vec<Support> {
    let share = |found: &[Support], latest: &[Support]| -> Vec<_> {
        let imbalance = total - sum(found);
        let variances: Vec<_> = latest.iter().map(|support| support.variances(imbalance.length())).collect();
        let factor = variances.iter().flatten().sum::<DMat3>().inverse_or_zero() * imbalance;
        found
            .iter()
            .zip(variances)
            .map(|(support, each)| support.plus(each.map(|variance| variance * factor)))
            .collect()
    };
    loop {
        let shared = (1..ROUNDS).fold(share(&found, &found), |latest, _| share(&found, &latest));
        if !shared.iter().any(Support::pulls) {
            return shared;
        }
        let mut pulling = shared.iter().map(Support::pulls);
        found.retain(|_| pulling.next() == Some(false));
    }
}

impl World {
    /// Takes a step, and returns the free-body diagram of each of these bodies that is still there.
    pub fn step_with_forces(&mut self, bodies: &[BodyId]) -> Vec<FreeBody> {
        let indices: Vec<_> = bodies.iter().filter_map(|&id| self.bodies.index(id).ok()).collect();
        let fields = self.fields.forces_on(&indices, &self.bodies, &self.settings, self.time());
        let state = |&index: &u32| {
            let body = self.bodies.get(index).0;
            (self.bodies.id(index), [body.velocity.linear(), body.load.linear(), self.thrust_of(index)])
        };
        let starts: Vec<_> = indices.iter().map(state).collect();
        self.step();
        starts.into_iter().zip(fields).filter_map(|(start, fields)| self.free_body(start, fields)).collect()
    }

    fn free_body(
        &self,
        (id, [before, applied, thrust]): (BodyId, [Vec3A; 3]),
        fields: FieldForces,
    ) -> Option<FreeBody> {
        let index = self.bodies.index(id).ok()?;
        let (body, frame) = self.bodies.get(index);
        let (rate, after) = (self.settings.rate as f32, body.velocity.linear());
        let acceleration = (after - before) * rate;
        let mut supports = self.supports_of(index);
        let mut forces = Vec::new();
        if frame.kind == BodyKind::Dynamic {
            let weight = body.gravity(&self.settings) * body.mass;
            let coupling = &self.coupling.0;
            let pushed = coupling.place_of(index).map_or(Vec3A::ZERO, |place| coupling.bodies[place].pushed.linear());
            let outer = [
                (Agent::Weight, weight),
                (Agent::Attraction, fields.attraction),
                (Agent::Drag, fields.drag - before.midpoint(after) * (body.linear_damping * body.mass)),
                (Agent::Buoyancy, fields.buoyancy),
                (Agent::Matter, pushed * (body.mass * rate)),
                (Agent::Applied, applied),
                (Agent::Thrust, thrust),
            ];
            forces.extend(outer.map(|(agent, force)| (agent, force.as_dvec3())));
            let needed = (acceleration * body.mass).as_dvec3() - forces.iter().map(|(_, force)| *force).sum::<DVec3>();
            let rounding = ROUNDING * f64::from(weight.length() + after.length() * body.mass * rate);
            let locked = DMat3::from_diagonal((Vec3A::ONE - body.traits().locks.freedom().linear()).as_dvec3());
            if locked != DMat3::ZERO {
                supports.push(Support::Joint {
                    agent: Agent::Lock,
                    force: locked * (needed - sum(&supports)),
                    freedom: locked,
                });
            }
            let is_held = self.mouse_joint.is_some_and(|held| held.body == index);
            if !is_held && needed.distance(sum(&supports)) > rounding {
                supports = balanced(supports, needed);
            }
            let rest = needed - sum(&supports);
            if rest.length() > rounding {
                // With nothing rigid to answer for it, it is the error of whichever force is only an estimate.
                let is_estimate = |agent| matches!(agent, Agent::Matter | Agent::Drag | Agent::Buoyancy);
                let estimate = forces.iter().rfind(|(agent, force)| is_estimate(*agent) && *force != DVec3::ZERO);
                let agent = match estimate {
                    _ if is_held => Agent::Applied,
                    Some(&(agent, force)) if force.length() > rest.length() => agent,
                    _ if !frame.awake && self.matter.slots.len() > 0 => Agent::Matter,
                    _ => Agent::Normal(None),
                };
                forces.push((agent, rest));
            }
        }
        forces.extend(supports.iter().flat_map(Support::forces));
        let mut diagram = FreeBody { body: id, acceleration: acceleration.into(), forces: Vec::new() };
        for (agent, force) in forces.into_iter().filter(|(_, force)| *force != DVec3::ZERO) {
            // The contacts with one body come one after another, and a floor may have thousands.
            match diagram.forces.iter_mut().rev().take(8).find(|known| known.agent == agent) {
                Some(known) => known.vector += force.as_vec3(),
                None => diagram.forces.push(Force { agent, vector: force.as_vec3() }),
            }
        }
        Some(diagram)
    }

    /// The contacts and joints of a body, with the forces that the solver left in them.
    fn supports_of(&self, body: u32) -> Vec<Support> {
        let mut contacts = Vec::new();
        self.contacts.for_each(|id, edge| {
            let Some(side) = edge.bodies.iter().position(|&end| end == body) else { return };
            contacts.push((edge.bodies[1 - side], id, edge.bodies[0], if side == 1 { 1.0 } else { -1.0 }));
        });
        contacts.retain(|&(other, ..)| self.bodies.handles.is_in_use(other));
        contacts.sort_by_key(|&(other, ..)| other);
        let contacts = contacts.into_iter().map(|(other, id, reference, sign)| {
            let manifold = &self.contacts.manifolds[id as usize];
            let normal = manifold.world_normal(self.bodies.get(reference).1).as_dvec3().normalize() * sign;
            Support::Contact {
                other: self.bodies.id(other),
                normal,
                push: normal * f64::from(manifold.normal_forces.iter().sum::<f32>()),
                friction: manifold.friction_force.as_dvec3() * sign,
                coefficient: manifold.parameters.friction.into(),
            }
        });
        let joints = self.joints.naming(body).into_iter().map(|id| {
            let agent = Agent::Joint(self.joints.id(id));
            let line = |along: DVec3| precise_outer(along, along) + DMat3::IDENTITY * NORMAL_PLAY;
            if let Some(transmission) = self.joints.transmission(id) {
                let unit = transmission.force_on(body, &self.bodies).as_dvec3();
                let force = unit * f64::from(Transmission::force(&self.joints.states[id as usize]));
                return Support::Joint { agent, force, freedom: unit.try_normalize().map_or(DMat3::ZERO, line) };
            }
            let sign = if self.joints.edges[id as usize].bodies[1] == body { 1.0 } else { -1.0 };
            let force = self.joints.states[id as usize].force().as_dvec3() * sign;
            let id = self.joints.id(id);
            let rod = self.joint(id).filter(|joint| joint.to_def().kind == JointKind::Distance).map(|rod| rod.frames());
            let along = rod.and_then(|[start, end]| (end.position - start.position).try_normalize());
            Support::Joint { agent, force, freedom: along.map_or(DMat3::IDENTITY, line) }
        });
        contacts.chain(joints).collect()
    }
}
