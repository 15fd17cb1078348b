//! Balloons: a stretched skin around a gas.

use std::f32::consts::PI;

use glam::{Vec3, Vec3A, Vec4};
use rustc_hash::FxHashMap;

use super::super::kernels::{Thread, Threads};
use super::super::parcel::{Design, Fabric, nudge, place};
use super::super::skin::{Skin, facing};
use crate::physics::error::{Error, check_range};

/// A round skin, blown up. Start from [`Balloon::default`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Balloon {
    /// Once blown up, in metres.
    pub radius: f32,
    /// How many edges each edge of an icosahedron is cut into.
    pub resolution: u32,
    /// Of the skin, in kg.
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
}

/// In Pa. Squeezing a balloon works against all of it.
const ATMOSPHERE: f32 = 101_325.0;
/// The gas moves a point by at most this share of an edge in a substep.
const MAX_SHOVE: f32 = 0.25;

#[derive(Clone)]
pub(crate) struct Bag {
    pub def: Balloon,
    pub threads: Threads,
    /// Inside its triangles, as designed.
    volume: f32,
}

impl Bag {
    pub(in super::super) fn design(def: &Balloon) -> Design {
        let (directions, triangles) = geodesic_sphere(def.resolution);
        let rest: Vec<_> = directions.into_iter().map(|direction| direction * def.radius).collect();
        let corners = |triangle: &[u32; 3]| triangle.map(|corner| Vec3A::from(rest[corner as usize]));
        let volume = triangles.iter().map(corners).map(|corners| corners[0].dot(facing(corners)) / 6.0).sum();
        // A net of equal triangles has the tension √3 f / l, and the gas asks for p r / 2. Threads are cut short by
        // as much as that will stretch them.
        let (stiffness, tension) = (0.5 * 3_f32.sqrt() * def.stretch, 0.5 * def.pressure * def.radius);
        let shrink = 1.0 - tension / (3_f32.sqrt() * stiffness);
        let thread = |[a, b]: [u32; 2]| {
            let (stiffness, shrink) = (stiffness * ((1.0 - shrink) / 0.9).max(1.0), shrink.max(0.1));
            Thread { points: vec![a, b], stiffness, bend: 0.0, shrink, strength: [f32::MAX; 2] }
        };
        let edges = triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).filter(|[a, b]| a < b);
        let bag = Self { def: *def, threads: Threads::new(edges.map(thread).collect(), &rest), volume };
        let masses = vec![(def.mass + def.gas_density * bag.displacement()) / rest.len() as f32; rest.len()];
        let spacing = 1.1 * def.radius / def.resolution as f32;
        Design {
            rest,
            masses,
            triangles,
            fabric: Fabric::Bag(bag),
            radius: 0.02 * spacing,
            spacing,
            friction: def.friction,
        }
    }

    /// The volume of the ball that it stands for.
    pub fn displacement(&self) -> f32 {
        4.0 / 3.0 * PI * self.def.radius.powi(3)
    }

    /// Pushes the skin out with the pressure that the gas will have once it has moved.
    pub fn inflate(&self, points: &mut [Vec4], skin: &Skin, normals: &mut Vec<Vec3A>, spacing: f32, substep: f32) {
        skin.area_normals(points, normals);
        let (center, mut volume, mut mobility, mut quickest) = (place(points[0]), 0.0, 0.0, 0.0_f32);
        for (&point, normal) in points.iter().zip(&*normals) {
            volume += normal.dot(place(point) - center) / 3.0;
            mobility += point.w * normal.length_squared();
            quickest = quickest.max(point.w * point.w * normal.length_squared());
        }
        let (stiffness, square) = ((ATMOSPHERE + self.def.pressure) / self.volume, substep * substep);
        let push =
            square * (self.def.pressure + stiffness * (self.volume - volume)) / (1.0 + square * stiffness * mobility);
        let most = MAX_SHOVE * spacing / (quickest.sqrt() + 1e-20);
        points.iter_mut().zip(&*normals).for_each(|(point, &normal)| nudge(point, normal * push.min(most).max(-most)));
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
    let (mut points, mut triangles, mut known) = (Vec::new(), Vec::new(), FxHashMap::default());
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
