//! What each key and button does.

use glam::Vec3;

use super::{Next, Sandbox};
use crate::app::action::{Action, Verb};
use crate::app::exports::Product;
use crate::app::tools::Tool;
use crate::lab::Control;

impl Sandbox {
    pub fn perform(&mut self, action: Action) {
        match action {
            Action::TogglePause => self.player.set_paused(!self.player.is_paused()),
            Action::Step => self.player.travel(Control::Step),
            Action::StepBack => self.rewind(Control::StepBack),
            Action::Seek(step) => self.rewind(Control::Seek(step)),
            Action::DismissGhost => self.player.simulation.send(Control::DismissGhost),
            Action::ToggleSplit if self.player.variants.all().len() > 1 => self.player.variants.merge(),
            Action::ToggleSplit => {
                self.end_drag();
                self.player.variants.fork();
            }
            Action::Restart => {
                self.end_drag();
                (self.pointer.aim, self.pointer.subject) = (None, None);
                if self.editor.restart(&mut self.player) {
                    self.notices.news("Restarted. Shift+R goes back to the run that this ended.".to_owned(), self.time);
                }
            }
            Action::UndoRestart => {
                self.end_drag();
                (self.pointer.aim, self.pointer.subject) = (None, None);
                self.editor.undo_restart(&mut self.player);
            }
            Action::ScaleSpeed(factor) => self.player.set_speed(self.player.speed() * factor),
            Action::Frame => self.frame_selection(),
            Action::Edit(verb) => {
                self.end_drag();
                self.edit(verb);
            }
            Action::Deselect if self.editor.is_carrying() => self.end_drag(),
            Action::Deselect => {
                self.end_drag();
                (self.editor.selection, self.editor.joiner.first) = Default::default();
                self.notices.clear_error();
            }
            Action::Use(tool) => self.take_up(tool),
            Action::Arrange(mode) => {
                self.end_drag();
                self.editor.gizmo.mode = mode;
                self.take_up(Tool::Arrange);
            }
            Action::Find => self.overlay.find(self.player.overview.is_split()),
            Action::Toggle(dialog) => self.overlay.toggle(dialog),
            Action::ToggleOverlay => self.overlay.hidden ^= true,
            Action::Open(source) => self.open(source),
            Action::Keep if self.save_path.is_some() => self.save(Product::State),
            Action::Keep => self.keep(false),
            Action::KeepAs => self.keep(true),
            Action::Save(product) => self.save(product),
            Action::Answer(answer) => self.answer(answer),
            Action::Recover(is_wanted) => self.recover(is_wanted),
            Action::Quit => self.leave_for(Next::Quit),
        }
    }

    fn edit(&mut self, verb: Verb) {
        let Self { editor, player, pointer, .. } = self;
        let right = self.orbit.camera().rotation * Vec3::X;
        if editor.selection.lead().is_none() && matches!(verb, Verb::Delete | Verb::Freeze) {
            editor.selection.extend(pointer.hovered());
        }
        match verb {
            Verb::Undo => editor.undo(player),
            Verb::Redo => editor.redo(player),
            Verb::Delete => editor.delete(player),
            Verb::Freeze => editor.freeze(player),
            Verb::Duplicate => editor.duplicate(right, player),
            Verb::SelectAll => editor.selection = editor.design.order().iter().copied().collect(),
            Verb::AdoptPoses => editor.adopt_poses(player),
            Verb::Copy | Verb::Cut => {
                let Some(text) = editor.copy(player) else { return };
                self.context.copy_text(text);
                if verb == Verb::Cut {
                    editor.delete(player);
                }
                // The text leaves with the next frame's output.
                self.context.request_repaint();
            }
            Verb::Paste(text) => {
                let near =
                    pointer.aim.and_then(|(_, hit)| hit).filter(|hit| hit.distance < 3.0 * self.orbit.camera().focus);
                editor.paste(&text, near.map(|hit| hit.point), right, player);
            }
            Verb::AskToPaste => self.wants_to_paste = true,
        }
    }

    fn take_up(&mut self, tool: Tool) {
        (self.tools.tool, self.editor.joiner.first) = (tool, None);
        if tool == Tool::Pin {
            // A selected body would take the pins.
            self.editor
                .selection
                .retain(|tag| matches!(self.editor.design.get(tag), Some(crate::scene::Item::Matter(_))));
        }
        if tool.edits() {
            self.overlay.show_objects();
        }
    }

    fn frame_selection(&mut self) {
        let (snapshot, selection, aspect) = (&self.player.snapshot, &self.editor.selection, self.size.x / self.size.y);
        let pivot = self.editor.pivot(snapshot, 1.0);
        let is_framed =
            self.orbit.frame(snapshot, |tag| pivot.is_none() || tag.is_some_and(|tag| selection.contains(tag)), aspect);
        pivot.filter(|_| !is_framed).into_iter().for_each(|pivot| self.orbit.look_at(pivot.position));
        self.fit_layout();
    }

    fn rewind(&mut self, control: Control) {
        self.end_drag();
        self.player.travel(control);
    }

    pub(super) fn end_drag(&mut self) {
        self.pointer.cancel(&mut self.player, &mut self.editor);
    }
}
