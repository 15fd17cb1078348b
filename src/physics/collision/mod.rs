//! Finds which bodies touch, and where.

mod broad_phase;
mod ccd;
mod contacts;
mod crowding;
mod shapes;

pub(crate) use self::broad_phase::{BroadPhase, Layer};
pub(crate) use self::ccd::{Stop, Sweeper};
pub(crate) use self::contacts::{Contacts, Manifold, PlacedPoint, UNUSED_GAP, Verdict, xyz};
pub(crate) use self::crowding::{PAIRS_PER_BODY, check_crowding, max_pairs};
pub(crate) use self::shapes::{Detector, Nearest, Sweep, deepest_manifold, nearest_in_triangle};
