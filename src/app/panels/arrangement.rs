//! Where the panels go in the window, and which of them are open.

use egui::{Area, Context, Id, Rect, ScrollArea, TextureHandle, Ui, vec2};

use super::widgets::{card, dialog, segments, weighted_segments, wide_button};
use super::{
    COLUMN_WIDTH, Fold, Folds, Gallery, Graphs, HeaderView, HintView, MARGIN, Objects, ObjectsView, ToolsView,
    WorldView, experiment, gallery, graphs, header, help, hint, labels, menu, notices, outliner, overlays, questions,
    stats, theme, tools, transport, variants, world,
};
use crate::app::document::{Question, Recovery};
use crate::app::input::{Action, Dialog};
use crate::app::playback::Player;
use crate::app::viewport::{Composition, GAP};
use crate::app::{Notebook, Notices};
use crate::lab::{DebugRequest, Measure};
use crate::scene::{Instruments, Lesson, Scene, Tag};

const TRANSPORT_WIDTH: f32 = 744.0;
/// What the columns leave free at the bottom for the transport and the hint.
const FOOTER_HEIGHT: f32 = 96.0;

/// What each panel is shown. Only the arrangement sees them all.
pub struct Views<'a> {
    pub header: HeaderView<'a>,
    pub tools: ToolsView<'a>,
    pub objects: ObjectsView<'a>,
    pub world: WorldView<'a>,
    pub hint: HintView<'a>,
    pub player: &'a Player,
    pub composition: &'a Composition,
    pub notebook: &'a Notebook,
    pub notices: &'a Notices,
    pub recovery: Option<&'a Recovery>,
    pub question: Option<&'a Question>,
    pub thumbnails: &'a [TextureHandle],
    pub accepts_drops: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Lesson,
    Settings,
    Overlays,
}

/// What the right column has.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Page {
    #[default]
    World,
    Objects,
    Experiment,
}

#[derive(Default)]
pub struct Panels {
    pub dialog: Option<Dialog>,
    pub hidden: bool,
    pub measure: Measure,
    lesson: Option<Lesson>,
    tab: Tab,
    gallery: Gallery,
    frames: stats::FrameRate,
    left: Folds,
    right: Folds,
    objects: Objects,
    experiment: experiment::Experiment,
    pub graphs: Graphs,
    pub page: Page,
    pub menu: menu::ContextMenu,
    /// Whether the outliner has found room in the left column.
    lists_on_the_left: bool,
    /// Whether the last frame had the right column.
    is_wide: bool,
}

impl Panels {
    pub fn set_scene(&mut self, Scene { lesson, instruments, .. }: &Scene) {
        (self.experiment, self.graphs) = Default::default();
        if *instruments != (Instruments { triggers: instruments.triggers.clone(), ..Instruments::default() }) {
            self.page = Page::Experiment;
        } else if self.page == Page::Experiment {
            self.page = Page::World;
        }
        self.measure = lesson.as_ref().map_or(Measure::Jitter, |lesson| lesson.measure);
        self.lesson.clone_from(lesson);
        self.tab = Tab::Lesson;
    }

    /// Adds what the open panels need.
    pub fn extend_request(&self, request: &mut DebugRequest, selected: Option<Tag>, is_split: bool) {
        let is_open = |page, fold| {
            !self.hidden && if self.is_wide && !is_split { self.page == page } else { self.left.0 == Some(fold) }
        };
        self.objects.extend_request(request, selected.filter(|_| is_open(Page::Objects, Fold::Inspector)));
        request.totals = is_open(Page::Experiment, Fold::Experiment) && self.experiment.shows_totals();
    }

    pub fn toggle(&mut self, dialog: Dialog) {
        self.dialog = Some(dialog).filter(|_| self.dialog != Some(dialog));
        self.gallery = Gallery::default();
    }

    /// Opens the outliner, wherever it is, with the keyboard in its search.
    pub fn find(&mut self, is_split: bool) {
        self.objects.outliner.wants_focus = true;
        self.inspect(is_split);
    }

    pub fn inspect(&mut self, is_split: bool) {
        self.hidden = false;
        self.page = Page::Objects;
        if is_split || !self.is_wide {
            self.left.0 = Some(Fold::Inspector);
        }
    }

