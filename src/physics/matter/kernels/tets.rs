//! Elastic tetrahedra, with the fixed corotated energy of Stomakhin and others: `μ |F − R|² + λ/2 (J − 1)²`.
//!
//! It matches Lamé's constants at small strain, and has no other minimum for a crushed body to stay in.
//! Each tetrahedron keeps its rotation `R`, and improves it by one step in each substep.

use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch};
use glam::{Mat3, Quat, Vec3, Vec4};

use super::access::{Indices, Points};
use super::{Lanes, Pace, colour, get_vector, set_vector};
use crate::physics::math::{MAX_LANES, Real, WideQuat, WideVec3, splat};
use crate::physics::parallel::Chunks;

/// Below this share of its volume, a tetrahedron resists however soft it is...
const LEAST_VOLUME: f32 = 0.2;
/// ...and regains up to this share in a substep. One that is inside out is left to its elasticity, which does not tangle it.
const MAX_RECOVERY: f32 = 0.01;
/// The sum over the corners is the most that a stress can relieve. Taking less is stiffer, and still stable.
const RELIEF_SHARE: f32 = 0.75;
const BUNDLES_PER_TASK: usize = 4;
const ALIGNING_STEPS: usize = 30;

#[derive(Clone, Copy)]
pub(crate) struct Elasticity {
    /// Lamé's `μ` and `λ`, in Pa.
    pub shear: f32,
    pub bulk: f32,
    /// The viscosity over the stiffness, in seconds.
    pub retardation: f32,
}

#[derive(Clone, Copy, Default)]
struct Bundle {
    corners: [Indices; 4],
    /// How the deformation depends on each edge from the first corner: the rows of the inverse rest matrix.
    gradients: [[Lanes; 3]; 3],
    /// At rest. Zero in a spare lane.
    volume: Lanes,
    rotation: ([Lanes; 3], Lanes),
    /// As the last substep left them: the strain's diagonal, its other three terms, and the change of volume.
    strain: ([Lanes; 3], [Lanes; 3], Lanes),
}

#[derive(Clone)]
pub(crate) struct Tets {
    colours: Vec<Vec<Bundle>>,
    point_count: usize,
    elasticity: Elasticity,
}

/// A tetrahedron as it lies now.
struct Reading<S: Simd> {
    corners: [(WideVec3<S>, Real<S>); 4],
    gradients: [WideVec3<S>; 3],
    /// The columns of `R`.
    axes: [WideVec3<S>; 3],
    /// The symmetric part of `Rᵀ F − I`.
    strain: [WideVec3<S>; 2],
}

impl Tets {
    /// The corners may be in any order, but each tetrahedron must have some volume.
    pub fn new(tets: &[[u32; 4]], rest: &[Vec3], elasticity: Elasticity) -> Self {
        let bundles = |tets: Vec<[u32; 4]>| tets.chunks(MAX_LANES).map(|tets| Bundle::new(tets, rest)).collect();
        let colours = colour(tets.iter().copied(), rest.len(), |tet| tet).into_iter().map(bundles).collect();
        Self { colours, point_count: rest.len(), elasticity }
    }

    /// Finds the rotations afresh, starting from `guess`, and takes the body to be at rest in its present shape.
    pub fn align(&mut self, points: &[Vec4], guess: Quat) {
        let mut copy = points.to_vec();
        let points = Points::new(&mut copy, self.point_count);
        for bundle in self.colours.iter_mut().flatten() {
            bundle.rotation =
                ([guess.x, guess.y, guess.z].map(|value| Lanes([value; MAX_LANES])), Lanes([guess.w; MAX_LANES]));
            dispatch!(Level::baseline(), simd => bundle.align(simd, &points));
        }
    }

    pub fn solve(&mut self, points: &mut [Vec4], pace: Pace) {
        let (points, elasticity) = (Points::new(points, self.point_count), self.elasticity);
        for bundles in &mut self.colours {
            pace.pool.run(Chunks::new(bundles, BUNDLES_PER_TASK), |(_, bundles)| {
                dispatch!(pace.level, simd => solve_bundles(simd, bundles, &points, elasticity, pace.substep));
            });
        }
    }

    pub fn bytes(&self) -> usize {
        self.colours.iter().map(|bundles| size_of_val(&bundles[..])).sum()
    }
}

/// The matrix with these columns, times a vector.
#[inline(always)]
fn combine<S: Simd>([x, y, z]: [WideVec3<S>; 3], by: WideVec3<S>) -> WideVec3<S> {
    (x * by.x).plus(y, by.y).plus(z, by.z)
}

