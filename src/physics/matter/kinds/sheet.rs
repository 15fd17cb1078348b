//! Cloth as a grid of points, woven from warp, weft and diagonal threads.
//!
//! It keeps out of itself by *beads*: balls on the sheet that touch their neighbours, so that no other
//! can pass between them. A coarse sheet has several to a cell, which lets its layers lie close.

use std::sync::Arc;

use glam::{DVec3, UVec2, Vec2, Vec3, Vec3A, Vec4};

use super::super::kernels::{Beads, Member, Pace, Thread, Threads, link};
use super::super::parcel::{Design, Fabric, nudge, place};
use super::super::skin::Skin;
use super::Cloth;
use crate::physics::error::Error;

/// A sheet has about this many beads along its longer side, if it has fewer points.
const BEADS_ALONG: f32 = 32.0;
/// Beads on one sheet that lie closer than this many diameters at rest ignore each other.
const KIN: f32 = 1.15;
/// The beads' lists last at least this many substeps.
const LIST_LIFE: u32 = 4;

#[derive(Clone)]
pub(crate) struct Sheet {
    pub def: Cloth,
    pub threads: Threads,
    beads: Beads,
    mounts: Arc<[Mount]>,
    /// The distance between neighbouring beads, the wider way.
    pitch: f32,
    /// For each cell, whether a tear has reached it. Empty while the sheet is whole.
    ragged: Vec<bool>,
}

/// Where a bead sits on the sheet.
#[derive(Clone, Copy)]
struct Mount {
    /// The shares in it of its cell's corners.
    weights: Vec4,
    /// The first of those.
    corner: u32,
    /// At rest, in pitches.
    place: Vec2,
}

/// Half at either end, where a point has cloth on one side only.
fn share(index: u32, count: u32) -> f32 {
    if index == 0 || index + 1 == count { 0.5 } else { 1.0 }
}

fn edges([a, b, c]: [u32; 3]) -> [[u32; 2]; 3] {
    [[a, b], [b, c], [c, a]].map(link)
}

impl Sheet {
    pub(in super::super) fn design(def: &Cloth) -> Design {
        let (counts @ UVec2 { x: nx, y: nz }, size) = (UVec2::from(def.resolution), Vec2::from(def.size));
        let cell = size / (counts - 1).as_vec2();
        let grid = |nx: u32, nz: u32| (0..nz).flat_map(move |k| (0..nx).map(move |i| (i, k)));
        let point = |(i, k)| (UVec2::new(i, k).as_dvec2() / (counts - 1).as_dvec2() - 0.5).as_vec2() * size;
        let rest: Vec<_> = grid(nx, nz).map(point).map(|point| Vec3::new(point.x, 0.0, point.y)).collect();
        let cell_mass = def.mass / (counts - 1).element_product() as f32;
        let masses = grid(nx, nz).map(|(i, k)| cell_mass * share(i, nx) * share(k, nz)).collect();
        // Diagonals alternate, so that the sheet has no grain and they join up into threads.
        let halves = |(i, k): (u32, u32)| {
            let [a, b, c, d] = [0, 1, nx, nx + 1].map(|step| i + nx * k + step);
            if (i + k).is_multiple_of(2) { [[a, c, d], [a, d, b]] } else { [[a, c, b], [b, c, d]] }
        };
        let triangles = grid(nx - 1, nz - 1).flat_map(halves).collect();

        // Beads must be about as far apart one way as the other, within the limit on points.
        let pitch = (size.max_element() / BEADS_ALONG)
            .min(cell.min_element())
            .max(size.max_element() / Cloth::MAX_RESOLUTION as f32);
        let beads_per_cell = (cell / pitch).round().max(Vec2::ONE).as_uvec2();
        let (beads, pitches) = ((counts - 1) * beads_per_cell + 1, cell / beads_per_cell.as_vec2());
        let mount = |(i, k): (u32, u32)| {
            let at = UVec2::new(i, k);
            let cell = (at / beads_per_cell).min(counts - 2);
            let Vec2 { x: u, y: v } = (at - cell * beads_per_cell).as_vec2() / beads_per_cell.as_vec2();
            Mount {
                weights: Vec4::new((1.0 - u) * (1.0 - v), u * (1.0 - v), (1.0 - u) * v, u * v),
                corner: cell.x + nx * cell.y,

                place: at.as_vec2() * pitches / pitches.max_element(),
            }
        };
        let (threads, mounts) = (Threads::new(weave(def, cell), &rest), grid(beads.x, beads.y).map(mount).collect());
        let sheet = Self {
            def: *def,
            threads,
            beads: Beads::default(),
            mounts,
            pitch: pitches.max_element(),
            ragged: Vec::new(),
        };
        let (fabric, spacing) = (Fabric::Sheet(Box::new(sheet)), cell.min_element());
        Design { rest, masses, triangles, fabric, radius: 0.5 * def.thickness, spacing, friction: def.friction }
    }