    /// Where the views go. One world fills the window, under the panels, and variants keep clear of them.
    pub fn view_area(&self, window: Rect, is_split: bool, notebook: &Notebook) -> Rect {
        match self.graphs_area(window, is_split, notebook) {
            _ if self.hidden => window,
            graphs if is_split => SplitAreas::new(window, graphs.is_some()).views,
            graphs => graphs.map_or(window, |graphs| window.with_max_y(graphs.top() - GAP)),
        }
    }

    /// Above the transport, if there are graphs and the window has room for them.
    fn graphs_area(&self, window: Rect, is_split: bool, notebook: &Notebook) -> Option<Rect> {
        let mut area = window.shrink(MARGIN);
        area.max.y -= transport::HEIGHT + GAP;
        area.min.y = area.bottom() - graphs::HEIGHT;
        if is_split {
            area.min.x += COLUMN_WIDTH + GAP;
        } else if self.is_wide {
            area.max.x -= COLUMN_WIDTH + GAP;
        }
        (self.graphs.is_shown(notebook) && area.top() > 160.0 && area.width() > graphs::NARROWEST).then_some(area)
    }

    pub fn show(&mut self, context: &Context, views: &Views, actions: &mut Vec<Action>) {
        let is_split = views.player.overview.is_split();
        if let Some(variant) = labels::show(context, views.composition, !self.hidden) {
            actions.push(Action::FocusVariant(variant));
            self.tab = Tab::Settings;
        }
        self.graphs.follow(views.notebook, &views.player.overview);
        let graphs = self.graphs_area(context.content_rect(), is_split, views.notebook).filter(|_| !self.hidden);
        if let Some(area) = graphs {
            self.graphs.dock(context, area, views.notebook, &views.composition.view_state, actions);
        }
        match self.hidden {
            true => {}
            false if is_split => self.around_variants(context, views, graphs.is_some(), actions),
            false => self.over_one_world(context, views, graphs, actions),
        }
        self.menu.show(context, views.objects.editor, actions);
        // Clear of the variants' labels.
        let shift = if is_split { vec2(0.5 * COLUMN_WIDTH, 58.0) } else { vec2(0.0, 0.0) };
        actions.extend(notices::show(context, shift, views.notices, views.recovery));

        let Views { thumbnails, accepts_drops, .. } = *views;
        let scenes = |ui: &mut Ui| self.gallery.show(ui, thumbnails, accepts_drops, actions);
        let stays_open = match self.dialog {
            Some(Dialog::Gallery) => dialog(context, "Scenes", gallery::WIDTH, scenes),
            Some(Dialog::Lessons) => gallery::lessons(context, thumbnails, actions),
            Some(Dialog::Help) => dialog(context, "Controls", 1100.0, |ui| help::show(ui, accepts_drops)),
            None => false,
        };
        self.dialog = self.dialog.filter(|_| stays_open);
        views.question.inspect(|question| questions::show(context, question, views.header.title, actions));
    }

    fn over_one_world(&mut self, context: &Context, views: &Views, graphs: Option<Rect>, actions: &mut Vec<Action>) {
        let inside = context.content_rect().shrink(MARGIN);
        let column_size = vec2(COLUMN_WIDTH, inside.height() + MARGIN - FOOTER_HEIGHT);
        // A narrow window has room for only one column.
        self.is_wide = inside.width() > 2.0 * COLUMN_WIDTH + MARGIN;
        let left = Rect::from_min_size(inside.min, column_size);
        let left = graphs.map_or(left, |graphs| left.with_max_y(graphs.top() - 2.0 * GAP));
        column(context, "left", left, |ui| {
            if !self.first_cards(ui, views, !self.is_wide, actions)
                && let Some(lesson) = &self.lesson
            {
                card(ui, |ui| self.left.show(ui, Fold::Lesson, "Lesson", |ui| variants::lesson(ui, lesson)));
            }
            let rows = outliner::Outliner::rows_in(left.height() - ui.min_rect().height());
            self.lists_on_the_left = self.is_wide && self.page == Page::Objects && rows.is_some();
            if self.lists_on_the_left {
                card(ui, |ui| self.objects.outliner.show(ui, &views.objects, rows, actions));
            }
        });
        if self.is_wide {
            let is_beside_transport = inside.width() >= TRANSPORT_WIDTH + 2.0 * (COLUMN_WIDTH + GAP);
            let height = if is_beside_transport { inside.height() } else { column_size.y };
            let room = Rect::from_min_size(inside.right_top() - vec2(COLUMN_WIDTH, 0.0), vec2(COLUMN_WIDTH, height));
            column(context, "right", room, |ui| self.right_cards(ui, views, actions));
        }
        let bottom = inside.with_min_y(inside.bottom() - transport::HEIGHT);
        let bar = bottom.shrink2(vec2((0.5 * (bottom.width() - TRANSPORT_WIDTH)).max(0.0), 0.0));
        transport::show(context, bar, views.player, actions);
        hint::show(
            context,
            bar.with_max_y(graphs.map_or(bar.top(), |graphs| graphs.top() - GAP)),
            &views.hint,
            actions,
        );
    }

