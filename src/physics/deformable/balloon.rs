//! Balloons: a net of distance constraints around a gas.
//!
//! The gas is one constraint on the volume V, whose gradient at each point is that point's area vector a:
//!
//! ```text
//! λ = h² (p + K (V₀ − V)) / (1 + h² K Σ w |a|²)     p  the pressure above the air's   K  the absolute pressure over V₀
//! ```

use std::f32::consts::PI;

use glam::{Vec3, Vec3A};
use rustc_hash::FxHashMap;

use super::bundle::Substep;
use super::chains::{Chain, Chains};
use crate::physics::error::{Error, check_range};
use crate::physics::particles::{Motion, ParticleSet, Start, face_normal};

/// A round skin, blown up. Start from [`Balloon::default`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Balloon {
    /// Once blown up, in metres.
    pub radius: f32,
    /// How many edges each edge of an icosahedron is cut into.
    pub resolution: u32,
    /// The skin's mass, in kg.
    pub mass: f32,
    /// Above the air's, in Pa.
    pub pressure: f32,
    /// The skin's stiffness, in N/m.
    pub stretch: f32,
    /// In kg/m³: 1.2 for air, 0.17 for helium.
    pub gas_density: f32,
    /// Coulomb's coefficient. A pair uses the geometric mean.
    pub friction: f32,
}

impl Default for Balloon {
    fn default() -> Self {
        Self { radius: 0.4, resolution: 4, mass: 0.2, pressure: 500.0, stretch: 500.0, gas_density: 1.2, friction: 0.6 }
    }
}

impl Balloon {
    /// The finest resolution.
    pub const MAX_RESOLUTION: u32 = 32;

    pub(crate) fn validate(&self) -> Result<(), Error> {
        check_range("radius", self.radius, 0.02..=100.0)?;
        check_range("resolution", self.resolution, 1..=Self::MAX_RESOLUTION)?;
        check_range("mass", self.mass, 1e-4..=1e6)?;
        check_range("pressure", self.pressure, 0.0..=1e6)?;
        check_range("stretch", self.stretch, 1.0..=1e9)?;
        check_range("gas_density", self.gas_density, 0.01..=2000.0)?;
        check_range("friction", self.friction, 0.0..=1000.0)
    }

    pub(crate) fn capacity(&self) -> usize {
        10 * self.resolution.pow(2) as usize + 2
    }

    /// The volume of the ball that it stands for.
    pub(super) fn volume(&self) -> f32 {
        4.0 / 3.0 * PI * self.radius.powi(3)
    }
}

/// The air's pressure, in Pa. Squeezing a balloon works against all of it.
const ATMOSPHERE: f32 = 101_325.0;
/// The gas moves a point by at most this share of an edge in a substep, which the net can follow.
const MAX_INFLATION: f32 = 0.25;

#[derive(Clone)]
pub(crate) struct BalloonModel {
    pub def: Balloon,
    pub chains: Chains,
    /// The volume V₀ inside its triangles, as designed.
    volume: f32,
    /// The angular momentum that its own constraints have given it in this step.
    pub false_spin: Vec3A,
}

