//! One scalar constraint between two bodies, and the impulse that satisfies it.
//!
//! ```text
//! Δλ = (b − J v − α λ) / (J M⁻¹ Jᵀ + α)       v   the two bodies' velocities    M   their masses and inertias
//! Δv = M⁻¹ Jᵀ Δλ                              J   the Jacobian: Ċ = J v         b   the bias, the rate to end with
//!                                             λ   the accumulated impulse       α   the compliance, for a spring
//! ```
//!
//! `λ` is then clamped to the bounds of the row's [`Role`].

use glam::Vec3A;

use crate::physics::dynamics::InverseMass;
use crate::physics::math::Spatial;

/// Baumgarte's factor: the share of an error that one substep removes. More than this makes stacks bounce.
pub(crate) const BAUMGARTE: f32 = 0.2;

/// The coefficients of each body's velocity in `Ċ`. They are also the impulse that each body gets for a unit `λ`.
pub(crate) type Jacobian = [Spatial; 2];

/// The Jacobian of the second body's motion relative to the first: along `u` at the arms `r`, and about `w`.
///
/// ```text
/// Ċ = u · (v₂ + ω₂ × r₂ − v₁ − ω₁ × r₁) + w · (ω₂ − ω₁)       J = [−u, −(r₁ × u + w),  u, r₂ × u + w]
/// ```
#[inline]
pub(crate) fn jacobian(arms: [Vec3A; 2], linear: Vec3A, angular: Vec3A) -> Jacobian {
    let [first, second] = arms.map(|arm| Spatial::new(linear, arm.cross(linear) + angular));
    [first * -1.0, second]
}

/// What a row stands for, which gives the bounds on its impulse.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Role {
    /// A contact point: `λ ≥ 0`. A solver may leave an overlap of up to `slop` metres alone.
    Contact { restitution: f32, slop: f32 },
    /// `|λ| ≤ factor · Σ λₙ`, where the sum is over `count` contact rows, from row `first`. It aims for
    /// `Ċ = speed`, which is zero unless a surface moves.
    Friction { first: usize, count: usize, factor: f32, speed: f32 },
    /// An axis that a joint holds at zero. `λ` has no bounds.
    Lock,
    /// A joint's limit: `λ ≥ 0`.
    Limit,
    /// It aims for `Ċ = speed`, with `|λ| ≤ max_impulse`.
    Motor { speed: f32, max_impulse: f32 },
    /// `λ = impulse − damping · Ċ`
    Spring { impulse: f32, damping: f32 },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Row {
    pub role: Role,
    /// Where the two bodies are in the solver's list of velocities.
    pub slots: [usize; 2],
    /// Whether an impulse moves each. Rows that wrote to the same ground would have to wait for each other.
    pub moves: [bool; 2],
    pub jacobian: Jacobian,
    /// `M⁻¹ Jᵀ`
    pub response: [Spatial; 2],
    /// `J M⁻¹ Jᵀ`
    pub inverse_effective_mass: f32,
    /// `C`. For a contact or a limit it is the separation, which is negative in an overlap.
    pub error: f32,
    /// `b`
    pub bias: f32,
    /// `λ`, over the present substep.
    pub accumulated_impulse: f32,
}

/// The two bodies of a constraint, as a solver holds them.
#[derive(Clone, Copy)]
pub(crate) struct BodyPair {
    pub slots: [usize; 2],
    pub inverse_masses: [InverseMass; 2],
}

impl BodyPair {
    pub fn new(slots: [usize; 2], inverse_masses: &[InverseMass]) -> Self {
        Self { slots, inverse_masses: slots.map(|slot| inverse_masses[slot]) }
    }

    #[inline]
    pub fn row(&self, role: Role, jacobian: Jacobian, error: f32, accumulated_impulse: f32) -> Row {
        let response = [0, 1].map(|side| self.inverse_masses[side].times(jacobian[side]));
        let inverse_effective_mass = jacobian[0].dot(&response[0]) + jacobian[1].dot(&response[1]);
        let (slots, moves) = (self.slots, self.inverse_masses.map(|it| it.linear != Vec3A::ZERO));
        Row { role, slots, moves, jacobian, response, inverse_effective_mass, error, bias: 0.0, accumulated_impulse }
    }
}

