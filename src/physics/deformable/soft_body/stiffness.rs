//! Linear elastic tetrahedra, and the factorisation of their matrix at rest.
//!
//! ```text
//! ε = sym(Rᵀ ∇u)      σ = 2 μ ε + λ tr(ε) I      f = −V R σ ∇N        u  the displacements   R  an element's rotation
//! A = M + s K         K u = −f                                        N  a corner's weight   V  its volume
//! ```

use glam::{DMat3, DVec3, Vec3};

use super::lattice::tet_edges;
use crate::physics::math::cholesky::{Block, Cholesky, Lane};
use crate::physics::math::precise_outer;

/// A factorisation may take this many products of blocks: about half a second, and 60 MB.
const MAX_PRODUCTS: usize = 8_000_000;
/// A pinned point counts as this many times its own stiffness.
const PINNED: f64 = 1e8;
/// Power iterations that find the slowest mode.
const POWER_STEPS: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Element {
    pub corners: [u32; 4],
    /// The inverse of its edges at rest. Its rows are `∇N` of the last three corners.
    inverse_rest: DMat3,
    volume: f64,
}

/// Lamé's constants, times `s`.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Moduli {
    pub mu: f64,
    pub lambda: f64,
}

pub(super) fn symmetric(matrix: DMat3) -> DMat3 {
    (matrix + matrix.transpose()) * 0.5
}

impl Element {
    pub fn new(corners: [u32; 4], rest: &[Vec3]) -> Self {
        let [origin, a, b, c] = corners.map(|corner| rest[corner as usize].as_dvec3());
        let edges = DMat3::from_cols(a - origin, b - origin, c - origin);
        Self { corners, inverse_rest: edges.inverse(), volume: edges.determinant().abs() / 6.0 }
    }

    /// `∇u`
    #[inline]
    pub fn gradient(&self, field: &[DVec3]) -> DMat3 {
        let [origin, a, b, c] = self.corners.map(|corner| field[corner as usize]);
        DMat3::from_cols(a - origin, b - origin, c - origin) * self.inverse_rest
    }

    /// Adds `−f` to each corner.
    #[inline]
    pub fn resist(&self, strain: DMat3, rotation: DMat3, Moduli { mu, lambda }: Moduli, sums: &mut [DVec3]) {
        let pressure = DMat3::from_diagonal(DVec3::splat(lambda * strain.diagonal().element_sum()));
        let forces = rotation * ((strain * (2.0 * mu) + pressure) * self.volume) * self.inverse_rest.transpose();
        let shares = [-(forces.x_axis + forces.y_axis + forces.z_axis), forces.x_axis, forces.y_axis, forces.z_axis];
        self.corners.into_iter().zip(shares).for_each(|(corner, share)| sums[corner as usize] += share);
    }

    /// The block of `s K` for each pair of its corners.
    fn blocks(&self, Moduli { mu, lambda }: Moduli) -> impl Iterator<Item = ([u32; 2], DMat3)> {
        let [a, b, c] = [0, 1, 2].map(|row| self.inverse_rest.row(row));
        let gradients = [-(a + b + c), a, b, c];
        (0..16).map(move |pair| {
            let [row, column] = [pair / 4, pair % 4].map(|corner| gradients[corner]);
            let block = precise_outer(row, column) * lambda
                + (precise_outer(column, row) + DMat3::IDENTITY * row.dot(column)) * mu;
            ([pair / 4, pair % 4].map(|corner| self.corners[corner]), block * self.volume)
        })
    }
}

/// The factorisation of `A` at rest. Each of its nodes is two points.
pub(super) struct Factor {
    matrix: Cholesky,
    /// What it was made for. A pinned point's mass is infinite.
    pub moduli: Moduli,
    pub masses: Vec<f64>,
    /// No deformation answers an impulse by more than this share of what loose points would: `1 / (1 + s ω₁²)`.
    pub softest: f64,
}

/// Orders the matrix, unless it is too large.
pub(super) fn analyse(elements: &[Element], points: usize) -> Option<Cholesky> {
    let links = elements
        .iter()
        .flat_map(|element| tet_edges(element.corners))
        .map(|pair| pair.map(|point| point / 2))
        .filter(|[a, b]| a != b);
    let mut matrix = Cholesky::default();
    matrix.analyse(points.div_ceil(2), links, MAX_PRODUCTS).map(|_| matrix)
}

