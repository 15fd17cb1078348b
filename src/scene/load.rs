//! Reading a scene from a file.

use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use super::error::{self, nearest};
use super::limits::{MAX_FILE_BYTES, check_file_size};
use super::{Scene, SceneError, builtin, format, link, text};
use crate::platform::files;

/// How many bytes of a file are read first, to see whether it can be a scene at all.
const HEAD_BYTES: u64 = 1 << 20;

impl Scene {
    /// Loads the file at `path` or, if there is no such file, the built-in scene of that name or the scene in
    /// that link.
    pub fn load(path: &Path) -> Result<Self, SceneError> {
        let label = path.display().to_string();
        match builtin::find(&label) {
            _ if link::is_link(&label) => link::read(&label),
            Some(builtin) if !files::is_file(path) => builtin.scene(),
            _ => format::read(&text::decode(&read_bytes(path, &label)?, &label)?, &label, &folder_of(path)),
        }
    }
}

fn read_bytes(path: &Path, label: &str) -> Result<Vec<u8>, SceneError> {
    let unreadable = |error: io::Error| match error.kind() {
        ErrorKind::NotFound => SceneError::new(label, explain_missing(path)),
        _ => SceneError::new(label, error::unreadable(error)),
    };
    let metadata = files::metadata(path).map_err(unreadable)?;
    if metadata.is_dir() {
        return Err(SceneError::new(label, "this is a folder, not a scene file"));
    }
    check_file_size(metadata.len(), label)?;
    // A pipe has no length to check beforehand.
    let mut file = files::open(path).map_err(unreadable)?.take(MAX_FILE_BYTES + 1);
    let mut bytes = Vec::new();
    file.by_ref().take(HEAD_BYTES).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 == HEAD_BYTES {
        check_head(&bytes, label)?;
    }
    bytes.try_reserve_exact(metadata.len() as usize).map_err(|error| unreadable(error.into()))?;
    file.read_to_end(&mut bytes).map_err(unreadable)?;
    check_file_size(bytes.len() as u64, label).map(|()| bytes)
}

/// Refuses a large file of some other kind before the rest of it is read.
fn check_head(head: &[u8], label: &str) -> Result<(), SceneError> {
    let (head, is_malformed) = text::decode_lossy(head);
    // The head may end in the middle of a character, and of a line.
    let head = head.trim_end_matches(char::REPLACEMENT_CHARACTER);
    text::check(head, is_malformed, label)?;
    format::check_start(text::normalize(head).rsplit_once('\n').map_or("", |(lines, _)| lines), label)
}

/// What the paths in a scene file are relative to: the folder that it is really in, or for a pipe the current one.
fn folder_of(path: &Path) -> PathBuf {
    let real = if path.is_symlink() { files::canonicalize(path).ok() } else { Some(path.to_owned()) };
    real.filter(|real| files::is_file(real)).and_then(|real| real.parent().map(Path::to_owned)).unwrap_or_default()
}

fn explain_missing(path: &Path) -> String {
    let with_extension = path.with_extension("toml");
    let name = path.to_string_lossy();
    if files::is_file(&with_extension) {
        format!("no such file; did you mean `{}`?", with_extension.display())
    } else if name.contains(['/', '\\']) {
        "no such file".to_owned()
    } else if let Some(near) = nearest(&name, builtin::ALL.iter().map(|scene| scene.name)) {
        format!("no such file or built-in scene; did you mean `{near}`?")
    } else {
        "no such file or built-in scene; `topple scenes` lists the built-in ones".to_owned()
    }
}
