//! What the sandbox does with files: opening scenes, replays and meshes, and saving.

use std::path::PathBuf;

use super::{Document, Next, Sandbox};
use crate::app::AppError;
use crate::app::action::Dialog;
use crate::app::chase::Chase;
use crate::app::editor::{Editor, Joiner};
use crate::app::exports::{self, Clip, Job, Product};
use crate::app::files::{Opened, Outcome, Source};
use crate::app::layout::Layout;
use crate::app::model::Model;
use crate::app::notices::Notices;
use crate::app::orbit::Orbit;
use crate::app::sight::Sight;
use crate::app::tools::{Tool, landing_spot};
use crate::lab::Overview;
use crate::scene::import;

impl Sandbox {
    /// Saves to the file that `--save` named, if it named one.
    pub fn close(&mut self) -> Result<(), AppError> {
        self.wind_down();
        let saved = self.save_path.clone().map_or(Ok(()), |path| self.state_job()(&path));
        if saved.is_err() {
            // Nobody was asked about unsaved work, since this was to save it.
            self.wants_to_quit = false;
            self.wind_down();
        }
        saved
    }

    /// Saves the scene after a failure, and adds to the error where it went.
    pub fn rescue(&mut self, cause: AppError) -> AppError {
        self.wind_down();
        let fresh_file =
            || tempfile::Builder::new().prefix("topple-").suffix(".toml").tempfile().ok()?.into_temp_path().keep().ok();
        match self.save_path.clone().or_else(fresh_file) {
            Some(path) if self.state_job()(&path).is_ok() => AppError::Rescued { cause: Box::new(cause), path },
            _ => cause,
        }
    }

    /// Unless the user has chosen to quit, unsaved work is left for the next window to offer.
    fn wind_down(&mut self) {
        self.files.finish_saving();
        self.remember();
        if !self.wants_to_quit {
            self.autosave(None);
            _ = self.autosave.finish();
        }
    }

    /// Writes the preferences if they have changed. They are not worth an error if that fails.
    pub(super) fn remember(&mut self) {
        self.preferences.snap = self.editor.gizmo.snap;
        if let Some((path, written)) = self.remembered.as_mut().filter(|(_, written)| *written != self.preferences) {
            _ = self.preferences.write(written, path);
            written.clone_from(&self.preferences);
        }
    }

    pub(super) fn save(&mut self, product: Product) {
        let job = match product {
            Product::State => self.state_job(),
            Product::Replay => exports::replay(&mut self.player.simulation, self.orbit.view()),
            Product::Measures => exports::measures(&mut self.player.simulation),
            Product::Screenshot => {
                let pixels = (self.size * self.context.pixels_per_point()).round().as_uvec2();
                exports::screenshot(Sight { hovered: None, ..self.composition.sight.clone() }, pixels)
            }
            Product::Clip => match self.clip.take() {
                Some(clip) => clip.finish(self.size, self.quality),
                None => return self.clip = Some(Clip::default()),
            },
        };
        match self.save_path.clone().filter(|_| product == Product::State) {
            Some(path) => self.files.save(product, Some(path), job),
            None => self.files.ask_and_save(product, job),
        }
    }

    fn state_job(&mut self) -> Job {
        exports::state(
            &mut self.player.simulation,
            self.player.variants.focus,
            self.orbit.view(),
            &self.editor.design.blank,
        )
    }

    pub(super) fn open(&mut self, source: Source) {
        self.overlay.dialog.take_if(|dialog| *dialog != Dialog::Help);
        match source {
            Source::File(path) if import::is_mesh_file(&path) => self.import(path),
            source => self.files.open(source),
        }
    }

    pub(super) fn collect_news(&mut self, time: f64) {
        self.player.simulation.notices().for_each(|text| self.notices.news(text, time));
        // Asked first, so that whatever was in progress has given its outcome by the end of the loop.
        let is_idle = !self.files.is_loading() && !self.files.is_saving();
        while let Some(outcome) = self.files.next_outcome() {
            match outcome {
                Outcome::Opened(opened) => self.leave_for(Next::Play(opened)),
                Outcome::Changed(origin, read) => self.note_change(origin, read),
                Outcome::Named(Some(path)) => self.keep_as(&path),
                Outcome::Named(None) => self.ask_for_path(),
                Outcome::Kept(Ok((origin, state))) => {
                    self.notices.clear_error();
                    origin.path.iter().for_each(|path| self.notices.news(format!("Saved {}", path.display()), time));
                    self.note_kept(origin, state);
                }
                Outcome::Kept(Err(message)) => {
                    self.notices.error(message);
                    self.abandon_save();
                }
                Outcome::Chosen(path) => self.open(Source::File(path)),
                Outcome::Destination(product, path, job) => self.files.save(product, path, job),
                Outcome::Imported(model) => self.add(*model, time),
                Outcome::Saved(path) => {
                    self.notices.news(format!("Saved {}", path.display()), time);
                    self.note_export(&path);
                }
                Outcome::Failed(message) => self.notices.error(message),
                Outcome::Cancelled => self.abandon_save(),
                Outcome::Unchanged => continue,
            }
            self.landing = None;
        }
        if is_idle {
            self.follow_file(time);
        }
    }

    fn import(&mut self, path: PathBuf) {
        let (focus, stock, turn) = (self.orbit.camera().focus, self.tools.spawner.stock, self.tools.next_turn());
        self.files.import(move || Model::load(&path, focus, stock, turn));
    }

    /// A dropped model goes under the cursor, if the system has said where that is. Any other goes in the middle.
    fn add(&mut self, model: Model, time: f64) {
        let camera = self.orbit.camera();
        let middle = camera.ray(0.5 * self.size, self.size);
        let (ray, hit) = self.landing.take().flatten().unwrap_or_else(|| (middle, self.player.pick(None, middle)));
        let hit = hit.filter(|hit| hit.distance < 2.0 * camera.focus);
        self.notices.clear_error();
        self.notices.news(model.news.clone(), time);
        self.editor.add(
            "Add a mesh",
            vec![model.placed(landing_spot(ray, hit, camera.focus))].into(),
            &mut self.player,
        );
    }

    pub(super) fn play(&mut self, Opened { origin, design, run, source }: Opened) {
        self.end_drag();
        (self.pointer.aim, self.pointer.subject) = (None, None);
        (self.chase, self.notices) = (Chase::default(), Notices::default());
        self.question = None;
        let snapshot = &Overview::still(&run).lanes[0];
        self.orbit = Orbit::opening(design.blank.camera, snapshot, self.size.x / self.size.y);
        self.layout = Layout::fitting(&self.orbit.camera(), &snapshot.bodies, false);
        self.overlay.teach(run.lesson().cloned());
        origin.path.iter().for_each(|path| self.preferences.note_recent(path));
        self.document = Document::new(origin, self.orbit.view(), &self.context);
        if source == Some(Source::Blank) {
            self.player.set_paused(true);
            self.tools.tool = Tool::Spawn;
        }
        self.player.replace(run, design.blank.settings);
        let old = std::mem::replace(&mut self.editor, Editor::new(design, &self.player));
        (self.editor.gizmo, self.editor.joiner) = (old.gizmo, Joiner { first: None, ..old.joiner });
        self.autosave.clear();
        if let Some(orphan) = self.orphan.take_if(|_| matches!(source, Some(Source::Autosave(..)))) {
            self.autosave.adopt(orphan);
            (self.editor.history.saved, self.editor.history.has_work) = (None, true);
        }
    }
}
