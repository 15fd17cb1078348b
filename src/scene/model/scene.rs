//! A whole scene as plain data, and groups of things that come into a world together.

use std::path::PathBuf;
use std::sync::Arc;

use glam::DVec3;

use super::{Instruments, Lesson, Provenance, SceneBody, SceneField, SceneJoint, SceneMatter, Surroundings, Variant};
use crate::physics::{Error, Settings, Shape};

/// What a scene file describes, with its generators expanded.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Scene {
    /// Its title, which may be empty.
    pub name: String,
    /// A sentence or two about it, which may be empty.
    pub description: String,
    /// Its sky, its light and the look of its floor.
    pub surroundings: Surroundings,
    /// The `[world]` table.
    pub settings: Settings,
    /// What the lab runs side by side, or none for one world with `settings`.
    pub variants: Vec<Variant>,
    /// What it teaches, if it is a lesson.
    pub lesson: Option<Lesson>,
    /// Where to look from, or `None` to frame the bodies.
    pub camera: Option<View>,
    /// The bodies, in the file's order.
    pub bodies: Vec<SceneBody>,
    /// The joints, in the file's order.
    pub joints: Vec<SceneJoint>,
    /// Cloth, soft bodies, particles and liquid, in the file's order.
    pub matter: Vec<SceneMatter>,
    /// Force fields and drains, in the file's order.
    pub fields: Vec<SceneField>,
    /// Probes, graphs, sliders and results.
    pub instruments: Instruments,
    pub(crate) provenance: Arc<Provenance>,
}

/// Where a camera stands and what it looks at.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct View {
    /// The eye, in metres.
    pub position: DVec3,
    /// The point in the middle of the picture, in metres.
    pub target: DVec3,
    /// The vertical field of view, in degrees.
    pub fov: f32,
    /// Whether the picture has no perspective. It then spans what `fov` does at the target.
    pub orthographic: bool,
}

impl Default for View {
    fn default() -> Self {
        Self { position: DVec3::new(8.0, 6.0, 12.0), target: DVec3::new(0.0, 1.0, 0.0), fov: 45.0, orthographic: false }
    }
}

impl Scene {
    /// The files that its meshes and their textures were read from.
    pub fn mesh_files(&self) -> &[PathBuf] {
        &self.provenance.files
    }

    pub(crate) fn shapes(&self) -> impl Iterator<Item = &Shape> {
        self.bodies.iter().map(|body| &body.def.shape).chain(self.matter.iter().filter_map(SceneMatter::shape))
    }
}

impl From<Scene> for Group {
    fn from(Scene { bodies, joints, matter, fields, .. }: Scene) -> Self {
        Self { bodies, joints, matter, fields }
    }
}

impl From<Group> for Scene {
    fn from(Group { bodies, joints, matter, fields }: Group) -> Self {
        Self { bodies, joints, matter, fields, ..Self::default() }
    }
}

/// Bodies, matter and fields. Joints and pins refer to bodies by their indices in `bodies`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Group {
    /// The bodies.
    pub bodies: Vec<SceneBody>,
    /// The joints.
    pub joints: Vec<SceneJoint>,
    /// Cloth, soft bodies, particles and liquid.
    pub matter: Vec<SceneMatter>,
    /// Force fields and drains.
    pub fields: Vec<SceneField>,
}

impl Group {
    pub(crate) fn validate(&self) -> Result<(), Error> {
        self.bodies.iter().try_for_each(|body| body.def.validate())?;
        self.joints.iter().try_for_each(|joint| joint.validate(self.bodies.len()))?;
        self.matter.iter().try_for_each(|matter| matter.def.validate())?;
        self.fields.iter().try_for_each(|field| field.def.validate())
    }
}

impl From<Vec<SceneBody>> for Group {
    fn from(bodies: Vec<SceneBody>) -> Self {
        Self { bodies, ..Self::default() }
    }
}

impl From<SceneMatter> for Group {
    fn from(matter: SceneMatter) -> Self {
        Self { matter: vec![matter], ..Self::default() }
    }
}

impl From<SceneField> for Group {
    fn from(field: SceneField) -> Self {
        Self { fields: vec![field], ..Self::default() }
    }
}
