//! The files that `web/page/files.js` holds. A page is handed files with no folders, so only Topple's own have a path.

use std::io::{self, Cursor, ErrorKind};
use std::path::{Path, PathBuf};

use wasm_bindgen::prelude::*;
use web_time::{SystemTime, UNIX_EPOCH};

pub const ARE_LASTING: bool = false;
pub const SAVED_BY: &str = "name";
pub const OPENED_BY: &str = "a link";
/// As in the script.
const HOME: &str = "/topple";

mod script {
    use super::*;

    #[wasm_bindgen(raw_module = "./files.js")]
    extern "C" {
        pub fn size(path: &str) -> Option<f64>;
        #[wasm_bindgen(catch)]
        pub fn read(path: &str) -> Result<Vec<u8>, JsValue>;
        #[wasm_bindgen(catch)]
        pub fn write(path: &str, bytes: &[u8]) -> Result<(), JsValue>;
        pub fn remove(path: &str);
        pub fn list(folder: &str) -> Vec<String>;
        pub fn rank(path: &str) -> u32;
        pub fn isAbandoned(path: &str) -> bool;
        pub fn lock(path: &str);
        pub fn unlock(path: &str);
    }
}

fn key(path: &Path) -> String {
    let key = if path.starts_with(HOME) { path.as_os_str() } else { path.file_name().unwrap_or_default() };
    key.to_string_lossy().into_owned()
}

fn failure(thrown: JsValue) -> io::Error {
    io::Error::other(String::from(thrown.unchecked_into::<web_sys::js_sys::Error>().message()))
}

pub struct Metadata {
    length: u64,
    rank: u32,
}

impl Metadata {
    pub fn is_file(&self) -> bool {
        true
    }

    pub fn is_dir(&self) -> bool {
        false
    }

    pub fn len(&self) -> u64 {
        self.length
    }

    /// There are no dates. This tab's own copy of unsaved work counts as the newest, and the others' names have their times.
    pub fn modified(&self) -> io::Result<u32> {
        Ok(self.rank)
    }
}

pub fn metadata(path: impl AsRef<Path>) -> io::Result<Metadata> {
    let key = key(path.as_ref());
    Ok(Metadata { length: script::size(&key).ok_or(ErrorKind::NotFound)? as u64, rank: script::rank(&key) })
}

pub fn exists(path: &Path) -> bool {
    script::size(&key(path)).is_some()
}

pub fn absolute(path: impl AsRef<Path>) -> io::Result<PathBuf> {
    Ok(key(path.as_ref()).into())
}

pub use {absolute as canonicalize, exists as is_file, exists as is_taken};

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    metadata(path).and_then(|_| script::read(&key(path)).map_err(failure))
}

pub fn open(path: &Path) -> io::Result<Cursor<Vec<u8>>> {
    read(path).map(Cursor::new)
}

pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    script::write(&key(path), bytes).map_err(failure)
}

pub fn remove_file(path: impl AsRef<Path>) -> io::Result<()> {
    script::remove(&key(path.as_ref()));
    Ok(())
}

pub fn create_dir_all(_: impl AsRef<Path>) -> io::Result<()> {
    Ok(())
}

pub fn home() -> Option<[PathBuf; 2]> {
    Some([HOME; 2].map(PathBuf::from))
}

pub fn list(folder: &Path) -> Vec<PathBuf> {
    script::list(&key(folder)).into_iter().map(PathBuf::from).collect()
}

/// A small file that one tab holds.
pub struct Lock(PathBuf);

impl Lock {
    fn take(path: &Path) -> Self {
        script::lock(&key(path));
        Self(path.to_owned())
    }

    pub fn create(folder: &Path) -> io::Result<(Self, PathBuf)> {
        let time = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis();
        let path = folder.join(format!("scene-{time}.lock"));
        Ok((Self::take(&path), path))
    }

    pub fn claim(path: &Path) -> Option<(Self, String)> {
        let bytes = script::isAbandoned(&key(path)).then(|| read(path).ok())??;
        Some((Self::take(path), String::from_utf8_lossy(&bytes).into_owned()))
    }

    /// With the storage full, the copy beside it must still be made, for the page to offer after a crash. That reports the fault.
    pub fn write(&mut self, text: &str) -> io::Result<()> {
        _ = write(&self.0, text.as_bytes());
        Ok(())
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        script::unlock(&key(&self.0));
    }
}
