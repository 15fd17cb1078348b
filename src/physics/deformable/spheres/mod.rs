//! Spheres that push each other, with friction and no rotation, which is what grains are.
//!
//! Each sphere sums its own correction from a list of neighbours, as in Jacobi's method, so threads share nothing that
//! they write. A contact remembers where it stuck, as in Cundall and Strack's method, so a heap does not creep.

mod contact;
mod grid;
mod search;
mod set;

pub(super) use self::contact::RELAXATION;
pub(super) use self::set::{Group, Spheres};
