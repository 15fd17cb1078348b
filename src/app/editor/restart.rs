//! Starting the run again from the design, and going back to the run that this ended.

use std::sync::mpsc::Receiver;

use super::history::{History, Items};
use super::{Design, Editor, Selection};
use crate::app::player::Player;
use crate::app::variants::Variants;
use crate::lab::Run;

/// A run that a restart ended, with all that knows its things by their tags in it.
pub(super) struct EndedRun {
    run: Receiver<Box<Run>>,
    variants: Variants,
    design: Design,
    history: History,
    journal: Vec<(u64, Items)>,
}

impl Editor {
    /// Returns whether it has ended a run in which anything was done.
    pub fn restart(&mut self, player: &mut Player) -> bool {
        let playback = player.playback();
        let is_eventful = playback.commands > 0 && playback.end > 0;
        // A run in which nothing was done comes again by itself, so it displaces no other.
        let is_kept = is_eventful || playback.end > 0 && !self.can_undo_restart();
        let before = is_kept.then(|| (player.variants.copy(), self.design.clone(), self.history.clone()));

        let (scene, tags) = self.design.to_scene();
        let new = self.design.renumber(&tags);
        self.history.renumber(&new);
        let selected = self.selection.lead().into_iter().chain(self.selection.iter());
        self.selection = selected.filter_map(|tag| new.get(&tag).copied()).collect();
        self.selection.retain(|tag| self.design.get(tag).is_some());
        (self.joiner.first, self.rig) = (None, None);
        let (journal, run) = (std::mem::take(&mut self.journal), player.restart(scene));
        if let Some((variants, design, history)) = before {
            self.ended = Some(EndedRun { run, variants, design, history, journal });
        }
        is_eventful
    }

    /// The old run is of the design as it was, so any edit since must be undone first.
    pub fn can_undo_restart(&self) -> bool {
        self.ended.as_ref().is_some_and(|ended| ended.history.state() == self.history.state())
    }

    /// It comes back paused, with its whole timeline.
    pub fn undo_restart(&mut self, player: &mut Player) {
        if !self.can_undo_restart() {
            let cause = if self.ended.is_some() {
                "Undo the edits since the restart first"
            } else {
                "There is no run to go back to"
            };
            return self.news = Some(cause.to_owned());
        }
        let Some(EndedRun { run, variants, design, history, journal }) = self.ended.take() else { return };
        let Ok(run) = run.recv() else { return };
        player.set_paused(true);
        player.replace(run, variants);
        let newer = std::mem::replace(&mut self.design, design);
        (self.design.blank, self.design.revision) = (newer.blank, newer.revision + 1);
        self.history.go_back_to(history);
        (self.journal, self.journal_sent) = (journal, player.simulation.sent());
        (self.selection, self.joiner.first) = (Selection::default(), None);
    }
}
