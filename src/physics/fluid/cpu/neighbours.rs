//! Sorts particles into cells, and lists each one's neighbours.

#![expect(unsafe_code, reason = "checking each neighbour's index would take a third of the time")]

use fearless_simd::Simd;
use fearless_simd::prelude::*;
use glam::{Vec3, Vec3A};

use crate::physics::fluid::particle::Particle;
use crate::physics::fluid::plan::{Parameters, Plan};
use crate::physics::fluid::tuning::{LIST_RADIUS, MAX_ROW};
use crate::physics::math::{Aabb, Extremes, MAX_LANES, Real, WideVec3, gather, splat};
use crate::physics::particles::CellSort;

/// Only a liquid that is crushed to a fraction of its volume has more.
const MAX_NEIGHBOURS: usize = 240;
type Found = [u32; MAX_NEIGHBOURS + MAX_LANES];

/// What a neighbour reads of a particle: a vector and a scalar, which one load fetches.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Entry(pub [f32; 4]);

impl Entry {
    #[inline(always)]
    pub fn new(vector: Vec3, scalar: f32) -> Self {
        Self(vector.extend(scalar).into())
    }

    #[inline(always)]
    pub fn scalar(self) -> f32 {
        self.0[3]
    }
}

/// The columns are x, y, z and the inverse radius.
pub(super) type Cells = CellSort<4>;

/// Leaves out the particles that have drained or strayed, and adds the strays of each phase to `strays`.
pub(super) fn sort(cells: &mut Cells, particles: &[Particle], plan: &Plan, strays: &mut [u32]) {
    let Parameters { grid, low, high, .. } = plan.params;
    let entries = (0..).zip(particles).filter_map(|(index, &Particle { position, phase, .. })| {
        let is_in_range = (position.cmpge(low) & position.cmple(high)).all();
        let is_drained = plan.zones.iter().any(|zone| zone.drains(position));
        if !is_in_range && !is_drained {
            strays[phase as usize] += 1;
        }
        (is_in_range && !is_drained).then(|| [index, grid.key(position)])
    });
    let row = |Particle { position, phase, .. }| Entry::new(position, plan.phases[phase as usize].inverse_radius).0;
    cells.sort(grid.mask as usize + 1, entries, |index| row(particles[index]));
}

/// The particles near a few that lie close together. Looking through the cells once for all saves most of the work.
#[derive(Default)]
struct Candidates {
    columns: [Vec<f32>; 4],
    entries: Vec<u32>,
    count: usize,
}