    fn around_variants(&mut self, context: &Context, views: &Views, has_graphs: bool, actions: &mut Vec<Action>) {
        let inside = context.content_rect().shrink(MARGIN);
        column(context, "left", inside.with_max_x(inside.left() + COLUMN_WIDTH), |ui| {
            if !self.first_cards(ui, views, true, actions) {
                card(ui, |ui| self.variant_card(ui, &views.world, actions));
            }
        });
        let areas = SplitAreas::new(context.content_rect(), has_graphs);
        let view = &views.composition.view_state;
        let is_balancing = views.world.variants.is_balancing();
        let dock = areas.dock.map(|rect| variants::dock(context, rect, view, is_balancing, &mut self.measure));
        actions.extend(dock.unwrap_or_default());
        transport::show(context, areas.transport, views.player, actions);
        hint::show(context, areas.views, &views.hint, actions);
    }

    /// The header, the tools and, if this is the only column, the scene's things. Returns whether those fill it.
    fn first_cards(&mut self, ui: &mut Ui, views: &Views, is_alone: bool, actions: &mut Vec<Action>) -> bool {
        // A lesson's own text says more than its description.
        let shows_description = self.lesson.is_none() || !views.player.overview.is_split();
        card(ui, |ui| header::show(ui, &views.header, shows_description, actions));
        card(ui, |ui| tools::show(ui, &views.tools, actions));
        if shows_description {
            theme::of(ui)
                .card()
                .inner_margin(egui::Margin::symmetric(12, 6))
                .show(ui, |ui| tools::sides(ui, views.tools.orbit, actions));
        }
        if is_alone && (shows_description || !views.notebook.graphs.is_empty()) {
            let contents =
                |ui: &mut Ui| self.experiment.show(ui, &experiment_view(views), &mut self.graphs.is_hidden, actions);
            card(ui, |ui| self.left.show(ui, Fold::Experiment, "Experiment", contents));
        }
        let is_open = is_alone && self.left.0 == Some(Fold::Inspector);
        if is_open || is_alone && views.objects.editor.selection.lead().is_some() {
            let contents = |ui: &mut Ui| {
                ui.scope(|ui| self.objects.outliner.show(ui, &views.objects, None, actions));
                self.objects.details(ui, &views.objects, actions);
            };
            card(ui, |ui| self.left.show(ui, Fold::Inspector, "Inspect the selection", contents));
        }
        is_open || is_alone && self.left.0 == Some(Fold::Experiment)
    }

