//! Starting the run again from the design, and going back to the run that this ended.

use super::{Editor, EndedRun, Selection};
use crate::app::playback::Player;
use crate::lab::Control;
use crate::scene::Scene;

impl Editor {
    /// Returns whether it has ended a run in which anything was done.
    pub fn restart(&mut self, player: &mut Player) -> bool {
        let playback = player.playback();
        let is_eventful = playback.commands > 0 && playback.end > 0;
        // A run in which nothing was done comes again by itself, so it displaces no other.
        let is_kept = is_eventful || playback.end > 0 && !self.can_undo_restart();
        let before = is_kept.then(|| (player.variants.copy(), self.design.clone(), self.history.clone()));

        let (scene, tags) = self.design.to_scene();
        let new = self.design_mut().renumber(&tags);
        self.history.renumber(&new);
        let selected = self.selection.lead().into_iter().chain(self.selection.iter());
        self.selection = selected.filter_map(|tag| new.get(&tag).copied()).collect();
        self.selection.retain(|tag| self.design.get(tag).is_some());
        self.carried = None;
        let journal = std::mem::take(&mut self.journal);
        player.start_over(Control::Restart(Box::new(scene), is_kept));
        if let Some((variants, design, history)) = before {
            self.ended = Some(EndedRun { variants, design, history, journal });
        }
        is_eventful
    }

    /// The old run is of the design as it was, so any edit since must be undone first.
    pub fn can_undo_restart(&self) -> bool {
        self.ended.as_ref().is_some_and(|ended| ended.history.state() == self.history.state())
    }

    /// The old run comes back paused, with its whole timeline.
    pub fn undo_restart(&mut self, player: &mut Player) -> Result<(), &'static str> {
        if self.ended.is_some() && !self.can_undo_restart() {
            return Err("Undo the edits since the restart first");
        }
        let EndedRun { variants, design, history, journal } =
            self.ended.take().ok_or("There is no run to go back to")?;
        player.set_paused(true);
        player.variants = variants;
        player.start_over(Control::UndoRestart);
        let newer = std::mem::replace(&mut self.design, design);
        let instruments = self.design.blank.instruments.clone();
        self.design_mut().blank = Scene { instruments, ..newer.blank.clone() };
        self.design_mut().revision = newer.revision + 1;
        self.history.go_back_to(history);
        self.journal = journal;
        self.last_request = player.simulation.sent();
        self.selection = Selection::default();
        Ok(())
    }
}
