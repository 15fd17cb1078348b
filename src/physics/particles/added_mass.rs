//! A body in liquid, whose pressure answers the body's own acceleration within the substep.
//!
//! ```text
//! (M + A) Δv = p + M a h      k  the stiffness of a particle's pressure      p  the pressures' impulse
//! A = Σ k h² g gᵀ             g  how the body's motion compresses it         a  the body's planned acceleration
//! ΔP = k h g · Δv             P  its pressure term
//! ```
//!
//! `Δv` is the whole change, gravity's part included, so a body that floats at rest changes no pressure.
//! The particles take `ΔP` in the same substep, so momentum is kept. The liquid is as stiff against a pail of a gram as
//! against a wall, wherever the pail is held or pressed from both sides.
//!
//! That spring is elastic. A surface that is far lighter than `A` would sink a whole substep's travel into the liquid
//! before it stopped, and leave more energy there than it had. So for a carrier the pressure also looks
//! ahead:
//!
//! ```text
//! u = (M + A)⁻¹ Σ k h² g r        r  a share of the rate at which the surface is compressing the particle
//! (M + A) Δv = p + M a h − A u    ΔP = k h g · (Δv + u)
//! ```
//!
//! `u` is the closing velocity of a light carrier, and vanishes for a heavy one. It must, as the particles take `ΔP`
//! explicitly. For that reason it is left out for bodies, whose supports can make them heavy.

use glam::{Mat3A, Vec3A};

use crate::physics::dynamics::InverseMass;
use crate::physics::math::{Spatial, outer};

/// What liquid does to a body in a substep.
#[derive(Clone, Copy)]
pub(crate) struct LiquidLoad {
    pub impulse: Spatial,
    /// `Σ k h² g r`, for a carrier.
    pub closing_momentum: Vec3A,
    /// The blocks of `A`: the linear, the one above the diagonal, and the angular.
    added_mass: [Mat3A; 3],
}

/// How a body has answered its load.
#[derive(Clone, Copy)]
pub(crate) struct Answer {
    /// `Δv` and `u`.
    pub change: Spatial,
    pub closing: Spatial,
}

/// `(M + A)⁻¹`, as the factors of its block elimination.
#[derive(Clone, Copy)]
pub(super) struct LadenInverseMass {
    linear: Mat3A,
    mixed: Mat3A,
    angular: Mat3A,
}

impl LiquidLoad {
    pub const ZERO: Self = Self { impulse: Spatial::ZERO, closing_momentum: Vec3A::ZERO, added_mass: [Mat3A::ZERO; 3] };

    /// Adds `mass · g gᵀ` to `A`.
    #[inline]
    pub fn add_mass(&mut self, gradient: Spatial, mass: f32) {
        let [linear, angular] = [gradient.linear(), gradient.angular()];
        self.added_mass[0] += outer(linear * mass, linear);
        self.added_mass[1] += outer(linear * mass, angular);
        self.added_mass[2] += outer(angular * mass, angular);
    }

    /// `p − A a h`, which `(M + A)⁻¹` takes to what the liquid adds to a planned change of velocity `a h`.
    pub(super) fn impulse_beyond(&self, planned: Spatial) -> Spatial {
        let [along, across, around] = self.added_mass;
        let [linear, angular] = [planned.linear(), planned.angular()];
        self.impulse - Spatial::new(along * linear + across * angular, across.transpose() * linear + around * angular)
    }

    pub(super) fn inverse_mass(&self, own: &InverseMass) -> LadenInverseMass {
        let [along, across, around] = self.added_mass;
        if along == Mat3A::ZERO {
            return LadenInverseMass {
                linear: Mat3A::from_diagonal(own.linear.into()),
                mixed: Mat3A::ZERO,
                angular: own.angular,
            };
        }
        let own_linear = Mat3A::from_diagonal(own.linear.into());
        let linear = (Mat3A::IDENTITY + own_linear * along).inverse() * own_linear;
        let mixed = linear * across;
        let angular = (Mat3A::IDENTITY + own.angular * (around - across.transpose() * mixed)).inverse() * own.angular;
        LadenInverseMass { linear, mixed, angular }
    }
}

impl LadenInverseMass {
    pub fn times(&self, impulse: Spatial) -> Spatial {
        let angular = self.angular * (impulse.angular() - self.mixed.transpose() * impulse.linear());
        Spatial::new(self.linear * impulse.linear() - self.mixed * angular, angular)
    }
}
