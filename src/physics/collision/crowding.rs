//! The bounds on pairs and contacts. `n` bodies in one place make `n² / 2` of each, which no memory holds.
//!
//! Bodies that do not overlap stay far below both bounds, however many there are.

use crate::physics::body::{BodyDef, BodyKind};
use crate::physics::error::Error;
use crate::physics::geometry::Bvh;
use crate::physics::math::unit;

/// A body in a solid lattice has 26 neighbours, and this leaves some to spare.
pub(crate) const PAIRS_PER_BODY: usize = 32;

/// The most pairs of overlapping boxes. The fixed part, 100 MB, is for heaps of long, thin things.
pub(crate) fn max_pairs(bodies: usize) -> usize {
    4_000_000 + PAIRS_PER_BODY * bodies
}

/// The most contacts that have no colour, each of which takes a whole register's worth of the solver's memory.
/// Every body may lie in a tray and under its lid.
pub(crate) fn max_overflow(bodies: usize) -> usize {
    20_000 + 2 * bodies
}

/// Refuses bodies that would start with more than [`max_pairs`]. The error names one in the crowd.
pub(crate) fn check_crowding<'a>(bodies: impl Iterator<Item = (&'a str, &'a BodyDef)>) -> Result<(), Error> {
    let bodies: Vec<_> = bodies.filter(|(_, def)| def.collidable && !def.sensor && def.validate().is_ok()).collect();
    let most = max_pairs(bodies.len());
    if bodies.len().saturating_pow(2) / 2 <= most {
        return Ok(());
    }
    let bounds = |item: u32| {
        let def = bodies[item as usize].1;
        def.shape.bounds(unit(def.rotation)).placed_at(def.position)
    };
    let is_dynamic = |item: u32| bodies[item as usize].1.kind == BodyKind::Dynamic;
    let all = 0..bodies.len() as u32;
    let tree = Bvh::of(all.clone().filter(|&item| is_dynamic(item)), bounds);
    // Two dynamic bodies find each other, and an obstacle is found by none.
    let mut pair_ends = 0;
    let mut worst = (0, 0);
    for item in all {
        let mut found = 0;
        tree.query(&bounds(item), |other| found += usize::from(other != item));
        pair_ends += if is_dynamic(item) { found } else { 2 * found };
        if is_dynamic(item) && found > worst.0 || worst.0 == 0 {
            worst = (found, item as usize);
        }
        if pair_ends / 2 > most {
            let count = worst.0;
            let (name, def) = bodies[worst.1];
            let [x, y, z] = def.position.to_array();
            let cause = format!(
                "puts too many bodies in one place: `{name}`, at [{x}, {y}, {z}], lies among {count} others, \
                 and there is room for {most} such pairs in all. Spread them out"
            );
            return Err(Error::invalid("position", cause));
        }
    }
    Ok(())
}
