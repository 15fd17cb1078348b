//! What the sandbox does with files: opening scenes, replays and meshes, and saving.

use std::path::PathBuf;

use super::{Document, Next, Purpose, Sandbox};
use crate::app::action::Dialog;
use crate::app::chase::Chase;
use crate::app::editor::{Editor, Joiner};
use crate::app::exports::{self, Clip, Job, Product};
use crate::app::files::{Destination, Opened, Outcome, Source, Unkept};
use crate::app::layout::Layout;
use crate::app::model::Model;
use crate::app::notices::Notices;
use crate::app::orbit::Orbit;
use crate::app::sight::Sight;
use crate::app::tools::{Tool, landing_spot};
use crate::app::variants::Variants;
use crate::lab::Overview;
use crate::scene::{Scene, import};

impl Sandbox {
    /// Writes the preferences if they have changed. They are not worth an error if that fails.
    pub(super) fn remember(&mut self) {
        self.preferences.snap = self.editor.gizmo.snap;
        if let Some((path, written)) = self.remembered.as_mut().filter(|(_, written)| *written != self.preferences) {
            _ = self.preferences.write(written, path);
            written.clone_from(&self.preferences);
        }
    }

    /// Into the folder for exports, if there is one, and otherwise wherever the user says.
    pub(super) fn save(&mut self, product: Product) {
        if let (Product::State, Some(path)) = (product, self.save_path.clone()) {
            return self.save_to(product, path);
        } else if product == Product::Clip && self.clip.is_none() {
            return self.clip = Some(Clip::default());
        }
        let job = self.job(product, false);
        if self.files.exports.is_some() || self.question.is_some() {
            self.files.save(product, Destination::Fresh, job);
        } else {
            self.ask_for_path(Purpose::Export(product, job), Some(self.files.folder().join(product.file_name())));
        }
    }

    /// To a file that the command line named.
    pub(super) fn save_to(&mut self, product: Product, path: PathBuf) {
        let job = self.job(product, self.document.origin.is_at(&path));
        self.files.save(product, Destination::Standing(path, self.document.known()), job);
    }

    /// The scene's own file takes no overrides and no passing comparison, so a state for that has the design's settings.
    fn job(&mut self, product: Product, is_for_own_file: bool) -> Job {
        let view = self.orbit.view();
        match product {
            Product::State => {
                let Scene { name, description, .. } = self.editor.design.blank.clone();
                let designed =
                    is_for_own_file.then(|| (self.editor.design.blank.settings, self.editor.variants(&self.player)));
                exports::state(&mut self.player.simulation, self.player.variants.focus, move |state| {
                    let (settings, variants) = designed.unwrap_or((state.settings, state.variants.clone()));
                    Scene { name, description, camera: Some(view), settings, variants, ..state }
                })
            }
            Product::Replay => {
                exports::replay(&mut self.player.simulation, view, !self.document.origin.overrides.is_empty())
            }
            Product::Measures => exports::measures(&mut self.player.simulation),
            Product::Screenshot => {
                let pixels = (self.size * self.context.pixels_per_point()).round().as_uvec2();
                exports::screenshot(Sight { hovered: None, ..self.composition.sight.clone() }, pixels)
            }
            Product::Clip => self.clip.take().unwrap_or_default().finish(self.size, self.quality),
        }
    }

    pub(super) fn open(&mut self, source: Source) {
        self.overlay.dialog.take_if(|dialog| *dialog != Dialog::Help);
        match source {
            Source::File(path) if import::is_mesh_file(&path) => self.import(path),
            Source::Ask => self.ask_for_path(Purpose::Open, None),
            source => self.files.open(source),
        }
    }

    pub(super) fn collect_news(&mut self, time: f64) {
        self.player.simulation.notices().for_each(|text| self.notices.news(text, time));
        // Asked first, so that whatever was in progress has given its outcome by the end of the loop.
        let is_idle = !self.files.is_loading() && !self.files.is_saving();
        self.files.tidy();
        // Nothing may change the scene that a question is about.
        while self.question.is_none()
            && let Some(outcome) = self.files.next_outcome()
        {
            match outcome {
                Outcome::Opened(opened) => self.leave_for(Next::Play(opened)),
                Outcome::Changed(origin, read) => self.note_change(origin, read),
                Outcome::Kept(Ok((origin, state))) => {
                    self.notices.clear_error();
                    origin.path.iter().for_each(|path| self.notices.news(format!("Saved {}", path.display()), time));
                    self.note_kept(origin, state);
                }
                Outcome::Kept(Err(Unkept::Changed)) => self.note_conflict(),
                Outcome::Kept(Err(Unkept::Failed(message))) => {
                    self.notices.error(message);
                    self.abandon_save();
                }
                Outcome::Imported(model) => self.add(*model, time),
                Outcome::Diverted(_, paths) => self.notices.error(diversion(&paths)),
                Outcome::Saved(_, path) => {
                    self.notices.news(format!("Saved {}", path.display()), time);
                    self.note_export(&path);
                }
                Outcome::Failed(message) => self.notices.error(message),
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

    pub(super) fn play(&mut self, Opened { origin, design, run, warnings, source }: Opened) {
        self.end_drag();
        (self.pointer.aim, self.pointer.subject) = (None, None);
        (self.chase, self.notices) = (Chase::default(), Notices::default());
        warnings.into_iter().for_each(|warning| self.notices.warn(&warning, self.time));
        self.ask(None);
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
        let variants = Variants::new(&run);
        self.player.replace(run, variants);
        let old = std::mem::replace(&mut self.editor, Editor::new(design, &self.player));
        (self.editor.gizmo, self.editor.joiner) = (old.gizmo, Joiner { first: None, ..old.joiner });
        self.autosave.clear();
        if let Some(orphan) = self.orphan.take_if(|_| matches!(source, Some(Source::Autosave(..)))) {
            self.autosave.adopt(orphan);
            (self.editor.history.saved, self.editor.history.has_work) = (None, true);
        }
    }
}

pub(super) fn diversion([spared, used]: &[PathBuf; 2]) -> String {
    let (spared, used) = (spared.display(), used.display());
    format!("{spared} is left as it is, since it holds a replay or another program's changes. Saved {used} instead.")
}
