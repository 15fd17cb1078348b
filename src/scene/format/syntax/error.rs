//! An error in a scene's text.

use std::ops::Range;

pub struct ParseError {
    /// The bytes of the text that are wrong.
    pub span: Range<usize>,
    pub cause: String,
}

impl ParseError {
    pub fn at(offset: usize, cause: String) -> Self {
        Self { span: offset..offset, cause }
    }
}

pub type Result<T, E = ParseError> = std::result::Result<T, E>;
