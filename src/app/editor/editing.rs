//! The half of an edit that runs on the window's thread: it sends a request, and takes the reply into the design.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Commit, Cursor, Design, Direction, EditAction, Effects, History, Inverse, Items, Motion, Plan, Planner, Receipt,
    Reply, Selection, apply, commit, merged,
};
use crate::app::playback::{Player, Variants, stage_of};
use crate::lab::{Control, Run};
use crate::physics::{Error, Settings};
use crate::scene::{Change, Edit, Item, Stage, Tag, Variant};

#[derive(Default)]
pub struct Editor {
    /// A request shares it with the simulation's thread, and lets go of it before replying.
    pub design: Arc<Design>,
    pub history: History,
    pub selection: Selection,
    /// The request that has not been answered yet. There is one at a time.
    pending: Option<Receiver<Reply>>,
    /// How many controls had been sent with the last request.
    pub(super) last_request: u64,
    /// Where a drag has taken the selection, and whether the world has been shown that.
    pub(super) carried: Option<(Motion, bool)>,
    /// For each edit of this run, its step and what it replaced in the design.
    pub(super) journal: Vec<(u64, Items)>,
    /// The variants and the `[world]` table that the run opened with, overrides and all.
    pub(super) opening_variants: Vec<Variant>,
    pub(super) opening_base: Settings,
    pub(super) ended: Option<EndedRun>,
    undesigned: Undesigned,
}

/// The editor's state in a run that a restart ended. It knows things by their tags in that run.
pub struct EndedRun {
    pub variants: Variants,
    pub design: Arc<Design>,
    pub history: History,
    pub journal: Vec<(u64, Items)>,
}

/// The things of a selection that were not in a revision of the design, such as shots. Only the run knows them.
#[derive(Default)]
struct Undesigned {
    selection: Selection,
    revision: u64,
    items: Vec<Item>,
    pending: Option<Receiver<Vec<Item>>>,
}

impl Editor {
    /// The design is taken to be as saved, and the run to have just started.
    pub fn new(design: Design, variants: &Variants) -> Self {
        let mut editor = Self { design: Arc::new(design), ..Self::default() };
        editor.history.saved = Some(editor.history.state());
        editor.opening_variants = variants.all().to_vec();
        editor.opening_base = variants.base;
        editor
    }

    pub fn design_mut(&mut self) -> &mut Design {
        Arc::make_mut(&mut self.design)
    }

    /// While a request is unanswered, the editor takes no action and nothing may replace the run.
    pub fn is_waiting(&self) -> bool {
        self.pending.is_some()
    }

    /// Whether the design and the snapshot both show every edit.
    pub fn is_settled(&self, player: &Player) -> bool {
        !self.is_waiting() && player.playback().handled >= self.last_request
    }

    pub fn carried(&self) -> Option<Motion> {
        self.carried.map(|(motion, _)| motion)
    }

