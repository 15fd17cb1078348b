//! Writing a scene to a file that is known to open again.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::format::{self, Care};
use super::origins::{Links, Origin, identity};
use super::{Scene, SceneError, file, output};
use crate::physics::Shape;

impl Scene {
    /// The scene as tidy text, with one table for each thing, no defaults, and absolute paths to its mesh files.
    pub fn to_toml(&self) -> String {
        format::write(&self.as_filed(Links::Absolute), Links::Absolute)
    }

    /// The same, but holding the triangles of its mesh files itself.
    pub(crate) fn to_standalone_toml(&self) -> String {
        format::write(self, Links::None)
    }

    /// Writes the scene to `path`. On any failure, a file already there is left as it was.
    ///
    /// The text that it was read from keeps its comments and generators, wherever the scene has not changed.
    /// It names its mesh files from the new place. If one has gone or changed, it holds their triangles itself.
    pub fn save(&self, path: &Path) -> Result<(), SceneError> {
        self.save_unless(path, &|| false).map(drop)
    }

    /// The same, but `is_forbidden` is asked once the text is made, just before it is written. Returns whether it was.
    pub(crate) fn save_unless(&self, path: &Path, is_forbidden: &dyn Fn() -> bool) -> Result<bool, SceneError> {
        let label = path.display().to_string();
        let refuse = |cause: String| SceneError::new(&label, format!("not saved: {cause}"));
        let target = output::resolve(path).ok().filter(|_| !output::is_stream(path));
        let text = self
            .text_for(target.as_deref().and_then(Path::parent))
            .map_err(|error| refuse(error.cause().to_owned()))?;
        if is_forbidden() {
            return Ok(false);
        }
        output::write_atomically(path, text.as_bytes()).map(|()| true).map_err(|error| refuse(file::describe(&error)))
    }

    /// The fields are public and may hold anything, so each way of writing them is tried by reading it back.
    fn text_for(&self, folder: Option<&Path>) -> Result<String, SceneError> {
        let links = folder.map_or(Links::Absolute, Links::Relative);
        let reopen = |text: &str| Self::parse_as_filed(text, "", folder.unwrap_or(Path::new("")));
        let filed = self.as_filed(links);
        let revise = |care| format::revise(&filed, self.origins.source.as_ref()?, links, care);
        let is_whole = |text: &String| reopen(text).is_ok_and(|reopened| filed.is_same_as(reopened));
        if let Some(text) = [Care::Keys, Care::Tables].into_iter().filter_map(revise).find(is_whole) {
            return Ok(text);
        }
        let text = format::write(&filed, links);
        match reopen(&text) {
            Ok(reopened) if self.has_same_shapes(&reopened, |shape| self.is_from_file(shape)) => Ok(text),
            Err(error) if self.mesh_files().is_empty() => Err(error),
            _ => {
                let text = self.to_standalone_toml();
                reopen(&text).map(|_| text)
            }
        }
    }

    /// As `==`, but a mesh that many bodies share is compared once.
    fn is_same_as(&self, mut other: Self) -> bool {
        if !self.has_same_shapes(&other, |_| true) {
            return false;
        }
        for (theirs, ours) in other.bodies.iter_mut().zip(&self.bodies) {
            theirs.def.shape.clone_from(&ours.def.shape);
        }
        *self == other
    }

    fn is_from_file(&self, shape: &Shape) -> bool {
        matches!(identity(shape).and_then(|identity| self.origins.shapes.get(&identity)), Some(Origin::File { .. }))
    }

    /// Whether each shape for which `matters` holds is the same in `other`.
    fn has_same_shapes(&self, other: &Self, matters: impl Fn(&Shape) -> bool) -> bool {
        let mut seen = FxHashSet::default();
        let mut pairs: Vec<_> = self.shapes().zip(other.shapes()).collect();
        while let Some((ours, theirs)) = pairs.pop() {
            if identity(ours).zip(identity(theirs)).is_some_and(|pair| !seen.insert(pair)) {
                continue;
            }
            if matters(ours) && ours != theirs {
                return false;
            }
            if let (Shape::Compound(ours), Shape::Compound(theirs)) = (ours, theirs) {
                pairs.extend(ours.parts().iter().zip(theirs.parts()).map(|(a, b)| (&a.shape, &b.shape)));
            }
        }
        true
    }
}
