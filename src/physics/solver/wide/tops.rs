//! The tops among a run of slots, one in each SIMD lane.

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::bodies::BodyData;
use crate::physics::dynamics::{Top, WideTop};
use crate::physics::math::{MAX_LANES, Real, Rows, Spatial, WideVec3, gather};

#[derive(Clone, Copy)]
pub(super) struct TopBundle<S: Simd> {
    simd: S,
    /// A bit for each lane whose body is a top. The others are left as they are.
    lanes: u32,
    tops: WideTop<S>,
}

impl<S: Simd> TopBundle<S> {
    /// It is `None` if there are no tops.
    #[inline(always)]
    pub fn new(simd: S, tops: &[Option<Top>]) -> Option<Self> {
        let (mut all, mut lanes) = ([Top::EVEN; MAX_LANES], 0);
        for (lane, top) in tops.iter().enumerate() {
            if let Some(top) = top {
                (all[lane], lanes) = (*top, lanes | 1 << lane);
            }
        }
        (lanes != 0).then(|| {
            simd.vectorize(
                #[inline(always)]
                || Self { simd, lanes, tops: WideTop::new(simd, &all) },
            )
        })
    }

    #[inline(always)]
    fn lanes(&self) -> impl Iterator<Item = usize> + use<S> {
        let lanes = self.lanes;
        (0..Real::<S>::LEN).filter(move |lane| lanes >> lane & 1 == 1)
    }

    /// The angular part of each lane's motion. A run may be short of its last lanes.
    #[inline(always)]
    fn spins<T>(&self, run: &[T], motion: impl Fn(&T) -> &Spatial) -> WideVec3<S> {
        gather!(self.simd, |lane| motion(&run[lane.min(run.len() - 1)]).0[1]).0
    }

    /// The gyroscopic torque is an outer one, so the warm start does not repeat it.
    #[inline(always)]
    pub fn precess(&self, bodies: &mut [BodyData], velocities: &mut [Spatial], duration: f32) {
        let spins = self.tops.precess(self.spins(velocities, |it| it), duration).rows();
        for lane in self.lanes() {
            let from_constraints = velocities[lane] - bodies[lane].unconstrained;
            velocities[lane].0[1] = spins.get(lane);
            bodies[lane].unconstrained.0[1] = (velocities[lane] - from_constraints).0[1];
        }
    }

    /// Turns the bodies, and their inertias with them. The angular impulses that are about to be repeated stay the same,
    /// and so the changes of spin that stand for them do not.
    #[inline(always)]
    pub fn drift(&mut self, bodies: &mut [BodyData], velocities: &[Spatial], moves: &mut [Spatial], substep: f32) {
        let spin = self.spins(velocities, |it| it);
        let from_constraints = self.tops.momentum(spin - self.spins(bodies, |it| &it.unconstrained));
        let from_load = self.tops.momentum(self.spins(bodies, |it| &it.forces.delta_v));
        let turns = self.tops.drift(spin, substep).rows();
        let inverse = self.tops.inverse_inertia();
        let unconstrained = (spin - inverse.times(from_constraints)).rows();
        let delta_v = inverse.times(from_load).rows();
        let (_, inverse_mass) = gather!(self.simd, |lane| bodies[lane.min(bodies.len() - 1)].diagonal);
        let diagonals = Rows::<S>::new([inverse.xx, inverse.yy, inverse.zz, inverse_mass]);
        let off_diagonals = WideVec3::<S> { x: inverse.xy, y: inverse.xz, z: inverse.yz }.rows();
        for lane in self.lanes() {
            let body = &mut bodies[lane];
            (body.diagonal, body.off_diagonal) = (diagonals.get_as(lane), off_diagonals.get_as(lane));
            (body.unconstrained.0[1], body.forces.delta_v.0[1]) = (unconstrained.get(lane), delta_v.get(lane));
            moves[lane].0[1] = turns.get(lane);
        }
    }
}
