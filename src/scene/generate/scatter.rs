//! A seeded scatter: each body gets a random cell of a grid, and a random place and angle inside it.
//!
//! A seed must give the same bodies in every release and on every machine. So this uses only the
//! arithmetic that IEEE 754 rounds exactly, and that may never change.

use glam::{DVec3, Quat};

use super::random::SplitMix64;
use crate::physics::{Error, Shape};

/// The least side of a cell, in body diameters. The slack keeps balls from landing exactly on each other.
const MIN_CELL_SIDE: f64 = 1.1;
/// The most cells along an axis, which keeps their total within 64 bits.
const MAX_CELLS: f64 = 1e6;

/// The centre and the rotation of each body.
pub fn poses(count: u32, region: DVec3, seed: u64, shape: &Shape, gap: DVec3) -> Result<Vec<(DVec3, Quat)>, Error> {
    let [low, high] = shape.local_bounds();
    let diameter = match *shape {
        Shape::Sphere { .. } | Shape::Capsule { .. } => f64::from(high.y - low.y),
        _ => (high - low).as_dvec3().length(),
    };
    let cells = grid(count, region, diameter, gap)?;
    let cell = (region + gap) / cells;
    let slack = cell - gap - diameter;
    let corner = DVec3::new(-0.5 * region.x, 0.0, -0.5 * region.z) + 0.5 * diameter;
    let (across, deep, total) = (cells.x as u64, cells.z as u64, cells.element_product() as u64);

    // Selection sampling (Knuth's Algorithm S) picks distinct cells in one pass, from the bottom up.
    let mut random = SplitMix64(seed);
    let mut poses = Vec::new();
    for index in 0..total {
        if random.next() % (total - index) >= u64::from(count) - poses.len() as u64 {
            continue;
        }
        let at = DVec3::new((index % across) as f64, (index / (across * deep)) as f64, (index / across % deep) as f64);
        let center = corner + at * cell + slack * DVec3::new(random.unit(), random.unit(), random.unit());
        poses.push((center, random.rotation()));
    }
    Ok(poses)
}

/// The number of cells along each axis: enough for `count` bodies, and at most sixteen for each.
fn grid(count: u32, region: DVec3, diameter: f64, gap: DVec3) -> Result<DVec3, Error> {
    if !region.is_finite() || region.min_element() < diameter {
        return Err(Error::invalid("region", format!("must be at least {diameter:.4} each way to hold this shape")));
    }
    let mut cells =
        ((region + gap) / (gap + MIN_CELL_SIDE * diameter)).floor().clamp(DVec3::ONE, DVec3::splat(MAX_CELLS));
    let capacity = cells.element_product();
    if capacity < count.into() {
        let cause = format!("is {count}, but `region` has room for only {capacity} of this shape without overlap");
        return Err(Error::invalid("count", cause));
    }
    while (0.5 * cells).ceil().element_product() >= 2.0 * f64::from(count) {
        cells = (0.5 * cells).ceil();
    }
    Ok(cells)
}
