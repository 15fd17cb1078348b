//! Each kind of matter: its settings, and the points and constraints that they stand for.

mod balloon;
mod cloth;
mod particles;
mod sheet;
mod soft_body;

pub(super) use self::balloon::Bag;
pub use self::balloon::Balloon;
pub use self::cloth::Cloth;
pub use self::particles::{Emitter, Particles};
pub(super) use self::particles::{Loose, Renewal};
pub(super) use self::sheet::Sheet;
pub use self::soft_body::SoftBody;
pub(super) use self::soft_body::Solid;
