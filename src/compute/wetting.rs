//! What the device finds of where particles touch bodies, on its way back. `wetting.wgsl` has the units.

use glam::Vec3A;

use super::bodies::sum;
use crate::physics::fluid::plan::Phase;
use crate::physics::fluid::wetting::{RimPoint, WetSurface};
use crate::physics::math::Spatial;
use crate::physics::particles::Coupling;

/// The list of rim points has room for this many for each dynamic body, and one for so many particles.
const RIM_POINTS_PER_BODY: u32 = 512;
const PARTICLES_PER_RIM_POINT: u32 = 64;
const RIM_POINT_PLACES: usize = size_of::<RimPoint>() / 4;

/// Puts an empty list of rim points at the end of the tally.
pub(super) fn add_rim_list(tally: &mut Vec<i32>, coupling: &Coupling, particles: u32) {
    let dynamic = coupling.bodies[..coupling.shaped_count()].iter().filter(|body| body.is_dynamic()).count() as u32;
    let wanted = RIM_POINTS_PER_BODY * dynamic + dynamic.min(1) * (particles / PARTICLES_PER_RIM_POINT);
    let room = wanted.min(particles);
    tally.extend([0, room as i32]);
    tally.resize(tally.len() + RIM_POINT_PLACES * room as usize, 0);
}

/// A list that has overflowed counts as empty, as which points it holds is a matter of chance.
pub(super) fn unpack_rims(list: &[i32]) -> Vec<RimPoint> {
    let places = list[2..].get(..RIM_POINT_PLACES * list[0] as usize);
    places.map_or_else(Vec::new, |places| bytemuck::cast_slice(places).to_vec())
}

pub(super) fn unpack_wet_surface(places: &[i32], radius: f32, first: &Phase) -> WetSurface {
    let (area, density) = (first.spacing.powi(2), first.mass / first.spacing.powi(3));
    let part = |index: usize| sum(places.as_chunks().0[index], area);
    let vector = |first: usize| Vec3A::from([0, 1, 2].map(|axis| part(first + axis)));
    let [uniform, graded] = [0, 6].map(|first| Spatial::new(vector(first), vector(first + 3) * radius));
    WetSurface {
        uniform,
        graded,
        volume: part(12) * radius,
        area: part(13),
        pressure: part(14) * density,
        density: part(15) * density,
        head: part(16),
    }
}
