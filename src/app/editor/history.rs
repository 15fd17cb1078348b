//! The edits that can be undone and redone, and whether the design is as it was saved.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::physics::Settings;
use crate::scene::{Edit, Instruments, Item, Surroundings, Tag};

/// The oldest edits are forgotten once there are this many, or once they hold this many things.
const MOST_STEPS: usize = 1000;
const MOST_ITEMS: usize = 1_000_000;

/// The label of a step that a slider made.
pub const SLIDE: &str = "Move a slider";

/// Things of the design, or the lack of them.
pub type Items = Vec<(Tag, Option<Item>)>;

/// What it takes to go to the other side of one edit. Taking it leaves here what it takes to come back.
#[derive(Clone)]
pub struct UndoStep {
    label: &'static str,
    pub inverse: Inverse,
    /// The design's state once the edit is made.
    state: u64,
}

#[derive(Clone)]
pub enum Inverse {
    /// The old things of the design, and the inverse for the world if the edit was made in this run.
    Objects(Items, Option<Edit>),
    Settings {
        running: Settings,
        designed: Settings,
    },
    Heading([String; 2]),
    Surroundings(Surroundings),
    Instruments(Box<Instruments>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Undo,
    Redo,
}

#[derive(Clone, Default)]
pub struct History {
    done: VecDeque<UndoStep>,
    undone: Vec<UndoStep>,
    /// The state before the oldest step, and how many states there have been.
    first_state: u64,
    states: u64,
    /// The state that is on disk. Work that was recovered has none.
    pub saved: Option<u64>,
    /// The control that is being dragged or typed in, and whether it has made the last step.
    gesture: Option<(egui::Id, bool)>,
    /// Whether anything but the world's settings, the surroundings and the sliders has ever been changed.
    pub has_work: bool,
}

impl History {
    pub fn state(&self) -> u64 {
        self.done.back().map_or(self.first_state, |step| step.state)
    }

    pub fn is_saved(&self) -> bool {
        self.saved == Some(self.state())
    }

    /// The labels of what would be undone and redone.
    pub fn labels(&self) -> [Option<&str>; 2] {
        [self.done.back(), self.undone.last()].map(|step| Some(step?.label))
    }

    /// All that one control does while it keeps the pointer or the keyboard is one step.
    pub fn set_gesture(&mut self, control: Option<egui::Id>) {
        self.gesture = control.map(|id| (id, false));
    }

    pub fn push(&mut self, label: &'static str, inverse: Inverse) {
        self.undone.clear();
        self.states += 1;
        self.has_work |= !matches!(inverse, Inverse::Settings { .. } | Inverse::Surroundings(_)) && label != SLIDE;
        let continues = self.gesture.as_mut().is_some_and(|(_, has_step)| std::mem::replace(has_step, true));
        match self.done.back_mut().filter(|last| continues && last.label == label) {
            Some(last) => {
                last.inverse.absorb(inverse);
                last.state = self.states;
            }
            None => self.done.push_back(UndoStep { label, inverse, state: self.states }),
        }
        let mut items: usize = self.done.iter().map(UndoStep::size).sum();
        while self.done.len() > MOST_STEPS || items > MOST_ITEMS && self.done.len() > 1 {
            let Some(oldest) = self.done.pop_front() else { break };
            (self.first_state, items) = (oldest.state, items - oldest.size());
        }
    }

    pub fn next(&mut self, direction: Direction) -> Option<&mut Inverse> {
        let step = if direction == Direction::Undo { self.done.back_mut() } else { self.undone.last_mut() };
        step.map(|step| &mut step.inverse)
    }

    /// Removes that step, which must then be given to [`History::finish`].
    pub fn take(&mut self, direction: Direction) -> Option<UndoStep> {
        self.gesture = self.gesture.map(|(control, _)| (control, false));
        if direction == Direction::Undo { self.done.pop_back() } else { self.undone.pop() }
    }

    pub fn finish(&mut self, step: UndoStep, direction: Direction) {
        if direction == Direction::Undo { self.undone.push(step) } else { self.done.push_back(step) }
    }

    /// Takes the steps of an earlier history that is in the same state.
    pub fn go_back_to(&mut self, earlier: Self) {
        *self = Self { states: self.states, saved: self.saved, has_work: self.has_work, ..earlier };
    }

    /// Adapts the steps to a new run, in which things have `new` tags and stand as designed.
    pub fn renumber(&mut self, new: &FxHashMap<Tag, Tag>) {
        let retag = |tag: Tag| new.get(&tag).copied();
        for step in self.done.iter_mut().chain(&mut self.undone) {
            if let Inverse::Objects(items, live) = &mut step.inverse {
                let renumbered =
                    |(tag, item): (Tag, Option<Item>)| Some((retag(tag)?, item.and_then(|item| item.rebound(retag))));
                *items = items.drain(..).filter_map(renumbered).collect();
                *live = None;
            } else if let Inverse::Instruments(instruments) = &mut step.inverse {
                **instruments = instruments.retagged(new);
            }
        }
    }
}

impl UndoStep {
    fn size(&self) -> usize {
        let Inverse::Objects(items, live) = &self.inverse else { return 0 };
        // About eight points take the room of one body.
        let points = live.iter().flat_map(|live| &live.0).map(|change| match &change.item {
            Some(Item::Matter(matter)) => matter.def.state.as_ref().map_or(0, |state| state.points.len() / 8),
            _ => 0,
        });
        items.len() + points.sum::<usize>()
    }
}

impl Inverse {
    /// Adds, from a later step, the things that this one did not touch.
    fn absorb(&mut self, later: Self) {
        if let (Self::Objects(items, Some(live)), Self::Objects(more_items, Some(more_live))) = (self, later) {
            let known: FxHashSet<_> = items.iter().map(|(tag, _)| *tag).collect();
            items.extend(more_items.into_iter().filter(|(tag, _)| !known.contains(tag)));
            live.0.extend(more_live.0.into_iter().filter(|change| !known.contains(&change.tag)));
        }
    }
}