impl Factor {
    /// `matrix` comes from [`analyse`].
    pub fn new(mut matrix: Cholesky, elements: &[Element], rest: &[Vec3], masses: Vec<f64>, moduli: Moduli) -> Self {
        matrix.clear();
        let mut add = |[row, column]: [u32; 2], part: DMat3| {
            let mut block = Block::default();
            for (i, k) in (0..9).map(|place| (place / 3, place % 3)) {
                block[3 * (row as usize % 2) + i][3 * (column as usize % 2) + k] = part.col(k)[i];
            }
            matrix.add(row as usize / 2, column as usize / 2, &block, 1.0);
        };
        let mut stiffnesses = vec![0.0; rest.len()];
        for ([row, column], block) in elements.iter().flat_map(|element| element.blocks(moduli)) {
            stiffnesses[row as usize] += if row == column { block.x_axis.x } else { 0.0 };
            if row / 2 <= column / 2 {
                add([row, column], block);
            }
        }
        for point in 0..rest.len().next_multiple_of(2) {
            let mass = masses.get(point).copied().unwrap_or(1.0);
            let mass = if mass.is_finite() { mass } else { PINNED * stiffnesses[point] };
            add([point as u32; 2], DMat3::IDENTITY * mass);
        }
        matrix.factorise();
        let mut factor = Self { matrix, moduli, masses, softest: 1.0 };
        factor.softest = factor.find_softest(rest);
        factor
    }

    /// Replaces `b` by `A⁻¹ b`.
    pub fn solve(&self, vectors: &mut [DVec3], by_rank: &mut Vec<Lane>) {
        by_rank.resize(self.matrix.ranks.len(), Lane::default());
        for (pair, &rank) in vectors.chunks(2).zip(&self.matrix.ranks) {
            let [a, b] = [pair[0], pair.get(1).copied().unwrap_or_default()];
            by_rank[rank as usize] = [a.x, a.y, a.z, b.x, b.y, b.z].into();
        }
        self.matrix.solve(by_rank);
        for (pair, &rank) in vectors.chunks_mut(2).zip(&self.matrix.ranks) {
            let solved: [f64; 6] = by_rank[rank as usize].into();
            pair.iter_mut().zip(solved.chunks(3)).for_each(|(vector, part)| *vector = DVec3::from_slice(part));
        }
    }

    /// The largest eigenvalue of `A⁻¹ M`, leaving out the rigid motions of a body that has no pins.
    fn find_softest(&self, rest: &[Vec3]) -> f64 {
        let mass = |point: usize| Some(self.masses[point]).filter(|mass| mass.is_finite()).unwrap_or(0.0);
        let dot =
            |a: &[DVec3], b: &[DVec3]| (0..a.len()).map(|point| mass(point) * a[point].dot(b[point])).sum::<f64>();
        let mut rigid = Vec::<Vec<DVec3>>::new();
        let deflate = |mode: &mut Vec<DVec3>, rigid: &[Vec<DVec3>]| {
            for other in rigid {
                let along = dot(mode, other);
                mode.iter_mut().zip(other).for_each(|(vector, &other)| *vector -= other * along);
            }
            let size = dot(mode, mode).sqrt();
            mode.iter_mut().for_each(|vector| *vector /= size.max(f64::MIN_POSITIVE));
            size
        };
        for motion in (0..6).filter(|_| self.masses.iter().all(|mass| mass.is_finite())) {
            let axis = DVec3::AXES[motion % 3];
            let mut mode =
                rest.iter().map(|point| if motion < 3 { axis } else { axis.cross(point.as_dvec3()) }).collect();
            deflate(&mut mode, &rigid);
            rigid.push(mode);
        }
        let mut random = fastrand::Rng::with_seed(0);
        let mut mode: Vec<_> = rest.iter().map(|_| DVec3::from([(); 3].map(|()| random.f64() - 0.5))).collect();
        let mut by_rank = Vec::new();
        let mut growth = deflate(&mut mode, &rigid);
        for _ in 0..POWER_STEPS {
            mode.iter_mut().enumerate().for_each(|(point, vector)| *vector *= mass(point));
            self.solve(&mut mode, &mut by_rank);
            growth = deflate(&mut mode, &rigid);
        }
        growth
    }
}
