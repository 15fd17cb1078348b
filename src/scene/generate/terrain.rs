//! Seeded hills, as a triangle mesh.
//!
//! A seed must give the same hills in every release and on every machine, so this uses only the
//! arithmetic that IEEE 754 rounds exactly.

use glam::{DVec2, Vec3};

use super::random::SplitMix64;
use crate::physics::error::check_range;
use crate::physics::{Error, Mesh};

/// The size and height of each octave of noise, relative to the broadest.
const OCTAVES: [(f64, f64); 3] = [(1.0, 1.0), (0.47, 0.35), (0.21, 0.1)];
/// The share of each half-side that the rim takes up.
const RIM_WIDTH: f64 = 0.2;

/// Each field is a key of the `terrain` shape, which describes it. Lengths are in metres.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::scene) struct Terrain {
    pub size: [f64; 2],
    pub resolution: [u32; 2],
    pub height: f64,
    pub wavelength: f64,
    pub clearing: f64,
    pub rim: f64,
    pub seed: u64,
}

impl Default for Terrain {
    fn default() -> Self {
        Self { size: [50.0; 2], resolution: [65; 2], height: 3.0, wavelength: 20.0, clearing: 0.0, rim: 0.0, seed: 0 }
    }
}

impl Terrain {
    pub fn mesh(&self) -> Result<Mesh, Error> {
        self.size.into_iter().try_for_each(|side| check_range("size", side, 0.01..=1e6))?;
        self.resolution.into_iter().try_for_each(|points| check_range("resolution", points, 2..=2049))?;
        check_range("wavelength", self.wavelength, 0.01..=1e6)?;
        for (key, value) in [("height", self.height), ("clearing", self.clearing), ("rim", self.rim)] {
            check_range(key, value, 0.0..=1e5)?;
        }
        let [across, deep] = self.resolution;
        let cells = |across: u32, deep: u32| (0..deep).flat_map(move |k| (0..across).map(move |i| (i, k)));
        let vertex = |(i, k): (u32, u32)| {
            let share = DVec2::new(f64::from(i) / f64::from(across - 1), f64::from(k) / f64::from(deep - 1));
            let at = (share - 0.5) * DVec2::from(self.size);
            Vec3::new(at.x as f32, self.height_at(at) as f32, at.y as f32)
        };
        let square = |(i, k): (u32, u32)| {
            let (near, far) = (i + across * k, i + across * (k + 1));
            [[near, far, near + 1], [near + 1, far, far + 1]]
        };
        Mesh::new(cells(across, deep).map(vertex).collect(), cells(across - 1, deep - 1).flat_map(square).collect())
    }

    fn height_at(&self, at: DVec2) -> f64 {
        let octave = |(index, (size, height)): (usize, (f64, f64))| {
            height * self.noise(at / (0.5 * self.wavelength * size) + 0.37 * index as f64, index as u64)
        };
        let hills =
            OCTAVES.into_iter().enumerate().map(octave).sum::<f64>() / OCTAVES.iter().map(|it| it.1).sum::<f64>();
        let beyond = (at.length() - self.clearing) / (0.5 * self.wavelength);
        let edge = (2.0 * at / DVec2::from(self.size)).abs().max_element();
        let rim = ((edge - 1.0) / RIM_WIDTH + 1.0).max(0.0);
        self.height * hills * if self.clearing > 0.0 { smoothstep(beyond) } else { 1.0 } + self.rim * rim * rim
    }

    /// A smooth blend of random values, from 0 to 1, at the whole-numbered points around `at`.
    fn noise(&self, at: DVec2, octave: u64) -> f64 {
        let (corner, within) = (at.floor(), at - at.floor());
        let value = |dx: i64, dz: i64| {
            let words = [octave, (corner.x as i64 + dx) as u64, (corner.y as i64 + dz) as u64];
            SplitMix64(words.into_iter().fold(self.seed, |state, word| SplitMix64(state).next() ^ word)).unit()
        };
        let blend = |from: f64, to: f64, share: f64| from + (to - from) * smoothstep(share);
        blend(blend(value(0, 0), value(1, 0), within.x), blend(value(0, 1), value(1, 1), within.x), within.y)
    }
}

/// 3t² − 2t³.
fn smoothstep(share: f64) -> f64 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
