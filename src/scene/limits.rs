//! How much a scene may hold. A file and a running stage are held to the same limits, so what runs can be saved.

use rustc_hash::FxHashSet;

use super::SceneError;
use crate::physics::{Liquid, Shape, Substance};

/// The most bodies, generated ones included.
pub(crate) const MAX_BODIES: u64 = 200_000;
/// The most joints: five for each body.
pub(super) const MAX_JOINTS: usize = 5 * MAX_BODIES as usize;
/// The most triangles, and the most vertices, in all the different meshes of a scene.
pub(super) const MAX_TRIANGLES: usize = 10_000_000;
/// The most points of each [class](point_class) of matter.
pub(super) const MAX_POINTS: [(usize, &str); 3] = [
    (1_000_000, "points of cloth, soft bodies and balloons"),
    (4_000_000, "particles and grains"),
    (Liquid::MAX_COUNT, "particles of liquid"),
];

/// The largest scene file. It holds all of the above at once: a body takes up to 700 bytes, a joint 800,
/// a triangle and a vertex 80, and a point 140.
pub(crate) const MAX_FILE_BYTES: u64 = 3 << 30;

pub(super) fn check_file_size(bytes: u64, label: &str) -> Result<(), SceneError> {
    let cause = || format!("the file is over the limit of {} GiB for a scene", MAX_FILE_BYTES >> 30);
    if bytes > MAX_FILE_BYTES { Err(SceneError::new(label, cause())) } else { Ok(()) }
}

/// The index in [`MAX_POINTS`] that a substance counts against.
pub(super) fn point_class(substance: &Substance) -> usize {
    usize::from(substance.is_loose()) + usize::from(matches!(substance, Substance::Liquid(_)))
}

pub(super) fn over_limit(limit: impl std::fmt::Display, what: &str) -> String {
    format!("this takes the scene past the limit of {limit} {what}")
}

/// Counts things against the limits.
#[derive(Default)]
pub(super) struct Usage {
    pub bodies: usize,
    pub joints: usize,
    points: [usize; MAX_POINTS.len()],
    pub meshes: FxHashSet<u64>,
    triangles: usize,
}

impl Usage {
    /// `substance` must be valid.
    pub fn add_matter(&mut self, substance: &Substance) {
        self.points[point_class(substance)] += substance.capacity();
        if let Substance::SoftBody(body) = substance {
            self.add_shape(&body.shape);
        }
    }

    pub fn add_shape(&mut self, shape: &Shape) {
        if let Shape::Mesh(mesh) = shape
            && self.meshes.insert(mesh.key())
        {
            self.triangles += mesh.triangles().len();
        }
    }

    /// The first limit that is exceeded, and what it counts.
    pub fn excess(&self) -> Option<(usize, &'static str)> {
        let counts = [self.bodies, self.joints, self.triangles].into_iter().chain(self.points);
        let limits = [(MAX_BODIES as usize, "bodies"), (MAX_JOINTS, "joints"), (MAX_TRIANGLES, "different triangles")];
        let mut limited = counts.zip(limits.into_iter().chain(MAX_POINTS));
        limited.find(|(count, (limit, _))| count > limit).map(|(_, limit)| limit)
    }
}
