//! Meshes and hulls that lie far from the origins of their files, as survey data does.
//!
//! A shape's coordinates are `f32`, so such a shape is measured from a nearby point, its local origin. A scene file
//! gives the position of the mesh file's origin, and a [`Scene`] holds that of the local origin:
//!
//! p_scene = p_file + R o, where R is the body's rotation and o is the local origin in the mesh file.

use std::borrow::Cow;

use glam::{DVec3, Quat};

use super::{Provenance, Scene};
use crate::physics::math::Portable;

/// R o.
pub fn offset(origin: DVec3, rotation: Quat) -> DVec3 {
    rotation.as_dquat().normalize() * origin
}

/// `position - offset`, rounded to micrometres if adding the offset to that gives `position` again.
pub fn subtract(position: DVec3, offset: DVec3) -> DVec3 {
    Some(rounded(position - offset, 6)).filter(|round| round + offset == position).unwrap_or(position - offset)
}

/// Adding 0 turns -0 into 0.
pub fn rounded(vector: DVec3, decimals: i32) -> DVec3 {
    let scale = 10f64.libm_pow(decimals.into());
    (vector * scale).round() / scale + 0.0
}

impl Scene {
    /// Converts positions from p_file to p_scene.
    pub(crate) fn move_to_local_origins(&mut self) {
        self.shift(&self.provenance.clone(), |position, offset| position + offset);
    }

    /// The scene with p_file in place of p_scene, for a file that refers to the mesh files of `provenance`.
    pub(crate) fn in_file_coordinates(&self, provenance: &Provenance) -> Cow<'_, Self> {
        let mut scene = Cow::Borrowed(self);
        if self.shapes().any(|shape| provenance.local_origin(shape).is_some()) {
            scene.to_mut().shift(provenance, subtract);
        }
        scene
    }

    fn shift(&mut self, provenance: &Provenance, add: fn(DVec3, DVec3) -> DVec3) {
        for def in self.bodies.iter_mut().map(|body| &mut body.def) {
            if let Some(origin) = provenance.local_origin(&def.shape) {
                def.position = add(def.position, offset(origin, def.rotation));
            }
        }
        for def in self.joints.iter_mut().map(|joint| &mut joint.def) {
            for (body, frame) in [(def.base, &mut def.base_frame), (Some(def.body), &mut def.body_frame)] {
                if let Some(origin) = body.and_then(|body| provenance.local_origin(&self.bodies.get(body)?.def.shape)) {
                    frame.position = add(frame.position, -origin);
                }
            }
        }
        for matter in &mut self.matter {
            if let Some(origin) = matter.shape().and_then(|shape| provenance.local_origin(shape)) {
                matter.def.position = add(matter.def.position, offset(origin, matter.def.rotation));
            }
        }
    }
}
