//! The turning of an uneven body through short substeps, as two flows that each keep its energy exactly.
//!
//! ```text
//! kick     ẏ = b × y        y = √I ω, in principal axes;  b = (I − I₂) y / √det I;  I₂   the middle moment
//! drift    q ← exp(h ω) q   about the spin, which so stays the same in the body's own axes
//! ```
//!
//! The kick is Euler's equations. It turns `y`, whose squared length is twice the energy.

use glam::{Mat3A, Quat, Vec3A};

use crate::physics::math::{rotation_by, rotation_vector};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Top {
    /// The principal axes now, and at the start of the step.
    axes: Quat,
    first_axes: Quat,
    moments: Vec3A,
}

impl Top {
    pub fn new(axes: Quat, moments: Vec3A) -> Self {
        Self { axes, first_axes: axes, moments }
    }

    /// The spin after the gyroscopic torque has acted for `duration`.
    #[inline]
    pub fn precess(&self, spin: Vec3A, duration: f32) -> Vec3A {
        let moments = self.moments / self.moments.max_element();
        let middle = moments.element_sum() - moments.min_element() - 1.0;
        let roots = moments.sqrt();
        let scaled = roots * (self.axes.conjugate() * spin);
        let turn =
            |scaled: Vec3A, time: f32| rotation_by((moments - middle) * scaled * (time / roots.element_product()));
        let halfway = turn(scaled, 0.5 * duration) * scaled;
        self.axes * ((turn(halfway, duration) * scaled) / roots)
    }

    /// Turns it. Returns its whole turn since the start of the step, as a rotation vector.
    #[inline]
    pub fn drift(&mut self, turn: Vec3A) -> Vec3A {
        self.axes = (rotation_by(turn) * self.axes).normalize();
        rotation_vector((self.axes * self.first_axes.conjugate()).as_dquat()).as_vec3a()
    }

    /// `I ω`
    #[inline]
    pub fn momentum(&self, spin: Vec3A) -> Vec3A {
        self.axes * (self.moments * (self.axes.conjugate() * spin))
    }

    /// `I⁻¹`, in world axes.
    #[inline]
    pub fn inverse_inertia(&self) -> Mat3A {
        let (axes, inverse) = (Mat3A::from_quat(self.axes), self.moments.recip());
        Mat3A::from_cols(axes.x_axis * inverse.x, axes.y_axis * inverse.y, axes.z_axis * inverse.z) * axes.transpose()
    }
}
