//! Bytes and lines from a mesh file, which must be a plain file of a sane size.

use std::path::Path;

use crate::platform::files;
use crate::scene::error::unreadable;
use crate::scene::text;

/// An error is its cause, worded to follow the file's name.
pub type Result<T, E = String> = std::result::Result<T, E>;

/// The largest mesh file, in MiB. A million triangles of text STL take about 250.
const MAX_FILE_MIB: u64 = 1024;

/// Does not open the file, as opening a pipe can wait for ever.
pub(super) fn check(path: &Path) -> Result<()> {
    let metadata = files::metadata(path).map_err(unreadable)?;
    match metadata.len() {
        _ if metadata.is_dir() => Err("this is a folder, not a mesh file".to_owned()),
        _ if !metadata.is_file() => Err("this is a pipe or a device, not a mesh file".to_owned()),
        0 => Err("the file is empty".to_owned()),
        length if length > MAX_FILE_MIB << 20 => Err(format!("the file is over the limit of {MAX_FILE_MIB} MiB")),
        _ => Ok(()),
    }
}

pub(super) fn bytes(path: &Path) -> Result<Vec<u8>> {
    check(path)?;
    files::read(path).map_err(unreadable)
}

/// Calls `visit` with each line, trimmed, whatever ends it.
///
/// Exporters write names and comments in their own locale's encoding. Neither is used, so a malformed byte is an error
/// only where `visit` wants a number.
pub(super) fn for_each_line(bytes: &[u8], mut visit: impl FnMut(&str) -> Result<()>) -> Result<()> {
    let (text, _) = text::decode_lossy(bytes);
    for (number, line) in (1u64..).zip(text.lines().flat_map(|line| line.trim_end().split('\r'))) {
        // Files that were joined or padded have marks and zeros at the ends of lines.
        let line = line.trim_start_matches('\u{feff}').trim_end_matches('\0').trim();
        let visited = if line.contains('\0') { Err(text::NOT_TEXT.to_owned()) } else { visit(line) };
        visited.map_err(|cause| format!("line {number}: {cause}"))?;
    }
    Ok(())
}
