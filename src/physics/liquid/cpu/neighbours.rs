//! Sorts particles into cells, and lists each one's neighbours.

#![expect(unsafe_code, reason = "checking each neighbour's index would take a third of the time")]

use fearless_simd::Simd;
use fearless_simd::prelude::*;
use glam::Vec3A;

use super::pairs::Table;
use crate::physics::liquid::particle::Particle;
use crate::physics::liquid::plan::Plan;
use crate::physics::liquid::tuning::{MAX_ROW, SKIN};
use crate::physics::math::{Aabb, MAX_LANES, Real, WideVec3, gather, splat};

/// Only a liquid that is crushed to a fraction of its volume has more.
const MAX_NEIGHBOURS: usize = 240;

/// The x, y, z and sharpness of some particles, with room for a last register's worth to run over.
type Columns = [Vec<f32>; 4];

#[inline(always)]
fn load<S: Simd>(simd: S, [x, y, z, sharpness]: &Columns, at: usize) -> [Real<S>; 4] {
    let range = at..at + Real::<S>::LEN;
    let [x, y, z, sharpness] = [&x[range.clone()], &y[range.clone()], &z[range.clone()], &sharpness[range]];
    [
        Real::<S>::from_slice(simd, x),
        Real::<S>::from_slice(simd, y),
        Real::<S>::from_slice(simd, z),
        Real::<S>::from_slice(simd, sharpness),
    ]
}

/// The particles in the order of their cells.
#[derive(Default)]
pub(super) struct Cells {
    /// Where each cell's particles begin, and at the end their count.
    starts: Vec<u32>,
    keys: Vec<u32>,
    /// For each place in that order, the particle's place before.
    pub order: Vec<u32>,
    columns: Columns,
}

