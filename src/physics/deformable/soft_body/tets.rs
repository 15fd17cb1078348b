//! Elastic tetrahedra, with the fixed corotated energy of Stomakhin and others:
//!
//! ```text
//! Ψ = μ |F − R|² + λ/2 (J − 1)²     F  the deformation gradient   R  its rotation   J  det F   μ, λ  Lamé's constants
//! ```
//!
//! It is linear elasticity at small strain, and has no other minimum for a crushed body to stay in. Each term is an
//! XPBD constraint. Each tetrahedron keeps its `R`, and improves it by one step in each substep.

use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch};
use glam::{Mat3, Quat, Vec3};

use crate::physics::deformable::bundle::{Lanes, Substep, VectorLanes, each_lane};
use crate::physics::deformable::colouring::{BundlePoints, Coloured, Task, WidePoint};
use crate::physics::math::{Extremes, MAX_LANES, Real, WideQuat, WideVec3, splat};
use crate::physics::parallel::Pool;
use crate::physics::particles::Point;

/// Below this share of its volume, a tetrahedron resists however soft it is...
const LEAST_VOLUME: f32 = 0.2;
/// ...and regains up to this share in a substep. One that is inside out is left to its elasticity, which untangles it.
const MAX_RECOVERY: f32 = 0.01;
/// `Σ w |∇C|²` over the corners bounds the strain that a stress relieves. This share is stiffer, and still stable.
const RELIEF_SHARE: f32 = 0.75;
/// The corners of four bundles, which take longer than handing them to another thread.
const POINTS_PER_TASK: usize = 4 * 4 * MAX_LANES;
/// Steps that find a saved body's rotations from any guess.
const ALIGNING_STEPS: usize = 30;

#[derive(Clone, Copy)]
pub(super) struct Elasticity {
    /// Lamé's constants, in Pa.
    pub mu: f32,
    pub lambda: f32,
    /// The viscosity over the stiffness, in seconds.
    pub retardation: f32,
}

#[derive(Clone, Copy, Default)]
struct Bundle {
    /// How F depends on each edge from the first corner: the rows of the inverse rest matrix.
    gradients: [VectorLanes; 3],
    /// At rest. It is zero in a spare lane.
    volume: Lanes,
    /// R, as a quaternion.
    rotation_axis: VectorLanes,
    rotation_w: Lanes,
    /// As the last substep left them: the strain's diagonal, its other three terms, and J − 1.
    normal_strain: VectorLanes,
    shear_strain: VectorLanes,
    dilation: Lanes,
}

#[derive(Clone)]
pub(crate) struct Tets {
    bundles: Coloured<Bundle>,
    elasticity: Elasticity,
}

struct Deformation<S: Simd> {
    corners: [WidePoint<S>; 4],
    gradients: [WideVec3<S>; 3],
    /// The columns of R.
    axes: [WideVec3<S>; 3],
    /// The symmetric part of `Rᵀ F − I`.
    normal_strain: WideVec3<S>,
    shear_strain: WideVec3<S>,
}

impl Tets {
    /// The corners may be in any order, but each tetrahedron must have some volume.
    pub(super) fn new(tets: &[[u32; 4]], rest: &[Vec3], elasticity: Elasticity) -> Self {
        let bundles = Coloured::new(tets.to_vec(), rest.len(), |tet| tet, |tets| Bundle::new(tets, rest));
        Self { bundles, elasticity }
    }

    /// Finds the rotations afresh, starting from `guess`, and takes the body to be at rest in its present shape.
    pub fn align(&mut self, points: &mut [Point], guess: Quat) {
        self.bundles.solve(points, &Pool::serial(), POINTS_PER_TASK, |task| {
            for (bundle, points) in task {
                bundle.rotation_axis.0 = guess.xyz().to_array().map(|value| Lanes([value; MAX_LANES]));
                bundle.rotation_w = Lanes([guess.w; MAX_LANES]);
                dispatch!(Level::baseline(), simd => bundle.align(simd, &points));
            }
        });
    }

    pub fn solve(&mut self, points: &mut [Point], substep: Substep) {
        // Each term is a spring beside a dashpot, taken implicitly. That is a stiffer spring, which rests at the share
        // `memory` of its last strain.
        let Elasticity { mu, lambda, retardation } = self.elasticity;
        let scale = substep.duration * (substep.duration + retardation);
        let memory = retardation / (substep.duration + retardation);
        self.bundles.solve(points, substep.pool, POINTS_PER_TASK, |task| {
            dispatch!(substep.level, simd => solve_task(simd, task, [mu * scale, lambda * scale, memory]));
        });
    }

