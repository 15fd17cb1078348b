//! The parts that the user has saved. Each is a scene file in one folder.

use std::path::PathBuf;

use super::{file_stem, write_bytes};
use crate::app::editor::Blueprint;
use crate::platform::files;
use crate::scene::Scene;
use crate::scene::error::describe;
use crate::scene::fingerprint::numbered;

#[derive(Default)]
pub struct Shelf {
    folder: Option<PathBuf>,
}

impl Shelf {
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self { folder }
    }

    pub fn names(&self) -> Vec<String> {
        let paths = self.folder.iter().flat_map(|folder| files::list(folder));
        let scenes = paths.filter(|path| path.extension().is_some_and(|extension| extension == "toml"));
        let mut names: Vec<_> = scenes.filter_map(|path| Some(path.file_stem()?.to_str()?.to_owned())).collect();
        names.sort();
        names
    }

    fn path(&self, name: &str) -> Result<PathBuf, String> {
        Ok(self.folder.as_ref().ok_or("There is no folder to keep parts in")?.join(format!("{name}.toml")))
    }

    pub fn load(&self, name: &str) -> Result<Blueprint, String> {
        let path = self.path(name)?;
        let scene = Scene::load(&path).map_err(|error| error.to_string())?;
        Blueprint::new(scene.into()).ok_or_else(|| format!("{} has no body, so it is not a part", path.display()))
    }

    /// It replaces no other, and returns the file that it has made.
    pub fn keep(&self, name: &str, text: String) -> Result<PathBuf, String> {
        let path = numbered(&self.path(&file_stem(name, "part"))?);
        let unmade = |error| format!("{} cannot be saved: {}", path.display(), describe(&error));
        self.folder.iter().try_for_each(files::create_dir_all).map_err(unmade)?;
        write_bytes(&path, Ok::<_, String>(text.into_bytes())).map_err(|error| error.to_string())?;
        Ok(path)
    }
}
