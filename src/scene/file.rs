//! Text in from disk, however it was encoded.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use super::error::{SceneError, nearest};
use super::limits::MAX_FILE_GIB;
use super::{builtin, format};

const MAX_FILE_BYTES: u64 = MAX_FILE_GIB << 30;
/// How much of a file is read to see whether it can be a scene at all.
const HEAD_BYTES: u64 = 1 << 20;
const NOT_TEXT: &str = "this is not a text file; a scene is TOML, in UTF-8 or UTF-16";

pub(super) fn check_size(bytes: u64, label: &str) -> Result<(), SceneError> {
    if bytes > MAX_FILE_BYTES {
        return Err(SceneError::new(label, format!("the file is over the limit of {MAX_FILE_GIB} GiB for a scene")));
    }
    Ok(())
}

pub(super) fn read_text(path: &Path) -> Result<String, SceneError> {
    let label = path.display().to_string();
    let unreadable = |error: io::Error| match error.kind() {
        ErrorKind::NotFound => SceneError::new(&label, missing(path)),
        _ => SceneError::new(&label, format!("cannot read the file: {}", describe(&error))),
    };
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if metadata.is_dir() {
        return Err(SceneError::new(&label, "this is a folder, not a scene file"));
    }
    check_size(metadata.len(), &label)?;
    // A pipe has no length to check beforehand.
    let (mut file, mut bytes) = (File::open(path).map_err(unreadable)?.take(MAX_FILE_BYTES + 1), Vec::new());
    file.by_ref().take(HEAD_BYTES).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 == HEAD_BYTES {
        check_head(&bytes, &label)?;
    }
    bytes.try_reserve_exact(metadata.len() as usize).map_err(|error| unreadable(error.into()))?;
    file.read_to_end(&mut bytes).map_err(unreadable)?;
    check_size(bytes.len() as u64, &label)?;
    decode(bytes, &label)
}

/// Spares reading the rest of a large file of some other kind.
fn check_head(head: &[u8], label: &str) -> Result<(), SceneError> {
    if head.as_chunks().0.contains(&[0, 0]) {
        return Err(SceneError::new(label, NOT_TEXT));
    }
    let text = normalize(head.utf8_chunks().next().map_or("", |chunk| chunk.valid()));
    let lines = text.rsplit_once('\n').filter(|_| !text.contains('\0')).map_or("", |(lines, _)| lines);
    format::check_start(lines).map_err(|fault| SceneError::at(label, lines, fault.span, fault.cause))
}

/// What the paths in a scene file are relative to: the folder that it is really in, or for a pipe the current one.
pub(super) fn folder_of(path: &Path) -> PathBuf {
    let real = if path.is_symlink() { fs::canonicalize(path).ok() } else { Some(path.to_owned()) };
    real.filter(|real| real.is_file()).and_then(|real| real.parent().map(Path::to_owned)).unwrap_or_default()
}

fn missing(path: &Path) -> String {
    let with_extension = path.with_extension("toml");
    let name = path.to_string_lossy();
    if with_extension.is_file() {
        format!("no such file; did you mean `{}`?", with_extension.display())
    } else if name.contains(['/', '\\']) {
        "no such file".to_owned()
    } else if let Some(near) = nearest(&name, builtin::ALL.iter().map(|scene| scene.name)) {
        format!("no such file or built-in scene; did you mean `{near}`?")
    } else {
        "no such file or built-in scene; `topple scenes` lists the built-in ones".to_owned()
    }
}

/// UTF-16 is known by its byte-order mark or, since TOML starts with ASCII, by a zero in its first unit.
fn decode(bytes: Vec<u8>, label: &str) -> Result<String, SceneError> {
    let text = match bytes[..] {
        [0xff, 0xfe, ..] | [1..0x80, 0, ..] => decode_utf16(&bytes, u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..0x80, ..] => decode_utf16(&bytes, u16::from_be_bytes),
        _ if bytes.contains(&0) => None,
        _ => return String::from_utf8(bytes).map_err(|error| not_utf8(&error, label)),
    };
    text.filter(|text| !text.contains('\0')).ok_or_else(|| SceneError::new(label, NOT_TEXT))
}

fn decode_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Option<String> {
    let (pairs, []) = bytes.as_chunks() else { return None };
    char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<_, _>>().ok()
}

fn not_utf8(error: &std::string::FromUtf8Error, label: &str) -> SceneError {
    let start = error.utf8_error().valid_up_to();
    let bytes = error.as_bytes();
    let text = String::from_utf8_lossy(&bytes[..bytes.len().min(start + HEAD_BYTES as usize)]);
    SceneError::at(label, &text, start..start, "this is not UTF-8 text; save the file with the UTF-8 encoding")
}

/// The text without a byte-order mark, and with `\n` ending every line.
pub(super) fn normalize(text: &str) -> Cow<'_, str> {
    let text = text.trim_start_matches('\u{feff}');
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text.into() }
}

/// The system's own words for an error, without its number or the name of a temporary file.
pub(crate) fn describe(error: &io::Error) -> String {
    error.to_string().split(" (os error").next().unwrap_or_default().to_owned()
}
