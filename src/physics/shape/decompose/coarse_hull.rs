//! A coarse convex hull of points in the unit cube. The search needs the volumes of thousands, and none of their faces.

use glam::{DVec3, Vec3A};

use crate::physics::geometry::Quickhull;
use crate::physics::math::Portable;

/// The number of cells across the unit cube. A triple product of differences stays under 2⁵³, so `f64` is exact.
const GRID: f64 = 65536.0;
/// Volumes need a tolerance that is finer than the concavity that a hull may keep.
const FOR_MEASURING: Quickhull = Quickhull { tolerance: 5e-4 * GRID, max_vertices: 128 };
/// Support queries are linear in the vertices, so a hull that collides has at most 64, its six extremes included.
const FOR_COLLIDING: Quickhull = Quickhull { tolerance: 2e-3 * GRID, max_vertices: 64 - 6 };

#[derive(Clone, Default)]
pub(super) struct CoarseHull {
    pub points: Vec<Vec3A>,
    pub volume: f32,
}

impl CoarseHull {
    pub fn around(points: &[Vec3A]) -> Self {
        Self::new(points, &FOR_MEASURING)
    }

    /// Picks the vertices of a hull that collides. They include the extremes along each axis, on which a body rests.
    pub fn simplify(points: &[Vec3A]) -> Vec<Vec3A> {
        let axes = Vec3A::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        let extremes = axes.filter_map(|axis| points.iter().max_by(|a, b| a.dot(axis).order(&b.dot(axis))));
        Self::new(points, &FOR_COLLIDING).points.into_iter().chain(extremes.copied()).collect()
    }

    fn new(points: &[Vec3A], quickhull: &Quickhull) -> Self {
        // Adding and taking away 1.5 × 2⁵² rounds to a whole number without a call.
        const ROUNDER: f64 = (3_u64 << 51) as f64;
        let grid: Vec<DVec3> = points.iter().map(|point| (point.as_dvec3() * GRID + ROUNDER) - ROUNDER).collect();
        let Some([a, b, c, d]) = first_tetrahedron(&grid) else { return Self::default() };
        let (faces, vertices) = quickhull.build(&grid, [[a, c, b], [a, b, d], [b, c, d], [c, a, d]]);
        let volume = faces.iter().map(|face| -face.determinant(grid[a])).sum::<f64>() / (6.0 * GRID * GRID * GRID);
        Self { points: vertices.into_iter().map(|vertex| points[vertex]).collect(), volume: volume as f32 }
    }
}

/// Finds four points far apart, the last on the side that the first three face. There are none if all are coplanar.
fn first_tetrahedron(grid: &[DVec3]) -> Option<[usize; 4]> {
    fn furthest(grid: &[DVec3], distance: impl Fn(DVec3) -> f64) -> Option<usize> {
        let distances = grid.iter().map(|point| distance(*point)).enumerate();
        let (index, most) = distances.fold((0, 0.0), |best, next| if next.1 > best.1 { next } else { best });
        (most > 0.0).then_some(index)
    }
    let a = furthest(grid, |point| point.distance_squared(grid[0]))?;
    let b = furthest(grid, |point| point.distance_squared(grid[a]))?;
    let c = furthest(grid, |point| (point - grid[a]).cross(grid[b] - grid[a]).length_squared())?;
    let normal = (grid[b] - grid[a]).cross(grid[c] - grid[a]);
    let d = furthest(grid, |point| normal.dot(point - grid[a]).abs())?;
    Some(if normal.dot(grid[d] - grid[a]) > 0.0 { [a, b, c, d] } else { [b, a, c, d] })
}
