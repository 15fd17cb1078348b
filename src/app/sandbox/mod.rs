//! The application without its window, with one field for each owner of state. `frame` and `actions` drive it.

mod actions;
mod frame;
mod quitting;
mod saving;
mod storage;
mod views;

use std::collections::VecDeque;
use std::path::PathBuf;

use egui::Context;

use crate::app::capture::{Clip, Thumbnails};
use crate::app::document::{Autosave, Document, FileJobs, Opened, Origin, Shelf};
use crate::app::editor::{Cursor, Editor};
use crate::app::host::{Home, Host};
use crate::app::input::{Action, Keyboard, PassSplitter};
use crate::app::panels::{Panels, install_theme};
use crate::app::playback::Player;
use crate::app::tools::{Pointer, Tools};
use crate::app::viewport::Viewport;
use crate::app::{AppError, Notebook, Notices};
use crate::lab::Replay;
use crate::platform::Desktop;
use crate::render::Quality;

pub struct Launch {
    /// A scene is a replay of no steps. It is as its file has it, with no overrides yet.
    pub replay: Replay,
    pub origin: Origin,
    /// A link to open instead. If it is bad, the window says so over `replay`.
    pub link: Option<PathBuf>,
    /// With no home, nothing is remembered or autosaved.
    pub home: Option<Home>,
    /// `None` leaves it to the preferences, and then to the adapter.
    pub quality: Option<Quality>,
    pub paused: bool,
    /// Where the current state is saved, on request and at the end.
    pub save: Option<PathBuf>,
    /// Where the run is saved as a replay, at the end.
    pub record: Option<PathBuf>,
    /// The folder that other files are saved in, without asking.
    pub exports: Option<PathBuf>,
}

pub struct Sandbox {
    pub host: Host,
    pub notices: Notices,
    pub player: Player,
    pub editor: Editor,
    pub notebook: Notebook,
    pub document: Document,
    pub shelf: Shelf,
    pub viewport: Viewport,
    pub tools: Tools,
    pub pointer: Pointer,
    pub input: Input,
    pub panels: Panels,
    pub clip: Option<Clip>,
    pub thumbnails: Thumbnails,
    /// The actions that wait, in order, for the reply to an edit.
    backlog: VecDeque<(Action, Cursor)>,
}

#[derive(Default)]
pub struct Input {
    pub passes: PassSplitter,
    pub keyboard: Keyboard,
    /// Whether a menu was open when the last pass began.
    pub had_popup: bool,
    /// The control that is being dragged or typed in.
    pub gesture: Option<egui::Id>,
    /// Whether that has changed a trigger.
    has_new_triggers: bool,
}

impl Sandbox {
    /// Whenever there is something new to show, `context` gets a request to repaint.
    pub fn new(context: &Context, launch: Launch, desktop: Desktop, quality: Quality) -> Result<Self, AppError> {
        install_theme(context);
        let mut notices = Notices::default();
        let follow = |link: PathBuf| {
            let origin = Origin { overrides: launch.origin.overrides.clone(), ..Origin::at(&link) };
            Opened::new(Replay::open(&link)?, origin)
        };
        let linked = launch.link.and_then(|link| follow(link).map_err(|error| notices.error(error.to_string())).ok());
        let Opened { origin, design, run, warnings, .. } =
            linked.map_or_else(|| Opened::new(launch.replay, launch.origin), Ok)?;
        warnings.iter().for_each(|warning| notices.warn(warning, 0.0));
        let shelf = Shelf::new(launch.home.as_ref().map(|home| home.parts.clone()));
        let (settings, autosaves) = launch.home.map(|home| (home.settings, home.autosaves)).unzip();
        let mut host = Host::new(context.clone(), desktop, settings);
        let viewport = Viewport::new(&run, design.blank.camera, host.preferences.size, quality);
        let files = FileJobs::new(context.clone(), launch.exports);
        let mut document = Document::new(files, Autosave::new(autosaves), launch.save, launch.record);
        document.bind(origin, viewport.orbit.view(), &mut host);
        let mut panels = Panels::default();
        panels.set_scene(run.scene());
        let mut tools = Tools::default();
        tools.options.gizmo.snap = host.preferences.snap;
        let waker = context.clone();
        let player = Player::start(*run, launch.paused, move || waker.request_repaint());
        Ok(Self {
            editor: Editor::new(design, &player.variants),
            host,
            notices,
            player,
            notebook: Notebook::default(),
            document,
            shelf,
            viewport,
            tools,
            pointer: Pointer::default(),
            input: Input::default(),
            panels,
            clip: None,
            thumbnails: Thumbnails::default(),
            backlog: VecDeque::new(),
        })
    }
}
