//! Which `[[tables]]` of the old text still make what the scene holds, and where the rest of it goes.
//!
//! Each list keeps the order of the file, so the tables are walked with a cursor in each of the scene's lists.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::Care;
use super::patch::patch;
use super::sections::Section;
use crate::physics::Shape;
use crate::scene::Scene;
use crate::scene::format::Parsed;
use crate::scene::format::contents::{self, Yield};
use crate::scene::format::list::List;
use crate::scene::format::shape::ShapeWriter;
use crate::scene::names::Names;

/// A stretch of each of the scene's lists.
type Stretches = [Range<usize>; List::ALL.len()];

enum Fate {
    Kept,
    /// A generator that must be told its first number, now that an earlier one of its name has changed.
    Renumbered(u64),
    /// A table of one thing: its places in the old scene and the new.
    Edited(List, [usize; 2]),
    /// What is left of its things is written one by one.
    Expanded(Stretches),
}

pub(super) struct Plan {
    /// For each table: the new things that go before it, and what becomes of it.
    tables: Vec<(Stretches, Fate)>,
    last: Stretches,
}

struct Walk<'a> {
    old: &'a Scene,
    new: &'a Scene,
    shapes: &'a ShapeWriter<'a>,
    /// Where the things with each key are in the new scene.
    places: [HashMap<String, Vec<usize>>; List::ALL.len()],
    old_keys: [HashSet<String>; List::ALL.len()],
    cursors: [usize; List::ALL.len()],
    /// As the reader will give them out.
    names: [Names; List::ALL.len()],
}

pub(super) fn plan(old: &Parsed, new: &Scene, shapes: &ShapeWriter) -> Plan {
    let mut walk = Walk {
        old: &old.scene,
        new,
        shapes,
        places: Default::default(),
        old_keys: List::ALL.map(|list| (0..list.len(&old.scene)).map(|place| list.key(&old.scene, place)).collect()),
        cursors: Default::default(),
        names: Default::default(),
    };
    for list in List::ALL {
        let numbered = old.yields.iter().filter(|made| made.is_numbered).flat_map(|made| made.of(list));
        let numbered: HashSet<_> = numbered.map(|place| list.key(&old.scene, place)).collect();
        for (key, place) in (0..list.len(new)).map(|place| (list.key(new, place), place)) {
            if !numbered.contains(&key) {
                walk.names[list as usize].claim(&key);
            }
            walk.places[list as usize].entry(key).or_default().push(place);
        }
    }
    let tables = old.yields.iter().map(|made| walk.visit(made)).collect();
    Plan { tables, last: walk.advance(List::ALL.map(|list| list.len(new))) }
}