#[inline(always)]
fn edges<S: Simd>(corners: &[(WideVec3<S>, Real<S>); 4]) -> [WideVec3<S>; 3] {
    [corners[1].0 - corners[0].0, corners[2].0 - corners[0].0, corners[3].0 - corners[0].0]
}

/// `Σ w |g|²`, given the last three corners' gradients. The first corner's cancels them.
#[inline(always)]
fn mobility<S: Simd>(corners: &[(WideVec3<S>, Real<S>); 4], [a, b, c]: [WideVec3<S>; 3]) -> Real<S> {
    let sum = a + b + c;
    corners[0].1 * sum.dot(sum) + corners[1].1 * a.dot(a) + corners[2].1 * b.dot(b) + corners[3].1 * c.dot(c)
}

/// Moves the last three corners against their pushes, and the first to balance them.
#[inline(always)]
fn displace<S: Simd>(corners: &mut [(WideVec3<S>, Real<S>); 4], pushes: [WideVec3<S>; 3]) {
    corners[0].0 = corners[0].0.plus(pushes[0] + pushes[1] + pushes[2], corners[0].1);
    for edge in 0..3 {
        corners[edge + 1].0 = corners[edge + 1].0.plus(pushes[edge], -corners[edge + 1].1);
    }
}

impl Bundle {
    fn new(tets: &[[u32; 4]], rest: &[Vec3]) -> Self {
        let mut bundle = Self::default();
        for lane in 0..MAX_LANES {
            let tet = tets.get(lane).unwrap_or(&tets[0]);
            let [origin, a, b, c] = tet.map(|corner| rest[corner as usize]);
            let edges = Mat3::from_cols(a - origin, b - origin, c - origin);
            (0..4).for_each(|corner| bundle.corners[corner][lane] = tet[corner]);
            for (edge, axis) in (0..9).map(|place| (place / 3, place % 3)) {
                bundle.gradients[edge][axis].0[lane] = edges.as_dmat3().inverse().row(edge)[axis] as f32;
            }
            bundle.volume.0[lane] = if lane < tets.len() { edges.determinant() / 6.0 } else { 0.0 };
        }
        bundle
    }

    /// Also turns `R` towards the deformation's own rotation.
    #[inline(always)]
    fn read<S: Simd>(&mut self, simd: S, first: usize, points: &Points) -> Reading<S> {
        let [a, b, c, d] = &self.corners;
        let corners = [
            points.get(simd, a, first),
            points.get(simd, b, first),
            points.get(simd, c, first),
            points.get(simd, d, first),
        ];
        let [a, b, c] = &self.gradients;
        let gradients @ [a, b, c] =
            [get_vector(a, simd, first), get_vector(b, simd, first), get_vector(c, simd, first)];
        let edges = edges(&corners);
        let f = [
            combine(edges, WideVec3 { x: a.x, y: b.x, z: c.x }),
            combine(edges, WideVec3 { x: a.y, y: b.y, z: c.y }),
            combine(edges, WideVec3 { x: a.z, y: b.z, z: c.z }),
        ];
        let rotation =
            WideQuat::<S> { axis: get_vector(&self.rotation.0, simd, first), w: self.rotation.1.get(simd, first) };
        let r = rotation.axes();
        let diagonal = WideVec3::<S> { x: r[0].dot(f[0]), y: r[1].dot(f[1]), z: r[2].dot(f[2]) };
        let below = WideVec3::<S> { x: r[2].dot(f[1]), y: r[0].dot(f[2]), z: r[1].dot(f[0]) };
        let above = WideVec3::<S> { x: r[1].dot(f[2]), y: r[2].dot(f[0]), z: r[0].dot(f[1]) };

        let size = ((diagonal.dot(diagonal) + below.dot(below) + above.dot(above)) * (16.0 / 3.0) + 1e-6).sqrt();
        // One that is inside out keeps its rotation, so that it and its neighbours all come back the way they went.
        let is_upright =
            (edges[0].cross(edges[1]).dot(edges[2]) * self.volume.get(simd, first)).simd_gt(splat(simd, 0.0));
        let turned = rotation
            .after(WideQuat { axis: WideVec3::select(is_upright, below - above, WideVec3::zero(simd)), w: size });
        let scale = (turned.axis.dot(turned.axis) + turned.w * turned.w).sqrt().recip();
        set_vector(&mut self.rotation.0, first, turned.axis * scale);
        self.rotation.1.set::<S>(first, turned.w * scale);

        let one = splat(simd, 1.0);
        let strain = [diagonal - WideVec3 { x: one, y: one, z: one }, (below + above) * splat(simd, 0.5)];
        Reading { corners, gradients, axes: r, strain }
    }

