//! Balloons: a net of springs around a gas.
//!
//! ```text
//! T = max(0, T₀ + k (l − L + ½ h l̇))              T  a link's tension      l  its length     L  that at the pressure p
//! λ = h² (p + K (V₀ − V)) / (1 + h² K Σ w |a|²)   λ  the gas's impulse     a  a point's area vector
//!                                                 V  the volume            K  the absolute pressure over V₀
//! ```
//!
//! The springs are explicit and the gas is implicit. Both act along the directions that they had as the substep began, so
//! they keep angular momentum, and at rest they cancel.

use std::f32::consts::PI;
use std::sync::Arc;

use glam::{Vec3, Vec3A};
use rustc_hash::FxHashMap;

use super::bundle::{SUBSTEP_RATES, most_rate};
use crate::physics::error::{Error, check_range};
use crate::physics::math::Portable;
use crate::physics::particles::{Motion, ParticleSet, Start, face_normal};
use crate::physics::settings::Settings;
use crate::physics::shortfall::Shortfall;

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
        4.0 / 3.0 * PI * self.radius.cubed()
    }
}

/// The air's pressure, in Pa. Squeezing a balloon works against all of it.
const ATMOSPHERE: f32 = 101_325.0;
/// The gas moves a point by at most this share of an edge in a substep, which the net can follow.
const MAX_INFLATION: f32 = 0.25;
/// A net is stable while a link's stiffness is under this times a point's mass over `h²`. Its quickest mode has
/// `ω² = 9 k / m`, and its damping halves the limit of `ω² h² = 4`. A fifth is left over.
const STABLE_STIFFNESS: f32 = 0.8 * 2.0 / 9.0;
/// The most that `T₀` may be of `k L`, at which the gas has stretched the skin tenfold.
const MAX_PRESTRESS: f32 = 0.9;

#[derive(Clone)]
pub(crate) struct BalloonModel {
    pub def: Balloon,
    /// The two ends of each link, and its `L`.
    links: Arc<[([u32; 2], f32)]>,
    /// The volume V₀ inside its triangles, as designed.
    volume: f32,
}

impl Balloon {
    fn point_mass(&self) -> f32 {
        (self.mass + self.gas_density * self.volume()) / self.capacity() as f32
    }

    /// `T₀ / L`. A net of equal triangles has the tension `√3 T / l`, and the gas asks for `p r / 2`.
    fn prestress(&self) -> f32 {
        0.5 * self.pressure * self.radius / 3_f32.sqrt()
    }

    /// `k`. A skin that its gas would stretch more than tenfold is stiffened, as rubber is by then.
    fn link_stiffness(&self) -> f32 {
        (0.5 * 3_f32.sqrt() * self.stretch).max(self.prestress() / MAX_PRESTRESS)
    }

    /// The stiffest `k` that is stable at this many substeps a second.
    fn stable_stiffness(&self, rate: f32) -> f32 {
        STABLE_STIFFNESS * self.point_mass() * rate * rate
    }

    /// Lowers each value that the most substeps cannot reach.
    pub(crate) fn cap(&mut self) -> Vec<Shortfall> {
        self.cap_at(SUBSTEP_RATES[1], "More `mass` or a lower `resolution` reaches more")
    }

    /// A value that the world's `matter_substeps` are too few for.
    pub(crate) fn shortfall(mut self, settings: &Settings) -> Option<Shortfall> {
        self.cap_at(most_rate(settings), "More `matter_substeps` reach more").into_iter().next()
    }

    fn cap_at(&mut self, rate: f32, remedy: &'static str) -> Vec<Shortfall> {
        let stiffness = self.stable_stiffness(rate);
        let pressure = MAX_PRESTRESS * stiffness * 2.0 * 3_f32.sqrt() / self.radius;
        let each = [
            Shortfall::clamp("pressure", &mut self.pressure, [0.0, pressure], remedy),
            Shortfall::clamp("stretch", &mut self.stretch, [1.0, stiffness / (0.5 * 3_f32.sqrt())], remedy),
        ];
        each.into_iter().flatten().collect()
    }

