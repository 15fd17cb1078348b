//! What a loaded contact leaves to the one that is found in its place. Without it, a load would creep at each search.

use glam::Vec3A;

use crate::physics::math::Portable;

/// The points or the spot on our side, and the body or the set on the other.
pub(super) type GripKey = [u32; 4];

#[derive(Clone, Copy)]
pub(crate) struct Grip {
    pub(super) key: GripKey,
    pub(super) normal: Vec3A,
    /// The slip that friction held, and the penetration that was resisted.
    pub(super) slip: Vec3A,
    pub(super) depth: f32,
}

/// Two planes count as one if the cosine between their normals is above this.
pub(super) const SAME_SIDE: f32 = 0.7;

impl Grip {
    pub(super) fn sort(grips: &mut [Self]) {
        grips.sort_by_key(|grip| grip.key);
    }

    /// The one whose plane is most like this. `grips` must be sorted.
    pub(super) fn find(grips: &[Self], key: GripKey, normal: Vec3A) -> Option<&Self> {
        let alike = grips[grips.partition_point(|grip| grip.key < key)..].iter().take_while(|grip| grip.key == key);
        let cosine = |grip: &Self| grip.normal.dot(normal);
        alike.filter(|grip| cosine(grip) > SAME_SIDE).max_by(|a, b| cosine(a).order(&cosine(b)))
    }
}
