//! Finds which bodies touch, and where.
//!
//! `broad_phase` finds pairs whose boxes overlap, and `filter` says which may collide. `shapes` tests two shapes.
//! `contacts` keeps each pair's manifolds from step to step, and `ccd` sweeps the bodies that are too fast for those.

mod backstop;
mod broad_phase;
mod ccd;
mod contacts;
mod crowding;
mod filter;
mod shapes;

pub(crate) use self::backstop::{Backstop, ImpactPose};
pub(crate) use self::broad_phase::{BroadPhase, Layer};
pub(crate) use self::ccd::time_of_impact;
pub(crate) use self::contacts::{
    AxisHint, ContactListener, ContactParameters, Contacts, Manifold, PairEdit, PairTest, SAME_CONTACT, TestOutput,
    UNUSED_SEPARATION, WorldPoint,
};
pub(crate) use self::crowding::{PAIRS_PER_BODY, check_crowding, max_overflow, max_pairs};
pub(crate) use self::filter::Filter;
pub(crate) use self::shapes::{Detector, Nearest, Sweep, deepest_manifold, nearest_in_triangle};
