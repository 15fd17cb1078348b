//! Points and triangles against rigid bodies, and points against the surfaces of other particle sets.
//!
//! A contact is a plane, found from where things stood before they moved, so nothing tunnels. A point looks for
//! contacts only when it, or something near it, has moved far enough for its cached planes to be out of date.

mod cache;
mod neighbourhood;
mod plane;
mod solve;
mod triangles;
mod with_body;
mod with_surface;

pub(crate) use self::neighbourhood::{NearbyBody, NearbySurface, Neighbourhood, Scope};
pub(crate) use self::solve::{Contacts, solve_two_way};
