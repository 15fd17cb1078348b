//! Editing a scene while it runs.
//!
//! The editor keeps the design, and the run has the world that has come of it. An edit changes both: the design
//! here, and the world by one command, so that it happens in every variant, and is rewound and recorded like any other.
//! A thing in the world that is not in the design, such as a shot, joins it when it is edited.

mod arranging;
mod design;
mod gizmo;
mod history;
mod item;
mod joining;
mod motion;
mod picking;
mod pinning;
mod restart;
mod selection;
mod settings;
mod verbs;

use rustc_hash::{FxHashMap, FxHashSet};

use self::arranging::Rig;
pub(super) use self::design::Design;
pub(super) use self::gizmo::{Gizmo, Mode, Snap};
use self::history::{History, Items, Other};
pub(super) use self::item::{local_bounds, mass_of, shape_name};
pub(super) use self::joining::{Axis, End, Fastener, Joiner};
pub(super) use self::motion::{Motion, scaled};
pub(super) use self::picking::{handles, is_backdrop, things_in};
use self::restart::EndedRun;
pub(super) use self::selection::Selection;
use super::player::Player;
use crate::lab::Control;
use crate::physics::{Error, Settings};
use crate::scene::{Change, Edit, Item, MAX_BODIES, Scene, Tag, Variant};

pub(super) struct Editor {
    pub design: Design,
    pub history: History,
    pub selection: Selection,
    pub gizmo: Gizmo,
    pub joiner: Joiner,
    /// What to tell the user, such as why an edit was refused.
    pub news: Option<String>,
    /// What is being dragged.
    rig: Option<Rig>,
    /// For each edit of this run, its step and what it replaced in the design.
    journal: Vec<(u64, Items)>,
    /// How many controls had been sent at the last of those.
    journal_sent: u64,
    /// The variants and the `[world]` table that the run opened with, overrides and all.
    opening_variants: Vec<Variant>,
    opening_base: Settings,
    ended: Option<EndedRun>,
}

impl Editor {
    /// For a design that is as saved, and that `player` has just started.
    pub fn new(design: Design, player: &Player) -> Self {
        let mut history = History::default();
        history.saved = Some(history.state());
        Self {
            design,
            history,
            selection: Selection::default(),
            gizmo: Gizmo::default(),
            joiner: Joiner::default(),
            news: None,
            rig: None,
            journal: Vec::new(),
            journal_sent: 0,
            opening_variants: player.variants.all().to_vec(),
            opening_base: player.variants.base(),
            ended: None,
        }
    }

    /// What a save writes.
    pub fn scene(&self, player: &Player) -> Scene {
        Scene { variants: self.variants(player), ..self.design.to_scene().0 }
    }

    /// Call once a frame, with the newest overview.
    pub fn follow(&mut self, player: &Player) {
        let playback = player.playback();
        if playback.handled >= self.journal_sent {
            self.forget_after(playback.end);
        }
        let is_gone = |tag: Tag| {
            player.is_up_to_date()
                && self.design.get(tag).is_none()
                && player.overview.lanes.iter().all(|lane| lane.directory.name(tag).is_none())
        };
        if self.selection.lead().is_some_and(is_gone) {
            self.selection.retain(|tag| !is_gone(tag));
        }
        self.joiner.first.take_if(|first| is_gone(first.body));
    }

    /// Makes an edit that can be undone, and returns whether it was taken. Of two changes to a thing, the later counts.
    fn commit(&mut self, label: &str, changes: Vec<Change>, player: &mut Player) -> bool {
        let mut edit = merged(changes);
        if edit.0.is_empty() {
            return false;
        }
        let mut batch = FxHashSet::default();
        for Change { tag, item, .. } in &mut edit.0 {
            if let Some(item) = item.as_mut().filter(|_| self.design.get(*tag).is_none()) {
                self.design.christen(item, &mut batch);
            }
        }
        let newcomers = batch.iter().filter(|(list, _)| *list == 0).count();
        let items = edit.0.iter().map(|change| (change.tag, change.item.clone())).collect();
        let outcome = match self.design.body_count() + newcomers {
            count if count as u64 > MAX_BODIES => {
                Err(Error::invalid("bodies", format!("are limited to {MAX_BODIES} in a scene")))
            }
            _ => self.exchange(items, edit, player),
        };
        self.news = outcome.as_ref().err().map(|error| format!("Nothing was changed: {error}"));
        outcome.map(|other| self.history.push(label.to_owned(), other)).is_ok()
    }