    /// Breaks the links between these pairs of points.
    pub fn cut(&mut self, links: &[[u32; 2]], skin: &mut Skin) -> Result<(), Error> {
        let mut links: Vec<_> = links.iter().copied().map(link).collect();
        links.sort_unstable();
        self.threads.cut(|link| links.binary_search(&link).is_ok());
        if let Some([a, b]) = links.iter().find(|link| self.threads.torn.binary_search(link).is_err()) {
            return Err(Error::invalid("torn", format!("names points {a} and {b}, which no thread joins")));
        }
        self.fray(skin);
        Ok(())
    }

    /// Takes away the triangles that have lost an edge, and the links that then have no triangle to show them.
    pub fn fray(&mut self, skin: &mut Skin) {
        let [nx, nz] = self.def.resolution;
        let is_whole =
            |triangle: &[u32; 3]| edges(*triangle).iter().all(|edge| self.threads.torn.binary_search(edge).is_err());
        let mut near_tear = vec![false; (nx * nz) as usize];
        self.threads.torn.as_flattened().iter().for_each(|&point| near_tear[point as usize] = true);
        let is_near = |triangle: &[u32; 3]| triangle.iter().any(|&corner| near_tear[corner as usize]);
        let (kept, lost): (Vec<_>, Vec<_>) =
            skin.triangles.iter().partition(|triangle| !is_near(triangle) || is_whole(triangle));
        let mut exposed: Vec<_> = lost.iter().copied().flat_map(edges).collect();
        exposed.sort_unstable();
        exposed.dedup();
        lost.as_flattened().iter().for_each(|&point| near_tear[point as usize] = true);
        let mut shown: Vec<_> = kept
            .iter()
            .copied()
            .filter(|triangle: &[u32; 3]| triangle.iter().any(|&corner| near_tear[corner as usize]))
            .flat_map(edges)
            .collect();
        shown.sort_unstable();
        exposed.retain(|edge| shown.binary_search(edge).is_err());
        self.threads.cut(|link| near_tear[link[0] as usize] && exposed.binary_search(&link).is_ok());

        self.ragged.resize((nx * nz) as usize, false);
        for triangle in lost {
            let [i, k] = [triangle.map(|point| point % nx), triangle.map(|point| point / nx)]
                .map(|all| all[0].min(all[1]).min(all[2]));
            self.ragged[(i + nx * k) as usize] = true;
        }
        skin.tear(kept);
    }

