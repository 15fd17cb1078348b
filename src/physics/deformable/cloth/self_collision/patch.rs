//! Patches of four cells by four, and the pairs of cells between two of them.
//!
//! Cloth barely stretches, so two cells can touch only where it is folded between them, and they are then much nearer
//! than they are along the sheet. A smooth sheet therefore has no pairs.

use arrayvec::ArrayVec;
use glam::{Mat4, UVec2, Vec2, Vec3A, Vec3Swizzles, Vec4};

use super::cell::{Cell, members};
use super::contact::{Contact, Sheet};
use super::pair::CellPair;
use crate::physics::math::{Aabb, Portable, cells_in};
use crate::physics::particles::{Point, Surface};

const SIDE: usize = 4;
const MAX_PAIRS: usize = SIDE.pow(4);
/// The share of their distance at rest within which two cells are a pair. Two that share only a corner can
/// touch at 0.71, when the cell beside them is folded.
const FOLDED: f32 = 0.8;
/// Cells are a pair while their gap is under this share of a cell.
const MARGIN: f32 = 0.4;
/// A contact is kept out to this many times the gap at which it is made, so that it is not made again and again.
const RELEASE: f32 = 1.5;

pub(super) struct Patch {
    /// Row by row. There are fewer at the far sides of the sheet.
    cells: ArrayVec<Cell, { SIDE * SIDE }>,
    counts: UVec2,
    first_point: u32,
    /// The corners of its triangles.
    points: ArrayVec<u32, { (SIDE + 1) * (SIDE + 1) }>,
}

/// The little of a pair of cells that is read in every update.
#[derive(Clone, Copy)]
struct Entry {
    /// Their places in their patches.
    cells: [u8; 2],
    slot: u8,
    /// The reading of the odometer at which it may be out of date.
    due: f32,
}

#[derive(Clone, Default)]
pub(super) struct PatchPair {
    pub patches: [u32; 2],
    /// A bound on how far any two of their points have closed since the cells were paired, and the readings at which
    /// those pairs, and the first of their results, are out of date.
    odometer: f32,
    expiry: f32,
    due: f32,
    /// In the order of their cells.
    entries: Vec<Entry>,
    /// By slot, and the slots that are not in use.
    pairs: Vec<CellPair>,
    spare: Vec<u8>,
    pub contacts: Vec<Contact>,
}

impl Patch {
    /// `points` counts those along X and Z.
    pub fn all(surface: &Surface, points: UVec2) -> Vec<Self> {
        let (cells, side) = (Cell::all(surface, points.x), SIDE as u32);
        let grid = |counts: UVec2| cells_in(counts.extend(1)).map(|at| at.truncate());
        let patch = |first: UVec2| {
            let counts = (points - 1 - first).min(UVec2::splat(side));
            let cells: ArrayVec<Cell, _> =
                grid(counts).map(|at| cells[(first + at).dot(UVec2::new(1, points.x - 1)) as usize]).collect();
            let mut corners: Vec<_> =
                cells.iter().filter(|cell| !cell.is_empty()).flat_map(|cell| cell.corners).collect();
            corners.sort_unstable();
            corners.dedup();
            Self { cells, counts, first_point: first.x + points.x * first.y, points: corners.into_iter().collect() }
        };
        grid((points + side - 2) / side).map(|at| patch(at * side)).filter(|patch| !patch.points.is_empty()).collect()
    }

    /// The box around a vector of each of its points.
    #[inline(always)]
    pub fn bounds(&self, vector: impl Fn(usize) -> Vec3A) -> Aabb {
        Aabb::of(self.points.iter().map(|&point| vector(point as usize)))
    }

    /// The centre and the radius of the ball around each cell, by rows. A missing cell has not a number.
    fn balls(&self, points: &[Point]) -> [[Vec4; SIDE]; SIDE] {
        let mut rows = [[Vec4::NAN; SIDE]; SIDE];
        for (cells, balls) in self.cells.chunks(self.counts.x as usize).zip(&mut rows) {
            for (cell, ball) in cells.iter().zip(balls).filter(|(cell, _)| !cell.is_empty()) {
                let [a, b, c, d] = cell.positions(points);
                let center = 0.25 * ((a + b) + (c + d));
                let square = |corner: Vec3A| corner.distance_squared(center);
                *ball = center.extend(square(a).max(square(b)).max(square(c).max(square(d))).sqrt());
            }
        }
        rows
    }

    fn corner_at_rest(&self, sheet: &Sheet) -> Vec2 {
        sheet.rest[self.first_point as usize].xz()
    }
}

