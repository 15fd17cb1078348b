//! Approximate convex decomposition: a few hulls that stand in for a concave mesh.
//!
//! A fragment's concavity is `volume(its hull) − volume(itself)`. Planes cut the most concave fragment first, into more
//! fragments than are wanted. Then the neighbours whose union is least concave are merged, which undoes needless cuts.
//! Cutting the triangles themselves, as Wei and others' CoACD does, leaves every hull's vertices on the true surface.

mod coarse_hull;
mod cuts;
mod fragment;
mod merge;
mod surface;
#[cfg(test)]
mod tests;

use glam::{Vec3, Vec3A};

use self::coarse_hull::CoarseHull;
use self::fragment::{Fragment, SHELL_THICKNESS};
use self::merge::{Cluster, merge};
use super::hull::Hull;
use crate::physics::math::Portable;

/// The most hulls in a result. A pair of meshes can need the square of this many collision tests.
const MAX_HULLS: usize = 32;
/// The most fragments before merging, whose cost is the square of this.
const MAX_FRAGMENTS: usize = 72;
/// The concavity that is too small to cut for, as a fraction of the volume of the whole mesh's hull.
const CONCAVITY_TOLERANCE: f32 = 1e-3;
/// The concavity that rounding alone can give a flat fragment, as a fraction of the unit cube.
const CONCAVITY_NOISE: f32 = 3e-5;
/// The least padding of a flat hull, in metres, which is enough for [`Hull::new`] to accept it.
const MIN_PADDING: f32 = 2e-4;

/// Returns at least one hull, for any mesh whose vertices are finite and whose indices are in range.
pub(super) fn decompose(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Vec<Hull> {
    let mut is_used = vec![false; vertices.len()];
    triangles.as_flattened().iter().for_each(|&index| is_used[index as usize] = true);
    let used: Vec<Vec3> = vertices.iter().zip(is_used).filter(|(_, used)| *used).map(|(vertex, _)| *vertex).collect();
    let [low, high] = [Vec3::min, Vec3::max].map(|pick| used.iter().copied().reduce(pick).unwrap_or_default());
    let center = low.midpoint(high);
    let size = (high - low).max_element().max(MIN_PADDING);

    // From here on the mesh fits a unit cube, so that every tolerance is a fraction of its size.
    let unit: Vec<Vec3A> = vertices.iter().map(|vertex| ((vertex - center) / size).into()).collect();
    let fragments = surface::fragments(&unit, triangles);
    let points: Vec<Vec3A> = fragments.iter().flat_map(|fragment| fragment.hull.points.iter().copied()).collect();
    let tolerance = CONCAVITY_TOLERANCE * CoarseHull::around(&points).volume + CONCAVITY_NOISE;
    let clusters = merge(cut(fragments, tolerance).into_iter().map(Cluster::from).collect(), tolerance, MAX_HULLS);

    let padding = (0.5 * SHELL_THICKNESS * size).max(MIN_PADDING);
    if clusters.len() <= 1 {
        return padded_hull(&used, padding).into_iter().collect();
    }
    let hull = |cluster: &Cluster| {
        let points = CoarseHull::simplify(&cluster.hull.points);
        padded_hull(&points.into_iter().map(|point| center + size * Vec3::from(point)).collect::<Vec<_>>(), padding)
    };
    clusters.iter().filter_map(hull).collect()
}

/// Cuts the most concave fragment, until none is over `tolerance` or there are enough.
fn cut(mut open: Vec<Fragment>, tolerance: f32) -> Vec<Fragment> {
    let mut done = Vec::new();
    // Cuts that only shave off a sliver add no fragment, so the cuts are what is counted.
    for _ in open.len()..MAX_FRAGMENTS {
        let worst = (0..open.len()).max_by(|&a, &b| open[a].concavity().order(&open[b].concavity()));
        let Some(worst) = worst.filter(|&index| open[index].concavity() > tolerance) else { break };
        let fragment = open.swap_remove(worst);
        match cuts::best(&fragment) {
            Some(halves) => open.extend(halves.into_iter().filter(|half| !half.is_sliver())),
            None => done.push(fragment),
        }
    }
    done.extend(open);
    done
}

/// The hull of `points`, made thicker if they are too flat to have one.
fn padded_hull(points: &[Vec3], padding: f32) -> Option<Hull> {
    let padded = |padding: f32| {
        let offsets = Vec3::AXES.map(|axis| [axis * padding, axis * -padding]);
        let spread = |point: &Vec3| offsets.as_flattened().iter().map(|offset| point + offset).collect::<Vec<_>>();
        Hull::new(&points.iter().flat_map(spread).collect::<Vec<_>>()).ok()
    };
    // Far from the origin, rounding swallows a thin padding.
    let magnitude = points.iter().fold(0.0, |magnitude, point| point.abs().max_element().max(magnitude));
    Hull::new(points).ok().or_else(|| padded(padding)).or_else(|| padded(padding + 1e-3 * magnitude))
}
