//! Fills a shape with tetrahedra.
//!
//! Each cell of a lattice is cut into five. Where an edge crosses the surface, its nearer end is moved on to
//! it, and what then lies outside is dropped: the warping step of Labelle and Shewchuk's isosurface stuffing.
//! A part that is thinner than a cell would be lost so. The cells that it passes through are kept, and shrunk round it.

use std::collections::BTreeSet;

use glam::{UVec3, Vec3, Vec3A};

use crate::physics::math::cells_in;
use crate::physics::particles::{cells_along, edge};
use crate::physics::shape::Shape;

/// A cell's corners are numbered by the bits of x, y and z. Every other cell is the mirror image, so that faces match.
const CUTS: [[u32; 4]; 5] = [[0, 3, 5, 6], [1, 0, 3, 5], [2, 0, 3, 6], [4, 0, 5, 6], [7, 3, 5, 6]];
/// A point this share of a cell from the surface is moved on to it, even if no edge crosses there.
const SNAP: f32 = 0.3;
/// A tetrahedron with less than this share of its volume left would be too stiff to solve, and is dropped...
const LEAST_VOLUME: f32 = 0.03;
/// ...or with less than this, if it only pads the surface.
const LEAST_PADDING: f32 = 0.15;
/// A part is thin if a point this many cells under its surface is clear of it again.
const THIN: f32 = 1.2;
/// The cell round a thin part keeps at least this share of its volume.
const LEAST_WRAPPING: f32 = 0.08;
/// Until it does, each try leaves its points this share of their moves.
const LOOSENING: f32 = 0.93;
const MAX_TRIES: usize = 64;

pub(super) struct Lattice {
    pub points: Vec<Vec3>,
    /// Each has a positive volume.
    pub tets: Vec<[u32; 4]>,
    pub cell: Vec3,
}

fn volume(tet: [u32; 4], points: &[Vec3]) -> f32 {
    let [a, b, c, d] = tet.map(|corner| points[corner as usize]);
    (b - a).cross(c - a).dot(d - a) / 6.0
}

pub(super) fn tet_edges([a, b, c, d]: [u32; 4]) -> [[u32; 2]; 6] {
    [[a, b], [a, c], [a, d], [b, c], [b, d], [c, d]]
}

impl Lattice {
    pub fn fill(shape: &Shape, spacing: f32) -> Self {
        let [low, high] = shape.local_bounds();
        let cells = cells_along(high - low, spacing).as_uvec3();
        let point =
            |place: UVec3| (low.as_dvec3() + (high - low).as_dvec3() * place.as_dvec3() / cells.as_dvec3()).as_vec3();
        let points: Vec<_> = cells_in(cells + 1).map(point).collect();
        let cut = |cell: UVec3| {
            let corner = |bits: u32| {
                let place = cell + UVec3::new((bits ^ cell.element_sum()) & 1, bits >> 1 & 1, bits >> 2);
                place.x + (cells.x + 1) * (place.y + (cells.y + 1) * place.z)
            };
            CUTS.map(|tet| tet.map(corner))
                .map(|[a, b, c, d]| if volume([a, b, c, d], &points) > 0.0 { [a, b, c, d] } else { [b, a, c, d] })
        };
        let mut lattice =
            Self { tets: cells_in(cells).flat_map(cut).collect(), points, cell: (high - low) / cells.as_vec3() };
        if !matches!(shape, Shape::Box { .. }) {
            lattice.carve(shape, cells);
            lattice.drop_unused_points();
        }
        lattice
    }

