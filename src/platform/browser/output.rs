//! Writing a file: to the page's storage if it is one of Topple's own, and otherwise as a download.

use std::path::Path;

pub use super::files::{absolute as resolve, write as write_atomically};

pub fn is_stream(_: &Path) -> bool {
    false
}
