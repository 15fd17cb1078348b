//! The state of reading one scene's shapes, so that each file is read once and equal shapes share their data.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::physics::Shape;
use crate::scene::format::syntax::Result;
use crate::scene::import::Geometry;
use crate::scene::model::{Provenance, ShapeCache, ShapeSource, shape_key};

#[derive(Default)]
pub struct ShapeReader {
    /// What a `file` is relative to.
    pub folder: PathBuf,
    /// The entries of `[shapes]`, and the index of each name among them.
    pub named: Vec<(String, Shape)>,
    pub indices: FxHashMap<String, usize>,
    pub files: FxHashMap<PathBuf, Geometry>,
    pub cache: ShapeCache,
    /// The triangles or vertices of every mesh and hull so far.
    pub used: usize,
    pub provenance: Provenance,
}

impl ShapeReader {
    /// The shapes that `known` has are not made again.
    pub fn new(folder: &Path, known: &Provenance) -> Self {
        let cache = known.source.as_ref().map(|source| source.cache.clone()).unwrap_or_default();
        Self { folder: folder.to_owned(), cache, provenance: known.clone(), ..Self::default() }
    }

    /// The shape that was made under `key` before, or else the one that `make` gives.
    pub fn cached(&mut self, key: Vec<u8>, make: impl FnOnce(&mut Self) -> Result<Shape>) -> Result<Shape> {
        match self.cache.get(&key) {
            Some(shape) => Ok(shape.clone()),
            None => make(self).inspect(|shape| _ = self.cache.insert(key, shape.clone())),
        }
    }

    pub fn with_source(&mut self, shape: Shape, source: ShapeSource) -> Shape {
        self.provenance.shapes.extend(shape_key(&shape).map(|key| (key, source)));
        shape
    }
}