    fn right_cards(&mut self, ui: &mut Ui, views @ Views { objects, world, .. }: &Views, actions: &mut Vec<Action>) {
        card(ui, |ui| {
            let title = match objects.editor.selection.count() {
                0 => "Objects".to_owned(),
                count @ ..1000 => format!("Objects ({count})"),
                count => format!("Objects ({}k)", count / 1000),
            };
            let tabs = [
                (Page::World, "World", "The solver, gravity, overlays and statistics"),
                (Page::Objects, &*title, "Lists the scene's things, and shows the properties of those selected"),
                (Page::Experiment, "Experiment", "Sliders, results, and forces and other aids in the view"),
            ];
            weighted_segments(ui, &mut self.page, &tabs, &[5.0, 9.0, 8.0]);
            if self.page == Page::Experiment {
                return self.experiment.show(ui, &experiment_view(views), &mut self.graphs.is_hidden, actions);
            } else if self.page == Page::Objects {
                let list = |ui: &mut Ui| self.objects.outliner.show(ui, objects, None, actions);
                return drop((!self.lists_on_the_left).then(|| ui.scope(list)));
            }
            world::show(ui, world, &mut self.right, actions);
            let tip = "Forks the world into four solvers, side by side and with sleep off, and measures them (V)";
            actions.extend(wide_button(ui, "Compare solvers", tip).then_some(Action::ToggleSplit));
        });
        match self.page {
            Page::World => {}
            Page::Objects => return card(ui, |ui| self.objects.details(ui, objects, actions)),
            Page::Experiment => return,
        }
        if let Some(liquid) = &world.snapshot.liquid {
            card(ui, |ui| overlays::liquid(ui, liquid, world.overlays.liquid, actions));
        }
        card(ui, |ui| {
            let title = match world.overlays.count() {
                0 => "Overlays".to_owned(),
                count => format!("Overlays ({count} on)"),
            };
            self.right.show(ui, Fold::Overlays, &title, |ui| overlays::show(ui, world.overlays, actions));
            self.right.show(ui, Fold::Statistics, "Statistics", |ui| stats::show(ui, world, &mut self.frames, actions));
        });
    }

    fn variant_card(&mut self, ui: &mut Ui, world: &WorldView, actions: &mut Vec<Action>) {
        let tabs = [
            (Tab::Lesson, "Lesson", "Why these variants differ, and what to try"),
            (Tab::Settings, "Settings", "Change any setting of any variant"),
            (Tab::Overlays, "Overlays", "Show what the engine sees, in every variant"),
        ];
        if self.lesson.is_none() && self.tab == Tab::Lesson {
            self.tab = Tab::Settings;
        }
        segments(ui, &mut self.tab, &tabs[usize::from(self.lesson.is_none())..]);
        match self.tab {
            Tab::Lesson => self.lesson.iter().for_each(|lesson| variants::lesson(ui, lesson)),
            Tab::Overlays => overlays::show(ui, world.overlays, actions),
            Tab::Settings => {
                variants::chooser(ui, world.variants, actions);
                world::show(ui, world, &mut self.right, actions);
                self.right
                    .show(ui, Fold::Statistics, "Statistics", |ui| stats::show(ui, world, &mut self.frames, actions));
            }
        }
    }
}

fn experiment_view<'a>(views: &'a Views) -> experiment::ExperimentView<'a> {
    experiment::ExperimentView {
        objects: &views.objects,
        notebook: views.notebook,
        aids: views.composition.view_state.aids,
    }
}

struct SplitAreas {
    views: Rect,
    /// A low window has no dock.
    dock: Option<Rect>,
    transport: Rect,
}

impl SplitAreas {
    fn new(window: Rect, has_graphs: bool) -> Self {
        let inside = window.shrink(MARGIN);
        let rest = inside.with_min_x((inside.left() + COLUMN_WIDTH + GAP).min(inside.right()));
        let (above, transport) = rest.split_top_bottom_at_y(rest.bottom() - transport::HEIGHT);
        let above = if has_graphs { above.with_max_y(above.bottom() - GAP - graphs::HEIGHT) } else { above };
        let (views, dock) = above.split_top_bottom_at_y(above.bottom() - GAP - variants::DOCK_HEIGHT);
        let less_gap = |rect: Rect| rect.with_max_y(rect.bottom() - GAP);
        let has_dock = views.height() > 200.0 && views.width() > 420.0;
        let views = less_gap(if has_dock { views } else { above });
        Self { views, dock: has_dock.then(|| less_gap(dock)), transport }
    }
}

/// Cards down one side of the window, which scroll if they do not fit.
fn column(context: &Context, name: &str, room: Rect, cards: impl FnOnce(&mut Ui)) {
    let height = room.height().max(0.0);
    Area::new(Id::unique(name)).fixed_pos(room.min).constrain(false).show(context, |ui| {
        ui.set_width(COLUMN_WIDTH);
        ui.set_max_height(height);
        ScrollArea::vertical().max_height(height).show(ui, cards);
    });
}
