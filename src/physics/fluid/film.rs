//! The film of liquid between two bodies, where the gap is too narrow for a particle.
//!
//! Real liquid seeps in and presses the two apart. Without that, the pressure on their other faces would hold them
//! together as it holds a suction cup. The film's thrust is found from the surface that particles do wet. In still
//! liquid, the force and the torque on that surface and on the films together are Archimedes's:
//!
//! ```text
//! Σ p (a, r × a) = ρ V (g, b × g)      a  an element's outward area      r  its arm     b  the arm of the centroid
//! p = p₀ + ρ g · r                     p  the still liquid's pressure    ρ  its density
//! V = ½ Σ a · r, both taken level      V  the displaced volume, by the divergence theorem
//! ```
//!
//! The plane of the waterline adds to neither sum, as it has no pressure and is level. So what the wet surface leaves
//! over is the films' thrust. Least squares share it among the [gaps'](super::gap) points, where it can only push. It
//! acts through the next step.

use glam::{DVec3, Vec3A};

use super::boundary::Boundary;
use super::gap::{Gap, GapManifold};
use super::plan::Plan;
use super::wetting::{WetSurface, Wetting, displaced_volume};
use crate::physics::math::{Portable, Spatial, bits_of};
use crate::physics::particles::Coupling;

/// Passes of projected Gauss-Seidel over the points.
const ITERATIONS: usize = 16;
/// A film's pressure falls at once, but rises over this many seconds. Acting a step late, it would otherwise lift a body
/// in each trough of a wave of pressure.
const SEEPAGE_TIME: f32 = 0.2;

#[derive(Clone)]
pub(super) struct Film {
    /// Indices among the world's bodies.
    bodies: [u32; 2],
    manifold: GapManifold,
    /// The force and the torque on each.
    wrenches: [Spatial; 2],
    /// The mean pressure round them that it has caught up with.
    pressure: f32,
}

/// One body's side of the equation.
#[derive(Clone, Copy, Default)]
struct Balance {
    /// What the films have yet to give.
    residual: Spatial,
    /// The square of its force, before they gave any.
    deficit: f32,
    /// `ρ (g, b × g)`
    unit_weight: Spatial,
    /// The weights of force and of torque in the least squares. The more wet surface, the less exact its sums.
    trust: Spatial,
}

impl Balance {
    fn new(place: usize, wet: &WetSurface, boundary: &Boundary, gravity: Vec3A) -> Self {
        if wet.area == 0.0 {
            return Self::default();
        }
        let weight = gravity * wet.mean_density();
        let unit_weight = Spatial::new(weight, boundary.centroid(place).cross(weight));
        let trust = Vec3A::splat(wet.area.recip());
        let trust = Spatial::new(trust, trust / boundary.coupling.bodies[place].radius.squared());
        let residual = wet.load() - unit_weight * wet.volume;
        Self { residual, deficit: residual.linear().length_squared(), unit_weight, trust }
    }

    /// The share of the deficit that films explain: the fit's `R²`. It is near 0 for a piston or a gate, whose dry face
    /// is in the air, so that the equation does not hold.
    fn explained(&self) -> f32 {
        (1.0 - self.residual.linear().length_squared() / self.deficit.max(f32::MIN_POSITIVE)).max(0.0)
    }

    fn weighted(&self, wrench: Spatial) -> Spatial {
        wrench.zip(self.trust, |part, trust| part * trust)
    }
}

