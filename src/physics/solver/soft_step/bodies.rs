//! The two bodies of each lane's constraint: their velocities, and how they take impulses.

use bytemuck::{Pod, Zeroable};
use fearless_simd::Simd;
use fearless_simd::prelude::*;
use glam::{Vec3, Vec3A};

use crate::physics::dynamics::{ExternalForces, SolverBody};
use crate::physics::island::ConstraintRef;
use crate::physics::math::{MAX_LANES, Real, Spatial, WideSymmetric, WideVec3, gather};

/// The diagonal of `M⁻¹`, as four numbers that transpose into SIMD lanes together.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Diagonal {
    inverse_inertia: Vec3,
    inverse_mass: f32,
}

/// What the solver keeps for each slot, beside its velocity and displacement.
#[derive(Clone, Copy, Default)]
pub(super) struct BodyData {
    /// The velocity in this substep before any constraint acted.
    pub unconstrained: Spatial,
    pub forces: ExternalForces,
    pub diagonal: Diagonal,
    /// The `xy`, `xz` and `yz` of `I⁻¹`.
    off_diagonal: Vec3A,
}

impl BodyData {
    #[inline]
    pub fn new(SolverBody { velocity, inverse_mass, forces }: &SolverBody) -> Self {
        let [x, y, z] = inverse_mass.angular.to_cols_array_2d();
        Self {
            unconstrained: forces.integrate(*velocity),
            forces: *forces,
            diagonal: Diagonal { inverse_inertia: Vec3::new(x[0], y[1], z[2]), inverse_mass: inverse_mass.linear },
            off_diagonal: Vec3A::new(x[1], x[2], y[2]),
        }
    }
}

/// A [`Spatial`] in each lane.
#[derive(Clone, Copy)]
pub(super) struct WideSpatial<S: Simd> {
    pub linear: WideVec3<S>,
    pub angular: WideVec3<S>,
}

/// The motions of each lane's two bodies.
pub(super) type WidePair<S> = [WideSpatial<S>; 2];

/// The slots of each lane's two bodies. An empty lane has slot 0 for both.
#[derive(Clone, Copy, Default)]
pub(super) struct BundleSlots([[u32; 2]; MAX_LANES]);

impl BundleSlots {
    #[inline(always)]
    pub fn new(entries: &[ConstraintRef]) -> Self {
        let mut lanes = Self::default();
        for (slots, entry) in lanes.0.iter_mut().zip(entries) {
            *slots = entry.slots;
        }
        lanes
    }

    #[inline(always)]
    fn gather_side<'a, S: Simd>(&self, simd: S, side: usize, value: &impl Fn(usize) -> &'a Spatial) -> WideSpatial<S> {
        let (linear, _) = gather!(simd, |lane| value(self.0[lane][side] as usize).0[0]);
        let (angular, _) = gather!(simd, |lane| value(self.0[lane][side] as usize).0[1]);
        WideSpatial { linear, angular }
    }

    /// Loads the value of each slot into its lane.
    #[inline(always)]
    pub fn gather<'a, S: Simd>(&self, simd: S, value: impl Fn(usize) -> &'a Spatial) -> WidePair<S> {
        [self.gather_side(simd, 0, &value), self.gather_side(simd, 1, &value)]
    }

    #[inline(always)]
    fn scatter_side<S: Simd>(&self, side: usize, values: &WideSpatial<S>, set: &impl Fn(usize, Spatial)) {
        let (linear, angular) = (values.linear.rows(), values.angular.rows());
        for lane in 0..Real::<S>::LEN {
            if self.0[lane][side] != 0 {
                set(self.0[lane][side] as usize, Spatial([linear.get(lane), angular.get(lane)]));
            }
        }
    }

    /// Hands out the value for each slot but 0.
    #[inline(always)]
    pub fn scatter<S: Simd>(&self, [first, second]: &WidePair<S>, set: impl Fn(usize, Spatial)) {
        self.scatter_side(0, first, &set);
        self.scatter_side(1, second, &set);
    }
}

/// One body of each lane's constraint.
#[derive(Clone, Copy)]
pub(super) struct WideBody<S: Simd> {
    /// The vector from the centre of mass to where the constraint acts.
    pub arm: WideVec3<S>,
    pub inverse_mass: Real<S>,
    pub inverse_inertia: WideSymmetric<S>,
}

impl<S: Simd> WideBody<S> {
    #[inline(always)]
    pub fn new(simd: S, slots: &BundleSlots, side: usize, bodies: &[BodyData], arm: WideVec3<S>) -> Self {
        let (diagonal, inverse_mass) = gather!(simd, |lane| bodies[slots.0[lane][side] as usize].diagonal);
        let (above, _) = gather!(simd, |lane| bodies[slots.0[lane][side] as usize].off_diagonal);
        Self { arm, inverse_mass, inverse_inertia: WideSymmetric::new(diagonal, above) }
    }

    /// The matrix that turns an impulse at the arm into the change of velocity there.
    #[inline(always)]
    pub fn inverse_mass_at_arm(&self) -> WideSymmetric<S> {
        let [x, y, z] = self.inverse_inertia.columns();
        let arm = self.arm;
        // The spin from a unit impulse along each axis.
        let (x, y, z) = ((y * arm.z).plus(z, -arm.y), (z * arm.x).plus(x, -arm.z), (x * arm.y).plus(y, -arm.x));
        let x = x.cross(arm);
        let y = y.cross(arm);
        let z = z.cross(arm);
        let mass = self.inverse_mass;
        WideSymmetric { xx: x.x + mass, yy: y.y + mass, zz: z.z + mass, xy: x.y, xz: x.z, yz: y.z }
    }

    /// Applies an impulse through the centre of mass, and an angular one.
    #[inline(always)]
    pub fn apply_at_center(&self, motion: &mut WideSpatial<S>, linear: WideVec3<S>, angular: WideVec3<S>) {
        motion.linear = motion.linear.plus(linear, self.inverse_mass);
        motion.angular = self.inverse_inertia.times_plus(angular, motion.angular);
    }

    #[inline(always)]
    fn apply_at_arm(&self, motion: &mut WideSpatial<S>, linear: WideVec3<S>, angular: WideVec3<S>) {
        self.apply_at_center(motion, linear, angular.plus_cross(self.arm, linear));
    }
}

/// The second body's motion less the first's, where the constraint acts.
#[inline(always)]
pub(super) fn relative<S: Simd>([a, b]: &[WideBody<S>; 2], [first, second]: &WidePair<S>) -> WideSpatial<S> {
    let linear = (second.linear - first.linear).plus_cross(second.angular, b.arm).plus_cross(a.arm, first.angular);
    WideSpatial { linear, angular: second.angular - first.angular }
}

/// Gives an impulse to the second body, and its opposite to the first.
#[inline(always)]
pub(super) fn apply_impulse<S: Simd>([a, b]: &[WideBody<S>; 2], velocities: &mut WidePair<S>, impulse: WideSpatial<S>) {
    a.apply_at_arm(&mut velocities[0], -impulse.linear, -impulse.angular);
    b.apply_at_arm(&mut velocities[1], impulse.linear, impulse.angular);
}
