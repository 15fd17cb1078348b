//! Keeps cloth out of itself: its points off its triangles, and its edges off each other.
//!
//! What may touch is narrowed down in steps. Each step's result is kept until the points that it rests on have moved far
//! enough, relative to each other, to put it out of date. So a sheet that moves as a whole costs little.
//!
//! ```text
//! here         the pairs of patches that are near each other
//! patch.rs     in each, the pairs of cells that are near, and are not merely neighbours on a smooth sheet
//! pair.rs      in each of those, the features that nearly touch
//! contact.rs   the plane between two features
//! ```

mod cell;
mod contact;
mod pair;
mod patch;

use std::sync::Arc;

use glam::{UVec2, Vec2};

use self::contact::Sheet;
use self::patch::{Patch, PatchPair};
use super::Cloth;
use crate::physics::deformable::bundle::Substep;
use crate::physics::geometry::Bvh;
use crate::physics::math::Aabb;
use crate::physics::parallel::Chunks;
use crate::physics::particles::{Motion, ParticleSet, Point, Surface};

/// Patches are a pair while their gap is under this many cells.
const MARGIN: f32 = 1.5;
const PAIRS_PER_TASK: usize = 256;
/// A sheet that is squeezed into one spot would have `n²` contacts. So a patch has at most this many partners, and once a
/// task's pairs hold this many bytes, they find no more.
const MAX_PARTNERS: usize = 64;
const MAX_TASK_BYTES: usize = 4 << 20;

#[derive(Clone)]
pub(super) struct SelfCollision {
    patches: Arc<[Patch]>,
    cell: Vec2,
    thickness: f32,
    /// In the order of their patches.
    pairs: Vec<PatchPair>,
    /// The points as the last substep found them, or none before the first.
    seen: Vec<Point>,
    /// For each patch, the box around its points' moves since then.
    moves: Vec<Aabb>,
    /// How much further any two points may close before the pairs are out of date.
    room: f32,
}

/// From the box around some points' moves, a bound on how much nearer any two of them have come.
#[inline(always)]
fn closing(moves: Aabb) -> f32 {
    moves.max.distance(moves.min)
}

impl SelfCollision {
    pub fn new(def: &Cloth, cell: Vec2, surface: &Surface) -> Self {
        Self {
            patches: Patch::all(surface, UVec2::from(def.resolution)).into(),
            cell,
            // Every pair of cells within this distance is tested, so it must not span many.
            thickness: def.thickness.min(cell.max_element()),
            pairs: Vec::new(),
            seen: Vec::new(),
            moves: Vec::new(),
            room: 0.0,
        }
    }

    /// Call when the surface has lost triangles.
    pub fn tear(&mut self, def: &Cloth, surface: &Surface) {
        self.patches = Patch::all(surface, UVec2::from(def.resolution)).into();
        self.pairs.clear();
        self.room = 0.0;
    }

    pub fn solve(&mut self, set: &mut ParticleSet, motion: &mut Motion, substep: Substep) {
        let previous = &motion.previous[..];
        let sheet = Sheet { thickness: self.thickness, cell: self.cell, rest: &set.surface.rest };
        self.measure_moves(&set.points, previous);
        if self.room <= 0.0 {
            self.pair_patches(&set.points, previous);
        }
        let (patches, moves, points) = (&self.patches, &self.moves, &set.points);
        substep.pool.run(Chunks::new(&mut self.pairs, PAIRS_PER_TASK), |(_, pairs)| {
            let mut bytes: usize = pairs.iter().map(PatchPair::bytes).sum();
            for pair in pairs {
                let [first, second] = pair.patches.map(|patch| patch as usize);
                if pair.age(closing(moves[first].union(&moves[second]))) && bytes < MAX_TASK_BYTES {
                    bytes -= pair.bytes();
                    pair.update([&patches[first], &patches[second]], [previous, points], &sheet);
                    bytes += pair.bytes();
                }
            }
        });
        let skin = sheet.skin();
        for pair in &mut self.pairs {
            pair.solve(&mut set.points, previous, set.friction, substep.duration, skin);
        }
        motion.folds.clear();
        if motion.is_pressed() {
            let contacts = self.pairs.iter().flat_map(|pair| &pair.contacts);
            motion.folds.extend(contacts.filter_map(|contact| contact.resting(set.friction)));
        }
    }

    fn measure_moves(&mut self, points: &[Point], previous: &[Point]) {
        if self.seen.is_empty() {
            self.seen.extend(previous);
        }
        let seen = &self.seen[..points.len()];
        self.moves.clear();
        let mut all = Aabb::EMPTY;
        for patch in self.patches.iter() {
            let moves = patch.bounds(|at| points[at].position() - seen[at].position());
            all = all.union(&moves);
            self.moves.push(moves);
        }
        self.seen.copy_from_slice(points);
        self.room -= closing(all);
    }

    fn pair_patches(&mut self, points: &[Point], previous: &[Point]) {
        self.room = MARGIN * self.cell.max_element();
        let swept = |patch: &Patch| {
            let [from, to] = [previous, points].map(|points| patch.bounds(|point| points[point].position()));
            from.union(&to).padded(0.5 * (self.thickness + self.room))
        };
        let boxes: Vec<_> = self.patches.iter().map(swept).collect();
        let tree = Bvh::of_boxes(&boxes);
        let mut found = Vec::with_capacity(self.pairs.len());
        for (own, bounds) in (0..).zip(&boxes) {
            let first = found.len();
            tree.query_while(bounds, |other| {
                found.extend((other >= own).then_some([own, other]));
                found.len() < first + MAX_PARTNERS
            });
            found[first..].sort_unstable();
        }
        let mut old = std::mem::take(&mut self.pairs).into_iter().peekable();
        let carried = |patches: [u32; 2]| {
            while old.next_if(|pair| pair.patches < patches).is_some() {}
            old.next_if(|pair| pair.patches == patches).unwrap_or_else(|| PatchPair::new(patches))
        };
        self.pairs = found.into_iter().map(carried).collect();
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.seen[..]) + self.pairs.iter().map(PatchPair::bytes).sum::<usize>()
    }
}
