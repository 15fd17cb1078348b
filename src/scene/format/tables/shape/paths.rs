//! The paths by which a scene file refers to its mesh files.

use std::path::{Component, Path, PathBuf};

use crate::platform::files;

/// The file that a scene in `folder` calls `name`: as messages show it, and by its absolute path.
pub fn locate(folder: &Path, name: &str) -> (PathBuf, PathBuf) {
    // A scene written on Windows opens everywhere.
    let as_typed = folder.join(name);
    let shown = if files::exists(&as_typed) { as_typed } else { folder.join(name.replace('\\', "/")) };
    let path = absolute(&shown);
    (shown, path)
}

/// Only the folder's links are followed: the name tells the format, and may be a link to a file with none.
fn absolute(path: &Path) -> PathBuf {
    let folder = files::absolute(path).ok().and_then(|path| files::canonicalize(path.parent()?).ok());
    folder.zip(path.file_name()).map_or_else(|| path.to_owned(), |(folder, name)| folder.join(name))
}

/// How a scene in the absolute `folder` refers to `path`, unless that is not text. An empty folder gives it whole.
pub fn link(path: &Path, folder: &Path) -> Option<String> {
    let shared: Vec<_> = path.components().zip(folder.components()).take_while(|(a, b)| a == b).collect();
    // Folders with only the root in common will not be moved together.
    if !shared.iter().any(|(part, _)| matches!(part, Component::Normal(_))) {
        return path.to_str().map(str::to_owned);
    }
    let up = folder.components().skip(shared.len()).map(|_| Some(".."));
    let down = path.components().skip(shared.len()).map(|part| part.as_os_str().to_str());
    Some(up.chain(down).collect::<Option<Vec<_>>>()?.join("/"))
}