    /// The substeps that it needs in a second.
    pub(super) fn substep_rate(&self) -> f32 {
        (self.link_stiffness() / self.stable_stiffness(1.0)).sqrt()
    }
}

impl BalloonModel {
    pub fn new(def: &Balloon, start: Start) -> (Self, ParticleSet) {
        let (directions, triangles) = geodesic_sphere(def.resolution);
        let rest: Vec<_> = directions.into_iter().map(|direction| direction * def.radius).collect();
        let corners = |triangle: &[u32; 3]| triangle.map(|corner| Vec3A::from(rest[corner as usize]));
        let volume = triangles.iter().map(corners).map(|corners| corners[0].dot(face_normal(corners)) / 6.0).sum();
        let edges = triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).filter(|[a, b]| a < b);
        let links = edges.map(|[a, b]| ([a, b], rest[a as usize].distance(rest[b as usize]))).collect();
        let masses = vec![def.point_mass(); rest.len()];
        let spacing = 1.1 * def.radius / def.resolution as f32;
        let set = ParticleSet::new(start, rest, masses, triangles, true);
        let set = ParticleSet { radius: 0.02 * spacing, spacing, friction: def.friction, is_hollow: true, ..set };
        (Self { def: *def, links, volume }, set)
    }

    /// With too few substeps, the skin and the pressure that it can hold are both less than asked.
    pub fn solve(&self, set: &mut ParticleSet, Motion { previous, normals, .. }: &mut Motion, substep: f32) {
        let square = substep * substep;
        let stiffness = self.def.link_stiffness().min(self.def.stable_stiffness(substep.recip()));
        let held = (MAX_PRESTRESS * stiffness / self.def.prestress()).min(1.0);
        let prestress = held * self.def.prestress();
        for &(ends, designed) in &*self.links {
            let [a, b] = ends.map(|end| end as usize);
            let (direction, length) = (previous[b].position() - previous[a].position()).normalize_and_length();
            let growth = direction.dot(set.velocities[b] - set.velocities[a]) * substep;
            let tension = prestress * designed + stiffness * (length - designed + 0.5 * growth);
            let pull = direction * (tension.max(0.0) * square);
            set.points[a].push(pull);
            set.points[b].push(-pull);
        }

        set.surface.area_normals(previous, normals);
        let (mut volume, mut inverse_mass, mut quickest) = (0.0, 0.0, 0.0_f32);
        for ((point, before), normal) in set.points.iter().zip(&*previous).zip(&*normals) {
            let (arm, moved) = (before.position() - previous[0].position(), point.position() - before.position());
            volume += normal.dot(arm / 3.0 + moved);
            inverse_mass += point.inverse_mass() * normal.length_squared();
            quickest = quickest.max(point.inverse_mass() * point.inverse_mass() * normal.length_squared());
        }
        let gas = (ATMOSPHERE + self.def.pressure) / self.volume;
        let pressure = held * self.def.pressure + gas * (self.volume - volume);
        let most = MAX_INFLATION * set.spacing / (quickest.sqrt() + 1e-20);
        let lambda = (square * pressure / (1.0 + square * gas * inverse_mass)).min(most).max(-most);
        set.points.iter_mut().zip(&*normals).for_each(|(point, &normal)| point.push(normal * lambda));
    }
}

/// An icosahedron with each edge cut into `cuts`, as unit vectors and triangles.
fn geodesic_sphere(cuts: u32) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let ring = |index: u32| {
        let (sine, cosine) = (index as f32 * PI / 5.0).libm_sin_cos();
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
                let part = |(&corner, share): (&Vec3, u32)| corner * (1.107 * share as f32 / cuts as f32).libm_sin();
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
