//! Where a scene's text and shapes came from, so that a save can keep the text and refer to the mesh files.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use glam::DVec3;
use rustc_hash::FxHashMap;

use crate::physics::Shape;

/// A mesh's, hull's or compound's type and a number that all its clones share.
pub type ShapeKey = (&'static str, u64);

pub fn shape_key(shape: &Shape) -> Option<ShapeKey> {
    match shape {
        Shape::Hull(hull) => Some(("hull", hull.key())),
        Shape::Mesh(mesh) => Some(("mesh", mesh.key())),
        Shape::Compound(compound) => Some(("compound", compound.key())),
        _ => None,
    }
}

/// Shapes, keyed by bytes that hold everything that each was made from.
pub type ShapeCache = FxHashMap<Vec<u8>, Shape>;

#[derive(Clone)]
pub enum ShapeSource {
    File(MeshFile),
    /// The inline table that generates the shape.
    Table(Arc<str>),
}

#[derive(Clone)]
pub struct MeshFile {
    /// The path is absolute.
    pub path: PathBuf,
    pub scale: DVec3,
    /// The shape's [local origin](super::local_origin), in the scaled file's coordinates.
    pub origin: DVec3,
}

/// The text that a scene was read from.
#[derive(Default)]
pub struct SourceText {
    /// Every line ends with `\n`.
    pub text: String,
    pub has_crlf: bool,
    /// The absolute folder that its paths are relative to.
    pub folder: PathBuf,
    pub named_shapes: Vec<(String, Shape)>,
    /// With this, reading the text again gives the very same shapes and opens no file.
    pub cache: ShapeCache,
}

/// It makes no difference to what a scene is, so any two are equal.
#[derive(Clone, Default)]
pub struct Provenance {
    pub shapes: FxHashMap<ShapeKey, ShapeSource>,
    /// Every file that was read for a shape.
    pub files: Vec<PathBuf>,
    pub source: Option<Arc<SourceText>>,
    /// What was changed because the text is of an older version, and the textures that could not be read.
    pub notices: Vec<String>,
}

impl Provenance {
    pub fn mesh_file(&self, shape: &Shape) -> Option<&MeshFile> {
        if let ShapeSource::File(file) = self.shapes.get(&shape_key(shape)?)? { Some(file) } else { None }
    }

    /// The [local origin](super::local_origin) of a shape that is not measured from its file's own.
    pub fn local_origin(&self, shape: &Shape) -> Option<DVec3> {
        self.mesh_file(shape).map(|file| file.origin).filter(|origin| *origin != DVec3::ZERO)
    }
}

impl PartialEq for Provenance {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for Provenance {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.files.fmt(formatter)
    }
}
