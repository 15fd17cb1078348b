//! One scalar constraint between two bodies: a row of the Jacobian `J`.

use glam::Vec3A;

use crate::physics::dynamics::InverseMass;
use crate::physics::math::Spatial;

/// The fastest that overlapping bodies are pushed apart, in m/s. Along a row of them, the speeds add up.
pub(crate) const MAX_PUSH_SPEED: f32 = 1.25;
/// Slower impacts, in m/s, do not bounce: otherwise a ball would never come to rest.
pub(crate) const MIN_BOUNCE_SPEED: f32 = 1.0;
/// Points further apart than this, in metres, have almost no say in where friction acts.
pub(crate) const FRICTION_REACH: f32 = 0.005;
/// A joint that begins out of place closes at this many m/s, and rad/s.
pub(crate) const CLOSING_SPEEDS: [f32; 2] = [2.0, 4.0];
/// Baumgarte's factor: the share of an error that one substep of a textbook solver removes.
pub(crate) const BAUMGARTE: f32 = 0.2;

/// What a row stands for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Role {
    /// A contact point, which can only push. Overlap up to `slop` may be left alone.
    Contact {
        restitution: f32,
        slop: f32,
    },
    /// Resists with up to `factor` times the impulses of `count` contact rows, from row `first`.
    Friction {
        first: usize,
        count: usize,
        factor: f32,
    },
    /// Holds a joint's gauge at zero.
    Lock,
    /// A joint's limit, which can only push.
    Limit,
    Motor {
        speed: f32,
        max_impulse: f32,
    },
    /// Its impulse is `pull - drag * rate`.
    Spring {
        pull: f32,
        drag: f32,
    },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Row {
    pub role: Role,
    pub slots: [usize; 2],
    pub jacobian: [Spatial; 2],
    /// `M⁻¹ Jᵀ`: each body's change of velocity for a unit impulse.
    pub response: [Spatial; 2],
    /// `J M⁻¹ Jᵀ`: the row's own change of rate for a unit impulse.
    pub mobility: f32,
    /// The position error. For a contact or a limit it is the gap, and is negative in an overlap.
    pub error: f32,
    /// The rate that the row should end the substep with.
    pub target: f32,
    /// The sum of its impulses in this substep.
    pub impulse: f32,
}

/// Two bodies and the point where a constraint acts on each.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub slots: [usize; 2],
    pub inertias: [InverseMass; 2],
    pub arms: [Vec3A; 2],
}

impl Site {
    /// The row for the second body's motion along `linear` and about `angular`, relative to the first.
    pub fn row(&self, role: Role, linear: Vec3A, angular: Vec3A) -> Row {
        let signed = [(0, -1.0), (1, 1.0)];
        let jacobian = signed.map(|(side, sign)| Spatial::new(linear, self.arms[side].cross(linear) + angular) * sign);
        let response = signed.map(|(side, sign)| self.inertias[side].response(self.arms[side], linear, angular) * sign);
        let mobility = jacobian[0].dot(&response[0]) + jacobian[1].dot(&response[1]);
        Row { role, slots: self.slots, jacobian, response, mobility, error: 0.0, target: 0.0, impulse: 0.0 }
    }
}

impl Row {
    /// `J v` for velocities, or the change of the error for displacements.
    pub fn measure(&self, motions: &[Spatial]) -> f32 {
        self.jacobian[0].dot(&motions[self.slots[0]]) + self.jacobian[1].dot(&motions[self.slots[1]])
    }

    pub fn apply(&self, impulse: f32, motions: &mut [Spatial]) {
        for (slot, response) in self.slots.into_iter().zip(self.response) {
            motions[slot] = motions[slot] + response * impulse;
        }
    }

    /// A contact or a limit that is still open may close in this substep, but no more.
    pub fn closing_speed(&self, substep: f32) -> f32 {
        if matches!(self.role, Role::Contact { .. } | Role::Limit) { -self.error.max(0.0) / substep } else { 0.0 }
    }

    /// How much rate a unit of impulse may stand in for. Only a spring gives way.
    pub fn compliance(&self) -> f32 {
        match self.role {
            Role::Spring { drag, .. } => drag.recip(),
            _ => 0.0,
        }
    }

    /// The impulse that changes its rate by one; zero if nothing can.
    pub fn mass(&self) -> f32 {
        if self.mobility > 0.0 { (self.mobility + self.compliance()).recip() } else { 0.0 }
    }

    /// Brings an impulse within the row's bounds. `load` gives a contact row's impulse.
    pub fn bounded(&self, impulse: f32, load: impl Fn(usize) -> f32) -> f32 {
        let limit = match self.role {
            Role::Contact { .. } | Role::Limit => return impulse.max(0.0),
            Role::Lock | Role::Spring { .. } => return impulse,
            Role::Friction { first, count, factor } => factor * (first..first + count).map(load).sum::<f32>(),
            Role::Motor { max_impulse, .. } => max_impulse,
        };
        impulse.min(limit).max(-limit)
    }
}
