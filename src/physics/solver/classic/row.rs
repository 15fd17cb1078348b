//! One scalar constraint between two bodies: a row of the Jacobian `J`.

use glam::Vec3A;

use super::super::inertia::Inertia;
use crate::physics::math::Twist;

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
    pub jacobian: [Twist; 2],
    /// `M⁻¹ Jᵀ`: each body's change of velocity for a unit impulse.
    pub response: [Twist; 2],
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
    pub inertias: [Inertia; 2],
    pub arms: [Vec3A; 2],
}

impl Site {
    /// The row for the second body's motion along `linear` and about `angular`, relative to the first.
    pub fn row(&self, role: Role, linear: Vec3A, angular: Vec3A) -> Row {
        let signed = [(0, -1.0), (1, 1.0)];
        let jacobian = signed.map(|(side, sign)| Twist::new(linear, self.arms[side].cross(linear) + angular) * sign);
        let response = signed.map(|(side, sign)| self.inertias[side].response(self.arms[side], linear, angular) * sign);
        let mobility = jacobian[0].dot(&response[0]) + jacobian[1].dot(&response[1]);
        Row { role, slots: self.slots, jacobian, response, mobility, error: 0.0, target: 0.0, impulse: 0.0 }
    }
}

impl Row {
    /// `J v` for velocities, or the change of the error for displacements.
    pub fn measure(&self, motions: &[Twist]) -> f32 {
        self.jacobian[0].dot(&motions[self.slots[0]]) + self.jacobian[1].dot(&motions[self.slots[1]])
    }

    pub fn apply(&self, impulse: f32, motions: &mut [Twist]) {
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
