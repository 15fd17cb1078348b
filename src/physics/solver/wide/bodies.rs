//! The two bodies of each lane's constraint: their velocities, and how they take impulses.

use bytemuck::{Pod, Zeroable};
use fearless_simd::Simd;
use fearless_simd::prelude::*;
use glam::{Mat3A, Vec3, Vec3A};

use crate::physics::dynamics::{ExternalForces, InverseMass, SolverBody};
use crate::physics::island::ConstraintRef;
use crate::physics::math::{
    Extremes, MAX_LANES, Real, Rows, Spatial, WideSymmetric, WideVec3, for_each_lane, gather, splat,
};
use crate::physics::solver::batch::Residual;

/// The diagonal of `M⁻¹`, as four numbers that transpose into SIMD lanes together.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Diagonal {
    inverse_inertia: Vec3,
    inverse_mass: f32,
}

/// What the solver keeps for each slot, beside its velocity and displacement.
#[derive(Clone, Copy, Default)]
pub(crate) struct BodyData {
    /// The velocity in this substep before any constraint acted.
    pub unconstrained: Spatial,
    pub forces: ExternalForces,
    pub diagonal: Diagonal,
    /// The `xy`, `xz` and `yz` of `I⁻¹`.
    pub off_diagonal: Vec3A,
}

impl BodyData {
    #[inline]
    pub fn new(SolverBody { velocity, inverse_mass, forces, .. }: &SolverBody) -> Self {
        let [x, y, z] = inverse_mass.angular.to_cols_array_2d();
        let diagonal =
            Diagonal { inverse_inertia: Vec3::new(x[0], y[1], z[2]), inverse_mass: inverse_mass.linear.max_element() };
        Self { unconstrained: *velocity, forces: *forces, diagonal, off_diagonal: Vec3A::new(x[1], x[2], y[2]) }
    }

    /// Applies the forces, and what the constraints did last time.
    #[inline(always)]
    pub fn kick(&mut self, velocity: &mut Spatial) {
        let from_constraints = *velocity - self.unconstrained;
        self.unconstrained = self.forces.integrate(*velocity);
        *velocity = self.unconstrained + from_constraints;
    }

    pub fn inverse_mass(&self) -> InverseMass {
        let ([xx, yy, zz], [xy, xz, yz]) = (self.diagonal.inverse_inertia.to_array(), self.off_diagonal.to_array());
        let angular = Mat3A::from_cols_array(&[xx, xy, xz, xy, yy, yz, xz, yz, zz]);
        InverseMass { linear: Vec3A::splat(self.diagonal.inverse_mass), angular }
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
pub(super) struct BundleSlots {
    lanes: [[u32; 2]; MAX_LANES],
    /// For each side, a bit for every lane whose slot is not 0.
    written: [u32; 2],
}

impl BundleSlots {
    #[inline(always)]
    pub fn new(entries: &[ConstraintRef]) -> Self {
        let mut slots = Self::default();
        for (lane, entry) in entries.iter().enumerate() {
            slots.lanes[lane] = entry.slots;
            for side in 0..2 {
                slots.written[side] |= u32::from(entry.slots[side] != 0) << lane;
            }
        }
        slots
    }

    #[inline(always)]
    fn gather_side<'a, S: Simd>(&self, simd: S, side: usize, value: &impl Fn(usize) -> &'a Spatial) -> WideSpatial<S> {
        let (linear, _) = gather!(simd, |lane| value(self.lanes[lane][side] as usize).0[0]);
        let (angular, _) = gather!(simd, |lane| value(self.lanes[lane][side] as usize).0[1]);
        WideSpatial { linear, angular }
    }

    /// Loads the value of each slot into its lane.
    #[inline(always)]
    pub fn gather<'a, S: Simd>(&self, simd: S, value: impl Fn(usize) -> &'a Spatial) -> WidePair<S> {
        [self.gather_side(simd, 0, &value), self.gather_side(simd, 1, &value)]
    }

    #[inline(always)]
    fn scatter_side<S: Simd>(&self, side: usize, values: &WideSpatial<S>, set: &impl Fn(usize, usize, [f32; 4])) {
        let mut written = self.written[side];
        if written == (1 << Real::<S>::LEN) - 1 {
            let (linear, angular) = (values.linear.rows(), values.angular.rows());
            for_each_lane!(S, |lane| {
                let slot = self.lanes[lane][side] as usize;
                set(slot, 0, linear.get(lane));
                set(slot, 1, angular.get(lane));
            });
        } else if written != 0 {
            let (linear, angular) = (values.linear.rows(), values.angular.rows());
            while written != 0 {
                let lane = written.trailing_zeros() as usize % Real::<S>::LEN;
                let slot = self.lanes[lane][side] as usize;
                set(slot, 0, linear.get(lane));
                set(slot, 1, angular.get(lane));
                written &= written - 1;
            }
        }
    }

    /// Hands out each row of the value for each slot but 0. Joining two rows first would take them through memory.
    #[inline(always)]
    pub fn scatter<S: Simd>(&self, [first, second]: &WidePair<S>, set: impl Fn(usize, usize, [f32; 4])) {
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
        let (diagonal, inverse_mass) = gather!(simd, |lane| bodies[slots.lanes[lane][side] as usize].diagonal);
        let (above, _) = gather!(simd, |lane| bodies[slots.lanes[lane][side] as usize].off_diagonal);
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

/// The squares of the largest changes that any sweep has made to each lane's relative velocity, and to its spin.
#[derive(Clone, Copy)]
pub(super) struct Corrections<S: Simd>([Real<S>; 2]);

impl<S: Simd> Corrections<S> {
    #[inline(always)]
    pub fn none(simd: S) -> Self {
        Self([splat(simd, 0.0); 2])
    }

    #[inline(always)]
    pub fn note(&mut self, before: &WidePair<S>, after: &WidePair<S>) {
        let linear = (after[1].linear - before[1].linear) - (after[0].linear - before[0].linear);
        let angular = (after[1].angular - before[1].angular) - (after[0].angular - before[0].angular);
        self.0 = [self.0[0].at_least(linear.dot(linear)), self.0[1].at_least(angular.dot(angular))];
    }

    /// Hands out each lane's residual, with the slot of its lighter body.
    #[inline(always)]
    pub fn scatter(
        &self,
        slots: &BundleSlots,
        bodies: &[WideBody<S>; 2],
        [errors, forces]: [Real<S>; 2],
        add: impl Fn(usize, Residual),
    ) {
        let loads = forces * (bodies[0].inverse_mass + bodies[1].inverse_mass);
        let residuals = Rows::<S>::new([self.0[0].sqrt(), self.0[1].sqrt(), errors, loads]);
        let sides = bodies[1].inverse_mass.simd_ge(bodies[0].inverse_mass).to_bitmask();
        for_each_lane!(S, |lane| {
            let slot = slots.lanes[lane][(sides >> lane & 1) as usize];
            if slot != 0 {
                add(slot as usize, residuals.get_as(lane));
            }
        });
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
