//! The two bodies of each lane's constraint: reading their motion, and giving them impulses.

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::Slot;
use crate::physics::island::ConstraintRef;
use crate::physics::math::{MAX_LANES, Real, Spatial, WideSymmetric, WideVec3, gather};
use crate::physics::solver::batch::Twists;

/// A [`Spatial`] in each lane.
#[derive(Clone, Copy)]
pub(super) struct Motion<S: Simd> {
    pub linear: WideVec3<S>,
    pub angular: WideVec3<S>,
}

/// The slots of each lane's two bodies. An empty lane has slot 0 for both.
#[derive(Clone, Copy, Default)]
pub(super) struct Lanes([[u32; 2]; MAX_LANES]);

impl Lanes {
    #[inline(always)]
    pub fn new(entries: &[ConstraintRef]) -> Self {
        let mut lanes = Self::default();
        for (slots, entry) in lanes.0.iter_mut().zip(entries) {
            *slots = entry.slots;
        }
        lanes
    }

    #[inline(always)]
    fn gather_side<'a, S: Simd>(&self, simd: S, side: usize, twist: &impl Fn(u32) -> &'a Spatial) -> Motion<S> {
        let (linear, _) = gather!(simd, |lane| twist(self.0[lane][side]).0[0]);
        let (angular, _) = gather!(simd, |lane| twist(self.0[lane][side]).0[1]);
        Motion { linear, angular }
    }

    #[inline(always)]
    pub fn gather<'a, S: Simd>(&self, simd: S, twist: impl Fn(u32) -> &'a Spatial) -> [Motion<S>; 2] {
        [self.gather_side(simd, 0, &twist), self.gather_side(simd, 1, &twist)]
    }

    #[inline(always)]
    pub fn read<S: Simd>(&self, simd: S, velocities: &Twists) -> [Motion<S>; 2] {
        self.gather(
            simd,
            #[inline(always)]
            |slot| velocities.get(slot),
        )
    }

    #[inline(always)]
    fn write_side<S: Simd>(&self, side: usize, motion: &Motion<S>, velocities: &Twists) {
        let (linear, angular) = (motion.linear.rows(), motion.angular.rows());
        for lane in 0..Real::<S>::LEN {
            velocities.set(self.0[lane][side], Spatial([linear.get(lane), angular.get(lane)]));
        }
    }

    #[inline(always)]
    pub fn write<S: Simd>(&self, [first, second]: &[Motion<S>; 2], velocities: &Twists) {
        self.write_side(0, first, velocities);
        self.write_side(1, second, velocities);
    }
}

/// One body of each lane's constraint.
#[derive(Clone, Copy)]
pub(super) struct End<S: Simd> {
    /// From the centre of mass to where the constraint acts.
    pub arm: WideVec3<S>,
    pub inverse_mass: Real<S>,
    pub inverse_inertia: WideSymmetric<S>,
}

impl<S: Simd> End<S> {
    #[inline(always)]
    pub fn new(simd: S, lanes: &Lanes, side: usize, slots: &[Slot], arm: WideVec3<S>) -> Self {
        let (diagonal, inverse_mass) = gather!(simd, |lane| slots[lanes.0[lane][side] as usize].inertia[0]);
        let (above, _) = gather!(simd, |lane| slots[lanes.0[lane][side] as usize].inertia[1]);
        Self { arm, inverse_mass, inverse_inertia: WideSymmetric::new(diagonal, above) }
    }

    /// The matrix that turns an impulse at the arm into the change of velocity there.
    #[inline(always)]
    pub fn point_mobility(&self) -> WideSymmetric<S> {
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

    /// An impulse through the centre of mass, and an angular one.
    #[inline(always)]
    pub fn push_center(&self, motion: &mut Motion<S>, linear: WideVec3<S>, angular: WideVec3<S>) {
        motion.linear = motion.linear.plus(linear, self.inverse_mass);
        motion.angular = self.inverse_inertia.times_plus(angular, motion.angular);
    }

    #[inline(always)]
    fn push(&self, motion: &mut Motion<S>, linear: WideVec3<S>, angular: WideVec3<S>) {
        self.push_center(motion, linear, angular.plus_cross(self.arm, linear));
    }
}

/// The second body's motion less the first's, where the constraint acts.
#[inline(always)]
pub(super) fn relative<S: Simd>([a, b]: &[End<S>; 2], [first, second]: &[Motion<S>; 2]) -> Motion<S> {
    let linear = (second.linear - first.linear).plus_cross(second.angular, b.arm).plus_cross(a.arm, first.angular);
    Motion { linear, angular: second.angular - first.angular }
}

/// Gives an impulse to the second body, and its opposite to the first.
#[inline(always)]
pub(super) fn push_apart<S: Simd>(
    ends: &[End<S>; 2],
    motions: &mut [Motion<S>; 2],
    linear: WideVec3<S>,
    angular: WideVec3<S>,
) {
    ends[0].push(&mut motions[0], -linear, -angular);
    ends[1].push(&mut motions[1], linear, angular);
}