impl Row {
    /// `J v`. Given displacements in place of velocities, it is the change in the error.
    #[inline]
    pub fn jv(&self, velocities: &[Spatial]) -> f32 {
        let [first, second] = self.slots;
        (self.jacobian[0].products(&velocities[first]) + self.jacobian[1].products(&velocities[second])).element_sum()
    }

    /// Gives its bodies other masses. `response` takes a slot and an impulse to the change of velocity.
    pub fn set_responses(&mut self, response: impl Fn(usize, Spatial) -> Spatial) {
        self.response = [0, 1].map(|side| response(self.slots[side], self.jacobian[side]));
        self.moves = self.response.map(|response| response != Spatial::ZERO);
        self.inverse_effective_mass = self.jacobian[0].dot(&self.response[0]) + self.jacobian[1].dot(&self.response[1]);
    }

    /// `v += M⁻¹ Jᵀ impulse`
    #[inline]
    pub fn apply(&self, impulse: f32, velocities: &mut [Spatial]) {
        for side in 0..2 {
            if self.moves[side] {
                velocities[self.slots[side]] = velocities[self.slots[side]] + self.response[side] * impulse;
            }
        }
    }

    /// The bias that lets an open contact or limit close in this substep, and no more.
    pub fn speculative_bias(&self, substep: f32) -> f32 {
        if matches!(self.role, Role::Contact { .. } | Role::Limit) { -self.error.max(0.0) / substep } else { 0.0 }
    }

    /// The rate that a motor or friction aims for, or at which a spring gives no force. It is zero for other rows.
    pub fn goal_speed(&self) -> f32 {
        match self.role {
            Role::Motor { speed, .. } | Role::Friction { speed, .. } => speed,
            Role::Spring { impulse, damping } => impulse / damping,
            _ => 0.0,
        }
    }

    /// `α`
    pub fn compliance(&self) -> f32 {
        match self.role {
            Role::Spring { damping, .. } => damping.recip(),
            _ => 0.0,
        }
    }

    /// `Δλ`, for a row whose rate falls short of its goal by `b − J v`.
    #[inline]
    pub fn correction(&self, shortfall: f32) -> f32 {
        match self.role {
            Role::Spring { .. } => self.effective_mass() * (shortfall - self.compliance() * self.accumulated_impulse),
            _ => self.effective_mass() * shortfall,
        }
    }

    /// `1 / (J M⁻¹ Jᵀ + α)`, or zero if no impulse can move the row.
    #[inline]
    pub fn effective_mass(&self) -> f32 {
        if self.inverse_effective_mass > 0.0 { (self.inverse_effective_mass + self.compliance()).recip() } else { 0.0 }
    }

    /// Whether it is friction that has no impulse and can have none, since its points carry nothing.
    #[inline]
    pub fn is_idle(&self, normal_impulse: impl Fn(usize) -> f32) -> bool {
        self.accumulated_impulse == 0.0
            && matches!(self.role, Role::Friction { first, count: 1, .. } if normal_impulse(first) == 0.0)
    }

    /// Brings an impulse within the row's bounds. `normal_impulse` gives that of the contact row with an index.
    #[inline]
    pub fn clamp(&self, impulse: f32, normal_impulse: impl Fn(usize) -> f32) -> f32 {
        // Each is one instruction, where `min` and `max` are five.
        let at_least = |value: f32, least: f32| if value > least { value } else { least };
        let at_most = |value: f32, most: f32| if value < most { value } else { most };
        let limit = match self.role {
            Role::Contact { .. } | Role::Limit => return at_least(impulse, 0.0),
            Role::Lock | Role::Spring { .. } => return impulse,
            Role::Friction { first, count: 1, factor, .. } => factor * normal_impulse(first),
            Role::Friction { first, count, factor, .. } => {
                factor * (first..first + count).map(normal_impulse).sum::<f32>()
            }
            Role::Motor { max_impulse, .. } => max_impulse,
        };
        at_least(at_most(impulse, limit), -limit)
    }
}
