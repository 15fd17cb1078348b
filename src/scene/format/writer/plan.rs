//! Which `[[tables]]` of the old text still make what the scene holds, and where the rest of it goes.
//!
//! A scene's lists keep the order of its file, so the tables are matched in order, with a cursor in each list.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::physics::Shape;
use crate::scene::Scene;
use crate::scene::format::reader::Parsed;
use crate::scene::format::tables::{List, Output, ShapeWriter};
use crate::scene::names::Names;

/// A range of each of the new scene's lists.
pub type Ranges = [Range<usize>; List::ALL.len()];

/// What becomes of one table.
#[derive(Default)]
pub enum Action {
    #[default]
    Keep,
    /// A generator must be told its first number, now that an earlier one of its name has changed.
    Renumber(u64),
    /// The table of one item is patched. These are the item's indices in the old scene and in the new.
    Edit(List, [usize; 2]),
    /// What is left of its items is written out one by one.
    Replace(Ranges),
}

#[derive(Default)]
pub struct Plan {
    /// For each table: the new items that go before it, and what becomes of it.
    pub steps: Vec<(Ranges, Action)>,
    /// The new items that go at the end.
    pub last: Ranges,
}

impl Plan {
    pub fn new(old: &Parsed, new: &Scene, shapes: &ShapeWriter) -> Self {
        let lists = List::ALL.map(|list| ListState::new(list, old, new));
        let mut matcher = Matcher { scenes: [&old.scene, new], shapes, lists };
        let steps = old.outputs.iter().map(|output| matcher.visit(output)).collect();
        Self { steps, last: matcher.advance(List::ALL.map(|list| list.len(new))) }
    }

    /// The shapes of the bodies and soft bodies that get new tables.
    pub fn new_shapes<'a>(&self, new: &'a Scene) -> impl Iterator<Item = &'a Shape> {
        let ranges =
            self.steps.iter().map(|(before, action)| if let Action::Replace(own) = action { own } else { before });
        ranges.chain([&self.last]).flat_map(|[bodies, _, matter, _]| {
            let soft = new.matter[matter.clone()].iter().filter_map(|matter| matter.shape());
            new.bodies[bodies.clone()].iter().map(|body| &body.def.shape).chain(soft)
        })
    }
}

#[derive(Default)]
struct ListState {
    /// Where the items with each [key](List::key) are in the new scene.
    new_indices: HashMap<String, Vec<usize>>,
    old_keys: HashSet<String>,
    /// The first item of the new scene that no table accounts for yet.
    cursor: usize,
    /// The names that the reader will have given out by this table.
    names: Names,
}

impl ListState {
    fn new(list: List, old: &Parsed, new: &Scene) -> Self {
        let old_key = |index| list.key(&old.scene, index);
        let mut state = Self { old_keys: (0..list.len(&old.scene)).map(old_key).collect(), ..Self::default() };
        if state.old_keys.is_empty() {
            return state;
        }
        let numbered = old.outputs.iter().filter(|output| output.is_numbered).flat_map(|output| output.of(list));
        let numbered: HashSet<_> = numbered.map(old_key).collect();
        for index in 0..list.len(new) {
            let key = list.key(new, index);
            if !numbered.contains(&key) {
                state.names.claim(&key);
            }
            state.new_indices.entry(key).or_default().push(index);
        }
        state
    }
}

struct Matcher<'a> {
    /// The old and the new.
    scenes: [&'a Scene; 2],
    shapes: &'a ShapeWriter<'a>,
    lists: [ListState; List::ALL.len()],
}

impl Matcher<'_> {
    fn visit(&mut self, output: &Output) -> (Ranges, Action) {
        let starts = List::ALL.map(|list| output.of(list).next().and_then(|first| self.find(list, first, output)));
        let is_unchanged = List::ALL.into_iter().zip(starts).all(|(list, start)| {
            let is_same =
                |(old, new)| new < list.len(self.scenes[1]) && list.is_same(self.scenes, [old, new], self.shapes);
            output.of(list).is_empty() || start.is_some_and(|start| output.of(list).zip(start..).all(is_same))
        });
        let edit = output.single().and_then(|(list, old)| Some(Action::Edit(list, [old, starts[list as usize]?])));
        let Some(action) = is_unchanged.then(|| self.keep(output)).flatten().or(edit) else {
            let ends = List::ALL.map(|list| {
                let found: Vec<_> = output.of(list).filter_map(|old| self.find(list, old, output)).collect();
                found.iter().for_each(|&new| self.claim_name(list, new));
                found.into_iter().max().map_or(0, |last| last + 1)
            });
            return (Ranges::default(), Action::Replace(self.advance(ends)));
        };
        if let Action::Edit(list, [_, new]) = action {
            self.claim_name(list, new);
        }
        let before = self.advance(starts.map(Option::unwrap_or_default));
        List::ALL.into_iter().for_each(|list| self.lists[list as usize].cursor += output.of(list).len());
        (before, action)
    }

    fn claim_name(&mut self, list: List, new: usize) {
        self.lists[list as usize].names.claim(&list.key(self.scenes[1], new));
    }

    /// Where an item of the old scene is in the new one, unless that is behind the cursor.
    fn find(&self, list: List, index: usize, output: &Output) -> Option<usize> {
        let [old, new] = self.scenes;
        let &ListState { ref new_indices, ref old_keys, cursor, .. } = &self.lists[list as usize];
        if let Some(indices) = new_indices.get(&list.key(old, index)) {
            let found = indices.get(indices.partition_point(|index| *index < cursor)).copied();
            return found.filter(|found| list.table_name(old, index) == list.table_name(new, *found));
        }
        let is_new = cursor < list.len(new) && !old_keys.contains(&list.key(new, cursor));
        let without_names = |scene, index| {
            let is_name = |line: &str| line.starts_with("name = ") || line.starts_with("bodies = ");
            list.text(scene, index, self.shapes).lines().filter(|line| !is_name(line)).collect::<String>()
        };
        let is_renamed = output.single().is_some() && is_new && without_names(old, index) == without_names(new, cursor);
        is_renamed.then_some(cursor)
    }

    /// How an unchanged table can give its items the names that they had, if it can.
    fn keep(&mut self, output: &Output) -> Option<Action> {
        let list = List::ALL.into_iter().find(|list| !output.of(*list).is_empty()).filter(|_| output.is_numbered);
        let Some(list) = list else { return Some(Action::Keep) };
        let wanted: Vec<_> = output.of(list).map(|index| list.key(self.scenes[0], index)).collect();
        let names = &mut self.lists[list as usize].names;
        if names.try_renumber(&wanted, output.first_number) {
            return Some(Action::Keep);
        }
        let first = wanted[0].rsplit('-').next()?.parse().ok().filter(|_| output.single().is_none())?;
        names.try_renumber(&wanted, first).then_some(Action::Renumber(first))
    }

    /// Moves the cursors on to `ends`, and returns what they pass.
    fn advance(&mut self, ends: [usize; List::ALL.len()]) -> Ranges {
        std::array::from_fn(|list| {
            let cursor = &mut self.lists[list].cursor;
            std::mem::replace(cursor, ends[list].max(*cursor))..*cursor
        })
    }
}
