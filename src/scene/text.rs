//! Bytes to text, for every file that Topple reads: UTF-8, or UTF-16 with a byte-order mark.

use std::borrow::Cow;

use super::SceneError;

/// The text without its byte-order mark, and whether any bytes were malformed. Those become U+FFFD.
pub(crate) fn decode_lossy(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    (text, is_malformed)
}

/// The text of the file called `label`, or an error at its first malformed byte or zero.
pub(crate) fn decode<'a>(bytes: &'a [u8], label: &str) -> Result<Cow<'a, str>, SceneError> {
    let (text, is_malformed) = decode_lossy(bytes);
    check(&text, is_malformed, label).map(|()| text)
}

pub(super) fn check(text: &str, is_malformed: bool, label: &str) -> Result<(), SceneError> {
    let malformed = is_malformed.then(|| text.find(char::REPLACEMENT_CHARACTER)).flatten();
    let (at, cause) = match (text.find('\0'), malformed) {
        (Some(at), _) => (at, NOT_TEXT),
        (None, Some(at)) => (at, "this is not UTF-8 or UTF-16 text; save the file with the UTF-8 encoding"),
        (None, None) => return Ok(()),
    };
    let start = normalize(&text[..at]).len();
    let line_end = text[at..].find(['\r', '\n']).map_or(text.len(), |length| at + length);
    Err(SceneError::at(label, &normalize(&text[..line_end]), start..start, cause))
}

/// UTF-16 with no mark also reads as text with zeros in it.
pub(super) const NOT_TEXT: &str =
    "this is not a text file in UTF-8, or in UTF-16 with a byte-order mark: it has a zero byte";

/// The text with `\n` ending every line. A caller's own string may still start with a byte-order mark, which goes.
pub(super) fn normalize(text: &str) -> Cow<'_, str> {
    let text = text.trim_start_matches('\u{feff}');
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text.into() }
}
