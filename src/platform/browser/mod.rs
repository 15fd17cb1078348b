//! A web page.

pub mod files;
pub mod output;
pub mod tasks;
pub mod window;

/// A page holds a copy of a file, which nothing else can change.
pub enum Watch {}

impl Watch {
    pub fn start(_: &std::path::Path, _: &egui::Context) -> Option<Self> {
        None
    }

    pub fn has_changed(&mut self, _: f64) -> bool {
        match *self {}
    }
}
