//! The half of an edit that runs on the simulation's thread, between two steps.
//!
//! A [`Planner`] reads the design and the live world and gives a [`Plan`], which [`commit`] applies to the run at once.
//! So no step falls between the reading and the change.

use rustc_hash::FxHashMap;

use super::{Design, Direction, Items, SLIDE, Selection, Suffixes};
use crate::app::playback::stage_of;
use crate::lab::{Command, Run};
use crate::physics::Error;
use crate::scene::{Change, Edit, Item, MAX_BODIES, Stage, Subject, Tag, Trigger};

pub struct Planner<'a> {
    pub design: &'a Design,
    pub selection: &'a Selection,
    pub stage: &'a Stage,
}

#[derive(Default)]
pub struct Plan {
    /// What the undo list calls it.
    pub label: &'static str,
    pub changes: Vec<Change>,
    pub effects: Effects,
}

/// What the window does once a request has been answered.
#[derive(Default)]
pub struct Effects {
    pub selection: Option<Vec<Tag>>,
    pub clipboard: Option<String>,
    /// With this, the text is kept as a part of that name, and the clipboard is left alone.
    pub part: Option<String>,
    /// What the design gets in place of what the world does.
    pub designed: Items,
    pub restarts: bool,
    pub notice: Option<String>,
}

/// What the run did with a request.
pub enum Reply {
    Unchanged(Effects),
    Committed(Commit, Receipt),
    /// An edit has been undone or redone.
    Reverted(Direction, Receipt),
}

pub struct Commit {
    pub label: &'static str,
    pub items: Items,
    pub suffixes: Suffixes,
    pub effects: Effects,
}

/// The step at which the run took an edit, and the edit that would take it back.
pub struct Receipt {
    pub step: u64,
    pub inverse: Edit,
}

impl Plan {
    pub fn new(label: &'static str, changes: Vec<Change>) -> Self {
        Self { label, changes, ..Self::default() }
    }

    pub fn refused(reason: impl Into<String>) -> Self {
        Self { effects: Effects { notice: Some(reason.into()), ..Effects::default() }, ..Self::default() }
    }
}

impl Reply {
    pub fn refused(error: Error) -> Self {
        Self::Unchanged(Plan::refused(format!("Nothing was changed: {error}")).effects)
    }
}

/// Names the new things of a plan, and applies it to the run.
pub fn commit(Plan { label, changes, mut effects }: Plan, design: &Design, run: &mut Run, focus: usize) -> Reply {
    let mut edit = merged(changes);
    if edit.0.is_empty() {
        return Reply::Unchanged(effects);
    }
    let new = edit.0.iter_mut().filter(|change| design.get(change.tag).is_none());
    let mut new: Vec<_> = new.filter_map(|change| change.item.as_mut()).collect();
    let bodies = design.body_count + new.iter().filter(|item| matches!(item, Item::Body(_))).count();
    if bodies as u64 > MAX_BODIES {
        return Reply::refused(Error::invalid("bodies", format!("are limited to {MAX_BODIES} in a scene")));
    }
    let suffixes = design.assign_unique_names(&mut new);
    let mut designed: FxHashMap<_, _> = effects.designed.drain(..).collect();
    let item = |change: &Change| (change.tag, designed.remove(&change.tag).unwrap_or_else(|| change.item.clone()));
    let items = edit.0.iter().map(item).collect();
    let named: Vec<_> =
        design.blank.instruments.triggers.iter().flat_map(Trigger::subjects).filter_map(Subject::number).collect();
    if edit.0.iter().any(|change| change.item.is_none() && named.contains(&change.tag.number())) {
        effects.notice = Some("A trigger named that, and has lost it. Give the trigger another, or undo.".to_owned());
    }
    let commit = Commit { label, items, suffixes, effects };
    if label == SLIDE {
        // The restart will bring it. Steps taken before that would spoil the end of the old run's curves.
        return Reply::Committed(commit, Receipt { step: run.end(), inverse: Edit::default() });
    }
    apply(edit, run, focus).map_or_else(Reply::refused, |receipt| Reply::Committed(commit, receipt))
}

pub fn apply(edit: Edit, run: &mut Run, focus: usize) -> Result<Receipt, Error> {
    let inverse = stage_of(run, focus).opposite(&edit);
    run.apply(Command::Edit(edit)).map(|()| Receipt { step: run.steps(), inverse })
}

/// Where there are two changes to one thing, the later counts.
pub fn merged(changes: Vec<Change>) -> Edit {
    let last: FxHashMap<_, _> = changes.iter().map(|change| change.tag).zip(0..).collect();
    let kept = changes.into_iter().zip(0..).filter(|(change, index)| last[&change.tag] == *index);
    Edit(kept.map(|(change, _)| change).collect())
}
