//! The triangles of a hull: its points are snapped to a fine grid, checked for volume and given to Quickhull.

use glam::{DVec3, I64Vec3, Vec3};

use crate::physics::error::Error;
use crate::physics::geometry::Quickhull;
use crate::physics::math::Aabb;

/// The number of cells across the points. A cross product of two differences still fits in 64 bits.
const GRID: f64 = (1 << 29) as f64;
/// Points that span less than this fraction of their size, or this many metres, are too flat to be a solid.
const FLAT_FRACTION: f64 = 1e-5;
const FLAT_METRES: f64 = 5e-5;

/// A closed convex surface.
pub(super) struct Surface {
    pub vertices: Vec<Vec3>,
    /// Each triangle's vertices, and its outward normal scaled by its area.
    pub triangles: Vec<([u16; 3], DVec3)>,
}

/// Finds four points far apart, the first three clockwise as the fourth sees them, and its height over them.
fn first_tetrahedron(grid: &[I64Vec3], flat: f64) -> Result<([usize; 4], f64), Error> {
    let furthest = |measure: &dyn Fn(DVec3) -> f64, failure: &str| {
        let scored = grid.iter().map(|point| measure(point.as_dvec3())).zip(0..);
        let best = scored.fold((0.0, 0), |best, next| if next.0 > best.0 { next } else { best });
        let refusal = || Error::invalid("points", format!("must enclose a volume, but they all lie {failure}"));
        if best.0 > flat { Ok((best.1, grid[best.1].as_dvec3(), best.0)) } else { Err(refusal()) }
    };
    let (a, start, _) = furthest(&|point| point.distance(grid[0].as_dvec3()), "at one spot")?;
    let (b, end, _) = furthest(&|point| point.distance(start), "at one spot")?;
    let along = (end - start).normalize();
    let (c, side, _) = furthest(&|point| along.cross(point - start).length(), "on one line")?;
    let normal = along.cross(side - start).normalize();
    let (d, top, height) = furthest(&|point| normal.dot(point - start).abs(), "in one flat plane")?;
    Ok((if normal.dot(top - start) < 0.0 { [a, b, c, d] } else { [b, a, c, d] }, height))
}

/// `tolerance` is a fraction of the size. Also returns roughly how wide the hull is where it is thinnest.
pub(super) fn build(points: &[Vec3], tolerance: f32, max_vertices: usize) -> Result<(Surface, f32), Error> {
    if points.len() < 4 {
        return Err(Error::invalid("points", format!("must hold at least 4 points, but holds {}", points.len())));
    }
    let bounds = Aabb::of(points.iter().map(|&point| point.into()));
    let cell = (2.0 * f64::from(bounds.half().max_element())).max(FLAT_METRES) / GRID;
    let snap = |point: &Vec3| ((point.as_dvec3() - bounds.min.as_dvec3()) / cell).round().as_i64vec3();
    let grid: Vec<_> = points.iter().map(snap).collect();
    let ([a, b, c, d], width) = first_tetrahedron(&grid, (FLAT_FRACTION * GRID).max(FLAT_METRES / cell))?;
    let quickhull = Quickhull { tolerance: f64::from(tolerance) * GRID, max_vertices };
    let (faces, used) = quickhull.build(&grid, [[a, b, c], [b, a, d], [c, b, d], [a, c, d]]);
    let renumber = |vertex: usize| used.partition_point(|&other| other < vertex) as u16;
    let triangles = faces.iter().map(|face| (face.vertices.map(renumber), face.normal.as_dvec3())).collect();
    let vertices = used.iter().map(|&index| points[index]).collect();
    Ok((Surface { vertices, triangles }, (width * cell) as f32))
}
