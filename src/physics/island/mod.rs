//! x

mod batches;
mod colouring;
mod key;
mod plan;
mod sleep;
mod union_find;

pub(crate) use self::colouring::{Colouring, FIRST_OBSTACLE_COLOUR, OVERFLOW};
pub(crate) use self::plan::{AT_REST, ColourGroup, ConstraintRef, Island, Plan, Sources};
pub(crate) use self::sleep::put_still_islands_to_sleep;
