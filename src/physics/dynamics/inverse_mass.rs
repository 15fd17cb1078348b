//! What every solver needs to know of a body: how it takes an impulse, and how it moves when left alone.

use std::mem::offset_of;

use glam::{Mat3A, Vec3A};

use crate::physics::body::Body;
use crate::physics::collision::xyz;
use crate::physics::error::MAX_SPEED;
use crate::physics::island::AT_REST;
use crate::physics::math::Spatial;
use crate::physics::memory::{prefetch, prefetch_bytes};
use crate::physics::solver::{Batch, Problem};

/// In world axes, and fixed for the step. Zero for a body that nothing can push.
#[derive(Clone, Copy, Debug)]
pub(crate) struct InverseMass {
    pub inverse_mass: f32,
    pub inverse_tensor: Mat3A,
}

impl InverseMass {
    pub const IMMOVABLE: Self = Self { inverse_mass: 0.0, inverse_tensor: Mat3A::ZERO };

    /// The change of velocity from an impulse at `arm` together with an angular impulse.
    pub fn response(&self, arm: Vec3A, linear: Vec3A, angular: Vec3A) -> Spatial {
        Spatial::new(self.inverse_mass * linear, self.inverse_tensor * (arm.cross(linear) + angular))
    }

    /// The matrix that turns an impulse at `arm` into the change of velocity there.
    pub fn mobility(&self, arm: Vec3A) -> Mat3A {
        let column = |axis: Vec3A| self.response(arm, axis, Vec3A::ZERO).at(arm);
        Mat3A::from_cols(column(Vec3A::X), column(Vec3A::Y), column(Vec3A::Z))
    }
}

/// One substep of gravity, loads and damping.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ExternalForces {
    pub kick: Spatial,
    retained: Spatial,
}

impl ExternalForces {
    #[inline(always)]
    pub fn apply(&self, velocity: Spatial) -> Spatial {
        velocity.zip(self.retained, |velocity, share| velocity * share) + self.kick
    }
}

impl Batch<'_> {
    /// A joint under tension turns its body back like a spring, and a light link under a heavy load would
    /// overshoot in one substep. Its inertia is raised until it does not (Andrews, Teichmann and Kry).
    fn least_moment(&self, body: u32, substep: f32) -> f32 {
        let stiffness = |&id: &u32| {
            let joint = self.joints.get_by_id(id);
            let side = usize::from(self.problem.ties[id as usize].bodies[1] == body);
            (xyz(joint.force).length_squared() * xyz(joint.arms[side]).length_squared()).sqrt()
        };
        let joints = self.problem.joints_of.get(body as usize).map_or(&[][..], Vec::as_slice);
        (joints.iter().map(stiffness).sum::<f32>() * substep * substep).min(1e30)
    }

    /// For a loop over the slots: fetches what `load_body` will read a few slots on.
    #[inline]
    pub fn prefetch_after(&self, slot: usize) {
        let ahead = |slots: usize| self.slot_bodies.get(slot + slots).map_or(usize::MAX, |&body| body as usize);
        let Problem { bodies, joints_of, .. } = self.problem;
        prefetch_bytes(bodies.states.as_ptr().wrapping_add(ahead(4)), 0..offset_of!(Body, mass));
        prefetch(bodies.frames.as_ptr().wrapping_add(ahead(4)));
        joints_of.get(ahead(6)).inspect(|joints| prefetch(joints.as_ptr()));
        joints_of.get(ahead(3)).into_iter().flatten().for_each(|&id| prefetch(self.joints.address(id)));
    }

    /// A slot's velocity at the start of the step, its inertia and its drive over `substep` seconds.
    #[inline]
    pub fn load_body(&self, slot: usize, substep: f32) -> (Spatial, InverseMass, ExternalForces) {
        let mut drive = ExternalForces { kick: Spatial::ZERO, retained: Spatial::new(Vec3A::ONE, Vec3A::ONE) };
        if self.slot_bodies[slot] == AT_REST {
            return (Spatial::ZERO, InverseMass::IMMOVABLE, drive);
        }
        let (body, frame) = self.problem.bodies.get(self.slot_bodies[slot]);
        if !frame.is_dynamic() {
            return (body.velocity, InverseMass::IMMOVABLE, drive);
        }
        let (inverse_tensor, velocity) = if self.problem.settings.rotation {
            (body.inverse_inertia(frame, self.least_moment(self.slot_bodies[slot], substep)), body.velocity)
        } else {
            (Mat3A::ZERO, Spatial::new(body.velocity.linear(), Vec3A::ZERO))
        };
        let inertia = InverseMass { inverse_mass: frame.inverse_mass, inverse_tensor };
        let gravity = Spatial::new(self.problem.settings.gravity.into(), Vec3A::ZERO);
        let kick = (inertia.response(Vec3A::ZERO, body.load.linear(), body.load.angular()) + gravity) * substep;
        drive.kick = kick.limited(MAX_SPEED);
        if body.linear_damping + body.angular_damping > 0.0 {
            let [linear, angular] = [body.linear_damping, body.angular_damping].map(|rate| (-rate * substep).exp());
            drive.retained = Spatial::new(Vec3A::splat(linear), Vec3A::splat(angular));
        }
        (velocity, inertia, drive)
    }
}
