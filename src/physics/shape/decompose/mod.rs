//! Approximate convex decomposition: a few hulls that stand in for a concave mesh.
//!
//! The surface is cut by planes, the fragment whose hull holds the most air first, into more fragments
//! than are wanted. Then the neighbours that waste the least are joined again, which undoes the cuts
//! that turned out needless. Cutting the triangles themselves, as Wei and others' CoACD does, leaves
//! every hull's corners on the true surface.

mod cuts;
mod envelope;
mod fragment;
mod merge;
mod surface;
#[cfg(test)]
mod tests;

use glam::{Vec3, Vec3A};

use self::envelope::Envelope;
use self::fragment::{Fragment, SHELL};
use self::merge::Cluster;
use super::hull::Hull;

/// The most hulls in a result.
const MAX_HULLS: usize = 32;
/// The most fragments that the surface is cut into before they are joined.
const MAX_FRAGMENTS: usize = 72;
/// The air that one hull may hold, as a share of the whole mesh's hull.
const SLACK: f32 = 1e-3;
/// The air that rounding alone can seem to put in a flat fragment.
const ROUNDING: f32 = 3e-5;
/// The least thickness that a hull is padded to, in metres.
const THINNEST: f32 = 2e-4;

/// At least one hull, for any mesh whose vertices are finite and whose indices are in range.
pub(super) fn decompose(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Vec<Hull> {
    let mut is_used = vec![false; vertices.len()];
    triangles.as_flattened().iter().for_each(|&index| is_used[index as usize] = true);
    let used: Vec<Vec3> = vertices.iter().zip(is_used).filter(|(_, used)| *used).map(|(vertex, _)| *vertex).collect();
    let [low, high] = [Vec3::min, Vec3::max].map(|pick| used.iter().copied().reduce(pick).unwrap_or_default());
    let center = low.midpoint(high);
    let size = (high - low).max_element().max(THINNEST);

    // From here on the mesh fits a unit cube, so that every tolerance is a share of its size.
    let unit: Vec<Vec3A> = vertices.iter().map(|vertex| ((vertex - center) / size).into()).collect();
    let fragments = surface::fragments(&unit, triangles);
    let corners: Vec<Vec3A> = fragments.iter().flat_map(|fragment| fragment.envelope.points.iter().copied()).collect();
    let slack = SLACK * Envelope::around(&corners).volume + ROUNDING;
    let clusters = merge::join(cut(fragments, slack).into_iter().map(Cluster::from).collect(), slack, MAX_HULLS);

    let padding = (0.5 * SHELL * size).max(THINNEST);
    if clusters.len() <= 1 {
        return solid(&used, padding).into_iter().collect();
    }
    let hull = |cluster: &Cluster| {
        let points = Envelope::outline(&cluster.envelope.points);
        solid(&points.into_iter().map(|point| center + size * Vec3::from(point)).collect::<Vec<_>>(), padding)
    };
    clusters.iter().filter_map(hull).collect()
}

/// Cuts the fragment with the most air, until none has more than `slack` or there are enough.
fn cut(mut open: Vec<Fragment>, slack: f32) -> Vec<Fragment> {
    let mut done = Vec::new();
    // Cuts that only shave off a sliver add no fragment, so the cuts are what is counted.
    for _ in open.len()..MAX_FRAGMENTS {
        let worst = (0..open.len()).max_by(|&a, &b| open[a].air().total_cmp(&open[b].air()));
        let Some(worst) = worst.filter(|&index| open[index].air() > slack) else { break };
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
fn solid(points: &[Vec3], padding: f32) -> Option<Hull> {
    let padded = |padding: f32| {
        let offsets = Vec3::AXES.map(|axis| [axis * padding, axis * -padding]);
        let spread = |point: &Vec3| offsets.as_flattened().iter().map(|offset| point + offset).collect::<Vec<_>>();
        Hull::new(&points.iter().flat_map(spread).collect::<Vec<_>>()).ok()
    };
    // Far from the origin, rounding swallows a thin padding.
    let reach = points.iter().fold(0.0, |reach, point| point.abs().max_element().max(reach));
    Hull::new(points).ok().or_else(|| padded(padding)).or_else(|| padded(padding + 1e-3 * reach))
}