impl BalloonModel {
    pub fn new(def: &Balloon, start: Start) -> (Self, ParticleSet) {
        let (directions, triangles) = geodesic_sphere(def.resolution);
        let rest: Vec<_> = directions.into_iter().map(|direction| direction * def.radius).collect();
        let corners = |triangle: &[u32; 3]| triangle.map(|corner| Vec3A::from(rest[corner as usize]));
        let volume = triangles.iter().map(corners).map(|corners| corners[0].dot(face_normal(corners)) / 6.0).sum();
        // A net of equal triangles has the tension √3 f / l, and the gas asks for p r / 2. Links are cut short by
        // as much as that will stretch them.
        let stiffness = 0.5 * 3_f32.sqrt() * def.stretch;
        let shrink = 1.0 - 0.5 * def.pressure * def.radius / (3_f32.sqrt() * stiffness);
        let stiffness = stiffness * ((1.0 - shrink) / 0.9).max(1.0);
        let [max_tension, max_stretch] = [f32::MAX; 2];
        let link = |points| Chain { points, stiffness, bend: 0.0, shrink: shrink.max(0.1), max_tension, max_stretch };
        let edges = triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).filter(|[a, b]| a < b);
        let chains = Chains::new(edges.map(Vec::from).map(link).collect(), &rest);
        let masses = vec![(def.mass + def.gas_density * def.volume()) / rest.len() as f32; rest.len()];
        let spacing = 1.1 * def.radius / def.resolution as f32;
        let set = ParticleSet::new(start, rest, masses, triangles, true);
        let set = ParticleSet { radius: 0.02 * spacing, spacing, friction: def.friction, is_hollow: true, ..set };
        (Self { def: *def, chains, volume, false_spin: Vec3A::ZERO }, set)
    }

    pub fn solve(&mut self, set: &mut ParticleSet, normals: &mut Vec<Vec3A>, substep: Substep) {
        self.chains.solve(set, substep);
        set.surface.area_normals(&set.points, normals);
        let (mut volume, mut inverse_mass, mut quickest) = (0.0, 0.0, 0.0_f32);
        for (point, normal) in set.points.iter().zip(&*normals) {
            volume += normal.dot(point.position() - set.points[0].position()) / 3.0;
            inverse_mass += point.inverse_mass() * normal.length_squared();
            quickest = quickest.max(point.inverse_mass() * point.inverse_mass() * normal.length_squared());
        }
        let stiffness = (ATMOSPHERE + self.def.pressure) / self.volume;
        let square = substep.duration * substep.duration;
        let pressure = self.def.pressure + stiffness * (self.volume - volume);
        let most = MAX_INFLATION * set.spacing / (quickest.sqrt() + 1e-20);
        let lambda = (square * pressure / (1.0 + square * stiffness * inverse_mass)).min(most).max(-most);
        set.points.iter_mut().zip(&*normals).for_each(|(point, &normal)| point.push(normal * lambda));
    }

    /// The net and the gas pull hard against each other in turn, which would spin it up. Only with a second pinned
    /// point can any of that be real.
    pub fn measure_false_spin(&mut self, set: &ParticleSet, motion: &Motion, substep: f32) {
        let mut pinned = motion.previous.iter().filter(|point| point.inverse_mass() == 0.0);
        let (pivot, None) = (pinned.next().unwrap_or(&motion.previous[0]), pinned.next()) else { return };
        for (_, previous, correction) in motion.corrections(set, substep).filter(|(now, ..)| now.inverse_mass() > 0.0) {
            let gain = correction / substep - motion.rounding;
            self.false_spin += (previous.position() - pivot.position()).cross(gain) / previous.inverse_mass();
        }
    }
}

/// An icosahedron with each edge cut into `cuts`, as unit vectors and triangles.
fn geodesic_sphere(cuts: u32) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let ring = |index: u32| {
        let (sine, cosine) = (index as f32 * PI / 5.0).sin_cos();
        Vec3::new(2.0 * cosine, if index.is_multiple_of(2) { 1.0 } else { -1.0 }, 2.0 * sine).normalize()
    };
    let corners: Vec<_> = (0..10).map(ring).chain([Vec3::Y, Vec3::NEG_Y]).collect();
    let faces = (0..10).flat_map(|a| {
        let (b, c) = ((a + 1) % 10, (a + 2) % 10);
        if a % 2 == 0 { [[a, c, b], [a, 10, c]] } else { [[a, b, c], [a, c, 11]] }
    });
    let (mut points, mut triangles) = (Vec::new(), Vec::new());
    let mut known = FxHashMap::default();
    for face in faces {
        let mut point = |i: u32, k: u32| {
            let mut shares = [0; 12];
            face.into_iter().zip([cuts - i - k, i, k]).for_each(|(corner, share): (usize, _)| shares[corner] = share);
            *known.entry(shares).or_insert_with(|| {
                // Sines of the shares keep the cuts of an edge equal on the sphere.
                let part = |(&corner, share): (&Vec3, u32)| corner * (1.107 * share as f32 / cuts as f32).sin();
                points.push(corners.iter().zip(shares).map(part).sum::<Vec3>().normalize());
                points.len() as u32 - 1
            })
        };
        for (i, k) in (0..cuts).flat_map(|i| (0..cuts - i).map(move |k| (i, k))) {
            triangles.push([point(i, k), point(i + 1, k), point(i, k + 1)]);
            if i + k + 1 < cuts {
                triangles.push([point(i + 1, k), point(i + 1, k + 1), point(i, k + 1)]);
            }
        }
    }
    (points, triangles)
}
