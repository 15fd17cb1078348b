//! Joints' springs, gears and pulleys, as rows that answer what matter adds to the motion of up to four bodies.
//!
//! ```text
//! spring   λ = −h (k J Δx + c J Δv)     k, c   its stiffness and its damping    Δx, Δv   what matter has added
//! gear     J Δv = −β J Δx / h           β      Baumgarte's factor
//! pulley   as a gear, while λ ≥ −h F    F      the tension that the rigid solver found
//! ratchet  J Δv ≥ −r, and λ ≥ 0         r      the rate at which it may run back
//! ```
//!
//! They are linear, so what they add here is simply laid over what they did in the rigid solve.

use arrayvec::ArrayVec;

use crate::physics::constraint::BAUMGARTE;
use crate::physics::math::Spatial;

#[derive(Clone, Copy)]
pub(crate) enum Law {
    Spring {
        stiffness: f32,
        damping: f32,
    },
    Gear,
    /// Its slack as the step begins, and the rate at which the plan changes that.
    Pulley {
        tension: f32,
        slack: f32,
        drift: f32,
    },
    /// It bounds the pace of a surface's brake, and is no joint.
    Ratchet {
        rate: f32,
    },
}

impl Law {
    /// The share `β` of an error that a substep removes, and the compliance `α`: `J Δv + α λ = −β J Δx / h`.
    pub fn softness(self, substep: f32) -> (f32, f32) {
        let (stiffness, damping) = match self {
            Self::Spring { stiffness, damping } => (stiffness, damping),
            Self::Gear | Self::Pulley { .. } => return (BAUMGARTE, 0.0),
            Self::Ratchet { .. } => return (0.0, 0.0),
        };
        let resistance = (damping + substep * stiffness).max(1e-15);
        (substep * stiffness / resistance, (substep * resistance).recip())
    }
}

/// A body's place in the coupling, its part of `J`, and `M⁻¹ Jᵀ`.
#[derive(Clone, Copy)]
pub(crate) struct End {
    pub place: usize,
    pub jacobian: Spatial,
    pub response: Spatial,
}

pub(crate) struct Linkage {
    pub law: Law,
    pub ends: ArrayVec<End, 4>,
    /// `b`, `α` and the least `λ`, in this substep.
    bias: f32,
    compliance: f32,
    least: f32,
    /// What matter has added to `λ` in this substep, and in the step before it.
    impulse: f32,
    pub total_impulse: f32,
}

impl Linkage {
    /// A body that is given twice gets the sum. Place 0 cannot move, and is left out.
    pub fn new(law: Law, given: impl IntoIterator<Item = End>) -> Self {
        let mut ends = ArrayVec::<End, 4>::new();
        for end in given.into_iter().filter(|end| end.place > 0) {
            match ends.iter_mut().find(|known| known.place == end.place) {
                Some(known) => {
                    (known.jacobian, known.response) = (known.jacobian + end.jacobian, known.response + end.response)
                }
                None => ends.push(end),
            }
        }
        Self { law, ends, bias: 0.0, compliance: 0.0, least: f32::MIN, impulse: 0.0, total_impulse: 0.0 }
    }

    fn jv(&self, velocities: &[Spatial]) -> f32 {
        self.ends.iter().map(|end| end.jacobian.dot(&velocities[end.place])).sum()
    }

    fn apply(&self, impulse: f32, velocities: &mut [Spatial]) {
        self.ends.iter().for_each(|end| velocities[end.place] = velocities[end.place] + end.response * impulse);
    }

    pub fn begin(&mut self) {
        self.impulse = 0.0;
    }

    pub fn warm_start(&mut self, delta_v: &mut [Spatial], shifts: &[Spatial], elapsed: f32, substep: f32) {
        let error = self.jv(shifts);
        let (closing, compliance) = self.law.softness(substep);
        (self.bias, self.compliance) = (-closing * error / substep, compliance);
        if let Law::Pulley { tension, slack, drift } = self.law {
            let slack = slack + drift * elapsed + error;
            self.bias = -drift - if slack > 0.0 { slack } else { closing * slack } / substep;
            self.least = -tension * substep;
        }
        if let Law::Ratchet { rate } = self.law {
            (self.bias, self.least) = (-rate, 0.0);
        }
        self.apply(self.impulse, delta_v);
    }

    /// `Δλ = (b − J v − α λ) / (J M⁻¹ Jᵀ + α)`
    pub fn solve(&mut self, delta_v: &mut [Spatial]) {
        let inverse_mass: f32 = self.ends.iter().map(|end| end.jacobian.dot(&end.response)).sum();
        if inverse_mass > 0.0 {
            let delta =
                (self.bias - self.jv(delta_v) - self.compliance * self.impulse) / (inverse_mass + self.compliance);
            let impulse = (self.impulse + delta).max(self.least);
            self.apply(impulse - self.impulse, delta_v);
            self.impulse = impulse;
        }
    }

    /// Call at the end of each substep.
    pub fn advance(&mut self) {
        self.total_impulse += self.impulse;
    }
}