/// The force at each point of each gap that still liquid would give.
fn solve(gaps: &[Gap], balances: &mut [Balance], gravity: Vec3A) -> Vec<Vec<f32>> {
    let mut forces: Vec<_> = gaps.iter().map(|gap| vec![0.0; gap.manifold.points.len()]).collect();
    for _ in 0..ITERATIONS {
        for (gap, forces) in gaps.iter().zip(&mut forces) {
            let mut room = gap.max_force - forces.iter().sum::<f32>();
            for (point, force) in gap.manifold.points.iter().zip(forces) {
                let units = point.units();
                let weighted = [0, 1].map(|side| balances[gap.places[side]].weighted(units[side]));
                let wanted: f32 = (0..2).map(|side| weighted[side].dot(&balances[gap.places[side]].residual)).sum();
                let norm: f32 = (0..2).map(|side| weighted[side].dot(&units[side])).sum();
                let change = (wanted / norm.max(f32::MIN_POSITIVE)).min(room).max(-*force);
                *force += change;
                room -= change;
                for ((place, unit), arm) in gap.places.into_iter().zip(units).zip(point.arms) {
                    let Balance { residual, unit_weight, .. } = &mut balances[place];
                    let volume = displaced_volume(-unit.linear() / gap.pressure, arm, gravity);
                    *residual = *residual - (unit + *unit_weight * volume) * change;
                }
            }
        }
    }
    forces
}

/// Call after the last substep, with the films of the step before.
pub(super) fn find(boundary: &mut Boundary, plan: &Plan, earlier: &[Film]) -> Vec<Film> {
    let Wetting { surfaces, mut rims } = std::mem::take(&mut boundary.wetting);
    let gravity = Vec3A::from(plan.params.gravity);
    // A device lists them in any order.
    rims.sort_by_key(|point| (point.bodies, point.position.to_array().map(bits_of), bits_of(point.pressure)));
    let rims = rims.chunk_by(|a, b| a.bodies == b.bodies);
    let earlier = |bodies| earlier.binary_search_by_key(&bodies, |film| film.bodies).ok().map(|at| &earlier[at]);
    let manifold = |bodies| earlier(bodies).map(|film| &film.manifold);
    let gaps: Vec<_> = rims.filter_map(|rim| Gap::within(rim, boundary, plan.coarsest_spacing(), manifold)).collect();
    let mut balances: Vec<_> =
        (0..).zip(&surfaces).map(|(place, wet)| Balance::new(place, wet, boundary, gravity)).collect();
    let forces = solve(&gaps, &mut balances, gravity);

    let seepage = plan.duration() / (SEEPAGE_TIME + plan.duration());
    let film = |(gap, forces): (Gap, Vec<f32>)| {
        let bodies = gap.places.map(|place| boundary.coupling.bodies[place].index);
        let [first, second] = gap.places.map(|place| &surfaces[place]);
        let full = ((first.pressure + second.pressure) / (first.area + second.area)).max(f32::MIN_POSITIVE);
        let before = earlier(bodies).map_or(full, |film| film.pressure);
        let pressure = full.min(before + (full - before) * seepage);
        let share = pressure / full * balances[gap.places[usize::from(first.area == 0.0)]].explained();
        let wrenches = [0, 1].map(|side| {
            let parts = gap.manifold.points.iter().zip(&forces).map(|(point, &force)| point.units()[side] * force);
            parts.fold(Spatial::ZERO, |sum, part| sum + part) * share
        });
        Film { bodies, manifold: gap.manifold, wrenches, pressure }
    };
    let mut films: Vec<_> = gaps.into_iter().zip(forces).map(film).collect();
    films.sort_unstable_by_key(|film| film.bodies);
    films
}

/// The films' force and torque on each coupled body. A film goes if one of its bodies has been moved or removed.
pub(super) fn thrusts(films: &[Film], coupling: &Coupling, origin: DVec3, plan: &Plan) -> Vec<Spatial> {
    let mut wrenches = vec![Spatial::ZERO; coupling.bodies.len()];
    let spacing = f64::from(plan.coarsest_spacing());
    for film in films {
        let place = |side: usize| {
            let center = origin + film.manifold.poses[side].0.as_dvec3();
            let has_stayed = |&place: &usize| coupling.bodies[place].start.0.distance(center) < spacing;
            coupling.place_of(film.bodies[side]).filter(has_stayed)
        };
        if let [Some(first), Some(second)] = [0, 1].map(place) {
            wrenches[first] = wrenches[first] + film.wrenches[0];
            wrenches[second] = wrenches[second] + film.wrenches[1];
        }
    }
    wrenches
}
