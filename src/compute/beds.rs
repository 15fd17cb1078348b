//! Beds of grains, packed as `pores.wgsl` reads them.

use glam::{Vec3A, Vec4};

use super::bodies::sum;
use super::geometry::{Geometry, Span, tagged};
use crate::physics::fluid::beds::{Bed, Beds, Node};

/// The places in the tally of a node's impulse.
pub(super) const NODE_PLACES: u32 = 6;

/// How many nodes there are. With no grains near, the empty one is left out too.
pub(super) fn node_count(beds: &Beds) -> u32 {
    if beds.are_near() { beds.nodes.len() as u32 } else { 0 }
}

/// Returns the span of the beds, and the first word of the nodes.
pub(super) fn pack_beds(beds: &Beds, geometry: &mut Geometry) -> (Span, u32) {
    let mut pack = |bed: &Bed| {
        let mut cells: Vec<_> = bed.cells.iter().map(|(place, nodes)| (place.extend(0).to_array(), nodes)).collect();
        cells.sort_unstable();
        let [first, end] = geometry.add(cells.into_iter().flat_map(|(place, &[a, b, c, d, e, f, g, h])| {
            [place.map(i32::cast_unsigned), [a, b, c, d], [e, f, g, h]]
        }));
        [tagged(Vec3A::new(bed.inverse_cell, bed.diameter, bed.inverse_density), bed.passing), [first, end, 0, 0]]
    };
    let packed: Vec<_> = beds.beds.iter().filter(|bed| !bed.cells.is_empty()).flat_map(&mut pack).collect();
    let words =
        |&Node { fractions: [start, end], centroid, velocity, acceleration, expected, inverse_mass, .. }| {
            [centroid.extend(start), velocity.extend(end), acceleration.extend(inverse_mass), expected.extend(0.0)]
        };
    let nodes: Vec<[Vec4; 4]> = beds.nodes.iter().map(words).collect();
    (geometry.add(packed), geometry.add_items(&nodes)[0])
}

pub(super) fn unpack_impulses(tally: &[i32], unit: f32, beds: &mut Beds) {
    for (node, &sums) in beds.nodes.iter_mut().zip(tally.as_chunks::<2>().0.as_chunks::<3>().0) {
        node.impulse = sums.map(|parts| sum(parts, unit)).into();
    }
}
