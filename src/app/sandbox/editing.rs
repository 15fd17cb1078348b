//! What the sandbox does for the editor in each frame.

use egui::epaint::ClippedShape;

use super::{Sandbox, title};
use crate::app::panels;
use crate::app::tools::Tool;

impl Sandbox {
    pub(super) fn follow_edits(&mut self, time: f64) {
        self.editor.follow(&self.player);
        self.editor.show_carried(&mut self.player);
        self.editor.news.take().into_iter().for_each(|text| self.notices.news(text, time));
        self.title = title(&self.editor, &self.document.origin);
        if !self.wants_to_quit {
            self.autosave(Some(time));
        }
        if !self.context.input(|input| input.pointer.any_down()) {
            self.remember();
        }
    }

    /// The gizmo, and the box that is being dragged out.
    pub(super) fn handles(&mut self) -> Vec<ClippedShape> {
        let (panes, (pane, cursor)) = (&self.composition.panes, self.pointer.free_place());
        let (editor, shows_gizmo) =
            (&mut self.editor, self.tools.tool == Tool::Arrange && self.pointer.lasso().is_none());
        let pivot = shows_gizmo.then(|| editor.pivot(&self.player.snapshot, self.player.progress)).flatten();
        let view = panes.rects.get(self.player.focus()).unwrap_or(&panes.rects[0]);
        let cursor = cursor.filter(|place| view.contains(*place));
        editor.gizmo.stand(pivot, panes.camera(self.orbit.camera()), *view, cursor, self.context.pixels_per_point());
        let gizmo = editor.gizmo.mesh().map(|(mesh, clip_rect)| ClippedShape::new(clip_rect, mesh));
        let lasso = self
            .pointer
            .lasso()
            .zip(panes.rects.get(pane))
            .map(|(corners, view)| ClippedShape::new(*view, panels::lasso(corners)));
        gizmo.into_iter().chain(lasso).collect()
    }
}
