//! The measures of a world's quality. They are read from its state, and never from a solver's own books.

mod jitter;
mod matter;
mod meter;
mod tunnelling;
mod values;

pub use self::meter::{Meter, normal_forces};
pub use self::values::Measures;
