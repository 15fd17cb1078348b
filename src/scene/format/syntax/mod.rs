//! TOML as scene files use it: keys in any letter case, errors with a position, and texts too large to parse at once.
//! Nothing here knows what the tables of a scene mean.

pub mod bulk;
mod codec;
mod error;
mod excerpt;
mod index;
mod key;
mod parse;
mod scan;
pub mod schema;
mod tree;

pub use codec::Codec;
pub use error::{ParseError, Result};
pub use excerpt::Excerpt;
pub use index::{LazyTable, TableIndex};
pub use key::*;
pub use scan::{Event, Header, Token, scan, tokens};
pub use serde_json::Value as Json;
pub use tree::{Table, Value, suggest_nearest, unknown_key};
