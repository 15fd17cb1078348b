//! A replay's file, which is its text in gzip.

use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;

use super::{Replay, text};
use crate::platform::files;
use crate::platform::output::write_atomically;
use crate::scene::error::{self, describe};
use crate::scene::limits::MAX_FILE_BYTES;
use crate::scene::text::decode;
use crate::scene::{Scene, SceneError};

const GZIP_MARK: [u8; 2] = [0x1f, 0x8b];
/// A replay may unpack to this many MiB however small it is.
const FREE_MIB: u64 = 128;
/// Beyond that it may unpack to this many times its size, up to the limit on a scene. Real text packs less well.
const MAX_RATIO: u64 = 200;

impl Replay {
    /// How a replay's name ends, after the dot.
    pub(crate) const EXTENSION: &str = "replay";

    /// Whether the file is named as a replay, or begins as one.
    pub(crate) fn is_replay(path: &Path) -> bool {
        let mut mark = [0; 2];
        let is_named = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(Self::EXTENSION));
        let mut read_mark = || files::open(path)?.read_exact(&mut mark);
        is_named || files::is_file(path) && read_mark().is_ok() && mark == GZIP_MARK
    }

    /// Loads a replay, or a scene as a replay of no steps.
    pub fn open(path: &Path) -> Result<Self, SceneError> {
        if Self::is_replay(path) { Self::load(path) } else { Scene::load(path).map(Self::from) }
    }

    /// Loads a replay.
    pub fn load(path: &Path) -> Result<Self, SceneError> {
        let label = path.display().to_string();
        let bytes = unpack(path).map_err(|cause| SceneError::new(&label, cause))?;
        Self::parse(&decode(&bytes, &label)?, &label)
    }

    /// Reads the text that a replay file unpacks to. Errors give `file_label` as the file's name.
    pub fn parse(text: &str, file_label: &str) -> Result<Self, SceneError> {
        text::read(text).map_err(|cause| SceneError::new(file_label, cause))
    }

    /// Writes it to `path`. On any failure, a file already there is left as it was.
    pub fn save(&self, path: &Path) -> Result<(), SceneError> {
        let label = path.display().to_string();
        let text = self.to_toml();
        let refuse = |cause: String| SceneError::new(&label, format!("not saved: {cause}"));
        // Never write a file that would not open.
        text::read(&text).map_err(refuse)?;
        let mut packer = GzEncoder::new(Vec::new(), Compression::default());
        let packed = packer.write_all(text.as_bytes()).and_then(|()| packer.finish());
        let packed = packed.map_err(|error| refuse(describe(&error)))?;
        check_size(text.len(), max_text_bytes(packed.len() as u64)).map_err(refuse)?;
        write_atomically(path, &packed).map_err(|error| refuse(describe(&error)))
    }
}

fn max_text_bytes(packed: u64) -> u64 {
    packed.saturating_mul(MAX_RATIO).clamp(FREE_MIB << 20, MAX_FILE_BYTES)
}

fn check_size(bytes: usize, most: u64) -> Result<(), String> {
    if bytes as u64 > most { Err(format!("the replay holds over {} MiB of text", most >> 20)) } else { Ok(()) }
}

fn unpack(path: &Path) -> Result<Vec<u8>, String> {
    let unreadable = |error: io::Error| match error.kind() {
        ErrorKind::UnexpectedEof => "this replay is damaged: it ends too soon".to_owned(),
        ErrorKind::InvalidInput | ErrorKind::InvalidData => format!("this replay is damaged: {error}"),
        _ => error::unreadable(error),
    };
    let mut file = files::open(path).map_err(unreadable)?;
    let mut mark = [0; 2];
    let mut text = Vec::new();
    file.read_exact(&mut mark).map_err(unreadable)?;
    if mark != GZIP_MARK {
        return Err("this is not a replay: it does not begin as a gzip file does".to_owned());
    }
    let most = max_text_bytes(files::metadata(path).map_err(unreadable)?.len());
    GzDecoder::new(mark.chain(file)).take(most + 1).read_to_end(&mut text).map_err(unreadable)?;
    check_size(text.len(), most).map(|()| text)
}
