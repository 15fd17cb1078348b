//! TOML as scene files use it: keys in any letter case, errors with a position, and texts too large to parse at once.
//! Nothing here knows what the tables of a scene mean.

pub mod bulk;
mod codec;
mod index;
mod key;
mod parse;
mod scan;
pub mod schema;
mod tree;

use std::ops::Range;

pub use codec::Codec;
pub use index::{LazyTable, TableIndex};
pub use key::*;
pub use parse::Excerpt;
pub use scan::{Event, Header, Token, scan, tokens};
pub use serde_json::Value as Json;
pub use tree::{Table, Value, suggest_nearest, unknown_key};

/// An error in a scene's text.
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
