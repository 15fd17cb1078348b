//! Which liquids pass through what. Liquids with the same layers share a bit, and a wall has the bits that it lets by.

use super::source::Source;
use crate::physics::body::Layers;

/// A phase keeps its own bit and the bits that it lets by in one word.
pub(super) const MAX_KINDS: usize = 16;

pub(crate) struct Sieve {
    kinds: Vec<Layers>,
}

impl Sieve {
    pub(super) fn of<'a>(sources: impl IntoIterator<Item = &'a Source>) -> Self {
        let mut kinds = Vec::new();
        for Source { layers, .. } in sources {
            if !kinds.contains(layers) {
                kinds.push(layers.clone());
            }
        }
        Self { kinds }
    }

    pub(super) fn len(&self) -> usize {
        self.kinds.len()
    }

    fn bits(&self, is_set: impl Fn(&Layers) -> bool) -> u32 {
        (0..).zip(&self.kinds).map(|(place, kind)| u32::from(is_set(kind)) << place).sum()
    }

    /// The bits of the liquids that pass through a thing with these layers.
    pub fn passing(&self, layers: &Layers) -> u32 {
        self.bits(|kind| kind.passes_through(layers))
    }

    /// A liquid's word. It always meets itself, and so any that has the same layers.
    pub(super) fn word(&self, layers: &Layers) -> u32 {
        let own = self.bits(|kind| kind == layers);
        own | (self.passing(layers) & !own) << MAX_KINDS
    }
}
