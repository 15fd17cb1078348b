//! Saving a scene. Every kind of save goes through [`format::write`], and differs only in the [`Provenance`] that it
//! passes: the text to start from, if any, and the mesh files to refer to. Other meshes are written out in full.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::error::describe;
use super::model::{MeshFile, Provenance, shape_key};
use super::{Scene, SceneError, format, import};
use crate::physics::Shape;
use crate::platform::{files, output};

impl Scene {
    /// The scene as tidy text, with one table for each thing, no defaults, and absolute paths to its mesh files.
    pub fn to_toml(&self) -> String {
        self.to_tidy_toml(|_, file| files::ARE_LASTING && file.path.to_str().is_some())
    }

    /// The same, but holding the triangles of its mesh files itself.
    pub(crate) fn to_standalone_toml(&self) -> String {
        self.to_tidy_toml(|_, _| false)
    }

    fn to_tidy_toml(&self, is_linked: impl Fn(&Shape, &MeshFile) -> bool) -> String {
        let provenance = Provenance { source: None, ..self.provenance_with(is_linked) };
        format::write(self, &provenance, Path::new("")).expect("only typed text can fail to take an edit")
    }

    /// Writes the scene to `path`. On any failure, a file already there is left as it was.
    ///
    /// The text that it was read from keeps its comments and generators, wherever the scene has not changed.
    /// It names its mesh files from the new place. If one has gone or changed, it holds their triangles itself.
    pub fn save(&self, path: &Path) -> Result<(), SceneError> {
        self.save_unless(path, &|| false).map(drop)
    }

    /// The same, but asks `is_forbidden` just before the finished text is written. Returns whether it was written.
    pub(crate) fn save_unless(&self, path: &Path, is_forbidden: &dyn Fn() -> bool) -> Result<bool, SceneError> {
        let refuse = |cause: &str| SceneError::new(&path.display().to_string(), format!("not saved: {cause}"));
        let target = output::resolve(path).ok().filter(|_| !output::is_stream(path));
        let folder = target.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
        let is_linked = |shape: &Shape, file: &MeshFile| {
            files::ARE_LASTING && format::link(&file.path, folder).is_some() && still_gives(file, shape)
        };
        let text = self.to_checked_toml(folder, is_linked).map_err(|cause| refuse(&cause))?;
        if is_forbidden() {
            return Ok(false);
        }
        output::write_atomically(path, text.as_bytes()).map(|()| true).map_err(|error| refuse(&describe(&error)))
    }

    /// The text that a save would write if no mesh file could be referred to.
    #[cfg(feature = "app")]
    pub(crate) fn to_shared_toml(&self) -> Result<String, String> {
        self.to_checked_toml(Path::new(""), |_, _| false)
    }

    fn to_checked_toml(&self, folder: &Path, is_linked: impl Fn(&Shape, &MeshFile) -> bool) -> Result<String, String> {
        let provenance = self.provenance_with(is_linked);
        let text = format::write(self, &provenance, folder).ok_or("its text cannot be edited")?;
        // A scene's fields are public and may hold anything, so only reading the text back shows that it will open.
        format::check(&text, &provenance, folder).map_err(|error| error.cause().to_owned())?;
        Ok(text)
    }

    /// Its provenance, without the mesh files that are not to be linked, and without a source text that names one.
    fn provenance_with(&self, is_linked: impl Fn(&Shape, &MeshFile) -> bool) -> Provenance {
        let named = self.provenance.source.iter().flat_map(|source| &source.named_shapes).map(|(_, shape)| shape);
        let mut pending: Vec<_> = self.shapes().chain(named).collect();
        let mut in_use = FxHashMap::default();
        while let Some(shape) = pending.pop() {
            let is_new = shape_key(shape).is_some_and(|key| in_use.insert(key, shape).is_none());
            if is_new && let Shape::Compound(compound) = shape {
                pending.extend(compound.parts().iter().map(|part| &part.shape));
            }
        }
        let mut provenance = Provenance::clone(&self.provenance);
        for (key, shape) in in_use {
            if provenance.mesh_file(shape).is_some_and(|file| !is_linked(shape, file)) {
                provenance.shapes.remove(&key);
                provenance.source = None;
            }
        }
        provenance
    }
}

/// Whether reading the file now would give `shape` again.
fn still_gives(file: &MeshFile, shape: &Shape) -> bool {
    import::read(&file.path).is_ok_and(|geometry| {
        let now = shape_key(shape).and_then(|(kind, _)| geometry.shape(kind, file.scale).ok());
        now.as_ref() == Some(shape) && geometry.local_origin(file.scale) == file.origin
    })
}
