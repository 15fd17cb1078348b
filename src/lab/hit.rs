//! The result of a ray cast against a snapshot.

use glam::{DVec3, Vec3};

use crate::physics::BodyKind;
use crate::scene::Tag;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Hit {
    pub body: Tag,
    pub kind: BodyKind,
    pub point: DVec3,
    /// The same point in the body's frame, or in a skin as it was designed.
    pub local_point: Vec3,
    pub normal: Vec3,
    pub distance: f32,
    /// On matter: the nearest point of cloth, a soft body or a balloon, and otherwise 0.
    pub particle: Option<u32>,
    /// Whether it is grains or liquid, which a hand stirs and cannot hold.
    pub stirs: bool,
}

impl Hit {
    /// Returns a function from a distance along the ray to a hit on grains or liquid.
    pub(super) fn on_matter(body: Tag, origin: DVec3, direction: Vec3) -> impl Fn(f32) -> Self {
        move |distance| Self {
            body,
            kind: BodyKind::Dynamic,
            point: origin + (direction * distance).as_dvec3(),
            local_point: Vec3::ZERO,
            normal: Vec3::Y,
            distance,
            particle: Some(0),
            stirs: true,
        }
    }

    pub(super) fn nearest(hits: impl IntoIterator<Item = Self>) -> Option<Self> {
        hits.into_iter().min_by(|a, b| a.distance.total_cmp(&b.distance))
    }
}
