//! Where a scene's text, meshes and hulls came from, so that a save can keep the one and name the others.

use std::fmt;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use glam::DVec3;
use rustc_hash::FxHashMap;

use crate::physics::Shape;

/// The same for every clone of one mesh, hull or compound.
pub(super) type Identity = (&'static str, u64);

pub(super) fn identity(shape: &Shape) -> Option<Identity> {
    match shape {
        Shape::Hull(hull) => Some(("hull", hull.key())),
        Shape::Mesh(mesh) => Some(("mesh", mesh.key())),
        Shape::Compound(compound) => Some(("compound", compound.key())),
        _ => None,
    }
}

#[derive(Clone)]
pub(super) enum Origin {
    /// A mesh file, by its absolute path, and the point of it that the shape is measured from.
    File { path: PathBuf, scale: DVec3, datum: DVec3 },
    /// The table that makes the shape again.
    Table(Arc<str>),
}

/// It makes no difference to what a scene is, so any two are equal.
#[derive(Clone, Default)]
pub(crate) struct Origins {
    pub(super) shapes: FxHashMap<Identity, Origin>,
    /// Every file that was read for a shape.
    pub files: Vec<PathBuf>,
    pub(super) source: Option<Source>,
}

/// Shapes, under bytes that hold everything that each was made from.
pub(super) type Made = FxHashMap<Vec<u8>, (Shape, Option<Origin>)>;

/// The text that a scene was read from.
#[derive(Clone)]
pub(super) struct Source {
    /// With `\n` ending every line.
    pub text: String,
    pub has_crlf: bool,
    /// What its paths are relative to, as an absolute path.
    pub folder: PathBuf,
    /// So that reading it again gives the very same shapes, and opens no file.
    pub made: Made,
}

impl Origins {
    /// The [datum](super::datum) of a shape that has one, if these links name its file.
    pub(super) fn datum(&self, shape: &Shape, links: Links) -> Option<DVec3> {
        match self.shapes.get(&identity(shape)?)? {
            Origin::File { path, datum, .. } if *datum != DVec3::ZERO => links.spell(path).map(|_| *datum),
            _ => None,
        }
    }
}

impl PartialEq for Origins {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for Origins {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.files.fmt(formatter)
    }
}

/// How a saved scene refers to its mesh files.
#[derive(Clone, Copy)]
pub(super) enum Links<'a> {
    Absolute,
    /// From this absolute folder.
    Relative(&'a Path),
    /// Not at all: it holds their vertices and triangles itself.
    None,
}

impl Links<'_> {
    /// `None` if the file is not to be named, or its path is not text.
    pub fn spell(self, path: &Path) -> Option<String> {
        let folder = match self {
            Self::None => return None,
            Self::Absolute => Path::new(""),
            Self::Relative(folder) => folder,
        };
        let shared: Vec<_> = path.components().zip(folder.components()).take_while(|(a, b)| a == b).collect();
        // Folders with only the root in common will not be moved together.
        if !shared.iter().any(|(part, _)| matches!(part, Component::Normal(_))) {
            return path.to_str().map(str::to_owned);
        }
        let up = folder.components().skip(shared.len()).map(|_| Some(".."));
        let down = path.components().skip(shared.len()).map(|part| part.as_os_str().to_str());
        Some(up.chain(down).collect::<Option<Vec<_>>>()?.join("/"))
    }
}
