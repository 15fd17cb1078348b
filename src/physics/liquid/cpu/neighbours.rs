//! Sorts particles into cells, and lists each one's neighbours.

use fearless_simd::Simd;
use fearless_simd::prelude::*;
use glam::Vec3;

use crate::physics::liquid::particle::Particle;
use crate::physics::liquid::plan::Plan;
use crate::physics::liquid::tuning::SKIN;
use crate::physics::wide::{MAX_LANES, Real, splat};

/// Only a liquid that is crushed to a fraction of its volume has more.
const MAX_NEIGHBOURS: usize = 240;

/// The particles in the order of their cells.
#[derive(Default)]
pub(super) struct Cells {
    /// Where each cell's particles begin, and at the end their count.
    starts: Vec<u32>,
    keys: Vec<u32>,
    /// For each place in that order, the particle's place before.
    pub order: Vec<u32>,
    /// The x, y, z and sharpness of each particle, with room for a last load to run over.
    columns: [Vec<f32>; 4],
}

impl Cells {
    /// Leaves out the particles that have drained or strayed. Those of one cell keep their order.
    pub fn sort(&mut self, particles: &[Particle], plan: &Plan) {
        let (rules, gone) = (&plan.rules, u32::MAX);
        self.starts.clear();
        self.starts.resize(rules.grid.mask as usize + 3, 0);
        self.keys.clear();
        self.keys.extend(particles.iter().map(|&Particle { position, .. }| {
            let in_range = (position.cmpge(rules.low) & position.cmple(rules.high)).all();
            if !in_range || plan.zones.iter().any(|zone| zone.drains(position)) {
                return gone;
            }
            let key = rules.grid.key(position);
            self.starts[key as usize + 2] += 1;
            key
        }));
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.order.resize(total as usize, 0);
        self.columns.iter_mut().for_each(|column| column.resize(total as usize + MAX_LANES, 0.0));
        for ((index, particle), &key) in (0..).zip(particles).zip(&self.keys).filter(|(_, key)| **key != gone) {
            let place = self.starts[key as usize + 1] as usize;
            self.starts[key as usize + 1] += 1;
            self.order[place] = index;
            let row = particle.position.extend(plan.kinds[particle.kind as usize].sharpness).to_array();
            self.columns.iter_mut().zip(row).for_each(|(column, value)| column[place] = value);
        }
        self.starts.pop();
    }

    /// Writes a particle's neighbours, itself among them, and returns how many there are.
    #[inline(always)]
    fn find<S: Simd>(&self, simd: S, index: usize, radius: f32, plan: &Plan, found: &mut [u32]) -> usize {
        let [x, y, z, sharpness] = &self.columns;
        let (center, own_sharpness) = (Vec3::new(x[index], y[index], z[index]), sharpness[index]);
        let (lanes, table) = (Real::<S>::LEN, self.starts.len() - 1);
        let ramp = S::u32s::from_fn(simd, |lane| lane as u32);
        let mut count = 0;
        plan.rules.grid.rows(
            center,
            radius,
            #[inline(always)]
            |key, length| {
                let (mut first, mut last) = (key as usize, (key + length) as usize);
                loop {
                    let (mut at, end) = (self.starts[first] as usize, self.starts[last.min(table)]);
                    while at < end as usize {
                        macro_rules! load {
                            ($column:ident) => {
                                Real::<S>::from_slice(simd, &$column[at..at + lanes])
                            };
                        }
                        let (dx, dy, dz) = (load!(x) - center.x, load!(y) - center.y, load!(z) - center.z);
                        let twice = load!(sharpness) + own_sharpness;
                        let square = dz.mul_add(dz, dy.mul_add(dy, dx * dx)) * twice * twice;
                        let indices = ramp + at as u32;
                        let near = square.simd_lt(splat(simd, 4.0 * SKIN * SKIN)) & indices.simd_lt(end);
                        indices.compress(near).store_slice(&mut found[count..count + lanes]);
                        count = (count + near.to_bitmask().count_ones() as usize).min(MAX_NEIGHBOURS);
                        at += lanes;
                    }
                    if last <= table {
                        break;
                    }
                    (first, last) = (0, last - table);
                }
            },
        );
        count
    }
}

/// The neighbours of a run of particles. Those of one register's worth are interleaved, to be read a row at a time.
#[derive(Default)]
pub(super) struct Lists {
    entries: Vec<u32>,
    ends: Vec<u32>,
}

impl Lists {
    /// Short lists are filled up with the index after the last particle's.
    #[inline(always)]
    pub fn fill<S: Simd>(&mut self, simd: S, cells: &Cells, first: usize, particles: &[Particle], plan: &Plan) {
        let (lanes, nobody) = (Real::<S>::LEN, cells.order.len() as u32);
        let mut found = [[0; MAX_NEIGHBOURS + MAX_LANES]; MAX_LANES];
        self.entries.clear();
        self.ends.clear();
        for (group, members) in particles.chunks(lanes).enumerate() {
            let (mut counts, mut longest) = ([0; MAX_LANES], 0);
            for (lane, particle) in members.iter().enumerate() {
                let radius = plan.kinds[particle.kind as usize].search_radius;
                counts[lane] = cells.find(simd, first + group * lanes + lane, radius, plan, &mut found[lane]);
                longest = longest.max(counts[lane]);
            }
            let start = self.entries.len();
            if start + longest * lanes > self.entries.capacity() {
                // Doubling would waste most of what the liquid needs.
                self.entries.reserve_exact(longest * lanes + self.entries.len() / 8);
            }
            self.entries.resize(start + longest * lanes, nobody);
            for lane in 0..lanes {
                for (row, &neighbour) in self.entries[start..].chunks_exact_mut(lanes).zip(&found[lane][..counts[lane]])
                {
                    row[lane] = neighbour;
                }
            }
            self.ends.push(self.entries.len() as u32);
        }
    }

    #[inline(always)]
    pub fn of_group(&self, group: usize) -> &[u32] {
        let start = if group == 0 { 0 } else { self.ends[group - 1] };
        &self.entries[start as usize..self.ends[group] as usize]
    }
}
