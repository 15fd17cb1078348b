//! The order in which a sweep takes the rows.
//!
//! Each constraint's own rows go forwards and backwards in turn, since always favouring the same corner of a box sets a
//! stack swaying. A row must wait for the one before it, which changes the same bodies. So a few constraints that share no
//! body take turns, a row at a time. That gives the same numbers, and a processor can work on all of them at once.

use std::ops::Range;

use crate::physics::island::{BatchPlan, OVERFLOW};
use crate::physics::solver::batch::make_room;

/// This many constraints take turns, and are a *window*.
const WINDOW: usize = 8;

#[derive(Default)]
pub(super) struct SweepOrder {
    /// Forwards, and backwards.
    rows: [Vec<usize>; 2],
    windows: Vec<Range<usize>>,
}

impl SweepOrder {
    pub fn reserve(&mut self, rows: usize, constraints: usize) {
        self.rows.iter_mut().for_each(|list| make_room(list, rows));
        make_room(&mut self.windows, constraints);
    }

    /// `constraints` has the range of rows of each contact, and then of each joint.
    pub fn arrange(&mut self, plan: BatchPlan, constraints: &[Range<usize>]) {
        let [forwards, backwards] = &mut self.rows;
        forwards.clear();
        backwards.clear();
        self.windows.clear();
        let (contacts, joints) = constraints.split_at(plan.contacts.len());
        for (constraints, are_joints) in [(contacts, false), (joints, true)] {
            for group in plan.groups.iter().filter(|group| group.layout.is_some() == are_joints) {
                for window in constraints[group.range.clone()].chunks(if group.colour == OVERFLOW { 1 } else { WINDOW })
                {
                    let start = forwards.len();
                    for turn in 0..window.iter().map(Range::len).max().unwrap_or(0) {
                        for rows in window.iter().filter(|rows| turn < rows.len()) {
                            forwards.push(rows.start + turn);
                            backwards.push(rows.end - 1 - turn);
                        }
                    }
                    self.windows.push(start..forwards.len());
                }
            }
        }
    }

    pub fn of_sweep(&self, iteration: u32) -> &[usize] {
        &self.rows[iteration as usize % 2]
    }

    /// The forward order, a window at a time.
    pub fn windows(&self) -> impl Iterator<Item = &[usize]> {
        self.windows.iter().map(|window| &self.rows[0][window.clone()])
    }
}
