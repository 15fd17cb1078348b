//! What is wrong with a scene, and where.

use std::ops::Range;
use std::{fmt, io};

use crate::physics::math::Portable;

/// How many characters of a long line are shown on each side of the error.
const CONTEXT: usize = 100;
/// How many characters of a user's word a message repeats.
const QUOTE_LENGTH: usize = 60;
/// Two words are alike above this sum of two similarities, each of which runs from 0 to 1.
const MIN_SIMILARITY: f64 = 1.2;

/// Why a scene or a replay could not be loaded or saved.
///
/// It displays as `file:line:column: cause`, and then the line itself with the error marked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SceneError {
    file: String,
    cause: String,
    line_and_column: Option<(usize, usize)>,
    /// That line, and under it the marks of the error.
    excerpt: String,
}

impl SceneError {
    pub(crate) fn new(file: &str, cause: impl Into<String>) -> Self {
        let cause = printable(cause.into().chars());
        Self { file: printable(file.chars()), cause, line_and_column: None, excerpt: String::new() }
    }

    pub(super) fn at(file: &str, text: &str, span: Range<usize>, cause: impl Into<String>) -> Self {
        let (before, after) = text.split_at(text.floor_char_boundary(span.start));
        let head = before.rsplit('\n').next().unwrap_or_default();
        let tail = after.split('\n').next().unwrap_or_default();
        let column = head.chars().count();
        let head = printable(head.chars().skip(column.saturating_sub(CONTEXT)));
        let marked = tail[..tail.floor_char_boundary(span.len())].chars().take(CONTEXT).count();
        let line = before.matches('\n').count() + 1;
        let gutter = " ".repeat(line.to_string().len());
        let marker = " ".repeat(head.chars().count()) + &"^".repeat(marked.max(1));
        let excerpt = format!(" {line} | {head}{}\n {gutter} | {marker}", printable(tail.chars().take(CONTEXT)));
        Self { line_and_column: Some((line, column + 1)), excerpt, ..Self::new(file, cause) }
    }

    /// What is wrong, without the location.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// The line and column, both counted from 1, if the error has a location.
    pub fn line_and_column(&self) -> Option<(usize, usize)> {
        self.line_and_column
    }
}

impl fmt::Display for SceneError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, cause, line_and_column, excerpt } = self;
        let Some((line, column)) = line_and_column else { return write!(f, "{file}: {cause}") };
        write!(f, "{file}:{line}:{column}: {cause}\n{excerpt}")
    }
}

impl std::error::Error for SceneError {}

/// Control characters in a file must not reach a terminal.
pub(crate) fn printable(text: impl Iterator<Item = char>) -> String {
    text.map(|letter| if letter.is_control() { ' ' } else { letter }).collect()
}

/// A user's word, in backticks and cut to a readable length.
pub(crate) fn quote(word: &str) -> String {
    let ellipsis = if word.chars().nth(QUOTE_LENGTH).is_some() { "…" } else { "" };
    format!("`{}{ellipsis}`", printable(word.chars().take(QUOTE_LENGTH)))
}

/// The known word that `word` is most likely a misspelling of.
pub(crate) fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.chars().take(QUOTE_LENGTH).collect::<String>().to_lowercase();
    let similarity = |name: &str| {
        let name = name.chars().take(QUOTE_LENGTH).collect::<String>().to_lowercase();
        strsim::jaro_winkler(&word, &name) + strsim::normalized_damerau_levenshtein(&word, &name)
    };
    let scored = known.into_iter().map(|name| (similarity(name), name));
    scored.filter(|(score, _)| *score > MIN_SIMILARITY).max_by(|a, b| a.0.order(&b.0)).map(|(_, name)| name)
}

/// The system's own words for an error, without its number or the name of a temporary file.
pub(crate) fn describe(error: &io::Error) -> String {
    error.to_string().split(" (os error").next().unwrap_or_default().to_owned()
}

/// Why a file could not be read, worded to follow its name.
pub(crate) fn unreadable(error: io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "no such file".to_owned(),
        _ => format!("cannot read the file: {}", describe(&error)),
    }
}
