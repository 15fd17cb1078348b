//! Measures written out: as CSV, as a table for a terminal, and as a page with plots.

mod html;
mod plot;
mod table;

pub use html::variant_color;
#[cfg(feature = "app")]
pub(crate) use table::as_text;
pub(super) use table::write_csv;