impl Cells {
    /// Leaves out the particles that have drained or strayed, and adds the strays of each kind to `strays`. Those of
    /// one cell keep their order.
    pub fn sort(&mut self, particles: &[Particle], plan: &Plan, strays: &mut [u32]) {
        let (rules, gone) = (&plan.rules, u32::MAX);
        self.starts.clear();
        self.starts.resize(rules.grid.mask as usize + 3, 0);
        self.keys.clear();
        self.keys.extend(particles.iter().map(|&Particle { position, kind, .. }| {
            let in_range = (position.cmpge(rules.low) & position.cmple(rules.high)).all();
            let is_drained = plan.zones.iter().any(|zone| zone.drains(position));
            if !in_range || is_drained {
                strays[kind as usize] += u32::from(!is_drained);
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
}

/// The particles near a few that lie close together. Looking through the cells once for them all saves most of the work.
#[derive(Default)]
struct Candidates {
    columns: Columns,
    entries: Vec<u32>,
    count: usize,
}

impl Candidates {
    #[inline(always)]
    fn collect<S: Simd>(&mut self, simd: S, cells: &Cells, bounds: &Aabb, radius: f32, plan: &Plan) {
        let (lanes, table, center, half) = (Real::<S>::LEN, cells.starts.len() - 1, bounds.center(), bounds.half());
        let (ramp, mut count) = (S::u32s::from_fn(simd, |lane| lane as u32), 0);
        plan.rules.grid.rows(
            &bounds.padded(radius),
            #[inline(always)]
            |key, length| {
                let last = key + length;
                for [first, last] in [[key, last.min(table)], [0, last.saturating_sub(table)]] {
                    let mut at = cells.starts[first];
                    let end = cells.starts[last].min(at + MAX_ROW);
                    self.make_room(count + (end - at) as usize);
                    while at < end {
                        let (row, indices) = (load(simd, &cells.columns, at as usize), ramp + at);
                        let mut square = splat(simd, 0.0);
                        for axis in 0..3 {
                            let outside = ((row[axis] - center[axis]).abs() - half[axis]).max(0.0);
                            square = outside.mul_add(outside, square);
                        }
                        let near = square.simd_lt(radius * radius) & indices.simd_lt(end);
                        for (column, values) in self.columns.iter_mut().zip(row) {
                            values.compress(near).store_slice(&mut column[count..count + lanes]);
                        }
                        (indices + indices).compress(near).store_slice(&mut self.entries[count..count + lanes]);
                        count += near.to_bitmask().count_ones() as usize;
                        at += lanes as u32;
                    }
                }
            },
        );
        self.columns[0][count..count + lanes].fill(f32::INFINITY);
        self.count = count;
    }

    #[inline(always)]
    fn make_room(&mut self, count: usize) {
        if count + MAX_LANES > self.entries.len() {
            self.entries.resize(2 * count + 256, 0);
            self.columns.iter_mut().for_each(|column| column.resize(2 * count + 256, 0.0));
        }
    }

    /// Writes a particle's neighbours, itself among them, and returns how many there are.
    #[inline(always)]
    fn sift<S: Simd>(
        &self,
        simd: S,
        center: Vec3A,
        sharpness: f32,
        found: &mut [u32; MAX_NEIGHBOURS + MAX_LANES],
    ) -> usize {
        let (lanes, mut count) = (Real::<S>::LEN, 0);
        let [x, y, z, others] = self.columns.each_ref().map(|column| column.chunks_exact(lanes));
        let entries = self.entries[..self.count.next_multiple_of(lanes)].chunks_exact(lanes);
        for (entries, ((x, y), (z, others))) in entries.zip(x.zip(y).zip(z.zip(others))) {
            let (x, y, z) =
                (Real::<S>::from_slice(simd, x), Real::<S>::from_slice(simd, y), Real::<S>::from_slice(simd, z));
            let offset = WideVec3::<S> { x: x - center.x, y: y - center.y, z: z - center.z };
            let twice = Real::<S>::from_slice(simd, others) + sharpness;
            let near = (offset.dot(offset) * (twice * twice)).simd_lt(4.0 * SKIN * SKIN);
            S::u32s::from_slice(simd, entries).compress(near).store_slice(&mut found[count..count + lanes]);
            count = (count + near.to_bitmask().count_ones() as usize).min(MAX_NEIGHBOURS);
        }
        count
    }
}

/// The neighbours of a run of particles. Those of one register's worth are interleaved, to be read a row at a time.
///
/// An entry is twice an index, which the processor can scale to an address for free. No index is over `nobody`.
#[derive(Default)]
pub(super) struct Lists {
    entries: Vec<u32>,
    ends: Vec<u32>,
    /// The index after the last particle's, which fills short lists.
    nobody: usize,
}

impl Lists {
    #[inline(always)]
    pub fn fill<S: Simd>(&mut self, simd: S, cells: &Cells, particles: &[Particle], plan: &Plan) {
        let (lanes, mut candidates) = (Real::<S>::LEN, Candidates::default());
        let mut found = [[0; MAX_NEIGHBOURS + MAX_LANES]; MAX_LANES];
        self.entries.clear();
        self.ends.clear();
        self.nobody = cells.order.len();
        for members in particles.chunks(lanes) {
            let (mut counts, mut served) = ([0; MAX_LANES], 0);
            for (lane, particle) in members.iter().enumerate() {
                if lane == served {
                    let (bounds, radius, count) = huddle(&members[lane..], plan);
                    candidates.collect(simd, cells, &bounds, radius, plan);
                    served += count;
                }
                let sharpness = plan.kinds[particle.kind as usize].sharpness;
                counts[lane] = candidates.sift(simd, particle.position.into(), sharpness, &mut found[lane]);
            }
            let (start, room) = (self.entries.len(), lanes * counts.into_iter().max().unwrap_or(0));
            if start + room > self.entries.capacity() {
                // Doubling would waste most of what the liquid needs.
                self.entries.reserve_exact(room + start / 8);
            }
            self.entries.resize(start + room, 2 * self.nobody as u32);
            for lane in 0..lanes {
                for (row, &entry) in self.entries[start..].chunks_exact_mut(lanes).zip(&found[lane][..counts[lane]]) {
                    row[lane] = entry;
                }
            }
            self.ends.push(self.entries.len() as u32);
        }
    }

    #[inline(always)]
    pub fn of_group(&self, group: usize) -> Neighbours<'_> {
        let start = if group == 0 { 0 } else { self.ends[group - 1] };
        Neighbours { entries: &self.entries[start as usize..self.ends[group] as usize], nobody: self.nobody }
    }
}

/// The box round as many of the first particles as lie close together, their greatest search radius, and their count.
#[inline]
fn huddle(particles: &[Particle], plan: &Plan) -> (Aabb, f32, usize) {
    let (mut bounds, mut radius, mut count) = (Aabb::EMPTY, 0.0_f32, 0);
    for particle in particles {
        let grown = bounds.union(&Aabb::of([particle.position.into()]));
        if count > 0 && !plan.rules.grid.is_small(&grown) {
            break;
        }
        (bounds, radius, count) = (grown, radius.max(plan.kinds[particle.kind as usize].search_radius), count + 1);
    }
    (bounds, radius, count)
}

#[derive(Clone, Copy)]
pub(super) struct Neighbours<'a> {
    entries: &'a [u32],
    nobody: usize,
}

/// One neighbour for each lane.
pub(super) struct Row<'a>(Neighbours<'a>);

impl<'a> Neighbours<'a> {
    #[inline(always)]
    pub fn rows<S: Simd>(self) -> impl Iterator<Item = Row<'a>> {
        self.entries.chunks_exact(Real::<S>::LEN).map(move |entries| Row(Self { entries, ..self }))
    }
}

impl Row<'_> {
    #[inline(always)]
    pub fn gather<S: Simd>(&self, simd: S, table: Table) -> (WideVec3<S>, Real<S>) {
        assert!(self.0.nobody < table.len());
        let halves = table.as_ptr().cast::<[f32; 2]>();
        // SAFETY: an entry is twice an index that is at most `nobody`, and the table has a row for that.
        gather!(simd, |lane| *unsafe { &*halves.add(self.0.entries[lane] as usize).cast::<[f32; 4]>() })
    }
}