    fn carve(&mut self, shape: &Shape, cells: UVec3) {
        let reach = 1.5 * self.cell.max_element();
        // The signed distance, and the way to the surface.
        let measure = |&point: &Vec3| {
            let near = shape.nearest(point.into(), reach);
            let sign = if shape.encloses(point.into()) { -1.0 } else { 1.0 };
            near.map_or((sign * reach, Vec3A::ZERO), |near| (sign * near.distance.abs(), -near.normal * near.distance))
        };
        let (mut heights, mut moves): (Vec<_>, Vec<_>) = self.points.iter().map(measure).unzip();
        let mut snapped: Vec<_> = heights.iter().map(|height| height.abs() < SNAP * self.cell.min_element()).collect();
        for ends in self.tets.iter().flat_map(|&tet| tet_edges(tet)) {
            let [a, b] = edge(ends).map(|end| end as usize);
            if heights[a] * heights[b] < 0.0 && !snapped[a] && !snapped[b] {
                snapped[if heights[a].abs() < heights[b].abs() { a } else { b }] = true;
            }
        }
        let is_thin = self.find_thin_cells(shape, cells, &heights, &moves);
        let thin_cells = || self.tets.chunks(CUTS.len()).zip(&is_thin).filter(|(_, is_thin)| **is_thin).map(|it| it.0);
        for &corner in thin_cells().flatten().flatten() {
            snapped[corner as usize] |= heights[corner as usize] > 0.0;
        }
        let unmoved = self.points.clone();
        let left = |tet: [u32; 4], points: &[Vec3]| volume(tet, points) / volume(tet, &unmoved);
        for _ in 0..MAX_TRIES {
            for index in (0..snapped.len()).filter(|&index| snapped[index]) {
                self.points[index] = unmoved[index] + Vec3::from(moves[index]);
            }
            let is_crushed = |tets: &&[[u32; 4]]| {
                let kept = tets.iter().filter(|&&tet| left(tet, &self.points) > LEAST_VOLUME);
                kept.map(|&tet| volume(tet, &self.points)).sum::<f32>() < LEAST_WRAPPING * self.cell.element_product()
            };
            let crushed: BTreeSet<_> = thin_cells().filter(is_crushed).flatten().flatten().collect();
            if crushed.is_empty() {
                break;
            }
            crushed.into_iter().for_each(|&corner| moves[corner as usize] *= LOOSENING);
        }
        heights.iter_mut().zip(snapped).filter(|(_, is_snapped)| *is_snapped).for_each(|(height, _)| *height = 0.0);
        let is_kept = |&(index, &tet): &(usize, &[u32; 4])| {
            let heights = tet.map(|corner| heights[corner as usize]);
            if heights == [0.0; 4] && !is_thin[index / CUTS.len()] {
                let center = tet.map(|corner| self.points[corner as usize]).into_iter().sum::<Vec3>() / 4.0;
                return left(tet, &self.points) > LEAST_PADDING && shape.encloses(center.into());
            }
            left(tet, &self.points) > LEAST_VOLUME && heights.iter().all(|&height| height <= 0.0)
        };
        self.tets = self.tets.iter().enumerate().filter(is_kept).map(|(_, &tet)| tet).collect();
    }

    /// For each cell, whether a thin part passes through it. Each point has its height and its move to the surface.
    fn find_thin_cells(&self, shape: &Shape, cells: UVec3, heights: &[f32], moves: &[Vec3A]) -> Vec<bool> {
        let mut is_thin = vec![false; cells.element_product() as usize];
        let margin = 0.05 * self.cell.min_element();
        for ((&point, &height), &way) in self.points.iter().zip(heights).zip(moves) {
            let foot = Vec3A::from(point) + way;
            let under = foot + way.normalize_or_zero() * Vec3A::from(self.cell) * THIN;
            if height > margin && way != Vec3A::ZERO && shape.nearest(under, margin).is_none() && !shape.encloses(under)
            {
                let around =
                    || cells_in(UVec3::splat(2)).map(|side| Vec3::from(foot) + (2.0 * side.as_vec3() - 1.0) * margin);
                let is_sheet = !around().any(|near| shape.encloses(near.into()));
                for near in around().filter(|&near| is_sheet || shape.encloses(near.into())) {
                    let cell = ((near - self.points[0]) / self.cell).as_uvec3().min(cells - 1);
                    is_thin[(cell.x + cells.x * (cell.y + cells.y * cell.z)) as usize] = true;
                }
            }
        }
        is_thin
    }

    pub fn volume(&self) -> f32 {
        self.tets.iter().map(|&tet| f64::from(volume(tet, &self.points))).sum::<f64>() as f32
    }

    fn drop_unused_points(&mut self) {
        let mut numbers = vec![None; self.points.len()];
        let mut points = Vec::new();
        for corner in self.tets.as_flattened_mut() {
            *corner = *numbers[*corner as usize].get_or_insert_with(|| {
                points.push(self.points[*corner as usize]);
                points.len() as u32 - 1
            });
        }
        self.points = points;
    }

    /// The faces that belong to one tetrahedron only, counter-clockwise from outside.
    pub fn boundary(&self) -> Vec<[u32; 3]> {
        let sorted = |face: &[u32; 3]| {
            let mut corners = *face;
            corners.sort_unstable();
            corners
        };
        let mut faces: Vec<_> =
            self.tets.iter().flat_map(|&[a, b, c, d]| [[a, c, b], [a, b, d], [a, d, c], [b, c, d]]).collect();
        faces.sort_by_cached_key(sorted);
        faces.chunk_by(|a, b| sorted(a) == sorted(b)).filter(|same| same.len() == 1).map(|same| same[0]).collect()
    }

    pub fn lumped_masses(&self, mass: f32) -> Vec<f32> {
        let mut volumes = vec![0.0; self.points.len()];
        for &tet in &self.tets {
            tet.into_iter().for_each(|corner| volumes[corner as usize] += volume(tet, &self.points));
        }
        let total: f64 = volumes.iter().copied().map(f64::from).sum();
        volumes.into_iter().map(|volume| (f64::from(volume) * f64::from(mass) / total) as f32).collect()
    }
}
