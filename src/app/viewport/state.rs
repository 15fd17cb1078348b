//! All that decides what the views show at one moment. It is cheap to keep, and can be drawn later at any size.

use std::sync::Arc;

use super::{Aids, Gauge, Layout, Orbit, Overlays};
use crate::app::editor::Selection;
use crate::lab::{Measure, Overview, Run};
use crate::render::{Camera, Highlight};
use crate::scene::{Surroundings, Tag};

#[derive(Clone)]
pub struct ViewState {
    pub overview: Arc<Overview>,
    pub progress: f32,
    pub camera: Camera,
    pub surroundings: Surroundings,
    pub layout: Layout,
    pub overlays: Overlays,
    pub aids: Aids,
    pub gauges: Vec<Gauge>,
    pub focus: usize,
    pub selection: Selection,
    pub hovered: Option<Tag>,
    /// The one that labels and plots show.
    pub measure: Measure,
}

impl ViewState {
    /// Looks from the scene's camera or, with none, from one that frames the bodies as they are now.
    pub fn of(run: &Run, aspect: f32, is_overlaid: bool) -> Self {
        let overview = Arc::new(Overview::still(run));
        let camera = Orbit::opening(run.stage().camera, &overview.lanes[0], aspect).camera();
        Self {
            layout: Layout::fitting(&camera, &overview.lanes[0].bodies, is_overlaid),
            overview,
            progress: 1.0,
            camera,
            surroundings: run.stage().surroundings,
            overlays: Overlays::default(),
            aids: Aids::default(),
            gauges: Vec::new(),
            focus: 0,
            selection: Selection::default(),
            hovered: None,
            measure: run.lesson().map_or(Measure::Jitter, |lesson| lesson.measure),
        }
    }

    pub fn follow(&mut self, run: &Run) {
        self.overview = Arc::new(Overview::still(run));
    }

    #[inline]
    pub fn highlight(&self, tag: Option<Tag>) -> Highlight {
        match tag {
            Some(tag) if self.selection.contains(tag) => Highlight::Selected,
            Some(_) if tag == self.hovered => Highlight::Hovered,
            _ => Highlight::None,
        }
    }
}
