//! All that decides what the views show at one moment. It is cheap to keep, and can be drawn later at any size.

use std::sync::Arc;

use egui::Rect;

use super::editor::Selection;
use super::layout::{Layout, Panes};
use super::marks::Marks;
use super::orbit::Orbit;
use super::panels::BACKDROP;
use super::tools::Preview;
use crate::lab::{Measure, Overview, Run};
use crate::render::{Camera, Highlight, Line};
use crate::scene::Tag;

#[derive(Clone)]
pub(crate) struct Sight {
    pub(super) overview: Arc<Overview>,
    pub(super) progress: f32,
    pub(super) camera: Camera,
    pub(super) layout: Layout,
    pub(super) marks: Marks,
    pub(super) focus: usize,
    pub(super) selection: Selection,
    pub(super) hovered: Option<Tag>,
    /// The one that labels and plots show.
    pub measure: Measure,
}

/// A sight, laid out in an area.
pub(super) struct Composition {
    pub sight: Sight,
    pub panes: Panes,
    /// For each pane, with widths in points.
    pub lines: Vec<Vec<Line>>,
    /// Whether there was too much to mark, so that only the nearest was.
    pub is_cut: bool,
    /// What is about to be spawned.
    pub preview: Option<Preview>,
    /// The colour between the views of variants.
    pub backdrop: [u8; 3],
}

impl Sight {
    /// From the scene's camera or, with none, from one that frames the bodies as they are now.
    pub fn of(run: &Run, aspect: f32, is_overlaid: bool) -> Self {
        let overview = Arc::new(Overview::still(run));
        let bodies = &overview.lanes[0].bodies;
        let camera = Orbit::opening(run.stage().camera, &overview.lanes[0], aspect).camera();
        Self {
            layout: Layout::fitting(&camera, bodies, is_overlaid),
            overview,
            progress: 1.0,
            camera,
            marks: Marks::default(),
            focus: 0,
            selection: Selection::default(),
            hovered: None,
            measure: run.lesson().map_or(Measure::Jitter, |lesson| lesson.measure),
        }
    }

    /// Moves on to the run's present, with the camera where it is.
    pub fn follow(&mut self, run: &Run) {
        self.overview = Arc::new(Overview::still(run));
    }

    #[inline]
    pub(super) fn highlight(&self, tag: Option<Tag>) -> Highlight {
        match tag {
            Some(tag) if self.selection.contains(tag) => Highlight::Selected,
            Some(_) if tag == self.hovered => Highlight::Hovered,
            _ => Highlight::None,
        }
    }

    pub(super) fn compose(self, area: Rect) -> Composition {
        let panes = self.layout.panes(area, self.overview.lanes.len());
        let draw = |pane| {
            let snapshot = &self.overview.lanes[panes.variant(pane).unwrap_or(self.focus)];
            self.marks.draw(snapshot, self.progress, panes.camera(self.camera), panes.size())
        };
        let drawings: Vec<_> = (0..panes.rects.len()).map(draw).collect();
        let is_cut = drawings.iter().any(|drawing| drawing.is_cut);
        Composition {
            lines: drawings.into_iter().map(|drawing| drawing.lines).collect(),
            is_cut,
            preview: None,
            backdrop: BACKDROP,
            panes,
            sight: self,
        }
    }
}