    pub fn bytes(&self) -> usize {
        self.bundles.bytes(0)
    }
}

/// The matrix with these columns, times a vector.
#[inline(always)]
fn times<S: Simd>([x, y, z]: [WideVec3<S>; 3], by: WideVec3<S>) -> WideVec3<S> {
    (x * by.x).plus(y, by.y).plus(z, by.z)
}

#[inline(always)]
fn edges<S: Simd>([origin, a, b, c]: &[WidePoint<S>; 4]) -> [WideVec3<S>; 3] {
    [a.position - origin.position, b.position - origin.position, c.position - origin.position]
}

/// `Σ w |∇C|²`, given the last three corners' gradients. The first corner's cancels them.
#[inline(always)]
fn inverse_effective_mass<S: Simd>([p, q, r, s]: &[WidePoint<S>; 4], [a, b, c]: [WideVec3<S>; 3]) -> Real<S> {
    let sum = a + b + c;
    p.inverse_mass * sum.dot(sum) + q.inverse_mass * a.dot(a) + r.inverse_mass * b.dot(b) + s.inverse_mass * c.dot(c)
}

/// Moves the last three corners against their positional impulses, and the first to balance them.
#[inline(always)]
fn displace<S: Simd>([origin, others @ ..]: &mut [WidePoint<S>; 4], impulses: [WideVec3<S>; 3]) {
    origin.position = origin.position.plus(impulses[0] + impulses[1] + impulses[2], origin.inverse_mass);
    for edge in 0..3 {
        others[edge].position = others[edge].position.plus(impulses[edge], -others[edge].inverse_mass);
    }
}

impl Bundle {
    fn new(tets: &[[u32; 4]], rest: &[Vec3]) -> Self {
        let mut bundle = Self::default();
        for (lane, tet) in each_lane(tets).into_iter().enumerate() {
            let [origin, a, b, c] = tet.map(|corner| rest[corner as usize]);
            let edges = Mat3::from_cols(a - origin, b - origin, c - origin);
            for (edge, axis) in (0..9).map(|place| (place / 3, place % 3)) {
                bundle.gradients[edge].0[axis].0[lane] = edges.as_dmat3().inverse().row(edge)[axis] as f32;
            }
            bundle.volume.0[lane] = if lane < tets.len() { edges.determinant() / 6.0 } else { 0.0 };
        }
        bundle
    }

    /// Also turns R towards the rotation of F.
    #[inline(always)]
    fn measure<S: Simd>(&mut self, simd: S, first: usize, points: &BundlePoints) -> Deformation<S> {
        let corners = [
            points.get(simd, 0, first),
            points.get(simd, 1, first),
            points.get(simd, 2, first),
            points.get(simd, 3, first),
        ];
        let [a, b, c] = &self.gradients;
        let gradients @ [a, b, c] = [a.get(simd, first), b.get(simd, first), c.get(simd, first)];
        let edges = edges(&corners);
        let f = [
            times(edges, WideVec3 { x: a.x, y: b.x, z: c.x }),
            times(edges, WideVec3 { x: a.y, y: b.y, z: c.y }),
            times(edges, WideVec3 { x: a.z, y: b.z, z: c.z }),
        ];
        let rotation = WideQuat::<S> { axis: self.rotation_axis.get(simd, first), w: self.rotation_w.get(simd, first) };
        let r = rotation.axes();
        let diagonal = WideVec3::<S> { x: r[0].dot(f[0]), y: r[1].dot(f[1]), z: r[2].dot(f[2]) };
        let below = WideVec3::<S> { x: r[2].dot(f[1]), y: r[0].dot(f[2]), z: r[1].dot(f[0]) };
        let above = WideVec3::<S> { x: r[1].dot(f[2]), y: r[2].dot(f[0]), z: r[0].dot(f[1]) };

        let size = ((diagonal.dot(diagonal) + below.dot(below) + above.dot(above)) * (16.0 / 3.0) + 1e-6).sqrt();
        // One that is inside out keeps its rotation, so that it and its neighbours all come back the way they went.
        let orientation = edges[0].cross(edges[1]).dot(edges[2]) * self.volume.get(simd, first);
        let axis = WideVec3::select(orientation.simd_gt(splat(simd, 0.0)), below - above, WideVec3::zero(simd));
        let turned = rotation.after(WideQuat { axis, w: size });
        let scale = (turned.axis.dot(turned.axis) + turned.w * turned.w).sqrt().recip();
        self.rotation_axis.set(first, turned.axis * scale);
        self.rotation_w.set::<S>(first, turned.w * scale);

        let one = splat(simd, 1.0);
        let normal_strain = diagonal - WideVec3 { x: one, y: one, z: one };
        Deformation { corners, gradients, axes: r, normal_strain, shear_strain: (below + above) * splat(simd, 0.5) }
    }

