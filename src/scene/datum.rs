//! Meshes and hulls from files that lie far from their origins, such as those in survey coordinates.
//!
//! A shape's coordinates are `f32`, so such a one is measured from a nearby point of its file, its *datum*.
//! A scene file still places the file's own origin. These are the ways from the one to the other.

use std::borrow::Cow;

use glam::{DVec3, Quat};

use super::Scene;
use super::format::rotation::rounded;
use super::origins::Links;
use crate::physics::Shape;

/// From the file's origin to the datum, in the axes that a shape has been turned in.
pub(super) fn offset(datum: DVec3, rotation: Quat) -> DVec3 {
    rotation.as_dquat().normalize() * datum
}

/// `position - offset`, in few digits if they come back to the same place.
pub(super) fn without(position: DVec3, offset: DVec3) -> DVec3 {
    Some(rounded(position - offset, 6)).filter(|round| round + offset == position).unwrap_or(position - offset)
}

impl Scene {
    /// Turns a scene as its file has it into one that places its shapes' datums.
    pub(super) fn place_datums(&mut self) {
        self.shift(Links::Absolute, |position, offset| position + offset);
    }

    /// The scene as a file with these links would have it.
    pub(super) fn as_filed(&self, links: Links) -> Cow<'_, Self> {
        let mut filed = Cow::Borrowed(self);
        if self.shapes().any(|shape| self.origins.datum(shape, links).is_some()) {
            filed.to_mut().shift(links, without);
        }
        filed
    }

    fn shift(&mut self, links: Links, add: fn(DVec3, DVec3) -> DVec3) {
        let datum = |shape: &Shape| self.origins.datum(shape, links);
        for def in self.bodies.iter_mut().map(|body| &mut body.def) {
            if let Some(datum) = datum(&def.shape) {
                def.position = add(def.position, offset(datum, def.rotation));
            }
        }
        for def in self.joints.iter_mut().map(|joint| &mut joint.def) {
            for (body, frame) in [(def.base, &mut def.base_frame), (Some(def.body), &mut def.body_frame)] {
                if let Some(datum) = body.and_then(|body| datum(&self.bodies.get(body)?.def.shape)) {
                    frame.position = add(frame.position, -datum);
                }
            }
        }
        for matter in &mut self.matter {
            if let Some(datum) = matter.shape().and_then(datum) {
                matter.def.position = add(matter.def.position, offset(datum, matter.def.rotation));
            }
        }
    }
}
