//! The constraint graph: its colours, its islands, the order in which they are solved, and sleep.

mod colouring;
mod plan;
mod sleep;

pub(crate) use self::colouring::{Colouring, FIRST_OBSTACLE_COLOUR, OVERFLOW};
pub(crate) use self::plan::{AT_REST, BatchPlan, ColourGroup, ConstraintRef, Island, MAX_REFINEMENT, Plan, Sources};
pub(crate) use self::sleep::put_still_islands_to_sleep;
