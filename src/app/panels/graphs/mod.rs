//! The graphs of the probes: in a dock under the views, and on a sheet for a picture.

mod axes;
mod cursors;
mod graph;
mod menu;
mod sweep;

use egui::{Area, Button, Color32, Context, Id, Rect, Theme, Ui, UiBuilder, vec2};

use self::graph::{GraphState, Plotter};
use super::commands;
use super::widgets::{self, Tip};
use crate::app::Notebook;
use crate::app::document::ExportKind;
use crate::app::input::Action;
use crate::app::viewport::ViewState;
use crate::lab::Overview;

/// The dock's height, and the least width of a graph in it, in points.
pub const HEIGHT: f32 = 212.0;
pub const NARROWEST: f32 = 280.0;
const BUTTONS_WIDTH: f32 = 64.0;
const GUTTER: f32 = 14.0;
/// A picture has each graph at this size, and no more graphs than this.
const SHEET_CELL: glam::Vec2 = glam::Vec2::new(800.0, 300.0);
const MOST_ON_SHEET: usize = 6;

#[derive(Clone, Default)]
pub struct Graphs {
    pub is_hidden: bool,
    /// One for each of the notebook's graphs.
    states: Vec<GraphState>,
    /// The first that is shown, if they do not all fit.
    first: usize,
    curves: usize,
    /// The last step that was recorded in the last frame.
    end: u64,
}

/// The graphs of the probes, and then that of the first result against a slider.
fn count(notebook: &Notebook) -> usize {
    let instruments = &notebook.instruments;
    notebook.graphs.len() + usize::from(!instruments.results.is_empty() && !instruments.sliders.is_empty())
}

impl Graphs {
    pub fn is_shown(&self, notebook: &Notebook) -> bool {
        !self.is_hidden && !notebook.graphs.is_empty()
    }

    pub fn follow(&mut self, notebook: &Notebook, overview: &Overview) {
        let is_another_run = overview.playback.end < std::mem::replace(&mut self.end, overview.playback.end);
        self.states.resize_with(notebook.graphs.len(), GraphState::default);
        for (index, (state, graph)) in self.states.iter_mut().zip(&notebook.graphs).enumerate() {
            // A curve that has just been asked for comes into sight.
            if state.follow(graph, is_another_run) && self.curves > 0 {
                (self.is_hidden, self.first) = (false, index);
            }
        }
        self.curves = notebook.graphs.iter().map(|graph| graph.probes.len()).sum();
        self.is_hidden &= self.curves > 0;
    }

    pub fn dock(
        &mut self,
        context: &Context,
        area: Rect,
        notebook: &Notebook,
        view: &ViewState,
        actions: &mut Vec<Action>,
    ) {
        // Under one view the backdrop is its ground, which spares a software adapter a tenth of the frame.
        let bar = if view.overview.is_split() { widgets::bar } else { widgets::bare_bar };
        bar(context, "graphs", area, 10.0, |ui: &mut Ui| {
            let (room, side) = ui.max_rect().split_left_right_at_x(ui.max_rect().right() - BUTTONS_WIDTH);
            let shown = ((room.width() / NARROWEST) as usize).clamp(1, count(notebook));
            self.first = self.first.min(count(notebook) - shown);
            let width = room.width() / shown as f32;
            for place in 0..shown {
                let corner = room.min + vec2(width * place as f32, 0.0);
                let cell = Rect::from_min_size(corner, vec2(width - GUTTER, room.height()));
                self.show(ui, self.first + place, cell, Plotter { notebook, view, is_live: true }, actions);
            }
            self.buttons(&mut ui.new_child(UiBuilder::new().max_rect(side)), shown, count(notebook), actions);
        });
    }

    fn show(&mut self, ui: &mut Ui, index: usize, cell: Rect, plotter: Plotter, actions: &mut Vec<Action>) {
        let mut ui = ui.new_child(UiBuilder::new().max_rect(cell).id_salt(index));
        match self.states.get_mut(index) {
            Some(state) => plotter.show(&mut ui, index, state, actions),
            None => sweep::show(&mut ui, plotter.notebook),
        }
    }

    fn buttons(&mut self, ui: &mut Ui, shown: usize, count: usize, actions: &mut Vec<Action>) {
        ui.spacing_mut().item_spacing.y = 4.0;
        ui.spacing_mut().button_padding.x = 2.0;
        let picture = commands::graph_picture();
        let mut clicked =
            |label: &str, tip: &str| ui.add_sized(vec2(BUTTONS_WIDTH, 24.0), Button::new(label)).tip(tip).clicked();
        for (label, tip, kind) in [
            ("Data…", "Save every reading with its time and unit as CSV, for a spreadsheet.", ExportKind::Readings),
            ("Picture…", &*picture.tip, ExportKind::Graphs),
        ] {
            actions.extend(clicked(label, tip).then_some(Action::Export(kind)));
        }
        self.is_hidden =
            clicked("Hide", "Put the graphs away for more room. Graphs, in the Experiment tab, brings them back.");
        if shown < count && clicked(&format!("{} more", count - shown), "Go on to the graphs that do not fit here.") {
            self.first = if self.first + shown < count { self.first + shown } else { 0 };
        }
    }

    /// In points.
    pub fn sheet_size(notebook: &Notebook) -> glam::Vec2 {
        SHEET_CELL * glam::vec2(1.0, count(notebook).clamp(1, MOST_ON_SHEET) as f32)
    }

    /// Fills the window with them, one under another.
    pub fn sheet(&mut self, context: &Context, notebook: &Notebook, view: &ViewState) {
        context.set_theme(Theme::Light);
        self.follow(notebook, &view.overview);
        let count = count(notebook).min(MOST_ON_SHEET);
        let screen = context.content_rect();
        Area::new(Id::unique("sheet")).fixed_pos(screen.min).constrain(false).fade_in(false).show(context, |ui| {
            ui.allocate_rect(screen, egui::Sense::hover());
            ui.painter().rect_filled(screen.expand(2.0), 0, Color32::WHITE);
            let size = vec2(screen.width(), screen.height() / count as f32);
            for index in 0..count {
                let cell = Rect::from_min_size(screen.min + vec2(0.0, size.y * index as f32), size).shrink(16.0);
                self.show(ui, index, cell, Plotter { notebook, view, is_live: false }, &mut Vec::new());
            }
        });
    }
}
