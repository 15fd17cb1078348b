//! What the sandbox does with files: opening scenes, replays and meshes, and saving.

use std::path::PathBuf;

use super::Sandbox;
use crate::app::capture::{Clip, graphs_job, screenshot_job};
use crate::app::document::{
    Destination, ExportKind, Job, Model, Next, Opened, Outcome, Purpose, Source, diversion_message, job, measures_job,
    replay_job, state_job, write_bytes,
};
use crate::app::editor::{EditAction, Editor};
use crate::app::input::{Action, Dialog};
use crate::app::playback::Variants;
use crate::app::tools::{Tool, landing_spot};
use crate::app::viewport::{Aids, ViewState};
use crate::app::{Notebook, Notices};
use crate::lab::{Control, Overview};
use crate::scene::fingerprint::Fingerprint;
use crate::scene::{Scene, import};

impl Sandbox {
    /// Writes into the folder for exports, if there is one, and otherwise wherever the user says.
    pub(super) fn export(&mut self, kind: ExportKind) {
        if let (ExportKind::State, Some(path)) = (kind, self.document.state_path.clone()) {
            return self.export_to(kind, path);
        } else if kind == ExportKind::Clip && self.clip.is_none() {
            return self.clip = Some(Clip::default());
        }
        let job = self.job(kind, false);
        if self.document.files.exports.is_some() || self.document.question.is_some() {
            self.document.files.export(kind, Destination::Fresh, job);
        } else {
            self.ask_for_path(Purpose::Export(kind, job), Some(self.document.files.folder().join(kind.file_name())));
        }
    }

    pub(super) fn export_to(&mut self, kind: ExportKind, path: PathBuf) {
        let job = self.job(kind, self.document.origin.is_at(&path));
        self.document.files.export(kind, Destination::CommandLine(path, self.document.known()), job);
    }

    /// The scene's own file takes no overrides and no passing comparison, so a state for that has the design's settings.
    fn job(&mut self, kind: ExportKind, is_for_own_file: bool) -> Job {
        let view = self.viewport.orbit.view();
        let show = self.viewport.aids.shown();
        let is_overridden = !self.document.origin.overrides.is_empty();
        let surroundings = self.editor.design.blank.surroundings;
        match kind {
            ExportKind::State => {
                let Scene { name, description, .. } = self.editor.design.blank.clone();
                let designed =
                    is_for_own_file.then(|| (self.editor.design.blank.settings, self.editor.variants(&self.player)));
                state_job(&mut self.player, move |mut state| {
                    state.instruments.show = show;
                    let (settings, variants) = designed.unwrap_or((state.settings, state.variants.clone()));
                    Scene { name, description, surroundings, camera: Some(view), settings, variants, ..state }
                })
            }
            ExportKind::Shared => {
                let scene = self.designed_scene();
                job(async move |path| write_bytes(path, scene.to_shared_toml().map(String::into_bytes)))
            }
            ExportKind::Replay => replay_job(&mut self.player.simulation, (view, show, surroundings), is_overridden),
            ExportKind::Measures => measures_job(&mut self.player.simulation),
            ExportKind::Readings => {
                let (notebook, overview) = (self.notebook.clone(), self.player.overview.clone());
                job(async move |path| write_bytes(path, notebook.readings_csv(&overview)))
            }
            ExportKind::Trials => {
                let table = self.notebook.trials_csv();
                job(async move |path| write_bytes(path, table))
            }
            ExportKind::Graphs => graphs_job(
                self.panels.graphs.clone(),
                self.notebook.clone(),
                self.viewport.composition.view_state.clone(),
            ),
            ExportKind::Screenshot => {
                let pixels = (self.viewport.size * self.host.context.pixels_per_point()).round().as_uvec2();
                screenshot_job(ViewState { hovered: None, ..self.viewport.composition.view_state.clone() }, pixels)
            }
            ExportKind::Clip => self.clip.take().unwrap_or_default().finish(&self.viewport),
        }
    }

    pub(super) fn open(&mut self, source: Source) {
        self.panels.dialog.take_if(|dialog| *dialog != Dialog::Help);
        match source {
            Source::File(path) if import::is_mesh_file(&path) => {
                let focus = self.viewport.orbit.camera().focus;
                self.document.files.import(path, focus, self.tools.next_body());
            }
            Source::Ask => self.ask_for_path(Purpose::Open, None),
            source => self.document.files.open(source),
        }
    }

