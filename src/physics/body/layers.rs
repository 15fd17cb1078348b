//! Layers, by which bodies and matter pass through each other.

use crate::physics::error::Error;

/// Every pair compares these lists, so they are short.
const MAX_IGNORED: usize = 64;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Layers {
    pub own: String,
    pub ignored: Vec<String>,
}

impl Layers {
    pub const NONE: Self = Self { own: String::new(), ignored: Vec::new() };

    pub fn new(own: &str, ignored: &[String]) -> Self {
        Self { own: own.to_owned(), ignored: ignored.to_vec() }
    }

    pub fn check(ignored: &[String]) -> Result<(), Error> {
        let refusal =
            || Error::invalid("ignores", format!("must be at most {MAX_IGNORED} names, and none of them empty"));
        if ignored.len() > MAX_IGNORED || ignored.iter().any(String::is_empty) { Err(refusal()) } else { Ok(()) }
    }

    pub fn passes_through(&self, other: &Self) -> bool {
        self.ignored.contains(&other.own) || other.ignored.contains(&self.own)
    }
}
