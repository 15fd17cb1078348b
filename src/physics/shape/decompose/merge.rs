//! Merges fragments greedily, the pair whose union is least concave first.

use super::coarse_hull::CoarseHull;
use super::fragment::Fragment;
use crate::physics::math::{Aabb, Portable};

/// Clusters are neighbours if their boxes are within this fraction of the mesh's size.
const NEIGHBOUR_DISTANCE: f32 = 0.01;

/// One or more fragments under one hull.
pub(super) struct Cluster {
    pub hull: CoarseHull,
    /// The volume of its fragments themselves.
    volume: f32,
    bounds: Aabb,
}

impl From<Fragment> for Cluster {
    fn from(fragment: Fragment) -> Self {
        let volume = fragment.volume.min(fragment.hull.volume);
        Self::new(fragment.hull, volume)
    }
}

impl Cluster {
    fn new(hull: CoarseHull, volume: f32) -> Self {
        Self { bounds: Aabb::of(hull.points.iter().copied()), volume, hull }
    }

    fn union(&self, other: &Self) -> Self {
        let points = [&self.hull.points[..], &other.hull.points].concat();
        Self::new(CoarseHull::around(&points), self.volume + other.volume)
    }

    /// The concavity of their union, if they are within `range` of each other.
    fn concavity_with(&self, other: &Self, range: f32) -> Option<f32> {
        let distance = (self.bounds.min - other.bounds.max).max(other.bounds.min - self.bounds.max).max_element();
        (distance < range).then(|| self.union(other)).map(|both| both.hull.volume - both.volume)
    }
}

/// Returns at most `limit` clusters, no two neighbours of which have a union with a concavity under `tolerance`.
pub(super) fn merge(clusters: Vec<Cluster>, tolerance: f32, limit: usize) -> Vec<Cluster> {
    // The second pass is for a mesh of more separate parts than `limit`.
    let merged = merge_within(clusters, NEIGHBOUR_DISTANCE, tolerance, limit);
    if merged.len() > limit { merge_within(merged, f32::INFINITY, tolerance, limit) } else { merged }
}

fn merge_within(clusters: Vec<Cluster>, range: f32, tolerance: f32, limit: usize) -> Vec<Cluster> {
    let mut slots: Vec<Option<Cluster>> = Vec::new();
    let mut pairs: Vec<(f32, [usize; 2])> = Vec::new();
    let add = |cluster: Cluster, slots: &mut Vec<Option<Cluster>>, pairs: &mut Vec<_>| {
        let pair = |index: usize| Some((slots[index].as_ref()?.concavity_with(&cluster, range)?, [index, slots.len()]));
        pairs.extend((0..slots.len()).filter_map(pair));
        slots.push(Some(cluster));
    };
    let mut count = clusters.len();
    clusters.into_iter().for_each(|cluster| add(cluster, &mut slots, &mut pairs));
    while let Some(&(concavity, best)) = pairs.iter().min_by(|a, b| a.0.order(&b.0))
        && (concavity <= tolerance || count > limit)
        && let [Some(a), Some(b)] = best.map(|index| slots[index].take())
    {
        pairs.retain(|(_, pair)| !pair.iter().any(|index| best.contains(index)));
        add(a.union(&b), &mut slots, &mut pairs);
        count -= 1;
    }
    slots.into_iter().flatten().collect()
}