    pub(super) fn handle_file_outcomes(&mut self) {
        let time = self.host.time;
        // Asked first, so that whatever was in progress has given its outcome by the end of the loop.
        let is_idle = !self.document.files.is_loading() && !self.document.files.is_writing();
        self.document.files.forget_finished();
        // Nothing may change the scene that a question or a pending edit is about.
        while self.document.question.is_none()
            && !self.editor.is_waiting()
            && let Some(outcome) = self.document.files.next_outcome()
        {
            match outcome {
                Outcome::Opened(opened) => self.leave_for(Next::Play(opened)),
                Outcome::Changed(origin, read) => self.note_change(origin, read),
                Outcome::DesignSaved(Ok(Some((origin, state)))) => {
                    self.notices.clear_error();
                    origin.path.iter().for_each(|path| self.notices.inform(format!("Saved {}", path.display()), time));
                    self.note_saved(origin, state);
                }
                Outcome::DesignSaved(Ok(None)) => self.ask_for_design_path(Purpose::DesignInConflict),
                Outcome::DesignSaved(Err(message)) => {
                    self.notices.error(message);
                    self.document.after_save = None;
                }
                Outcome::Imported(model) => self.add_model(*model),
                Outcome::Diverted(_, paths) => self.notices.error(diversion_message(&paths)),
                Outcome::Exported(_, path) => {
                    self.notices.inform(format!("Saved {}", path.display()), time);
                    if self.document.origin.is_at(&path) {
                        self.document.is_behind = false;
                        self.document.origin.fingerprint = Fingerprint::of(&path);
                        self.editor.history.saved = None;
                    }
                }
                Outcome::Link(link) => {
                    self.host.context.copy_text(link);
                    self.notices.inform("Copied a link to this scene. Paste it anywhere to share it.".to_owned(), time);
                }
                Outcome::TooBigForLink => {
                    let (kind, folder) = (ExportKind::Shared, self.document.files.folder());
                    let job = self.job(kind, false);
                    self.ask_for_path(Purpose::Export(kind, job), Some(folder.join(kind.file_name())));
                }
                Outcome::Failed(message) => self.notices.error(message),
                Outcome::Unchanged => continue,
            }
            self.pointer.drop_target = None;
        }
        if is_idle {
            self.document.follow_file(time);
        }
    }

    /// A dropped model goes under the cursor, if the system has said where that is. Any other goes in the middle.
    fn add_model(&mut self, model: Model) {
        let camera = self.viewport.orbit.camera();
        let middle = camera.ray(0.5 * self.viewport.size, self.viewport.size);
        let (ray, hit) = self.pointer.drop_target.flatten().unwrap_or_else(|| (middle, self.player.pick(None, middle)));
        let spot = landing_spot(ray, hit.filter(|hit| hit.distance < 2.0 * camera.focus), camera.focus);
        self.notices.clear_error();
        self.notices.inform(model.message.clone(), self.host.time);
        model.warnings.iter().for_each(|warning| self.notices.warn(warning, self.host.time));
        self.perform(Action::Edit(EditAction::Add("Add a mesh", vec![model.placed(spot)].into())));
    }

    pub(super) fn play(&mut self, Opened { origin, design, run, warnings, source }: Opened) {
        self.forget_targets();
        self.notices = Notices::default();
        warnings.into_iter().for_each(|warning| self.notices.warn(&warning, self.host.time));
        self.ask(None);
        self.viewport.show_scene(design.blank.camera, &Overview::still(&run).lanes[0]);
        self.panels.set_scene(run.scene());
        self.viewport.aids = Aids::of(&design.blank.instruments.show);
        self.notebook = Notebook::default();
        self.tools.gauges.clear();
        self.document.bind(origin, self.viewport.orbit.view(), &mut self.host);
        if source == Some(Source::Blank) {
            self.player.set_paused(true);
            self.tools.tool = Tool::Spawn;
        }
        self.player.variants = Variants::new(&run);
        self.player.start_over(Control::Replace(run));
        self.editor = Editor::new(design, &self.player.variants);
        self.document.autosave.clear();
        if let Some(recovery) = self.document.recovery.take_if(|_| matches!(source, Some(Source::Autosave(..)))) {
            self.document.autosave.adopt(recovery);
            self.editor.history.saved = None;
            self.editor.history.has_work = true;
        }
    }
}