    #[inline(always)]
    fn align<S: Simd>(&mut self, simd: S, points: &BundlePoints) {
        for step in 0..ALIGNING_STEPS * (MAX_LANES / Real::<S>::LEN) {
            let first = step / ALIGNING_STEPS * Real::<S>::LEN;
            let Deformation { corners, normal_strain, shear_strain, .. } = self.measure(simd, first, points);
            let [a, b, c] = edges(&corners);
            self.normal_strain.set(first, normal_strain);
            self.shear_strain.set(first, shear_strain);
            self.dilation.set::<S>(first, a.cross(b).dot(c) * self.inverse_determinant(simd, first) - 1.0);
        }
    }

    /// `mu` and `lambda` are scaled so that, times a volume, they stand for `h² / α`.
    #[inline(always)]
    fn solve<S: Simd>(&mut self, simd: S, first: usize, points: &mut BundlePoints, [mu, lambda, memory]: [f32; 3]) {
        let Deformation { mut corners, gradients, axes, normal_strain, shear_strain } =
            self.measure(simd, first, points);
        let volume = self.volume.get(simd, first).abs();
        let forget = splat(simd, -memory);

        let rest_inverse_mass = inverse_effective_mass(&corners, gradients);
        let stiffness = volume * (2.0 * mu);
        let effective_mass = stiffness / (stiffness * rest_inverse_mass * RELIEF_SHARE + 1.0);
        let normal = normal_strain.plus(self.normal_strain.get(simd, first), forget) * effective_mass;
        let shear = shear_strain.plus(self.shear_strain.get(simd, first), forget) * effective_mass;
        self.normal_strain.set(first, normal_strain.plus(normal, rest_inverse_mass * -RELIEF_SHARE));
        self.shear_strain.set(first, shear_strain.plus(shear, rest_inverse_mass * -RELIEF_SHARE));
        let stress = [
            times(axes, WideVec3 { x: normal.x, y: shear.z, z: shear.y }),
            times(axes, WideVec3 { x: shear.z, y: normal.y, z: shear.x }),
            times(axes, WideVec3 { x: shear.y, y: shear.x, z: normal.z }),
        ];
        displace(&mut corners, [times(stress, gradients[0]), times(stress, gradients[1]), times(stress, gradients[2])]);

        let [a, b, c] = edges(&corners);
        let scale = self.inverse_determinant(simd, first);
        let gradients = [b.cross(c) * scale, c.cross(a) * scale, a.cross(b) * scale];
        let dilation = gradients[0].dot(a) - 1.0;
        let stiffness = volume * lambda;
        // A tetrahedron crushed to a line has no gradient to divide by.
        let inverse_mass = inverse_effective_mass(&corners, gradients).at_least(rest_inverse_mass * 0.1) + 1e-20;
        let error = dilation + self.dilation.get(simd, first) * forget;
        let pressure = error * stiffness / (stiffness * inverse_mass + 1.0);
        let crush = (dilation + (1.0 - LEAST_VOLUME)).at_least(splat(simd, -MAX_RECOVERY));
        let is_crushed = crush.simd_lt(splat(simd, 0.0)) & dilation.simd_gt(splat(simd, -1.0));
        let pressure = is_crushed.select(pressure.at_most(crush / inverse_mass), pressure);
        self.dilation.set::<S>(first, dilation - pressure * inverse_mass);
        displace(&mut corners, [gradients[0] * pressure, gradients[1] * pressure, gradients[2] * pressure]);
        for corner in 0..4 {
            points.set(corner, first, corners[corner]);
        }
    }

    /// That of the rest edges, or zero in a spare lane.
    #[inline(always)]
    fn inverse_determinant<S: Simd>(&self, simd: S, first: usize) -> Real<S> {
        let volume = self.volume.get(simd, first);
        volume.simd_ne(splat(simd, 0.0)).select((volume * 6.0).recip(), splat(simd, 0.0))
    }
}

#[inline(always)]
fn solve_task<S: Simd>(simd: S, task: Task<Bundle>, terms: [f32; 3]) {
    for (bundle, mut points) in task {
        for part in 0..MAX_LANES / Real::<S>::LEN {
            bundle.solve(simd, part * Real::<S>::LEN, &mut points, terms);
        }
    }
}
