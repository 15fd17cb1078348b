//! Telling whether a file is still the one that was read, and where to write if it is not.

use std::hash::{DefaultHasher, Hasher};
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::platform::files;

/// A hash of a file's bytes. It tells a real change from a touch, and from the program's own save.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fingerprint(pub u64);

impl Fingerprint {
    /// `None` if there is no such file.
    pub fn of(path: &Path) -> Option<Self> {
        let mut file = files::is_file(path).then(|| files::open(path).ok())??;
        let mut hasher = DefaultHasher::new();
        let mut block = vec![0; 1 << 16];
        loop {
            match file.read(&mut block).ok()? {
                0 => return Some(Self(hasher.finish())),
                count => hasher.write(&block[..count]),
            }
        }
    }

    /// Whether writing to `path` would replace something other than the `known` versions of the file.
    pub fn is_news(path: &Path, known: &[Option<Self>]) -> bool {
        Self::of(path).is_some_and(|present| !known.contains(&Some(present)))
    }
}

/// The first of `name-1.ext`, `name-2.ext` and so on that does not exist.
pub(crate) fn numbered(path: &Path) -> PathBuf {
    let with_number = |number: u64| {
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}"));
        path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default())
    };
    (1..).map(with_number).find(|path| !files::is_taken(path)).unwrap_or_default()
}

pub(crate) fn is_same_file(a: &Path, b: &Path) -> bool {
    files::canonicalize(a).is_ok_and(|a| files::canonicalize(b).is_ok_and(|b| a == b))
}