    /// `travel` is the furthest that a point moves in this substep, relative to the rest.
    pub fn keep_apart(&mut self, points: &mut [Vec4], velocities: &[Vec3A], travel: f32, is_first: bool, pace: Pace) {
        if !self.def.self_collision {
            return;
        }
        let Self { beads, mounts, ragged, def, pitch, .. } = self;
        let mass = def.mass / mounts.len() as f32;
        if is_first {
            let member =
                Member { mass, count: mounts.len(), radius: 0.5 * *pitch, friction: def.friction, origin: DVec3::ZERO };
            beads.enrol([member].into_iter(), false);
        }
        let (is_stale, row) = (beads.grow_older(travel, LIST_LIFE), def.resolution[0] as usize);
        if !is_stale && !beads.has_pairs() {
            return;
        }
        beads.load(0, pace, |bead| mounts[bead].blend(row, |point| place(points[point])));
        if is_stale {
            let lead = 0.5 * LIST_LIFE as f32 * pace.substep;
            let ahead = |_, bead: usize| {
                let mount = &mounts[bead];
                let hangs_in_a_tear =
                    ragged.get(mount.corner as usize) == Some(&true) && mount.weights.max_element() < 1.0;
                if hangs_in_a_tear {
                    Vec3A::NAN
                } else {
                    mount.blend(row, |point| place(points[point]) + velocities[point] * lead)
                }
            };
            beads.relist(pace, ahead, |a, b| {
                mounts[a as usize].place.distance_squared(mounts[b as usize].place) < KIN * KIN
            });
        }
        beads.solve(pace);
        for (mount, push) in mounts.iter().zip(beads.pushes(0, 0)).filter(|(_, push)| *push != Vec3A::ZERO) {
            if mount.weights.x == 1.0 {
                nudge(&mut points[mount.corner as usize], push * mass);
                continue;
            }
            for (corner, weight) in mount.corners(row).into_iter().zip(mount.weights.to_array()) {
                nudge(&mut points[corner], push * (mass * weight));
            }
        }
    }

    pub fn bytes(&self) -> usize {
        self.threads.bytes() + self.beads.bytes()
    }
}

impl Mount {
    /// `row` is the number of points along X.
    #[inline(always)]
    fn corners(&self, row: usize) -> [usize; 4] {
        let first = self.corner as usize;
        [first, first + 1, first + row, first + row + 1]
    }

    #[inline(always)]
    fn blend(&self, row: usize, value: impl Fn(usize) -> Vec3A) -> Vec3A {
        let ([a, b, c, d], weights) = (self.corners(row), self.weights);
        if weights.x == 1.0 {
            value(a)
        } else {
            value(a) * weights.x + value(b) * weights.y + value(c) * weights.z + value(d) * weights.w
        }
    }
}

/// The diagonals come first, so that the stiff threads have the last word.
fn weave(def: &Cloth, cell: Vec2) -> Vec<Thread> {
    let [nx, nz] = def.resolution.map(|count| count as i32);
    let run = |(i, k): (i32, i32), (along_x, along_z): (i32, i32)| -> Vec<u32> {
        let places = (0..).map(|step| (i + step * along_x, k + step * along_z));
        places.take_while(|(i, k)| (0..nx).contains(i) && *k < nz).map(|(i, k)| (i + nx * k) as u32).collect()
    };
    // A diagonal carries little force, so it goes by length: further than whole threads could let it stretch.
    let longest = def.tear.map_or(f32::MAX, |tear| 1.5 * (1.0 + tear / def.stretch));
    let mut threads = Vec::new();
    for (side, lean) in [(0, 1), (nx - 1, -1)] {
        let starts = (0..nx).map(|i| (i, 0)).chain((1..nz).map(|k| (side, k))).filter(|(i, k)| (i + k) % 2 == 0);
        let stiffness = def.shear * cell.length_squared() / cell.element_product();
        let diagonals = starts.map(|start| run(start, (lean, 1))).filter(|points| points.len() > 1);
        threads.extend(diagonals.map(|points| Thread {
            points,
            stiffness,
            bend: 0.0,
            shrink: 1.0,
            strength: [f32::MAX, longest],
        }));
    }
    for (count, direction, length, width) in [(nz, (1, 0), cell.x, cell.y), (nx, (0, 1), cell.y, cell.x)] {
        threads.extend((0..count).map(|index| {
            let (points, width) =
                (run((index * direction.1, index * direction.0), direction), width * share(index as u32, count as u32));
            let strength = [def.tear.map_or(f32::MAX, |tear| tear * width), longest];
            Thread {
                points,
                stiffness: def.stretch * width / length,
                bend: def.bend * width / length.powi(3),
                shrink: 1.0,
                strength,
            }
        }));
    }
    threads
}