    #[inline(always)]
    fn align<S: Simd>(&mut self, simd: S, points: &Points) {
        for step in 0..ALIGNING_STEPS * (MAX_LANES / Real::<S>::LEN) {
            let first = step / ALIGNING_STEPS * Real::<S>::LEN;
            let Reading { corners, strain, .. } = self.read(simd, first, points);
            let ([a, b, c], volume) = (edges(&corners), self.volume.get(simd, first));
            set_vector(&mut self.strain.0, first, strain[0]);
            set_vector(&mut self.strain.1, first, strain[1]);
            self.strain.2.set::<S>(first, a.cross(b).dot(c) * inverse_determinant::<S>(volume) - 1.0);
        }
    }

    /// Each term is a spring beside a dashpot, taken implicitly. That is a stiffer spring, which rests
    /// at the share `memory` of its last strain.
    #[inline(always)]
    fn solve<S: Simd>(&mut self, simd: S, first: usize, points: &Points, [shear, bulk, memory]: [f32; 3]) {
        let Reading { mut corners, gradients, axes, strain } = self.read(simd, first, points);
        let (volume, forget) = (self.volume.get(simd, first), splat(simd, -memory));
        let (rest_mobility, stiffness) = (mobility(&corners, gradients), volume.abs() * (2.0 * shear));
        let gain = stiffness / (stiffness * rest_mobility * RELIEF_SHARE + 1.0);
        let normal = strain[0].plus(get_vector(&self.strain.0, simd, first), forget) * gain;
        let across = strain[1].plus(get_vector(&self.strain.1, simd, first), forget) * gain;
        set_vector(&mut self.strain.0, first, strain[0].plus(normal, rest_mobility * -RELIEF_SHARE));
        set_vector(&mut self.strain.1, first, strain[1].plus(across, rest_mobility * -RELIEF_SHARE));
        let stress = [
            combine(axes, WideVec3 { x: normal.x, y: across.z, z: across.y }),
            combine(axes, WideVec3 { x: across.z, y: normal.y, z: across.x }),
            combine(axes, WideVec3 { x: across.y, y: across.x, z: normal.z }),
        ];
        displace(
            &mut corners,
            [combine(stress, gradients[0]), combine(stress, gradients[1]), combine(stress, gradients[2])],
        );

        let ([a, b, c], scale) = (edges(&corners), inverse_determinant::<S>(volume));
        let gradients = [b.cross(c) * scale, c.cross(a) * scale, a.cross(b) * scale];
        let (swelling, stiffness) = (gradients[0].dot(a) - 1.0, volume.abs() * bulk);
        // A tetrahedron crushed to a line has no gradient to divide by.
        let mobility = mobility(&corners, gradients).max(rest_mobility * 0.1) + 1e-20;
        let pressure =
            self.strain.2.get(simd, first).mul_add(forget, swelling) * stiffness / (stiffness * mobility + 1.0);
        let crush = (swelling + (1.0 - LEAST_VOLUME)).max(splat(simd, -MAX_RECOVERY));
        let pressure = (crush.simd_lt(splat(simd, 0.0)) & swelling.simd_gt(splat(simd, -1.0)))
            .select(pressure.min(crush / mobility), pressure);
        self.strain.2.set::<S>(first, swelling - pressure * mobility);
        displace(&mut corners, [gradients[0] * pressure, gradients[1] * pressure, gradients[2] * pressure]);
        for corner in 0..4 {
            points.set::<S>(&self.corners[corner], first, corners[corner]);
        }
    }
}

/// Of the rest edges, or zero in a spare lane.
#[inline(always)]
fn inverse_determinant<S: Simd>(volume: Real<S>) -> Real<S> {
    let zero = splat(volume.token(), 0.0);
    volume.simd_ne(zero).select((volume * 6.0).recip(), zero)
}

#[inline(always)]
fn solve_bundles<S: Simd>(simd: S, bundles: &mut [Bundle], points: &Points, elasticity: Elasticity, substep: f32) {
    let scale = substep * (substep + elasticity.retardation);
    let terms = [
        elasticity.shear * scale,
        elasticity.bulk * scale,
        elasticity.retardation / (substep + elasticity.retardation),
    ];
    for bundle in bundles {
        for part in 0..MAX_LANES / Real::<S>::LEN {
            bundle.solve(simd, part * Real::<S>::LEN, points, terms);
        }
    }
}
