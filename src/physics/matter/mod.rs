//! All that is made of points, as the world sees it. Only this folder knows both deformables and fluids.

mod def;
mod losses;
mod sleep;
mod store;

pub use self::def::{MatterDef, Substance};
pub(crate) use self::store::Matter;
