//! Links that hold a scene in their fragment, which a browser sends to no server.
//!
//! `#scene=NAME` is a built-in scene, and `#data=…` a scene's text in gzip, in the Base64 that suits addresses.

use std::io::Read;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use flate2::read::GzDecoder;
use percent_encoding::percent_decode_str;

use super::error::{nearest, quote};
use super::{Scene, SceneError, builtin, format, text};

/// The most characters of a fragment. With its address it still fits on the command line of Windows.
pub const MAX_LENGTH: usize = 32_000;
/// The most text that a link may unpack to.
const MAX_TEXT_MIB: usize = 2;
const LABEL: &str = "the link";

/// Whether this is meant as a link, and not as a path or as a scene's text.
pub fn is_link(text: &str) -> bool {
    let start = text.trim_start().trim_start_matches('<').split_once(':').map(|(scheme, _)| scheme);
    start.is_some_and(|scheme| ["http", "https", "topple"].iter().any(|known| known.eq_ignore_ascii_case(scheme)))
}

/// What follows the `#`, without the line breaks, escapes and punctuation that a message gives it.
pub fn fragment(link: &str) -> String {
    let decoded = percent_decode_str(link).decode_utf8_lossy();
    let typed: String = decoded.split_once('#').map_or("", |(_, fragment)| fragment).split_whitespace().collect();
    typed.trim_end_matches(['.', ',', ';', '!', ')', '>', '"', '\'']).to_owned()
}

pub fn read(link: &str) -> Result<Scene, SceneError> {
    let refuse = |cause: String| SceneError::new(LABEL, cause);
    let fragment = fragment(link);
    match fragment.split_once('=') {
        _ if fragment.len() > MAX_LENGTH => Err(refuse(format!("it is over the limit of {MAX_LENGTH} characters"))),
        Some(("scene", name)) => builtin::find(name).ok_or_else(|| refuse(explain_unknown(name)))?.scene(),
        Some(("data", data)) => format::read_sealed(&text::decode(&unpack(data).map_err(refuse)?, LABEL)?, LABEL),
        _ => Err(refuse("it holds no scene: that would follow `#scene=` or `#data=`".to_owned())),
    }
}

fn explain_unknown(name: &str) -> String {
    let near = nearest(name, builtin::ALL.iter().map(|scene| scene.name));
    let advice = near.map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
    format!("there is no built-in scene {}{advice}", quote(name))
}

fn unpack(data: &str) -> Result<Vec<u8>, String> {
    let damaged = || "it is damaged or cut short; ask for it again, or for the scene's file".to_owned();
    let packed = BASE64_URL_SAFE_NO_PAD.decode(data).map_err(|_| damaged())?;
    let mut text = Vec::new();
    let most = MAX_TEXT_MIB << 20;
    GzDecoder::new(&packed[..]).take(most as u64 + 1).read_to_end(&mut text).map_err(|_| damaged())?;
    if text.len() > most { Err(format!("it unpacks past the limit of {MAX_TEXT_MIB} MiB")) } else { Ok(text) }
}

#[cfg(feature = "app")]
pub fn to_builtin(builtin: &builtin::Builtin) -> String {
    format!("scene={}", builtin.name)
}

/// The fragment that holds a scene's text, which names no file. `None` if it is past either limit.
#[cfg(feature = "app")]
pub fn pack(text: &str) -> Option<String> {
    if let Some(builtin) = builtin::ALL.iter().find(|builtin| builtin.text == text) {
        return Some(to_builtin(builtin));
    }
    let text = Some(text.as_bytes()).filter(|text| text.len() <= MAX_TEXT_MIB << 20)?;
    let mut packed = Vec::new();
    flate2::read::GzEncoder::new(text, flate2::Compression::best()).read_to_end(&mut packed).ok()?;
    Some(format!("data={}", BASE64_URL_SAFE_NO_PAD.encode(packed))).filter(|fragment| fragment.len() <= MAX_LENGTH)
}
