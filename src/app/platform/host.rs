//! The sandbox's link to the window that hosts it, and to the desktop's file dialog and dropped files.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

use egui::Context;
use winit::raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use winit::window::Window;

use super::{Invitation, Preferences};

pub struct Host {
    pub context: Context,
    pub desktop: Desktop,
    pub preferences: Preferences,
    /// The time of the current frame, in seconds.
    pub time: f64,
    pub wants_to_quit: bool,
    pub wants_to_paste: bool,
    /// The file of the preferences, and what was last read from it or written to it.
    stored: Option<(PathBuf, Preferences)>,
}

impl Host {
    pub fn new(context: Context, desktop: Desktop, settings_file: Option<PathBuf>) -> Self {
        let preferences = settings_file.as_deref().map(Preferences::read).unwrap_or_default();
        let stored = settings_file.map(|path| (path, preferences.clone()));
        context.set_theme(preferences.theme);
        Self { context, desktop, preferences, time: 0.0, wants_to_quit: false, wants_to_paste: false, stored }
    }

    /// There are none where nothing is remembered, since they would come back at every launch.
    pub fn invitations(&self) -> &[Invitation] {
        if self.stored.is_some() { &self.preferences.invitations } else { &[] }
    }

    /// Writes the preferences if they have changed. They are not worth an error if that fails.
    pub fn store_preferences(&mut self) {
        if let Some((path, written)) = self.stored.as_mut().filter(|(_, written)| *written != self.preferences) {
            _ = self.preferences.write(written, path);
            written.clone_from(&self.preferences);
        }
    }
}

pub struct FileRequest {
    pub title: &'static str,
    pub kind: &'static str,
    pub extensions: Vec<&'static str>,
    /// The file to suggest saving to, or `None` to open one.
    pub suggestion: Option<PathBuf>,
}

/// Shows a dialog. Its answer is `None` whether it is cancelled or fails: the system does not say which.
pub type FileDialog = Box<dyn Fn(FileRequest) -> Receiver<Option<PathBuf>>>;

#[derive(Default)]
pub struct Desktop {
    pub file_dialog: Option<FileDialog>,
    pub accepts_drops: bool,
}

impl Desktop {
    /// `context` gets a request to repaint when a dialog ends.
    pub fn of(window: Arc<Window>, context: egui::Context) -> Self {
        // Winit reports no dropped files on Wayland.
        let accepts_drops =
            !window.display_handle().is_ok_and(|display| matches!(display.as_raw(), RawDisplayHandle::Wayland(_)));
        let file_dialog = move |request| ask(request, window.clone(), context.clone());
        Self { file_dialog: Some(Box::new(file_dialog)), accepts_drops }
    }
}

fn ask(request: FileRequest, window: Arc<Window>, context: egui::Context) -> Receiver<Option<PathBuf>> {
    let FileRequest { title, kind, extensions, suggestion } = request;
    let dialog = rfd::AsyncFileDialog::new().set_parent(&*window).set_title(title).add_filter(kind, &extensions);
    let choice: std::pin::Pin<Box<dyn Future<Output = _> + Send>> = match suggestion {
        Some(path) => {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            Box::pin(dialog.set_directory(path.parent().unwrap_or(&path)).set_file_name(name).save_file())
        }
        None => Box::pin(dialog.pick_file()),
    };
    let (reply, answer) = mpsc::channel();
    std::thread::spawn(move || {
        _ = reply.send(pollster::block_on(choice).map(|file| file.path().to_owned()));
        context.request_repaint();
        // The dialog has borrowed its handles until now.
        drop(window);
    });
    answer
}
