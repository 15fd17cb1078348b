//! What each action does, and when.
//!
//! An action that touches only the camera, the tools or the panels is done at once. Any other goes through the backlog,
//! which stands still while the editor waits for a reply. So the run sees actions in the order in which they were given.

use glam::Vec3;

use super::Sandbox;
use crate::app::document::{ExportKind, Next, Question, Source};
use crate::app::editor::{Cursor, EditAction};
use crate::app::input::Action;
use crate::app::panels::Page;
use crate::app::tools::Tool;
use crate::lab::Control;
use crate::scene::link;

impl Sandbox {
    pub fn perform(&mut self, action: Action) {
        self.host.preferences.invitations.retain(|invitation| action.answers() != Some(*invitation));
        match action {
            Action::Decline(_) => {}
            Action::Show(place) => self.panels.reveal(place, self.player.overview.is_split()),
            Action::MoveCamera(movement) => self.viewport.orbit.apply(movement),
            Action::Frame => self.viewport.frame(&self.editor, &self.player.snapshot),
            Action::ToggleOverlay(overlay) => self.viewport.overlays.toggle(overlay),
            Action::ToggleAid(aid) => self.viewport.aids.toggle(aid),
            Action::ClearGauges => self.tools.gauges.clear(),
            Action::ClearTrials => self.notebook.clear_trials(),
            Action::ViewLiquid(view) => self.viewport.overlays.liquid = view,
            Action::OverlayVariants(is_overlaid) => self.viewport.layout.is_overlaid = is_overlaid,
            Action::SetQuality(quality) => {
                self.viewport.quality = quality;
                self.host.preferences.quality = Some(quality);
            }
            Action::SetTheme(theme) => {
                self.host.preferences.theme = theme;
                self.host.context.set_theme(theme);
            }
            Action::Use(tool) => self.take_up(tool),
            Action::Arrange(mode) => {
                self.end_drag();
                self.tools.options.gizmo.mode = mode;
                self.take_up(Tool::Arrange);
            }
            Action::SetToolOptions(options) => {
                self.host.preferences.snap = options.gizmo.snap;
                self.tools.options = *options;
            }
            Action::Deselect if self.pointer.is_carrying() => self.end_drag(),
            Action::Deselect => {
                self.end_drag();
                self.enqueue(Action::Edit(EditAction::Select(Vec::new())));
                self.tools.first_end = None;
                self.tools.gauges.pop_if(|gauge| !gauge.is_whole());
                self.notices.clear_error();
            }
            Action::Find => self.panels.find(self.player.overview.is_split()),
            Action::Inspect => self.panels.inspect(self.player.overview.is_split()),
            Action::Menu(place) => self.panels.menu.open(place),
            Action::ChoosePart(name) => match self.shelf.load(&name) {
                Ok(part) => {
                    self.tools.choose_saved(name, part);
                    self.take_up(Tool::Spawn);
                }
                Err(message) => self.notices.error(message),
            },
            Action::Toggle(dialog) => self.panels.toggle(dialog),
            Action::TogglePanels => self.panels.hidden ^= true,
            Action::Notify(text) => self.notices.inform(text, self.host.time),
            Action::DismissError => self.notices.clear_error(),
            Action::TypePath(text) => {
                if let Some(Question::Path(prompt)) = &mut self.document.question {
                    prompt.typed = text;
                }
            }
            Action::RequestPaste => self.host.wants_to_paste = true,
            action => {
                if action.ends_drag(self.player.variants.all().len() > 1) {
                    self.end_drag();
                }
                self.enqueue(action);
            }
        }
        self.catch_up();
    }

    /// Takes in any reply to an edit, and does the actions that waited for it. Returns whether it must wait again.
    pub fn catch_up(&mut self) -> bool {
        if let Some(effects) = self.editor.poll(&mut self.player) {
            effects.notice.into_iter().for_each(|text| self.notices.inform(text, self.host.time));
            match (effects.clipboard, effects.part) {
                (Some(text), Some(name)) => match self.shelf.keep(&name, text) {
                    Ok(path) => self
                        .notices
                        .inform(format!("Saved {}. Find it under Spawn, Parts.", path.display()), self.host.time),
                    Err(message) => self.notices.error(message),
                },
                (text, _) => text.into_iter().for_each(|text| self.host.context.copy_text(text)),
            }
            if effects.restarts {
                self.forget_targets();
                self.editor.restart(&mut self.player);
            }
            self.host.context.request_repaint();
        }
        while !self.editor.is_waiting()
            && let Some((action, cursor)) = self.backlog.pop_front()
        {
            self.apply(action, cursor);
        }
        self.editor.is_waiting()
    }

