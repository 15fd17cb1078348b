//! Colours constraints so that no two of one colour share a dynamic body.
//!
//! One colour can then be solved on many lanes and threads at once. A constraint keeps its colour
//! for life, so a resting stack is solved in the same order in every step.

use crate::physics::body::Bodies;

/// Colours from here up are for constraints against obstacles. They are solved last, so that the
/// last word goes to keeping bodies out of the ground.
pub(crate) const FIRST_OBSTACLE_COLOUR: u8 = 48;
/// For the constraints of a body that has run out of colours. They are solved one by one.
pub(crate) const OVERFLOW: u8 = 64;

const DYNAMIC_COLOURS: u64 = (1 << FIRST_OBSTACLE_COLOUR) - 1;

#[derive(Clone, Default)]
pub(crate) struct Colouring {
    /// For each body, a bit for every colour that it has a constraint in.
    used: Vec<u64>,
    /// How many constraints have the colour `OVERFLOW`.
    pub overflowed: usize,
}

impl Colouring {
    pub fn take(&mut self, pair: [u32; 2], bodies: &Bodies) -> u8 {
        self.used.resize(bodies.frames.len(), 0);
        let free = self.free(pair, bodies);
        let lowest = free & free.wrapping_neg();
        dynamic(pair, bodies).for_each(|body| self.used[body] |= lowest);
        self.overflowed += usize::from(free == 0);
        free.trailing_zeros() as u8
    }

    /// A bit for each colour that a new constraint between two bodies could have.
    pub fn free(&self, pair: [u32; 2], bodies: &Bodies) -> u64 {
        let palette = if dynamic(pair, bodies).count() == 2 { DYNAMIC_COLOURS } else { !DYNAMIC_COLOURS };
        dynamic(pair, bodies).fold(palette, |free, body| free & !self.used.get(body).unwrap_or(&0))
    }

    pub fn release(&mut self, pair: [u32; 2], colour: u8) {
        self.overflowed -= usize::from(colour == OVERFLOW);
        for body in pair {
            if let Some(used) = self.used.get_mut(body as usize) {
                *used &= !1_u64.checked_shl(colour.into()).unwrap_or(0);
            }
        }
    }

    /// How many constraints a body has, not counting any that overflowed.
    pub fn count(&self, body: u32) -> usize {
        self.used.get(body as usize).map_or(0, |used| used.count_ones() as usize)
    }
}

fn dynamic(pair: [u32; 2], bodies: &Bodies) -> impl Iterator<Item = usize> {
    let is_dynamic = |&body: &usize| bodies.frames.get(body).is_some_and(|frame| frame.is_dynamic());
    pair.into_iter().map(|body| body as usize).filter(is_dynamic)
}
