//! The sandbox's link to the window that hosts it, its preferences, and its icon.

mod icon;
mod preferences;

use std::path::PathBuf;

use egui::Context;
pub use icon::{BLOCKS, HALF_SIDE, icon_pixels};
pub use preferences::{Home, Invitation, Preferences, Snap};

use crate::platform::Desktop;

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