impl Candidates {
    #[inline(always)]
    fn collect<S: Simd>(&mut self, simd: S, cells: &Cells, bounds: &Aabb, radius: f32, plan: &Plan) {
        let lanes = Real::<S>::LEN;
        let table = plan.params.grid.mask as usize + 1;
        let (center, half) = (bounds.center(), bounds.half());
        let ramp = S::u32s::from_fn(simd, |lane| lane as u32);
        let mut count = 0;
        plan.params.grid.rows(
            &bounds.padded(radius),
            #[inline(always)]
            |key, length| {
                let last = key + length;
                for keys in [key..last.min(table), 0..last.saturating_sub(table)] {
                    let places = cells.places(keys);
                    let mut at = places.start as u32;
                    let end = (places.end as u32).min(at + MAX_ROW);
                    self.make_room(count + (end - at) as usize);
                    while at < end {
                        let row = cells.load(simd, at as usize);
                        let indices = ramp + at;
                        let mut square = splat(simd, 0.0);
                        for axis in 0..3 {
                            let outside = ((row[axis] - center[axis]).abs() - half[axis]).at_least(0.0);
                            square += outside * outside;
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
    fn filter<S: Simd>(&self, simd: S, center: Vec3A, inverse_radius: f32, found: &mut Found) -> usize {
        let lanes = Real::<S>::LEN;
        let mut count = 0;
        let [x, y, z, others] = self.columns.each_ref().map(|column| column.chunks_exact(lanes));
        let entries = self.entries[..self.count.next_multiple_of(lanes)].chunks_exact(lanes);
        for (entries, ((x, y), (z, others))) in entries.zip(x.zip(y).zip(z.zip(others))) {
            let (x, y, z) =
                (Real::<S>::from_slice(simd, x), Real::<S>::from_slice(simd, y), Real::<S>::from_slice(simd, z));
            let offset = WideVec3::<S> { x: x - center.x, y: y - center.y, z: z - center.z };
            let twice = Real::<S>::from_slice(simd, others) + inverse_radius;
            let near = (offset.dot(offset) * (twice * twice)).simd_lt(4.0 * LIST_RADIUS * LIST_RADIUS);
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
    pub fn fill<S: Simd>(&mut self, simd: S, cells: &Cells, [particles, unsorted]: [&[Particle]; 2], plan: &Plan) {
        let lanes = Real::<S>::LEN;
        let mut candidates = Candidates::default();
        let mut found = [[0; MAX_NEIGHBOURS + MAX_LANES]; MAX_LANES];
        self.entries.clear();
        self.ends.clear();
        self.nobody = cells.len();
        let mut served = 0;
        for (first, members) in (0..).step_by(lanes).zip(particles.chunks(lanes)) {
            let mut counts = [0; MAX_LANES];
            for (lane, particle) in members.iter().enumerate() {
                if first + lane == served {
                    // Clusters are the same for every width of register, and so the lists are too.
                    let end = (served + 1).next_multiple_of(MAX_LANES).min(particles.len());
                    let (bounds, radius, count) = cluster(&particles[served..end], plan);
                    candidates.collect(simd, cells, &bounds, radius, plan);
                    served += count;
                }
                let phase = &plan.phases[particle.phase as usize];
                counts[lane] =
                    candidates.filter(simd, particle.position.into(), phase.inverse_radius, &mut found[lane]);
                if phase.strangers() != 0 {
                    counts[lane] = drop_strangers(&mut found[lane][..counts[lane]], |index| {
                        plan.phases[unsorted[cells.indices[index] as usize].phase as usize].passes(phase.strangers())
                    });
                }
            }
            let start = self.entries.len();
            let room = lanes * counts.into_iter().max().unwrap_or(0);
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
        debug_assert!(self.entries.iter().all(|&entry| entry as usize <= 2 * self.nobody));
    }

    #[inline(always)]
    pub fn of_group(&self, group: usize) -> Neighbours<'_> {
        let start = if group == 0 { 0 } else { self.ends[group - 1] };
        Neighbours { entries: &self.entries[start as usize..self.ends[group] as usize], nobody: self.nobody }
    }
}

/// Moves the entries of the liquids that do not pass through to the front, and returns how many there are.
#[cold]
fn drop_strangers(entries: &mut [u32], is_stranger: impl Fn(usize) -> bool) -> usize {
    let mut count = 0;
    for place in 0..entries.len() {
        entries[count] = entries[place];
        count += usize::from(!is_stranger(entries[place] as usize / 2));
    }
    count
}

/// The box round as many of the first particles as lie close together, their greatest search radius, and their count.
#[inline]
fn cluster(particles: &[Particle], plan: &Plan) -> (Aabb, f32, usize) {
    let mut bounds = Aabb::EMPTY;
    let mut radius = 0.0_f32;
    let mut count = 0;
    for particle in particles {
        let grown = bounds.union(&Aabb::of([particle.position.into()]));
        if count > 0 && !plan.params.grid.is_small(&grown) {
            break;
        }
        (bounds, radius, count) = (grown, radius.max(plan.phases[particle.phase as usize].search_radius), count + 1);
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
    pub fn gather<S: Simd>(&self, simd: S, table: &[Entry]) -> (WideVec3<S>, Real<S>) {
        assert!(self.0.nobody < table.len());
        let halves = table.as_ptr().cast::<[f32; 2]>();
        // SAFETY: an entry is twice an index that is at most `nobody`, and the table has a row for that.
        gather!(simd, |lane| *unsafe { &*halves.add(self.0.entries[lane] as usize).cast::<[f32; 4]>() })
    }
}
