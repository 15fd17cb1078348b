//! Checks a command's output paths before any work is done, and before any file is touched.

use std::io;
use std::path::{Path, PathBuf};

use super::Failure;
use crate::lab::Replay;
use crate::scene::error::describe;
use crate::scene::output::{self, Draft};

/// A file that a command will write, and the flag that asked for it.
pub(super) struct Output<'a> {
    flag: &'static str,
    path: &'a Path,
    is_scene: bool,
}

impl<'a> Output<'a> {
    pub fn new(flag: &'static str, path: &'a Path) -> Self {
        Self { flag, path, is_scene: false }
    }

    /// A saved scene, which may replace the scene that was read, but not a replay.
    pub fn scene(flag: &'static str, path: &'a Path) -> Self {
        Self { flag, path, is_scene: true }
    }

    fn refuse(&self, cause: &str) -> Failure {
        Failure::bad_input(format!("{} {}: {cause}", self.flag, self.path.display()))
    }

    /// Returns the resolved path, if it can be written.
    fn probe(&self) -> io::Result<PathBuf> {
        Draft::create(self.path).and_then(|_| output::resolve(self.path))
    }
}

/// Refuses an output that cannot be written, or that would overwrite `scene`, one of its `meshes` or another output.
pub(super) fn check(scene: &Path, meshes: &[PathBuf], outputs: &[Option<Output>]) -> Result<(), Failure> {
    let is_replay = Replay::is_replay(scene);
    let scene = scene.canonicalize().ok();
    let mut claimed: Vec<(&str, PathBuf)> = Vec::new();
    for output in outputs.iter().flatten().filter(|output| !output::is_stream(output.path)) {
        let target = output.probe().map_err(|error| output.refuse(&describe(&error)))?;
        if (is_replay || !output.is_scene) && scene.as_ref().is_some_and(|scene| same_file(scene, &target)) {
            let input = if is_replay { "replay" } else { "scene file" };
            return Err(output.refuse(&format!("this would overwrite the {input}")));
        }
        if meshes.iter().any(|mesh| same_file(mesh, &target)) {
            return Err(output.refuse("this would overwrite one of the scene's mesh files"));
        }
        if let Some((flag, _)) = claimed.iter().find(|(_, other)| same_file(other, &target)) {
            return Err(output.refuse(&format!("{flag} writes to the same file")));
        }
        claimed.push((output.flag, target));
    }
    Ok(())
}

/// Both paths are resolved, so only hard links are left to tell.
fn same_file(a: &Path, b: &Path) -> bool {
    #[cfg(unix)]
    if let (Ok(a), Ok(b)) = (a.metadata(), b.metadata()) {
        use std::os::unix::fs::MetadataExt;
        return (a.dev(), a.ino()) == (b.dev(), b.ino());
    }
    a == b
}
