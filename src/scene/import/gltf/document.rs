//! The parts of a glTF document that give its meshes their shapes and places. The rest is not checked.

use std::collections::BTreeMap;

use glam::{DAffine3, DMat4, DQuat, DVec3};
use serde::de::IgnoredAny;
use serde_derive::Deserialize;

use crate::scene::error::quote;
use crate::scene::import::file::Result;

/// How many characters of a parser's message are repeated. It may quote the file.
const MESSAGE_LENGTH: usize = 200;
/// The extensions that change geometry, and are followed.
const FOLLOWED: [&str; 6] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "KHR_draco_mesh_compression",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
];
/// An extension is named for its vendor and then its subject. These subjects leave geometry as it is.
const OTHER_SUBJECTS: &str = "animation audio blend camera environment features hoverability image implicit \
    interactivity light lights lod material materials metadata packing physics selectability techniques texture xmp";

/// Accessors, by what they hold.
pub(super) type Attributes = BTreeMap<String, usize>;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Document {
    extensions_required: Vec<String>,
    pub scene: Option<usize>,
    pub scenes: Vec<Scene>,
    pub nodes: Vec<Node>,
    pub meshes: Vec<Mesh>,
    pub skins: Vec<Skin>,
    pub accessors: Vec<Accessor>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Scene {
    pub nodes: Vec<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Node {
    pub children: Vec<usize>,
    pub mesh: Option<usize>,
    pub skin: Option<usize>,
    /// These override the weights of its mesh's morph targets.
    pub weights: Option<Vec<f64>>,
    pub matrix: Option<[f64; 16]>,
    pub translation: [f64; 3],
    pub rotation: Option<[f64; 4]>,
    pub scale: Option<[f64; 3]>,
    pub extensions: Extensions,
}

#[derive(Default, Deserialize)]
pub(super) struct Extensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    instancing: Option<Instancing>,
    #[serde(rename = "KHR_node_visibility")]
    visibility: Option<Visibility>,
    #[serde(rename = "KHR_draco_mesh_compression")]
    pub draco: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Instancing {
    attributes: Attributes,
}

#[derive(Deserialize)]
struct Visibility {
    visible: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Mesh {
    pub primitives: Vec<Primitive>,
    pub weights: Vec<f64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Primitive {
    pub attributes: Attributes,
    pub indices: Option<usize>,
    pub mode: Option<u32>,
    pub material: serde_json::Value,
    pub targets: Vec<Attributes>,
    pub extensions: Extensions,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Skin {
    pub joints: Vec<usize>,
    pub inverse_bind_matrices: Option<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Accessor {
    pub count: u64,
    pub buffer_view: Option<IgnoredAny>,
    pub sparse: Option<IgnoredAny>,
}

impl Document {
    pub fn parse(json: &[u8]) -> Result<Self> {
        let document: Self = serde_json::from_slice(json).map_err(|error| {
            let fault = if error.is_eof() { "the file is cut short" } else { "this is not valid glTF" };
            format!("{fault}: {}", truncated(error))
        })?;
        let is_harmless = |word: &str| OTHER_SUBJECTS.split(' ').any(|subject| subject == word);
        let is_known = |name: &str| FOLLOWED.contains(&name) || name.split('_').skip(1).any(is_harmless);
        if let Some(name) = document.extensions_required.iter().find(|name| !is_known(name)) {
            let advice = "which may change its shape; export it without that";
            return Err(format!("the file needs the extension {}, {advice}", quote(name)));
        }
        Ok(document)
    }
}

impl Node {
    /// The transform from its own frame to its parent's.
    pub fn transform(&self) -> DAffine3 {
        match &self.matrix {
            Some(matrix) => DAffine3::from_mat4(DMat4::from_cols_array(matrix)),
            None => compose(self.translation, self.rotation, self.scale),
        }
    }

    pub fn is_visible(&self) -> bool {
        self.extensions.visibility.as_ref().and_then(|visibility| visibility.visible).unwrap_or(true)
    }

    /// The accessors that place copies of its mesh, if it has any.
    pub fn instances(&self) -> Option<&Attributes> {
        self.extensions.instancing.as_ref().map(|instancing| &instancing.attributes)
    }
}

/// The transform T R S, which scales, then rotates, then translates.
pub(super) fn compose(translation: [f64; 3], rotation: Option<[f64; 4]>, scale: Option<[f64; 3]>) -> DAffine3 {
    let rotation = rotation.map_or(DQuat::IDENTITY, |rotation| DQuat::from_array(rotation).normalize());
    DAffine3::from_scale_rotation_translation(scale.map_or(DVec3::ONE, DVec3::from), rotation, translation.into())
}

pub(super) fn get<'a, T>(list: &'a [T], index: usize, what: &str) -> Result<&'a T> {
    list.get(index).ok_or_else(|| format!("an index is out of range: there is no {what} {index}"))
}

pub(super) fn truncated(message: impl std::fmt::Display) -> String {
    message.to_string().chars().take(MESSAGE_LENGTH).collect()
}
