//! What a rigid body is, and the store that holds them.

mod body_ref;
mod def;
mod frame;
mod layers;
mod locks;
mod sleep_timer;
mod state;
mod store;
mod traits;

pub use self::body_ref::BodyRef;
pub use self::def::{BodyDef, BodyKind, Fracture, Lock, Mass};
pub(crate) use self::frame::{CONTACT_MARGIN, FAST_SHARE, Frame, SLOP_SHARE};
pub(crate) use self::layers::Layers;
pub(crate) use self::locks::Locks;
pub(crate) use self::sleep_timer::STILL_VELOCITY_CHANGE;
pub(crate) use self::state::{Body, PROXY_PADDING};
pub(crate) use self::store::Bodies;
pub use self::store::BodyId;