    pub fn perform(&mut self, action: EditAction, cursor: Cursor, player: &mut Player) {
        use EditAction::*;
        debug_assert!(!self.is_waiting());
        if self.selection.lead().is_none() && matches!(action, Delete | Freeze) {
            self.selection.extend(cursor.hovered);
        }
        match action {
            Undo => self.revert(Direction::Undo, player),
            Redo => self.revert(Direction::Redo, player),
            Cut => self.request(player, |planner| planner.cut()),
            Copy | Keep => {
                let lead = self.selection.lead().and_then(|lead| self.design.get(lead));
                let group = lead.and_then(Item::body).map(|body| &*body.group).filter(|group| !group.is_empty());
                let part = (action == Keep).then(|| group.or(lead.map(Item::name)).unwrap_or_default().to_owned());
                let plan = self.planned(|planner| Reply::Unchanged(Effects { part, ..planner.copy().effects }));
                self.pending = Some(player.ask(plan));
            }
            Paste(text) => self.request(player, move |planner| planner.paste(&text, cursor.point, cursor.right)),
            Duplicate => self.request(player, move |planner| planner.duplicate(cursor.right)),
            Mirror => self.request(player, move |planner| planner.mirror(cursor.right)),
            Group(is_wanted) => self.request(player, move |planner| planner.group(is_wanted)),
            Reverse => self.request(player, |planner| planner.reverse()),
            Attach(attachment) => self.request(player, move |planner| planner.attach(&attachment)),
            Slice(blade) => self.request(player, move |planner| planner.slice(&blade)),
            Limit(joint, end, value) => self.request(player, move |planner| planner.limit(joint, end, value)),
            Delete => self.request(player, |planner| planner.delete()),
            Freeze => self.request(player, |planner| planner.freeze()),
            AdoptPoses => self.request(player, |planner| planner.adopt_poses()),
            Select(tags) => self.selection = tags.into_iter().collect(),
            ExtendSelection(tags) => self.selection.extend(tags),
            ToggleSelected(tag) => self.selection.toggle(tag),
            SelectAll => self.selection = self.design.order().iter().copied().collect(),
            KeepMatterOnly => self.selection.retain(|tag| matches!(self.design.get(tag), Some(Item::Matter(_)))),
            Add(label, group) => self.request(player, move |planner| planner.add(label, group)),
            Join(joint) => self.request(player, move |planner| planner.join(joint)),
            Pin(matter, point) => self.request(player, move |planner| planner.pin(matter, point)),
            PickUp(pivot) => {
                player.sketch(|_| Edit::default());
                self.carried = Some((Motion::between(pivot, pivot), true));
            }
            Carry(motion) => self.carried = self.carried.map(|(old, is_shown)| (motion, is_shown && old == motion)),
            PutDown | PutBack => match self.carried.take() {
                Some((motion, _)) if action == PutDown && motion != Motion::between(motion.from, motion.from) => {
                    self.request(player, move |planner| planner.transform(planner.selection.sorted(), &motion));
                }
                _ => player.simulation.send(Control::EndSketch),
            },
            Revise(revision) => self.request(player, move |planner| planner.revise(&revision)),
            ScaleLiquid(factor) => self.request(player, move |planner| planner.scale_liquid(factor)),
            Configure(settings) => self.configure(&settings, &mut player.variants),
            Describe(heading) => {
                let old = self.design_mut().swap_heading(heading);
                self.history.push("Describe the scene", Inverse::Heading(old));
            }
            Surround(surroundings) => {
                let old = std::mem::replace(&mut self.design_mut().blank.surroundings, surroundings);
                self.history.push("Change the surroundings", Inverse::Surroundings(old));
            }
            Equip(mut instruments) => {
                std::mem::swap(&mut *instruments, &mut self.design_mut().blank.instruments);
                self.history.push("Change the instruments", Inverse::Instruments(instruments));
            }
            Slide(name, value) => {
                let running = player.variants.settings();
                if let Some(settings) = self.design.slid_settings(running, &name, value) {
                    self.configure(&[running, settings], &mut player.variants);
                    player.send_variants();
                }
                self.request(player, move |planner| planner.slide(&name, value));
            }
            Gesture(control) => self.history.set_gesture(control),
        }
        self.track_undesigned(player);
    }

    /// Binds a function of a planner to the design and the selection as they are now.
    fn planned<T, F: FnOnce(&Planner) -> T>(&self, plan: F) -> impl FnOnce(&Stage) -> T + use<T, F> {
        let design = self.design.clone();
        let selection = self.selection.clone();
        move |stage| plan(&Planner { design: &design, selection: &selection, stage })
    }

    fn request(&mut self, player: &mut Player, plan: impl FnOnce(&Planner) -> Plan + Send + 'static) {
        let design = self.design.clone();
        let plan = self.planned(plan);
        self.send(player, move |run, focus| commit(plan(stage_of(run, focus)), &design, run, focus));
    }

    fn send(&mut self, player: &mut Player, change: impl FnOnce(&mut Run, usize) -> Reply + Send + 'static) {
        let focus = player.variants.focus;
        self.pending = Some(player.simulation.call(move |run| change(run, focus)));
        self.last_request = player.simulation.sent();
    }

    /// Takes in the reply to the pending request, if it has come.
    pub fn poll(&mut self, player: &mut Player) -> Option<Effects> {
        let reply = match self.pending.as_ref()?.try_recv() {
            Err(TryRecvError::Empty) => return None,
            reply => reply.unwrap_or_else(|_| Reply::refused(Error::invalid("the simulation", "has stopped"))),
        };
        self.pending = None;
        let mut effects = match reply {
            Reply::Unchanged(effects) => effects,
            Reply::Committed(Commit { label, items, suffixes, effects }, receipt) => {
                self.design_mut().suffixes = suffixes;
                let inverse = self.record(items, receipt);
                self.history.push(label, inverse);
                effects
            }
            Reply::Reverted(direction, receipt) => {
                let mut step = self.history.take(direction)?;
                if let Inverse::Objects(items, _) = step.inverse {
                    step.inverse = self.record(items, receipt);
                }
                self.history.finish(step, direction);
                Effects::default()
            }
        };
        if let Some(tags) = effects.selection.take() {
            self.selection = tags.into_iter().collect();
        }
        self.track_undesigned(player);
        Some(effects)
    }

