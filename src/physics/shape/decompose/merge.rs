//! Joins fragments again, the pair that traps the least air first.

use glam::Vec3A;

use super::envelope::Envelope;
use super::fragment::Fragment;

/// One or more fragments under one hull.
pub(super) struct Cluster {
    pub envelope: Envelope,
    /// The volume of its fragments themselves.
    solid: f32,
    bounds: [Vec3A; 2],
}

impl From<Fragment> for Cluster {
    fn from(fragment: Fragment) -> Self {
        let solid = fragment.volume.min(fragment.envelope.volume);
        Self::new(fragment.envelope, solid)
    }
}

impl Cluster {
    fn new(envelope: Envelope, solid: f32) -> Self {
        let corner = |pick: fn(Vec3A, Vec3A) -> Vec3A| envelope.points.iter().copied().reduce(pick).unwrap_or_default();
        Self { bounds: [corner(Vec3A::min), corner(Vec3A::max)], solid, envelope }
    }

    fn with(&self, other: &Self) -> Self {
        let points = [&self.envelope.points[..], &other.envelope.points].concat();
        Self::new(Envelope::around(&points), self.solid + other.solid)
    }

    /// The air under the hull of both, if they are within `reach` of each other.
    fn air_with(&self, other: &Self, reach: f32) -> Option<f32> {
        let gap = (self.bounds[0] - other.bounds[1]).max(other.bounds[0] - self.bounds[1]).max_element();
        (gap < reach).then(|| self.with(other)).map(|both| both.envelope.volume - both.solid)
    }
}

/// At most `limit` clusters, no two of which would fit under one hull with only `slack` air.
pub(super) fn join(clusters: Vec<Cluster>, slack: f32, limit: usize) -> Vec<Cluster> {
    // The second pass is for a mesh of more separate parts than `limit`.
    let joined = join_within(clusters, 0.01, slack, limit);
    if joined.len() > limit { join_within(joined, f32::INFINITY, slack, limit) } else { joined }
}

fn join_within(clusters: Vec<Cluster>, reach: f32, slack: f32, limit: usize) -> Vec<Cluster> {
    let mut slots: Vec<Option<Cluster>> = Vec::new();
    let mut pairs: Vec<(f32, [usize; 2])> = Vec::new();
    let add = |cluster: Cluster, slots: &mut Vec<Option<Cluster>>, pairs: &mut Vec<_>| {
        let pair = |index: usize| Some((slots[index].as_ref()?.air_with(&cluster, reach)?, [index, slots.len()]));
        pairs.extend((0..slots.len()).filter_map(pair));
        slots.push(Some(cluster));
    };
    let mut count = clusters.len();
    clusters.into_iter().for_each(|cluster| add(cluster, &mut slots, &mut pairs));
    while let Some(&(air, best)) = pairs.iter().min_by(|a, b| a.0.total_cmp(&b.0))
        && (air <= slack || count > limit)
        && let [Some(a), Some(b)] = best.map(|index| slots[index].take())
    {
        pairs.retain(|(_, pair)| !pair.iter().any(|index| best.contains(index)));
        add(a.with(&b), &mut slots, &mut pairs);
        count -= 1;
    }
    slots.into_iter().flatten().collect()
}
