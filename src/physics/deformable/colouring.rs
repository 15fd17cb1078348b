//! Graph colouring, which lets lanes and threads write the points of many constraints at once.
//!
//! The invariant is that every index is below the number of points, and no two constraints of one colour share a point.
//! [`Coloured::new`] establishes it, and nothing can change the indices afterwards, so the interface is safe.

#![expect(unsafe_code, reason = "the graph colouring, not the borrow checker, keeps writers apart")]

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::bundle::{Indices, each_lane};
use crate::physics::math::{MAX_LANES, Real, Rows, WideVec3, gather};
use crate::physics::parallel::{Chunks, Pool, Shared};
use crate::physics::particles::Point;

/// Constraints in bundles of the type `B`, by colour.
#[derive(Clone)]
pub(super) struct Coloured<B> {
    colours: Vec<Colour<B>>,
    point_count: usize,
}

#[derive(Clone)]
struct Colour<B> {
    bundles: Vec<B>,
    /// A bundle's k-th row has the k-th point of each of its constraints. A constraint with fewer repeats its last.
    rows: Vec<Indices>,
    /// Where each bundle's rows begin, and then their count.
    starts: Vec<usize>,
}

#[derive(Clone, Copy)]
pub(super) struct WidePoint<S: Simd> {
    pub position: WideVec3<S>,
    pub inverse_mass: Real<S>,
}

/// One bundle's points, which nothing else reads or writes while this exists.
pub(super) struct BundlePoints<'a> {
    points: &'a Shared<'a, [f32; 4]>,
    rows: &'a [Indices],
}

/// Some bundles of one colour, for one thread, those with the most rows first.
pub(super) type Task<'a, B> = &'a mut dyn Iterator<Item = (&'a mut B, BundlePoints<'a>)>;

impl<B: Send + Sync> Coloured<B> {
    /// Colours constraints among `count` points greedily, so that they are solved in about the order given.
    pub fn new<C>(all: Vec<C>, count: usize, points: fn(&C) -> &[u32], bundle: impl Fn(&[C]) -> B) -> Self {
        let mut taken = vec![0_u128; count];
        let mut colours = Vec::<Vec<C>>::new();
        for constraint in all {
            let used = points(&constraint).iter().fold(0, |all, &point| all | taken[point as usize]);
            let colour = used.trailing_ones() as usize;
            assert!(colour < 128, "a point of a lattice, a grid or a geodesic sphere is in at most 32 constraints");
            points(&constraint).iter().for_each(|&point| taken[point as usize] |= 1 << colour);
            colours.resize_with(colours.len().max(colour + 1), Vec::new);
            colours[colour].push(constraint);
        }
        let pack = |mut constraints: Vec<C>| {
            constraints.sort_by_key(|constraint| std::cmp::Reverse(points(constraint).len()));
            let mut colour = Colour { bundles: Vec::new(), rows: Vec::new(), starts: vec![0] };
            for lanes in constraints.chunks(MAX_LANES) {
                let each = each_lane(lanes).map(points);
                colour.rows.extend((0..each[0].len()).map(|row| each.map(|points| points[row.min(points.len() - 1)])));
                colour.starts.push(colour.rows.len());
                colour.bundles.push(bundle(lanes));
            }
            debug_assert!(colour.is_disjoint(count));
            colour
        };
        Self { colours: colours.into_iter().map(pack).collect(), point_count: count }
    }

    /// Runs `work` on every bundle, one colour after another.
    pub fn solve(&mut self, points: &mut [Point], pool: &Pool, points_per_task: usize, work: impl Fn(Task<B>) + Sync) {
        assert_eq!(points.len(), self.point_count);
        let points = &Shared::new(bytemuck::cast_slice_mut(points));
        for Colour { bundles, rows, starts } in &mut self.colours {
            pool.run(Chunks::new(bundles, points_per_task.div_ceil(MAX_LANES * starts[1])), |(first, bundles)| {
                let lent =
                    starts[first..].windows(2).map(|ends| BundlePoints { points, rows: &rows[ends[0]..ends[1]] });
                work(&mut bundles.iter_mut().zip(lent));
            });
        }
    }

    pub fn bundles_mut(&mut self) -> impl Iterator<Item = (&mut B, &[Indices])> {
        self.colours.iter_mut().flat_map(|Colour { bundles, rows, starts }| {
            bundles.iter_mut().zip(starts.windows(2).map(|ends| &rows[ends[0]..ends[1]]))
        })
    }

    /// `row_bytes` is what a bundle keeps on the heap for each of its rows.
    pub fn bytes(&self, row_bytes: usize) -> usize {
        let row_bytes = row_bytes + size_of::<Indices>();
        self.colours.iter().map(|colour| size_of_val(&colour.bundles[..]) + colour.rows.len() * row_bytes).sum()
    }
}

impl<B> Colour<B> {
    fn is_disjoint(&self, point_count: usize) -> bool {
        let mut owners = vec![None; point_count];
        self.starts.windows(2).enumerate().all(|(bundle, ends)| {
            let points = self.rows[ends[0]..ends[1]].as_flattened();
            points.iter().all(|&point| *owners[point as usize].get_or_insert(bundle) == bundle)
        })
    }
}

impl BundlePoints<'_> {
    pub fn rows(&self) -> &[Indices] {
        self.rows
    }

    #[inline(always)]
    pub fn get<S: Simd>(&self, simd: S, row: usize, first: usize) -> WidePoint<S> {
        let indices = &self.rows[row][first..first + Real::<S>::LEN];
        // SAFETY: by the invariant, the indices are in bounds and no other bundle that is being solved has them.
        let (position, inverse_mass) =
            gather!(simd, |lane| *unsafe { &*self.points.unchecked(indices[lane] as usize) });
        WidePoint { position, inverse_mass }
    }

    /// Writes the last lane first, so that a spare lane of the same part is overwritten by the lane that it repeats.
    #[inline(always)]
    pub fn set<S: Simd>(&mut self, row: usize, first: usize, WidePoint { position, inverse_mass }: WidePoint<S>) {
        let indices = &self.rows[row][first..first + Real::<S>::LEN];
        let values = Rows::<S>::new([position.x, position.y, position.z, inverse_mass]);
        for lane in (0..Real::<S>::LEN).rev() {
            // SAFETY: as in `get`.
            unsafe { *self.points.unchecked(indices[lane] as usize) = values.get(lane) };
        }
    }
}

#[test]
fn bundles_of_a_colour_share_no_point() {
    let ring = (0..101).map(|point| [point, (point + 1) % 101]).collect();
    let mut colours = Coloured::new(ring, 101, |link| link, |links| links.len()).colours;
    assert_eq!(colours.iter().map(|colour| colour.bundles.iter().sum()).collect::<Vec<usize>>(), [50, 50, 1]);
    assert!(colours.iter().all(|colour| colour.is_disjoint(101)));
    colours[0].rows[2][5] = colours[0].rows[0][0];
    assert!(!colours[0].is_disjoint(101));
}
