//! The pieces of a stage's bodies, which take their names and their looks from those.

use glam::DVec3;

use super::{Stage, Tag};
use crate::physics::{Blade, Cut, Error};
use crate::scene::names::DEFAULT_STEM;

/// The tags of what a run makes by itself start here. Variants differ in that, and must agree on the tags of the rest.
const FIRST_OFFSPRING: u64 = 1 << 29;

impl Stage {
    /// As [`World::explode`](crate::physics::World::explode), and names the pieces.
    pub fn explode(&mut self, center: DVec3, radius: f32, speed: f32) -> Result<(), Error> {
        self.world.explode(center, radius, speed).map(|()| self.adopt_pieces())
    }

    /// As [`World::cut`](crate::physics::World::cut), and names the pieces.
    pub fn cut(&mut self, blade: &Blade) -> Cut {
        let cut = self.world.cut(blade);
        self.adopt_pieces();
        cut
    }

    pub(super) fn next_offspring_tag(&mut self) -> Tag {
        self.offspring += 1;
        Tag(FIRST_OFFSPRING + self.offspring)
    }

    pub(super) fn is_offspring(&self, tag: Tag) -> bool {
        (FIRST_OFFSPRING..=FIRST_OFFSPRING + self.offspring).contains(&tag.0)
    }

    /// How many pieces and spawned bodies it has ever made by itself.
    pub(crate) fn offspring(&self) -> u64 {
        self.offspring
    }

    pub(super) fn adopt_pieces(&mut self) {
        for split in self.world.splits().to_vec() {
            let Some(label) = self.bodies.label(split.body).cloned() else { continue };
            self.shattered.extend((!self.is_offspring(label.tag)).then_some(label.tag));
            self.triggers.note_split(&split);
            let stem = self.bodies.unregister(split.body).unwrap_or_default();
            let thrust_key = self.thrust_keys.remove(&split.body);
            for (piece, offset) in split.pieces.into_iter().zip(split.offsets) {
                let (tag, name) = (self.next_offspring_tag(), self.bodies.unused_name(&stem, DEFAULT_STEM));
                self.bodies.register(piece, label.of_piece(tag, offset), &name, DEFAULT_STEM);
                self.bind_thrust(piece, thrust_key);
            }
        }
    }
}