    pub fn follow(&mut self, player: &mut Player) {
        player.equip(&self.design.blank.instruments);
        if self.is_settled(player) {
            self.forget_after(player.playback().end);
        }
        if self.selection.lead().is_some_and(|lead| self.is_gone(lead, player)) {
            self.selection = self.selection.sorted().into_iter().filter(|tag| !self.is_gone(*tag, player)).collect();
        }
        // The world shows a drag only as fast as it can keep up.
        if let Some((motion, false)) = self.carried.filter(|_| player.is_up_to_date()) {
            let plan = move |planner: &Planner| merged(planner.transform(planner.selection.sorted(), &motion).changes);
            player.sketch(self.planned(plan));
            self.carried = Some((motion, true));
        }
        self.track_undesigned(player);
    }

    /// Whether a thing is in neither the design nor any variant.
    pub fn is_gone(&self, tag: Tag, player: &Player) -> bool {
        player.is_up_to_date()
            && self.design.get(tag).is_none()
            && player.overview.lanes.iter().all(|lane| lane.directory.name(tag).is_none())
    }

    /// The selected things as designed, or else as the run has them. It is `None` until the run has replied.
    pub fn selected_items(&self) -> Option<impl Iterator<Item = &Item>> {
        let designed = self.selection.iter().filter_map(|tag| self.design.get(tag));
        self.undesigned.pending.is_none().then(|| designed.chain(&self.undesigned.items))
    }

    fn track_undesigned(&mut self, player: &mut Player) {
        let known = &mut self.undesigned;
        if !known.selection.is(&self.selection) || known.revision != self.design.revision {
            let tags: Vec<_> = self.selection.iter().filter(|tag| self.design.get(*tag).is_none()).collect();
            let pending = (!tags.is_empty())
                .then(|| player.ask(|stage| tags.into_iter().filter_map(|tag| stage.item(tag)).collect()));
            let selection = self.selection.clone();
            *known = Undesigned { selection, revision: self.design.revision, items: Vec::new(), pending };
        } else if let Some(items) = known.pending.as_ref().and_then(|reply| reply.try_recv().ok()) {
            known.items = items;
            known.pending = None;
        }
    }

    fn revert(&mut self, direction: Direction, player: &mut Player) {
        let Some(inverse) = self.history.next(direction) else { return };
        // In the past it would branch, and so undo more than was asked.
        if player.is_in_the_past() {
            player.travel(Control::Seek(u64::MAX));
        }
        match inverse {
            Inverse::Objects(items, live) => {
                let change =
                    |(tag, item): &(Tag, Option<Item>)| Change::between(*tag, self.design.get(*tag), item.clone());
                let edit = live.take().unwrap_or_else(|| Edit(items.iter().map(change).collect()));
                let reverted = move |receipt| Reply::Reverted(direction, receipt);
                let change = move |run: &mut _, focus| apply(edit, run, focus).map_or_else(Reply::refused, reverted);
                return self.send(player, change);
            }
            Inverse::Settings { running, designed } => {
                std::mem::swap(designed, &mut Arc::make_mut(&mut self.design).blank.settings);
                let settings = std::mem::replace(running, player.variants.settings());
                player.variants.configure(player.variants.focus, settings);
            }
            Inverse::Heading(heading) => *heading = Arc::make_mut(&mut self.design).swap_heading(heading.clone()),
            Inverse::Surroundings(old) => std::mem::swap(old, &mut Arc::make_mut(&mut self.design).blank.surroundings),
            Inverse::Instruments(old) => {
                std::mem::swap(&mut **old, &mut Arc::make_mut(&mut self.design).blank.instruments)
            }
        }
        self.history.take(direction).into_iter().for_each(|step| self.history.finish(step, direction));
    }

    /// Gives the design the `items` of an edit that the run has taken, and returns what would take both back.
    fn record(&mut self, items: Items, Receipt { step, inverse }: Receipt) -> Inverse {
        self.forget_after(step);
        let old = self.swap(items);
        self.journal.push((step, old.clone()));
        Inverse::Objects(old, Some(inverse))
    }

    fn swap(&mut self, items: Items) -> Items {
        let removed: FxHashSet<_> = items.iter().filter(|(_, item)| item.is_none()).map(|(tag, _)| *tag).collect();
        if !removed.is_empty() {
            self.selection.retain(|tag| !removed.contains(&tag));
        }
        items.into_iter().map(|(tag, item)| (tag, self.design_mut().swap(tag, item))).collect()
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
            self.history.push("Rewind", Inverse::Objects(old, None));
        }
    }
}