impl PatchPair {
    pub fn new(patches: [u32; 2]) -> Self {
        Self { patches, ..Self::default() }
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.pairs[..]) + size_of_val(&self.contacts[..])
    }

    /// Counts a substep. Returns whether it needs an update.
    #[inline(always)]
    pub fn age(&mut self, closing: f32) -> bool {
        self.odometer += closing;
        self.odometer >= self.due
    }

    /// `poses` are the points as the substep began, and as they are now.
    pub fn update(&mut self, patches: [&Patch; 2], poses: [&[Point]; 2], sheet: &Sheet) {
        if self.odometer >= self.expiry {
            self.pair_cells(patches, poses[1], sheet);
        }
        // Picking them first, with no branch, lets their memory be fetched side by side.
        let (mut picked, mut count) = ([0_u8; MAX_PAIRS], 0);
        for (index, entry) in self.entries.iter().enumerate() {
            picked[count % MAX_PAIRS] = index as u8;
            count += usize::from(self.odometer >= entry.due);
        }
        for &index in &picked[..count] {
            let Entry { cells: places, slot, due } = &mut self.entries[usize::from(index)];
            let cells = [&patches[0].cells[usize::from(places[0])], &patches[1].cells[usize::from(places[1])]];
            *due =
                self.odometer + self.pairs[usize::from(*slot)].update(*places, cells, poses, &mut self.contacts, sheet);
        }
        self.due =
            self.entries.iter().fold(self.expiry, |first, entry| if entry.due < first { entry.due } else { first });
    }

    #[inline]
    pub fn solve(&mut self, points: &mut [Point], previous: &[Point], friction: f32, substep: f32, skin: f32) {
        for index in (0..self.contacts.len()).rev() {
            if self.contacts[index].solve(points, previous, friction, substep) > RELEASE * skin {
                let Contact { cells, rank, .. } = self.contacts.swap_remove(index);
                let place = self.entries.partition_point(|entry| entry.cells < cells);
                self.pairs[usize::from(self.entries[place].slot)].release(rank);
                (self.entries[place].due, self.due) = (0.0, 0.0);
            }
        }
    }

    fn pair_cells(&mut self, patches: [&Patch; 2], points: &[Point], sheet: &Sheet) {
        let margin = MARGIN * sheet.cell.max_element();
        let [ours, theirs] = patches.map(|patch| patch.bounds(|point| points[point].position()));
        let gap = (ours.min - theirs.max).max(theirs.min - ours.max).max(Vec3A::ZERO).length() - sheet.thickness;
        let found =
            if gap < margin { near_cells(patches, points, sheet.thickness + margin, sheet) } else { ArrayVec::new() };
        if !self.entries.iter().map(|entry| entry.cells).eq(found.iter().copied()) {
            let is_lost = |entry: &&Entry| found.binary_search(&entry.cells).is_err();
            self.spare.extend(self.entries.iter().filter(is_lost).map(|entry| entry.slot));
            self.contacts.retain(|contact| found.binary_search(&contact.cells).is_ok());
            let mut old = std::mem::take(&mut self.entries).into_iter().peekable();
            let carried = |&cells: &[u8; 2]| {
                while old.next_if(|entry| entry.cells < cells).is_some() {}
                old.next_if(|entry| entry.cells == cells).unwrap_or_else(|| {
                    let slot = self.spare.pop().unwrap_or(self.pairs.len() as u8);
                    match self.pairs.get_mut(usize::from(slot)) {
                        Some(pair) => *pair = CellPair::default(),
                        None => self.pairs.push(CellPair::default()),
                    }
                    Entry { cells, slot, due: 0.0 }
                })
            };
            self.entries = found.iter().map(carried).collect();
        }
        self.entries.iter_mut().for_each(|entry| entry.due -= self.odometer);
        (self.odometer, self.expiry) = (0.0, gap.max(margin));
    }
}

/// The pairs of cells that may be within `reach`, in order. A cell that is folded on a diagonal pairs with itself.
fn near_cells(patches: [&Patch; 2], points: &[Point], reach: f32, sheet: &Sheet) -> ArrayVec<[u8; 2], MAX_PAIRS> {
    let is_one_patch = std::ptr::eq(patches[0], patches[1]);
    let ours = patches[0].balls(points);
    let theirs = if is_one_patch { ours } else { patches[1].balls(points) };
    let theirs = theirs.map(|[a, b, c, d]| Mat4::from_cols(a, b, c, d).transpose());
    let between = patches[1].corner_at_rest(sheet) - patches[0].corner_at_rest(sheet);
    let folded = FOLDED.squared();
    let widths = patches.map(|patch| patch.counts.x as usize);
    let mut found = ArrayVec::new();
    for (own, cell) in patches[0].cells.iter().enumerate() {
        let (column, row) = (own % widths[0], own / widths[0]);
        if is_one_patch {
            let [a, b, c, d] = cell.positions(points);
            if a.distance_squared(d).min(b.distance_squared(c)) < folded * sheet.cell.length_squared() {
                found.push([own as u8; 2]);
            }
        }
        let ball = ours[row][column];
        let across = (Vec4::new(0.0, 1.0, 2.0, 3.0) - column as f32) * sheet.cell.x + between.x;
        for (their_row, balls) in theirs.iter().enumerate() {
            let [x, y, z] = [balls.x_axis - ball.x, balls.y_axis - ball.y, balls.z_axis - ball.z];
            let along = (their_row as f32 - row as f32) * sheet.cell.y + between.y;
            let touching = balls.w_axis + (ball.w + reach);
            let (square, bent) = (x * x + y * y + z * z, (across * across + along * along) * (folded));
            let hits = (square.cmplt(touching * touching) & square.cmplt(bent)).bitmask();
            let others = members(hits as u8).map(|lane| their_row * widths[1] + lane);
            found.extend(others.filter(|&other| !is_one_patch || other > own).map(|other| [own as u8, other as u8]));
        }
    }
    found
}
