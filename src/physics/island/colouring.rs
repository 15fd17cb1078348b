//! Greedy graph colouring: no two constraints of one colour share a dynamic body.
//!
//! One colour can then be solved on many lanes and threads at once. A constraint keeps its colour
//! for life, so a resting stack is solved in the same order in every step.

use crate::physics::body::Bodies;
use crate::physics::collision::{ContactListener, max_overflow};

/// Colours from here up are for constraints against obstacles. They are solved last, so that the
/// last word goes to keeping bodies out of the ground.
pub(crate) const FIRST_OBSTACLE_COLOUR: u8 = 48;
/// The colour of a constraint whose bodies have no bit free in common. These are solved one by one.
pub(crate) const OVERFLOW: u8 = u64::BITS as u8;

const DYNAMIC_COLOURS: u64 = (1 << FIRST_OBSTACLE_COLOUR) - 1;

/// The colours of the manifolds, or those of the joints.
#[derive(Clone, Default)]
pub(crate) struct Colouring {
    /// For each body, a bit for every colour that it has a constraint in.
    used: Vec<u64>,
    /// The colour of each constraint.
    colours: Vec<u8>,
    /// How many constraints have the colour `OVERFLOW`.
    overflowed: usize,
}

impl Colouring {
    pub fn colour(&self, constraint: u32) -> u8 {
        self.colours[constraint as usize]
    }

    /// How many constraints a body has, not counting any that overflowed.
    pub fn count(&self, body: u32) -> usize {
        self.used.get(body as usize).map_or(0, |used| used.count_ones() as usize)
    }

    /// A bit for each colour that a new constraint between two bodies could have.
    fn free(&self, pair: [u32; 2], bodies: &Bodies) -> u64 {
        let palette = if dynamic(pair, bodies).count() == 2 { DYNAMIC_COLOURS } else { !DYNAMIC_COLOURS };
        dynamic(pair, bodies).fold(palette, |free, body| free & !self.used.get(body).unwrap_or(&0))
    }

    /// The colours must be exactly those of these constraints, with none twice on a dynamic body.
    pub fn assert_consistent(&self, constraints: impl Iterator<Item = (u32, [u32; 2])>, bodies: &Bodies) {
        let mut used = vec![0; self.used.len()];
        let mut overflowed = 0;
        for (constraint, pair) in constraints {
            overflowed += usize::from(self.colour(constraint) == OVERFLOW);
            for body in dynamic(pair, bodies) {
                assert_eq!(used[body] & bit(self.colour(constraint)), 0, "body {body} has a colour twice");
                used[body] |= bit(self.colour(constraint));
            }
        }
        assert!(used == self.used && overflowed == self.overflowed, "a colour has outlived its constraint");
    }
}

impl ContactListener for Colouring {
    /// A crowd can have any number of contacts, so those that overflow are limited.
    #[inline]
    fn has_room(&self, pair: [u32; 2], bodies: &Bodies) -> bool {
        self.overflowed < max_overflow(bodies.handles.len()) || self.free(pair, bodies) != 0
    }

    fn add(&mut self, constraint: u32, pair: [u32; 2], bodies: &Bodies) {
        self.used.resize(bodies.frames.len(), 0);
        let colour = self.free(pair, bodies).trailing_zeros() as u8;
        dynamic(pair, bodies).for_each(|body| self.used[body] |= bit(colour));
        self.overflowed += usize::from(colour == OVERFLOW);
        self.colours.resize(self.colours.len().max(constraint as usize + 1), 0);
        self.colours[constraint as usize] = colour;
    }

    fn remove(&mut self, constraint: u32, pair: [u32; 2]) {
        let colour = self.colour(constraint);
        self.overflowed -= usize::from(colour == OVERFLOW);
        for body in pair {
            if let Some(used) = self.used.get_mut(body as usize) {
                *used &= !bit(colour);
            }
        }
    }
}

fn bit(colour: u8) -> u64 {
    1_u64.checked_shl(colour.into()).unwrap_or(0)
}

fn dynamic(pair: [u32; 2], bodies: &Bodies) -> impl Iterator<Item = usize> {
    pair.into_iter().filter(|&body| bodies.is_dynamic(body)).map(|body| body as usize)
}