    /// Gives the design `items` and the world `edit`, and returns what would take both back.
    fn exchange(&mut self, items: Items, edit: Edit, player: &mut Player) -> Result<Other, Error> {
        let (step, opposite) = player.edit(edit)?;
        self.forget_after(step);
        let old = self.swap(items);
        self.journal.push((step, old.clone()));
        self.journal_sent = player.simulation.sent();
        Ok(Other::Things(old, Some(opposite)))
    }

    fn swap(&mut self, items: Items) -> Items {
        let removed: FxHashSet<_> = items.iter().filter(|(_, item)| item.is_none()).map(|(tag, _)| *tag).collect();
        if !removed.is_empty() {
            self.selection.retain(|tag| !removed.contains(&tag));
        }
        items.into_iter().map(|(tag, item)| (tag, self.design.swap(tag, item))).collect()
    }

    /// A branch at `step` drops the later edits from the run, so the design drops them too, in a way that can be undone.
    fn forget_after(&mut self, step: u64) {
        let later = self.journal.split_off(self.journal.partition_point(|(made, _)| *made <= step));
        let earliest: FxHashMap<_, _> = later.into_iter().rev().flat_map(|(_, items)| items).collect();
        let mut items: Items =
            earliest.into_iter().filter(|(tag, item)| self.design.get(*tag) != item.as_ref()).collect();
        if !items.is_empty() {
            items.sort_by_key(|(tag, _)| *tag);
            let old = self.swap(items);
            self.history.push("Rewind".to_owned(), Other::Things(old, None));
        }
    }

    pub fn undo(&mut self, player: &mut Player) {
        self.travel(true, player);
    }

    pub fn redo(&mut self, player: &mut Player) {
        self.travel(false, player);
    }

    fn travel(&mut self, is_undo: bool, player: &mut Player) {
        let Some(mut step) = self.history.take(is_undo) else { return };
        // In the past it would branch, and so undo more than was asked.
        if player.is_in_the_past() {
            player.travel(Control::Seek(u64::MAX));
        }
        let outcome = self.cross(&mut step.other, player);
        self.news = outcome.as_ref().err().map(|error| format!("Nothing was changed: {error}"));
        self.history.give_back(step, is_undo != outcome.is_ok());
    }

    fn cross(&mut self, other: &mut Other, player: &mut Player) -> Result<(), Error> {
        match other {
            Other::Things(items, live) => {
                let change =
                    |(tag, item): &(Tag, Option<Item>)| Change::between(*tag, self.design.get(*tag), item.clone());
                let edit = live.take().unwrap_or_else(|| Edit(items.iter().map(change).collect()));
                *other = self.exchange(items.clone(), edit, player)?;
            }
            Other::Settings { running, designed } => {
                std::mem::swap(designed, &mut self.design.blank.settings);
                let settings = std::mem::replace(running, player.settings());
                player.variants.configure(player.variants.focus, settings);
            }
            Other::Heading([name, description]) => {
                std::mem::swap(name, &mut self.design.blank.name);
                std::mem::swap(description, &mut self.design.blank.description);
            }
        }
        Ok(())
    }

    /// Sets the scene's name and description.
    pub fn entitle(&mut self, heading: [String; 2]) {
        let Scene { name, description, .. } = &mut self.design.blank;
        let [new_name, new_description] = heading;
        let old = [std::mem::replace(name, new_name), std::mem::replace(description, new_description)];
        self.history.push("Describe the scene".to_owned(), Other::Heading(old));
    }
}

fn merged(changes: Vec<Change>) -> Edit {
    let last: FxHashMap<_, _> = changes.iter().map(|change| change.tag).zip(0..).collect();
    Edit(
        changes
            .into_iter()
            .zip(0..)
            .filter(|(change, place)| last[&change.tag] == *place)
            .map(|(change, _)| change)
            .collect(),
    )
}