impl Walk<'_> {
    fn visit(&mut self, made: &Yield) -> (Stretches, Fate) {
        let starts = List::ALL.map(|list| made.of(list).next().and_then(|first| self.find(list, first, made)));
        let is_whole = List::ALL.into_iter().zip(starts).all(|(list, start)| {
            let is_same =
                |(old, new)| new < list.len(self.new) && list.is_same([self.old, self.new], [old, new], self.shapes);
            made.of(list).is_empty() || start.is_some_and(|start| made.of(list).zip(start..).all(is_same))
        });
        let single = made.single().and_then(|(list, old)| Some(Fate::Edited(list, [old, starts[list as usize]?])));
        let Some(fate) = is_whole.then(|| self.number(made)).flatten().or(single) else {
            let ends = List::ALL.map(|list| {
                let found: Vec<_> = made.of(list).filter_map(|old| self.find(list, old, made)).collect();
                found.iter().for_each(|&new| _ = self.names[list as usize].claim(&list.key(self.new, new)));
                found.into_iter().max().map_or(0, |last| last + 1)
            });
            return (Stretches::default(), Fate::Expanded(self.advance(ends)));
        };
        if let Fate::Edited(list, [_, new]) = fate {
            self.names[list as usize].claim(&list.key(self.new, new));
        }
        let before = self.advance(starts.map(Option::unwrap_or_default));
        self.advance(List::ALL.map(|list| self.cursors[list as usize] + made.of(list).len()));
        (before, fate)
    }

    /// Where a thing of the old scene is in the new one, unless that is behind the cursor.
    fn find(&self, list: List, old: usize, made: &Yield) -> Option<usize> {
        let cursor = self.cursors[list as usize];
        if let Some(places) = self.places[list as usize].get(&list.key(self.old, old)) {
            let found = places.get(places.partition_point(|place| *place < cursor)).copied();
            return found.filter(|new| list.table_name(self.old, old) == list.table_name(self.new, *new));
        }
        let is_newcomer =
            cursor < list.len(self.new) && !self.old_keys[list as usize].contains(&list.key(self.new, cursor));
        let unnamed = |scene, place| {
            let text = list.text(scene, place, self.shapes);
            text.lines()
                .filter(|line| !line.starts_with("name = ") && !line.starts_with("bodies = "))
                .collect::<String>()
        };
        let is_renamed = made.single().is_some() && is_newcomer && unnamed(self.old, old) == unnamed(self.new, cursor);
        is_renamed.then_some(cursor)
    }

    /// What a table needs in order to give its things the names that they had, if it can.
    fn number(&mut self, made: &Yield) -> Option<Fate> {
        let list = List::ALL.into_iter().find(|list| !made.of(*list).is_empty()).filter(|_| made.is_numbered);
        let Some(list) = list else { return Some(Fate::Kept) };
        let wanted: Vec<_> = made.of(list).map(|place| list.key(self.old, place)).collect();
        let names = &mut self.names[list as usize];
        if names.give_again(&wanted, made.first_number) {
            return Some(Fate::Kept);
        }
        let first = wanted[0].rsplit('-').next()?.parse().ok().filter(|_| made.single().is_none())?;
        names.give_again(&wanted, first).then_some(Fate::Renumbered(first))
    }

    /// Moves the cursors on to `ends`, and returns what they pass.
    fn advance(&mut self, ends: [usize; List::ALL.len()]) -> Stretches {
        std::array::from_fn(|list| {
            let start = self.cursors[list];
            self.cursors[list] = start.max(ends[list]);
            start..self.cursors[list]
        })
    }
}

impl Plan {
    /// Those of the bodies that get new tables.
    pub fn shapes_to_write<'a>(&self, new: &'a Scene) -> impl Iterator<Item = &'a Shape> {
        let stretches = self.tables.iter().flat_map(|(before, fate)| match fate {
            Fate::Expanded(own) => Some(own),
            _ => Some(before),
        });
        let places = stretches.chain([&self.last]).flat_map(|stretches| stretches[List::Bodies as usize].clone());
        places.map(|place| &new.bodies[place].def.shape)
    }

    pub fn carry_out(
        self,
        sections: &mut Vec<Section>,
        scenes: [&Scene; 2],
        shapes: &ShapeWriter,
        care: Care,
    ) -> Option<()> {
        let write = |stretches: Stretches| {
            let mut text = String::new();
            for (list, places) in List::ALL.into_iter().zip(stretches) {
                places.for_each(|place| list.write(scenes[1], place, shapes, &mut text));
            }
            text
        };
        let is_content =
            |section: &&mut Section| section.is_listed && contents::table_names().any(|name| name == section.name);
        for (section, (before, fate)) in sections.iter_mut().filter(is_content).zip(self.tables) {
            match fate {
                Fate::Kept => {}
                Fate::Renumbered(first) => {
                    let is = format!("[{}]\nfirst_number = {first}", section.name);
                    section.body = patch(&section.body, &section.name, ["", &is], &[])?;
                }
                Fate::Edited(list, places) => {
                    let [was, is] = [0, 1].map(|side| list.text(scenes[side], places[side], shapes));
                    let forced = if list.has_moved(scenes, places) { &["name", "frames"][..] } else { &["name"] };
                    section.rewrite(&section.name.clone(), [&was, &is], forced, care)?;
                }
                Fate::Expanded(own) => match write(own) {
                    text if text.is_empty() => section.delete(),
                    mut text => {
                        // It may be too large to copy.
                        text.drain(..text.len() - text.trim_start().len());
                        text.shrink_to_fit();
                        section.body = text;
                    }
                },
            }
            let before = write(before);
            if !before.is_empty() {
                section.lead = format!("{before}\n{}", section.lead);
            }
        }
        let last = write(self.last);
        if !last.is_empty() {
            sections.push(Section { is_listed: true, tail: String::new(), ..Section::fresh("body", &last) });
        }
        Some(())
    }
}