    fn enqueue(&mut self, action: Action) {
        // A drag of a number gives a revision in every frame, and each would take a step of its own.
        if let (Some((Action::Edit(EditAction::Revise(last)), _)), Action::Edit(EditAction::Revise(next))) =
            (self.backlog.back_mut(), &action)
            && self.input.gesture.is_some()
            && last.selection.is(&next.selection)
        {
            return last.after.clone_from(&next.after);
        }
        if let Action::Edit(EditAction::Slide(name, _)) = &action {
            self.backlog
                .pop_back_if(|(last, _)| matches!(last, Action::Edit(EditAction::Slide(other, _)) if other == name));
        }
        if let Action::Edit(EditAction::Limit(..)) = action {
            self.backlog.pop_back_if(|(last, _)| matches!(last, Action::Edit(EditAction::Limit(..))));
        }
        let camera = self.viewport.orbit.camera();
        let near = self.pointer.aim.and_then(|(_, hit)| hit).filter(|hit| hit.distance < 3.0 * camera.focus);
        let right = camera.rotation * Vec3::X;
        let cursor = Cursor { hovered: self.pointer.hovered(), point: near.map(|hit| hit.point), right };
        self.backlog.push_back((action, cursor));
    }

    fn apply(&mut self, action: Action, cursor: Cursor) {
        let player = &mut self.player;
        match action {
            Action::TogglePause => player.set_paused(!player.is_paused()),
            Action::Step => player.travel(Control::Step),
            Action::StepBack => player.travel(Control::StepBack),
            Action::Seek(step) => player.travel(Control::Seek(step)),
            Action::SetSpeed(speed) => player.set_speed(speed),
            Action::ScaleSpeed(factor) => player.set_speed(player.speed() * factor),
            Action::DismissGhost => player.simulation.send(Control::DismissGhost),
            Action::Command(command) => player.simulation.apply(command),
            Action::Throw(throw) => player.throw(throw),
            Action::ToggleSplit if player.variants.all().len() > 1 => player.variants.merge(),
            Action::ToggleSplit => player.variants.fork(),
            Action::FocusVariant(variant) => player.variants.focus = variant.min(player.variants.all().len() - 1),
            Action::AddVariant => player.variants.add(),
            Action::RemoveVariant => player.variants.remove(),
            Action::BalanceVariants => player.variants.balance(&mut player.simulation),
            Action::Restart => self.restart(),
            Action::UndoRestart => match self.editor.undo_restart(player) {
                Ok(()) => self.forget_targets(),
                Err(cause) => self.notices.inform(cause.to_owned(), self.host.time),
            },
            Action::Edit(EditAction::Paste(text)) if link::is_link(&text) => self.open(Source::File(text.into())),
            Action::Edit(action) => {
                let triggers = self.editor.design.blank.instruments.triggers.clone();
                self.editor.perform(action, cursor, player);
                // A run keeps the triggers that it began with. Typing or a drag restarts it only once, at its end.
                self.input.has_new_triggers |= self.editor.design.blank.instruments.triggers != triggers;
                if self.input.gesture.is_none()
                    && !self.editor.is_waiting()
                    && std::mem::take(&mut self.input.has_new_triggers)
                {
                    self.restart();
                }
            }
            Action::Open(source) => self.open(source),
            Action::Save if self.document.state_path.is_some() => self.export(ExportKind::State),
            Action::Save => self.save_design(false),
            Action::SaveAs => self.save_design(true),
            Action::Share => self.document.files.share(self.designed_scene()),
            Action::Export(kind) => self.export(kind),
            Action::Answer(answer) => self.answer(answer),
            Action::Recover(is_wanted) => match self.document.recovery.as_ref().filter(|_| is_wanted) {
                Some(work) => self.open(Source::Autosave(work.copy(), work.origin.clone(), work.fingerprint)),
                None => self.document.discard_recovery(),
            },
            Action::Quit => self.leave_for(Next::Quit),
            _ => unreachable!("`perform` does the rest at once"),
        }
    }

    fn restart(&mut self) {
        self.forget_targets();
        if self.editor.restart(&mut self.player) {
            self.notices.inform("Restarted. Shift+R goes back to the run that this ended.".to_owned(), self.host.time);
        }
    }

    fn take_up(&mut self, tool: Tool) {
        self.tools.tool = tool;
        self.tools.first_end = None;
        self.tools.gauges.pop_if(|gauge| !gauge.is_whole());
        if tool == Tool::Pin {
            // A selected body would take the pins.
            self.enqueue(Action::Edit(EditAction::KeepMatterOnly));
        }
        if tool.edits() {
            self.panels.page = Page::Objects;
        }
    }

    pub(super) fn end_drag(&mut self) {
        self.pointer.cancel(&mut self.tools).into_iter().for_each(|action| self.enqueue(action.into()));
    }

    /// Call when another run starts. Its things have other tags, so whatever was aimed at the old ones is dropped.
    pub(super) fn forget_targets(&mut self) {
        self.pointer.cancel(&mut self.tools);
        self.pointer.aim = None;
        self.pointer.subject = None;
        self.tools.first_end = None;
        let mut is_stale = false;
        self.backlog.retain_mut(|(action, cursor)| {
            cursor.hovered = None;
            // A later edit may be meant for what a dropped action would have selected.
            is_stale |= action.names_things();
            !(is_stale && matches!(action, Action::Edit(_) | Action::Command(_)))
        });
    }
}
